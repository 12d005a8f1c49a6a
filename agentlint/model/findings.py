"""What a rule says."""

from enum import IntEnum, StrEnum
from typing import NamedTuple

from agentlint.syntax.source import Span


class Level(IntEnum):
    NOTE = 0
    WARNING = 1
    ERROR = 2

    def __str__(self) -> str:
        return self.name.lower()


class Confidence(StrEnum):
    LOW = "low"
    MEDIUM = "medium"
    HIGH = "high"


class Annotation(NamedTuple):
    at: Span
    label: str


class Edit(NamedTuple):
    """Replace a span's text. An empty span inserts. Line ends in `text` are LF."""

    at: Span
    text: str
    only_refuses: bool = False
    """It makes a hook's refusal, or a list of deny rules, count. It changes nothing else."""


class Finding(NamedTuple):
    level: Level
    message: str
    """Names the agent and says what an attacker gains. The first sentence stands alone."""
    at: Span
    """The exact token to change."""
    label: str
    """A few words shown under that token."""
    fix: str
    """The smallest change that closes it."""
    identity: tuple[str, ...]
    """What makes this the same finding tomorrow, besides its rule and file: names, never positions or layout."""
    related: tuple[Annotation, ...] = ()
    flow: tuple[Annotation, ...] = ()
    """The path, from source to sink."""
    route: tuple[str, ...] = ()
    """For each step of `flow`, the id of the graph node that it ends at."""
    agents: tuple[str, ...] = ()
    """Ids of the agents involved, the acting one first."""
    confidence: Confidence = Confidence.HIGH
    assumptions: tuple[str, ...] = ()
    cause: Span | str = ""
    """Findings with one cause are shown as one. A span is the setting at fault; a string names any other mistake."""
    edits: tuple[Edit, ...] = ()
    """What `--fix` applies."""
    rule: str = ""
    """Filled in by the engine."""
    former_identity: tuple[str, ...] = ()
    """The identity that earlier releases wrote into baselines, where it differs."""
    shares_former: bool = False
    """Earlier releases reported only the first finding with that identity, so their one entry stands for all."""
    reviewed: tuple[str, ...] = ()
    """The URLs, commands or secrets that a reviewer would accept. A baseline excuses no others in their place."""
    even_unloaded: bool = False
    """It keeps its level in a file that nothing loads."""
    subjects: tuple[str, ...] = ()
    """Ids of the nodes that it is about. The engine fills in `agents`, or else whatever declares the text `at`."""
    caveat: str = ""
    """A sentence that qualifies it. A report says it once, however many findings carry it."""

    @property
    def setting(self) -> Span | None:
        """The setting at fault, when that is the cause."""
        return self.cause if isinstance(self.cause, Span) else None
