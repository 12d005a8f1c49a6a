"""Tests of untrusted data. A test gives a boolean whose two values carry what each of them proves."""

import re
from functools import cache

from agentlint.code import ir
from agentlint.code.engine.choices import data_in, merge
from agentlint.code.engine.conditions import NOTHING_KNOWN, Is, Known, either, shared
from agentlint.code.engine.observations import Gate
from agentlint.code.engine.state import State
from agentlint.code.engine.values import Class, Const, Data, Map, Opaque, Picked, Seq, Text, Value
from agentlint.code.engine.views import alternatives, constant, elements, is_none, last_name, options, text, wording
from agentlint.code.taint.audit import is_displayed
from agentlint.code.taint.data import EACH, direct, field_name, transform
from agentlint.code.taint.shapes import Fits, Kind, Shape, is_fixed, is_list, tested
from agentlint.knowledge.code import guard_tests, vocabulary
from agentlint.model.schemas import ReplyCheck
from agentlint.syntax.patterns import admits_prose, as_searched

_QUOTE = re.compile("quot|verbatim|excerpt|evidence", re.IGNORECASE)
_SUMS = frozenset("0123456789+-*/%^.,() \teE")
_FIXED = {"enum": ...}


def gate(state: State, site: ir.Site, subjects: list[Data], shape: Shape) -> tuple[Known, Known]:
    """What is known when a check of the subjects passes, and when it fails."""
    check = Gate(site, subjects, state.context, shape.kind is Kind.LOOKUP)
    check.displayed = is_displayed(state.observed, subjects)
    state.seen |= {check}
    check.proves = shared(frozenset(Fits(each.key, shape) for each in subjects))
    return check.proves | {Is(check, True)}, frozenset({Is(check, False)})


def require(state: State, site: ir.Site, subjects: list[Data], shape: Shape, errors: str) -> None:
    """A check that raises when it fails. `errors` names the list of its exception's classes."""
    passed, failed = gate(state, site, subjects, shape)
    state.throw(state.language.errors(errors), failed)
    state.assume(passed)


def other_cases(subject: Value) -> list[Known]:
    """When the subject is not untrusted data, and so may pass any test."""
    return [given for each, given in options(subject) if not direct(each)]


@cache
def fixed_set(kind: Kind = Kind.TEST) -> Shape:
    """One shape for every such test, so that what each branch proves is seen to be the same."""
    return Shape(_FIXED, ir.NOWHERE, kind)


def equality(state: State, site: ir.Site, subject: Value, other: Value) -> Value | None:
    """`subject == other`, when the subject may be untrusted data and the other is not."""
    subjects = direct(subject)
    if not subjects:
        return None
    if others := data_in(other):
        same = [*subjects, *others] if any(each.origin is subjects[0].origin for each in others) else []
        return state.boolean(site, [tested(same, "same", [], True)], [NOTHING_KNOWN]) if same else None
    value = constant(other)
    passed, failed = gate(state, site, subjects, fixed_set(Kind.RUNTIME if value is None else Kind.TEST))
    if value is not None:
        passed |= {Is(each.key, value) for each in subjects}
        failed |= tested(subjects, "in", [value], False) if value in vocabulary("tested_marks") else NOTHING_KNOWN
    rest = [
        given
        for each, given in options(subject)
        if not direct(each) and (not isinstance(each, Const) or value is None or each.value == value)
    ]
    return state.boolean(site, [passed, *rest], [failed])


