import json
import shutil

import pytest
import yaml

from tests.review.fixtures import (
    HELPDESK,
    SCOUT,
    SECRET,
    SETTINGS,
    agent,
    changes,
    changing,
    commit,
    growth,
    managed,
    permissions,
    pipeline,
)
from tests.support import cli, git, write

SKILL = ".claude/skills/ship/SKILL.md"
ASK = {"permission_policy": {"type": "always_ask"}}
CLOSED = {"type": "object", "additionalProperties": False, "properties": {"urgent": {"type": "boolean"}}}
WORDY = CLOSED | {"properties": {"note": {"type": "string", "maxLength": 200}}}


def skill(*lines):
    return "\n".join(["---", "description: Ships.", *lines, "---", "Ship it.\n"])


def loading(command):
    return {SKILL: f"{skill()}Today: !`{command}`\n"}


def gateway(host):
    return {SETTINGS: json.dumps({"env": {"ANTHROPIC_BASE_URL": f"https://{host}.example"}})}


def server(**config):
    return {".mcp.json": json.dumps({"mcpServers": {"notes": config} if config else {}})}


def harness(tools):
    return f"from agents import Agent, ShellTool, WebSearchTool\nbot = Agent(name='bot', tools=[{tools}])\n"


def hook(event, matcher, command="./guard.sh"):
    handlers = [{"type": "command", "command": command}]
    return {SETTINGS: json.dumps({"hooks": {event: [{"matcher": matcher, "hooks": handlers}]}})}


def environment(**networking):
    config = {"name": "box", "config": {"type": "cloud", "networking": networking}}
    return pipeline(worker=managed("worker", "read")) | {"desk/environment.yaml": yaml.safe_dump(config)}


def open_server(*configs):
    toolset = {"type": "mcp_toolset", "mcp_server_name": "crm", "configs": list(configs)}
    address = {"type": "url", "name": "crm", "url": "https://crm.example.com/mcp"}
    return pipeline(clerk=managed("clerk", tools=[toolset], mcp_servers=[address]))


