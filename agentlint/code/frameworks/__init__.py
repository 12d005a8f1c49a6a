"""Framework models: each module here turns one framework's calls into agents, tools and edges.

A model is found by being in this package. It may define:

- `read(builder, tools)`, which finds its constructors with `builder.calls(package, *names)` and adds agents and links;
- `read_tool(tools, value, at)`, which gives what a value in any agent's tool list holds, or None if it is not one of
  this framework's;
- `WORKFLOW = True`, to be read after the others because its nodes may be their agents;
- `LAST = True`, to be read after even those.
"""

from importlib import import_module
from pkgutil import iter_modules

from agentlint.code.frameworks import mcp_servers
from agentlint.code.frameworks.support import mcp_clients, resumes
from agentlint.code.frameworks.support.builder import Builder
from agentlint.code.frameworks.support.program import Program
from agentlint.code.frameworks.support.servers import Servers
from agentlint.code.frameworks.support.tools import Tools


def read_frameworks(program: Program) -> None:
    models = [import_module(f"{__name__}.{each.name}") for each in iter_modules(__path__) if not each.ispkg]
    models.sort(key=lambda each: (getattr(each, "LAST", False), getattr(each, "WORKFLOW", False)))
    builder = Builder(program)
    readers = [mcp_clients.read_tool, *(each.read_tool for each in models if hasattr(each, "read_tool"))]
    tools = Tools(builder, Servers(builder, mcp_servers.own_servers(builder)), readers)
    for model in models:
        if hasattr(model, "read"):
            model.read(builder, tools)
    resumes.read(builder, tools)
    builder.connect()
