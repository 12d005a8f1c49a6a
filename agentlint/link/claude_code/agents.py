"""Claude Code's agents as nodes of the graph."""

import posixpath

from agentlint.knowledge import load
from agentlint.knowledge.builtins import builtins
from agentlint.link.claude_code.names import check_references
from agentlint.loader import Loader
from agentlint.model.agents import Agent, Edge, EdgeKind, Guard, Prompt, Scope, ScopeKind, StockAgent
from agentlint.model.components import Component, ComponentKind, Root, Session
from agentlint.model.facts import Unresolved
from agentlint.model.grants import NOTHING, Grant, GrantOrigin, ToolKind
from agentlint.model.servers import Server, ServerAlias
from agentlint.platforms.claude_code.conversation import Conversation
from agentlint.platforms.claude_code.entries import Entry, tool_entries
from agentlint.platforms.claude_code.grants import Granter, Toolset, plugin_servers
from agentlint.platforms.claude_code.ignored import check_agent
from agentlint.platforms.claude_code.permissions import Permissions, setting, starts_in_auto
from agentlint.platforms.claude_code.setting_types import obeyed
from agentlint.platforms.mcp.catalog import ToolCatalog
from agentlint.syntax.node import Node


def link_agents(loader: Loader) -> None:
    managed = {agent.at.path for agent in loader.model.all(Agent)}  # A roster names these, so they are not ours.
    by_scope: dict[str, list[Component]] = {}
    for component in loader.model.all(Component):
        if component.markdown.body.source.path not in managed:
            by_scope.setdefault(component.scope.hub, []).append(component)
    session = next(iter(loader.model.all(Session)), None)
    shared = _share_servers(loader, session) if session else []
    servers: dict[str, list[Server]] = {}
    for server in loader.model.all(Server):
        servers.setdefault(server.at.path, []).append(server)
    mcp, taken = loader.catalog(), set[str]()
    members: dict[Scope, _ScopeLinker] = {}
    for root in loader.model.all(Root):
        components = by_scope.get(root.scope.hub, [])
        check_references(loader, root, components, mcp.servers(root.scope))
        linker = _ScopeLinker(loader, root, mcp, taken)
        if session and root.scope in session.members:
            members[root.scope] = linker
            continue
        declared = servers.get(posixpath.join(root.scope.path, ".mcp.json"), [])
        agents = linker.load_agents(components, [root.scope])
        linker.load_conversation(components, [each for each in declared if each.scope == root.scope], agents)
    if session:
        loaded = _unshadowed([each for scope in session.members for each in by_scope.get(scope.hub, ())])
        callable_scopes = list(dict.fromkeys(each.scope for each in loaded if each.kind is ComponentKind.AGENT))
        agents = [
            agent
            for scope, linker in members.items()
            for agent in linker.load_agents([each for each in loaded if each.scope == scope], callable_scopes)
        ]
        members[session.project].load_conversation(loaded, shared, agents)


def _share_servers(loader: Loader, session: Session) -> list[Server]:
    """Every server of a session serves all its agents. Each is given under the name that its tools carry."""
    held: dict[str, Server] = {}
    inline = {each.markdown.body.source.path for each in loader.model.all(Component)}
    for scope in session.servers_from:
        own = {
            each.name: each for each in loader.model.all(Server) if each.scope == scope and each.at.path not in inline
        }
        held |= {alias: own[name] for alias, name in plugin_servers(scope, own).items()} or own
    for name, server in held.items():
        loader.model.add(*(ServerAlias(scope, name, server.scope, server.name) for scope in session.members))
    return [server._replace(name=name) for name, server in held.items()]


def _unshadowed(components: list[Component]) -> list[Component]:
    """Of two with one name, the project's agent is loaded, and the user's skill. A plugin's have names of their own."""
    names = {(each.scope.kind, each.kind is ComponentKind.AGENT, each.name) for each in components}
    winners = {(ScopeKind.USER, True): ScopeKind.PROJECT, (ScopeKind.PROJECT, False): ScopeKind.USER}
    return [
        each
        for each in components
        if (winners.get((each.scope.kind, is_agent := each.kind is ComponentKind.AGENT)), is_agent, each.name)
        not in names
    ]


