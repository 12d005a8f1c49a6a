"""Calls of the program's own functions. Each is answered from a summary, computed when first needed.

A function is summarised for its exact arguments at first, which keeps the constants that name agents, tools and
queries. Once it has many such summaries, or calls itself, it is summarised for the outline of its arguments, with
placeholders for their untrusted data. Every call is followed either way.
"""

from collections import defaultdict
from collections.abc import Hashable
from dataclasses import dataclass, field

from agentlint.code import ir
from agentlint.code.engine import containers, heap, loops
from agentlint.code.engine.choices import data_in, identity, inputs_of, merge, one_of
from agentlint.code.engine.conditions import either
from agentlint.code.engine.observations import Application, Gate, Path, Raised, Record, Staleness, Summary, Trait
from agentlint.code.engine.outlines import callables, is_distinct
from agentlint.code.engine.state import Arguments, Frame, State
from agentlint.code.engine.substitution import Formal, Substitution
from agentlint.code.engine.values import (
    Choice,
    Const,
    Data,
    External,
    Function,
    Instance,
    Map,
    Mutable,
    Namespace,
    Opaque,
    Seq,
    Text,
    Unknown,
    Value,
    parts,
    tick,
)
from agentlint.code.engine.views import alternatives, is_a, options, wording
from agentlint.code.taint import audit
from agentlint.code.taint.data import direct, is_tool_argument, passed
from agentlint.knowledge.code import builds_agents, vocabulary

_EXACT_STEPS = 200
"""The expressions of one function that are evaluated for exact arguments before they are widened."""
_EXACT_STEPS_WHERE_CONSTANTS_MATTER = 6_000
_MAX_COMPARED = 16


@dataclass(slots=True)
class _General:
    """A summary that serves every call whose arguments can run the same code."""

    formals: list[Formal]
    summary: Summary = field(default_factory=lambda: Summary(end=tick()))
    grew: bool = True
    """The formals stand for more than the summary was computed for."""
    stand_ins: list[Value] = field(default_factory=list)
    affected: dict[Value, bool] = field(default_factory=dict)


@dataclass(slots=True)
class _Table:
    """The summaries of one function."""

    exact: dict[Hashable, Summary] = field(default_factory=dict)
    general: dict[Hashable, _General] = field(default_factory=dict)
    steps: int = 0
    constants: set[Hashable] | None = None
    """The sets of constant arguments that it has been summarised for, if those matter."""
    given_code: set[Hashable] = field(default_factory=set)
    running: int = 0
    recurses_on_data: bool = False

    def admits(self, arguments: Arguments) -> bool:
        """Whether another exact summary is worth its cost."""
        if self.steps < _EXACT_STEPS:
            return True
        # A widened summary could not be shared with other code as its argument, as when a helper makes each tool.
        if any(code := tuple(map(callables, arguments.values))) and code not in self.given_code:
            self.given_code.add(code)
            return True
        is_affordable = self.steps < _EXACT_STEPS_WHERE_CONSTANTS_MATTER
        return self.constants is not None and is_affordable and _constants(arguments) not in self.constants


