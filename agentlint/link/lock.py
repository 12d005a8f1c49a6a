"""`agentlint.lock`: the servers and tool definitions that were reviewed."""

import json
import posixpath
import shlex
from collections.abc import Iterable
from hashlib import sha256
from typing import Any

from agentlint.knowledge.secrets import Masker
from agentlint.loader import Loader
from agentlint.model.facts import ServerTool
from agentlint.model.grants import Capability, in_order
from agentlint.model.store import Model
from agentlint.model.surface import Lock, LockComparison, LockedTool, Secret, Server, ServerState, ToolDefinition, Word
from agentlint.syntax.json import parse_json
from agentlint.syntax.node import Node
from agentlint.syntax.source import ReadError, Source
from agentlint.workspace.files import Workspace

LOCK_FILE = "agentlint.lock"
_VERSION = 1
_HINTS = {
    "readOnlyHint": (False, {Capability.WRITE}),
    "destructiveHint": (True, {Capability.WRITE}),
    "openWorldHint": (True, {Capability.INGEST, Capability.EGRESS}),
}


def parse(loader: Loader) -> None:
    """Read every lock, and give its tool lists to the parsers that expand wildcards."""
    scopes: dict[tuple[str, str], list[Server]] = {}
    for server in loader.model.all(Server):
        scopes.setdefault((server.at.path, server.name), []).append(server)
    for path in loader.workspace.called(LOCK_FILE):
        consequence = "No server is compared with it. Run `agentlint lock` to write it again."
        try:
            lock = _read_lock(loader.workspace.read(path))
        except ReadError as error:
            loader.unreadable(error, "lock file", consequence)
            continue
        loader.model.recognise(path, "lock file")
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
        if any(governs(folder, current.path, locks) for folder in locks):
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
            tools[tool.name] = _locked(tool)
            states[key] = state._replace(tools=tools)
    return list(states.values())


def read_reply(source: Source, server: str) -> list[tuple[ToolDefinition, LockedTool]]:
    """The tools of a saved `tools/list` reply, with or without its JSON-RPC envelope. Raises `ReadError`."""
    document = parse_json(source)
    result = document["result"] or document
    listing = result["tools"] or result
    if not isinstance(listing.value, list) or not all(tool["name"].text for tool in listing):
        raise ReadError(listing.head, "it is not a `tools/list` reply: a `tools` list in which each tool has a `name`")
    if result["nextCursor"].text:
        raise ReadError(
            result["nextCursor"].at, "it is one page of a longer list: join the pages and drop `nextCursor`"
        )
    found = []
    for entry in listing:
        description = Word(entry["description"].text, (entry["description"] or entry["name"]).head)
        shown = ("inputSchema", "input_schema", "outputSchema", "title", "annotations")
        schema = {key: entry[key].plain() for key in shown if key in entry}
        tool = ToolDefinition(server, entry["name"].text, entry["name"].at, description, schema)
        claims = [adds for hint, (value, adds) in _HINTS.items() if entry["annotations"][hint].value is value]
        found.append((tool, _locked(tool)._replace(claims=frozenset().union(*claims))))
    return found


def render(states: Iterable[ServerState], folder: str) -> str:
    servers = []
    for state in sorted(states, key=lambda each: (each.path, each.name)):
        entry: dict[str, Any] = {"file": posixpath.relpath(state.path, folder or "."), "name": state.name}
        if state.address:
            entry["address"] = state.address
        if state.tools_from:
            entry["tools-from"] = posixpath.relpath(state.tools_from, folder or ".")
        if state.tools is not None:
            entry["tools"] = {
                name: {"description": tool.description, "schema": tool.schema}
                | ({"claims": in_order(tool.claims)} if tool.claims else {})
                for name, tool in sorted(state.tools.items())
            }
        servers.append(entry)
    return json.dumps({"version": _VERSION, "servers": servers}, indent=2) + "\n"


def _locked(tool: ToolDefinition) -> LockedTool:
    description, schema = (
        "sha256:" + sha256(json.dumps([tool.name, part], sort_keys=True, default=str).encode()).hexdigest()
        for part in (tool.description.text, tool.schema)
    )
    return LockedTool(description, schema, tool.at, tool.description.at)


def _with_saved_reply(loader: Loader, state: ServerState, path: str) -> ServerState:
    if not loader.workspace.exists(path):
        return state
    try:
        tools = read_reply(loader.workspace.read(path), state.name)
    except ReadError as error:
        loader.unreadable(error, "tool list", "Its tools are not compared with the lock.")
        return state
    loader.model.add(*(definition._replace(server="") for definition, _ in tools))
    return state._replace(tools={definition.name: tool for definition, tool in tools})


def _read_lock(source: Source) -> Lock:
    document = parse_json(source)
    if document["version"].value != _VERSION:
        raise ReadError(document["version"].head, f"this agentlint reads only locks of version {_VERSION}")
    if not isinstance(document["servers"].value, list):
        raise ReadError(document["servers"].head, "`servers` is not a list")
    folder = posixpath.dirname(source.path)
    return Lock(folder, tuple(_read_state(entry, folder) for entry in document["servers"]))


def _read_state(entry: Node, folder: str) -> ServerState:
    path = Workspace.resolve(folder, entry["file"].text)
    if not path or not entry["file"].text or not isinstance(entry["name"].value, str):
        raise ReadError(entry.head, "a server needs a `file` in the repository and a `name`")
    tools = {
        name: LockedTool(
            tool["description"].text,
            tool["schema"].text,
            entry["tools"].key_at(name),
            tool["description"].at,
            frozenset(each for each in Capability if any(claim.text == each for claim in tool["claims"])),
        )
        for name, tool in entry["tools"].mapping.items()
    }
    reply = entry["tools-from"].text and Workspace.resolve(folder, entry["tools-from"].text)
    at = (entry["address"] or entry["name"]).at
    return ServerState(
        path, entry["name"].text, at, entry["address"].text, tools if entry["tools"] else None, reply or ""
    )
