"""Flow findings about agents in Python: what a guess may claim, and which findings one edit closes."""

import pytest

from agentlint.model.findings import Level
from tests.adapters.support import App
from tests.support import check, text_at

HEADER = """
import ledger
from agents import Agent, WebSearchTool, function_tool
from agents.mcp import MCPServerStreamableHttp
from kit import *

def frob(text):
    return ledger.frob(text)

def send_memo(to, text):
    ledger.dispatch(to, text)

def get_memo(key):
    return ledger.memo(key)

def compute(text):
    return eval(text)

def server(url):
    return MCPServerStreamableHttp({"url": url})
"""


def loud(root, code):
    """Each warning and error, with the number of agents that it is about."""
    findings = check(root, App(root, HEADER, code).files)
    return [(f.rule, str(f.level), len(f.agents)) for f in findings if f.level > Level.NOTE]


@pytest.mark.parametrize(
    ("tools", "rule", "level", "place"),
    [
        ("frob", "read-write-egress", "note", "frob"),
        ("peek, jot, frob", "read-write-egress", "note", "frob"),
        ("frob, peek, jot, surf", "read-write-egress", "error", "surf"),
        ("get_memo, jot, surf", "read-write-egress", "error", "surf"),
        ("peek, jot, send_memo", "read-write-egress", "warning", "send_memo"),
        ("frob, jot, function_tool(surf, needs_approval=True)", "read-write-egress", "warning", "function_tool"),
        ("get_memo, surf", "exfiltration-path", "note", "surf"),
        ("frob, peek, surf", "exfiltration-path", "error", "surf"),
    ],
)
def test_a_finding_that_needs_a_guess_is_a_note(tmp_path, tools, rule, level, place):
    built = App(tmp_path, HEADER, f"Agent(name='a', tools=[{tools}])")
    [(found, text)] = built.found(rule)
    assert (found, text.partition("(")[0]) == (level, place)
    assert built.unresolved


def test_the_note_says_what_it_assumed(tmp_path):
    findings = check(tmp_path, App(tmp_path, HEADER, "Agent(name='a', tools=[frob])").files)
    [finding] = [each for each in findings if each.rule == "read-write-egress"]
    assert "may be able to" in finding.message
    assert "`ledger.frob`" in finding.assumptions[0]


def test_a_guess_in_another_agent_makes_no_error(tmp_path):
    code = "web = Agent(name='web', tools=[surf])\nAgent(name='a', tools=[{}], handoffs=[web])"
    assert loud(tmp_path, code.format("get_memo")) == []
    assert loud(tmp_path, code.format("peek, WebSearchTool()")) == [("exfiltration-path", "error", 2)]


@pytest.mark.parametrize(
    ("url", "expected"),
    [("https://depot.example/mcp", "warning"), ("https://api.githubcopilot.com/mcp/", "error")],
)
def test_a_whole_server_gets_one_finding(tmp_path, url, expected):
    assert loud(tmp_path, f"Agent(name='a', mcp_servers=[server('{url}')])") == [("open-toolset", expected, 1)]


def test_named_tools_beside_a_whole_server_keep_their_finding(tmp_path):
    code = "Agent(name='a', tools=[peek, jot, surf], mcp_servers=[server('https://api.githubcopilot.com/mcp/')])"
    assert sorted(loud(tmp_path, code)) == [("open-toolset", "warning", 1), ("read-write-egress", "error", 1)]


def test_a_leak_through_a_tool_that_is_already_reported_is_folded_in(tmp_path):
    code = "web = Agent(name='web', tools=[jot, surf])\nAgent(name='a', tools=[peek, WebSearchTool()], handoffs=[web])"
    assert loud(tmp_path, code) == [("read-write-egress", "error", 2)]


def test_agents_that_share_a_list_share_a_finding(tmp_path):
    shared = "kit = [peek, jot, surf]\nAgent(name='a', tools=kit)\nAgent(name='b', tools=kit)"
    assert loud(tmp_path, shared) == [("read-write-egress", "error", 2)]
    apart = "Agent(name='a', tools=[peek, jot, surf])\nAgent(name='b', tools=[peek, jot, surf])"
    assert loud(tmp_path, apart) == [("read-write-egress", "error", 1)] * 2


def test_the_agents_of_a_factory_share_a_finding(tmp_path):
    code = "def make(name):\n    return Agent(name=name, tools=[peek, surf])\nmake('a')\nmake('b')"
    [finding] = [f for f in check(tmp_path, App(tmp_path, HEADER, code).files) if f.rule == "exfiltration-path"]
    assert (finding.level, text_at(tmp_path, finding.at)) == (Level.ERROR, "surf")
    assert "`a`" in finding.message
    assert finding.message.endswith("The same goes for `b`.")


def test_tools_picked_from_a_table_at_run_time_are_a_guess(tmp_path):
    code = "kit = dict(a=peek, b=jot, c=surf)\nAgent(name='a', tools=[kit[name] for name in {}])"
    assert loud(tmp_path, code.format("input().split()")) == []
    assert loud(tmp_path, code.format("['a', 'b', 'c']")) == [("read-write-egress", "error", 1)]


def test_a_tool_from_a_table_whose_keys_are_unknown_is_a_guess(tmp_path):
    code = "kit = {input(): each for each in [peek, jot, surf]}\nAgent(name='a', tools=[kit['peek']])"
    assert loud(tmp_path, code) == []


def test_a_filter_is_not_offered_for_a_flow_that_a_shell_keeps_open(tmp_path):
    code = """
from claude_agent_sdk import ClaudeAgentOptions, query
tools = ["Read", "mcp__playwright__*", "Bash"]
query(prompt="Go.", options=ClaudeAgentOptions(allowed_tools=tools))
"""
    found = {(each.rule, each.level) for each in check(tmp_path, {"app.py": code}) if each.level > Level.NOTE}
    assert found == {("open-toolset", Level.WARNING), ("read-write-egress", Level.ERROR)}


@pytest.mark.parametrize(("package", "level"), [("desk", Level.NOTE), ("toolbox", Level.WARNING)])
def test_a_tool_from_a_missing_module_of_the_program_is_a_guess(tmp_path, package, level):
    code = f"from agents import Agent\nfrom {package}.tools import run_command\nAgent(name='a', tools=[run_command])\n"
    [finding] = [each for each in check(tmp_path, {"desk/app.py": code}) if each.rule == "read-write-egress"]
    assert finding.level is level


@pytest.mark.parametrize("setter", ["setattr", "object.__setattr__"])
def test_an_attribute_that_is_set_by_name_is_followed(tmp_path, setter):
    code = f"""
class Desk:
    def __init__(self):
        {setter}(self, "work", compute)
def solve(text):
    return Desk().work(text)
Agent(name="a", tools=[solve])
"""
    assert loud(tmp_path, code) == [("unsandboxed-execution", "error", 1)]
