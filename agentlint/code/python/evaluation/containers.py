"""Lists and dicts: building, indexing, iterating and their methods."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from agentlint.code.python import ir
from agentlint.code.python.choices import inputs_of, merge, one_of, picked_by
from agentlint.code.python.conditions import Is
from agentlint.code.python.evaluation.opaque import reach
from agentlint.code.python.machine import Arguments, Machine
from agentlint.code.python.taint import gates
from agentlint.code.python.taint.data import EACH, KEYS, Step, digest, direct, extend, field
from agentlint.code.python.taint.schemas import ENUMS, fields
from agentlint.code.python.values import (
    Choice,
    Class,
    Const,
    Data,
    Instance,
    Map,
    Opaque,
    Option,
    Seq,
    Unknown,
    Value,
    alternatives,
    is_none,
    options,
)
from agentlint.code.python.work import meter

_MAX_ITEMS = 10_000
_MAX_UNCERTAIN_ITEMS = 100
_MAX_REST = 16


def items_of(m: Machine, value: Value, site: ir.Site, step: Step = EACH) -> tuple[list[Value], bool]:
    """What iterating gives, and whether that is exactly one value for each element."""
    match value:
        case Seq():
            return list(value.items), value.exact
        case Map():
            return [*value.keys.values(), *(key or Unknown(site, "?") for key, _ in value.rest)], not value.rest
        case Class() if value.extends(*ENUMS):
            return gates.members(value), True
        case Instance() if value.cls.extends("NamedTuple"):
            return [value.attributes.get(name) or Unknown(site, "?") for name in fields(value.cls)], True
        case Instance() if method := next(filter(value.cls.find, ("__iter__", "__aiter__")), None):
            inner = m.call_method(value, method)
            return ([Unknown(site, "?")], False) if isinstance(inner, Instance) else items_of(m, inner, site, step)
        case Choice():
            found = [(items_of(m, each, site, step)[0], given) for each, given in value.options]
            return [merge(item.site, [Option(item, given)]) for items, given in found for item in items], False
        case Data():
            return [extend(value, step, site)], False
        case Opaque():
            return [reach(value, "[*]", site)], False
        case Const(value=None):
            return [], False
    return [digest(value, step, site) or Unknown(site, "?")], False


def element(m: Machine, value: Value, site: ir.Site) -> Value:
    items = items_of(m, value, site)[0]
    return one_of(site, items) if items else Unknown(site, "?")


def copy_of(m: Machine, value: Value, site: ir.Site, kind: str = "list") -> Seq:
    result = Seq(site, [], kind, born=m.branch)
    spread(m, result, value)
    return result


def spread(m: Machine, target: Seq, source: Value) -> None:
    items, exact = ([source], False) if isinstance(source, Opaque) else items_of(m, source, source.site)
    meter.steps += len(items)
    if len(items) > (_MAX_ITEMS if exact else _MAX_UNCERTAIN_ITEMS):
        items, exact = [one_of(source.site, items)], False
    for item in items:
        append(m, target, item)
    target.exact &= exact
    for each, _ in options(source):
        if isinstance(each, Seq):
            target.places |= each.places


def append(m: Machine, target: Seq, item: Value) -> None:
    if item in m.trace.declared:
        m.trace.plans[target] = None
    if target.born != m.branch:
        target.exact = False
        item = m.guarded(item)
        if m.seen:
            m.known |= {Is(target, True)}
    target.items.append(item)


def put(m: Machine, table: Map, key: Value, value: Value) -> None:
    if value in m.trace.declared:
        m.trace.plans[table] = None
    if isinstance(key, Const):
        m.store(table.entries, table.written, key.value, value)
        table.keys.setdefault(key.value, key)
    else:
        _add_rest(table, key, m.guarded(value))


def _add_rest(table: Map, key: Value | None, value: Value) -> None:
    if len(table.rest) == _MAX_REST:
        last_key, last = table.rest.pop()
        key, value = key or last_key, Unknown(value.site, "?one of many", inputs=inputs_of(last, value))
    table.rest.append((key, value))


def update(m: Machine, table: Map, source: Value) -> None:
    for each, given in options(source):
        if isinstance(each, Map):
            pairs = [*((each.keys[key], value) for key, value in each.entries.items()), *each.rest]
            table.literal &= each.literal
        elif isinstance(each, Seq):
            pairs = [(first, second) for first, second in (unpack(m, item, 2, item.site) for item in each.items)]
        else:
            pairs = [] if isinstance(each, Const) else [(None, each)]
        for key, value in pairs:
            value = merge(value.site, [Option(value, given)])
            if isinstance(key, Const) and isinstance(source, Choice) and key.value in table.entries:
                value = one_of(value.site, [table.entries[key.value], value])
            if key:
                put(m, table, key, value)
            else:
                _add_rest(table, None, value)


def new_map(m: Machine, site: ir.Site, entries: Iterable[tuple[Any, Value]]) -> Map:
    table = Map(site, {})
    for key, value in entries:
        put(m, table, Const(value.site, key), value)
    return table


def unpack(m: Machine, value: Value, size: int, site: ir.Site) -> list[Value]:
    return [index(m, value, Const(site, position), site) for position in range(size)]


def index(m: Machine, owner: Value, key: Value, site: ir.Site, default: Value | None = None) -> Value:
    """`owner[key]`, or with a default `owner.get(key, default)`."""
    match owner:
        case Choice():
            return m.fork(owner, lambda each: None if is_none(each) else index(m, each, key, site, default))
        case Map():
            return _entry(m, owner, key, site, default)
        case Data():
            return field(owner, key.value, site) if isinstance(key, Const) else extend(owner, EACH, site)
        case Instance() if owner.cls.find("__getitem__"):
            return m.call_method(owner, "__getitem__", key)
        case Seq() | Instance():
            return _position(m, owner, key, site)
        case Class():
            if direct(key) and owner.extends(*ENUMS):
                return m.call(owner, Arguments(site, [key]))
            return owner
        case Opaque():
            if isinstance(key, Const) and (stored := owner.attributes.get(f"[{key.value!r}]")):
                return stored
            return reach(owner, "[]", site, (key,), inputs=picked_by(key))
    return digest(owner, Step("slice"), site) or Unknown(site, "?[]", args=(key,))


def _position(m: Machine, owner: Value, key: Value, site: ir.Site) -> Value:
    items, exact = items_of(m, owner, site)
    if exact and isinstance(key, Const) and isinstance(key.value, int) and -len(items) <= key.value < len(items):
        return items[key.value]
    return one_of(site, [*items, *picked_by(key)]) if items else Unknown(site, "?", inputs=picked_by(key))


def _entry(m: Machine, table: Map, key: Value, site: ir.Site, default: Value | None) -> Value:
    if direct(key) and (table.entries or table.rest):
        return gates.look_up(m, site, table, key, default)
    if isinstance(key, Choice):
        return m.fork(key, lambda each: _entry(m, table, each, site, default))
    known = isinstance(key, Const) and key.value in table.entries
    found = [
        _under(name, value, key) if name else index(m, value, key, site)
        for name, value in table.rest
        if not (known and name)
    ]
    if isinstance(key, Const) and known:
        found = [table.entries[key.value], *(each for each in found if direct(each))]
    elif not isinstance(key, Const):
        found += table.entries.values()
    if not known and sum(len(alternatives(each)) for each in found) > 1:
        m.trace.catalogues.add(site)
    if not found and not (table.literal and table.entries and default and isinstance(key, Const)):
        found.append(Unknown(site, "?[]", inputs=picked_by(key)))
    if default and not (known and table.literal):
        found.append(default)
    return one_of(site, found)


def _under(name: Value, value: Value, key: Value) -> Value:
    """In `{k: f(v) for k, v in data.items()}`, the entry under a key comes from the field of that name."""
    if not (isinstance(name, Data) and name.path[-1:] == (KEYS,) and isinstance(key, Const)):
        return value
    every, size = (*name.key[:-1], EACH), len(name.path)
    return one_of(
        value.site,
        [
            replace(each, path=(*each.path[: size - 1], key.value, *each.path[size:]))
            if isinstance(each, Data) and each.key[: size + 1] == every
            else each
            for each in alternatives(value)
        ],
    )


def sequence_method(m: Machine, owner: Seq, name: str, arguments: Arguments) -> Value:
    site, args = arguments.site, arguments.args
    if name in ("append", "add", "insert", "appendleft") and args:
        append(m, owner, args[-1])
        owner.exact &= name in ("append", "add")
    elif name in ("extend", "update") and args:
        spread(m, owner, args[0])
    elif name in ("pop", "popleft", "remove", "discard", "clear", "sort", "reverse"):
        owner.exact = False
        return element(m, owner, site)
    elif name in ("copy", "union", "difference", "intersection"):
        result = copy_of(m, owner, site)
        for each in args if name == "union" else ():
            spread(m, result, each)
        return result
    else:
        return Unknown(site, "?")
    return Const(site, None)


def map_method(m: Machine, owner: Map, name: str, arguments: Arguments) -> Value:
    site, args = arguments.site, arguments.args
    if name in ("get", "pop", "setdefault") and args:
        default = arguments.get(1, "default") or Const(site, None)
        found = index(m, owner, args[0], site, default)
        if name == "setdefault" and not (isinstance(args[0], Const) and args[0].value in owner.entries):
            put(m, owner, args[0], default)
            owner.literal = False
        return found
    if name in ("keys", "values", "items"):
        values = [*owner.entries.values(), *(value if key else element(m, value, site) for key, value in owner.rest)]
        keys = items_of(m, owner, site)[0]
        pairs: list[Value] = [Seq(site, [*pair], "tuple") for pair in zip(keys, values, strict=True)]
        return Seq(site, {"keys": keys, "values": values, "items": pairs}[name], exact=not owner.rest)
    if name in ("update", "copy"):
        target = owner if name == "update" else Map(site, {})
        for source in (*([] if name == "update" else [owner]), *args, new_map(m, site, arguments.kwargs.items())):
            update(m, target, source)
        return target
    return Unknown(site, "?")
