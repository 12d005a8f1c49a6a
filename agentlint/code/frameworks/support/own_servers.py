"""Which of the repository's MCP servers a command starts or a URL reaches."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import pairwise
from pathlib import PurePosixPath
from typing import NamedTuple

from agentlint.code.engine.values import Opaque
from agentlint.code.engine.views import last_name, text
from agentlint.code.frameworks.support.builder import Builder
from agentlint.code.frameworks.support.reading import option
from agentlint.code.slicing import Imports
from agentlint.code.taint.paths import ROOT, UNSET, default_text
from agentlint.knowledge.hosts import is_loopback
from agentlint.knowledge.servers import identify, telling_words
from agentlint.model.agents import Scope
from agentlint.model.grants import Tool
from agentlint.model.servers import ServerTool
from agentlint.platforms.mcp.catalog import nearest, shared
from agentlint.syntax.javascript import SUFFIXES
from agentlint.syntax.source import resolve_path

_RUNNERS = ("uv", "run", "python", "python3")

_BUILT = re.compile(r"(.*/|)(?:dist|build)/[^/]+\.[cm]?js")
_SCRIPTS = (".py", ".js", ".mjs", ".cjs", ".ts")
_COMMON_NAMES = ("server", "main", "app", "index", "run", "cli", "mcp_server", "package", "__main__", "__init__")
_FOLDER_FLAGS = ("--directory", "--project", "--from")
_DEFAULT_PORT = "8000"
_PROJECT_FILES = ("pyproject.toml", "requirements.txt")
_ENV_TEMPLATES = (".env.example", ".env.sample", ".env.template")
_URL = re.compile(r"(?:\w+://)?(\$\{[^}]*\}|\[[^\]]*\]|[^/:?]*)(?::([^/?]*))?")


class OwnServer(NamedTuple):
    name: str
    call: Opaque
    tools: dict[str, Tool]

    @property
    def path(self) -> str:
        return self.call.at.path

    @property
    def files(self) -> set[str]:
        """The files that build, run or serve it."""
        calls = [
            self.call,
            *(each for each in self.call.calls if last_name(each).startswith("run") or "app" in last_name(each)),
        ]
        return {site.span.path for call in calls for site in (call.site, *call.stack)}

    def facts(self, name: str, scope: Scope | None) -> list[ServerTool]:
        return [
            ServerTool(name, key, tool.capabilities, True, scope, self.path, tool) for key, tool in self.tools.items()
        ]


class Target(NamedTuple):
    """What a client says of the server that it wants."""

    client: str
    """The file that says it."""
    label: str
    url: str = ""
    words: Sequence[str] = ()
    folder: str = ""
    """The command's working directory."""


