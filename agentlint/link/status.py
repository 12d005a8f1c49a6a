"""Each file's load status.

Whatever a manifest, an import, a link or the command line leads into is loaded. Only where nothing does can a file's
surroundings show that it is a fixture, a template or another product's.
"""

import posixpath
import re
from collections.abc import Iterator
from functools import cache, partial
from itertools import accumulate, chain

from agentlint.code.languages import CODE_SUFFIXES
from agentlint.knowledge import load
from agentlint.link.claude_code.inference import enclosing_skill
from agentlint.model.components import Component, ComponentKind, Root
from agentlint.model.facts import Unreadable
from agentlint.model.files import File, LoadStatus, Reached
from agentlint.model.store import Model
from agentlint.platforms.claude_code.components import COMPONENT_FOLDERS
from agentlint.syntax.source import Source, Span
from agentlint.workspace.files import Workspace
from agentlint.workspace.skipped import is_fixed_place

_MARKETPLACE = ".claude-plugin/marketplace.json"
_PLACEHOLDER_NAME = r"""(?m)^name:[ \t]*["']?(?:\{|<|\[|\$\{)"""
_TEMPLATE_NAME = r"(?i)(?:[^/]*/)*?[^/]*?(?:template|\{\{)[^/]*"
_TEMPLATE_SYNTAX = r"\{\{|\{%|<%|[\[<{][A-Z][A-Z_]{2,}[\]>}]"

_Signs = Iterator[tuple[str, str]]
"""Folders or files that look unloaded, each with a clause that says why."""


def file_statuses(workspace: Workspace, model: Model) -> Iterator[File]:
    """A file that nothing loads leads nowhere, so a skill that is not loaded takes its own scripts with it."""
    reached = model.all(Reached)
    files = list(_statuses(workspace, model, reached))
    unloaded = {each.source.path: each.why for each in files if each.status is LoadStatus.UNREFERENCED}
    live = [each for each in reached if each.origin not in unloaded]
    if len(live) < len(reached):
        files = list(_statuses(workspace, model, live))
    skills = {each.source.path: each.why for each in files if each.why and each.source.path.endswith("/SKILL.md")}
    own = (
        each for each in reached if each.origin in skills and each.target.startswith(each.origin[: -len("SKILL.md")])
    )
    scripts = {each.target: skills[each.origin] for each in own}
    for each in live:
        if each.origin not in skills:
            scripts.pop(each.target, None)
    for file in files:
        why = scripts.get(file.source.path) if file.source.path not in workspace.named else None
        yield file._replace(status=LoadStatus.UNREFERENCED, why=why) if why else file


def _statuses(workspace: Workspace, model: Model, reached: list[Reached]) -> Iterator[File]:
    links = ((path, real) for path in workspace.files if (real := workspace.identity(path)) != path)
    named = (("", workspace.identity(path)) for path in workspace.named)
    entered = {
        place
        for origin, target in (*reached, *links, *named)
        for place in accumulate(target.split("/"), "{}/{}".format)
        if not origin.startswith(f"{place}/")
    }
    scopes = {root.scope for root in model.all(Root) if root.inferred}
    inferred = {each.markdown.body.source.path: each for each in model.all(Component) if each.scope in scopes}
    errors = {each.at.path: each.at for each in model.all(Unreadable)}
    for path, source in sorted(workspace.sources.items()):
        component, why = inferred.get(path), ""
        if path in model.files and path not in entered:
            signs = chain(
                _folder_signs(workspace, path, inferred=component is not None),
                _nesting_signs(workspace, model, path),
                _component_signs(workspace, component) if component else (),
                _template_signs(source, errors[path]) if path in errors else (),
            )
            why = next((why for place, why in signs if place not in entered), "")
        status = LoadStatus.UNREFERENCED if why else LoadStatus.INFERRED if component else LoadStatus.DECLARED
        yield File(source, status, why, workspace.is_private(path))


def _folder_signs(workspace: Workspace, path: str, *, inferred: bool) -> _Signs:
    names = path.removesuffix("/SKILL.md").split("/")
    for index, name in enumerate(names[:-1]):
        # Below `agents/`, `skills/` or `commands/`, a folder is usually a topic.
        is_topic = not COMPONENT_FOLDERS.keys().isdisjoint(names[:index]) and COMPONENT_FOLDERS.keys().isdisjoint(
            names[index:]
        )
        if what := _meaning(name, is_topic, path.endswith(CODE_SUFFIXES), inferred):
            folder = "/".join(names[: index + 1])
            is_root = names[index + 1] in (".claude", ".github") or workspace.is_folder(f"{folder}/.claude-plugin")
            is_root |= is_fixed_place(f"{folder}/")
            if not is_root and names[index - 1 : index] != ["plugins"]:  # A plugin may itself be called `backup`.
                yield folder, f"`{folder}` {what}"


@cache
def _meaning(folder: str, is_topic: bool, is_code: bool, inferred: bool) -> str:
    known = load("folders")
    for shelf in known["shelves"]:
        applies = (shelf.get("code") or not is_code) and (shelf.get("categories") or not is_topic)
        if applies and re.fullmatch(shelf["names"], folder, re.IGNORECASE):
            return f"holds {shelf['what']} and nothing outside it loads them"
    for product, pattern in known["products"].items() if inferred and not is_topic else ():
        if re.fullmatch(f"(?:{pattern}){known['product_suffix']}", folder, re.IGNORECASE):
            return f"is for {product}, and these are Claude Code's rules"
    return ""


def _nesting_signs(workspace: Workspace, model: Model, path: str) -> _Signs:
    home = path.removesuffix(f"/{_MARKETPLACE}")
    for outer, target in model.all(Reached) if home != path else ():
        if target == home and outer != path and outer.endswith(_MARKETPLACE):
            yield path, f"this marketplace lies inside a plugin of another (`{outer}`), which is the one that is added"
    if skill := enclosing_skill(workspace, path):
        yield posixpath.dirname(path), f"a skill inside another (`{skill}`) is not loaded"


def _component_signs(workspace: Workspace, component: Component) -> _Signs:
    """Skills are a shared format, so one that is packaged for another product may well serve Claude Code too."""
    body, beside = component.markdown.body, partial(posixpath.join, component.scope.path)
    for name, product in load("folders")["product_files"].items() if component.kind is not ComponentKind.SKILL else ():
        if beside(name) in workspace and not any(workspace.exists(beside(each)) for each in ("CLAUDE.md", ".claude")):
            yield body.source.path, f"`{name}` makes this a plugin for {product}, and these are Claude Code's rules"
    if re.search(_PLACEHOLDER_NAME, body.source.text[: body.start]):
        yield body.source.path, "a placeholder for a name makes this a template, which nothing loads"


def _template_signs(source: Source, error: Span) -> _Signs:
    template = re.match(_TEMPLATE_NAME, source.path)
    if template and re.search(_TEMPLATE_SYNTAX, source.lines[error.line - 1]):
        yield template[0], "this is a template, and is read only once it is filled in"
