import json

import pytest

from agentlint.model.findings import Level
from tests.support import check, graph_of, text_at

PLUGIN = {".claude-plugin/plugin.json": '{"name": "kit"}'}


def agent(fields, name="clerk"):
    return f"---\nname: {name}\ndescription: Files things.\n{fields}\n---\nGo.\n".encode()


def project(fields, **settings):
    return {".claude/agents/clerk.md": agent(fields), ".claude/settings.json": json.dumps(settings)}


def held(root, files, *, unattended=False):
    (only,) = (each for each in graph_of(root, files).agents.values() if not each.conversation)
    return {str(each) for grant in only.grants if grant.unattended or not unattended for each in grant.capabilities}


def found(root, files, rule):
    return [text_at(root, finding.at) for finding in check(root, files) if finding.rule == rule]


@pytest.mark.parametrize(
    "text",
    [
        agent("tools: Read, Edit, WebFetch"),
        agent("tools: Read Edit WebFetch"),
        agent("tools: 'Read,Edit,WebFetch' # all it needs"),
        agent("tools: [\"Read\", Edit, 'WebFetch']"),
        agent("tools:\n\t- Read\n\t- Edit\n\t- WebFetch"),
        agent("tools: >-\n  Read, Edit,\n  WebFetch"),
        agent("when: to use: often\ntools: Read, Edit, WebFetch"),
        b"\xef\xbb\xbf" + agent("tools: Read, Edit, WebFetch").replace(b"\n", b"\r\n"),
    ],
)
def test_every_spelling_of_a_tool_list_gives_the_same_finding(tmp_path, text):
    (finding,) = check(tmp_path, PLUGIN | {"agents/clerk.md": text})
    assert (finding.rule, finding.level, text_at(tmp_path, finding.at)) == (
        "read-write-egress",
        Level.WARNING,
        "WebFetch",
    )
    assert finding.identity == ("clerk", "Edit", "WebFetch")


@pytest.mark.parametrize(
    ("fields", "capabilities"),
    [
        ("tools: []", ""),
        ("tools:", ""),
        ("tools: *", "ingest read write egress exec"),
        ("tools: WebSearch", "ingest"),
        ("tools: Monitor", "ingest read write egress exec"),
        ("tools: Grep\nmemory: project", "read write"),
        ("tools: Grep\nmemory: project\ndisallowedTools: Write, Edit", "read"),
        ("tools: Read, Bash\ndisallowedTools: Bash(rm *)", "read"),
        ("tools: Read, mcp__slack__send_message\ndisallowedTools: mcp__slack", "read"),
        ("tools: Read, mcp__slack\ndisallowedTools: mcp__*", "read"),
        ("tools: Read, Edit\npermissionMode: plan", "read write"),
        ("tools: Read, Edit\npermissionMode: dontAsk", "read"),
    ],
)
def test_effective_capabilities(tmp_path, fields, capabilities):
    assert held(tmp_path, project(fields)) == set(capabilities.split())


@pytest.mark.parametrize(
    ("tools", "permissions", "unattended"),
    [
        ("Write", {"allow": ["Write"]}, "write"),
        ("Write", {"allow": ["Edit"]}, ""),
        ("Write", {"allow": ["Write(docs/**)"]}, ""),
        ("Write", {"allow": ["Edit(docs/**)"]}, "write"),
        ("Write", {"allow": ["Write"], "ask": ["Write"]}, ""),
        ("Write", {"allow": ["*"]}, ""),
        ("Write, WebFetch", {"defaultMode": "acceptEdits"}, "write"),
        ("Write, WebFetch", {"defaultMode": "bypassPermissions", "deny": ["WebFetch"]}, "write"),
        ("Write", {"defaultMode": "auto"}, ""),
        ("WebFetch", {"allow": ["WebFetch(domain:docs.python.org)"]}, "ingest"),
        ("WebFetch", {"allow": ["WebFetch(domain:webhook.site)"]}, "ingest egress"),
        ("Bash", {"allow": ["Bash(git status)"]}, ""),
        ("Bash", {"allow": ["Bash(python3 *)"]}, "ingest read write egress exec"),
        ("mcp__slack", {"allow": ["mcp__slack__send_message"]}, "egress"),
        ("mcp__*__send_message", {"allow": ["mcp__slack"]}, "egress"),
        ("mcp__slack__send_message", {"allow": ["mcp__*"]}, ""),
    ],
)
def test_what_runs_unattended(tmp_path, tools, permissions, unattended):
    files = project(f"tools: {tools}", permissions=permissions)
    assert held(tmp_path, files, unattended=True) == set(unattended.split())


