"""Reading abstract values."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeGuard

from agentlint.code.engine.conditions import NOTHING_KNOWN, Known, either
from agentlint.code.engine.values import Choice, Const, Opaque, Option, Seq, Text, Value
from agentlint.knowledge.code import has_role


def options(value: Value) -> tuple[Option, ...]:
    return value.options if type(value) is Choice else ((value, NOTHING_KNOWN),)


def options_where(value: Value, keeps: Callable[[Value], object]) -> list[Option]:
    return [each for each in options(value) if keeps(each[0])]


def any_given(cases: Sequence[Option]) -> Known:
    """What is known when the value is one of these."""
    return cases[0][1] if len(cases) == 1 else either([given for _, given in cases])


def alternatives(value: Value | None) -> list[Value]:
    """Each thing that the value may be."""
    if type(value) is Choice:
        return [each for each, _ in value.options]
    return [value] if value else []


def elements(value: Value | None) -> Iterator[Value]:
    """Each thing that a list may hold. What is not a list stands for itself, and null for nothing."""
    for each in alternatives(value):
        if type(each) is Seq:
            for item in each.items:
                yield from alternatives(item)
        elif not is_none(each):
            yield each


def is_none(value: Value | None) -> bool:
    return type(value) is Const and value.value is None


def constant(value: Value | None) -> Any:
    """The value of a constant; otherwise None."""
    if type(value) is Choice and len(value.options) == 1:
        value = value.options[0][0]
    return value.value if type(value) is Const else None


def text(value: Value | None) -> str:
    """The value of a constant string; otherwise empty."""
    found = constant(value)
    return found if isinstance(found, str) else ""


def wording(value: Value | None) -> str:
    """The constant parts of a string, with `{}` for each of the others."""
    if type(value) is Text:
        return "".join(str(part.value) if type(part) is Const else "{}" for part in value.parts)
    if type(value) is Choice:
        return "\n".join(map(wording, alternatives(value)))
    return text(value)


def last_name(value: Value | None) -> str:
    """`tool` for `pkg.tool`, `pkg.tool(...)` and `pkg.tool(...)(...)` alike."""
    return value.name.rstrip("()").rpartition(".")[2] if isinstance(value, Opaque) else ""


def type_name(value: Value | None) -> str:
    """Likewise, without type arguments: `Literal` for `typing.Literal[...]`."""
    return last_name(value).rstrip("[]()")


def is_a(value: Value | None, role: str) -> TypeGuard[Opaque]:
    """Whether it is a library's value whose name the knowledge files list under `role`."""
    return isinstance(value, Opaque) and has_role(value.name, role)
