"""A first look at prose. Nearly all of it holds nothing, and what skills bundle is then neither decoded nor kept."""

import posixpath
from collections.abc import Iterator
from contextlib import suppress

from agentlint.knowledge.poison import possible_encodings
from agentlint.knowledge.secrets import holds_token
from agentlint.loader import Loader
from agentlint.model.components import Component, ComponentKind
from agentlint.syntax.source import ReadError
from agentlint.workspace.cache import Cache
from agentlint.workspace.files import Workspace

_FEWEST_FOR_A_WORKER = 1000


def bundled(loader: Loader) -> Iterator[str]:
    """The Markdown files in skills' folders."""
    for component in loader.model.all(Component):
        folder = posixpath.dirname(component.markdown.body.source.path)
        if component.kind is ComponentKind.SKILL and folder:
            yield from (path for path in loader.workspace.under(folder) if path.endswith(".md"))


def may_hold_something(workspace: Workspace, path: str, cache: Cache) -> bool:
    """Whether it may hold a credential or invisible text. Raises `ReadError`."""
    kept = workspace.sources.get(path)
    data = kept.text.encode() if kept else workspace.read_bytes(path)
    return cache.holds(lambda: holds_token(data) or possible_encodings(data), "prose", data)


def start(loader: Loader) -> None:
    """With the answers of an earlier run to go by, a worker would cost more than it saves."""
    if not loader.cache.earlier_answers and len(paths := set(bundled(loader))) >= _FEWEST_FOR_A_WORKER:
        loader.workers.start(_search_elsewhere, _search_elsewhere, paths | loader.model.files.keys())


def clean_files(loader: Loader) -> set[str]:
    """The files in which a worker has found neither."""
    clean, answers = loader.workers.result(_search_elsewhere) or (set(), {})
    loader.cache.answers |= answers
    return clean


def _search_elsewhere(workspace: Workspace, paths: set[str]) -> tuple[set[str], dict[str, bool]]:
    clean, cache = set(), Cache(workspace.root)
    for path in paths:
        with suppress(ReadError):
            if not may_hold_something(workspace, path, cache):
                clean.add(path)
    return clean, cache.answers
