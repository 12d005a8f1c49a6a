"""The declarations that clients' files share, and the readers that make them."""

import posixpath
import re
from collections.abc import Iterable, Iterator, Mapping
from functools import partial
from typing import NamedTuple

from agentlint.model.agents import Scope
from agentlint.model.commands import SkillCommand
from agentlint.model.facts import NOT_ANALYSED, Reason, Rejected, Unreadable
from agentlint.model.files import Instructions
from agentlint.model.text import Document
from agentlint.platforms.clients.hooks import read_hooks, unwrapped_guards
from agentlint.platforms.interface import FileType, Include
from agentlint.platforms.mcp.servers import read_servers
from agentlint.syntax.json import parse_json
from agentlint.syntax.limits import MAX_SKILL_COMMANDS
from agentlint.syntax.node import Node
from agentlint.syntax.source import Source, Span


class Settings(NamedTuple):
    """One layer of a client's settings. `resolve` gets them lowest priority first."""

    node: Node
    role: str = ""
    """Which of its settings these are, for a client that has several kinds."""


class Definition(NamedTuple):
    """An agent that a file defines."""

    name: str
    at: Span
    fields: Node
    prompt: Node


def layers(declared: list[Settings], role: str = "") -> list[Node]:
    return [each.node for each in declared if each.role == role]


def stem(source: Source) -> str:
    return posixpath.splitext(posixpath.basename(source.path))[0]


def not_loaded(client: str) -> Reason:
    return Reason("mcp.broken-config", client=client)


def instructions(scope: Scope, glob: Node, prefix: str = "") -> Instructions:
    """The files that a setting names, from the project folder."""
    return Instructions(glob.at, posixpath.join(scope.path, prefix + glob.text))


def check_choice(value: Node, key: str, choices: list[str], client: str) -> Iterator[Rejected]:
    """For a key whose misspelt value keeps the client from starting."""
    if value and value.text not in choices:
        yield Rejected(value.head, Reason("client.bad-choice", name=key, client=client, choices=tuple(choices)))


def servers_file(client: str, *globs: str, key: str = "mcpServers") -> FileType:
    def read(source: Source, scope: Scope) -> Iterator[object]:
        document = parse_json(source, comments=True)
        yield Document(document)
        yield from read_servers(scope, document[key] or document["mcpServers"])

    return FileType("MCP config", globs, read, not_loaded(client))


def hooks_file(client: str, protocol: str, *globs: str, shared: bool = False) -> FileType:
    def read(source: Source, scope: Scope) -> Iterator[object]:
        document = parse_json(source, comments=True)
        yield Document(document)
        yield from read_hooks(protocol, document["hooks"], scope, shared=shared)
        yield from unwrapped_guards(protocol, document, scope)

    return FileType("hooks file", globs, read, not_loaded(client))


def manifest_file(client: str, protocol: str, usual: Mapping[str, str], *globs: str) -> FileType:
    """A plugin's manifest. `usual` gives each component's key with where it lies when the manifest is silent."""
    return FileType("plugin manifest", globs, partial(_read_manifest, client, protocol, usual), not_loaded(client))


def _read_manifest(
    client: str, protocol: str, usual: Mapping[str, str], source: Source, scope: Scope
) -> Iterator[object]:
    manifest = parse_json(source, comments=True)
    yield Document(manifest)
    followed = {"hooks": hooks_file(client, protocol, shared=True), "mcpServers": servers_file(client)}
    for key, default in usual.items():
        for value in manifest[key].one_or_many() or [Node(default, source, 0, 0)]:
            if value.text and key in followed:
                yield Include(value.at, posixpath.join(scope.path, value.text), followed[key], written=key in manifest)
            elif value.text:
                glob = value.text if value.text.endswith((".md", ".mdc")) else posixpath.join(value.text, "*.md*")
                yield Instructions(value.at, posixpath.join(scope.path, glob))
            elif key == "hooks":
                yield from read_hooks(protocol, value["hooks"] or value, scope, shared=True)
            elif key == "mcpServers":
                yield from read_servers(scope, value["mcpServers"] or value)


def shell_commands(
    name: str, scope: Scope, template: Node, blocks: Iterable[tuple[int, int]], placeholder: str = ""
) -> Iterator[object]:
    """The stretches of a command's template that a shell runs. `placeholder` matches what is pasted in unescaped."""
    for number, block in enumerate(blocks):
        command = template.word(*block)
        if number == MAX_SKILL_COMMANDS:
            yield Unreadable(command.head, f"it runs more than {MAX_SKILL_COMMANDS:,} shell commands", NOT_ANALYSED)
            return
        pasted = tuple(each.span() for each in re.finditer(placeholder, command.text)) if placeholder else ()
        yield SkillCommand(name, f"command `{name}`", scope, command, pasted, checked=False)
