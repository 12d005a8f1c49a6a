"""What a finding is about: the agent, hook, server, skill or file that a place in the repository belongs to."""

import posixpath
from bisect import bisect_right
from collections import defaultdict
from typing import NamedTuple

from agentlint.model.agents import Agent, Scope, ScopeKind
from agentlint.model.commands import SurfaceNode
from agentlint.model.components import Component, ComponentKind, Root
from agentlint.model.findings import Finding
from agentlint.model.store import Model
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
    def __init__(self, model: Model) -> None:
        self._components = {each.markdown.body.source.path: each for each in model.all(Component)}
        self._entries: defaultdict[Span, list[str]] = defaultdict(list)
        self._whole_files: defaultdict[str, list[str]] = defaultdict(list)
        self._node_scopes: dict[str, Scope] = {}
        self._path_scopes: dict[str, Scope] = {}
        """By file, and by folder with a final slash."""
        for node in model.all(SurfaceNode):
            self._place(node.id, node.at, node.scope)
            for span in dict.fromkeys((node.at, *node.entry)):
                self._entries[span].append(node.id)
            for script in node.scripts:
                self._whole_files[script].append(node.id)
        for agent in model.all(Agent):
            self._place(agent.id, agent.at, agent.scope)
            if agent.scope.kind is not ScopeKind.PROGRAM:
                self._whole_files[agent.at.path].append(agent.id)
        for root in model.all(Root):
            self._path_scopes.setdefault(f"{root.scope.path}/".lstrip("/"), root.scope)
            self._path_scopes.update(dict.fromkeys((each.source.path for each in root.settings), root.scope))
        self._path_scopes.update({path: each.scope for path, each in self._components.items()})
        self._starts = sorted(self._entries)

    def _place(self, node: str, at: Span, scope: Scope) -> None:
        self._node_scopes[node] = scope
        # A marketplace declares the plugins that are kept elsewhere, and belongs to none of them.
        if scope.path != at.path or scope.kind is not ScopeKind.PLUGIN:
            self._path_scopes.setdefault(at.path, scope)

    def of(self, finding: Finding) -> tuple[str, ...]:
        """The agents that its rule names, or else the owners of the place that it points at."""
        return finding.agents or self.owners(finding.at)

    def owners(self, at: Span) -> tuple[str, ...]:
        """The ids of the nodes whose entry a place is in, or whose file or script; failing those, of its file."""
        index = bisect_right(self._starts, at[:3], key=lambda span: span[:3]) - 1
        entries = self._entries[self._starts[index]] if index >= 0 and self._starts[index].holds(at) else None
        return tuple(entries or self._whole_files.get(at.path) or [_FILE + at.path])

    def scope_of(self, node: str) -> Scope | None:
        return self.scope(node.removeprefix(_FILE)) if node.startswith(_FILE) else self._node_scopes.get(node)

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
        return next((self._path_scopes[each] for each in (path, *folders, "") if each in self._path_scopes), None)
