"""What a finding is about: the agent, hook, server, skill or file that a place in the repository belongs to."""

import posixpath
from collections import defaultdict
from typing import NamedTuple

from agentlint.graph.capability import Graph
from agentlint.model.agents import Scope, ScopeKind
from agentlint.model.commands import SurfaceNode
from agentlint.model.components import Component, ComponentKind, Root
from agentlint.model.findings import Finding
from agentlint.syntax.source import Span

_FILE = "file:"


class FileNode(NamedTuple):
    """A skill, a command or any other file, as the subject of what no agent, hook or server accounts for."""

    id: str
    kind: str
    name: str
    scope: Scope | None
    at: Span


class Subjects:
    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self._components = {each.markdown.body.source.path: each for each in graph.facts(Component)}
        self._entries: defaultdict[str, list[tuple[Span, str]]] = defaultdict(list)
        self._whole_files: defaultdict[str, list[str]] = defaultdict(list)
        self._scopes: dict[str, Scope] = {}
        for node in graph.facts(SurfaceNode):
            self._entries[node.at.path].append((node.at, node.id))
            self._scopes.setdefault(node.at.path, node.scope)
        for agent in graph.agents.values():
            self._scopes.setdefault(agent.at.path, agent.scope)
            if agent.scope.kind is not ScopeKind.PROGRAM:
                self._whole_files[agent.at.path].append(agent.id)
        for root in graph.facts(Root):
            self._scopes.setdefault(f"{root.scope.path}/".lstrip("/"), root.scope)
            self._scopes.update(dict.fromkeys((each.source.path for each in root.settings), root.scope))

    def of(self, finding: Finding) -> tuple[str, ...]:
        """The agents that its rule names, or else the owners of the place that it points at."""
        return finding.agents or self.owners(finding.at)

    def owners(self, at: Span) -> tuple[str, ...]:
        """The ids of the nodes that a place declares, or whose script it is in; failing those, of its file."""
        entries = [node for entry, node in self._entries.get(at.path, ()) if entry[1:3] <= at[1:3] <= entry[3:]]
        return tuple(dict.fromkeys(entries or self._whole_files.get(at.path) or [_FILE + at.path]))

    def file(self, node: str) -> FileNode | None:
        """The file that an id from `owners` stands for."""
        if not node.startswith(_FILE):
            return None
        path = node.removeprefix(_FILE)
        component = self._components.get(path)
        if component and component.kind is not ComponentKind.AGENT:
            return FileNode(node, component.kind, component.name, component.scope, Span(path))
        return FileNode(node, "file", posixpath.basename(path) or ".", self.scope(path), Span(path))

    def scope(self, path: str) -> Scope | None:
        """The scope that a file declares something in, or else the innermost plugin or project around it."""
        folders = (path[: end + 1] for end in range(len(path) - 1, -1, -1) if path[end] == "/")
        return next((self._scopes[each] for each in (path, *folders, "") if each in self._scopes), None)
