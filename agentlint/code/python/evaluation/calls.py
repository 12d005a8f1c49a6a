"""Calls. The program's own functions are inlined, within bounds that keep the work linear."""

from collections import Counter, defaultdict
from dataclasses import dataclass

from agentlint.code.python import ir
from agentlint.code.python.choices import data_in, inputs_of, one_of
from agentlint.code.python.evaluation import containers, library, loops
from agentlint.code.python.machine import Arguments, Frame, Machine
from agentlint.code.python.taint.data import direct, passed
from agentlint.code.python.taint.effects import handler
from agentlint.code.python.taint.schemas import last_name
from agentlint.code.python.taint.sends import observe_log
from agentlint.code.python.values import Const, Function, Namespace, Seq, Unknown, Value
from agentlint.code.python.work import meter

_MAX_DEPTH = 32
_ENTRY_STEPS = 150_000
"""Past this much work for one entry point, its calls are no longer followed."""
_ENTRY_STEPS_OVER_BUDGET = 3000
_FUNCTION_STEPS = 25_000
"""Likewise for the calls of one function, within one entry point."""
_CHEAP = 300
_DULL_RUNS = 2


@dataclass(slots=True)
class History:
    """What the runs of one function have shown, which stands in for it when a call is not followed."""

    runs: int = 0
    cost: int = 0
    notable: bool = False
    requests: bool = False
    logs: bool = False
    recurses: bool = False


class Inliner:
    def __init__(self, m: Machine) -> None:
        self.m = m
        self.history: defaultdict[ir.Lambda, History] = defaultdict(History)
        self._running: list[tuple[ir.Lambda, Namespace]] = []
        self._spent: Counter[ir.Lambda] = Counter()

    def call(self, function: Function, arguments: Arguments) -> Value:
        trace, history = self.m.trace, self.history[function.code]
        if arguments.unawaited and function.code.asynchronous and not function.decorators:
            return Const(arguments.site, True)
        if self._is_skipped(function, arguments, history):
            trace.requests += history.requests
            if history.logs and not history.requests:
                observe_log(self.m, arguments.values)
            return _unseen(function, arguments)
        steps, time, requests, logs = meter.steps, trace.time, trace.requests, trace.logs
        history.runs += 1
        self._running.append((function.code, function.closure))
        try:
            with handler(self.m, [] if _is_stub(function.code) else arguments.values):
                result = self._inline(function, arguments)
        finally:
            self._running.pop()
        history.cost = meter.steps - steps
        self._spent[function.code] += history.cost
        history.notable |= trace.time > time
        history.requests |= trace.requests > requests
        history.logs |= trace.logs > logs
        if history.requests and history.recurses:
            loops.note_recursion(self.m, function)
        return result

    def _inline(self, function: Function, arguments: Arguments) -> Value:
        m, code, site = self.m, function.code, arguments.site
        namespace = Namespace({}, function.closure.module, function.closure)
        frame, raised = Frame(namespace, function, (*m.frame.stack, site), m.known), len(m.raised)
        with m.inside(frame):
            self._bind(function, arguments)
            m.run(code.body)
            paths = frame.jumps["return"] + m.here(Const(code.site, None))
        abstract = [each.names[:1] for each in m.raised[raised:]] == [("NotImplementedError",)]
        if _is_stub(code) or (not paths and (code.generator or abstract)):
            m.alive = True
            paths = m.here(_unseen(function, arguments))
        result = m.result(site, paths)
        if not code.generator:
            return result
        if any(last_name(each).endswith("contextmanager") for each in function.decorators):
            return one_of(site, frame.yields)
        return Seq(site, frame.yields, exact=False)

    def _is_skipped(self, function: Function, arguments: Arguments, history: History) -> bool:
        m, code = self.m, function.code
        if nesting := self._running.count(key := (code, function.closure)):
            steered = self._running[-1] == key and bool(data_in(*arguments.values))
            history.recurses |= steered
            return nesting > 1 or not steered
        if not self._running:
            self._spent.clear()
            return False
        dull = history.cost > _CHEAP and history.runs >= _DULL_RUNS and not history.notable
        if dull and not data_in(*function.bound, *arguments.values):
            return True
        allowed = _ENTRY_STEPS if m.spent < m.budget else _ENTRY_STEPS_OVER_BUDGET
        if len(self._running) >= _MAX_DEPTH or meter.steps > allowed or self._spent[code] > _FUNCTION_STEPS:
            m.trace.unresolved(function.at, f"some calls of `{code.name}`, which are past the limits of the analysis")
            return True
        return False

    def _bind(self, function: Function, arguments: Arguments) -> None:
        m, site = self.m, arguments.site
        args, kwargs = [*function.bound, *arguments.args], function.preset | arguments.kwargs
        for parameter in function.code.parameters:
            name = parameter.name
            if parameter.star == "*":
                value: Value = Seq(site, args, "tuple", exact=not arguments.spread)
                args = []
            elif parameter.star == "**":
                value = library.keywords(m, Arguments(site, (), kwargs))
            elif args and not parameter.star:
                value = args[0] if arguments.spread and len(args) == 1 and not parameter.default else args.pop(0)
            elif name in kwargs:
                value = kwargs.pop(name)
            else:
                value = self._missing(function, parameter, kwargs.get("**"))
            m.frame.namespace.names[name] = passed(value, parameter.site, f"it is passed to `{function.name}`")

    def _missing(self, function: Function, parameter: ir.Parameter, mapping: Value | None) -> Value:
        m, site = self.m, parameter.site
        default = m.eval_in(function.closure, parameter.default) if parameter.default else None
        if mapping is None:
            return default or Unknown(site, f"?{parameter.name}")
        given = containers.index(m, mapping, Const(site, parameter.name), site)
        return one_of(site, [given, default]) if default and not direct(given) else given


def _unseen(function: Function, arguments: Arguments) -> Value:
    return Unknown(arguments.site, f"?{function.name}()", inputs=inputs_of(*arguments.values))


def _is_stub(code: ir.Lambda) -> bool:
    """Whether its body is `...`, as in a protocol."""
    values = [each.value if isinstance(each, ir.Assign) else None for each in code.body]
    return all(isinstance(each, ir.Literal) for each in values) and any(
        getattr(each, "value", None) is ... for each in values
    )
