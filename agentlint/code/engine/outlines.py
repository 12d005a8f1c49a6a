"""Widening. An outline keeps of a value its taint and what can be called on it, and forgets its text.

A program has finitely many outlines, so summaries and fields that are keyed by them reach a fixed point.
"""

from collections.abc import Hashable

from agentlint.code import ir
from agentlint.code.caches import remembers
from agentlint.code.engine.choices import MANY, is_service, one_of, remembered
from agentlint.code.engine.values import (
    Choice,
    Class,
    Const,
    Data,
    External,
    Function,
    Instance,
    Map,
    Module,
    Opaque,
    Seq,
    Text,
    Unknown,
    Value,
    fields_of,
    parts,
)
from agentlint.code.engine.views import alternatives, is_none, text
from agentlint.code.taint.data import Step, extend, is_structured
from agentlint.knowledge.code import builds_agents

PLAIN = "?"
_TAINTED, _STRUCTURED, _UNSEEN, _RESPONSE = "tainted", "structured", "through unseen code", "a client's response"
_DEPTH = 2
_NONE: frozenset[Hashable] = frozenset()
_CODELESS = frozenset({Const, Unknown, Data, Text})
_LABELS = ("name", "role", "type")
"""Fields whose text says what sort of thing a table or an object is."""


def outline(value: Value, depth: int = _DEPTH) -> Hashable:
    if type(value) is Const:
        return PLAIN
    if type(value) is Choice or (depth and isinstance(value, (Seq, Map))):
        return remembered(_outline_of_parts, value, depth)
    if type(value) is External:
        return (value.site, text(value.argument("name", 0))) if builds_agents(value.name) else value.name.partition(
            "()"
        )[0], value.tainted
    if type(value) is Function:
        held = value.closure.names.values() if value.closure.parent else ()
        wrapped = frozenset(each.code if type(each) is Function else each.tainted for each in held)
        return value.code, value.declared.code, wrapped, *(outline(each, 0) for each in value.bound)
    if is_distinct(value):
        return value
    if type(value) is Instance:
        return remembered(_outline_of_parts, value, depth) if depth else (value.cls,)
    if not value.tainted:
        return PLAIN
    if isinstance(value, Opaque):
        return _RESPONSE if value.is_response else _UNSEEN
    return _STRUCTURED if type(value) is Data and is_structured(value) else _TAINTED


def _outline_of_parts(value: Value, depth: int) -> Hashable:
    if type(value) is Instance:
        return value.cls, *[(name, outline(each, 0)) for name, each in value.attributes.items() if _is_live(each)]
    if type(value) is Seq:
        return Seq, frozenset(outline(each, depth - 1) for each in value.items if _is_live(each))
    if type(value) is Map:
        entries = (*value.entries.items(), *((None, each) for _, each in value.rest))
        live = frozenset((key, outline(each, depth - 1)) for key, each in entries if _is_live(each))
        return Map, live, text(value.entries.get("role")) if value.tainted else ""
    kinds = frozenset(outline(each, depth) for each in alternatives(value))
    return next(iter(kinds)) if len(kinds) == 1 else kinds


def callables(value: Value, depth: int = _DEPTH) -> frozenset[Hashable]:
    """The part of an outline that decides which code a call through the value runs."""
    if type(value) in _CODELESS:
        return _NONE
    if type(value) is Choice or (depth and isinstance(value, (Seq, Map))):
        return remembered(_callables_of_parts, value, depth)
    if type(value) is Function or is_distinct(value) or (type(value) is External and builds_agents(value.name)):
        return frozenset([outline(value)])
    return remembered(_callables_of_parts, value, depth) if type(value) is Instance else _NONE


def _callables_of_parts(value: Value, depth: int) -> frozenset[Hashable]:
    if type(value) is Instance:
        kind = [(value.cls,)] if depth == _DEPTH and value.cls.has_constructor else []
        found = [*kind, *[each.code for each in value.attributes.values() if type(each) is Function]]
        return frozenset(found) if found else _NONE
    inner, depth = (alternatives(value), depth) if type(value) is Choice else (parts(value), depth - 1)
    return _NONE.union(*[callables(each, depth) for each in inner]) or _NONE


