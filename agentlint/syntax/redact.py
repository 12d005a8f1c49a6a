"""A JSON document less some of its members, with the rest where they were."""

import re
from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase

from agentlint.syntax.node import Node

KeyPath = tuple[str, ...]


def keeping(document: Node, paths: Sequence[KeyPath]) -> str:
    """The text with spaces in place of everything but the values at `paths`, whose keys are globs."""
    text, pieces, position = document.source.text, [], 0
    for start, piece in _kept(document, paths):
        pieces += [re.sub(r"[^\n]", " ", text[position:start]), piece]
        position = max(position, start) + len(piece)
    return "".join(pieces)


def _kept(node: Node, paths: Sequence[KeyPath]) -> Iterator[tuple[int, str]]:
    """The pieces that stay, in order, each with its offset."""
    if () in paths:
        yield node.start, node.source.text[node.start : node.end]
        return
    yield node.start, "{"
    text, previous = node.source.text, None
    for name, value in sorted(node.mapping.items(), key=lambda member: member[1].start):
        rest = [path[1:] for path in paths if fnmatchcase(name, path[0])]
        if () in rest or (rest and value.mapping):
            if previous:
                yield text.index(",", previous.end), ","
            key, previous = node.keys[name], value
            yield key.start, text[key.start : key.end]
            yield text.index(":", key.end), ":"
            yield from _kept(value, rest)
    yield node.end - 1, "}"
