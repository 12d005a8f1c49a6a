"""Grants and the steps of a leak, in words."""

from agentlint.graph.capability import Graph
from agentlint.graph.flows import Hop, Leak, Use
from agentlint.model.agents import EdgeKind
from agentlint.model.findings import Annotation
from agentlint.model.grants import Capability, Grant, GrantOrigin

_ORIGINS = {
    GrantOrigin.INHERITED: "inherited ",
    GrantOrigin.DEFAULT: "default ",
    GrantOrigin.NAMED: "",
    GrantOrigin.SERVER: "",
}
_USES = {
    Capability.INGEST: "takes in text that outsiders wrote",
    Capability.READ: "reads private data",
    Capability.EGRESS: "sends it out",
}


def called(grant: Grant) -> str:
    return f"{_ORIGINS[grant.origin]}`{grant.tool}`"


def steps(graph: Graph, leak: Leak) -> tuple[Annotation, ...]:
    return tuple(_annotate(graph, step) for step in leak.route)


def _annotate(graph: Graph, step: Use | Hop) -> Annotation:
    if isinstance(step, Use) and step.agent.conversation:
        grant = step.grant
        at, means = (grant.approval.at, grant.approval.setting) if grant.approval else (grant.at, grant.tool)
        return Annotation(at, f"`{step.agent.name}` {_USES[step.capability]} with `{means}`")
    if isinstance(step, Use):
        return Annotation(step.grant.at, f"`{step.agent.name}` {_USES[step.capability]} with {called(step.grant)}")
    sender, receiver = (graph.hubs.get(node) or f"`{graph.name(node)}`" for node in (step.sender, step.receiver))
    if step.is_reply:
        return Annotation(step.edge.at, f"the output of {sender} reaches {receiver}")
    if step.edge.kind in (EdgeKind.SHARES_FILES, EdgeKind.SHARES_MEMORY):
        verb = f"{receiver} reads {sender}" if step.receiver in graph.agents else f"{sender} writes to {receiver}"
        return Annotation(step.edge.at, verb)
    if step.sender in graph.hubs:
        return Annotation(step.edge.at, f"{receiver} is one of them")
    return Annotation(step.edge.at, f"{sender} passes text to {receiver}")
