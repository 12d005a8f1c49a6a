"""Strings: templates, and methods of constants, of text and of model output."""

import re
from collections.abc import Callable
from contextlib import suppress
from string import Formatter

from agentlint.code.python import ir
from agentlint.code.python.choices import data_in, inputs_of
from agentlint.code.python.evaluation import containers
from agentlint.code.python.machine import Arguments, Machine
from agentlint.code.python.taint import gates
from agentlint.code.python.taint.data import (
    EACH,
    ESCAPED,
    INERT,
    KEYS,
    PARSED,
    Step,
    concatenate,
    digest,
    direct,
    extend,
    is_structured,
    transform,
)
from agentlint.code.python.taint.shapes import Shape
from agentlint.code.python.values import Const, Data, Seq, Text, Unknown, Value, constant, elements, wording
from agentlint.knowledge.python import vocabulary

_PURE = frozenset({"strip", "lstrip", "rstrip", "lower", "upper", "title", "capitalize", "casefold", "removeprefix"})
_PURE |= {"removesuffix", "split", "splitlines", "startswith", "endswith"}
_IN_PLACE = _PURE - {"split", "splitlines"} | {"replace", "translate", "expandtabs"}
_SAME = frozenset({"copy", "encode", "decode", "model_dump", "model_copy", "dict", "to_dict", "_asdict", "__aiter__"})
_TOKEN_TESTS = frozenset({"isalnum", "isalpha", "isdigit", "isdecimal", "isnumeric", "isidentifier"})
_MEASURES = frozenset({"count", "find", "rfind", "index", "endswith", "isupper", "islower", "isspace", "isascii"})
_PERCENT = re.compile(r"%(?:\((\w+)\))?[-#0 +]*\d*(?:\.\d+)?[a-zA-Z]")
_DOLLAR = re.compile(r"\$\{?(\w+)\}?")
_JINJA = re.compile(r"\{\{\s*([\w.]+)\s*(\|[^}]*)?\}\}")
_WORD = {"type": "string", "pattern": r"^\w+$"}


def test_text(m: Machine, owner: Value, name: str, arguments: Arguments) -> Value | None:
    """A method that tests model output, which it does whichever of its options the owner is."""
    site = arguments.site
    if name == "startswith" and arguments.args and (subjects := data_in(owner)):
        starts = list(elements(arguments.args[0]))
        return m.boolean(site, [gates.prefix_test(subjects, starts)], [gates.formula_test(subjects, starts)])
    if name in _TOKEN_TESTS and data_in(owner):
        return gates.verdict(m, site, owner, Shape(_WORD, site))
    return None


def text_method(m: Machine, owner: Value, name: str, arguments: Arguments) -> Value:
    """A method of a constant, of text or of model output."""
    site, args = arguments.site, arguments.args
    if name in _SAME:
        return owner
    if name in ("format", "format_map") and not isinstance(owner, Data):
        return _format(m, owner, arguments, mapping=args[0] if name == "format_map" and args else None)
    if name == "join" and args:
        items = containers.items_of(m, args[0], site)[0]
        return concatenate(site, [part for item in items for part in (owner, item)][1:] or [Unknown(site, "?")])
    if name == "replace" and len(args) > 1 and (filled := _replace(site, owner, args[0], args[1])):
        return filled
    if isinstance(owner, Const):
        return _of_constant(owner, name, arguments)
    if isinstance(owner, Data) and (special := _of_data(m, owner, name, arguments)):
        return special
    if name in _MEASURES:
        return Unknown(site, "?")
    step = _step(name, [wording(each) for each in args])
    if name in _IN_PLACE:
        return transform(owner, step, site)
    return digest(owner, step, site) or Unknown(site, "?")


def _step(name: str, args: list[str]) -> Step:
    if name == "replace" and len(args) == 2 and args[0] in ("<", "</") and not args[1].startswith(args[0]):
        return ESCAPED
    if name in ("lstrip", "strip") and args and "=" in args[0]:
        return INERT
    return Step(name, tuple(args))


def _of_constant(owner: Const, name: str, arguments: Arguments) -> Value:
    args = [constant(each) for each in arguments.args]
    if name in _PURE and isinstance(owner.value, str) and None not in args:
        with suppress(TypeError, ValueError):
            result = getattr(owner.value, name)(*args)
            if isinstance(result, list):
                return Seq(arguments.site, [Const(owner.site, each) for each in result])
            return Const(owner.site, result)
    if name == "find":
        return Unknown(arguments.site, "?")
    return Unknown(arguments.site, "?", inputs=inputs_of(*arguments.values))


