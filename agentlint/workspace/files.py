"""The files of the repository being linted."""

import copy
import posixpath
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from fnmatch import fnmatchcase
from functools import cached_property, partial
from itertools import accumulate, islice
from pathlib import Path

from agentlint.syntax.frontmatter import Markdown
from agentlint.syntax.limits import MAX_DEPTH
from agentlint.syntax.source import LimitError, ReadError, Source, Span
from agentlint.workspace.cache import digest
from agentlint.workspace.ignore import Excludes, Ignored
from agentlint.workspace.paths import Paths
from agentlint.workspace.skipped import dependencies, is_fixed_place, may_be_loaded
from agentlint.workspace.storage import Disk, EntryType, Overlay, Storage

_MAX_VISITS_OF_A_LINK = 16
_EXCLUDED = "it is a link to something that is excluded"


class Workspace:
    """Paths are POSIX and relative to `root`, whose own path is "". Nothing outside `root` is ever read.

    A file behind a link is listed under the link's path, since that is where a platform finds it, and its `Source`
    carries the real path, since that is what people edit.
    """

    def __init__(
        self,
        root: Path | Storage,
        *,
        areas: Sequence[str] = ("",),
        named: Sequence[str] = (),
        exclude: Sequence[str] = (),
        tracked_only: bool = False,
    ) -> None:
        """List the folders `areas`. Paths that the user `named` are listed even when ignored or excluded.

        With `tracked_only`, what git ignores stays out even where config leads to it.
        """
        self.storage = Disk(root) if isinstance(root, Path) else root
        self.root = self.storage.root
        self._reopen = partial(Workspace, areas=areas, named=named, exclude=exclude, tracked_only=tracked_only)
        self._tracked_only = tracked_only
        self.named = tuple(named)
        self.sources: dict[str, Source] = {}
        """Every file read so far, by real path."""
        self.parsed: dict[Source, Markdown] = {}
        """The Markdown files among them, split at their frontmatter."""
        self.unlisted: dict[str, str] = {}
        """Folders and links that could not be entered, each with the reason."""
        self._excludes = Excludes(exclude).sparing([path + "/" * self.is_folder(path) for path in named if path])
        self._ignored = self.storage.ignored()
        self._real: dict[str, str] = {}
        self._opened: set[str] = set()
        self._skipped: dict[str, bool] = {}
        """Dependencies and what git ignores, each with whether it is the latter."""
        self._targets: dict[str, str | None] = {}
        self._link_visits: Counter[str] = Counter()
        for area in areas:
            self._walk(area)
        for path in named:
            if not self.is_folder(path):
                self._real.setdefault(path, path)
            elif path not in areas and not any(listed.startswith(f"{path}/") for listed in self._real):
                self._walk(path)
        self._relist(self._real)

    def changed(self, contents: Mapping[str, bytes]) -> "Workspace":
        """The same workspace with these files changed or added, in memory."""
        return self._reopen(Overlay(self.storage, contents))

    def narrowed(self, files: Iterable[str], contents: Mapping[str, bytes]) -> "Workspace":
        """Like `changed`, with nothing listed or parsed again, and with only `files` to be found by a search.

        The others can still be opened by their path.
        """
        narrow = copy.copy(self)
        narrow.storage = Overlay(self.storage, contents)
        narrow._relist(filter(self.__contains__, files))
        narrow.sources = {path: self.sources[path] for path in self.sources.keys() & narrow.files - contents.keys()}
        narrow.parsed = {source: self.parsed[source] for source in self.parsed.keys() & narrow.sources.values()}
        narrow._real, narrow._skipped = dict(self._real), dict(self._skipped)
        narrow._link_visits = self._link_visits.copy()
        narrow._ignore_files = self._ignore_files
        return narrow

    def reach(self, path: str) -> bool:
        """List a file or folder that config leads to, though it was skipped. False when it stays out."""
        if path in self._real:
            return True
        above = [self._skipped[each] for each in accumulate(path.split("/"), "{}/{}".format) if each in self._skipped]
        if not above or (any(above) and self._tracked_only) or (real := self.storage.resolve(path)) is None:
            return False
        if self.is_excluded(path) or self.is_excluded(real):
            return False
        listed = len(self._real)
        if not self.is_folder(path):
            self._real[path] = real
        elif not self.under(path):
            self._walk(path, real, ignoring=not any(above))
        if len(self._real) > listed:
            self._relist([*self.files, *islice(self._real, listed, None)])
        return True

    def reach_below(self, folder: str) -> None:
        """List whatever was skipped in a folder that a platform loads at any depth."""
        for path in [path for path, ignored in self._skipped.items() if not ignored and path.startswith(f"{folder}/")]:
            self.reach(path)

    def called(self, name: str) -> list[str]:
        """The files with this base name."""
        return self._paths.called(name)

    def ending(self, *suffixes: str) -> list[str]:
        return [path for path in self.files if path.endswith(suffixes)]

    def containing(self, text: str, folder: str = "") -> list[str]:
        """The files under `folder` that have the text in their path. It may finish with `paths.END`."""
        return self._paths.containing(text, folder)

    def matching(self, glob: str) -> Iterator[tuple[str, str]]:
        """Each file whose path ends as `glob` says, with the folder that the match starts in. `**/` spans folders."""
        wildcards = {"**/": "(?:.*/)?", "*": "[^/]+"}
        pieces = re.split(r"(\*\*/|\*)", glob)
        pattern = "(?:(.*?)/)??" + "".join(wildcards.get(piece) or re.escape(piece) for piece in pieces)
        name, literal = glob.rpartition("/")[2], max(pieces[::2], key=len)
        for path in self.containing(literal) if "*" in name else self.called(name):
            if match := re.fullmatch(pattern, path, re.DOTALL):
                yield path, match[1] or ""

    def glob(self, pattern: str) -> list[str]:
        """The files that a path from the root names. In it, `*` spans folders."""
        pattern = posixpath.normpath(pattern.replace("\\", "/")).replace("**/", "*")
        if "*" not in pattern:
            return [pattern] if pattern in self else []
        folder = posixpath.dirname(pattern.partition("*")[0])
        return [path for path in self.under(folder) if fnmatchcase(path, pattern)]

    def under(self, folder: str) -> list[str]:
        """The files in a folder, at any depth."""
        return self._paths.under(folder)

    def __contains__(self, path: str) -> bool:
        return path in self._real

    def exists(self, path: str) -> bool:
        """Whether the path is there, listed or not: a reference to an excluded file does not dangle."""
        return path in self._real or self.storage.exists(path)

    def is_folder(self, path: str) -> bool:
        return self.storage.is_folder(path)

    def is_outside(self, path: str) -> bool:
        """Whether it is not the repository's. This and the next two matter only with `--user`."""
        return False

    def is_private(self, path: str) -> bool:
        """Whether it is one of the user's own files, which nobody shares."""
        return False

    def locate(self, written: str) -> str | None:
        """The path that a command means by one that is absolute or starts from the home folder."""
        return None

    def is_excluded(self, path: str) -> bool:
        return path in self._excludes

    def would_ignore(self, path: str) -> bool:
        """Whether the repository's `.gitignore` files cover a path that is missing."""
        ends = [match.end() for match in re.finditer("/", path)][:MAX_DEPTH]
        return any(each in self._ignore_files for each in (*(path[:end] for end in ends), path))

    def read(self, path: str) -> Source:
        """The file's text, kept for excerpts. Raises `ReadError`."""
        self._opened.add(real := self.real_path(path))
        if real not in self.sources:
            self.sources[real] = Source.decode(real, self.read_bytes(path))
        return self.sources[real]

    def read_bytes(self, path: str, size: int = -1) -> bytes:
        """The file's bytes, not kept: for a look at whether it matters. Raises `ReadError`."""
        self._opened.add(real := self.real_path(path))
        return self.storage.read(real, size)

    @contextmanager
    def watched(self) -> Iterator[set[str]]:
        """The real paths of the files that are read in the block."""
        self._opened = opened = set[str]()
        yield opened
        self._opened = set()

    @cached_property
    def listing(self) -> str:
        """A digest of all that is known of the files without reading them."""
        links = sorted((path, real) for path, real in self._real.items() if path != real)
        return digest(self.root.name, repr(links), "\0".join(sorted(self._real)), "\0".join(self.files))

    def identity(self, path: str) -> str:
        """The same for every path that leads to one file."""
        return self._real.get(path) or self.storage.resolve(path) or path

    def real_path(self, path: str) -> str:
        """The path with links resolved. Raises `ReadError` for an unlisted one that leaves the repository."""
        real = self._real.get(path) or self.storage.resolve(path)
        if real is None:
            raise LimitError(Span(path), "it is a link that is broken or leaves the repository")
        return real

    def _relist(self, files: Iterable[str]) -> None:
        self._paths = Paths(files)
        self.files = self._paths.all
        vars(self).pop("listing", None)

    @cached_property
    def _ignore_files(self) -> Ignored:
        ignored = Ignored(None)
        for path in self.called(".gitignore"):
            self._read_ignore_file(ignored, path.removesuffix(".gitignore"))
        return ignored

    def _read_ignore_file(self, ignored: Ignored, prefix: str) -> None:
        with suppress(ReadError):  # An unreadable ignore file hides nothing.
            ignored.add_file(prefix, self.read_bytes(f"{prefix}.gitignore").decode("utf-8-sig", "replace"))

    def _walk(self, start: str, real_start: str = "", *, ignoring: bool = True) -> None:
        prefix = f"{start}/" if start else ""
        pending: list[tuple[str, str, tuple[str, ...]]] = [(prefix, f"{real_start}/" if real_start else prefix, ())]
        while pending:
            prefix, real_prefix, links = pending.pop()
            for name, kind in sorted(self._entries(prefix, real_prefix).items()):
                path, real, slash = prefix + name, real_prefix + name, "/" * (kind is EntryType.FOLDER)
                if self._left_out(path, real if ignoring else "", slash):
                    continue
                if kind is EntryType.FOLDER:
                    pending.append((f"{path}/", f"{real}/", links))
                elif kind is EntryType.FILE:
                    self._real[path] = real
                elif (target := self._follow(path, real, links)) is not None:
                    pending.append((f"{path}/", f"{target}/", (*links, real)))

    def _left_out(self, path: str, real: str, slash: str) -> bool:
        if real and self._is_ignored(real + slash):
            self._skipped[path] = True
            return True
        return path + slash in self._excludes

    def _is_ignored(self, path: str) -> bool:
        """Without git, nothing shows that ignored config was not shipped with the rest."""
        return path in self._ignored and not (self._ignored.needs_files and is_fixed_place(path))

    def _entries(self, prefix: str, real_prefix: str) -> dict[str, EntryType]:
        try:
            entries = {name: kind for name, kind in self.storage.entries(real_prefix[:-1]).items() if name != ".git"}
        except OSError as error:
            self.unlisted[prefix.rstrip("/")] = f"it cannot be listed: {error.strerror}"
            return {}
        if self._ignored.needs_files and ".gitignore" in entries:
            self._read_ignore_file(self._ignored, real_prefix)
        for name in dependencies(self.storage, prefix, entries):
            self._skipped[prefix + name] = self._is_ignored(f"{real_prefix}{name}/")
            del entries[name]
        return entries

    def _follow(self, path: str, link: str, links: tuple[str, ...]) -> str | None:
        """List a link to a file; for a link to a folder, give the folder to enter."""
        if link not in self._targets:
            self._targets[link] = self.storage.resolve(link)
        target = self._targets[link]
        if not self.is_folder(link):
            if target is None or target not in self._excludes:
                self._real[path] = target or link
            elif may_be_loaded(path):
                self.unlisted[path] = _EXCLUDED
        elif target is None:
            self.unlisted[path] = "it is a link that leaves the repository"
        elif target and not any(each.startswith(f"{target}/") for each in (link, *links)):
            self._link_visits[link] += 1
            if self._link_visits[link] > _MAX_VISITS_OF_A_LINK:
                self.unlisted[link] = f"it is a link that is reached more than {_MAX_VISITS_OF_A_LINK} times"
            elif f"{target}/" not in self._excludes:
                return target
            elif may_be_loaded(path):
                self.unlisted[path] = _EXCLUDED
        return None
