"""Facts about config that does not work as written. Rules turn them into findings."""

from dataclasses import dataclass
from typing import NamedTuple

from agentlint.model.findings import Edit
from agentlint.syntax.source import LimitError, ReadError, Span


@dataclass(frozen=True, init=False)
class Reason:
    """A platform's behaviour, with the names that it involves here.

    The rule that reports the fact has a table with a row for each `key`, which is written `platform.behaviour`.
    A name is a string, a tuple of strings, or another `Reason` that details this one.
    """

    key: str
    names: "tuple[tuple[str, str | tuple[str, ...] | Reason], ...]"

    def __init__(self, key: str, /, **names: "str | tuple[str, ...] | Reason") -> None:
        vars(self).update(key=key, names=tuple(names.items()))


NOT_ANALYSED = Reason("agentlint.not-analysed")


class Unreadable(NamedTuple):
    """A file that cannot be read as its platform reads it."""

    at: Span
    error: str
    effect: Reason
    """What the platform does with such a file."""

    @classmethod
    def of(cls, error: ReadError, effect: Reason) -> "Unreadable":
        """A file past agentlint's own limits may well load, so `effect` does not apply to it."""
        return cls(error.at, error.reason, NOT_ANALYSED if isinstance(error, LimitError) else effect)


class Rejected(NamedTuple):
    """Something that the platform rejects or drops."""

    at: Span
    reason: Reason
    group: str = ""
    """Shared by the facts that one edit corrects, such as the entries of one list."""
    edits: tuple[Edit, ...] = ()
    """The change that gives what the author meant, when there is exactly one."""


class Dangling(NamedTuple):
    """A name that points at nothing."""

    at: Span
    what: str
    """A noun: "manifest", "DAG node"."""
    name: str
    candidates: tuple[str, ...] = ()
    """What does exist, spelled as the reference would have to be."""
    owner: str = ""
    """Who holds the reference: an agent's or a plugin's name."""
    outside: bool = False
    """It leads out of the repository, where agentlint does not look."""
    group: str = ""
    """As `Rejected.group`."""


class IgnoredRestriction(NamedTuple):
    """Something written to restrict, which the platform does not apply."""

    at: Span
    subject: str
    """The agent, skill, hook or rule that it is about."""
    reason: Reason
    edits: tuple[Edit, ...] = ()
    """The change that gives what the author meant, when there is exactly one."""
    cause: Span | None = None
    """What voids it: the setting that switches permission checks off, or in CI the agent that is started so."""


class UnmatchedGrant(NamedTuple):
    """A grant that matches no tool."""

    at: Span
    agent: str
    tool: str
    candidates: tuple[str, ...] = ()


class Unresolved(NamedTuple):
    """Something that could not be analysed. Reports say that it was not checked."""

    at: Span
    what: str
    detail: bool = False
    """No agent code or config of this repository went unread for it, so it is listed only with `-v`."""


class Reclassed(NamedTuple):
    """A key of the user's `[tools]` table that matched a tool."""

    pattern: str
