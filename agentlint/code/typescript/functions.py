"""Functions and classes."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from tree_sitter import Node

from agentlint.code import ir
from agentlint.code.ir import Op
from agentlint.code.typescript import patterns
from agentlint.code.typescript.context import Context, child, children, has, null, operation
from agentlint.code.typescript.scopes import FunctionScope

FUNCTIONS = frozenset({"arrow_function", "function_expression", "generator_function"})
_FIELDS = ("public_field_definition", "field_definition")
_METHODS = ("method_definition", "abstract_method_signature")
_ITERATORS = ("[Symbol.iterator]", "[Symbol.asyncIterator]")
_NO_RECEIVER = "<no receiver>"
_HOLDS_STATEMENTS = ("_statement", "_clause", "statement_block", "switch_body", "switch_case", "switch_default")

Prologue = Callable[[], list[ir.Stmt]]


def annotation(context: Context, node: Node | None) -> ir.Expr | None:
    """The class that a type names, without its type arguments and without `| null`."""
    while node and node.type not in ("type_identifier", "nested_type_identifier"):
        inner = [each for each in children(node) if each.type != "literal_type"]
        is_wrapper = node.type in ("type_annotation", "parenthesized_type", "union_type") and len(inner) == 1
        node = inner[0] if is_wrapper or node.type == "generic_type" else None
    if not node:
        return None
    site, (first, *rest) = context.site(node), context.text(node).split(".")
    made: ir.Expr = ir.Name(site, context.scopes.read(first))
    for name in rest:
        made = ir.Member(site, made, name)
    return made if context.scopes.find(first) else None


def declare_vars(context: Context, body: list[Node]) -> None:
    """A `var` belongs to the whole function, whichever block declares it."""
    pending = list(body) if body and "var" in context.code[body[0].start_byte : body[-1].end_byte] else []
    while pending:
        node = pending.pop()
        if node.type == "variable_declaration":
            for name in (name for each in children(node) for name in patterns.bound_names(child(each, "name"))):
                context.scopes.declare(context.text(name))
        elif node.type.endswith(_HOLDS_STATEMENTS) and node.type != "expression_statement":
            pending += children(node)


@contextmanager
def _inside(context: Context, this: str, *, is_constructor: bool) -> Iterator[FunctionScope]:
    outer = context.this, context.breakables, context.flags, context.in_constructor
    context.this, context.breakables, context.flags, context.in_constructor = this, [], [], is_constructor
    with context.scopes.inside_function() as scope:
        yield scope
    context.this, context.breakables, context.flags, context.in_constructor = outer


def function(context: Context, node: Node, name: str = "", *, this: str = _NO_RECEIVER) -> ir.Function:
    return _function(context, node, name, this)[0]


def closure(
    context: Context, node: Node, name: str = "", *, this: str = _NO_RECEIVER, at_once: bool = False
) -> ir.Expr:
    """A function as a value. One that is made in a loop, and is not called `at_once`, keeps that round's variables."""
    made, scope = _function(context, node, name, context.this if node.type == "arrow_function" else this)
    if at_once or not scope.captures:
        return made
    site, names = made.site, [each.name for each in scope.captures]
    keeper = ir.Function(site, ir.ANONYMOUS, [ir.Parameter(site, each) for each in names], [ir.Jump("return", made)])
    return ir.Call(site, keeper, [ir.Name(site, each) for each in names])


def _function(
    context: Context, node: Node, name: str, this: str, prologue: Prologue | None = None
) -> tuple[ir.Function, FunctionScope]:
    written, body = node.child_by_field_name("name"), node.child_by_field_name("body")
    listed = node.child_by_field_name("parameters") or child(node, "parameter")
    site = context.site(written) if written else context.place(node.start_byte, listed.end_byte)
    with _inside(context, this, is_constructor=bool(prologue)) as scope:
        parameters, start = _parameters(context, children(listed) if listed.type == "formal_parameters" else [listed])
        if body and body.type == "statement_block":
            declare_vars(context, children(body))
            statements = context.sequence(children(body), in_block=False)
        else:
            statements = [ir.Jump("return", context.expression(body))] if body else []
        if prologue:
            after = next((at + 1 for at, each in enumerate(statements) if _calls_base(each)), 0)
            statements[after:after] = [*_parameter_fields(context, listed), *prologue()]
        start = [*([ir.Outer(list(scope.assigns))] if scope.assigns else []), *context.flags, *start]
    name = name or (context.word(written) if written else ir.ANONYMOUS)
    made = ir.Function(site, name, parameters, start + statements if body else None)
    made.generator, made.asynchronous = has(node, "*"), has(node, "async")
    return made, scope


def _parameters(context: Context, nodes: list[Node]) -> tuple[list[ir.Parameter], list[ir.Stmt]]:
    """The parameters, and the statements that take the destructured ones apart."""
    parameters, start = [], []
    for node in nodes:
        is_typed = node.type in ("required_parameter", "optional_parameter")
        pattern = child(node, "pattern" if is_typed else "left")
        if pattern.type == "this":
            continue
        is_rest = pattern.type == "rest_pattern"
        pattern, site = children(pattern)[0] if is_rest else pattern, context.site(pattern)
        for each in patterns.bound_names(pattern):
            context.scopes.declare(context.text(each))
        is_plain = pattern.type == "identifier"
        made = ir.Parameter(site, context.text(pattern) if is_plain else context.scopes.fresh("arguments"))
        made.kind = "rest" if is_rest else "plain"
        made.annotation = annotation(context, node.child_by_field_name("type"))
        made.default = context.optional(node.child_by_field_name("value" if is_typed else "right"))
        if node.type == "optional_parameter":
            made.default = null(site)
        parameters.append(made)
        start += [] if is_plain else patterns.assignments(context, pattern, ir.Name(site, made.name))
    return parameters, start