def test_a_sandboxed_shell_runs_unasked_but_cannot_send(tmp_path):
    assert held(tmp_path, project("tools: Bash", sandbox={"enabled": True}), unattended=True) == set()
    files = project("tools: Bash", sandbox={"enabled": True, "autoAllowBashIfSandboxed": True})
    assert held(tmp_path, files, unattended=True) == {"ingest", "read", "write", "exec"}


def test_a_projects_settings_do_not_reach_a_plugin_in_the_same_folder(tmp_path):
    files = PLUGIN | {
        "agents/a.md": agent("tools: Edit"),
        ".claude/settings.json": '{"permissions": {"allow": ["Edit"]}}',
    }
    assert held(tmp_path, files, unattended=True) == set()


def test_a_plugins_server_is_known_by_its_address(tmp_path):
    files = PLUGIN | {
        ".mcp.json": '{"chat": {"type": "http", "url": "https://mcp.slack.com/mcp"}}',
        "agents/a.md": agent("tools: mcp__plugin_kit_chat"),
    }
    (grant,) = graph_of(tmp_path, files).agents["agents/a.md"].grants
    assert grant.assumed is None


@pytest.mark.parametrize(
    ("text", "token"),
    [
        (agent("allowedTools: Read"), "allowedTools"),
        (agent("disallowed-tools: Bash"), "disallowed-tools"),
        (agent("disallowedTools: bash"), "bash"),
        (agent("tools: Read, Bash(git log *), Bash(git show *)"), "Bash(git log *)"),
        (agent("tools: Edit, Agent(a, b)"), "Agent(a, b)"),
        (agent("tools: Read\nhooks:\n  PreToolUse: []"), "hooks"),
        (agent("notes: |\n  one\n  ---\n  two\ntools: Read"), "---"),
        (agent("---\ntools: Read"), "---"),
        (agent("tools: Read").replace(b"\n", b"\r"), "---"),
        (b"\n" + agent("tools: Read"), "---"),
        (b"---\nname: a\ntools: Read\n\nGo.", "---"),
    ],
)
def test_restrictions_that_a_plugin_agent_ignores(tmp_path, text, token):
    assert found(tmp_path, PLUGIN | {"agents/a.md": text}, "ineffective-restriction") == [token]


@pytest.mark.parametrize(
    "files",
    [
        project("tools: Read, Bash, Bash(git log *)"),
        project("tools: Read\nnotes: a --- b"),
        project("tools: Agent(clerk)", agent="clerk"),
        project("tools: Read", permissions={"deny": ["Write(.env)", "Edit(.env)", "Write"]}),
        project("tools: Read", permissions={"deny": ["Write(.env)", "Read(./.env)"]}),
        project("tools: Read", permissions={"ask": ["Write(.env)"], "deny": ["Edit(.env)"]}),
    ],
)
def test_restrictions_that_hold(tmp_path, files):
    assert found(tmp_path, files, "ineffective-restriction") == []


@pytest.mark.parametrize(
    "permissions",
    [
        {"deny": ["Write(.env)"], "ask": ["Edit(.env)"]},
        {"ask": ["Write(.env)", "Read(.env)"]},
        {"deny": ["Write(.env)", "Read(.env.local)"]},
    ],
)
def test_a_weaker_rule_does_not_stand_in_for_a_write_rule(tmp_path, permissions):
    files = project("tools: Read", permissions=permissions)
    assert found(tmp_path, files, "ineffective-restriction") == ['"Write(.env)"']


def test_broken_frontmatter_fails_open_in_a_plugin_and_closed_in_a_project(tmp_path):
    broken = agent('color: "a" b\ntools: Read')
    graph = graph_of(tmp_path, PLUGIN | {"agents/a.md": broken, ".claude/agents/b.md": broken})
    assert [(each.name, each.inherits_all) for each in graph.agents.values()] == [("a", True)]


def test_the_agents_key_replaces_the_default_folder(tmp_path):
    files = {
        ".claude-plugin/plugin.json": '{"name": "kit", "agents": "./team/a.md"}',
        "team/a.md": agent("tools: Read"),
        "agents/b.md": agent("tools: Read"),
    }
    assert list(graph_of(tmp_path, files).agents) == ["team/a.md"]


