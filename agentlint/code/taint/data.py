"""Untrusted data as it is taken apart and transformed. Its path records both."""

from collections.abc import Hashable
from typing import Any, NamedTuple

from agentlint.code import ir
from agentlint.code.caches import remembers
from agentlint.code.engine.choices import data_in, inputs_of, is_mixed, merge, one_of
from agentlint.code.engine.values import Choice, Const, Data, Opaque, Text, Unknown, Value
from agentlint.code.engine.views import alternatives, is_a, options
from agentlint.code.shell.taint import is_event_metadata
from agentlint.knowledge.code import vocabulary
from agentlint.model.code import Flow
from agentlint.model.findings import Annotation

_MAX_PATH = 24
_MAX_TRAIL = 8
_MAX_PARTS = 400
_MAX_STRING = 200_000


class Step(NamedTuple):
    """A part of a path that is not a field."""

    name: str
    detail: Hashable = None
    """Tells apart two steps of one name, so that a gate on one vouches for no other."""


PARSED = Step("parsed")
"""The harness made a structure of text."""
STRUCTURED = Step("structured")
"""The platform delivers it as a structure."""
EACH = Step("each")
KEYS = Step("keys")
NUMBER = Step("number")
TOKEN = Step("token")
"""It can hold no sentence."""
ESCAPED = Step("escaped")
"""It can hold no tag."""
QUOTED = Step("quoted")
"""A shell takes it as one word."""
INERT = Step("inert")
"""It cannot start a formula."""
SANITIZERS = frozenset({NUMBER, TOKEN, ESCAPED, QUOTED, INERT})

ANY_TOOL = "*"
"""The tool of a call whose name is left open, to see which names a dispatcher tests."""
ERROR = "?error"
"""The name of an exception object, which unlike other unknowns is never false."""
MATCH = "?match"
EXIT = ("<exit>",)
"""The exception with which a program ends itself."""


def extend(data: Data, step: Any, site: ir.Site, note: str = "") -> Data:
    path = (*data.path, step) if len(data.path) < _MAX_PATH else (*data.path[: _MAX_PATH - 1], step)
    return Data(site, data.origin, path, _noted(data, site, note))


def passed(data: Data, site: ir.Site, function: ir.Function) -> Data:
    """The same data, with a function's parameter on its trail."""
    trail = _noted(data, site, f"it is passed to `{function.written_name}`")
    return Data(data.site, data.origin, data.path, trail, data.model)


def _noted(data: Data, site: ir.Site, note: str) -> tuple[tuple[ir.Site, str], ...]:
    is_new = note and not any(each == site for each, _ in data.trail[:1])
    return (*data.trail, (site, note)) if is_new and len(data.trail) < _MAX_TRAIL else data.trail


def is_structured(data: Data) -> bool:
    return PARSED in data.path or STRUCTURED in data.path


def is_untraceable(data: Data) -> bool:
    """Whether so much has been done to it that the path no longer shows which part of a reply it is."""
    return is_mixed(data) or len(data.path) >= _MAX_PATH


def is_tool_argument(data: Data) -> bool:
    """Whether it comes from the arguments of a tool call in a reply."""
    return any(map(data.path.__contains__, vocabulary("tool_arguments")))


def is_argument(data: Data) -> bool:
    """Whether it is an argument of a tool, as its body is given it or as a reply asks for it."""
    return bool(data.origin.tool) or is_tool_argument(data)


def placeholder_ends(key: tuple[Any, ...]) -> list[int]:
    """The length of each start of the key that stands for an argument of a widened summary."""
    return [at for at, step in enumerate(key, 1) if type(step) is Step and step.name == "parameter"]


def is_tool_name(key: Any) -> bool:
    """Whether it is the key of the name in a reply's tool call."""
    return type(key) is tuple and key[-1] == "name" and STRUCTURED not in key and PARSED not in key


def field(data: Data, name: Any, site: ir.Site) -> Value:
    if stored := data.origin.stored.get((*data.path, name)):
        return stored
    if update := data.origin.stored.get((*data.path, EACH)):
        return one_of(site, [extend(each, name, site) for each in (data, *direct(update))])
    if data.origin.kind == "event" and isinstance(name, str) and is_event_metadata(name):
        return Unknown(site, f"?event.{name}")
    if is_structured(data):
        return extend(data, name, site, f"`{name}` is taken from it" if isinstance(name, str) else "")
    if name in vocabulary("envelope"):
        return Unknown(site, f"?reply.{name}")
    inner = extend(data, name, site)
    is_items = name == "output" and is_a(data.origin.call, "responses_apis")  # There it lists messages and tool calls.
    return extend(inner, STRUCTURED, site) if name in vocabulary("structured") and not is_items else inner


