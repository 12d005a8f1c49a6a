"""Declared types. A summary that serves many callers mixes their objects, and an annotation tells them apart again."""

from agentlint.code import ir
from agentlint.code.engine.choices import inputs_of, merge
from agentlint.code.engine.state import State
from agentlint.code.engine.values import Choice, Class, Instance, Map, Namespace, Opaque, Option, Seq, Unknown, Value
from agentlint.code.engine.views import elements, type_name
from agentlint.knowledge.code import vocabulary

_FEW = 3
"""A choice of no more options than this is taken to be what the code really passes, whatever it declares."""


def admitted(state: State, namespace: Namespace, annotation: ir.Expr | None, value: Value) -> Value:
    """The value without the objects that its declared type rules out. Its taint stays."""
    if not (annotation and type(value) is Choice and len(value.options) > _FEW):
        return value
    if annotation not in state.types:
        state.types[annotation] = _types(state, state.eval_in(namespace, annotation))
    types = state.types[annotation]
    kept = [each for each in value.options if not types or _fits(each.value, types)]
    if len(kept) == len(value.options):
        return value
    if not kept or (value.tainted and not Choice(value.site, tuple(kept)).tainted):
        kept.append(Option(Unknown(value.site, "?", inputs=inputs_of(value))))
    return merge(value.site, kept)


def declared(annotation: Value) -> list[Value]:
    """The types of a union."""
    found = []
    for each in elements(annotation):
        if isinstance(each, Opaque) and type_name(each) in vocabulary("unions"):
            found += [kind for part in each.args for kind in declared(part)]
        else:
            found.append(each)
    return found


def _types(state: State, annotation: Value) -> set[Class | str]:
    """The program's classes, and built-in types by their JSON names. It is empty if there is any other."""
    found: set[Class | str] = set()
    for each in declared(annotation):
        if isinstance(each, Class) and not each.is_a("protocols"):
            takes_table = each.is_a("tables") or each.is_a("models") or state.language.members_are_items
            found |= {each, "object"} if takes_table else {each}
        elif name := state.language.types.get(type_name(each)):
            found.add(name)
        else:
            return set()
    return found


def _fits(value: Value, types: set[Class | str]) -> bool:
    if isinstance(value, Instance):
        return bool(value.base) or not types.isdisjoint(value.cls.lineage)
    return "array" in types if isinstance(value, Seq) else "object" in types or not isinstance(value, Map)
