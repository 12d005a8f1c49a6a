"""The packages and images that a package runner fetches, and whether they are pinned."""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import PurePosixPath
from typing import Any, NamedTuple

from agentlint.code.shell.calls import Call
from agentlint.knowledge import load
from agentlint.knowledge.commands import takes_value
from agentlint.model.agents import Scope, ScopeKind
from agentlint.syntax.json import parse_json
from agentlint.syntax.shell import Token
from agentlint.syntax.source import ReadError
from agentlint.workspace.files import Workspace

_VERSION = r"v?\d+\.\d+\.\d+(?:[-+][\w.+-]+)?"
_COMMIT = r"[@#][0-9a-f]{40}\b"
_GIT = r"git[+@:]|(?:github|gitlab|bitbucket):|https?://(?:github|gitlab)\.com/[^/]+/[^/]+/?$"
_LOCAL = r"[./~$%{<]|path/to/|file:|[A-Za-z]:[\\/]|.*\.(?:whl|tgz|tar\.gz|py|go)$"
_MANIFESTS = {"npm": "package.json", "python": "pyproject.toml"}
_MANIFEST_HEAD = 4096
_PROVIDING = ("dependencies", "devDependencies", "optionalDependencies", "bin")


class Fetched(NamedTuple):
    word: Token
    kind: str
    spec: str
    pinned: bool


def fetched_by(call: Call) -> Iterator[Fetched]:
    for subcommands, runner in _runners(call.program):
        if (rest := _after(call.arguments, subcommands, runner)) is not None:
            for word, spec in _specs(rest, runner):
                if fetched := _judge(word, with_defaults(spec), runner):
                    yield fetched
            return


@cache
def _runners(program: str) -> list[tuple[list[str], dict[str, Any]]]:
    """The ways in which a program runs a package, each with its subcommands."""
    phrases = ((each.split(), runner) for runner in load("commands")["package_runners"] for each in runner["phrases"])
    return [(words[1:], runner) for words, runner in phrases if words[0] == program]


def is_installed(workspace: Workspace, scope: Scope, call: Call, fetched: Fetched) -> bool:
    """Whether the project provides the package, so that the runner finds the copy which its lock file pins."""
    ignores_project = call.program == "pnpx" or any(word.text == "dlx" for word in call.arguments)
    if fetched.kind != "npm" or scope.kind is ScopeKind.PLUGIN or ignores_project:
        return False
    names = (fetched.spec, load("commands")["npm_programs"].get(fetched.spec))
    folder = PurePosixPath(scope.path)
    for path in (str(each / "package.json") for each in (folder, *folder.parents)):
        with suppress(ReadError):
            if path in workspace:
                manifest = parse_json(workspace.read(path))
                if any(name in manifest[key].mapping for key in _PROVIDING for name in names):
                    return True
    return False


def may_be_built_here(workspace: Workspace, fetched: Fetched) -> bool:
    """Whether it is a package that a manifest here names, or an image with no owner in a repository that builds one."""
    if manifest := _MANIFESTS.get(fetched.kind):
        package = re.escape(re.split(r"(?<=.)[@\[=<>~]", fetched.spec)[0])
        own_name = rf"""(?m)^(?:\{{|\s{{0,4}})"?name"?\s*[:=]\s*["']{package}["']""".encode()
        for path in workspace.called(manifest):
            with suppress(ReadError):
                if re.search(own_name, workspace.read_bytes(path, _MANIFEST_HEAD)):
                    return True
    name = fetched.spec.removeprefix("localhost/").partition(":")[0]
    if fetched.kind != "image" or "/" in name or name in load("commands")["official_images"]:
        return False
    return bool(workspace.called("Dockerfile") or workspace.called("Containerfile"))


def with_defaults(text: str) -> str:
    """The text as it reads when no variable is set."""
    return re.sub(r"\$\{\w+:-([^{}]*)\}", r"\1", text)


def _after(words: list[Token], subcommands: list[str], runner: dict[str, Any]) -> list[Token] | None:
    """The arguments without the subcommands, which flags may come before."""
    index = 0
    while subcommands and index < len(words) and words[index].text.startswith("-"):
        index += 1 + takes_value(words[index].text, runner)
    end = index + len(subcommands)
    return words[:index] + words[end:] if [word.text for word in words[index:end]] == subcommands else None


def _specs(words: list[Token], runner: dict[str, Any]) -> list[tuple[Token, str]]:
    specs: list[tuple[Token, str]] = []
    wants_operand = runner.get("operand", True)
    remaining = iter(words)
    for word in remaining:
        if not word.text.startswith("-"):
            return [*specs, (word, word.text)] if wants_operand else specs
        flag, _, value = word.text.partition("=")
        if takes_value(word.text, runner):
            word = next(remaining, word)
            value = word.text
        if not {flag, f"{flag}={value}"}.isdisjoint(runner.get("local", ())):
            return []
        if flag in runner.get("package", ()) or flag in runner.get("extra", ()):
            specs.append((word, value))
            wants_operand = wants_operand and flag not in runner.get("package", ())
    return specs


def _judge(word: Token, spec: str, runner: dict[str, Any]) -> Fetched | None:
    kind = runner["kind"]
    if not spec.startswith(tuple(runner.get("prefixes", [""]))) or not spec:
        return None
    if re.match(_GIT, spec) or "git+" in spec or (kind == "npm" and re.fullmatch(r"\w[\w-]*/[\w.-]+(#.*)?", spec)):
        return Fetched(word, "git", spec, bool(re.search(_COMMIT, spec)))
    if re.match(r"https?://", spec):
        return Fetched(word, "bundle", spec, bool(re.search(rf"{_VERSION}|[0-9a-f]{{40}}", spec.split("/", 3)[-1])))
    if re.match(_LOCAL, spec) or "$" in spec or (kind == "go" and "@" not in spec):
        return None
    exact = {
        "npm": rf".@=?{_VERSION}(/[\w./-]*)?$",
        "python": r"(?:===?|@) ?v?\d[\w.+!-]*$",
        "go": rf"@(?:{_VERSION}|[0-9a-f]{{12,40}})$",
        "image": r"@sha256:[0-9a-f]{64}$|:[^/:]*?(?:\d\.\d+\.\d|[0-9a-f]{7,40}$)[^/:]*$",
    }[kind]
    return Fetched(word, kind, spec, bool(re.search(exact, spec[-300:])))
