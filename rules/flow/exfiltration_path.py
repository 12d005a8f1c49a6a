from collections.abc import Iterator
from functools import cache
from itertools import chain

from agentlint.api import Capability, Finding, Graph, Level, Span, rule
from agentlint.graph.flows import Barrier, Hop, Leak, leaks
from agentlint.graph.reach import combinations
from agentlint.graph.repairs import Trials
from agentlint.model.agents import ScopeKind

from .._paths import called, steps
from ._advice import cut_advice
from ._conversations import conversation_findings
from ._grants import approved_elsewhere, auto_mode_caveat, cause, one_a_place, resting_on, tool_names

_LEVELS = {Barrier.NONE: Level.ERROR, Barrier.LEAKY_SCHEMA: Level.WARNING, Barrier.PERSON: Level.NOTE}
_GATES = {
    Barrier.NONE: "Nobody is asked.",
    Barrier.LEAKY_SCHEMA: "Nobody is asked, and the reply schema on the way allows free text or is never checked.",
    Barrier.PERSON: "A person is asked on the way.",
}


@rule(
    "exfiltration-path",
    "Text that outsiders wrote can lead an agent to private data, and then send it out",
    level=Level.ERROR,
    owasp=("ASI01", "ASI07"),
    cwe=(200, 1427),
)
def check(graph: Graph) -> Iterator[Finding]:
    return one_a_place(chain(conversation_findings(graph), _findings(graph)))


def _findings(graph: Graph) -> Iterator[Finding]:
    trials = cache(lambda: Trials(graph))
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
            fix=_fix(trials(), leak),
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
        return (
            f"{opening} It gets outsiders' text with {called(ingest.grant)} and private data with {called(read.grant)}."
        )
    reader = "it" if read.agent is ingest.agent else f"`{read.agent.name}`"
    return (
        f"{opening} Text that outsiders wrote enters `{ingest.agent.name}` with {called(ingest.grant)}, "
        f"and {reader} reads private data with {called(read.grant)}."
    )


def _fix(trials: Trials, leak: Leak) -> str:
    agents, sender = trials.graph.agents, leak.egress.agent
    repliers = (step.sender for step in leak.route if isinstance(step, Hop) and step.is_reply and step.sender in agents)
    replier = next((each for each in repliers if trials.schema_closes(sender, each)), None)
    fix = cut_advice(trials, sender)
    if replier:
        fix += (
            f" The path also closes if the replies of `{agents[replier].name}` are checked against a schema "
            "that has no free text."
        )
    return fix
