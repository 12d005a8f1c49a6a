"""What a platform tells the linker about itself."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from agentlint.model.agents import Scope
from agentlint.model.facts import NOT_ANALYSED, Reason
from agentlint.model.store import Model
from agentlint.platforms.mcp.catalog import ToolCatalog
from agentlint.syntax.source import Source, Span


class FileType(NamedTuple):
    kind: str
    """A singular noun for reports: "MCP config"."""
    globs: tuple[str, ...]
    """Where such files lie, from the project folder. The first glob that matches a file decides its project."""
    read: Callable[[Source, Scope], Iterable[object]]
    """The file's declarations. It may raise `ReadError`."""
    broken: Reason = NOT_ANALYSED
    """What the platform does with a file that does not parse."""
    marker: bytes = b""
    """For a file name that other programs use too: what a file must match to be read, as a regular expression."""


class Include(NamedTuple):
    """A declaration that leads to further files of the same project. The linker reads those that exist."""

    at: Span
    glob: str
    """From the repository's root, as `Workspace.glob` takes it."""
    file_type: FileType
    written: bool = False
    """The config spells the path out, so it gets a notice when nothing is there."""


class Platform(NamedTuple):
    name: str
    files: tuple[FileType, ...]
    resolve: Callable[[Scope, Model, ToolCatalog], Iterable[object]] = lambda *_: ()
    """From all the declarations of one project folder to its agents, edges and further facts.

    It may raise `LimitError`.
    """
