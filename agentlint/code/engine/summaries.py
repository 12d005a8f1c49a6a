"""Calls of the program's own functions. Each is answered from a summary, computed when first needed.

A function is summarised for its exact arguments at first, which keeps the constants that name agents, tools and
queries. Once it has many such summaries, or calls itself, it is summarised for the outline of its arguments, with
placeholders for their untrusted data. `tables` decides when. A costly summary that goes out of date waits for `settle`.
"""

from collections import Counter
from collections.abc import Callable, Hashable
from contextlib import AbstractContextManager
from functools import partial, reduce
from typing import Any

from agentlint.code import ir
from agentlint.code.engine import loops
from agentlint.code.engine.annotations import admitted
from agentlint.code.engine.choices import data_near, inputs_of, merge, one_of
from agentlint.code.engine.conditions import NOTHING_KNOWN, both, either
from agentlint.code.engine.general import Effort, General, essential
from agentlint.code.engine.observations import Application, Path, Raised, Record, Staleness, Summary, Trait
from agentlint.code.engine.overrides import Overrides
from agentlint.code.engine.parameters import bind, by_parameter, constants, exact_key, holds_constants
from agentlint.code.engine.state import Arguments, Call, Frame, State
from agentlint.code.engine.substitution import Substitution
from agentlint.code.engine.tables import SPENT_STEPS, Table, widened_closure
from agentlint.code.engine.values import (
    Choice,
    Const,
    Function,
    Instance,
    Map,
    Namespace,
    Seq,
    Unknown,
    Value,
    tick,
)
from agentlint.code.engine.views import alternatives, is_a, options
from agentlint.code.taint import audit
from agentlint.code.taint.data import is_tool_argument
from agentlint.code.taint.shapes import simplest
from agentlint.knowledge.code import vocabulary

_MAX_SEEN = 16
_NO_DATA: dict[int, Value] = {}


