"""Where a workspace's bytes come from. Paths are POSIX and relative to the root, whose own path is ""."""

import os
import stat
from collections.abc import Mapping
from enum import Enum, auto
from pathlib import Path
from typing import Protocol

from agentlint.syntax.limits import MAX_FILE_BYTES
from agentlint.syntax.source import LimitError, Span
from agentlint.workspace.ignore import Ignored


class EntryType(Enum):
    FILE = auto()
    FOLDER = auto()
    LINK = auto()


class Storage(Protocol):
    root: Path

    def entries(self, folder: str) -> dict[str, EntryType]:
        """What a folder holds, by name. Raises `OSError`."""

    def exists(self, path: str) -> bool:
        """A broken link exists."""

    def is_folder(self, path: str) -> bool:
        """Links are followed."""

    def resolve(self, path: str) -> str | None:
        """The path with its links resolved, or None when it is missing or leaves the root."""

    def read(self, path: str, size: int = -1) -> bytes:
        """The bytes of a regular file, up to `size`. Raises `LimitError`."""

    def ignored(self) -> Ignored:
        """What version control leaves out."""


def require_readable(path: str, *, is_link: bool, size: int) -> None:
    """Raise `LimitError` for a link that could not be resolved, or a file that is too large."""
    if is_link:
        raise LimitError(Span(path), "it is a link that is broken or leaves the repository")
    if size > MAX_FILE_BYTES:
        raise LimitError(Span(path), f"it is larger than {MAX_FILE_BYTES >> 20} MB")


class Disk:
    """A folder on disk. It uses `os.path`, since `Path` is slower and raises on a name that is too long."""

    def __init__(self, root: Path, *, gitignore: bool = True) -> None:
        self.root = root.resolve()
        self._prefix = f"{self.root}/"
        self._gitignore = gitignore

    def entries(self, folder: str) -> dict[str, EntryType]:
        with os.scandir(self._prefix + folder) as listing:
            return {
                each.name: EntryType.LINK
                if each.is_symlink()
                else EntryType.FOLDER
                if each.is_dir()
                else EntryType.FILE
                for each in listing
            }

    def exists(self, path: str) -> bool:
        return os.path.lexists(self._prefix + path)

    def is_folder(self, path: str) -> bool:
        return os.path.isdir(self._prefix + path)  # noqa: PTH112

    def resolve(self, path: str) -> str | None:
        try:
            return "/".join(Path(os.path.realpath(self.root / path, strict=True)).relative_to(self.root).parts)
        except (OSError, ValueError):
            return None

    def read(self, path: str, size: int = -1) -> bytes:
        try:
            status = os.lstat(location := self._prefix + path)
            require_readable(path, is_link=stat.S_ISLNK(status.st_mode), size=status.st_size)
            if not stat.S_ISREG(status.st_mode):
                raise LimitError(Span(path), "it is not a regular file")
            with open(location, "rb", buffering=0) as file:  # noqa: PTH123
                return file.read(size)
        except OSError as error:
            raise LimitError(Span(path), f"it cannot be opened: {error.strerror}") from None

    def ignored(self) -> Ignored:
        return Ignored(self.root) if self._gitignore else Ignored(None, needs_files=False)


class Overlay:
    """Another storage with some files changed or added in memory: unsaved buffers, or fixes on trial."""

    def __init__(self, base: Storage, contents: Mapping[str, bytes]) -> None:
        self.root = base.root
        self._base, self._contents = base, contents
        self._folders = folder_tree(dict.fromkeys((path for path in contents if not base.exists(path)), EntryType.FILE))

    def entries(self, folder: str) -> dict[str, EntryType]:
        return self._folders.get(folder, {}) | (self._base.entries(folder) if self._base.exists(folder) else {})

    def exists(self, path: str) -> bool:
        return path in self._contents or path in self._folders or self._base.exists(path)

    def is_folder(self, path: str) -> bool:
        return path in self._folders or self._base.is_folder(path)

    def resolve(self, path: str) -> str | None:
        return path if self.exists(path) and not self._base.exists(path) else self._base.resolve(path)

    def read(self, path: str, size: int = -1) -> bytes:
        if (data := self._contents.get(path)) is None:
            return self._base.read(path, size)
        require_readable(path, is_link=False, size=len(data))
        return data if size < 0 else data[:size]

    def ignored(self) -> Ignored:
        return self._base.ignored()


def folder_tree(files: Mapping[str, EntryType]) -> dict[str, dict[str, EntryType]]:
    """The entries of every folder that holds one of the files."""
    folders: dict[str, dict[str, EntryType]] = {}
    for path, kind in files.items():
        while path and path.rpartition("/")[2] not in folders.get(path.rpartition("/")[0], ()):
            path, _, name = path.rpartition("/")
            folders.setdefault(path, {})[name], kind = kind, EntryType.FOLDER
    return folders
