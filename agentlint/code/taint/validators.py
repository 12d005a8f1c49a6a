"""Validation: against a JSON Schema, a type or a regular expression, and by agentlint's own `verify_output`."""

import re
from collections.abc import Iterator

from agentlint.code import ir
from agentlint.code.engine.choices import data_in, leaves, merge, one_of
from agentlint.code.engine.conditions import NOTHING_KNOWN, Is, Known
from agentlint.code.engine.observations import Gate
from agentlint.code.engine.state import Arguments, State
from agentlint.code.engine.values import (
    Choice,
    Class,
    Const,
    Data,
    Function,
    Instance,
    Map,
    Opaque,
    Seq,
    Unknown,
    Value,
)
from agentlint.code.engine.views import alternatives, constant, elements, is_a, last_name, wording
from agentlint.code.taint import gates
from agentlint.code.taint.data import (
    ERROR,
    ESCAPED,
    INERT,
    MATCH,
    PARSED,
    TOKEN,
    Step,
    digest,
    direct,
    field,
    transform,
)
from agentlint.code.taint.schemas import shape_of
from agentlint.code.taint.shapes import Fits, Kind, Shape, member, tested
from agentlint.model.schemas import ReplyCheck
from agentlint.syntax.patterns import admits_prose

_MAX_NESTING = 4
_STARTS_FORMULA = re.compile(r"\^?\(?(\\s\*)?\[[^^\]]*=")


def parse(site: ir.Site, text: Value) -> Value | None:
    return digest(text, PARSED, site, "it is parsed")


def validate_with_schema(state: State, site: ir.Site, subject: Value, schema: Value, style: str) -> Value:
    """`style` is how a failure shows: it `raises`, gives a `boolean` or gives `errors`."""
    subjects = data_in(subject)
    if not subjects or any(data_in(each) for each in alternatives(schema)):
        return Unknown(site, "?")

    def check(_: Value) -> Value:
        shape = shape_of(state, schema)
        if shape.schema is ...:
            state.observed.unresolved(
                site.span, "the schema that model output is validated against is only known at run time"
            )
        passed, failed = gates.gate(state, site, subjects, shape)
        passed = frozenset(fact for fact in passed if isinstance(fact, Is)).union(_fitting(subject, shape))
        if _is_output_schema(schema):
            _note_reply_check(state, passed, ReplyCheck(site.span, schemas=True, quotes=False))
        if style == "raises":
            state.throw(state.language.errors("invalid_data"), failed)
            state.assume(passed)
            return subject
        if style == "boolean":
            return state.boolean(site, [passed], [failed])
        errors = Seq(site, [Unknown(site, ERROR)], frozen=True)
        return merge(site, [(Seq(site, [], frozen=True), passed), (errors, failed)])

    return state.fork(_cases(schema), check)


def _fitting(subject: Value, shape: Shape, depth: int = 0) -> Iterator[Fits]:
    """The subject may be a dict that the harness put together from untrusted data."""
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
    for _, given, _ in leaves(schema):
        keyed = frozenset(fact for fact in given if isinstance(fact, Is) and isinstance(fact.subject, tuple))
        if keyed:
            cases[keyed] = None
    return Choice(schema.site, tuple((schema, case) for case in cases)) if cases else schema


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


def _note_reply_check(state: State, passed: Known, check: ReplyCheck) -> None:
    gate = next(fact.subject for fact in passed if isinstance(fact, Is) and isinstance(fact.subject, Gate))
    state.observed.reply_checks[gate] = check


def verify_output(state: State, arguments: Arguments) -> Value:
    site, output, sources = arguments.site, arguments.get(0, "output"), arguments.get(2, "sources")
    if not (subjects := direct(output)):
        return Unknown(site, "?")
    passed, failed = gates.gate(state, site, subjects, Shape(..., site, Kind.SCHEMA))
    quotes = any(not isinstance(each, Const) or each.value is not None for each in alternatives(sources))
    _note_reply_check(state, passed, ReplyCheck(site.span, schemas=True, quotes=quotes))
    return Unknown(site, "?verification", attributes={"ok": state.boolean(site, [passed], [failed])})


def validate_with_type(state: State, site: ir.Site, subject: Value, kind: Value) -> Value:
    """Build a model or an enum member from untrusted data. The result is the same output, now checked."""
    subjects = direct(subject)
    if isinstance(kind, Class) and kind.is_a("enums"):
        gates.require(state, site, subjects, gates.fixed_set(), "no_member")
        return subject
    gates.require(state, site, subjects, shape_of(state, kind), "invalid_model")
    model = kind if isinstance(kind, Class) else None
    built = [Data(each.site, each.origin, each.path, each.trail, model) for each in subjects]
    for each in built:
        if model:
            _run_validators(state, site, model, each)
    return one_of(site, built)


