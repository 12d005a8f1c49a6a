"""Cursor: the editor and its command line, which have separate permissions."""

from collections.abc import Iterator

from agentlint.model.agents import Scope
from agentlint.model.facts import IgnoredRestriction, Reason, Unresolved
from agentlint.model.grants import Capability, ToolKind
from agentlint.model.permissions import Bypass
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
from agentlint.platforms.clients.settings import strings
from agentlint.platforms.cursor.permissions import cli_policy, cli_rule, editor_policy, sandbox_of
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
    elif role == "sandbox" and settings["type"].text == "insecure_none":
        yield Bypass(settings["type"].at, "this settings file", Reason("cursor.no-sandbox"))
    elif role == "permissions":
        for key in (key for key in settings.mapping if "deny" in key.lower() and settings[key].value):
            yield IgnoredRestriction(settings.key_at(key), key, Reason("cursor.no-deny-list", name=key))


def _dead_denials(entries: Node) -> Iterator[IgnoredRestriction]:
    """One finding for each tool that Cursor does not have."""
    unknown = {e.text.partition("(")[0]: e for e in reversed(strings(entries)) if not cli_rule(e, Action.DENY)}
    for name, entry in unknown.items():
        if meant := own_tool(name, "cursor"):
            reason = Reason("client.foreign-tool", entry=name, client=_NAME, meant=meant)
            yield IgnoredRestriction(entry.at, name, reason)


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
    sandbox = sandbox_of(sandboxes)
    granter = Granter(editor_policy(editor, sandbox), catalog, scope)
    subagents = []
    for definition in declarations.all(Definition):
        grants = [grant for grant in granter.everything(definition.at) if grant.kind is not ToolKind.DELEGATION]
        if definition.fields["readonly"].flag:
            grants = [kept for grant in grants if (kept := grant.without(Capability.WRITE)).capabilities]
        subagents.append(subagent(definition, scope, grants))
    yield from conversation(granter, [*sandboxes, *editor], subagents)
    yield from conversation(Granter(cli_policy(cli), catalog, scope), cli, name="Cursor CLI")


_SETTINGS = (".cursor/cli.json", ".cursor/permissions.json", ".cursor/sandbox.json")
_FILES = (
    FileType("settings file", _SETTINGS, _read_settings, not_loaded(_NAME)),
    servers_file(_NAME, ".cursor/mcp.json"),
    hooks_file(_NAME, "cursor", ".cursor/hooks.json"),
    FileType("Cursor agent", (".cursor/agents/*.md",), _read_agent),
    manifest_file(_NAME, "cursor", _PLUGIN, ".cursor-plugin/plugin.json"),
)
PLATFORMS = (Platform(_NAME, _FILES, resolve),)
