"""The interpreter, put together from its parts."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from agentlint.code import ir
from agentlint.code.engine import classes, expressions, loops, members, receivers, statements
from agentlint.code.engine.choices import inputs_of
from agentlint.code.engine.library import call_opaque, hand_to_tool
from agentlint.code.engine.modules import Modules
from agentlint.code.engine.operations.registry import OPERATIONS, Use
from agentlint.code.engine.state import Arguments, State
from agentlint.code.engine.summaries import Summaries
from agentlint.code.engine.values import (
    Choice,
    Class,
    Const,
    Data,
    Function,
    Instance,
    Map,
    Module,
    Opaque,
    Seq,
    Text,
    Unknown,
    Value,
)
from agentlint.code.engine.views import is_a, is_none
from agentlint.code.frontend import FrontEnd
from agentlint.code.taint import sources
from agentlint.code.taint.data import is_structured
from agentlint.code.units import Units
from agentlint.knowledge.code import vocabulary
from agentlint.model.facts import Reason, Unreadable

_PARTLY = Reason("code.partly-analysed")
_MOST_STEPS, _MOST_STEPS_A_CHARACTER = 2_000_000, 20
"""Against hostile files. Ordinary code takes about one step for each character, or less."""

_EXPRESSIONS: dict[type, Callable[[Any, Any], Value]] = {
    ir.Literal: lambda _, node: Const(node.site, node.value),
    ir.Name: expressions.name,
    ir.Member: lambda state, node: state.attribute(state.eval(node.owner), node.name, node.site),
    ir.Index: expressions.item,
    ir.Operation: expressions.operation,
    ir.Call: expressions.call,
    ir.List: expressions.sequence,
    ir.Table: expressions.table,
    ir.Comprehension: expressions.comprehension,
    ir.Bind: expressions.bind,
    ir.Import: lambda state, node: state.modules.evaluate(node),
    ir.Super: expressions.parent,
    ir.Function: expressions.function,
    ir.Class: classes.define_class,
}
_STATEMENTS: dict[type, Callable[[Any, Any], None]] = {
    ir.Assign: statements.assignment,
    ir.Define: statements.define,
    ir.ImportAll: lambda state, node: state.frame.namespace.module.stars.append(state.eval(node.module)),
    ir.Outer: statements.outer,
    ir.If: statements.branch,
    ir.Loop: loops.loop,
    ir.Jump: statements.jump,
    ir.Try: statements.attempt,
    ir.With: statements.context,
}
_RECEIVERS = {
    Seq: "list",
    Map: "table",
    Const: "text",
    Text: "text",
    Data: "data",
    Class: "class",
    Instance: "instance",
}


class _Exhausted(Exception):
    """The run has taken far more steps than code of its size can need."""


class Interpreter(State):
    def __init__(self, front: FrontEnd, units: Units, *, script: bool = False) -> None:
        """In a `script`, the untrusted data is its input and what it downloads, and not what a model says."""
        super().__init__(front, script=script)
        self.modules = Modules(self, units, self.contained)
        self.summaries = Summaries(self, self.contained)
        self.call_namesake: Callable[[Opaque, Arguments], Value | None] = lambda *_: None
        self._most_steps = _MOST_STEPS

    @contextmanager
    def contained(self, site: ir.Site) -> Iterator[None]:
        """Code that the analysis cannot finish is reported, and costs no other code its findings."""
        try:
            yield
        except (_Exhausted, RecursionError):
            self._most_steps += _MOST_STEPS // 100
            self.observed.report(Unreadable(site.span, "this code is past the limits of the analysis", _PARTLY))
        except Exception as error:
            self.observed.report(Unreadable(site.span, f"agentlint failed on this code with {error!r}", _PARTLY))

    def eval(self, node: ir.Expr) -> Value:
        value = _EXPRESSIONS[type(node)](self, node)
        self.steps += len(value.options) if type(value) is Choice else 1
        return value

    def run(self, body: list[ir.Stmt]) -> None:
        if self.steps > self._most_steps + _MOST_STEPS_A_CHARACTER * self.modules.size:
            raise _Exhausted
        for node in body:
            if not self.alive:
                return
            _STATEMENTS[type(node)](self, node)

    def assign(self, target: ir.Expr, value: Value) -> None:
        statements.assign(self, target, value)

    def attribute(self, owner: Value, name: str, site: ir.Site) -> Value:
        if type(owner) is Module:
            return self.modules.member(owner, name, site)
        found = members.attribute(self, owner, name, site)
        return sources.event(self, site) if self.script and is_a(found, "script_input") else found

    def imported(self, module: Module, name: str, site: ir.Site) -> Value | None:
        return self.modules.imported(module, name, site)

    def operate(self, operation: str, arguments: Arguments) -> Value | None:
        name, _, detail = operation.partition(" ")
        first = arguments.args[0] if arguments.args else next(iter(arguments.kwargs.values()), None)
        return OPERATIONS[name](Use(self, arguments, arguments.site, first or Unknown(arguments.site, "?"), detail))

    def call(self, callee: Value, arguments: Arguments) -> Value:
        match callee if self.alive else None:
            case Opaque(wraps=Function() as function) | (Function() as function):
                return hand_to_tool(self, function, arguments) or self.summaries.call(function, arguments)
            case Opaque() as opaque:
                result = self._call_library(opaque, arguments)
                if not result and self.summary.in_tool:
                    result = self.call_namesake(opaque, arguments)
                return result or call_opaque(self, opaque, arguments)
            case Class() as cls:
                return classes.construct(self, cls, arguments)
            case Instance() as instance if instance.cls.find(ir.CALL):
                return self.call_method(instance, ir.CALL, arguments)
            case Module() as module if "default" in module.names:
                return self.call(module.names["default"], arguments)
            case Choice():
                return self.fork(callee, lambda each: None if is_none(each) else self.call(each, arguments))
        return Unknown(arguments.site, "?()", inputs=inputs_of(*arguments.values))

    def _call_library(self, callee: Opaque, arguments: Arguments) -> Value | None:
        operation, is_method = self.language.operation(callee.name)
        if is_method:
            receiver = callee if callee.name.endswith("()") else callee.parent or callee
            arguments = arguments._replace(args=[receiver, *arguments.args])
        return self.operate(operation, arguments) if operation else None

    def call_method(self, owner: Value, name: str, arguments: Arguments) -> Value:
        if type(owner) is Choice:
            operation = self.language.methods["text"].get(name, "")
            if owner.tainted and operation.startswith(("test", "is_word")):  # One test covers all the options.
                return self._operate_on(owner, operation, arguments) or Unknown(arguments.site, "?")
            cases = receivers.grouped(receivers.with_member(owner, name), name, self.summaries.is_spent)
            return self.fork(cases, lambda each: self.call_method(each, name, arguments))
        if isinstance(owner, receivers.Group):
            return self.call(owner.method, arguments)
        if isinstance(owner, members.Super) and name == ir.INIT and members.initialise_base(self, owner, arguments):
            return Const(arguments.site, None)
        if (sort := _RECEIVERS.get(type(owner))) and not self._defines(owner, name):
            operation = self.language.methods[sort].get(name, "")
            if type(owner) is Data and name in vocabulary("envelope") and not is_structured(owner):
                return Unknown(arguments.site, f"?reply.{name}()")
            if operation and (result := self._operate_on(owner, operation, arguments)):
                return result
            if not isinstance(owner, (Class, Instance)):
                operation = f"derive {name}" if sort in ("text", "data") else "measure"
                return self._operate_on(owner, operation, arguments) or Unknown(arguments.site, "?")
        return self.call(self.attribute(owner, name, arguments.site), arguments)

    def _operate_on(self, owner: Value, operation: str, arguments: Arguments) -> Value | None:
        return self.operate(operation, Arguments(arguments.site, [owner, *arguments.args], *arguments[2:]))

    def _defines(self, owner: Value, name: str) -> bool:
        """Whether the program gives the value a method of this name."""
        if type(owner) is Instance:
            return name in owner.attributes or owner.cls.find(name) is not None
        if type(owner) is Map:
            return self.language.members_are_items and (
                name in owner.entries or name not in self.language.methods["table"]
            )
        cls = owner.model if type(owner) is Data else owner
        return type(cls) is Class and cls.find(name) is not None
