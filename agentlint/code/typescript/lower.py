"""Lowering one file to the IR."""

from collections.abc import Callable
from typing import TypeVar

from tree_sitter import Node

from agentlint.code import ir
from agentlint.code.frontend import UNPARSED, Place
from agentlint.code.typescript import control, declarations, expressions, functions
from agentlint.code.typescript.context import EXPORTS, Context, children
from agentlint.code.typescript.parser import parse
from agentlint.syntax.limits import MAX_CHAIN
from agentlint.syntax.source import LimitError

T = TypeVar("T")


def lower(code: str, dialect: str, place: Place) -> ir.Unit:
    """Raises `ReadError`."""
    root, unparsed = parse(code, dialect, place)
    nodes, context = children(root), _Lowering(code, place)
    functions.declare_vars(context, nodes)
    body = context.sequence(nodes, in_block=False)
    if context.is_commonjs:
        body.insert(0, ir.Assign([ir.Name(place(0, 0), EXPORTS)], ir.Table(place(0, 0), [])))
    skipped = [(place(*each), UNPARSED) for each in unparsed]
    return ir.Unit(context.flags + body, skipped, context.reassigned, tuple(context.exports))


def _effect(context: Context, node: Node) -> list[ir.Stmt]:
    if node.type in ("sequence_expression", "expression_statement"):
        return [each for part in children(node) for each in context.statement(part)]
    value = context.expression(node)
    return [ir.Assign([value.target], value.value) if isinstance(value, ir.Bind) else ir.Assign([], value)]


def _nothing(context: Context, node: Node) -> list[ir.Stmt]:
    return []


_STATEMENTS: dict[str, Callable[[Context, Node], list[ir.Stmt]]] = {
    "expression_statement": _effect,
    "statement_block": control.block,
    "if_statement": control.branch,
    "switch_statement": control.switch,
    "try_statement": control.attempt,
    "labeled_statement": control.labelled,
    "break_statement": control.jump,
    "continue_statement": control.jump,
    "return_statement": lambda context, node: [ir.Jump("return", next(map(context.expression, children(node)), None))],
    "throw_statement": lambda context, node: [ir.Jump("raise", context.expression(children(node)[0]))],
    "with_statement": lambda context, node: control.block(context, children(node)[-1]),
    "import_statement": declarations.import_,
    "export_statement": declarations.export,
    "enum_declaration": declarations.enum,
    "internal_module": declarations.namespace,
    **dict.fromkeys(control.LOOPS, control.loop),
    **dict.fromkeys(declarations.VARIABLES, declarations.variables),
    **dict.fromkeys(declarations.FUNCTIONS, declarations.function),
    **dict.fromkeys(declarations.CLASSES, declarations.class_),
    **dict.fromkeys(expressions.EXPRESSIONS, _effect),
}


class _Lowering(Context):
    _depth = 0

    def expression(self, node: Node) -> ir.Expr:
        return self._nested(expressions.EXPRESSIONS.get(node.type, expressions.other), node)

    def statement(self, node: Node) -> list[ir.Stmt]:
        return self._nested(_STATEMENTS.get(node.type, _nothing), node)

    def _nested(self, lower: Callable[[Context, Node], T], node: Node) -> T:
        self._depth += 1
        if self._depth > MAX_CHAIN:
            raise LimitError(self.site(node).span, "its code is nested too deeply")
        made = lower(self, node)
        self._depth -= 1
        return made

    def sequence(self, nodes: list[Node], *, in_block: bool) -> list[ir.Stmt]:
        for each in nodes:
            declarations.declare(self, each, in_block=in_block)
        lowered = [(_rank(each), self.statement(each)) for each in nodes]
        return [each for _, body in sorted(lowered, key=lambda each: each[0]) for each in body]


def _rank(node: Node) -> int:
    """Functions and imports take effect before the other statements, and a list of exports after them."""
    if declarations.unwrapped(node).type in declarations.FUNCTIONS:
        return 0
    if node.type not in ("import_statement", "export_statement"):
        return 2
    if node.type == "import_statement" or node.child_by_field_name("source"):
        return 1
    return 3 if any(each.type == "export_clause" for each in node.named_children) else 2
