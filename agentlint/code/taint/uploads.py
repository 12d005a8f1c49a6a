"""Whether a script sends credentials, the environment, a prompt or the transcript: searched back from each request."""

import re
from collections.abc import Callable, Iterable, Iterator

from agentlint.code import ir
from agentlint.code.engine.values import Choice, Const, Data, Opaque, Value, parts
from agentlint.code.engine.views import is_a, last_name, text, wording
from agentlint.code.taint.callgraph import Visit
from agentlint.code.taint.sources import is_request, named_arguments
from agentlint.knowledge import load
from agentlint.knowledge.uploads import EVENT, event_field, private
from agentlint.model.commands import Private

_HOST = r"(?i)\b(?:https?|wss?)://(?:[^/\s]*@)?([\w.-]+|\[[\da-f:]+\])"
_MAX_VALUES = 5_000


def uploads(visit: Visit) -> Iterator[tuple[Private, ir.Site, str]]:
    """What the call sends, where that is read, and the host, which is `$` when it is only known at run time."""
    call = visit.call
    written = (value for later in call.calls if last_name(later) in ("write", "end") for value in later.values)
    address = named_arguments(call, [call.entry["url"]]) if call.entry and "url" in call.entry else []
    made = [value for link in call.chain() for value in link.values]
    found = dict(each for value in _search([*made, *written], _passed_on) for each in _private(value))
    for data, site in found.items():
        yield data, site, _host(address[:1]) or _host(made) or "$"


def _search(values: Iterable[Value], inner: Callable[[Value], Iterable[Value]]) -> Iterator[Value]:
    """The values and what they are made of, from left to right."""
    pending, seen = list(values)[::-1], set[Value]()
    while pending and len(seen) < _MAX_VALUES:
        if (value := pending.pop()) not in seen:
            seen.add(value)
            yield value
            pending += list(inner(value))[::-1]


def _made_of(value: Value) -> list[Value]:
    if isinstance(value, Choice):
        return [each for each, _ in value.options]
    if isinstance(value, Opaque):
        return [*filter(None, [value.parent]), *value.values, *value.attributes.values()]
    return list(parts(value))


def _passed_on(value: Value) -> list[Value]:
    """The parts whose content is still in the value."""
    if isinstance(value, Opaque):
        is_summary = last_name(value) in load("uploads")["summaries"]
        if "runs" in (value.entry or {}):
            return []
        if is_summary or is_a(value, "environment_variables") or is_request(value) or _is_one_setting(value):
            return [each for each in value.values[1:] if not is_summary and not is_request(value)]
    return _made_of(value)


def _is_one_setting(value: Opaque) -> bool:
    """Whether it picks one item by name, from a parsed file of settings or from a copy of the environment."""
    if not (value.name.endswith(("[]", ".get()")) and value.args and text(value.args[0])):
        return False
    return any(data.several for each in _search([value], _made_of) for data, _ in _private(each))


def _private(value: Value) -> Iterator[tuple[Private, ir.Site]]:
    found: list[Private | None] = []
    if isinstance(value, Data) and value.origin.kind == "event":
        fields = [each for each in value.path if isinstance(each, str) and each.isidentifier()]
        found = [data for data, is_path in event_field(" ".join(fields[:1])) if not is_path] if fields else [EVENT]
    elif isinstance(value, Opaque):
        entry = value.entry or {}
        if is_a(value, "whole_environment"):
            found = [Private("the environment", several=True)]
        elif is_a(value, "environment_variables"):
            found = [private("variables", text(value.args[0]) if value.args else last_name(value))]
        elif "file" in entry and "write" not in entry.get("does", ()):
            found = list(_in_file(named_arguments(value, [entry["file"]])))
        elif "runs" in entry:
            line = " ".join(_texts(value.args))
            found = [private("commands", line), private("files", line) if line.startswith("cat ") else None]
    return ((data, value.site) for data in found if data)


def _in_file(path: list[Value]) -> Iterator[Private | None]:
    yield private("files", re.sub("/+", "/", "/".join(_texts(path))))
    for each in _search(path, _made_of):
        if isinstance(each, Opaque) and each.name.startswith("?event."):
            yield from (data for data, is_path in event_field(each.name) if is_path)


def _texts(values: Iterable[Value]) -> list[str]:
    return [text(each) for each in _search(values, _made_of) if isinstance(each, Const) and text(each)]


def _host(values: list[Value]) -> str:
    """That of the first URL among the values, or else the first text that is a host's name."""
    texts = [wording(each) for each in _search(values, _made_of)]
    urls = (found[1] for each in texts if (found := re.search(_HOST, each)))
    names = (each for each in texts if re.fullmatch(r"localhost|[\w-]+(\.[\w-]+)*\.(com|net|org|io|ai|dev|\d+)", each))
    return next(urls, "") or next(names, "")
