"""Applying a summary that was computed for placeholders to a caller's own arguments."""

from collections.abc import Hashable
from dataclasses import replace
from functools import lru_cache

from agentlint.code.engine.choices import data_in, inputs_of, is_service, merge, mixed, one_of
from agentlint.code.engine.conditions import Either, Is, Known, either
from agentlint.code.engine.observations import Key
from agentlint.code.engine.outlines import is_distinct
from agentlint.code.engine.values import Choice, Data, Instance, Map, Opaque, Seq, Text, Unknown, Value, parts
from agentlint.code.engine.views import alternatives
from agentlint.code.taint.data import direct, transform_by
from agentlint.code.taint.gates import fixed_set
from agentlint.code.taint.shapes import Fits, Tested, simplest

_DEPTH = 3
_MAX_ALTERNATIVES = 4


class Substitution:
    """Puts a caller's arguments in the place of a summary's placeholders."""

    def __init__(self, pairs: list[tuple[Data, Value]], affected: dict[Value, bool]) -> None:
        """`affected` remembers, for all the callers of one summary, which of its values hold a placeholder."""
        self.pairs = pairs
        self._affected = affected
        self._keys = [(each.key, actual.key) for each, actual in pairs if isinstance(actual, Data)]
        self._others = [
            (each.key, data.key) for each, actual in pairs if not isinstance(actual, Data) for data in direct(actual)
        ][:_MAX_ALTERNATIVES]
        """What is proved of an argument that may be one of several pieces of data is proved of whichever it is."""
        self._values: dict[Value, Value] = {}
        self._known: dict[Known, Known] = {}
        self._contents: dict[Value, Value] = {}

    def inward(self, known: Known) -> Known:
        """What the caller knows of its arguments, said of the placeholders too. A trusted one passes any guard."""
        trusted = (Fits(each.key, fixed_set()) for each, actual in self.pairs if not actual.tainted)
        return known.union(trusted, renamed(known, [(actual, each) for each, actual in self._keys]))

    def outward(self, known: Known) -> Known:
        if known and known not in self._known:
            each_way = [renamed(known, [*self._keys, other]) for other in self._others] or [renamed(known, self._keys)]
            self._known[known] = simplest(frozenset().union(*each_way))
        return self._known.get(known, known)

    def __call__(self, value: Value, depth: int = _DEPTH) -> Value:
        if not (self.pairs and self._is_affected(value)):
            return value
        if value not in self._values:
            self._values[value] = value
            self._values[value] = self._substituted(value, depth)
        return self._values[value]

    def forget(self) -> int:
        """Drop what was worked out for one call, and give its size. The call graph keeps only the pairs."""
        size = len(self._values) + sum(map(len, self._known.values()))
        self._values, self._known, self._contents = {}, {}, {}
        return size

    def _is_affected(self, value: Value) -> bool:
        if isinstance(value, Data):
            return any(value.key[: len(each.key)] == each.key for each, _ in self.pairs)
        if not (value.tainted or isinstance(value, Choice)) or is_distinct(value) or is_service(value):
            return False
        if value not in self._affected:
            self._affected[value] = isinstance(value, Choice) and any(given for _, given in value.options)
            inner = value.inputs if isinstance(value, Opaque) else parts(value) or alternatives(value)
            self._affected[value] = self._affected[value] or any(map(self._is_affected, inner))
        return self._affected[value]

    def _substituted(self, value: Value, depth: int) -> Value:
        site = value.site

        def inner(part: Value) -> Value:
            return self(part, depth - 1)

        match value:
            case Data():
                return self._actual(value)
            case Choice():
                return merge(site, [(self(each, depth), self.outward(given)) for each, given in value.options])
            case Opaque():
                return replace(value, inputs=inputs_of(*map(inner, value.inputs)))
            case _ if depth <= 0:
                return Unknown(site, "?", inputs=tuple(map(mixed, data_in(*map(inner, inputs_of(value)))[:1])))
            case Text():
                return Text(site, tuple(map(inner, value.parts)))
            case Seq():
                return Seq(site, [*map(inner, value.items)], value.frozen, value.exact)
            case Map():
                entries = {key: inner(each) for key, each in value.entries.items()}
                rest = [(key and inner(key), inner(each)) for key, each in value.rest]
                return Map(site, entries, dict(value.keys), rest, value.literal)
            case Instance():
                return Instance(
                    site, value.cls, {name: inner(each) for name, each in value.attributes.items()}, value.base
                )
        return value

    def _actual(self, data: Data) -> Value:
        for placeholder, actual in self.pairs:
            if data.key[: len(placeholder.key)] == placeholder.key:
                if not actual.tainted:
                    return Unknown(data.site, "?")
                steps = tuple(e for e in data.path[len(placeholder.path) :] if getattr(e, "name", "") != "member")
                if not (isinstance(actual, Data) or (isinstance(actual, Text) and not steps)):
                    if actual not in self._contents:
                        self._contents[actual] = one_of(data.site, inputs_of(actual))
                    contents = transform_by(self._contents[actual], steps, data.site)
                    is_unseen = all(isinstance(each, Opaque) for each in alternatives(actual) if each.tainted)
                    return Unknown(data.site, "?", inputs=(contents,)) if is_unseen else contents
                return transform_by(actual, steps, data.site)
        return data


@lru_cache(1 << 12)
def _starts(fact: Either) -> frozenset[Key]:
    """The keys that a disjunction speaks of, with all that those are made from."""
    parts = [each for case in fact.cases for each in case]
    keys = [each.key for each in parts if isinstance(each, Fits | Tested)]
    keys += [each.subject for each in parts if isinstance(each, Is) and isinstance(each.subject, tuple)]
    inner = (_starts(each) for each in parts if isinstance(each, Either))
    return frozenset(key[:size] for key in keys for size in range(1, len(key) + 1)).union(*inner)


@lru_cache(1 << 12)
def _renamed_cases(fact: Either, pairs: tuple[tuple[Key, Key], ...]) -> Known:
    return either(renamed(case, [*pairs] or [((), ())]) for case in fact.cases)


def renamed(known: Known, pairs: list[tuple[Key, Key]]) -> Known:
    def rename(key: Key) -> Key:
        return next(((*new, *key[len(old) :]) for old, new in pairs if key[: len(old)] == old), key)

    facts: set[Hashable] = set()
    for fact in known if pairs else ():
        if isinstance(fact, Either):
            starts = _starts(fact)
            facts |= _renamed_cases(fact, tuple(each for each in pairs if each[0] in starts))
        elif isinstance(fact, Fits | Tested):
            facts.add(fact._replace(key=rename(fact.key)))
        elif isinstance(fact, Is) and isinstance(fact.subject, tuple):
            facts.add(Is(rename(fact.subject), fact.value))
        elif not isinstance(fact, Is):  # A gate's outcome for one caller says nothing of that for another.
            facts.add(fact)
    return frozenset(facts) if pairs else known
