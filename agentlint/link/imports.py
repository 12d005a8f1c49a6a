"""The modules of the repository that a script imports or starts, found by a text search."""

import posixpath
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import accumulate

from agentlint.syntax import javascript
from agentlint.syntax.source import ReadError, resolve_path
from agentlint.workspace.files import Workspace

_PYTHON = r"(?m)(?:^|[;:])[ \t]*(?:from[ \t]+([\w.]+)[ \t]+)?import[ \t]+(\([^()]*\)|[\w., \t]+)"
_PYTHON_DYNAMIC = r"""(?:import_module|__import__)\(\s*["']([\w.]+)["']"""
_JAVASCRIPT = r"""\b(?:from|import|require)\s*\(?\s*["'`](\.\.?(?:/[^"'`\n]*)?)["'`]"""
_STARTS = r"subprocess|child_process|runpy|os\.(?:system|exec)|spec_from_file_location|Bun\.spawn"
_SCRIPT_NAME = r"""["'/ ]((?:[\w.-]++/)*+[\w-]++\.(?:sh|py|[cm]?js|ts|ps1))["' ]"""
_MAX_MODULES = 2_000


class Imports:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._direct: dict[str, list[str]] = {}

    def closure(self, scripts: Iterable[str]) -> list[str]:
        """The scripts, then all that they import, however indirectly."""
        found = dict.fromkeys(scripts)
        pending = list(found)
        while pending and len(found) < _MAX_MODULES:
            new = [path for path in self.of(pending.pop()) if path not in found]
            found |= dict.fromkeys(new)
            pending += new
        return list(found)

    def of(self, path: str) -> list[str]:
        if path not in self._direct:
            self._direct[path] = []
            with suppress(ReadError):
                text = self._workspace.read_bytes(path).decode("utf-8-sig", "replace")
                self._direct[path] = self.named_in(text, posixpath.dirname(path), _language(path, text))
                started = re.findall(_SCRIPT_NAME, text) if _language(path, text) and re.search(_STARTS, text) else ()
                beside = (resolve_path(posixpath.dirname(path), name) for name in started)
                self._direct[path] += [each for each in beside if each and self._is_file(each)]
        return self._direct[path]

    def named_in(self, code: str, folder: str, language: str) -> list[str]:
        """The files that code in `folder` imports."""
        search = {"python": self._python, "javascript": _javascript}.get(language)
        return [path for path in dict.fromkeys(search(code, folder) if search else ()) if self._is_file(path)]

    def _is_file(self, path: str) -> bool:
        return path in self._workspace or ("." in path and self._workspace.reach(path) and path in self._workspace)

    def _python(self, code: str, folder: str) -> Iterator[str]:
        imports = [*re.findall(_PYTHON, code), *(("", name) for name in re.findall(_PYTHON_DYNAMIC, code))]
        # A script that edits its search path nearly always adds a folder above it, or one that it names.
        above = ["", *accumulate(folder.split("/"), "{}/{}".format)][::-1]
        named = re.findall(
            r"""["']([\w./-]{1,80})["']""", " ".join(re.findall(r"(?m)^.*(?:sys\.path|__file__).*", code))
        )
        added = [resolve_path(home, name) for name in named[:20] for home in above]
        for package, names in imports:
            dots, package = len(package) - len(package.lstrip(".")), package.lstrip(".")
            homes = [resolve_path(folder, "../" * (dots - 1))] if dots else [*above, *added]
            for name in re.findall(r"(?<!\bas )\b(?!as\b)[\w.]+", names):
                parts = [*filter(None, package.split(".")), *name.split(".")]
                yield from next(filter(None, (self._module(home, parts) for home in homes if home is not None)), ())

    def _module(self, home: str, parts: list[str]) -> list[str]:
        """The files that importing a dotted name from `home` runs."""
        stems = (posixpath.join(home, stem) for stem in accumulate(parts, "{}/{}".format))
        return [path for stem in stems for path in (f"{stem}.py", f"{stem}/__init__.py") if self._is_file(path)]


def _language(path: str, text: str) -> str:
    shebang = text.partition("\n")[0] if text.startswith("#!") else ""
    if path.endswith(".py") or re.search(r"python|\buv run", shebang):
        return "python"
    return "javascript" if path.endswith(javascript.SUFFIXES) or re.search(r"node|bun|deno|tsx", shebang) else ""


def _javascript(code: str, folder: str) -> Iterator[str]:
    for path in filter(None, (resolve_path(folder, name) for name in re.findall(_JAVASCRIPT, code))):
        yield from (path, re.sub(r"\.([cm]?)js$", r".\1ts", path))
        yield from (f"{path}{index}{suffix}" for index in ("", "/index") for suffix in (*javascript.SUFFIXES, ".json"))
