"""From the `tools` of a Managed Agents definition to effective grants."""

from collections.abc import Iterator, Sequence

from agentlint.knowledge.builtins import builtins
from agentlint.knowledge.mcp import class_tool
from agentlint.model.agents import Scope
from agentlint.model.environments import Environment, Host, HostAllowlist
from agentlint.model.facts import Dangling, IgnoredRestriction, Reason, UnmatchedGrant, Unresolved
from agentlint.model.findings import Edit
from agentlint.model.grants import Capability, Grant, GrantOrigin, ToolKind
from agentlint.model.servers import ToolDefinition
from agentlint.model.text import Word
from agentlint.platforms.managed_agents.environments import confine
from agentlint.platforms.managed_agents.web import follows_results
from agentlint.platforms.mcp.catalog import ToolCatalog
from agentlint.syntax.node import Node
from agentlint.syntax.source import Span

_HOST_KEYS = ("allowed_hosts", "allowed_domains", "blocked_domains", "blocked_hosts")


class Toolsets:
    """One agent's `tools`. Omitted, it has none."""

    def __init__(
        self, mcp: ToolCatalog, scope: Scope, name: str, body: Node, environments: Sequence[Environment]
    ) -> None:
        self.mcp = mcp
        self.facts: list[object] = []
        """What `grants` saw besides grants."""
        self.scope = scope
        self.name = name
        self.body = body
        self.environments = environments

    def grants(self) -> list[Grant]:
        found: list[Grant] = []
        for toolset in self.body["tools"]:
            kind = toolset["type"].text
            if kind.startswith("agent_toolset"):
                found += self._builtin(toolset)
            elif kind == "mcp_toolset":
                found += self._server(toolset)
            elif kind == "custom":
                found.append(self._custom(toolset))
            elif kind:
                self.facts.append(Unresolved(toolset["type"].at, f"`{self.name}` has a toolset of unknown type"))
        return found

    def _builtin(self, toolset: Node) -> Iterator[Grant]:
        tools, configs = builtins("managed_agents"), _configs(toolset)
        if not tools.keys() <= configs.keys():
            self._check_default(toolset, Reason("managed-agents.builtin-default-on"))
        for name, listed in configs.items():
            if name not in tools and listed["enabled"].flag is not False:
                self.facts.append(UnmatchedGrant(listed["name"].at, self.name, name, tuple(tools)))
        for name, builtin in tools.items():
            config = configs.get(name)
            if config["enabled"].flag is False if config else not _on_by_default(toolset):
                continue
            grant = Grant.of(
                name,
                self.mcp.overridden(builtin.tool, name),
                config["name"].at if config else _default_at(toolset),
                unattended=_policy(toolset, config) != "always_ask",
                origin=GrantOrigin.NAMED if config else GrantOrigin.DEFAULT,
            )
            if config and grant.kind is ToolKind.WEB:
                self._check_hosts(grant, config)
                allowed, blocked = (
                    [host.text for host in config[key]] for key in ("allowed_domains", "blocked_domains")
                )
                grant = confine(grant, self.environments, allowed, blocked)
                yield grant if follows_results(config, self.body) else grant.without(Capability.EGRESS)
            else:
                yield confine(grant, self.environments)

    def _check_hosts(self, grant: Grant, config: Node) -> None:
        """`allowed_domains` and `blocked_domains` are the only host lists that the API has."""
        hosts = tuple(Host(host.text, host.at) for host in config["allowed_domains"] if host.text)
        for holder in (config, config["config"]):
            for key in (key for key in _HOST_KEYS if key in holder and not hosts):
                if holder is not config or key.endswith("_hosts"):
                    written = key if holder is config else f"config.{key}"
                    meant = key.replace("_hosts", "_domains")
                    reason = Reason("managed-agents.unknown-host-key", key=written, tool=grant.tool, meant=meant)
                    self.facts.append(IgnoredRestriction(holder.key_at(key), self.name, reason))
        if hosts and Capability.EGRESS in grant.capabilities:
            self.facts.append(HostAllowlist(self.name, hosts, subdomains=True))

    def _server(self, toolset: Node) -> Iterator[Grant]:
        reference, configs = toolset["mcp_server_name"], _configs(toolset)
        server = reference.text
        if not server:
            return
        urls = {each["name"].text: each["url"].text for each in self.body["mcp_servers"]}
        if server not in urls:
            self.facts.append(Dangling(reference.at, "MCP server", server, tuple(urls), self.name))
        self._check_default(toolset, Reason("managed-agents.server-default-on", server=server))

        def grants(pattern: str, at: Span, config: Node | None) -> list[Grant]:
            unattended = _policy(toolset, config) not in ("", "always_ask")
            return self.mcp.grants(self.scope, server, pattern, at, unattended=unattended, address=urls.get(server, ""))

        for name, config in configs.items():
            if config["enabled"].flag is not False:
                yield from grants(name, config["name"].at, config)
        if _on_by_default(toolset):
            listed = {f"mcp__{server}__{name}" for name in configs}
            for grant in grants("*", reference.at, None):
                if grant.tool not in listed:
                    yield grant._replace(excepted=tuple(sorted(listed)) if grant.tool.endswith("*") else ())

    def _custom(self, tool: Node) -> Grant:
        """The client runs it, and the docs say that policies do not apply."""
        name, description = tool["name"].text, Word(tool["description"].text, tool["description"].head)
        self.facts.append(ToolDefinition("", name, tool["name"].head, description, tool["input_schema"].plain()))
        classed = self.mcp.overridden(class_tool("", name)._replace(kind=ToolKind.FUNCTION), name)
        return Grant.of(name, classed, tool["name"].head, unattended=True)

    def _check_default(self, toolset: Node, reason: Reason) -> None:
        """A list that only switches tools on reads as an allowlist, and is none while the default is on."""
        configs = _configs(toolset).values()
        if not _on_by_default(toolset) or any(config["enabled"].flag is False for config in configs):
            return
        if any(config.mapping.keys() <= {"name", "enabled", "type"} for config in configs):
            self.facts.append(IgnoredRestriction(toolset.key_at("configs"), self.name, reason, _default_off(toolset)))


def _configs(toolset: Node) -> dict[str, Node]:
    return {config["name"].text: config for config in toolset["configs"] if config["name"].text}


def _on_by_default(toolset: Node) -> bool:
    return toolset["default_config"]["enabled"].flag is not False


def _default_at(toolset: Node) -> Span:
    enabled = toolset["default_config"]["enabled"]
    return enabled.at if enabled else toolset["type"].at


def _policy(toolset: Node, config: Node | None) -> str:
    own = config["permission_policy"]["type"].text if config else ""
    return own or toolset["default_config"]["permission_policy"]["type"].text


def _default_off(toolset: Node) -> tuple[Edit, ...]:
    """The edit that turns the default off, in YAML whose list says `enabled: true` of each tool."""
    default = toolset["default_config"]
    if not toolset.source.path.endswith((".yaml", ".yml", ".md")) or not all(
        c["enabled"].flag for c in toolset["configs"]
    ):
        return ()
    if default["enabled"]:
        return (Edit(default["enabled"].at, "false"),) if default["enabled"].flag else ()
    if default and not default.mapping:
        return ()
    holder, entry = (default, "enabled: false") if default else (toolset, "default_config: {enabled: false}")
    before = next(iter(default.keys.values())) if default else toolset.keys["configs"]
    separator = ", " if holder.source.text[holder.start] == "{" else "\n" + " " * (before.at.column - 1)
    return (Edit(holder.source.span(before.start, before.start), entry + separator),)
