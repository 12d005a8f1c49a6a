"""How a library call changes the run: it may give untrusted data, log, wait or check. Sinks are judged later."""

from collections.abc import Iterable
from fnmatch import fnmatchcase

from agentlint.code import ir
from agentlint.code.engine.choices import inputs_of, picked_by
from agentlint.code.engine.observations import Event, Nearness, Trait
from agentlint.code.engine.state import State
from agentlint.code.engine.values import Data, Map, Opaque, Origin, Value
from agentlint.code.engine.views import alternatives, elements, last_name, text, wording
from agentlint.code.taint import audit, files, gates
from agentlint.code.taint.data import STRUCTURED
from agentlint.code.taint.schemas import shape_of
from agentlint.knowledge import load
from agentlint.knowledge.code import Entry, vocabulary
from agentlint.knowledge.hosts import is_loopback

_OUTPUT_TYPES = ("output_format", "text_format", "response_format", "output_type", "response_model")
_SINKS = frozenset({"sends", "runs", "feeds", "sandbox", "cells"})
_SINKS_IN_TOOLS = _SINKS | {"url", "sql", "file"}
_WRITABLE = ("http.request", "https.request")


def observe(state: State, call: Opaque, node: ir.Call | None) -> Value:
    """Record the call, and give its result."""
    entries = state.language.entries(call.callee)
    entry = call.entry = next((each for each in entries if _fits(each, call)), None) if entries else None
    if call.inputs and state.language.sinks(call.callee):
        if state.summary.in_tool:
            state.note(Trait.MATTERS)
        entry = call.entry = None if entry and "logs" in entry else entry  # As `git log` is no record.
    if (entry and not _SINKS_IN_TOOLS.isdisjoint(entry)) or state.language.sinks(call.callee):
        kinds = entry or {}
        state.nears(Nearness.RUNS if "runs" in kinds else Nearness.SENDS if "sends" in kinds else Nearness.USES)
    if call.inputs and last_name(call) in vocabulary("file_writes"):
        _note_write(state, call)
    if (entry and "logs" in entry) or _appends(call):
        audit.log(state, call.values)
    elif not call.callee.endswith(("Error", "Exception")):
        state.note(Trait.FAILS)
        state.report_obeyed_checks()
    if is_sent := state.script and is_request(call):
        state.note(Trait.MATTERS)
    if not entry:
        is_given = call.inputs and (state.summary.in_tool or not state.language.is_plain(call.callee))
        if is_given or is_sent or not state.language.is_harmless(call.callee):
            state.summary.events.append(Event(call, state.known, node, call.inputs))
        return call
    if "logs" not in entry:
        state.summary.events.append(event := Event(call, state.known, node, call.inputs))
        _follow(state, event, entry)
    if "replies" in entry and not state.script:
        return _reply(state, call, named_arguments(call, entry["replies"]))
    if state.script and _downloads(call, entry):
        return Data(call.site, Origin(call.site, call, kind="download"), (STRUCTURED,))
    if "passes" not in entry:
        # What comes back from outside is not untrusted data, though that may have picked it.
        call.inputs = tuple(
            each for value in named_arguments(call, entry.get("picks", ())) for each in picked_by(value)
        )
    return call


def _follow(state: State, event: Event, entry: Entry) -> None:
    call = event.call
    if "runs" in entry:
        event.scripts = files.scripts(state, call)
        event.inputs += inputs_of(*event.scripts)
    if "shows" in entry:
        audit.display(state, call.values)
    if "waits" in entry:
        audit.wait(state, call)
    if "sleeps" in entry and not state.handling:
        state.note(Trait.SLEEPS)
    if "checks" in entry and call.inputs:
        state.throw((), gates.outcome_of(call, False))
        state.assume(gates.outcome_of(call, True))
    sinks = _SINKS_IN_TOOLS if state.summary.in_tool or state.script else _SINKS
    if (call.inputs and not sinks.isdisjoint(entry)) or "tools" in call.kwargs or (state.script and "runs" in entry):
        state.note(Trait.MATTERS)
    if "sends" in entry:
        state.note(Trait.REQUESTS)
        if call.inputs:
            state.observed.sends.append(event)
            state.seen |= {event}


