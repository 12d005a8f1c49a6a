"""Reads and writes of objects that paths and calls share. A write makes the summaries that read the place stale."""

from collections.abc import Hashable
from typing import Any

from agentlint.code import ir
from agentlint.code.engine.choices import merge, one_of
from agentlint.code.engine.conditions import NOTHING_KNOWN, Is
from agentlint.code.engine.observations import Staleness
from agentlint.code.engine.outlines import PLAIN, callables, labelled_outline
from agentlint.code.engine.state import State
from agentlint.code.engine.values import (
    Const,
    Instance,
    Map,
    Mutable,
    Namespace,
    Seq,
    Text,
    Unknown,
    Value,
    tick,
)
from agentlint.code.engine.views import alternatives, options

_MAX_ALIKE = 3
"""How many values of one outline a place keeps. A later one takes the place of the last."""
_SHORT = 6
"""A list or table keeps this many items, however alike."""
_MAX_CONSTANTS = 128


def read(state: State, owner: Mutable | Namespace, key: Hashable = None) -> None:
    if owner.born < state.summary.start:
        state.readers[owner, key].add(state.summary)


def changed(state: State, owner: Mutable | Namespace, key: Hashable, value: Value) -> None:
    """Note that a place holds something new. A program has only so many first changes, so they come to an end."""
    readers = state.readers.get((owner, key), ())
    if not (readers or value.tainted):
        return
    place = (owner.site if isinstance(owner, Mutable) else owner.module, key, value.tainted or callables(value))
    is_first = place not in state.changes
    state.changes.add(place)
    if value.tainted and is_first:
        state.tainted_since = min(state.tainted_since, owner.born)
    level = Staleness.EXACT if not is_first else Staleness.TAINTED if value.tainted else Staleness.CHANGED
    for summary in readers:
        summary.expire(level, owner.born)


def escape(value: Value) -> None:
    for each in alternatives(value):
        if isinstance(each, Mutable):
            each.shared = True


def _link(state: State, owner: Mutable, key: Hashable, value: Value) -> None:
    """Make the value a part of the owner. Its taint spreads to all that holds the owner."""
    escape(value)
    owner.outlines = None
    pending = [(owner, key)] if owner.hold(key, value) else []
    for each, place in pending:
        each.outlines = None
        if not each.tainted or each is not owner:
            changed(state, each, place, value)
        if not each.tainted:
            each.tainted = True
            pending += each.holders


def store(state: State, owner: Map | Instance, key: Any, value: Value) -> None:
    """A write replaces an earlier one only if it cannot be skipped. Otherwise the place holds either."""
    slots, place = (owner.entries, None) if isinstance(owner, Map) else (owner.attributes, key)
    old, is_local, is_new = slots.get(key), owner.born > state.summary.start, True
    is_own = is_local or (state.frame.function and state.frame.function.name == ir.INIT)
    if old is None or (owner.written.get(key, owner.born) > state.region and (is_own or not _is_scalar(value))):
        slots[key] = state.guarded(value) if value.tainted and not is_local else value
        owner.written[key] = tick()
    else:
        slots[key], is_new = joined(state, old, state.guarded(value))
    # Whoever reads a field that is assigned elsewhere already takes it to hold any scalar.
    if is_new and (not _is_scalar(value) or (type(old or value) is Const and f".{place}" not in state.reassigned)):
        changed(state, owner, place, value)
    _link(state, owner, place, value)
    read(state, owner, place)


def _is_scalar(value: Value) -> bool:
    return not value.tainted and all(isinstance(each, (Const, Text, Unknown)) for each in alternatives(value))


def joined(state: State, old: Value, new: Value) -> tuple[Value, bool]:
    """Either value, and whether code could act on that in a way that it could not on the old one."""
    cases = list(options(old))
    kinds = [labelled_outline(each) for each, _ in cases]
    is_new = all(type(each) is Const for each, _ in cases)
    for option in options(new):
        kind = labelled_outline(option[0])
        is_new |= kind not in kinds
        if kinds.count(kind) < _MAX_ALIKE:
            cases.append(option)
            kinds.append(kind)
        else:
            last = len(kinds) - 1 - kinds[::-1].index(kind)
            cases[last] = (Unknown(new.site, "?"), NOTHING_KNOWN) if kind == PLAIN else option
    state.steps += len(cases) if len(cases) > _SHORT else 0
    return merge(new.site, cases), is_new


def append(state: State, target: Seq, item: Value) -> None:
    if item in state.observed.plans:
        state.observed.plan_lists[target] = None
    _link(state, target, None, item)
    if target.born < state.region:
        target.exact = False
        item = state.guarded(item)
        if state.seen:
            state.known = state.known - {Is(target, False)} | {Is(target, True)}
    is_certain = target.exact and (target.born > state.summary.start or not item.tainted)
    is_word = type(item) is Const or (
        state.summary.in_tool and item.tainted and not any(isinstance(each, Mutable) for each in alternatives(item))
    )
    is_short = len(target.items) < (_MAX_CONSTANTS if is_word else _SHORT)
    state.steps += 0 if is_certain or is_short else len(alternatives(item))
    if is_certain or is_short or not _replaced(target, item):
        target.written[None] = tick()
        target.items.append(item)
        target.outlines = None
        if type(item) is Const or not _is_scalar(item):
            changed(state, target, None, item)


def _replaced(target: Seq, item: Value) -> bool:
    """Put the item in the place of an earlier one of its outline, if there is one past the start of the list."""
    kind = labelled_outline(item)
    position = target.written.setdefault(kind, len(target.items))
    if position < len(target.items):
        target.items[position], target.exact = Unknown(item.site, "?") if kind == PLAIN else item, False
    return position < len(target.items)


def add_entry(state: State, table: Map, key: Value | None, value: Value) -> None:
    """Add to a table under a key that is not constant, or with no key spread a value into it."""
    for each in filter(None, (key, value)):
        _link(state, table, None, each)
    is_new = True
    if len(table.rest) < _SHORT:
        table.rest.append((key, value))
    else:
        last_key, last = table.rest[-1]
        value, is_new = joined(state, last, value)
        table.rest[-1] = key or last_key, value
    table.outlines = None
    if is_new and not _is_scalar(value):
        changed(state, table, None, value)


def changeable(state: State, name: str, value: Value) -> Value:
    """A flag or an empty slot that other code assigns may hold anything by the time it is read."""
    if name in state.reassigned and all(type(each) is Const for each in alternatives(value)):
        return one_of(value.site, [value, Unknown(value.site, f"?{name.lstrip('.')}")])
    return value
