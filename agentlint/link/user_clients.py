"""For `--user`: adds the user's and the administrator's files to each client's project."""

from collections.abc import Iterator
from typing import Any

from agentlint.knowledge import load
from agentlint.link.clients import Projects, all_platforms, read_file, read_includes
from agentlint.link.outside import Outside, matching
from agentlint.model.agents import Scope, ScopeKind
from agentlint.model.servers import ServerAddress, ServerAlias
from agentlint.model.store import Model
from agentlint.platforms.interface import FileType, Platform


def join_projects(outside: Outside, projects: Projects) -> None:
    """Each client's files join its innermost project around the folder that was asked about."""
    for platform in all_platforms():
        rows = load("user_config")["clients"].get(platform.name, ())
        below, above = (
            [each for row in rows if row.get("last", False) is last for each in _read_place(outside, platform, row)]
            for last in (False, True)
        )
        if not (below or above):
            continue
        scopes = [Scope(ScopeKind.PROJECT, platform.name, folder) for folder in outside.machine.folders_around()]
        scope = next((each for each in scopes if (platform, each) in projects), scopes[-1])
        own, joined = projects.get((platform, scope), Model()), Model()
        for declarations in (*below, own, *above):
            joined.extend(declarations)
        projects[platform, scope] = joined
        for address in {each.server: each for each in joined.all(ServerAddress)}.values():
            if address.scope != scope:
                outside.loader.model.add(
                    address._replace(scope=scope), ServerAlias(scope, address.server, address.scope, address.server)
                )


def _read_place(outside: Outside, platform: Platform, row: dict[str, Any]) -> Iterator[Model]:
    """The declarations of each plugin there, and then of the place's own files."""
    folder = outside.machine.places.find(row["place"])
    for glob, read_as in row.get("plugins", {}).items():
        for manifest in matching(folder, [glob]):
            if (home := outside.mount(manifest.parents[read_as.count("/")], private=False)) is not None:
                scope = Scope(
                    ScopeKind.PLUGIN, f"{manifest.relative_to(folder).parts[row['named_by']]} ({platform.name})", home
                )
                yield from _read(outside, scope, [(f"{home}/{read_as}", _file_type(platform, read_as))])
    outside.mount_extras(folder, row.get("instructions", ()))
    files = [
        (path, _file_type(platform, read_as))
        for glob, read_as in row["files"].items()
        for place in matching(folder, [glob])
        if (path := outside.mount(place, keys=[(key,) for key in row.get("keys", {}).get(glob, ())]))
    ]
    yield from _read(outside, Scope(ScopeKind.USER, platform.name, outside.machine.name_of(folder)), files)


def _read(outside: Outside, scope: Scope, files: list[tuple[str, FileType]]) -> Iterator[Model]:
    declared = [each for path, file_type in files for each in read_file(outside.loader, file_type, path, scope)]
    if declared:
        model = Model()
        model.add(*declared)
        read_includes(outside.loader, scope, model)
        yield model


def _file_type(platform: Platform, glob: str) -> FileType:
    return next(each for each in platform.files if glob in each.globs)
