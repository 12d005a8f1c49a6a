"""Conditions: when a value is true, and what comparing two values proves."""

from collections.abc import Callable

from agentlint.code.python import ir
from agentlint.code.python.choices import merge
from agentlint.code.python.conditions import NOTHING_KNOWN, Is, Known, either, possible
from agentlint.code.python.machine import Machine
from agentlint.code.python.taint import answers, gates, queries
from agentlint.code.python.taint.data import direct
from agentlint.code.python.taint.schemas import last_name
from agentlint.code.python.taint.shapes import Fits, Inert, Shape, of_every_item, stem
from agentlint.code.python.taint.validators import ERROR, MATCH
from agentlint.code.python.values import (
    Choice,
    Const,
    Data,
    Instance,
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

ORDERINGS = frozenset({"LessThan", "LessThanEqual", "GreaterThan", "GreaterThanEqual"})
POSITIVE = "?positive"
_NEGATIONS = {"NotEqual": "Equal", "NotIn": "In", "IsNot": "Is"}
_BUILT_IN = {Seq: ("list", "tuple", "set", "Sequence"), Map: ("dict", "Mapping"), Text: ("str",)}
_EMPTY = {"const": ""}
Test = Callable[[Value], bool | None]


def truth(value: Value) -> bool | None:
    match value:
        case Const():
            return bool(value.value)
        case Text():
            return True if wording(value).replace("{}", "") else None
        case Seq():
            return bool(value.items) if value.exact and (value.items or value.kind == "tuple") else None
        case Map():
            return True if value.entries and value.literal else None
        case Instance():
            return None if value.cls.find("__bool__") or value.cls.find("__len__") else True
        case Opaque():
            return True if value.name.startswith(ERROR) or value.name in (MATCH, POSITIVE) else None
    return None if isinstance(value, Data) else True


def split(m: Machine, value: Value) -> tuple[list[Option], list[Option]]:
    """The options of a value that can be true, and those that can be false."""
    true, false = [], []
    for each, given in options(value):
        if given and not possible(m.known | given):
            continue
        if isinstance(each, Instance) and each.cls.find("__bool__"):
            yes, no = split(m, m.call_method(each, "__bool__"))
            true += [Option(each, given | option.given) for option in yes]
            false += [Option(each, given | option.given) for option in no]
            continue
        verdict = truth(each)
        if verdict is not False:
            true.append(Option(each, given | answers.tested(each, each.site, True)))
        if verdict is not True:
            false.append(Option(each, given | _when_empty(each) | answers.tested(each, each.site, False)))
    if not true and not false:
        return [Option(value)], [Option(value)]
    return true, false


def _when_empty(value: Value) -> Known:
    if isinstance(value, Data):
        return frozenset({Fits(value.key, Shape(_EMPTY, value.site))})
    return frozenset({Is(value, False)}) if isinstance(value, Seq) and value.items else NOTHING_KNOWN


def negate(m: Machine, site: ir.Site, value: Value) -> Value:
    true, false = split(m, value)
    return m.boolean(site, [each.given for each in false], [each.given for each in true])


def decide(m: Machine, site: ir.Site, value: Value, test: Test) -> Value:
    verdicts = [(test(each), given) for each, given in options(value)] or [(None, NOTHING_KNOWN)]
    yes, no = answers.tested(value, site, True), answers.tested(value, site, False)
    true = [given | yes for verdict, given in verdicts if verdict is not False]
    return m.boolean(site, true, [given | no for verdict, given in verdicts if verdict is not True])


def compare(m: Machine, site: ir.Site, name: str, left: Value, right: Value) -> Value:
    if name in _NEGATIONS:
        return negate(m, site, compare(m, site, _NEGATIONS[name], left, right))
    if name == "In":
        return gates.membership(m, site, left, right) or decide(m, site, left, lambda each: _contains(right, each))
    if (
        name == "GreaterThan"
        and constant(right) == 0
        and POSITIVE in [getattr(e, "name", 0) for e in alternatives(left)]
    ):
        return decide(m, site, left, truth)
    if name in ORDERINGS:
        return m.boolean(site, [NOTHING_KNOWN], [NOTHING_KNOWN])
    if isinstance(left, Const):
        left, right = right, left
    if not (isinstance(right, Const) and right.value is None):
        if queries.observe_comparison(m, site, left, right):
            return m.boolean(site, [NOTHING_KNOWN], [NOTHING_KNOWN])
        if gated := gates.equality(m, site, left, right) or gates.equality(m, site, right, left):
            return gated
    elif subjects := direct(left):
        absent = frozenset(fact for each in subjects for fact in _when_empty(each))
        present = [given for each, given in options(left) if _equal(each, right) is not True]
        missing = [given | absent for each, given in options(left) if _equal(each, right) is not False]
        return m.boolean(site, missing, present)
    return decide(m, site, left, lambda each: _equal(each, right))


def _equal(left: Value, right: Value) -> bool | None:
    if not isinstance(right, Const):
        return None
    if isinstance(left, Const):
        return bool(left.value == right.value)
    if not right.value:
        return None if truth(left) is None and (right.value is not None or isinstance(left, Data | Opaque)) else False
    return None


def _contains(container: Value, item: Value) -> bool | None:
    fixed = (isinstance(container, Seq) and container.exact and container.items) or (
        isinstance(container, Map) and container.literal and container.entries
    )
    if not fixed or not isinstance(item, Const):
        return None
    verdicts = {_equal(each, item) for each in gates.members(container)}
    return True if True in verdicts else None if None in verdicts else False


def instance_test(kinds: Value) -> Test:
    wanted = list(elements(kinds))
    names = {last_name(each) for each in wanted}

    def test(value: Value) -> bool | None:
        if isinstance(value, Instance):
            return (
                True
                if any(each in wanted for each in value.cls.lineage)
                else None
                if value.cls.external_bases and any(names)
                else False
            )
        if isinstance(value, Const):
            return type(value.value).__name__ in names or (None if value.member else False)
        if isinstance(value, Data) and value.model:
            return any(each in wanted for each in value.model.lineage) or None
        if type(value) in _BUILT_IN:
            return None if names.intersection(_BUILT_IN[type(value)]) else False
        return None

    return test


def is_instance(m: Machine, site: ir.Site, value: Value, kinds: Value) -> Value:
    subjects, names = direct(value), {last_name(each) for each in elements(kinds)}
    if not subjects or not names <= {"str", "int", "float", "bool", "dict", "list"}:
        return decide(m, site, value, instance_test(kinds))
    numeric = Shape({"type": "number"}, site) if names <= {"int", "float", "bool"} else None
    passed, failed = gates.gate(m, site, subjects, numeric)
    if "str" in names:
        failed |= {Inert(stem(each.key)) for each in subjects}
    test = instance_test(kinds)
    true = [given | passed for each, given in options(value) if test(each) is not False]
    return m.boolean(site, true, [given | failed for each, given in options(value) if test(each) is not True])


def quantify(m: Machine, site: ir.Site, values: Value, *, every: bool) -> Value:
    """`all(values)` or `any(values)`."""
    if isinstance(values, Choice):
        return m.fork(values, lambda each: quantify(m, site, each, every=every))
    if not isinstance(values, Seq):
        return m.boolean(site, [NOTHING_KNOWN], [NOTHING_KNOWN])
    sides = [split(m, item)[:: 1 if every else -1] for item in values.items]
    unanimous = NOTHING_KNOWN.union(*(either(each.given for each in agreeing) for agreeing, _ in sides))
    dissent = [each.given for _, dissenting in sides for each in dissenting]
    accord = [] if values.exact and not all(agreeing for agreeing, _ in sides) else [of_every_item(unanimous)]
    return m.boolean(site, accord, dissent) if every else m.boolean(site, dissent, accord)


def narrow(m: Machine, test: ir.Expr, outcome: bool) -> None:
    """Drop what a variable cannot be, now that the test had this outcome."""
    subject: ir.Expr | None = None
    keeps: Test = truth
    match test:
        case ir.Operation(operator="Not", operands=[inner]):
            narrow(m, inner, not outcome)
        case ir.Operation(operator="And" | "Or" as name, operands=sides) if outcome == (name == "And"):
            for side in sides:
                narrow(m, side, outcome)
        case ir.Operation(operator="Is" | "IsNot" as name, operands=[subject, ir.Literal(value=None)]):
            outcome ^= name == "IsNot"
            keeps = lambda value: _equal(value, Const(test.site, None))  # noqa: E731
        case ir.Operation(operator="Fits", operands=[subject, kinds]):
            keeps = instance_test(m.eval(kinds))
        case ir.Call(callee=ir.Name(name="isinstance"), args=[subject, kinds]):
            keeps = instance_test(m.eval(kinds))
        case _:
            subject = test
    subject = subject.target if isinstance(subject, ir.Bind) else subject
    names = m.frame.namespace.names
    if isinstance(subject, ir.Name) and isinstance(value := names.get(subject.name), Choice):
        kept = [each for each in value.options if keeps(each.value) in (outcome, None)]
        names[subject.name] = merge(value.site, kept or value.options)
