"""Gemini CLI's subagents. One mistake in the frontmatter and the file is not loaded."""

import re
from collections.abc import Iterator

from agentlint.knowledge import load
from agentlint.model.agents import Scope
from agentlint.model.facts import Reason, Rejected, Unresolved
from agentlint.model.grants import Grant, ToolKind
from agentlint.model.text import Document
from agentlint.platforms.clients.files import Definition, stem
from agentlint.platforms.clients.grants import Granter
from agentlint.platforms.clients.policy import MCP
from agentlint.platforms.clients.project import approvals, subagent
from agentlint.platforms.gemini.permissions import tool_of, trusted, with_servers
from agentlint.platforms.interface import FileType
from agentlint.platforms.mcp.servers import read_servers
from agentlint.syntax.frontmatter import parse_markdown
from agentlint.syntax.node import Node
from agentlint.syntax.source import Source, Span


def _read(source: Source, scope: Scope) -> Iterator[object]:
    if stem(source).startswith("_") or stem(source).lower() == "readme":
        return
    markdown = parse_markdown(source, fence_ends_anywhere=False)
    if markdown.error:
        raise markdown.error
    fields = markdown.fields
    yield Document(fields)
    if fields["kind"].text == "remote" or fields["agent_card_url"] or fields["agent_card_json"]:
        yield Unresolved(markdown.name_at, "the tools of a remote agent")
    elif rejected := next(_mistakes(fields, markdown.name_at), None):
        yield rejected
    else:
        yield Definition(fields["name"].text, markdown.name_at, fields, markdown.body)
        yield from read_servers(scope, fields["mcp_servers"])


FILE_TYPE = FileType(
    "Gemini agent", (".gemini/agents/*.md",), _read, Reason("client.agent-skipped", client="Gemini CLI")
)


def _mistakes(fields: Node, at: Span) -> Iterator[Rejected]:
    known, tools = load("gemini"), fields["tools"]
    if missing := tuple(key for key in ("name", "description") if not fields[key].text):
        yield Rejected(at, Reason("client.agent-lacks", client="Gemini CLI", keys=missing))
    if not re.fullmatch(r"[a-z0-9_-]+", fields["name"].text):
        yield Rejected(at, Reason("gemini.agent-name"))
    if unknown := tuple(key for key in fields.mapping if key not in known["agent_keys"]):
        yield Rejected(fields.key_at(unknown[0]), Reason("gemini.agent-keys", keys=unknown))
    if tools and not isinstance(tools.value, list):
        yield Rejected(tools.head, Reason("gemini.agent-tools"))
    for tool in tools:
        if not tool_of(tool.text) and not re.fullmatch(known["other_tools"], tool.text):
            yield Rejected(tool.head, Reason("gemini.agent-tool", tool=tool.text))


def link(definition: Definition, session: Granter) -> Iterator[object]:
    _, at, fields, _ = definition
    granter, own = session, fields["mcp_servers"]
    if own.mapping:
        offered = {name: tools for name, tools in session.policy.offered.items() if name not in own}
        policy = session.policy._replace(rules=[*trusted(own), *session.policy.rules], offered=offered)
        granter = Granter(with_servers(policy, own, "include_tools", "exclude_tools"), session.catalog, session.scope)
        yield from approvals(granter)
    inherits = not fields["tools"] or any(tool.text == "*" for tool in fields["tools"])
    grants = granter.everything(at) if inherits else [g for tool in fields["tools"] for g in _named(tool, granter)]
    grants = [grant for grant in grants if grant.kind is not ToolKind.DELEGATION]
    agent = subagent(definition, granter.scope, grants, listed=not inherits)
    agent.inherits_all = inherits
    yield agent


def _named(entry: Node, granter: Granter) -> list[Grant]:
    tool, pattern = tool_of(entry.text, list(granter.catalog.servers(granter.scope))) or ("", "")
    if tool == MCP:
        server, _, name = pattern.partition(":")
        return granter.mcp(server, name or "*", entry.at)
    return granter.builtin(entry.text, entry.at) if tool else []
