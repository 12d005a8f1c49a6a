"""The scoring of benchmarks/recall.py, on a made-up repository."""

import sys
from pathlib import Path

import pytest
import yaml

from benchmarks import recall
from tests.support import git, write

AGENT = """
    import subprocess

    from agents import Agent, function_tool


    @function_tool
    def count_lines(name: str) -> str:
        {body}


    agent = Agent(name="counter", tools=[count_lines])
"""
UNSAFE = AGENT.format(body='return subprocess.check_output(f"wc -l {name}", shell=True, text=True)')
SAFE = AGENT.format(body="return str(len(name))")


@pytest.fixture
def rows(tmp_path):
    """A row for a commit that leaves the defect in, and one for the commit that removes it."""
    clone = tmp_path / "acme" / "counter"
    clone.mkdir(parents=True)
    git(clone, "init")
    (clone / "link").symlink_to("app/agent.py")
    commits = []
    for files in ({"app/agent.py": UNSAFE}, {"notes.txt": "unrelated"}, {"app/agent.py": SAFE}):
        git(write(clone, files), "add", ".")
        git(clone, "commit", "-m", "change")
        commits.append(git(clone, "rev-parse", "HEAD").strip())
    function = {"path": "app/agent.py", "name": "count_lines", "parent": [6, 8], "fixed": [6, 8]}
    row = {"repository": "acme/counter", "language": "python", "split": "tune", "kind": "shell", "fix": "removes"}
    return [row | {"commit": commit, "functions": [function]} for commit in commits[1:]]


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    def run(rows, *more):
        table = write(tmp_path, {"table.yaml": yaml.safe_dump(rows)}) / "table.yaml"
        arguments = [str(tmp_path), "--language=python", "--split=tune", f"--table={table}", *more]
        monkeypatch.setattr(sys, "argv", ["recall.py", *arguments])
        recall.main()
        return capsys.readouterr().out.splitlines()

    return run


def test_only_a_real_fix_clears_a_finding(rows, run):
    lines = run([rows[0], rows[1] | {"folder": "app"}, rows[1] | {"split": "held-out"}])
    assert lines[0].endswith("found   NOT CLEARED")
    assert lines[1].endswith("found   cleared")
    assert lines[3:] == ["Found 2 of 2 (100%).", "Cleared 1 of the 2 found whose fix removes the flow."]


def test_a_check_that_runs_out_of_time_is_a_miss(rows, run):
    lines = run(rows[:1], "--timeout=0.001")
    assert lines[0].endswith("MISSED")
    assert "Found 0 of 1 (0%)." in lines
    assert lines[-1] == "A check failed on 1 of 1."


@pytest.mark.parametrize("change", [{"repository": "acme/absent"}, {"commit": "1" * 40}])
def test_missing_data_stops_the_run_before_any_check(rows, run, capsys, change):
    with pytest.raises(SystemExit, match="2"):
        run([rows[0], rows[1] | change])
    assert capsys.readouterr().out == ""


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        ({}, True),
        ({"level": "note"}, False),
        ({"rule": "hardcoded-secret"}, False),
        ({"location": {"path": "b.py", "line": 12}}, False),
        ({"location": {"path": "a.py", "line": 13}}, False),
        ({"location": {"path": "b.py", "line": 1}, "flow": [{"path": "a.py", "line": 10}]}, True),
    ],
)
def test_which_findings_count(change, expected):
    row = {"functions": [{"path": "a.py", "parent": [10, 12], "fixed": [20, 30]}]}
    finding = {"rule": "shell-injection", "level": "error", "location": {"path": "a.py", "line": 12}, "flow": []}
    assert recall.counts(finding | change, row, "parent") is expected
    assert not recall.counts(finding | change, row, "fixed")


def test_the_table_keeps_each_repository_on_one_side():
    table = yaml.safe_load(Path(recall.__file__).with_suffix(".yaml").read_bytes())
    for repository in {row["repository"] for row in table}:
        splits = [row["split"] for row in table if row["repository"] == repository]
        assert len(splits) <= 3
        assert len(set(splits)) == 1
