"""Joining values, and finding the untrusted data inside them."""

from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Sequence
from typing import Any, TypeGuard, TypeVar, cast

from agentlint.code import ir
from agentlint.code.caches import remembers
from agentlint.code.engine.conditions import NOTHING_KNOWN, Known, both, either, shared
from agentlint.code.engine.values import (
    Choice,
    Class,
    Const,
    Data,
    External,
    Function,
    Instance,
    Map,
    Mutable,
    Opaque,
    Option,
    Picked,
    Seq,
    Text,
    Unknown,
    Value,
    fields_of,
    order,
    parts,
)
from agentlint.code.engine.views import options, text
from agentlint.knowledge.code import builds_agents

T = TypeVar("T")
V = TypeVar("V", bound=Choice | Mutable)
MANY = "?one of many"
_MAX_NAMED = 128
_MAX_ALIKE = 4
_MAX_RECORDS = 8
_MAX_VISITS = 4
_MAX_INPUTS = 3
_MAX_PICKS = 24
_MAX_SEARCHED = 16
_SMALL = 8
_NAMED = (Function, Class, Instance, Map, External, Const)
_COMPARED = frozenset({Const, Unknown, External})
"""The types whose values may be the same without being one object."""
_OBJECTS = frozenset({Instance, External})
_UNSEEN = frozenset({"unseen"})

Leaf = tuple[Value, Known, bool]
"""An option, with False if it went through code that cannot be seen, and may not have come out."""


def merge(site: ir.Site, cases: Iterable[Option]) -> Value:
    """The value that is one of these. With no case at all it is an empty choice."""
    found: dict[Hashable, Option] = {}
    repeated: dict[Hashable, list[Known]] = {}
    for case in cases:
        value, condition = case
        if type(value) is not Choice:
            inner: Iterable[Option] = (case,)
        elif condition:
            inner = [(each, both(given, condition)) for each, given in value.options]
        else:
            inner = value.options
        for option in inner:
            each, given = option
            key = id(each.key) if type(each) is Data else identity(each) if type(each) in _COMPARED else each
            first = found.setdefault(key, option)[1]
            if first is not given:
                repeated.setdefault(key, [first]).append(given)
    for key, givens in repeated.items():
        found[key] = (found[key][0], _either(frozenset(givens)))
    merged = tuple(found.values())
    if len(merged) == 1 and not merged[0][1]:
        return merged[0][0]
    return Choice(site, tuple(_widened(site, merged)) if len(merged) > _MAX_ALIKE else merged)


def _widened(site: ir.Site, merged: Iterable[Option]) -> list[Option]:
    """Past a few of each sort, values become one unknown value.

    That has the taint of the scalars among them. An object leaves behind others with the same fields tainted.
    """
    counts: dict[Hashable, int] = {}
    kept: list[Option] = []
    others: list[Option] = []
    for each in merged:
        sort, limit = _sort(each[0])
        count = counts[sort] = counts.get(sort, 0) + 1
        (kept if count <= limit else others).append(each)
    if len(kept) > _MAX_RECORDS:
        kept = _with_objects_joined(kept)
    if not others or (len(others) == 1 and type(others[0][0]) is Unknown):
        return [*kept, *others]
    scalars = Choice(site, tuple([each for each in others if not isinstance(each[0], Mutable)]))
    if not scalars.tainted:
        return [*kept, (Unknown(site, MANY), NOTHING_KNOWN)]
    return [*kept, (Unknown(site, MANY, inputs=inputs_of(scalars), cases=scalars), NOTHING_KNOWN)]


def _with_objects_joined(cases: list[Option]) -> list[Option]:
    """Past a few, the tainted records of one class become one, and so do tainted tables."""
    groups: dict[Hashable, list[Option]] = {}
    for each, given in cases:
        if (type(each) is Instance or type(each) is Map) and each.tainted:
            groups.setdefault(getattr(each, "cls", None), []).append((each, given))
    for group in (each[_MAX_ALIKE:] for each in groups.values() if len(each) > _MAX_RECORDS):
        records = {each: given for each, given in group if not (is_service(each) or Function in map(type, parts(each)))}
        if len(records) > 1:
            joined = (_joined(records), either(records.values()))
            cases = [*(each for each in cases if each[0] not in records), joined]
    return cases


def _joined(records: dict[Any, Known]) -> Value:
    """Each field keeps a few of its values, the tainted first, with their guards. An unknown stands for the rest."""
    first, fields = next(iter(records)), defaultdict[Any, dict[Value, Known]](dict)
    for record, given in records.items():
        for name, each in (record.attributes if type(record) is Instance else record.entries).items():
            fields[name][each] = given if each.tainted and each not in fields[name] else NOTHING_KNOWN
    joined = {}
    for name, values in fields.items():
        cases = sorted(values.items(), key=lambda each: not each[0].tainted)
        rest = [each for each, _ in cases[_MAX_ALIKE:]]
        unknown = [(Unknown(first.site, MANY, inputs=inputs_of(*rest)), NOTHING_KNOWN)] if rest else []
        joined[name] = merge(first.site, [*cases[:_MAX_ALIKE], *unknown])
    if type(first) is Instance:
        return Instance(first.site, first.cls, joined, first.base)
    keys = {name: key for record in records for name, key in record.keys.items()}
    return Map(first.site, joined, keys, [pair for each in records for pair in each.rest][:_MAX_ALIKE], literal=False)