class Summaries:
    def __init__(self, state: State) -> None:
        self.state = state
        self.analysed: set[ir.Function] = set()
        self._tables: defaultdict[tuple[ir.Function, Namespace], _Table] = defaultdict(_Table)
        self._nested_steps = 0

    def call(self, function: Function, arguments: Arguments) -> Value:
        state, code = self.state, function.code
        if code.body is None:
            return _unseen(function, arguments)
        is_dropped = arguments.node and arguments.node.unawaited and code.asynchronous and not function.decorators
        if is_dropped and not state.language.eager_async:
            return Const(arguments.site, True)
        if function.bound or function.preset:
            arguments = arguments._replace(
                args=[*function.bound, *arguments.args], kwargs=function.preset | arguments.kwargs
            )
        table = self._tables[code, function.closure]
        key = (arguments.spread, *arguments.kwargs, *map(_exact_key, arguments.values))
        summary = table.exact.get(key)
        may_add = not table.running and (not state.frame.stack or table.admits(arguments))
        if table.running and state.frame.function and state.frame.function.code is code:
            table.recurses_on_data |= bool(data_in(*arguments.values))
        if summary and not (summary.end and (summary.stale or (may_add and Trait.CREATES in summary.traits))):
            return self._apply(summary, function, arguments)
        if not may_add:
            return self._call_general(table, function, arguments)
        summary = table.exact[key] = Summary()
        self._compute(table, summary, function, arguments)
        return self._apply(summary, function, arguments)

    def _call_general(self, table: _Table, function: Function, arguments: Arguments) -> Value:
        state, actual, size = self.state, arguments.values, len(arguments.args)
        key = (arguments.spread, *arguments.kwargs, *map(callables, actual))
        general = table.general.get(key) or table.general.setdefault(key, _General([Formal() for _ in actual]))
        general.grew |= any([*map(Formal.cover, general.formals, actual)])
        # A recursive call only widens the arguments. The call that began the recursion then starts again.
        while general.summary.end and (general.grew or general.summary.stale > Staleness.EXACT):
            values = [each.stand_in(value.site) for each, value in zip(general.formals, actual, strict=True)]
            general.summary, general.stand_ins, general.affected, general.grew = (
                Summary(is_general=True),
                values,
                {},
                False,
            )
            keywords = dict(zip(arguments.kwargs, values[size:], strict=True))
            with state.conditionally():
                self._compute(table, general.summary, function, arguments._replace(args=values[:size], kwargs=keywords))
            if not general.grew:
                break
            general.summary.expire(Staleness.CHANGED, 0)
        pairs = [
            (each.placeholder, value) for each, value in zip(general.formals, actual, strict=True) if each.placeholder
        ]
        substitute = Substitution(pairs, general.affected)
        for stand_in, value in zip(general.stand_ins, actual, strict=True):
            for changed in (
                each for each in alternatives(stand_in) if isinstance(each, Mutable) and not is_distinct(each)
            ):
                for target in alternatives(value):
                    _write_back(state, changed, target, substitute)
        return self._apply(general.summary, function, arguments, substitute)

    def _compute(self, table: _Table, summary: Summary, function: Function, arguments: Arguments) -> None:
        """A recursive call gets its arguments' taint. The body runs again if that lacked a taint that it needed."""
        state = self.state
        self.analysed.add(function.code)
        steps, outer, self._nested_steps = state.steps, self._nested_steps, 0
        table.running += 1
        try:
            self._run(summary, function, arguments)
            if (
                summary.callers
                and summary.result
                and summary.result.tainted
                and not any(e.tainted for e in arguments.values)
            ):
                for each in summary.callers:
                    each.caller.stale = max(
                        each.caller.stale, Staleness.CHANGED if each.caller is not summary else Staleness.CURRENT
                    )
                summary.end = 0
                self._run(summary, function, arguments)
        finally:
            table.running -= 1
            table.steps += state.steps - steps - self._nested_steps
            self._nested_steps = outer + state.steps - steps
        if Trait.MATTERS in summary.traits or _holds_constants(summary.result, arguments):
            table.constants = table.constants or set()
            table.constants.add(_constants(arguments))
        if table.recurses_on_data and Trait.REQUESTS in summary.traits:
            loops.report_recursion(state, function)

    def _run(self, summary: Summary, function: Function, arguments: Arguments) -> None:
        state, code, site = self.state, function.code, arguments.site
        namespace = Namespace({}, function.closure.module, function.closure, _known_as(state, function))
        frame = Frame(namespace, function, (*state.frame.stack[-16:], site))
        # A callback works on the data of the call that made it.
        is_callback = state.summary.in_tool and any(each.tainted for each in function.closure.names.values())
        with state.summarising(summary, frame):
            _bind(state, function, arguments)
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
        return _copied(result, summary)


def _known_as(state: State, function: Function) -> str:
    """Where callbacks are common, one goes by the name of the function whose data it works on."""
    if function.name == ir.INIT and function.owner:
        return function.owner.name
    if not state.language.runs_callbacks or function.name not in vocabulary("handler_names") or function.owner:
        return function.name
    closure, caller = function.closure, state.frame.namespace.function
    return closure.function if any(each.tainted for each in closure.names.values()) else caller or closure.function


