"""Caching what an analysis of many files finds. An entry holds while every file that it read is unchanged."""

import json
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from typing import TypeVar, cast

from agentlint.code import codec
from agentlint.code.frontend import FrontEnd
from agentlint.code.units import may_be_kept
from agentlint.loader import Loader
from agentlint.syntax.source import ReadError, Source
from agentlint.workspace.cache import digest

T = TypeVar("T")


class Memo:
    def __init__(self, loader: Loader, front: FrontEnd) -> None:
        self.loader, self.front = loader, front
        self._content = cache(self._digest)

    def __call__(self, analyse: Callable[[], T], inputs: list[str], known: list[Source]) -> T:
        """Run `analyse`, or give again its result and what it added to the model.

        `inputs` is all that it depends on besides the files that it reads. `known` are sources that it uses unread.
        """
        workspace, model, cache = self.loader.workspace, self.loader.model, self.loader.cache
        if not cache.folder:
            return analyse()
        given = (part for each in known for part in (each.path, each.text))
        key = digest("analysis", self.front.language, workspace.listing, *inputs, *given)
        if kept := cache.get(key):
            peeked, read, fingerprint, document = json.loads(kept)
            if digest(*map(self._content, [*peeked, *read])) == fingerprint:
                result, facts, files = codec.decode(document, [*known, *map(self.front.read, read)])
                model.add(*facts)
                for path, kind in files:
                    model.recognise(path, kind)
                return cast(T, result)
        with workspace.watched() as opened, model.additions() as (facts, files):
            result = analyse()
        opened.update(map(workspace.identity, self.front.settings()))
        peeked, read = sorted(opened - workspace.sources.keys()), sorted(opened & workspace.sources.keys())
        with suppress(TypeError, KeyError):  # A fact that is not plain data only costs the entry.
            document = codec.encode((result, facts, files), [*known, *map(self.front.read, read)])
            if may_be_kept(document):
                cache.put(key, json.dumps([peeked, read, digest(*map(self._content, [*peeked, *read])), document]))
        return result

    def _digest(self, path: str) -> str:
        try:
            return digest(self.loader.workspace.read_bytes(path))
        except ReadError as error:
            return error.reason
