"""Reading a revision changes nothing and runs nothing."""

import subprocess

import pytest

from agentlint.syntax.limits import MAX_FILE_BYTES
from agentlint.workspace.files import Workspace
from agentlint.workspace.revision import Revision
from tests.review.fixtures import SCOUT, agent, changes, changing, commit, growth
from tests.support import cli, git, write


def plumb(root, *arguments, stdin):
    return subprocess.run(["git", *arguments], cwd=root, input=stdin, check=True, capture_output=True).stdout.strip()


def raw_tree(root, *entries):
    """A tree object as given, which git itself would refuse to make."""
    body = b""
    for mode, name, content in entries:
        id = content if mode == "40000" else plumb(root, "hash-object", "-w", "--stdin", stdin=content).decode()
        body += f"{mode} {name}\0".encode() + bytes.fromhex(id)
    return plumb(root, "hash-object", "-w", "-t", "tree", "--literally", "--stdin", stdin=body).decode()


def everything(root):
    return {path: (path.stat().st_mtime_ns, path.read_bytes()) for path in root.rglob("*") if path.is_file()}


def test_the_work_tree_and_the_git_directory_are_left_alone(tmp_path):
    commit(tmp_path, {SCOUT: agent("Read")})
    write(tmp_path, {SCOUT: agent("Read, Edit")})
    git(tmp_path, "add", "--all")
    write(tmp_path, {SCOUT: agent("Read, Write"), "untracked.txt": "x"})
    before = everything(tmp_path)
    assert growth(changes(tmp_path)) == ["scout can now change files or outside state through `Write`"]
    assert everything(tmp_path) == before


def test_no_command_from_the_git_config_runs_and_no_attribute_hides_a_file(tmp_path):
    root, marker = tmp_path / "repo", tmp_path / "ran"
    commit(root, {SCOUT: agent("Read"), ".gitattributes": "* filter=x diff=x export-ignore\n"})
    for key in ("filter.x.smudge", "filter.x.clean", "diff.x.textconv", "core.fsmonitor", "core.pager"):
        git(root, "config", key, f"touch {marker}")
    assert changes(root) == []
    assert not marker.exists()


def test_hostile_tree_entries_lead_nowhere(tmp_path):
    root, outside = commit(tmp_path / "repo"), write(tmp_path / "outside", {"private": "x"})
    inner = raw_tree(root, ("100644", "planted", b"x"), ("120000", "link", b"x"))
    tree = raw_tree(
        root,
        ("40000", "..", raw_tree(root, ("40000", "..", inner))),
        ("40000", ".GIT", inner),
        ("100644", f"{outside}/absolute", b"x"),
        ("120000", "door", bytes(outside)),
        ("40000", "door", inner),
        ("120000", "loop", b"loop"),
        ("120000", "up", b"../outside/private"),
    )
    revision = Revision(root, tree)
    assert set(revision.missing) >= {"../../planted", ".GIT/planted", f"{outside}/absolute"}
    assert [revision.resolve(path) for path in ("door/private", "loop", "up")] == [None] * 3
    assert Workspace(revision).files == ["door", "loop", "up"]


def test_links_and_oversized_files_read_the_same_on_both_sides(tmp_path):
    write(tmp_path, {"lib/a.md": agent("Bash", "a"), "lib/b.md": agent("Bash", "b")})
    write(tmp_path, {SCOUT: agent("Bash") + "x" * MAX_FILE_BYTES})
    (tmp_path / ".claude/agents/a.md").symlink_to("../../lib/a.md")
    (tmp_path / ".claude/agents/b.md").symlink_to(tmp_path / "lib/b.md")
    assert changing(tmp_path, {}, {}) == []
    assert growth(changing(tmp_path, {}, {"lib/a.md": agent("Bash, WebFetch", "a")}))


def test_a_submodule_is_compared_at_its_recorded_commit(tmp_path):
    commit(tmp_path)
    commit(tmp_path / "vendor", {SCOUT: agent("Read")})
    assert changing(tmp_path, {}, {}) == []
    commit(tmp_path / "vendor", {SCOUT: agent("Read, Write")})
    assert growth(changes(tmp_path)) == ["scout can now change files or outside state through `Write`"]


@pytest.mark.parametrize("revision", ["nowhere", "", "--output=x", "HEAD~9", "main..HEAD", "^HEAD", f"HEAD:{SCOUT}"])
def test_an_unknown_revision_exits_with_2(tmp_path, revision):
    result = cli(commit(tmp_path, {SCOUT: agent("Read")}), "diff", "--", revision)
    assert (result.exit_code, result.stdout) == (2, "")
    assert "unknown revision" in result.stderr


def test_outside_git_exits_with_2(tmp_path):
    result = cli(tmp_path, "diff", "HEAD")
    assert result.exit_code == 2
    assert "not in a git repository" in result.stderr
