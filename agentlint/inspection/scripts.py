"""Adds to each profile what its commands and scripts name, and the programs that cannot be read."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache

from agentlint.check.analysis import Analysis
from agentlint.inspection.mentions import Mentions, mentions, prompt_mentions
from agentlint.inspection.profile import Contacts, Profile, Run
from agentlint.knowledge import load
from agentlint.model.agents import ScopeKind
from agentlint.model.commands import SurfaceNode
from agentlint.model.facts import Unresolved
from agentlint.syntax.json import parse_json
from agentlint.syntax.source import ReadError, Span
from agentlint.workspace.files import Workspace

_HEADER = 4
_PACKAGE_SCRIPT = r"\b(?:npm|pnpm|yarn|bun) (?:\S+ )*?(?:run|start)\b"


def add_contacts(analysis: Analysis, profiles: list[Profile]) -> None:
    given = {node.at: node.given for node in analysis.graph.facts(SurfaceNode)}
    for profile in profiles:
        scripts = _Scripts(analysis.workspace, profile)
        profile.runs = [scripts.followed(run, given.get(run.at, ())) for run in profile.runs]
        scripts.add_others()
        for path, text in profile.prompts.items():
            _add(profile.prompted, prompt_mentions(text), path)


class _Scripts:
    """The code of one profile."""

    def __init__(self, workspace: Workspace, profile: Profile) -> None:
        self._workspace, self._profile = workspace, profile
        self._paths = list(filter(_may_be_code, workspace.under(profile.path)))
        self._search, self._leads = cache(self._search_once), cache(self._leads_from)
        self._by_name: defaultdict[str, list[str]] = defaultdict(list)
        self._by_module: defaultdict[str, list[str]] = defaultdict(list)
        for path in self._paths:
            folder, name = posixpath.split(path)
            stem = posixpath.splitext(name)[0]
            self._by_name[name].append(path)
            self._by_module[posixpath.basename(folder) if stem in ("__init__", "index") else stem].append(path)

    def followed(self, run: Run, variables: Iterable[str]) -> Run:
        """The run with every script that its command names, that those name or import, and so on."""
        line = " ".join([run.target, *(f"${name}" for name in variables), self._package_scripts(run.target)])
        own, found = mentions(line, shell=True), dict[str, Mentions]()
        pending = [*run.scripts, *self._named(self._by_name, own.words, run.at.path, line)]
        for path in pending:
            if path not in found and (named := self._search(path)):
                found[path] = named
                pending += self._leads(path)
        for path, named in ((run.at.path, own), *found.items()):
            _add(self._profile.automatic, named, path)
        return run._replace(scripts=tuple(found), signs=_signs((own, *found.values())))

    def add_others(self) -> None:
        profile = self._profile
        started = {path for run in profile.runs for path in run.scripts}
        paths = (path for path in self._paths if path not in started and _is_bundled(profile, path))
        others = {path: named for path in paths if (named := self._search(path)) and named.words}
        profile.bundled_scripts, profile.bundled_signs = list(others), _signs(others.values())
        for path, named in others.items():
            _add(profile.bundled, named, path, known=profile.automatic)

    def _package_scripts(self, command: str) -> str:
        path = posixpath.join(self._profile.path, "package.json")
        if path not in self._workspace or not re.search(_PACKAGE_SCRIPT, command[:1000]):
            return ""
        try:
            scripts = parse_json(self._workspace.read(path))["scripts"].mapping
        except ReadError as error:
            self._profile.gaps.append(Unresolved(error.at, f"its scripts were not followed: {error.reason}"))
            return ""
        wanted = {prefix + word for word in command.split() for prefix in ("", "pre", "post")}
        return " ; ".join(script.text for name, script in scripts.items() if name in wanted)

    def _leads_from(self, path: str) -> list[str]:
        named, text = self._search(path), self._workspace.read(path).text
        files = (word for word in (named.words if named else ()) if "." in word)
        modules = named.modules if named else ()
        return [*self._named(self._by_name, files, path, text), *self._named(self._by_module, modules, path, text)]

    @staticmethod
    def _named(index: dict[str, list[str]], names: Iterable[str], origin: str, text: str) -> Iterator[str]:
        """Of several files with one name, those beside `origin` or in a folder that the text names."""
        for paths in (index[name] for name in names if name in index):
            folders = {path: posixpath.dirname(path) for path in paths}
            beside = [path for path, folder in folders.items() if folder == posixpath.dirname(origin)]
            yield from beside or [
                path for path, folder in folders.items() if len(paths) == 1 or f"{posixpath.basename(folder)}/" in text
            ]

    def _search_once(self, path: str) -> Mentions | None:
        """None for what cannot be searched, and for a file with no suffix that is no program."""
        known, suffix = load("inspection"), posixpath.splitext(path)[1]
        try:
            header = self._workspace.read_bytes(path, _HEADER)
            if header.hex() in known["program_headers"]:
                self._profile.gaps.append(Unresolved(Span(path), "a compiled program"))
                return None
            if not suffix and not header.startswith(b"#!") and path not in self._workspace.sources:
                return None
            text = self._workspace.read(path).text
        except ReadError as error:
            self._profile.gaps.append(Unresolved(Span(path), f"it was not searched: {error.reason}"))
            return None
        return mentions(text, shell=suffix in known["shell_suffixes"] or bool(re.match(r"#!.*sh\b", text)))


def _may_be_code(path: str) -> bool:
    return posixpath.splitext(path)[1].lower() in ("", ".exe", *load("inspection")["code_suffixes"])


def _is_bundled(profile: Profile, path: str) -> bool:
    """All of a plugin is installed. Of a project, only the clients' own folders are theirs to run."""
    return profile.kind is ScopeKind.PLUGIN or any(each in f"/{path}" for each in load("inspection")["client_folders"])


def _signs(found: Iterable[Mentions]) -> tuple[str, ...]:
    seen = {sign for each in found for sign in each.signs}
    return tuple(sign for sign in load("inspection")["signs"] if sign in seen)


def _add(contacts: Contacts, found: Mentions, path: str, known: Contacts | None = None) -> None:
    for field in ("hosts", "variables", "credential_files"):
        for name in getattr(found, field):
            if known is None or name not in getattr(known, field):
                getattr(contacts, field).setdefault(name, path)