@remembers(1 << 10)
def behaviour(called: frozenset[Hashable]) -> frozenset[Hashable]:
    """Of a value's callables, the functions, whatever they are bound to, and the classes that have methods."""
    found: set[Hashable] = set()
    for each in called:
        inner = each[0] if isinstance(each, tuple) else each.cls if type(each) is Instance else each
        if type(inner) is ir.Function:
            found.add(each[:3] if isinstance(each, tuple) else each)
        elif type(inner) is Class and inner.has_methods:
            found.add(inner)
    return frozenset(found)


def labelled_outline(value: Value) -> Hashable:
    """The outline, with the name or role that tells one tool or message from another."""
    fields = fields_of(value)
    return (outline(value), *(text(fields.get(each)) for each in _LABELS)) if fields else outline(value)


def _is_live(value: Value) -> bool:
    """Whether a part of an object is tainted, or can lead to code."""
    if value.tainted or isinstance(value, (Function, Class)):
        return True
    if type(value) is Choice:
        return any(_is_live(each) for each, _ in value.options)
    return type(value) is External and builds_agents(value.name)


def is_distinct(value: Value) -> bool:
    return value.is_distinct if type(value) is Instance else type(value) is Class or type(value) is Module


def generalise(value: Value, placeholder: Data | None, depth: int = _DEPTH, *, is_field: bool = False) -> Value:
    """A value that stands for all of this outline, with the placeholder for their untrusted data."""
    site = value.site
    if type(value) is Unknown and value.name in ("?", MANY) and not (value.inputs or value.attributes):
        return value
    if type(value) is Choice:
        distinct = {None if is_none(each) else outline(each, depth): each for each, _ in value.options}
        null = [distinct.pop(None)] if None in distinct and len(distinct) > 1 else []
        return one_of(site, [*null, *(generalise(e, placeholder, depth, is_field=is_field) for e in distinct.values())])
    if type(value) is External:
        return value.holding((placeholder,)) if placeholder and value.inputs else value
    if type(value) is Function or is_distinct(value):
        return value
    if type(value) is Seq and depth:
        distinct = {outline(each, depth - 1): each for each in value.items}
        return Seq(site, [generalise(each, placeholder, depth - 1) for each in distinct.values()], exact=False)
    if type(value) is Instance:
        if not depth or (is_field and (not value.tainted or is_service(value))):
            return value
        named = {
            name: generalise(each, _member(placeholder, name, each), depth - 1, is_field=True)
            for name, each in value.attributes.items()
        }
        return Instance(site, value.cls, named, value.base)
    if type(value) is Map and depth:
        live = {key: each for key, each in value.entries.items() if _is_live(each) or (depth > 1 and type(each) is Seq)}
        named = {key: generalise(each, _member(placeholder, key, each), depth - 1) for key, each in live.items()}
        named |= {"role": value.entries["role"]} if value.tainted and text(value.entries.get("role")) else {}
        others = {(bool(key), outline(e, 0)): e for key, each in value.rest for e in alternatives(each)}
        rest = [
            (Unknown(site, "?") if keyed else None, one_of(site, [generalise(e, placeholder, 0) for e in alike]))
            for keyed in (True, False)
            if (alike := [each for kind, each in others.items() if kind[0] is keyed])
        ]
        return Map(
            site, named, {key: value.keys.get(key, value) for key in named}, [*rest, (None, Unknown(site, "?"))], False
        )
    if not (placeholder and value.tainted):
        return Unknown(site, "?")
    if isinstance(value, Opaque):
        return Unknown(site, "?", inputs=(placeholder,), is_response=value.is_response)
    return placeholder


def _member(placeholder: Data | None, name: Hashable, value: Value) -> Data | None:
    return extend(placeholder, Step("member", name), placeholder.site) if placeholder and value.tainted else None
