"""Permission rules and modes: which calls are refused, which are asked about and which just run."""

from collections.abc import Sequence
from fnmatch import fnmatchcase
from typing import NamedTuple

from agentlint.knowledge import load
from agentlint.knowledge.builtins import Builtin, builtins
from agentlint.model.environments import Host
from agentlint.model.grants import Approval, ToolKind
from agentlint.platforms.claude_code.entries import Entry, rule_entries
from agentlint.platforms.claude_code.patterns import matches
from agentlint.syntax.node import Node


class Sandbox(NamedTuple):
    """The shell sandbox, when it is on."""

    approval: Approval | None
    """Set when sandboxed commands run without a prompt."""
    escapable: bool
    hosts: tuple[str, ...]


class Permissions(NamedTuple):
    allow: Sequence[Entry] = ()
    ask: Sequence[Entry] = ()
    deny: Sequence[Entry] = ()
    mode: Node | None = None
    sandbox: Sandbox | None = None
    may_bypass: bool = True
    auto: bool = False
    """A session starts in auto mode, unless its user has chosen another."""

    @classmethod
    def of(cls, settings: Sequence[Node]) -> "Permissions":
        """Merge settings files, given lowest priority first."""
        allow, ask, deny = (
            [entry for file in settings for entry in rule_entries(file["permissions"][key])]
            for key in ("allow", "ask", "deny")
        )
        mode = setting(settings, "permissions", "defaultMode")
        may_bypass = all(file["permissions"]["disableBypassPermissionsMode"].text != "disable" for file in settings)
        if mode and mode.text == "auto":  # Project files cannot choose it.
            mode = None
        disabled = (server for file in settings for server in file["disabledMcpjsonServers"] if server.text)
        deny += [Entry(f"mcp__{server.text}", None, server) for server in disabled]
        return cls(allow, ask, deny, sandbox=_sandbox(settings, allow, deny), may_bypass=may_bypass).in_mode(mode)

    @property
    def mode_name(self) -> str:
        return self.mode.text if self.mode else "default"

    def removes(self, builtin: Builtin) -> bool:
        """Whether a deny rule takes the whole tool away."""
        needed = load("claude_code")["denied_with"].get(builtin.name, builtin.name)
        tools = {builtin, builtins("claude_code")[needed]}
        return any(rule.is_bare for tool in tools for rule in governing(self.deny, tool))

    def refuses(self, builtin: Builtin, use: str) -> bool:
        """Whether a deny rule matches one use of the tool. One on reading a path stops changes to it too."""
        tools = [builtin, *[builtins("claude_code")["Read"]] * (builtin.tool.kind is ToolKind.FILE)]
        return any(_matched(governing(self.deny, tool), tool, use) for tool in tools)

    def asks_about(self, builtin: Builtin, use: str) -> bool:
        """Whether an ask rule matches one use of the tool."""
        return _matched(governing(self.ask, builtin), builtin, use)

    def in_mode(self, mode: Node | None) -> "Permissions":
        """For a subagent with its own `permissionMode`, which a permissive parent overrides."""
        overridden = self.mode_name in ("bypassPermissions", "acceptEdits", "auto")
        if overridden or not mode or not mode.text or (mode.text == "bypassPermissions" and not self.may_bypass):
            return self
        return self._replace(mode=mode)


def setting(settings: Sequence[Node], *keys: str) -> Node | None:
    """The value at a path of keys in the file of highest priority that has one."""
    for node in reversed(settings):
        for key in keys:
            node = node[key]
        if node:
            return node
    return None


def approval(node: Node) -> Approval:
    return Approval(node.at, node.text)


def governing(rules: Sequence[Entry], builtin: Builtin) -> list[Entry]:
    """The rules that Claude Code consults for a built-in tool.

    A bare name stands for that tool alone: denying `Edit` leaves `Write`. A specifier reaches related tools too.
    """
    tools, unconsulted = builtins("claude_code"), load("claude_code")["path_rules_go_to"]

    def applies(rule: Entry) -> bool:
        if rule.tool not in tools:
            return fnmatchcase(builtin.name, rule.tool)
        name = tools[rule.tool].name
        return name == builtin.name if rule.is_bare else name in builtin.rule_names and name not in unconsulted

    return list(filter(applies, rules))


def _matched(rules: list[Entry], builtin: Builtin, use: str) -> bool:
    return any(not rule.is_bare and matches(builtin.tool.kind, rule.specifier or "", use) for rule in rules)


def covers(rule: Entry, server: str, tool: str) -> bool:
    """Whether a rule matches everything that the MCP tool or pattern does."""
    if rule.mcp is None:
        return fnmatchcase(f"mcp__{server}__{tool}", rule.tool)
    return fnmatchcase(server, rule.mcp[0]) and fnmatchcase(tool, rule.mcp[1])


def starts_in_auto(settings: Sequence[Node]) -> bool:
    """Whether a person's session starts in auto mode, as it does unless a file disables that or names a mode."""
    mode = setting(settings, "permissions", "defaultMode")
    disabled = any(each["disableAutoMode"] or each["permissions"]["disableAutoMode"] for each in settings)
    return not disabled and (mode is None or mode.text == "auto")


def open_hosts(networks: Sequence[Node], opened: Sequence[Host] = (), closed: Sequence[Host] = ()) -> list[Host]:
    """The hosts that these `sandbox.network` tables, or `opened`, allow and that nothing denies or asks about."""
    allowed = [host for each in networks for host in _listed(each, "allowedDomains", "allow")]
    stopped = [*closed, *(host for each in networks for host in _listed(each, "deniedDomains", "deny", "ask"))]
    return [host for host in (*allowed, *opened) if not any(fnmatchcase(host.name, each.name) for each in stopped)]


def _listed(network: Node, *keys: str) -> list[Host]:
    """The hosts in these lists of `sandbox.network`, where an entry is a host or `{domain: ...}`.

    An entry that stops only some requests to a host leaves it open.
    """
    entries = (entry for key in keys for entry in network[key] if key == "allow" or len(entry.mapping) < 2)
    names = (name for entry in entries for name in (entry["domain"] or entry).one_or_many())
    return [Host(name.text, name.at) for name in names if name.text]


def _sandbox(settings: Sequence[Node], allow: Sequence[Entry], deny: Sequence[Entry]) -> Sandbox | None:
    def flag(key: str) -> bool | None:
        return found.flag if (found := setting(settings, "sandbox", key)) else None

    def fetched(rules: Sequence[Entry]) -> list[Host]:
        fetches = (each for each in rules if each.tool == "WebFetch")
        return [Host(each.specifier.removeprefix("domain:"), each.node.at) for each in fetches if each.specifier]

    if not flag("enabled"):
        return None
    key = "autoAllowBashIfSandboxed"
    switch = setting(settings, "sandbox", key)
    automatic = Approval(switch.at, f"sandbox.{key}") if switch and switch.flag else None
    hosts = open_hosts([file["sandbox"]["network"] for file in settings], fetched(allow), fetched(deny))
    return Sandbox(automatic, flag("allowUnsandboxedCommands") is not False, tuple(host.name for host in hosts))
