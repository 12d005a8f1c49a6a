"""A first look at prose. Nearly all of it holds nothing, and what skills bundle is then neither decoded nor kept."""

import posixpath
from collections.abc import Iterator
from contextlib import suppress

from agentlint.knowledge.poison import possible_encodings
from agentlint.knowledge.secrets import holds_token
from agentlint.loader import Loader
from agentlint.model.components import Component, ComponentKind
from agentlint.syntax.source import ReadError
from agentlint.workspace.files import Workspace

_FEWEST_FOR_A_WORKER = 1000


def bundled(loader: Loader) -> Iterator[str]:
    """The Markdown files in skills' folders."""
    for component in loader.model.all(Component):
        folder = posixpath.dirname(component.markdown.body.source.path)
        if component.kind is ComponentKind.SKILL and folder:
            yield from (path for path in loader.workspace.under(folder) if path.endswith(".md"))


def may_hold_something(workspace: Workspace, path: str) -> bool:
    """Whether it may hold a credential or invisible text. Raises `ReadError`."""
    kept = workspace.sources.get(path)
    data = kept.text.encode() if kept else workspace.read_bytes(path)
    return holds_token(data) or bool(possible_encodings(data))


def start(loader: Loader) -> None:
    if len(paths := set(bundled(loader))) >= _FEWEST_FOR_A_WORKER:
        loader.workers.start(clean_files, clean_files, paths | loader.model.files.keys())


def clean_files(workspace: Workspace, paths: set[str]) -> set[str]:
    """For a worker: the files that hold neither."""
    clean = set()
    for path in paths:
        with suppress(ReadError):
            if not may_hold_something(workspace, path):
                clean.add(path)
    return clean
