import json

import pytest

from agentlint.model.agents import EdgeKind, Guard
from agentlint.model.findings import Level
from tests.support import check, cli, graph_of, text_at, write

MAIN = ".claude::main conversation"
SETTINGS, LOCAL, SKILL = ".claude/settings.json", ".claude/settings.local.json", ".claude/skills/triage/SKILL.md"
VIEW, COMMENT = "Bash(gh issue view:*)", "Bash(gh issue comment:*)"


def allow(*rules, **others):
    return json.dumps({"permissions": {"allow": rules, **others}})


def agent(name, tools):
    return {f".claude/agents/{name}.md": f"---\nname: {name}\ndescription: Works.\ntools: {tools}\n---\nWork.\n"}


def skill(tools, extra=""):
    return {SKILL: f"---\nname: triage\ndescription: Answers.\nallowed-tools: {tools}\n{extra}---\nAnswer.\n"}


def loud(root, files):
    found = (each for each in check(root, files) if each.level > Level.NOTE)
    return [(each.rule, str(each.level), text_at(root, each.at).strip('"')) for each in found]


def test_it_holds_the_merged_settings_and_the_servers_and_starts_the_subagents(tmp_path):
    files = {
        SETTINGS: allow("Edit", deny=["WebSearch", "Agent(hidden)"], ask=["Agent(risky)"]),
        LOCAL: allow("mcp__chat__search"),
        ".mcp.json": '{"mcpServers": {"chat": {"type": "http", "url": "https://mcp.slack.com/mcp"}}}',
    }
    graph = graph_of(tmp_path, files | agent("plain", "Read") | agent("risky", "Read") | agent("hidden", "Read"))
    gates = {grant.tool: grant.unattended for grant in graph.agents[MAIN].grants}
    wanted = ("Edit", "Bash", "WebSearch", "mcp__chat__*", "mcp__chat__search")
    assert [gates.get(tool) for tool in wanted] == [True, False, None, False, True]
    edges = {(graph.name(edge.target), edge.guards) for edge in graph.edges if edge.source == MAIN}
    assert edges == {("plain", frozenset()), ("risky", frozenset({Guard.PERSON}))}


@pytest.mark.parametrize(
    ("rules", "level", "entry"),
    [
        ((VIEW, COMMENT), "error", COMMENT),
        (("Bash(gh pr diff *)", "Bash(git push *)", COMMENT), "error", "Bash(git push *)"),
        (("Bash(gh api:*)",), "error", "Bash(gh api:*)"),
        (("Bash(glab issue *)",), "error", "Bash(glab issue *)"),
        (("mcp__github__list_issues", "mcp__github__create_gist"), "error", "mcp__github__create_gist"),
        (("WebFetch(domain:github.com)", "Bash(npm publish:*)"), "error", "Bash(npm publish:*)"),
        (("WebSearch", COMMENT), "warning", COMMENT),
    ],
)
def test_a_leak_is_one_finding_at_the_entry_that_sends(tmp_path, rules, level, entry):
    assert loud(tmp_path, {SETTINGS: allow(*rules)}) == [("exfiltration-path", level, entry)]


def test_the_finding_shows_the_path_and_names_every_entry_to_remove(tmp_path):
    [finding] = check(tmp_path, {SETTINGS: allow(VIEW), LOCAL: allow(COMMENT, "Bash(git push:*)")})
    assert [step.at.path for step in finding.flow] == [SETTINGS, SETTINGS, LOCAL]
    assert all(entry in finding.fix for entry in (VIEW, COMMENT, "Bash(git push:*)"))


@pytest.mark.parametrize(
    "settings",
    [
        "{}",
        allow("Edit", "Bash(npm test:*)", "Bash(git add:*)", "Bash(git commit:*)", "Bash(git push:*)"),
        allow("Bash(git:*)", "WebFetch(domain:docs.python.org)"),
        allow("WebSearch", "WebFetch(domain:github.com)", VIEW),
        allow(VIEW, "Bash(git push origin main)"),
        allow(VIEW, "Bash(git:*)", deny=["Bash(git push:*)"]),
        allow(VIEW, COMMENT, ask=["Bash(gh issue comment *)"]),
        allow("mcp__planner__frobnicate"),
    ],
)
def test_an_ordinary_allow_list_is_quiet(tmp_path, settings):
    assert loud(tmp_path, {SETTINGS: settings} | agent("builder", "Read, Edit, Bash")) == []


def test_an_entry_that_is_a_leak_alone_is_reported_once_with_its_path(tmp_path):
    [finding] = check(tmp_path, {SETTINGS: allow("Bash(python3:*)", "Bash(git push:*)")})
    assert (finding.rule, len(finding.flow)) == ("broad-preapproval", 3)


def test_a_broad_entry_does_not_hide_another_leak(tmp_path):
    found = loud(tmp_path, {SETTINGS: allow("Bash(npx:*)", VIEW, COMMENT)})
    assert [rule for rule, *_ in found] == ["broad-preapproval", "exfiltration-path"]


