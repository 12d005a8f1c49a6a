"""Markdown frontmatter, read as Claude Code reads it."""

import re
from bisect import bisect_right
from typing import NamedTuple

from agentlint.syntax.limits import MAX_FRONTMATTER_CHARACTERS, MAX_FRONTMATTER_LINES
from agentlint.syntax.node import Node
from agentlint.syntax.source import LimitError, ReadError, Source, Span
from agentlint.syntax.yaml import parse_fragment

_OPENER = re.compile(r"---[^\S\n]*\n")
_FENCE = re.compile(r"^---[^\S\n]*$", re.MULTILINE)
_ENTRY = re.compile(r"([A-Za-z_-]+:\s+)(\S.*)")
_NEEDS_QUOTES = re.compile(r": |[{}\[\]*&#!|>%@`]")


class Markdown(NamedTuple):
    fields: Node
    """False when the file has no frontmatter, and empty when the frontmatter does not parse."""
    body: Node
    error: ReadError | None = None
    stray_fence: Node | None = None
    """A `---` that ends the block before the line that was meant to."""
    lost: Node | None = None
    """The text between that `---` and the intended end."""

    @property
    def name_at(self) -> Span:
        """Its `name` field, or else its first line."""
        source = self.body.source
        return self.fields["name"].head if self.fields["name"] else source.span(0, len(source.lines[0]))


def parse_markdown(source: Source, *, fence_ends_anywhere: bool = True) -> Markdown:
    """Claude Code ends the block at the next `---`, even mid-line; other readers want it on a line of its own."""
    text = source.text
    opener = _OPENER.match(text)
    start = opener.end() if opener else 0
    fence = _FENCE.search(text, start) if opener else None
    end = text.find("---", start) if opener and fence_ends_anywhere else fence.start() if fence else -1
    if end < 0:
        # Claude Code is known to see no frontmatter in such a file. What other readers see is not.
        is_unclear = text.startswith("---\r") and not fence_ends_anywhere
        bare_cr = source.error(0, "it has bare CR line ends; save it with LF or CRLF") if is_unclear else None
        return Markdown(Node(None, source, 0, 0, present=False), _slice(source, 0, len(text)), bare_cr)
    stray = lost = error = None
    if fence and end < fence.start():
        stray, lost = _slice(source, end, end + 3), _slice(source, end + 3, fence.start())
    try:
        fields = _parse_block(source, start, end)
    except ReadError as failure:
        fields, error = Node({}, source, start, end), failure
    return Markdown(fields, _slice(source, end + 3, len(text)), error, stray, lost)


def _slice(source: Source, start: int, end: int) -> Node:
    return Node(source.text[start:end], source, start, end)


def _parse_block(source: Source, start: int, end: int) -> Node:
    if source.text.count("\n", start, end) > MAX_FRONTMATTER_LINES:
        raise LimitError(source.span(0, 3), f"its frontmatter is longer than {MAX_FRONTMATTER_LINES:,} lines")
    if end - start > MAX_FRONTMATTER_CHARACTERS:
        raise LimitError(source.span(0, 3), f"its frontmatter is larger than {MAX_FRONTMATTER_CHARACTERS >> 10} KB")
    try:
        fields = parse_fragment(source, source.text[start:end], start.__add__)
    except LimitError:
        raise
    except ReadError as as_written:
        repair = _Repair(source, start, end)
        try:
            fields = parse_fragment(source, "".join(repair.pieces), repair.locate)
        except ReadError as error:
            # Quoting the first line of a longer value, even a bare `>`, breaks lines that the author got right.
            raise (as_written if error.at.line in repair.continuations else error) from None
    if fields.value is not None and not isinstance(fields.value, dict):
        raise source.error(fields.start, "the frontmatter is not a list of `key: value` lines")
    return fields


class _Repair:
    """The block after Claude Code's one repair pass, with the way back to the file's own offsets."""

    def __init__(self, source: Source, start: int, end: int) -> None:
        self.source = source
        self.pieces: list[str] = []
        self.repaired_starts = [0]
        self.original: list[tuple[int, int]] = []
        self.continuations: set[int] = set()
        """The numbers of the lines that go on with a value whose first line was quoted."""
        quoted = False
        for number, line in enumerate(source.text[start:end].split("\n"), source.span(start, start).line):
            if quoted and not line[:1].strip():
                self.continuations.add(number)
            quoted = self._repair(line, start) or number in self.continuations
            self._emit("\n", start + len(line), 1)
            start += len(line) + 1
        self.original.append((end, 0))

    def locate(self, offset: int) -> int:
        index = bisect_right(self.repaired_starts, offset) - 1
        start, length = self.original[index]
        return start + min(offset - self.repaired_starts[index], length)

    def _emit(self, piece: str, start: int, length: int) -> None:
        self.pieces.append(piece)
        self.repaired_starts.append(self.repaired_starts[-1] + len(piece))
        self.original.append((start, length))

    def _repair(self, line: str, start: int) -> bool:
        """Whether the line's value was quoted."""
        entry = _ENTRY.fullmatch(line.rstrip())
        if entry and self._needs_quotes(entry[2]):
            self._emit(entry[1], start, len(entry[1]))
            self._emit("'" + entry[2].replace("'", "''") + "'", start + len(entry[1]), len(entry[2]))
            return True
        tabs = len(line) - len(line.lstrip("\t"))
        self._emit("  " * tabs, start, tabs)
        self._emit(line[tabs:], start + tabs, len(line) - tabs)
        return False

    def _needs_quotes(self, value: str) -> bool:
        if value[0] in "\"'" and value[-1] == value[0]:
            return False
        if value[0] == "[" and value[-1] == "]":
            try:
                return not isinstance(parse_fragment(self.source, value, lambda _: 0).value, list)
            except ReadError:
                return True
        return bool(_NEEDS_QUOTES.search(value))
