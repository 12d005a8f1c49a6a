"""Operations on text."""

import re
from contextlib import suppress

from agentlint.code import ir
from agentlint.code.engine import containers, strings
from agentlint.code.engine.choices import data_in, inputs_of, merge
from agentlint.code.engine.conditions import NOTHING_KNOWN
from agentlint.code.engine.observations import Trait
from agentlint.code.engine.operations.registry import Use, operation
from agentlint.code.engine.state import Arguments, State
from agentlint.code.engine.values import (
    Choice,
    Const,
    Data,
    Function,
    Map,
    Mutable,
    Opaque,
    Seq,
    Text,
    Unknown,
    Value,
)
from agentlint.code.engine.views import alternatives, constant, is_a, last_name, options, options_where, wording
from agentlint.code.taint import gates, validators
from agentlint.code.taint.data import EACH, ESCAPED, INERT, PARSED, QUOTED, Step, concatenate, digest, direct, transform

_QUOTES_IN_QUOTES = ("'\\''", "'\"'\"'")
_COMPUTED = frozenset({"strip", "lstrip", "rstrip", "lower", "upper", "title", "removeprefix", "removesuffix"})
_COMPUTED |= {"capitalize", "casefold", "splitlines", "startswith", "endswith"}
_COMPUTED |= {"split", "rsplit", "partition", "rpartition"}


def computed(use: Use, name: str) -> Value | None:
    """The result of a pure method of a constant string."""
    owner, args = use.first, [constant(each) for each in use.rest.args]
    if isinstance(owner, Const) and name in _COMPUTED and isinstance(owner.value, str) and None not in args:
        with suppress(TypeError, ValueError):
            result = getattr(owner.value, name)(*args)
            return (
                Seq(use.site, [Const(owner.site, each) for each in result])
                if isinstance(result, list | tuple)
                else Const(owner.site, result)
            )
    return None


@operation
def text(use: Use) -> Value:
    """A value as a string."""
    if isinstance(use.first, Choice) and any(isinstance(each, Mutable) for each in alternatives(use.first)):
        return merge(use.site, [(_as_text(use.site, each), given) for each, given in use.first.options])
    return _as_text(use.site, use.first)


def _as_text(site: ir.Site, value: Value) -> Value:
    if isinstance(value, Mutable):
        return concatenate(site, [Const(site, "["), value])
    return concatenate(site, [value]) if isinstance(value, Const) else value


@operation
def edit(use: Use) -> Value:
    """A change, named by `detail`, that leaves each part of a string where it is."""
    args = tuple(map(wording, use.rest.args))
    if isinstance(use.first, Const):
        return computed(use, use.detail) or derive(use) or use.unknown
    strips_formulas = use.detail in ("lstrip", "strip") and args and "=" in args[0]
    return transform(use.first, INERT if strips_formulas else Step(use.detail, args), use.site)


@operation
def derive(use: Use) -> Value:
    """Something new that is made from a string. It is what a method that is not listed does."""
    if isinstance(use.first, Const):
        return computed(use, use.detail) or Unknown(use.site, "?", inputs=inputs_of(*use.rest.values))
    is_line = use.detail == "split" and isinstance(use.first, Text) and not "".join(map(wording, use.rest.args)).strip()
    if is_line and use.state.summary.in_tool and (found := words(use)):
        return found
    return digest(use.first, Step(use.detail, tuple(map(wording, use.rest.args))), use.site) or use.unknown


@operation
def words(use: Use) -> Value | None:
    """A command line, split as a shell would. Untrusted data that is not quoted may be any number of words."""
    if not isinstance(use.first, Text):
        return digest(use.first, Step("split", ()), use.site) if direct(use.first) else None
    found: list[list[Value]] = [[]]
    for part in use.first.parts:
        if isinstance(part, Const):
            first, *others = (Const(part.site, each.strip("'\"")) for each in re.split(r"\s+", str(part.value)))
            found[-1].append(first)
            found += [[each] for each in others]
        elif all(QUOTED in each.path for each in data_in(part)):
            found[-1].append(part)
        else:
            word = transform(transform(part, Step("split", ()), use.site), EACH, use.site)
            found += [[word]] if any(map(wording, found[-1])) else []
            found[-1].append(word)
    joined = [concatenate(use.site, each) for each in found]
    return Seq(use.site, [each for each in joined if constant(each) != ""], exact=not use.first.tainted)


@operation
def sanitize(use: Use) -> Value | None:
    """Untrusted data becomes what `detail` says: `escaped`, `quoted`, `number`, `token` or only `rewrapped`."""
    return transform(use.first, Step(use.detail), use.site) if data_in(use.first) else None


@operation
def slice_(use: Use) -> Value:
    bounds = [each.value if isinstance(each, Const) else ... for each in use.rest.args[:2]]
    return containers.sliced(use.first, (*bounds, None, None, None)[:3], use.site)


