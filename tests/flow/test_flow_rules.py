import json

import pytest

from agentlint.config.settings import Config
from agentlint.engine.packs import load_rules
from agentlint.engine.run import run_rules
from agentlint.model.findings import Level
from agentlint.model.schemas import ReplyCheck
from agentlint.syntax.source import Span
from tests.pipelines import SLUG, asked, cookbook, definition, reply, toolset
from tests.support import check, graph_of, text_at

NOTE, WARNING, ERROR = Level
TEXT = {"type": "string", "maxLength": 200}


def of_rule(findings, rule):
    return [finding for finding in findings if finding.rule == rule]


def levels(root, files, rule):
    return [finding.level for finding in of_rule(check(root, files), rule)]


def project(*tool_lists, **permissions):
    agents = {
        f".claude/agents/a{index}.md": f"---\nname: a{index}\ndescription: Works.\n{tools}\n---\nGo."
        for index, tools in enumerate(tool_lists)
    }
    return agents | {".claude/settings.json": json.dumps({"permissions": permissions})}


@pytest.mark.parametrize(
    ("tools", "expected"),
    [
        (["read", "write", "web_fetch"], [ERROR]),
        ([asked("read"), "write", "web_fetch"], [ERROR]),
        (["read", asked("write"), "web_fetch"], [WARNING]),
        (["read", "write", asked("web_fetch")], [WARNING]),
        (["bash"], [ERROR]),
        ([asked("bash")], [NOTE]),
        (["read", "write", "web_search"], []),
    ],
)
def test_read_write_egress_follows_the_gate(tmp_path, tools, expected):
    assert levels(tmp_path, {"agent.yaml": definition("solo", *tools)}, "read-write-egress") == expected


def test_an_unknown_tool_lowers_confidence_and_the_user_can_class_it(tmp_path):
    files = project("tools: Read, Edit, mcp__depot__frobnicate")
    (finding,) = of_rule(check(tmp_path, files), "read-write-egress")
    assert (finding.level, finding.confidence, len(finding.assumptions)) == (NOTE, "low", 1)
    assert check(tmp_path, files, Config(tools={"mcp__depot__*": frozenset()})) == []


def test_implied_grants_fold_into_their_setting_and_named_ones_stay(tmp_path):
    findings = check(tmp_path, project("tools: Bash", "tools: Read, Edit, WebFetch, Bash", allow=["Bash"]))
    assert [(f.level, text_at(tmp_path, f.at), len(f.agents)) for f in findings] == [
        (WARNING, "WebFetch", 1),
        (ERROR, '"Bash"', 2),
    ]


@pytest.mark.parametrize(
    ("schema", "enforced", "expected"),
    [
        (None, False, [ERROR]),
        (reply(topic=SLUG), False, [WARNING]),
        (reply(topic=TEXT), True, [WARNING]),
        (reply(topic=SLUG), True, []),
    ],
)
def test_a_schema_lowers_or_breaks_a_path(tmp_path, schema, enforced, expected):
    graph = graph_of(tmp_path, cookbook("read", web=definition("web", "web_fetch", output_schema=schema)))
    if enforced:
        graph.facts(ReplyCheck).append(ReplyCheck(Span("harness.py"), schemas=True, quotes=False))
    assert [finding.level for finding in run_rules(graph, [load_rules()["exfiltration-path"]])] == expected


def test_a_path_lists_its_steps_in_order(tmp_path):
    files = cookbook(web=definition("web", "web_fetch"), disk=definition("disk", "read"))
    (finding,) = of_rule(check(tmp_path, files), "exfiltration-path")
    assert [step.label for step in finding.flow] == [
        "`web` takes in text that outsiders wrote with `web_fetch`",
        "the output of `web` reaches `lead`",
        "`lead` passes text to `disk`",
        "`disk` reads private data with `read`",
        "the output of `disk` reaches `lead`",
        "`lead` passes text to `web`",
        "`web` sends it out with `web_fetch`",
    ]


def test_shared_files_go_round_a_schema(tmp_path):
    typed = {"output_schema": reply(topic=SLUG)}
    files = cookbook(
        "read", seek=definition("seek", "web_search", "write", **typed), web=definition("web", "web_fetch", **typed)
    )
    (finding,) = of_rule(check(tmp_path, files), "exfiltration-path")
    assert finding.level == ERROR
    assert "`seek` writes to the files of lead" in [step.label for step in finding.flow]


def test_a_leaf_in_two_pipelines_does_not_join_them(tmp_path):
    roster = [{"manifest": "../shared.yaml"}]
    files = {
        "shared.yaml": definition("shared"),
        "a/agent.yaml": definition("a", "read", callable_agents=roster),
        "b/agent.yaml": definition("b", "web_fetch", callable_agents=roster),
    }
    assert levels(tmp_path, files, "exfiltration-path") == []