def _of_data(m: Machine, owner: Data, name: str, arguments: Arguments) -> Value | None:
    site, args = arguments.site, arguments.args
    if name in vocabulary("envelope") and not is_structured(owner):
        return Unknown(site, f"?reply.{name}()")
    if name in ("get", "pop") and args:
        return containers.index(m, owner, args[0], site)
    if name == "update":
        changes = containers.new_map(m, site, arguments.kwargs.items())
        for source in args:
            containers.update(m, changes, source)
        for key, value in (*changes.entries.items(), *((EACH, value) for _, value in changes.rest)):
            owner.origin.stored[(*owner.path, key)] = value
        return Const(site, None)
    if name in ("keys", "values", "items"):
        key, value = extend(owner, KEYS, site), extend(owner, EACH, site)
        item = {"keys": key, "values": value, "items": Seq(site, [key, value], "tuple")}[name]
        return Seq(site, [item], exact=False)
    if name in ("find", "index", "count") and args:
        gates.note_quote_check(m, site, direct(args[0]), owner)
    return extend(owner, PARSED, site, "it is parsed") if name == "json" and PARSED not in owner.path else None


def _replace(site: ir.Site, owner: Value, old: Value, new: Value) -> Value | None:
    """`replace` as a way to fill a template."""
    marker = wording(old)
    if not marker or (data_in(owner) and not data_in(new)):
        return None
    return fill(site, owner, re.compile(re.escape(marker)), lambda _: new)


def fill(site: ir.Site, template: Value, marker: re.Pattern[str], value_of: Callable[[re.Match[str]], Value]) -> Value:
    pieces: list[Value] = []
    for part in template.parts if isinstance(template, Text) else [template]:
        if not isinstance(part, Const):
            pieces.append(part)
            continue
        text, end = str(part.value), 0
        for found in marker.finditer(text):
            pieces += [Const(site, text[end : found.start()]), value_of(found)]
            end = found.end()
        pieces.append(Const(site, text[end:]))
    return concatenate(site, pieces)


def percent(m: Machine, site: ir.Site, template: Value, values: Value) -> Value:
    rest = iter(values.items if isinstance(values, Seq) and values.kind == "tuple" else [values])

    def value_of(found: re.Match[str]) -> Value:
        return containers.index(m, values, Const(site, found[1]), site) if found[1] else next(rest, values)

    return fill(site, template, _PERCENT, value_of)


def render(m: Machine, template: Value, arguments: Arguments, *, jinja: bool) -> Value:
    """`string.Template` or a Jinja template."""
    site, mapping = arguments.site, arguments.get(0)

    def value_of(found: re.Match[str]) -> Value:
        value = _named(m, found[1], arguments, mapping)
        escaped = jinja and re.search(r"\b(e|escape|tojson)\b", found[2] or "")
        return transform(value, ESCAPED, site) if escaped else value

    return m.fork(template, lambda each: fill(site, each, _JINJA if jinja else _DOLLAR, value_of))


def _format(m: Machine, template: Value, arguments: Arguments, mapping: Value | None) -> Value:
    site, position = arguments.site, 0
    pieces: list[Value] = []
    for part in template.parts if isinstance(template, Text) else [template]:
        try:
            parsed = list(Formatter().parse(part.value)) if isinstance(part, Const) else None
        except (ValueError, TypeError):
            parsed = None
        if parsed is None:
            pieces += [part, *(arguments.values if isinstance(part, Const) or not wording(template) else ())]
        for literal, name, _, _ in parsed or ():
            pieces.append(Const(site, literal))
            if name is not None:
                automatic = name[:1] in ("", ".", "[")
                pieces.append(_named(m, f"{position}{name}" if automatic else name, arguments, mapping))
                position += automatic
    return concatenate(site, pieces)


def _named(m: Machine, path: str, arguments: Arguments, mapping: Value | None) -> Value:
    """The value of a placeholder such as `order`, `0` or `request[order].id`."""
    site = arguments.site
    first, *rest = re.split(r"(?=[.\[])", path)
    value = arguments.get(int(first)) if first.isdecimal() and len(first) < 4 else arguments.kwargs.get(first)
    if value is None and (source := mapping or arguments.kwargs.get("**")):
        value = containers.index(m, source, Const(site, first), site)
    value = value or Unknown(site, "?")
    for step in rest:
        name = step.strip(".[]")
        value = (
            m.attribute(value, name, site) if step[0] == "." else containers.index(m, value, Const(site, name), site)
        )
    return value
