from collections import defaultdict
from collections.abc import Iterator
from functools import cache

from agentlint.api import Agent, Annotation, Capability, Finding, Graph, Level, Span, rule
from agentlint.graph.flows import sheltered
from agentlint.graph.reach import Combination, combinations
from agentlint.graph.repairs import Trials
from agentlint.model.agents import ScopeKind
from agentlint.model.grants import GrantOrigin
from agentlint.model.permissions import Bypass
from agentlint.model.wording import joined, listing

from .._paths import called
from ._advice import cut_advice
from ._ci import started_by_writers
from ._grants import approved_elsewhere, auto_mode_caveat, cause, dangerous, one_a_place, resting_on, tool_names


@rule(
    "read-write-egress",
    "One agent reads, writes and can send data out",
    level=Level.ERROR,
    owasp=("ASI01", "ASI02"),
    cwe=(250, 1427),
)
def check(graph: Graph) -> Iterator[Finding]:
    yield from one_a_place(_by_default(graph))
    yield from started_by_writers(graph)


def _by_default(graph: Graph) -> Iterator[Finding]:
    """Agents that get their means from one default, such as a backend, are closed by one edit and share a finding."""
    shared = defaultdict(list)
    for finding, combination in _findings(graph):
        if combination.write.origin is GrantOrigin.DEFAULT:
            shared[finding.at, combination.write.at, finding.level, finding.setting].append(finding)
        else:
            yield finding
    for first, *rest in shared.values():
        others = [agent for each in rest for agent in each.agents]
        names = [graph.agents[each].name for each in others]
        yield first._replace(
            message=first.message + (f" The same default serves {listing(names)}." if rest else ""),
            identity=(*first.identity, *names),
            agents=(*first.agents, *others),
        )


def _findings(graph: Graph) -> Iterator[tuple[Finding, Combination]]:
    out_of_reach = cache(lambda: sheltered(graph))
    trials = cache(lambda: Trials(graph))
    bypasses = {each.at for each in graph.facts(Bypass)}
    for agent in graph.agents.values():
        for combination in () if agent.id in graph.ci_runs else combinations(agent):
            source, write, egress = combination.source, combination.write, combination.egress
            gate = "with nobody asked" if combination.unattended else "if a person approves"
            level, means = combination.level, joined(map(called, (source, write, egress)))
            if level is Level.ERROR and not agent.holding(Capability.INGEST) and agent.id in out_of_reach():
                level, gate = Level.WARNING, "though text from the web or a server does not reach it freely"
            if combination.watched and combination.unattended:
                gate = "though a person is asked before outside text reaches it"
            verb = "may be able to" if combination.guessed else "can"
            finding = Finding(
                level=level,
                message=f"`{agent.name}` {verb} read, write and send data out. Through {means}, "
                f"instructions hidden in what it reads can make it change things and leak data, {gate}.",
                at=egress.at,
                label="reads, writes and sends data out" if egress.at == write.at else "sends data out",
                fix=cut_advice(trials(), agent),
                identity=(agent.name, *tool_names(dangerous(agent.grants))),
                related=(Annotation(write.at, "writes"), Annotation(source.at, "reads")),
                agents=(agent.id,),
                cause=_own_bypass(agent, combination, bypasses) or _cause(agent, combination) or "",
                caveat=auto_mode_caveat(write, egress),
            )
            yield resting_on(finding, source, write, egress), combination


def _own_bypass(agent: Agent, combination: Combination, bypasses: set[Span]) -> Span | None:
    """The setting in the agent's own definition that switches its checks off, which is the first thing to mend."""
    approval = combination.approval
    if approval and approval.at in bypasses and combination.level is Level.ERROR:
        return approval.at if agent.scope.kind is ScopeKind.PROGRAM or approval.at.path == agent.at.path else None
    return None


def _cause(agent: Agent, combination: Combination) -> Span | None:
    is_one_server = combination.write == combination.egress and combination.egress.whole_server
    is_own_list = combination.named and not is_one_server and not approved_elsewhere(agent, combination.egress)
    if combination.level is Level.NOTE or is_own_list or not combination.unattended:
        return None
    return combination.approval.at if combination.approval else cause(agent, combination.egress)
