"""Reads the servers, hooks, settings and skills of each plugin and project, following what its manifests name."""

import posixpath
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import partial

from agentlint.link.claude_code.inference import hooks_belong_elsewhere
from agentlint.link.references import follow
from agentlint.loader import Loader
from agentlint.model.agents import Scope, ScopeKind
from agentlint.model.components import Component, ComponentKind, Marketplace, Root
from agentlint.model.facts import Reason
from agentlint.model.servers import Server
from agentlint.model.text import Document
from agentlint.platforms.claude_code.grants import plugin_servers
from agentlint.platforms.claude_code.hooks import HookReader
from agentlint.platforms.claude_code.manifests import read_language_servers, read_monitors, values_of
from agentlint.platforms.claude_code.permissions import Permissions
from agentlint.platforms.claude_code.preapprovals import stopped_in
from agentlint.platforms.claude_code.servers import BUNDLES, read_inline_servers, read_mcp_file, read_servers
from agentlint.platforms.claude_code.setting_types import obeyed
from agentlint.platforms.claude_code.settings import bypass_mode, read_settings
from agentlint.platforms.claude_code.skills import read_skill
from agentlint.syntax.json import parse_json
from agentlint.syntax.node import Node


def load_scopes(loader: Loader) -> None:
    model = loader.model
    # Of a plugin that is kept elsewhere, only what its marketplace entry declares inline can be read.
    remote = [
        Root(Scope(ScopeKind.PLUGIN, entry["name"].text, marketplace.document.source.path), (entry,))
        for marketplace in model.all(Marketplace)
        for entry in marketplace.remote
    ]
    components: defaultdict[Scope, list[Component]] = defaultdict(list)
    for component in model.all(Component):
        components[component.scope].append(component)
    claimed: set[str] = set()
    for root in [*model.all(Root), *remote]:
        known = len(model.all(Server))
        if root.scope.kind is ScopeKind.PLUGIN:
            _load_plugin_servers(loader, root, claimed)
        else:
            _load_project_servers(loader, root, claimed, components[root.scope])
        servers = plugin_servers(root.scope, (server.name for server in model.all(Server)[known:]))
        hooks = HookReader(root.scope, {name: prefixed for prefixed, name in servers.items()})
        if root.scope.kind is ScopeKind.PLUGIN:
            _load_plugin_commands(loader, root, hooks)
        else:
            model.add(*(fact for settings in root.settings for fact in hooks.events(settings["hooks"])))
        model.add(*read_settings(root, partial(_in_project, loader, root)))
        model.add(*_read_components(root, components[root.scope], hooks))


def _in_project(loader: Loader, root: Root, name: str) -> bool:
    path = posixpath.join(root.scope.path, name)
    return loader.workspace.exists(path) or loader.workspace.would_ignore(f"{path}/any")


def _load_plugin_servers(loader: Loader, root: Root, claimed: set[str]) -> None:
    values = values_of(root.manifests, "mcpServers")
    for path in _paths(loader, root, ".mcp.json", values, "MCP config"):
        claimed.add(path)
        _load(loader, path, "MCP config", partial(read_mcp_file, root.scope))
    loader.model.add(*(fact for value in values for fact in read_inline_servers(root.scope, value)))


def _load_project_servers(loader: Loader, root: Root, claimed: set[str], components: list[Component]) -> None:
    path = posixpath.join(root.scope.path, ".mcp.json")
    if path in loader.workspace and path not in claimed:
        _load(loader, path, "MCP config", partial(read_mcp_file, root.scope))
    agents = (each.markdown.fields for each in components if each.kind is ComponentKind.AGENT)
    loader.model.add(*(fact for value in values_of(agents, "mcpServers") for fact in read_servers(root.scope, value)))


def _load_plugin_commands(loader: Loader, root: Root, hooks: HookReader) -> None:
    manifests = (*(manifest["experimental"] for manifest in root.manifests), *root.manifests)
    monitors, languages = partial(read_monitors, root.scope), partial(read_language_servers, root.scope)
    for default, kind, values, read_file, read_inline in (
        ("hooks/hooks.json", "hooks file", values_of(root.manifests, "hooks"), hooks.file, hooks.inline),
        ("monitors/monitors.json", "monitor config", values_of(manifests, "monitors"), monitors, monitors),
        (".lsp.json", "LSP config", values_of(root.manifests, "lspServers"), languages, languages),
    ):
        if kind == "hooks file" and root.inferred and hooks_belong_elsewhere(loader, root.scope.path):
            continue
        for path in _paths(loader, root, default, values, kind):
            _load(loader, path, kind, read_file)
        loader.model.add(*(fact for value in values for fact in read_inline(value)))


def _read_components(root: Root, components: list[Component], hooks: HookReader) -> Iterator[object]:
    stopped, permissions = stopped_in(root), Permissions.of(obeyed(root))
    no_shell = any(each["disableSkillShellExecution"].flag for each in obeyed(root))
    for component in components:
        fields, is_agent = component.markdown.fields, component.kind is ComponentKind.AGENT
        if "hooks" in fields and not (is_agent and root.scope.kind is ScopeKind.PLUGIN):
            yield from hooks._replace(holder=component.name).events(fields["hooks"])
        if is_agent:
            yield from bypass_mode(root, fields, "permissionMode", f"agent `{component.name}`")
        else:
            yield from read_skill(component, stopped, permissions, runs_shell=not no_shell)


def _paths(loader: Loader, root: Root, default: str, values: list[Node], kind: str) -> list[str]:
    """The plugin's `default` file and those that `values` name, each once."""
    if root.scope.path in loader.workspace:  # A marketplace's entry, whose files are kept elsewhere.
        return []
    paths = [posixpath.join(root.scope.path, default)]
    for value in values:
        if value.text and "://" not in value.text:
            reference = Node(value.text.replace("${CLAUDE_PLUGIN_ROOT}", "."), value.source, value.start, value.end)
            paths.append(follow(loader, root.scope.path, reference, kind, root.scope.name) or "")
    return [path for path in dict.fromkeys(paths) if path in loader.workspace and not path.endswith(BUNDLES)]


def _load(loader: Loader, path: str, kind: str, read: Callable[[Node], Iterable[object]]) -> None:
    effect = {"MCP config": "servers", "hooks file": "hooks"}.get(kind, "commands")
    if document := loader.parse(path, kind, parse_json, Reason(f"claude-code.broken-{effect}")):
        loader.model.add(Document(document), *read(document))
