"""A rule pack that uses every name and attribute that 0.1.0 documented as stable."""

from agentlint.api import (
    Agent,
    Annotation,
    Capability,
    Confidence,
    Edge,
    EdgeKind,
    Finding,
    Grant,
    Graph,
    Guard,
    Level,
    Span,
    rule,
)

MEMBERS = (
    (Capability, "INGEST READ WRITE EGRESS EXEC"),
    (EdgeKind, "DELEGATES HANDS_OFF DEPENDS SHARES_FILES SHARES_MEMORY"),
    (Guard, "SCHEMA ALLOWLIST PERSON"),
    (Level, "NOTE WARNING ERROR"),
    (Confidence, "LOW MEDIUM HIGH"),
)


@rule("old-pack-writer", "A delegate can write", level=Level.WARNING, owasp=("ASI03",), cwe=(250,))
def check(graph: Graph):
    assert all(getattr(kind, name) in kind for kind, names in MEMBERS for name in names.split())
    for source, target, data in graph.network.edges(data=True):
        edge: Edge = data["edge"]
        assert edge in graph.edges and (edge.source, edge.target) == (source, target)
        if edge.kind is EdgeKind.DELEGATES and Guard.ALLOWLIST in edge.guards:
            agent = graph.agents[target]
            yield from (finding(graph, edge, agent, grant) for grant in agent.holding(Capability.WRITE))


def finding(graph: Graph, edge: Edge, agent: Agent, grant: Grant) -> Finding:
    at = grant.at
    facts = (agent.inherits_all, grant in agent.grants, Capability.WRITE in grant.capabilities, grant.unattended)
    facts += (grant.server, len(grant.limits), grant.names(Capability.WRITE))
    return Finding(
        level=Level.WARNING,
        message=f"`{graph.name(edge.source)}` starts `{agent.name}`, which holds `{grant.tool}`: {facts}.",
        at=Span(at.path, at.line, at.column, at.end_line, at.end_column),
        label="can write",
        fix="Remove the tool.",
        identity=(agent.name, grant.tool),
        agents=(agent.id,),
        related=(Annotation(at=agent.at, label="the agent"),),
        flow=(Annotation(edge.at, "started here"), Annotation(at, "writes here")),
        confidence=Confidence.MEDIUM,
        assumptions=("The roster is deployed as written.",),
    )
