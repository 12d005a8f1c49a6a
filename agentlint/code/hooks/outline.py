"""An index of a hook's IR: where each expression stands, and what it may evaluate to, in any order of execution."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from agentlint.code import ir
from agentlint.code.ir import Op
from agentlint.knowledge import load

_MAX_STEPS = 500_000
_MAX_TESTS = 20


class TooTangledError(Exception):
    """Following its variables takes more work than any honest hook needs."""


class Context(NamedTuple):
    tests: tuple[ir.Expr | None, ...] = ()
    """The conditions around it in its function, innermost first. None stands for the handling of a failure."""
    functions: tuple[ir.Function, ...] = ()
    """The functions that it is in, innermost first."""
    feed: ir.Expr | None = None
    """The method that its function is a callback of, such as `process.stdin.on`."""
    is_caught: bool = False
    in_table: bool = False

    @property
    def function(self) -> str:
        return next((each.name for each in self.functions if each.name != ir.ANONYMOUS), "")

    def under(self, test: ir.Expr | None) -> "Context":
        return self._replace(tests=(test, *self.tests[:_MAX_TESTS]))


class Outline:
    """All of a script, and of the modules that it imports their variables and the functions that it names.

    Functions are matched with their calls by name, and a function shares its variables with those inside it.
    """

    def __init__(self, script: ir.Unit, modules: list[ir.Unit]) -> None:
        self.contexts: dict[ir.Expr | ir.Stmt, Context] = {}
        self.calls: defaultdict[str, list[ir.Call]] = defaultdict(list)
        self.named: set[str] = set()
        self._functions: defaultdict[str, list[ir.Function]] = defaultdict(list)
        self._returns: defaultdict[ir.Function, list[ir.Expr]] = defaultdict(list)
        self._assigned: defaultdict[tuple[ir.Function | None, str], list[ir.Expr]] = defaultdict(list)
        self._outer: set[tuple[ir.Function, str]] = set()
        self._steps = 0
        self._unnamed: defaultdict[str, list[ir.Expr]] = defaultdict(list)
        """The imported functions and classes that nothing has named yet."""
        variables: list[ir.Stmt] = []
        for each in (each for unit in modules for each in unit.body):
            match each:
                case ir.Define(made) | ir.Assign([_], ir.Function() | ir.Class() as made):
                    self._unnamed[made.name].append(made)
                case ir.Assign([_], _):
                    variables.append(each)
        self._pending: list[tuple[ir.Expr | ir.Stmt, Context]] = []
        self._add([*script.body, *script.main, *variables], Context())
        while self._pending:
            node, context = self._pending.pop()
            if node not in self.contexts:
                self._visit(node, context)
        for call in (call for calls in list(self.calls.values()) for call in calls):
            for function in self._called(call):
                self._pass(call, function)

    def _add(self, nodes: Sequence[ir.Expr | ir.Stmt], context: Context) -> None:
        self._pending += ((each, context) for each in reversed(nodes))

    def _visit(self, node: ir.Expr | ir.Stmt, context: Context) -> None:
        self.contexts[node], inside = context, ir.parts(node)
        if name := last_name(node):
            self.named.add(name)
            self._add(self._unnamed.pop(name, []), Context())
        match node:
            case ir.If(test) | ir.Operation(_, Op.AND | Op.OR | Op.CHOOSE, [test, *_]):
                if isinstance(test, ir.Operation) and not test.operands:  # A promise, and the handler of its failure.
                    self._add(inside[2:], context.under(None))
                    context, inside = context._replace(is_caught=True), inside[:2]
                else:
                    self._add(inside[1:], context.under(test))
                    inside = [test]
            case ir.Try(body, [_, *_]):
                self._add(inside[len(body) :], context)
                context, inside = context._replace(is_caught=True), [*body]
            case ir.With(ir.Call(_, manager)) if last_name(manager) == "suppress":
                context = context._replace(is_caught=True)
            case ir.Handler():
                context = context.under(None)
            case ir.Function(name=name):
                self._functions[name].append(node)
                context = context._replace(functions=(node, *context.functions))
                context = context if name == ir.ANONYMOUS else Context(functions=context.functions)
            case ir.Parameter(name=name, default=default):
                self._assigned[context.functions[-1], name] += filter(None, (default, context.feed))
            case ir.Call(callee=callee, args=args):
                self.calls[last_name(callee)].append(node)
                heard = f"{last_name(callee)} {getattr(args[0], 'value', '') if args else ''}"
                later = context.under(None) if re.match(load("hooks")["programs"]["failures"], heard) else context
                self._add([each for each in args if isinstance(each, ir.Function)], later._replace(feed=callee))
                inside = [each for each in inside if each is callee or not isinstance(each, ir.Function)]
            case ir.Table():
                context = context._replace(in_table=True)
            case ir.Jump("return", ir.Expr() as value) if context.functions:
                self._returns[context.functions[0]].append(value)
            case ir.Outer(names) if context.functions:
                self._outer.update((context.functions[0], each) for each in names)
        for target, value in assignments(node):
            self._assign(target, value, context)
            inside = [each for each in inside if each is not target or not isinstance(each, ir.Name)]
        self._add(inside, context)

    def _assign(self, target: ir.Expr, value: ir.Expr, context: Context) -> None:
        if isinstance(target, ir.List):
            for index, each in enumerate(target.items):
                self._assign(each, ir.Index(each.site, value, ir.Literal(each.site, index)), context)
        elif isinstance(target, ir.Name):
            is_local = context.functions and (context.functions[0], target.name) not in self._outer
            key = (context.functions[-1], target.name) if is_local else self._variable(target.name, context)
            self._assigned[key].append(value)

    def _pass(self, call: ir.Call, function: ir.Function) -> None:
        owner = (function, *self.contexts[function].functions)[-1]
        names = [each.name for each in function.parameters if each.name not in ("self", "cls", "this")]
        self._step()
        for name, value in (*zip(names, call.args, strict=False), *call.keywords):
            self._assigned[owner, name].append(value)

    def _variable(self, name: str, context: Context) -> tuple[ir.Function | None, str]:
        key = (context.functions[-1] if context.functions else None, name)
        return key if key in self._assigned else (None, name)

    def _called(self, call: ir.Call) -> list[ir.Function]:
        return (
            [call.callee] if isinstance(call.callee, ir.Function) else self._functions.get(last_name(call.callee), [])
        )

    def _step(self) -> None:
        self._steps += 1
        if self._steps > _MAX_STEPS:
            raise TooTangledError

    def _options(self, node: ir.Expr) -> list[ir.Expr]:
        """What an expression stands for, one step back."""
        match node:
            case ir.Name(name=name):
                found = self._assigned.get(self._variable(name, self.contexts.get(node, Context())), [])
                return [each for each in found if not isinstance(each, ir.Import)] or found
            case ir.Call():
                return [value for function in self._called(node) for value in self._returns[function]]
            case ir.Operation(_, Op.CHOOSE, [_, *values]) | ir.Operation(_, Op.OR | Op.COALESCE, values):
                return values
            case ir.Operation(_, Op.LAST, [*_, value]) | ir.Bind(value=value):
                return [value]
        return []

    def values(self, node: ir.Expr) -> Iterator[ir.Expr]:
        """The expressions that may give it its value, through variables, choices and the program's own functions."""
        found, seen = [node], {node}
        for each in found:
            options = self._options(each)
            yield from () if options else [each]
            for option in options:
                self._step()
                found += [option] if option not in seen else []
                seen.add(option)

    def inputs(self, node: ir.Expr, *, stop: tuple[str, ...] = ()) -> Iterator[ir.Expr]:
        """Every expression that its value is made from, but not those behind a call of a `stop` function."""
        found: list[ir.Expr | ir.Stmt] = [node]
        seen = set(found)
        for each in found:
            if isinstance(each, ir.Call) and last_name(each.callee) in stop:
                continue
            yield from [each] if isinstance(each, ir.Expr) else ()
            for part in (*ir.parts(each), *(self._options(each) if isinstance(each, ir.Expr) else ())):
                self._step()
                found += [part] if part not in seen else []
                seen.add(part)


