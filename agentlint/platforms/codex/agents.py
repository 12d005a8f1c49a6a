"""Codex's subagents. They have no tool list, and run with the permissions of the session that starts them."""

import posixpath
from collections.abc import Iterator

from agentlint.model.agents import Scope
from agentlint.model.facts import IgnoredRestriction, Reason, Rejected
from agentlint.model.store import Model
from agentlint.model.text import Document
from agentlint.platforms.clients.files import Definition, stem
from agentlint.platforms.clients.grants import Granter
from agentlint.platforms.clients.project import subagent
from agentlint.platforms.interface import FileType
from agentlint.syntax.node import Node
from agentlint.syntax.source import Source
from agentlint.syntax.toml import parse_toml

_SANDBOXES = ["read-only", "workspace-write", "danger-full-access"]
_REQUIRED = ("name", "description", "developer_instructions")


def _read(source: Source, scope: Scope) -> Iterator[object]:
    fields = parse_toml(source)
    at = fields["name"].head if fields["name"] else source.span(0, len(source.lines[0]))
    yield Document(fields)
    yield Definition(fields["name"].text or stem(source), at, fields, fields["developer_instructions"])


FILE_TYPE = FileType("Codex agent", (".codex/agents/**/*.toml",), _read, Reason("client.agent-skipped", client="Codex"))


def link(declarations: Model, config: Node, granter: Granter) -> Iterator[object]:
    roles = {posixpath.basename(role["config_file"].text) for role in config["agents"].mapping.values()}
    for definition in declarations.all(Definition):
        missing = tuple(key for key in _REQUIRED if not definition.fields[key].text)
        if missing and posixpath.basename(definition.at.path) not in roles:
            yield Rejected(definition.at, Reason("client.agent-lacks", client="Codex", keys=missing))
        else:
            yield subagent(definition, granter.scope, granter.everything(definition.at))
            yield from _ignored(definition, config["sandbox_mode"].text or "workspace-write")


def _ignored(definition: Definition, session: str) -> Iterator[IgnoredRestriction]:
    name, _, fields, _ = definition
    mode = fields["sandbox_mode"]
    if mode.text in _SANDBOXES and session in _SANDBOXES and mode.text != session:
        stricter = _SANDBOXES.index(mode.text) < _SANDBOXES.index(session)
        key = "codex.agent-sandbox" if stricter else "codex.agent-wider-sandbox"
        yield IgnoredRestriction(mode.at, name, Reason(key, mode=mode.text))
    if servers := fields["mcp_servers"].mapping.values():
        limits = any(s["enabled"].value is False or s["enabled_tools"] or s["disabled_tools"] for s in servers)
        reason = Reason("codex.agent-server-limits" if limits else "codex.agent-servers")
        yield IgnoredRestriction(fields.key_at("mcp_servers"), name, reason)
