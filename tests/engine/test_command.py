import json
import os
import pty
import subprocess
import sys
import time

import pytest

from agentlint.cli import _output
from agentlint.engine.packs import load_rules
from tests.engine.fixtures import CLERK, COMMAND, SCOUT, agent, notices, places, report
from tests.support import cli, git, write

FORMATS = ["text", "json", "sarif", "github"]
FOUND = [("read-write-egress", SCOUT)]


@pytest.fixture
def root(tmp_path):
    return write(tmp_path, {SCOUT: agent("scout"), CLERK: agent("clerk", "Read"), "README.md": "Hello\n"})


@pytest.mark.parametrize("form", FORMATS)
def test_every_format_fails_on_a_finding_and_names_it(root, form):
    result = cli(root, "check", "--format", form)
    assert (result.exit_code, result.stderr) == (1, "")
    assert "read-write-egress" in result.stdout
    assert SCOUT in result.stdout


@pytest.mark.parametrize("form", FORMATS)
def test_nothing_to_check_is_said_and_is_status_3(tmp_path, form):
    result = cli(tmp_path, "check", "--format", form)
    assert result.exit_code == 3
    assert result.stdout
    assert "nothing was checked" in result.output
    assert cli(tmp_path, "check", "--format", form, "--allow-empty").exit_code == 0


@pytest.mark.parametrize(
    ("options", "status", "shown"),
    [
        ("--fail-on error", 0, FOUND),
        ("--fail-on never", 0, FOUND),
        ("--min-severity error", 1, []),
        ("--min-severity error --fail-on error", 0, []),
        ("--ignore read-write-egress", 0, []),
        ("--select cycle,parse-error", 0, []),
        ("--select cycle --select read-write-egress", 1, FOUND),
        ("--exclude scout.md", 0, []),
        (CLERK, 0, []),
        (SCOUT, 1, FOUND),
        (".claude", 1, FOUND),
        ("README.md", 3, []),
    ],
)
def test_options_decide_what_is_shown_and_what_fails(root, options, status, shown):
    document = report(root, *options.split())
    assert (document["status"], places(document)) == (status, shown)


def test_failing_on_hidden_findings_is_explained(root):
    assert "--fail-on error" in cli(root, "check", "--min-severity", "error").stderr


def test_notes_are_counted_until_they_can_fail(tmp_path):
    write(tmp_path, {SCOUT: "---\nname: scout\ndescription: Helps.\n---\n"})
    quiet, strict = report(tmp_path), report(tmp_path, "--fail-on", "note")
    assert (quiet["status"], strict["status"]) == (0, 1)
    assert quiet["summary"]["hidden"]["note"] == len(strict["findings"]) > 0
    assert "1 of 1 agent holds a shell or every tool" in cli(tmp_path, "check").stdout


def test_the_summary_follows_the_paths(root):
    assert (report(root)["summary"]["agents"], report(root, CLERK)["summary"]["files"]) == (2, {"agent": 1})


def test_paths_are_relative_to_the_git_root(root):
    git(root, "init", "-q")
    assert places(report(root / ".claude" / "agents", "scout.md")) == FOUND


def test_a_file_behind_a_link_is_reported_once_under_either_name(root):
    git(root, "init", "-q")
    (root / "app" / ".claude").mkdir(parents=True)
    (root / "app" / ".claude" / "agents").symlink_to("../../.claude/agents")
    assert places(report(root)) == places(report(root, "app")) == FOUND


def test_a_folder_that_was_not_read_is_mentioned_once(tmp_path):
    root = write(tmp_path / "repo", {CLERK: agent("clerk", "Read")})
    (root / "away").symlink_to(write(tmp_path / "away", {"a.md": ""}))
    assert notices(report(root)) == [("not-analysed", "away", 1)]


def test_a_broken_file_is_mentioned_even_when_its_rule_is_off(root):
    write(root, {".claude/settings.json": "{"})
    assert notices(report(root)) == []
    assert notices(report(root, "--select", "cycle")) == [("not-analysed", ".claude/settings.json", 1)]
    assert "1 place not checked" in cli(root, "check", "--select", "cycle").stdout
    assert "settings.json" in cli(root, "check", "--select", "cycle", "-v").stdout


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        (["check", "--select", "cycel"], "did you mean `cycle`"),
        (["check", "--ignore", "parse_error"], "did you mean `parse-error`"),
        (["check", "--select", ""], "names no rule"),
        (["check", "--select", "cycle", "--ignore", "cycle"], "no rule is left"),
        (["check", "absent"], "absent does not exist"),
        (["check", "--output", "absent/report.txt"], "cannot write absent/report.txt"),
        (["check", "--dry-run", "--format", "json"], "needs --output"),
        (["check", "--write-baseline", "a.json", "--output", "./a.json"], "would overwrite the baseline"),
        (["explain", "cycel"], "did you mean `cycle`"),
    ],
)
def test_bad_usage_is_status_2(root, arguments, complaint):
    result = cli(root, *arguments)
    assert (result.exit_code, result.stdout) == (2, "")
    assert complaint in result.stderr


