"""Policy files. Those of a project are loaded only when `policyPaths` names them."""

import posixpath
from collections.abc import Iterator
from fnmatch import fnmatchcase

from agentlint.model.agents import Scope, ScopeKind
from agentlint.model.facts import IgnoredRestriction, Reason
from agentlint.platforms.clients.files import Settings, not_loaded
from agentlint.platforms.clients.settings import strings
from agentlint.platforms.interface import FileType
from agentlint.syntax.node import Node
from agentlint.syntax.source import Source
from agentlint.syntax.toml import parse_toml


def _read(source: Source, scope: Scope) -> Iterator[Settings]:
    yield Settings(parse_toml(source), "policy" if scope.kind is ScopeKind.PROJECT else "user policy")


FILE_TYPE = FileType("policy file", (".gemini/policies/*.toml",), _read, not_loaded("Gemini CLI"))


def glob_of(path: Node, scope: Scope) -> str:
    """The files that an entry of `policyPaths` names."""
    named = posixpath.normpath(posixpath.join(scope.path, path.text))
    return named if named.endswith(".toml") else f"{named}/*.toml"


def sort_out(files: list[Node], settings: Node, scope: Scope) -> tuple[list[Node], list[IgnoredRestriction]]:
    """The files that are loaded, and the restrictions of those that are not."""
    globs = [glob_of(path, scope) for path in strings(settings["policyPaths"])]
    loaded = [file for file in files if any(fnmatchcase(file.source.path, glob) for glob in globs)]
    ignored = []
    for file in (file for file in files if file not in loaded):
        limits = [rule["decision"] for rule in file["rule"] if rule["decision"].text in ("deny", "ask_user")]
        ignored += [IgnoredRestriction(each.at, "policy", Reason("gemini.project-policy")) for each in limits[:1]]
    return loaded, ignored
