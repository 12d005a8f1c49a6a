"""Path conditions: the facts that hold on every path to a point, some of which are disjunctions."""

from collections.abc import Callable, Hashable, Iterable
from typing import Any, NamedTuple

from agentlint.code.caches import remembers

Known = frozenset[Hashable]
Values = dict[Hashable, Any]
NOTHING_KNOWN: Known = frozenset()
GUESSED = "<guessed>"
"""A fact: the way here leads through a method that was found by its name alone."""
_MAX_WEIGHT = 64
_REMEMBERED = 1 << 10


class Is(NamedTuple):
    """The subject has this value, and so no other."""

    subject: Hashable
    value: Any


class Unset(NamedTuple):
    """A setting that is tested here, and that the model does not control, is off or empty."""

    site: Hashable


class Either(NamedTuple):
    """At least one of these conditions holds."""

    cases: frozenset[Known]
    weight: int


def either(cases: Iterable[Known]) -> Known:
    """What is known when one of the cases holds. Forgetting is always safe, so a huge formula is dropped."""
    distinct = frozenset(cases)
    if len(distinct) == 1:
        return next(iter(distinct))
    return _disjunction(distinct) if distinct and NOTHING_KNOWN not in distinct else NOTHING_KNOWN


@remembers(_REMEMBERED)
def _disjunction(cases: frozenset[Known]) -> Known:
    common = shared(frozenset.intersection(*cases))
    if common in cases:
        return common
    rest = frozenset([shared(case - common) for case in cases])
    total = sum(map(weight, rest))
    return common if total > _MAX_WEIGHT else both(common, frozenset([Either(rest, total)]))


@remembers(_REMEMBERED)
def both(first: Known, second: Known) -> Known:
    return first if second <= first else second if first <= second else shared(first | second)


@remembers(_REMEMBERED << 2)
def shared(known: Known) -> Known:
    """An equal condition that was made earlier. Conditions are large, and many values and calls hold the same one."""
    return known or NOTHING_KNOWN


@remembers(_REMEMBERED)
def weight(known: Known) -> int:
    return len(known) + sum([fact.weight - 1 for fact in known if type(fact) is Either])


def entails(known: Known, wanted: Callable[[Any], bool], assumed: Values | None = None) -> bool:
    """Whether every possible path has a fact that is wanted. A path that contradicts itself is not possible."""
    values = _values(known, assumed)
    return values is None or any(
        all(entails(case, wanted, values) for case in fact.cases) if type(fact) is Either else wanted(fact)
        for fact in known
    )


@remembers(_REMEMBERED)
def possible(known: Known) -> bool:
    return not entails(known, lambda _: False)


@remembers(_REMEMBERED >> 4)
def mentioned(known: Known) -> list[Any]:
    """The facts that hold on some possible path."""
    found: dict[Hashable, None] = {}
    pending: list[tuple[Known, Values | None]] = [(known, None)]
    for facts, assumed in pending:
        values = _values(facts, assumed)
        for fact in facts if values is not None else ():
            if type(fact) is Either:
                pending += [(case, values) for case in fact.cases]
            else:
                found[fact] = None
    return list(found)


def _values(known: Known, assumed: Values | None) -> Values | None:
    values = dict(assumed or {})
    for fact in known:
        if type(fact) is Is and values.setdefault(fact.subject, fact.value) != fact.value:
            return None
    return values