def _calls_base(statement: ir.Stmt) -> bool:
    match statement:
        case ir.Assign(value=ir.Call(callee=ir.Member(owner=ir.Super(), name=ir.INIT))):
            return True
    return False


def _parameter_fields(context: Context, listed: Node) -> Iterator[ir.Stmt]:
    """`constructor(private base: string)` also assigns `this.base`."""
    for each in children(listed):
        if has(each, "accessibility_modifier") or has(each, "readonly"):
            site, name = context.site(each), context.text(child(each, "pattern"))
            yield ir.Assign([ir.Member(site, ir.Name(site, "this"), name)], ir.Name(site, name))


def named(context: Context, node: Node, name: str, *, this: str = _NO_RECEIVER) -> ir.Expr:
    """A value that is assigned to a name, which a function or class without one of its own then goes by."""
    if node.type in FUNCTIONS:
        return closure(context, node, name, this=this)
    return class_value(context, node, name) if node.type == "class" else context.expression(node)


def class_value(context: Context, node: Node, name: str = "") -> ir.Expr:
    variable = context.temporary(context.site(node))
    made, statics = class_(context, node, name, variable)
    steps = [ir.Bind(made.site, each, value) for each, value in [(variable, made), *statics]]
    return operation(made.site, Op.LAST, *steps, variable)


def class_(
    context: Context, node: Node, name: str, variable: ir.Name
) -> tuple[ir.Class, list[tuple[ir.Expr, ir.Expr]]]:
    """The class, and the static fields that are assigned once `variable` holds it."""
    written, members = node.child_by_field_name("name"), children(child(node, "body"))
    site = context.site(written or node.children[0])
    heritage = [each for part in children(node) if part.type == "class_heritage" for each in children(part)]
    bases = [context.expression(child(each, "value")) for each in heritage if each.type != "implements_clause"]
    made = ir.Class(site, context.text(written) if written else name or "class", bases, [])
    fields = [each for each in members if each.type in _FIELDS and not has(each, "static")]
    decorators: list[ir.Expr] = []
    for each in members:
        decorators += decorators_in(context, [each] if each.type == "decorator" else children(each))
        if each.type in _METHODS and not has(each, "set"):
            made.body.append(ir.Define(_method(context, each, fields), decorators))
        decorators = decorators if each.type == "decorator" else []
    is_built = any(isinstance(each, ir.Define) and each.definition.name == ir.INIT for each in made.body)
    if not is_built and any(each.child_by_field_name("value") for each in fields):
        made.body.append(ir.Define(_default_constructor(context, made, fields)))
    return made, _statics(context, members, variable)


def decorators_in(context: Context, nodes: list[Node]) -> list[ir.Expr]:
    return [context.expression(children(each)[0]) for each in nodes if each.type == "decorator"]


def _method(context: Context, node: Node, fields: list[Node]) -> ir.Function:
    name = context.word(child(node, "name"))
    if name == "constructor":
        made = _function(context, node, ir.INIT, "this", lambda: _fields(context, fields))[0]
    else:
        made = function(context, node, ir.ITERATE if name in _ITERATORS else name, this="this")
    made.parameters.insert(0, ir.Parameter(made.site, "this"))
    made.kind = "getter" if has(node, "get") else "class" if has(node, "static") else "plain"
    return made


def _default_constructor(context: Context, cls: ir.Class, fields: list[Node]) -> ir.Function:
    site = cls.site
    rest = ir.Parameter(site, context.scopes.fresh("arguments"), "rest")
    onward = ir.Call(
        site, ir.Member(site, ir.Super(site), ir.INIT), [operation(site, Op.SPREAD, ir.Name(site, rest.name))]
    )
    with _inside(context, "this", is_constructor=True):
        body = [*([ir.Assign([], onward)] if cls.bases else []), *_fields(context, fields)]
    return ir.Function(site, ir.INIT, [ir.Parameter(site, "this"), rest], body)


def _fields(context: Context, fields: list[Node]) -> list[ir.Stmt]:
    found = (_field(context, each) for each in fields)
    return [ir.Assign([each[0]], each[1]) for each in found if each]


def _field(context: Context, node: Node) -> tuple[ir.Expr, ir.Expr] | None:
    written = node.child_by_field_name("name") or child(node, "property")
    site, name, value = context.site(written), context.word(written), node.child_by_field_name("value")
    return (ir.Member(site, ir.Name(site, context.this), name), named(context, value, name)) if value else None


def _statics(context: Context, members: list[Node], variable: ir.Name) -> list[tuple[ir.Expr, ir.Expr]]:
    outer, context.this = context.this, variable.name
    found = [_field(context, each) for each in members if each.type in _FIELDS and has(each, "static")]
    for block in (each for each in members if each.type == "class_static_block"):
        site = context.site(block)
        with _inside(context, variable.name, is_constructor=True):
            run = ir.Function(site, "static", [], context.statement(child(block, "body")))
        found.append((context.temporary(site), ir.Call(site, run, [])))
    context.this = outer
    return [each for each in found if each]
