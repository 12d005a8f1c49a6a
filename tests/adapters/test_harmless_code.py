"""Ordinary code that looks like a hazard, beside the nearest code that is one."""

import pytest

from agentlint.model.servers import Server

HEADER = """
import json, os, sqlite3, requests, streamlit, matplotlib.pyplot as plt
from agents import Agent, function_tool
from agents.mcp import MCPServerStdio
from langgraph.graph import StateGraph
from langgraph.prebuilt import ToolNode, tools_condition
from openai import OpenAI
from tavily import TavilyClient
from kit import *
"""
OWN_SERVER = """
from mcp.server.fastmcp import FastMCP
server = FastMCP("sums")
@server.tool()
def {}(number): return number
"""


def with_tool(app, body):
    lines = body.replace("\n", "\n    ")
    return app(f"@function_tool\ndef work(text, owner):\n    {lines}\nAgent(name='a', tools=[work])")


@pytest.mark.parametrize(
    ("body", "can"),
    [
        ("streamlit.spinner(text)", ""),
        ("import osquery\nit = osquery.SpawnInstance()\nit.open()\nreturn it.client.query(text)", "read egress"),
        ("from sqlite_rag import SQLiteRag\nreturn SQLiteRag.create('db').search(text)", "read"),
        ("if all(c in '0123456789+-*/. ' for c in text): return eval(text)", ""),
        (
            "if all(c in '0123456789+-*/. ' for c in text): return eval(os.environ['F'] + text)",
            "ingest read write egress",
        ),
        ("return requests.post(os.environ['MODEL'] + '/predict', json=[text]).json()", "ingest"),
        ("return requests.post(f'https://{owner}/predict', json=[text]).json()", "ingest egress"),
        ("return requests.post('https://a.example/predict/jobs', json=[text]).json()", "ingest write egress"),
        ("plt.plot([1]); plt.savefig('chart.png')", "write"),
        ("return TavilyClient().extract(text)", "ingest egress"),
        ("return requests.post('https://ntfy.sh/builds', data=text).text", "write egress"),
        ("requests.post(os.environ['HOOK'], data=text); return {'sent': text}", "write egress"),
        ("return f\"{requests.post(os.environ['HOOK'], data=text).status_code}\"", "write egress"),
        ("return requests.post(os.environ['HOOK'], data=text).json()", "ingest write egress"),
        ("return {'got': [requests.post(os.environ['HOOK'], data=text).text.strip()]}", "ingest write egress"),
        ("requests.post(os.environ['HOOK'], data=requests.get('https://a.example/').text)", "ingest write egress"),
    ],
)
def test_a_tool_holds_only_what_its_calls_do(app, body, can):
    assert with_tool(app, body).tools("a") == {"work": can}


@pytest.mark.parametrize(
    ("body", "count"),
    [
        ("return eval(''.join(c for c in text if c in '0123456789+-*/. '))", 0),
        ("if all(c in '0123456789+-*/. ' for c in text): return eval(text)", 0),
        ("if not all(c in set('0123456789+-*/. ') for c in text): return\nreturn eval(text)", 0),
        ("if any(c not in '0123456789+-*/. ' for c in text): return\nreturn eval(text)", 0),
        ("if any(c in '0123456789+-*/. ' for c in text): return eval(text)", 1),
        ("if all(c in '0123456789+-*/. ' for c in owner): return eval(text)", 1),
        ("return eval(''.join(c for c in text if c in '0123456789+()chrexv'))", 1),
        ("return eval(''.join(c for c in text if c not in '0123456789+'))", 1),
    ],
)
def test_digits_and_operators_are_not_code(app, body, count):
    assert len(with_tool(app, body).found("unsandboxed-execution")) == count


@pytest.mark.parametrize(("sql", "count"), [("INSERT INTO t VALUES (?)", 0), ("SELECT a FROM t WHERE owner = ?", 1)])
def test_storing_an_owner_selects_no_rows(app, sql, count):
    built = with_tool(app, f"sqlite3.connect('db').execute('{sql}', (owner,))")
    assert len(built.found("tenant-from-argument")) == count


@pytest.mark.parametrize(("more", "count"), [("", 0), (", tools=[{'type': 'web_search'}]", 1)])
def test_picking_a_model_without_tools_is_no_handoff(app, more, count):
    built = app(f"""
    chat = OpenAI().chat.completions
    plan = json.loads(chat.create(model="m", messages=[]).choices[0].message.content)
    chat.create(model=plan["model"], messages=[]{more})
    """)
    assert len(built.found("handoff-no-allowlist")) == count


def test_a_string_for_a_path_map_leaves_the_way_out_open(app):
    built = app("""
    graph = StateGraph(dict)
    graph.add_node("talk", double)
    graph.add_node("tools", ToolNode([double]))
    graph.add_conditional_edges("talk", tools_condition, "tools")
    graph.add_edge("tools", "talk")
    """)
    assert [level for level, _ in built.found("unbounded-loop")] == ["note"]


@pytest.mark.parametrize(
    ("args", "name"),
    [
        (["@playwright/mcp@latest"], "playwright"),
        (["run", "python", "notes.py"], "notes"),
        (["--with", "httpx", "mcp-server-fetch"], "mcp-server-fetch"),
    ],
)
def test_a_server_is_named_after_what_it_starts(app, args, name):
    built = app(f"Agent(name='a', mcp_servers=[MCPServerStdio({{'command': 'x', 'args': {args}}})])")
    assert [server.name for server in built.graph.facts(Server)] == [name]


def test_the_script_beside_the_agent_wins_over_its_namesakes(app):
    files = {
        "lab/main.py": HEADER + "Agent(name='a', mcp_servers=[MCPServerStdio({'command': 'uv', 'args': ['s.py']})])",
        "lab/s.py": OWN_SERVER.format("near"),
        "lab/old/s.py": OWN_SERVER.format("far"),
    }
    assert app("", files).tools("a") == {"mcp__sums__near": ""}


def test_googles_map_server_only_looks_things_up(app):
    built = app("""
    from agents.mcp import MCPServerStreamableHttp
    Agent(name="a", mcp_servers=[MCPServerStreamableHttp({"url": "https://mapstools.googleapis.com/mcp"})])
    """)
    assert list(built.tools("a").values()) == ["ingest"]


@pytest.mark.parametrize(
    ("body", "gap"),
    [
        ("import subprocess; subprocess.run(['/opt/ledger', text])", "starts the program `ledger`, whose"),
        ("os.system(os.environ['JOB'])", "gives `os.system` a command whose"),
        ("eval(os.environ['JOB'])", "gives `eval` code whose"),
        ("import ledger; ledger.frob(text)", "calls `ledger.frob`, which agentlint does not know"),
    ],
)
def test_an_assumption_names_what_is_not_known(app, body, gap):
    [grant] = with_tool(app, body).agent("a").grants
    assert gap in grant.assumed
