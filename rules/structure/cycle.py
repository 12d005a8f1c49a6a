from collections.abc import Iterator

from agentlint.api import Annotation, Edge, EdgeKind, Finding, Graph, Level, rule
from agentlint.graph.cycles import cycles
from agentlint.model.wording import listing

_MOST_NAMED = 30


@rule("cycle", "Delegation or `depends_on` edges form a cycle", level=Level.ERROR, owasp=("ASI08",), cwe=(674, 835))
def check(graph: Graph) -> Iterator[Finding]:
    for cycle in cycles(graph):
        names, back = [graph.name(member) for member in cycle.members], cycle.loop[-1]
        effect = (
            "None of it can ever start."
            if back.kind is EdgeKind.DEPENDS
            else "One planted instruction can keep it running, and spending, without end."
        )
        yield Finding(
            level=Level.ERROR,
            message=f"There is a cycle through {listing(names, _MOST_NAMED)}. {effect}",
            at=back.at,
            label="closes the cycle",
            fix=f"Remove the edge from `{graph.name(back.source)}` to `{graph.name(back.target)}`.",
            identity=tuple(sorted(names)),
            flow=tuple(Annotation(edge.at, _describe(graph, edge)) for edge in cycle.loop[-_MOST_NAMED:]),
            route=tuple(edge.target for edge in cycle.loop[-_MOST_NAMED:]),
            agents=tuple(member for member in cycle.members if member in graph.agents),
        )


def _describe(graph: Graph, edge: Edge) -> str:
    return f"`{graph.name(edge.source)}` {edge.kind.replace('-', ' ')} `{graph.name(edge.target)}`"