class Summaries:
    def __init__(self, state: State, contained: Callable[[ir.Site], AbstractContextManager[None]]) -> None:
        self.state, self._contained = state, contained
        self.analysed: set[ir.Function] = set()
        self._waiting: dict[General, tuple[Table, Function, Arguments]] = {}
        """The summaries that are out of date, each with its last call."""
        self._tables: dict[tuple[ir.Function, Hashable], Table] = {}
        """By the function's closure. Once the function is spent, closures with one outline share a table."""
        self._steps: Counter[ir.Function] = Counter()
        self._nested_steps = 0
        self._overrides = Overrides()

    def call(self, function: Function, arguments: Arguments) -> Value:
        state, code = self.state, function.code
        if code.body is None:
            return _unseen(function, arguments)
        is_dropped = arguments.node and arguments.node.unawaited and code.asynchronous and not function.decorators
        if is_dropped and not state.language.eager_async:
            return Const(arguments.site, True)
        is_entry = not (state.frame.stack or arguments.node or function.name == ir.INIT)
        is_spent = self.is_spent(function)
        arguments = by_parameter(state, function, arguments, is_spent=is_spent)
        table = self._tables.get((code, function.closure)) or self._new_table(function, is_spent=is_spent)
        key = (arguments.spread, *arguments.kwargs, *map(exact_key, arguments.values))
        summary = table.exact.get(key)
        may_add = not table.running and (
            is_entry
            or (not state.frame.stack and table.admits_script)
            or table.admits(arguments, is_spent=is_spent)
            or table.admits_route(arguments)
            or table.admits_form(arguments, in_tool=state.summary.in_tool)
        )
        if table.running and state.frame.function and state.frame.function.code is code:
            table.recurses_on_data |= bool(data_near(*arguments.values))
        if summary and not (summary.end and (summary.stale or (may_add and Trait.CREATES in summary.traits))):
            return self._apply(summary, function, arguments)
        if not may_add:
            return self._call_general(table, function, arguments, is_spent=is_spent)
        summary = table.exact[key] = Summary()
        self._compute(table, summary, function, arguments)
        return self._apply(summary, function, arguments)

    def is_spent(self, function: Function) -> bool:
        return self._steps[function.code] > SPENT_STEPS

    def _new_table(self, function: Function, *, is_spent: bool) -> Table:
        table = self._tables.setdefault((function.code, widened_closure(function)), Table()) if is_spent else Table()
        return self._tables.setdefault((function.code, function.closure), table)

    def _call_general(self, table: Table, function: Function, arguments: Arguments, *, is_spent: bool) -> Value:
        arguments = essential(self.state, function, arguments, as_table=is_spent)
        by_family = function.name != ir.INIT and not self.state.summary.is_for_tool and bool(self.state.frame.stack)
        general = table.general_for(
            arguments, is_spent=is_spent or table.running > 1, overrides=self._overrides, by_family=by_family
        )
        effort = Effort.LEAST if is_spent else Effort.LESS if table.is_costly else Effort.FULL
        general.cover(arguments, effort, self.state.language)
        postpone = partial(self._postpone, general, table, function, arguments)
        # What one tool puts in a field goes to the summaries that it calls, and not to those of every other tool.
        general.summary.postpone = lambda: not self.state.summary.is_for_tool and postpone()
        if general.summary.end and general.is_outdated and not postpone():
            self._update(general, table, function, arguments)
        return self._apply(general.summary, function, arguments, general.instantiate(self.state, arguments))

    def _postpone(self, general: General, table: Table, function: Function, arguments: Arguments) -> bool:
        """Put off computing a costly summary again, if its callers can do without that. Say whether they can."""
        can_wait = self.is_spent(function) and general.summary.end and general.can_wait
        if not can_wait or (function.name == ir.INIT and general.grew):
            return False
        if general.is_outdated:
            self._waiting[general] = table, function, arguments
        return True

    def settle(self) -> None:
        """Compute the summaries that are waiting, callers first, so that each takes many changes in one run."""
        while self._waiting:
            general = min(self._waiting, key=lambda each: each.made)
            table, function, arguments = self._waiting[general]
            with self.state.root(function.closure), self._contained(function.site):
                self._update(general, table, function, arguments)

    def close(self) -> None:
        """Free what only further calls would need. Judging the sinks takes about as much memory."""
        for alike in (each for table in self._tables.values() for each in table.general.values()):
            for general in alike.values():
                general.summary.postpone = None
        self._tables.clear()
        self.state.readers.clear()

    def _update(self, general: General, table: Table, function: Function, arguments: Arguments) -> None:
        """A recursive call only widens the arguments. The call that began the recursion then starts again."""
        self._waiting.pop(general, None)
        while general.is_outdated:
            stand_ins = general.restart(self.state, arguments)
            with self.state.conditionally():
                self._compute(table, general.summary, function, stand_ins)
            general.finish()
            if not general.grew:
                break
            general.summary.expire(Staleness.CHANGED, 0)

    def _compute(self, table: Table, summary: Summary, function: Function, arguments: Arguments) -> None:
        """A recursive call gets its arguments' taint. The body runs again if that lacked a taint that it needed."""
        state = self.state
        self.analysed.add(function.code)
        steps, outer, self._nested_steps = state.steps, self._nested_steps, 0
        callers = len(summary.callers)
        table.running += 1
        state.calls.append(Call(summary, function, arguments))
        try:
            self._run(summary, function, arguments)
            is_source = summary.result and summary.result.tainted and not any(each.tainted for each in arguments.values)
            if is_source and (recursive := summary.callers[callers:]):
                for each in {edge.caller for edge in recursive} - {summary}:
                    each.stale = max(each.stale, Staleness.CHANGED)
                summary.end = 0
                self._run(summary, function, arguments)
        finally:
            state.calls.pop()
            table.running -= 1
            table.runs += 1
            table.steps += (own := state.steps - steps - self._nested_steps)
            self._steps[function.code] += own
            self._nested_steps = outer + state.steps - steps
        table.nearness = max(table.nearness, summary.nearness)
        if Trait.MATTERS in summary.traits or holds_constants(summary.result, arguments):
            table.constants = table.constants or set()
            table.constants.add(constants(arguments))
        if table.recurses_on_data and Trait.REQUESTS in summary.traits:
            loops.report_recursion(state, function)

    def _run(self, summary: Summary, function: Function, arguments: Arguments) -> None:
        state, code, site = self.state, function.code, arguments.site
        namespace = Namespace({}, function.closure.module, function.closure, _known_as(state, function))
        frame = Frame(namespace, function, (*state.frame.stack[-16:], site))
        # A callback works on the data of the call that made it.
        is_callback = state.summary.in_tool and any(each.tainted for each in function.closure.names.values())
        with state.summarising(summary, frame):
            bind(state, function, arguments)
            data = data_near(*arguments.values)
            summary.is_for_tool = any(each.origin.tool for each in data)
            summary.in_tool |= summary.is_for_tool or any(map(is_tool_argument, data))
            if summary.in_tool:
                state.observed.tool_code.add(code)
            summary.in_tool |= is_callback
            state.run(code.body or [])
            paths = frame.jumps["return"] + state.here(Const(code.site, None))
            is_abstract = len(state.raised) == 1 and vocabulary("abstract_errors").intersection(
                state.raised[0].names[:1]
            )
            if not paths and (code.generator or is_abstract or _runs_beside(code)):
                state.alive, state.known = True, state.known if code.generator else NOTHING_KNOWN
                paths = state.here(_unseen(function, arguments))
            result = state.result(site, paths)
            if code.generator:
                is_manager = any(is_a(each, "context_managers") for each in function.decorators)
                result = one_of(site, frame.yields) if is_manager else Seq(site, frame.yields, exact=False)
            elif self.is_spent(function):
                result = admitted(state, function.closure, code.returns, result, is_mixed=True)
            if any(type(each) is Instance and each.born > summary.start for each in alternatives(result)):
                state.note(Trait.CREATES)
            is_visible = is_callback or result.tainted or any(each.tainted for each in arguments.values)
            summary.result, summary.exit = result, next((_exported(each, is_visible) for each in state.here()), None)
            state.raised = _by_class(state.raised, is_visible)

    def _apply(
        self, summary: Summary, function: Function, arguments: Arguments, substitute: Substitution | None = None
    ) -> Value:
        state, caller = self.state, self.state.summary
        data = {at: each for at, each in enumerate(arguments.values) if each.tainted}
        edge = Application(caller, summary, state.known, data or _NO_DATA)
        self._overrides.record(caller, summary, function, is_tainted=bool(data))
        caller.callees.append(edge)
        state.nears(summary.nearness - 1)
        summary.callers.append(edge)
        if not summary.end or not summary.result:
            return one_of(arguments.site, filter(None, [summary.result, _unseen(function, arguments)]))
        if summary.stale and not substitute:
            caller.expire(summary.stale, summary.changed)
        state.latest.update(dict.fromkeys(summary.traits, tick()))
        if Trait.FAILS in summary.traits:
            state.report_obeyed_checks()
        audit.replay(state, summary, data.values())
        outward = substitute.outward if substitute else lambda known: known
        seen = state.seen
        for names, path in summary.raised:
            state.seen = both(seen, path.seen) if path.seen else seen
            state.throw(names, outward(path.known), substitute(path.value) if substitute and path.value else path.value)
        if not summary.exit:
            state.alive = False
            return Unknown(arguments.site, "?")
        state.seen = both(seen, summary.exit.seen) if summary.exit.seen else seen
        state.assume(audit.with_records_renewed(state, outward(summary.exit.known)))
        result = substitute(summary.result) if substitute else summary.result
        state.steps += substitute.finish() if substitute else 0
        return _copied(result, summary)


