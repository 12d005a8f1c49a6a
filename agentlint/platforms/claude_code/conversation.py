"""The main conversation, and the skills that pre-approve tools in it."""

import posixpath
from collections.abc import Iterator
from functools import cached_property

from agentlint.knowledge.builtins import builtins
from agentlint.model.agents import Agent, Edge, EdgeKind, Guard, StartGate
from agentlint.model.components import Component, Root
from agentlint.model.grants import Grant
from agentlint.model.servers import Server
from agentlint.platforms.claude_code.entries import Entry, tool_entries
from agentlint.platforms.claude_code.grants import Granter, Toolset
from agentlint.platforms.claude_code.permissions import governing
from agentlint.platforms.claude_code.skills import start_gate
from agentlint.syntax.source import Span


class Conversation:
    """The conversation that a person has in one project, or with one plugin installed."""

    def __init__(self, root: Root, granter: Granter, servers: list[Server], agents: list[Agent]) -> None:
        self.scope = root.scope
        self.granter = granter
        self.servers = servers
        self.subagents = [agent for agent in agents if not agent.main_thread]
        self.stand_in = next((agent for agent in agents if agent.main_thread), None)
        """The agent that the `agent` setting puts in its place."""
        places = [
            *(file.key_at("permissions") for file in root.settings if "permissions" in file),
            *(file.head for file in root.settings),
            *(server.at for server in servers),
        ]
        self.at = places[0] if places and root.sets_permissions else None
        """None where no config shapes it."""

    @cached_property
    def grants(self) -> list[Grant]:
        if self.stand_in:
            return self.stand_in.grants
        toolset = Toolset(self.at or Span(self.scope.path), None, main_thread=True)
        held = [
            grant._replace(at=grant.approval.at) if grant.approval else grant for grant in self.granter.grants(toolset)
        ]
        approved = {grant.tool for grant in held}
        for server in self.servers if self.at else ():
            served = self.granter.mcp_tool(toolset, server.name, "*", server.at)
            held += (grant for grant in served if grant.tool not in approved)
        return held

    @cached_property
    def agent(self) -> Agent | None:
        if self.stand_in or self.at is None:
            return self.stand_in
        agent_id = f"{posixpath.join(self.scope.path, '.claude')}::main conversation"
        return self._node(agent_id, "main conversation", self.at, self.grants)

    def declared(self) -> Iterator[Agent | Edge]:
        """The main conversation, with an edge to each subagent that it can start."""
        if self.agent is None or self.stand_in:
            return
        yield self.agent
        permissions, tool = self.granter.permissions, builtins("claude_code")["Agent"]
        refused, asked = (
            {rule.specifier for rule in governing(each, tool)} for each in (permissions.deny, permissions.ask)
        )
        grant = next((grant for grant in self.grants if grant.tool == tool.name), None)
        for subagent in self.subagents:
            if grant and subagent.name not in refused:
                guards = frozenset(() if grant.unattended and subagent.name not in asked else {Guard.PERSON})
                yield Edge(EdgeKind.DELEGATES, self.agent.id, subagent.id, subagent.at, guards, may_loop=True)

    def with_skill(self, agent_id: str, skill: Component) -> Iterator[Agent | Edge]:
        """The conversation while a skill runs. Its own grants are reading, and what `allowed-tools` approves."""
        fields, at = skill.markdown.fields, skill.markdown.name_at
        refused = tool_entries(fields["disallowed-tools"])
        gone = {entry.tool for entry in refused if entry.is_bare}
        ambient = [grant for grant in self.grants if grant.tool not in gone] if gone else self.grants
        reading = [grant._replace(at=at) for grant in ambient if grant.tool == "Read"]
        agent = self._node(
            agent_id, skill.name, at, reading + self._approved(tool_entries(fields["allowed-tools"]), refused)
        )
        agent.scope = skill.scope
        agent.ambient, agent.start_gate = ambient, start_gate(skill, self.granter.permissions)
        yield agent
        if self.agent and agent.start_gate is not StartGate.USER_ONLY:
            guards = frozenset({Guard.PERSON} if agent.start_gate is StartGate.ASKED else ())
            yield Edge(EdgeKind.HANDS_OFF, self.agent.id, agent.id, at, guards, may_loop=True)

    def _approved(self, allowed: list[Entry], refused: list[Entry]) -> list[Grant]:
        tools, around = builtins("claude_code"), self.granter.permissions
        asking = {each.tool: each for each in allowed if each.mcp or (each.tool in tools and tools[each.tool].asks)}
        if not asking:
            return []
        sandbox = around.sandbox and around.sandbox._replace(approval=None)
        permissions = around._replace(allow=allowed, deny=[*around.deny, *refused], mode=None, sandbox=sandbox)
        toolset = Toolset(allowed[0].node.at, list(asking.values()), main_thread=True)
        return [
            grant._replace(at=grant.approval.at)
            for grant in Granter(self.granter.mcp, self.scope, permissions).grants(toolset)
            if grant.approval
        ]

    def _node(self, agent_id: str, name: str, at: Span, grants: list[Grant]) -> Agent:
        return Agent(
            agent_id, name, at, "Claude Code", self.scope, grants, main_thread=True, driven=True, conversation=True
        )
