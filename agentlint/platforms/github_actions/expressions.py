"""The expression language of `${{ }}` and `if:`."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from agentlint.syntax.limits import MAX_DEPTH
from agentlint.syntax.node import Node
from agentlint.syntax.source import LimitError, Span

_EMBEDDED = re.compile(r"\$\{\{((?:'[^']*+'|[^'}]++|\}(?!\}))*+)(\}\})?")
_TOKEN = re.compile(r"'(?:[^']|'')*+'|-?\d[\w.]*+|[\w-]++|&&|\|\||[=!<>]=|\S")
_CONSTANTS = {"true": True, "false": False, "null": None}
_OPERATORS = (("||",), ("&&",), ("==", "!="), ("<", "<=", ">", ">="))
"""By precedence, loosest first."""


@dataclass(frozen=True, eq=False)
class Expression:
    """As itself, a value that the files do not show. Expressions are compared by identity, and may share parts."""

    node: Node

    @property
    def at(self) -> Span:
        return self.node.head


@dataclass(frozen=True, eq=False)
class Literal(Expression):
    value: Any


@dataclass(frozen=True, eq=False)
class Reference(Expression):
    path: tuple[str, ...]
    """In lower case, as names are matched without case."""

    @property
    def dotted(self) -> str:
        return ".".join(self.path)


@dataclass(frozen=True, eq=False)
class Call(Expression):
    """A function or an operator. `.` takes a property, `text` joins its arguments, and `either` is any one of them."""

    name: str
    arguments: tuple[Expression, ...]


def parse_value(node: Node) -> Expression:
    """A YAML value that may hold `${{ }}`. Raises `LimitError`."""
    parts = list(_parts(node))
    if not parts:
        return Literal(node, node.value)
    return parts[0] if len(parts) == 1 else Call(node, "text", tuple(parts))


def parse_condition(node: Node) -> Expression:
    """An `if:`, where `${{ }}` is optional. Text around the braces makes a string, which is always true."""
    if "${{" not in node.text:
        return _parse(node.text, node) if node.text else Literal(node, node.value is not False)
    parts = [part for part in _parts(node) if not (isinstance(part, Literal) and str(part.value).isspace())]
    return parts[0] if len(parts) == 1 else Literal(node, True)


def _parts(node: Node) -> Iterator[Expression]:
    end = 0
    for match in _EMBEDDED.finditer(node.text):
        if match[2]:
            if match.start() > end:
                yield Literal(node, node.text[end : match.start()])
            yield _parse(match[1], _placed(node, match))
            end = match.end()
    if 0 < end < len(node.text):
        yield Literal(node, node.text[end:])


def _placed(node: Node, match: re.Match[str]) -> Node:
    """Long prompts hold many expressions, and placing one is a search, so only what may be pointed at is placed."""
    return node.part(*match.span()) if "outputs" in match[1] and match.start() < 50_000 else node.word(*match.span())


def _parse(text: str, node: Node) -> Expression:
    """An expression that GitHub would reject stands for any value."""
    parser = _Parser(text, node)
    try:
        expression = parser.binary(0, 0)
    except SyntaxError:
        return Expression(node)
    return Expression(node) if parser.tokens else expression


class _Parser:
    def __init__(self, text: str, node: Node) -> None:
        self.node = node
        self.tokens: list[str] = _TOKEN.findall(text)[::-1]

    def take(self, *expected: str) -> str:
        """The next token if it is one of these, or else nothing."""
        return self.tokens.pop() if self.tokens and self.tokens[-1] in expected else ""

    def next(self, expected: str = "") -> str:
        if not self.tokens or expected not in ("", self.tokens[-1]):
            raise SyntaxError
        return self.tokens.pop()

    def binary(self, level: int, depth: int) -> Expression:
        if level == len(_OPERATORS):
            return self.unary(depth + 1)
        operands, operator = [self.binary(level + 1, depth + 1)], ""
        while found := self.take(*_OPERATORS[level]):
            operator = found
            operands.append(self.binary(level + 1, depth + 1))
        return Call(self.node, operator, tuple(operands)) if operator else operands[0]

    def unary(self, depth: int) -> Expression:
        if depth > MAX_DEPTH:
            raise LimitError(self.node.head, "an expression is nested too deeply")
        if self.take("!"):
            return Call(self.node, "!", (self.unary(depth + 1),))
        base, keys = self.primary(depth), []
        while opener := self.take(".", "["):
            key = self.take("*") if opener == "[" else self.next()
            keys.append(Literal(self.node, key) if key else self.binary(0, depth))
            if opener == "[":
                self.next("]")
        names = [str(key.value).lower() for key in keys if isinstance(key, Literal)]
        if isinstance(base, Reference) and len(names) == len(keys):
            return Reference(self.node, (*base.path, *names))
        return Call(self.node, ".", (base, *keys)) if keys else base

    def primary(self, depth: int) -> Expression:
        token = self.next()
        if token == "(":
            inner = self.binary(0, depth)
            self.next(")")
            return inner
        if len(token) > 1 and token[0] == "'":
            return Literal(self.node, token[1:-1].replace("''", "'"))
        if re.fullmatch(r"-?\d{1,30}(\.\d+)?", token):
            return Literal(self.node, float(token) if "." in token else int(token))
        if not re.match(r"\w", token):
            raise SyntaxError
        name = token.lower()
        if not self.take("("):
            return Literal(self.node, _CONSTANTS[name]) if name in _CONSTANTS else Reference(self.node, (name,))
        arguments = []
        while not self.take(")"):
            arguments.append(self.binary(0, depth))
            self.take(",")
        return Call(self.node, name, tuple(arguments))
