"""Mastra's agents, and the MCP servers that they connect to."""

from collections.abc import Iterator

from agentlint.code.engine.values import External, Map, Value
from agentlint.code.engine.views import alternatives, last_name, text
from agentlint.code.frameworks.support.builder import Builder, Link
from agentlint.code.frameworks.support.reading import is_call, methods, option
from agentlint.code.frameworks.support.tools import Held, Tools, gated
from agentlint.model.agents import EdgeKind
from agentlint.syntax.source import Span

_PLATFORM = "Mastra"
_RUNS = ("generate", "stream", "generate_legacy", "stream_legacy", "network")
_LISTS = ("get_tools", "list_tools", "get_toolsets", "list_toolsets")


def read(builder: Builder, tools: Tools) -> None:
    for call in builder.calls("mastra", "Agent"):
        agent = builder.agent(call, _PLATFORM, option(call, "name") or option(call, "id"), "tools")
        builder.describe(agent, [option(call, "instructions")])
        runs = methods(call, *_RUNS)
        given = [option(call, "tools"), *(option(run, key) for run in runs for key in ("toolsets", "client_tools"))]
        held = [each for value in given for table in _settled(builder, value) for each in tools.read(table, call.at)]
        settings = [*_settled(builder, option(call, "default_options"))] or runs
        asked = bool(settings) and all(tools.asks(option(each, "require_tool_approval")) for each in settings)
        tools.give(agent, gated(held, asked))
        for table in _settled(builder, option(call, "agents")):
            for key, member in table.entries.items() if isinstance(table, Map) else ():
                builder.link(agent.id, Link(EdgeKind.DELEGATES, member, table.keys[key].at))  # type: ignore[attr-defined]
        if workspace := option(call, "workspace"):
            tools.give(agent, tools.unknown(workspace, call.at, "workspace"))
    _name_agents(builder)


def _settled(builder: Builder, setting: Value | None) -> Iterator[Value]:
    """What a setting may be. It may be a function of the request."""
    for each in alternatives(setting):
        yield from builder.program.returns(each) if builder.program.function(each) else [each]


def _name_agents(builder: Builder) -> None:
    """`mastra.getAgent("key")` is the agent that is registered under the key."""
    tables = [option(each, "agents") for each in builder.calls("mastra", "Mastra")]
    for call in builder.program.calls:
        if call.name.endswith((".get_agent()", ".getAgent()")) and (key := text(option(call, "name", 0))):
            found = [each for table in tables if (each := option(table, key))]
            builder.stands_for(call, [*found], [*found])


def read_tool(tools: Tools, value: Value, at: Span) -> list[Held] | None:
    client = value.receiver if isinstance(value, External) and last_name(value) in _LISTS else None
    if not (is_call(client, "mastra", "MCPClient") and isinstance(servers := option(client, "servers"), Map)):
        return None
    return [
        each
        for name, config in servers.entries.items()
        for each in gated(
            tools.servers.grants(tools.servers.declare(config, str(name)), at),
            tools.asks(option(config, "require_tool_approval")),
        )
    ]
