"""Libraries that validate: jsonschema, pydantic and the like, `re`, and agentlint's own `verify_output`."""

import re
from collections.abc import Iterator

from agentlint.code.python import ir
from agentlint.code.python.choices import data_in, leaves, merge
from agentlint.code.python.conditions import NOTHING_KNOWN, Is, Known
from agentlint.code.python.machine import Arguments, Machine
from agentlint.code.python.taint import gates
from agentlint.code.python.taint.data import ESCAPED, INERT, PARSED, TOKEN, Step, digest, direct, field, transform
from agentlint.code.python.taint.schemas import ENUMS, last_name, shape_of
from agentlint.code.python.taint.shapes import Fits, Kind, Shape, member
from agentlint.code.python.trace import Gate
from agentlint.code.python.values import (
    Choice,
    Class,
    Const,
    Data,
    Function,
    Map,
    Opaque,
    Option,
    Seq,
    Unknown,
    Value,
    alternatives,
    constant,
    wording,
)
from agentlint.model.schemas import ReplyCheck
from agentlint.syntax.patterns import admits_prose

ERROR = "?error"
"""The name of an exception object, which unlike other unknowns is never false."""
MATCH = "?match"
_MAX_NESTING = 4
_INVALID = ("ValidationError", "JsonSchemaException", "JsonSchemaValueException")
_INVALID_MODEL = ("ValidationError", "ValueError")
_STARTS_FORMULA = re.compile(r"\^?\(?(\\s\*)?\[[^^\]]*=")


def parse(site: ir.Site, text: Value) -> Value | None:
    return digest(text, PARSED, site, "it is parsed")


def validate_with_schema(m: Machine, site: ir.Site, subject: Value, schema: Value, style: str) -> Value:
    """`style` is how a failure shows: `validate` raises, `is_valid` gives False, `iter_errors` gives errors."""
    subjects = data_in(subject)
    if not subjects or any(data_in(each) for each in alternatives(schema)):
        return Unknown(site, "?")

    def check(_: Value) -> Value:
        shape = shape_of(m, schema)
        if shape.schema is ...:
            m.trace.unresolved(site.span, "the schema that model output is validated against is only known at run time")
        passed, failed = gates.gate(m, site, subjects, shape)
        passed = frozenset(fact for fact in passed if isinstance(fact, Is)).union(_fitting(subject, shape))
        if _is_output_schema(schema):
            _note_reply_check(m, passed, ReplyCheck(site.span, schemas=True, quotes=False))
        if style == "validate":
            m.throw(_INVALID, failed)
            m.assume(passed)
            return subject
        if style == "is_valid":
            return m.boolean(site, [passed], [failed])
        errors = Seq(site, [Unknown(site, ERROR)], "tuple")
        return merge(site, [Option(Seq(site, [], "tuple"), passed), Option(errors, failed)])

    return m.fork(_cases(schema), check)


def _fitting(subject: Value, shape: Shape, depth: int = 0) -> Iterator[Fits]:
    """The subject may be a dict that the harness put together from model output."""
    for each in alternatives(subject):
        yield from (Fits(data.key, shape) for data in direct(each))
        if isinstance(each, Map) and depth < _MAX_NESTING:
            for name, value in each.entries.items():
                yield from _fitting(value, member(shape, name), depth + 1)
            for spread in (value for key, value in each.rest if not key):
                yield from _fitting(spread, shape, depth + 1)


def _cases(schema: Value) -> Value:
    """One option for each entry of the table that the schema, or a part of it, was taken from."""
    cases: dict[Known, None] = {}
    for leaf in leaves(schema):
        keyed = frozenset(fact for fact in leaf.given if isinstance(fact, Is) and isinstance(fact.subject, tuple))
        if keyed:
            cases[keyed] = None
    return Choice(schema.site, tuple(Option(schema, case) for case in cases)) if cases else schema


def _is_output_schema(schema: Value) -> bool:
    pending, seen = [schema], set()
    while pending:
        for each in alternatives(pending.pop()):
            if isinstance(each, Opaque) and each not in seen:
                seen.add(each)
                if "output_schema" in each.name or any(constant(key) == "output_schema" for key in each.args):
                    return True
                pending += [*each.args, *filter(None, [each.parent])]
    return False


def _note_reply_check(m: Machine, passed: Known, check: ReplyCheck) -> None:
    gate = next(fact.subject for fact in passed if isinstance(fact, Is) and isinstance(fact.subject, Gate))
    m.trace.reply_checks[gate] = check


