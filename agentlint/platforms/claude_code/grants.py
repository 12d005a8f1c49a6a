"""From an agent's tool lists and the permissions around it to its effective grants."""

import re
from collections.abc import Iterable, Iterator, Sequence
from fnmatch import fnmatchcase
from typing import NamedTuple

from agentlint.knowledge.builtins import Builtin, builtins
from agentlint.knowledge.commands import command_reach
from agentlint.knowledge.hosts import is_shared_host, needs_upload
from agentlint.model.agents import Scope, ScopeKind
from agentlint.model.grants import Approval, Capabilities, Capability, Grant, GrantOrigin, ToolKind
from agentlint.platforms.claude_code.entries import Entry
from agentlint.platforms.claude_code.patterns import command_glob
from agentlint.platforms.claude_code.permissions import Permissions, approval, covers, governing
from agentlint.platforms.mcp.catalog import ToolCatalog
from agentlint.syntax.source import Span

_UNCHECKED_MODES = ("bypassPermissions", "auto")


class Toolset(NamedTuple):
    """What an agent's own definition asks for."""

    at: Span
    """Where inherited tools are said to come from."""
    listed: Sequence[Entry] | None
    """None inherits everything."""
    disallowed: Sequence[Entry] = ()
    main_thread: bool = False


def plugin_servers(scope: Scope, servers: Iterable[str]) -> dict[str, str]:
    """A plugin's own servers, by the name that their tools carry. A project's have no other name."""
    own = servers if scope.kind is ScopeKind.PLUGIN else ()
    return {re.sub(r"[^\w-]", "_", f"plugin_{scope.name}_{name}", flags=re.ASCII): name for name in own}


