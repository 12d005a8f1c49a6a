"""Copilot's agents as nodes of the graph."""

import re
from typing import NamedTuple

from agentlint.knowledge import load
from agentlint.loader import Loader
from agentlint.model.agents import Agent, Edge, EdgeKind, Guard, Prompt, Scope
from agentlint.model.facts import IgnoredRestriction, Rejected, ServerAddress, Unresolved
from agentlint.model.grants import ToolKind
from agentlint.model.surface import Document
from agentlint.platforms.copilot.tools import Granter, entries
from agentlint.platforms.mcp.catalog import ToolCatalog
from agentlint.platforms.mcp.servers import declare
from agentlint.syntax.frontmatter import parse_markdown
from agentlint.syntax.node import Node

_KIND = "Copilot agent"


class _Profile(NamedTuple):
    agent: Agent
    stem: str
    fields: Node


def load_agents(loader: Loader, by_scope: dict[Scope, list[str]]) -> None:
    mcp = ToolCatalog(loader)
    by_workspace: dict[Scope, dict[str, str]] = {}
    for each in loader.model.all(ServerAddress):
        by_workspace.setdefault(each.scope, {})[each.server] = each.address
    for scope, paths in by_scope.items():
        addresses = by_workspace.get(scope._replace(name="VS Code"), {})
        profiles = [profile for path in paths if (profile := _read(mcp, scope, path, addresses))]
        names = {each.stem.lower(): each.agent for each in profiles}
        names |= {each.agent.name.lower(): each.agent for each in profiles}
        for profile in profiles:
            loader.model.add(profile.agent)
            _connect(loader, profile, names)


def _read(mcp: ToolCatalog, scope: Scope, path: str, workspace_servers: dict[str, str]) -> _Profile | None:
    loader = mcp.loader
    source = loader.read(path, _KIND)
    if source is None:
        return None
    markdown = parse_markdown(source, fence_ends_anywhere=False)
    fields, body = markdown.fields, markdown.body
    if markdown.error:
        loader.unreadable(markdown.error, _KIND, "Copilot may skip the agent, or load it with every tool.")
    stem = re.sub(r"(\.agent|\.chatmode)?\.md$", "", path.rpartition("/")[2])
    at = fields["name"].head if fields["name"] else source.span(0, len(source.lines[0]))
    granter = Granter(mcp, scope, fields, workspace_servers | _declare_servers(loader, scope, fields))
    listed = entries(fields["tools"])
    inherits = any(entry.text == "*" for entry in listed) or not (listed or fields["tools"].value == [])
    hidden = fields["disable-model-invocation"].flag
    agent = Agent(
        id=path,
        name=fields["name"].text or stem,
        at=at,
        platform="GitHub Copilot",
        scope=scope,
        grants=granter.inherited(at) if inherits else [grant for entry in listed for grant in granter.named(entry)],
        prompts=[Prompt(body.text, body.at)],
        inherits_all=inherits,
        main_thread=fields["infer"].flag is False if hidden is None else hidden,
    )
    _check(loader, agent, fields)
    return _Profile(agent, stem, fields)


def _declare_servers(loader: Loader, scope: Scope, fields: Node) -> dict[str, str]:
    """Record the agent's own servers for the supply-chain rules, and give their addresses."""
    servers = fields["mcp-servers"]
    if not servers.mapping:
        return {}
    loader.model.add(Document(servers))
    declared = loader.model.all(ServerAddress)
    before = len(declared)
    for name, entry in servers.mapping.items():
        declare(loader, scope, servers.keys[name], entry)
    return {each.server: each.address for each in declared[before:]}


def _check(loader: Loader, agent: Agent, fields: Node) -> None:
    if not isinstance(fields["tools"].value, list | str | None):
        problem = "`tools` must be a list or a comma-separated string, so Copilot may give the agent every tool."
        loader.model.add(Rejected(fields["tools"].head, problem, "List the tools' names."))
    for key in load("copilot")["foreign_keys"]:
        if agent.inherits_all and key in fields:
            problem = f"`{key}` is not a key of Copilot's agents, so the agent gets every tool."
            fix = "List the tools that it needs under `tools`."
            loader.model.add(IgnoredRestriction(fields.key_at(key), agent.name, problem, fix))
    if fields["hooks"]:
        loader.model.add(Unresolved(fields.key_at("hooks"), "the hooks of a Copilot agent are not analysed"))


def _connect(loader: Loader, profile: _Profile, names: dict[str, Agent]) -> None:
    """A person starts each handoff, and subagents do not nest by default, so neither forms a `cycle`."""
    agent, _, fields = profile
    in_editor = fields["target"].text != "github-copilot"
    links = [(EdgeKind.HANDS_OFF, each["agent"], Guard.PERSON) for each in fields["handoffs"] if in_editor]
    if grant := next((grant for grant in agent.grants if grant.kind is ToolKind.DELEGATION), None):
        listed = entries(fields["agents"])
        if in_editor and fields["agents"].value is not None and all(each.text != "*" for each in listed):
            links += [(EdgeKind.DELEGATES, each, Guard.ALLOWLIST) for each in listed]
        else:
            loader.model.add(Edge(EdgeKind.DELEGATES, agent.id, agent.scope.hub, grant.at, may_loop=True))
    for kind, name, guard in links:
        if target := names.get(name.text.lower()):
            loader.model.add(Edge(kind, agent.id, target.id, name.at, frozenset({guard}), may_loop=True))
        elif name.text and name.text.lower() not in load("copilot")["builtin_agents"]:
            loader.model.add(Unresolved(name.at, f"the agent `{name.text}` is defined elsewhere"))
