"""Between agentlint's spans and an editor's positions."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from difflib import SequenceMatcher
from functools import cached_property
from itertools import accumulate

from lsprotocol.types import Position, Range, TextEdit
from pygls.workspace import PositionCodec

from agentlint.syntax.source import Span

_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n|\Z)")


class Text:
    """A file as the editor holds it. Unlike a `Source`, it keeps a BOM and CRLF, and a bare CR ends a line too."""

    def __init__(self, text: str, codec: PositionCodec) -> None:
        self.text = text
        self._codec = codec

    def range(self, at: Span) -> Range:
        return Range(*map(self.position, self.offsets(at)))

    def offsets(self, at: Span) -> tuple[int, int]:
        """A span that runs past the text stops at its end."""
        starts, ends = self._span_starts, ((at.line, at.column), (at.end_line, at.end_column))
        start, end = (min(starts[min(line, len(starts)) - 1] + column - 1, len(self.text)) for line, column in ends)
        return start, max(start, end)

    def position(self, offset: int) -> Position:
        line = bisect_right(self._starts, offset) - 1
        return Position(line, self._codec.client_num_units(self.text[self._starts[line] : offset]))

    def offset(self, position: Position) -> int:
        if position.line >= len(self._starts):
            return len(self.text)
        line = self._lines[position.line].rstrip("\r\n")
        widths = accumulate(map(self._codec.client_num_units, line))
        return self._starts[position.line] + sum(width <= position.character for width in widths)

    def touches(self, at: Span, other: Range) -> bool:
        mine = self.range(at)
        return mine.start <= other.end and other.start <= mine.end

    def replaced(self, where: Range, new: str) -> str:
        return self.text[: self.offset(where.start)] + new + self.text[self.offset(where.end) :]

    def edits_to(self, new: str) -> Iterator[TextEdit]:
        """The changed lines."""
        lines, starts = _LINE.findall(new), [0, *accumulate(map(len, self._lines))]
        for change, first, last, new_first, new_last in SequenceMatcher(None, self._lines, lines).get_opcodes():
            if change != "equal":
                where = Range(self.position(starts[first]), self.position(starts[last]))
                yield TextEdit(where, "".join(lines[new_first:new_last]))

    @property
    def line_end(self) -> str:
        return "\r\n" if "\r\n" in self.text else "\n"

    @cached_property
    def _lines(self) -> list[str]:
        return _LINE.findall(self.text)

    @cached_property
    def _starts(self) -> list[int]:
        return [0, *(match.end() for match in re.finditer(r"\r\n?|\n", self.text))]

    @cached_property
    def _span_starts(self) -> list[int]:
        return [int(self.text.startswith("\ufeff")), *(match.end() for match in re.finditer("\n", self.text))]
