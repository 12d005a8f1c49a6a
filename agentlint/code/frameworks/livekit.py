"""LiveKit Agents. An agent holds its `tools`, and those of its methods that are marked as tools."""

from agentlint.code.engine.values import Function, Instance
from agentlint.code.engine.views import last_name
from agentlint.code.frameworks.support.builder import Builder
from agentlint.code.frameworks.support.program import Program
from agentlint.code.frameworks.support.reading import option
from agentlint.code.frameworks.support.tools import Tools


def read(builder: Builder, tools: Tools) -> None:
    program = builder.program
    subclassed = {instance.base: instance for cls in program.classes for instance in cls.instances}
    for call in builder.calls("livekit", "Agent"):
        instance = subclassed.get(call)
        agent = builder.agent(call, "LiveKit", instance.cls.name if instance else option(call, "id"), "tools")
        builder.describe(agent, [option(call, "instructions")])
        tools.give(agent, tools.under(call, "tools"))
        for method in _tool_methods(program, instance) if instance else ():
            tools.give(agent, tools.function(method, method.at))


def _tool_methods(program: Program, instance: Instance) -> list[Function]:
    members = {name: each for cls in instance.cls.lineage[::-1] for name, each in cls.attributes.items()}
    marked = (
        name
        for name, each in members.items()
        if isinstance(each, Function) and "function_tool" in map(last_name, each.decorators)
    )
    return [method for name in marked if (method := program.function(program.attribute(instance, name)))]
