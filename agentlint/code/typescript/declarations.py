"""Lowering declarations, imports and exports."""

from collections.abc import Iterator

from tree_sitter import Node

from agentlint.code import ir
from agentlint.code.typescript import functions, patterns
from agentlint.code.typescript.context import EXPORTS, Context, child, children, has, null

VARIABLES = ("lexical_declaration", "variable_declaration", "using_declaration")
FUNCTIONS = ("function_declaration", "generator_function_declaration")
CLASSES = ("class_declaration", "abstract_class_declaration")


def unwrapped(node: Node) -> Node:
    """What a statement declares, without its `export`."""
    return child(node, "declaration") if node.type == "export_statement" else node


def declare(context: Context, node: Node, *, in_block: bool) -> None:
    """Add the variables that a statement declares to the innermost scope."""
    is_exported, node = node.type == "export_statement" and not (in_block or has(node, "default")), unwrapped(node)
    names: list[Node] = []
    if node.type in ("lexical_declaration", "using_declaration"):
        names = [name for each in children(node) for name in patterns.bound_names(child(each, "name"))]
    elif node.type in (*FUNCTIONS, *CLASSES, "enum_declaration"):
        names = [child(node, "name")]
    elif node.type == "import_statement":
        names = [name for name, _ in _imported(context, node)]
    for each in names:
        context.scopes.declare(context.text(each), in_block=in_block, is_constant=node.children[0].type == "const")
    context.exports += map(context.text, names if is_exported else ())


def variables(context: Context, node: Node) -> list[ir.Stmt]:
    found: list[ir.Stmt] = []
    for each in children(node):
        pattern, written = child(each, "name"), each.child_by_field_name("value")
        if written:
            name = context.text(pattern) if pattern.type == "identifier" else ""
            found += patterns.assignments(context, pattern, functions.named(context, written, name))
        elif node.type == "lexical_declaration":
            found += patterns.assignments(context, pattern, null(context.site(each)))
    return found


def function(context: Context, node: Node) -> list[ir.Stmt]:
    return [ir.Assign([patterns.target(context, child(node, "name"))], functions.function(context, node))]


def class_(context: Context, node: Node) -> list[ir.Stmt]:
    written = child(node, "name")
    variable = ir.Name(context.site(written), context.scopes.write(context.text(written)))
    made, statics = functions.class_(context, node, "", variable)
    return [ir.Assign([each], value) for each, value in [(variable, made), *statics]]


def enum(context: Context, node: Node) -> list[ir.Stmt]:
    entries: list[tuple[ir.Expr | None, ir.Expr]] = []
    number = -1
    for each in children(child(node, "body")):
        value = context.optional(each.child_by_field_name("value")) or ir.Literal(context.site(each), number + 1)
        number = value.value if isinstance(value, ir.Literal) and isinstance(value.value, int) else number
        entries.append((patterns.key(context, child(each, "name")), value))
    return [ir.Assign([patterns.target(context, child(node, "name"))], ir.Table(context.site(node), entries))]


def namespace(context: Context, node: Node) -> list[ir.Stmt]:
    """A table of what it exports."""
    site, nodes = context.site(child(node, "name")), children(node.child_by_field_name("body"))
    declared = [unwrapped(each) for each in nodes if each.type == "export_statement"]
    holders = [each for one in declared for each in (children(one) if one.type in VARIABLES else [one])]
    names = [context.text(name) for each in holders if (name := each.child_by_field_name("name"))]
    with context.scopes.block():
        body = context.sequence(nodes, in_block=True)
        made = ir.Table(site, [(ir.Literal(site, each), ir.Name(site, context.scopes.read(each))) for each in names])
    return [*body, ir.Assign([ir.Name(site, site.text)], made)]


def _imported(context: Context, node: Node) -> Iterator[tuple[Node, str]]:
    """Each variable of an import, with the member of the module that it holds."""
    for clause in children(node):
        if clause.type == "import_require_clause":
            yield children(clause)[0], EXPORTS
        for part in children(clause) if clause.type == "import_clause" else ():
            if part.type == "named_imports":
                yield from ((children(each)[-1], context.word(child(each, "name"))) for each in children(part))
            else:
                yield (part, EXPORTS) if part.type == "identifier" else (children(part)[0], "")


def import_(context: Context, node: Node) -> list[ir.Stmt]:
    source = node.child_by_field_name("source") or child(children(node)[0], "source")
    module = context.word(source)
    if children(node)[0] == source:
        return [ir.Assign([], ir.Import(context.site(node), module))]
    return [
        ir.Assign([ir.Name(context.site(name), context.text(name))], ir.Import(context.site(name), module, member))
        for name, member in _imported(context, node)
    ]


def export(context: Context, node: Node) -> list[ir.Stmt]:
    site, parts = context.site(node), [each for each in children(node) if each.type != "decorator"]
    default = ir.Name(site, EXPORTS)
    if declared := node.child_by_field_name("declaration"):
        name = declared.child_by_field_name("name")
        is_value = name and has(node, "default") and declared.type in (*FUNCTIONS, *CLASSES)
        also = [ir.Assign([default], ir.Name(site, context.text(name)))] if name and is_value else []
        return [*context.statement(declared), *also]
    if has(node, "default") or has(node, "="):
        return [ir.Assign([default], context.expression(parts[0]))]
    source = node.child_by_field_name("source")
    if source and parts[0] == source:
        return [ir.ImportAll(ir.Import(context.site(source), context.word(source)))]
    return [*_listed(context, parts[0], source)] if parts else []


def _listed(context: Context, clause: Node, source: Node | None) -> Iterator[ir.Stmt]:
    """`export { a as b }` and `export * as b`, from another module or from this one."""
    for each in children(clause):
        site, name = context.site(each), context.word(each.child_by_field_name("alias") or child(each, "name"))
        member = "" if clause.type == "namespace_export" else context.word(child(each, "name"))
        context.exports.append(name)
        if source:
            yield ir.Assign([ir.Name(site, name)], ir.Import(site, context.word(source), member))
        elif name != member:
            yield ir.Assign([ir.Name(site, name)], ir.Name(site, member))
