"""A git revision's files in a scratch folder, read with plumbing so that nothing the repository names is run."""

import io
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PurePath
from tempfile import TemporaryDirectory
from typing import NamedTuple

from agentlint.errors import AgentlintError
from agentlint.syntax.limits import MAX_FILE_BYTES
from agentlint.workspace.git import git

_LINK, _SUBMODULE = b"120000", b"160000"
_BATCH_BYTES = 64 << 20


class Checkout(NamedTuple):
    root: Path
    missing: dict[str, str]
    """Paths of the revision that are not in the folder, each with the reason."""


class _Blob(NamedTuple):
    path: str
    id: bytes
    size: int
    is_link: bool
    store: Path
    """The work tree whose git directory holds it."""


@contextmanager
def checkout(root: Path, revision: str) -> Iterator[Checkout]:
    tree = _tree(root, revision)
    missing: dict[str, str] = {}
    blobs = list(_blobs(root, tree, "", missing))
    with TemporaryDirectory(prefix="agentlint-") as scratch:
        copy = Path(scratch).resolve() / root.name  # A plugin without a manifest is named after its folder.
        copy.mkdir(exist_ok=True)
        links = []
        for blob, content in _contents(blobs):
            with _noting(blob.path, missing):
                (copy / blob.path).parent.mkdir(parents=True, exist_ok=True)
                if blob.is_link:
                    links.append((blob.path, Path(os.fsdecode(content))))
                else:
                    _write(copy / blob.path, blob, content)
        # Links come last, when every folder exists, so that nothing is ever created through one.
        for path, target in links:
            with _noting(path, missing):
                (copy / path).symlink_to(copy / target.relative_to(root) if target.is_relative_to(root) else target)
        yield Checkout(copy, missing)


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


def _blobs(store: Path, tree: str, prefix: str, missing: dict[str, str]) -> Iterator[_Blob]:
    listing = git(store, "ls-tree", "-r", "-z", "--long", "--full-tree", tree)
    if listing is None and not prefix:
        raise AgentlintError("git cannot list the revision's files: the clone is partial or damaged")
    if listing is None:
        missing[prefix.rstrip("/")] = "the submodule's commit has not been fetched"
    for entry in (listing or b"").split(b"\0")[:-1]:
        fields, _, raw_name = entry.partition(b"\t")
        mode, _, id, size = fields.split()
        name = os.fsdecode(raw_name)
        if not _is_plain(name):
            missing[prefix + name] = "git would refuse to check out this path"
        elif mode == _SUBMODULE:
            folder = store / name
            if os.path.lexists(folder / ".git") and folder.resolve() == folder:
                yield from _blobs(folder, id.decode(), f"{prefix}{name}/", missing)
        elif size.isdigit():
            yield _Blob(prefix + name, id, int(size), mode == _LINK, store)
        else:
            raise AgentlintError(f"git does not have {prefix + name} of that revision: the clone is partial or damaged")


def _is_plain(name: str) -> bool:
    path = PurePath(name)
    return not path.anchor and path.as_posix() == name and not {"..", ".git"} & {part.lower() for part in path.parts}


def _contents(blobs: list[_Blob]) -> Iterator[tuple[_Blob, bytes]]:
    """Each blob with its bytes, which are left empty for one that is too large to be analysed."""
    batch: list[_Blob] = []
    size = 0
    for blob in blobs:
        if blob.size > MAX_FILE_BYTES:
            yield blob, b""
            continue
        if batch and (size > _BATCH_BYTES or blob.store != batch[0].store):
            yield from _read(batch)
            batch, size = [], 0
        batch.append(blob)
        size += blob.size
    if batch:
        yield from _read(batch)


def _read(batch: list[_Blob]) -> Iterator[tuple[_Blob, bytes]]:
    request = b"".join(blob.id + b"\n" for blob in batch)
    reply = io.BytesIO(git(batch[0].store, "cat-file", "--batch", stdin=request) or b"")
    for blob in batch:
        if reply.readline().split()[1:2] != [b"blob"]:
            raise AgentlintError(f"git cannot read {blob.path} of that revision: the clone is partial or damaged")
        yield blob, reply.read(blob.size + 1)[:-1]


def _write(path: Path, blob: _Blob, content: bytes) -> None:
    with path.open("xb") as file:
        if path.name != ".gitignore":  # Every file of a revision is tracked, so none is ignored.
            file.write(content)
            file.truncate(blob.size)


@contextmanager
def _noting(path: str, missing: dict[str, str]) -> Iterator[None]:
    try:
        yield
    except (OSError, ValueError, RecursionError) as error:
        missing[path] = f"it cannot be recreated: {getattr(error, 'strerror', None) or error}"
