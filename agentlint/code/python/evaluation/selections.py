"""Tests that pick things by name, such as `tool.name in WANTED`."""

from dataclasses import replace

from agentlint.code.python import ir
from agentlint.code.python.choices import one_of
from agentlint.code.python.machine import Machine
from agentlint.code.python.values import External, Function, Namespace, Seq, Value, alternatives, constant


def passed_by(m: Machine, function: Function) -> list[str] | None:
    """The only names that a predicate accepts for its last parameter. None when it may accept others."""
    parameters = [each.name for each in function.code.parameters]
    match function.code.body[bool(function.doc) :]:
        case [ir.Jump(kind="return", value=ir.Expr() as test)] if parameters:
            return _names(m, function.closure, test, parameters)
    return None


def mark(m: Machine, scope: Namespace, loop: ir.Stmt, picked: list[Value]) -> list[Value]:
    """What a comprehension yields, with the names that its condition leaves to the items of a library's list."""
    match loop:
        case ir.Loop(
            target=ir.Name(name=variable),
            body=[ir.If(test=test, body=[ir.Assign(value=ir.Operation(operands=[ir.Name(name=yielded)]))])],
        ) if yielded == variable and (names := _names(m, scope, test, [variable])):
            return [_named(each, names) for each in picked]
    return picked


def _named(value: Value, names: list[str]) -> Value:
    found = alternatives(value)
    marked = [replace(each, only=names) for each in found if isinstance(each, External) and each.name.endswith("[*]")]
    return one_of(value.site, [*marked]) if len(marked) == len(found) else value


def _names(m: Machine, scope: Namespace, test: ir.Expr, variables: list[str]) -> list[str] | None:
    """`variables` are those that change from one test to the next. The last is the thing tested."""
    match test:
        case ir.Operation(operator="And" | "Or" as operator, operands=sides):
            found = [names for side in sides if (names := _names(m, scope, side, variables))]
            if operator == "And":
                return min(found, key=len, default=None)
            return [name for names in found for name in names] if len(found) == len(sides) else None
        case ir.Operation(
            operator="In" | "Equal" as operator,
            operands=[ir.Attribute(owner=ir.Name(name=subject), name="name"), other],
        ) if subject == variables[-1] and _is_steady(other, variables):
            value = m.eval_in(scope, other)
            listed = value.items if isinstance(value, Seq) and value.exact else []
            wanted = [constant(each) for each in (listed if operator == "In" else [value])]
            return wanted if wanted and all(isinstance(each, str) for each in wanted) else None
    return None


def _is_steady(node: ir.Expr, variables: list[str]) -> bool:
    """Whether it is the same in every test, and evaluating it again calls nothing."""
    if isinstance(node, ir.Display):
        return all(_is_steady(each, variables) for each in node.items)
    return isinstance(node, ir.Literal) or (isinstance(node, ir.Name) and node.name not in variables)
