"""Pydantic AI."""

from agentlint.code.engine.values import Const, External, Function, Instance, Unknown, Value
from agentlint.code.engine.views import constant, is_none, last_name, text
from agentlint.code.frameworks.mcp_servers import registrations
from agentlint.code.frameworks.support.builder import Builder
from agentlint.code.frameworks.support.reading import comes_from, methods, option, strings
from agentlint.code.frameworks.support.servers import tool_name
from agentlint.code.frameworks.support.tools import Held, Tools, gated
from agentlint.model.code import LoopEnd, LoopKind, UnboundedLoop
from agentlint.model.grants import Grant, ToolKind
from agentlint.syntax.source import Span

_PACKAGE = "pydantic_ai"
_TOOL_LISTS = ("tools", "toolsets", "capabilities", "builtin_tools", "mcp_servers")
_RUNS = ("run", "run_sync", "run_stream", "run_stream_events", "iter", "override")
_SERVERS = (
    "MCPToolset",
    "MCP",
    "MCPServerTool",
    "MCPServerStdio",
    "MCPServerSSE",
    "MCPServerStreamableHTTP",
    "MCPServerHTTP",
)
_VIEWS = ("approval_required", "filtered", "prefixed", "renamed", "prepared", "with_metadata", "defer_loading")
_TYPED_OUTPUTS = ("ToolOutput", "NativeOutput", "PromptedOutput")


def read(builder: Builder, tools: Tools) -> None:
    for call in builder.calls(_PACKAGE, "Agent"):
        agent = builder.agent(call, "Pydantic AI", option(call, "name"), *_TOOL_LISTS)
        reply = option(call, "output_type") or option(call, "result_type")
        reply = option(reply, "type_", 0) if last_name(reply) in _TYPED_OUTPUTS else reply
        prompts = [function for _, function in registrations(call, "instructions", "system_prompt")]
        builder.describe(agent, [option(call, "instructions"), option(call, "system_prompt"), *prompts], reply)
        for owner in (call, *methods(call, *_RUNS)):
            tools.give(agent, [held for keyword in _TOOL_LISTS for held in tools.under(owner, keyword)])
        tools.give(agent, _registered(tools, call))
    for call in builder.calls(_PACKAGE, "UsageLimits"):
        others = (value for keyword, value in call.kwargs.items() if keyword.endswith("_limit"))
        if (limit := option(call, "request_limit")) and all(map(is_none, others)):
            builder.note(
                UnboundedLoop(limit.at, LoopKind.USAGE_LIMITS, ("UsageLimits",), LoopEnd.LIFTED, ("request_limit",), 50)
            )


def read_tool(tools: Tools, value: Value, at: Span) -> list[Held] | None:
    if isinstance(value, Instance) and value.cls.extends("AbstractCapability") and not value.cls.find("get_toolset"):
        return []
    if not comes_from(value, _PACKAGE):
        return None
    name = last_name(value)
    if name in _SERVERS:
        return _server(tools, value, at)
    if name == "FunctionToolset":
        held = [*tools.under(value, "tools", 0), *_registered(tools, value)]
        return gated(held, tools.asks(option(value, "requires_approval")))
    if name == "CombinedToolset":
        return tools.under(value, "toolsets", 0)
    if name in _VIEWS and value.receiver:
        test = next(iter((*value.args, *value.kwargs.values())), None)
        return _view(tools, value.receiver, tools.read(value.receiver, at), name, test)
    if name in (
        "ApprovalRequiredToolset",
        "FilteredToolset",
        "PrefixedToolset",
        "RenamedToolset",
        "PreparedToolset",
        "Toolset",
    ):
        keyword = "toolset" if name == "Toolset" else "wrapped"
        test = option(value, "approval_required_func", 1) or option(value, "filter_func")
        return _view(tools, option(value, keyword, 0), tools.under(value, keyword, 0), name, test)
    if name == "Capability":
        return [*tools.under(value, "tools"), *tools.under(value, "toolsets"), *_registered(tools, value)]
    # The other capabilities shape requests, and add no tool unless the knowledge files say so.
    if value.name.startswith(f"{_PACKAGE}.capabilities.") and name != "NativeTool":
        return tools.stock(value.callee, at, value) or []
    return None


def _view(tools: Tools, inner: Value | None, held: list[Held], kind: str, test: Value | None) -> list[Held]:
    """A toolset's wrapper. Its test counts for a tool only where the tool's name settles it."""
    by_name = test if _keeps_names(inner) else None
    if kind in ("filtered", "FilteredToolset") and by_name:
        held = tools.picked(held, tools.program.names_passed(by_name))
        return [each for each in held if not isinstance(each, Grant) or _verdicts(tools, by_name, each) != {False}]
    if kind not in ("approval_required", "ApprovalRequiredToolset"):
        return held
    if test is None or tools.always(test):
        return gated(held, True)
    return gated(held, lambda grant: by_name is not None and _verdicts(tools, by_name, grant) == {True})


def _keeps_names(toolset: Value | None) -> bool:
    """Whether its tools surely go by the names that they were defined with."""
    while isinstance(toolset, External) and last_name(toolset) in ("filtered", "approval_required"):
        toolset = toolset.receiver
    return last_name(toolset) in ("FunctionToolset", *_SERVERS) and not option(toolset, "tool_prefix")


def _verdicts(tools: Tools, test: Value, grant: Grant) -> set[object]:
    """What a function of the run's context and a tool's definition may give for this tool."""
    site, name = test.site, tool_name(grant)
    known = {} if "*" in name or grant.kind is ToolKind.OTHER else {"name": Const(site, name)}
    definition = Unknown(site, "?definition", attributes={**known})
    return {constant(each) for each in tools.program.returns(test, Unknown(site, "?context"), definition)}


def _registered(tools: Tools, owner: External) -> list[Held]:
    held: list[Held] = []
    for call, value in registrations(owner, "tool", "tool_plain", "add_function", "add_tool"):
        if isinstance(value, Function):
            found = tools.function(value, value.at, call, text(option(call, "name")))
        else:
            found = tools.read(value, call.at)
        held += gated(found, tools.asks(option(call, "requires_approval")))
    for _, factory in registrations(owner, "toolset"):
        held += [each for result in tools.program.returns(factory) for each in tools.read(result, factory.at)]
    return held


def _server(tools: Tools, call: External, at: Span) -> list[Held]:
    first = option(call, "client", 0) if last_name(call) != "MCPServerStdio" else None
    server = tools.servers.declare(first or call, text(option(call, "id")), call)
    return [*tools.servers.grants(server, at, strings(option(call, "allowed_tools")))]
