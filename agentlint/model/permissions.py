"""Config that removes permission prompts."""

from enum import StrEnum
from typing import NamedTuple

from agentlint.model.environments import Host
from agentlint.model.facts import Reason
from agentlint.syntax.source import Span


class Bypass(NamedTuple):
    """Something that switches permission checks off."""

    at: Span
    owner: str
    """A noun phrase: "agent `clerk`", "this settings file"."""
    reason: Reason
    via: Span | None = None
    """The config that names the script which `at` is in."""
    command: str = ""
    """The command that does it, if one does."""


class Power(StrEnum):
    """What a broad allow rule lets through."""

    ANY_COMMAND = "any command"
    ANY_ADDRESS = "any address"
    ESCAPE = "escape"
    """Any command, by a trick such as a `git` alias that starts a shell."""
    ANY_URL = "any URL"
    SERVER = "server"
    """Every tool of a server that can send."""
    PAYMENT = "payment"
    MESSAGE = "message"


class Preapproval(NamedTuple):
    """An allow rule that reaches further than one task needs."""

    at: Span
    rule: str
    power: Power
    where: str = ""
    """The server of `Power.SERVER`, or where a command runs when not on this machine."""
    admits: str = ""
    """What the wildcard matches, when the rule does not make that plain."""


class Preapprovals(NamedTuple):
    """One entry of a settings file, or all such entries of one skill."""

    owner: str
    entries: tuple[Preapproval, ...]
    skill: bool = False
    user_only: bool = False
    """The model cannot start the skill."""
    starts_unasked: bool = False
    """An allow rule lets the model start the skill with no prompt."""


class ApprovedFetches(NamedTuple):
    """The hosts that `WebFetch` reaches with nobody asked."""

    owner: str
    hosts: tuple[Host, ...]
    sandboxed: bool = False
    """The shell sandbox is on, so commands reach these hosts too."""


class RiskySetting(NamedTuple):
    """A project setting that acts on whoever opens the project."""

    at: Span
    key: str
    reason: Reason
