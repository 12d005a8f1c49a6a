"""Calls of the program's own functions. Each is answered from a summary, computed when first needed.

A function is summarised for its exact arguments at first, which keeps the constants that name agents, tools and
queries. Once it has many such summaries, or calls itself, it is summarised for the outline of its arguments, with
placeholders for their untrusted data. `tables` decides when.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable

from agentlint.code import ir
from agentlint.code.engine import loops
from agentlint.code.engine.choices import data_in, inputs_of, is_service, merge, mixed, one_of
from agentlint.code.engine.conditions import either
from agentlint.code.engine.general import Effort, essential
from agentlint.code.engine.observations import Application, Gate, Path, Raised, Record, Staleness, Summary, Trait
from agentlint.code.engine.parameters import bind, by_parameter, constants, exact_key, holds_constants
from agentlint.code.engine.state import Arguments, Frame, State
from agentlint.code.engine.substitution import Substitution
from agentlint.code.engine.tables import EXACT_STEPS, SPENT_STEPS, Table, widened_closure
from agentlint.code.engine.values import (
    Const,
    Function,
    Instance,
    Map,
    Namespace,
    Option,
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


class Summaries:
    def __init__(self, state: State, is_strained: Callable[[ir.Site], bool]) -> None:
        self.state, self._is_strained = state, is_strained
        self.analysed: set[ir.Function] = set()
        self._tables: defaultdict[tuple[ir.Function, Hashable], Table] = defaultdict(Table)
        """By the function's closure, or by the outline of that once the function is spent."""
        self._steps: Counter[ir.Function] = Counter()
        self._nested_steps = 0

    def call(self, function: Function, arguments: Arguments) -> Value:
        state, code = self.state, function.code
        if code.body is None:
            return _unseen(function, arguments)
        is_dropped = arguments.node and arguments.node.unawaited and code.asynchronous and not function.decorators
        if is_dropped and not state.language.eager_async:
            return Const(arguments.site, True)
        arguments = by_parameter(state, function, arguments)
        effort = self._effort(code)
        is_spent = effort >= Effort.LEAST
        table = self._tables[code, widened_closure(function) if is_spent else function.closure]
        key = (arguments.spread, *arguments.kwargs, *map(exact_key, arguments.values))
        summary = table.exact.get(key)
        may_add = not table.running and (
            not state.frame.stack or (not is_spent and table.admits(arguments)) or table.admits_route(arguments)
        )
        if table.running and state.frame.function and state.frame.function.code is code:
            table.recurses_on_data |= bool(data_in(*arguments.values))
        if summary and not (summary.end and (summary.stale or (may_add and Trait.CREATES in summary.traits))):
            return self._apply(summary, function, arguments)
        if not may_add:
            return self._call_general(table, function, arguments, effort)
        summary = table.exact[key] = Summary()
        self._compute(table, summary, function, arguments)
        return self._apply(summary, function, arguments)

    def _effort(self, code: ir.Function) -> Effort:
        if self._steps[code] > EXACT_STEPS and self._is_strained(code.site):
            return Effort.NONE
        return Effort.LEAST if self._steps[code] > SPENT_STEPS else Effort.FULL

    def _call_general(self, table: Table, function: Function, arguments: Arguments, effort: Effort) -> Value:
        arguments = essential(self.state, function, arguments, as_table=effort >= Effort.LEAST)
        general = table.general_for(arguments, effort)
        general.cover(arguments, max(effort, Effort.LESS) if table.is_costly else effort)
        # A recursive call only widens the arguments. The call that began the recursion then starts again.
        while general.summary.end and general.is_outdated:
            stand_ins = general.restart(self.state, arguments)
            with self.state.conditionally():
                self._compute(table, general.summary, function, stand_ins)
            if not general.grew:
                break
            general.summary.expire(Staleness.CHANGED, 0)
        if effort is Effort.NONE and general.summary.result:
            general.summary.result = _taint_only(general.summary.result)
        return self._apply(general.summary, function, arguments, general.instantiate(self.state, arguments))

    def _compute(self, table: Table, summary: Summary, function: Function, arguments: Arguments) -> None:
        """A recursive call gets its arguments' taint. The body runs again if that lacked a taint that it needed."""
        state = self.state
        self.analysed.add(function.code)
        steps, outer, self._nested_steps = state.steps, self._nested_steps, 0
        table.running += 1
        try:
            self._run(summary, function, arguments)
            is_source = summary.result and summary.result.tainted and not any(each.tainted for each in arguments.values)
            if summary.callers and is_source:
                for each in {edge.caller for edge in summary.callers} - {summary}:
                    each.stale = max(each.stale, Staleness.CHANGED)
                summary.end = 0
                self._run(summary, function, arguments)
        finally:
            table.running -= 1
            table.runs += 1
            table.steps += (own := state.steps - steps - self._nested_steps)
            self._steps[function.code] += own
            self._nested_steps = outer + state.steps - steps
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
            summary.in_tool = any(each.origin.tool or is_tool_argument(each) for each in data_in(*arguments.values))
            if summary.in_tool:
                state.observed.tool_code.add(code)
            summary.in_tool |= is_callback
            state.run(code.body or [])
            paths = frame.jumps["return"] + state.here(Const(code.site, None))
            is_abstract = len(state.raised) == 1 and vocabulary("abstract_errors").intersection(
                state.raised[0].names[:1]
            )
            if not paths and (code.generator or is_abstract):
                state.alive = True
                paths = state.here(_unseen(function, arguments))
            result = state.result(site, paths)
            if code.generator:
                is_manager = any(is_a(each, "context_managers") for each in function.decorators)
                result = one_of(site, frame.yields) if is_manager else Seq(site, frame.yields, exact=False)
            if any(isinstance(each, Instance) and each.born > summary.start for each in alternatives(result)):
                state.note(Trait.CREATES)
            is_visible = is_callback or result.tainted or any(each.tainted for each in arguments.values)
            summary.result, summary.exit = result, next((_exported(each, is_visible) for each in state.here()), None)
            state.raised = _by_class(state.raised, is_visible)

    def _apply(
        self, summary: Summary, function: Function, arguments: Arguments, substitute: Substitution | None = None
    ) -> Value:
        state, caller = self.state, self.state.summary
        data = [each for each in arguments.values if each.tainted]
        edge = Application(
            caller, summary, substitute.inward(state.known) if substitute else state.known, data, substitute
        )
        caller.callees.append(edge)
        summary.callers.append(edge)
        if not summary.end or not summary.result:
            return one_of(arguments.site, filter(None, [summary.result, _unseen(function, arguments)]))
        if summary.stale:
            caller.expire(summary.stale, summary.changed)
        now = tick()
        state.latest.update(dict.fromkeys(summary.traits, now))
        if Trait.FAILS in summary.traits:
            state.report_obeyed_checks()
        audit.replay(state, summary, data)
        outward = substitute.outward if substitute else lambda known: known
        seen = state.seen
        for names, path in summary.raised:
            state.seen = seen | path.seen if path.seen else seen
            state.throw(names, outward(path.known))
        if not summary.exit:
            state.alive = False
            return Unknown(arguments.site, "?")
        state.seen = seen | summary.exit.seen if summary.exit.seen else seen
        state.assume(audit.with_records_renewed(state, outward(summary.exit.known)))
        result = substitute(summary.result) if substitute else summary.result
        state.steps += substitute.forget() if substitute else 0
        return _copied(result, summary)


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
        return Path(simplest(path.known), path.seen)
    kept = (fact for fact in path.known if isinstance(fact, Record) or audit.concerns_a_person(fact))
    return Path(frozenset(kept), frozenset(each for each in path.seen if not isinstance(each, Gate) or each.subjects))


