"""Opens files for the linker and the code analyser, and records what was read and what could not be."""

import re
from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

from agentlint.config.settings import Config
from agentlint.model.facts import NOT_ANALYSED, Reason, Unreadable, Unresolved
from agentlint.model.store import Model
from agentlint.platforms.mcp.catalog import ToolCatalog
from agentlint.syntax.frontmatter import Markdown, parse_markdown
from agentlint.syntax.source import ReadError, Source
from agentlint.workspace.cache import Cache
from agentlint.workspace.files import Workspace
from agentlint.workspace.workers import Workers

T = TypeVar("T")


class Loader:
    def __init__(self, workspace: Workspace, config: Config) -> None:
        self.workspace = workspace
        self.config = config
        self.model = Model()
        self.workers = Workers(workspace)
        self.cache = Cache(workspace.root)
        self.current_file = ""
        """The file last opened, to name after a crash."""

    def peek(self, path: str, size: int = -1) -> bytes:
        """A file's bytes, to see whether it matters: empty when unreadable, and without NULs so that UTF-16 shows."""
        self.current_file = path
        try:
            return self.workspace.read_bytes(path, size).replace(b"\0", b"")
        except ReadError:
            return b""

    def shows(self, signs: Sequence[str], data: bytes | str) -> bool:
        """Whether any of these regular expressions matches in a file's content."""

        def search() -> bool:
            # Apart, those that start with a literal are searched for several times faster.
            if isinstance(data, str):
                return any(re.search(sign, data) for sign in signs)
            return any(re.search(sign.encode(), data) for sign in signs)

        return self.cache.holds(search, type(data).__name__, "\n".join(signs), data)

    def markdown(self, path: str) -> Markdown:
        """The file with its frontmatter, parsed once. Raises `ReadError`."""
        self.current_file = path
        source, parsed = self.workspace.read(path), self.workspace.parsed
        if source not in parsed:
            parsed[source] = parse_markdown(source)
        return parsed[source]

    def parse(self, path: str, kind: str, syntax: Callable[[Source], T], effect: Reason = NOT_ANALYSED) -> T | None:
        """A file that is known to be config of this `kind`. `effect` is what its platform does with a broken one."""
        self.current_file = path
        try:
            parsed = syntax(source := self.workspace.read(path))
        except ReadError as error:
            self.unreadable(error, kind, effect)
            return None
        self.model.recognise(source.path, kind)
        return parsed

    def declare(self, path: str, kind: str, declarations: Iterable[object]) -> None:
        """Add a file's declarations. It counts as a file of this `kind` only if it has some."""
        found = list(declarations)
        self.model.add(*found)
        if not all(isinstance(each, Unresolved) for each in found):
            self.model.recognise(self.workspace.identity(path), kind)

    def unreadable(self, error: ReadError, kind: str, effect: Reason = NOT_ANALYSED) -> None:
        self.model.recognise(error.at.path, kind)
        self.model.add(Unreadable.of(error, effect))

    def catalog(self) -> ToolCatalog:
        """What is known so far about tools."""
        return ToolCatalog(self.model, self.config.tools)
