"""Tests of model output. A test gives a boolean whose two values carry what each of them proves."""

import re
from collections.abc import Iterable
from typing import Literal

from agentlint.code.python import ir
from agentlint.code.python.choices import Picked, data_in, merge
from agentlint.code.python.conditions import NOTHING_KNOWN, Is, Known, either
from agentlint.code.python.machine import Machine
from agentlint.code.python.taint.data import direct, field_name
from agentlint.code.python.taint.shapes import Arithmetic, Fits, Inert, Kind, Shape, Starts, is_fixed, stem, uncased
from agentlint.code.python.trace import Gate, Record
from agentlint.code.python.values import (
    Class,
    Const,
    Data,
    Map,
    Opaque,
    Option,
    Seq,
    Text,
    Value,
    alternatives,
    constant,
    elements,
    options,
    wording,
)
from agentlint.model.schemas import ReplyCheck
from agentlint.syntax.patterns import admits_prose

_QUOTE = re.compile("quot|verbatim|excerpt|evidence", re.IGNORECASE)
_SUMS = frozenset("0123456789+-*/%^.,() \teE")
_PREFIXES: dict[Literal["host", "select"], re.Pattern[str]] = {
    "host": re.compile(r"https?://[^/]+/"),
    "select": re.compile(r"(?i)select|with|show|describe|explain|pragma"),
}
_FIXED = {"enum": ...}


def gate(m: Machine, site: ir.Site, subjects: list[Data], shape: Shape | None) -> tuple[Known, Known]:
    """What is known when a check of the subjects passes, and when it fails."""
    check = Gate(site, subjects if shape else [], m.trace.tick(), frozenset(f for f in m.known if isinstance(f, Is)))
    check.recorded = any(isinstance(fact, Record) and fact.shows(subjects) for fact in m.known)
    check.displayed = m.trace.has_displayed(subjects)
    m.seen |= {check}
    fits = [Fits(each.key, shape) for each in subjects] if shape else []
    return frozenset({Is(check, True), *fits}), frozenset({Is(check, False)})


def require(m: Machine, site: ir.Site, subjects: list[Data], shape: Shape, errors: tuple[str, ...]) -> None:
    """A check that raises when it fails."""
    passed, failed = gate(m, site, subjects, shape)
    m.throw(errors, failed)
    m.assume(passed)


def verdict(m: Machine, site: ir.Site, subject: Value, shape: Shape, also: Known = NOTHING_KNOWN) -> Value:
    passed, failed = gate(m, site, direct(subject), shape)
    others = [given for each, given in options(subject) if not direct(each)]
    return m.boolean(site, [passed, *others], [failed | also])


def fixed_set(site: ir.Site, kind: Kind = Kind.TEST) -> Shape:
    return Shape(_FIXED, site, kind)


def equality(m: Machine, site: ir.Site, subject: Value, other: Value) -> Value | None:
    """`subject == other`, when the subject may be model output and the other is not."""
    subjects = direct(subject)
    if not subjects or data_in(other):
        return None
    value = constant(other)
    passed, failed = gate(m, site, subjects, fixed_set(site, Kind.RUNTIME if value is None else Kind.TEST))
    if value is not None:
        passed |= {Is(each.key, value) for each in subjects}
    rest = [
        given
        for each, given in options(subject)
        if not direct(each) and (not isinstance(each, Const) or value is None or each.value == value)
    ]
    return m.boolean(site, [passed, *rest], [failed])


