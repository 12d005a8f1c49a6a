"""The calls of a Starlark file, which is never run. Starlark's syntax is a subset of Python's."""

import ast
import warnings
from itertools import accumulate
from typing import Any, NamedTuple

from agentlint.syntax.limits import MAX_DEPTH, MAX_TOML_CHARACTERS, MAX_VALUES
from agentlint.syntax.node import Node
from agentlint.syntax.source import LimitError, Source, Span


class Call(NamedTuple):
    function: str
    at: Span
    positional: list[Node]
    keywords: dict[str, Node]


class Calls(NamedTuple):
    literal: list[Call]
    """Top-level calls whose arguments are literals, or names that are bound to literals."""
    computed: list[Span]
    """The statements that only running the file would explain."""


class _NotLiteralError(Exception):
    pass


def parse_starlark(source: Source) -> Calls:
    if len(source.text) > MAX_TOML_CHARACTERS:
        raise LimitError(source.span(0, 0), f"it is larger than {MAX_TOML_CHARACTERS >> 10} KB")
    if (stray := source.text.find("\r")) >= 0:
        raise LimitError(source.span(stray, stray + 1), "a line ends in a bare CR; save it with LF or CRLF")
    try:
        with warnings.catch_warnings(action="ignore"):
            module = ast.parse(source.text)
    except (RecursionError, MemoryError):
        raise LimitError(source.span(0, 0), f"nested more than {MAX_DEPTH} levels deep") from None
    except (SyntaxError, ValueError) as error:
        line, column = getattr(error, "lineno", 0) or 1, getattr(error, "offset", 0) or 1
        offset = sum(len(each) + 1 for each in source.lines[: line - 1]) + column - 1
        raise source.error(offset, f"invalid Starlark: {error.args[0]}") from None
    return _Reader(source).read(module)


class _Reader:
    def __init__(self, source: Source) -> None:
        self.source = source
        self.names: dict[str, ast.expr] = {}
        self.starts = [0, *accumulate(len(line) + 1 for line in source.lines)]
        self.values = 0

    def read(self, module: ast.Module) -> Calls:
        calls = Calls([], [])
        for statement in module.body:
            try:
                calls.literal.extend(self._statement(statement))
            except _NotLiteralError:
                calls.computed.append(self._placed(None, statement).head)
        return calls

    def _statement(self, statement: ast.stmt) -> list[Call]:
        match statement:
            case ast.Expr(ast.Constant()):
                return []
            case ast.Assign([ast.Name(name)], value):
                self.names[name] = value
                return []
            case ast.Expr(ast.Call(ast.Name(function) as callee, arguments, keywords)):
                named = {each.arg or "": self._literal(each.value, 0) for each in keywords}
                return [Call(function, self._placed(None, callee).at, [self._literal(a, 0) for a in arguments], named)]
        raise _NotLiteralError

    def _literal(self, expression: ast.expr, depth: int) -> Node:
        self.values += 1
        if depth > MAX_DEPTH or self.values > MAX_VALUES:
            excess = f"nested more than {MAX_DEPTH} levels deep, or holds more than {MAX_VALUES:,} values"
            raise LimitError(self._placed(None, expression).head, excess)
        match expression:
            case ast.Constant(value):
                return self._placed(value, expression)
            case ast.List(items) | ast.Tuple(items):
                return self._placed([self._literal(item, depth + 1) for item in items], expression)
            case ast.Name(name) if name in self.names:
                return self._literal(self.names[name], depth + 1)
        raise _NotLiteralError

    def _placed(self, value: Any, syntax: ast.expr | ast.stmt) -> Node:
        start = self._offset(syntax.lineno, syntax.col_offset)
        return Node(value, self.source, start, self._offset(syntax.end_lineno or 1, syntax.end_col_offset or 0))

    def _offset(self, line: int, column: int) -> int:
        """`ast` counts columns in bytes."""
        text = self.source.lines[line - 1]
        return self.starts[line - 1] + (column if text.isascii() else len(text.encode()[:column].decode()))
