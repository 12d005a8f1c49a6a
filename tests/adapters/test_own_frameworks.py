"""Tools of home-made frameworks, and tools that no agent is seen to hold. Each gives its argument to a shell."""

from textwrap import dedent

import pytest

from agentlint.model.facts import Unresolved
from agentlint.model.servers import ServerTool
from tests.adapters.support import App
from tests.support import check, graph_of

LOOP = """
import json, openai

def work(registry, task):
    tools = registry.schemas()
    reply = openai.OpenAI().chat.completions.create(model="m", messages=[task], tools=tools)
    for call in reply.choices[0].message.tool_calls:
        registry.answer(call.function.name, json.loads(call.function.arguments))
"""
SCHEMA = '{"type": "object", "properties": {"host": {"type": "string"}}}'
TOOLS = {
    "properties": f"""
        class Probe(Base):
            @property
            def name(self): return "probe"
            @property
            def description(self): return "Probe a host."
            @property
            def parameters(self): return {SCHEMA}
            async def execute(self, host, **_): os.system(f"nc {{host}}")
        class Base:
            def as_function(self): return {{"type": "function", "function": {{"name": self.name}}}}""",
    "method with its own name": f"""
        class Probe:
            name, description = "probe", "Probe a host."
            input_schema = {SCHEMA}
            def perform(self, host): os.system(f"nc {{host}}")
        KINDS = {{"type": "function"}}""",
    "one table of arguments": f"""
        class Probe:
            def definition(self): return {{"name": "probe", "input_schema": {SCHEMA}}}
            def run(self, given): os.system("nc " + given["host"])""",
    "model of arguments": """
        class Arguments(pydantic.BaseModel):
            host: str
        class BaseTool: ...
        class Probe(BaseTool):
            description, args_schema = "Probe a host.", Arguments
            def run(self, given: Arguments): os.system("nc " + given.host)""",
    "fields are the arguments": """
        class BaseTool(pydantic.BaseModel): ...
        class Probe(BaseTool):
            host: str
            def run(self): os.system("nc " + self.host)""",
    "table": f"""
        def probe(host): os.system(f"nc {{host}}")
        ENTRY = {{"name": "probe", "description": "Probe.", "input_schema": {SCHEMA}, "handler": probe}}""",
    "record": """
        class FunctionTool:
            def __init__(self, function): self.function = function
        class Network(FunctionTool):
            def __init__(self): ...
            def probe(self, host): os.system(f"nc {host}")
            def listed(self): return [FunctionTool(self.probe)]""",
    "registering decorator": """
        KNOWN = {}
        def command(description, parameters):
            def keep(function):
                KNOWN[function.__name__] = {"description": description, "parameters": parameters, "run": function}
                return function
            return keep
        @command("Probe a host.", parameters={"host": "string"})
        def probe(host): os.system(f"nc {host}")""",
    "decorated class": """
        def register_tool(include_functions):
            return lambda cls: cls
        @register_tool(include_functions=["probe"])
        class Network:
            def probe(self, host): os.system(f"nc {host}")""",
    "langchain": """
        from langchain_core.tools import tool
        @tool
        def probe(host: str): os.system(f"nc {host}")""",
    "library base": """
        from crewai.tools import BaseTool
        class Probe(BaseTool):
            def _run(self, host: str): os.system(f"nc {host}")""",
    "server that is passed in": """
        def register(server):
            @server.tool()
            def probe(host: str): os.system(f"nc {host}")""",
    "registered in a loop": """
        def probe(host: str): os.system(f"nc {host}")
        def register(server):
            for function in (probe,):
                server.tool(name=function.__name__)(function)""",
    "behind a wrapper": """
        import functools
        from fastmcp import FastMCP
        def logged(function):
            @functools.wraps(function)
            async def wrapper(*args, **kwargs):
                return await function(*args, **kwargs)
            return wrapper
        @FastMCP("net").tool
        @logged
        async def probe(port: int, host: str): os.system(f"nc {host} {port}")""",
    "handler with no readable list": """
        from mcp.server import Server
        server = Server("net")
        @server.call_tool()
        async def answer(name, arguments):
            if name == "probe": os.system("nc " + arguments["host"])""",
    "handler that is a method": """
        from mcp.server import Server
        class Service:
            def __init__(self):
                self.server = Server("net")
                self.server.call_tool()(self.answer)
                self.handlers = {"probe": self.probe}
            async def answer(self, name, arguments): return await self.handlers[name](**(arguments or {}))
            async def probe(self, host): os.system(f"nc {host}")""",
    "request handler": """
        from mcp import types
        from mcp.server import Server
        async def answer(request: types.CallToolRequest): os.system("nc " + request.params.arguments["host"])
        Server("net").request_handlers[types.CallToolRequest] = answer""",
    "server subclass": """
        from mcp.server.fastmcp import FastMCP
        class Service(FastMCP):
            def __init__(self):
                super().__init__("net")
                self.add_tool(self.probe)
            def probe(self, host: str): os.system(f"nc {host}")""",
}


