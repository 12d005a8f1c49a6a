"""The entries of tool lists and permission rules: `Read`, `Bash(git diff *)`, `mcp__slack__*`."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from agentlint.syntax.node import Node


class Entry(NamedTuple):
    tool: str
    specifier: str | None
    node: Node

    @property
    def is_bare(self) -> bool:
        """Whether it covers every use of the tool."""
        return self.specifier in (None, "*", "domain:*")

    @property
    def mcp(self) -> tuple[str, str] | None:
        """The server and the tool, each of which may be a glob."""
        if not self.tool.startswith("mcp__"):
            return None
        server, _, tool = self.tool.removeprefix("mcp__").partition("__")
        return server, tool or "*"

    @property
    def is_partial_glob(self) -> bool:
        """Whether a wildcard picks some of a server's tools, or one tool of every server. Only rules can do that."""
        return self.mcp is not None and self.mcp != ("*", "*") and "*" in self.mcp[0] + self.mcp[1].removeprefix("*")


def tool_entries(value: Node) -> list[Entry]:
    """The entries of a string or a list of strings. Commas and spaces separate them, except inside parentheses."""
    return [_entry(item.word(start, end)) for item in value.one_or_many() for start, end in _split(item.text)]


def rule_entries(rules: Node) -> list[Entry]:
    """The entries of a list in a settings file, where each string is one rule whatever it holds."""
    return [_entry(rule) for rule in rules if rule.text]


def _entry(node: Node) -> Entry:
    tool, parenthesis, rest = node.text.strip().partition("(")
    if rest == ")":  # `Bash()` names no tool.
        return Entry(f"{tool}()", None, node)
    return Entry(tool, rest.removesuffix(")").strip() if parenthesis else None, node)


def _split(text: str) -> Iterator[tuple[int, int]]:
    start = depth = 0
    for mark in re.finditer(r"[()]|[\s,]+|\Z", text):
        if mark[0] in ("(", ")"):
            depth = max(0, depth + (1 if mark[0] == "(" else -1))
        elif depth == 0 or not mark[0]:
            if start < mark.start():
                yield start, mark.start()
            start = mark.end()
