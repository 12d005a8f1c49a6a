"""Conditions: when a value is true, and what comparing two values proves."""

from collections.abc import Callable

from agentlint.code import ir
from agentlint.code.engine.choices import merge
from agentlint.code.engine.conditions import NOTHING_KNOWN, Is, Known, Unset, both, possible
from agentlint.code.engine.observations import Gate
from agentlint.code.engine.state import Arguments, State
from agentlint.code.engine.values import Choice, Const, Data, External, Instance, Map, Opaque, Option, Seq, Text, Value
from agentlint.code.engine.views import (
    alternatives,
    any_given,
    constant,
    elements,
    is_a,
    is_none,
    last_name,
    options,
    options_where,
    text,
    wording,
)
from agentlint.code.ir import Op
from agentlint.code.taint import audit, gates, queries
from agentlint.code.taint.data import ERROR, MATCH, direct
from agentlint.code.taint.shapes import Fits, Shape, Tested, of_every_item, tested

POSITIVE = "?positive"
_TYPES = {Seq: "array", Map: "object", Text: "string", str: "string", bool: "boolean", int: "integer", float: "number"}
_EMPTY = Shape({"const": ""}, ir.NOWHERE)

Test = Callable[[Value], bool | None]


def truth(value: Value) -> bool | None:
    match value:
        case Opaque():
            return True if value.name.startswith(ERROR) or value.name in (MATCH, POSITIVE) else None
        case Const():
            return bool(value.value)
        case Text():
            return True if wording(value).replace("{}", "") else None
        case Seq():
            return bool(value.items) if value.exact and (value.frozen or (value.items and not value.shared)) else None
        case Map():
            return True if value.entries and value.literal else None
        case Instance():
            return None if value.cls.find(ir.TRUTH) or value.cls.find(ir.LENGTH) else True
    return None if type(value) is Data else True


def split(state: State, value: Value) -> tuple[list[Option], list[Option]]:
    """The options of a value that can be true, and those that can be false."""
    true: list[Option] = []
    false: list[Option] = []
    for option in options(value):
        each, given = option
        if given and not possible(both(state.known, given)):
            continue
        if type(each) is Const and (each.value or each.value is False):
            (true if each.value else false).append(option)
            continue
        if type(each) is Instance and each.cls.find(ir.TRUTH):
            yes, no = split(state, state.call_method(each, ir.TRUTH, Arguments(each.site)))
            true += [(each, given | more) for _, more in yes]
            false += [(each, given | more) for _, more in no]
            continue
        verdict = truth(each)
        if verdict is None and given and isinstance(each, Opaque):  # It may have been tested on its way here.
            verdict = next((e for e in (True, False) if NOTHING_KNOWN < gates.library_test(each, e) <= given), None)
        if verdict is not False:
            true.append((each, given if verdict else both(given, _proved(each, each.site, True))))
        if verdict is not True:
            shown = _when_empty(each) | _proved(each, each.site, False)
            shown |= NOTHING_KNOWN if _follows_check(given) else _unset(state, each)
            false.append((each, both(given, shown) if shown else given))
    return (true, false) if true or false else ([(value, NOTHING_KNOWN)], [(value, NOTHING_KNOWN)])


def _proved(value: Value, site: ir.Site, outcome: bool) -> Known:
    """What a test of a library's result shows: a person's answer, or a check of the data that went into it."""
    if not isinstance(value, Opaque):
        return NOTHING_KNOWN
    return audit.answered(value, site, outcome) | gates.library_test(value, outcome)


def _unset(state: State, value: Value) -> Known:
    """In a tool, a guard may apply only when some setting is there."""
    is_setting = state.summary.in_tool and not value.tainted and isinstance(value, (Opaque, Seq, Map, Const))
    return frozenset({Unset(value.site)}) if is_setting and constant(value) is not False else NOTHING_KNOWN


def _follows_check(given: Known) -> bool:
    """Whether a value is what a failed check gives, as the null of a pattern that does not match is."""
    return any(type(fact) is Tested or (type(fact) is Is and type(fact.subject) is Gate) for fact in given)


def _when_empty(value: Value) -> Known:
    if type(value) is Data:
        return frozenset({Fits(value.key, _EMPTY)})
    return (
        frozenset({Is(value, False)}) | _none_rejected(value) if type(value) is Seq and value.items else NOTHING_KNOWN
    )


