"""MCP servers in JavaScript: the SDK's `McpServer` and low-level `Server`, FastMCP, and Mastra's."""

from collections.abc import Hashable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import PurePosixPath

from agentlint.code.engine.containers import new_map
from agentlint.code.engine.values import Const, Function, Map, Opaque, Unknown, Value
from agentlint.code.engine.views import alternatives, elements, last_name, text
from agentlint.code.frameworks.support import definitions
from agentlint.code.frameworks.support.approvals import UNLISTED
from agentlint.code.frameworks.support.builder import Builder, unnamed
from agentlint.code.frameworks.support.functions import class_body, hidden_tools
from agentlint.code.frameworks.support.own_servers import OwnServer
from agentlint.code.frameworks.support.reading import comes_from, option
from agentlint.knowledge.code import snake_case
from agentlint.model.grants import Tool
from agentlint.model.servers import LegacyMcp

_CLASSES = {"mcp": ("McpServer", "Server"), "fastmcp": ("FastMCP",), "mastra": ("MCPServer",)}
_REGISTERS = ("tool", "register_tool", "register_app_tool", "add_tool", "add_tools", "set_request_handler")
_STREAMABLE = [f"{each}StreamableHTTPServerTransport" for each in ("", "Node", "WebStandard")]
_LIST = ("ListToolsRequestSchema", "tools/list")
_CALL = ("CallToolRequestSchema", "tools/call")


def node_servers(builder: Builder) -> list[OwnServer]:
    """Code that builds one server several times, as for each session, has one server."""
    servers: dict[Hashable, OwnServer] = {}
    for built in (each for package, names in _CLASSES.items() for each in builder.calls(package, *names)):
        server = servers.setdefault(_key(built), OwnServer(text(option(built, "name")) or unnamed(built), built, {}))
        for name, value in getattr(option(built, "tools"), "entries", {}).items():
            server.tools.update([_tool(builder, server.name, value, str(name))])
    only = next(iter(servers)) if len(servers) == 1 else None
    handlers: dict[Hashable, list[Opaque]] = {}
    for call in (each for each in builder.program.calls if _is_registration(builder, each)):
        method = snake_case(last_name(call))
        owner = call.args[0] if method == "register_app_tool" else call.receiver
        # A server that is built out of sight goes by the file that gives it tools.
        key = _key(owner) if owner and _key(owner) in servers else only or call.at.path
        server = servers.setdefault(key, OwnServer(PurePosixPath(call.at.path).stem, call, {}))
        if method == "set_request_handler":
            handlers.setdefault(key, []).append(call)
        else:
            server.tools.update(_registered(builder, server.name, call, method))
    for key, calls in handlers.items():
        servers[key].tools.update(_low_level(builder, servers[key].name, calls))
    if servers and not builder.calls("mcp", *_STREAMABLE):
        subject = f"server `{next(iter(servers.values())).name}`"
        builder.note(*(LegacyMcp(each.at, subject, "sse") for each in builder.calls("mcp", "SSEServerTransport")))
    return list(servers.values())


def _key(server: Value) -> Hashable:
    return server.site, text(option(server, "name"))


def _is_registration(builder: Builder, call: Opaque) -> bool:
    """On an object that is not known, only a call with the SDK's arguments is one."""
    if not call.args or snake_case(last_name(call)) not in _REGISTERS:
        return False
    if not isinstance(call, Unknown):
        return comes_from(call, "mcp") or comes_from(call, "fastmcp") or comes_from(call, "cloudflare")
    is_named = text(call.args[0]) or last_name(call.args[0]) in (*_LIST, *_CALL)
    return bool(is_named and builder.program.function(call.args[-1]))


def _registered(builder: Builder, server: str, call: Opaque, method: str) -> Iterator[tuple[str, Tool]]:
    if method == "register_app_tool":
        yield _tool(builder, server, Unknown(call.site, call.name, args=call.args[1:], kwargs=call.kwargs))
    elif method.startswith("add_tool"):
        yield from (_tool(builder, server, each) for value in call.args[:1] for each in elements(value))
    else:
        yield from (_tool(builder, server, replace(call, args=each)) for each in _pairings(call))


def _pairings(call: Opaque) -> list[tuple[Value, ...]]:
    """The arguments of each registration that a call in a loop stands for."""
    handlers = [each for each in alternatives(call.args[-1]) if isinstance(each, Function)]
    if len(handlers) < 2:
        return [call.args]
    names = alternatives(call.args[0])
    names = names if len(names) == len(handlers) else [Unknown(call.site, "?name")] * len(handlers)
    return [(name, *call.args[1:-1], handler) for name, handler in zip(names, handlers, strict=True)]


def _tool(builder: Builder, server: str, source: Value, name: str = "") -> tuple[str, Tool]:
    tool = definitions.definition(builder.program, source, name)
    if not (tool.name and tool.function):
        definitions.run_unnamed(builder.program, tool)
        return hidden_tools(builder, source, server)
    return tool.name, class_body(builder, tool.name, definitions.run(builder, tool, server))


def _handlers(builder: Builder, calls: list[Opaque], names: tuple[str, ...]) -> list[Function]:
    wanted = [each for each in calls if (text(each.args[0]) or last_name(each.args[0])) in names]
    found = filter(None, (builder.program.function(each.args[-1]) for each in wanted))
    return list({each.code: each for each in found}.values())


def _low_level(builder: Builder, server: str, calls: list[Opaque]) -> Iterator[tuple[str, Tool]]:
    """One handler lists the tools and another serves them all. The SDK holds no argument to the listed schema."""
    program, handlers = builder.program, _handlers(builder, calls, _CALL)
    results = [each for lister in _handlers(builder, calls, _LIST) for each in program.returns(lister)]
    listed: dict[str, None] = {}
    unread: list[Value] = [] if results else [*handlers]
    for each in (tool for result in results for tool in elements(option(result, "tools") or result)):
        tool = definitions.definition(program, each)
        names = [text(one) for one in alternatives(option(each, "name"))] if not tool.name else [tool.name]
        if not (names and all(names)):
            unread.append(each)
        for name in filter(None, names):
            definitions.run(builder, tool._replace(name=name, function=None), server)
            listed[name] = None
    for handler in handlers:
        if unread:
            listed |= dict.fromkeys(program.names_tested(handler, lambda name: _request(name, Unknown(name.site, "?"))))
        for name in listed:
            run = program.run_with(handler, name, None, partial(_request, Const(handler.site, name)))
            yield name, class_body(builder, name, run)
        if unread:
            other = Const(handler.site, UNLISTED) if listed else Unknown(handler.site, "?name")
            program.run_with(handler, server, None, partial(_request, other))
    if unread:
        yield hidden_tools(builder, unread[0], server)


def _request(name: Value, arguments: Value) -> Map:
    site = arguments.site
    return new_map(
        site,
        [
            ("method", Const(site, "tools/call")),
            ("params", new_map(site, [("name", name), ("arguments", arguments), ("_meta", Unknown(site, "?meta"))])),
        ],
    )
