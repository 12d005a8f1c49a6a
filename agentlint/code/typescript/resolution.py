"""Which file an import means: relative paths, `tsconfig.json` paths, `#` imports and the packages of a workspace."""

import posixpath
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from typing import Any, NamedTuple

from agentlint.syntax.javascript import SUFFIXES
from agentlint.syntax.json import parse_json
from agentlint.syntax.source import ReadError, Source, resolve_path
from agentlint.workspace.files import Workspace

_SUFFIX = re.compile(r"(\.d)?\.[cm]?[jt]sx?$")
_BUILT = re.compile(r"(?:dist|build|lib|out)/(?:(?:esm|cjs|src|types)/)*")
_PACKAGE = re.compile(r"((?:@[^/]+/)?[^/]+)(.*)", re.DOTALL)
_CONFIGS = ("tsconfig.json", "jsconfig.json")


class _Options(NamedTuple):
    """The compiler options that say where files are, as paths in the repository."""

    base: str | None = None
    paths: dict[str, Any] = {}  # noqa: RUF012 - never changed
    paths_from: str = ""
    output: str | None = None
    source: str | None = None


class Resolver:
    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self.documents: dict[str, dict[str, Any]] = {}
        """The manifests and config files that have been read."""
        self._options: dict[str, _Options] = {}

    def resolve(self, module: str, importer: str) -> str | None:
        folder = posixpath.dirname(importer)
        if module.startswith("."):
            return self._file(folder, module)
        options = self._nearest_options(folder)
        found = (self._file(options.base or options.paths_from, each) for each in _mapped(options.paths, module))
        if path := next(filter(None, found), None):
            return path
        if module.startswith("#") and (manifest := self._nearest(folder, "package.json")):
            return self._first(posixpath.dirname(manifest), _mapped(self._document(manifest).get("imports"), module))
        return (self._file(options.base, module) if options.base is not None else None) or self._in_package(module)

    def is_aliased(self, module: str, importer: str) -> bool:
        """Whether a `paths` pattern other than a bare `*` puts the module in the repository."""
        paths = self._nearest_options(posixpath.dirname(importer)).paths
        targets = _mapped({key: each for key, each in paths.items() if key != "*"}, module)
        return any("node_modules/" not in each for each in targets)

    def source_of(self, path: str) -> str | None:
        """The TypeScript file that the compiler turns into this one."""
        home = self._nearest(posixpath.dirname(path), *_CONFIGS, "package.json")
        folder, options = posixpath.dirname(home or ""), self._nearest_options(posixpath.dirname(path))
        inside = path.removeprefix(f"{folder}/") if folder else path
        guesses = [_SUFFIX.sub("", path)]
        if options.output and path.startswith(f"{options.output}/"):
            roots = [posixpath.join(folder, "src"), folder] if options.source is None else [options.source]
            guesses += [posixpath.join(root, _SUFFIX.sub("", path[len(options.output) + 1 :])) for root in roots]
        if built := _BUILT.match(inside):
            guesses.append(posixpath.join(folder, "src", _SUFFIX.sub("", inside[built.end() :])))
        found = (stem + suffix for stem in guesses for suffix in SUFFIXES[:4])
        return next((each for each in found if each in self.workspace), None)

    @cached_property
    def packages(self) -> dict[str, str]:
        """The folder of each package in the repository, by name."""
        named = ((self._document(path).get("name"), path) for path in reversed(self.workspace.called("package.json")))
        return {name: posixpath.dirname(path) for name, path in named if isinstance(name, str)}

    def _in_package(self, module: str) -> str | None:
        parts = _PACKAGE.fullmatch(module)
        if not parts or (folder := self.packages.get(parts[1])) is None:
            return None
        manifest, inner = self._document(posixpath.join(folder, "package.json")), f".{parts[2]}"
        exports = manifest.get("exports")
        by_path = isinstance(exports, dict) and any(key.startswith(".") for key in exports)
        targets = [*_mapped(exports if by_path else {".": exports}, inner)]
        if inner == ".":
            targets += _strings([manifest.get(key) for key in ("source", "module", "main")])
        return self._first(folder, [*targets, f"src/{inner}", inner])

    def _first(self, folder: str, references: Iterator[str] | list[str]) -> str | None:
        return next(filter(None, (self._file(folder, each) for each in references)), None)

    def _file(self, folder: str, reference: str) -> str | None:
        path = resolve_path(folder, reference)
        if path is None:
            return None
        if _SUFFIX.search(path) and (source := self.source_of(path)):
            return source
        stems = (path, _SUFFIX.sub("", path), posixpath.join(path, "index"))
        found = (path, *(stem + suffix for stem in stems for suffix in SUFFIXES))
        return next((each for each in found if each in self.workspace and is_code(each)), None)

    def _nearest(self, folder: str, *names: str) -> str | None:
        while True:
            found = next((path for name in names if (path := posixpath.join(folder, name)) in self.workspace), None)
            if found or not folder:
                return found
            folder = posixpath.dirname(folder)

    def _nearest_options(self, folder: str) -> _Options:
        if folder not in self._options:
            path = self._nearest(folder, *_CONFIGS)
            self._options[folder] = self._read_options(path, _Options(), set()) if path else _Options()
        return self._options[folder]

    def _read_options(self, path: str, options: _Options, seen: set[str]) -> _Options:
        """The options of a config file, over those of the files that it extends or refers to."""
        seen.add(path)
        document, folder = self._document(path), posixpath.dirname(path)
        siblings = [each for each in _strings(document.get("references")) if re.fullmatch(r"(\./)?[^/]+\.json", each)]
        for reference in [*siblings, *_strings(document.get("extends"))]:
            parent = self._config(folder, reference)
            if parent and parent not in seen and len(seen) < 32:
                options = self._read_options(parent, options, seen)
        own = document.get("compilerOptions")
        own = own if isinstance(own, dict) else {}
        if isinstance(own.get("paths"), dict):
            options = options._replace(paths=own["paths"], paths_from=folder)
        base, output, source = (
            resolve_path(folder, own[key]) if isinstance(own.get(key), str) else old
            for key, old in (("baseUrl", options.base), ("outDir", options.output), ("rootDir", options.source))
        )
        return options._replace(base=base, output=output, source=source)

    def _config(self, folder: str, reference: str) -> str | None:
        if (parts := _PACKAGE.fullmatch(reference)) and parts[1] in self.packages:
            folder, reference = self.packages[parts[1]], f".{parts[2]}"
        path = resolve_path(folder, reference) or ""
        return next((each for each in (path, f"{path}.json", f"{path}/tsconfig.json") if each in self.workspace), None)

    def _document(self, path: str) -> dict[str, Any]:
        """A manifest that cannot be read leads nowhere, and the imports that needed it are reported."""
        if path not in self.documents:
            found = None
            with suppress(ReadError):
                found = parse_json(Source.decode(path, self.workspace.read_bytes(path)), comments=True).plain()
            self.documents[path] = found if isinstance(found, dict) else {}
        return self.documents[path]


def is_code(path: str) -> bool:
    return path.endswith(SUFFIXES) and not path.endswith((".d.ts", ".d.mts", ".d.cts"))


def _mapped(table: Any, name: str) -> Iterator[str]:
    """What a table of patterns with at most one `*` makes of a name, by the closest pattern first."""
    for pattern in sorted(table, key=lambda each: ("*" in each, -each.find("*"))) if isinstance(table, dict) else ():
        start, star, end = pattern.partition("*")
        if name == pattern or (star and name.startswith(start) and name.endswith(end)):
            middle = name[len(start) : len(name) - len(end)]
            yield from (each.replace("*", middle) for each in _strings(table[pattern]))


def _strings(value: Any) -> list[str]:
    """The strings in a value, at any depth."""
    if isinstance(value, dict | list):
        return [each for part in (value.values() if isinstance(value, dict) else value) for each in _strings(part)]
    return [value] if isinstance(value, str) else []
