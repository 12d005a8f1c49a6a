"""Lists and tables: building, indexing and iterating them."""

from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from typing import Any

from agentlint.code import ir
from agentlint.code.engine import heap
from agentlint.code.engine.choices import given_that, merge, one_of, picked_by
from agentlint.code.engine.library import reach
from agentlint.code.engine.state import Arguments, State
from agentlint.code.engine.values import (
    Choice,
    Class,
    Const,
    Data,
    Instance,
    Map,
    Module,
    Opaque,
    Seq,
    Text,
    Unknown,
    Value,
)
from agentlint.code.engine.views import alternatives, constant, is_none, options, text
from agentlint.code.taint import gates
from agentlint.code.taint.data import EACH, KEYS, MATCH, Step, digest, direct, extend, field, transform
from agentlint.code.taint.schemas import fields

_MAX_ITEMS = 10_000
_MAX_UNCERTAIN_ITEMS = 100


def items_of(state: State, value: Value, site: ir.Site, step: Step = EACH) -> tuple[list[Value], bool]:
    """What iterating gives, and whether that is exactly one value for each element."""
    match value:
        case Seq():
            heap.read(state, value)
            return list(value.items), value.exact
        case Opaque():
            return [reach(value, "[*]", site)], False
        case Map():
            pairs, as_pairs = pairs_of(state, value, site), state.language.members_are_items
            return [Seq(site, [*pair], frozen=True) if as_pairs else pair[0] for pair in pairs], not value.rest
        case Choice():
            found = [(items_of(state, each, site, step)[0], given) for each, given in value.options]
            return [given_that(item, given) for items, given in found for item in items], False
        case Data():
            return [extend(value, step, site)], False
        case Class() if value.is_a("enums"):
            return gates.members(value), True
        case Instance() if value.cls.is_a("tuples"):
            return [value.attributes.get(name) or Unknown(site, "?") for name in fields(value.cls)], True
        case Instance() if value.cls.find(ir.ITERATE):
            inner = state.call_method(value, ir.ITERATE, Arguments(site))
            if type(inner) is Instance and inner.cls.find(ir.NEXT):
                with state.aside():  # It ends by raising.
                    return [state.call_method(inner, ir.NEXT, Arguments(site))], False
            return ([Unknown(site, "?")], False) if type(inner) is Instance else items_of(state, inner, site, step)
        case Const(value=None):
            return [], False
    # A text is seldom iterated. More often a shared summary has put it in the place of a list.
    whole = digest(value, step, site)
    return [transform(whole, ..., site) if whole else Unknown(site, "?")], False


def pairs_of(state: State, table: Map, site: ir.Site) -> list[tuple[Value, Value]]:
    """Each key with its value."""
    heap.read(state, table)
    others = [(key, value) if key else (Unknown(site, "?"), _any_value(value, site)) for key, value in table.rest]
    return [*((table.keys[key], value) for key, value in table.entries.items()), *others]


def _any_value(table: Value, site: ir.Site) -> Value:
    """An entry of something that was spread into a table, and whose keys are not known."""
    found = [
        reach(each, "[*]", site) if isinstance(each, Opaque) else digest(each, EACH, site)
        for each in alternatives(table)
    ]
    return one_of(site, [each or Unknown(site, "?") for each in found])


def element(state: State, value: Value, site: ir.Site) -> Value:
    items = items_of(state, value, site)[0]
    return one_of(site, items) if items else Unknown(site, "?")


def copy_of(state: State, value: Value, site: ir.Site, *, frozen: bool = False) -> Seq:
    spread(state, result := Seq(site, [], frozen), value)
    return result


