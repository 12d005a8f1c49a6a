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

    @property
    def owner(self) -> str:
        return f"the `{self.event}` hook"


class HookOutput(NamedTuple):
    """What a hook's code can tell its client."""

    exits: dict[str, Span]
    """Each exit status as written, with the first place that gives it."""
    text: str
    """What its shell commands print, and all of its code in other languages."""
    complete: bool
    """No program that agentlint cannot read may supply the status or the decision."""
    in_script: bool
    """Its code is in a file, and not only in the config."""
    may_approve: bool
    always_approves: Span | None
    """Where it prints an approval that no test comes before."""


class AnalysedHook(NamedTuple):
    hook: Hook
    output: HookOutput
