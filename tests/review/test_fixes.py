import json
import os
import stat
from pathlib import Path

import pytest

from agentlint.check.analysis import analyse_workspace
from agentlint.config.settings import Config
from agentlint.errors import AgentlintError
from agentlint.model.findings import Edit, Finding, Level
from agentlint.review.fixes import plan_fixes
from agentlint.rule import Rule
from agentlint.workspace.files import Workspace
from tests.review.fixtures import SCOUT, SECRET, SETTINGS, agent, changes, commit, growth, permissions
from tests.support import cli, git, write

MISNAMED = agent(None, extra="# Only looks.\nallowed-tools: Read, Grep  # and no more\n")
DEFAULT_ON = """\
name: clerk
model: claude-haiku-4-5
tools:
  - type: agent_toolset_20260401  # built in
    configs:
      - { name: read, enabled: true }"""
GUARD = {"matcher": "mcp__crm", "hooks": [{"type": "command", "command": "echo No. >&2; exit 2"}]}
FIXES = {
    "allowed-tools": (SCOUT, MISNAMED, ("allowed-tools:", "tools:")),
    "deny": (SETTINGS, permissions(deny=["Write(./é/**)", "Write(./.env)"]), ("Write(", "Edit(")),
    "default": ("clerk/agent.yaml", DEFAULT_ON, ("    configs", "    default_config: {enabled: false}\n    configs")),
    "matcher": (SETTINGS, json.dumps({"hooks": {"PreToolUse": [GUARD]}}), ("mcp__crm", "mcp__crm__.*")),
    "odd name": ('.claude/agents/a "b"\té.md', MISNAMED, ("allowed-tools:", "tools:")),
}
SAVED_AS = {
    "plain": str.encode,
    "BOM and CRLF": lambda text: b"\xef\xbb\xbf" + text.replace("\n", "\r\n").encode(),
}


@pytest.mark.parametrize("saved_as", SAVED_AS)
@pytest.mark.parametrize("name", FIXES)
def test_a_fix_changes_only_its_token_and_the_patch_does_the_same(tmp_path, name, saved_as):
    path, text, replacement = FIXES[name]
    before, after = SAVED_AS[saved_as](text), SAVED_AS[saved_as](text.replace(*replacement))
    root = write(tmp_path / "repo", {path: before})
    file = root / path
    file.chmod(0o750)
    commit(root)

    (tmp_path / "patch").write_bytes(cli(root, "check", "--fix", "--dry-run").stdout_bytes)
    assert file.read_bytes() == before
    git(root, "apply", tmp_path / "patch")
    assert file.read_bytes() == after

    file.write_bytes(before)
    file.chmod(0o750)
    cli(root, "check", "--fix")
    assert (file.read_bytes(), stat.S_IMODE(file.stat().st_mode)) == (after, 0o750)
    assert growth(changes(root)) == []
    assert "Nothing to fix" in cli(root, "check", "--fix").stderr
    assert file.read_bytes() == after
    assert list(file.parent.iterdir()) == [file]


def test_what_a_fix_uncovers_is_fixed_in_the_same_run(tmp_path):
    write(tmp_path, {SCOUT: agent(None, extra="disallowed-tools: bash\n")})
    cli(tmp_path, "check", "--fix")
    assert (tmp_path / SCOUT).read_text() == agent(None, extra="disallowedTools: Bash\n")


def test_a_repair_that_would_start_a_command_is_left_and_the_run_says_so(tmp_path):
    text = json.dumps({"hooks": {"preToolUse": [GUARD | {"matcher": "Bash"}]}})
    result = cli(write(tmp_path, {SETTINGS: text}), "check", "--fix")
    assert "No fix was tried for 1 finding: the change takes a decision, or could widen privilege." in result.stderr
    assert (tmp_path / SETTINGS).read_text() == text


