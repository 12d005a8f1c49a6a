"""AutoGen: AgentChat, and the older conversable agents that AG2 continues."""

from agentlint.code.engine.values import Const, External, Map, Value
from agentlint.code.engine.views import constant, last_name, text
from agentlint.code.frameworks.mcp_servers import registrations
from agentlint.code.frameworks.support.builder import Builder, Link, Named
from agentlint.code.frameworks.support.reading import is_call, items, methods, option
from agentlint.code.frameworks.support.tools import Held, Tools, gated
from agentlint.model.agents import EdgeKind
from agentlint.syntax.source import Span

_PACKAGE = "autogen"
_AGENTS = ("AssistantAgent", "ConversableAgent", "UserProxyAgent", "CodeExecutorAgent")
_SPECIALISTS = ("MultimodalWebSurfer", "FileSurfer")
_CHATS = ("RoundRobinGroupChat", "SelectorGroupChat", "MagenticOneGroupChat", "GroupChat")
_TOOL_LISTS = ("tools", "workbench", "functions")


def read(builder: Builder, tools: Tools) -> None:
    for call in builder.calls(_PACKAGE, *_AGENTS, *_SPECIALISTS):
        agent = builder.agent(call, "AutoGen", option(call, "name", 0), *_TOOL_LISTS)
        builder.describe(agent, [option(call, "system_message")], option(call, "output_content_type"))
        held = [each for keyword in _TOOL_LISTS for each in tools.under(call, keyword)]
        for settings, function in registrations(call, "register_for_llm"):
            held += _registered(tools, settings, function)
        tools.give(agent, [*held, *_executor(tools, call), *(tools.stock(call.callee, call.at) or ())])
        for target, at in builder.placed(call, "handoffs"):
            if (name := text(option(target, "target") or target)) and name != "user":
                builder.link(agent.id, Link(EdgeKind.HANDS_OFF, Named(name, at.path), at))
        for chat in methods(call, "initiate_chat", "a_initiate_chat"):
            _converse(builder, [call, *items(chat, "recipient", 0)], chat.at)
    for call in builder.calls(_PACKAGE, "register_function"):
        for agent in builder.agents_of(option(call, "caller")):
            tools.give(agent, [held for each in items(call, "f", 0) for held in _registered(tools, call, each)])
    for call in builder.calls(_PACKAGE, *_CHATS):
        _converse(builder, [*items(call, "participants", 0), *items(call, "agents")], call.at)


def read_tool(tools: Tools, value: Value, at: Span) -> list[Held] | None:
    if is_call(value, _PACKAGE, "AgentTool", "TeamTool"):
        return [Link(EdgeKind.DELEGATES, option(value, "agent", 0) or option(value, "team") or value, at)]
    if is_call(value, _PACKAGE, "StaticWorkbench", "StaticStreamWorkbench", "LangChainToolAdapter"):
        return tools.under(value, "tools", 0)
    if is_call(value, _PACKAGE, "McpWorkbench", "mcp_server_tools"):
        server = tools.servers.declare(option(value, "server_params", 0) or value, "", value)
        return [*tools.servers.grants(server, at, None)]
    if is_call(value, _PACKAGE, "PythonCodeExecutionTool"):
        return _runner(tools, last_name(option(value, "executor", 0)), at)
    return None


def _registered(tools: Tools, settings: Value, value: Value) -> list[Held]:
    function = tools.program.function(value)
    name = text(option(settings, "name"))
    return tools.function(function, value.at, settings, name) if function else tools.read(value, value.at)


def _executor(tools: Tools, call: External) -> list[Held]:
    """What runs the code blocks of the messages that an agent gets. A user's proxy asks unless told not to."""
    if executor := option(call, "code_executor", 1 if last_name(call) == "CodeExecutorAgent" else None):
        return gated(_runner(tools, last_name(executor), executor.at), bool(option(call, "approval_func")))
    config = option(call, "code_execution_config")
    if not config or isinstance(config, Const):
        return []
    is_local = isinstance(config, Map) and constant(option(config, "use_docker")) is False
    held = _runner(tools, "Local" if is_local else last_name(option(config, "executor")), config.at)
    usual = "ALWAYS" if last_name(call) == "UserProxyAgent" else "TERMINATE"
    return gated(held, (text(option(call, "human_input_mode")) or usual) == "ALWAYS")


def _runner(tools: Tools, executor: str, at: Span) -> list[Held]:
    kind = "Local" if executor.startswith(("Local", "Jupyter")) else "Docker"
    return tools.stock(f"{_PACKAGE}.{kind}CommandLineCodeExecutor", at) or []


def _converse(builder: Builder, members: list[Value], at: Span) -> None:
    """Each member reads what the others say."""
    builder.fan_out([*members], [Link(EdgeKind.HANDS_OFF, each, at, certain=False) for each in members], "the chat")