class Granter:
    """Works out grants under one set of permissions."""

    def __init__(self, mcp: ToolCatalog, scope: Scope, permissions: Permissions) -> None:
        self.mcp = mcp
        self.scope = scope
        self.own_servers = plugin_servers(scope, mcp.servers(scope))
        # Claude Code skips allow rules whose server or tool is left open.
        allow = [rule for rule in permissions.allow if "*" not in (rule.mcp[0] if rule.mcp else rule.tool)]
        self.permissions = permissions._replace(allow=allow)
        self._worked_out: dict[object, list[Grant]] = {}

    def grants(self, toolset: Toolset) -> list[Grant]:
        if toolset.listed is None:
            return self._placed(toolset, None, toolset.at)
        return [grant for entry in toolset.listed for grant in self._placed(toolset, entry, entry.node.at)]

    def _placed(self, toolset: Toolset, entry: Entry | None, at: Span) -> list[Grant]:
        """The grants of one entry, or with None of inheritance. Most agents of a scope ask for the same."""
        key = (entry and entry.tool, toolset.main_thread, *(each.tool for each in toolset.disallowed))
        if key not in self._worked_out:
            self._worked_out[key] = self._listed(toolset, entry) if entry else self._inherited(toolset)
        return [grant._replace(at=at) for grant in self._worked_out[key]]

    def _listed(self, toolset: Toolset, entry: Entry) -> list[Grant]:
        if entry.mcp:
            return self.mcp_tool(toolset, *entry.mcp, toolset.at)
        builtin = builtins("claude_code").get(entry.tool)
        return self._builtin(toolset, builtin, entry.tool, GrantOrigin.NAMED) if builtin else []

    def _inherited(self, toolset: Toolset) -> list[Grant]:
        found: list[Grant] = []
        for name, builtin in builtins("claude_code").items():
            matters = builtin.tool.capabilities or builtin.tool.kind is ToolKind.DELEGATION
            if matters and name == builtin.name and not builtin.retired:
                found += self._builtin(toolset, builtin, name, GrantOrigin.INHERITED)
        servers = self.mcp_tool(toolset, "*", "*", toolset.at)
        return found + [grant._replace(origin=GrantOrigin.INHERITED, whole_server=False) for grant in servers]

    def mcp_tool(self, toolset: Toolset, server: str, pattern: str, at: Span) -> list[Grant]:
        """The grants that a server and a tool's name or glob give."""
        found = []
        refused = [entry for entry in toolset.disallowed if not entry.is_partial_glob]
        refused += (rule for rule in self.permissions.deny if rule.is_bare)
        planning = self.permissions.mode_name == "plan"
        for grant in self._classed(server, pattern, at):
            tool = grant.tool.removeprefix(f"mcp__{server}__")
            if any(covers(rule, server, tool) for rule in refused):
                continue
            grant = grant._replace(excepted=_within(refused, server, tool))
            asked = planning or any(covers(rule, server, tool) for rule in self.permissions.ask)
            allowed = [rule for rule in self.permissions.allow if covers(rule, server, tool)]
            if allowed and not any(covers(rule, server, pattern) for rule in allowed):
                grant = grant._replace(whole_server=False)  # A tool that the server adds later would prompt.
            found += self._asked(grant) if asked else self._gated(grant, self._approval(allowed))
            if not asked and not allowed and "*" in server + tool:
                found += self._approved_part(grant, server, tool, [*refused, *self.permissions.ask])
        return found

    def _classed(self, server: str, pattern: str, at: Span) -> list[Grant]:
        declared = self.own_servers.get(server, server)
        grants = self.mcp.grants(self.scope, declared, pattern, at, unattended=False, alias=server)
        if server not in self.own_servers.values():
            return grants
        doubt = f"Assumed that the user has a `{server}` server too: this name lacks the prefix of the plugin's own."
        return [grant._replace(assumed=grant.assumed or doubt) for grant in grants]

    def _approved_part(self, grant: Grant, server: str, tool: str, stopped: list[Entry]) -> Iterator[Grant]:
        """Allow rules that pick some tools out of a wildcard grant."""
        for rule in self.permissions.allow:
            if rule.mcp is None or not fnmatchcase(rule.mcp[0], server):
                continue
            narrower = rule.mcp[1] if fnmatchcase(rule.mcp[1], tool) else tool if fnmatchcase(tool, rule.mcp[1]) else ""
            if narrower and not any(covers(other, rule.mcp[0], narrower) for other in stopped):
                for part in self._classed(rule.mcp[0], narrower, grant.at):
                    excepted = _within(stopped, rule.mcp[0], narrower)
                    approved = part._replace(unattended=True, approval=approval(rule.node), excepted=excepted)
                    yield approved._replace(origin=grant.origin, whole_server=part.whole_server and grant.whole_server)

    def _builtin(self, toolset: Toolset, builtin: Builtin, name: str, origin: GrantOrigin) -> list[Grant]:
        permissions, tools = self.permissions, builtins("claude_code")
        tool = self.mcp.overridden(builtin.tool, name)
        edits = tool.kind is ToolKind.FILE and Capability.WRITE in tool.capabilities
        if (
            (builtin.withheld and not toolset.main_thread)
            or any(tools.get(entry.tool) == builtin or entry.tool == "*" for entry in toolset.disallowed)
            or permissions.removes(builtin)
        ):
            return []
        grant = Grant.of(name, tool, toolset.at, unattended=not builtin.asks, origin=origin)
        if edits and permissions.mode_name == "plan":
            return self._asked(grant)
        if any(rule.is_bare for rule in governing(permissions.ask, builtin)):
            # A bare ask rule is skipped for the commands that the sandbox approves.
            boxed = self._in_sandbox(grant, None) if tool.kind is ToolKind.SHELL else []
            return self._asked(grant) + (boxed if permissions.mode_name != "plan" else [])
        if grant.unattended:
            return [grant]
        rules = governing(permissions.allow, builtin)
        approved = self._approval([rule for rule in rules if rule.is_bare], edits=edits)
        boxed = self._in_sandbox(grant, approved) if tool.kind is ToolKind.SHELL else []
        if approved:
            return self._gated(grant, None) + boxed if boxed else self._gated(grant, approved)
        parts = [] if boxed and not self._can_leave_sandbox() else list(self._approved_uses(grant, builtin, rules))
        return self._gated(grant, None) + boxed + (parts if toolset.main_thread else _one_a_reach(parts))

    def _approval(self, rules: list[Entry], *, edits: bool = False) -> Approval | None:
        mode = self.permissions.mode
        if mode and (mode.text in _UNCHECKED_MODES or (edits and mode.text == "acceptEdits")):
            return approval(mode)
        return approval(rules[0].node) if rules else None

    def _gated(self, grant: Grant, approved: Approval | None) -> list[Grant]:
        if approved:
            return [grant._replace(unattended=True, approval=approved)]
        return self._asked(grant._replace(auto_mode=self.permissions.auto))

    def _asked(self, grant: Grant) -> list[Grant]:
        """In `dontAsk` mode, what would prompt is refused."""
        return [] if self.permissions.mode_name == "dontAsk" else [grant._replace(unattended=False)]

    def _can_leave_sandbox(self) -> bool:
        sandbox = self.permissions.sandbox
        return sandbox is None or sandbox.escapable or self.permissions.mode_name in _UNCHECKED_MODES

    def _in_sandbox(self, shell: Grant, approved: Approval | None) -> list[Grant]:
        """What runs unasked in the sandbox, which asks before it reaches a host that is not listed."""
        sandbox = self.permissions.sandbox
        if sandbox is None or (approved and self._can_leave_sandbox()):
            return []
        approved = approved or sandbox.approval
        inside = shell if any(map(is_shared_host, sandbox.hosts)) else shell.without(Capability.EGRESS)
        return self._gated(inside, approved) if approved else []

    def _approved_uses(self, grant: Grant, builtin: Builtin, rules: list[Entry]) -> Iterator[Grant]:
        """What allow rules with a specifier, such as `Bash(curl *)`, let through without a prompt."""
        permissions = self.permissions
        stopped = [command_glob(r.specifier or "*") for r in governing([*permissions.deny, *permissions.ask], builtin)]
        # `Bash(...)` reaches related tools too, but approves nothing once every use of `Bash` is stopped.
        whole = {r.tool for r in (*permissions.deny, *permissions.ask) if r.is_bare and grant.kind is ToolKind.SHELL}
        uses = [
            (r.node, r.specifier, _reach(grant, r.specifier, stopped))
            for r in rules
            if r.specifier
            and r.tool not in whole
            and not (permissions.refuses(builtin, r.specifier) or permissions.asks_about(builtin, r.specifier))
        ]
        if grant.kind is ToolKind.SHELL and self.permissions.mode and self.permissions.mode_name == "acceptEdits":
            uses.append((self.permissions.mode, "mkdir, mv, cp, rm", frozenset({Capability.WRITE})))
        for node, limit, reach in uses:
            if reach:
                part = grant.without(*grant.capabilities - reach, limits=(limit,))
                yield part._replace(unattended=True, approval=approval(node))


def _one_a_reach(parts: list[Grant]) -> list[Grant]:
    """Of approved uses that can do the same, the first. Only a main thread gets one for each allow rule."""
    first: dict[Capabilities, Grant] = {}
    for part in parts:
        first.setdefault(part.capabilities, part)
    return list(first.values())


def _within(rules: list[Entry], server: str, tool: str) -> tuple[str, ...]:
    """The tools that these rules take out of a wildcard."""
    parts = (rule.mcp for rule in rules if rule.mcp and "*" in server + tool)
    return tuple(sorted(f"mcp__{a}__{b}" for a, b in parts if fnmatchcase(a, server) or fnmatchcase(server, a)))


def _reach(grant: Grant, specifier: str, stopped: list[str]) -> Capabilities:
    if grant.kind is ToolKind.SHELL:
        reach = command_reach(specifier, stopped)
        return grant.capabilities if Capability.EXEC in reach else reach
    host = specifier.removeprefix("domain:")
    if grant.kind is ToolKind.WEB and (needs_upload(host) or not is_shared_host(host)):
        return grant.capabilities - {Capability.EGRESS}
    return grant.capabilities
