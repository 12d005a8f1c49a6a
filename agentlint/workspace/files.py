"""The files of the repository being linted."""

import os
import posixpath
import re
import stat
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from agentlint.syntax.limits import MAX_DEPTH, MAX_FILE_BYTES
from agentlint.syntax.source import LimitError, ReadError, Source, Span
from agentlint.workspace.ignore import Excludes, Ignored

_DEPENDENCIES = frozenset({"node_modules", "__pycache__", "site-packages"})
_VIRTUAL_ENVIRONMENT = frozenset({"pyvenv.cfg", "conda-meta"})
_AGENT_CONFIG = frozenset(
    {
        ".claude",
        ".claude-plugin",
        ".mcp.json",
        "agent.yaml",
        "agents",
        "commands",
        "hooks",
        "settings.json",
        "skills",
        "SKILL.md",
    }
)
_MAX_VISITS_OF_A_LINK = 16


class Workspace:
    """Paths are POSIX and relative to `root`, whose own path is "". Nothing outside `root` is ever read.

    A file behind a link is listed under the link's path, since that is where a platform finds it, and its `Source`
    carries the real path, since that is what people edit.
    """

    def __init__(
        self, root: Path, *, areas: Sequence[str] = ("",), named: Sequence[str] = (), exclude: Sequence[str] = ()
    ) -> None:
        """List the folders `areas`. Paths that the user `named` are listed even when ignored or excluded."""
        self.root = root.resolve()
        self.named = tuple(named)
        self.sources: dict[str, Source] = {}
        """Every file read so far, by real path."""
        self.unlisted: dict[str, str] = {}
        """Folders that could not be entered, each with the reason."""
        self._excludes = Excludes(exclude).sparing([path + "/" * self.is_folder(path) for path in named if path])
        self._ignored = Ignored(self.root)
        self._real: dict[str, str] = {}
        self._targets: dict[str, str | None] = {}
        self._link_visits: Counter[str] = Counter()
        for area in areas:
            self._walk(area)
        for path in named:
            if not self.is_folder(path):
                self._real.setdefault(path, path)
            elif path not in areas and not any(listed.startswith(f"{path}/") for listed in self._real):
                self._walk(path)
        self.files = sorted(self._real)

    def called(self, name: str) -> list[str]:
        """The files with this base name."""
        return self._by_name.get(name, [])

    def ending(self, *suffixes: str) -> list[str]:
        return [path for path in self.files if path.endswith(suffixes)]

    def under(self, folder: str) -> list[str]:
        """The files in a folder, at any depth."""
        if not folder:
            return self.files
        return self.files[bisect_left(self.files, folder + "/") : bisect_left(self.files, folder + "0")]

    def __contains__(self, path: str) -> bool:
        return path in self._real

    def exists(self, path: str) -> bool:
        """Whether the path is on disk, listed or not: a reference to an excluded file does not dangle."""
        return path in self._real or os.path.lexists(self.root / path)

    def is_folder(self, path: str) -> bool:
        return os.path.isdir(self.root / path)  # noqa: PTH112 - Path.is_dir raises on a name that is too long

    def is_excluded(self, path: str) -> bool:
        return path in self._excludes

    def would_ignore(self, path: str) -> bool:
        """Whether the repository's `.gitignore` files cover a path that is not on disk."""
        ends = [match.end() for match in re.finditer("/", path)][:MAX_DEPTH]
        return any(each in self._ignore_files for each in (*(path[:end] for end in ends), path))

    @staticmethod
    def resolve(folder: str, reference: str) -> str | None:
        """The path that `reference` names from `folder`, or None when it leaves the repository."""
        path = posixpath.normpath(posixpath.join(folder, reference))
        if path == ".." or path.startswith(("../", "/")):
            return None
        return "" if path == "." else path

    def read(self, path: str) -> Source:
        """The file's text, kept for excerpts. Raises `ReadError`."""
        real = self.real_path(path)
        if real not in self.sources:
            self.sources[real] = Source.decode(real, self.read_bytes(path))
        return self.sources[real]

    def read_bytes(self, path: str, size: int = -1) -> bytes:
        """The file's bytes, not kept: for a look at whether it matters. Raises `ReadError`."""
        real = self.real_path(path)
        location = f"{self.root}/{real}"
        try:
            status = os.lstat(location)
            if stat.S_ISLNK(status.st_mode):
                raise LimitError(Span(real), "it is a link that is broken or leaves the repository")
            if not stat.S_ISREG(status.st_mode):
                raise LimitError(Span(real), "it is not a regular file")
            if status.st_size > MAX_FILE_BYTES:
                raise LimitError(Span(real), f"it is larger than {MAX_FILE_BYTES >> 20} MB")
            with open(location, "rb", buffering=0) as file:  # noqa: PTH123 - Path objects cost more than the read
                return file.read(size)
        except OSError as error:
            raise LimitError(Span(real), f"it cannot be opened: {error.strerror}") from None

    def identity(self, path: str) -> str:
        """The same for every path that leads to one file."""
        return self._real.get(path) or self._inside(path) or path

    def real_path(self, path: str) -> str:
        """The path with links resolved. Raises `ReadError` for an unlisted one that leaves the repository."""
        real = self._real.get(path) or self._inside(path)
        if real is None:
            raise LimitError(Span(path), "it is a link that is broken or leaves the repository")
        return real

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        index = defaultdict(list)
        for path in self.files:
            index[path.rpartition("/")[2]].append(path)
        return index

    @cached_property
    def _ignore_files(self) -> Ignored:
        ignored = Ignored(None)
        for path in self.called(".gitignore"):
            self._read_ignore_file(ignored, path.removesuffix(".gitignore"))
        return ignored

    def _read_ignore_file(self, ignored: Ignored, prefix: str) -> None:
        with suppress(ReadError):  # An unreadable ignore file hides nothing.
            ignored.add_file(prefix, self.read_bytes(f"{prefix}.gitignore").decode("utf-8-sig", "replace"))

    def _inside(self, path: str) -> str | None:
        try:
            real = Path(os.path.realpath(self.root / path, strict=True)).relative_to(self.root)
        except (OSError, ValueError):
            return None
        return "/".join(real.parts)

    def _walk(self, start: str) -> None:
        prefix = f"{start}/" if start else ""
        pending: list[tuple[str, str, tuple[str, ...]]] = [(prefix, prefix, ())]
        while pending:
            prefix, real_prefix, links = pending.pop()
            for entry in self._entries(prefix, real_prefix):
                path, real = prefix + entry.name, real_prefix + entry.name
                is_folder = entry.is_dir(follow_symlinks=False)
                if self._left_out(path, real, "/" * is_folder):
                    continue
                if is_folder:
                    pending.append((f"{path}/", f"{real}/", links))
                elif not entry.is_symlink():
                    self._real[path] = real
                elif (target := self._follow(path, real, links)) is not None:
                    pending.append((f"{path}/", f"{target}/", (*links, real)))

    def _left_out(self, path: str, real: str, slash: str) -> bool:
        return path + slash in self._excludes or real + slash in self._ignored

    def _entries(self, prefix: str, real_prefix: str) -> list[os.DirEntry[str]]:
        try:
            with os.scandir(f"{self.root}/{real_prefix}") as listing:
                entries = {entry.name: entry for entry in listing if entry.name != ".git"}
        except OSError as error:
            self.unlisted[prefix.rstrip("/")] = f"it cannot be listed: {error.strerror}"
            return []
        is_environment = not _VIRTUAL_ENVIRONMENT.isdisjoint(entries) and ("lib" in entries or "Lib" in entries)
        if (is_environment or not _DEPENDENCIES.isdisjoint(entries)) and not self._is_loaded_whole(prefix):
            if prefix and is_environment and _AGENT_CONFIG.isdisjoint(entries):
                return []
            entries = {name: entry for name, entry in entries.items() if name not in _DEPENDENCIES}
        if self._ignored.needs_files and ".gitignore" in entries:
            self._read_ignore_file(self._ignored, real_prefix)
        return [entries[name] for name in sorted(entries)]

    def _is_loaded_whole(self, prefix: str) -> bool:
        """Claude Code loads agents and commands at any depth, so nothing among them can pose as a dependency."""
        homes = (f"/{prefix}"[: match.start()] for match in re.finditer(r"/(?:agents|commands)(?=/)", f"/{prefix}"))
        return any(home.endswith("/.claude") or self.is_folder(f".{home}/.claude-plugin") for home in homes)

    def _follow(self, path: str, link: str, links: tuple[str, ...]) -> str | None:
        """List a link to a file; for a link to a folder, give the folder to enter."""
        if link not in self._targets:
            self._targets[link] = self._inside(link)
        target = self._targets[link]
        if not self.is_folder(link):
            if target is None or target not in self._excludes:
                self._real[path] = target or link
        elif target is None:
            self.unlisted[path] = "it is a link that leaves the repository"
        elif target and not any(each.startswith(f"{target}/") for each in (link, *links)):
            self._link_visits[link] += 1
            if self._link_visits[link] > _MAX_VISITS_OF_A_LINK:
                self.unlisted[link] = f"it is a link that is reached more than {_MAX_VISITS_OF_A_LINK} times"
            elif f"{target}/" not in self._excludes:
                return target
        return None
