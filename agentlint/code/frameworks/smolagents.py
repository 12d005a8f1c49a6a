"""Hugging Face's smolagents."""

from agentlint.code.engine.values import External
from agentlint.code.engine.views import constant, text
from agentlint.code.frameworks.support.builder import Builder, Link
from agentlint.code.frameworks.support.reading import items, option
from agentlint.code.frameworks.support.tools import Held, Tools
from agentlint.model.agents import EdgeKind
from agentlint.model.grants import Grant, GrantOrigin

_PACKAGE = "smolagents"
_OPEN_IMPORTS = {"*", "os", "subprocess", "sys", "shutil", "importlib", "builtins"}


def read(builder: Builder, tools: Tools) -> None:
    for call in builder.calls(_PACKAGE, "CodeAgent", "ToolCallingAgent"):
        agent = builder.agent(call, _PACKAGE, option(call, "name"), "tools", position=0)
        builder.describe(agent, [option(call, "instructions")])
        tools.give(agent, [*tools.under(call, "tools", 0), *_built_in(tools, call)])
        for member, at in builder.placed(call, "managed_agents"):
            builder.link(agent.id, Link(EdgeKind.DELEGATES, option(member, "agent") or member, at))


def _built_in(tools: Tools, call: External) -> list[Held]:
    """The local interpreter reaches the host only through the modules that it may import."""
    names = ["DuckDuckGoSearchTool", "VisitWebpageTool"] if constant(option(call, "add_base_tools")) else []
    imports = {text(each) for each in items(call, "additional_authorized_imports")}
    if text(option(call, "executor_type")) in ("", "local") and imports & _OPEN_IMPORTS:
        names.append("LocalPythonExecutor")
    held = [each for name in names for each in tools.stock(f"{_PACKAGE}.{name}", call.at) or ()]
    return [each._replace(origin=GrantOrigin.DEFAULT) for each in held if isinstance(each, Grant)]
