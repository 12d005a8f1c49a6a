"""JavaScript and TypeScript as tree-sitter trees."""

import re
from functools import cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import tree_sitter

SUFFIXES = (".ts", ".tsx", ".mts", ".cts", ".js", ".jsx", ".mjs", ".cjs")
_NOT_ASCII = re.compile(r"[^\x01-\x7f]")


def dialect_of(path: str) -> str:
    return "TSX" if path.endswith(".tsx") else "TypeScript" if path.endswith(SUFFIXES[:4]) else "JavaScript"


def parse_javascript(code: bytes, dialect: str = "JavaScript") -> "tree_sitter.Node":
    return _parser(dialect).parse(code).root_node


def one_byte_each(code: str) -> str:
    """The code with a stand-in for each character that is not ASCII, so that a tree's offsets count characters."""
    return _NOT_ASCII.sub(lambda found: " " if found[0].isspace() else "_", code)


def comments_among(starts: list[int], code: str, dialect: str) -> list[int]:
    """The offsets at which a comment starts."""
    root = parse_javascript(one_byte_each(code).encode(), dialect)
    nodes = ((start, root.descendant_for_byte_range(start, start + 1)) for start in starts)
    return [start for start, node in nodes if node and node.type == "comment" and node.start_byte == start]


@cache
def _parser(dialect: str) -> "tree_sitter.Parser":
    import tree_sitter
    import tree_sitter_javascript
    import tree_sitter_typescript

    grammars = {"TypeScript": tree_sitter_typescript.language_typescript, "TSX": tree_sitter_typescript.language_tsx}
    return tree_sitter.Parser(tree_sitter.Language(grammars.get(dialect, tree_sitter_javascript.language)()))