def _by_class(raised: list[Raised], is_visible: bool) -> list[Raised]:
    groups: dict[tuple[str, ...], list[Path]] = {}
    for names, path in raised:
        groups.setdefault(names, []).append(_exported(path, is_visible))
    return [
        Raised(names, Path(either(each.known for each in paths), frozenset().union(*(each.seen for each in paths))))
        for names, paths in groups.items()
    ]


def _copied(result: Value, summary: Summary) -> Value:
    """Each caller gets its own copy of a list or table that the function made and kept no hold of."""

    def is_own(value: Value) -> bool:
        return isinstance(value, Seq | Map) and value.born > summary.start and not value.shared

    def copy(value: Value) -> Value:
        if isinstance(value, Seq) and is_own(value) and not value.frozen:
            return Seq(value.site, list(value.items), False, value.exact, value.cut, dict(value.places))
        if isinstance(value, Map) and is_own(value):
            return Map(
                value.site, dict(value.entries), dict(value.keys), list(value.rest), value.literal, value.filtered
            )
        return value

    if any(map(is_own, alternatives(result))):
        return merge(result.site, [(copy(each), given) for each, given in options(result)])
    return result


def _taint_only(result: Value) -> Value:
    """The result, with one unknown value for all that is tainted in it, but for the program's own services."""
    if not result.tainted:
        return result
    kept = [each for each in options(result) if not each.value.tainted or is_service(each.value)]
    inputs = tuple(map(mixed, data_in(*inputs_of(result))))
    return merge(result.site, [*kept, Option(Unknown(result.site, "?", inputs=inputs))])


def _unseen(function: Function, arguments: Arguments) -> Value:
    return Unknown(arguments.site, f"?{function.name}()", inputs=inputs_of(*arguments.values))
