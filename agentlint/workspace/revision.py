"""A git revision as a storage, read with plumbing so that nothing the repository names is run."""

import io
import os
import posixpath
from collections.abc import Iterator
from itertools import accumulate
from pathlib import Path, PurePath
from typing import NamedTuple

from agentlint.errors import AgentlintError
from agentlint.syntax.limits import MAX_FILE_BYTES
from agentlint.syntax.source import LimitError, Span
from agentlint.workspace.git import git
from agentlint.workspace.ignore import Ignored
from agentlint.workspace.storage import Disk, EntryType, folder_tree, require_readable

_LINK, _SUBMODULE = b"120000", b"160000"
_BATCH_BYTES = 32 << 20
_MAX_LINKS = 40


class _Blob(NamedTuple):
    path: str
    id: bytes
    size: int
    is_link: bool
    store: Path
    """The work tree whose git directory holds it."""

    @property
    def type(self) -> object:
        return self.store, self.is_link or posixpath.splitext(self.path)[1]


class Revision:
    def __init__(self, root: Path, revision: str) -> None:
        self.root = root.resolve()
        self.missing: dict[str, str] = {}
        """Paths of the revision that cannot be read, each with the reason."""
        self.submodules: dict[str, str] = {}
        """Those that are not checked out, each with its commit."""
        self._blobs = {blob.path: blob for blob in self._list(root, _tree(root, revision), "")}
        types = {path: EntryType.LINK if blob.is_link else EntryType.FILE for path, blob in self._blobs.items()}
        self._folders = folder_tree(types) or {"": {}}
        self._batches: dict[object, dict[str, bytes]] = {}

    def entries(self, folder: str) -> dict[str, EntryType]:
        return self._folders.get(folder if folder in self._folders else self.resolve(folder) or "\0", {})

    def exists(self, path: str) -> bool:
        folder, _, name = path.rpartition("/")
        return not path or name in self.entries(folder)

    def is_folder(self, path: str) -> bool:
        real = self.resolve(path)
        # No revision holds what lies outside, so a link that leads there is taken as it is today.
        return real in self._folders or (real is None and self.exists(path) and Disk(self.root).is_folder(path))

    def resolve(self, path: str) -> str | None:
        real, pending, links = "", path.split("/")[::-1], 0
        while pending:
            if (name := pending.pop()) in ("", "."):
                continue
            kind = self._folders.get(real, {}).get(name)
            if name == ".." and real:
                real = posixpath.dirname(real)
            elif kind is None or links > _MAX_LINKS:
                return None
            elif kind is EntryType.LINK:
                target = os.fsdecode(self._content(self._blobs[posixpath.join(real, name)]))
                if target.startswith("/"):
                    real, target = "", posixpath.relpath(target, self.root)
                pending, links = pending + target.split("/")[::-1], links + 1
            else:
                real = posixpath.join(real, name)
        return real

    def read(self, path: str, size: int = -1) -> bytes:
        if (blob := self._blobs.get(path)) is None:
            raise LimitError(Span(path), "it is not a regular file")
        require_readable(path, is_link=blob.is_link, size=blob.size)
        return self._content(blob)[: size if size >= 0 else None]

    def ignored(self) -> Ignored:
        """Every file of a revision is tracked, so none is ignored."""
        return Ignored(None, needs_files=False)

    def _list(self, store: Path, tree: str, prefix: str) -> Iterator[_Blob]:
        listing = git(store, "ls-tree", "-r", "-z", "--long", "--full-tree", tree)
        if listing is None and not prefix:
            raise AgentlintError("git cannot list the revision's files: the clone is partial or damaged")
        if listing is None:
            self.missing[prefix.rstrip("/")] = "the submodule's commit has not been fetched"
        for entry in (listing or b"").split(b"\0")[:-1]:
            fields, _, raw_name = entry.partition(b"\t")
            mode, _, id, size = fields.split()
            name = os.fsdecode(raw_name)
            if not _is_plain(name):
                self.missing[prefix + name] = "git would refuse to check out this path"
            elif mode == _SUBMODULE:
                folder = store / name
                if os.path.lexists(folder / ".git") and folder.resolve() == folder:
                    yield from self._list(folder, id.decode(), f"{prefix}{name}/")
                else:
                    self.submodules[prefix + name] = id.decode()
            elif size.isdigit():
                yield _Blob(prefix + name, id, int(size), mode == _LINK, store)
            else:
                raise AgentlintError(
                    f"git does not have {prefix + name} of that revision: the clone is partial or damaged"
                )

    def _content(self, wanted: _Blob) -> bytes:
        """Files of one type are read together, so one git process fetches this one and those that follow it."""
        if wanted.path not in self._batches.get(wanted.type, ()):
            alike = [each for each in self._blobs.values() if each.type == wanted.type and each.size <= MAX_FILE_BYTES]
            if wanted not in alike:
                return b""
            alike = alike[alike.index(wanted) :] + alike[: alike.index(wanted)]
            fitting = sum(total <= _BATCH_BYTES for total in accumulate(each.size for each in alike))
            self._batches[wanted.type] = dict(_read(alike[:fitting]))
        return self._batches[wanted.type][wanted.path]


def _tree(root: Path, revision: str) -> str:
    if not (root / ".git").exists():
        raise AgentlintError(f"{root} is not in a git repository, so there is no revision to compare with")
    shallow = git(root, "rev-parse", "--is-shallow-repository")
    if shallow is None:
        raise AgentlintError(f"git is not installed, or refuses to read {root}: see what `git status` says there")
    found = _resolve(root, revision)
    tree = found and _resolve(root, f"{found}^{{tree}}")
    if not tree:
        hint = ": this clone is shallow, so it may need fetching" if shallow.strip() == b"true" else ""
        if ".." in revision:
            hint = ": give one revision, not a range, such as the output of `git merge-base main HEAD`"
        raise AgentlintError(f"unknown revision {revision!r}{hint}")
    return tree


def _resolve(root: Path, name: str) -> str:
    found = (git(root, "rev-parse", "--verify", "--quiet", "--end-of-options", name) or b"").decode().strip()
    return found if found.isalnum() else ""


def _is_plain(name: str) -> bool:
    path = PurePath(name)
    return not path.anchor and path.as_posix() == name and not {"..", ".git"} & {part.lower() for part in path.parts}


def _read(batch: list[_Blob]) -> Iterator[tuple[str, bytes]]:
    request = b"".join(blob.id + b"\n" for blob in batch)
    reply = io.BytesIO(git(batch[0].store, "cat-file", "--batch", stdin=request) or b"")
    for blob in batch:
        if reply.readline().split()[1:2] != [b"blob"]:
            raise AgentlintError(f"git cannot read {blob.path} of that revision: the clone is partial or damaged")
        yield blob.path, reply.read(blob.size + 1)[:-1]
