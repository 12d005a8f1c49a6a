"""Flow findings need tools that one agent is known to hold at one time."""

import pytest

from tests.adapters.support import App

HEADER = """
import os
from agents import Agent, HostedMCPTool, function_tool
from kit import jot, peek, surf
from openai import OpenAI
from somewhere import mystery
"""
LISTS = """
peek, jot, surf = function_tool(peek), function_tool(jot), function_tool(surf)
GROUPS = {"files": [peek, jot], "web": [surf]}
role = os.environ["ROLE"]
"""


def levels(app):
    return [level for rule in ("read-write-egress", "exfiltration-path") for level, _ in app.found(rule)]


@pytest.mark.parametrize(
    ("tools", "expected"),
    [
        ("[peek, jot] if role else [surf]", []),
        ("GROUPS[role]", []),
        ("GROUPS.get(role, [])", []),
        ("[peek, jot, surf] if role else [peek]", ["error"]),
        ("[peek, surf] if role else [jot]", ["error"]),
        ("GROUPS['files'] + GROUPS['web']", ["error"]),
    ],
)
def test_each_list_is_judged_alone(tmp_path, tools, expected):
    assert levels(App(tmp_path, HEADER, f"{LISTS}Agent(name='clerk', tools={tools})")) == expected


def test_lists_that_are_added_up_are_held_together(tmp_path):
    code = "clerk = Agent(name='clerk', tools=[])\nfor each in role.split():\n    clerk.tools.extend(GROUPS[each])"
    assert levels(App(tmp_path, HEADER, LISTS + code)) == ["error"]


@pytest.mark.parametrize(
    ("tools", "expected"),
    [
        ("[spec('peek'), spec('jot')] if os.environ['ROLE'] else [spec('surf')]", []),
        ("[spec('peek'), spec('jot'), spec('surf')]", ["error"]),
        ("[spec('peek'), spec('jot'), spec('chart_panel')]", ["note"]),
        ("[spec('peek'), spec('jot'), spec('send_email')]", ["warning"]),
    ],
)
def test_functions_offered_to_a_model(tmp_path, tools, expected):
    code = f"""
def spec(name):
    return {{"type": "function", "function": {{"name": name, "parameters": {{}}}}}}
OpenAI().chat.completions.create(model="m", messages=[], tools={tools})
"""
    assert [level for level, _ in App(tmp_path, HEADER, code).found("read-write-egress")] == expected


def test_a_servers_tool_that_is_only_assumed_to_send(tmp_path):
    server = {"server_label": "acme", "server_url": "https://acme.example/mcp", "require_approval": "never"}
    tool = f"HostedMCPTool(tool_config={server | {'allowed_tools': ['ledger_totals']}})"
    assert levels(App(tmp_path, HEADER, f"{LISTS}Agent(name='clerk', tools=[peek, jot, {tool}])")) == ["note"]


def test_a_tool_that_is_only_assumed_to_take_text_in(tmp_path):
    code = """
@function_tool
def mail(text):
    import smtplib
    smtplib.SMTP("mail.example").sendmail("a@example.com", "b@example.com", text)
Agent(name='clerk', tools=[jot, mail, mystery])
"""
    assert levels(App(tmp_path, HEADER, LISTS + code)) == ["note"]
