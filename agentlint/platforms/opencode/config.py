"""opencode's config, commands and plugins."""

import posixpath
import re
from collections.abc import Iterator

from agentlint.knowledge import load
from agentlint.knowledge.hosts import host_of, is_loopback
from agentlint.model.agents import Scope, ScopeKind
from agentlint.model.commands import Launch, Package, SurfaceKind
from agentlint.model.facts import Reason, Unresolved
from agentlint.model.files import Instructions
from agentlint.model.permissions import RiskySetting
from agentlint.model.text import Document
from agentlint.platforms.clients.files import Settings, check_choice, instructions, shell_commands, stem
from agentlint.platforms.clients.settings import strings
from agentlint.platforms.mcp.servers import read_servers
from agentlint.platforms.opencode.traps import mistakes
from agentlint.syntax.json import parse_json
from agentlint.syntax.node import Node
from agentlint.syntax.source import Source


def read(source: Source, scope: Scope) -> Iterator[object]:
    config, folder = parse_json(source, comments=True), posixpath.dirname(source.path)
    # The config in `.opencode/` is merged over the one beside that folder.
    yield Settings(config, "inner" if folder.endswith(".opencode") and scope.kind is ScopeKind.PROJECT else "")
    yield Document(config)
    yield from read_servers(scope, config["mcp"]["servers"] or config["mcp"] or config["mcpServers"])
    yield from mistakes(config)
    yield from check_choice(config["share"], "share", ["manual", "auto", "disabled"], scope.name)
    for agent in (*config["agent"].mapping.values(), *config["mode"].mapping.values()):
        yield from mistakes(agent)
        for path in re.findall(r"\{file:([^{}]+)\}", agent["prompt"].text):
            yield Instructions(agent["prompt"].head, posixpath.join(folder, path))
    for name, command in config["command"].mapping.items():
        yield from _template(name, scope, command["template"])
    for name, helper in (*config["formatter"].mapping.items(), *config["lsp"].mapping.items()):
        if (words := strings(helper["command"])) and helper["disabled"].value is not True:
            yield Launch(SurfaceKind.HELPER, name, scope, words[0], tuple(words[1:]))
    yield from (fact for entry in config["plugin"] for each in entry.one_or_many()[:1] for fact in _plugin(each, scope))
    yield from (instructions(scope, each) for each in strings(config["instructions"]) if "://" not in each.text)
    yield from _risky_settings(config) if scope.kind is ScopeKind.PROJECT else ()


def _plugin(entry: Node, scope: Scope) -> Iterator[object]:
    if entry.text.startswith((".", "/", "~", "file:")):
        path = posixpath.join(posixpath.dirname(entry.source.path), entry.text.removeprefix("file://"))
        yield _module(path, scope, entry)
    elif entry.text:
        pinned = re.search(r".@v?\d+\.\d+\.\d+[\w.+-]*$|#[0-9a-f]{40}$", entry.text)
        kind = "git" if re.search(r"git\+|github:", entry.text) else "npm"
        yield Package(entry.at, "this opencode config", kind, entry.text, bool(pinned))


def read_module(source: Source, scope: Scope) -> Iterator[object]:
    place = Node(None, source, 0, len(source.lines[0]))
    yield _module(source.path, scope, place)
    if posixpath.dirname(source.path).endswith(("/tool", "/tools")):
        yield Unresolved(place.at, "what a custom opencode tool can do")


def _module(path: str, scope: Scope, place: Node) -> Launch:
    """A module that opencode imports as it starts."""
    command = Node(f"./{posixpath.relpath(f'/{path}', f'/{scope.path}')}", place.source, place.start, place.end)
    return Launch(SurfaceKind.HELPER, posixpath.basename(path), scope, command, ())


def _risky_settings(config: Node) -> Iterator[RiskySetting]:
    if config["share"].text == "auto":
        yield RiskySetting(config["share"].at, "share", Reason("opencode.share"))
    for entry in strings(config["instructions"]):
        if entry.text.startswith(("http://", "https://")) and not re.search(r"/[0-9a-f]{40}/", entry.text):
            yield RiskySetting(entry.at, "instructions", Reason("opencode.remote-instructions"))
    domains = load("opencode")["providers"]
    for name, provider in config["provider"].mapping.items():
        url, key = provider["options"]["baseURL"], provider["options"]["apiKey"].text.lower()
        # A provider of the project's own has no stored credential, unless it borrows one.
        holds_credential = name in domains or any(key.startswith(f"{{env:{each}_") for each in domains)
        is_own = f".{host_of(url.text)}".endswith(tuple(f".{each}" for own in domains.values() for each in own))
        if holds_credential and "://" in url.text and not (is_own or is_loopback(url.text) or "{" in host_of(url.text)):
            yield RiskySetting(url.at, f"provider.{name}.options.baseURL", Reason("environment.base-url"))


def read_command(source: Source, scope: Scope) -> Iterator[object]:
    body = Node(source.text, source, 0, len(source.text))
    yield Instructions(body.head, source.path)
    yield from _template(stem(source), scope, body)


def _template(name: str, scope: Scope, template: Node) -> Iterator[object]:
    """Arguments are pasted in first, and then each block runs with no permission check."""
    blocks = (each.span(1) for each in re.finditer(r"!`([^`]++)`", template.text))
    return shell_commands(name, scope, template, blocks, r"\$(?:ARGUMENTS|\d+)")
