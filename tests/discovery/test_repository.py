import os

import pytest

from agentlint.syntax.limits import MAX_FILE_BYTES
from agentlint.workspace.files import Workspace
from tests.support import check, cli, git, write

LEAKY = "---\nname: mirror\ndescription: Mirrors.\ntools: Read, Edit, WebFetch\n---\nGo.\n"
PLUGIN = {".claude-plugin/plugin.json": '{"name": "kit"}'}


def places(findings):
    return [(finding.rule, finding.at.path) for finding in findings]


def test_ignore_files_apply_outside_git(tmp_path):
    write(
        tmp_path,
        {".gitignore": "out/\n*.log\n", "a/.gitignore": "!keep.log\n", "a/keep.log": "", "b.log": "", "out/c": ""},
    )
    assert Workspace(tmp_path).files == [".gitignore", "a/.gitignore", "a/keep.log"]


def test_a_tracked_file_is_never_ignored(tmp_path):
    write(tmp_path, {".gitignore": ".claude/\n", ".claude/agents/a.md": LEAKY, ".claude/agents/b.md": LEAKY})
    git(tmp_path, "init")
    git(tmp_path, "add", "--force", ".claude/agents/a.md")
    assert places(check(tmp_path, {})) == [("read-write-egress", ".claude/agents/a.md")]


def test_the_repositorys_git_config_runs_nothing(tmp_path):
    git(tmp_path, "init")
    write(tmp_path, {"a": ""})
    git(tmp_path, "add", "a")
    git(tmp_path, "config", "core.fsmonitor", f"touch {tmp_path}/ran #")
    assert Workspace(tmp_path).files == ["a"]
    assert not (tmp_path / "ran").exists()


def test_dependencies_and_virtual_environments_are_skipped(tmp_path):
    write(tmp_path, {"node_modules/a": "", "env/pyvenv.cfg": "", "env/lib/a": "", "src/a": ""})
    assert Workspace(tmp_path).files == ["env/pyvenv.cfg", "src/a"]


def test_a_named_path_is_checked_though_excluded(tmp_path):
    write(tmp_path, {"agentlint.toml": 'exclude = ["vendor/"]', "vendor/kit/agents/a.md": LEAKY})
    assert cli(tmp_path, "check", ".").exit_code == 3
    assert "vendor/kit/agents/a.md" in cli(tmp_path, "check", "vendor/kit").stdout


def test_link_loops_end(tmp_path):
    write(tmp_path, {"a/file": "", "b/file": ""})
    for link, target in {"a/to-b": "../b", "b/to-a": "../a", "a/up": "..", "self": "self"}.items():
        (tmp_path / link).symlink_to(target)
    assert Workspace(tmp_path).files == ["a/file", "a/to-b/file", "b/file", "b/to-a/file", "self"]


def test_a_file_reached_through_two_links_is_one_agent(tmp_path):
    write(tmp_path, {"shared/mirror.md": LEAKY, ".claude/agents/.keep": ""})
    for name in ("one.md", "two.md"):
        (tmp_path / ".claude/agents" / name).symlink_to("../../shared/mirror.md")
    assert places(check(tmp_path, {})) == [("read-write-egress", "shared/mirror.md")]


def test_links_that_leave_the_repository_are_reported_and_not_read(tmp_path):
    write(tmp_path, {"outside/private.md": LEAKY})
    root = write(tmp_path / "repo", PLUGIN | {"agents/.keep": ""})
    (root / "agents/a.md").symlink_to(tmp_path / "outside/private.md")
    (root / "skills").symlink_to(tmp_path / "outside")
    result = cli(root, "check", "-v")
    assert places(check(root, {})) == [("parse-error", "agents/a.md")]
    assert "mirror" not in result.stdout
    assert "skills" in result.stdout


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (os.mkfifo, "not a regular file"),
        (lambda path: path.write_bytes(b" " * (MAX_FILE_BYTES + 1)), "larger than"),
        (lambda path: path.write_text(LEAKY, "utf-16"), "not UTF-8"),
    ],
)
def test_a_file_that_cannot_be_read_hides_nothing(tmp_path, make, cause):
    write(tmp_path, PLUGIN | {"agents/good.md": LEAKY})
    make(tmp_path / "agents/bad.md")
    bad, good = check(tmp_path, {})
    assert places([bad, good]) == [("parse-error", "agents/bad.md"), ("read-write-egress", "agents/good.md")]
    assert cause in bad.message


@pytest.mark.parametrize("form", ["text", "json", "sarif", "github"])
def test_odd_file_names_stay_text(tmp_path, form):
    write(tmp_path, PLUGIN | {os.fsdecode(b"agents/\x1b[2J\xff\n#.md"): LEAKY})
    result = cli(tmp_path, "check", "--format", form)
    assert result.exit_code == 1
    assert "\x1b" not in result.stdout


@pytest.mark.parametrize(
    ("disguise", "path"),
    [
        ({".claude/pyvenv.cfg": "", ".claude/lib/a": ""}, ".claude/agents/a.md"),
        ({".claude/agents/x/pyvenv.cfg": "", ".claude/agents/x/lib/a": ""}, ".claude/agents/x/a.md"),
        (PLUGIN, "agents/node_modules/a.md"),
    ],
)
def test_agents_cannot_pose_as_dependencies(tmp_path, disguise, path):
    assert places(check(tmp_path, disguise | {path: LEAKY})) == [("read-write-egress", path)]


def test_an_ignore_file_that_is_a_pipe_does_not_stop_the_check(tmp_path):
    write(tmp_path, {".gitignore": ".claude/\n", ".claude/agents/a.md": LEAKY, "docs/a": ""})
    git(tmp_path, "init")
    git(tmp_path, "add", "--force", ".claude")
    os.mkfifo(tmp_path / "docs/.gitignore")
    assert places(check(tmp_path, {})) == [("read-write-egress", ".claude/agents/a.md")]
