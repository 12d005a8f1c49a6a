"""Calls that give one model's output to another agent, and which gates it has passed by then."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from agentlint.code.python.choices import Leaf, Picked, data_in, leaves, pickers
from agentlint.code.python.conditions import Is, Known, entails, mentioned, possible
from agentlint.code.python.machine import Machine
from agentlint.code.python.taint import shapes
from agentlint.code.python.taint.data import ESCAPED, PARSED, STRUCTURED, extend, field_name, flow, is_structured
from agentlint.code.python.taint.framing import GAP, framing
from agentlint.code.python.taint.gates import fixed_set
from agentlint.code.python.taint.prompts import is_own_turn, message_fields, messages, prompt_parts
from agentlint.code.python.taint.shapes import Fits, Kind
from agentlint.code.python.trace import Gate, Record, Sent, overlaps
from agentlint.code.python.values import Choice, Const, Data, Opaque, Origin, Seq, Text, Value, constant
from agentlint.model.code import AutoApproval, Crossing, Framing, Send


class Piece(NamedTuple):
    data: Data
    known: Known
    certain: bool = True
    framing: Framing = Framing.BARE


def named_arguments(call: Opaque, names: list[str]) -> list[Value]:
    """The arguments that the knowledge file spells `keyword`, `keyword@position` or `self`."""
    found: list[Value | None] = []
    for name in names:
        keyword, _, position = name.partition("@")
        if name == "self":
            found.append(call.parent.parent if call.parent else None)
        else:
            found.append(call.argument(keyword, int(position) if position else None))
    return [each for each in found if each]


def observe_send(m: Machine, call: Opaque, spec: dict[str, Any]) -> None:
    target, setup, prompt = (named_arguments(call, spec.get(key, [])) for key in ("target", "setup", "prompt"))
    if spec.get("session"):
        _note_confirmation(m, prompt)
    agents = target if _is_agent(call, spec) else []
    choosers = [*_choosers(m, agents, carried=True), *_choosers(m, setup, carried=False)]
    parts = Choice(call.site, tuple(part for each in prompt for part in prompt_parts(each)))
    pieces = _pieces(m, [*setup, parts])
    if not choosers:
        pieces = [each for each in pieces if not _same_agent(each.data.origin, call, [*target, *setup], prompt)]
    selectors = [each for each in _choosers(m, [parts], carried=False) if is_structured(each.data)]
    request = pieces + selectors
    if not choosers and not pieces and not (spec.get("session") and request):
        return
    handoff = bool(choosers) or any(_is_request(each, call, spec) for each in request)
    if handoff and not all(each.certain for each in choosers + request):
        m.trace.unresolved(call.at, "code that this handoff passes through, which is not in the repository")
    chosen = {each.data.key for each in choosers}
    request = [each for each in request if each.data.key not in chosen]
    involved = [each.data for each in choosers + request]
    fact = Send(
        call.at,
        m.where,
        handoff,
        _crossings(call, [each for each in choosers if not shapes.is_fixed(each.data, each.known)], "picks the agent"),
        _crossings(
            call, [each for each in request if not _is_validated(each, selects=each in selectors)], "is sent", True
        ),
        _crossings(call, [each for each in pieces if _is_free(each)], "becomes part of the prompt", False),
        recorded=False,
        silent_gates=(),
    )
    gates = _gates({each.known for each in choosers + request}, involved, chosen)
    origins = list(dict.fromkeys(each.origin for each in involved))
    recorded, displayed = _is_recorded(m.known, gates, involved), m.trace.has_displayed(involved)
    asking = {each.data.origin for each in choosers}
    is_chain = not (spec.get("session") or fact.unlisted or any(each.data.origin in asking for each in request))
    sent = Sent(fact, gates, origins, [call, *target, *setup], recorded, involved, displayed, is_chain)
    m.trace.sends.append(sent)
    m.seen |= {sent}


def observe_log(m: Machine, shown: list[Value]) -> None:
    """A record covers the rejections and the sends that can have led here."""
    time = m.trace.tick()
    m.trace.logs += 1
    for event in m.seen:
        if isinstance(event, Gate) and not event.recorded:
            event.recorded = event.may_have_failed(m.known)
        elif isinstance(event, Sent) and not m.handling:
            event.recorded |= possible(m.known | {Is(gate, True) for gate in event.gates})
    if m.trace.origins and not m.handling:
        m.known |= {Record(time, tuple(each.key for each in data_in(*shown)))}


def observe_display(m: Machine, shown: list[Value]) -> None:
    """The console keeps no record, but whoever watches or collects it sees the request, or the agent that it picked."""
    if not m.trace.origins:
        return
    keys = {
        each.key for value, given, _ in leaves(*shown) for each in (value, *pickers(given)) if isinstance(each, Data)
    }
    for key in keys:
        m.trace.displayed[key[0]].add(key)
    for event in m.seen if keys else ():
        if isinstance(event, Gate) and not event.displayed and overlaps(keys, event.subjects):
            event.displayed = event.may_have_failed(m.known)
        elif isinstance(event, Sent):
            event.displayed |= overlaps(keys, event.involved)


def _is_agent(call: Opaque, spec: dict[str, Any]) -> bool:
    """A model that has no tools is no agent."""
    return not spec.get("bare") or "tools" in call.kwargs or "mcp_servers" in call.kwargs


def _is_request(piece: Piece, call: Opaque, spec: dict[str, Any]) -> bool:
    """A framework's typed output, or a tool that calls one fixed agent, is a declared seam and not routing."""
    if spec.get("session"):
        return is_structured(piece.data)
    path, origin = piece.data.path, piece.data.origin
    declared = STRUCTURED in path and (origin.tool or origin.schema)
    return _is_agent(call, spec) and piece.certain and PARSED in path and not declared


