"""Building values out of alternatives, and looking through them."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator
from typing import Any, NamedTuple

from agentlint.code.python import ir
from agentlint.code.python.conditions import NOTHING_KNOWN, Known, either
from agentlint.code.python.values import (
    Choice,
    Const,
    Data,
    External,
    Instance,
    Map,
    Opaque,
    Option,
    Seq,
    Text,
    Unknown,
    Value,
    options,
)
from agentlint.code.python.work import meter

_MAX_ALIKE = 3
_MAX_OPTIONS = 128
_MAX_VISITS = 4
_MAX_SEARCHED = 2000
"""Parts of one value. A cache that the whole program writes to gathers far more, and is passed around."""
_MAX_INPUTS = 12


class Picked(NamedTuple):
    """A fact about one value only: model output chose it."""

    by: Data
    listed: bool = False
    """It chose among the entries of a literal table."""


class Leaf(NamedTuple):
    value: Value
    given: Known
    certain: bool = True
    """False when it went through code that cannot be seen, and may not have come out."""


def merge(site: ir.Site, cases: Iterable[Option]) -> Value:
    """The value that is one of these. With no case at all it is an empty choice."""
    found: dict[Hashable, tuple[Value, list[Known]]] = {}
    for outer, condition in cases:
        for value, given in options(outer):
            found.setdefault(_identity(value), (value, []))[1].append(given | condition if given else condition)
    merged = [Option(value, _either_with_picks(givens)) for value, givens in found.values()]
    meter.steps += len(merged)
    if len(merged) == 1 and not merged[0].given:
        return merged[0].value
    if len(merged) > _MAX_OPTIONS:
        others = inputs_of(Choice(site, tuple(merged[_MAX_OPTIONS // 2 :])))
        merged[_MAX_OPTIONS // 2 :] = [Option(Unknown(site, "?one of many", inputs=others))]
    return Choice(site, tuple(merged))


def newest(value: Value) -> Value:
    """The value with only the last few of the objects that one place made, as when every caller fills one cache."""
    if not isinstance(value, Choice) or len(value.options) <= _MAX_ALIKE:
        return value
    made: Counter[tuple[ir.Site, type]] = Counter()
    kept = []
    for each in reversed(value.options):
        made[kind := (each.value.site, type(each.value))] += 1
        if made[kind] <= _MAX_ALIKE or isinstance(each.value, Const | Data):
            kept.append(each)
    return Choice(value.site, tuple(reversed(kept)))


def _either_with_picks(givens: list[Known]) -> Known:
    if len(givens) == 1:
        return givens[0]
    picks = frozenset(fact for given in givens for fact in given if isinstance(fact, Picked))
    return either(given - picks for given in givens) | picks


def one_of(site: ir.Site, values: Iterable[Value]) -> Value:
    return merge(site, map(Option, values))


def _identity(value: Value) -> Hashable:
    if isinstance(value, Const):
        return repr(type(value.value)), value.value
    if isinstance(value, Unknown) and not (value.inputs or value.parent):
        return value.name
    return value.key if isinstance(value, Data) else value


def parts(value: Value) -> Iterable[Value]:
    match value:
        case Text():
            return value.parts
        case Seq():
            return value.items
        case Map():
            return [*value.entries.values(), *(each for pair in value.rest for each in pair if each)]
        case Instance():
            return value.attributes.values()
    return ()


def leaves(*values: Value, given: Known = NOTHING_KNOWN, skip: Callable[[Value], bool] | None = None) -> Iterator[Leaf]:
    """Everything inside the values, in the order of the text, with what is known whenever it is there."""
    visits: dict[Value, int] = {}
    for top in values:
        pending, left = [(top, given, True)], _MAX_SEARCHED
        while pending and left:
            meter.steps += 1
            left -= 1
            value, known, certain = pending.pop()
            if isinstance(value, (Const, Data)):
                yield Leaf(value, known, certain)
                continue
            count = visits[value] = visits.get(value, 0) + 1
            if count > _MAX_VISITS or (skip and skip(value)):
                continue
            if count == _MAX_VISITS:
                known = given
            if isinstance(value, Choice):
                pending += [(each, known | more if more else known, certain) for each, more in reversed(value.options)]
            elif isinstance(value, Opaque):
                yield Leaf(value, known, certain)
                pending += [(each, known, False) for each in value.inputs]
            else:
                pending += [(each, known, certain) for each in reversed([*parts(value)])]
        meter.cut_short |= bool(pending)


def _is_service(value: Value) -> bool:
    """An object that holds other objects is the program's machinery rather than a message."""
    return (
        isinstance(value, Instance)
        and "__init__" in value.cls.attributes
        and any(isinstance(each, Instance | External) for each in value.attributes.values())
    )


def data_in(*values: Value) -> list[Data]:
    return [leaf.value for leaf in leaves(*values, skip=_is_service) if isinstance(leaf.value, Data)]


def pickers(given: Known) -> list[Data]:
    found = [fact.by for fact in given if isinstance(fact, Picked)]
    return sorted(found, key=lambda data: data.site[1:])


def inputs_of(*values: Value) -> tuple[Value, ...]:
    """What an opaque result keeps of its arguments: the model output in them, and what that picked."""
    found: dict[Any, Value] = {}
    for value, given, _ in leaves(*values, skip=_is_service):
        if isinstance(value, Data):
            found.setdefault(value.key, merge(value.site, [Option(value, given)]))
        elif given and (chosen := pickers(given)):
            found.setdefault(("picked", chosen[0].key), Choice(value.site, (Option(Const(value.site, ""), given),)))
    return tuple(found.values())[-_MAX_INPUTS:]


def picked_by(key: Value) -> tuple[Value, ...]:
    """The inputs of something that was looked up under this key."""
    return tuple(
        Choice(key.site, (Option(Const(key.site, ""), given | {Picked(value)} if isinstance(value, Data) else given),))
        for each in inputs_of(key)
        for value, given in options(each)
    )
