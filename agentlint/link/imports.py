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
_STARTS = (
    r"subprocess|child_process|runpy|os\.(?:system|exec)|spec_from_file_location|Bun\.spawn|\bexec\(open"
    r"""|\b(?:require|import)\((?!\s*["'])"""
)
_SCRIPT_NAME = r"""["'`/ ]((?:[\w.-]++/)*+[\w-]++\.(?:sh|py|[cm]?js|ts|ps1))["'` ]"""
_WHOLE_NAME = r"""["'`/]((?:[\w.-]++/)*+[\w-]++\.(?:sh|py|[cm]?js|ts|ps1))["'`]"""
"""A script's name that ends a path or a whole string, and is not part of a sentence."""
_MAX_MODULES = 2_000


class Imports:
    """It finds more than a front end resolves: edits of the search path, data files, and scripts that are started."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._direct: dict[tuple[str, bool], list[str]] = {}

    def closure(self, scripts: Iterable[str], *, started: bool = True) -> list[str]:
        """The scripts, then all that they import, however indirectly, and with `started` all that they may start."""
        found = dict.fromkeys(scripts)
        pending = list(found)
        while pending and len(found) < _MAX_MODULES:
            new = [path for path in self._of(pending.pop(), started) if path not in found]
            found |= dict.fromkeys(new)
            pending += new
        return list(found)

    def _of(self, path: str, started: bool) -> list[str]:
        if (path, started) not in self._direct:
            found = self._direct[path, started] = []
            with suppress(ReadError):
                text, folder = self._workspace.read_bytes(path).decode("utf-8-sig", "replace"), posixpath.dirname(path)
                found += self.named_in(text, folder, language := language_of(path, text))
                found += self.started_by(text, folder, loosely=True) if started and language else ()
        return self._direct[path, started]

    def named_in(self, code: str, folder: str, language: str) -> list[str]:
        """The files that code in `folder` imports."""
        search = {"python": self._python, "javascript": _javascript}.get(language)
        return [path for path in dict.fromkeys(search(code, folder) if search else ()) if self._is_file(path)]

    def started_by(self, code: str, folder: str, *, loosely: bool = False) -> list[str]:
        """The scripts that code in `folder` names, from there or from a folder above, if it can start any."""
        names = re.findall(_SCRIPT_NAME if loosely else _WHOLE_NAME, code) if re.search(_STARTS, code) else ()
        options = ([resolve_path(home, name) for home in _above(folder)] for name in dict.fromkeys(names))
        nearest = (next((each for each in paths if each and self._is_file(each)), None) for paths in options)
        return list(filter(None, nearest))

    def _is_file(self, path: str) -> bool:
        return path in self._workspace or ("." in path and self._workspace.reach(path) and path in self._workspace)

    def _python(self, code: str, folder: str) -> Iterator[str]:
        imports = [*re.findall(_PYTHON, code), *(("", name) for name in re.findall(_PYTHON_DYNAMIC, code))]
        # A script that edits its search path nearly always adds a folder above it, or one that it names.
        above = _above(folder)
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


def _above(folder: str) -> list[str]:
    return ["", *accumulate(folder.split("/"), "{}/{}".format)][::-1]


def language_of(path: str, text: str) -> str:
    shebang = text.partition("\n")[0] if text.startswith("#!") else ""
    if path.endswith(".py") or re.search(r"python|\buv run", shebang):
        return "python"
    return "javascript" if path.endswith(javascript.SUFFIXES) or re.search(r"node|bun|deno|tsx", shebang) else ""


def _javascript(code: str, folder: str) -> Iterator[str]:
    for path in filter(None, (resolve_path(folder, name) for name in re.findall(_JAVASCRIPT, code))):
        yield from (path, re.sub(r"\.([cm]?)js$", r".\1ts", path))
        yield from (f"{path}{index}{suffix}" for index in ("", "/index") for suffix in (*javascript.SUFFIXES, ".json"))
