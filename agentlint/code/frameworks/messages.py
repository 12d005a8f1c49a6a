"""Tool loops on the Messages API, written by hand or left to the client's tool runner."""

from pathlib import PurePosixPath

from agentlint.code.engine.choices import leaves
from agentlint.code.engine.values import External, Function, Map, Opaque, Seq, Unknown, Value
from agentlint.code.engine.views import alternatives, constant, elements, last_name, text, wording
from agentlint.code.frameworks.support.builder import Builder
from agentlint.code.frameworks.support.functions import asks_first, by_name_alone, class_body, delegations
from agentlint.code.frameworks.support.program import Program
from agentlint.code.frameworks.support.reading import items, listed, option, shape, strings
from agentlint.code.frameworks.support.runs import ToolRun, unwrapped
from agentlint.code.frameworks.support.servers import tool_name
from agentlint.code.frameworks.support.tools import Held, Tools, gated
from agentlint.knowledge.code import vocabulary
from agentlint.knowledge.mcp import class_tool
from agentlint.model.agents import Agent
from agentlint.model.code import LoopEnd, LoopKind, UnboundedLoop
from agentlint.model.grants import Grant, ToolKind
from agentlint.model.servers import ToolDefinition
from agentlint.model.text import Word
from agentlint.syntax.source import Span

_CALLS = tuple(f".messages.{name}()" for name in ("create", "stream", "parse", "tool_runner"))


def read(builder: Builder, tools: Tools) -> None:
    """The calls of one function that offer the same tools are turns of one agent."""
    turns: dict[Agent, list[Opaque]] = {}
    for call in builder.program.calls:
        is_ours = call.name.startswith("anthropic.") or (not isinstance(call, External) and "max_tokens" in call.kwargs)
        offered = [*items(call, "tools"), *items(call, "mcp_servers")] if is_ours and call.name.endswith(_CALLS) else []
        if offered and (all(map(_is_passed_on, offered)) or is_selection(option(call, "tools"))):
            # A wrapper around the API is no agent: whoever calls it is.
            builder.program.unresolved(call.at, "the tools that this call passes on")
            builder.open_calls.append(call)
        elif offered:
            name = call.function if call.function not in ("", "main") else PurePosixPath(call.at.path).stem
            key = call.at.path, name, *map(shape, listed(call, "tools"))
            turns.setdefault(builder.add(call.at, "Messages API", name, key), []).append(call)
    for agent, calls in turns.items():
        for call in calls:
            builder.program.bind(call, agent.id)
        _equip(builder, tools, agent, calls[0], builder.program.dispatch(*calls))


def handled(tools: Tools, name: str, at: Span, runs: dict[str, ToolRun]) -> list[Held]:
    """A tool that the application answers: classed by the code that does, or else by its name."""
    program = tools.program
    run = runs.get(name)
    if not (run and run.calls):
        run = runs.get("") or run
    if not run:
        module = program.modules.get(at.path)
        namesake = program.attribute(module, name) if module else None
        run = program.run_tool(namesake, name) if isinstance(namesake, Function) else None
    if run:
        held: list[Held] = [tools.grant(name, class_body(tools.builder, name, run), at), *delegations(run, at)]
        return gated(held, asks_first(run))
    assumed = class_tool("", name).assumed or f"No code that answers `{name}` was found, so it is classed by its name."
    program.unresolved(at, f"the code that answers tool `{name}`")
    return [tools.grant(name, by_name_alone(name, ToolKind.FUNCTION, assumed), at)]


def is_typed_reply(program: Program, call: Opaque, name: str, runs: dict[str, ToolRun]) -> bool:
    """Whether the call may force this tool, and no code answers it.

    What is done after the function that made the call has returned is no answer to the only tool on offer, unless a
    result goes back to the model.
    """
    choices = alternatives(option(call, "tool_choice") or option(call, "function_call"))
    if name not in (text(option(unwrapped(each), "name")) for each in choices):
        return False
    if name not in runs:
        return True
    said = leaves(*listed(call, "messages"), *listed(call, "input"))
    if any(text(each) in vocabulary("tool_results") for each, _, _ in said):
        return False
    is_only = len([*items(call, "tools"), *items(call, "functions")]) == 1
    return is_only and program.beside(call).isdisjoint(each.call for each in runs[name].effects if each.capabilities)


