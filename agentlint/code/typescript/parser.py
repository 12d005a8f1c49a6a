"""Parsing with tree-sitter."""

import re

from tree_sitter import Node

from agentlint.code.frontend import Place
from agentlint.syntax.javascript import one_byte_each, parse_javascript
from agentlint.syntax.limits import MAX_CHAIN
from agentlint.syntax.source import LimitError, ReadError

_MAX_CHARACTERS = 1 << 20
_MAX_NODES = 400_000
_NEWER_SYNTAX = re.compile(
    r"""(?P<name>typeof[ ]import\([^()\n]{1,200}\)|import\([^()\n]{1,200}\)(?=\.[A-Z])|\babstract(?=\??:))
    |(?P<ampersand>(?<=\w[ ])&(?=[ ]\w)|(?<=\w)&(?=\w+[ =<]))
    |(?<=export[ ])type(?=[ ]\*)|(?<=import[ ])defer(?=[ ]\*)|(?<=["'][ ])(?:with|assert)[ ]\{[^{}\n]{1,80}\}""",
    re.VERBOSE,
)
"""What the compiler accepts and the grammar does not: newer syntax for types, and a bare `&` in markup."""
_TYPES = frozenset(
    {
        "ambient_declaration",
        "function_signature",
        "interface_declaration",
        "type_alias_declaration",
        "type_annotation",
        "type_arguments",
        "type_parameters",
    }
)


def parse(code: str, dialect: str, place: Place) -> Node:
    """The syntax tree, whose byte offsets are offsets into `code`. Raises `ReadError`."""
    if len(code) > _MAX_CHARACTERS:
        raise LimitError(place(0, 0).span, f"it has more than {_MAX_CHARACTERS >> 20} MB of code")
    if sum(map(code.count, "([{")) > sum(map(code.count, ")]}")) + MAX_CHAIN:  # Recovering would take much memory.
        raise LimitError(place(0, 0).span, "its code is nested too deeply")
    plain = one_byte_each(code)
    root = parse_javascript(plain.encode(), dialect)
    if root.has_error and _NEWER_SYNTAX.search(plain):
        root = parse_javascript(_NEWER_SYNTAX.sub(_older, plain).encode(), dialect)
    if root.descendant_count > _MAX_NODES:
        raise LimitError(place(0, 0).span, f"its syntax tree has more than {_MAX_NODES:,} nodes")
    if error := _first_error(root):
        if conflict := re.search(r"(?m)^<{7} ", code):
            raise ReadError(place(*conflict.span()).span, "it holds an unresolved merge conflict")
        start = max(min(error.start_byte, len(code.rstrip()) - 1), 0)
        detail = f": `{error.type}` is missing" if error.is_missing else ""
        raise ReadError(place(start, start + 1).span, f"it does not parse as {dialect}{detail}")
    return root


def _older(found: re.Match[str]) -> str:
    return ("_" if found["name"] else "|" if found["ampersand"] else " ") * len(found[0])


def _first_error(root: Node) -> Node | None:
    """Errors inside types do not count: the grammar lags behind the compiler there, and types do not run."""
    pending = [root]
    while pending:
        node = pending.pop()
        if node.is_error or node.is_missing:
            return node
        pending += [each for each in reversed(node.children) if each.has_error and each.type not in _TYPES]
    return None
