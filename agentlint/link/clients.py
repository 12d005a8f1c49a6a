"""Links every platform that describes itself with a `Platform`."""

import importlib
import pkgutil
from functools import cache

from agentlint import platforms
from agentlint.loader import Loader
from agentlint.model.agents import Scope, ScopeKind
from agentlint.model.store import Model
from agentlint.platforms.interface import FileType, Platform
from agentlint.syntax.source import ReadError

Projects = dict[tuple[Platform, Scope], Model]


def read_projects(loader: Loader) -> Projects:
    """The declarations of each platform in each project folder. They join the repository's model too."""
    projects: Projects = {}
    for platform in _platforms():
        for file_type in platform.files:
            for path, folder in (match for glob in file_type.globs for match in loader.workspace.matching(glob)):
                if path not in loader.model.files and (not file_type.marker or file_type.marker in loader.peek(path)):
                    scope = Scope(ScopeKind.PROJECT, platform.name, folder)
                    projects.setdefault((platform, scope), Model()).add(*_read(loader, file_type, path, scope))
    return projects


def resolve_projects(loader: Loader, projects: Projects) -> None:
    catalog = loader.catalog()
    for (platform, scope), declarations in projects.items():
        loader.model.add(*platform.resolve(scope, declarations, catalog))


def _read(loader: Loader, file_type: FileType, path: str, scope: Scope) -> list[object]:
    loader.current_file = path
    try:
        declarations = list(file_type.read(loader.workspace.read(path), scope))
    except ReadError as error:
        loader.unreadable(error, file_type.kind, file_type.broken)
        return []
    loader.declare(path, file_type.kind, declarations)
    return declarations


@cache
def _platforms() -> list[Platform]:
    names = (f"{platforms.__name__}.{each.name}" for each in pkgutil.iter_modules(platforms.__path__) if each.ispkg)
    return [platform for name in names for platform in getattr(importlib.import_module(name), "PLATFORMS", ())]