def validate_fields(state: State, site: ir.Site, cls: Class, given: dict[str, Value]) -> None:
    """Build a model from separate pieces of untrusted data."""
    if tainted := {name: subjects for name, value in given.items() if (subjects := direct(value))}:
        whole = shape_of(state, cls)
        for name, subjects in tainted.items():
            if name in whole.schema["properties"]:
                shape = Shape(whole.schema["properties"][name], whole.site, Kind.SCHEMA, whole.places)
                gates.require(state, site, subjects, shape, "invalid_model")
        _run_validators(state, site, cls, {name: given[name] for name in tainted})


def validate_built(state: State, site: ir.Site, instance: Instance) -> None:
    """Run the validators that are given a whole model."""
    for method in _members(instance.cls):
        marks = (each for each in getattr(method, "decorators", ()) if last_name(each) == "model_validator")
        if any(constant(each.kwargs.get("mode")) == "after" for each in marks):
            state.call(method, Arguments(site, [instance]))


def _members(model: Class) -> list[Value]:
    """Without those that a subclass overrides."""
    return [each for owner in model.lineage for name, each in owner.attributes.items() if model.find(name) is each]


def run_declared(state: State, data: Data, annotation: Value) -> Value:
    """The data, once the validators of its model and those in its annotation have run."""
    result: Value = data
    if data.model:
        _run_validators(state, data.site, data.model, data)
    for mark in elements(annotation.args[0]) if isinstance(annotation, Opaque) and annotation.args else ():
        if isinstance(mark, Opaque) and last_name(mark).endswith("Validator") and mark.args:
            result = state.call(mark.args[0], Arguments(data.site, [result]))
    return result


def _run_validators(state: State, site: ir.Site, model: Class, fields: Data | dict[str, Value]) -> None:
    """`fields` is the whole model's data, or those of its fields that are untrusted."""
    mark = len(state.raised)
    for method in _members(model):
        for decorator in method.decorators if isinstance(method, Function) else ():
            if last_name(decorator) in ("field_validator", "validator") and isinstance(decorator, Opaque):
                for name in map(constant, decorator.args):
                    if value := field(fields, name, site) if isinstance(fields, Data) else fields.get(name):
                        state.call(method, Arguments(site, [model, value]))
            elif (
                last_name(decorator) == "model_validator" and isinstance(method, Function) and isinstance(fields, Data)
            ):
                state.call(method, Arguments(site, [model, fields][-len(method.code.parameters) :]))
    state.raised[mark:] = [each._replace(names=state.language.errors("invalid_model")) for each in state.raised[mark:]]


def regex(state: State, site: ir.Site, method: str, pattern: Value, rest: list[Value]) -> Value | None:
    """A regular expression, applied to untrusted data."""
    subject = rest[1 if method.startswith("sub") else 0] if len(rest) > method.startswith("sub") else None
    if subject is None or not data_in(subject):
        return None
    pattern = pattern.args[0] if is_a(pattern, "patterns") and pattern.args else pattern
    text = constant(pattern) if isinstance(constant(pattern), str) else None
    step = Step(method, wording(pattern) or pattern)
    if method.startswith("sub"):
        if isinstance(rest[0], Function) and (match := digest(subject, step, site)):
            state.call(rest[0], Arguments(site, [Unknown(site, MATCH, held=match, inputs=(match,))]))
        changed, effect = transform(subject, step, site), _substitution(text or "", wording(rest[0]))
        return transform(changed, effect, site) if effect else changed
    found = digest(subject, step, site)
    assert found
    if text and method != "split" and not admits_prose(text, anchored=True):
        found = transform(found, TOKEN, site)
    if method not in ("match", "fullmatch", "search"):
        return found
    shape = gates.pattern_shape(site, text, method) if text else None
    passed, failed = gates.gate(state, site, direct(subject), shape) if shape else (NOTHING_KNOWN, NOTHING_KNOWN)
    if text and not shape:
        passed, failed = (tested(direct(subject), method, [text], outcome) for outcome in (True, False))
    if text and _STARTS_FORMULA.match(text):
        failed |= tested(direct(subject), "startswith", ["="], False)
    return merge(site, [(Unknown(site, MATCH, held=found, inputs=(found,)), passed), (Const(site, None), failed)])


def _substitution(pattern: str, replacement: str) -> Step | None:
    """What replacing every match rules out."""
    kept = re.fullmatch(r"\[\^((?:[^\]\\]|\\.)+)\][+*]?", pattern)
    if kept and not admits_prose(f"[{kept[1]}]+", anchored=True) and not replacement.isspace():
        return TOKEN
    if _STARTS_FORMULA.match(pattern):
        return INERT
    return ESCAPED if re.fullmatch(r"</?|\[[^^\]]*<[^\]]*\]\+?", pattern) and "</" not in replacement else None
