import pytest

from agentlint.config.settings import Config
from agentlint.model.grants import Capability

HEADER = """
import agents
from agents import Agent, Runner, function_tool, handoff
from agents.mcp import MCPServerSse, MCPServerStdio, create_static_tool_filter
from agents.sandbox import SandboxAgent
from kit import double, jot, peek, surf
"""
EVERYTHING = "ingest read write egress"


def test_own_functions_are_classed_by_their_bodies(app):
    built = app("Agent(name='a', tools=[function_tool(each) for each in (peek, jot, surf, double)])")
    assert built.tools("a") == {"peek": "read", "jot": "write", "surf": "ingest egress", "double": ""}
    assert built.unresolved == []


@pytest.mark.parametrize(
    ("options", "tools"),
    [
        ("", {"save": "write"}),
        ("(name_override='keep')", {"keep": "write"}),
        ("(needs_approval=True)", {"save": "write?"}),
        ("(needs_approval=lambda context, arguments, call: True)", {"save": "write?"}),
        ("(needs_approval=lambda context, arguments, call: 'x' in arguments)", {"save": "write"}),
        ("(is_enabled=False)", {}),
    ],
)
def test_decorator_options(app, options, tools):
    built = app(f"@function_tool{options}\ndef save(text):\n    jot('a', text)\nAgent(name='a', tools=[save])")
    assert built.tools("a") == tools


def test_each_call_of_a_factory_keeps_its_own_tools(app):
    built = app("""
        def make(name, function):
            return Agent(name=name, tools=[function_tool(function)])
        make("reader", peek), make("writer", jot), make("writer", jot)
    """)
    assert built.names == ["reader", "writer"]
    assert (built.tools("reader"), built.tools("writer")) == ({"peek": "read"}, {"jot": "write"})


@pytest.mark.parametrize("change", ["a.tools.append(t)", "a.tools.extend([t])", "a.tools += [t]", "a.tools = [t]"])
def test_tools_added_later(app, change):
    assert app(f"a = Agent(name='a')\nt = function_tool(jot)\n{change}").tools("a") == {"jot": "write"}


def test_a_clone_keeps_what_it_does_not_replace(app):
    built = app("""
        b = Agent(name="b")
        a = Agent(name="a", tools=[function_tool(peek)], handoffs=[b])
        a.clone(name="c", tools=[function_tool(jot)])
    """)
    assert built.tools("c") == {"jot": "write"}
    assert built.edges == {"a hands-off-to b", "c hands-off-to b"}


def test_return_handoffs_are_no_cycle_but_mutual_delegation_is(app):
    pair = "a = Agent(name='a')\nb = Agent(name='b', {0}=[{1}])\na.{0}.append({2})"
    assert app(pair.format("handoffs", "handoff(a)", "b")).found("cycle") == []
    assert len(app(pair.format("tools", "a.as_tool('x', 'y')", "b.as_tool('x', 'y')")).found("cycle")) == 1


def test_a_tool_that_runs_an_agent_delegates_to_it(app):
    built = app("""
        @function_tool
        async def ask(question):
            return await Runner.run(Agent(name="inner"), question)
        Agent(name="outer", tools=[ask])
    """)
    assert built.edges == {"outer delegates-to inner"}


def test_an_unresolved_tool_list_is_said_and_assumed_dangerous(app):
    built = app("def build(extras):\n    return Agent(name='a', tools=extras)")
    assert built.tools("a") == {"extras": EVERYTHING}
    assert built.unresolved == ["extras"]
    assert [level for level, _ in built.found("read-write-egress")] == ["note"]


def test_the_users_table_overrides_a_body_and_a_stock_tool(app):
    config = Config(tools={"surf": frozenset(), "WebSearchTool": frozenset({Capability.READ})})
    built = app("Agent(name='a', tools=[function_tool(surf), agents.WebSearchTool()])", config=config)
    assert built.tools("a") == {"surf": "", "web_search": "read"}


