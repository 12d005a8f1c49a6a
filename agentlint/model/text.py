"""Pieces of text with their place: words, credentials and invisible characters."""

from typing import NamedTuple

from agentlint.syntax.node import Node
from agentlint.syntax.source import Span


class Word(NamedTuple):
    text: str
    at: Span


class Document(NamedTuple):
    """Parsed config to search for credentials, besides what a `Root` or a `Component` holds."""

    node: Node


class Secret(NamedTuple):
    at: Span
    name: str
    """The key that holds it, or the kind of token."""
    value: str
    written: str = ""
    """Its spelling in the file, which escapes or line breaks can make differ from the value."""
    doubt: str = ""
    """Why it may open nothing, as a sentence."""


class HiddenText(NamedTuple):
    """A run of characters that a model reads and a reviewer does not see."""

    at: Span
    encoding: str
    characters: int
    decoded: str = ""
