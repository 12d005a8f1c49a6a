"""The interpreter, put together from its parts."""

from collections.abc import Callable
from typing import Any

from agentlint.code.python import ir
from agentlint.code.python.choices import inputs_of
from agentlint.code.python.evaluation import classes, expressions, library, loops, members, statements
from agentlint.code.python.evaluation.calls import Inliner
from agentlint.code.python.evaluation.imports import Importer
from agentlint.code.python.evaluation.opaque import call_opaque
from agentlint.code.python.front.files import Files
from agentlint.code.python.machine import Arguments, Machine
from agentlint.code.python.values import (
    Choice,
    Class,
    Const,
    Function,
    Instance,
    Module,
    Opaque,
    Unknown,
    Value,
    is_none,
)
from agentlint.code.python.work import Exhausted, meter
from agentlint.loader import Loader

_MOST_STEPS = 250_000
_EXPRESSIONS: dict[type, Callable[[Machine, Any], Value]] = {
    ir.Literal: lambda _, node: Const(node.site, node.value),
    ir.Name: expressions.name,
    ir.Attribute: lambda m, node: m.attribute(m.eval(node.owner), node.name, node.site),
    ir.Index: expressions.index,
    ir.Operation: expressions.operation,
    ir.Call: expressions.call,
    ir.Display: expressions.display,
    ir.DictDisplay: expressions.dict_display,
    ir.Comprehension: expressions.comprehension,
    ir.Bind: expressions.bind,
    ir.Lambda: expressions.function,
}
_STATEMENTS: dict[type, Callable[[Any, Any], None]] = {
    ir.Assign: statements.assignment,
    ir.Define: statements.define,
    ir.Import: lambda m, node: m.importer.run_import(node),
    ir.Outer: statements.outer,
    ir.If: statements.branch,
    ir.Loop: loops.loop,
    ir.Jump: statements.jump,
    ir.Try: statements.attempt,
    ir.With: statements.context,
}


class Interpreter(Machine):
    def __init__(self, context: Loader, files: Files, lowered: dict[str, ir.Unit]) -> None:
        super().__init__()
        self.importer = Importer(self, context, files, lowered)
        self.inliner = Inliner(self)

    def eval(self, node: ir.Expr) -> Value:
        meter.steps += 1
        if meter.steps > _MOST_STEPS and (self.spent > self.budget or meter.steps > 4 * _MOST_STEPS):
            raise Exhausted
        return _EXPRESSIONS[type(node)](self, node)

    def run(self, body: list[ir.Stmt]) -> None:
        for node in body:
            if not self.alive:
                return
            _STATEMENTS[type(node)](self, node)

    def assign(self, target: ir.Expr, value: Value) -> None:
        statements.assign(self, target, value)

    def attribute(self, owner: Value, name: str, site: ir.Site) -> Value:
        if isinstance(owner, Module):
            return self.importer.member(owner, name, site)
        return members.attribute(self, owner, name, site)

    def starred(self, module: Module, name: str, site: ir.Site) -> Value | None:
        return self.importer.starred(module, name, site)

    def call(self, callee: Value, arguments: Arguments) -> Value:
        match callee if self.alive else None:
            case Function() as function:
                return self.inliner.call(function, arguments)
            case Opaque(wraps=Function() as function):
                return self.inliner.call(function, arguments)
            case Opaque() as opaque:
                return library.call_library(self, opaque, arguments) or call_opaque(self, opaque, arguments)
            case Class() as cls:
                return classes.construct(self, cls, arguments)
            case Instance() as instance if isinstance(instance.cls.find("__call__"), Function):
                return self.call(self.attribute(instance, "__call__", arguments.site), arguments)
            case Choice():
                return self.fork(callee, lambda each: None if is_none(each) else self.call(each, arguments))
        return Unknown(arguments.site, "?()", inputs=inputs_of(*arguments.values))
