"""Operations that test or validate untrusted data."""

from agentlint.code.engine import classes, containers, truth
from agentlint.code.engine.choices import data_in, merge
from agentlint.code.engine.operations.registry import Use, operation
from agentlint.code.engine.operations.texts import computed
from agentlint.code.engine.state import Arguments
from agentlint.code.engine.values import Class, Const, Map, Opaque, Unknown, Value
from agentlint.code.engine.views import constant, elements, is_a, wording
from agentlint.code.taint import gates, validators
from agentlint.code.taint.data import ERROR, NUMBER, Step, direct, transform
from agentlint.code.taint.schemas import SCHEMA_OF
from agentlint.code.taint.shapes import Shape, tested

_WORD = {"type": "string", "pattern": r"^\w+$"}


@operation
def bool_(use: Use) -> Value:
    return truth.negate(use.state, use.site, truth.negate(use.state, use.site, use.first))


@operation
def instance(use: Use) -> Value:
    """Whether a value is of the class that follows it, or of the built-in type that `detail` names."""
    kinds = Const(use.site, use.detail) if use.detail else use.arguments.get(1) or use.unknown
    return truth.is_instance(use.state, use.site, use.first, kinds)


@operation
def test(use: Use) -> Value | None:
    """A test of a string, such as `startswith`, whose operands and outcome are kept for guards to read."""
    if not (subjects := data_in(use.first)):
        return computed(use, use.detail) or (None if isinstance(use.first, Opaque) else use.unknown)
    operands = [wording(each) or "{}" for argument in use.rest.args[:1] for each in elements(argument)]
    true, false = (tested(subjects, use.detail, operands, outcome) for outcome in (True, False))
    return use.state.boolean(use.site, [true], [false])


@operation
def is_word(use: Use) -> Value | None:
    """Whether a string is all letters or digits."""
    if not data_in(use.first):
        return None if isinstance(use.first, Opaque) else use.unknown
    passed, failed = gates.gate(use.state, use.site, direct(use.first), Shape(_WORD, use.site))
    return use.state.boolean(use.site, [passed, *gates.other_cases(use.first)], [failed])


@operation
def subset(use: Use) -> Value | None:
    """Whether all the items of the first are in the second, or with a detail the other way round."""
    other = use.arguments.get(1) or use.unknown
    part, whole = (other, use.first) if use.detail else (use.first, other)
    return gates.subset(use.state, use.site, part, whole)


@operation
def parse_strictly(use: Use) -> Value | None:
    """It raises unless a text is a date or the like. With a detail, the result counts as a number."""
    if use.state.summary.in_tool and len(subjects := direct(use.first)) == 1 and not data_in(*use.rest.values):
        gates.require(use.state, use.site, subjects, Shape({"type": "number"}, use.site), "no_member")
    return transform(use.first, NUMBER, use.site) if use.detail and data_in(use.first) else None


@operation
def regex(use: Use) -> Value | None:
    """`detail` is `match`, `fullmatch`, `search`, `findall`, `split` or `sub`. A pattern that is text comes first."""
    values = use.arguments.values
    at = next((index for index, each in enumerate(values) if is_a(each, "patterns")), 0)
    rest = [*values[:at], *values[at + 1 :]]
    return validators.regex(use.state, use.site, use.detail, values[at], rest) if rest else None


@operation
def group(use: Use) -> Value | None:
    held = use.first.held if isinstance(use.first, Opaque) else None
    return held and transform(held, Step(use.detail, tuple(map(constant, use.rest.args))), use.site)


def _held_by(validator: Value) -> Value | None:
    """The schema or type that a validator was built from."""
    return next(iter(validator.values), None) if isinstance(validator, Opaque) else None


@operation
def validate(use: Use) -> Value | None:
    """Check data against a JSON Schema. `detail` is how a failure shows, then where the schema is.

    It `raises`, gives a `boolean` or gives `errors`. The schema is `first`, `second` or `held` by the receiver.
    """
    style, place = use.detail.split()
    arguments = use.arguments if place == "second" else use.rest
    subject = arguments.get(0, "instance") or arguments.get(0, "data")
    schema = {"first": use.first, "second": arguments.get(1, "schema"), "held": _held_by(use.first)}[place]
    return subject and schema and validators.validate_with_schema(use.state, use.site, subject, schema, style)


@operation
def convert(use: Use) -> Value | None:
    """Check data against a type that the receiver `held`, or that comes `second`. With `text`, it is parsed first."""
    is_held = "held" in use.detail
    subject = use.arguments.get(is_held)
    kind = _held_by(use.first) if is_held else use.arguments.get(1, "type")
    if subject and "text" in use.detail:
        subject = validators.parse(use.site, subject) or subject
    return (
        validators.validate_with_type(use.state, use.site, subject, kind)
        if subject and kind and direct(subject)
        else None
    )


@operation
def convert_with(use: Use) -> Value | None:
    """Check data against the schema whose method this is. With the detail `result`, a table says how that went."""
    state, site, subject = use.state, use.site, use.arguments.get(1)
    if not subject:
        return None
    if not use.detail:
        return (
            validators.validate_with_schema(state, site, subject, use.first, "raises") if subject.tainted else subject
        )
    success = validators.validate_with_schema(state, site, subject, use.first, "boolean")
    true, false = truth.split(state, success)
    null, failure = Const(site, None), Unknown(site, ERROR)
    data = merge(site, [(subject, given) for _, given in true] + [(null, given) for _, given in false])
    error = merge(site, [(failure, given) for _, given in false] + [(null, given) for _, given in true])
    return containers.new_map(site, [("success", success), ("data", data), ("error", error)])


@operation
def build_model(use: Use) -> Value | None:
    """An instance of a validating class from a table, or with the detail `text` from JSON."""
    cls, subject = use.first, next(iter(use.rest.values), None)
    if not (isinstance(cls, Class) and cls.is_a("models") and subject):
        return None
    subject = (use.detail and validators.parse(use.site, subject)) or subject
    named = {str(key): each for key, each in subject.entries.items()} if isinstance(subject, Map) else {"**": subject}
    return classes.construct(use.state, cls, Arguments(use.site, (), named))


@operation
def schema_of(use: Use) -> Value | None:
    return Unknown(use.site, SCHEMA_OF, args=(use.first,)) if isinstance(use.first, Class) else None


@operation
def verify_output(use: Use) -> Value:
    return validators.verify_output(use.state, use.arguments)