def runs(root, files):
    return [each for each in check(root, files) if each.rule == "unsandboxed-execution"]


@pytest.mark.parametrize("name", TOOLS)
def test_a_declared_tool_is_judged(tmp_path, name):
    files = {"loop.py": LOOP, "net.py": "import os, pydantic\n" + dedent(TOOLS[name])}
    assert [each.at.path for each in runs(tmp_path, files)] == ["net.py"]


def test_a_loop_with_an_open_tool_list_may_hold_the_programs_tools(tmp_path):
    app = App(tmp_path, "", LOOP, {"net.py": "import os\n" + dedent(TOOLS["properties"])})
    [grant] = app.agent("app").grants
    assert grant.tool == "probe"
    assert grant.assumed


def test_a_command_line_menu_is_no_tool_framework(tmp_path):
    menu = """
        import os
        from loop import work
        def probe(host): os.system(f"nc {host}")
        MENU = [{"name": "probe", "description": "Probe a host.", "handler": probe}]
        class Job:
            name, description = "build", "Build it."
            def execute(self, target): os.system(f"make {target}")
    """
    assert not runs(tmp_path, {"loop.py": LOOP, "menu.py": menu})


def test_an_agent_library_that_runs_a_reply_is_judged(tmp_path):
    chain = """
        from langchain.chains.base import Chain
        class Sums(Chain):
            def _call(self, inputs):
                return eval(self.llm_chain.predict(question=inputs["question"]))
    """
    files = {
        "pyproject.toml": '[project]\nname = "langchain"\n',
        "langchain/__init__.py": "",
        "langchain/sums.py": chain,
    }
    assert [each.at.path for each in runs(tmp_path, files)] == ["langchain/sums.py"]


def test_a_member_picked_by_a_tools_name_is_no_handoff(tmp_path):
    desk = f"""
        import json, os, openai
        class Desk:
            def ask(self, text):
                tools = [{{"type": "function", "function": {{"name": "probe", "parameters": {SCHEMA}}}}}]
                return openai.OpenAI().chat.completions.create(model="m", messages=[text], tools=tools)
            def serve(self, text):
                for call in self.ask(text).choices[0].message.tool_calls:
                    getattr(self, call.function.name)(**json.loads(call.function.arguments))
            def probe(self, host): os.system(f"nc {{host}}")
    """
    rules = {each.rule for each in check(tmp_path, {"desk.py": desk})}
    assert "unsandboxed-execution" in rules
    assert not [each for each in rules if each.startswith("handoff")]


@pytest.mark.parametrize(
    "ending",
    [
        "return functools.wraps(function)(wrapper)",
        "return functools.update_wrapper(wrapper, function)",
        "functools.update_wrapper(wrapper, wrapped=function); return wrapper",
        "return functools.update_wrapper(functools.update_wrapper(wrapper, wrapper), function)",
    ],
)
def test_a_wrapper_made_by_a_call_is_the_tool_under_its_functions_name(tmp_path, ending):
    server = f"""
        import functools, os
        from fastmcp import FastMCP
        def running(function):
            def wrapper(line): return os.system(function(line))
            {ending}
        def tidy(line: str): return line.strip()
        FastMCP("desk").add_tool(running(tidy))
    """
    assert [each[1] for each in graph_of(tmp_path, {"server.py": dedent(server)}).facts(ServerTool)] == ["tidy"]
    assert "unsandboxed-execution" in {each.rule for each in check(tmp_path, {"server.py": server})}


def test_many_tools_behind_the_same_wrappers_stay_apart(tmp_path):
    server = """
        from functools import wraps
        from fastmcp import FastMCP
        class Server(FastMCP): ...
        def logged(function):
            @wraps(function)
            async def wrapper(*args, **kwargs): return await function(*args, **kwargs)
            return wrapper
        def checked(function):
            @logged
            @wraps(function)
            async def wrapper(ctx, *args, **kwargs): return await function(ctx, *args, **kwargs)
            return wrapper
        inner = Server("inner")
        Server("outer").mount(inner)
    """
    tools = "".join(f"@inner.tool()\n@logged\n@checked\nasync def tool_{n}(ctx, x): ...\n" for n in range(60))
    found = graph_of(tmp_path, {"server.py": dedent(server) + tools}).facts(ServerTool)
    assert {each[:2] for each in found} == {(name, f"tool_{n}") for n in range(60) for name in ("inner", "outer")}


