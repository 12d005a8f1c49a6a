"""IR and facts as JSON, for the cache and for workers.

No word of the linted files is written, since it could be a secret: each is given by its place in them. Reading builds
only agentlint's own data types.
"""

import json
import re
from collections.abc import Callable, Sequence
from dataclasses import fields, is_dataclass
from enum import Enum
from functools import cache, cached_property
from importlib import import_module
from typing import Any

from agentlint.code import ir
from agentlint.syntax.source import Source

_WORD = re.compile(r"(\w+)")
_LONG = 40
_CONTAINERS: dict[str, Callable[[list[Any]], object]] = {
    "list": list,
    "tuple": tuple,
    "set": set,
    "frozenset": frozenset,
    "dict": dict,
    "ellipsis": lambda _: ...,
}
_PACKAGES = ("agentlint.model.", "agentlint.syntax.", "agentlint.code.")


class _Strings:
    """A table of strings, each a list of literal pieces and of `[offset, length]` in the sources."""

    def __init__(self, sources: Sequence[Source]) -> None:
        self.text = "\n".join(each.text for each in sources)
        self.numbers: dict[str, str] = {}

    @cached_property
    def _places(self) -> dict[str, int]:
        return {found[0]: found.start() for found in _WORD.finditer(self.text)} if len(self.numbers) > 2000 else {}

    def pieces(self, string: str) -> list[Any]:
        if len(string) > _LONG and (start := self.text.find(string)) >= 0:
            return [[start, len(string)]]
        found: list[Any] = _WORD.split(string)
        for index in range(1, len(found), 2):
            word = found[index]
            if (start := self._places.get(word) or self._places.setdefault(word, self.text.find(word))) >= 0:
                found[index] = [start, len(word)]
        return [each for each in found if each]

    def joined(self, pieces: list[Any]) -> str:
        return "".join([each if type(each) is str else self.text[each[0] : each[0] + each[1]] for each in pieces])


def encode(value: object, sources: Sequence[Source]) -> str:
    """Raises `TypeError` for what is not plain data."""
    strings, kinds = _Strings(sources), dict[type, str]()
    numbers, files = strings.numbers, {each: index for index, each in enumerate(sources)}

    def plain(value: Any) -> Any:
        kind: Any = type(value)
        if kind is str:
            return numbers.get(value) or numbers.setdefault(value, str(len(numbers)))
        if kind is ir.Site:
            return {"": [files[value[0]], value[1], value[2]]}
        if value is None or kind in (int, bool, float):
            return value
        tag = kinds.get(kind) or kinds.setdefault(kind, str(len(kinds)))
        return {tag: [plain(each) for each in _parts(kind)(value)]}

    data = json.dumps(plain([value]), separators=(",", ":"))
    names = [each.__name__ if each.__name__ in _CONTAINERS else f"{each.__module__}:{each.__name__}" for each in kinds]
    return json.dumps([names, [*map(strings.pieces, numbers)], data], separators=(",", ":"))


def decode(document: str, sources: Sequence[Source]) -> Any:
    """`sources` must be those that it was encoded with."""
    names, pieces, data = json.loads(document)
    table = _Strings(sources)
    strings = {str(number): table.joined(each) for number, each in enumerate(pieces)}
    makers = {str(number): _maker(name) for number, name in enumerate(names)}

    def make(pairs: list[tuple[str, list[Any]]]) -> object:
        tag, parts = pairs[0]
        if not tag:
            return tuple.__new__(ir.Site, (sources[parts[0]], parts[1], parts[2]))
        return makers[tag]([strings[each] if type(each) is str else each for each in parts])

    return json.loads(data, object_pairs_hook=make)[0]


@cache
def _parts(kind: type) -> Callable[[Any], Any]:
    if kind.__name__ in _CONTAINERS:
        return {"dict": dict.items, "ellipsis": lambda _: ()}.get(kind.__name__, iter)  # type: ignore[return-value]
    _maker(f"{kind.__module__}:{kind.__name__}")
    if is_dataclass(kind):
        names = [each.name for each in fields(kind)]
        return lambda value: [getattr(value, name) for name in names]
    return (lambda value: [value.value]) if issubclass(kind, Enum) else iter


@cache
def _maker(name: str) -> Callable[[list[Any]], object]:
    if name in _CONTAINERS:
        return _CONTAINERS[name]
    module, _, own = name.partition(":")
    kind: Any = getattr(import_module(module), own, None) if module.startswith(_PACKAGES) else None
    if not (isinstance(kind, type) and (is_dataclass(kind) or issubclass(kind, Enum | tuple))):
        raise TypeError(f"{name} is not plain data")
    if not is_dataclass(kind) or kind.__dataclass_params__.init:  # type: ignore[attr-defined]
        return lambda parts: kind(*parts)

    def filled(parts: list[Any]) -> object:
        made = object.__new__(kind)
        vars(made).update(zip((each.name for each in fields(kind)), parts, strict=True))
        return made

    return filled
