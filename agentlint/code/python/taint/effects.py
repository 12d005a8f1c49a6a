"""What a call of a library does, by the knowledge file."""

from collections.abc import Iterator
from contextlib import contextmanager
from fnmatch import fnmatchcase

from agentlint.code.python.choices import data_in, picked_by
from agentlint.code.python.machine import Machine
from agentlint.code.python.taint import answers, hazards, places, queries, sends
from agentlint.code.python.taint.capabilities import effect_of, mode_of
from agentlint.code.python.taint.prompts import message_fields, messages
from agentlint.code.python.taint.schemas import shape_of
from agentlint.code.python.trace import Effect
from agentlint.code.python.values import Data, Map, Opaque, Origin, Value, alternatives, constant, wording
from agentlint.knowledge.python import Entry, entries
from agentlint.model.grants import NOTHING

_OUTPUT_TYPES = ("output_format", "text_format", "response_format", "output_type", "response_model")
_WRITES = ("write", "writelines", "print", "dump", "writerow")


def observe(m: Machine, call: Opaque) -> Value:
    """Note all that the call does, and give its result."""
    entry = next((each for each in entries(call.callee) if _fits(each, call)), {})
    if entry.get("logs") or _appends(call):
        sends.observe_log(m, [*call.args, *call.kwargs.values()])
    else:
        m.note_obeyed()
        if entry.get("shows"):
            sends.observe_display(m, [*call.args, *call.kwargs.values()])
        if "url" not in entry:
            queries.observe_query(m, call)
    _observe_pace(m, call, entry)
    if call.callee in answers.PROMPTS:
        m.trace.prompts[call] = m.trace.tick()
    if "sandbox" in entry:
        m.trace.sandboxes.append((call, m.where, entry["sandbox"] == "dedicated" or bool(call.inputs)))
    if "cells" in entry:
        makers = [each for each in call.chain() if each is not call and not _loads(each)]
        makers = makers if entry["cells"] == "receiver" else [call]
        rows = [each for link in makers for each in (*link.args, *link.kwargs.values())]
        temporary = any(map(places.is_temporary, sends.named_arguments(call, [entry.get("file", "")])))
        hazards.observe_cells(m, call.site, rows, temporary=temporary)
    effect = effect_of(m, call, entry)
    if effect.capabilities != NOTHING:
        m.trace.tick()
    _note_effect(m, effect)
    if "sends" in entry:
        m.trace.requests += 1
        if m.trace.origins:
            sends.observe_send(m, call, entry["sends"])
            _observe_tool_results(m, call)
    if "replies" in entry:
        return _reply(m, call, sends.named_arguments(call, entry["replies"]))
    if entry:
        call.inputs = _kept_inputs(call, entry)
    return call


def _observe_pace(m: Machine, call: Opaque, entry: Entry) -> None:
    """Note what the call shows of how the loops around it go round."""
    m.trace.asked |= "waits" in entry
    for loop in m.trace.loops:
        loop.waits |= "waits" in entry
        loop.sleeps |= "sleeps" in entry and loop is m.trace.loops[-1] and not m.handling
        if "sends" in entry and loop.sleeps and loop.earlier:
            loop.feeds_back |= any(each.origin in loop.earlier for each in data_in(*call.args, *call.kwargs.values()))


def _fits(entry: Entry, call: Opaque) -> bool:
    written = [wording(each) for each in (*call.args[:2], call.kwargs.get("url"))] if "urls" in entry else []
    if "urls" in entry and not any(fnmatchcase(text, pattern) for text in written for pattern in entry["urls"]):
        return False
    if entry.get("with") == []:
        return not call.args and not call.kwargs
    return "with" not in entry or any(keyword in call.kwargs for keyword in entry["with"])


def _loads(call: Opaque) -> bool:
    """Whether its arguments say where a table is, and so are not cells of it."""
    return any("read" in entry.get("does", ()) for entry in entries(call.callee))


def _kept_inputs(call: Opaque, entry: Entry) -> tuple[Value, ...]:
    """What comes back from outside is not model output, though a session or a prompt file may be its choice."""
    if call.callee.endswith("sessions.create"):
        return tuple(each for value in sends.named_arguments(call, ["agent", "agent_id"]) for each in picked_by(value))
    return ()


def _reply(m: Machine, call: Opaque, speaker: list[Value]) -> Data:
    origin = Origin(call.site, call, speaker=tuple(speaker), time=m.trace.tick(), shelter=m.shelter)
    owners = [call, *(each for value in speaker for each in alternatives(value) if isinstance(each, Opaque))]
    for declared in (owner.kwargs[key] for owner in owners for key in _OUTPUT_TYPES if key in owner.kwargs):
        schema = declared.entries.get("schema") if isinstance(declared, Map) else declared
        origin.schema = shape_of(m, schema) if schema else None
    m.trace.origins.append(origin)
    return Data(call.site, origin, (), ((call.site, "model output is read here"),))


def _appends(call: Opaque) -> bool:
    """Whether it writes to a file that was opened for appending."""
    if call.callee.rpartition(".")[2] not in _WRITES:
        return False
    related = [call, *(each for link in call.chain() for each in (*link.args, *link.kwargs.values()))]
    return any("a" in mode_of(link) for each in related if isinstance(each, Opaque) for link in each.chain())


def _note_effect(m: Machine, effect: Effect) -> None:
    m.trace.effects.append(effect)
    named = _dispatched(m)
    if not named and effect.capabilities:
        arguments = data_in(*effect.call.args, *effect.call.kwargs.values())
        named = [(each.origin, "") for each in arguments if "input" in each.path][:1]
    for origin, name in named:
        asked = any(m.trace.prompts.get(each, 0) > origin.time for each in answers.deciding(m.known))
        m.trace.dispatch[origin.site].setdefault(name, []).append(effect._replace(asked=asked))


@contextmanager
def handler(m: Machine, arguments: list[Value]) -> Iterator[None]:
    """A function that takes a tool call's data answers the tools that lead to it, even if it calls no library."""
    outer, given = m.trace.shared, data_in(*arguments)
    if not _dispatched(m) and any("input" in each.path for each in given):
        m.trace.shared = queries.possible_names(m.known)
    for origin, name in _dispatched(m) if given else ():
        m.trace.dispatch[origin.site].setdefault(name, [])
    try:
        yield
    finally:
        m.trace.shared = outer


def _dispatched(m: Machine) -> list[tuple[Origin, str]]:
    names = queries.dispatched_names(m.known) or m.trace.shared
    return [(fact.subject[0], str(fact.value)) for fact in names]  # type: ignore[index]


def _observe_tool_results(m: Machine, call: Opaque) -> None:
    for message, _ in (
        each for value in sends.named_arguments(call, ["messages", "events"]) for each in messages(value)
    ):
        content = message_fields(message).get("content")
        for block, _ in [(message, None), *(messages(content) if content else ())]:
            fields = message_fields(block)
            if str(constant(fields.get("type"))).endswith("tool_result") and "content" in fields:
                queries.observe_result(m, "", fields["content"])
