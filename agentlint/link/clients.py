"""Links every platform that describes itself with a `Platform`."""

import importlib
import pkgutil
import posixpath
import re
from functools import cache

from agentlint import platforms
from agentlint.loader import Loader
from agentlint.model.agents import Scope, ScopeKind
from agentlint.model.facts import Unresolved
from agentlint.model.files import Reached
from agentlint.model.store import Model
from agentlint.platforms.interface import FileType, Include, Platform
from agentlint.syntax.source import LimitError, ReadError

Projects = dict[tuple[Platform, Scope], Model]


def read_projects(loader: Loader) -> Projects:
    """The declarations of each platform in each project folder. They join the repository's model too."""
    projects: Projects = {}
    for platform in all_platforms():
        for file_type in platform.files:
            for path, folder in (match for glob in file_type.globs for match in loader.workspace.matching(glob)):
                scope = Scope(ScopeKind.PROJECT, platform.name, folder)
                if declarations := read_file(loader, file_type, path, scope):
                    projects.setdefault((platform, scope), Model()).add(*declarations)
    for (_, scope), project in projects.items():
        read_includes(loader, scope, project)
    return projects


def read_includes(loader: Loader, scope: Scope, project: Model) -> None:
    for at, glob, file_type, written in project.all(Include):
        loader.workspace.reach(posixpath.dirname(glob.partition("*")[0]) if "*" in glob else posixpath.normpath(glob))
        paths = loader.workspace.glob(glob)
        if written and not paths:
            loader.model.add(Unresolved(at, f"the {file_type.kind} that this names is not in the repository"))
        for path in paths:
            project.add(*read_file(loader, file_type, path, scope))
            loader.model.add(Reached(at.path, path))


def resolve_projects(loader: Loader, projects: Projects) -> None:
    catalog = loader.catalog()
    for (platform, scope), declarations in projects.items():
        try:
            loader.model.add(*platform.resolve(scope, declarations, catalog))
        except LimitError as error:
            loader.unreadable(error, "settings file")


def read_file(loader: Loader, file_type: FileType, path: str, scope: Scope) -> list[object]:
    """Nothing, for a file that has been read already or that lacks its type's marker."""
    taken = loader.workspace.identity(path) in loader.model.files
    if taken or (file_type.marker and not re.search(file_type.marker, loader.peek(path))):
        return []
    loader.current_file = path
    try:
        declarations = list(file_type.read(loader.workspace.read(path), scope))
    except ReadError as error:
        loader.unreadable(error, file_type.kind, file_type.broken)
        return []
    loader.declare(path, file_type.kind, declarations)
    return declarations


@cache
def all_platforms() -> list[Platform]:
    names = (f"{platforms.__name__}.{each.name}" for each in pkgutil.iter_modules(platforms.__path__) if each.ispkg)
    return [platform for name in names for platform in getattr(importlib.import_module(name), "PLATFORMS", ())]