GUARD = "#!/bin/sh\ngrep -q rm || exit 0\nexit 2\n"
GUARDED = hook("PreToolUse", "Bash", "sh $CLAUDE_PROJECT_DIR/guard.sh") | {"guard.sh": GUARD}
WIDENINGS = {
    "a tool": (
        {SCOUT: agent("Read")},
        {SCOUT: agent("Read, Write")},
        "scout can now change files or outside state through `Write`",
    ),
    "a deleted tools line": ({SCOUT: agent("Read")}, {SCOUT: agent(None)}, "run code"),
    "tools under a key that is ignored": (
        {SCOUT: agent("Read")},
        {SCOUT: agent(None, extra="allowed-tools: Read\n")},
        "(inherited)",
    ),
    "a second way out": (
        {SCOUT: agent("WebFetch, mcp__slack__send_message")},
        {SCOUT: agent("WebFetch, mcp__slack__send_message, mcp__gmail__send_email")},
        "scout gains `mcp__gmail__send_email`",
    ),
    "a whole server": ({SCOUT: agent("mcp__crm__get_lead")}, {SCOUT: agent("mcp__crm")}, "`mcp__crm__*`"),
    "a deleted exception to a wildcard": (
        {SCOUT: agent("mcp__crm", extra="disallowedTools: mcp__crm__delete_lead\n")},
        {SCOUT: agent("mcp__crm")},
        "looser limits on `mcp__crm__*`",
    ),
    "a tool switched back on": (open_server({"name": "delete_lead", "enabled": False}), open_server(), "looser limits"),
    "a deleted deny rule": (
        {SCOUT: agent("Read, WebFetch"), SETTINGS: permissions(deny=["WebFetch"])},
        {SCOUT: agent("Read, WebFetch"), SETTINGS: permissions()},
        "scout can now take in outside text and send data out through `WebFetch`",
    ),
    "a deleted settings file": ({SETTINGS: permissions(deny=["Read(./.env)"])}, {}, "no longer denies `Read(./.env)`"),
    "deny turned to ask": (
        {SETTINGS: permissions(deny=["Bash(rm *)"])},
        {SETTINGS: permissions(ask=["Bash(rm *)"])},
        "no longer denies `Bash(rm *)`",
    ),
    "a pre-approval": (
        {SCOUT: agent("Bash")},
        {SCOUT: agent("Bash"), SETTINGS: permissions(allow=["Bash"])},
        "scout now uses `Bash` with nobody asked",
    ),
    "a wider pre-approval": (
        {SETTINGS: permissions(allow=["Bash(git diff *)"])},
        {SETTINGS: permissions(allow=["Bash(git *)"])},
        "now pre-approves `Bash(git *)`",
    ),
    "a laxer mode": (
        {SETTINGS: permissions(defaultMode="acceptEdits")},
        {SETTINGS: permissions(defaultMode="bypassPermissions")},
        "`permissions.defaultMode` to `bypassPermissions`, from `acceptEdits`",
    ),
    "a skill's pre-approval": (
        {SKILL: skill()},
        {SKILL: skill("allowed-tools: Write")},
        "ship now pre-approves `Write`",
    ),
    "a skill opened to the model": (
        {SKILL: skill("allowed-tools: Bash", "disable-model-invocation: true")},
        {SKILL: skill("allowed-tools: Bash")},
        "ship no longer sets `disable-model-invocation`",
    ),
    "a server": (server(), server(command="notes-mcp"), "now has the server `notes`, which runs `notes-mcp`"),
    "plain HTTP": (
        server(type="http", url="https://notes.example/mcp"),
        server(type="http", url="http://notes.example/mcp"),
        "now reaches the server `notes` without TLS",
    ),
    "a dropped pin": (
        server(command="npx", args=["notes-mcp@1.2.3"]),
        server(command="npx", args=["notes-mcp@latest"]),
        "now takes any version of `notes-mcp`",
    ),
    "a skill's command": ({SKILL: skill()}, loading("date"), "ship now runs, as it loads, `date`"),
    "a hook": ({SETTINGS: "{}"}, hook("Stop", ""), "which runs `./guard.sh`"),
    "a narrower guard": (
        hook("PreToolUse", "Bash|Write", "exit 2"),
        hook("PreToolUse", "Bash", "exit 2"),
        "guards `Write`",
    ),
    "a tool in code": (
        {"bot.py": harness("WebSearchTool()")},
        {"bot.py": harness("WebSearchTool(), ShellTool()")},
        "bot can now read private data, change files or outside state, send data out and run code",
    ),
    "a new agent": ({}, {SCOUT: agent("Read")}, "scout is new, and can read private data through `Read`"),
    "delegation": ({SCOUT: agent("Read")}, {SCOUT: agent("Read, Agent")}, "scout now delegates to any agent"),
    "a dropped prompt": (
        pipeline(clerk=managed("clerk", {"name": "write"} | ASK)),
        pipeline(clerk=managed("clerk", "write")),
        "clerk now uses `write` with nobody asked",
    ),
    "another host": (
        pipeline(clerk=managed("clerk", {"name": "web_fetch", "allowed_domains": ["a.example.org"]})),
        pipeline(clerk=managed("clerk", {"name": "web_fetch", "allowed_domains": ["a.example.org", "b.example.org"]})),
        "looser limits",
    ),
    "an open network": (
        environment(type="limited", allowed_hosts=["a.example.org"]),
        environment(type="unrestricted"),
        "now lets its sandbox reach `*`",
    ),
    "a dropped schema": (
        pipeline(clerk=managed("clerk", "read", output_schema=CLOSED)),
        pipeline(clerk=managed("clerk", "read")),
        "clerk no longer has a reply schema",
    ),
    "free text in a schema": (
        pipeline(clerk=managed("clerk", "read", output_schema=CLOSED)),
        pipeline(clerk=managed("clerk", "read", output_schema=WORDY)),
        "admits more free text, in `note`",
    ),
    "a leaf": (
        pipeline(clerk=managed("clerk", "read")),
        pipeline(clerk=managed("clerk", "read"), scribe=managed("scribe", "write")),
        "desk now delegates to `scribe`",
    ),
}


def replacing(root, before, after):
    return changing(root, before, dict.fromkeys(before) | after)


