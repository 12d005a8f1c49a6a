"""What one command line runs."""

import shlex
from dataclasses import dataclass, field
from typing import NamedTuple

from agentlint.code.shell.calls import Call
from agentlint.model.facts import Unresolved
from agentlint.syntax.node import Node
from agentlint.syntax.shell import Token
from agentlint.syntax.source import Source


class Foreign(NamedTuple):
    """Code in another language than the shell's."""

    code: Node
    language: str
    folder: str | None = None
    """Where it runs, if it is written in the command and that is in the repository."""


@dataclass
class CommandLine:
    """Everything that one command line runs, as far as the repository shows it."""

    calls: list[Call] = field(default_factory=list)
    scripts: dict[str, Source] = field(default_factory=dict)
    """The repository's files that it runs, in any language."""
    tasks: list[Node] = field(default_factory=list)
    """The package scripts and make recipes that it runs."""
    data: dict[str, str] = field(default_factory=dict)
    """The repository's other files that it prints or searches, each with its start."""
    foreign: list[Foreign] = field(default_factory=list)
    missing: list[Token] = field(default_factory=list)
    """Scripts that it always runs, and that do not exist."""
    gaps: list[Unresolved] = field(default_factory=list)
    """What it runs that could not be followed."""
    limits: list[Unresolved] = field(default_factory=list)
    """The repository's code that it runs, and that could not be read."""
    complete: bool = True

    def spelled_out(self, call: Call) -> tuple[str, ...]:
        """The call, and each assignment to a variable that it depends on."""
        names, found = {name for word in call.words for name in word.variables}, [call.line]
        for name, value in (each for other in self.calls[::-1] for each in other.command.assignments) if names else ():
            if name in names:
                names.update(value.variables)
                found += [f"{name}={value.text}", *(each.text for inner in value.commands for each in inner.words)]
        return tuple(found)


def command_line(command: Node, args: tuple[Node, ...] | None) -> str:
    return command.text if args is None else shlex.join(str(each.value) for each in (command, *args))
