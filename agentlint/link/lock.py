"""Compares servers and their tools with what `agentlint.lock` records as reviewed."""

import shlex
from collections.abc import Iterable

from agentlint.knowledge.masking import Masker
from agentlint.loader import Loader
from agentlint.model.facts import Reason
from agentlint.model.servers import Lock, LockComparison, Server, ServerState, ServerTool, ToolDefinition
from agentlint.model.store import Model
from agentlint.model.text import Secret
from agentlint.platforms.lock_file import LOCK_FILE, locked_tool, read_lock, read_reply
from agentlint.syntax.source import ReadError


def load_locks(loader: Loader) -> None:
    """Read every lock, and give its tool lists to the catalog, which expands wildcards with them."""
    scopes: dict[tuple[str, str], list[Server]] = {}
    for server in loader.model.all(Server):
        scopes.setdefault((server.at.path, server.name), []).append(server)
    for path in loader.workspace.called(LOCK_FILE):
        lock = loader.parse(path, "lock file", read_lock, Reason("agentlint.broken-lock"))
        if lock is None:
            continue
        loader.model.add(lock)
        for state in lock.servers:
            for server in scopes.get((state.path, state.name), ()):
                for name, tool in (state.tools or {}).items():
                    loader.model.add(ServerTool(server.name, name, tool.claims, False, server.scope))


def compare(loader: Loader) -> None:
    """Pair each server with its entry in the nearest lock above it."""
    locks = {lock.folder: lock for lock in loader.model.all(Lock)}
    if not locks:
        return
    # A lock may show a value that was not taken for a secret when it was written.
    mask = Masker(loader.model.all(Secret))
    locked = {
        (each.path, each.name): each._replace(address=mask.stable(each.address))
        for lock in locks.values()
        for each in lock.servers
        if governs(lock.folder, each.path, locks)
    }
    for current in current_states(loader.model):
        reviewed = locked.pop((current.path, current.name), None)
        if reviewed and reviewed.tools_from:
            current = _with_saved_reply(loader, current, reviewed.tools_from)
        if not loader.workspace.is_outside(current.path) and any(governs(each, current.path, locks) for each in locks):
            loader.model.add(LockComparison(reviewed, current))
    gone = (each for each in locked.values() if not loader.workspace.is_excluded(each.path))
    loader.model.add(*(LockComparison(each, None) for each in gone))


def governs(folder: str, path: str, folders: Iterable[str]) -> bool:
    """Whether the lock in `folder` is the nearest above `path`."""
    return folder == max((each for each in folders if not each or path.startswith(f"{each}/")), key=len, default=None)


def current_states(model: Model) -> list[ServerState]:
    mask = Masker(model.all(Secret))
    states: dict[tuple[str, str], ServerState] = {}
    for server in model.all(Server):
        address = server.url.text if server.url else shlex.join(word.text for word in server.command)
        at = (server.url or next(iter(server.command), server)).at
        key = (server.at.path, server.name)
        earlier = states.get(key)
        both = dict.fromkeys((earlier.address, mask.stable(address)) if earlier else (mask.stable(address),))
        states[key] = ServerState(*key, at, " | ".join(both))
    for tool in model.all(ToolDefinition):
        if tool.server:
            key = (tool.at.path, tool.server)
            state = states.get(key) or ServerState(*key, tool.at, "")
            tools = state.tools or {}
            tools[tool.name] = locked_tool(tool)
            states[key] = state._replace(tools=tools)
    return list(states.values())


def _with_saved_reply(loader: Loader, state: ServerState, path: str) -> ServerState:
    if not loader.workspace.exists(path):
        return state
    try:
        tools = read_reply(loader.workspace.read(path), state.name)
    except ReadError as error:
        loader.unreadable(error, "tool list", Reason("agentlint.broken-tool-list"))
        return state
    loader.model.add(*(definition._replace(server="") for definition, _ in tools))
    return state._replace(tools={definition.name: tool for definition, tool in tools})
