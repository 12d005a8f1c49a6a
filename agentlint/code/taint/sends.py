"""Calls that give one model's output to another agent, and which gates it has passed by then."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterator
from functools import partial
from typing import Any, NamedTuple

from agentlint.code.engine.choices import data_in, holds_no_data, is_mixed, leaves, lost_its_shape, pickers
from agentlint.code.engine.conditions import Is, Known, entails, mentioned, possible
from agentlint.code.engine.observations import Gate, Record
from agentlint.code.engine.values import (
    Choice,
    Const,
    Data,
    Map,
    Mutable,
    Opaque,
    Origin,
    Picked,
    Seq,
    Text,
    Unknown,
    Value,
    parts,
)
from agentlint.code.engine.views import alternatives, constant, elements
from agentlint.code.taint import shapes
from agentlint.code.taint.audit import WAITED, is_displayed
from agentlint.code.taint.callgraph import CallGraph, Flow, Visit
from agentlint.code.taint.data import (
    ESCAPED,
    PARSED,
    STRUCTURED,
    direct,
    extend,
    field_name,
    flow,
    is_structured,
    is_untraceable,
)
from agentlint.code.taint.framing import framing
from agentlint.code.taint.gates import fixed_set
from agentlint.code.taint.prompts import is_own_turn, message_fields, messages, prompt_parts
from agentlint.code.taint.shapes import Fits, Kind
from agentlint.code.taint.sources import named_arguments
from agentlint.model.code import AutoApproval, Crossing, Framing, Send
from agentlint.model.findings import Annotation

_MAX_COPIES = 16


class Piece(NamedTuple):
    data: Data
    known: Known
    certain: bool = True
    framing: Framing = Framing.BARE


class Sent(NamedTuple):
    """A send, before the agents at its ends are known."""

    fact: Send
    origins: list[Origin]
    receivers: list[Value]
    is_chain: bool
    """The code fixes which of a framework's agents gets it, or lists them for a run that adds no text of its own."""


def send_of(visit: Visit) -> Sent | None:
    call, spec, observed = visit.call, visit.entry["sends"], visit.graph.observed
    target, setup, prompt = (named_arguments(call, spec.get(key, [])) for key in ("target", "setup", "prompt"))
    is_forced = _is_forced(visit)
    # A model that has no tools is no agent, and nor is one that can only fill in the one tool that it must call.
    is_agent = not spec.get("bare") or ("tools" in call.kwargs and not is_forced) or "mcp_servers" in call.kwargs
    setup = [each for each in setup if not (is_forced and each is call.kwargs.get("tools"))]
    agents, skip = target if is_agent else [], partial(_is_content, set(), is_agent=is_agent)
    choosers = [*_choosers(visit, agents, carried=True), *_choosers(visit, setup, carried=False, skip=skip)]
    choosers = [each for each in choosers if not is_untraceable(each.data)]
    read = Choice(call.site, tuple(part for each in prompt for part in prompt_parts(each)))
    flows = visit.flows(*setup, read)
    if flows and not choosers:
        turns = [each for value in prompt for each, _ in messages(value) if is_own_turn(each)]
        origins = {each.data.origin for each in flows} - {each.origin for each in data_in(*turns)}
        others = {each for each in origins if not _same_agent(each, call, [*target, *setup], prompt)}
        flows = [each for each in flows if each.data.origin in others]
    pieces = _pieces(flows)
    selectors = [each for each in _choosers(visit, [read], carried=False) if is_structured(each.data)]
    request = pieces + selectors
    if not choosers and not pieces and not (spec.get("session") and request):
        return None
    handoff = bool(choosers) or any(
        _is_request(each, spec, is_agent=is_agent) for each in request if not is_untraceable(each.data)
    )
    handoff &= not all(each.data.origin.picks_member for each in choosers + request)
    if handoff and not all(each.certain for each in choosers + request):
        observed.unresolved(call.at, "code that this handoff passes through, which is not in the repository")
    chosen = {each.data.key for each in choosers}
    request = [each for each in request if each.data.key not in chosen]
    involved = [each.data for each in choosers + request]
    gates = _gates(visit.graph, {each.known for each in choosers + request}, involved, chosen)
    silent = [each for each in gates if not _is_covered(visit.graph, each)]
    passed = frozenset(Is(each, True) for each in gates)
    fact = Send(
        call.at,
        visit.where,
        handoff,
        _crossings(call, [each for each in choosers if not shapes.is_fixed(each.data, each.known)], "picks the agent"),
        _crossings(
            call, [each for each in request if not _is_validated(each, selects=each in selectors)], "is sent", True
        ),
        _crossings(call, [each for each in pieces if _is_free(each)], "becomes part of the prompt", False),
        _is_recorded(visit.known(), gates, involved) or any(possible(each | passed) for each in visit.event.later_logs),
        tuple(dict.fromkeys(Annotation(each.site.span, "a rejection here leaves no record") for each in silent)),
        displayed=is_displayed(observed, involved),
        displayed_gates=tuple(each.site.span for each in silent if each.displayed),
    )
    asking = {each.data.origin for each in choosers}
    is_chain = not (spec.get("session") or fact.unlisted or any(each.data.origin in asking for each in request))
    return Sent(fact, list(dict.fromkeys(each.origin for each in involved)), [call, *target, *setup], is_chain)


