"""TOML. The standard library decides what is valid; a second pass over the tokens adds positions."""

import re
from collections.abc import Iterator
from typing import Any

from agentlint.syntax.limits import MAX_DEPTH, MAX_TOML_CHARACTERS
from agentlint.syntax.node import Node
from agentlint.syntax.source import LimitError, Source

_KEY_PART = r"""(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')"""
_DEEP_KEY = rf"(?m)(?:^|[\[{{,])[ \t]*+(?:{_KEY_PART}[ \t]*+\.[ \t]*+){{{MAX_DEPTH}}}"
_STRING = r""" "{3}(?:[^"\\]++|\\.|"(?!""))*+"{3,5} | '{3}.*?'{3,5} | "(?:[^"\\\n]++|\\.)*+" | '[^'\n]*+' """
_TOKEN = re.compile(rf"""{_STRING} | \#[^\n]* | [\[\]{{}},=.\n] | [^\s\[\]{{}},=.\#"']+""", re.DOTALL | re.VERBOSE)


def parse_toml(source: Source) -> Node:
    import tomllib

    refuse_excess(source)
    try:
        data = tomllib.loads(source.text)
    except RecursionError:
        raise LimitError(source.span(0, 0), f"nested more than {MAX_DEPTH} levels deep") from None
    except ValueError as error:
        reason, _, place = str(error).partition(" (at ")
        line, column = map(int, re.findall(r"\d+", place) or (len(source.lines), 1))
        offset = sum(len(each) + 1 for each in source.lines[: line - 1]) + column - 1
        raise source.error(offset, f"invalid TOML: {reason[:1].lower()}{reason[1:]}") from None
    root = _unplaced(data, source, 0)
    _Placer(source).place(root)
    return root


def comment_starts(text: str) -> Iterator[int]:
    return (token.start() for token in _TOKEN.finditer(text) if token[0].startswith("#"))


def refuse_excess(source: Source) -> None:
    """tomllib is slow, and takes quadratic time and memory over the parts of a dotted key."""
    if len(source.text) > MAX_TOML_CHARACTERS:
        raise LimitError(source.span(0, 0), f"it is larger than {MAX_TOML_CHARACTERS >> 10} KB")
    if found := re.search(_DEEP_KEY, source.text):
        raise LimitError(source.span(*found.span()), f"nested more than {MAX_DEPTH} levels deep")


def _unplaced(value: Any, source: Source, depth: int) -> Node:
    if depth > MAX_DEPTH:
        raise LimitError(source.span(0, 0), f"nested more than {MAX_DEPTH} levels deep")
    if isinstance(value, dict):
        value = {key: _unplaced(item, source, depth + 1) for key, item in value.items()}
    elif isinstance(value, list):
        value = [_unplaced(item, source, depth + 1) for item in value]
    return Node(value, source, 0, 0)


class _Placer:
    """Walks the tokens of a valid file. A table is placed at its key, and a string inside its quotes."""

    def __init__(self, source: Source) -> None:
        self.source = source
        self.tokens = [token for token in _TOKEN.finditer(f"{source.text}\n") if not token[0].startswith("#")][::-1]
        self.opened: dict[int, int] = {}
        """For each array of tables, by id, how many of them have begun."""

    def place(self, root: Node) -> None:
        table = root
        while self.tokens:
            if self._takes("["):
                table = self._key(root, opens=self._takes("["))
            elif not (self._takes("\n") or self._takes("]")):
                self._value(self._key(table))

    def _takes(self, text: str) -> bool:
        return self.tokens[-1][0] == text and bool(self.tokens.pop())

    def _key(self, table: Node, *, opens: bool = False) -> Node:
        """The node that a dotted key names. The `=` or `]` after the key is consumed."""
        import tomllib

        last = False
        while not last:
            token = self.tokens.pop()
            last = self.tokens.pop()[0] != "."
            name = next(iter(tomllib.loads(f"{token[0]}=0"))) if token[0][0] in "\"'" else token[0]
            node, (start, end) = table[name], _inside(token)
            if name not in table.keys:
                table.keys[name] = Node(name, self.source, start, end)
                node.start, node.end = start, end
            if last and opens:
                self.opened[id(node)] = self.opened.get(id(node), 0) + 1
            table = node.value[self.opened[id(node)] - 1] if id(node) in self.opened else node
            if last and opens:
                table.start, table.end = start, end
        return table

    def _value(self, node: Node) -> None:
        first = last = self.tokens.pop()
        if first[0] in ("[", "{"):
            items = iter(node)
            while self.tokens[-1][0] not in ("]", "}"):
                if not (self._takes(",") or self._takes("\n")):
                    self._value(next(items) if first[0] == "[" else self._key(node))
            last = self.tokens.pop()
        while self.tokens[-1][0] not in (",", "]", "}", "\n"):  # The rest of a number or a date.
            last = self.tokens.pop()
        node.start, node.end = _inside(first)[0], _inside(last)[1]


def _inside(token: re.Match[str]) -> tuple[int, int]:
    if token[0].startswith(('"""', "'''")):
        return token.start() + 3 + (token[0][3] == "\n"), token.end() - 3
    quoted = token[0][0] in "\"'"
    return token.start() + quoted, token.end() - quoted
