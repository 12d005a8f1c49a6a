"""Lowering branches, loops and jumps."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from tree_sitter import Node

from agentlint.code import ir
from agentlint.code.ir import Op
from agentlint.code.typescript import patterns
from agentlint.code.typescript.context import Breakable, Context, builtin, child, children, has, operation, unknown
from agentlint.syntax.limits import MAX_CHAIN
from agentlint.syntax.source import LimitError

LOOPS = frozenset({"for_statement", "for_in_statement", "while_statement", "do_statement"})


class _Arm(NamedTuple):
    """The cases of a switch that share their statements."""

    values: list[ir.Expr]
    is_default: bool
    body: list[ir.Stmt]
    runs_on: bool


def block(context: Context, node: Node | None) -> list[ir.Stmt]:
    with context.scopes.block():
        nodes = children(node) if not node or node.type == "statement_block" else [node]
        return context.sequence(nodes, in_block=True)


def branch(context: Context, node: Node) -> list[ir.Stmt]:
    test, body = context.expression(child(node, "condition")), block(context, child(node, "consequence"))
    return [ir.If(test, body, block(context, next(iter(children(node.child_by_field_name("alternative"))), None)))]


def attempt(context: Context, node: Node) -> list[ir.Stmt]:
    made = ir.Try(block(context, child(node, "body")), [])
    if handler := node.child_by_field_name("handler"):
        with context.scopes.block():
            error, start = context.temporary(context.site(handler)), []
            if pattern := handler.child_by_field_name("parameter"):
                _declare(context, pattern)
                start = patterns.assignments(context, pattern, error)
            made.handlers.append(ir.Handler(None, error.name, start + block(context, child(handler, "body"))))
    if final := node.child_by_field_name("finalizer"):
        made.final = block(context, child(final, "body"))
    return [made]


def _declare(context: Context, pattern: Node, *, is_constant: bool = False) -> None:
    for each in patterns.bound_names(pattern):
        context.scopes.declare(context.text(each), in_block=True, is_constant=is_constant)


@contextmanager
def _breakable(context: Context, labels: tuple[str, ...], *, is_loop: bool) -> Iterator[Breakable]:
    context.breakables.append(made := Breakable(labels, is_loop))
    with context.scopes.block():
        yield made
    context.breakables.pop()


def loop(context: Context, node: Node, labels: tuple[str, ...] = ()) -> list[ir.Stmt]:
    with _breakable(context, labels, is_loop=True) as breakable:
        first = node.child_by_field_name("initializer")
        start = context.sequence([first], in_block=True) if first else []
        context.scopes.function.loops += 1
        made = _for_each(context, node) if node.type == "for_in_statement" else _while(context, node)
        context.scopes.function.loops -= 1
    return [*start, made, *breakable.after]


def _head(context: Context, node: Node) -> ir.Site:
    end = node.children[0] if node.type == "do_statement" else child(node, "body").prev_sibling or node
    return context.place(node.start_byte, end.end_byte)


def _for_each(context: Context, node: Node) -> ir.Loop:
    site, pattern, subject = _head(context, node), child(node, "left"), context.expression(child(node, "right"))
    if has(node, "in"):
        subject = ir.Call(subject.site, builtin(site, "Object.keys"), [subject])
    if node.child_by_field_name("kind"):
        _declare(context, pattern, is_constant=has(node, "const"))
    (item, _), *parts = patterns.bindings(context, pattern, subject)
    body = [ir.Assign([each], part) for each, part in parts]
    return ir.Loop(site, item, subject, [*body, *block(context, child(node, "body"))])


def _while(context: Context, node: Node) -> ir.Loop:
    site, written = _head(context, node), node.child_by_field_name("condition")
    always = ir.Literal(site, True)
    test = context.expression(written) if written and written.type != "empty_statement" else always
    body = block(context, child(node, "body"))
    if node.type == "do_statement":
        return ir.Loop(site, None, always, [*body, ir.If(operation(site, Op.NOT, test), [ir.Jump("break")])])
    step = node.child_by_field_name("increment")
    return ir.Loop(site, None, test, body + (context.statement(step) if step else []))


def labelled(context: Context, node: Node) -> list[ir.Stmt]:
    label, body = context.text(child(node, "label")), child(node, "body")
    if body.type in LOOPS:
        return loop(context, body, (label,))
    with _breakable(context, (label,), is_loop=False) as breakable:
        return _once(context, _head(context, node), block(context, body), breakable)


def _once(context: Context, site: ir.Site, body: list[ir.Stmt], breakable: Breakable) -> list[ir.Stmt]:
    """Statements that `break` can leave, as a loop of one round."""
    if not breakable.is_left:
        return body
    return [ir.Loop(site, context.temporary(site), ir.List(site, [unknown(site)], frozen=True), body), *breakable.after]


def jump(context: Context, node: Node) -> list[ir.Stmt]:
    """A jump past the innermost loop sets a flag, which each loop on the way tests as it ends."""
    site, label = context.site(node), node.child_by_field_name("label")
    goes_on = node.type == "continue_statement"
    made, passed = ir.Jump("continue" if goes_on else "break"), []
    for each in reversed(context.breakables):
        is_goal = context.text(label) in each.labels if label else each.is_loop or not (goes_on or each.labels)
        each.is_left = True
        if is_goal:
            break
        passed.append(each)
    if not passed:
        return [made]
    flag = context.temporary(site)
    context.flags.append(lowered := ir.Assign([flag], ir.Literal(site, False)))
    for each in passed:
        each.after.append(ir.If(flag, [lowered, made] if each is passed[-1] else [ir.Jump("break")]))
    return [ir.Assign([flag], ir.Literal(site, True)), ir.Jump("break")]


def switch(context: Context, node: Node) -> list[ir.Stmt]:
    site, cases = _head(context, node), children(child(node, "body"))
    if len(cases) > MAX_CHAIN:
        raise LimitError(site.span, "its code is nested too deeply")
    subject, start = context.expression(child(node, "value")), []
    if not isinstance(subject, ir.Name | ir.Literal):
        start, subject = [ir.Assign([kept := context.temporary(subject.site)], subject)], kept
    with _breakable(context, (), is_loop=False) as breakable:
        arms = list(_arms(context, cases))
    if any(each.runs_on for each in arms[:-1]):
        breakable.is_left, chain = True, _falling(subject, arms, context.temporary(site))
    else:
        chain = _chain(subject, arms)
    return [*start, *_once(context, site, chain, breakable)]


def _arms(context: Context, cases: list[Node]) -> Iterator[_Arm]:
    values: list[ir.Expr | None] = []
    for case in cases:
        values.append(context.optional(case.child_by_field_name("value")))
        nodes = [each for each in case.children_by_field_name("body") if not each.is_extra]
        if not nodes and case != cases[-1]:
            continue
        if nodes and nodes[-1].type == "statement_block":
            nodes[-1:] = children(nodes[-1])
        breaks = bool(nodes) and nodes[-1].type == "break_statement" and not children(nodes[-1])
        with context.scopes.block():
            body = context.sequence(nodes[: len(nodes) - breaks], in_block=True)
        yield _Arm([*filter(None, values)], None in values, body, not (breaks or _always_jumps(body)))
        values = []


def _always_jumps(body: list[ir.Stmt]) -> bool:
    match body[-1:]:
        case [ir.If() as last]:
            return _always_jumps(last.body) and _always_jumps(last.orelse)
        case [ir.Try() as last]:
            return _always_jumps(last.body) and all(_always_jumps(each.body) for each in last.handlers)
    return bool(body) and isinstance(body[-1], ir.Jump)


def _chain(subject: ir.Expr, arms: list[_Arm]) -> list[ir.Stmt]:
    chain = next((each.body for each in arms if each.is_default), [])
    for arm in reversed(arms):
        chain = chain if arm.is_default else [ir.If(_matches(subject, arm.values), arm.body, chain)]
    return chain


def _falling(subject: ir.Expr, arms: list[_Arm], entered: ir.Name) -> list[ir.Stmt]:
    """Cases that run on into one another: each runs if it matches, or if an earlier one was entered."""
    site, others = subject.site, [value for each in arms if not each.is_default for value in each.values]
    found: list[ir.Stmt] = [ir.Assign([entered], ir.Literal(site, False))]
    for arm in arms:
        test = operation(site, Op.NOT, _matches(subject, others)) if arm.is_default else _matches(subject, arm.values)
        end = ir.Assign([entered], ir.Literal(site, True)) if arm.runs_on else ir.Jump("break")
        found.append(ir.If(operation(site, Op.OR, entered, test), [*arm.body, end]))
    return found


def _matches(subject: ir.Expr, values: list[ir.Expr]) -> ir.Expr:
    site = values[0].site
    if len(values) > 1:
        return operation(site, Op.IN, subject, ir.List(site, values, frozen=True))
    is_true = isinstance(subject, ir.Literal) and subject.value is True
    return values[0] if is_true else operation(site, Op.EQUAL, subject, values[0])