def _none_rejected(collected: Seq) -> Known:
    """A list of the items that fail one test is empty when all of them pass it."""
    facts = [fact for item in collected.items[:1] for each, given in options(item) if direct(each) for fact in given]
    checks = [each.subject for each in facts if type(each) is Is and type(each.subject) is Gate and not each.value]
    if checks:
        return checks[0].proves if len(checks) == 1 else NOTHING_KNOWN
    tests = [each._replace(outcome=not each.outcome) for each in facts if type(each) is Tested]
    return frozenset(tests) if len(tests) == 1 else NOTHING_KNOWN


def negate(state: State, site: ir.Site, value: Value) -> Value:
    true, false = split(state, value)
    return state.boolean(site, [given for _, given in false], [given for _, given in true])


def decide(state: State, site: ir.Site, value: Value, test: Test) -> Value:
    verdicts = [(test(each), given) for each, given in options(value)] or [(None, NOTHING_KNOWN)]
    yes, no = (audit.answered(value, site, outcome) for outcome in (True, False))
    true = [both(given, yes) for verdict, given in verdicts if verdict is not False]
    return state.boolean(site, true, [both(given, no) for verdict, given in verdicts if verdict is not True])


def undecided(state: State, site: ir.Site) -> Value:
    return state.boolean(site, [NOTHING_KNOWN], [NOTHING_KNOWN])


def compare(state: State, site: ir.Site, operator: Op, left: Value, right: Value) -> Value:
    if operator is Op.IN:
        return gates.membership(state, site, left, right) or decide(state, site, left, lambda each: _holds(right, each))
    if operator is Op.LESS_OR_EQUAL and (gated := gates.subset(state, site, left, right)):
        return gated
    if operator is not Op.EQUAL:
        is_size = operator is Op.LESS and any(getattr(each, "name", "") == POSITIVE for each in alternatives(right))
        if operator is Op.LESS and constant(left) == 0 and not is_size and _unset(state, right):
            return state.boolean(site, [NOTHING_KNOWN], [_unset(state, right)])  # The size of a setting.
        return decide(state, site, right, truth) if is_size and constant(left) == 0 else undecided(state, site)
    if type(left) is Const:
        left, right = right, left
    if not is_none(right) and (left.tainted or right.tainted):
        if queries.observe_comparison(state, site, left, right):
            return undecided(state, site)
        if gated := gates.equality(state, site, left, right) or gates.equality(state, site, right, left):
            return gated
    elif subjects := direct(left):
        absent = frozenset(fact for each in subjects for fact in _when_empty(each))
        present = [given for each, given in options(left) if _equal(each, right) is not True]
        missing = [given | absent for each, given in options(left) if _equal(each, right) is not False]
        return state.boolean(site, missing, present)
    elif state.summary.in_tool and (constant(right) == "/" or (constant(right) == 0 and last_name(left) == "length")):
        # A root that the operator has set to the whole disk, or a list that is left empty.
        return state.boolean(site, [frozenset({Unset(site)})], [NOTHING_KNOWN])
    elif is_none(right) and state.summary.in_tool and not left.tainted:
        missing = [given | _unset(state, each) for each, given in options(left) if _equal(each, right) is not False]
        return state.boolean(site, missing, [given for each, given in options(left) if not is_none(each)])
    return decide(state, site, left, lambda each: _equal(each, right))


def _equal(left: Value, right: Value) -> bool | None:
    if type(right) is not Const:
        return None
    if type(left) is Const:
        return bool(left.value == right.value)
    if not right.value:
        return None if truth(left) is None and (right.value is not None or isinstance(left, (Data, Opaque))) else False
    return None


def _holds(container: Value, item: Value) -> bool | None:
    is_list = type(container) is Seq and container.exact and container.items
    if type(item) is not Const or not (is_list or (type(container) is Map and container.literal and container.entries)):
        return None
    verdicts = {_equal(each, item) for each in gates.members(container)}
    return True if True in verdicts else None if None in verdicts else False


def _type_names(state: State, kinds: Value) -> set[str]:
    """The built-in types among some classes, with an empty name for each of the others."""
    return {text(each) or state.language.types.get(last_name(each), "") for each in elements(kinds)}


