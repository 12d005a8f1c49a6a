"""Lowering expressions."""

import re
from collections.abc import Callable

from tree_sitter import Node

from agentlint.code import ir
from agentlint.code.ir import Op
from agentlint.code.typescript import calls, functions, patterns
from agentlint.code.typescript.context import (
    EXPORTS,
    Context,
    builtin,
    child,
    children,
    has,
    null,
    operation,
    unknown,
)

_OPERATORS = {
    "+": Op.ADD,
    "&&": Op.AND,
    "||": Op.OR,
    "??": Op.COALESCE,
    "<": Op.LESS,
    "<=": Op.LESS_OR_EQUAL,
    "in": Op.IN,
    "instanceof": Op.INSTANCE,
}
_REVERSED = {">": Op.LESS, ">=": Op.LESS_OR_EQUAL}
_NAMED_GROUP = re.compile(r"(?<!\\)\(\?<(?=\w)")
_THIS = re.compile(r"\bthis\b")


def _name(context: Context, node: Node) -> ir.Expr:
    if context.is_global(node, "exports"):
        context.is_commonjs = True
        return ir.Name(context.site(node), EXPORTS)
    return ir.Name(context.site(node), context.scopes.read(context.text(node)))


def _number(context: Context, node: Node) -> ir.Expr:
    written = context.text(node).replace("_", "")
    if written.isdecimal() and len(written) < 20:
        return ir.Literal(context.site(node), int(written))
    try:
        return ir.Literal(context.site(node), float(written))
    except ValueError:
        return unknown(context.site(node))


def _template(context: Context, node: Node) -> ir.Expr:
    texts, values = calls.template_parts(context, node)
    if not values:
        return ir.Literal(context.site(node), texts[0].value)
    parts = [part for text, value in zip(texts, values, strict=False) for part in (text, value)] + texts[-1:]
    return operation(context.site(node), Op.TEXT, *(each for each in parts if getattr(each, "value", None) != ""))


def _regex(context: Context, node: Node) -> ir.Expr:
    site, flags = context.site(node), node.child_by_field_name("flags")
    pattern, modes = (
        _NAMED_GROUP.sub("(?P<", context.text(child(node, "pattern"))),
        context.text(flags) if flags else "",
    )
    if "m" in modes:  # Its anchors hold at the ends of any line, and so say nothing of the whole text.
        pattern = pattern.removeprefix("^").removesuffix("$")
    return ir.Call(site, builtin(site, "RegExp"), [ir.Literal(site, pattern), ir.Literal(site, modes)])


def _object(context: Context, node: Node) -> ir.Expr:
    site, members = context.site(node), children(node)
    methods = [each for each in members if child(each, "value").type in ("method_definition", "function_expression")]
    this = context.temporary(site)
    entries: list[tuple[ir.Expr | None, ir.Expr]] = []
    for each in members:
        if each.type == "spread_element":
            entries.append((None, context.expression(children(each)[0])))
        elif each.type == "pair":
            key, value = child(each, "key"), child(each, "value")
            name = "" if key.type == "computed_property_name" else context.word(key)
            entries.append((patterns.key(context, key), functions.named(context, value, name, this=this.name)))
        elif each.type != "method_definition":
            entries.append((patterns.key(context, each), _name(context, each)))
        elif not has(each, "set"):
            method = functions.closure(context, each, this=this.name)
            entries.append(
                (patterns.key(context, child(each, "name")), unknown(site, method) if has(each, "get") else method)
            )
    made = ir.Table(site, entries)
    return ir.Bind(site, this, made) if any(_THIS.search(context.text(each)) for each in methods) else made


def _member(context: Context, node: Node) -> ir.Expr:
    site, owner, name = context.site(node), child(node, "object"), context.text(child(node, "property"))
    if name == "exports" and context.is_global(owner, "module"):
        context.is_commonjs = True
        return ir.Name(site, EXPORTS)
    if any(context.is_global(owner, each) for each in ("globalThis", "global", "window")):
        return builtin(site, name)
    return ir.Member(site, context.expression(owner), name)


def _subscript(context: Context, node: Node) -> ir.Expr:
    site, owner, key = context.site(node), context.expression(child(node, "object")), child(node, "index")
    if key.type == "string":
        return ir.Member(site, owner, context.word(key))
    return ir.Index(site, owner, context.expression(key))


def _unary(context: Context, node: Node) -> ir.Expr:
    site, operand = context.site(node), context.expression(child(node, "argument"))
    match child(node, "operator").type, operand:
        case "!", _:
            return operation(site, Op.NOT, operand)
        case "-", ir.Literal(value=int() | float() as number):
            return ir.Literal(site, -number)
        case "void", _:
            return operation(site, Op.LAST, operand, null(site))
    return unknown(site, operand)


