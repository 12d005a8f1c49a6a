"""The MCP config of Cursor, VS Code, Codex, Gemini CLI, opencode and Claude Desktop."""

from collections.abc import Iterator
from functools import partial, reduce
from typing import Any

from agentlint.knowledge import load
from agentlint.model.agents import Scope
from agentlint.model.commands import Launch, SurfaceKind
from agentlint.model.facts import Reason, Rejected
from agentlint.model.permissions import Bypass
from agentlint.model.text import Document
from agentlint.platforms.interface import FileType, Platform
from agentlint.platforms.mcp.servers import read_server
from agentlint.syntax.json import parse_json
from agentlint.syntax.node import Node
from agentlint.syntax.source import Source
from agentlint.syntax.toml import parse_toml


def _read(client: dict[str, Any], source: Source, scope: Scope) -> Iterator[object]:
    document = parse_toml(source) if source.path.endswith(".toml") else parse_json(source, comments=True)
    yield Document(document)
    places = (reduce(Node.__getitem__, key.split("."), document) for key in client["keys"])
    servers = next(filter(None, places), document["mcpServers"])
    if servers and not isinstance(servers.value, dict):
        yield Rejected(servers.head, Reason("mcp.servers-not-a-map", client=scope.name))
    for name, entry in servers.mapping.items():
        if entry.mapping:
            yield from read_server(scope, servers.keys[name], entry)
        if client.get("local_only") and "url" in entry and "command" not in entry:
            yield Rejected(entry.key_at("url"), Reason("mcp.local-only", server=name, client=scope.name))
        if client.get("trust") and entry["trust"].value is True:
            yield Bypass(entry["trust"].at, f"server `{name}`", Reason("mcp.trusted-server"))
    if client.get("hooks"):
        yield from _hooks(scope, document["hooks"])
    if document["approval_policy"].text == "never" and document["sandbox_mode"].text == "danger-full-access":
        yield Bypass(document["sandbox_mode"].at, f"this {scope.name} config", Reason("codex.full-access"))


def _hooks(scope: Scope, events: Node) -> Iterator[Launch]:
    for event, groups in events.mapping.items():
        for group in groups:
            for handler in group["hooks"].one_or_many() or [group]:
                if handler["command"].text:
                    yield Launch(SurfaceKind.HOOK, event, scope, handler["command"])


def _platform(client: dict[str, Any]) -> Platform:
    kind, broken = "MCP config" if client["keys"] else "hooks file", Reason("mcp.broken-config", client=client["name"])
    marker = b'"mcp"' if client.get("shared") else b""
    return Platform(client["name"], (FileType(kind, tuple(client["files"]), partial(_read, client), broken, marker),))


PLATFORMS = tuple(map(_platform, load("mcp_clients")))