def instance_test(state: State, kinds: Value) -> Test:
    wanted, names = list(elements(kinds)), _type_names(state, kinds)

    def test(value: Value) -> bool | None:
        if type(value) is Instance:
            is_open = value.cls.external_bases and any(isinstance(each, Opaque) for each in wanted)
            return any(each in wanted for each in value.cls.lineage) or (
                None if is_open or "object" in names else False
            )
        if type(value) is Const:
            return _TYPES.get(type(value.value)) in names or (None if value.member else False)
        if type(value) is Data and value.model:
            return any(each in wanted for each in value.model.lineage) or None
        if type(value) is Data and value.origin.tool and names == {""} and all(map(_is_library_class, wanted)):
            return False  # A tool's argument is JSON data.
        return False if _TYPES.get(type(value), "") not in {*names, ""} else None

    return test


def _is_library_class(kind: Value) -> bool:
    return type(kind) is External and not is_a(kind, "plain_types") and not kind.name.startswith("pydantic")


def is_instance(state: State, site: ir.Site, value: Value, kinds: Value) -> Value:
    subjects, names, test = direct(value), _type_names(state, kinds), instance_test(state, kinds)
    if subjects and state.summary.in_tool and names == {""} and all(map(_is_library_class, elements(kinds))):
        typed = tested(subjects, "is", [last_name(each) for each in elements(kinds)], True)
        true = [given | typed for each, given in options(value) if test(each) is not False]
        return state.boolean(site, true, [given for each, given in options(value) if test(each) is not True])
    if not subjects or "" in names:
        return decide(state, site, value, test)
    numeric = Shape({"type": "number"}, site) if names <= {"integer", "number", "boolean"} else None
    passed, failed = gates.gate(state, site, subjects, numeric) if numeric else (NOTHING_KNOWN, NOTHING_KNOWN)
    if "string" in names:
        failed |= tested(subjects, "is", ["string"], False)
    true = [given | passed for each, given in options(value) if test(each) is not False]
    return state.boolean(site, true, [given | failed for each, given in options(value) if test(each) is not True])


def quantify(state: State, site: ir.Site, values: Value, *, every: bool) -> Value:
    """Whether every value is true, or whether any is."""
    if type(values) is Choice:
        return state.fork(values, lambda each: quantify(state, site, each, every=every))
    if type(values) is not Seq:
        return undecided(state, site)
    sides = [split(state, item)[:: 1 if every else -1] for item in values.items]
    unanimous = NOTHING_KNOWN.union(*(any_given(agreeing) for agreeing, _ in sides))
    dissent = [given for _, dissenting in sides for _, given in dissenting]
    accord = [] if values.exact and not all(agreeing for agreeing, _ in sides) else [of_every_item(unanimous)]
    return state.boolean(site, accord, dissent) if every else state.boolean(site, dissent, accord)


def tested_names(test: ir.Expr, names: dict[str, Value]) -> list[str]:
    """The variables that `narrow` may change."""
    if type(test) is ir.Operation:
        return [name for each in test.operands for name in tested_names(each, names)]
    return [test.name] if type(test) is ir.Name and type(names.get(test.name)) is Choice else []


def narrow(state: State, names: dict[str, Value], test: ir.Expr, outcome: bool) -> None:
    """Drop what a variable cannot be, now that the test had this outcome."""
    operator, operands = (test.operator, test.operands) if type(test) is ir.Operation else (None, [test])
    if operator is Op.NOT or (operator in (Op.AND, Op.OR) and outcome == (operator is Op.AND)):
        for side in operands:
            narrow(state, names, side, outcome != (operator is Op.NOT))
        return
    subject = next((each.target if type(each) is ir.Bind else each for each in operands), None)
    if not (type(subject) is ir.Name and type(value := names.get(subject.name)) is Choice):
        return
    keeps: Test = truth
    if operator is Op.INSTANCE:
        keeps = instance_test(state, state.eval(operands[1]))
    elif operator is Op.EQUAL and type(other := operands[1]) is ir.Literal:
        keeps = lambda each: _equal(each, Const(other.site, other.value))  # noqa: E731
    elif operator:
        return
    kept = options_where(value, lambda each: keeps(each) in (outcome, None))
    if kept and len(kept) < len(value.options):
        names[subject.name] = merge(value.site, kept)
