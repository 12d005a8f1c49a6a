"""The part of a repository that decides the findings of the open files, so that an edit need not link the rest."""

import posixpath
import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from agentlint.lsp.snapshot import Buffer, Editor, Snapshot
from agentlint.model.agents import Agent
from agentlint.model.components import Component, ComponentKind

_LEAVES = (ComponentKind.SKILL, ComponentKind.COMMAND)
"""No agent's findings follow from these, and most files of a large collection are of them."""
_MANY = 50
_QUICK_SECONDS = 1.0
_HOME = re.compile(r"(.*?)(?:^|/)(?:\.[^/]+/.*|(?:hooks/)?[^/]+)", re.DOTALL)
"""The folder that a config file is for: `app` for `app/.claude/settings.json`."""


class Focus(NamedTuple):
    whole: Snapshot
    files: set[str]

    @classmethod
    def find(cls, whole: Snapshot, editor: Editor) -> "Focus | None":
        """The first candidate that gives each open file exactly the diagnostics that the whole repository gave it."""
        for real in _candidates(whole):
            focus = cls(whole, {path for path in whole.workspace.files if whole.workspace.identity(path) in real})
            trial = focus.check(whole.buffers, editor)
            if trial.seconds > max(_QUICK_SECONDS, whole.seconds / 2):  # It saves little, and the next is larger.
                break
            if trial.in_buffers == whole.in_buffers:
                return focus
        return None

    def covers(self, buffers: Mapping[str, Buffer]) -> bool:
        return buffers.keys() == self.whole.buffers.keys()

    def check(self, buffers: Mapping[str, Buffer], editor: Editor) -> Snapshot:
        edited = {path: buffer.data for path, buffer in buffers.items() if buffer != self.whole.buffers[path]}
        return Snapshot(self.whole.policy, self.whole.workspace.narrowed(self.files, edited), buffers, editor)


def _candidates(whole: Snapshot) -> Iterator[set[str]]:
    """The scopes that hold an open file, and then those with all other config too.

    In a collection of many agents, it is first tried with only those that can start another, or that advice names.
    """
    graph = whole.outcome.analysis.graph
    tied = {*whole.buffers, *_components(whole), *_skill_files(whole), *_in_findings(whole)}
    config = [path for path, kind in graph.files.items() if not isinstance(kind, ComponentKind)]
    near = {path for path in config if any(_holds(_HOME.sub(r"\1", path, 1), each) for each in tied)}
    agents = _affected(whole)
    if len(agents) > _MANY:
        callers = {edge.source for edge in graph.edges}
        advised = _in_advice(whole)
        yield tied | near | {agent.at.path for agent in agents if agent.id in callers or agent.name in advised}
    yield tied | near | {agent.at.path for agent in agents}
    yield {*tied, *config, *(agent.at.path for agent in agents)}


def _affected(whole: Snapshot) -> list[Agent]:
    """The agents of each scope that holds an open file."""
    graph = whole.outcome.analysis.graph
    opened = {path for path in whole.buffers if graph.files.get(path) not in _LEAVES}
    scopes = {
        agent.scope
        for agent in graph.agents.values()
        if agent.at.path in opened or any(_holds(agent.scope.path, path) for path in opened)
    }
    return [agent for agent in graph.agents.values() if agent.scope in scopes]


def _components(whole: Snapshot) -> list[str]:
    """The agents, skills and commands that an open file names; in a repository that has few, all."""
    components = whole.outcome.analysis.graph.facts(Component)
    words = {word for buffer in whole.buffers.values() for word in re.findall(r"[\w-]+", buffer.text)}
    return [each.markdown.body.source.path for each in components if len(components) <= _MANY or each.name in words]


def _skill_files(whole: Snapshot) -> Iterator[str]:
    """All that a skill bundles, when one of its files is open."""
    for skill in whole.workspace.called("SKILL.md"):
        folder = posixpath.dirname(skill)
        if folder and any(_holds(folder, path) for path in whole.buffers):
            yield from whole.workspace.under(folder)


def _in_findings(whole: Snapshot) -> Iterator[str]:
    """The files that share a finding with an open one: the steps of a path, a setting at fault, copies."""
    for finding in whole.outcome.analysis.findings:
        paths = {finding.at.path, *(each.at.path for each in (*finding.related, *finding.flow))}
        if not paths.isdisjoint(whole.buffers):
            yield from paths


def _in_advice(whole: Snapshot) -> set[str]:
    """The names in any finding's advice, besides those of its own agents: where text could still get out."""
    analysis = whole.outcome.analysis
    findings = (finding for cause in analysis.causes for finding in cause.parts)
    return set().union(*({*each.fix.split("`")[1::2]} - {*map(analysis.graph.name, each.agents)} for each in findings))


def _holds(folder: str, path: str) -> bool:
    return not folder or path.startswith(f"{folder}/")
