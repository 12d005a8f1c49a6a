"""Reading library calls and their arguments."""

from collections.abc import Hashable, Iterator
from typing import TypeGuard

from agentlint.code.engine.values import Choice, Const, External, Instance, Map, Opaque, Seq, Value
from agentlint.code.engine.views import alternatives, elements, is_none, last_name, text
from agentlint.knowledge.code import camel_case

_SHAPE_DEPTH = 5


def comes_from(value: Value | None, package: str) -> TypeGuard[External]:
    """`langchain` takes in `langchain_core` and its like."""
    return isinstance(value, External) and value.name.startswith((f"{package}.", f"{package}_"))


def is_call(value: Value | None, package: str, *names: str) -> TypeGuard[External]:
    """Whether it is the result of one of a package's functions, classes or methods, wherever that is exported."""
    return comes_from(value, package) and value.name.endswith("()") and last_name(value) in names


def methods(owner: Opaque, *names: str) -> list[Opaque]:
    """The later calls of these methods, those chained on a method's result included."""
    found, pending = [], [owner]
    for each in pending:
        direct = [call for call in each.calls if call.callee == f"{each.name}.{last_name(call)}"]
        found += [call for call in direct if last_name(call) in names]
        pending += direct
    return found


def option(owner: Value | None, keyword: str, position: int | None = None) -> Value | None:
    """A setting of an object or a dict: as last assigned, or else as it was constructed."""
    if isinstance(owner, Map):
        return owner.entries.get(keyword) or owner.entries.get(camel_case(keyword))
    if isinstance(owner, Instance):
        return owner.attributes.get(keyword) or owner.cls.find(keyword) or option(owner.base, keyword, position)
    if not isinstance(owner, Opaque):
        return None
    found = (
        owner.attributes.get(keyword) or owner.attributes.get(camel_case(keyword)) or owner.argument(keyword, position)
    )
    if found is None and owner.name.endswith("()()"):
        return option(owner.parent, keyword)
    if found is None and owner.name == "dataclasses.replace()" and owner.args:
        return option(owner.args[0], keyword)
    return found


def listed(owner: Value, keyword: str, position: int | None = None) -> list[Value]:
    """A list setting, followed by whatever is added to it later."""
    found = [option(owner, keyword, position)]
    if isinstance(owner, Opaque):
        adders = {f"{owner.name}.{keyword}.{verb}()" for verb in ("append", "extend", "insert")}
        found += [call.args[-1] for call in owner.calls if call.name in adders and call.args]
        if keyword in owner.attributes:
            found.append(owner.argument(keyword, position))
    return [each for each in found if each and not is_none(each)]


def items(owner: Value, keyword: str, position: int | None = None) -> Iterator[Value]:
    for each in listed(owner, keyword, position):
        yield from elements(each)


def strings(value: Value | None) -> list[str] | None:
    """The items of a list of constant strings. None when it is anything else."""
    found = [text(each) for each in elements(value)]
    return found if all(found) and value and all(isinstance(each, Seq) for each in alternatives(value)) else None


def may_be_true(value: Value | None) -> bool:
    return any(not isinstance(each, Const) or each.value for each in alternatives(value))


def shape(value: Value | None) -> Hashable:
    """Equal for two evaluations of the same code that built the same thing."""
    marks: list[Hashable] = []
    layer = [value] if value else []
    for _ in range(_SHAPE_DEPTH):
        marks += [repr(each.value) if isinstance(each, Const) else each.site for each in layer]
        layer = list(dict.fromkeys(part for each in layer for part in _parts(each)))
    return tuple(marks)


def _parts(value: Value) -> list[Value]:
    if isinstance(value, Seq | Choice):
        return list(elements(value))
    if isinstance(value, Map):
        return list(value.entries.values())
    return [*value.args, *value.kwargs.values()] if isinstance(value, External) else []
