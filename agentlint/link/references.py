"""Paths that one config file gives for another."""

import posixpath
from collections.abc import Iterable

from agentlint.loader import Loader
from agentlint.model.facts import Dangling, Unresolved
from agentlint.model.files import Reached
from agentlint.syntax.node import Node
from agentlint.syntax.source import resolve_path

_MAX_CANDIDATES = 200


def follow(loader: Loader, folder: str, reference: Node, what: str, owner: str) -> str | None:
    """The file or folder that `reference` names from `folder`. When there is none to read, the reason is recorded."""
    workspace, written = loader.workspace, reference.text
    path = resolve_path(folder, written)
    if "$" in written:
        loader.model.add(Unresolved(reference.at, f"the {what} `{written}` is chosen at deploy time"))
    elif path is None:
        loader.model.add(Dangling(reference.at, what, written, owner=owner, outside=True))
    elif not workspace.exists(path):
        nearby = _neighbours(loader, folder, path, written)
        loader.model.add(Dangling(reference.at, what, written, nearby, owner, group=f"no file {path}"))
    elif workspace.is_excluded(path + "/" * workspace.is_folder(path)):
        loader.model.add(Unresolved(reference.at, f"the {what} `{written}`, which is excluded"))
    else:
        workspace.reach(path)
        loader.model.add(Reached(reference.at.path, workspace.identity(path)))
        return path
    return None


def _neighbours(loader: Loader, folder: str, path: str, written: str) -> tuple[str, ...]:
    """What stands where the missing path leaves the tree, and files of the same name elsewhere."""
    if len(loader.model.all(Dangling)) >= _MAX_CANDIDATES:
        return ()
    parent, name = posixpath.split(path)
    while parent and not loader.workspace.is_folder(parent):
        parent = posixpath.dirname(parent)
    depth = path.count("/") + 1
    nearby = dict.fromkeys("/".join(file.split("/")[:depth]) for file in loader.workspace.under(parent)[:5000])
    paths: Iterable[str] = [*loader.workspace.called(name)[:10], *nearby][:_MAX_CANDIDATES]
    spelled = (posixpath.relpath(f"/{each}", f"/{folder}") for each in paths)
    return tuple(f"./{each}" if written.startswith("./") and not each.startswith("../") else each for each in spelled)