def _is_passed_on(tool: Value) -> bool:
    if isinstance(tool, Map):
        return not text(option(tool, "name")) and text(option(tool, "type")) in ("", "custom")
    return isinstance(tool, Unknown)


def is_selection(tools: Value | None) -> bool:
    """Whether one comprehension converts tools that were picked at run time."""
    lists = [each for each in alternatives(tools) if isinstance(each, Seq)]
    entries = [item for each in lists for item in elements(each)]
    converted = all(isinstance(each, Map) for each in entries) and len({each.site for each in entries}) == 1
    return converted and len(entries) > 1 and not all(each.exact for each in lists)


def _equip(builder: Builder, tools: Tools, agent: Agent, call: Opaque, runs: dict[str, ToolRun]) -> None:
    prompts = [option(each, "text") or each for each in items(call, "system")]
    reply = option(call, "output_format") or option(option(call, "output_config"), "format")
    builder.describe(agent, prompts, option(reply, "schema") or reply)
    # A script that never sends a result back offers its tools only to shape the reply.
    one_shot = not (runs or call.function) and "tool_result" not in call.site.source.text
    for value, at in builder.placed(call, "tools"):
        name = text(option(value, "name")) if option(value, "input_schema") else ""
        if name and (is_typed_reply(builder.program, call, name, runs) or (one_shot and class_tool("", name).assumed)):
            # Nothing runs: the tool is a way to get a typed reply.
            schema = option(value, "input_schema")
            agent.schema = builder.program.reply_schema(schema, enforced=False) if schema else None
        elif text(option(value, "type")) != "mcp_toolset":
            tools.give(agent, tools.offered(option(call, "tools"), value, _tool(tools, value, at, runs)))
    for config, at in builder.placed(call, "mcp_servers"):
        tools.give(agent, _server(tools, call, config, at))
    if last_name(call) == "tool_runner" and not any(items(call, "max_iterations")):
        builder.note(
            UnboundedLoop(
                call.at, LoopKind.TOOL_RUNNER, (agent.name,), LoopEnd.MODEL, ("max_iterations",), agents=(agent.id,)
            )
        )


def _tool(tools: Tools, value: Value, at: Span, runs: dict[str, ToolRun]) -> list[Held]:
    kind, name = text(option(value, "type")), option(value, "name")
    if kind not in ("", "custom"):
        stock = tools.stock(f"anthropic.{kind.rstrip('0123456789').removesuffix('_')}", at, value)
        return tools.unknown(value, at, kind) if stock is None else stock
    if not (name and text(name) and (isinstance(value, Map) or last_name(value).endswith("ToolParam"))):
        return tools.read(value, at)
    shown = option(value, "description") or name
    schema = repr(tools.program.plain(option(value, "input_schema") or name))
    tools.builder.note(ToolDefinition("", text(name), name.at, Word(wording(shown), shown.at), schema))
    return handled(tools, text(name), name.at, runs)


def _server(tools: Tools, call: Opaque, config: Value, at: Span) -> list[Grant]:
    label = text(option(config, "name"))
    server = tools.servers.declare(config, label)
    only = strings(option(option(config, "tool_configuration"), "allowed_tools"))
    switches: dict[str, object] = {}
    for toolset in (each for each in items(call, "tools") if text(option(each, "mcp_server_name")) == label):
        if isinstance(configs := option(toolset, "configs"), Map):
            switches = {name: constant(option(each, "enabled")) for name, each in configs.entries.items()}
        if constant(option(option(toolset, "default_config"), "enabled")) is False:
            only = list(switches)
    return [grant for grant in tools.servers.grants(server, at, only) if switches.get(tool_name(grant)) is not False]