class OwnServers:
    def __init__(self, builder: Builder, own: list[OwnServer]) -> None:
        self.builder, self.own = builder, own
        self.workspace = builder.loader.workspace
        self._imports = Imports(builder.program.front)

    def find(self, target: Target) -> list[OwnServer]:
        """The servers that it may be. Where several fit equally well, the client may get the tools of any."""
        if not self.own:
            return []
        target = target._replace(url=self.filled(target.url, target.client))
        if not target.url and (scripts := self.scripts(target)):
            return [each for script in scripts for each in self._started_by(script)]
        host, port = _URL.match(target.url).groups("")  # type: ignore[union-attr]
        if host and (is_loopback(host) or re.fullmatch(r"[\w-]+|host\.docker\.internal", host)):
            return self._listening(target, port)
        if host.startswith("${") or (not target.url and all(word.startswith("${") for word in target.words[1:])):
            return nearest(_best_named(self.own, target.label, whole=True), target.client, _path)
        return []

    def holds(self, target: Target) -> bool:
        """Whether a server that `find` does not know is the repository's all the same.

        It is when the command starts one of its files or what one of its packages builds, and is taken to be when the
        command is decided at run time beside a server's source.
        """
        folder = PurePosixPath(target.client).parent
        if not target.url and all(word in (UNSET, *_RUNNERS) for word in target.words):
            return any(PurePosixPath(each.path).is_relative_to(folder) for each in self.own)
        manifests = (found[1] + "package.json" for word in target.words if (found := _BUILT.fullmatch(word)))
        return bool(self.scripts(target)) or any(self._files(each, target.folder, target.client) for each in manifests)

    def scripts(self, target: Target) -> list[str]:
        """The repository's files that a command may start, in any language."""
        words = [word for each in target.words for word in ([each] if each.endswith(_SCRIPTS) else each.split())]
        folder = next((after for flag, after in pairwise(words) if flag in _FOLDER_FLAGS), target.folder)
        for before, word in pairwise(["", *words]):
            script = re.sub(r"(?<=\.py):\w+$", "", word.replace("\\", "/"))
            if before == "-m":
                module = script.replace(".", "/")
                written = [f"{module}.py", f"{module}/__main__.py"]
                if module.count("/") > 1:  # The top package may be installed from a folder of another name.
                    written.append(f"{module.partition('/')[2]}.py")
            else:
                written = [script] if script.endswith(_SCRIPTS) else self._commands.get(script, [])
            for each in written:
                if found := self._files(each, folder, target.client):
                    return found
        return []

    def filled(self, url: str, client: str) -> str:
        """The URL with the values that the nearest template of a `.env` file suggests for its variables."""

        def suggested(variable: re.Match[str]) -> str:
            for folder in PurePosixPath(client).parents:
                for path in (str(folder / name) for name in _ENV_TEMPLATES):
                    lines = self.builder.loader.peek(path).decode(errors="replace") if path in self.workspace else ""
                    if found := re.search(rf"(?m)^(?:export )?{variable[1]} ?= ?[\"']?([^\s\"']+)", lines):
                        return found[1]
            return variable[0]

        filled = re.sub(r"\$\{(\w+)\}", suggested, url)
        return filled if is_loopback(filled) else url

    def _files(self, written: str, folder: str, client: str) -> list[str]:
        if folder and not written.startswith(("$", "/")) and (found := self._files(f"{folder}/{written}", "", client)):
            return found
        if written.startswith(ROOT) and "${" not in written.removeprefix(ROOT):
            path = resolve_path("", written.removeprefix(ROOT).lstrip("/"))
            return [source] if path and (source := self._source(path)) else []
        tail = written.rpartition("}")[2].lstrip("/")
        for base in PurePosixPath(client).parents:
            if (path := resolve_path(str(base), tail)) and (source := self._source(path)):
                return [source]
        parts = [part for part in tail.split("/") if part not in (".", "..")][::-1]
        namesakes = {
            path: shared(parts, [self.workspace.root.name, *path.split("/")][::-1])
            for path in self.workspace.called(parts[0])
        }
        # A path on its author's machine shares only its end with ours, and `server.py` alone says little.
        enough = (
            1 if posixpath.splitext(parts[0])[0] not in _COMMON_NAMES and len(parts) > 1 and written[0] in "/$" else 2
        )
        best = max(namesakes.values(), default=0)
        needed = min(enough, len(parts)) if re.match(r"[/$~]|\w:", written) else len(parts)
        return nearest([path for path, count in namesakes.items() if count == best >= needed], client, str)

    def _source(self, path: str) -> str | None:
        """The file, or the one that it is built from."""
        return self.builder.program.front.source_of(path) or (path if path in self.workspace else None)

    def _started_by(self, script: str) -> list[OwnServer]:
        """The server that a file builds or runs, or else the one that it imports or its package holds."""
        program = self.builder.program
        module = program.modules.get(script)
        held = {program.attribute(module, name) for name in (*module.names, *module.imports)} if module else set()
        package = posixpath.dirname(script) if script.endswith(("/__main__.py", "/__init__.py")) else None
        return (
            [each for each in self.own if script in each.files]
            or [each for each in self.own if each.call in held]
            or [each for each in self.own if package and each.path.startswith(f"{package}/")]
            or [each for each in self.own if script.endswith(SUFFIXES) and each.path in self._imports.closure([script])]
        )

    def _listening(self, target: Target, port: str) -> list[OwnServer]:
        """The nearest servers whose code does not rule out the port. Another project's must name it."""
        here = PurePosixPath(target.client)
        marked = (each for each in here.parents if any(str(each / name) in self.workspace for name in _PROJECT_FILES))
        project = next(marked, PurePosixPath())
        inside = [each for each in self.own if PurePosixPath(each.path).is_relative_to(project)]
        certain = [each for each in self.own if port in self._ports(each) and (each in inside or port != _DEFAULT_PORT)]
        if port == _DEFAULT_PORT or not certain:
            around = [each for each in self.own if PurePosixPath(each.path).is_relative_to(project.parent)]
            certain = [each for each in inside or around if self._may_listen(each, port)]
            if not any(port in self._ports(each) for each in certain) and identify(target.label):
                certain = _best_named(certain, target.label)
        found = nearest(certain, target.client, _path)
        served = [each for each in found if self._serves_http(each)] or found
        return _best_named(served, f"{target.label} {here.stem}") or served

    def _may_listen(self, server: OwnServer, port: str) -> bool:
        ports = self._ports(server) or {_DEFAULT_PORT}
        return port in ports or "$" in port or not all(map(str.isdigit, ports))

    def _ports(self, server: OwnServer) -> set[str]:
        """Those that its files pass as `port`, and where that is decided at run time the numbers that they hold."""
        settings = [each for path in server.files for each in self._port_settings.get(path, ())]
        if all(map(str.isdigit, settings)):
            return set(settings)
        texts = (self.workspace.read(path).text for path in server.files)
        return {*settings, *(number for each in texts for number in re.findall(r"\b\d{4,5}\b", each))}

    @staticmethod
    def _serves_http(server: OwnServer) -> bool:
        return any(
            re.search("http|sse", last_name(call))
            or ((way := option(call, "transport", 0)) and last_name(call).startswith("run") and text(way) != "stdio")
            for call in server.call.calls
        )

    @cached_property
    def _port_settings(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for call in self.builder.program.calls:
            if port := call.kwargs.get("port"):
                found.setdefault(call.at.path, []).append(default_text(port))
        for server in self.own:
            if re.search(r"settings\.port\s*=", self.workspace.read(server.path).text):
                found.setdefault(server.path, []).append(default_text(None))
        return found

    @cached_property
    def _commands(self) -> dict[str, list[str]]:
        """The files behind each command that a `pyproject.toml` installs."""
        return {name: [f"{module}.py", f"{module}/__init__.py"] for name, module in self._entry_points()}

    def _entry_points(self) -> Iterator[tuple[str, str]]:
        for path in self.workspace.called("pyproject.toml"):
            table = self.builder.loader.peek(path).decode(errors="replace").partition("[project.scripts]")[2]
            for name, module in re.findall(r"(?m)^\"?([\w.-]+)\"? *= *[\"']([\w.]+):", table.partition("\n[")[0]):
                yield name, module.replace(".", "/")


def _path(server: OwnServer) -> str:
    return server.path


def _best_named(servers: list[OwnServer], label: str, *, whole: bool = False) -> list[OwnServer]:
    """Those whose name or file shares the most words with a label, if any does. With `whole`, it must have them all."""
    wanted = telling_words(label)
    scores = [len(wanted & telling_words(f"{each.name} {PurePosixPath(each.path).stem}")) for each in servers]
    needed = max(1, len(wanted) if whole else max(scores, default=0))
    return [each for each, score in zip(servers, scores, strict=True) if score >= needed]
