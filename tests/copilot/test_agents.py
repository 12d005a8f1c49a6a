import pytest

from agentlint.model.agents import EdgeKind, Guard
from agentlint.model.facts import Unresolved
from tests.support import check, graph_of, text_at

PATH = ".github/agents/helper.agent.md"
SLACK = "mcp-servers:\n  talk:\n    type: http\n    url: https://mcp.slack.com/mcp\n"


def profile(*lines):
    return "\n".join(["---", "description: Helps.", *lines, "---", "Help."])


def held(root, *lines, unattended=False):
    [agent] = graph_of(root, {PATH: profile(*lines)}).agents.values()
    return {str(each) for grant in agent.grants if grant.unattended or not unattended for each in grant.capabilities}


def levels(root, rule, *lines):
    return [each.level.name.lower() for each in check(root, {PATH: profile(*lines)}) if each.rule == rule]


@pytest.mark.parametrize(
    ("tools", "expected"),
    [
        ("[]", ""),
        ("[todo, vscode/askQuestions]", ""),
        ("Read, GREP", "read"),
        ("[execute/getTerminalOutput, runCommands/terminalSelection]", "read"),
        ("[edit/aNewTool]", "write"),
        ("[web/githubRepo]", "ingest"),
        ("[WebSearch]", "ingest egress"),
        ("[microsoft.docs.mcp, context7/*]", "ingest"),
        ("[github/get_commit, list_issues]", "ingest read"),
        ("[slack/search]", "ingest read"),
        ("[runCommands]", "exec ingest read write egress"),
        ("['*']", "exec ingest read write egress"),
    ],
)
def test_tool_names(tmp_path, tools, expected):
    assert held(tmp_path, f"tools: {tools}") == set(expected.split())


def test_the_cloud_has_no_web_tool_a_firewall_and_a_read_only_github(tmp_path):
    lines = ("target: github-copilot", "tools: [execute, web, github/*, playwright/*]")
    assert held(tmp_path, *lines, unattended=True) == held(tmp_path, *lines) == {"exec", "ingest", "read", "write"}


def test_an_agents_own_server_is_unattended_unless_it_is_for_the_editor(tmp_path):
    assert "egress" in held(tmp_path, "tools: [talk/*]", SLACK, unattended=True)
    assert not held(tmp_path, "target: vscode", "tools: [talk/*]", SLACK, unattended=True)


def test_a_servers_own_tool_list_narrows_it(tmp_path):
    lines = ("tools: [talk/*, talk/send_message]", SLACK + "    tools: [read_thread]")
    assert held(tmp_path, *lines) == {"ingest", "read"}


def test_a_workspace_server_is_identified_by_its_address(tmp_path):
    servers = '{"servers": {"papers": {"type": "http", "url": "https://mcp.context7.com/mcp"}}}'
    [agent] = graph_of(tmp_path, {PATH: profile("tools: [papers]"), ".vscode/mcp.json": servers}).agents.values()
    assert [(each.tool, each.capabilities) for each in agent.grants] == [("papers/*", {"ingest"})]


def test_severity_follows_the_gate(tmp_path):
    assert levels(tmp_path, "read-write-egress", "tools: [read, edit, web]") == ["note"]
    assert levels(tmp_path, "read-write-egress", "tools: [read, edit, talk/send_message]", SLACK) == ["error"]
    assert levels(tmp_path, "read-write-egress") == ["note"]


@pytest.mark.parametrize(
    ("line", "rule", "token"),
    [
        ("allowed-tools: [read]", "ineffective-restriction", "allowed-tools"),
        ("tools: {read: true}", "invalid-config", "{read: true}"),
        ("mcp-servers: {kit: {command: npx, args: [kit-mcp]}}", "unpinned-dependency", "kit-mcp"),
    ],
)
def test_mistakes_are_placed(tmp_path, line, rule, token):
    assert [text_at(tmp_path, each.at) for each in check(tmp_path, {PATH: profile(line)}) if each.rule == rule] == [
        token
    ]


def test_broken_frontmatter_is_no_silent_pass(tmp_path):
    assert levels(tmp_path, "parse-error", 'name: "open') == ["error"]


def test_which_files_are_agents(tmp_path):
    paths = [".github/agents/a.md", ".github/chatmodes/b.chatmode.md", "kit/c.agent.md", ".github/agents/README.md"]
    files = dict.fromkeys([*paths, ".agent.md", "plugin/agents/d.agent.md"], profile("# ---", "tools: []"))
    agents = graph_of(tmp_path, files | {"plugin/.claude-plugin/plugin.json": '{"name": "p"}'}).agents.values()
    copilot = {each.name: each.inherits_all for each in agents if each.platform == "GitHub Copilot"}
    assert copilot == {"a": False, "b": False, "c": False}


def test_edges(tmp_path):
    team = {
        "lead": profile("tools: [agent]", "agents: [Code Checker, Explore, absent]", "handoffs: [{agent: open}]"),
        "checker": profile("name: Code Checker", "tools: [read]", "agents: [lead]", "disable-model-invocation: true"),
        "open": profile("tools: [agent]"),
        "closed": profile("tools: [agent]", "agents: []"),
    }
    graph = graph_of(tmp_path, {f".github/agents/{name}.agent.md": text for name, text in team.items()})
    edges = {(graph.name(each.source), each.kind, graph.name(each.target), *each.guards) for each in graph.edges}
    [hub] = graph.hubs.values()
    assert edges == {
        ("lead", EdgeKind.DELEGATES, "Code Checker", Guard.ALLOWLIST),
        ("lead", EdgeKind.HANDS_OFF, "open", Guard.PERSON),
        ("open", EdgeKind.DELEGATES, hub),
        *((hub, EdgeKind.DELEGATES, name) for name in ("lead", "open", "closed")),
    }
    assert [text_at(tmp_path, each.at) for each in graph.facts(Unresolved)] == ["absent"]
