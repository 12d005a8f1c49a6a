"""Settings that are spread over several files."""

from collections.abc import Sequence
from functools import reduce

from agentlint.syntax.node import Node
from agentlint.syntax.source import Source

NO_SETTINGS = Node(None, Source("", ""), 0, 0, present=False)


def merged(layers: Sequence[Node]) -> Node:
    """The layers, given lowest priority first, as one. Maps merge key by key, and any other value is replaced."""
    return reduce(_overlay, layers, NO_SETTINGS)


def _overlay(lower: Node, upper: Node) -> Node:
    if not (lower.mapping and isinstance(upper.value, dict)):
        return upper or lower
    values = lower.mapping | {key: _overlay(lower[key], value) for key, value in upper.mapping.items()}
    node = Node(values, upper.source, upper.start, upper.end)
    node.keys = lower.keys | upper.keys
    return node


def lookup(node: Node, path: str) -> Node:
    """The value at a dotted path of keys."""
    return reduce(Node.__getitem__, path.split("."), node)


def strings(node: Node) -> list[Node]:
    """The items of a list that are text."""
    return [item for item in node if item.text.strip()]
