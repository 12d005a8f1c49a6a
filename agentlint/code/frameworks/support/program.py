"""The analysed program, as framework models see it."""

import json
from collections.abc import Callable, Collection
from dataclasses import replace
from functools import cached_property
from typing import Any

from agentlint.code import ir
from agentlint.code.engine import selections
from agentlint.code.engine.conditions import Is, mentioned
from agentlint.code.engine.entries import Entries
from agentlint.code.engine.interpreter import Interpreter
from agentlint.code.engine.observations import Summary
from agentlint.code.engine.values import (
    Class,
    Const,
    Data,
    Function,
    Instance,
    Module,
    Opaque,
    Origin,
    Seq,
    Unknown,
    Value,
)
from agentlint.code.engine.views import alternatives, elements, text
from agentlint.code.frameworks.support.runs import (
    ToolRun,
    fill_argument_fields,
    is_receipt,
    own_parameters,
    takes_one_table,
    tool_arguments,
    unanswered,
)
from agentlint.code.taint import queries
from agentlint.code.taint.callgraph import CallGraph
from agentlint.code.taint.capabilities import Effect, effect_of
from agentlint.code.taint.data import ANY_TOOL, STRUCTURED
from agentlint.code.taint.dispatch import Dispatch, dispatch
from agentlint.code.taint.schemas import Reader, shape_of
from agentlint.code.taint.sends import confirmations
from agentlint.knowledge.code import camel_case, vocabulary
from agentlint.loader import Loader
from agentlint.model.code import AutoApproval
from agentlint.model.schemas import ReplySchema
from agentlint.platforms.schemas import Pointer, describe_schema
from agentlint.syntax.source import Span