def membership(state: State, site: ir.Site, subject: Value, container: Value) -> Value | None:
    """`subject in container`, when either may be untrusted data."""
    subjects = (
        [data for each in subject.items for data in direct(each)] if isinstance(subject, Seq) else direct(subject)
    )
    if not subjects:
        is_mark = text(subject).strip().lower() in vocabulary("tested_marks") or isinstance(subject, (Opaque, Text))
        if is_mark and not isinstance(container, (Seq, Map)) and (texts := data_in(container)):
            true, false = (tested(texts, "contains", [wording(subject) or "{}"], outcome) for outcome in (True, False))
            return state.boolean(site, [true], [false])
        return None
    keys = [key for each in alternatives(container) for key in members(each)]
    if is_quote_check(state, site, subjects, container) or data_in(*keys):
        return None
    characters = set("".join(wording(key) or "?" for key in keys))
    if "0" in characters and "+" in characters and characters <= _SUMS:
        return state.boolean(site, [tested(subjects, "arithmetic", [], True)], [NOTHING_KNOWN])
    marks = [mark for mark in vocabulary("tested_marks") if any(mark in (text(key), *text(container)) for key in keys)]
    absent = tested(subjects, "in", sorted(marks), False) if marks else NOTHING_KNOWN
    if any(isinstance(each, (Const, Text)) and wording(each) for each in alternatives(container)):
        listed = tested(subjects if text(container) else [], "match", [f"[{re.escape(text(container))}]*$"], True)
        return state.boolean(site, [listed], [absent])
    if any(isinstance(each, Opaque) for each in alternatives(container)) and not state.script:
        state.observed.unresolved(site.span, "the set that model output is tested against is only known at run time")
    named = [constant(key) for key in keys]
    passed, failed = gate(state, site, subjects, fixed_set(Kind.RUNTIME if None in named else Kind.TEST))
    passed |= either(given for each, given in options(container) if members(each))
    if None not in named:
        passed |= either(frozenset(Is(each.key, name) for each in subjects) for name in named)
    rest = [given for each, given in options(subject) if not (direct(each) or isinstance(each, Seq) or is_none(each))]
    return state.boolean(site, [passed, *rest], [failed | absent])


def subset(state: State, site: ir.Site, part: Value, whole: Value) -> Value | None:
    """Whether every item of an untrusted list is in a collection. Of a table, only the keys would be."""
    subjects = direct(part) if type(whole) is Seq else []
    if not (subjects and all(is_list(each, state.known) for each in subjects)):
        return None
    return membership(state, site, transform(part, EACH, site), whole)


def members(container: Value) -> list[Value]:
    """What a test of membership compares with."""
    if isinstance(container, Map):
        return [*container.keys.values(), *(key or value for key, value in container.rest)]
    if isinstance(container, Class):
        return [each for each in container.attributes.values() if isinstance(each, Const) and each.member]
    return list(elements(container)) if isinstance(container, Seq) else [container]


def library_test(value: Opaque, outcome: bool) -> Known:
    """What the truth of a library's result shows, if a guard in the knowledge files names that test."""
    return outcome_of(value, outcome) if value.inputs and last_name(value) in guard_tests() else NOTHING_KNOWN


def outcome_of(call: Opaque, outcome: bool) -> Known:
    subjects = direct(call.parent.parent if call.parent and call.name.endswith("()") else call.parent) or data_in(
        *call.args[:1]
    )
    return tested(subjects, last_name(call), [wording(each) or "{}" for each in call.args], outcome)


def is_quote_check(state: State, site: ir.Site, subjects: list[Data], source: Value) -> bool:
    """Whether this is a search for a quoted passage in some text, which is then recorded."""
    quotes = [each for each in subjects if _QUOTE.search(field_name(each))]
    if quotes and not any(isinstance(each, (Const, Seq, Map)) for each in alternatives(source)):
        if not any(each.origin is quotes[0].origin for each in data_in(source)):
            state.observed.report(ReplyCheck(site.span, schemas=False, quotes=True))
        return True
    return False


def pattern_shape(site: ir.Site, pattern: str, method: str) -> Shape | None:
    """What a successful match proves: nothing, unless it spans the whole string."""
    whole = as_searched(pattern, method)
    return None if admits_prose(whole) else Shape({"type": "string", "pattern": whole}, site)


def look_up(state: State, site: ir.Site, table: Map, key: Value, default: Value | None) -> Value:
    """The entry under a key that may be untrusted data."""
    subjects, is_listed = direct(key), table.literal and not table.rest
    picks: Known = frozenset(Picked(each, is_listed) for each in subjects)
    passed, failed = gate(state, site, subjects, fixed_set(Kind.LOOKUP)) if is_listed else [NOTHING_KNOWN] * 2
    if default is None and passed:
        if not all(is_fixed(each, state.known) for each in subjects):
            state.throw(state.language.errors("missing_key"), failed)
        state.assume(passed)
    cases = [
        (value, picks | passed | {Is(each.key, name) for each in subjects}) for name, value in table.entries.items()
    ]
    cases += [(value, picks) for _, value in table.rest]
    return merge(site, [*cases, (default, failed)] if default else cases)
