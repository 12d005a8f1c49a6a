"""IR and facts as JSON, for the cache and for workers.

A document is a list of rows, one for each object, after those that it is made of. A row starts with the number of its
type. The rest is the numbers of the rows of its parts, unless it is a scalar, a string, a source or a site.

No word of the linted files is written, since it could be a secret: each is given by its place in them. Reading builds
only agentlint's own data types.
"""

import json
import re
import sys
from collections.abc import Callable, Iterable, Sequence
from dataclasses import fields, is_dataclass
from enum import Enum
from functools import cache, cached_property, partial
from importlib import import_module
from operator import attrgetter
from typing import Any

from agentlint.code.ir import Site
from agentlint.syntax.node import Node
from agentlint.syntax.source import Source

_WORD = re.compile(r"(\w+)")
_SITE, _STRING, _SCALAR, _SOURCE, _FIRST_OTHER = range(5)
_MOST_SEARCHED = 200_000_000
"""Characters that are searched for strings, before an index of all words is the quicker way."""
_CONTAINERS: dict[str, Callable[[Any], object]] = {
    "list": lambda parts: list(tuple(parts)),  # noqa: C414 - this makes it no larger than it needs to be
    "tuple": tuple,
    "set": set,
    "frozenset": frozenset,
    "dict": dict,
    "ellipsis": lambda _: ...,
}
_PACKAGES = ("agentlint.model.", "agentlint.syntax.", "agentlint.code.")
_Place = tuple[int, int, int]
"""The number of a source, and two offsets in it."""


class _Places:
    """Finds strings in the sources."""

    def __init__(self, sources: Sequence[Source]) -> None:
        self._texts = [each.text for each in sources]
        self._searched = 0
        self._find = cache(self._search)

    def pieces(self, string: str) -> list[str | _Place]:
        """The string's place; or else the places of its words, and as text the rest and the words that have none."""
        if self._searched < _MOST_SEARCHED and (place := self._find(string)):
            return [place]
        found: list[Any] = _WORD.split(string)
        found[1::2] = [self._find(word) or word for word in found[1::2]]
        return [each for each in found if each]

    def _search(self, string: str) -> _Place | None:
        if self._searched >= _MOST_SEARCHED and string in self._words:
            return self._words[string]
        for number, text in enumerate(self._texts):
            start = text.find(string)
            self._searched += len(text) if start < 0 else start
            if start >= 0:
                return number, start, start + len(string)
        return None

    @cached_property
    def _words(self) -> dict[str, _Place]:
        return {each[0]: (at, *each.span()) for at, text in enumerate(self._texts) for each in _WORD.finditer(text)}


def encode(value: object, sources: Sequence[Source]) -> str:
    """Raises `TypeError` for what is not plain data, and `KeyError` for a source that is not among those given."""
    places, files = _Places(sources), {each: number for number, each in enumerate(sources)}
    kinds: dict[type, tuple[int, Callable[[Any], Iterable[object]]]] = {}
    numbers: dict[str | int, int] = {}
    rows: list[tuple[object, ...]] = []
    alive = []  # An object that is freed may leave its id to another.

    def add(value: Any) -> int:
        kind: Any = type(value)
        key = value if kind is str else id(value)
        if key in numbers:
            return numbers[key]
        if kind is Site:
            rows.append((_SITE, files[value[0]], value[1], value[2]))
        elif kind in kinds:
            tag, parts = kinds[kind]
            rows.append((tag, *[add(each) for each in parts(value)]))
        elif kind is str:
            rows.append((_STRING, *places.pieces(value)))
        elif value is None or kind in (int, bool, float):
            rows.append((_SCALAR, value))
        elif kind is Source:
            rows.append((_SOURCE, files[value]))
        else:
            kinds[kind] = _FIRST_OTHER + len(kinds), _parts(kind)
            return add(value)
        alive.append(value)
        number = numbers[key] = len(rows) - 1
        return number

    add(value)
    return json.dumps([[*map(_name, kinds)], rows], separators=(",", ":"), check_circular=False)


def decode(document: str, sources: Sequence[Source]) -> Any:
    """`sources` must be those that it was encoded with."""
    names, rows = json.loads(document)
    makers = dict(enumerate(map(_maker, names), _FIRST_OTHER))
    made: list[Any] = []
    offsets: dict[int, int] = {}
    part, shared = made.__getitem__, offsets.setdefault
    for row in rows:
        tag = row.pop(0)
        if tag >= _FIRST_OTHER:
            made.append(makers[tag](map(part, row)))
        elif tag == _SITE:
            source, start, end = row
            made.append(tuple.__new__(Site, (sources[source], shared(start, start), shared(end, end))))
        elif tag == _STRING:
            pieces = [each if type(each) is str else sources[each[0]].text[each[1] : each[2]] for each in row]
            made.append(sys.intern("".join(pieces)))
        else:
            made.append(row[0] if tag == _SCALAR else sources[row[0]])
    return made[-1]


def _name(kind: type) -> str:
    return kind.__name__ if kind.__name__ in _CONTAINERS else f"{kind.__module__}:{kind.__name__}"


def _fields(kind: Any) -> Sequence[str]:
    return Node.__slots__ if kind is Node else [each.name for each in fields(kind)]


@cache
def _parts(kind: type) -> Callable[[Any], Any]:
    _maker(_name(kind))
    if issubclass(kind, Enum):
        return lambda value: [value.value]
    if kind is Node or is_dataclass(kind):
        names = _fields(kind)
        return attrgetter(*names) if len(names) > 1 else lambda value: [getattr(value, each) for each in names]
    return {"dict": dict.items, "ellipsis": lambda _: ()}.get(kind.__name__, iter)  # type: ignore[return-value]


@cache
def _maker(name: str) -> Callable[[Iterable[Any]], object]:
    if name in _CONTAINERS:
        return _CONTAINERS[name]
    module, _, own = name.partition(":")
    kind: Any = getattr(import_module(module), own, None) if module.startswith(_PACKAGES) else None
    if not (isinstance(kind, type) and (is_dataclass(kind) or issubclass(kind, Enum | tuple | Node))):
        raise TypeError(f"{name} is not plain data")
    if kind is Node or (is_dataclass(kind) and not kind.__dataclass_params__.init):  # type: ignore[attr-defined]
        return partial(_filled, kind, _fields(kind))
    return lambda parts: kind(*parts)


def _filled(kind: type, names: Sequence[str], parts: Iterable[object]) -> object:
    made: object = object.__new__(kind)
    for name, part in zip(names, parts, strict=True):
        object.__setattr__(made, name, part)
    return made
