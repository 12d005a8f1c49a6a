"""Instruction files, which are only searched for hidden text and credentials, and clients that are not read at all."""

import posixpath
import re
from collections.abc import Iterator

from agentlint.knowledge import load
from agentlint.loader import Loader
from agentlint.model.facts import Unresolved
from agentlint.model.files import Instructions
from agentlint.syntax.source import ReadError, Span
from agentlint.workspace.files import Workspace

_IMPORT = r"(?<![\w`])@([\w./-]+\.(?:md|mdc|txt))\b"


def load_instructions(loader: Loader) -> None:
    workspace, known = loader.workspace, load("instructions")
    found = [(path, False) for glob in known["files"] for path, _ in workspace.matching(glob)]
    found += ((path, False) for each in loader.model.all(Instructions) for path in workspace.glob(each.glob))
    seen = set(loader.model.files)
    while found:
        path, imported = found.pop()
        if workspace.identity(path) in seen:
            continue
        seen.add(workspace.identity(path))
        try:
            workspace.read_bytes(path, 1)
        except ReadError as error:  # Most often a link to a file of the user's own.
            loader.model.add(Unresolved(error.at, f"an instruction file: {error.reason}"))
            continue
        source = loader.parse(path, "instruction file", lambda source: source)
        if source and (imported or posixpath.basename(path) in known["importing"]):
            targets = (posixpath.join(posixpath.dirname(path), each) for each in re.findall(_IMPORT, source.text))
            found += ((each, True) for target in targets for each in workspace.glob(target))


def note_unread_clients(loader: Loader) -> None:
    """One notice for each such folder or file."""
    places: dict[str, Unresolved] = {}
    for path, place, client in unread_config(loader.workspace):
        what = f"`{place}` is config for {client}, whose permissions agentlint does not read"
        places.setdefault(place, Unresolved(Span(path), what))
    loader.model.add(*places.values())


def unread_config(workspace: Workspace) -> Iterator[tuple[str, str, str]]:
    """Each file of a client that is not read, with the folder or file that shows it, and the client."""
    clients = {name: client for client, names in load("instructions")["unread"].items() for name in names}
    names = "|".join(re.escape(name) + ("" if name.endswith("/") else "$") for name in clients)
    pattern = re.compile(f"/({names})")
    for path in workspace.files:
        if found := pattern.search(f"/{path}"):
            yield path, path[: found.end() - 1], clients[found[1]]