def _sort(value: Value) -> tuple[Hashable, int]:
    """What a value competes with for a place in a choice, and how many places those have."""
    if type(value) is Const:
        return bool(value.value), _MAX_NAMED
    if type(value) is Unknown:
        return (Unknown, not value.inputs), int(bool(value.inputs) and value.name != MANY)
    if type(value) is Data or type(value) is Text:
        return (type(value) is Data, value.tainted, "scalar"), _MAX_ALIKE
    if type(value) is External and not builds_agents(value.name):
        return ("library", _MAX_NAMED) if is_library_member(value) else ((External, not value.inputs), 2)
    if type(value) is Seq:
        if value.frozen:
            return (value.site, value.tainted, *[each.tainted for each in value.items[:8]]), 2
        is_named = not value.tainted and value.items and type(value.items[0]) in _NAMED
        return (value.site if is_named else (Seq, value.tainted)), 2
    if isinstance(value, (Instance, Map)):
        return remembered(_sort_of_record, value)
    return value.site, _MAX_NAMED


def _sort_of_record(value: Instance | Map, _: int) -> tuple[Hashable, int]:
    kind, fields = value.cls if type(value) is Instance else value.site, fields_of(value)
    live = [
        each.code if type(each) is Function else key
        for key, each in fields.items()
        if type(each) is Function or (value.tainted and each.tainted)
    ]
    return (kind, value.tainted, "name" in fields and text(fields["name"]), *live), 2


def remembered(work_out: Callable[[V, int], T], value: V, depth: int = 0) -> T:
    """Only large values are worth it. A change that lies deeper than their own parts is seen once they change too."""
    if isinstance(value, Choice) and len(value.options) <= _SMALL:
        return work_out(value, depth)
    if (kept := value.outlines) is None:
        kept = value.outlines = {}
    if (found := kept.get(key := (work_out, depth, value.tainted))) is None:
        found = kept[key] = work_out(value, depth)
    return cast(T, found)


def is_library_member(value: Value) -> TypeGuard[External]:
    """Whether it is a library's function or constant, and not something that a call made."""
    return type(value) is External and not (value.inputs or value.attributes or "(" in value.name or "[" in value.name)


@remembers(1 << 12)
def _either(givens: frozenset[Known]) -> Known:
    picks = NOTHING_KNOWN.union(*map(picks_in, givens))
    return both(either(given - picks for given in givens), plainest(picks)) if picks else either(givens)


def plainest(picks: Collection[Any]) -> Known:
    """A value that goes round a conversation gathers picks with each turn. It keeps those by the least changed data."""
    if len(picks) <= _MAX_PICKS:
        return frozenset(picks)
    ranked = sorted(picks, key=lambda each: (is_mixed(each.by), each.listed, len(each.by.path), order(each.by)))
    return frozenset([*{(each.by.key, each.listed): each for each in ranked}.values()][:_MAX_PICKS])


@remembers(1 << 12)
def picks_in(given: Known) -> frozenset[Any]:
    return frozenset([fact for fact in given if type(fact) is Picked]) or NOTHING_KNOWN


def one_of(site: ir.Site, values: Iterable[Value]) -> Value:
    return merge(site, [(each, NOTHING_KNOWN) for each in values])


def given_that(value: Value, known: Known) -> Value:
    if not known:
        return value
    if type(value) is not Choice:
        return Choice(value.site, ((value, known),))
    return Choice(value.site, tuple([(each, both(given, known)) for each, given in value.options]))


def identity(value: Value) -> Hashable:
    """Equal for two values that need not be told apart."""
    if type(value) is Const:
        return value.value.__class__, value.value
    if type(value) is Unknown:
        return value if value.inputs or value.parent or value.attributes else value.name
    return value.key if type(value) is Data else value.name if is_library_member(value) else value


def leaves(*values: Value, given: Known = NOTHING_KNOWN, skip: Callable[[Value], bool] | None = None) -> Iterator[Leaf]:
    """Everything inside the values, in the order of the text, with what is known whenever it is there."""
    visits: dict[Value, int] = {}
    pending = [(each, given, True) for each in reversed(values)]
    while pending:
        value, known, certain = leaf = pending.pop()
        if type(value) is Const or type(value) is Data:
            yield leaf
            continue
        count = visits[value] = visits.get(value, 0) + 1
        if count > _MAX_VISITS or (skip and skip(value)):
            continue
        if count == _MAX_VISITS:
            known = given  # This visit stands for all later ones, so it keeps no guard.
        if type(value) is Choice:
            pending += [(each, both(known, more) if more else known, certain) for each, more in reversed(value.options)]
        elif isinstance(value, Opaque):
            yield value, known, certain
            pending += [(each, known, False) for each in value.inputs]
        else:
            pending += [(each, known, certain) for each in reversed(parts(value))]