def verify_output(m: Machine, arguments: Arguments) -> Value:
    site, output, sources = arguments.site, arguments.get(0, "output"), arguments.get(2, "sources")
    if not (subjects := direct(output)):
        return Unknown(site, "?")
    passed, failed = gates.gate(m, site, subjects, Shape(..., site, Kind.SCHEMA))
    quotes = any(not isinstance(each, Const) or each.value is not None for each in alternatives(sources))
    _note_reply_check(m, passed, ReplyCheck(site.span, schemas=True, quotes=quotes))
    return Unknown(site, "?verification", attributes={"ok": m.boolean(site, [passed], [failed])})


def validate_with_type(m: Machine, site: ir.Site, subject: Value, kind: Value) -> Value:
    """Build a model or an enum member from model output. The result is the same output, now checked."""
    subjects = direct(subject)
    if isinstance(kind, Class) and kind.extends(*ENUMS):
        gates.require(m, site, subjects, gates.fixed_set(site), ("ValueError", "KeyError"))
        return subject
    gates.require(m, site, subjects, shape_of(m, kind), _INVALID_MODEL)
    model = kind if isinstance(kind, Class) else None
    built = [Data(each.site, each.origin, each.path, each.trail, model) for each in subjects]
    for each in built if model else ():
        _run_validators(m, site, each)
    return merge(site, map(Option, built))


def validate_fields(m: Machine, site: ir.Site, cls: Class, given: dict[str, Value]) -> None:
    """Build a model from separate pieces of model output."""
    if tainted := {name: subjects for name, value in given.items() if (subjects := direct(value))}:
        whole = shape_of(m, cls)
        for name, subjects in tainted.items():
            if name in whole.schema["properties"]:
                shape = Shape(whole.schema["properties"][name], whole.site, Kind.SCHEMA, whole.places)
                gates.require(m, site, subjects, shape, _INVALID_MODEL)


def _run_validators(m: Machine, site: ir.Site, data: Data) -> None:
    assert data.model
    mark = len(m.raised)
    for method in [each for owner in data.model.lineage for each in owner.attributes.values()]:
        for decorator in method.decorators if isinstance(method, Function) else ():
            if last_name(decorator) in ("field_validator", "validator") and isinstance(decorator, Opaque):
                for name in decorator.args:
                    m.call(method, Arguments(site, [data.model, field(data, constant(name), site)]))
            elif last_name(decorator) == "model_validator" and isinstance(method, Function):
                m.call(method, Arguments(site, [data.model, data][-len(method.code.parameters) :]))
    m.raised[mark:] = [each._replace(names=_INVALID_MODEL) for each in m.raised[mark:]]


def regex(m: Machine, site: ir.Site, method: str, pattern: Value, rest: list[Value]) -> Value | None:
    """A function of `re`, or a method of a compiled pattern, applied to model output."""
    subject = rest[1 if method.startswith("sub") else 0] if len(rest) > method.startswith("sub") else None
    if subject is None or not data_in(subject):
        return None
    text = constant(pattern) if isinstance(constant(pattern), str) else None
    step = Step(method, wording(pattern) or pattern)
    if method.startswith("sub"):
        return transform(subject, _substitution(text or "", wording(rest[0])) or step, site)
    found = digest(subject, step, site)
    assert found
    if text and method != "split" and not admits_prose(text, anchored=True):
        found = transform(found, TOKEN, site)
    if method not in ("match", "fullmatch", "search"):
        return found
    shape = gates.pattern_shape(site, text, method) if text else None
    passed, failed = gates.gate(m, site, direct(subject), shape) if shape else (NOTHING_KNOWN, NOTHING_KNOWN)
    if text and _STARTS_FORMULA.match(text):
        failed |= gates.formula_test(direct(subject), [pattern])
    return merge(
        site, [Option(Unknown(site, MATCH, held=found, inputs=(found,)), passed), Option(Const(site, None), failed)]
    )


def _substitution(pattern: str, replacement: str) -> Step | None:
    """What replacing every match rules out."""
    kept = re.fullmatch(r"\[\^((?:[^\]\\]|\\.)+)\][+*]?", pattern)
    if kept and not admits_prose(f"[{kept[1]}]+", anchored=True) and not replacement.isspace():
        return TOKEN
    if _STARTS_FORMULA.match(pattern):
        return INERT
    return ESCAPED if re.fullmatch(r"</?|\[[^^\]]*<[^\]]*\]\+?", pattern) and "</" not in replacement else None
