"""Lists of tools that a client fetches from MCP servers, and the parts of them that code picks."""

from agentlint.code.engine.values import External, Instance, Map, Opaque, Value
from agentlint.code.engine.views import elements, last_name, text
from agentlint.code.frameworks.support.reading import is_call, option, strings
from agentlint.code.frameworks.support.tools import Held, Tools, gated
from agentlint.code.taint.paths import UNSET
from agentlint.model.grants import Grant
from agentlint.syntax.source import Span

_LISTS = ("get_tools", "load_mcp_tools", "from_server", "MCPServerAdapter", "get_all_function_tools")
_PARTS = ("[*]", "[:]", "[]", ".copy()")


def read_tool(tools: Tools, value: Value, at: Span) -> list[Held] | None:
    if isinstance(value, Instance) and value.cls.extends("McpToolset", "MCPToolset"):
        only = strings(option(value, "tool_filter")) or None
        grants = tools.servers.grants(tools.servers.declare(value), at, only)
        return gated(grants, tools.asks(option(value, "require_confirmation")))
    if not isinstance(value, External):
        return None
    if value.name.endswith(_PARTS) and any(last_name(link) in _LISTS for link in value.chain()):
        return _part(tools, value, at)
    if is_call(value, "langchain", "MultiServerMCPClient"):
        return _of_client(tools, value, "", at)
    if last_name(value) == "get_tools" and is_call(value.receiver, "langchain", "MultiServerMCPClient"):
        return _of_client(tools, value.receiver, text(option(value, "server_name")), at)
    if is_call(value, "langchain", "load_mcp_tools"):
        return _of_session(tools, value, at)
    return None


def _part(tools: Tools, value: External, at: Span) -> list[Held] | None:
    whole = value.receiver if value.name.endswith(".copy()") else value.parent
    if not whole or (value.args and text(value.args[0])):
        return None
    held = tools.picked(tools.read(whole, at), value.only)
    if value.name.endswith(("[:]", "[]")) and last_name(whole) != "from_server":
        return [each._replace(whole_server=False) if isinstance(each, Grant) else each for each in held]
    return held


def _of_client(tools: Tools, client: Opaque, wanted: str, at: Span) -> list[Held] | None:
    """The tools of a `MultiServerMCPClient`, or of its `wanted` server."""
    held: list[Held] = []
    tables = list(elements(option(client, "mcp_servers") or option(client, "connections", 0)))
    for table in tables:
        if not isinstance(table, Map):
            held += tools.unknown(table, at, "get_tools")
            continue
        for name, config in [*table.entries.items(), *(("", config) for _, config in table.rest)]:
            connections = tools.servers.declare(config, str(name))
            if not name and not any(each.address.replace(UNSET, "").strip() or each.own for each in connections):
                held += tools.unknown(table, at, "get_tools")  # Whoever runs it supplies the servers.
            elif wanted in ("", name) or not name:
                held += tools.servers.grants(connections, at)
    for call in client.calls:
        if last_name(call).startswith("connect_to_server"):
            held += tools.servers.grants(tools.servers.declare(call, text(option(call, "server_name", 0))), at)
    return held or None


def _of_session(tools: Tools, call: External, at: Span) -> list[Held]:
    held: list[Held] = []
    for session in list(elements(option(call, "connection") or option(call, "session", 0))) or [call]:
        opened = session.receiver if isinstance(session, Opaque) and last_name(session) == "__aenter__" else session
        if is_call(opened, "langchain", "session") and opened.receiver:
            held += _of_client(tools, opened.receiver, text(option(opened, "server_name", 0)), at) or tools.unknown(
                call, at
            )
        else:
            held += tools.servers.grants(tools.servers.declare(session, client=call), at)
    return held
