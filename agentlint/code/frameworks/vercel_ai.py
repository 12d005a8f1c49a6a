"""The Vercel AI SDK, in which each call that is given tools is an agent."""

import re
from pathlib import PurePosixPath

from agentlint.code.engine.values import External, Value
from agentlint.code.engine.views import alternatives, last_name
from agentlint.code.frameworks.support.builder import Builder
from agentlint.code.frameworks.support.reading import comes_from, is_call, items, listed, option, strings
from agentlint.code.frameworks.support.servers import tool_name
from agentlint.code.frameworks.support.tools import Held, Tools, gated
from agentlint.model.agents import Agent
from agentlint.model.code import LoopEnd, LoopKind, UnboundedLoop
from agentlint.model.grants import Grant
from agentlint.syntax.source import Span

_PLATFORM = "Vercel AI SDK"
_AGENTS = ("ToolLoopAgent", "Experimental_Agent")
_CLIENTS = ("create_mcp_client", "experimental_create_mcp_client")
_SAYS_NOTHING = ("", "main", "execute", "POST", "GET", "handler")
_OPEN_ENDED = ("has_tool_call", "is_loop_finished")


def read(builder: Builder, tools: Tools) -> None:
    for call in builder.calls("ai", "generate_text", "stream_text", *_AGENTS):
        is_object = last_name(call) in _AGENTS
        if not (is_object or listed(call, "tools")):
            continue
        function = call.function if call.function not in _SAYS_NOTHING else PurePosixPath(call.at.path).stem
        agent = builder.agent(call, _PLATFORM, option(call, "id") if is_object else function, "tools")
        output = option(call, "output") or option(call, "experimental_output")
        builder.describe(agent, [option(call, "system"), option(call, "instructions")], option(output, "schema"))
        tools.give(agent, _active(call, tools.under(call, "tools")))
        _check_bound(builder, call, agent)


def read_tool(tools: Tools, value: Value, at: Span) -> list[Held] | None:
    if not comes_from(value, "ai"):
        return None
    client = value.receiver
    if last_name(value) == "tools" and is_call(client, "ai", *_CLIENTS):
        wanted = getattr(option(value, "schemas"), "entries", None)
        server = tools.servers.declare(option(client, "transport") or client, client=client)
        return [*tools.servers.grants(server, at, wanted and [*wanted])]
    if ".tools." in value.name:  # A provider's own tool, whose name may end in a date.
        stock = tools.stock(f"ai.{re.sub(r'_?[0-9]+$', '', last_name(value))}", at, value)
        return stock and gated(stock, tools.asks(option(value, "needs_approval")))
    return None


def _active(call: External, held: list[Held]) -> list[Held]:
    """`activeTools` hides the others, unless `prepareStep` may choose again."""
    setting = option(call, "active_tools") or option(call, "experimental_active_tools")
    names = strings(setting)
    if names is None or option(call, "prepare_step"):
        return held
    return [each for each in held if not isinstance(each, Grant) or tool_name(each) in (*names, "*")]


def _check_bound(builder: Builder, call: External, agent: Agent) -> None:
    """A call makes one step and an agent twenty, until `stopWhen` replaces that limit."""
    conditions = list(items(call, "stop_when"))
    if conditions and all(last_name(each) in _OPEN_ENDED for each in conditions):
        at = alternatives(option(call, "stop_when"))[0].at
        builder.note(
            UnboundedLoop(at, LoopKind.RUN, (agent.name,), LoopEnd.MODEL, ("stepCountIs",), agents=(agent.id,))
        )
