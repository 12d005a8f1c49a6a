"""Tests that pick things by name, such as `tool.name in WANTED`."""

from dataclasses import replace

from agentlint.code import ir
from agentlint.code.engine.choices import one_of
from agentlint.code.engine.state import State
from agentlint.code.engine.values import External, Function, Namespace, Seq, Value
from agentlint.code.engine.views import alternatives, text
from agentlint.code.ir import Op


def passed_by(state: State, function: Function) -> list[str] | None:
    """The only names that a predicate accepts for its last parameter. None when it may accept others."""
    parameters = [each.name for each in function.code.parameters]
    match function.code.body:
        case [ir.Jump(kind="return", value=ir.Expr() as test)] if parameters:
            return _names(state, function.closure, test, parameters)
    return None


def mark(state: State, scope: Namespace, loop: ir.Loop, picked: list[Value]) -> list[Value]:
    """What a comprehension yields, with the names that its condition leaves to the items of a library's list."""
    match loop:
        case ir.Loop(
            target=ir.Name(name=variable),
            body=[ir.If(test=test, body=[ir.Assign(value=ir.Operation(operands=[ir.Name(name=yielded)]))])],
        ) if yielded == variable and (names := _names(state, scope, test, [variable])):
            return [named(each, names) for each in picked]
    return picked


def named(value: Value, names: list[str]) -> Value:
    found = alternatives(value)
    marked = [replace(each, only=names) for each in found if isinstance(each, External) and each.name.endswith("[*]")]
    return one_of(value.site, marked) if len(marked) == len(found) else value


def _names(state: State, scope: Namespace, test: ir.Expr, variables: list[str]) -> list[str] | None:
    """`variables` are those that change from one test to the next. The last is the thing tested."""
    match test:
        case ir.Operation(operator=Op.AND | Op.OR as operator, operands=sides):
            found = [names for side in sides if (names := _names(state, scope, side, variables))]
            if operator is Op.AND:
                return min(found, key=len, default=None)
            return [name for names in found for name in names] if len(found) == len(sides) else None
        case ir.Operation(
            operator=Op.IN | Op.EQUAL as operator,
            operands=[ir.Member(owner=ir.Name(name=subject), name="name"), other],
        ) if subject == variables[-1] and _is_steady(other, variables):
            value = state.eval_in(scope, other)
            listed = value.items if isinstance(value, Seq) and value.exact else []
            wanted = [text(each) for each in (listed if operator is Op.IN else [value])]
            return wanted if wanted and all(wanted) else None
    return None


def _is_steady(node: ir.Expr, variables: list[str]) -> bool:
    """Whether it is the same in every test, and evaluating it again calls nothing."""
    if isinstance(node, ir.List):
        return all(_is_steady(each, variables) for each in node.items)
    return isinstance(node, ir.Literal) or (isinstance(node, ir.Name) and node.name not in variables)
