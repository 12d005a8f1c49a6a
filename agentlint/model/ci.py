"""Agents in CI: who starts them, and what they hold besides their tools."""

from enum import IntEnum, StrEnum
from typing import NamedTuple

from agentlint.syntax.source import Span


class Audience(IntEnum):
    """Who can start an agent with one event, narrowest first."""

    WRITERS = 0
    """People with write access, or the clock."""
    UNKNOWN = 1
    """Anyone, unless something that the files do not settle turns them away."""
    APPS = 2
    """Any GitHub App, which anyone can create."""
    ANYONE = 3


class Trigger(NamedTuple):
    event: str
    at: Span
    audience: Audience
    lifted_at: Span | None = None
    """The input that lifts the action's own check of the actor."""
    doubt_at: Span | None = None
    """The script or template that decides, when the audience is unknown."""
    asks_about_access: bool = False
    """That script asks GitHub what access the sender has, so it very likely lets only writers through."""


class TokenKind(StrEnum):
    JOB = "job"
    APP = "app"
    PERSONAL = "personal"


class Token(NamedTuple):
    """A GitHub token. Only the job's own is limited by `permissions:`."""

    kind: TokenKind
    at: Span
    writes: frozenset[str] | None
    """The scopes that it can write; None when a repository setting decides."""
    on_disk: bool = False
    """It is in git's config, and not in the environment."""


class Credential(NamedTuple):
    """A secret in the agent's process, or one that an earlier step left behind."""

    name: str
    at: Span


class CiRun(NamedTuple):
    """The circumstances of one agent step. Its tools are the grants of the agent with this id."""

    agent: str
    triggers: tuple[Trigger, ...]
    credentials: tuple[Credential, ...]
    tokens: tuple[Token, ...]
    outside_text: Span | None
    """Where it takes in outsiders' text, even when a writer starts it."""
    checks_actor: bool = False
    """The action has a check of its own, lifted or not."""
    reads_environment: bool = False
    """Its tools can see the variables that hold the credentials."""
    key_exposed_at: Span | None = None
    """The input that puts a key back in reach, which the action would have kept from it."""
    foreign_code_at: Span | None = None
    """The step that checks out a fork's code."""
    foreign_config: str = ""
    """The file of that checkout whose hooks and servers the client starts."""
    published_at: Span | None = None
    """The later step that posts its reply."""
    edits_run_at: Span | None = None
    """The later step that runs code from the workspace which the agent leaves."""
    needs_trust: bool = False
    """Current versions of its client stop before they start it, until the step says to trust the folder."""
    ignored_at: Span | None = None
    """A restriction that was meant to narrow its tools, and does not."""
    environment_at: Span | None = None
    """The job's `environment:`, which may or may not have required reviewers."""


class ReplyAsCode(NamedTuple):
    """An agent's reply that a later step runs as part of a script."""

    at: Span
    agent: str
    language: str
    pasted: bool
    """It arrives through `${{ }}`. Otherwise the script evaluates a variable."""
    direct: bool
    """No script on the way has handled it."""
