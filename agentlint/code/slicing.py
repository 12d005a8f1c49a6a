"""Which files matter, by their imports. It is a text search: nothing is parsed."""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import partial
from typing import NamedTuple

from agentlint.code.frontend import FrontEnd
from agentlint.knowledge import load
from agentlint.knowledge.code import is_agent_library
from agentlint.loader import Loader
from agentlint.model.facts import Unresolved
from agentlint.model.files import Reached
from agentlint.syntax.source import ReadError

_DEPENDS = re.compile(rb"depends_on\\?[\"']?\s*[=:]\s*(?!None|Union|Optional|str\b)[\w\[({]")


class Slice(NamedTuple):
    relevant: list[str]
    """The harnesses, the files that import one at any depth, and those that declare tools or `depends_on`."""
    harnesses: list[str]
    """The files that import an agent library."""
    edges: list[Reached]
    """The imports of the relevant files, at any depth."""
    unreadable: list[Unresolved]


class Imports:
    def __init__(self, front: FrontEnd) -> None:
        self.front = front
        self._unreadable: list[Unresolved] = []
        self._libraries = load(f"{front.language}_libraries")
        self._written: dict[str, list[str]] = {}
        self._local: dict[str, list[str]] = {}

    def slice(self, loader: Loader, named: tuple[str, ...]) -> Slice:
        """A test file counts only when it is among or under those `named`, or other code imports it."""
        front = self.front
        paths = [each for each in front.paths if not each.startswith(front.vendored)]
        words = [name.rstrip("*").rpartition(".")[2].encode() for name in self._libraries["libraries"]]
        plans, harnesses = [], []
        for path in paths:
            data = self._read(path, quietly=front.is_test(path))
            if b"depends_on" in data and _DEPENDS.search(data):
                plans.append(path)
            may_import = loader.cache.holds(partial(_may_name, words, data), f"{front.language} libraries", data)
            if may_import and self._agent_libraries(path, data):
                harnesses.append(path)
        own = [each for each in paths if not front.is_test(each) or each.startswith(named)]
        used = set(self.closure(own) if harnesses else own)
        harnesses = [each for each in harnesses if each in used]
        importers = defaultdict(list)
        for importer, imported in self.edges(sorted(used)) if harnesses else ():
            importers[imported].append(importer)
        found = [each for each in harnesses if each in importers or not self._only_makes_media(each)]
        seen = set(found)
        for path in found:
            found += (fresh := [each for each in importers.get(path, ()) if each not in seen])
            seen.update(fresh)
        relevant = sorted(seen.union(used.intersection(plans), self._with_tools(loader, own, harnesses)))
        return Slice(relevant, harnesses, self.edges(relevant), self._unreadable)

    def _with_tools(self, loader: Loader, own: list[str], harnesses: list[str]) -> list[str]:
        """The files that may declare tools, and those of an agent library's own source that do or that run code."""
        front, known = self.front, self._libraries
        if "tool_signs" not in known or not (harnesses or front.vendored):
            return []
        library = [each for each in front.paths if each.startswith(front.vendored) and not front.is_test(each)]
        found = [each for each in [*own, *library] if loader.shows(known["tool_signs"], self._read(each, quietly=True))]
        return found + [each for each in library if loader.shows(known["script_signs"], self._read(each, quietly=True))]

    def closure(self, paths: Iterable[str]) -> list[str]:
        """The files, and those that they import at any depth."""
        found = list(paths)
        seen = set(found)
        for path in found:
            found += (fresh := [each for each in self.local(path) if each not in seen])
            seen.update(fresh)
        return found

    def edges(self, paths: Iterable[str]) -> list[Reached]:
        return [Reached(path, each) for path in self.closure(paths) for each in self.local(path)]

    def local(self, path: str) -> list[str]:
        """The repository's files that a file imports."""
        if path not in self._local:
            found = (self.front.resolve(name, path) for name in self._names(path))
            self._local[path] = [each for each in dict.fromkeys(found) if each and each in self.front.workspace]
        return self._local[path]

    def _names(self, path: str, data: bytes | None = None) -> list[str]:
        if path not in self._written:
            self._written[path] = list(dict.fromkeys(self.front.imports(data or self._read(path, quietly=True))))
        return self._written[path]

    def _agent_libraries(self, path: str, data: bytes | None = None) -> list[str]:
        front = self.front
        return [
            each
            for each in self._names(path, data)
            if is_agent_library(front.language, each) and front.resolve(each, path) is None
        ]

    def _read(self, path: str, *, quietly: bool) -> bytes:
        try:
            return self.front.workspace.read_bytes(path)
        except ReadError as error:
            self._unreadable += [] if quietly else [Unresolved(error.at, f"this file: {error.reason}")]
            return b""

    def _only_makes_media(self, path: str) -> bool:
        """Whether a script stands alone and asks a client for pictures, sound or vectors, but never for text."""
        known = self._libraries
        clients = {each.partition(".")[0] for each in self._agent_libraries(path)}
        if not clients <= set(known.get("media_clients", ())) or self.local(path):
            return False
        data = self._read(path, quietly=True)
        media, text = (any(each.encode() in data for each in known[kind]) for kind in ("media_words", "text_words"))
        return media and not text


def _may_name(words: list[bytes], data: bytes) -> bool:
    """Other characters than ASCII's can spell the same name."""
    return not data.isascii() or any(word in data for word in words)
