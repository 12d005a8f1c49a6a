"""The MCP config of Cursor, VS Code, Codex, Gemini CLI, opencode and Claude Desktop."""

from collections.abc import Iterator
from functools import partial, reduce
from typing import Any

from agentlint.knowledge import load
from agentlint.loader import Loader
from agentlint.model.agents import Scope, ScopeKind
from agentlint.model.facts import Rejected
from agentlint.model.surface import Bypass, Document, Launch, SurfaceKind
from agentlint.platforms.mcp.servers import declare
from agentlint.syntax.json import parse_json
from agentlint.syntax.node import Node
from agentlint.syntax.toml import parse_toml


def parse(loader: Loader) -> None:
    for client in load("mcp_clients"):
        for ending in client["files"]:
            for path in loader.workspace.called(ending.rpartition("/")[2]):
                if f"/{path}".endswith(f"/{ending}") and path not in loader.model.files:
                    _read(loader, client, path, path.removesuffix(ending).rstrip("/"))


def _read(loader: Loader, client: dict[str, Any], path: str, folder: str) -> None:
    if client.get("shared") and b'"mcp"' not in loader.peek(path):
        return
    syntax = parse_toml if path.endswith(".toml") else partial(parse_json, comments=True)
    kind = "MCP config" if client["keys"] else "hooks file"
    document = loader.parse(path, kind, syntax, f"{client['name']} loads nothing from it.")
    if document is None:
        return
    loader.model.add(Document(document))
    scope = Scope(ScopeKind.PROJECT, client["name"], folder)
    places = (reduce(Node.__getitem__, key.split("."), document) for key in client["keys"])
    servers = next(filter(None, places), document["mcpServers"])
    if servers and not isinstance(servers.value, dict):
        problem = f"The servers are not a map of names, so {client['name']} loads none."
        loader.model.add(Rejected(servers.head, problem, "Write each server under its name."))
    for name, entry in servers.mapping.items():
        if entry.mapping:
            declare(loader, scope, servers.keys[name], entry)
        if client.get("local_only") and "url" in entry and "command" not in entry:
            problem = (
                f"Server `{name}` has no `command`, and {client['name']} starts only local servers from this file."
            )
            loader.model.add(Rejected(entry.key_at("url"), problem, "Add it as a connector instead.", minor=True))
        if client.get("trust") and entry["trust"].value is True:
            how = "is trusted, which skips the confirmation of every call to its tools"
            loader.model.add(Bypass(entry["trust"].at, f"server `{name}`", how, "Remove `trust`."))
    if client.get("hooks"):
        loader.model.add(*_hooks(scope, document["hooks"]))
    if document["approval_policy"].text == "never" and document["sandbox_mode"].text == "danger-full-access":
        how = "turns off both the sandbox and approvals"
        fix = "Set `sandbox_mode` to `workspace-write`."
        loader.model.add(Bypass(document["sandbox_mode"].at, f"this {client['name']} config", how, fix))


def _hooks(scope: Scope, events: Node) -> Iterator[Launch]:
    for event, groups in events.mapping.items():
        for group in groups:
            for handler in group["hooks"].one_or_many() or [group]:
                if handler["command"].text:
                    yield Launch(SurfaceKind.HOOK, event, scope, handler["command"])
