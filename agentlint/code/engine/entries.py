"""Entry points: running functions that nothing in the program calls, with arguments that their annotations suggest."""

import re
from dataclasses import replace

from agentlint.code import ir
from agentlint.code.engine.annotations import declared, is_interface
from agentlint.code.engine.choices import one_of
from agentlint.code.engine.classes import is_record
from agentlint.code.engine.interpreter import Interpreter
from agentlint.code.engine.library import reach
from agentlint.code.engine.namesakes import Namesakes
from agentlint.code.engine.observations import Staleness, Summary
from agentlint.code.engine.state import Arguments
from agentlint.code.engine.values import (
    Class,
    Const,
    Data,
    External,
    Function,
    Instance,
    Namespace,
    Origin,
    Unknown,
    Value,
)
from agentlint.code.engine.views import elements, is_a, type_name
from agentlint.code.taint import validators
from agentlint.code.taint.schemas import fields
from agentlint.knowledge.code import vocabulary
from agentlint.platforms.mcp.catalog import nearest

_MAX_NESTING = 6
_MAX_IMPLEMENTATIONS = 8
_DEFINITION, _MENTION = re.compile(r"(?:def|function) \w+"), re.compile(r"\w+")


class Entries:
    def __init__(self, state: Interpreter) -> None:
        self.state = state
        self._building: list[Class] = []
        self._stand_ins: dict[Class, Instance] = {}
        self._lifespans: dict[Value, Value] = {}
        state.call_namesake = Namesakes(state, self.instance).call

    def run_all(self, files: list[str]) -> None:
        """Run the functions of these files, callers first, then again those whose fields became tainted later."""
        state, done = self.state, 0
        modules = {state.modules.loaded[path] for path in files}
        for path in files:
            state.modules.run_main(state.modules.loaded[path])
        mentioned = set(_MENTION.findall(_DEFINITION.sub("", "\n".join(each.site.source.text for each in modules))))
        roots: dict[Function, Summary] = {}
        while done < len(state.observed.functions):
            fresh = [each for each in list(state.observed.functions.values())[done:] if each.closure.module in modules]
            done = len(state.observed.functions)
            for function in sorted(fresh, key=lambda each: (each.name in mentioned, each.name.startswith("_"))):
                is_callback = function.name == ir.ANONYMOUS and not state.language.runs_callbacks
                if function.code not in state.summaries.analysed and not is_callback:
                    roots[function] = self.run(function)[1]
        state.summaries.settle()
        while stale := [function for function, root in roots.items() if root.stale is Staleness.TAINTED]:
            for function in stale:
                del roots[function]
                self.run(function)
            state.summaries.settle()

    def run(self, function: Function, given: dict[str, Value] | None = None) -> tuple[Value, Summary]:
        """Call the function with what is given, and stand-ins for its other parameters."""
        state = self.state
        result: Value = Unknown(function.site, f"?{function.name}()")
        bound = self.bound(function)  # Its receiver outlives the run, so it is built before.
        with state.root(function.closure) as root, state.contained(function.site):
            arguments = self._arguments(bound, given or {})
            state.alive = True
            result = state.call(bound, arguments)
            result = result if state.alive else one_of(function.site, ())
        if given is not None:
            state.summaries.settle()
        return result, root

    def bound(self, function: Function) -> Function:
        if not function.owner or function.bound or function.code.kind == "static":
            return function
        return replace(
            function, bound=(function.owner if function.code.kind == "class" else self.instance(function.owner),)
        )

    def instance(self, cls: Class) -> Instance:
        if cls not in self._stand_ins:
            self._stand_ins[cls] = cls.instances[0] if cls.instances else self._build(cls)
        return self._stand_ins[cls]

    def _build(self, cls: Class) -> Instance:
        state, built = self.state, None
        if cls not in self._building and len(self._building) <= _MAX_NESTING:
            self._building.append(cls)
            with state.root(cls.closure), state.contained(cls.site):
                if isinstance(constructor := cls.find(ir.INIT), Function):
                    arguments = self._arguments(replace(constructor, bound=(cls,)), {})
                else:
                    required = [each for each in fields(cls).items() if is_record(cls) and not cls.find(each[0])]
                    kwargs = {
                        name: self._stand_in(owner.closure, name, kind.site, kind) for name, (owner, kind) in required
                    }
                    arguments = Arguments(cls.site, (), kwargs)
                built = state.call(cls, arguments)
            self._building.pop()
        return built if isinstance(built, Instance) else Instance(cls.site, cls)

    def _arguments(self, function: Function, given: dict[str, Value]) -> Arguments:
        kwargs, args = {}, []
        for each in function.code.parameters[len(function.bound) :]:
            if each.kind == "keywords":
                kwargs["**"] = given.get(each.name) or Unknown(each.site, f"?{each.name}")
            elif each.kind == "rest":
                args += [given[each.name]] if each.name in given and not kwargs else []
            elif each.name not in function.preset:
                kwargs[each.name] = self._validated(function, each, given.get(each.name)) or self._with_default(
                    function, each
                )
        if function.declared is not function and "**" in kwargs:  # A wrapper passes on what the function takes.
            wrapped = function.declared
            parameters = [each for each in wrapped.code.parameters[len(function.bound) :] if each.kind != "rest"]
            if given.keys() & {each.name for each in parameters}:
                return self._arguments(replace(wrapped, bound=function.bound), given)
        return Arguments(function.site, args, kwargs, spread=bool(args))

    def _validated(self, function: Function, parameter: ir.Parameter, value: Value | None) -> Value | None:
        """A framework runs the validators of a tool's parameter before the tool."""
        if not (isinstance(value, Data) and value.origin.tool and parameter.annotation):
            return value
        return validators.run_declared(self.state, value, self.state.eval_in(function.closure, parameter.annotation))

    def _lifespan(self, site: ir.Site) -> Value | None:
        """What the MCP server that is nearest to the site keeps for its tools."""
        for server in nearest(self.state.observed.lifespans, site.source.path, lambda each: each.at.path)[:1]:
            if server not in self._lifespans:
                with self.state.root(self.state.nowhere), self.state.contained(site):
                    self._lifespans[server] = self.state.call(server.kwargs["lifespan"], Arguments(site, [server]))
            return self._lifespans.get(server)
        return None

    def _with_default(self, function: Function, parameter: ir.Parameter) -> Value:
        site = parameter.site
        value = self.state.eval_in(function.closure, parameter.default) if parameter.default else Const(site, None)
        if not isinstance(value, Const):
            return value
        stand_in = self._stand_in(function.closure, parameter.name, site, parameter.annotation)
        return stand_in if value.value is None else one_of(site, [value, stand_in])

    def _stand_in(self, namespace: Namespace, name: str, site: ir.Site, annotation: ir.Expr | None) -> Value:
        name = ir.written_name(name)
        return self._of_type(declared(self.state.eval_in(namespace, annotation)) if annotation else [], name, site)

    def _of_type(self, kinds: list[Value], name: str, site: ir.Site) -> Value:
        match kinds:
            case [Class() as cls, *_] if not (cls.is_a("tables") or cls.is_a("enums")):
                return one_of(site, map(self.instance, self._implementations(cls)))
            case [External() as kind, *_] if is_a(kind, "reply_types") and not self.state.script:
                self.state.observed.origins.append(origin := Origin(site))
                return Data(site, origin, (), ((site, "model output arrives here"),))
            case [External() as kind] if not is_a(kind, "plain_types"):
                made = External(site, f"{kind.name.removesuffix('[]')}()", kind, variable=name)
                if kind.args and type_name(kind) in vocabulary("context_types"):
                    held = self._of_type(list(elements(kind.args[0])), "deps", site)
                    made.attributes = {"deps": held, "context": held}
                if is_a(made, "server_contexts") and (kept := self._lifespan(site)):
                    request = reach(made, ".request_context", site)
                    request.attributes = {"lifespan_context": kept}
                    made.attributes = made.attributes | {"request_context": request, "lifespan_context": kept}
                return made
        return Unknown(site, f"?{name}")

    def _implementations(self, cls: Class) -> list[Class]:
        """An interface stands for the program's classes that implement it."""
        if not is_interface(cls):
            return [cls]
        methods = {name for name, member in cls.attributes.items() if isinstance(member, Function)}
        found = [
            each
            for each in self.state.observed.classes
            if each is not cls
            and (
                cls in each.lineage
                or (each.closure.module is cls.closure.module and methods and methods <= each.attributes.keys())
            )
        ]
        return found[:_MAX_IMPLEMENTATIONS] or [cls]
