"""Copilot's agents as nodes of the graph."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from agentlint.knowledge import load
from agentlint.model.agents import Agent, Edge, EdgeKind, Guard, Prompt, Scope
from agentlint.model.facts import IgnoredRestriction, Reason, Rejected, Unreadable, Unresolved
from agentlint.model.grants import ToolKind
from agentlint.model.servers import Server
from agentlint.model.store import Model
from agentlint.model.text import Document
from agentlint.platforms.clients.grants import Granter
from agentlint.platforms.clients.hooks import read_hooks
from agentlint.platforms.interface import FileType
from agentlint.platforms.mcp.servers import read_server
from agentlint.platforms.vscode.tools import AgentTools, entries
from agentlint.syntax.frontmatter import Markdown, parse_markdown
from agentlint.syntax.node import Node
from agentlint.syntax.source import Source

_SCOPE = "Copilot"


class Profile(NamedTuple):
    """One agent's file."""

    stem: str
    markdown: Markdown
    addresses: dict[str, str]
    """Those of its own servers."""


def _read(source: Source, workspace: Scope) -> Iterator[object]:
    scope = workspace._replace(name=_SCOPE)
    stem = re.sub(r"(\.agent|\.chatmode)?\.md$", "", source.path.rpartition("/")[2])
    if source.path.lower().endswith("/agents/readme.md"):
        return
    markdown = parse_markdown(source, fence_ends_anywhere=False)
    fields, servers = markdown.fields, markdown.fields["mcp-servers"]
    if markdown.error:
        yield Unreadable.of(markdown.error, Reason("copilot.broken-agent"))
    declared = [
        fact for name, entry in servers.mapping.items() for fact in read_server(scope, servers.keys[name], entry)
    ]
    yield from (Document(servers), *declared)
    yield Profile(stem, markdown, {each.name: each.address for each in declared if isinstance(each, Server)})
    if not isinstance(fields["tools"].value, list | str | None):
        yield Rejected(fields["tools"].head, Reason("copilot.tools-type"))
    for key in load("copilot")["foreign_keys"]:
        if _inherits(fields) and key in fields:
            yield IgnoredRestriction(
                fields.key_at(key), fields["name"].text or stem, Reason("copilot.foreign-key", key=key)
            )
    yield from read_hooks("vscode", fields["hooks"], scope, fields["name"].text or stem)


_GLOBS = (
    ".github/agents/*.md",
    ".github/chatmodes/*.md",
    ".github/**/*.agent.md",
    "agents/**/*.agent.md",
    "*.agent.md",
)
FILE_TYPE = FileType("Copilot agent", _GLOBS, _read)


def link(declarations: Model, editor: Granter) -> Iterator[object]:
    agents, scope = [], editor.scope._replace(name=_SCOPE)
    for profile in sorted(declarations.all(Profile), key=lambda each: each.markdown.body.source.path):
        tools = AgentTools(editor, scope, profile.markdown.fields, profile.addresses)
        agents.append((profile, _agent(profile, tools)))
        yield from tools.unknown
    names = {profile.stem.lower(): agent for profile, agent in agents} | {
        agent.name.lower(): agent for _, agent in agents
    }
    for profile, agent in agents:
        yield agent
        yield from _edges(agent, profile.markdown.fields, names)


def _inherits(fields: Node) -> bool:
    listed = entries(fields["tools"])
    return any(entry.text == "*" for entry in listed) or not (listed or fields["tools"].value == [])


def _agent(profile: Profile, tools: AgentTools) -> Agent:
    fields, body, at = profile.markdown.fields, profile.markdown.body, profile.markdown.name_at
    inherits, hidden = _inherits(fields), fields["disable-model-invocation"].flag
    return Agent(
        id=body.source.path,
        name=fields["name"].text or profile.stem,
        at=at,
        platform="GitHub Copilot",
        scope=tools.scope,
        grants=tools.inherited(at)
        if inherits
        else [g for entry in entries(fields["tools"]) for g in tools.named(entry)],
        prompts=[Prompt(body.text, body.at)],
        inherits_all=inherits,
        main_thread=fields["infer"].flag is False if hidden is None else hidden,
        driven=True,
    )


def _edges(agent: Agent, fields: Node, names: dict[str, Agent]) -> Iterator[Edge | Unresolved]:
    """A person starts each handoff, and subagents do not nest by default, so neither forms a `cycle`."""
    in_editor = fields["target"].text != "github-copilot"
    links = [(EdgeKind.HANDS_OFF, each["agent"], Guard.PERSON) for each in fields["handoffs"] if in_editor]
    if grant := next((grant for grant in agent.grants if grant.kind is ToolKind.DELEGATION), None):
        listed = entries(fields["agents"])
        if in_editor and fields["agents"].value is not None and all(each.text != "*" for each in listed):
            links += [(EdgeKind.DELEGATES, each, Guard.ALLOWLIST) for each in listed]
        else:
            yield Edge(EdgeKind.DELEGATES, agent.id, agent.scope.hub, grant.at, may_loop=True)
    for kind, name, guard in links:
        if target := names.get(name.text.lower()):
            yield Edge(kind, agent.id, target.id, name.at, frozenset({guard}), may_loop=True)
        elif name.text and name.text.lower() not in load("copilot")["builtin_agents"]:
            yield Unresolved(name.at, f"the agent `{name.text}` is defined elsewhere", detail=True)
