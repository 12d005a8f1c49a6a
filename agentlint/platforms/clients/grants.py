"""From a policy to an agent's effective grants."""

from collections.abc import Iterator
from fnmatch import fnmatchcase
from functools import cached_property

from agentlint.knowledge import load
from agentlint.knowledge.builtins import builtins
from agentlint.knowledge.commands import command_reach
from agentlint.knowledge.hosts import is_shared_host
from agentlint.model.agents import Scope
from agentlint.model.grants import NETWORK, Approval, Capability, Grant, GrantOrigin, ToolKind
from agentlint.model.wording import count
from agentlint.platforms.clients.policy import MCP, Action, Policy, Rule, Rulings, Sandbox
from agentlint.platforms.mcp.catalog import ToolCatalog
from agentlint.syntax.limits import MAX_RULES, MAX_VALUES
from agentlint.syntax.source import LimitError, Span


class Granter:
    """Works out grants under one policy."""

    def __init__(self, policy: Policy, catalog: ToolCatalog, scope: Scope) -> None:
        self.policy = policy
        self.catalog = catalog
        self.scope = scope
        self._rulings: dict[str, Rulings] = {}

    def refuse_excess(self, subagents: int) -> None:
        """Each agent has its own grants, so the work is the product of rules and agents. Raises `LimitError`."""
        places = [rule.setting.at for rule in self.policy.rules if rule.setting]
        if len(places) > MAX_RULES or len(places) * subagents > MAX_VALUES:
            raise LimitError(places[-1], f"it has {len(places):,} permission rules for {count(subagents + 1, 'agent')}")

    def rulings(self, tool: str) -> Rulings:
        if tool not in self._rulings:
            asks = tool == MCP or builtins(self.policy.client)[tool].asks
            self._rulings[tool] = Rulings(self.policy.rules, tool, Action.ASK if asks else Action.ALLOW)
        return self._rulings[tool]

    def everything(self, at: Span) -> list[Grant]:
        """The grants of an agent that lists no tools."""
        return [grant._replace(at=at) for grant in self._everything]

    @cached_property
    def _everything(self) -> list[Grant]:
        at = Span("")
        found = [grant for name in load(self.policy.client)["inherited"] for grant in self.builtin(name, at)]
        return [grant._replace(origin=GrantOrigin.DEFAULT) for grant in (*found, *self.mcp("*", "*", at))]

    def builtin(self, name: str, at: Span) -> list[Grant]:
        builtin = builtins(self.policy.client)[name]
        tool = self.catalog.overridden(builtin.tool, name)
        return self.gated(Grant.of(name, tool, at, unattended=False), builtin.name)

    def gated(self, grant: Grant, tool: str) -> list[Grant]:
        """A grant of a built-in tool as the rules leave it: the whole, and each part that they treat differently."""
        rulings = self.rulings(tool)
        found = _ruled(grant, rulings.general)
        sandbox = self.policy.sandbox if grant.kind is ToolKind.SHELL else None
        if rulings.general.action is not Action.ALLOW:
            found += [_sandboxed(grant, sandbox)] if sandbox and sandbox.approves else []
            for rule in rulings.narrower:
                if rule.action is not rulings.general.action:
                    found += _ruled(_limited(grant, rule.pattern), rule)
        if sandbox and not sandbox.approves and not sandbox.opened_by:
            return [each.without(*NETWORK) if each.unattended else each for each in found]
        return found

    def gated_mcp(self, grant: Grant, server: str, tool: str) -> list[Grant]:
        return _ruled(grant, self.rulings(MCP).deciding(f"{server}:{tool}"))

    def mcp(self, server: str, pattern: str, at: Span) -> list[Grant]:
        """The grants that a server and a tool's name give. Either may be `*`."""
        rulings, found = self.rulings(MCP), dict[str, list[Grant]]()
        for name, tool in dict.fromkeys(self._candidates(server, pattern)):
            for grant in self.catalog.grants(self.scope, name, tool, at, unattended=False):
                use = f"{name}:{grant.tool.removeprefix(f'mcp__{name}__')}"
                rule = rulings.deciding(use)
                # Tools that the server adds later matter only where a setting approves them in advance.
                whole = grant.whole_server and bool(rule.setting) and rule == rulings.deciding(f"{name}:*")
                grant = grant._replace(whole_server=whole, excepted=self._excepted(use, rule))
                found.setdefault(grant.tool, _ruled(grant, rule))
        return [grant for grants in found.values() for grant in grants]

    def _candidates(self, server: str, pattern: str) -> Iterator[tuple[str, str]]:
        """The servers and tools under the two globs that are declared, or that a rule singles out."""
        servers = self.catalog.servers(self.scope) if server == "*" else [server]
        for name in servers:
            offered = self.policy.offered.get(name)
            yield from [(name, pattern)] if offered is None else ((name, t) for t in offered if fnmatchcase(t, pattern))
        for rule in self.rulings(MCP).narrower:
            name, _, tool = rule.pattern.rpartition(":")
            if fnmatchcase(name, server) and fnmatchcase(tool, pattern) and name not in self.policy.offered:
                yield name, tool

    def _excepted(self, use: str, rule: Rule) -> tuple[str, ...]:
        """The tools under a wildcard that other rules decide."""
        others = self.rulings(MCP).narrower if "*" in use else ()
        inside = (each.pattern for each in others if each.action is not rule.action and fnmatchcase(each.pattern, use))
        return tuple(sorted(f"mcp__{pattern.replace(':', '__')}" for pattern in inside))


def _ruled(grant: Grant, rule: Rule) -> list[Grant]:
    if rule.action is not Action.ALLOW:
        return [grant] if rule.action is Action.ASK else []
    return [grant._replace(unattended=True, approval=rule.setting, assumed=grant.assumed or rule.assumed)]


def _limited(grant: Grant, pattern: str) -> Grant:
    """What the tool can do in the uses that match a pattern."""
    reach = grant.capabilities
    if grant.kind is ToolKind.SHELL and Capability.EXEC not in command_reach(pattern):
        reach = command_reach(pattern)
    elif grant.kind is ToolKind.WEB and not is_shared_host(pattern):
        reach -= {Capability.EGRESS}
    return grant.without(*grant.capabilities - reach, limits=(pattern,))


def _sandboxed(shell: Grant, sandbox: Sandbox) -> Grant:
    shared = (Approval(host.at, host.name) for host in sandbox.hosts if is_shared_host(host.name))
    way_out = sandbox.opened_by or next(shared, None)
    lacks = [] if way_out else [Capability.EGRESS] if sandbox.hosts else list(NETWORK)
    lacks += [] if sandbox.writes else [Capability.WRITE]
    return shell.without(*lacks, limits=("sandbox",))._replace(unattended=True, approval=way_out)