def _is_covered(graph: CallGraph, gate: Gate) -> bool:
    """Whether a rejection is logged, or the request was before the check."""
    earlier = (fact for fact in graph.settled(gate.context) if isinstance(fact, Record))
    return gate.recorded or any(each.shows(gate.subjects) for each in earlier)


def _is_forced(visit: Visit) -> bool:
    """Whether the call always names the one function that the model must call, and no tool runs at the provider."""
    call, node = visit.call, visit.event.node
    choices = alternatives(call.kwargs.get("tool_choice"))
    is_written = (node and any(name == "tool_choice" for name, _ in node.keywords)) or all(map(_is_with_tools, choices))
    kinds = (message_fields(each).get("type") for each in elements(call.kwargs.get("tools")))
    if not is_written or any(kind and constant(kind) not in ("function", "custom") for kind in kinds):
        return False
    return bool(choices) and all(
        constant((fields := message_fields(each)).get("type")) in ("tool", "function")
        and not any(map(_is_models_choice, fields.values()))
        for each in choices
    )


def _is_with_tools(setting: Value) -> bool:
    """Whether it is written inside a table that offers one tool, and so is spread into a call whenever that is."""
    tables = (each for each, _ in setting.holders if isinstance(each, Map)) if isinstance(setting, Map) else ()
    return any(_is_one_tool(each.entries.get("tools")) and each.at.holds(setting.at) for each in tables)


def _is_one_tool(tools: Value | None) -> bool:
    return isinstance(tools, Seq) and tools.exact and len(tools.items) == 1


def _is_models_choice(name: Value) -> bool:
    return any(type(each) is Data for part in (name, *parts(name)) for each in alternatives(part))


def _is_request(piece: Piece, spec: dict[str, Any], *, is_agent: bool) -> bool:
    """A framework's typed output, or a tool that calls one fixed agent, is a declared seam and not routing."""
    if spec.get("session"):
        return is_structured(piece.data)
    path, origin = piece.data.path, piece.data.origin
    declared = STRUCTURED in path and (origin.tool or origin.schema)
    return is_agent and piece.certain and PARSED in path and not declared


def _is_validated(piece: Piece, *, selects: bool) -> bool:
    """A key that only selects from a literal table needs no more, once the rest of the request has a schema."""
    data, known = piece.data, piece.known
    if selects and shapes.is_fixed(data, known) and shapes.has_schema(data.key[:-1], known):
        return True
    return shapes.is_validated(data, known)


def _is_free(piece: Piece) -> bool:
    return piece.framing is not Framing.SEALED and not shapes.is_tight(piece.data, piece.known)


def _is_content(pasted: set[Value], value: Value, *, is_agent: bool) -> bool:
    """Whether it is data for the model to read, so that what a reply has looked up for it picks no agent.

    `pasted` gathers the lists and records that the texts on the way here hold.
    """
    if isinstance(value, Text):
        pasted.update(each for part in value.parts for each in alternatives(part) if isinstance(each, Mutable))
        return not is_agent
    return value in pasted or (isinstance(value, Unknown) and lost_its_shape(value) and bool(direct(value)))


