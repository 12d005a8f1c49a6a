"""What the parts of the lowering share."""

import re
from abc import ABC, abstractmethod
from dataclasses import dataclass, field

from tree_sitter import Node

from agentlint.code import ir
from agentlint.code.frontend import Place
from agentlint.code.typescript.scopes import Scopes

EXPORTS = "default"
"""The variable that holds a module's default export, which in CommonJS is `module.exports`."""

_ESCAPE = re.compile(r"\\(?:x([0-9a-fA-F]{2})|u([0-9a-fA-F]{4})|u\{0*([0-9a-fA-F]{1,5})\}|(.))", re.DOTALL)
_CONTROLS = {"n": "\n", "t": "\t", "r": "\r", "b": "\b", "f": "\f", "v": "\v", "0": "\0", "\n": ""}


@dataclass(slots=True)
class Breakable:
    """A loop, a switch or a labelled block that is being lowered."""

    labels: tuple[str, ...]
    is_loop: bool
    is_left: bool = False
    """Something breaks out of it."""
    after: list[ir.Stmt] = field(default_factory=list)
    """Carries on the jumps that only pass through it."""


class Context(ABC):
    def __init__(self, code: str, place: Place) -> None:
        self.code, self.place = code, place
        self.scopes = Scopes()
        self.breakables: list[Breakable] = []
        self.flags: list[ir.Stmt] = []
        """Declares the variables that the running function needs for its labelled jumps."""
        self.this = "this"
        """The variable that `this` stands for."""
        self.reassigned: set[str] = set()
        self.exports: list[str] = []
        self.in_constructor = False
        self.is_commonjs = False

    @abstractmethod
    def expression(self, node: Node) -> ir.Expr: ...

    @abstractmethod
    def statement(self, node: Node) -> list[ir.Stmt]: ...

    @abstractmethod
    def sequence(self, nodes: list[Node], *, in_block: bool) -> list[ir.Stmt]:
        """Statements that share the innermost scope, with what they declare hoisted."""

    def site(self, node: Node) -> ir.Site:
        return self.place(node.start_byte, node.end_byte)

    def text(self, node: Node) -> str:
        return self.code[node.start_byte : node.end_byte]

    def word(self, node: Node) -> str:
        """The value of a string, or the text of a name."""
        return unescape(self.text(node)[1:-1]) if node.type == "string" else self.text(node)

    def optional(self, node: Node | None) -> ir.Expr | None:
        return self.expression(node) if node else None

    def temporary(self, site: ir.Site) -> ir.Name:
        return ir.Name(site, self.scopes.fresh(""))

    def is_global(self, node: Node, name: str) -> bool:
        """Whether the node is this name, and the program does not declare it."""
        return node.type == "identifier" and self.text(node) == name and not self.scopes.find(name)


def children(node: Node | None) -> list[Node]:
    """The named children, without comments."""
    return [each for each in node.named_children if not each.is_extra] if node else []


def child(node: Node, name: str) -> Node:
    """A child that the grammar requires."""
    return node.child_by_field_name(name) or node


def has(node: Node, keyword: str) -> bool:
    return any(each.type == keyword for each in node.children)


def unescape(written: str) -> str:
    return _ESCAPE.sub(_unescaped, written) if "\\" in written else written


def _unescaped(found: re.Match[str]) -> str:
    if found[4]:
        return _CONTROLS.get(found[4], found[4])
    point = int(found[1] or found[2] or found[3], 16)
    return "\N{REPLACEMENT CHARACTER}" if 0xD800 <= point <= 0xDFFF else chr(point)


def null(site: ir.Site) -> ir.Literal:
    return ir.Literal(site, None)


def operation(site: ir.Site, operator: ir.Op, *operands: ir.Expr) -> ir.Operation:
    return ir.Operation(site, operator, list(operands))


def unknown(site: ir.Site, *operands: ir.Expr) -> ir.Operation:
    return operation(site, ir.Op.UNKNOWN, *operands)


def builtin(site: ir.Site, name: str) -> ir.Expr:
    """A global such as `Object.keys`, whatever the program has declared under its name."""
    return ir.Import(site, f"builtins.{name}")
