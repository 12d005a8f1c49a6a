"""One form for every client's permissions: a list of rules in which the last match wins, and a sandbox.

Each client's package puts its own settings in that order, so precedence is settled before anything here runs.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from enum import StrEnum
from fnmatch import fnmatchcase
from types import MappingProxyType
from typing import NamedTuple

from agentlint.model.environments import Host
from agentlint.model.facts import Reason
from agentlint.model.grants import Approval
from agentlint.syntax.node import Node

MCP = "mcp"
"""The tool that stands for every MCP tool. Its patterns are `server:tool`."""
_LONGEST_PREFIX = 80


class Action(StrEnum):
    ALLOW = "allow"
    ASK = "ask"
    DENY = "deny"


class Rule(NamedTuple):
    tool: str
    """A built-in tool's name, `MCP`, or a glob over them."""
    action: Action
    setting: Approval | None = None
    """Where it is written, and how. None for a client's own default."""
    pattern: str = "*"
    """A glob over the command, host or path."""
    owner: str = "this settings file"
    bypass: Reason | None = None
    """Set for a switch that turns prompts off, as opposed to an entry in a list."""
    assumed: str | None = None
    """A sentence, when it is not certain that the rule lets a call through."""


class Sandbox(NamedTuple):
    writes: bool = True
    hosts: tuple[Host, ...] = ()
    opened_by: Approval | None = None
    """The setting that lets commands reach any host."""
    approves: bool = True
    """Commands that stay inside it run unasked. Otherwise it only confines those that the rules approve."""

    @classmethod
    def of(cls, hosts: Sequence[Host], opened_by: Approval | None = None, *, writes: bool = True) -> "Sandbox":
        """A list of hosts that holds `*` opens the network too."""
        anywhere = (Approval(host.at, host.name) for host in hosts if host.name in ("*", "0.0.0.0/0"))
        return cls(writes, tuple(hosts), opened_by or next(anywhere, None))


class Policy(NamedTuple):
    client: str
    """Names the knowledge file that lists its tools."""
    rules: Sequence[Rule] = ()
    sandbox: Sandbox | None = None
    offered: Mapping[str, Sequence[str]] = MappingProxyType({})
    """For each server with a list of enabled tools, that list."""

    def then(self, *rules: Rule) -> "Policy":
        return self._replace(rules=[*self.rules, *rules])


def written(node: Node, text: str = "") -> Approval:
    return Approval(node.head, text or node.text)


def prefix_pattern(words: str) -> str:
    """The pattern for commands that start with these literal words."""
    return f"{words.strip()} *".replace("*", r"\*", words.count("*"))


def mcp_pattern(server: str, tool: str = "*") -> str:
    return "*" if server == tool == "*" else f"{server}:{tool}"


class Rulings:
    """The rules that govern one tool, less those that a later rule overrides whole."""

    def __init__(self, rules: Sequence[Rule], tool: str, default: Action) -> None:
        self._latest: dict[str, tuple[int, Rule]] = {}
        self.overridden: list[tuple[Rule, Rule]] = []
        """Each rule that never decides, with the one that decides in its place."""
        governing = [Rule(tool, default), *(rule for rule in rules if fnmatchcase(tool, rule.tool))]
        for rank, rule in enumerate(reversed(governing)):
            if later := self._covering(rule.pattern):
                self.overridden.append((rule, later))
            else:
                self._latest[re.sub(r"^\*+( \*)?$", "*", rule.pattern)] = rank, rule

    @property
    def general(self) -> Rule:
        """The rule for uses that no narrower one matches."""
        return self._latest["*"][1]

    @property
    def narrower(self) -> list[Rule]:
        return [rule for pattern, (_, rule) in reversed(self._latest.items()) if pattern != "*"]

    def deciding(self, pattern: str) -> Rule:
        return self._covering(pattern) or self.general

    def _covering(self, pattern: str) -> Rule | None:
        found = [self._latest[each] for each in _wider(pattern) if each in self._latest]
        return min(found, key=lambda pair: pair[0])[1] if found else None


def _wider(pattern: str) -> Iterator[str]:
    """The pattern, and those that match all it does by ending in a wildcard. Looking these up keeps the work linear."""
    yield from (pattern, f"{pattern} *")
    yield from (f"{pattern[:end]}*" for end in range(min(len(pattern), _LONGEST_PREFIX) + 1))
