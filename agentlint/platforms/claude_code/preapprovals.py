"""How far an allow rule reaches."""

import re
from collections.abc import Iterable
from itertools import product

from agentlint.knowledge.commands import Reach, openings
from agentlint.knowledge.mcp import class_server, is_payment, is_send
from agentlint.model.components import Root
from agentlint.model.environments import Host
from agentlint.model.grants import Capability
from agentlint.model.permissions import Power, Preapproval
from agentlint.platforms.claude_code.entries import Entry, rule_entries
from agentlint.platforms.claude_code.setting_types import obeyed

_LONGEST_PREFIX = 80
_POWERS = {Reach.ANY_COMMAND: Power.ANY_COMMAND, Reach.ANY_ADDRESS: Power.ANY_ADDRESS, Reach.ESCAPE: Power.ESCAPE}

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
    return re.sub(r":\*$", " *", (entry.specifier or "*").removeprefix("domain:"))


def _preapproval(entry: Entry) -> Preapproval | None:
    at, rule = entry.node.at, entry.node.text
    if entry.tool not in ("Bash", "PowerShell", "Monitor"):
        power, server = _power(entry), entry.mcp[0] if entry.mcp else ""
        return Preapproval(at, rule, power, server if power is Power.SERVER else "") if power else None
    found = (each for each in openings(_pattern(entry)) if each.reach in _POWERS)
    return next((Preapproval(at, rule, _POWERS[each.reach], each.where, each.admits) for each in found), None)


def _power(entry: Entry) -> Power | None:
    if entry.tool == "WebFetch":
        return Power.ANY_URL if entry.is_bare else None
    server, name = entry.mcp or ("", "")
    # Claude Code skips an allow rule with a wildcard in its server.
    if not server or "*" in server:
        return None
    if name == "*":
        known = class_server(server)
        return (
            Power.SERVER if not known.assumed and {Capability.EGRESS, Capability.WRITE} <= known.capabilities else None
        )
    return Power.PAYMENT if is_payment(name) else Power.MESSAGE if is_send(server, name) else None
