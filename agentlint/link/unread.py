"""Agent code, MCP servers and folders that are there, and that agentlint does not read."""

import re
from collections.abc import Collection, Iterator

from agentlint.knowledge import load
from agentlint.loader import Loader
from agentlint.model.facts import Unresolved
from agentlint.syntax.source import Span
from agentlint.workspace.files import Workspace
from agentlint.workspace.skipped import may_be_loaded

_IMPORTS_BYTES = 4_096
_TEST_OR_VENDORED = r"(?:^|/)(?:vendor|tests?|__tests__|testdata|[\w.]+\.Tests?)/|(?:[_.](?:test|spec)|Tests?)\.\w+$"
_NOUNS = {"MCP": "an MCP server or client", "agent": "agent code"}


def unread_code(loader: Loader, analysed: Collection[str]) -> Iterator[Unresolved]:
    """`analysed` are the suffixes of the languages that are read."""
    languages = load("unread_languages")
    unread = {suffix for known in languages.values() for suffix in known["suffixes"]}.difference(analysed)
    paths = loader.workspace.ending(*unread)
    for language, known in languages.items():
        suffixes = tuple(unread.intersection(known["suffixes"]))
        for path in (each for each in paths if each.endswith(suffixes)):
            start = loader.peek(path, _IMPORTS_BYTES).decode(errors="replace")
            if noun := next(
                (noun for key, noun in _NOUNS.items() if key in known and re.search(known[key], start)), ""
            ):
                what = f"{noun} in {language}, which agentlint does not read"
                yield Unresolved(Span(path), what, detail=bool(re.search(_TEST_OR_VENDORED, path)))


def unread_places(workspace: Workspace) -> Iterator[Unresolved]:
    for path, why in workspace.unlisted.items():
        is_elsewhere = "link" in why and not may_be_loaded(path)
        yield Unresolved(Span(path), f"what it holds: {why}", detail=is_elsewhere)
