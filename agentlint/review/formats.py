"""What is known about changes to each kind of config file. `knowledge/data/changes.yaml` explains the rows."""

import re
from collections.abc import Iterator
from fnmatch import fnmatchcase
from functools import cache
from typing import Any, NamedTuple

from agentlint.knowledge import load

Keys = tuple[str, ...]
"""The way to a value. Lists on the way add nothing to it."""
Row = dict[str, Any]


class Format(NamedTuple):
    name: str
    rows: tuple[tuple[Keys, Row], ...]
    syntax: str = ""
    """Empty when the file's extension tells."""
    layers: tuple[str, ...] = ()
    """Files of one project that are merged, lowest priority first."""
    removable: bool = False
    """The file adds one thing, and restricts nothing else."""
    dotted: bool = False
    """A key with dots in it is a path."""

    def rows_for(self, keys: Keys) -> Iterator[Row]:
        return (row for pattern, row in self.rows if len(pattern) == len(keys) and _starts(pattern, keys))

    def looks_into(self, keys: Keys) -> bool:
        return any(len(pattern) > len(keys) and _starts(pattern, keys) for pattern, _ in self.rows)


@cache
def format_of(path: str, kind: str) -> Format:
    """The format of a file that was recognised as this `kind`."""
    for name, known in load("changes")["formats"].items():
        files = (*known.get("files", ()), *known.get("layers", ()))
        if kind in known.get("kinds", ()) or any(fnmatchcase(f"/{path}", f"*/{each}") for each in files):
            return named_format(name)
    return named_format("other")


@cache
def named_format(name: str) -> Format:
    known = load("changes")["formats"][name]
    rows = [*known.get("rows", ()), *(row for shared in known.get("also", ()) for row in _written(shared))]
    expanded = tuple(
        (tuple(filter(None, f"{under}.{key}".split("."))), row)
        for row in rows
        for under in row.get("under", ".").split()
        for key in row["keys"].split()
    )
    traits = {trait: known[trait] for trait in ("syntax", "removable", "dotted") if trait in known}
    return Format(name, expanded, layers=tuple(known.get("layers", ())), **traits)


def applies(row: Row, old: str, new: str) -> bool:
    """Whether a row speaks of a change between these values. An absent one is empty."""
    cut = row.get("without") or row.get("entries")
    if cut and re.sub(cut, "", old).split() != re.sub(cut, "", new).split():
        return False
    return all(re.fullmatch(row[end], text, re.DOTALL) for end, text in (("from", old), ("to", new)) if end in row)


def _written(name: str) -> list[Row]:
    return list(load("changes")["formats"][name]["rows"])


def _starts(pattern: Keys, keys: Keys) -> bool:
    return all(map(fnmatchcase, keys, pattern))