def _note_write(state: State, call: Opaque) -> None:
    """The file is named in the call, or in the one that opened it."""
    named = (named_arguments(link, [file]) for link in call.chain() if (file := (link.entry or {}).get("file")))
    paths, opener = next(named, []), call.receiver
    if opener and "mode" in (opener.entry or ()) and any(map(text, opener.args[1:2])):
        paths = [*opener.args[:1]]  # As a file system's `open` has it, unlike a path's.
    for path in paths:
        if data := [each for each in call.args if each.tainted and each is not path]:
            files.write(state, call, path, data)


def named_arguments(call: Opaque, names: Iterable[str]) -> list[Value]:
    """The arguments that the knowledge files write as `keyword`, `keyword@position` or `self`."""
    found: list[Value | None] = []
    for name in names:
        keyword, _, position = name.partition("@")
        if name == "self":
            found.append(call.parent.parent if call.parent else None)
        elif position and call.args[int(position) :] and not isinstance(call.args[int(position)], Map):
            found.append(call.args[int(position)])  # A later table, such as a request's body, may have the same key.
        else:
            found.append(call.argument(keyword, int(position) if position else None))
    return [each for each in found if each]


def is_request(call: Opaque) -> bool:
    """Whether the call sends its arguments over the network."""
    return not {"url", "urls"}.isdisjoint(call.entry or {}) or any(
        fnmatchcase(call.callee, each) for each in load("uploads")["requests"]
    )


def mode_of(call: Opaque) -> str:
    """The mode in which the call opens a file, if it does and says so."""
    modes = [call.entry["mode"]] if call.entry and "mode" in call.entry else []
    return "".join(wording(each) or "r+" for each in named_arguments(call, modes))


def event(state: State, site: ir.Site) -> Data:
    """A script's input."""
    origins = state.observed.origins
    origins += [] if origins else [Origin(site, kind="event")]
    return Data(site, origins[0], (STRUCTURED,))


def _downloads(call: Opaque, entry: Entry) -> bool:
    """Node's `request` gives something to write the body to, and not the reply."""
    urls = named_arguments(call, [entry["url"]]) if "url" in entry and call.callee not in _WRITABLE else []
    return "ingest" in entry.get("does", ()) and bool(urls) and not is_loopback(wording(urls[0]))


def _fits(entry: Entry, call: Opaque) -> bool:
    written = [wording(each) for each in (*call.args[:2], call.kwargs.get("url"))] if "urls" in entry else []
    if "urls" in entry and not any(fnmatchcase(each, pattern) for each in written for pattern in entry["urls"]):
        return False
    if "any_client" in entry and not any(map(_is_tool, elements(call.kwargs.get("tools")))):
        return False
    if entry.get("with") == []:
        return not call.args and not call.kwargs
    return "with" not in entry or any(keyword in call.kwargs for keyword in entry["with"])


def _is_tool(value: Value) -> bool:
    """Whether it is a tool's definition, as a model's API takes one."""
    keys = value.entries.keys() if isinstance(value, Map) else set()
    return keys >= {"type", "function"} or ("name" in keys and not keys.isdisjoint(("parameters", "input_schema")))


def _reply(state: State, call: Opaque, speaker: list[Value]) -> Data:
    origin = Origin(call.site, call, speaker=tuple(speaker))
    owners = [call, *(each for value in speaker for each in alternatives(value) if isinstance(each, Opaque))]
    for declared in (owner.kwargs[key] for owner in owners for key in _OUTPUT_TYPES if key in owner.kwargs):
        schema = declared.entries.get("schema") if isinstance(declared, Map) else declared
        origin.schema = shape_of(state, schema) if schema else None
    state.observed.origins.append(origin)
    state.note(Trait.CREATES)
    state.note(Trait.REPLIES)
    return Data(call.site, origin, (), ((call.site, "model output is read here"),))


def _appends(call: Opaque) -> bool:
    """Whether it writes to a file that was opened for appending."""
    if last_name(call) not in vocabulary("log_writes"):
        return False
    related = [call, *(each for link in call.chain() for each in link.values)]
    return any("a" in mode_of(link) for each in related if isinstance(each, Opaque) for link in each.chain())
