"""One server's entry. Clients differ in their keys, but none gives another's key a new meaning."""

import re
from collections.abc import Iterator

from agentlint.model.agents import Scope
from agentlint.model.facts import Reason, Rejected
from agentlint.model.servers import LegacyMcp, Server, ServerAddress
from agentlint.model.text import Word
from agentlint.syntax.node import Node


def read_servers(scope: Scope, servers: Node) -> Iterator[object]:
    """A map from names to entries."""
    if servers and not isinstance(servers.value, dict):
        yield Rejected(servers.head, Reason("mcp.servers-not-a-map", client=scope.name))
    for name, entry in servers.mapping.items():
        if entry.mapping:
            yield from read_server(scope, servers.keys[name], entry)


def read_server(scope: Scope, name: Node, entry: Node) -> Iterator[object]:
    if entry["enabled"].value is False or entry["disabled"].value is True:
        return
    url = entry["httpUrl"] or entry["http_url"] or entry["url"]
    words = [*entry["command"].one_or_many(), *entry["args"]] if entry["command"].value else []
    remote = bool(url.text) and not (words and entry["type"].text in ("", "stdio", "local"))
    server = Server(
        str(name.value),
        scope,
        name.at,
        Word(url.text, url.at) if remote else None,
        () if remote else tuple(Word(str(word.plain()), word.at) for word in words),
        given=_given(entry),
        entry=entry.at,
    )
    yield from (server, ServerAddress(scope, server.name, server.address))
    for headers in (entry["headers"], entry["http_headers"]):
        sessions = (key for text, key in headers.keys.items() if text.lower() == "mcp-session-id")
        yield from (LegacyMcp(key.at, f"server `{server.name}`", "session") for key in sessions)
    if remote and entry["type"].text == "sse":
        yield LegacyMcp(entry["type"].at, f"server `{server.name}`", "sse")
    elif remote and not entry["type"] and url.text.partition("?")[0].rstrip("/").endswith("/sse"):
        yield LegacyMcp(url.at, f"server `{server.name}`", "sse")


def _given(entry: Node) -> tuple[str, ...]:
    environment = entry["env"].mapping | entry["environment"].mapping
    values = " ".join(each.text for each in (*environment.values(), *entry["headers"].mapping.values()))
    return tuple(sorted({*environment, *re.findall(r"\$\{(?:env:)?(\w+)[:}]", values)}))