class _ScopeLinker:
    """The agents of one plugin or project."""

    def __init__(self, loader: Loader, root: Root, mcp: ToolCatalog, taken_ids: set[str]) -> None:
        self.loader = loader
        self.scope = root.scope
        self.root = root
        self.mcp = mcp
        self.taken_ids = taken_ids
        settings = obeyed(root)
        self.permissions = Permissions.of(settings)._replace(auto=starts_in_auto(settings))
        self.granter = Granter(mcp, root.scope, self.permissions)
        main = setting(settings if root.sets_permissions else [*root.settings, *settings], "agent")
        self.main = main.text.rpartition(":")[2] if main else None
        depth = setting(settings, "env", "CLAUDE_CODE_MAX_SUBAGENT_SPAWN_DEPTH")
        self.nesting = depth is None or str(depth.value) != "1"

    def load_agents(self, components: list[Component], callable_scopes: list[Scope]) -> list[Agent]:
        """Open delegation reaches the agents of `callable_scopes`."""
        agents = [self._agent(each) for each in components if each.kind is ComponentKind.AGENT]
        by_name = {agent.name: agent for agent, _ in agents}
        refused = {rule.specifier for rule in self.permissions.deny if _delegates(rule)}
        stock = load("claude_code")["all_tools_agent"]
        if agents and stock not in refused:
            self.loader.model.add(StockAgent(self.scope, stock))
        for agent, toolset in agents:
            self.loader.model.add(agent)
            if agent.main_thread or self.nesting:
                self._connect(agent, toolset, by_name, callable_scopes)
        return [agent for agent, _ in agents]

    def load_conversation(self, components: list[Component], servers: list[Server], agents: list[Agent]) -> None:
        """The main conversation, which holds `servers` and can start `agents`, and the skills among `components`."""
        root = self.root._replace(settings=self.root.session or self.root.settings)
        conversation = Conversation(root, self.granter, servers, agents)
        self.loader.model.add(*conversation.declared())
        for skill in components:
            if skill.kind is not ComponentKind.AGENT and skill.markdown.fields["allowed-tools"].value:
                self.loader.model.add(*conversation.with_skill(self._id(skill), skill))

    def _id(self, component: Component) -> str:
        """Its path, unless two scopes load the file or a manifest holds several commands."""
        path = self.loader.current_file = component.markdown.body.source.path
        names = (path, f"{path}::{self.scope.kind} {self.scope.path}", f"{path}::{self.scope.name}:{component.name}")
        found = next((each for each in names if each not in self.taken_ids), names[-1])
        self.taken_ids.add(found)
        return found

    def _agent(self, component: Component) -> tuple[Agent, Toolset]:
        fields, body = component.markdown.fields, component.markdown.body
        agent_id = self._id(component)
        at = component.markdown.name_at
        entries = tool_entries(fields["tools"])
        # An empty value gives no tools. What a mistyped one gives is unconfirmed, so it is taken to give all.
        is_empty = "tools" in fields and fields["tools"].value in (None, "", [])
        inherits = any(entry.tool == "*" for entry in entries) or not (entries or is_empty)
        disallowed = tool_entries(fields["disallowedTools"])
        toolset = Toolset(at, None if inherits else entries, disallowed, main_thread=component.name == self.main)
        permissions = self.permissions
        if self.root.sets_permissions:
            permissions = permissions.in_mode(fields["permissionMode"])
        granter = self.granter if permissions is self.permissions else Granter(self.mcp, self.scope, permissions)
        grants = granter.grants(toolset)
        tools = builtins("claude_code")
        agent = Agent(
            id=agent_id,
            name=component.name,
            at=at,
            platform="Claude Code",
            scope=self.scope,
            grants=grants + _memory_grants(granter, fields["memory"], grants, disallowed),
            prompts=[Prompt(body.text, body.at)],
            inherits_all=inherits,
            denied=NOTHING.union(*(tools[entry.tool].tool.capabilities for entry in disallowed if entry.tool in tools)),
            main_thread=toolset.main_thread,
            subagent=not toolset.main_thread,
            driven=toolset.main_thread,
        )
        self.loader.model.add(*check_agent(self.root, component, toolset, granter))
        return agent, toolset

    def _connect(self, agent: Agent, toolset: Toolset, by_name: dict[str, Agent], scopes: list[Scope]) -> None:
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
                    self.loader.model.add(
                        Unresolved(entry.node.at, f"the agent `{name}` is defined elsewhere", detail=True)
                    )
        for scope in scopes if is_open else ():
            self.loader.model.add(Edge(EdgeKind.DELEGATES, agent.id, scope.hub, grant.at, gate, may_loop=True))


def _memory_grants(granter: Granter, memory: Node, held: list[Grant], disallowed: list[Entry]) -> list[Grant]:
    """The tools that `memory` adds, unless `disallowedTools` names them."""
    if memory.text not in ("user", "project", "local"):
        return []
    names = [name for name in load("claude_code")["memory_tools"] if all(grant.tool != name for grant in held)]
    added = granter.grants(Toolset(memory.at, [Entry(name, None, memory) for name in names], disallowed))
    return [grant._replace(origin=GrantOrigin.DEFAULT) for grant in added]


def _delegates(entry: Entry) -> bool:
    builtin = builtins("claude_code").get(entry.tool)
    return builtin is not None and builtin.tool.kind is ToolKind.DELEGATION