class Program:
    def __init__(self, loader: Loader, state: Interpreter, entries: Entries) -> None:
        self.loader = loader
        self.calls: list[Opaque] = list(state.observed.calls)
        """The calls of what the repository does not define, once for each summary that makes them."""
        self.classes: list[Class] = state.observed.classes
        self.modules: dict[str, Module] = state.modules.loaded
        self.agents: dict[Value, list[str]] = {}
        """The ids of the agents that each value stands for."""
        self.functions: list[Function] = list(state.observed.functions.values())
        self.handed = state.observed.handed
        self.described_tables = state.observed.described_tables
        self.language = state.language
        self.front = state.front
        self._state = state
        self._entries = entries
        self._tools: dict[tuple[Any, ...], ToolRun] = {}
        self._bodies: set[ir.Function] = set()
        self._graph = CallGraph(state.observed, state.observed.roots)

    def attribute(self, value: Value, name: str) -> Value:
        with self._state.root(self._state.nowhere):
            return self._state.attribute(value, name, value.site)

    def instance(self, cls: Class) -> Instance:
        """An instance that the program builds, or else one built with unknown arguments."""
        return self._entries.instance(cls)

    def function(self, value: Value) -> Function | None:
        """The function that calling the value runs."""
        for each in alternatives(value):
            if isinstance(each, Instance) and each.cls.find(ir.CALL):
                each = self.attribute(each, ir.CALL)
            found = each.wraps if isinstance(each, Opaque) else each
            if isinstance(found, Function):
                return found
        return None

    def annotation(self, function: Function, parameter: ir.Parameter) -> Value | None:
        with self._state.root(function.closure):
            return self._state.eval(parameter.annotation) if parameter.annotation else None

    @cached_property
    def offers_tools(self) -> bool:
        """Whether it may offer tools to a model, or serve them."""
        return any(
            "tools" in call.kwargs
            or call.name.startswith(("mcp.", "fastmcp."))
            or ("sends" in (call.entry or ()) and not {"functions", "**"}.isdisjoint(call.kwargs))
            for call in self.calls
        )

    @cached_property
    def calls_models(self) -> bool:
        """If it does, it may offer tools in the words of a prompt."""
        return any("replies" in (call.entry or ()) for call in self.calls)

    def is_dispatched(self, function: Function) -> bool:
        """Whether a tool's arguments have reached it."""
        return function.declared.code in self._state.observed.tool_code

    def returns(self, value: Value, *args: Value) -> list[Value]:
        """What calling it may give. Parameters beyond `args` are unknown."""
        return alternatives(self._call(value, args)[0])

    def raises(self, value: Value) -> bool:
        return bool(self._call(value, ())[1].raised)

    def trial(self, value: Value, *args: Value) -> ToolRun:
        """Like `returns`, with all that the call does."""
        result, root = self._call(value, args)
        return ToolRun(self._effects(root), alternatives(result), bool(root.raised))

    def _call(self, value: Value, args: tuple[Value, ...]) -> tuple[Value | None, Summary]:
        if not (function := self.function(value)):
            return None, Summary()
        function = self._entries.bound(function)
        names = [each.name for each in function.code.parameters[len(function.bound) :]]
        return self._entries.run(function, dict(zip(names, args, strict=False)))

    def _effects(self, root: Summary, parameters: tuple[str, ...] = ()) -> list[Effect]:
        visits = CallGraph(self._state.observed, [root]).visits()
        return [effect_of(each, self._state.language, parameters) for each in visits]

    def names_passed(self, predicate: Value) -> list[str] | None:
        """The only names that it accepts for its last parameter. None when it may accept others."""
        return selections.passed_by(self._state, predicate) if isinstance(predicate, Function) else None

    def run_tool(
        self,
        value: Value,
        name: str = "",
        *,
        packed: bool = False,
        skip: Collection[str] = (),
        schema: Value | None = None,
    ) -> ToolRun:
        """Run it with model output for its parameters, or with `packed` for the first, which holds them all.

        `schema` is what the framework holds packed arguments to.
        """
        if not (function := self.function(value)):
            return ToolRun([], [])
        key = (function.code, function.closure, *function.bound)
        if key not in self._tools:
            self._bodies.add(function.declared.code)
            self._tools[key] = self._run_tool(
                self._entries.bound(function), name or function.declared.name, {}, packed, skip, schema
            )
        return self._tools[key]

    def run_handler(self, value: Value, name: str, schema: Value | None = None) -> ToolRun:
        """Run a function that serves every tool: it takes the tool's name, if known, then a table of arguments."""
        if not (function := self.function(value)):
            return ToolRun([], [])
        function = self._entries.bound(function)
        own = own_parameters(function)
        fixed: dict[str, Value] = {
            each.name: Const(each.site, name) if name else Unknown(each.site, "?name") for each in own[:1]
        }
        return self._run_tool(function, name or function.declared.name, fixed, True, (), schema)

    def _run_tool(
        self,
        function: Function,
        name: str,
        fixed: dict[str, Value],
        packed: bool,
        skip: Collection[str],
        schema: Value | None,
    ) -> ToolRun:
        state = self._state
        origin = Origin(function.declared.site, tool=name)
        given = tool_arguments(state, function, origin, packed, skip) | fixed
        fill_argument_fields(state, function, origin)
        if schema:
            origin.schema = shape_of(state, schema)
        return self._run(function, origin, given, () if packed else tuple(given))

    def _run(self, function: Function, origin: Origin, given: dict[str, Value], parameters: tuple[str, ...]) -> ToolRun:
        self._state.observed.origins.append(origin)
        result, root = self._entries.run(function, given)
        effects = self._effects(root, parameters)
        if any(key in (each.call.entry or ()) for each in effects for key in ("rows", "sql")):
            for fact in queries.whole_results(origin.tool, result):
                self._state.observed.report(fact)
        return ToolRun([*map(unanswered, effects)] if is_receipt(result) else effects, alternatives(result))

    def run_with(
        self, function: Function, name: str, schema: Value | None, wrap: Callable[[Data], Value], position: int = 0
    ) -> ToolRun:
        """Run a function, one of whose parameters is what `wrap` makes of the object that holds a tool's arguments."""
        key = (function.code, function.closure, *function.bound, name)
        if key not in self._tools:
            self._bodies.add(function.code)
            function = self._entries.bound(function)
            if name and function.name in vocabulary("handler_names"):
                function = replace(function, code=replace(function.code, name=name))
            first = function.code.parameters[len(function.bound) + position :][:1]
            origin = Origin(function.site, tool=name, schema=shape_of(self._state, schema) if schema else None)
            note = f"the model chooses the arguments of `{name}`"
            given = {each.name: wrap(Data(each.site, origin, (STRUCTURED,), ((each.site, note),))) for each in first}
            self._tools[key] = self._run(function, origin, given, ())
        return self._tools[key]

    def run_on_fields(self, method: Function, name: str, model: Class) -> ToolRun:
        """Run a method of a model whose fields are a tool's arguments."""
        origin = Origin(model.site, tool=name, schema=shape_of(self._state, model))
        fields = Data(model.site, origin, (STRUCTURED,), ((model.site, "the model chooses these fields"),), model)
        self._bodies.add(method.code)
        return self._run(replace(method, bound=(fields,)), origin, {}, ())

    def has_run(self, function: Function) -> bool:
        return function.declared.code in self._bodies

    def names_tested(self, function: Function, wrap: Callable[[Value], Value]) -> list[str]:
        """The constants with which the function compares a name that `wrap` puts in its first parameter."""
        name = Data(function.site, Origin(function.site, tool=ANY_TOOL), (STRUCTURED,))
        graph = CallGraph(self._state.observed, [root := self._call(function, (wrap(name),))[1]])
        self._state.observed.roots.remove(root)
        conditions = [each.known for summary in graph.summaries for each in summary.events]
        conditions += [each.known for summary in graph.summaries for each in summary.callees]
        facts = (fact for known in conditions for fact in mentioned(known) if isinstance(fact, Is))
        return sorted({fact.value for fact in facts if fact.subject == name.key and isinstance(fact.value, str)})

    def frozen(self, schema: Value | None) -> Any:
        """A tool's schema as JSON data that can be a key."""
        return schema and json.dumps(shape_of(self._state, schema).schema, default=str, ensure_ascii=False)

    def spelled(self, *settings: str) -> tuple[str, ...]:
        """A framework's settings as the program's language writes them."""
        return tuple(map(camel_case, settings)) if self.language.options_objects else settings

    @cached_property
    def _dispatch(self) -> Dispatch:
        return dispatch(self._graph)

    def dispatch(self, *calls: Opaque) -> dict[str, ToolRun]:
        """What hand-written loops do for each tool that the replies of these calls name; under "" for any name.

        With no calls, that is for the replies of all.
        """
        runs: dict[str, ToolRun] = {}
        for site in dict.fromkeys(each.site for each in calls) if calls else self._dispatch:
            for name, visits in self._dispatch.get(site, {}).items():
                effects = [
                    effect_of(each, self._state.language)._replace(asked=asked) for each, asked in visits.values()
                ]
                handed = {each.call.wraps: each.asked for each in effects if each.call.name == "?tool()"}
                effects = [each for each in effects if each.call.name != "?tool()"]
                if name or any(each.capabilities for each in effects):
                    runs.setdefault(name, ToolRun([], [])).effects.extend(
                        each for each in effects if name or each.capabilities
                    )
                for function, asked in handed.items():
                    label, run = self.run_handed(function)
                    runs[label] = ToolRun([each._replace(asked=asked) for each in run.effects], run.returns)
        return runs

    def beside(self, call: Opaque) -> set[Opaque]:
        """The library calls of the function that makes this one, at any depth."""
        own = (each for each in self._graph.summaries if any(event.call.site == call.site for event in each.events))
        return {each.call for each in CallGraph(self._state.observed, own).visits()}

    def run_handed(self, method: Value | None) -> tuple[str, ToolRun]:
        """The name of the object whose method was handed a tool call, and what the method does."""
        assert isinstance(method, Function)
        owner = method.bound[0]
        name = text(self.attribute(owner, "name")) or (owner.cls.name if isinstance(owner, Instance) else "")
        return name, self.run_tool(method, name, packed=takes_one_table(method, ()))

    @cached_property
    def blanket_confirmations(self) -> list[AutoApproval]:
        """The answers to a managed agent's permission requests, if each of them is to allow."""
        answers = [each for visit in self._graph.visits() if "sends" in visit.entry for each in confirmations(visit)]
        return [each for each in answers if each] if all(answers) else []

    def place(self, container: Value, item: Value) -> Span:
        """Where the item is named in the list."""
        sites = [each.places[item] for each in alternatives(container) if isinstance(each, Seq) and item in each.places]
        return sites[0].span if sites else item.at

    def picks(self, container: Value) -> set[Value]:
        """The items that are in the list only if a key that is decided at run time picks them from a table."""
        held = [item for each in alternatives(container) for item in (each.items if isinstance(each, Seq) else [each])]
        sure = (item for item in held if item.site not in self._state.observed.catalogues)
        return {*elements(container)} - {each for item in sure for each in alternatives(item)}

    def plain(self, value: Value) -> Any:
        """JSON data, with `...` for what is not constant."""
        return Reader(self._state).plain(value)

    def reply_schema(self, value: Value, enforced: bool = True) -> ReplySchema | None:
        """What a schema or a type lets through; None when it cannot be read."""
        shape = shape_of(self._state, value)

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

    def unresolved(self, at: Span, what: str, *, detail: bool = False) -> None:
        self._state.observed.unresolved(at, what, detail=detail)
