"""0.1.0 named these findings by their sentences. Its baseline must excuse them, however they are worded now.

`traps-baseline.json` is what 0.1.0 wrote for `traps.yaml` with `check --min-severity note --write-baseline`, and
`traps-lines.json` holds the rule, path and line of each of its findings. Never write them again with newer code.
"""

import json
from pathlib import Path

import pytest
import yaml

from agentlint.engine.baseline import Baseline
from tests.support import cli, write

VERSION1 = Path(__file__).parents[2] / "testdata" / "version1"
BASELINE = VERSION1 / "traps-baseline.json"
RELEASED = {tuple(each) for each in json.loads((VERSION1 / "traps-lines.json").read_text())}
RULES = ("ineffective-restriction", "invalid-config", "permission-bypass")


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    files = yaml.safe_load((VERSION1 / "traps.yaml").read_text())
    return write(tmp_path_factory.mktemp("traps"), {path: text.encode() for path, text in files.items()})


def report(root, *arguments):
    return json.loads(cli(root, "check", "--format", "json", "--min-severity", "note", *arguments).stdout)


@pytest.fixture(scope="module")
def excused(root):
    return report(root, "--baseline", BASELINE)


def lines(document):
    return {(each["rule"], each["location"]["path"], each["location"]["line"]) for each in document["findings"]}


def test_the_baseline_is_read_whole():
    assert len(Baseline.read(BASELINE).entries) == len(json.loads(BASELINE.read_text())["findings"])


@pytest.mark.parametrize("rule", RULES)
def test_what_was_excused_is_still_excused(excused, rule):
    assert sorted(each for each in lines(excused) & RELEASED if each[0] == rule) == []


def test_no_finding_has_moved_and_lost_its_entry(excused):
    stale = [each for each in excused["notices"] if each["kind"] == "stale-baseline-entry"]
    lost = {(rule, each["location"]["path"]) for each in stale for rule in RULES if f"`{rule}`" in each["message"]}
    assert sorted(lost & {each[:2] for each in lines(excused)}) == []


@pytest.mark.parametrize("rule", RULES)
def test_the_traps_are_still_found_without_the_baseline(root, rule):
    """Otherwise the tests above would pass on silence. A few verdicts may be corrected."""
    released = {path for name, path, _ in RELEASED if name == rule}
    found = {path for _, path, _ in lines(report(root, "--select", rule))}
    assert len(released - found) <= len(released) // 5, sorted(released - found)


def test_an_entry_does_not_excuse_another_trap_in_its_file(tmp_path):
    path = "dead-rules/.claude/settings.json"
    text = yaml.safe_load((VERSION1 / "traps.yaml").read_text())[path]
    write(tmp_path, {path: text.replace("Write(.env)", "Write(.npmrc)")})
    assert lines(report(tmp_path, "--baseline", BASELINE, "--select", RULES[0])) == {(RULES[0], path, 3)}
