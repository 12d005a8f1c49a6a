"""The analysed program, as the adapters see it."""

from collections.abc import Collection
from functools import cached_property
from typing import Any, NamedTuple

from agentlint.code.python.choices import leaves
from agentlint.code.python.entries import Entries
from agentlint.code.python.evaluation import selections
from agentlint.code.python.evaluation.interpreter import Interpreter
from agentlint.code.python.taint import queries
from agentlint.code.python.taint.data import STRUCTURED
from agentlint.code.python.taint.schemas import Reader, annotated, last_name, shape_of
from agentlint.code.python.taint.shapes import Kind, Shape
from agentlint.code.python.trace import Effect
from agentlint.code.python.values import (
    Class,
    Const,
    Data,
    Function,
    Instance,
    Module,
    Opaque,
    Origin,
    Seq,
    Value,
    alternatives,
    elements,
)
from agentlint.knowledge.python import vocabulary
from agentlint.loader import Loader
from agentlint.model.grants import NOTHING, Capabilities, Capability
from agentlint.model.schemas import ReplySchema
from agentlint.platforms.schemas import Pointer, describe_schema
from agentlint.syntax.source import Span

_SENDS = frozenset({Capability.WRITE, Capability.EGRESS})


class ToolRun(NamedTuple):
    """What a tool's body does when the model chooses its arguments."""

    capabilities: Capabilities
    effects: list[Effect]
    calls: list[Opaque]
    unknown: list[Opaque]
    """Calls whose effect is not known."""
    returns: list[Value]
    asked: bool
    """The loop that dispatches to it has a person approve all that it does."""

    @classmethod
    def of(cls, effects: list[Effect], returns: list[Value]) -> "ToolRun":
        return cls(
            NOTHING.union(*(each.capabilities or () for each in effects)),
            effects,
            [each.call for each in effects],
            [each.call for each in effects if each.capabilities is None],
            returns,
            {each.asked for each in effects if each.capabilities != NOTHING} == {True},
        )


