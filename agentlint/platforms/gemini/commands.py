"""Custom commands, whose prompts may run `!{a shell command}`. Gemini CLI escapes the arguments that it puts there."""

import re
from collections.abc import Iterator

from agentlint.model.agents import Scope
from agentlint.model.facts import Reason
from agentlint.model.text import Document
from agentlint.platforms.clients.files import shell_commands, stem
from agentlint.platforms.interface import FileType
from agentlint.syntax.source import Source
from agentlint.syntax.toml import parse_toml


def _read(source: Source, scope: Scope) -> Iterator[object]:
    command = parse_toml(source)
    yield Document(command)
    yield from shell_commands(stem(source), scope, command["prompt"], _blocks(command["prompt"].text))


def _blocks(prompt: str) -> Iterator[tuple[int, int]]:
    """Each block ends at the brace that balances its first."""
    start = depth = 0
    for brace in re.finditer(r"!?\{|\}", prompt):
        if not depth and brace[0] == "!{":
            start, depth = brace.end(), 1
        elif depth:
            depth += -1 if brace[0] == "}" else 1
            if not depth:
                yield start, brace.start()


FILE_TYPE = FileType(
    "command", (".gemini/commands/**/*.toml",), _read, Reason("client.command-skipped", client="Gemini CLI")
)
