from collections.abc import Iterator
from itertools import chain

from agentlint.api import Capability, Finding, Grant, Graph, Level, Span, rule
from agentlint.graph.flows import Barrier, Hop, Leak, leaks
from agentlint.graph.reach import combinations
from agentlint.model.agents import ScopeKind

from .._paths import called, steps
from ._conversations import conversation_findings
from ._grants import approved_elsewhere, auto_mode_caveat, cause, one_a_place, resting_on, tool_names, tools

_LEVELS = {Barrier.NONE: Level.ERROR, Barrier.LEAKY_SCHEMA: Level.WARNING, Barrier.PERSON: Level.NOTE}
_GATES = {
    Barrier.NONE: "Nobody is asked.",
    Barrier.LEAKY_SCHEMA: "Nobody is asked, and the schema on the way admits free text or is not enforced.",
    Barrier.PERSON: "A person is asked on the way.",
}


@rule(
    "exfiltration-path",
    "Untrusted input can reach private data and then a way out",
    level=Level.ERROR,
    owasp=("ASI01", "ASI07"),
    cwe=(200, 1427),
)
def check(graph: Graph) -> Iterator[Finding]:
    return one_a_place(chain(conversation_findings(graph), _findings(graph)))


def _findings(graph: Graph) -> Iterator[Finding]:
    for leak in leaks(graph):
        agent, level = leak.egress.agent, Level.NOTE if leak.guessed else _LEVELS[leak.barrier]
        if leak.alone and any(each.level >= min(level, Level.WARNING) for each in combinations(agent)):
            continue  # read-write-egress says it, and more.
        cut = [
            grant for grant in agent.holding(Capability.EGRESS) if grant.unattended or not leak.egress.grant.unattended
        ]
        uses = (leak.ingest, leak.read, leak.egress)
        finding = Finding(
            level=level,
            message=f"{_story(leak)} {_GATES[leak.barrier]}",
            at=leak.egress.grant.at,
            label="sends data out",
            fix=_fix(graph, leak, cut),
            identity=(agent.name, *tool_names(cut)),
            flow=steps(graph, leak),
            route=leak.nodes,
            agents=tuple(dict.fromkeys(use.agent.id for use in reversed(uses))),
            cause=(level > Level.NOTE and _cause(graph, leak)) or "",
            caveat=auto_mode_caveat(leak.egress.grant),
        )
        yield resting_on(finding, *(use.grant for use in uses))


def _cause(graph: Graph, leak: Leak) -> Span | None:
    """In code, a sender that `read-write-egress` reports for the same tool needs no second finding."""
    agent, grant = leak.egress.agent, leak.egress.grant
    through_conversation = any(graph.agents[node].conversation for node in leak.nodes if node in graph.agents)
    if (through_conversation or not leak.named or approved_elsewhere(agent, grant)) and (found := cause(agent, grant)):
        return found
    reported = any(each.level > Level.NOTE and each.named and each.egress == grant for each in combinations(agent))
    return grant.at if reported and agent.scope.kind is ScopeKind.PROGRAM else None


def _story(leak: Leak) -> str:
    ingest, read, egress = leak.ingest, leak.read, leak.egress
    verb = "can perhaps" if leak.guessed else "can"
    opening = f"`{egress.agent.name}` {verb} be made to leak private data through {called(egress.grant)}."
    if leak.alone:
        return f"{opening} It takes in untrusted text with {called(ingest.grant)} and reads with {called(read.grant)}."
    reader = "it" if read.agent is ingest.agent else f"`{read.agent.name}`"
    return (
        f"{opening} Untrusted text enters `{ingest.agent.name}` with {called(ingest.grant)}, "
        f"and {reader} reads with {called(read.grant)}."
    )


def _fix(graph: Graph, leak: Leak, cut: list[Grant]) -> str:
    fix = f"Cut the path at {tools(cut)} on `{leak.egress.agent.name}`: remove it or limit it to trusted hosts"
    fix += ", or have a person approve it." if leak.egress.grant.unattended else "."
    replies = [step for step in leak.route if isinstance(step, Hop) and step.is_reply and step.sender in graph.agents]
    if replies:
        replier = graph.name(replies[0].sender)
        fix += f" An enforced schema without free text on the replies of `{replier}` also closes this route."
    return fix