class Program:
    def __init__(self, context: Loader, machine: Interpreter, entries: Entries) -> None:
        self.context = context
        self.calls: list[Opaque] = list(machine.trace.calls)
        """Every call of something that the repository does not define, once for each time it was evaluated."""
        self.classes: list[Class] = machine.trace.classes
        self.modules: list[Module] = list(machine.importer.modules.values())
        self.agents: dict[Value, list[str]] = {}
        """The ids of the agents that each value stands for."""
        self._m = machine
        self._entries = entries
        self._tools: dict[tuple[Any, ...], ToolRun] = {}

    def attribute(self, value: Value, name: str) -> Value:
        with self._m.afresh(self._m.nowhere):
            return self._m.attribute(value, name, value.site)

    def instance(self, cls: Class) -> Instance:
        """An instance that the program builds, or else one built with unknown arguments."""
        return self._entries.instance(cls)

    def function(self, value: Value) -> Function | None:
        """The function that calling the value runs."""
        for each in alternatives(value):
            if isinstance(each, Instance) and each.cls.find("__call__"):
                each = self.attribute(each, "__call__")
            found = each.wraps if isinstance(each, Opaque) else each
            if isinstance(found, Function):
                return found
        return None

    def returns(self, value: Value, *args: Value) -> list[Value]:
        """What calling it may give. Parameters beyond `args` are unknown."""
        if not (function := self.function(value)):
            return []
        function = self._entries.bound(function)
        names = [each.name for each in function.code.parameters[len(function.bound) :]]
        return alternatives(self._entries.run(function, dict(zip(names, args, strict=False))))

    def trial(self, value: Value, *args: Value) -> ToolRun:
        """Like `returns`, with all that the call does."""
        mark = len(self._m.trace.effects)
        results = self.returns(value, *args)
        return ToolRun.of(self._m.trace.effects[mark:], results)

    def names_passed(self, predicate: Value) -> list[str] | None:
        """The only names that it accepts for its last parameter. None when it may accept others."""
        with self._m.afresh(self._m.nowhere):
            return selections.passed_by(self._m, predicate) if isinstance(predicate, Function) else None

    def raises(self, value: Value) -> bool:
        self._m.escaped = False
        self.returns(value)
        return self._m.escaped

    def run_tool(self, value: Value, name: str = "", *, packed: bool = False, skip: Collection[str] = ()) -> ToolRun:
        """Run it with model output for its parameters, or with `packed` for the one dict that holds them all."""
        if not (function := self.function(value)):
            return ToolRun.of([], [])
        key = (function.code, function.closure, *function.bound)
        if key not in self._tools:
            self._tools[key] = self._run_tool(self._entries.bound(function), name or function.name, {}, packed, skip)
        return self._tools[key]

    def run_handler(self, value: Value, name: str) -> ToolRun:
        """Run a function that serves every tool: it takes the tool's name, then a dict of arguments."""
        if not (function := self.function(value)):
            return ToolRun.of([], [])
        function = self._entries.bound(function)
        own = [each for each in function.code.parameters if each.name not in vocabulary("context_parameters")]
        return self._run_tool(function, name, {each.name: Const(each.site, name) for each in own[:1]}, True, ())

    def _run_tool(
        self, function: Function, name: str, fixed: dict[str, Value], packed: bool, skip: Collection[str]
    ) -> ToolRun:
        trace = self._m.trace
        origin = Origin(function.site, tool=name, time=trace.tick())
        trace.origins.append(origin)
        given = self._tool_arguments(function, origin, packed, skip) | fixed
        mark = len(trace.effects)
        trace.parameters = () if packed else tuple(given)
        result = self._entries.run(function, given)
        trace.parameters = ()
        queries.observe_result(self._m, name, result)
        effects = trace.effects[mark:]
        return ToolRun.of([*map(_unanswered, effects)] if _is_receipt(result) else effects, alternatives(result))

    def _tool_arguments(
        self, function: Function, origin: Origin, packed: bool, skip: Collection[str]
    ) -> dict[str, Value]:
        given: dict[str, Value] = {}
        declared = {}
        with self._m.afresh(function.closure):
            for site, name, star, annotation, default in function.code.parameters[len(function.bound) :]:
                marks = [annotated(self._m, function.closure, each) for each in (annotation, default) if each]
                if name in skip or name in vocabulary("context_parameters") or _is_injected(marks):
                    continue
                whole = packed or star == "**"
                trail = ((site, f"the model chooses `{name}`"),)
                given[name] = Data(site, origin, (STRUCTURED,) if whole else (STRUCTURED, name), trail)
                declared[name] = Reader(self._m).of_type(marks[0]) if annotation else True
        if not packed:
            schema = {"type": "object", "properties": {k: True if v is ... else v for k, v in declared.items()}}
            origin.schema = Shape(schema | {"additionalProperties": {"type": "string"}}, function.site, Kind.SCHEMA)
        return given

    @cached_property
    def dispatched(self) -> dict[str, ToolRun]:
        """What hand-written tool loops do for each tool's name; under "" for any name."""
        merged: dict[str, list[Effect]] = {}
        for table in self._m.trace.dispatch.values():
            for name, effects in table.items():
                merged.setdefault(name, []).extend(effects)
        return {name: ToolRun.of(effects, []) for name, effects in merged.items()}

    def dispatch(self, call: Opaque) -> dict[str, ToolRun]:
        """Likewise, for the replies of one call."""
        return {name: ToolRun.of(effects, []) for name, effects in self._m.trace.dispatch[call.site].items()}

    @property
    def confirms_everything(self) -> Span | None:
        """Where the harness answers each of a managed agent's permission requests with allow."""
        answers = self._m.trace.confirmations
        return answers[0].at if answers and answers[0] and all(answers) else None

    def place(self, container: Value, item: Value) -> Span:
        """Where the item is named in the list."""
        sites = [each.places[item] for each in alternatives(container) if isinstance(each, Seq) and item in each.places]
        return sites[0].span if sites else item.at

    def picks(self, container: Value) -> set[Value]:
        """The items that are in the list only if a key that is decided at run time picks them from a table."""
        held = [item for each in alternatives(container) for item in (each.items if isinstance(each, Seq) else [each])]
        sure = (item for item in held if item.site not in self._m.trace.catalogues)
        return {*elements(container)} - {each for item in sure for each in alternatives(item)}

    def plain(self, value: Value) -> Any:
        """JSON data, with `...` for what is not constant."""
        with self._m.afresh(self._m.nowhere):
            return Reader(self._m).plain(value)

    def reply_schema(self, value: Value, enforced: bool = True) -> ReplySchema | None:
        """What a dict schema or a type lets through; None when it cannot be read."""
        with self._m.afresh(self._m.nowhere):
            shape = shape_of(self._m, value)

        def locate(pointer: Pointer) -> Span:
            part, site = shape.schema, shape.site
            for step in pointer:
                part = part.get(step) if isinstance(part, dict) else None
                site = shape.places.get(id(part), site)
            return site.span

        return (
            describe_schema(shape.schema, value.at, locate, enforced=enforced)
            if isinstance(shape.schema, dict)
            else None
        )

    def bind(self, value: Value, agent: str) -> None:
        self.agents.setdefault(value, []).append(agent)

    def unresolved(self, at: Span, what: str) -> None:
        self._m.trace.unresolved(at, what)


def _is_receipt(result: Value) -> bool:
    """Whether a tool returns only its own words, its arguments and the status of a request."""
    return all(
        each.name.endswith((".status_code", ".ok")) if isinstance(each, Opaque) else isinstance(each, Const | Data)
        for each, _, _ in leaves(result)
    )


def _unanswered(effect: Effect) -> Effect:
    """A request that sends, and whose answer the model is not shown, brings no text in and is made for its effect."""
    if effect.capabilities != _SENDS | {Capability.INGEST}:
        return effect
    unsure = effect.doubtful & _SENDS
    return effect._replace(capabilities=_SENDS, doubtful=unsure - {Capability.WRITE} if unsure == _SENDS else unsure)


def _is_injected(marks: list[Value]) -> bool:
    """Whether an annotation or a default says that the framework supplies the argument."""
    kinds = [each for mark in marks for each in alternatives(mark)]
    kinds += [leaf.value for each in kinds if isinstance(each, Opaque) for leaf in leaves(*each.args)]
    return any(last_name(each) in vocabulary("context_types") for each in kinds)
