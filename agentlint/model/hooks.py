"""Hooks: what their client lets them do, and what their code does."""

from enum import StrEnum
from typing import NamedTuple

from agentlint.model.agents import Scope
from agentlint.syntax.node import Node
from agentlint.syntax.source import Span


class Blocking(StrEnum):
    """How a hook can stop what its event announces."""

    EXIT_STATUS = "exit status"
    """By exit status 2, or by printing a decision."""
    DECISION = "decision"
    """Only by printing a decision."""
    NEVER = "never"


class Hook(NamedTuple):
    """A command that a client runs on an event."""

    event: str
    scope: Scope
    command: Node
    args: tuple[Node, ...] | None
    """None when `command` is a line for a shell."""
    matcher_at: Span
    blocking: Blocking
    is_guard: bool
    """Its event comes before a tool call or a prompt, so a hook there is a restriction."""
    gates: tuple[str, ...] = ()
    """As `SurfaceNode.gates`."""
    async_at: Span | None = None
    """The key that keeps the client from waiting for it."""
    holder: str = ""
    """The agent or skill that declares it."""
    matcher: str = ""
    """What narrows its event, as written."""
    protocol: str = "claude-code"
    """The client whose conventions its status and output follow."""
    fails_closed: bool = False
    """Any failure of it blocks."""
    cwd: str = ""
    """The folder that it runs in, from its scope's."""
    wakes_model: bool = False
    """It runs in the background, and status 2 gives the model feedback afterwards."""

    @property
    def owner(self) -> str:
        return f"the `{self.event}` hook"


class Exit(NamedTuple):
    status: str
    """As written: a number, or whatever computes one."""
    at: Span
    refuses: bool
    """The conditions around it make it a verdict on the event, and not the handling of an error."""


class Field(NamedTuple):
    """A field of an object literal, by its offsets in `code`."""

    code: Node
    start: int
    end: int
    value_at: tuple[int, int] | None = None
    """None unless the value is one word or a boolean, written out."""

    @property
    def key(self) -> Node:
        return self.code.word(self.start, self.end)

    @property
    def value(self) -> str | None:
        text = self.code.text[slice(*self.value_at)] if self.value_at else None
        return text.lower() if text in ("True", "False") else text


class Decision(NamedTuple):
    """An object that a hook may print for its client."""

    fields: dict[str, Field]
    """By dotted path."""
    printed: bool = False
    """A shell command writes it out. In a program it may have other uses."""
    to_stderr: bool = False
    then_exits: bool = False
    """An exit that may block comes after it."""


class HookOutput(NamedTuple):
    """What a hook's code can tell its client."""

    exits: list[Exit]
    decisions: list[Decision]
    absent_input: Node | None
    """A variable or an argument that nothing fills, where the code looks for its event."""
    fields: list[Node]
    """The paths by which it reads a call's command or file out of the event. Empty unless all of them are seen."""
    text: str
    """What its shell commands print, and all of its code in other languages."""
    status_lost: Span | None
    """The command, such as the `true` of `|| true`, whose status the client gets in place of the script's."""
    complete: bool
    """No program that agentlint cannot read may supply the status or the decision."""
    may_approve: bool
    always_approves: Span | None
    """Where it prints an approval that no test comes before."""


class AnalysedHook(NamedTuple):
    hook: Hook
    output: HookOutput
