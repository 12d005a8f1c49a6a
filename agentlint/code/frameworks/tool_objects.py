"""The tools of JavaScript frameworks, which all have one shape, and the tables in which agents list them."""

from agentlint.code.engine.values import Const, External, Function, Instance, Map, Value
from agentlint.code.engine.views import alternatives, constant, last_name
from agentlint.code.frameworks.messages import handled
from agentlint.code.frameworks.support import definitions
from agentlint.code.frameworks.support.builder import Builder, unnamed
from agentlint.code.frameworks.support.functions import asks_first, class_body, delegations
from agentlint.code.frameworks.support.reading import is_call, option
from agentlint.code.frameworks.support.tools import Held, Tools, gated
from agentlint.code.ir import written_name
from agentlint.knowledge.code import vocabulary
from agentlint.syntax.source import Span

LAST = True
_MAKERS = {
    "agents": ("tool",),
    "ai": ("tool", "dynamic_tool"),
    "anthropic": ("beta_tool", "beta_zod_tool"),
    "claude_agent_sdk": ("tool",),
    "langchain": ("tool", "DynamicTool", "DynamicStructuredTool"),
    "mastra": ("create_tool",),
    "openai": ("zod_function", "zod_responses_function"),
}


def read(builder: Builder, tools: Tools) -> None:
    """A tool that no agent is seen to hold is there for some agent, so its body is judged all the same."""
    program = builder.program
    if not program.language.options_objects:
        return
    for package, names in _MAKERS.items():
        for call in builder.calls(package, *names):
            tool = definitions.definition(program, call)
            if tool.function and not program.has_run(tool.function):
                definitions.run(builder, tool._replace(name=tool.name or unnamed(call)))
    _read_own(builder)


def _read_own(builder: Builder) -> None:
    """The tools of the program's own framework that no registration was seen to lead to."""
    program = builder.program
    classes = [each for each in list(program.classes) if any(map(each.attributes.get, definitions.BODIES))]
    bases = {base for each in program.classes for base in each.lineage[1:]}
    for method in program.functions:
        for settings in (each for each in method.decorators if is_call(each, "mcp_nest", "Tool")):
            definitions.run(builder, _decorated(builder, method, settings))
    for value in (*program.described_tables, *(program.instance(each) for each in classes if each not in bases)):
        tool = definitions.definition(program, value)
        held = value.entries.values() if isinstance(value, Map) else ()
        function = tool.function or next((each for each in held if isinstance(each, Function)), None)
        if function and tool.description and tool.schema and not program.is_dispatched(function):
            names = [written_name(each.name) for each in function.code.parameters[len(function.bound) :]]
            packed = [at for at, name in enumerate(names) if name in vocabulary("packed_parameters") or len(names) == 1]
            for position in packed[:1]:
                definitions.run(builder, tool._replace(name=tool.name or unnamed(value), function=None))
                definitions.run_unnamed(program, tool._replace(function=function), position=position)


def _decorated(builder: Builder, method: Function, settings: Value) -> definitions.Definition:
    tool = definitions.definition(builder.program, settings)
    return tool._replace(name=tool.name or method.name, function=method)


def read_tool(tools: Tools, value: Value, at: Span) -> list[Held] | None:
    if not tools.program.language.options_objects:
        return None
    if _is_tool(tools, value):
        return _held(tools, value, "", at)
    if not isinstance(value, Map):
        return None
    held = [each for key, part in value.rest for each in tools.read(part, (key or part).at)]
    for key, part in value.entries.items():
        place = value.keys[key].at
        for each in (each for each in alternatives(part) if not isinstance(each, Const)):
            held += _held(tools, each, str(key), place) if _is_tool(tools, each) else tools.read(each, place)
    return held


def _is_tool(tools: Tools, value: Value) -> bool:
    if isinstance(value, External):
        return any(is_call(value, package, *names) for package, names in _MAKERS.items())
    if not isinstance(value, Map | Instance):
        return False
    found = definitions.definition(tools.program, value)
    is_described = found.description and not isinstance(found.description, Map | External)
    return bool(found.function or (is_described and found.schema))


def _held(tools: Tools, value: Value, name: str, at: Span) -> list[Held]:
    if constant(option(value, "is_enabled")) is False:
        return []
    tool = definitions.definition(tools.program, value, name)
    tool = tool._replace(name=tool.name or (value.cls.name if isinstance(value, Instance) else unnamed(value)))
    run = definitions.run(tools.builder, tool)
    if not tool.function:
        return handled(tools, tool.name, at, tools.program.dispatch())
    held: list[Held] = [tools.grant(tool.name, class_body(tools.builder, tool.name, run), at), *delegations(run, at)]
    held += [each for result in run.returns if last_name(result) == "Command" for each in tools.read(result, at)]
    approval = option(value, "needs_approval") or option(value, "require_approval")
    return gated(held, asks_first(run) or tools.asks(approval))