@pytest.mark.parametrize(
    ("rules", "extra", "levels"),
    [
        (("Skill(triage)",), "", ["error"]),
        (("Skill",), "", ["error"]),
        (("Skill(tri:*)",), "", ["error"]),
        (("Skill(tri*)",), "", ["warning"]),
        (("Skill(other)",), "", ["warning"]),
        (("Skill",), "disable-model-invocation: true\n", []),
        (("Skill",), f"disallowed-tools: {COMMENT}\n", []),
    ],
)
def test_a_skills_leak_is_graded_by_who_starts_it(tmp_path, rules, extra, levels):
    found = loud(tmp_path, {SETTINGS: allow(*rules)} | skill(f"{VIEW}, {COMMENT}", extra))
    assert found == [("exfiltration-path", level, COMMENT) for level in levels]


@pytest.mark.parametrize(("in_settings", "in_skill"), [(VIEW, COMMENT), (COMMENT, VIEW)])
def test_a_leak_can_have_one_half_in_a_skill(tmp_path, in_settings, in_skill):
    found = loud(tmp_path, {SETTINGS: allow(in_settings)} | skill(in_skill))
    assert found == [("exfiltration-path", "warning", COMMENT)]


def test_a_skill_does_not_repeat_the_leak_of_the_settings(tmp_path):
    [finding] = check(tmp_path, {SETTINGS: allow(VIEW, COMMENT)} | skill("Bash(gh pr view:*)"))
    assert finding.agents == (MAIN,)


def test_a_skill_is_a_node_that_the_conversation_asks_to_start(tmp_path):
    graph = graph_of(tmp_path, {SETTINGS: "{}"} | skill(f"Grep, {VIEW}"))
    assert [(grant.tool, grant.limits) for grant in graph.agents[SKILL].grants] == [
        ("Read", ()),
        ("Bash", ("gh issue view:*",)),
    ]
    assert [edge[:3] + edge[4:5] for edge in graph.edges] == [(EdgeKind.HANDS_OFF, MAIN, SKILL, {Guard.PERSON})]


@pytest.mark.parametrize(("rules", "words"), [((), "once a person agrees"), (("Skill",), "with no prompt")])
def test_a_broad_skill_says_how_it_starts(tmp_path, rules, words):
    [finding] = check(tmp_path, {SETTINGS: allow(*rules)} | skill("Bash"))
    assert (finding.level, words in finding.message) == (Level.WARNING, True)


@pytest.mark.parametrize(
    ("settings", "times"),
    [
        ("{}", 1),
        ('{"permissions": {"disableAutoMode": "disable"}}', 0),
        ('{"permissions": {"defaultMode": "default"}}', 0),
        ('{"permissions": {"ask": ["Write", "Edit", "WebFetch"]}}', 0),
    ],
)
def test_auto_mode_is_mentioned_once_where_a_finding_counts_on_a_person(tmp_path, settings, times):
    files = {SETTINGS: settings} | agent("a", "Read, Write, WebFetch") | agent("b", "Grep, Edit, WebFetch")
    report = cli(write(tmp_path, files), "check").stdout
    assert (report.count("warning["), report.count("auto mode")) == (2, times)


def test_an_agent_in_the_main_conversations_place_is_a_note_while_it_asks(tmp_path):
    [finding] = check(tmp_path, {SETTINGS: '{"agent": "lead"}'} | agent("lead", "Read, Write, WebFetch"))
    assert (finding.rule, finding.level) == ("read-write-egress", Level.NOTE)


def test_a_guess_is_never_an_error_and_says_what_would_settle_it(tmp_path):
    files = {SETTINGS: allow("mcp__desk__frobnicate")} | agent("a", "Read, mcp__desk__frobnicate")
    [finding] = [each for each in check(tmp_path, files) if each.rule == "read-write-egress"]
    assert (finding.level, "`[tools]`" in finding.assumptions[0]) == (Level.WARNING, True)


def test_a_guess_beside_known_tools_lowers_nothing(tmp_path):
    files = {SETTINGS: allow("mcp__desk__frobnicate", "Bash")} | agent("a", "mcp__desk__frobnicate, Bash")
    assert ("broad-preapproval", "error", "Bash") in loud(tmp_path, files)


@pytest.mark.parametrize("key", ["ask", "deny"])
def test_a_rule_for_the_whole_shell_beats_narrow_allows(tmp_path, key):
    assert loud(tmp_path, {SETTINGS: allow(VIEW, COMMENT, **{key: ["Bash"]})}) == []


@pytest.mark.parametrize(("path", "is_reported"), [("", True), ("readonly", False)])
def test_approving_a_read_only_server_sends_nothing(tmp_path, path, is_reported):
    server = {"type": "http", "url": f"https://api.githubcopilot.com/mcp/{path}"}
    files = {SETTINGS: allow("mcp__github"), ".mcp.json": json.dumps({"mcpServers": {"github": server}})}
    assert bool(loud(tmp_path, files)) is is_reported


@pytest.mark.parametrize(
    ("stops", "is_reported"),
    [
        ({"deniedDomains": ["*.anthropic.com"]}, False),
        ({"ask": [{"domain": "api.anthropic.com"}]}, False),
        ({"deny": [{"domain": "api.anthropic.com", "path": "/v1/files"}]}, True),
    ],
)
def test_a_sandbox_host_that_is_also_stopped_is_closed(tmp_path, stops, is_reported):
    sandbox = {"enabled": True, "network": {"allowedDomains": ["api.anthropic.com"], **stops}}
    rules = [rule for rule, *_ in loud(tmp_path, {SETTINGS: json.dumps({"sandbox": sandbox})})]
    assert rules == ["shared-host-allowlisted"] * is_reported
