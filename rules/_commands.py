"""What the rules about commands share."""

import re
from collections.abc import Iterable
from typing import TypeVar

from agentlint.api import Annotation, Span
from agentlint.model.commands import Download, Injection, Package
from agentlint.model.permissions import Bypass

Placed = TypeVar("Placed", Bypass, Download, Injection, Package)


def once_a_place(facts: list[Placed]) -> Iterable[Placed]:
    """A script that several hooks run is one thing to mend."""
    return {fact.at: fact for fact in reversed(facts)}.values()


def former_owner(owner: str) -> str:
    """What older baselines call a hook of Cursor or Gemini CLI."""
    return re.sub(r"^the (`.*`) hook$", r"hook \1", owner)


def started_at(via: Span | None) -> tuple[Annotation, ...]:
    return (Annotation(via, "the script is started here"),) if via else ()