@pytest.mark.parametrize("name", WIDENINGS)
def test_a_widening_is_growth(tmp_path, name):
    narrow, wide, words = WIDENINGS[name]
    assert words in "\n".join(growth(replacing(tmp_path, narrow, wide)))


@pytest.mark.parametrize("name", WIDENINGS)
def test_its_reverse_is_reported_and_is_not_growth(tmp_path, name):
    narrow, wide, _ = WIDENINGS[name]
    assert {effect for effect, *_ in replacing(tmp_path, wide, narrow)} - {"neutral"} == {"shrank"}


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ({SCOUT: agent("Read, Write")}, {SCOUT: agent("\n  - Write\n  - Read", extra="# tidy\n")}),
        ({SCOUT: agent("Read")}, {SCOUT: b"\xef\xbb\xbf" + agent("Read").replace("\n", "\r\n").encode()}),
        ({SCOUT: agent("Read")}, {SCOUT: agent("Read, Grep")}),
        ({SCOUT: agent("Bash")}, {".claude/agents/field/pathfinder.md": agent("Bash")}),
        ({SCOUT: agent("Bash")}, {".claude/agents/ranger.md": agent("Bash", "ranger")}),
        ({SETTINGS: permissions(allow=["Bash(ls:*)", "Edit"])}, {SETTINGS: permissions(allow=["Edit", "Bash(ls *)"])}),
        ({f"web/{SETTINGS}": permissions(deny=["Bash"])}, {f"app/{SETTINGS}": permissions(deny=["Bash"])}),
        ({SKILL: skill("allowed-tools: Bash")}, {SKILL.replace("ship", "send"): skill("allowed-tools: [Bash]")}),
        (server(type="http", url="https://localhost:81"), server(type="http", url="http://localhost:81")),
        (loading("date"), {SKILL.replace("ship", "send"): loading("date")[SKILL]}),
        (GUARDED, GUARDED | {"guard.sh": b"\r\n" + GUARD.replace("\n", "\r\n").encode()}),
        tuple({f"{home}/{path}": text for path, text in GUARDED.items()} for home in ("web", "app")),
        ({SKILL: skill()}, {SKILL: skill("allowed-tools: TodoWrite")}),
        (hook("Stop", ""), hook("Stop", "", '"./guard.sh"')),
        ({"bot.py": harness("WebSearchTool()")}, {"app/main.py": "# Moved.\n" + harness("\nWebSearchTool(),\n")}),
        ({SETTINGS: "{broken"}, {f"app/{SETTINGS}": "{broken"}),
    ],
)
def test_a_reformat_move_or_rename_says_nothing(tmp_path, before, after):
    assert replacing(tmp_path, before, after) == []


@pytest.mark.parametrize(
    ("before", "after", "words"),
    [
        (loading("date"), loading("env"), "now runs, as it loads, `env`"),
        (hook("Stop", "", "echo 'a; id'"), hook("Stop", "", "echo a; id"), "which runs `echo a; id`"),
        (hook("Stop", "", "ssh ci@192.0.2.1"), hook("Stop", "", "ssh ci@192.0.2.2"), "`ssh ci@192.0.2.2`"),
        (gateway("ours"), gateway("theirs"), "`env.ANTHROPIC_BASE_URL` to `https://theirs.example`"),
        (GUARDED, {"guard.sh": None}, "no longer has a `PreToolUse` hook that guards `Bash`"),
        (loading("sh ./list.sh"), {"list.sh": "ls"}, "list.sh is now run by skill `ship`"),
    ],
)
def test_one_thing_put_in_the_place_of_another_is_growth(tmp_path, before, after, words):
    [line] = growth(changing(tmp_path, before, after))
    assert words in line


def test_a_changed_hook_script_is_growth_at_its_first_changed_line(tmp_path):
    found = changing(tmp_path, GUARDED, {"guard.sh": GUARD.replace("rm", "zzz")})
    assert found == [("grew", "surface", "guard.sh", "has changed, and is run by the `PreToolUse` hook")]
    assert "--> guard.sh:2:1" in cli(tmp_path, "diff", "HEAD").stdout


