"""The `exfiltration-path` findings of main conversations and skills."""

from collections.abc import Iterator

from agentlint.graph.capability import Graph
from agentlint.graph.conversations import Exposure, exposures, is_search, preapprovals
from agentlint.graph.reach import is_open_source
from agentlint.model.agents import Agent, StartGate
from agentlint.model.findings import Annotation, Finding, Level
from agentlint.model.grants import Capability, Grant
from agentlint.model.permissions import Power
from agentlint.syntax.source import Span

from .._paths import steps
from ._advice import every
from ._grants import resting_on

_STARTS = {
    None: (Level.ERROR, "Nobody is asked."),
    StartGate.NONE: (Level.ERROR, "Nobody is asked, and the model can start it with no prompt."),
    StartGate.ASKED: (Level.WARNING, "A person is asked before it starts, and nobody after that."),
    StartGate.USER_ONLY: (Level.NOTE, "Only a person can start it, and nobody is asked after that."),
}


def conversation_findings(graph: Graph) -> Iterator[Finding]:
    broad = [
        (group, entry) for group in preapprovals(graph) for entry in group.entries if entry.power is not Power.ESCAPE
    ]
    in_skills = {entry.at for group, entry in broad if group.skill}
    in_settings = {entry.at for group, entry in broad if not group.skill}
    for exposure in exposures(graph):
        # `broad-preapproval` speaks once for a skill, and takes in a leak at an entry that it reports in settings.
        if in_skills.isdisjoint(map(_place, exposure.leak.egress.agent.grants)):
            finding = _finding(graph, exposure)
            yield finding._replace(cause=finding.at) if finding.at in in_settings and finding.level else finding


def _finding(graph: Graph, exposure: Exposure) -> Finding:
    leak, sources, exits = exposure
    agent, source, exit = leak.egress.agent, leak.ingest.grant, leak.egress.grant
    level, gate = _STARTS[agent.start_gate]
    if source.assumed or exit.assumed or not is_open_source(source):
        level = Level.NOTE
    elif Capability.EGRESS in source.capabilities and not any(each.approval for each in sources):
        level, gate = Level.NOTE, f"{gate} By the client's own default, `{source.tool}` sends unasked too."
    elif is_search(source):
        level = min(level, Level.WARNING)
    if Capability.EXEC in exit.capabilities:
        how = "It lets commands run and reach hosts that outsiders use, so their text can have files read and sent."
    else:
        way_in = "The same entry" if _place(source) == _place(exit) else f"`{_entry(source)}`"
        how = f"{way_in} brings in text that outsiders wrote, and that text can have it read files and send them."
    others = {_place(each): "this sends too" for each in exits} | {_place(source): "brings in outsiders' text"}
    finding = Finding(
        level=level,
        message=f"{_subject(agent)} can be made to leak private data through `{_entry(exit)}`. {how} {gate}",
        at=_place(exit),
        label="sends data out with nobody asked",
        fix=_fix(sources, exits),
        identity=(agent.name, *sorted({_entry(each) for each in exits})),
        related=tuple(Annotation(*each) for each in others.items()),
        flow=steps(graph, leak),
        route=leak.nodes,
        agents=(agent.id,),
    )
    return resting_on(finding, source, exit)


def _fix(sources: list[Grant], exits: list[Grant]) -> str:
    """The path is a leak only while both ends run unasked, so taking all of either end away closes it."""
    fix = f"Remove {every(map(_entry, exits))}, so that a person is asked before anything is sent."
    if all(each.approval for each in sources) and set(map(_place, sources)) != set(map(_place, exits)):
        fix += f" Or remove {every(map(_entry, sources))}, so that one is asked before outsiders' text comes in."
    return fix


def _subject(agent: Agent) -> str:
    return f"`{agent.name}`" if agent.start_gate or not agent.main_thread else "The main conversation"


def _entry(grant: Grant) -> str:
    return grant.approval.setting if grant.approval else grant.tool


def _place(grant: Grant) -> Span:
    return grant.approval.at if grant.approval else grant.at
