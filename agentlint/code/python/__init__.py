"""The Python front end. Only `lower` and the modules that it uses load libcst."""

import builtins
import posixpath
import re
import sys
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from functools import cache, cached_property
from importlib.util import decode_source

from agentlint.code import ir
from agentlint.code.frontend import FrontEnd, Place
from agentlint.knowledge import load
from agentlint.knowledge.code import is_agent_library
from agentlint.syntax.source import ReadError, Source, Span, resolve_path
from agentlint.workspace.files import Workspace

_TEST = re.compile(r"(^|/)(tests?/|test_[^/]*$|[^/]*_test\.py$|conftest\.py$)|\.ipynb_checkpoints/")
_IMPORT = re.compile(
    r"(?:^|[;:\"\ufeff]|\\n)[ \t]*+"
    r"(?:from[ \t]++([\w.]++)[ \t]++import[ \t]*+(\([^()]*+|[\w, \t*]*+)|import[ \t]++([\w., \t]++))",
    re.MULTILINE,
)
_LISTED = re.compile(r"(\w[\w.]*+)[\w. \t]*+")
_IMPORT_ONWARDS = re.compile(rb"import(?:[^\n]*?import)*+(?:[ \t]*+\([^()]*+)?[^\n]*+")


class Python(FrontEnd):
    language, kind, suffixes = "python", "Python file", (".py", ".ipynb")
    scripts = "python"

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._find = cache(self._search)

    @staticmethod
    def lower(source: Source) -> ir.Unit:
        from agentlint.code.python.lower import lower_file

        return lower_file(source)

    @staticmethod
    def lower_inline(code: str, place: Place) -> ir.Unit:
        from agentlint.code.python.lower import lower

        return lower(code, place)

    def read(self, path: str) -> Source:
        real, sources = self.workspace.real_path(path), self.workspace.sources
        if real not in sources and path.endswith(".py"):
            try:
                sources[real] = Source.decode(real, decode_source(self.workspace.read_bytes(path)).encode())
            except (SyntaxError, UnicodeError, LookupError) as error:
                self.workspace.read(path)  # It names the place of a byte that is not UTF-8.
                raise ReadError(Span(real), f"it is not valid Python: {error}") from None
        return self.workspace.read(path)

    def imports(self, data: bytes) -> Iterator[str]:
        if b"\\\n" in data or b"\\\r" in data:
            data = re.sub(rb"\\\r?\n", b" ", data)
        lines = unicodedata.normalize("NFKC", b"\n".join(_import_lines(data)).decode(errors="replace"))
        for package, members, modules in _IMPORT.findall(lines):
            prefix = package if not package or package.endswith(".") else f"{package}."
            yield from [package] if package else []
            yield from (
                prefix + each
                for each in _LISTED.findall(members or modules)
                if not package
                or each in self._names
                or (package == "google" and is_agent_library("python", prefix + each))
            )

    def resolve(self, module: str, importer: str) -> str | None:
        found = self._find(module, posixpath.dirname(importer))
        return None if found == importer and not module.startswith(".") and _is_installed(module) else found

    def _search(self, module: str, folder: str) -> str | None:
        name = module.lstrip(".")
        relative = name.replace(".", "/")
        if dots := len(module) - len(name):
            base = resolve_path(folder, "../" * (dots - 1) + relative)
            return None if base is None else self._at(base)
        if name.rpartition(".")[2] not in self._names:
            return None
        installed, library = _is_installed(name), is_agent_library(self.language, name)
        roots = [each for each in _ancestors(folder) if not (installed and self._is_package_folder(each))]
        for root in roots:
            found = self._at(posixpath.join(root, relative))
            # A lone file hides an installed module only from the scripts beside it. A bare folder never does.
            hides = found and found.endswith(".py") and (root == roots[0] or "." in name or self.is_package(found))
            if found and not found.startswith(self.vendored) and (hides or not installed):
                return found
            if not library and (found := self._at(posixpath.join(root, "src", relative))):
                return found
        top, _, inner = relative.partition("/")
        if top == self.workspace.root.name and self._is_package_folder("") and not library:
            return self._at(inner)
        elsewhere = [] if installed else self._roots.get(top, [])
        return self._at(posixpath.join(elsewhere[0], relative)) if len(elsewhere) == 1 else None

    def namesakes(self, module: str, importer: str) -> Iterator[str]:
        nearest = None if module.startswith(".") else self.resolve(module, importer)
        found = (self._find(module, each) for each in _ancestors(posixpath.dirname(importer)))
        return (each for each in dict.fromkeys(found if nearest else ()) if each and each != nearest)

    def is_local(self, module: str, importer: str) -> bool:
        top, dot, _ = module.partition(".")
        if not top or not dot or _is_installed(module) or _is_installed(top):
            return not top
        found = self.resolve(top, importer)
        return found is not None and importer.startswith(found.removesuffix("/__init__.py") + "/")

    def is_test(self, path: str) -> bool:
        return bool(_TEST.search(path))

    def settings(self) -> list[str]:
        return self.workspace.called("pyproject.toml")

    def is_package(self, path: str) -> bool:
        return posixpath.basename(path) == "__init__.py"

    def is_global(self, name: str) -> bool:
        return name in vars(builtins)

    def submodule(self, package: str, name: str) -> str | None:
        if package.endswith(self.suffixes) and not self.is_package(package):
            return None
        return self._at(posixpath.join(package.removesuffix("__init__.py"), name))

    @cached_property
    def vendored(self) -> tuple[str, ...]:  # type: ignore[override]
        folders = []
        for path in self.settings():
            with suppress(ReadError):
                found = re.search(rb"(?m)^name\s*=\s*[\"']([\w.-]+)", self.workspace.read_bytes(path))
                package = load("python_libraries")["distributions"].get(found[1].decode()) if found else None
                folders += [
                    posixpath.join(posixpath.dirname(path), base, f"{package}/") for base in ("", "src") if package
                ]
        return tuple(folder for folder in folders if self.workspace.under(folder[:-1]))

    def _at(self, base: str) -> str | None:
        for path in (posixpath.join(base, "__init__.py"), f"{base}.py"):
            if path in self.workspace:
                return path
        return base if base in self._folders else None

    def _is_package_folder(self, folder: str) -> bool:
        return posixpath.join(folder, "__init__.py") in self.workspace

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
            if not self._is_package_folder(root) or posixpath.basename(root) == "src":
                roots[name].append(root)
        return roots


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


def _is_installed(module: str) -> bool:
    return module.partition(".")[0] in sys.stdlib_module_names or is_agent_library("python", module)