@pytest.mark.parametrize(
    ("tool", "can"),
    [
        ("LocalShellTool(executor=double)", f"{EVERYTHING} exec"),
        ("ShellTool(executor=double, needs_approval=True)", f"{EVERYTHING} exec?"),
        ("ShellTool(needs_approval=True, on_approval=lambda c, i: {'approve': True})", f"{EVERYTHING} exec"),
        ("ShellTool(environment={'type': 'container_auto'})", "exec"),
        ("CodeInterpreterTool(tool_config={})", "exec"),
    ],
)
def test_where_code_runs_decides_what_it_reaches(app, tool, can):
    assert list(app(f"Agent(name='a', tools=[agents.{tool}])").tools("a").values()) == [can]


def test_a_sandbox_agent_has_a_shell_by_default(app):
    assert "exec" in app("SandboxAgent(name='a')").tools("a")["exec_command"]
    assert app("SandboxAgent(name='a', capabilities=[])").tools("a") == {}


def test_servers_with_filters_and_approvals(app):
    built = app("""
        async def main():
            async with MCPServerStdio(
                name="notes",
                params={"command": "npx", "args": ["-y", "notes-server"]},
                tool_filter=create_static_tool_filter(allowed_tool_names=["read_note", "delete_note"]),
                require_approval={"always": {"tool_names": ["delete_note"]}},
            ) as notes:
                Agent(name="a", mcp_servers=[notes])
    """)
    asked = {name: can.endswith("?") for name, can in built.tools("a").items()}
    assert asked == {"mcp__notes__read_note": False, "mcp__notes__delete_note": True}
    assert built.found("unpinned-dependency") == [("warning", '"notes-server"')]


def test_a_whole_server_over_an_old_plain_transport(app):
    built = app("Agent(name='a', mcp_servers=[MCPServerSse(params={'url': 'http://tools.example.com/sse'})])")
    assert list(built.tools("a")) == ["mcp__tools.example.com__*"]
    assert [len(built.found(rule)) for rule in ("open-toolset", "insecure-transport", "deprecated-mcp")] == [1, 1, 1]


@pytest.mark.parametrize(("policy", "asked"), [("", True), (", 'require_approval': 'never'", False)])
def test_a_hosted_server_asks_unless_told_not_to(app, policy, asked):
    config = f"{{'server_label': 'wiki', 'server_url': 'https://wiki.example.com'{policy}}}"
    built = app(f"Agent(name='a', tools=[agents.HostedMCPTool(tool_config={config})])")
    assert built.tools("a")["mcp__wiki__*"].endswith("?") == asked


@pytest.mark.parametrize(("guard", "count"), [("", 1), ("if input() == 'y': ", 0)])
def test_approving_every_interruption(app, guard, count):
    built = app(f"""
        a = Agent(name="a", tools=[function_tool(jot, needs_approval=True)])
        result = Runner.run_sync(a, "go")
        state = result.to_state()
        for request in result.interruptions:
            {guard}state.approve(request)
    """)
    assert len(built.found("auto-approval")) == count
    assert built.tools("a") == {"jot": "write" if count else "write?"}


def test_a_closed_output_type_breaks_a_leak(app):
    code = """
        from typing import Literal
        from pydantic import BaseModel
        class Verdict(BaseModel):
            answer: {}
        reader = Agent(name="reader", tools=[agents.WebSearchTool()], output_type=Verdict)
        sender = Agent(name="sender", tools=[agents.ApplyPatchTool(editor=None), reader.as_tool("r", "r")])
    """
    closed, loose = (app(code.format(kind)).agent("reader").schema for kind in ("Literal['yes', 'no']", "str"))
    assert closed.enforced and not closed.free_text
    assert [field.name for field in loose.free_text] == ["answer"]


@pytest.mark.parametrize(
    ("limit", "found"), [("", []), (", max_turns=3", []), (", max_turns=None", [("warning", "None")])]
)
def test_only_an_explicit_none_lifts_the_bound(app, limit, found):
    assert app(f"Runner.run_sync(Agent(name='a'), 'go'{limit})").found("unbounded-loop") == found


def test_approving_everything_for_an_agent_of_another_file(app):
    desk = "from agents import *\nfrom kit import jot\na = Agent('a', tools=[function_tool(jot, needs_approval=True)])"
    code = """
        from desk import a
        while True:
            result = Runner.run_sync(a, input())
            for request in result.interruptions:
                result.to_state().approve(request)
    """
    built = app(code, {"desk.py": desk})
    assert len(built.found("auto-approval")) == 1
    assert built.tools("a") == {"jot": "write"}
