"""Each file's IR: from the cache, from a worker, or lowered here."""

from collections.abc import Iterable
from contextlib import suppress

from agentlint.code import codec, ir
from agentlint.code.frontend import FrontEnd
from agentlint.code.stack import on_deep_stack
from agentlint.knowledge.secrets import holds_token
from agentlint.loader import Loader
from agentlint.model.facts import Reason
from agentlint.syntax.source import ReadError, Source
from agentlint.workspace.cache import digest
from agentlint.workspace.files import Workspace

_FEWEST_CHARACTERS_FOR_WORKERS = 200_000
_FEWEST_FILES_TO_OVERLAP = 2_000
"""In a repository this large, a worker has loaded the parser by the time that the config has been read."""


class Units:
    def __init__(self, loader: Loader, front: FrontEnd) -> None:
        self.loader, self.front = loader, front
        self._lowered: dict[Source, ir.Unit] = {}
        self._asked: set[str] = set()
        """The keys of the files that are known to be needed, once workers lower them."""
        self._guesses: dict[str, Source] = {}
        self._credit = 0
        """How many more characters may be lowered on a guess."""

    def prefetch(self, needed: Iterable[str], likely: Iterable[str]) -> None:
        """Have workers lower these files, if that is worth starting them."""
        workers, files = self.loader.workers, self.loader.workspace.files
        if missing := self._missing(needed) if workers.count > 1 else {}:
            everything = self._missing(likely) | missing
            is_much = sum(len(each.text) for each in everything.values()) >= _FEWEST_CHARACTERS_FOR_WORKERS
            if is_much or workers.are_running or len(files) >= _FEWEST_FILES_TO_OVERLAP:
                self._guesses = everything
                self._ask(missing)

    def get(self, path: str) -> tuple[Source, ir.Unit]:
        """A file's text and IR. Both are empty for a folder, and for a file that is reported as unreadable."""
        self.loader.current_file = path
        try:
            if path in self.front.workspace:
                return (source := self.front.read(path)), self.lowered(source)
        except ReadError as error:
            self.loader.unreadable(error, self.front.kind, Reason("code.broken-file"))
        return Source(path, ""), ir.Unit()

    def lowered(self, source: Source) -> ir.Unit:
        """Raises `ReadError`."""
        if source not in self._lowered:
            cache, key = self.loader.cache, self._key(source)
            kept = cache.get(key)
            if self._asked and not kept:  # The workers have loaded the parser, which takes longer than most files.
                self._ask({key: source})
            document = kept or self.loader.workers.result(key)
            unit = self._lowered[source] = codec.decode(document, [source]) if document else self.front.lower(source)
            if cache.folder and not kept and may_be_kept(document := document or codec.encode(unit, [source])):
                cache.put(key, document)
        return self._lowered[source]

    def _missing(self, paths: Iterable[str]) -> dict[str, Source]:
        """The files that are not in the cache, by key. The workspace does not count them as read."""
        workspace, sources = self.loader.workspace, {}
        for path in paths:
            with suppress(ReadError):
                source = Source.decode(workspace.real_path(path), workspace.read_bytes(path))
                sources[self._key(source)] = source
        return {key: source for key, source in sources.items() if key not in self.loader.cache}

    def _ask(self, needed: dict[str, Source]) -> None:
        """What is needed next waits behind the guesses, so there are no more of those than of what was needed."""
        for key in [key for key in needed if key not in self._asked]:
            self._asked.add(key)
            self._guesses.pop(key, None)
            self._credit += len(needed[key].text)
            self._start(key, needed[key])
        while self._guesses and self._credit > 0:
            source = self._guesses.pop(key := next(iter(self._guesses)))
            self._credit -= len(source.text)
            self._start(key, source)

    def _start(self, key: str, source: Source) -> None:
        self.loader.workers.start(key, _lower_elsewhere, type(self.front), source.path, source.text)

    def _key(self, source: Source) -> str:
        return digest("unit", self.front.language, source.path.rpartition("/")[2], source.text)


def may_be_kept(document: str) -> bool:
    """Not if code has put a credential together from pieces, which the codec cannot leave out."""
    return not holds_token(document.encode())


def _lower_elsewhere(_: Workspace, front: type[FrontEnd], path: str, text: str) -> str | None:
    source = Source(path, text)
    with suppress(ReadError):  # The main process meets it again, and reports it.
        return on_deep_stack(lambda: codec.encode(front.lower(source), [source]))
    return None
