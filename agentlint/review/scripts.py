"""How the code that hooks, monitors, helpers and skills run has changed."""

import ast
import posixpath
import re
import warnings
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from agentlint.knowledge import load
from agentlint.link.imports import Imports
from agentlint.model.commands import ScriptRun
from agentlint.model.components import Component, ComponentKind
from agentlint.model.wording import joined
from agentlint.review.changes import Change, Effect, Kind
from agentlint.review.pairing import pair
from agentlint.review.sides import Side
from agentlint.syntax.shell import significant_lines, without_comments
from agentlint.syntax.source import ReadError, Span, resolve_path

_OWNERS_SHOWN = 3
_FILE_NAME = r"(?<![\w./-])[\w./-]+\.\w{1,5}\b"
_DIRECTIVE = r"(?m)\A#!.*|^#.*coding[:=].*|^# /// script\n(?:#.*\n)*"
"""Comments that decide how a Python script is run."""


class _Script(NamedTuple):
    path: str
    lines: dict[int, str]
    """Those that are not blank, by number."""
    owners: list[str]

    @property
    def text(self) -> str:
        return "\n".join(self.lines.values())


def script_changes(old: Side, new: Side) -> Iterator[Change]:
    """Any edit can make one do more or block less."""
    before, after = _scripts(old), _scripts(new)
    both = before.keys() & after.keys()
    pairing = pair(
        before.values(),
        after.values(),
        lambda script: (script.path, script.text),
        lambda script: None if script.path in both else script.text,
    )
    for script in pairing.added:
        owners = joined(script.owners[:_OWNERS_SHOWN] + ["others"] * (len(script.owners) > _OWNERS_SHOWN))
        effect, line, message = Effect.GREW, 1, f"is now run by {owners}"
        if was := before.get(script.path):
            earlier = iter(was.lines.values())
            line = next((number for number, text in script.lines.items() if text != next(earlier, None)), 1)
            message = f"has changed, and is run by {owners}"
            if _code(was) == _code(script):
                effect, message = Effect.NEUTRAL, f"has other comments or layout, and is run by {owners}"
        yield Change(effect, Kind.SURFACE, script.path, message, Span(script.path, line, 1, line, 1))
    for script in pairing.removed:
        if not new.workspace.exists(script.path) and (left := set(script.owners) & _orphaned(script.path, after)):
            message = f"is gone, though {joined(sorted(left)[:_OWNERS_SHOWN])} may still depend on it"
            yield Change(Effect.GREW, Kind.SURFACE, script.path, message, Span(script.path))


def _orphaned(path: str, scripts: dict[str, _Script]) -> set[str]:
    """The hooks whose code still names a file. A guard that fails lets the call through."""
    name = re.escape(posixpath.splitext(posixpath.basename(path))[0])
    naming = (script for script in scripts.values() if re.search(rf"\b{name}\b", script.text))
    return {owner for script in naming for owner in script.owners if owner.endswith(" hook")}


def _scripts(side: Side) -> dict[str, _Script]:
    owners: defaultdict[str, set[str]] = defaultdict(set)
    parts: defaultdict[str, set[str]] = defaultdict(set)
    for run in side.graph.facts(ScriptRun):
        if side.loads(run.config):
            owners[run.path].add(run.owner)
            parts[run.path].add(run.part)
    imports = Imports(side.workspace)
    for skill in side.graph.facts(Component):
        if skill.kind is not ComponentKind.AGENT and side.loads(skill.markdown.body.source.path):
            for path in imports.closure(_bundled(side, skill)):
                owners[side.workspace.identity(path)].add(f"{skill.kind} `{skill.name}`")
    scripts = {}
    for path in sorted(owners):
        lines = _lines(side, path) if "" in (parts[path] or {""}) else dict(enumerate(sorted(parts[path]), 1))
        scripts[path] = _Script(path, lines, sorted(owners[path]))
    return scripts


def _lines(side: Side, path: str) -> dict[int, str]:
    try:
        text = side.workspace.read_bytes(path).decode("utf-8-sig", "backslashreplace")
    except ReadError as error:
        text = error.reason
    return significant_lines(text.replace("\r\n", "\n"))


def _bundled(side: Side, skill: Component) -> Iterator[str]:
    """The scripts that a skill pre-approves, those of its plugin that it names, and its own."""
    workspace, source = side.workspace, skill.markdown.body.source
    folder, suffixes = posixpath.dirname(source.path), tuple(load("changes")["script_suffixes"])
    approved = " ".join(each.text for each in skill.markdown.fields["allowed-tools"].one_or_many())
    names = re.findall(_FILE_NAME, approved) + re.findall(rf'CLAUDE_PLUGIN_ROOT}}?"?({_FILE_NAME})', source.text)
    paths = (resolve_path(home, name.lstrip("/")) for name in names for home in (skill.scope.path, folder))
    yield from (path for path in paths if path and path.endswith(suffixes) and path in workspace)
    for path in workspace.under(folder) if skill.kind is ComponentKind.SKILL else ():
        inside, name = path[len(folder) :].lstrip("/"), posixpath.basename(path)
        is_named = name.endswith(suffixes) and name in source.text
        if is_named or (
            re.match(load("changes")["script_folders"], inside) and (name.endswith(suffixes) or "." not in name)
        ):
            yield path


def _code(script: _Script) -> object:
    """The script without its comments, in the languages where they can be told for certain."""
    if script.path.endswith(".py"):
        with suppress(SyntaxError, ValueError, RecursionError, MemoryError), warnings.catch_warnings(action="ignore"):
            return re.findall(_DIRECTIVE, script.text), ast.dump(ast.parse(script.text))
    if script.path.endswith((".sh", ".bash")):
        return without_comments(script.text)
    return script.text
