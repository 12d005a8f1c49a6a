"""LlamaIndex's agents and their workflows."""

from agentlint.code.engine.values import External, Instance, Value
from agentlint.code.engine.views import is_none, last_name, text
from agentlint.code.frameworks.support.builder import Builder, Link, Named
from agentlint.code.frameworks.support.reading import comes_from, is_call, items, option, strings
from agentlint.code.frameworks.support.tools import Held, Tools
from agentlint.model.agents import EdgeKind
from agentlint.syntax.source import Span

_PACKAGE = "llama_index"
_AGENTS = ("FunctionAgent", "ReActAgent", "CodeActAgent", "OpenAIAgent")
_FACTORIES = ("from_tools", "from_tools_or_functions")


def read(builder: Builder, tools: Tools) -> None:
    for call in builder.calls(_PACKAGE, *_AGENTS, *_FACTORIES):
        position = 0 if last_name(call) in _FACTORIES else None
        agent = builder.agent(call, "LlamaIndex", option(call, "name"), "tools", position=position)
        builder.describe(agent, [option(call, "system_prompt")], option(call, "output_cls"))
        held = [*tools.under(call, "tools", position), *tools.under(call, "tools_or_functions")]
        tools.give(agent, [*held, *tools.under(call, "code_execute_fn")])
        for target, at in builder.placed(call, "can_handoff_to"):
            builder.link(agent.id, Link(EdgeKind.HANDS_OFF, Named(text(target), at.path), at))
    for call in builder.calls(_PACKAGE, "AgentWorkflow"):
        members = list(items(call, "agents", 0))
        builder.stands_for(call, [*members], [*members])
        # An agent that lists no targets may hand off to any other.
        free = [each for each in members if not _lists(each)]
        builder.fan_out([*free], [Link(EdgeKind.HANDS_OFF, each, call.at) for each in members], "the workflow")


def read_tool(tools: Tools, value: Value, at: Span) -> list[Held] | None:
    if isinstance(value, Instance) and (names := strings(option(value, "spec_functions"))):
        return [held for name in names for held in tools.read(tools.program.attribute(value, name), at)]
    if not comes_from(value, _PACKAGE):
        return None
    if value.callee.endswith(("FunctionTool.from_defaults", "FunctionTool")):
        given = option(value, "fn", 0) or option(value, "async_fn")
        function = tools.program.function(given) if given else None
        return tools.function(function, at, value, text(option(value, "name"))) if function else None
    if value.callee.endswith(("QueryEngineTool.from_defaults", "RetrieverTool.from_defaults")) and value.parent:
        return tools.stock(value.parent.name.rpartition(".")[0], at)
    if is_call(value, _PACKAGE, "to_tool_list", "to_tool_list_async") and value.receiver:
        return _spec(tools, value.receiver, at)
    return None


def _lists(agent: Value) -> bool:
    return (targets := option(agent, "can_handoff_to")) is not None and not is_none(targets)


def _spec(tools: Tools, made: Value, at: Span) -> list[Held] | None:
    instances = (each for cls in tools.program.classes for each in cls.instances if each.base is made)
    if own := next(instances, None):
        return tools.read(own, at)
    return tools.stock(made.callee, at, made) if isinstance(made, External) else None
