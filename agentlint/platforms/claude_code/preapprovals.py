"""How far an allow rule reaches."""

from collections.abc import Iterable
from itertools import product

from agentlint.model.components import Root
from agentlint.model.environments import Host
from agentlint.model.permissions import Power, Preapproval
from agentlint.platforms.claude_code.entries import Entry, rule_entries
from agentlint.platforms.claude_code.patterns import command_glob
from agentlint.platforms.claude_code.setting_types import obeyed
from agentlint.platforms.powers import command_preapproval, mcp_preapproval

_LONGEST_PREFIX = 80


Stopped = frozenset[tuple[str | tuple[str, str], str]]
"""Deny and ask rules, each as its tool and its pattern."""


def stopping(rules: Iterable[Entry]) -> Stopped:
    return frozenset((rule.mcp or rule.tool, _pattern(rule)) for rule in rules)


def stopped_in(root: Root) -> Stopped:
    """What a project's settings deny or ask about. Those of a plugin do neither."""
    files = obeyed(root)
    return stopping(
        rule for file in files for key in ("deny", "ask") for rule in rule_entries(file["permissions"][key])
    )


def broad(allowed: Iterable[Entry], stopped: Stopped) -> list[Preapproval]:
    """The entries that reach far, less those that a deny or ask rule cancels whole."""
    return [each for entry in allowed if (each := _preapproval(entry)) and not _is_cancelled(entry, stopped)]


def fetch_hosts(allowed: Iterable[Entry], stopped: Stopped) -> tuple[Host, ...]:
    fetches = (entry for entry in allowed if entry.tool == "WebFetch" and not entry.is_bare)
    return tuple(Host(_pattern(entry), entry.node.at) for entry in fetches if not _is_cancelled(entry, stopped))


def _is_cancelled(entry: Entry, stopped: Stopped) -> bool:
    """Whether a rule names the entry's tool or a group that holds it, with its pattern or a prefix of that."""
    pattern = _pattern(entry)
    tools = [*product((entry.mcp[0], "*"), (entry.mcp[1], "*"))] if entry.mcp else [entry.tool]
    prefixes = (f"{pattern[:end]}*" for end in range(min(len(pattern), _LONGEST_PREFIX) + 1))
    return bool(stopped) and not stopped.isdisjoint(product((*tools, "*"), (pattern, *prefixes)))


def _pattern(entry: Entry) -> str:
    return command_glob((entry.specifier or "*").removeprefix("domain:"))


def _preapproval(entry: Entry) -> Preapproval | None:
    at, rule = entry.node.at, entry.node.text
    if entry.tool in ("Bash", "PowerShell", "Monitor"):
        return command_preapproval(at, rule, _pattern(entry))
    if entry.tool == "WebFetch":
        return Preapproval(at, rule, Power.ANY_URL) if entry.is_bare else None
    # Claude Code skips an allow rule with a wildcard in its server.
    return mcp_preapproval(at, rule, *entry.mcp) if entry.mcp and entry.mcp[0] and "*" not in entry.mcp[0] else None
