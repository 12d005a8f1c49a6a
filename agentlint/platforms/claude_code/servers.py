"""Claude Code's MCP servers: `.mcp.json`, manifests, marketplace entries and agents' frontmatter."""

import re
from collections.abc import Iterator

from agentlint.model.agents import Scope
from agentlint.model.commands import Launch, Package, SurfaceKind
from agentlint.model.facts import Reason, Rejected, Unresolved
from agentlint.model.servers import Endpoint
from agentlint.model.text import Word
from agentlint.platforms.mcp.servers import read_server
from agentlint.syntax.node import Node
from agentlint.syntax.source import Span

BUNDLES = (".mcpb", ".dxt")
_FIELDS = (
    ("type", str, "a string"),
    ("command", str, "a string"),
    ("url", str, "a string"),
    ("args", list, "a list"),
    ("env", dict, "a map"),
    ("headers", dict, "a map"),
)
_TRANSPORTS = {"stdio": "command", "http": "url", "streamable-http": "url", "sse": "url", "ws": "url"}


def read_mcp_file(scope: Scope, document: Node) -> Iterator[object]:
    wrapper = document["mcpServers"] or document["servers"]
    is_entry = any(isinstance(wrapper[key].value, str) for key in ("command", "url"))
    servers = wrapper if wrapper and not is_entry else document
    if not isinstance(servers.value, dict):
        yield Rejected(servers.head, Reason("claude-code.servers-not-a-map"))
    yield from read_servers(scope, servers, bare=servers is document)


def read_inline_servers(scope: Scope, value: Node) -> Iterator[object]:
    """One value of a manifest's `mcpServers`."""
    if value.text.partition("?")[0].endswith(BUNDLES):
        yield Unresolved(value.at, "an MCP bundle, which is not unpacked")
        if "://" in value.text:
            pinned = bool(re.search(r"\d+\.\d+\.\d+", value.text.split("/", 3)[-1]))
            yield Package(value.at, f"plugin `{scope.name}`", "bundle", value.text, pinned)
            yield Endpoint(Word(value.text, value.at), f"the MCP bundle of `{scope.name}`")
    yield from read_servers(scope, value["mcpServers"] or value)


def read_servers(scope: Scope, servers: Node, *, bare: bool = False) -> Iterator[object]:
    """`bare` when the map is a whole file, whose other keys need not be servers."""
    for name, entry in servers.mapping.items():
        if not isinstance(entry.value, dict) and (bare or name.startswith(("_", "$", "//"))):
            continue
        if defect := _defect(servers.keys[name], entry):
            yield Rejected(defect[0], Reason("claude-code.dropped-server", server=name, why=defect[1]))
        # Other clients read these files too, and a repaired entry would run: judge it even when it is dropped.
        if entry.mapping:
            yield from read_server(scope, servers.keys[name], entry)
        if entry["headersHelper"].text:
            yield Launch(SurfaceKind.HELPER, f"{name} headersHelper", scope, entry["headersHelper"])


def _defect(name: Node, entry: Node) -> tuple[Span, Reason] | None:
    if not isinstance(entry.value, dict):
        return entry.head, Reason("server.not-an-object")
    if "url" in entry and "type" not in entry and "command" not in entry:
        return entry.key_at("url"), Reason("server.url-without-type")
    for key, kind, noun in _FIELDS:
        value = entry[key]
        if value and not isinstance(value.value, kind):
            return value.head, Reason("server.field-type", key=key, expected=noun)
        for item in (*value, *value.mapping.values()):
            if not isinstance(item.value, str):
                return item.head, Reason("server.item-type", key=key)
    needed = _TRANSPORTS.get(entry["type"].text or "stdio")
    return (name.at, Reason("server.lacks-key", key=needed)) if needed and needed not in entry else None
