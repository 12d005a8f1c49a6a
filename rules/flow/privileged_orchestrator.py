from collections.abc import Iterator

from agentlint.api import Annotation, Capability, Finding, Grant, Graph, Level, rule
from agentlint.model.grants import GrantOrigin, ToolKind

from ._grants import resting_on, tool_names, tools


@rule(
    "privileged-orchestrator",
    "A pipeline's orchestrator (its lead agent) holds tools that belong on a subagent",
    level=Level.ERROR,
    owasp=("ASI02", "ASI03"),
    cwe=(250,),
)
def check(graph: Graph) -> Iterator[Finding]:
    for pipeline in graph.pipelines:
        agent = graph.agents[pipeline.orchestrator]
        powerful = sorted(filter(_is_powerful, agent.grants), key=lambda grant: not grant.unattended)
        held = powerful or [grant for grant in agent.grants if grant.origin is GrantOrigin.DEFAULT]
        if not held:
            continue
        by_default = held[0].origin is GrantOrigin.DEFAULT
        finding = Finding(
            level=Level.ERROR if powerful and powerful[0].unattended else Level.WARNING,
            message=f"The orchestrator `{agent.name}` holds {tools(held)}. "
            "It reads every subagent's reply, so instructions hidden in anything that they read can use these tools.",
            at=held[0].at,
            label="every tool is on by default" if by_default else "held by the orchestrator",
            fix="Turn the toolset's default off, and enable only tools that read local files."
            if by_default
            else f"Move {tools(held)} to the subagent whose job it is. "
            "That only lowers the risk, since the orchestrator can still ask that subagent to use them.",
            identity=(agent.name, *tool_names(held)),
            related=tuple(Annotation(grant.at, "and this") for grant in held[1:]),
            agents=(agent.id,),
        )
        yield resting_on(finding, held[0])


def _is_powerful(grant: Grant) -> bool:
    changes_or_sends = not grant.capabilities.isdisjoint({Capability.WRITE, Capability.EGRESS, Capability.EXEC})
    return changes_or_sends or (bool(grant.capabilities) and grant.kind in (ToolKind.MCP, ToolKind.WEB))
