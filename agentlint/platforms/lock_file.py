"""The formats of `agentlint.lock`, and of the saved `tools/list` replies that it is made from."""

import json
import posixpath
from collections.abc import Iterable
from hashlib import sha256
from typing import Any

from agentlint.model.grants import Capability, in_order
from agentlint.model.servers import Lock, LockedTool, ServerState, ToolDefinition
from agentlint.model.text import Word
from agentlint.syntax.json import parse_json
from agentlint.syntax.node import Node
from agentlint.syntax.source import ReadError, Source, resolve_path

LOCK_FILE = "agentlint.lock"
_VERSION = 1
_HINTS = {
    "readOnlyHint": (False, {Capability.WRITE}),
    "destructiveHint": (True, {Capability.WRITE}),
    "openWorldHint": (True, {Capability.INGEST, Capability.EGRESS}),
}


def read_lock(source: Source) -> Lock:
    document = parse_json(source)
    if document["version"].value != _VERSION:
        raise ReadError(document["version"].head, f"this agentlint reads only locks of version {_VERSION}")
    if not isinstance(document["servers"].value, list):
        raise ReadError(document["servers"].head, "`servers` is not a list")
    folder = posixpath.dirname(source.path)
    return Lock(folder, tuple(_read_state(entry, folder) for entry in document["servers"]))


def _read_state(entry: Node, folder: str) -> ServerState:
    path = resolve_path(folder, entry["file"].text)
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
    reply = entry["tools-from"].text and resolve_path(folder, entry["tools-from"].text)
    at = (entry["address"] or entry["name"]).at
    return ServerState(
        path, entry["name"].text, at, entry["address"].text, tools if entry["tools"] else None, reply or ""
    )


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
        found.append((tool, locked_tool(tool)._replace(claims=frozenset().union(*claims))))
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


def locked_tool(tool: ToolDefinition) -> LockedTool:
    description, schema = (
        "sha256:" + sha256(json.dumps([tool.name, part], sort_keys=True, default=str).encode()).hexdigest()
        for part in (tool.description.text, tool.schema)
    )
    return LockedTool(description, schema, tool.at, tool.description.at)