def assignments(node: ir.Expr | ir.Stmt) -> list[tuple[ir.Expr, ir.Expr]]:
    """The targets that a node assigns, each with its value. A loop's is taken to be what it runs through."""
    match node:
        case ir.Assign(targets, ir.Expr() as value):
            return [(each, value) for each in targets]
        case ir.Bind(_, target, value) | ir.Loop(_, target, value) | ir.With(value, target) if target:
            return [(target, value)]
    return []


def last_name(node: ir.Expr | ir.Stmt) -> str:
    return node.name if isinstance(node, ir.Name | ir.Member) else node.member if isinstance(node, ir.Import) else ""


class Lookup(NamedTuple):
    holder: ir.Expr
    key: object
    site: ir.Site
    """The key's."""


def lookup(node: ir.Expr) -> Lookup | None:
    """The one entry that an expression takes from something by a constant key."""
    match node:
        case ir.Member(site, holder, name):
            start = site.source.text.rfind(name, site.start, site.end)
            return Lookup(holder, name, site if start < 0 else ir.Site(site.source, start, start + len(name)))
        case ir.Index(_, holder, ir.Literal(site, key)) | ir.Call(
            _, ir.Member(_, holder, "get"), [ir.Literal(site, key), *_]
        ):
            return Lookup(holder, key, site)
        case ir.Call(_, holder, [ir.Literal(site, key), *_]) if last_name(holder) == "getenv":
            return Lookup(holder, key, site)
    return None
