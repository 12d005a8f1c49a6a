"""VS Code's agent settings, servers and hooks, and the Copilot agents that run under them."""

import re
from collections.abc import Iterator
from functools import partial

from agentlint.model.agents import Scope, ScopeKind
from agentlint.model.facts import IgnoredRestriction, Reason, Unresolved
from agentlint.model.findings import Edit
from agentlint.model.store import Model
from agentlint.model.text import Document
from agentlint.platforms.clients.files import Settings, hooks_file, layers, manifest_file, not_loaded, servers_file
from agentlint.platforms.clients.grants import Granter
from agentlint.platforms.clients.project import conversation
from agentlint.platforms.clients.settings import lookup, merged
from agentlint.platforms.interface import FileType, Platform
from agentlint.platforms.mcp.catalog import ToolCatalog
from agentlint.platforms.mcp.servers import read_servers
from agentlint.platforms.vscode import agents
from agentlint.platforms.vscode.permissions import GLOBAL, command_patterns, flattened, policy, terminal_entries
from agentlint.syntax.json import parse_json
from agentlint.syntax.node import Node
from agentlint.syntax.source import Source

_NAME = "VS Code"
_PLUGIN = {"hooks": "hooks.json", "mcpServers": ".mcp.json", "skills": "skills", "commands": "commands"}
_AGENT_SETTINGS = rb'"(?:mcp|chat|github\.copilot\.chat\.agent)[".]'


def _read_settings(place: str, source: Source, scope: Scope) -> Iterator[object]:
    """`place` is the path of keys to the settings. A dev container's are the machine's, not the workspace's."""
    document = parse_json(source, comments=True)
    in_container = place.startswith("customizations")
    settings = flattened(lookup(document, place) if place else document)
    servers = lookup(document, "customizations.vscode.mcp.servers") or settings["mcp.servers"]
    if servers:
        yield Document(document)
        yield from read_servers(scope, servers)
    if scope.kind is ScopeKind.PROJECT and not in_container and (switch := settings.value.pop(GLOBAL, None)):
        yield IgnoredRestriction(switch.at, GLOBAL, Reason("vscode.not-for-workspaces", name=GLOBAL))
    if settings.mapping:
        yield Settings(settings)
        yield from _terminal_traps(settings)


def _terminal_traps(settings: Node) -> Iterator[object]:
    entries = [(key, approves, command_patterns(key.text)) for key, approves in terminal_entries(settings)]
    for key, approves, patterns in entries:
        if approves and patterns is None:
            yield Unresolved(key.at, "which commands this regular expression approves")
    if globs := [key for key, approves, _ in entries if approves is False and "*" in key.text and key.text[0] != "/"]:
        prefixes = [(key, words[1]) for key in globs if (words := re.fullmatch(r"([\w -]*\w)[ :]?\*", key.text))]
        taken = {key.text for key, _, _ in entries}
        edits = tuple(Edit(key.at, f'"{words}"') for key, words in prefixes if words not in taken)
        yield IgnoredRestriction(globs[0].at, "terminal", Reason("vscode.no-wildcard", entry=globs[0].text), edits)


def resolve(scope: Scope, declarations: Model, catalog: ToolCatalog) -> Iterator[object]:
    files = layers(declarations.all(Settings))
    granter = Granter(policy(merged(files)), catalog, scope)
    granter.refuse_excess(len(declarations.all(agents.Profile)))
    yield from conversation(granter, files, agents.link(declarations, granter))


def _settings_file(place: str, *globs: str) -> FileType:
    return FileType("settings file", globs, partial(_read_settings, place), not_loaded(_NAME), _AGENT_SETTINGS)


_CONTAINERS = (".devcontainer/devcontainer.json", ".devcontainer/*/devcontainer.json", ".devcontainer.json")
_MANIFEST = manifest_file(_NAME, "vscode", _PLUGIN, ".plugin/plugin.json", ".github/plugin/plugin.json")
_FILES = (
    _settings_file("customizations.vscode.settings", *_CONTAINERS),
    _settings_file("settings", ".vscode/*.code-workspace", "*.code-workspace"),
    _settings_file("", ".vscode/settings.json"),
    servers_file(_NAME, ".vscode/mcp.json", key="servers"),
    hooks_file(_NAME, "vscode", ".github/hooks/*.json"),
    agents.FILE_TYPE,
    _MANIFEST,
    _MANIFEST._replace(globs=("plugin.json",), marker=rb'agent-plugins\.org|(?:hooks|mcp)\.json"'),
)
PLATFORMS = (Platform(_NAME, _FILES, resolve),)
