"""Cursor: the editor and its command line, which have separate permissions."""

from collections.abc import Iterator

from agentlint.knowledge import load
from agentlint.model.agents import Scope, ScopeKind
from agentlint.model.facts import IgnoredRestriction, Reason, Rejected, Unresolved
from agentlint.model.findings import Edit
from agentlint.model.grants import Capability, ToolKind
from agentlint.model.store import Model
from agentlint.model.text import Document
from agentlint.platforms.clients.files import (
    Definition,
    Settings,
    hooks_file,
    layers,
    manifest_file,
    not_loaded,
    servers_file,
    stem,
)
from agentlint.platforms.clients.grants import Granter
from agentlint.platforms.clients.hooks import own_tool
from agentlint.platforms.clients.policy import Action
from agentlint.platforms.clients.project import conversation, subagent
from agentlint.platforms.clients.settings import lookup, strings
from agentlint.platforms.cursor.permissions import cli_policy, cli_rule, editor_policy
from agentlint.platforms.interface import FileType, Platform
from agentlint.platforms.mcp.catalog import ToolCatalog
from agentlint.syntax.frontmatter import parse_markdown
from agentlint.syntax.json import parse_json
from agentlint.syntax.node import Node
from agentlint.syntax.source import Source

_NAME = "Cursor"
_PLUGIN = {"hooks": "hooks/hooks.json", "mcpServers": "mcp.json"} | {
    folder: folder for folder in ("rules", "agents", "skills", "commands")
}


def _read_settings(source: Source, scope: Scope) -> Iterator[object]:
    settings, role = parse_json(source, comments=True), stem(source).removesuffix("-config")
    yield from (Document(settings), Settings(settings, role))
    if role == "cli":
        yield from _dead_denials(settings["permissions"]["deny"])
        yield from _not_for_projects(settings) if scope.kind is ScopeKind.PROJECT else ()
    elif role == "sandbox" and (kind := settings["type"]) and kind.text not in load("cursor")["sandbox_types"]:
        yield Rejected(kind.head, Reason("cursor.sandbox-type", choices=tuple(load("cursor")["sandbox_types"])))
    elif role == "permissions":
        for key in (key for key in settings.mapping if "deny" in key.lower() and settings[key].value):
            yield IgnoredRestriction(settings.key_at(key), key, Reason("cursor.no-deny-list", name=key))


def _not_for_projects(settings: Node) -> Iterator[IgnoredRestriction]:
    """A project may set only `permissions`. Of the other keys, those that were meant to restrict are reported."""
    for key, limits in load("cursor")["user_only_limits"].items():
        if (value := lookup(settings, key)).text in limits:
            yield IgnoredRestriction(value.at, key, Reason("cursor.project-key", name=key))
    for key in (key for key in ("deny", "ask") if settings[key].value):
        yield IgnoredRestriction(settings.key_at(key), key, Reason("cursor.project-key", name=key))


def _dead_denials(entries: Node) -> Iterator[IgnoredRestriction]:
    """One finding for each tool that Cursor does not have."""
    by_tool: dict[str, list[Node]] = {}
    for entry in strings(entries):
        by_tool.setdefault(entry.text.partition("(")[0], []).append(entry)
    for name, found in by_tool.items():
        if not cli_rule(found[0], Action.DENY) and (meant := own_tool(name, "cursor")):
            edits = tuple(Edit(entry.part(0, len(name)).at, meant) for entry in found)
            reason = Reason("client.foreign-tool", entry=name, client=_NAME, meant=meant)
            yield IgnoredRestriction(found[0].at, name, reason, edits)


def _read_agent(source: Source, scope: Scope) -> Iterator[object]:
    """Cursor's frontmatter is often not YAML, and how it reads that is not documented."""
    markdown = parse_markdown(source, fence_ends_anywhere=False)
    fields = markdown.fields
    name = fields["name"].text or stem(source)
    yield from (Document(fields), Definition(name, markdown.name_at, fields, markdown.body))
    if markdown.error:
        yield Unresolved(markdown.error.at, f"the frontmatter of a Cursor agent: {markdown.error.reason}")
    for key in ("tools", "disallowedTools"):
        if fields[key].value and fields["readonly"].flag is not True:
            yield IgnoredRestriction(fields.key_at(key), name, Reason("cursor.agent-tools", name=key))


def resolve(scope: Scope, declarations: Model, catalog: ToolCatalog) -> Iterator[object]:
    cli, editor, sandboxes = (layers(declarations.all(Settings), role) for role in ("cli", "permissions", "sandbox"))
    granter = Granter(editor_policy(editor, sandboxes), catalog, scope)
    command_line = Granter(cli_policy(cli), catalog, scope)
    command_line.refuse_excess(0)
    granter.refuse_excess(len(declarations.all(Definition)))
    subagents = []
    for definition in declarations.all(Definition):
        grants = [grant for grant in granter.everything(definition.at) if grant.kind is not ToolKind.DELEGATION]
        if definition.fields["readonly"].flag:
            grants = [kept for grant in grants if (kept := grant.without(Capability.WRITE)).capabilities]
        subagents.append(subagent(definition, scope, grants))
    yield from conversation(granter, [*sandboxes, *editor], subagents)
    yield from conversation(command_line, cli, name="Cursor CLI")


_SETTINGS = (".cursor/cli.json", ".cursor/permissions.json", ".cursor/sandbox.json")
_FILES = (
    FileType("settings file", _SETTINGS, _read_settings, not_loaded(_NAME)),
    servers_file(_NAME, ".cursor/mcp.json"),
    hooks_file(_NAME, "cursor", ".cursor/hooks.json"),
    FileType("Cursor agent", (".cursor/agents/*.md",), _read_agent),
    manifest_file(_NAME, "cursor", _PLUGIN, ".cursor-plugin/plugin.json"),
)
PLATFORMS = (Platform(_NAME, _FILES, resolve),)