def _runs_beside(code: ir.Function) -> bool:
    """Whether it may be a task that never ends, whose caller goes on without it."""
    found = (each for each in ir.statements(code.body or []) if type(each) is ir.Loop)
    return code.asynchronous and any(type(each.subject) is ir.Literal for each in found)


def _known_as(state: State, function: Function) -> str:
    """Where callbacks are common, one goes by the name of the function whose data it works on."""
    if function.name == ir.INIT and function.owner:
        return function.owner.name
    if not state.language.runs_callbacks or function.name not in vocabulary("handler_names") or function.owner:
        return function.name
    closure, caller = function.closure, state.frame.namespace.function
    return closure.function if any(each.tainted for each in closure.names.values()) else caller or closure.function


def _exported(path: Path, is_visible: bool) -> Path:
    """A path without what it knows of data that the caller cannot see."""
    if is_visible or not (path.known or path.seen):
        return Path(simplest(path.known), _latest(path.seen))
    kept = (fact for fact in path.known if type(fact) is Record or audit.concerns_a_person(fact))
    return Path(frozenset(kept) or NOTHING_KNOWN, _latest(path.seen))


def _latest(seen: frozenset[Any]) -> frozenset[Any]:
    """The checks and sends that a caller's log can still be taken to be about."""
    return seen if len(seen) <= _MAX_SEEN else frozenset(sorted(seen, key=lambda each: each.time)[-_MAX_SEEN:])


def _by_class(raised: list[Raised], is_visible: bool) -> list[Raised]:
    groups: dict[tuple[str, ...], list[Path]] = {}
    for names, path in raised:
        groups.setdefault(names, []).append(path)
    found = []
    for names, paths in groups.items():
        carried = [each.value for each in paths if each.value]
        paths = [_exported(each, is_visible or bool(carried)) for each in paths]
        known, seen = either(each.known for each in paths), _latest(reduce(both, [each.seen for each in paths]))
        found.append(Raised(names, Path(known, seen, None, one_of(carried[0].site, carried) if carried else None)))
    return found


def _copied(result: Value, summary: Summary) -> Value:
    """Each caller gets its own copy of a list or table that the function made and kept no hold of."""

    if not isinstance(result, (Seq, Map, Choice)):
        return result

    def is_own(value: Value) -> bool:
        return isinstance(value, (Seq, Map)) and value.born > summary.start and not value.shared

    def copy(value: Value) -> Value:
        if type(value) is Seq and is_own(value) and not value.frozen:
            return Seq(value.site, list(value.items), False, value.exact, value.cut, dict(value.places))
        if type(value) is Map and is_own(value):
            return Map(
                value.site, dict(value.entries), dict(value.keys), list(value.rest), value.literal, value.filtered
            )
        return value

    if any(map(is_own, alternatives(result))):
        return merge(result.site, [(copy(each), given) for each, given in options(result)])
    return result


def _unseen(function: Function, arguments: Arguments) -> Value:
    return Unknown(arguments.site, f"?{function.name}()", inputs=inputs_of(*arguments.values))
