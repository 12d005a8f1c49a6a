"""Applying a summary that was computed for placeholders to a caller's own arguments."""

from collections.abc import Hashable
from dataclasses import dataclass, field
from itertools import islice
from typing import cast

from agentlint.code.caches import remembers
from agentlint.code.engine.choices import data_in, inputs_of, is_service, merge, mixed, one_of, picks_in, plainest
from agentlint.code.engine.conditions import NOTHING_KNOWN, Either, Is, Known, both, either, shared
from agentlint.code.engine.observations import Gate, Key
from agentlint.code.engine.outlines import is_distinct
from agentlint.code.engine.values import (
    Choice,
    Data,
    External,
    Instance,
    Map,
    Opaque,
    Picked,
    Seq,
    Text,
    Unknown,
    Value,
    fields_of,
    order,
    parts,
)
from agentlint.code.engine.views import alternatives, options, options_where
from agentlint.code.taint.data import Step, direct, transform_by
from agentlint.code.taint.shapes import Fits, Tested, simplest

_MAX_ALTERNATIVES = 4
_NO_CHANGE: list[tuple[Key, Key]] = [((), ())]
_DEPTH = 3
_LARGE = 40
"""A call that copies more values than this makes later ones go less deep."""


@dataclass(slots=True)
class Template:
    """What all the callers of one summary learn of its values."""

    objects: dict[Value, int] = field(default_factory=dict)
    """The objects that were made to stand for arguments, each with the position of its argument."""
    fields: dict[Data, set[Hashable]] = field(default_factory=dict)
    """The fields that were tainted in the records for which each placeholder stands."""
    depth: int = _DEPTH
    """What lies deeper than this becomes an unknown value with its taint. It falls while the values are large."""
    affected: dict[Value | Known, bool] = field(default_factory=dict)
    """Which values hold one of those objects, or a placeholder."""
    contents: dict[Value, list[Data]] = field(default_factory=dict)
    """The untrusted data in each value that lies too deep."""

    @property
    def is_large(self) -> bool:
        return self.depth < _DEPTH


