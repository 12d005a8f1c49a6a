"""What every parser works with."""

from collections.abc import Callable
from fnmatch import fnmatchcase

from agentlint.code.workers import Workers
from agentlint.config import Config
from agentlint.model.facts import Reclassed, Unreadable
from agentlint.model.grants import Tool
from agentlint.model.store import Model
from agentlint.syntax.frontmatter import Markdown, parse_markdown
from agentlint.syntax.node import Node
from agentlint.syntax.source import LimitError, ReadError, Source
from agentlint.workspace.files import Workspace

NOT_ANALYSED = "agentlint has not analysed it, though the platform may load it."


class Loader:
    def __init__(self, workspace: Workspace, config: Config) -> None:
        self.workspace = workspace
        self.config = config
        self.model = Model()
        self.workers = Workers()
        self.current_file = ""
        """The file last opened, to name if a parser crashes."""
        self._markdown: dict[str, Markdown] = {}

    def peek(self, path: str, size: int = -1) -> bytes:
        """A look at a file that may be anyone's: empty when unreadable, and without NULs so that UTF-16 shows."""
        self.current_file = path
        try:
            return self.workspace.read_bytes(path, size).replace(b"\0", b"")
        except ReadError:
            return b""

    def markdown(self, source: Source) -> Markdown:
        """The file as Claude Code reads it, parsed once."""
        self.current_file = source.path
        if source.path not in self._markdown:
            self._markdown[source.path] = parse_markdown(source)
        return self._markdown[source.path]

    def read(self, path: str, kind: str) -> Source | None:
        """A file that is known to be agent config. One that cannot be read is recorded as such."""
        self.current_file = path
        try:
            source = self.workspace.read(path)
        except ReadError as error:
            self.unreadable(error, kind, NOT_ANALYSED)
            return None
        self.model.recognise(source.path, kind)
        return source

    def parse(self, path: str, kind: str, syntax: Callable[[Source], Node], consequence: str) -> Node | None:
        """Likewise, parsed. `consequence` is a sentence: what the platform does with a broken one."""
        source = self.read(path, kind)
        try:
            return syntax(source) if source else None
        except ReadError as error:
            self.unreadable(error, kind, consequence)
            return None

    def unreadable(self, error: ReadError, kind: str, consequence: str, fix: str = "Correct the syntax.") -> None:
        if isinstance(error, LimitError):
            consequence, fix = NOT_ANALYSED, "Make it a plain UTF-8 file within agentlint's limits, or exclude it."
        self.model.recognise(error.at.path, kind)
        self.model.add(Unreadable(error.at, error.reason, consequence, fix))

    def overridden(self, tool: Tool, *names: str) -> Tool:
        """The tool as the user's `[tools]` table classes it under any of its names. The longest pattern wins."""
        table = self.config.tools
        patterns = [pattern for pattern in table if any(fnmatchcase(name, pattern) for name in names)]
        if not patterns:
            return tool
        self.model.add(*map(Reclassed, patterns))
        return Tool(table[max(patterns, key=lambda pattern: ("*" not in pattern, len(pattern)))], tool.kind)
