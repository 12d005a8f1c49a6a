"""Claude Code's agents as nodes of the graph."""

from agentlint.knowledge import load
from agentlint.knowledge.builtins import builtins
from agentlint.link.claude_code.names import check_references
from agentlint.loader import Loader
from agentlint.model.agents import Agent, Edge, EdgeKind, Guard, Prompt, StockAgent
from agentlint.model.components import Component, ComponentKind, Root
from agentlint.model.facts import Unresolved
from agentlint.model.grants import NOTHING, Grant, GrantOrigin, ToolKind
from agentlint.platforms.claude_code.entries import Entry, tool_entries
from agentlint.platforms.claude_code.grants import Granter, Toolset
from agentlint.platforms.claude_code.ignored import check_agent
from agentlint.platforms.claude_code.permissions import Permissions, setting
from agentlint.platforms.mcp.catalog import ToolCatalog
from agentlint.syntax.node import Node


def link_agents(loader: Loader) -> None:
    managed = {agent.at.path for agent in loader.model.all(Agent)}  # A roster names these, so they are not ours.
    by_scope: dict[str, list[Component]] = {}
    for component in loader.model.all(Component):
        if component.markdown.body.source.path not in managed:
            by_scope.setdefault(component.scope.hub, []).append(component)
    mcp, taken = loader.catalog(), set[str]()
    for root in loader.model.all(Root):
        components = by_scope.get(root.scope.hub, [])
        check_references(loader, root, components, mcp.servers(root.scope))
        _ScopeLinker(loader, root, mcp, taken).load([each for each in components if each.kind is ComponentKind.AGENT])


class _ScopeLinker:
    """The agents of one plugin or project."""

    def __init__(self, loader: Loader, root: Root, mcp: ToolCatalog, taken_ids: set[str]) -> None:
        self.loader = loader
        self.scope = root.scope
        self.root = root
        self.mcp = mcp
        self.taken_ids = taken_ids
        obeyed = root.settings if root.sets_permissions else ()
        self.permissions = Permissions.of(obeyed)
        self.granter = Granter(mcp, root.scope, self.permissions)
        main = setting(root.settings, "agent")
        self.main = main.text.rpartition(":")[2] if main else None
        depth = setting(obeyed, "env", "CLAUDE_CODE_MAX_SUBAGENT_SPAWN_DEPTH")
        self.nesting = depth is None or str(depth.value) != "1"

    def load(self, components: list[Component]) -> None:
        agents = [self._agent(component) for component in components]
        by_name = {agent.name: agent for agent, _ in agents}
        refused = {rule.specifier for rule in self.permissions.deny if _delegates(rule)}
        stock = load("claude_code")["all_tools_agent"]
        if agents and stock not in refused:
            self.loader.model.add(StockAgent(self.scope, stock))
        for agent, toolset in agents:
            self.loader.model.add(agent)
            if agent.main_thread or self.nesting:
                self._connect(agent, toolset, by_name)

    def _agent(self, component: Component) -> tuple[Agent, Toolset]:
        fields, body = component.markdown.fields, component.markdown.body
        path = self.loader.current_file = body.source.path
        at = component.markdown.name_at
        entries = tool_entries(fields["tools"])
        # Whether an empty or mistyped value means no tools is unconfirmed, so only `[]` is taken to.
        inherits = any(entry.tool == "*" for entry in entries) or not (entries or fields["tools"].value == [])
        disallowed = tool_entries(fields["disallowedTools"])
        toolset = Toolset(at, None if inherits else entries, disallowed, main_thread=component.name == self.main)
        permissions = self.permissions
        if self.root.sets_permissions:
            permissions = permissions.in_mode(fields["permissionMode"])
        granter = self.granter if permissions is self.permissions else Granter(self.mcp, self.scope, permissions)
        grants = granter.grants(toolset)
        tools = builtins("claude_code")
        agent = Agent(
            id=f"{path}::{self.scope.kind} {self.scope.path}" if path in self.taken_ids else path,
            name=component.name,
            at=at,
            platform="Claude Code",
            scope=self.scope,
            grants=grants + _memory_grants(granter, fields["memory"], grants, disallowed),
            prompts=[Prompt(body.text, body.at)],
            inherits_all=inherits,
            denied=NOTHING.union(*(tools[entry.tool].tool.capabilities for entry in disallowed if entry.tool in tools)),
            main_thread=toolset.main_thread,
        )
        self.taken_ids.add(path)
        self.loader.model.add(*check_agent(self.root, component, toolset, granter))
        return agent, toolset

    def _connect(self, agent: Agent, toolset: Toolset, by_name: dict[str, Agent]) -> None:
        grant = next((grant for grant in agent.grants if grant.kind is ToolKind.DELEGATION), None)
        if grant is None:
            return
        gate = frozenset(() if grant.unattended else {Guard.PERSON})
        entries = [entry for entry in toolset.listed or () if _delegates(entry)]
        is_open = not (agent.main_thread and entries) or any(entry.is_bare for entry in entries)
        for entry in entries:
            for name in filter(None, (part.strip() for part in (entry.specifier or "").split(","))):
                if target := by_name.get(name.rpartition(":")[2]):
                    guards = gate if is_open else gate | {Guard.ALLOWLIST}
                    self.loader.model.add(Edge(EdgeKind.DELEGATES, agent.id, target.id, entry.node.at, guards))
                elif name == load("claude_code")["all_tools_agent"]:
                    is_open = True
                elif not is_open and name not in load("claude_code")["builtin_agents"]:
                    self.loader.model.add(Unresolved(entry.node.at, f"the agent `{name}` is defined elsewhere"))
        if is_open:
            self.loader.model.add(Edge(EdgeKind.DELEGATES, agent.id, self.scope.hub, grant.at, gate, may_loop=True))


def _memory_grants(granter: Granter, memory: Node, held: list[Grant], disallowed: list[Entry]) -> list[Grant]:
    """The tools that `memory` adds. Whether they yield to `disallowedTools` is unconfirmed."""
    if memory.text not in ("user", "project", "local"):
        return []
    names = [name for name in load("claude_code")["memory_tools"] if all(grant.tool != name for grant in held)]
    added = granter.grants(Toolset(memory.at, [Entry(name, None, memory) for name in names]))
    refused, doubt = (
        {entry.tool for entry in disallowed},
        "Assumed that `memory` adds its tools despite `disallowedTools`.",
    )
    return [
        grant._replace(origin=GrantOrigin.DEFAULT, assumed=doubt if grant.tool in refused else None) for grant in added
    ]


def _delegates(entry: Entry) -> bool:
    builtin = builtins("claude_code").get(entry.tool)
    return builtin is not None and builtin.tool.kind is ToolKind.DELEGATION
