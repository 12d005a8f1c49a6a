"""Claude Code's servers: `.mcp.json`, manifests, marketplace entries and agents' frontmatter."""

import posixpath
import re

from agentlint.link.claude_code.manifests import BUNDLES, declared_files, remote_roots, values_of
from agentlint.loader import Loader
from agentlint.model.agents import Scope, ScopeKind
from agentlint.model.components import Component, ComponentKind, Root
from agentlint.model.facts import Rejected, Unresolved
from agentlint.model.surface import Document, Endpoint, Launch, Package, SurfaceKind, Word
from agentlint.platforms.mcp.servers import declare
from agentlint.syntax.json import parse_json
from agentlint.syntax.node import Node
from agentlint.syntax.source import Span

_FIELDS = (
    ("type", str, "a string"),
    ("command", str, "a string"),
    ("url", str, "a string"),
    ("args", list, "a list"),
    ("env", dict, "a map"),
    ("headers", dict, "a map"),
)
_TRANSPORTS = {"stdio": "command", "http": "url", "streamable-http": "url", "sse": "url", "ws": "url"}


def parse(loader: Loader) -> None:
    roots = loader.model.all(Root)
    plugins = [root for root in roots if root.scope.kind is ScopeKind.PLUGIN]
    claimed = set()
    for root in plugins:
        values = values_of(root.manifests, "mcpServers")
        for path in declared_files(loader, root, ".mcp.json", values, "MCP config"):
            claimed.add(path)
            _read_file(loader, root.scope, path)
    for root in [*plugins, *remote_roots(loader)]:
        for value in values_of(root.manifests, "mcpServers"):
            _read_inline(loader, root.scope, value)
    projects = {root.scope.path: root.scope for root in roots if root.scope.kind is ScopeKind.PROJECT}
    for path in loader.workspace.called(".mcp.json"):
        folder = posixpath.dirname(path)
        if path not in claimed:
            name = posixpath.basename(folder) or "project"
            _read_file(loader, projects.get(folder) or Scope(ScopeKind.PROJECT, name, folder), path)
    for component in loader.model.all(Component):
        if component.kind is ComponentKind.AGENT and component.scope.kind is ScopeKind.PROJECT:
            for servers in component.markdown.fields["mcpServers"].one_or_many():
                _read_map(loader, component.scope, servers)


def _read_file(loader: Loader, scope: Scope, path: str) -> None:
    document = loader.parse(path, "MCP config", parse_json, "Claude Code loads no servers from it.")
    if document is None:
        return
    loader.model.add(Document(document))
    wrapper = document["mcpServers"] or document["servers"]
    servers = wrapper if wrapper and not _is_entry(wrapper) else document
    if not isinstance(servers.value, dict):
        problem = "The servers are not a map of names, so Claude Code loads none."
        loader.model.add(Rejected(servers.head, problem, 'Write `{"mcpServers": {"name": {...}}}`.'))
    _read_map(loader, scope, servers, bare=servers is document)


def _read_inline(loader: Loader, scope: Scope, value: Node) -> None:
    if value.text.partition("?")[0].endswith(BUNDLES):
        loader.model.add(Unresolved(value.at, "an MCP bundle, which is not unpacked"))
        if "://" in value.text:
            pinned = bool(re.search(r"\d+\.\d+\.\d+", value.text.split("/", 3)[-1]))
            loader.model.add(
                Package(value.at, f"plugin `{scope.name}`", "bundle", value.text, pinned),
                Endpoint(Word(value.text, value.at), f"the MCP bundle of `{scope.name}`"),
            )
    _read_map(loader, scope, value["mcpServers"] or value)


def _read_map(loader: Loader, scope: Scope, servers: Node, *, bare: bool = False) -> None:
    for name, entry in servers.mapping.items():
        if not isinstance(entry.value, dict) and (bare or name.startswith(("_", "$", "//"))):
            continue
        _check(loader, servers.keys[name], entry)
        # Other clients read these files too, and a repaired entry would run: judge it even when it is dropped.
        if entry.mapping:
            declare(loader, scope, servers.keys[name], entry)
        if entry["headersHelper"].text:
            loader.model.add(Launch(SurfaceKind.HELPER, f"{name} headersHelper", scope, entry["headersHelper"]))


def _is_entry(node: Node) -> bool:
    return any(isinstance(node[key].value, str) for key in ("command", "url"))


def _check(loader: Loader, name: Node, entry: Node) -> None:
    if found := _problem(name, entry):
        at, problem, fix = found
        loader.model.add(Rejected(at, f"Server `{name.value}` {problem}, so Claude Code drops it.", fix))


def _problem(name: Node, entry: Node) -> tuple[Span, str, str] | None:
    if not isinstance(entry.value, dict):
        return entry.head, "is not an object", "Give it a `command`, or a `type` and a `url`."
    if "url" in entry and "type" not in entry and "command" not in entry:
        return entry.key_at("url"), "has a `url` and no `type`", 'Add `"type": "http"`.'
    for key, kind, noun in _FIELDS:
        value = entry[key]
        if value and not isinstance(value.value, kind):
            return value.head, f"has `{key}` as something other than {noun}", f"Make `{key}` {noun}."
        for item in (*value, *value.mapping.values()):
            if not isinstance(item.value, str):
                return item.head, f"has a value in `{key}` that is not a string", "Put the value in quotes."
    needed = _TRANSPORTS.get(entry["type"].text or "stdio")
    if needed and needed not in entry:
        return name.at, f"has no `{needed}`", f"Add its `{needed}`, or remove the entry."
    return None