def _choosers(
    visit: Visit, values: list[Value], *, carried: bool, skip: Callable[[Value], bool] = lambda _: False
) -> Iterator[Piece]:
    for value, given, certain in leaves(*values, skip=lambda each: holds_no_data(each) or skip(each)):
        if (given or (carried and isinstance(value, Data))) and possible(known := visit.known(given)):
            unlisted = {fact.by for fact in given if isinstance(fact, Picked) and not fact.listed}
            for each in pickers(given):
                listed = Fits(each.key, fixed_set(Kind.LOOKUP))
                yield Piece(each, known if each in unlisted else known | {listed})
            if carried and isinstance(value, Data):
                yield Piece(value, known, certain)


def _pieces(flows: list[Flow]) -> list[Piece]:
    """Of the many forms that a long conversation holds of one field of one reply, the first few."""
    pieces, counts = [], Counter[Hashable]()
    for data, known, certain, before, after in flows:
        checked = shapes.checked(known)
        counts[source := (data.origin.site, field_name(data), certain, is_mixed(data), data.origin in checked)] += 1
        if counts[source] > _MAX_COPIES:
            continue
        frame = framing(before, after, escaped=ESCAPED in data.path)
        is_request = shapes.has_schema((*data.key, PARSED), known)  # The text of a request is that request.
        pieces.append(Piece(extend(data, PARSED, data.site) if is_request else data, known, certain, frame))
    return pieces


def _crossings(call: Opaque, pieces: list[Piece], label: str, closure: bool | None = None) -> tuple[Crossing, ...]:
    found: dict[tuple[str, Framing], Crossing] = {}
    for data, known, certain, frame in pieces:
        name = field_name(data)
        if (name, frame) not in found:
            cause = None if closure is None else shapes.weakness(data, known, closure=closure)
            trail = flow(data, call.site, f"it {label} here")
            found[name, frame] = Crossing(name, trail, frame, cause, certain, shapes.is_unread(data, known))
    return tuple(found.values())


def _gates(graph: CallGraph, contexts: set[Known], involved: list[Data], chosen: set[tuple[Any, ...]]) -> list[Gate]:
    """The checks of the target or the request whose failure does not lead to this send."""
    gates = {
        fact.subject
        for known in contexts
        for fact in mentioned(known)
        if isinstance(fact, Is) and isinstance(fact.subject, Gate) and not fact.subject.may_have_failed(known)
    }
    # A lookup cannot reject what an earlier check has already listed.
    gates -= {g for g in gates if g.is_lookup and all(shapes.is_fixed(e, graph.settled(g.context)) for e in g.subjects)}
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
    if origin.call and _serve_one_model(origin.call, call):
        return True
    setup = [each for each in identity if each is not call.kwargs.get("model")]
    if origin.call and not setup:
        return (origin.call.site, origin.call.stack) == (call.site, call.stack) and len(origin.speaker) <= 1
    return bool(setup) and all(any(_same(each, other) for other in origin.speaker) for each in setup)


def _serve_one_model(first: Opaque, second: Opaque) -> bool:
    """A wrapper that gives its `model` to the API of one maker or another holds one conversation, through either."""
    model = first.kwargs.get("model")
    if first.function == second.function != "" and first.at.path != second.at.path:
        return True  # Two implementations of one interface.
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


def confirmations(visit: Visit) -> Iterator[AutoApproval | None]:
    """Each answer to a managed agent's permission request; None for one that may be a refusal."""
    spec = visit.entry["sends"]
    prompts = named_arguments(visit.call, spec["prompt"]) if spec.get("session") else []
    for event, given in (each for value in prompts for each in messages(value)):
        fields = message_fields(event)
        if constant(fields.get("type")) == "user.tool_confirmation" and "result" in fields:
            facts = mentioned(visit.known(given))
            depends = any(fact is WAITED or (isinstance(fact, Is) and isinstance(fact.subject, Gate)) for fact in facts)
            allows = constant(fields["result"]) == "allow" and not depends
            yield AutoApproval(fields["result"].at, visit.where) if allows else None
