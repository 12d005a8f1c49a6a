"""The working tree as `diff` needs it: whole, though git may have left parts of it out."""

import os
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from agentlint.workspace.git import git
from agentlint.workspace.revision import Revision
from agentlint.workspace.storage import Disk, Overlay, Storage

_SUBMODULE = "160000"


class Absent(NamedTuple):
    sparse: list[str]
    """The files that a sparse checkout leaves out."""
    submodules: list[str]
    """Those that are not checked out, and whose commit is not the earlier revision's."""


class _Committed(Mapping[str, bytes]):
    """Some files of a revision, read when they are asked for."""

    def __init__(self, revision: Revision, paths: list[str]) -> None:
        self._revision, self._paths = revision, dict.fromkeys(filter(revision.exists, paths))

    def __getitem__(self, path: str) -> bytes:
        if path not in self:
            raise KeyError(path)
        return self._revision.read(self._revision.resolve(path) or path)

    def __contains__(self, path: object) -> bool:
        return path in self._paths

    def __iter__(self) -> Iterator[str]:
        return iter(self._paths)

    def __len__(self) -> int:
        return len(self._paths)


def checkout(root: Path, earlier: Revision) -> tuple[Storage, Absent]:
    """The files on disk, and from `HEAD` those that a sparse checkout leaves out."""
    disk, absent = Disk(root), Absent([], [])
    for entry in os.fsdecode(git(root, "ls-files", "-z", "-t", "--stage") or b"").split("\0")[:-1]:
        fields, _, path = entry.partition("\t")
        tag, mode, commit, _ = fields.split()
        if mode == _SUBMODULE and not disk.exists(f"{path}/.git") and earlier.submodules.get(path) != commit:
            absent.submodules.append(path)
        elif mode != _SUBMODULE and tag == "S" and not disk.exists(path):
            absent.sparse.append(path)
    return Overlay(disk, _Committed(Revision(root, "HEAD"), absent.sparse)) if absent.sparse else disk, absent