def _exact_key(value: Value) -> Hashable:
    if isinstance(value, Opaque):
        return value if value.inputs or value.attributes or value.name[0] != "?" else "?"
    if isinstance(value, Seq | Map):
        return value, value.tainted
    if isinstance(value, Choice) and not any(given for _, given in value.options):
        return tuple(_exact_key(each) for each, _ in value.options)
    if isinstance(value, Text) and not value.tainted:
        return value.site, wording(value)
    if isinstance(value, Function):
        return value.code, value.closure, *value.bound, *value.preset.values()
    return (value.key, value.model) if isinstance(value, Data) else identity(value)


def _constants(arguments: Arguments) -> Hashable:
    """What an outline would lose of the arguments: names, the members of lists, and which tool is called."""

    def kept(value: Value, depth: int = 2) -> Hashable:
        if value.tainted and (data := direct(value)):
            return (data[0].origin, *data[0].path[:2]) if data[0].origin.tool else is_tool_argument(data[0])
        if isinstance(value, Seq | Map | Text) and depth:
            return tuple(kept(each, depth - 1) for each in parts(value)[:_MAX_COMPARED])
        is_built = isinstance(value, External) and builds_agents(value.name)
        return _exact_key(value) if is_built or isinstance(value, Const | Function) else None

    return tuple(map(kept, arguments.values))


def _holds_constants(result: Value | None, arguments: Arguments) -> bool:
    """Whether the result is a table with a constant argument in it, as a schema or a tool's definition is."""
    given = {each for each in arguments.values if isinstance(each, Const) and isinstance(each.value, str)}
    return isinstance(result, Map) and any(given.intersection([each, *parts(each)]) for each in parts(result))


def _exported(path: Path, is_visible: bool) -> Path:
    """A path without what it knows of data that the caller cannot see."""
    if is_visible or not (path.known or path.seen):
        return path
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


def _write_back(state: State, stand_in: Value, actual: Value, substitute: Substitution) -> None:
    """Do to a caller's object what the summary did to the one that stood in for it."""
    if isinstance(stand_in, Seq) and isinstance(actual, Seq) and stand_in.written:
        for item in stand_in.items:
            heap.append(state, actual, substitute(item))
        actual.exact = False
    elif isinstance(stand_in, Map) and isinstance(actual, Map) and (stand_in.written or stand_in.rest[-1][0]):
        containers.update(state, actual, substitute(stand_in))
    elif isinstance(stand_in, Instance) and isinstance(actual, Instance) and stand_in.cls is actual.cls:
        for name, each in stand_in.attributes.items():
            if name in stand_in.written or any(
                isinstance(e, Seq | Map) and e.written and e.tainted for e in alternatives(each)
            ):
                heap.store(state, actual, name, substitute(each))


def _bind(state: State, function: Function, arguments: Arguments) -> None:
    site, args, kwargs = arguments.site, list(arguments.args), dict(arguments.kwargs)
    names = state.frame.namespace.names
    for parameter in function.code.parameters:
        name = parameter.name
        if parameter.kind == "rest":
            value: Value = Seq(site, args, frozen=True, exact=not arguments.spread)
            args = []
        elif parameter.kind == "keywords":
            value = containers.keywords(state, Arguments(site, (), kwargs))
        elif args and parameter.kind == "plain":
            value = args[0] if arguments.spread and len(args) == 1 and not parameter.default else args.pop(0)
        elif name in kwargs:
            value = kwargs.pop(name)
        else:
            value = _missing(state, function, parameter, kwargs.get("**"))
        names[name] = passed(value, parameter.site, function.name) if isinstance(value, Data) else value


def _missing(state: State, function: Function, parameter: ir.Parameter, mapping: Value | None) -> Value:
    site = parameter.site
    default = state.eval_in(function.closure, parameter.default) if parameter.default else None
    if mapping is None:
        return default or Unknown(site, f"?{parameter.name}")
    given = containers.index(state, mapping, Const(site, parameter.name), site)
    return one_of(site, [given, default]) if default and not direct(given) else given


def _unseen(function: Function, arguments: Arguments) -> Value:
    return Unknown(arguments.site, f"?{function.name}()", inputs=inputs_of(*arguments.values))
