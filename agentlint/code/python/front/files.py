"""Which Python files matter, and which file an import means. Nothing here needs libcst."""

import posixpath
import re
import sys
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from typing import NamedTuple

from agentlint.knowledge import load
from agentlint.model.facts import Unresolved
from agentlint.syntax.source import ReadError, resolve_path
from agentlint.workspace.files import Workspace

_TEST = re.compile(r"(^|/)(tests?/|test_[^/]*$|[^/]*_test\.py$|conftest\.py$)|\.ipynb_checkpoints/")
_IMPORT = re.compile(
    rb"(?:^|[;:\"]|\\n|\xbf)[ \t]*+"
    rb"(?:from[ \t]++([\w.]++)[ \t]++import[ \t]*+(\([^()]*+|[\w, \t*]*+)|import[ \t]++([\w., \t]++))",
    re.MULTILINE,
)
_LISTED = re.compile(rb"(\w[\w.]*+)[\w. \t]*+")
_IMPORT_ONWARDS = re.compile(rb"import(?:[^\n]*?import)*+(?:[ \t]*+\([^()]*+)?[^\n]*+")
_DEPENDS = re.compile(rb"depends_on\\?[\"']?\s*[=:]\s*(?!None|Union|Optional|str\b)[\w\[({]")


class Survey(NamedTuple):
    relevant: list[str]
    """Files that import an agent library or mention `depends_on`, and the files that import a harness."""
    harnesses: list[str]
    """Those that import an agent library."""
    unreadable: list[Unresolved]


