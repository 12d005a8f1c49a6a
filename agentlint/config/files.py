"""Finding a settings file, and following its `extends`."""

import os
import posixpath
import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from importlib.util import find_spec
from itertools import islice
from pathlib import Path
from typing import Any

from agentlint.config.parsing import Layer, parse_layer
from agentlint.config.settings import Config
from agentlint.errors import AgentlintError
from agentlint.syntax.source import ReadError, Source, Span
from agentlint.workspace.storage import Disk, Storage

Read = Callable[[str], bytes | None]
"""The bytes of a repository's file, by its path from the root. None when there is no such file."""

_PACKAGE = "package:"
_MOST_FILES = 100


def load_config(root: Path, paths: Sequence[str] = (), read: Read | None = None) -> Config:
    """The settings at `root`, or else the first on the way down to the folder that holds all of `paths`.

    `read` stands in for the disk inside `root`, to read a revision or an editor's buffers.
    """
    files = _Files(root, read)
    for folder in _folders_above(paths):
        for name in ("agentlint.toml", "pyproject.toml"):
            if config := files.load(files.root / folder / name, folder):
                if config.baseline and not Path(os.path.realpath(config.baseline)).is_relative_to(files.root):
                    raise AgentlintError(f"{config.path}: `baseline` must be a file inside the repository")
                return config
    return Config()


def load_named_config(file: Path, root: Path, paths: Sequence[str] = ()) -> Config:
    """The settings in a file that the user named. Its patterns count from the root, unless it lies above `paths`."""
    files, real = _Files(root, None), Path(os.path.realpath(file))
    if not real.is_file():
        raise AgentlintError(f"the config {file} is not a file")
    folder = next((each for each in _folders_above(paths) if files.root / each == real.parent), "")
    if config := files.load(real, folder):
        return config
    raise AgentlintError(f"{file} has no `[tool.agentlint]`")


def read_file(storage: Storage, path: str) -> bytes | None:
    """A `Read` for a storage. It follows no link out of the root."""
    if not storage.exists(path):
        return None
    try:
        if (real := storage.resolve(path)) is None or storage.is_folder(real):
            raise ReadError(Span(path), "it is not a regular file inside the repository")
        return storage.read(real)
    except ReadError as error:
        if path.endswith("pyproject.toml"):
            return None
        raise AgentlintError(f"cannot read {path}: {error.reason}") from None


def _folders_above(paths: Sequence[str]) -> list[str]:
    parts = posixpath.commonpath(paths).split("/") if paths else []
    return list(dict.fromkeys("/".join(parts[:depth]) for depth in range(len(parts) + 1)))


class _Files:
    def __init__(self, root: Path, read: Read | None) -> None:
        self.root = root.resolve()
        self._read = read or partial(read_file, Disk(root))

    def load(self, file: Path, folder: str) -> Config | None:
        """`file` on top of all that it extends. The patterns of each count from `folder`."""
        top = self._layer(file, folder)
        if top is None:
            return None
        bases = list(islice(self._bases(top, (file,), folder), _MOST_FILES + 1))
        if len(bases) > _MOST_FILES:
            raise AgentlintError(f"{top.path} extends more than {_MOST_FILES} files")
        layers = [*(base.placed(top.extends_at) for base in bases), top]
        own = _excuses(top.settings) if file.is_relative_to(self.root) else set()
        settings = _merged([layer.settings for layer in layers])
        if "baseline" in settings:
            settings["baseline"] = file.parent / settings["baseline"]
        return Config(**settings, path=top.path, shared=frozenset(_excuses(settings) - own))

    def _bases(self, layer: Layer, chain: tuple[Path, ...], folder: str) -> Iterator[Layer]:
        """What `layer` extends, the weakest first. `chain` leads from the first file to its own."""
        for entry in layer.extends:
            file = _locate(entry, chain[-1].parent, layer.path)
            if file in chain or len(chain) > _MOST_FILES:
                raise AgentlintError(f"`extends` forms a cycle: {' -> '.join(map(self._name, (*chain, file)))}")
            try:
                base = self._layer(file, folder)
            except AgentlintError:
                if file.is_relative_to(self.root) or not chain[0].is_relative_to(self.root):
                    raise
                # A repository may name any file on this machine, and the complaint would quote it.
                raise AgentlintError(
                    f"{layer.path} extends {file}, which is not valid; --config with it says why"
                ) from None
            if base is None:
                lack = "has no `[tool.agentlint]`" if file.name == "pyproject.toml" else "does not exist"
                raise AgentlintError(f"{layer.path} extends `{entry}`, which {lack}")
            yield from self._bases(base, (*chain, file), folder)
            yield base

    def _layer(self, file: Path, folder: str) -> Layer | None:
        name = self._name(file)
        data = self._read(name) if file.is_relative_to(self.root) else read_file(Disk(Path(file.anchor)), name)
        # Another tool's pyproject.toml is not ours to reject.
        if data is None or (file.name == "pyproject.toml" and b"agentlint" not in data):
            return None
        try:
            return parse_layer(Source.decode(name, data), folder)
        except ReadError as error:
            raise AgentlintError(str(error)) from None

    def _name(self, file: Path) -> str:
        return (file.relative_to(self.root) if file.is_relative_to(self.root) else file).as_posix()


def _locate(entry: str, folder: Path, owner: str) -> Path:
    """The file that an `extends` entry names. A package is looked up, and never imported."""
    if "://" in entry:
        raise AgentlintError(f"{owner}: `extends` takes paths and installed packages, and fetches no URL")
    if not entry.endswith(".toml") or "\0" in entry:
        raise AgentlintError(f"{owner}: `{entry}` in `extends` is neither `PATH.toml` nor `{_PACKAGE}NAME/FILE.toml`")
    if not entry.startswith(_PACKAGE):
        return Path(os.path.normpath(folder / entry))
    package, _, inner = entry.removeprefix(_PACKAGE).partition("/")
    if not re.fullmatch(r"[^\W\d_]\w*", package):
        raise AgentlintError(f"{owner}: `{entry}` needs a package's top-level import name, such as `acme_policy`")
    spec = find_spec(package)
    files = [Path(os.path.normpath(f"{each}/{inner}")) for each in (spec and spec.submodule_search_locations) or ()]
    if not files:
        raise AgentlintError(f"{owner} extends `{entry}`, but no package `{package}` is installed beside agentlint")
    return next(filter(os.path.lexists, files), files[0])


def _merged(layers: list[dict[str, Any]]) -> dict[str, Any]:
    """Lists join, and tables join key by key. Otherwise the last value wins."""
    merged: dict[str, Any] = {}
    for key, value in (item for layer in layers for item in layer.items()):
        if isinstance(value, tuple):  # The later of two equal entries stays, since patterns count in order.
            merged[key] = tuple(dict.fromkeys((*merged.get(key, ()), *value)[::-1]))[::-1]
        else:
            merged[key] = merged.get(key, {}) | value if isinstance(value, dict) else value
    return merged


def _excuses(settings: dict[str, Any]) -> set[Any]:
    return {*settings.get("suppress", ()), *settings.get("tools", ())}