class Substitution:
    """Puts a caller's arguments in the place of a summary's placeholders."""

    def __init__(self, placeholders: dict[int, Data], arguments: list[Value], template: Template) -> None:
        pairs = [(each, arguments[at]) for at, each in placeholders.items()]
        self._arguments = arguments
        self._pairs, self._template, self._affected = pairs, template, template.affected
        self._keys = [(each.key, actual.key) for each, actual in pairs if type(actual) is Data]
        self._others = [
            (each.key, data.key) for each, actual in pairs if type(actual) is not Data for data in direct(actual)
        ][:_MAX_ALTERNATIVES]
        """What is proved of an argument that may be one of several pieces of data is proved of whichever it is."""
        self._values: dict[Value, Value] = {}
        self._known: dict[Known, Known] = {}
        self._contents: dict[Value, Value] = {}
        self._members: dict[Hashable, Value] = {}

    def outward(self, known: Known) -> Known:
        if known and known not in self._known:
            if self._speaks_of(known):
                ways = [[*self._keys, each] for each in self._others] or [self._keys]
                facts = NOTHING_KNOWN.union(*[renamed(known, each) for each in ways])
                self._known[known] = shared(self._with_own_picks(simplest(facts)))
            else:
                self._known[known] = _without_outcomes(known) if self._keys or self._others else simplest(known)
        return self._known.get(known, known)

    def _with_own_picks(self, known: Known) -> Known:
        """What a placeholder picked, the caller's own data has picked, if it passes any."""
        picks = picks_in(known)
        given = sorted((each for each in picks if self._is_placeholder(each.by.key)), key=lambda each: order(each.by))
        own = [Picked(data, each.listed) for each in given for data in direct(self._actual(each.by))]
        return (known - picks) | plainest(picks.difference(given).union(own)) if given else known

    def __call__(self, value: Value) -> Value:
        if self._pairs and type(value) is Choice and any(given for _, given in value.options):
            return self._substituted(value, self._template.depth)
        return self._part(value, self._template.depth)

    def _part(self, value: Value, depth: int) -> Value:
        if (at := self._template.objects.get(value)) is not None:
            return self._passed(value, self._arguments[at])
        if not self._is_affected(value):
            return value
        if value not in self._values:
            self._values[value] = value
            self._values[value] = self._substituted(value, depth)
        return self._values[value]

    def _passed(self, stand_in: Value, argument: Value) -> Value:
        """An object that the function only hands on is the caller's own."""
        if type(stand_in) is not Instance:
            alike = options_where(argument, lambda each: type(each) is type(stand_in))
            return merge(argument.site, alike) if alike else Unknown(argument.site, "?", inputs=inputs_of(argument))
        found = [(each, given) for each, given in options(argument) if type(each) is Instance]
        # Any other class with methods has a summary of its own, or is one that the function may have turned away.
        if not found or any(each.cls is not stand_in.cls for each, _ in found):
            found = [(stand_in, NOTHING_KNOWN), *((each, given) for each, given in found if not each.cls.has_methods)]
        return merge(argument.site, found)

    def finish(self) -> int:
        """How much it has worked out."""
        if len(self._values) > _LARGE:
            self._template.depth = max(self._template.depth - 1, 1)
        return len(self._values) + sum(map(len, self._known.values()))

    def _is_affected(self, value: Value) -> bool:
        if type(value) is Data:
            return self._is_placeholder(value.key)
        if value in self._template.objects:
            return True
        if value not in self._affected:
            self._affected[value] = False
            if type(value) is Choice:
                self._affected[value] = any(
                    self._is_affected(each) or self._speaks_of(given) for each, given in value.options
                )
            elif not (is_distinct(value) or is_service(value)):
                inner = () if not value.tainted else value.inputs if isinstance(value, Opaque) else parts(value)
                base = [value.base] if type(value) is Instance and value.base else []
                self._affected[value] = any(map(self._is_affected, (*inner, *base)))
        return self._affected[value]

    def _is_placeholder(self, key: Key) -> bool:
        return True in [key[: len(each.key)] == each.key for each, _ in self._pairs]

    def _speaks_of(self, known: Known) -> bool:
        """Whether a condition is about a placeholder."""
        if known and known not in self._affected:
            self._affected[known] = any(
                any(map(self._speaks_of, fact.cases))
                if type(fact) is Either
                else any(map(self._is_placeholder, _keys(fact)))
                for fact in known
            )
        return bool(known) and self._affected[known]

    def _substituted(self, value: Value, depth: int) -> Value:
        site = value.site

        def inner(part: Value) -> Value:
            return self._part(part, depth - 1)

        match value:
            case Data():
                return self._actual(value)
            case _ if depth <= 0:
                return self._cut(value)
            case Choice():
                return merge(site, [(self._part(each, depth), self.outward(given)) for each, given in value.options])
            case Opaque():
                return value.holding(inputs_of(*[self._part(each, depth) for each in value.inputs]))
            case Text():
                return Text(site, tuple(map(inner, value.parts)))
            case Seq():
                return Seq(site, [*map(inner, value.items)], value.frozen, value.exact)
            case Map():
                entries = {key: inner(each) for key, each in value.entries.items()}
                rest = [(key and inner(key), inner(each)) for key, each in value.rest]
                return Map(site, entries, dict(value.keys), rest, value.literal)
            case Instance():
                fields = {name: inner(each) for name, each in value.attributes.items()}
                base = value.base and self._part(value.base, depth)
                return Instance(site, value.cls, fields, cast("External | None", base))
        return value

    def _cut(self, value: Value) -> Value:
        if value not in self._template.contents:
            self._template.contents[value] = data_in(*inputs_of(value))
        found = (data for each in self._template.contents[value] for data in data_in(self._actual(each)))
        unknown = Unknown(value.site, "?", inputs=tuple(map(mixed, islice(found, 1))))
        kept = [(each, self.outward(given)) for each, given in options(value) if not self._is_affected(each)]
        return merge(value.site, [*kept, (unknown, NOTHING_KNOWN)])

    def _actual(self, data: Data) -> Value:
        for placeholder, actual in self._pairs:
            if data.key[: len(placeholder.key)] == placeholder.key:
                steps = data.path[len(placeholder.path) :]
                if steps and type(steps[0]) is Step and steps[0].name == "member":
                    actual = self._member(placeholder, actual, steps[0].detail)
                if not actual.tainted:
                    return Unknown(data.site, "?")
                steps = tuple(e for e in steps if getattr(e, "name", "") != "member")
                if not (type(actual) is Data or (type(actual) is Text and not steps)):
                    if actual not in self._contents:
                        self._contents[actual] = one_of(data.site, inputs_of(actual))
                    contents = transform_by(self._contents[actual], steps, data.site)
                    is_unseen = all(isinstance(each, Opaque) for each in alternatives(actual) if each.tainted)
                    return Unknown(data.site, "?", inputs=(contents,)) if is_unseen else contents
                return transform_by(actual, steps, data.site)
        return data

    def _member(self, placeholder: Data, argument: Value, name: Hashable) -> Value:
        """The data in one field of a record, or of those in a list, and in any that the summary took for clean."""
        if (placeholder, name) not in self._members:
            others, found = self._template.fields[placeholder] - {name}, []
            for whole, given in options(argument):
                for each, more in (
                    e for item in (whole.items if type(whole) is Seq else [whole]) for e in options(item)
                ):
                    named = fields_of(each)
                    held = [part for key, part in named.items() if key not in others] + [*parts(each)][len(named) :]
                    found += [(part, both(given, more)) for part in (held if named else [each]) if part.tainted]
            self._members[placeholder, name] = merge(argument.site, found)
        return self._members[placeholder, name]


