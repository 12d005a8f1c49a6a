"""JavaScript as a tree-sitter tree."""

from functools import cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import tree_sitter


def parse_javascript(code: bytes) -> "tree_sitter.Node":
    return _parser().parse(code).root_node


@cache
def _parser() -> "tree_sitter.Parser":
    import tree_sitter
    import tree_sitter_javascript

    return tree_sitter.Parser(tree_sitter.Language(tree_sitter_javascript.language()))