class Files:
    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self.paths = workspace.ending(".py", ".ipynb")
        self._import_lines: dict[str, bytes] = {}

    def survey(self) -> Survey:
        named = [path for path in self.workspace.named if _TEST.search(f"{path}/") or _TEST.search(path)]
        candidates = [path for path in self.paths if not _TEST.search(path) or path.startswith(tuple(named))]
        candidates = [path for path in candidates if not path.startswith(self.vendored)]
        graphs, harnesses, unreadable = [], [], []
        for path in candidates:
            try:
                data = self.workspace.read_bytes(path)
            except ReadError as error:
                unreadable.append(Unresolved(error.at, f"this file: {error.reason}"))
                continue
            if b"depends_on" in data and _DEPENDS.search(data):
                graphs.append(path)
            lines = self._import_lines[path] = b"\n".join(_import_lines(data))
            if any(word in lines for word in self._library_words) and any(
                self.is_library(name) and self.find(name, path) is None for name in self._imported(path)
            ):
                harnesses.append(path)
        importers = self._importers() if harnesses else {}
        found = {path for path in harnesses if path in importers or not self._only_makes_media(path)}
        pending = list(found)
        while pending:
            fresh = importers.get(pending.pop(), set()) - found
            found |= fresh
            pending += fresh
        return Survey(sorted({*graphs, *found}), harnesses, unreadable)

    def with_imports(self, paths: list[str]) -> Iterator[str]:
        """The scripts among the surveyed `paths`, and those that they import at any depth."""
        pending, seen = list(paths), set(paths)
        for path in pending:
            if path.endswith(".py"):
                yield path
            for name in self._imported(path):
                if (module := self.find(name, path)) in self._import_lines and module not in seen:
                    seen.add(module)
                    pending.append(module)

    @cached_property
    def vendored(self) -> tuple[str, ...]:
        """Folders that hold an agent library's own source."""
        folders = []
        for path in self.workspace.called("pyproject.toml"):
            with suppress(ReadError):
                found = re.search(rb"(?m)^name\s*=\s*[\"']([\w.-]+)", self.workspace.read_bytes(path))
                package = load("python_libraries")["distributions"].get(found[1].decode()) if found else None
                folders += [
                    posixpath.join(posixpath.dirname(path), base, f"{package}/") for base in ("", "src") if package
                ]
        return tuple(folder for folder in folders if self.workspace.under(folder[:-1]))

    def is_library(self, module: str) -> bool:
        return bool(self._library.match(module))

    def find(self, module: str, importer: str) -> str | None:
        """The file, or the folder of a package with no `__init__.py`, that `importer` means by `module`."""
        folder, name = posixpath.dirname(importer), module.lstrip(".")
        relative = name.replace(".", "/")
        if dots := len(module) - len(name):
            base = resolve_path(folder, "../" * (dots - 1) + relative)
            return None if base is None else self.at(base)
        if name.rpartition(".")[2] not in self._names:
            return None
        library = self.is_library(name)
        for root in _ancestors(folder):
            is_package = posixpath.join(root, "__init__.py") in self.workspace
            found = self.at(posixpath.join(root, relative))
            installed = library or _is_standard(name)
            if (
                found
                and found != importer
                and not found.startswith(self.vendored)
                and not (installed and (is_package or not found.endswith(".py")))
            ):
                return found
            if not library and (found := self.at(posixpath.join(root, "src", relative))):
                return found
        top, _, inner = relative.partition("/")
        if top == self.workspace.root.name and "__init__.py" in self.workspace and not library:
            return self.at(inner)
        elsewhere = [] if library or _is_standard(name) else self._roots.get(name.partition(".")[0], [])
        return self.at(posixpath.join(elsewhere[0], relative)) if len(elsewhere) == 1 else None

    def is_own_package(self, module: str, importer: str) -> bool:
        """Whether a module that was not found would lie in one of the repository's packages, and not in a library."""
        top, dot, _ = module.partition(".")
        if not dot or self.is_library(module) or self.is_library(top) or _is_standard(top):
            return False
        found = self.find(top, importer)
        return found is not None and importer.startswith(found.removesuffix("/__init__.py") + "/")

    def at(self, base: str) -> str | None:
        for path in (posixpath.join(base, "__init__.py"), f"{base}.py"):
            if path in self.workspace:
                return path
        return base if base in self._folders else None

    @cached_property
    def _names(self) -> set[str]:
        """Every name that a local module or package goes by."""
        return {
            self.workspace.root.name,
            *(part for path in self.paths for part in path.removesuffix(".py").split("/")),
        }

    @cached_property
    def _folders(self) -> set[str]:
        return {each for folder in set(map(posixpath.dirname, self.paths)) for each in _ancestors(folder)}

    @cached_property
    def _roots(self) -> dict[str, list[str]]:
        """The folders that hold each top-level package: where `sys.path` or an install may point."""
        roots = defaultdict(list)
        for path in self.workspace.called("__init__.py"):
            root, name = posixpath.split(posixpath.dirname(path))
            if posixpath.join(root, "__init__.py") not in self.workspace:
                roots[name].append(root)
        return roots

    @cached_property
    def _library(self) -> re.Pattern[str]:
        names = (re.escape(name).replace(r"\*", r"\w*") for name in load("python_libraries")["libraries"])
        return re.compile(rf"({'|'.join(names)})(\.|$)")

    @cached_property
    def _library_words(self) -> list[bytes]:
        return [name.rstrip("*").rpartition(".")[2].encode() for name in load("python_libraries")["libraries"]]

    def _imported(self, path: str) -> Iterator[str]:
        """The modules that a file's imports may name."""
        for source, members, modules in _IMPORT.findall(self._import_lines[path]):
            package = source.decode()
            if package:
                yield package
            if not self.is_library(package):
                prefix = package if not package or package.endswith(".") else f"{package}."
                yield from (prefix + each.decode() for each in _LISTED.findall(members or modules))

    def _importers(self) -> dict[str, set[str]]:
        """The files that import each local module."""
        importers = defaultdict(set)
        for path in self._import_lines:
            for name in self._imported(path):
                if module := self.find(name, path):
                    importers[module].add(path)
        return importers

    def _only_makes_media(self, path: str) -> bool:
        """Whether a script stands alone and asks a client for pictures, sound or vectors, but never for text."""
        known, names = load("python_clients"), list(self._imported(path))
        libraries = {name.partition(".")[0] for name in names if self.is_library(name)}
        if not libraries <= set(known["clients"]) or any(self.find(name, path) for name in names):
            return False
        data = self.workspace.read_bytes(path)
        media, text = (any(each.encode() in data for each in known[kind]) for kind in ("media", "text"))
        return media and not text


def _import_lines(data: bytes) -> Iterator[bytes]:
    """The lines that hold the word. `_IMPORT` is tried at every offset, which is slow on a whole file."""
    end = 0
    for found in _IMPORT_ONWARDS.finditer(data):
        yield data[data.rfind(b"\n", end, found.start()) + 1 : found.end()]
        end = found.end()


def _ancestors(folder: str) -> Iterator[str]:
    yield folder
    while folder:
        folder = posixpath.dirname(folder)
        yield folder


def _is_standard(module: str) -> bool:
    return module.partition(".")[0] in sys.stdlib_module_names
