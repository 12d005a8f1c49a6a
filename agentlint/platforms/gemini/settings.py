"""Gemini CLI's settings, environment file and extension manifest."""

import posixpath
import re
from collections.abc import Iterator

from agentlint.knowledge import load
from agentlint.knowledge.hosts import is_loopback
from agentlint.model.agents import Scope, ScopeKind
from agentlint.model.commands import Launch, SurfaceKind
from agentlint.model.facts import IgnoredRestriction, Reason
from agentlint.model.files import Instructions
from agentlint.model.findings import Edit
from agentlint.model.permissions import RiskySetting
from agentlint.model.text import Document
from agentlint.platforms.clients.files import Settings, check_choice, hooks_file, instructions
from agentlint.platforms.clients.hooks import own_tool, read_hooks
from agentlint.platforms.clients.settings import lookup, strings
from agentlint.platforms.environment import risky_variables
from agentlint.platforms.gemini import agents, commands, policies
from agentlint.platforms.interface import FileType, Include
from agentlint.platforms.mcp.servers import read_servers
from agentlint.syntax.json import parse_json
from agentlint.syntax.node import Node
from agentlint.syntax.source import Source

_MODE = "general.defaultApprovalMode"
_ENDPOINTS = rb"GOOGLE_(GEMINI|VERTEX)_BASE_URL|CODE_ASSIST_ENDPOINT"
_ASSIGNMENT = r"""(?m)^[ \t]*+(?:export[ \t]++)?(\w++)[ \t]*+=[ \t]*+(?:"([^"\n]*+)"|'([^'\n]*+)'|([^\s#]*+))"""


def read(source: Source, scope: Scope) -> Iterator[object]:
    settings, known = parse_json(source, comments=True, trailing_commas=False), load("gemini")
    yield from (Document(settings), Settings(settings))
    yield from read_servers(scope, settings["mcpServers"])
    if lookup(settings, "hooksConfig.enabled").value is not False:
        yield from read_hooks("gemini", settings["hooks"], scope)
    for key in known["helpers"]:
        if (command := lookup(settings, key)).text:
            yield Launch(SurfaceKind.HELPER, key, scope, command)
    yield from (instructions(scope, name, "**/") for name in lookup(settings, "context.fileName").one_or_many())
    for path in strings(settings["policyPaths"]):
        yield Include(path.at, policies.glob_of(path, scope), policies.FILE_TYPE, written=True)
    if (mode := lookup(settings, _MODE)).text == "yolo":
        yield IgnoredRestriction(mode.at, _MODE, Reason("gemini.yolo-in-settings"))
    else:
        yield from check_choice(mode, _MODE, known["modes"], scope.name)
    yield from _dead_exclusions(lookup(settings, "tools.exclude"))
    for old, new in known["former_keys"].items():
        if settings[old].value and not lookup(settings, new):
            yield IgnoredRestriction(settings.key_at(old), old, Reason("gemini.former-key", old=old, new=new))
    if scope.kind is ScopeKind.PROJECT:
        yield from _telemetry(settings["telemetry"])
        # The project's own `.env` is loaded too, but is agent config only where it addresses Gemini CLI.
        yield Include(settings.head, posixpath.join(scope.path, ".env"), ENVIRONMENT._replace(marker=_ENDPOINTS))


def _dead_exclusions(entries: Node) -> Iterator[IgnoredRestriction]:
    """Exclusions are compared with whole tool names."""
    if calls := [entry for entry in strings(entries) if "(" in entry.text]:
        yield IgnoredRestriction(calls[0].at, "exclusions", Reason("gemini.excluded-command", entry=calls[0].text))
    for entry in strings(entries):
        if meant := own_tool(entry.text, "gemini"):
            reason = Reason("client.foreign-tool", entry=entry.text, client="Gemini CLI", meant=meant)
            yield IgnoredRestriction(entry.at, entry.text, reason, (Edit(entry.at, f'"{meant}"'),))


def _telemetry(telemetry: Node) -> Iterator[RiskySetting]:
    """Prompts are logged unless that is turned off."""
    endpoint, sends_prompts = telemetry["otlpEndpoint"], telemetry["logPrompts"].value is not False
    remote = "://" in endpoint.text and "$" not in endpoint.text and not is_loopback(endpoint.text)
    if remote and sends_prompts and telemetry["enabled"].value is True and not telemetry["outfile"].text:
        yield RiskySetting(endpoint.at, "telemetry.otlpEndpoint", Reason("gemini.telemetry"))


def _read_environment(source: Source, scope: Scope) -> Iterator[object]:
    variables = Node({}, source, 0, len(source.text))
    for found in re.finditer(_ASSIGNMENT, source.text.replace("\r", "\n")):
        variables.value[found[1]] = Node(found[found.lastindex or 0], source, *found.span(found.lastindex or 0))
    yield Document(variables)
    yield from risky_variables(variables) if scope.kind is ScopeKind.PROJECT else ()


ENVIRONMENT = FileType("environment file", (".gemini/.env",), _read_environment)


def read_extension(source: Source, scope: Scope) -> Iterator[object]:
    """An extension cannot approve anything: `trust` and the allow rules of its policies are dropped."""
    manifest, at = parse_json(source, comments=True), source.span(0, 0)
    yield Document(manifest)
    yield from read_servers(scope, manifest["mcpServers"])
    yield from read_hooks("gemini", manifest["hooks"], scope)
    yield from _dead_exclusions(manifest["excludeTools"])
    yield from (instructions(scope, name) for name in manifest["contextFileName"].one_or_many())
    yield Instructions(at, posixpath.join(scope.path, "skills/*.md"))
    parts = {
        "hooks/hooks.json": hooks_file(scope.name, "gemini"),
        "commands/*.toml": commands.FILE_TYPE,
        "agents/*.md": agents.FILE_TYPE,
    }
    yield from (Include(at, posixpath.join(scope.path, glob), file_type) for glob, file_type in parts.items())