def test_suppressed_findings_and_other_paths_are_left_alone(tmp_path):
    kept = MISNAMED.replace("# Only looks.", "# agentlint: ignore[ineffective-restriction] Read by another tool.")
    files = {SCOUT: MISNAMED, ".claude/agents/kept.md": kept.replace("scout", "kept"), f"app/{SCOUT}": MISNAMED}
    cli(write(tmp_path, files), "check", "--fix", ".claude")
    assert [path for path, text in files.items() if (tmp_path / path).read_text() != text] == [SCOUT]


def test_a_link_is_kept_and_nothing_outside_the_repository_is_written(tmp_path):
    root = write(tmp_path / "repo", {"lib/inside.md": MISNAMED, SETTINGS: "{}"})
    write(tmp_path, {"outside.md": MISNAMED})
    (root / ".claude/agents").mkdir()
    (root / ".claude/agents/inside.md").symlink_to("../../lib/inside.md")
    (root / ".claude/agents/outside.md").symlink_to(tmp_path / "outside.md")
    cli(commit(root), "check", "--fix")
    assert (root / ".claude/agents/inside.md").is_symlink()
    assert "allowed-tools" not in (root / "lib/inside.md").read_text()
    assert (tmp_path / "outside.md").read_text() == MISNAMED


@pytest.mark.parametrize(("between", "in_patch"), [("color: red\n", True), ("", False)])
def test_the_patch_shows_no_secret(tmp_path, between, in_patch):
    root = commit(tmp_path / "repo", {SCOUT: agent(None, extra=f"allowed-tools: Read\n{between}token: {SECRET}\n")})
    result = cli(root, "check", "--dry-run")
    assert SECRET[4:] not in result.output
    assert ("+tools: Read" in result.stdout, "would show a secret" in result.stderr) == (in_patch, not in_patch)
    if in_patch:
        git(root, "apply", write(tmp_path, {"patch": result.stdout_bytes}) / "patch")


def plan_swapping(root, swaps):
    """The plan for a rule that wants each named tool replaced."""

    def check(graph):
        for grant in (grant for each in graph.agents.values() for grant in each.grants if grant.tool in swaps):
            edits = (Edit(grant.at, swaps[grant.tool]),)
            yield Finding(Level.WARNING, "Swap.", grant.at, "", "", (grant.tool,), edits=edits)

    analysis = analyse_workspace(Workspace(root), Config(), [Rule("swap", "", Level.WARNING, (), (), check)])
    return plan_fixes(analysis, analysis.findings)


@pytest.mark.parametrize(("bad", "reason"), [("Bash", "could widen privilege"), ("Grep, Grep", "does not remove")])
def test_a_bad_edit_is_refused_and_the_others_are_made(tmp_path, bad, reason):
    write(tmp_path, {SCOUT: agent("Write, Grep, Glob")})
    plan = plan_swapping(tmp_path, {"Write": "NotebookEdit", "Grep": bad, "Glob": "Read"})
    plan.apply()
    assert (tmp_path / SCOUT).read_text() == agent("NotebookEdit, Grep, Read")
    assert [(finding.identity, reason in why) for finding, why in plan.skipped] == [(("Grep",), True)]


def test_a_file_edited_meanwhile_is_not_overwritten(tmp_path):
    first = ".claude/agents/a.md"
    plan = plan_swapping(write(tmp_path, {first: agent("Grep", "a"), SCOUT: agent("Grep")}), {"Grep": "Read"})
    write(tmp_path, {SCOUT: "mine"})
    with pytest.raises(AgentlintError, match="changed while"):
        plan.apply()
    assert {path.name: path.read_text() for path in (tmp_path / SCOUT).parent.iterdir()} == {
        "a.md": agent("Grep", "a"),
        "scout.md": "mine",
    }


def test_a_failed_write_leaves_the_file_whole(tmp_path, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    write(tmp_path, {SCOUT: MISNAMED})
    monkeypatch.setattr(os, "fsync", full)
    result = cli(tmp_path, "check", "--fix")
    assert (result.exit_code, "No space left" in result.stderr) == (2, True)
    assert [(path.name, path.read_text()) for path in Path(tmp_path, SCOUT).parent.iterdir()] == [
        ("scout.md", MISNAMED)
    ]