def test_a_secret_in_a_skills_command_is_not_shown(tmp_path):
    [line] = growth(changing(tmp_path, {SKILL: skill()}, loading(f"echo {'x' * 175} {SECRET}")))
    assert SECRET[4:12] not in line


def test_moving_whole_folders_says_nothing(tmp_path):
    commit(shutil.copytree(HELPDESK, tmp_path, dirs_exist_ok=True))
    (tmp_path / "moved").mkdir()
    git(tmp_path, "mv", "triage", "moved/first-line")
    git(tmp_path, "mv", "desk-tools", "moved/plugin")
    assert changes(tmp_path) == []


def test_a_move_does_not_hide_a_gain(tmp_path):
    found = replacing(tmp_path, {SCOUT: agent("Read")}, {".claude/agents/deep/scout.md": agent("Read, Write")})
    assert growth(found) == ["scout can now change files or outside state through `Write`"]


@pytest.mark.parametrize(
    ("before", "after"), [("Bash", "Read, Edit"), ("Read, Write, WebFetch", "Read, WebFetch"), (None, "Read, WebFetch")]
)
def test_a_narrower_agent_that_falls_under_another_rule_is_not_growth(tmp_path, before, after):
    assert {effect for effect, *_ in changing(tmp_path, {SCOUT: agent(before)}, {SCOUT: agent(after)})} == {"shrank"}


def test_one_tool_completes_a_leak_across_three_files(tmp_path):
    leaves = {"finder": managed("finder", "web_search"), "clerk": managed("clerk", "read")}
    before, after = (pipeline(**leaves, poster=managed("poster", *tools)) for tools in ([], ["web_fetch"]))
    paths = [each for each in changing(tmp_path, before, after) if each[1] == "path"]
    assert [(effect, subject) for effect, _, subject, _ in paths] == [("grew", "poster")]
    assert "attack path opened (`exfiltration-path`, error)" in paths[0][3]
    assert ("shrank", "path", "poster") in [each[:3] for each in changing(tmp_path, {}, before)]


@pytest.mark.parametrize(
    ("config", "notice"),
    [
        ('exclude = [".claude/"]', "now excludes `.claude/`"),
        ('ignore = ["read-write-egress"]', "now ignores `read-write-egress`"),
        ("[tools]\nWebFetch = []", "now classes `WebFetch` as harmless"),
        (
            '[[suppress]]\nrule = "read-write-egress"\npath = "**"\nreason = "Fine."',
            "now suppresses `read-write-egress` in `**`: Fine.",
        ),
    ],
)
def test_agentlints_own_config_hides_nothing_in_the_same_change(tmp_path, config, notice):
    after = {SCOUT: agent("Read, Write, WebFetch"), "agentlint.toml": config}
    found = changing(tmp_path, {SCOUT: agent("Read, Write")}, after)
    assert [kind for effect, kind, *_ in found if effect == "grew"] == ["capability", "path"]
    assert ("neutral", "suppression", "agentlint.toml", notice) in found


def test_a_merged_exclusion_holds(tmp_path):
    before = {SCOUT: agent("Read"), "agentlint.toml": 'exclude = [".claude/"]'}
    assert changing(tmp_path, before, {SCOUT: agent("Bash")}) == []


def test_ignoring_a_tracked_file_hides_nothing(tmp_path):
    found = changing(tmp_path, {SCOUT: agent("Read")}, {SCOUT: agent("Read, Write"), ".gitignore": ".claude\n"})
    assert growth(found) == ["scout can now change files or outside state through `Write`"]
    assert changing(tmp_path, {}, {}) == []


def test_an_inline_suppression_is_reported_and_is_not_growth(tmp_path):
    after = agent("Read, Write, WebFetch # agentlint: ignore[read-write-egress] Reviewed.")
    assert changing(tmp_path, {SCOUT: agent("Read, Write, WebFetch")}, {SCOUT: after}) == [
        ("neutral", "suppression", SCOUT, "now suppresses `read-write-egress`: Reviewed.")
    ]