def is_service(value: Value) -> bool:
    """Whether it is an object that holds other objects, and so is part of the program rather than a message."""
    return (
        type(value) is Instance
        and value.cls.has_constructor
        and not _OBJECTS.isdisjoint(map(type, value.attributes.values()))
    )


def holds_no_data(value: Value) -> bool:
    return not (value.tainted or isinstance(value, Opaque)) or is_service(value)


def tainted_leaves(*values: Value) -> Iterator[Leaf]:
    return leaves(*(each for each in values if each.tainted), skip=holds_no_data)


def tainted_parts(value: Value) -> Sequence[Value]:
    """The options, parts or inputs that are tainted. What a service holds is its own, and goes nowhere with it."""
    if type(value) is Choice:
        return [each for each, _ in value.options if each.tainted]
    if isinstance(value, Opaque):
        return value.inputs
    return () if is_service(value) else [each for each in parts(value) if each.tainted]


def data_in(*values: Value) -> list[Data]:
    found, seen = [], set()
    pending = [each for each in reversed(values) if each.tainted]
    while pending:
        value = pending.pop()
        if type(value) is Data:
            found.append(value)
        elif value not in seen:
            seen.add(value)
            pending += reversed(tainted_parts(value))
    return found


def data_near(*values: Value) -> list[Data]:
    """Some of the untrusted data in the values, if there is any: what lies least deep, and so is cheap to find."""
    found, seen, pending = [], set(), [each for each in values if each.tainted]
    for at, value in enumerate(pending):
        if type(value) is Data:
            found.append(value)
        elif value not in seen and (not found or at <= _MAX_SEARCHED + len(values)):
            seen.add(value)
            pending += tainted_parts(value)
    return found


@remembers(1 << 12)
def pickers(given: Known) -> Sequence[Data]:
    return sorted([fact.by for fact in picks_in(given)], key=order)


def inputs_of(*values: Value) -> tuple[Value, ...]:
    """What an opaque result keeps of its arguments: the last few pieces of untrusted data, and what they picked.

    If there are more, the first input stands for them all, and no guard counts for it.
    """
    pending = [(each, NOTHING_KNOWN) for each in values if each.tainted]
    if not pending:
        return ()
    if len(pending) == 1 and type(only := pending[0][0]) is Data:
        return (only,)
    found: dict[Hashable, Value] = {}
    seen: dict[Value, Known] = {}
    while pending:
        value, known = pending.pop()
        if len(seen) > _MAX_SEARCHED and found:
            rest = data_in(*found.values()) or [each for each, _ in pending if type(each) is Data]
            return (*map(mixed, rest[:1]), *reversed(found.values()))[: _MAX_INPUTS + 1]
        if type(value) is Data:
            other = found.get(key := id(value.key))
            if len(found) >= _MAX_INPUTS and not other:
                return (mixed(value), *reversed(found.values()))
            found[key] = (
                merge(value.site, [(value, known), (other, NOTHING_KNOWN)]) if other else given_that(value, known)
            )
        elif seen.get(value, _UNSEEN) <= known or is_service(value):
            continue
        elif type(value) is Choice:
            seen[value] = known = shared(known & seen[value]) if value in seen else known
            for each, given in value.options:
                if each.tainted:
                    pending.append((each, both(known, given) if given else known))
                elif given and (chosen := pickers(given)) and (pick := (Picked, id(chosen[0].key))) not in found:
                    found[pick] = given_that(Const(each.site, ""), both(known, given))
        else:
            seen[value] = known = shared(known & seen[value]) if value in seen else known
            pending += [
                (each, known) for each in (value.inputs if isinstance(value, Opaque) else parts(value)) if each.tainted
            ]
    return tuple(reversed(found.values()))[-2 * _MAX_INPUTS :]


def mixed(data: Data) -> Data:
    """Data from the same origin, of which nothing is known."""
    return data if data.path[-1:] == (...,) else Data(data.site, data.origin, (*data.path[:8], ...), data.trail)


def is_mixed(data: Data) -> bool:
    """Whether it stands for many pieces, so that which is where, and what was checked of each, has been forgotten."""
    return ... in data.path


def lost_its_shape(value: Opaque) -> bool:
    """Whether it is, or is a part of, an unknown that widening has put in the place of other values."""
    return value.root.name in ("?", MANY)


def picked_by(key: Value) -> tuple[Value, ...]:
    """The inputs of something that was looked up under this key."""
    return tuple(
        Choice(key.site, ((Const(key.site, ""), given | {Picked(value)} if type(value) is Data else given),))
        for each in inputs_of(key)
        for value, given in options(each)
    )
