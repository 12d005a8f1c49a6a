"""Filling templates."""

import re
from collections.abc import Callable
from string import Formatter

from agentlint.code import ir
from agentlint.code.engine import containers
from agentlint.code.engine.state import Arguments, State
from agentlint.code.engine.values import Const, Seq, Text, Unknown, Value
from agentlint.code.engine.views import wording
from agentlint.code.taint.data import ESCAPED, concatenate, transform

_PERCENT = re.compile(r"%(?:\((\w+)\))?[-#0 +]*\d*(?:\.\d+)?[a-zA-Z]")
_MARKERS = {"dollar": re.compile(r"\$\{?(\w+)\}?()"), "mustache": re.compile(r"\{\{\s*([\w.]+)\s*(\|[^}]*)?\}\}")}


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


def percent(state: State, site: ir.Site, template: Value, values: Value) -> Value:
    rest = iter(values.items if isinstance(values, Seq) and values.frozen else [values])

    def value_of(found: re.Match[str]) -> Value:
        return containers.index(state, values, Const(site, found[1]), site) if found[1] else next(rest, values)

    return fill(site, template, _PERCENT, value_of)


def render(state: State, template: Value, arguments: Arguments, style: str) -> Value:
    """Fill a template whose places are written `$name` or `{{ name }}`."""
    site, mapping = arguments.site, arguments.get(0)

    def value_of(found: re.Match[str]) -> Value:
        value = _named(state, found[1], arguments, mapping)
        return transform(value, ESCAPED, site) if re.search(r"\b(e|escape|tojson)\b", found[2] or "") else value

    return state.fork(template, lambda each: fill(site, each, _MARKERS[style], value_of))


def braces(state: State, template: Value, arguments: Arguments, mapping: Value | None) -> Value:
    """Fill a template whose places are written `{name}`."""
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
                pieces.append(_named(state, f"{position}{name}" if automatic else name, arguments, mapping))
                position += automatic
    return concatenate(site, pieces)


def _named(state: State, path: str, arguments: Arguments, mapping: Value | None) -> Value:
    """The value of a place such as `order`, `0` or `request[order].id`."""
    site = arguments.site
    first, *rest = re.split(r"(?=[.\[])", path)
    value = arguments.get(int(first)) if first.isdecimal() and len(first) < 4 else arguments.kwargs.get(first)
    if value is None and (source := mapping or arguments.kwargs.get("**")):
        value = containers.index(state, source, Const(site, first), site)
    value = value or Unknown(site, "?")
    for step in rest:
        name = step.strip(".[]")
        is_member = step[0] == "."
        value = (
            state.attribute(value, name, site) if is_member else containers.index(state, value, Const(site, name), site)
        )
    return value
