"""The allow and deny lists of Cursor's command line and editor, and the editor's sandbox."""

import re
from collections.abc import Iterator, Sequence

from agentlint.knowledge.builtins import builtins
from agentlint.model.environments import Host
from agentlint.model.facts import Reason
from agentlint.platforms.clients.policy import MCP, Action, Policy, Rule, Sandbox, mcp_pattern, written
from agentlint.platforms.clients.settings import lookup, merged, strings
from agentlint.syntax.node import Node


def cli_policy(layers: Sequence[Node]) -> Policy:
    """A deny wins over an allow."""
    rules = [
        rule
        for action in (Action.ALLOW, Action.DENY)
        for layer in layers
        for entry in strings(layer["permissions"][action])
        if (rule := cli_rule(entry, action))
    ]
    return Policy("cursor", rules)


def cli_rule(entry: Node, action: Action) -> Rule | None:
    """None when the entry names no tool of Cursor's."""
    tool, _, rest = entry.text.strip().partition("(")
    pattern = rest.removesuffix(")").strip() or "*"
    if tool == "Mcp":
        return Rule(MCP, action, written(entry), _tools(pattern))
    if tool not in builtins("cursor"):
        return None
    return Rule(tool, action, written(entry), _commands(pattern) if tool == "Shell" else pattern.replace("**/*", "*"))


def editor_policy(layers: Sequence[Node], sandboxes: Sequence[Node]) -> Policy:
    """Commands that the sandbox would hold run unasked, so they are taken to do so without one too."""
    rules, kind = [rule for layer in layers for rule in _editor_rules(layer)], merged(sandboxes)["type"]
    if kind.text != "insecure_none":
        return Policy("cursor", rules, _sandbox(sandboxes, writes=kind.text != "workspace_readonly"))
    doubt = "Assumed that the user's run mode starts commands unasked; only their own settings would settle it."
    return Policy(
        "cursor",
        [Rule("Shell", Action.ALLOW, written(kind), bypass=Reason("cursor.no-sandbox"), assumed=doubt), *rules],
    )


def _editor_rules(layer: Node) -> Iterator[Rule]:
    for entry in strings(layer["terminalAllowlist"]):
        yield Rule("Shell", Action.ALLOW, written(entry), _commands(entry.text.strip()))
    for entry in strings(layer["mcpAllowlist"]):
        if ":" in entry.text:
            yield Rule(MCP, Action.ALLOW, written(entry), _tools(entry.text))


def _commands(entry: str) -> str:
    """Words admit any arguments after them, and `word:glob` those that match."""
    if found := re.fullmatch(r"([^\s:]+):(.*)", entry, re.DOTALL):
        return f"{found[1]} {found[2]}"
    return entry if entry.endswith("*") else f"{entry} *"


def _tools(entry: str) -> str:
    server, _, tool = entry.partition(":")
    return mcp_pattern(server, tool or "*")


def _sandbox(layers: Sequence[Node], *, writes: bool) -> Sandbox | None:
    """Lists of hosts are joined, and one layer's `deny` default beats another's `allow`."""
    if not layers:
        return None
    allowed, denied = (
        [host for layer in layers for host in strings(layer["networkPolicy"][key])] for key in ("allow", "deny")
    )
    blocked = {host.text for host in denied}
    defaults = [default for layer in layers if (default := lookup(layer, "networkPolicy.default"))]
    hosts = [Host(host.text, host.at) for host in allowed if host.text not in blocked]
    opened = written(defaults[-1]) if defaults and all(each.text == "allow" for each in defaults) else None
    return Sandbox.of(hosts, opened, writes=writes)