def _binary(context: Context, node: Node) -> ir.Expr:
    site, operator = context.site(node), child(node, "operator").type
    sides = child(node, "left"), child(node, "right")
    if operator in ("==", "===", "!=", "!=="):
        test = _type_test(context, site, *sides) or _type_test(context, site, *sides[::-1])
        test = test or operation(site, Op.EQUAL, *map(context.expression, sides))
        return operation(site, Op.NOT, test) if operator[0] == "!" else test
    left, right = map(context.expression, sides)
    if operator in _REVERSED:
        return operation(site, _REVERSED[operator], right, left)
    return operation(site, _OPERATORS.get(operator, Op.REDUCE), left, right)


def _type_test(context: Context, site: ir.Site, left: Node, right: Node) -> ir.Expr | None:
    """`typeof x === "string"`."""
    if not (left.type == "unary_expression" and has(left, "typeof") and right.type == "string"):
        return None
    subject, name = context.expression(child(left, "argument")), context.word(right)
    if name == "undefined":
        return operation(site, Op.EQUAL, subject, null(site))
    names = ("object", "array") if name == "object" else (name,)
    return operation(site, Op.INSTANCE, subject, ir.List(site, [ir.Literal(site, each) for each in names]))


def _assignment(context: Context, node: Node) -> ir.Expr:
    site, left = context.site(node), child(node, "left")
    written = left.child_by_field_name("property") or left
    name = context.text(written) if written.type.endswith("identifier") else ""
    value = functions.named(context, child(node, "right"), "" if name == "exports" else name)
    steps = [ir.Bind(site, each, part) for each, part in patterns.bindings(context, left, value)]
    return steps[0] if len(steps) == 1 else operation(site, Op.LAST, *steps, steps[0].target)


def _update(context: Context, node: Node) -> ir.Expr:
    """`x += y` and `x++`."""
    site, operator = context.site(node), child(node, "operator").type
    subject = node.child_by_field_name("left") or child(node, "argument")
    amount = context.optional(node.child_by_field_name("right")) or ir.Literal(site, 1)
    value = operation(site, _OPERATORS.get(operator[:-1], Op.REDUCE), context.expression(subject), amount)
    return ir.Bind(site, patterns.target(context, subject), value)


def _yield(context: Context, node: Node) -> ir.Expr:
    site = context.site(node)
    value = next(map(context.expression, children(node)), null(site))
    return operation(site, Op.YIELD, operation(site, Op.SPREAD, value) if has(node, "*") else value)


def _each(operator: Op) -> Callable[[Context, Node], ir.Expr]:
    return lambda context, node: operation(context.site(node), operator, *map(context.expression, children(node)))


def _inner(position: int) -> Callable[[Context, Node], ir.Expr]:
    return lambda context, node: context.expression(children(node)[position])


def _constant(value: bool | None) -> Callable[[Context, Node], ir.Expr]:
    return lambda context, node: ir.Literal(context.site(node), value)


def other(context: Context, node: Node) -> ir.Expr:
    """Markup, of which only the code inside matters."""
    return unknown(context.site(node), *(context.expression(each) for each in children(node) if each.named_child_count))


EXPRESSIONS: dict[str, Callable[[Context, Node], ir.Expr]] = {
    "identifier": _name,
    "this": lambda context, node: ir.Name(context.site(node), context.this),
    "super": lambda context, node: ir.Super(context.site(node)),
    "meta_property": lambda context, node: builtin(context.site(node), "meta"),
    "true": _constant(True),
    "false": _constant(False),
    "null": _constant(None),
    "undefined": _constant(None),
    "number": _number,
    "string": lambda context, node: ir.Literal(context.site(node), context.word(node)),
    "template_string": _template,
    "regex": _regex,
    "array": lambda context, node: ir.List(context.site(node), [*map(context.expression, children(node))]),
    "object": _object,
    "member_expression": _member,
    "subscript_expression": _subscript,
    "call_expression": calls.call,
    "new_expression": calls.construct,
    "unary_expression": _unary,
    "binary_expression": _binary,
    "assignment_expression": _assignment,
    "augmented_assignment_expression": _update,
    "update_expression": _update,
    "yield_expression": _yield,
    "class": functions.class_value,
    "spread_element": _each(Op.SPREAD),
    "ternary_expression": _each(Op.CHOOSE),
    "sequence_expression": _each(Op.LAST),
    "type_assertion": _inner(-1),
    **dict.fromkeys(functions.FUNCTIONS, functions.closure),
    **{
        f"{name}_expression": _inner(0)
        for name in ("parenthesized", "await", "as", "satisfies", "non_null", "instantiation")
    },
}
