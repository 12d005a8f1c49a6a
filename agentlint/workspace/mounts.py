"""A project, with chosen files and folders from elsewhere on the machine laid beside it."""

from fnmatch import fnmatchcase
from pathlib import Path
from typing import NamedTuple

from agentlint.knowledge import load
from agentlint.syntax.source import LimitError, Span
from agentlint.workspace.ignore import Ignored
from agentlint.workspace.storage import Disk, EntryType

HOME, SYSTEM = "~", "<system>"
OUTSIDE = (HOME, SYSTEM)
"""The first part of a path in the home folder, and of one anywhere else outside the project."""


def is_outside(path: str) -> bool:
    return path.partition("/")[0] in OUTSIDE


class _Mount(NamedTuple):
    """A folder on disk, or one file of it. No link leads out of either."""

    disk: Disk
    file: str = ""


class Mounts:
    def __init__(self, root: Path, *, has_project: bool) -> None:
        self._project = Disk(root)
        self.root = self._project.root
        self._has_project = has_project
        self._mounts: dict[str, _Mount] = {}
        self._contents: dict[str, bytes] = {}

    def add(self, path: str, real: Path, content: bytes | None = None) -> None:
        """`content` stands in for a file's own bytes."""
        real = real.resolve()
        self._mounts[path] = _Mount(Disk(real)) if real.is_dir() else _Mount(Disk(real.parent), real.name)
        if content is not None:
            self._contents[path] = content

    def holds(self, path: str) -> bool:
        """Whether the path is a mount or lies in one, so that it is missing if it does not exist here."""
        return is_outside(path) and self._find(path) is not None

    def entries(self, folder: str) -> dict[str, EntryType]:
        found = self._find(folder)
        listing = found[0].entries(found[1]) if found else {}
        return {name: kind for name, kind in listing.items() if folder or name not in OUTSIDE}

    def exists(self, path: str) -> bool:
        return bool((found := self._find(path)) and found[0].exists(found[1]))

    def is_folder(self, path: str) -> bool:
        return bool((found := self._find(path)) and found[0].is_folder(found[1]))

    def resolve(self, path: str) -> str | None:
        if path in self._mounts:
            return path
        found = self._find(path)
        real = found[0].resolve(found[1]) if found else None
        if found is None or real is None or (not found[2] and is_outside(real)):
            return None
        return "/".join(filter(None, (found[2], real)))

    def read(self, path: str, size: int = -1) -> bytes:
        if (content := self._contents.get(path)) is not None:
            return content if size < 0 else content[:size]
        if (found := self._find(path)) is None:
            raise LimitError(Span(path), "it is not config that `--user` reads")
        disk, inner, mount = found
        if mount and any(fnmatchcase(inner.rpartition("/")[2], name) for name in load("user_config")["never"]):
            raise LimitError(Span(path), "it leads to sign-in state or a transcript, which agentlint never reads")
        try:
            return disk.read(inner, size)
        except LimitError as error:
            raise LimitError(Span(path), error.reason) from None

    def ignored(self) -> Ignored:
        return self._project.ignored() if self._has_project else Ignored(None, needs_files=False)

    def _find(self, path: str) -> tuple[Disk, str, str] | None:
        """The disk that holds a path, the path there, and the mount that it is in."""
        if not is_outside(path):
            return (self._project, path, "") if self._has_project else None
        mount = path
        while mount and mount not in self._mounts:
            mount = mount.rpartition("/")[0]
        if not mount or (self._mounts[mount].file and mount != path):
            return None
        disk, file = self._mounts[mount]
        return disk, file or path[len(mount) + 1 :], mount
