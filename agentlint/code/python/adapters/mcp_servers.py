"""MCP servers written in Python, in both generations of the SDK and in FastMCP."""

from collections.abc import Iterator

from agentlint.code.python.adapters.functions import class_body, define
from agentlint.code.python.adapters.reading import is_call, last_name, methods, option, text
from agentlint.code.python.adapters.sources import OwnServer, Sources, Target
from agentlint.code.python.adapters.team import Team, unnamed
from agentlint.code.python.values import Const, Map, Opaque, Value, elements, wording
from agentlint.code.shell.packages import with_defaults
from agentlint.model.grants import ALL_BUT_EXEC, Tool, ToolKind
from agentlint.model.servers import LegacyMcp, Server, ToolDefinition
from agentlint.model.text import Word

_DEEPEST_MOUNT = 3


def read(team: Team) -> Sources:
    """Record each server's tools, under its own name and under those that config gives it."""
    declared = list(team.model.all(Server))
    calls = [*team.calls("mcp", "FastMCP", "MCPServer", "Server"), *team.calls("fastmcp", "FastMCP")]
    own = []
    for call in calls:
        name = text(option(call, "name", 0)) or unnamed(call)
        tools = _low_level(team, call, name) if last_name(call) == "Server" else _registered(team, call, name)
        own.append(OwnServer(name, call, dict(tools)))
        for run in methods(call, "run"):
            if (transport := option(run, "transport", 0)) and text(transport) == "sse":
                team.note(LegacyMcp(transport.at, f"server `{name}`", "sse"))
        team.note(*own[-1].facts(name, None))
    sources = Sources(team, own)
    for server in declared:
        words = [with_defaults(word.text) for word in server.command]
        url = with_defaults(server.url.text) if server.url else ""
        for found in sources.find(Target(server.at.path, server.name, url, words)):
            team.note(*found.facts(server.name, server.scope))
    return sources


def registrations(owner: Opaque, *names: str) -> Iterator[tuple[Opaque, Value]]:
    """Each function given to one of these methods, as an argument or by decoration, with the call's options."""
    for call in methods(owner, *names):
        decorations = [each.args[0] for each in call.calls if each.name == f"{call.name}()" and each.args]
        direct = option(call, "fn", 0) or option(call, "func") or option(call, "function") or option(call, "tool")
        for function in decorations or ([direct] if direct and not isinstance(direct, Const) else []):
            yield call, function


def _registered(team: Team, server: Opaque, name: str, outer: tuple[Opaque, ...] = ()) -> Iterator[tuple[str, Tool]]:
    given: list[tuple[Value, Value]] = [(each, each) for each in elements(option(server, "tools"))]
    for call, value in [*given, *registrations(server, "tool", "add_tool")]:
        if last_name(value) == "from_function":
            call, value = value, option(value, "fn", 0) or value
        if function := team.program.function(value):
            label = text(option(call, "name", 0)) or function.name
            at = function.at if function.at.path == server.at.path else server.at
            define(team, name, label, function, option(call, "description"), at)
            yield label, class_body(team, label, team.program.run_tool(function, label))
        else:
            yield _hidden(team, value, name)
    for call in methods(server, "mount", "import_server"):
        inner = next((each for each in [*call.args, *call.kwargs.values()] if not isinstance(each, Const)), call)
        if is_call(inner, "fastmcp", "FastMCP") and inner not in outer and len(outer) < _DEEPEST_MOUNT:
            prefix = next(filter(None, map(text, [*call.args, option(call, "prefix"), option(call, "namespace")])), "")
            for label, tool in _registered(
                team, inner, text(option(inner, "name", 0)) or unnamed(inner), (*outer, server)
            ):
                yield f"{prefix}_{label}" if prefix and label != "*" else label, tool
        else:
            yield _hidden(team, inner, name)


def _hidden(team: Team, value: Value, server: str) -> tuple[str, Tool]:
    """Tools that the source does not show."""
    team.program.unresolved(value.at, f"a tool of server `{server}`")
    assumed = f"Some tools of server `{server}` could not be resolved, so they are assumed dangerous."
    return "*", Tool(ALL_BUT_EXEC, ToolKind.MCP, assumed)


def _low_level(team: Team, server: Opaque, name: str) -> Iterator[tuple[str, Tool]]:
    """One handler lists the tools and another serves them all."""
    listers, handlers = (
        [*(function for _, function in registrations(server, verb)), *elements(option(server, f"on_{verb}"))]
        for verb in ("list_tools", "call_tool")
    )
    results = [result for lister in listers for result in team.program.returns(lister)]
    for tool in (each for result in results for each in elements(option(result, "tools") or result)):
        label, description = text(option(tool, "name")), option(tool, "description")
        if not (label and handlers and (is_call(tool, "mcp", "Tool") or isinstance(tool, Map))):
            yield _hidden(team, tool, name)
            continue
        schema = option(tool, "inputSchema") or option(tool, "input_schema")
        shown = Word(wording(description), (description or tool).at)
        team.model.add(ToolDefinition(name, label, tool.at, shown, team.program.plain(schema) if schema else None))
        yield label, class_body(team, label, team.program.run_handler(handlers[0], label))
