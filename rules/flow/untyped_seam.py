from collections.abc import Iterator

from agentlint.api import Annotation, Finding, Graph, Level, rule
from agentlint.graph.reach import outside_sources

from ._seams import reporting_leaves, seam_level


@rule(
    "untyped-seam",
    "A pipeline's subagent returns free text to the agent that leads it",
    level=Level.WARNING,
    owasp=("ASI07",),
    cwe=(20, 1426),
)
def check(graph: Graph) -> Iterator[Finding]:
    for leaf, orchestrator in reporting_leaves(graph):
        if leaf.schema is None:
            yield Finding(
                level=seam_level(leaf),
                message=f"`{leaf.name}` returns free text. "
                f"Instructions hidden in anything it reads pass on to `{orchestrator.name}`, "
                "which can call every other subagent.",
                at=leaf.at,
                label="has no `output_schema`",
                fix="Give it an `output_schema` with fixed fields and no free text, "
                "and have the code that runs the agents check each reply against it.",
                identity=(leaf.name,),
                related=tuple(Annotation(grant.at, "brings in outsiders' text") for grant in outside_sources(leaf)[:1]),
                agents=(leaf.id,),
            )
