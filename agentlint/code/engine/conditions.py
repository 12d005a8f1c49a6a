"""Path conditions: the facts that hold on every path to a point, some of which are disjunctions."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from functools import lru_cache
from typing import Any, NamedTuple

Known = frozenset[Hashable]
Values = dict[Hashable, Any]
NOTHING_KNOWN: Known = frozenset()
GUESSED = "<guessed>"
"""A fact: the way here leads through a method that was found by its name alone."""
_MAX_WEIGHT = 64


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
    distinct = set(cases)
    if len(distinct) <= 1:
        return distinct.pop() if distinct else NOTHING_KNOWN
    common = frozenset.intersection(*distinct)
    rest = frozenset(case - common for case in distinct)
    if NOTHING_KNOWN in rest:
        return common
    total = sum(map(weight, rest))
    return common if total > _MAX_WEIGHT else common | {Either(rest, total)}


def weight(known: Known) -> int:
    return sum(fact.weight if isinstance(fact, Either) else 1 for fact in known)


def entails(known: Known, wanted: Callable[[Any], bool], assumed: Values | None = None) -> bool:
    """Whether every possible path has a fact that is wanted. A path that contradicts itself is not possible."""
    values = _values(known, assumed)
    return values is None or any(
        all(entails(case, wanted, values) for case in fact.cases) if isinstance(fact, Either) else wanted(fact)
        for fact in known
    )


@lru_cache(maxsize=1024)
def possible(known: Known) -> bool:
    return not entails(known, lambda _: False)


def mentioned(known: Known, assumed: Values | None = None) -> Iterator[Any]:
    """The facts that hold on some possible path."""
    values = _values(known, assumed)
    for fact in known if values is not None else ():
        if isinstance(fact, Either):
            for case in fact.cases:
                yield from mentioned(case, values)
        else:
            yield fact


def _values(known: Known, assumed: Values | None) -> Values | None:
    values = dict(assumed or {})
    for fact in known:
        if isinstance(fact, Is) and values.setdefault(fact.subject, fact.value) != fact.value:
            return None
    return values
