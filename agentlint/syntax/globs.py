"""Which texts a set of globs can match, worked out by running them side by side as automata."""

import re
from collections.abc import Iterable, Sequence
from functools import cache
from typing import NamedTuple

_MAX_STATES = 5_000
_LONGEST = 500
_OTHER = "\0"
"""Stands for every character that none of the globs spells out."""

_State = frozenset[tuple[int, int]]
"""Each glob that is still alive, with a position in it."""


class Glob(NamedTuple):
    """`*` is any text and `?` any character. In a path neither crosses a `/`, and `**/` is any number of folders."""

    text: str
    is_path: bool = False


def overlaps(globs: Sequence[Glob]) -> set[frozenset[int]] | None:
    """Every set of the globs, by index, that are the only ones to match some text. None when there are too many."""
    if any(len(glob.text) > _LONGEST for glob in globs):
        return None
    machines = [_steps(glob) for glob in globs]
    start = _closure(machines, ((index, 0) for index in range(len(globs))))
    seen, pending = {start}, [start]
    while pending:
        state = pending.pop()
        waiting = [(index, at, machines[index][at]) for index, at in state if at < len(machines[index])]
        for char in {"/", _OTHER, *(step for _, _, step in waiting if len(step) == 1)}:
            moved = _closure(machines, ((index, at + by) for index, at, step in waiting for by in _moves(step, char)))
            if moved not in seen:
                seen.add(moved)
                pending.append(moved)
        if len(seen) > _MAX_STATES:
            return None
    return {frozenset(index for index, at in state if at == len(machines[index])) for state in seen}


def covers(wide: Iterable[Glob], narrow: Glob) -> bool:
    """Whether every text that `narrow` matches is matched by one of `wide`. False when that cannot be told."""
    lead = _lead(narrow)
    related = [glob for glob in wide if lead.startswith(_lead(glob)) or _lead(glob).startswith(lead)]
    if narrow in related or not related:
        return bool(related)
    found = overlaps([narrow, *related])
    return found is not None and frozenset({0}) not in found


@cache
def _lead(glob: Glob) -> str:
    return re.split(r"[*?]", glob.text)[0]


def _steps(glob: Glob) -> list[str]:
    """A literal character, or the name of a wildcard."""
    if not glob.is_path:
        return [{"*": "text", "?": "any"}.get(each[0], each) for each in re.findall(r"(?s)\*+|.", glob.text)]
    steps = []
    for piece in re.findall(r"(?s)(?<![^/])\*\*(?:/|$)|\*+|.", glob.text):
        wildcards = {"**/": ["optional", "text", "/"], "**": ["text"], "?": ["letter"]}
        steps += wildcards.get(piece) or ["name" if piece[0] == "*" else piece]
    return steps


def _moves(step: str, char: str) -> tuple[int, ...]:
    if step == "text" or (step == "name" and char != "/"):
        return (0,)
    return (1,) if step in (char, "any") or (step == "letter" and char != "/") else ()


def _closure(machines: list[list[str]], positions: Iterable[tuple[int, int]]) -> _State:
    found: set[tuple[int, int]] = set()
    pending = list(positions)
    while pending:
        index, at = position = pending.pop()
        if position not in found:
            found.add(position)
            step = machines[index][at] if at < len(machines[index]) else ""
            pending += ((index, at + by) for by in {"text": (1,), "name": (1,), "optional": (1, 3)}.get(step, ()))
    return frozenset(found)
