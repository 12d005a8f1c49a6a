"""Tools that no agent is seen to hold: those of a program's own framework, and those that a library only defines."""

from pathlib import PurePosixPath

from agentlint.code.engine.values import Opaque
from agentlint.code.frameworks.support.builder import Builder
from agentlint.code.frameworks.support.declarations import Declared, declared_tools
from agentlint.code.frameworks.support.functions import class_body, define
from agentlint.code.frameworks.support.tools import Tools
from agentlint.model.servers import ToolDefinition
from agentlint.platforms.mcp.catalog import nearest

LAST = True


def read(builder: Builder, tools: Tools) -> None:
    """Each is there for some agent, so its body is judged. A loop whose tool list is not known may hold any of them."""
    program = builder.program
    if program.language.options_objects:
        return
    held: dict[Opaque, list[Declared]] = {}
    handed, defined = {code for code, _ in program.handed}, {each.name for each in builder.model.all(ToolDefinition)}
    for tool in declared_tools(program):
        is_unheld = tool.function.code in handed and tool.name not in defined
        if program.has_run(tool.function) and not is_unheld:
            continue
        defined.add(tool.name)
        define(builder, "", tool.name, tool.function, tool.description, tool.function.declared.at)
        if tool.is_own and builder.open_calls:
            loop = nearest(builder.open_calls, tool.function.at.path, lambda each: each.at.path)[0]
            held.setdefault(loop, []).append(tool)
        elif not program.is_dispatched(tool.function):
            tool.run(program)
    for method in list(program.handed.values()):
        if not program.has_run(method):
            program.run_handed(method)
    for call, found in held.items():
        name = PurePosixPath(call.at.path).stem
        agent = builder.add(call.at, "own tool framework", name, (call.at.path, name))
        for tool in found:
            grant = tools.grant(tool.name, class_body(builder, tool.name, tool.run(program)), tool.function.declared.at)
            tools.give(agent, [tools.perhaps(grant, call.at)])
