"""What a comparison of two sides finds."""

from collections.abc import Iterable
from enum import StrEnum
from typing import NamedTuple

from agentlint.model.findings import Annotation
from agentlint.model.grants import NOTHING, Capabilities
from agentlint.model.wording import listing
from agentlint.syntax.source import Span

_NAMES_SHOWN = 6
_LONGEST_VALUE = 200


class Effect(StrEnum):
    GREW = "grew"
    """Privilege grew, or may have where it can no longer be analysed."""
    SHRANK = "shrank"
    NEUTRAL = "neutral"


class Kind(StrEnum):
    AGENT = "agent"
    CAPABILITY = "capability"
    TOOL = "tool"
    GATE = "gate"
    EDGE = "edge"
    SURFACE = "surface"
    PATH = "path"
    FINDING = "finding"
    UNANALYSED = "unanalysed"
    SUPPRESSION = "suppression"
    PROMPT = "prompt"


class Change(NamedTuple):
    effect: Effect
    kind: Kind
    subject: str
    """The name of the agent, plugin or file that it is about."""
    message: str
    """Continues the subject: "gains `write`". Plain text, with names in backticks."""
    at: Span
    """In the new side, except for something that was removed."""
    agents: tuple[str, ...] = ()
    """Ids of the agents or steps that it touches, the subject first."""
    capabilities: Capabilities = NOTHING
    tools: tuple[str, ...] = ()
    flow: tuple[Annotation, ...] = ()


def grew(changes: Iterable[Change]) -> bool:
    return any(change.effect is Effect.GREW for change in changes)


def listed(names: Iterable[str]) -> str:
    return listing(names, _NAMES_SHOWN)


def shortened(text: str) -> str:
    """On one line. Mask it first: a secret that is cut short can no longer be recognised."""
    line = " ".join(text.split())
    return line if len(line) <= _LONGEST_VALUE else f"{line[:_LONGEST_VALUE]}..."
