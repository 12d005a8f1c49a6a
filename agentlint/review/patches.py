"""Edits applied to a file's bytes, and shown as a patch."""

import os
import re
from collections.abc import Iterable, Iterator
from difflib import unified_diff
from itertools import accumulate

from agentlint.model.findings import Edit

_BOM = "\ufeff"
_CONTEXTS = (3, 1)
"""Lines around a change. `git apply` wants at least one."""


def edited(data: bytes, edits: Iterable[Edit]) -> bytes:
    """Everything but the edits' own text stays as it is, and a new line ends as the one it is put in does."""
    text = data.decode()
    bom = _BOM * text.startswith(_BOM)
    text = text.removeprefix(bom)
    lines = text.split("\n")
    starts = [0, *accumulate(len(line) + 1 for line in lines)]
    for at, replacement, _ in sorted(set(edits), reverse=True):
        ended = lines[min(at.line, len(lines) - 1) - 1]
        new = replacement.replace("\n", "\r\n") if ended.endswith("\r") else replacement
        text = text[: starts[at.line - 1] + at.column - 1] + new + text[starts[at.end_line - 1] + at.end_column - 1 :]
    return (bom + text).encode()


def patches(path: str, old: bytes, new: bytes) -> Iterator[str]:
    """The same change as patches for `git apply`, each with less context than the last."""
    before, after = _lines(old), _lines(new)
    for context in _CONTEXTS:
        hunks = list(unified_diff(before, after, n=context))[2:]
        body = "".join(line if line.endswith("\n") else f"{line}\n\\ No newline at end of file\n" for line in hunks)
        yield f"--- {_quoted('a/' + path)}\n+++ {_quoted('b/' + path)}\n{body}"


def _lines(data: bytes) -> list[str]:
    return re.findall(r"[^\n]*\n|[^\n]+", data.decode())


def _quoted(path: str) -> str:
    if re.fullmatch(r"[\w./+@-]+", path, re.ASCII):
        return path
    plain = frozenset(range(0x20, 0x7F)) - frozenset(b'"\\')
    return '"' + "".join(chr(byte) if byte in plain else f"\\{byte:03o}" for byte in os.fsencode(path)) + '"'