def _is_validated(piece: Piece, *, selects: bool) -> bool:
    """A key that only selects from a literal table needs no more, once the rest of the request has a schema."""
    data, known = piece.data, piece.known
    if selects and shapes.is_fixed(data, known) and shapes.has_schema(data.key[:-1], known):
        return True
    return shapes.is_validated(data, known)


def _is_free(piece: Piece) -> bool:
    return piece.framing is not Framing.SEALED and not shapes.is_tight(piece.data, piece.known)


def _choosers(m: Machine, values: list[Value], *, carried: bool) -> Iterator[Piece]:
    for value, given, certain in leaves(*values):
        if (given or (carried and isinstance(value, Data))) and possible(known := m.known | given):
            unlisted = {fact.by for fact in given if isinstance(fact, Picked) and not fact.listed}
            for each in pickers(given):
                listed = Fits(each.key, fixed_set(each.site, Kind.LOOKUP))
                yield Piece(each, known if each in unlisted else known | {listed})
            if carried and isinstance(value, Data):
                yield Piece(value, known, certain)


def _pieces(m: Machine, values: list[Value]) -> list[Piece]:
    found = list(leaves(*values))
    texts = [_spelling(leaf) for leaf in found]
    pieces = []
    for index, (value, given, certain) in enumerate(found):
        if isinstance(value, Data) and possible(known := m.known | given):
            frame = framing("".join(texts[:index]), "".join(texts[index + 1 :]), escaped=ESCAPED in value.path)
            if shapes.has_schema((*value.key, PARSED), known):
                value = extend(value, PARSED, value.site)  # The text of a request is that request.
            pieces.append(Piece(value, known, certain, frame))
    return pieces


def _spelling(leaf: Leaf) -> str:
    return str(leaf.value.value) if isinstance(leaf.value, Const) else GAP


def _crossings(call: Opaque, pieces: list[Piece], label: str, closure: bool | None = None) -> tuple[Crossing, ...]:
    found: dict[tuple[str, Framing], Crossing] = {}
    for data, known, certain, frame in pieces:
        name = field_name(data)
        if (name, frame) not in found:
            cause = None if closure is None else shapes.weakness(data, known, closure=closure)
            trail = flow(data, call.site, f"it {label} here")
            found[name, frame] = Crossing(name, trail, frame, cause, certain, shapes.is_unread(data, known))
    return tuple(found.values())


def _gates(contexts: set[Known], involved: list[Data], chosen: set[tuple[Any, ...]]) -> list[Gate]:
    """The checks of the target or the request whose failure does not lead to this send."""
    gates = {
        fact.subject
        for known in contexts
        for fact in set(mentioned(known))
        if isinstance(fact, Is) and isinstance(fact.subject, Gate) and not fact.subject.may_have_failed(known)
    }
    return sorted(
        (
            gate
            for gate in gates
            for subject in gate.subjects
            if (is_structured(subject) or subject.key in chosen)
            and any(each.key[: len(subject.key)] == subject.key for each in involved)
        ),
        key=lambda gate: gate.time,
    )


def _is_recorded(known: Known, gates: list[Gate], involved: list[Data]) -> bool:
    since = gates[0].time if gates else max((each.origin.time for each in involved), default=0)
    return entails(known, lambda fact: isinstance(fact, Record) and (fact.time > since or fact.shows(involved)))


def _same_agent(origin: Origin, call: Opaque, identity: list[Value], prompt: list[Value]) -> bool:
    """Whether the send continues the conversation that the output came from."""
    if any(each in origin.speaker for each in prompt):
        return True
    turns = [each for value in prompt for each, _ in messages(value) if is_own_turn(each)]
    if any(each.origin is origin for each in data_in(*turns)):
        return True
    if origin.call and _serve_one_model(origin.call, call):
        return True
    setup = [each for each in identity if each is not call.kwargs.get("model")]
    if origin.call and not setup:
        return (origin.call.site, origin.call.stack) == (call.site, call.stack) and len(origin.speaker) <= 1
    return bool(setup) and all(any(_same(each, other) for other in origin.speaker) for each in setup)


def _serve_one_model(first: Opaque, second: Opaque) -> bool:
    """A wrapper that gives its `model` to the API of one maker or another holds one conversation, through either."""
    model = first.kwargs.get("model")
    makers = {each.name.partition(".")[0] for each in (first, second)}
    return model is not None and model is second.kwargs.get("model") and len(makers) == 2


def _same(first: Value, second: Value) -> bool:
    if isinstance(first, Const) and isinstance(second, Const):
        return bool(first.value == second.value)
    if isinstance(first, Opaque) and isinstance(second, Opaque) and first.parent and second.parent:
        keys = len(first.args) == len(second.args) and all(map(_same, first.args, second.args))
        if not first.name.endswith("()") and first.name == second.name and keys:
            return _same(first.parent, second.parent)
    return first is second or (first.site == second.site and isinstance(first, Seq | Text))


def _note_confirmation(m: Machine, events: list[Value]) -> None:
    for event, given in (each for value in events for each in messages(value)):
        fields = message_fields(event)
        if constant(fields.get("type")) == "user.tool_confirmation" and "result" in fields:
            tested = any(isinstance(fact, Is) and isinstance(fact.subject, Gate) for fact in mentioned(m.known | given))
            allows = constant(fields["result"]) == "allow" and not tested and not m.trace.asked
            m.trace.confirmations.append(AutoApproval(fields["result"].at, m.where) if allows else None)
