"""The two states that are compared."""

from functools import cached_property

from agentlint.engine.packs import find_rule
from agentlint.graph.capability import Graph
from agentlint.model.agents import Scope, ScopeKind
from agentlint.model.files import LoadStatus
from agentlint.syntax.source import Span
from agentlint.workspace.files import Workspace
from agentlint.workspace.skipped import is_fixed_place


class Side:
    def __init__(self, workspace: Workspace, graph: Graph) -> None:
        self.workspace = workspace
        self.graph = graph

    def loads(self, path: str) -> bool:
        return status(self.graph, path) is not LoadStatus.UNREFERENCED

    def text(self, path: str) -> str | None:
        """The text of a file that was read."""
        return self.graph.sources[path].source.text if path in self.graph.sources else None

    def listed_as(self, path: str) -> str:
        """The path by which a client finds a file: that of a link to it, if there is one."""
        return self._links.get(path, path)

    @cached_property
    def _links(self) -> dict[str, str]:
        fixed = filter(is_fixed_place, self.workspace.files)
        return {real: path for path in fixed if not is_fixed_place(real := self.workspace.identity(path))}

    @cached_property
    def inert(self) -> set[Span]:
        """The places of the restrictions that do not apply."""
        return {finding.at for finding in find_rule("ineffective-restriction").check(self.graph)}


def status(graph: Graph, path: str) -> LoadStatus:
    return graph.sources[path].status if path in graph.sources else LoadStatus.DECLARED


def standing(graph: Graph, scope: Scope, path: str) -> tuple[object, ...]:
    """How a declaration comes to be loaded. A move that keeps this is only a move."""
    return status(graph, path), scope.kind, scope.kind is ScopeKind.PROJECT and not scope.path
