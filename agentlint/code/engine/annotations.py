"""Declared types. A summary that serves many callers mixes their objects, and an annotation tells them apart again."""

from agentlint.code import ir
from agentlint.code.engine.choices import inputs_of, merge
from agentlint.code.engine.conditions import NOTHING_KNOWN
from agentlint.code.engine.state import State
from agentlint.code.engine.values import (
    Choice,
    Class,
    External,
    Instance,
    Map,
    Namespace,
    Opaque,
    Seq,
    Unknown,
    Value,
)
from agentlint.code.engine.views import elements, options_where, type_name
from agentlint.knowledge.code import vocabulary

_FEW_CLASSES, _FEW_OPTIONS = 3, 6


def admitted(state: State, namespace: Namespace, annotation: ir.Expr | None, value: Value, *, is_mixed: bool) -> Value:
    """The value without the objects that its declared type rules out. An unknown keeps their taint.

    Annotations are often loose, so they count only against objects of many classes, as a registry gives, and against
    a wide choice in code that `is_mixed` by serving many callers.
    """
    if not (annotation and type(value) is Choice and len(value.options) > _FEW_CLASSES):
        return value
    classes = {each.cls for each, _ in value.options if type(each) is Instance}
    if len(classes) <= _FEW_CLASSES and not (is_mixed and len(value.options) > _FEW_OPTIONS):
        return value
    if annotation not in state.types:
        state.types[annotation] = _types(state, state.eval_in(namespace, annotation))
    types = state.types[annotation]
    ruled_out = [each for each, _ in value.options if types and not _fits(each, types)]
    if not ruled_out:
        return value
    kept, inputs = options_where(value, lambda each: each not in ruled_out), inputs_of(*ruled_out)
    unknown = Unknown(value.site, "?", inputs=inputs), NOTHING_KNOWN
    return merge(value.site, [*kept, unknown] if inputs or not kept else kept)


def declared(annotation: Value) -> list[Value]:
    """The types of a union."""
    found = []
    for each in elements(annotation):
        if isinstance(each, Opaque) and type_name(each) in vocabulary("unions"):
            found += [kind for part in each.args for kind in declared(part)]
        else:
            found.append(each)
    return found


def _types(state: State, annotation: Value) -> set[ir.Site | str]:
    """The program's classes by their place, and built-in types by their JSON names; none if there is any other."""
    found: set[ir.Site | str] = set()
    for each in declared(annotation):
        if isinstance(each, Class) and not (is_interface(each) or state.language.members_are_items):
            found |= {each.site, "object"} if each.is_a("tables") or each.is_a("models") else {each.site}
        elif name := state.language.types.get(type_name(each)):
            found.add(name)
        else:
            return set()
    return found


def is_interface(cls: Class) -> bool:
    """Whether a class that does not inherit from it may stand for it."""
    return cls.is_a("interfaces") and any(isinstance(base, External) for base in cls.bases)


def _fits(value: Value, types: set[ir.Site | str]) -> bool:
    if isinstance(value, Instance):
        is_built_in = value.base or value.cls.is_a("tuples")
        return bool(is_built_in) or any(each.site in types for each in value.cls.lineage)
    if isinstance(value, (Seq, Map)):
        return ("array" if isinstance(value, Seq) else "object") in types
    return True