def copied(state: State, site: ir.Site, value: Value, depth: int, *, as_json: bool = False) -> Value:
    """What lies deeper is shared with the original. With `as_json` a key is also there as text."""
    copy = partial(copied, state, site, as_json=as_json)
    if depth and type(value) is Choice:
        return merge(value.site, [(copy(each, depth), given) for each, given in value.options])
    if depth and type(value) is Seq:
        items, exact = items_of(state, value, site)
        return Seq(
            site, [copy(each, depth - 1) for each in items], exact=exact, cut=value.cut, places=dict(value.places)
        )
    if depth and type(value) is Map:
        heap.read(state, value)
        entries = [(key, copy(each, depth - 1)) for key, each in value.entries.items()]
        table = new_map(site, [*entries, *((str(key), each) for key, each in entries if as_json)])
        return Map(site, table.entries, table.keys | value.keys, list(value.rest), value.literal, factory=value.factory)
    if depth and type(value) is Instance and not (value.cls.has_constructor or as_json):
        named = {name: copy(state.attribute(value, name, site), depth - 1) for name in list(value.attributes)}
        return Instance(site, value.cls, named, value.base)
    return value


def spread(state: State, target: Seq, source: Value) -> None:
    items, exact = ([source], False) if isinstance(source, Opaque) else items_of(state, source, source.site)
    state.steps += len(items)
    items = items if exact else list(dict.fromkeys(items))
    if len(items) > (_MAX_ITEMS if exact else _MAX_UNCERTAIN_ITEMS):
        items, exact = [one_of(source.site, items)], False
    for item in items:
        heap.append(state, target, item)
    target.exact &= exact
    for each in alternatives(source):
        if type(each) is Seq:
            target.places |= each.places


def put(state: State, table: Map, key: Value, value: Value) -> None:
    if value in state.observed.plans:
        state.observed.plan_lists[table] = None
    if type(key) is Const:
        heap.store(state, table, key.value, value)
        table.keys.setdefault(key.value, key)
    else:
        heap.add_entry(state, table, key, state.guarded(value))


def update(state: State, table: Map, source: Value) -> None:
    for each, given in options(source):
        pairs: list[tuple[Value | None, Value]] = [] if type(each) is Const else [(None, each)]
        if type(each) is Map:
            heap.read(state, each)
            pairs = [*((each.keys[key], value) for key, value in each.entries.items()), *each.rest]
            table.literal &= each.literal
        elif type(each) is Module:
            pairs = [(Const(each.site, name), state.attribute(each, name, each.site)) for name in each.exported]
        elif type(each) is Seq:
            pairs = [(first, second) for first, second in (unpack(state, item, 2, item.site) for item in each.items)]
        for key, value in pairs:
            value = given_that(value, given)
            if type(key) is Const and type(source) is Choice and key.value in table.entries:
                value = one_of(value.site, [table.entries[key.value], value])
            if key:
                put(state, table, key, value)
            else:
                heap.add_entry(state, table, None, value)


def new_map(site: ir.Site, entries: Iterable[tuple[Any, Value]]) -> Map:
    found = dict(entries)
    return Map(site, found, {key: Const(value.site, key) for key, value in found.items()})


def keywords(state: State, arguments: Arguments) -> Map:
    table = new_map(arguments.site, (each for each in arguments.kwargs.items() if each[0] != "**"))
    if "**" in arguments.kwargs:
        update(state, table, arguments.kwargs["**"])
    return table


def unpack(state: State, value: Value, size: int, site: ir.Site) -> list[Value]:
    return [index(state, value, Const(site, position), site) for position in range(size)]


def index(state: State, owner: Value, key: Value, site: ir.Site, default: Value | None = None) -> Value:
    """The item under a key. Without a default, a key that is missing raises."""
    match owner:
        case Opaque():
            if owner.name == MATCH and owner.held:
                return transform(owner.held, Step("group", (constant(key),)), site)
            if type(key) is Const and (stored := owner.attributes.get(f"[{key.value!r}]")):
                return stored
            return reach(owner, "[]", site, (key,), picked_by(key))
        case Map():
            heap.read(state, owner)
            if owner.factory and not default and type(key) is Const and key.value not in owner.entries:
                put(state, owner, key, state.call(owner.factory, Arguments(site)))
            found = _entry(state, owner, key, site, default)
            return _from_any_run(found, site) if owner.lasts else found
        case Choice():
            return state.fork(owner, lambda each: None if is_none(each) else index(state, each, key, site, default))
        case Data():
            return field(owner, key.value, site) if type(key) is Const else extend(owner, EACH, site)
        case Instance() if owner.cls.find(ir.GET_ITEM):
            return state.call_method(owner, ir.GET_ITEM, Arguments(site, [key]))
        case Seq() | Instance():
            return _position(state, owner, key, site)
        case Module():
            update(state, table := Map(site, {}), owner)
            return index(state, table, key, site, default)
        case Class():
            return state.call(owner, Arguments(site, [key])) if direct(key) and owner.is_a("enums") else owner
    return digest(owner, Step("slice"), site) or Unknown(site, "?[]", args=(key,))