def test_an_asked_shell_does_not_hide_an_unattended_leak(tmp_path):
    files = {"agent.yaml": definition("solo", "read", "web_fetch", asked("bash"))}
    assert levels(tmp_path, files, "exfiltration-path") == [ERROR]


@pytest.mark.parametrize(
    ("tools", "expected"),
    [(["read", "grep", "glob"], []), (["web_search"], [ERROR]), ([asked("edit")], [WARNING])],
)
def test_privileged_orchestrator(tmp_path, tools, expected):
    assert levels(tmp_path, cookbook(*tools, a=definition("a")), "privileged-orchestrator") == expected


def test_the_extra_writer_is_the_one_pointed_at(tmp_path):
    files = cookbook(
        writer=definition("writer", "write"), reader=definition("reader", "read", "edit", output_schema=reply())
    )
    findings = [finding for finding in check(tmp_path, files) if finding.level > NOTE]
    assert {(f.rule, f.level, text_at(tmp_path, f.at)) for f in findings} == {
        ("multiple-writers", WARNING, "edit"),
        ("reader-can-write", WARNING, "edit"),
    }


@pytest.mark.parametrize(("tool", "expected"), [("web_search", [WARNING]), ("read", [NOTE]), ("write", [])])
def test_untyped_seam(tmp_path, tool, expected):
    assert levels(tmp_path, cookbook(a=definition("a", tool)), "untyped-seam") == expected


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        (project("tools: Read, Agent"), [WARNING]),
        (project("disallowedTools: Write, Edit, Bash"), [WARNING]),
        (project("tools: Edit, Agent"), []),
        (project("tools: Read, Agent", deny=["Task"]), []),
        (cookbook(a=definition("a", "write")), []),
    ],
)
def test_delegation_escalation(tmp_path, files, expected):
    assert levels(tmp_path, files, "delegation-escalation") == expected


def test_only_named_delegation_makes_a_cycle(tmp_path):
    assert levels(tmp_path, project("tools: Agent", "tools: Agent"), "cycle") == []
    assert levels(tmp_path, project("tools: Agent(a1)", "tools: Agent(a0)"), "cycle") == [ERROR]


def test_open_delegation_keeps_the_graph_linear(tmp_path):
    graph = graph_of(tmp_path, project(*["tools: Read, Agent"] * 50))
    assert graph.network.number_of_edges() == 150


@pytest.mark.parametrize(("neighbour", "expected"), [("read", [WARNING]), ("web_search", [ERROR])])
def test_a_leaf_that_no_source_reaches_is_a_warning(tmp_path, neighbour, expected):
    slack = toolset("send_message", type="mcp_toolset", mcp_server_name="slack")
    slack["default_config"]["permission_policy"] = {"type": "always_allow"}
    sender = definition("sender", tools=[toolset("read", "write"), slack])
    assert levels(tmp_path, cookbook(a=definition("a", neighbour), sender=sender), "read-write-egress") == expected


@pytest.mark.parametrize(
    ("tools", "expected"), [(["write", asked("bash")], [WARNING]), ([asked("bash")], [NOTE]), (["bash"], [])]
)
def test_a_shell_is_a_source_where_no_other_rule_says_so(tmp_path, tools, expected):
    assert levels(tmp_path, cookbook(a=definition("a", *tools)), "reader-can-write") == expected


@pytest.mark.parametrize(
    ("tools", "other", "expected"),
    [
        (["web_search", "write"], "write", [(ERROR, "write")]),
        (["web_search", "write"], "read", [(WARNING, "web_search")]),
        (["web_search", asked("write")], "read", [(NOTE, "web_search")]),
        (["web_fetch", "write"], "read", []),
        (["read", "write"], "read", []),
    ],
)
def test_the_only_writer_is_not_told_to_stop_writing(tmp_path, tools, other, expected):
    findings = check(tmp_path, cookbook(a=definition("a", *tools), b=definition("b", other)))
    assert [(each.level, text_at(tmp_path, each.at)) for each in of_rule(findings, "reader-can-write")] == expected


def test_a_whole_server_whose_source_is_here_is_a_note(tmp_path):
    files = project("tools: mcp__sums", allow=["mcp__sums"]) | {
        ".mcp.json": '{"mcpServers": {"sums": {"command": "python", "args": ["sums.py"]}}}'
    }
    assert levels(tmp_path, files, "open-toolset") == [WARNING]
    source = (
        "from mcp.server.fastmcp import FastMCP\nserver = FastMCP('sums')\n@server.tool()\ndef one():\n    return 1\n"
    )
    assert levels(tmp_path, {"sums.py": source}, "open-toolset") == [NOTE]