def membership(m: Machine, site: ir.Site, subject: Value, container: Value) -> Value | None:
    """`subject in container`, when the subject may be model output."""
    subjects = (
        [data for each in subject.items for data in direct(each)] if isinstance(subject, Seq) else direct(subject)
    )
    if not subjects:
        return None
    if note_quote_check(m, site, subjects, container):
        return None
    keys = [key for each in alternatives(container) for key in members(each)]
    if data_in(*keys):
        return None
    inert = formula_test(subjects, keys)
    characters = set("".join(wording(key) or "?" for key in keys))
    if "0" in characters and "+" in characters and characters <= _SUMS:
        return m.boolean(site, [frozenset(Arithmetic(each.key) for each in subjects)], [NOTHING_KNOWN])
    if any(isinstance(each, Const | Text) and wording(each) for each in alternatives(container)):
        return m.boolean(site, [NOTHING_KNOWN], [inert])
    if any(isinstance(each, Opaque) for each in alternatives(container)):
        m.trace.unresolved(site.span, "the set that model output is tested against is only known at run time")
    named = [constant(key) for key in keys]
    passed, failed = gate(m, site, subjects, fixed_set(site, Kind.RUNTIME if None in named else Kind.TEST))
    passed |= either(given for each, given in options(container) if members(each))
    if None not in named:
        passed |= either(frozenset(Is(each.key, name) for each in subjects) for name in named)
    rest = [
        given
        for each, given in options(subject)
        if not direct(each) and not isinstance(each, Seq) and not (isinstance(each, Const) and each.value is None)
    ]
    return m.boolean(site, [passed, *rest], [failed | inert])


def members(container: Value) -> list[Value]:
    """What `in` compares with."""
    if isinstance(container, Map):
        return [*container.keys.values(), *(key or value for key, value in container.rest)]
    if isinstance(container, Class):
        return [each for each in container.attributes.values() if isinstance(each, Const) and each.member]
    return list(elements(container)) if isinstance(container, Seq) else [container]


def formula_test(subjects: list[Data], starts: Iterable[Value]) -> Known:
    """What is known when the subjects start with none of these."""
    characters = "".join(str(constant(each)) for each in starts)
    return frozenset(Inert(stem(each.key)) for each in subjects) if "=" in characters else NOTHING_KNOWN


def prefix_test(subjects: list[Data], starts: Iterable[Value]) -> Known:
    """What is known when the subjects start with one of these."""
    texts = [wording(each) for each in starts]
    kinds = [kind for kind, pattern in _PREFIXES.items() if all(map(pattern.match, texts))]
    return frozenset(Starts(uncased(each.key), kind) for each in subjects for kind in kinds if texts)


def note_quote_check(m: Machine, site: ir.Site, subjects: list[Data], text: Value) -> bool:
    """Record a search for a quoted passage in some text."""
    quotes = [each for each in subjects if _QUOTE.search(field_name(each))]
    if quotes and not any(isinstance(each, Const | Seq | Map) for each in alternatives(text)):
        if not any(each.origin is quotes[0].origin for each in data_in(text)):
            m.trace.report(ReplyCheck(site.span, schemas=False, quotes=True))
        return True
    return False


def pattern_shape(site: ir.Site, pattern: str, method: str) -> Shape | None:
    """What a successful match proves: nothing, unless it spans the whole string."""
    whole = f"^(?:{pattern})$" if method == "fullmatch" else f"^{pattern}" if method == "match" else pattern
    return None if admits_prose(whole) else Shape({"type": "string", "pattern": whole}, site)


def look_up(m: Machine, site: ir.Site, table: Map, key: Value, default: Value | None) -> Value:
    """`table[key]`, or with a default `table.get(key)`, for a key that may be model output."""
    subjects = direct(key)
    picks: Known = frozenset(Picked(each, table.literal and not table.rest) for each in subjects)
    passed = failed = NOTHING_KNOWN
    if table.literal and not table.rest:
        if all(is_fixed(each, m.known) for each in subjects):
            passed = frozenset(Fits(each.key, fixed_set(site, Kind.LOOKUP)) for each in subjects)
        else:
            passed, failed = gate(m, site, subjects, fixed_set(site, Kind.LOOKUP))
    if default is None and passed:
        if failed:
            m.throw(("KeyError", "LookupError"), failed)
        m.assume(passed)
    cases = [
        Option(value, picks | passed | {Is(each.key, name) for each in subjects})
        for name, value in table.entries.items()
    ]
    cases += [Option(value, picks) for _, value in table.rest]
    if default:
        cases.append(Option(default, failed))
    return merge(site, cases)