def _from_any_run(entry: Value, site: ir.Site) -> Value:
    for each in alternatives(entry):
        if type(each) is Map:
            each.lasts = True
    is_flag = all(type(each) is Const for each in alternatives(entry))
    return one_of(site, [entry, Unknown(site, "?") if is_flag else Const(site, None)])


def sliced(owner: Value, bounds: tuple[Any, ...], site: ir.Site) -> Value:
    """`bounds` are the start, the end and the step, with `...` for one that is not constant."""
    if isinstance(owner, Opaque):
        return reach(owner, "[:]", site)
    if type(owner) is not Seq:
        return transform(owner, Step("slice" if bounds[0] in (None, 0) else "rest", bounds), site)
    if owner.exact and all(each is None or isinstance(each, int) for each in bounds) and bounds[2] != 0:
        return Seq(site, owner.items[slice(*bounds)], owner.frozen, places=owner.places)
    return Seq(site, list(owner.items), owner.frozen, exact=False, cut=True, places=owner.places)


def _position(state: State, owner: Value, key: Value, site: ir.Site) -> Value:
    items, exact = items_of(state, owner, site)
    if exact and type(key) is Const and isinstance(key.value, int) and -len(items) <= key.value < len(items):
        return items[key.value]
    return one_of(site, [*items, *picked_by(key)]) if items else Unknown(site, "?", inputs=picked_by(key))


def _entry(state: State, table: Map, key: Value, site: ir.Site, default: Value | None) -> Value:
    if direct(key) and (table.entries or table.rest):
        return gates.look_up(state, site, table, key, default)
    if type(key) is Choice:
        return state.fork(key, lambda each: _entry(state, table, each, site, default))
    known = type(key) is Const and key.value in table.entries
    found = [
        _under(name, value, key) if name else index(state, value, key, site)
        for name, value in table.rest
        if not (name and (known or _differ(name, key))) and value is not table
    ]
    if type(key) is Const and known:
        found = [table.entries[key.value], *(each for each in found if direct(each))]
    elif type(key) is not Const:
        found += [each for name, each in table.entries.items() if not _differ(key, table.keys[name])]
    if not known and sum(len(alternatives(each)) for each in found) > 1:
        state.observed.catalogues.add(site)
    if not found and not (table.literal and table.entries and default and type(key) is Const):
        found.append(Unknown(site, "?[]", inputs=picked_by(key)))
    if default and not (known and table.literal):
        found.append(default)
    return found[0] if len(found) == 1 else one_of(site, found)


def _differ(computed: Value, other: Value) -> bool:
    """Whether the start of a key that is put together rules out another."""
    start = text(computed.parts[0]) if type(computed) is Text and type(other) is Const else ""
    return not text(other).startswith(start)


def _under(name: Value, value: Value, key: Value) -> Value:
    """In a table built from the keys and values of untrusted data, an entry comes from the field of its name."""
    if not (type(name) is Data and name.path[-1:] == (KEYS,) and type(key) is Const):
        return value
    every, size = (*name.key[:-1], EACH), len(name.path)
    return one_of(
        value.site,
        [
            replace(each, path=(*each.path[: size - 1], key.value, *each.path[size:]))
            if type(each) is Data and each.key[: size + 1] == every
            else each
            for each in alternatives(value)
        ],
    )