@remembers(1 << 12)
def field_name(data: Data) -> str:
    """The last field on the path that the model wrote, as opposed to those of the reply's envelope."""
    name = ""
    for step in reversed(data.path):
        if type(step) is str:
            name = name or step
        elif name and step in (PARSED, STRUCTURED):
            return name
    return ""


def flow(data: Data, site: ir.Site, label: str) -> Flow:
    stops = {each.span: note for each, note in data.trail}
    return (*(Annotation(*stop) for stop in stops.items()), Annotation(site.span, label))


def direct(value: Value | None) -> list[Data]:
    """The untrusted data that the value may itself be, or that unseen code has made it from."""
    if not (value and value.tainted):
        return []
    found = []
    for each, _ in options(value):
        if type(each) is Data:
            found.append(each)
        elif isinstance(each, Opaque):
            found += [inner for held in each.inputs for inner, _ in options(held) if type(inner) is Data]
    return found


def transform(value: Value, step: Any, site: ir.Site) -> Value:
    """The value with the step applied to each piece of untrusted data in it."""
    return extend(value, step, site) if type(value) is Data else transform_by(value, (step,), site)


def transform_by(value: Value, steps: tuple[Any, ...], site: ir.Site, done: dict[Value, Value] | None = None) -> Value:
    if not (steps and value.tainted):
        return value
    if type(value) is Data:
        return Data(site, value.origin, (*(*value.path, *steps[:-1])[: _MAX_PATH - 1], steps[-1]), value.trail)
    done = {} if done is None else done
    if value not in done:
        if type(value) is Choice:
            done[value] = Choice(
                site, tuple([(transform_by(each, steps, site, done), given) for each, given in value.options])
            )
        elif type(value) is Text:
            done[value] = Text(value.site, tuple(transform_by(part, steps, site, done) for part in value.parts))
        else:
            inner = [transform_by(each, steps, site, done) for each in inputs_of(value)]
            done[value] = Text(site, (*inner, Unknown(site, "?"))) if inner else value
    return done[value]


def digest(value: Value, step: Step, site: ir.Site, note: str = "") -> Value | None:
    """One new piece of untrusted data made from all that the value holds, if it holds any."""
    found = data_in(value)
    if not found:
        return None
    cases = options(value)
    is_bare = all(isinstance(each, (Data, Const)) for each, _ in cases)
    if is_bare and (len(cases) == 1 or all(map(is_structured, found))):
        return merge(site, [(extend(each, step, site, note), given) for each, given in cases if type(each) is Data])
    last = found[-1]
    shared = max(size for size in range(len(last.key) + 1) if all(e.key[:size] == last.key[:size] for e in found))
    mark = ("arguments",) if all(map(is_tool_argument, found)) and not is_structured(last) else ()  # As they stream in.
    mixed = Data(site, last.origin, (*last.key[1:shared], *mark, Step("mixed", value)), last.trail)
    return extend(mixed, step, site, note)


def concatenate(site: ir.Site, pieces: list[Value]) -> Value:
    parts: list[Value] = []
    for piece in pieces:
        for part in piece.parts if type(piece) is Text and len(piece.parts) < _MAX_PARTS else (piece,):
            last = parts[-1] if parts else None
            if type(part) is Const and type(last) is Const:
                parts[-1] = Const(site, f"{last.value}{part.value}"[:_MAX_STRING])
            elif not (type(part) is Const and part.value == ""):
                parts.append(Const(site, str(part.value)) if type(part) is Const else part)
    if not parts:
        return Const(site, "")
    if len(parts) == 1 and isinstance(parts[0], (Const, Data, Choice)):
        return parts[0]
    text = Text(site, tuple(parts))
    return (digest(text, Step("joined"), site) if text.tainted and all(map(_is_raw, parts)) else None) or text


def _is_raw(part: Value) -> bool:
    """Pieces of a reply that are put back together are one reply, which a gate can then test as a whole."""
    return all(
        (type(each) is Const and not str(each.value).strip())
        or (type(each) is Data and not is_structured(each) and ESCAPED not in each.path)
        for each in alternatives(part)
    )
