import pytest

from agentlint.config.files import load_config
from tests.engine.fixtures import CLERK, SCOUT, agent, notices, places, report
from tests.support import cli, git, write

IGNORE = 'ignore = ["read-write-egress"]\n'


@pytest.mark.parametrize(
    "files",
    [
        {"agentlint.toml": IGNORE},
        {"agentlint.toml": b"\xef\xbb\xbf" + IGNORE.replace("\n", "\r\n").encode()},
        {"pyproject.toml": f"[tool.agentlint]\n{IGNORE}"},
        {"agentlint.toml": IGNORE, "pyproject.toml": "[tool.agentlint]\n"},
    ],
)
def test_settings_are_read_and_select_overrides_them(tmp_path, files):
    write(tmp_path, {SCOUT: agent("scout"), **files})
    assert report(tmp_path)["status"] == 0
    assert report(tmp_path)["summary"]["config"] == next(iter(files))
    assert report(tmp_path, "--select", "read-write-egress")["status"] == 1


@pytest.mark.parametrize("text", ["[broken", '[project]\ndependencies = ["agentlint-graph"]'])
def test_a_pyproject_without_our_table_is_left_alone(tmp_path, text):
    assert load_config(write(tmp_path, {"pyproject.toml": text})).path is None


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("exlude = []", "did you mean `exclude`"),
        ("allowed_mcp_servers = []", "did you mean `allowed-mcp-servers`"),
        ('ignore = ["cycel"]', "did you mean `cycle`"),
        ('exclude = "vendor"', "list of strings"),
        ('[tools]\nx = ["wirte"]', "did you mean `write`"),
        ("tools = 1", "must be a table"),
        ("[tool.agentlint]", "top level"),
        ('[suppress]\nrule = "cycle"', "[[suppress]]"),
        ('#\n[[suppress]]\nrule = "cycle"', "line 2 needs"),
        ('[[suppress]]\nrule = "cycel"\npath = "a"', "did you mean `cycle`"),
        ('[[suppress]]\nrule = "cycle"\npaths = "a"', "did you mean `path`"),
        ("ignore = [", "agentlint.toml: "),
        ("ignore = " + "[" * 5000, "agentlint.toml: "),
        ("ignore = []".encode("utf-16"), "not UTF-8"),
        ('"\\u001b[2J" = 1', r"`\x1b[2J`"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_bad_settings_are_one_line_and_status_2(tmp_path, text, complaint):
    result = cli(write(tmp_path, {"agentlint.toml": text}), "check")
    assert (result.exit_code, result.stdout, result.stderr.count("\n")) == (2, "", 1)
    assert "agentlint.toml" in result.stderr
    assert complaint in result.stderr


def test_settings_are_not_read_through_a_link_that_leaves(tmp_path):
    write(tmp_path, {"elsewhere.toml": IGNORE, f"repo/{SCOUT}": agent("scout")})
    (tmp_path / "repo" / "agentlint.toml").symlink_to("../elsewhere.toml")
    assert "not a regular file inside" in cli(tmp_path / "repo", "check").stderr


def test_a_folder_has_its_own_settings_only_when_it_is_what_is_checked(tmp_path):
    files = {SCOUT: agent("scout"), CLERK: agent("clerk"), "agentlint.toml": f'exclude = ["{SCOUT}"]'}
    write(tmp_path / "app[1]", files)
    assert places(report(tmp_path, "app[1]")) == [("read-write-egress", f"app[1]/{CLERK}")]
    assert len(places(report(tmp_path))) == 2
    assert notices(report(tmp_path)) == [("unread-config", "app[1]/agentlint.toml", 1)]


def test_the_tools_table_changes_what_a_tool_can_do(tmp_path):
    write(tmp_path, {SCOUT: agent("scout", "Read, Write, mcp__post__send_letter")})
    assert report(tmp_path)["status"] == 1
    write(tmp_path, {"agentlint.toml": '[tools]\n"mcp__post__*" = []'})
    assert report(tmp_path)["status"] == 0


def test_excludes_reach_rules_that_span_files(tmp_path):
    roster = "name: {0}\nmodel: claude-opus-4\ncallable_agents:\n  - manifest: ../{1}/agent.yaml\n"
    write(tmp_path, {"a/agent.yaml": roster.format("a", "b"), "b/agent.yaml": roster.format("b", "a")})
    rules = ("--select", "cycle,dangling-reference")
    assert [rule for rule, _ in places(report(tmp_path, *rules))] == ["cycle"]
    assert places(report(tmp_path, *rules, "--exclude", "b/")) == []


@pytest.mark.parametrize(
    "pattern",
    [".claude/agents/*", "./.claude/", "team/.claude/**", "../team/.claude", "scout.md", "{root}/team/.claude"],
)
def test_exclude_on_the_command_line_counts_from_the_working_directory_too(tmp_path, pattern):
    git(write(tmp_path, {f"team/{SCOUT}": agent("scout")}), "init")
    assert report(tmp_path / "team")["status"] == 1
    assert report(tmp_path / "team", "--exclude", pattern.format(root=tmp_path))["status"] == 3


def test_a_tools_key_that_matches_nothing_gets_a_notice(tmp_path):
    classes = '[tools]\n"mcp__crm__*" = []\n"mcp__cmr__*" = []\n'
    write(tmp_path, {SCOUT: agent("scout", "Read, mcp__crm__merge"), "agentlint.toml": classes})
    [notice] = report(tmp_path)["notices"]
    assert notice["kind"] == "unused-tool-class"
    assert "`mcp__cmr__*`" in notice["message"]


def test_a_key_of_endless_parts_is_refused(tmp_path):
    result = cli(write(tmp_path, {"agentlint.toml": f"tools{'.a' * 100_000} = 1"}), "check")
    assert result.exit_code == 2
    assert "nested more than" in result.stderr
