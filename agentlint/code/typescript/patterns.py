"""Assignment targets and destructuring."""

from collections.abc import Iterator

from tree_sitter import Node

from agentlint.code import ir
from agentlint.code.ir import Op
from agentlint.code.typescript.context import Context, child, children, operation
from agentlint.syntax.limits import MAX_DEPTH
from agentlint.syntax.source import LimitError

_NAMES = ("identifier", "shorthand_property_identifier_pattern", "undefined")
_DEFAULTS = ("assignment_pattern", "object_assignment_pattern")


def bound_names(pattern: Node) -> Iterator[Node]:
    """The variables that a pattern declares."""
    pending = [pattern]
    while pending:
        node = pending.pop()
        if node.type in _NAMES:
            yield node
        elif node.type in _DEFAULTS or node.type == "pair_pattern":
            pending.append(child(node, "value" if node.type == "pair_pattern" else "left"))
        elif node.type.endswith("_pattern"):
            pending += children(node)


def key(context: Context, node: Node) -> ir.Expr:
    """The name of a property."""
    if node.type == "computed_property_name":
        return context.expression(children(node)[0])
    return context.expression(node) if node.type == "number" else ir.Literal(context.site(node), context.word(node))


def target(context: Context, node: Node) -> ir.Expr:
    """A variable, a member or an item that is assigned."""
    if node.type in _NAMES and not context.is_global(node, "exports"):
        name = context.scopes.write(context.text(node))
        if name in context.scopes.function.assigns:
            context.reassigned.add(name)
        return ir.Name(context.site(node), name)
    made = context.expression(node)
    if isinstance(made, ir.Member) and len(context.scopes.functions) > 1 and not context.in_constructor:
        context.reassigned.add(f".{made.name}")
    return made


def bindings(context: Context, pattern: Node, value: ir.Expr, depth: int = 0) -> list[tuple[ir.Expr, ir.Expr]]:
    """The targets of a pattern, each with its part of the value, in the order in which they are assigned."""
    site = context.site(pattern)
    if depth > MAX_DEPTH:
        raise LimitError(site.span, "its code is nested too deeply")
    if pattern.type in _DEFAULTS:
        value = operation(site, Op.COALESCE, value, context.expression(child(pattern, "right")))
        return bindings(context, child(pattern, "left"), value, depth)
    if pattern.type not in ("object_pattern", "array_pattern"):
        return [(target(context, pattern), value)]
    whole = context.temporary(site)
    found: list[tuple[ir.Expr, ir.Expr]] = [(whole, value)]
    parts = _properties if pattern.type == "object_pattern" else _positions
    for inner, part in parts(context, pattern, whole):
        found += bindings(context, inner, part, depth + 1)
    return found


def assignments(context: Context, pattern: Node, value: ir.Expr) -> list[ir.Stmt]:
    return [ir.Assign([each], part) for each, part in bindings(context, pattern, value)]


def _properties(context: Context, pattern: Node, whole: ir.Expr) -> Iterator[tuple[Node, ir.Expr]]:
    for each in children(pattern):
        site = context.site(each)
        if each.type == "rest_pattern":
            yield children(each)[0], whole
        elif each.type == "pair_pattern":
            name = key(context, child(each, "key"))
            is_word = isinstance(name, ir.Literal) and isinstance(name.value, str)
            part = ir.Member(site, whole, context.word(child(each, "key"))) if is_word else ir.Index(site, whole, name)
            yield child(each, "value"), part
        else:
            yield each, ir.Member(site, whole, context.text(child(each, "left")))


def _positions(context: Context, pattern: Node, whole: ir.Expr) -> Iterator[tuple[Node, ir.Expr]]:
    position = 0
    for each in pattern.children:
        site = context.site(each)
        at, end = ir.Literal(site, position), ir.Literal(site, None)
        if each.type == ",":
            position += 1
        elif each.type == "rest_pattern":
            yield children(each)[0], operation(site, Op.SLICE, whole, at, end, end)
        elif each.is_named and not each.is_extra:
            yield each, ir.Index(site, whole, at)