def test_output_goes_to_the_file_and_the_verdict_to_standard_error(root):
    result = cli(root, "check", "--format", "json", "--output", "out.json")
    assert (result.exit_code, result.stdout) == (1, "")
    assert "1 warning" in result.stderr
    assert places(json.loads((root / "out.json").read_text())) == FOUND


def test_dry_run_prints_the_patch_that_fix_applies(tmp_path):
    before = "---\nname: scout\ndescription: Helps.\nallowed-tools: Read\n---\n"
    write(tmp_path, {SCOUT: before})
    preview = cli(tmp_path, "check", "--dry-run")
    assert (preview.exit_code, (tmp_path / SCOUT).read_text()) == (1, before)
    assert "\n+tools: Read\n" in preview.stdout

    assert cli(tmp_path, "check", "--fix").exit_code == 0
    assert (tmp_path / SCOUT).read_text() == before.replace("allowed-", "")
    assert "Nothing to fix" in cli(tmp_path, "check", "--fix").stderr


def test_explain_lists_the_rules_and_prints_a_page(tmp_path):
    listing = cli(tmp_path, "explain").stdout
    assert [line.split()[0] for line in listing.splitlines() if line[0] != " "] == list(load_rules())
    page = cli(tmp_path, "explain", "read-write-egress").stdout
    assert all(part in page for part in ("# read-write-egress", "## Before", "## After", "ASI0", "CWE-"))


def test_a_closed_pipe_keeps_the_status_and_is_silent(root):
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([*COMMAND, "check", "--fail-on=never"], cwd=root, stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (0, b"")


def test_a_narrow_encoding_gets_escapes(tmp_path):
    write(tmp_path, {SCOUT: agent("scout", after=" # 偵察")})
    done = subprocess.run(
        [*COMMAND, "check"], cwd=tmp_path, capture_output=True, env=os.environ | {"PYTHONIOENCODING": "latin-1"}
    )
    assert (done.returncode, done.stderr) == (1, b"")
    assert rb"\u5075\u5bdf" in done.stdout


@pytest.fixture
def terminal(monkeypatch):
    """A terminal to write to, and a function that gives what it has received."""
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.delenv("NO_COLOR", raising=False)
    screen, device = pty.openpty()
    with os.fdopen(device, "w") as stream:

        def received():
            print("$", end="", file=stream, flush=True)
            text = ""
            while "$" not in text:
                text += os.read(screen, 4096).decode()
            return text.replace("$", "")

        yield stream, received
    os.close(screen)


def test_colour_reaches_only_a_terminal_that_wants_it(root, terminal, monkeypatch):
    assert "\x1b" not in cli(root, "check").stdout
    stream, received = terminal
    monkeypatch.setattr(sys, "stdout", stream)
    _output.emit("\x1b[31mred\x1b[0m")
    assert received() == "\x1b[31mred\x1b[0m"
    monkeypatch.setenv("NO_COLOR", "1")
    _output.emit("\x1b[31mred\x1b[0m")
    assert received() == "red"


def test_progress_shows_only_after_a_wait_and_is_erased(terminal, monkeypatch):
    stream, received = terminal
    monkeypatch.setattr(sys, "stderr", stream)
    with _output.progress() as step:
        step("quick")
    assert received() == ""

    monkeypatch.setattr(_output, "_QUIET_SECONDS", 0.01)
    with _output.progress() as step:
        step("slow")
        shown, deadline = "", time.monotonic() + 30
        while "slow" not in shown and time.monotonic() < deadline:
            shown += received()
    assert "slow" in shown
    assert received().endswith("\r\x1b[K")


@pytest.mark.parametrize("form", ["text", "github", "json", "sarif"])
def test_an_empty_check_says_so_once(tmp_path, form):
    result = cli(tmp_path, "check", "--format", form)
    assert (result.stderr if form in ("json", "sarif") else result.output).count("nothing was checked") == 1
