"""Hand-written tool loops: which calls are made for each tool that a model's reply names."""

from collections import defaultdict
from collections.abc import Hashable, Iterable

from agentlint.code import ir
from agentlint.code.engine.choices import data_in, data_near
from agentlint.code.engine.conditions import Is, entails, mentioned
from agentlint.code.engine.observations import Event, Summary
from agentlint.code.engine.values import Origin
from agentlint.code.taint.audit import last_asked
from agentlint.code.taint.callgraph import CallGraph, Visit
from agentlint.code.taint.data import is_tool_argument, is_tool_name

Dispatch = dict[ir.Site, dict[str, dict[Event, tuple[Visit, bool]]]]
"""For each model call and tool's name, or "" for any name: the calls made, each with whether a person approves it."""

_Names = frozenset[tuple[Origin, str]]


def dispatched_names(known: Iterable[Hashable]) -> _Names:
    """The tools that a reply is known to ask for."""
    return frozenset((fact.subject[0], str(fact.value)) for fact in known if _names_a_tool(fact))  # type: ignore[attr-defined]


def _names_a_tool(fact: object) -> bool:
    return isinstance(fact, Is) and is_tool_name(fact.subject)


def dispatch(graph: CallGraph) -> Dispatch:
    found: Dispatch = defaultdict(lambda: defaultdict(dict))
    pending: list[tuple[Summary, _Names, int]] = [(each, frozenset(), 0) for each in graph.roots]
    seen = set(pending)
    for summary, outer, asked in pending:
        for event in summary.events:
            names = dispatched_names(event.known) or outer
            if not names and event.inputs and (event.call.entry or event.call.wraps):
                arguments = filter(is_tool_argument, data_in(*event.call.values))
                names = frozenset([(each.origin, "") for each in arguments][:1])
            for origin, name in sorted(names, key=_order):
                calls = found[origin.site][name]
                approved = max(asked, last_asked(graph.observed, event.known)) > origin.time
                calls[event] = Visit(graph, summary, event, event.call), approved and calls.get(event, (0, True))[1]
        for edge in summary.callees:
            names = dispatched_names(edge.known) or outer
            if (
                not names
                and edge.tainted
                and entails(edge.known, _names_a_tool)
                and any(map(is_tool_argument, data_in(*edge.tainted.values())))
            ):
                names = dispatched_names(mentioned(edge.known))  # One function answers several tools.
            fresh = [(origin, name) for origin, name in names if name not in found.get(origin.site, ())]
            for origin, name in sorted(fresh, key=_order) if fresh and data_near(*edge.tainted.values()) else ():
                found[origin.site].setdefault(name, {})  # It is answered, even if no library is called.
            if (onward := (edge.callee, names, max(asked, last_asked(graph.observed, edge.known)))) not in seen:
                seen.add(onward)
                pending.append(onward)
    return found


def _order(named: tuple[Origin, str]) -> tuple[int, str]:
    return named[0].time, named[1]
