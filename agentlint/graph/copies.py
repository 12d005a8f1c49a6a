"""Files that are copies or translations of another."""

import posixpath
import re
from collections.abc import Iterable
from functools import cache

from agentlint.graph.capability import Graph
from agentlint.knowledge import load
from agentlint.model.components import Component
from agentlint.model.files import LoadStatus
from agentlint.syntax.source import Span

_LEAST_SHARED = 300
"""Characters. Shorter files are alike by chance."""
_SHARE_OF_PROSE, _SHARE_OF_CODE = 0.5, 0.9


class Copies:
    def __init__(self, graph: Graph) -> None:
        self._files = graph.sources
        paths = ((each.markdown.body.source.path, each) for each in graph.facts(Component))
        self._components = {path: component for path, component in paths if path.endswith(".md")}
        self._lines = cache(lambda path: frozenset(map(str.strip, self._files[path].source.lines)))

    def name(self, path: str) -> str:
        """What a file has in common with its copies."""
        component = self._components.get(path)
        return f"{component.kind} {component.name}" if component else posixpath.basename(path).removeprefix(".")

    def rank(self, at: Span) -> tuple[object, ...]:
        """Sorts the likeliest original first."""
        status = self._files[at.path].status if at.path in self._files else None
        signs = (status is LoadStatus.UNREFERENCED, _is_below("translations", at.path), status is LoadStatus.INFERRED)
        return *signs, _is_below("derived", at.path), at.path.count("/"), len(at.path), at

    def is_copy(self, at: Span, original: Span) -> bool:
        """Whether `at` is the same text as `original`, in a copy of that file."""
        paths = (at.path, original.path)
        if at.path == original.path or not self._files.keys() >= set(paths) or self._text(at) != self._text(original):
            return False
        if at.path in self._components and _is_below("translations", at.path):
            keys = (self._components[path].markdown.fields.mapping.keys() for path in paths)
            if next(keys) == next(keys):
                return True
        ours, theirs = map(self._lines, paths)
        # An earlier or a shortened version of a component has only part of its text.
        whole = (max if self._files[at.path].status is LoadStatus.DECLARED else min)(_size(ours), _size(theirs))
        share = _SHARE_OF_PROSE if at.path.endswith(".md") else _SHARE_OF_CODE
        return _size(ours & theirs) >= max(_LEAST_SHARED, share * whole)

    def _text(self, at: Span) -> str:
        source = self._files[at.path].source
        return source.text[slice(*source.offsets(at))]


def _is_below(kind: str, path: str) -> bool:
    return any(re.fullmatch(load("folders")[kind], name, re.IGNORECASE) for name in path.split("/")[:-2])


def _size(lines: Iterable[str]) -> int:
    return sum(map(len, lines))