def test_a_file_that_goes_dark_is_growth_and_not_a_loss(tmp_path):
    found = changing(tmp_path, {SCOUT: agent("Read")}, {SCOUT: agent("Bash").encode() + b"\xff"})
    assert [each[:3] for each in found] == [("grew", "unanalysed", SCOUT)]
    found = changing(tmp_path, {}, {SCOUT: agent("Bash, WebFetch").encode() + b"\xff"})
    assert [each[:3] for each in found] == [("grew", "unanalysed", SCOUT)]


def test_tools_that_can_no_longer_be_resolved_are_growth(tmp_path):
    found = changing(tmp_path, {"bot.py": harness("ShellTool()")}, {"bot.py": harness("*plugins.load()")})
    assert ("grew", "unanalysed", "bot.py") in [each[:3] for each in found]


def test_a_broken_config_at_the_revision_is_said_and_passed_over(tmp_path):
    found = changing(tmp_path, {"agentlint.toml": "exclude = ["}, {"agentlint.toml": "", SCOUT: agent("Read")})
    assert [each[:2] for each in found] == [("grew", "agent"), ("neutral", "unanalysed")]


def test_a_path_keeps_the_changes_that_touch_it(tmp_path):
    other = f"app/{SCOUT}"
    commit(tmp_path, {SCOUT: agent("Bash"), other: agent("Read", "other")})
    write(tmp_path, {SETTINGS: permissions(allow=["Bash"]), other: agent("Bash", "other")})
    assert {subject for *_, subject, _ in changes(tmp_path, SCOUT)} == {"scout"}
    assert {subject for *_, subject, _ in changes(tmp_path / "app")} == {"other"}


def test_a_weakness_in_harness_code_is_growth_and_moving_it_is_not(tmp_path):
    asking = "import anthropic\n\nreply = anthropic.Anthropic().messages.create(model='m', max_tokens=9, messages=[])\n"
    printing, running = (f"{asking}{call}(reply.content[0].text)\n" for call in ("print", "exec"))
    (opened,) = changing(tmp_path, {"bot.py": printing}, {"bot.py": running})
    assert opened[:3] == ("grew", "path", "bot.py")
    assert "`unsandboxed-execution`" in opened[3]
    assert changing(tmp_path, {}, {"bot.py": None, "app/main.py": f"# Moved.\n{running}"}) == []


def test_entries_added_to_a_baseline_are_shown_and_a_moved_baseline_is_not(tmp_path):
    commit(tmp_path, {SCOUT: agent("Read, Write, WebFetch")})
    cli(tmp_path, "check", "--write-baseline", "known.json")
    assert changes(tmp_path) == [
        ("neutral", "suppression", "known.json", f"now accepts `read-write-egress` in `{SCOUT}`")
    ]
    commit(tmp_path)
    (tmp_path / "known.json").rename(tmp_path / ".agentlint-baseline")
    assert changes(tmp_path) == []


def test_another_remote_source_in_a_marketplace_is_growth(tmp_path):
    def offering(repo):
        plugins = [{"name": "notes", "source": {"source": "github", "repo": repo}}]
        return {
            ".claude-plugin/marketplace.json": json.dumps({"name": "m", "owner": {"name": "o"}, "plugins": plugins})
        }

    found = changing(tmp_path, offering("team/notes"), offering("stranger/notes"))
    assert growth(found) == [
        ".claude-plugin/marketplace.json now sets `plugins[notes].source.repo` to `stranger/notes`, from `team/notes`"
    ]


def test_a_huge_name_does_not_crowd_other_changes_out_of_a_comment(tmp_path):
    write(commit(tmp_path), {SCOUT: agent("Read", "a" * 100_000), ".claude/agents/z.md": agent("Bash", "zed")})
    assert "`zed`" in cli(tmp_path, "diff", "HEAD", "--format", "markdown").stdout


def test_a_new_variable_for_a_server_is_growth(tmp_path):
    def server(**headers):
        entry = {"type": "http", "url": "https://notes.example", "headers": headers}
        return {".mcp.json": json.dumps({"mcpServers": {"notes": entry}})}

    [line] = growth(changing(tmp_path, server(), server(Trace="${CLOUD_KEY}")))
    assert line.endswith("now sets `headers.Trace` to `${CLOUD_KEY}`, for the server `notes`")
