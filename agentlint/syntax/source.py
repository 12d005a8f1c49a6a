"""A file's text, and places in it."""

import posixpath
from bisect import bisect_right
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

from agentlint.syntax.limits import MAX_LINES

_OPENING = 1_000


class Span(NamedTuple):
    """A stretch of a file. Lines and columns count from 1, columns in code points; the end column is exclusive."""

    path: str
    line: int = 1
    column: int = 1
    end_line: int = 1
    end_column: int = 1

    def __str__(self) -> str:
        return f"{self.path}:{self.line}:{self.column}"

    def holds(self, other: "Span") -> bool:
        """Whether `other` starts within it."""
        return self.path == other.path and self[1:3] <= other[1:3] <= self[3:]


class ReadError(Exception):
    """A file cannot be read as its format."""

    def __init__(self, at: Span, reason: str) -> None:
        super().__init__(f"{at}: {reason}")
        self.at = at
        self.reason = reason


class LimitError(ReadError):
    """The platform may well accept the file, but agentlint will not read it."""


class Source:
    """A file's text without its BOM, with CRLF read as LF. `path` is relative to the repository's root."""

    def __init__(self, path: str, text: str) -> None:
        self.path = path
        self.text = text.replace("\r\n", "\n") if "\r" in text else text

    @classmethod
    def decode(cls, path: str, data: bytes) -> "Source":
        if len(data) > MAX_LINES and data.count(b"\n") > MAX_LINES:
            raise LimitError(Span(path), f"it is longer than {MAX_LINES:,} lines")
        try:
            return cls(path, data.decode("utf-8-sig"))
        except UnicodeDecodeError as error:
            good = cls(path, error.object[: error.start].decode())
            reason = f"the file is not UTF-8 (byte 0x{error.object[error.start]:02X}); save it as UTF-8"
            raise LimitError(good.span(len(good.text), len(good.text)), reason) from None

    @cached_property
    def lines(self) -> list[str]:
        return self.text.split("\n")

    @cached_property
    def _starts(self) -> list[int]:
        return _line_starts(self.text)

    @cached_property
    def _first_starts(self) -> list[int]:
        """Of most files, only the frontmatter is ever pointed at."""
        return _line_starts(self.text[:_OPENING])

    def span(self, start: int, end: int) -> Span:
        """The span between two offsets into `text`."""
        starts = self._first_starts if 0 <= start <= end < _OPENING else self._starts
        first, last = bisect_right(starts, start), bisect_right(starts, end)
        return Span(self.path, first, start - starts[first - 1] + 1, last, end - starts[last - 1] + 1)

    def offsets(self, span: Span) -> tuple[int, int]:
        return self._starts[span.line - 1] + span.column - 1, self._starts[span.end_line - 1] + span.end_column - 1

    def error(self, offset: int, reason: str) -> ReadError:
        offset = min(offset, len(self.text.rstrip("\n")))
        return ReadError(self.span(offset, offset + (self.text[offset : offset + 1] not in ("", "\n"))), reason)


def _line_starts(text: str) -> list[int]:
    return [0, *accumulate([len(line) + 1 for line in text.split("\n")[:-1]])]


def resolve_path(folder: str, reference: str) -> str | None:
    """The path that `reference` names from `folder`, or None when it leaves the repository."""
    path = posixpath.normpath(posixpath.join(folder, reference))
    if path == ".." or path.startswith(("../", "/")):
        return None
    return "" if path == "." else path