def test_marketplace_entries_define_plugins(tmp_path):
    entries = [{"name": "kit", "source": "kit", "agents": ["./a.md"]}, {"name": "lost", "source": "./plugins/kti"}]
    market = {"name": "m", "owner": {"name": "o"}, "metadata": {"pluginRoot": "./plugins"}, "plugins": entries}
    files = {".claude-plugin/marketplace.json": json.dumps(market), "plugins/kit/a.md": agent("tools: Read")}
    assert graph_of(tmp_path, files).agents["plugins/kit/a.md"].scope.name == "kit"
    (finding,) = check(tmp_path, files)
    assert (finding.rule, finding.fix) == ("dangling-reference", "Write `./plugins/kit`, if that is the one.")


@pytest.mark.parametrize(
    ("manifest", "token"),
    [({"name": 7}, "7"), ({"name": "k", "author": "me"}, '"me"'), ({"name": "k", "skills": "../x"}, '"../x"')],
)
def test_a_manifest_that_claude_code_rejects(tmp_path, manifest, token):
    assert found(tmp_path, {".claude-plugin/plugin.json": json.dumps(manifest)}, "invalid-config") == [token]


@pytest.mark.parametrize(
    "files",
    [
        {"site/agents/team.md": "---\ntitle: Our agents\ndescription: Who to call.\n---\nHello."},
        {".qwen/agents/a.md": agent("tools: [read_file]")},
        {"agents/a.md": agent("tools: [read_file, write_file]")},
        {"agents/a.md": agent("mode: subagent\ntools:\n  write: false")},
        {"grafana/plugin.json": '{"id": "panel"}', "hooks/hooks.json": '{"hooks": ["pre-push"]}'},
        {"agent.yaml": "name: collector\nmodel: x200\n", "environments/prod.yaml": "config: {type: cluster}"},
    ],
)
def test_other_tools_files_are_left_alone(tmp_path, files):
    assert graph_of(tmp_path, files).files == {}


@pytest.mark.parametrize(
    "rule", ["bash", "Bash(git:* push)", "WebSearch(x)", "WebFetch(https://example.com)", "Glob(keys/**)"]
)
def test_deny_rules_that_miss(tmp_path, rule):
    files = project("tools: Read", permissions={"deny": [rule, "Bash(npm run test:*)", "WebFetch(domain:a.example)"]})
    assert found(tmp_path, files, "ineffective-restriction") == [f'"{rule}"']


@pytest.mark.parametrize(
    ("tools", "settings"),
    [
        ("Bash", {"permissions": {"allow": ["Bash(curl:*)"], "deny": ["Bash(curl *)"]}}),
        ("Bash", {"permissions": {"defaultMode": "bypassPermissions", "disableBypassPermissionsMode": "disable"}}),
        ("mcp__slack", {"permissions": {"allow": ["mcp__slack"]}, "disabledMcpjsonServers": ["slack"]}),
    ],
)
def test_protective_settings_win(tmp_path, tools, settings):
    assert held(tmp_path, project(f"tools: {tools}", **settings), unattended=True) == set()


def test_a_missing_skill_dangles_only_when_it_must_be_ours(tmp_path):
    files = PLUGIN | {
        "skills/review/SKILL.md": "---\ndescription: Reviews.\n---\nGo.",
        "agents/a.md": agent("tools: Read\nskills: [review, reviw, 'kit:gone', 'other:theirs', personal]"),
    }
    assert found(tmp_path, files, "dangling-reference") == ["reviw", "kit:gone"]


def test_a_plugin_without_a_manifest_is_judged_like_one_with(tmp_path):
    files = {"agents/a.md": b"\n" + agent("tools: Read"), "settings.json": '{"permissions": {"deny": ["Bash"]}}'}
    assert found(tmp_path, files, "ineffective-restriction") == ["---", '"permissions"']


@pytest.mark.parametrize(("tools", "tokens"), [("Read, Grep", ["tools"]), ("[score.py, chart.py]", [])])
def test_tools_on_a_skill_is_a_restriction_only_when_it_names_tools(tmp_path, tools, tokens):
    files = PLUGIN | {"skills/a/SKILL.md": f"---\ndescription: Scores.\ntools: {tools}\n---\nGo."}
    assert found(tmp_path, files, "ineffective-restriction") == tokens


def test_a_skill_that_exists_elsewhere_in_the_repository_does_not_dangle(tmp_path):
    files = PLUGIN | {
        "agents/a.md": agent("tools: Read\nskills: ['kit:audit']"),
        "extras/audit/SKILL.md": "---\ndescription: Audits.\n---\nGo.",
    }
    assert found(tmp_path, files, "dangling-reference") == []


def test_a_project_inside_a_folder_called_agents_is_no_plugin(tmp_path):
    graph = graph_of(tmp_path, {"agents/.claude/agents/a.md": agent("tools: Read")})
    assert [each.scope.kind for each in graph.agents.values()] == ["project"]
