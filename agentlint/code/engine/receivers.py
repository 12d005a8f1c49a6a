"""Choices of objects that a member is taken from, or a method is called on."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, replace

from agentlint.code.engine.choices import MANY
from agentlint.code.engine.library import describes_itself
from agentlint.code.engine.values import Choice, Function, Instance, Option, Unknown, Value
from agentlint.code.engine.views import alternatives, any_given, constant, is_none

_FEW = 6
"""No more objects than this are called one by one, which keeps each with its own overrides."""


@dataclass(eq=False, slots=True, repr=False)
class Group(Value):
    """Objects that share a method, which is bound to them all."""

    method: Function


def with_member(value: Choice, name: str) -> Choice:
    """The options that a member is taken from.

    The unknown that stands for objects which widening dropped counts only for the constants that those may have held.
    """
    cases = [each for each in value.options if not is_none(each[0])]
    if any(map(_is_filler, cases)):
        members = [each.attributes.get(name) or each.cls.find(name) for each, _ in cases if type(each) is Instance]
        if members and all(members) and all(constant(e) is None for each in members for e in alternatives(each)):
            cases = [each for each in cases if not _is_filler(each)]
    return value if len(cases) == len(value.options) else Choice(value.site, tuple(cases))


def _is_filler(option: Option) -> bool:
    return type(each := option[0]) is Unknown and each.name == MANY and not each.inputs


def grouped(value: Choice, name: str, is_costly: Callable[[Function], bool]) -> Choice:
    """The choice, with one option for the objects that share a costly method. A tool keeps its own."""
    groups: defaultdict[Function, list[Option]] = defaultdict(list)
    for option in value.options if len(value.options) > _FEW else ():
        if type(each := option[0]) is Instance and name not in each.attributes:
            method = each.cls.find(name)
            if type(method) is Function and method.code.kind == "plain" and is_costly(method):
                groups[method] += [] if describes_itself(each.cls) else [option]
    for method, group in groups.items():
        if len(group) > _FEW:
            shared = Group(value.site, replace(method, bound=(Choice(value.site, tuple(group)),)))
            others = (each for each in value.options if each not in group)
            value = Choice(value.site, (*others, (shared, any_given(group))))
    return value