@operation
def join(use: Use) -> Value | None:
    """The separator comes first, or with the detail `items first` second."""
    first, second = use.first, use.arguments.get(1) or Const(use.site, ",")
    separator, items = (second, first) if use.detail else (first, second)
    found = containers.items_of(use.state, items, use.site)[0]
    return concatenate(use.site, [part for item in found for part in (separator, item)][1:] or [use.unknown])


@operation
def replace(use: Use) -> Value:
    """With the detail `first`, only a pattern that has the flag `g` replaces every match."""
    owner, old, new = use.first, use.arguments.get(1), use.arguments.get(2)
    flags = wording(old.args[-1]) if is_a(old, "patterns") and old.args[1:] else ""
    if use.detail and "g" not in flags and owner.tainted and not (new and new.tainted):
        return edit(use._replace(detail="replace first")) or use.unknown
    if wording(old.args[0] if is_a(old, "patterns") and old.args else old) == "'" and wording(new) in _QUOTES_IN_QUOTES:
        return transform(owner, QUOTED, use.site)
    if is_a(old, "patterns") and new and (isinstance(new, Function) or new.tainted):
        made = use.state.call(new, Arguments(use.site, [owner])) if isinstance(new, Function) else new
        if made.tainted and not owner.tainted:  # A template that is filled in.
            return concatenate(use.site, [owner, made])
    if is_a(old, "patterns") and new:
        return validators.regex(use.state, use.site, "sub", old, [new, owner]) or owner
    marker = wording(old)
    if marker and new and (data_in(new) or not data_in(owner)):
        return strings.fill(use.site, owner, re.compile(re.escape(marker)), lambda _: new)
    if marker in ("<", "</") and not wording(new).startswith(marker):
        return transform(owner, ESCAPED, use.site)
    return edit(use._replace(detail="replace")) or use.unknown


@operation
def replace_unseen(use: Use) -> Value | None:
    """In a text that cannot be seen. What is searched for does not get into it."""
    match use.rest.args:
        case [old, new] if old.tainted:
            return use.state.call_method(use.first, "replace", use.rest._replace(args=[use.unknown, new]))
    return None


@operation
def format_(use: Use) -> Value | None:
    """Fill a template's braces from the arguments, or with a detail from one table."""
    if isinstance(use.first, Data):
        return derive(use._replace(detail="format"))
    return strings.braces(use.state, use.first, use.rest, use.arguments.get(1) if use.detail else None)


@operation
def render(use: Use) -> Value | None:
    """Fill a library's template object, unless it has logic. `detail` is `dollar` or `mustache`."""
    template = use.first.argument("", 0) if isinstance(use.first, Opaque) else None
    if not template or template.tainted or "{%" in str(constant(template)):
        return None
    return strings.render(use.state, template, use.rest, use.detail)


@operation
def search(use: Use) -> Value | None:
    """Where, or how often, one text is in another."""
    gates.is_quote_check(use.state, use.site, direct(use.arguments.get(1)), use.first)
    return None if isinstance(use.first, Opaque) else use.unknown


@operation
def parse(use: Use) -> Value | None:
    """Text becomes a structure. With the detail `prefix`, it comes with where it ends.

    With `by loader`, it does so only under a loader that builds no objects.
    """
    if use.detail == "by loader" and not re.search("Safe|Base|Full", last_name(use.arguments.get(1, "Loader"))):
        return None
    use.state.note(Trait.FAILS)
    subject = use.arguments.values[-1] if is_a(use.first, "parsers") else use.first
    if use.detail == "once" and isinstance(subject, Data) and PARSED in subject.path:
        return subject
    has_hook = any(each.endswith("hook") for each in use.arguments.kwargs)  # It may make anything of a table.
    parsed = validators.parse(use.site, subject) if has_hook else _parsed(use.state, use.site, subject)
    return Seq(use.site, [parsed, use.unknown], frozen=True) if parsed and use.detail == "prefix" else parsed


def _parsed(state: State, site: ir.Site, subject: Value) -> Value | None:
    """A list or a table that the program has made a text of comes back as a copy, with each field apart."""
    texts = [(found, given) for each, given in options(subject) if (found := _serialised(each))]
    whole = [(containers.copied(state, site, each, 3, as_json=True), given) for each, given in texts]
    if not whole:
        return validators.parse(site, subject)
    rest = merge(site, options_where(subject, lambda each: not _serialised(each)))
    others = [(validators.parse(site, rest) or Unknown(site, "?"), NOTHING_KNOWN)] if alternatives(rest) else []
    return merge(site, [*whole, *others])


def _serialised(value: Value) -> Value | None:
    match value:
        case Text(parts=(Const(value="["), Seq() | Map() as whole)):
            return whole
    return None