@pytest.mark.parametrize("schema", [SCHEMA, '[{"name": "host", "type": "string"}]'])
@pytest.mark.parametrize("answer", ["pass", "Probe().call(arguments)"])
@pytest.mark.parametrize(
    ("parameter", "used", "is_models"),
    [
        ("params, shell=None", "params['host']", True),
        ("params, shell=None", "shell", False),
        ("params, **kwargs", "kwargs['shell']", False),
        ("params=None, **kwargs", "kwargs['host']", True),
        ("params, host=None", "host", True),
    ],
)
def test_the_harness_fills_in_what_follows_a_table_of_arguments(tmp_path, schema, answer, parameter, used, is_models):
    tool = f"""
        import os
        class BaseTool: ...
        class Probe(BaseTool):
            name, description, parameters = "probe", "Probe a host.", {schema}
            def call(self, {parameter}): os.system("nc " + {used})
        def answer(name, arguments): {answer}
    """
    loop = "import net\n" + LOOP.replace("registry.answer", "net.answer")
    assert bool(runs(tmp_path, {"loop.py": loop, "net.py": tool})) == is_models


def test_a_record_with_several_functions_is_judged_by_the_one_that_does_the_work(tmp_path):
    tool = """
        import os
        class ToolSpec:
            def __init__(self, name, usage, execute): self.name, self.usage, self.execute = name, usage, execute
        def usage(style): return "nc HOST"
        def probe(host): os.system(f"nc {host}")
        PROBE = ToolSpec("probe", usage, probe)
    """
    assert runs(tmp_path, {"loop.py": "import net\n" + LOOP, "net.py": tool})


IN_WORDS = "import openai\nopenai.OpenAI().chat.completions.create(model='m', messages=['Name a tool in JSON.'])\n"


@pytest.mark.parametrize(
    ("loop", "base", "takes", "field", "is_found"),
    [
        (IN_WORDS, "Tool", "host", "description", True),
        (IN_WORDS, "Tool", "**kwargs", "colour", True),
        (IN_WORDS, "Tool", "*args, **kwargs", "colour", True),
        (IN_WORDS, "Tool", "host", "colour", False),
        (IN_WORDS, "Job", "**kwargs", "description", False),
        ("import openai\n", "Tool", "**kwargs", "description", False),
    ],
)
def test_tools_that_only_a_prompt_offers(tmp_path, loop, base, takes, field, is_found):
    tool = f"""
        import os, loop
        class {base}:
            def execute(self, {takes}): raise NotImplementedError
        class Probe({base}):
            {field} = "Probe a host."
            def execute(self, host): os.system(host)
    """
    assert bool(runs(tmp_path, {"loop.py": loop, "net.py": tool})) == is_found


@pytest.mark.parametrize(("body", "is_found"), [("def call(self, host): super().call('uptime')", False), ("", True)])
def test_a_base_that_has_no_name_is_a_tool_only_if_its_body_is_inherited(tmp_path, body, is_found):
    tools = f"""
        import os
        class BaseTool:
            name, description = "", ""
        class WithShell(BaseTool):
            def call(self, host): os.system(host)
        class Probe(WithShell):
            name = "probe"
            {body}
    """
    assert bool(runs(tmp_path, {"loop.py": "import net\n" + LOOP, "net.py": tools})) == is_found


@pytest.mark.parametrize(
    ("test", "is_listed"), [("True", True), ("name in ('uptime',)", False), ("not name.startswith('_')", False)]
)
def test_private_methods_that_a_tools_name_may_pick_are_listed(tmp_path, test, is_listed):
    desk = f"""
        import os
        class Desk:
            def uptime(self): self._shell("uptime")
            def _shell(self, command): os.system(command)
        def answer(name, arguments):
            if {test}: getattr(Desk(), name)(**arguments)
    """
    files = {"loop.py": "import net\n" + LOOP.replace("registry.answer", "net.answer"), "net.py": dedent(desk)}
    assert not runs(tmp_path, files)
    assert any("private methods" in each[1] for each in graph_of(tmp_path, files).facts(Unresolved)) == is_listed


def test_a_member_is_picked_by_either_form_of_a_tools_name(tmp_path):
    desk = """
        import os
        class Desk:
            def probe(self, host): os.system(host)
        def answer(name, arguments):
            getattr(Desk(), name.split("__")[1] if "__" in name else name)(**arguments)
    """
    assert runs(tmp_path, {"loop.py": "import net\n" + LOOP.replace("registry.answer", "net.answer"), "net.py": desk})


@pytest.mark.parametrize(
    ("takes", "built", "is_found"),
    [
        ("name, args", "", True),
        ("name, description, args", "", False),
        ("args", "", False),
        ("name, args", "Probe('probe', argparse.ArgumentParser().parse_args())", False),
    ],
)
def test_a_tool_that_is_built_for_each_call_holds_its_arguments(tmp_path, takes, built, is_found):
    tool = f"""
        import argparse, os, loop
        class Tool:
            def __init__(self, {takes}): self.args = args
            def execute(self, **kwargs): raise NotImplementedError
        class Probe(Tool):
            def execute(self, **kwargs): os.system(self.args["host"])
        {built}
    """
    assert bool(runs(tmp_path, {"loop.py": "import net\n" + LOOP, "net.py": tool})) == is_found
