"""Tool loops on the model APIs that offer functions: OpenAI's two, LiteLLM, Google's and those that copy them."""

from collections.abc import Iterator
from pathlib import PurePosixPath

from agentlint.code.engine.values import External, Map, Opaque, Value
from agentlint.code.engine.views import alternatives, elements, is_a, last_name, text, wording
from agentlint.code.frameworks.messages import handled, is_selection, is_typed_reply
from agentlint.code.frameworks.support.builder import Builder
from agentlint.code.frameworks.support.reading import listed, methods, option, shape
from agentlint.code.frameworks.support.runs import ToolRun
from agentlint.code.frameworks.support.tools import Held, Tools
from agentlint.code.taint.prompts import message_fields
from agentlint.model.agents import Agent
from agentlint.model.servers import ToolDefinition
from agentlint.model.text import Word
from agentlint.syntax.source import Span

_APIS = {
    "chat_apis": "Chat Completions",
    "responses_apis": "Responses API",
    "gemini_apis": "Gemini API",
}
_SCHEMAS = ("parameters", "input_schema", "parameters_json_schema")


def read(builder: Builder, tools: Tools) -> None:
    """The calls of one function that offer the same tools are turns of one agent."""
    turns: dict[Agent, list[Opaque]] = {}
    for call in builder.program.calls:
        if not (lists := _offered(call)) or not (api := _api(call)):
            continue
        offered = [each for value in lists for each in elements(value)]
        if offered and (not any(map(_is_readable, offered)) or is_selection(lists[0])):
            # A wrapper around the API is no agent: whoever calls it is.
            builder.program.unresolved(call.at, "the tools that this call passes on")
            builder.open_calls.append(call)
        elif offered:
            name = call.function if call.function not in ("", "main") else PurePosixPath(call.at.path).stem
            turns.setdefault(builder.add(call.at, api, name, (name, *(shape(each) for each in offered))), []).append(
                call
            )
    for agent, calls in turns.items():
        for call in calls:
            builder.program.bind(call, agent.id)
        _equip(tools, agent, calls)


def _api(call: Opaque) -> str:
    found = next((api for role, api in _APIS.items() if is_a(call, role)), "")
    return found or ("own model client" if call.entry and "any_client" in call.entry else "")


def _offered(call: Opaque) -> list[Value]:
    if call.kwargs.keys().isdisjoint(("tools", "functions", "config")):
        return []
    configs = alternatives(call.kwargs.get("config"))
    return [*listed(call, "tools"), *listed(call, "functions"), *(e for each in configs for e in listed(each, "tools"))]


def _is_readable(tool: Value) -> bool:
    if isinstance(tool, Map):
        is_hosted = text(option(tool, "type")) not in ("", "function", "custom")
        return is_hosted or any(text(option(each, "name")) for each in _declarations(tool))
    return not isinstance(tool, Opaque) or (isinstance(tool, External) and tool.name.endswith("()"))


def _declarations(tool: Value) -> Iterator[Value]:
    inner = None if isinstance(tool, External) and tool.name.startswith("openai.zod") else option(tool, "function")
    inner = inner or option(tool, "custom") or option(tool, "function_declarations")
    return elements(inner or tool)


def _equip(tools: Tools, agent: Agent, calls: list[Opaque]) -> None:
    program, call = tools.program, calls[0]
    chats = [
        each
        for call in calls
        for each in (*methods(call, "send_message", "send_message_stream", "generate_content"), call)
    ]
    runs = program.dispatch(*chats)
    system = [
        option(each, "content") for each in elements(option(call, "messages")) if text(option(each, "role")) == "system"
    ]
    tools.builder.describe(
        agent, [option(call, "instructions"), option(option(call, "config"), "system_instruction"), *system]
    )
    for container in _offered(call):
        for tool in elements(container):
            at = program.place(container, tool)
            for each in _declarations(tool):
                if not ((name := text(option(each, "name"))) and is_typed_reply(program, call, name, runs)):
                    tools.give(agent, tools.offered(container, tool, _tool(tools, each, at, runs)))


def _tool(tools: Tools, value: Value, at: Span, runs: dict[str, ToolRun]) -> list[Held]:
    name, kind = option(value, "name"), text(option(value, "type"))
    if last_name(value) == "pydantic_function_tool" and isinstance(value, Opaque) and value.args:
        name = name or tools.program.attribute(value.args[0], "__name__")
    if tools.program.language.options_objects and tools.program.function(option(value, "function") or value):
        return tools.read(value, at)  # The client's runner calls it.
    if kind == "mcp":
        server = tools.servers.declare(value, text(option(value, "server_label")))
        asks = text(option(value, "require_approval")) != "never"
        only = [text(each) for each in elements(option(value, "allowed_tools")) if text(each)]
        return [*tools.servers.grants(server, at, only or None, lambda _: asks)]
    if not (isinstance(value, Map | External) and name and text(name)):
        settings = message_fields(value) if isinstance(value, Map) or last_name(value) == "Tool" else {}
        hosted = (tools.stock(f"hosted.{str(each).partition('_20')[0]}", at, value) for each in (kind, *settings))
        found = next((each for each in hosted if each is not None), None)
        return tools.read(value, at) if found is None else found
    shown = option(value, "description") or name
    schema = next(filter(None, (option(value, each) for each in _SCHEMAS)), name)
    tools.builder.note(
        ToolDefinition("", text(name), name.at, Word(wording(shown), shown.at), repr(tools.program.plain(schema)))
    )
    return handled(tools, text(name), name.at, runs)
