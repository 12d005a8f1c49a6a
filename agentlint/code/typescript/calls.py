"""Lowering calls. A promise is its value, so `then` and its kin become plain calls."""

from tree_sitter import Node

from agentlint.code import ir
from agentlint.code.ir import Op
from agentlint.code.typescript import functions
from agentlint.code.typescript.context import EXPORTS, Context, child, children, null, operation, unescape, unknown

_CALL_AT_ONCE = frozenset({"every", "filter", "find", "flatMap", "forEach", "map", "reduce", "some", "sort", "then"})
"""Methods that are done with their callback when they return."""


def template_parts(context: Context, node: Node) -> tuple[list[ir.Literal], list[ir.Expr]]:
    """A template's texts, and the values that stand between them."""
    holes = [each for each in node.named_children if each.type == "template_substitution"]
    starts = [node.start_byte + 1, *(each.end_byte for each in holes)]
    ends = [*(each.start_byte for each in holes), node.end_byte - 1]
    texts = [
        ir.Literal(context.place(start, end), unescape(context.code[start:end]))
        for start, end in zip(starts, ends, strict=True)
    ]
    return texts, [context.expression(children(each)[0]) for each in holes]


def call(context: Context, node: Node) -> ir.Expr:
    site, written, listed = context.site(node), child(node, "function"), child(node, "arguments")
    if listed.type == "template_string":
        texts, values = template_parts(context, listed)
        return ir.Call(site, context.expression(written), [ir.List(site, [*texts], frozen=True), *values])
    nodes = children(listed)
    is_require = written.type == "identifier" and context.text(written) == "require"
    if (is_require or written.type == "import") and nodes and nodes[0].type == "string":
        return ir.Import(site, context.word(nodes[0]), EXPORTS if is_require else "")
    callee = ir.Member(site, ir.Super(site), ir.INIT) if written.type == "super" else context.expression(written)
    at_once = isinstance(callee, ir.Member) and callee.name in _CALL_AT_ONCE
    args = [
        functions.closure(context, each, at_once=True)
        if at_once and each.type in functions.FUNCTIONS
        else context.expression(each)
        for each in nodes
    ]
    return (isinstance(callee, ir.Member) and _method(context, site, callee, args)) or ir.Call(site, callee, args)


def _method(context: Context, site: ir.Site, callee: ir.Member, args: list[ir.Expr]) -> ir.Expr | None:
    """A method that every promise or every function has."""
    owner = callee.owner
    match callee.name, args:
        case "then", [ir.Literal(), handler]:
            return _or_else(site, owner, handler)
        case "then", [onward, *handlers] if len(handlers) < 2:
            done = ir.Call(site, onward, [owner])
            return _or_else(site, done, handlers[0]) if handlers else done
        case "catch", [handler] if not isinstance(handler, ir.Literal):
            return _or_else(site, owner, handler)
        case "finally", [last]:
            kept = context.temporary(site)
            return operation(site, Op.LAST, ir.Bind(site, kept, owner), ir.Call(site, last, []), kept)
        case "bind", [_]:
            return owner
        case "call", [ir.Literal(value=None) | ir.Name(name="this"), _, *_]:
            return ir.Call(site, owner, args[1:])
        case "apply", [ir.Literal(value=None) | ir.Name(name="this"), listed]:
            return ir.Call(site, owner, [operation(site, Op.SPREAD, listed)])
    return None


def _or_else(site: ir.Site, promise: ir.Expr, handler: ir.Expr) -> ir.Expr:
    return operation(site, Op.CHOOSE, unknown(site), promise, ir.Call(site, handler, [unknown(site)]))


def construct(context: Context, node: Node) -> ir.Expr:
    site, written = context.site(node), child(node, "constructor")
    nodes = children(node.child_by_field_name("arguments"))
    if not (context.is_global(written, "Promise") and len(nodes) == 1):
        return ir.Call(site, context.expression(written), [*map(context.expression, nodes)])
    is_inline = nodes[0].type in functions.FUNCTIONS
    executor = functions.closure(context, nodes[0], at_once=True) if is_inline else context.expression(nodes[0])
    result, value = context.temporary(site), ir.Parameter(site, "value", default=null(site))
    settle: list[ir.Stmt] = [ir.Outer([result.name]), ir.Assign([result], ir.Name(site, value.name))]
    resolve, reject = ir.Function(site, "resolve", [value], settle), ir.Function(site, "reject", [], [])
    return operation(
        site, Op.LAST, ir.Bind(site, result, unknown(site)), ir.Call(site, executor, [resolve, reject]), result
    )
