"""MCP servers written in code, in both generations of the SDK and in FastMCP."""

from collections.abc import Iterator

from agentlint.code.engine.values import Const, Data, Instance, Map, Opaque, Unknown, Value
from agentlint.code.engine.views import constant, elements, last_name, text, wording
from agentlint.code.frameworks.support.builder import Builder, unnamed
from agentlint.code.frameworks.support.functions import class_body, define, hidden_tools
from agentlint.code.frameworks.support.node_servers import node_servers
from agentlint.code.frameworks.support.own_servers import OwnServer, OwnServers, Target
from agentlint.code.frameworks.support.program import Program
from agentlint.code.frameworks.support.reading import is_call, methods, option
from agentlint.code.frameworks.support.runs import ToolRun
from agentlint.code.shell.packages import with_defaults
from agentlint.model.grants import Tool
from agentlint.model.servers import LegacyMcp, Server, ToolDefinition
from agentlint.model.text import Word

_DEEPEST_MOUNT = 3


def own_servers(builder: Builder) -> OwnServers:
    """Record each server's tools, under its own name and under those that config gives it."""
    declared = list(builder.model.all(Server))
    own = node_servers(builder) if builder.program.language.options_objects else list(_python_servers(builder))
    if not builder.program.language.options_objects:
        _raw_handlers(builder.program)
    builder.note(*(fact for each in own for fact in each.facts(each.name, None)))
    sources = OwnServers(builder, own)
    for server in declared:
        words = [with_defaults(word.text) for word in server.command]
        url = with_defaults(server.url.text) if server.url else ""
        for found in sources.find(Target(server.at.path, server.name, url, words)):
            builder.note(*found.facts(server.name, server.scope))
    return sources


def _python_servers(builder: Builder) -> Iterator[OwnServer]:
    for call in (*builder.calls("mcp", "FastMCP", "MCPServer", "Server"), *builder.calls("fastmcp", "FastMCP")):
        name = text(option(call, "name", 0)) or unnamed(call)
        tools = _low_level(builder, call, name) if last_name(call) == "Server" else _registered(builder, call, name)
        yield OwnServer(name, call, dict(tools))
        for _, reader in registrations(call, "resource", "read_resource"):
            builder.program.run_tool(reader)  # The model can choose a resource's address as it does an argument.
        for run in methods(call, "run"):
            if (transport := option(run, "transport", 0)) and text(transport) == "sse":
                builder.note(LegacyMcp(transport.at, f"server `{name}`", "sse"))


def _raw_handlers(program: Program) -> None:
    """Judge the functions that are annotated as taking a request to call a tool, however they are registered."""
    for function in (each for each in program.functions if not program.has_run(each)):
        parameters = [
            each for each in function.code.parameters if each.name.strip("_") not in ("self", "ctx", "context")
        ][:1]
        for each in (each for each in parameters if each.annotation and "CallToolRequest" in each.annotation.site.text):
            program.run_tool(
                function, packed=True, skip={other.name for other in function.code.parameters} - {each.name}
            )


def registrations(owner: Opaque, *names: str) -> Iterator[tuple[Opaque, Value]]:
    """Each function given to one of these methods, as an argument or by decoration, with the call's options."""
    for call in methods(owner, *names):
        decorations = [each.args[0] for each in call.calls if each.name == f"{call.name}()" and each.args]
        direct = option(call, "fn", 0) or option(call, "func") or option(call, "function") or option(call, "tool")
        for function in decorations or ([direct] if direct and not isinstance(direct, Const) else []):
            yield call, function


def _registered(
    builder: Builder, server: Opaque, name: str, outer: tuple[Opaque, ...] = ()
) -> Iterator[tuple[str, Tool]]:
    given: list[tuple[Value, Value]] = [(each, each) for each in elements(option(server, "tools"))]
    for call, value in [*given, *registrations(server, "tool", "add_tool")]:
        if last_name(value) == "from_function":
            call, value = value, option(value, "fn", 0) or value
        if function := builder.program.function(value):
            label = text(option(call, "name", 0)) or function.declared.name
            at = function.declared.at if function.declared.at.path == server.at.path else server.at
            define(builder, name, label, function, option(call, "description"), at)
            yield label, class_body(builder, label, builder.program.run_tool(function, label))
        else:
            yield hidden_tools(builder, value, name)
    for call in methods(server, "mount", "import_server"):
        inner = next((each for each in [*call.args, *call.kwargs.values()] if not isinstance(each, Const)), call)
        inner = (inner.base or inner) if isinstance(inner, Instance) else inner
        if is_call(inner, "fastmcp", "FastMCP") and inner not in outer and len(outer) < _DEEPEST_MOUNT:
            prefix = next(filter(None, map(text, [*call.args, option(call, "prefix"), option(call, "namespace")])), "")
            for label, tool in _registered(
                builder, inner, text(option(inner, "name", 0)) or unnamed(inner), (*outer, server)
            ):
                yield f"{prefix}_{label}" if prefix and label != "*" else label, tool
        else:
            yield hidden_tools(builder, inner, name)


def _low_level(builder: Builder, server: Opaque, name: str) -> Iterator[tuple[str, Tool]]:
    """One handler lists the tools and another serves them all."""
    listers, handlers = (
        [*(function for _, function in registrations(server, verb)), *elements(option(server, f"on_{verb}"))]
        for verb in ("list_tools", "call_tool")
    )
    results = [result for lister in listers for result in builder.program.returns(lister)]
    listed_tools = [each for result in results for each in elements(option(result, "tools") or result)]
    for tool in listed_tools:
        label, description = text(option(tool, "name")), option(tool, "description")
        if not (label and handlers and (is_call(tool, "mcp", "Tool") or isinstance(tool, Map))):
            yield hidden_tools(builder, tool, name)
            continue
        schema = option(tool, "inputSchema") or option(tool, "input_schema")
        shown = Word(wording(description), (description or tool).at)
        builder.model.add(
            ToolDefinition(name, label, tool.at, shown, builder.program.plain(schema) if schema else None)
        )
        yield label, class_body(builder, label, _serve(builder.program, server, handlers[0], label, schema))
    if handlers and not (listed_tools and all(text(option(each, "name")) for each in listed_tools)):
        _serve(builder.program, server, handlers[0], "", None)


def _serve(program: Program, server: Opaque, handler: Value, name: str, schema: Value | None) -> ToolRun:
    """A handler that is given to the constructor takes a context and a request, and no schema is enforced for it."""
    if not (option(server, "on_call_tool") and (function := program.function(handler))):
        validates = all(constant(option(each, "validate_input")) is not False for each in methods(server, "call_tool"))
        return program.run_handler(handler, name, schema if validates else None)

    def request(arguments: Data) -> Value:
        made = Unknown(arguments.site, "?request", inputs=(arguments,))
        made.attributes = {"name": Const(made.site, name) if name else Unknown(made.site, "?"), "arguments": arguments}
        return made

    return program.run_with(function, name or function.declared.name, None, request, position=1)
