"""The files that were read, and how surely a platform loads each."""

from enum import StrEnum
from typing import NamedTuple

from agentlint.syntax.source import Source, Span


class LoadStatus(StrEnum):
    DECLARED = "declared"
    """A manifest, an import or a fixed location leads to it."""
    INFERRED = "inferred"
    """Only its content says that it is config: it belongs to a plugin that has no manifest."""
    UNREFERENCED = "unreferenced"
    """Nothing loads it where it lies."""


class File(NamedTuple):
    """A file that was read. Every declaration in it has its status."""

    source: Source
    status: LoadStatus
    why: str = ""
    """For an unreferenced file, a clause that says what it is instead."""
    private: bool = False
    """It is one of the user's own: nobody shares it, and no report quotes it."""


class Instructions(NamedTuple):
    """Files that config puts before the model as text."""

    at: Span
    glob: str
    """From the repository's root."""


class Reached(NamedTuple):
    """A reference that a platform follows, from one file or folder to another."""

    origin: str
    target: str