def _keys(fact: Hashable) -> list[Key]:
    """The untrusted data that a fact is about."""
    if isinstance(fact, (Fits, Tested)):
        return [fact.key]
    if type(fact) is Picked:
        return [fact.by.key]
    subject = fact.subject if type(fact) is Is else None
    if type(subject) is Gate:
        return [each.key for each in subject.subjects]
    return [subject] if isinstance(subject, tuple) else []


@remembers(1 << 12)
def _starts(fact: Either) -> frozenset[Key]:
    """The keys that a disjunction speaks of, with all that those are made from."""
    parts = [each for case in fact.cases for each in case]
    keys = [key for each in parts for key in _keys(each)]
    inner = (_starts(each) for each in parts if type(each) is Either)
    return frozenset(key[:size] for key in keys for size in range(1, len(key) + 1)).union(*inner)


@remembers(1 << 12)
def _renamed_cases(fact: Either, pairs: tuple[tuple[Key, Key], ...]) -> Known:
    return either(renamed(case, [*pairs] or _NO_CHANGE) for case in fact.cases)


@remembers(1 << 12)
def _without_outcomes(known: Known) -> Known:
    return known if (kept := simplest(renamed(known, _NO_CHANGE))) == known else kept


def renamed(known: Known, pairs: list[tuple[Key, Key]]) -> Known:
    def rename(key: Key) -> Key:
        for old, new in pairs:
            if key[: len(old)] == old:
                return new + key[len(old) :]
        return key

    facts: set[Hashable] = set()
    for fact in known if pairs else ():
        if type(fact) is Either:
            starts = _starts(fact)
            facts |= _renamed_cases(fact, tuple(each for each in pairs if each[0] in starts))
        elif isinstance(fact, (Fits, Tested)):
            facts.add(fact if (key := rename(fact.key)) is fact.key else fact._replace(key=key))
        elif type(fact) is Is and isinstance(fact.subject, tuple):
            facts.add(Is(rename(fact.subject), fact.value))
        elif type(fact) is not Is:  # A gate's outcome for one caller says nothing of that for another.
            facts.add(fact)
    return frozenset(facts) if pairs else known
