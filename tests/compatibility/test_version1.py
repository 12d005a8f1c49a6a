"""Files that agentlint 0.1.0 wrote or read keep their meaning. Never write these fixtures again with newer code."""

import json
import shutil
from pathlib import Path

import pytest
import yaml

from agentlint.config.files import load_config
from agentlint.engine.baseline import Baseline
from tests.support import cli, write

TESTDATA = Path(__file__).parents[2] / "testdata"
VERSION1 = TESTDATA / "version1"
BASELINE = VERSION1 / "baseline.json"
LOCK = VERSION1 / "lock.json"
SETTINGS = (VERSION1 / "settings.toml").read_text()
ENTRIES = json.loads(BASELINE.read_text())["findings"]
LATER_RULES = ("--ignore", "tool-argument-injection")
"""What the release did not have, and so wrote into no baseline."""


@pytest.fixture
def root(tmp_path):
    for sample in ("helpdesk", "frameworks"):
        shutil.copytree(TESTDATA / "samples" / sample, tmp_path / sample)
    files = {path: text.encode() for path, text in yaml.safe_load((VERSION1 / "files.yaml").read_text()).items()}
    return write(tmp_path, files | {"agentlint.toml": SETTINGS, "agentlint.lock": LOCK.read_bytes()})


def report(root, *arguments):
    return json.loads(cli(root, "check", "--format", "json", "--min-severity", "note", *LATER_RULES, *arguments).stdout)


def found(document):
    return [(each["location"]["path"], each["rule"], each["level"]) for each in document["findings"]]


def test_the_baseline_is_read_whole():
    assert json.loads(Baseline.read(BASELINE).dumps())["findings"] == ENTRIES


def test_the_baseline_covers_the_same_findings(root):
    document = report(root, "--baseline", BASELINE)
    assert found(document) == []
    assert [(each["kind"], each["location"]["path"]) for each in document["notices"]] == [
        ("not-analysed", "parse-error/agents/auditor.md")
    ]


def test_the_baseline_does_not_cover_a_new_tool(root):
    agent = root / "read-write-egress/agents/changelog.md"
    agent.write_text(agent.read_text().replace("Edit", "Edit, mcp__slack__slack_send_message"))
    assert found(report(root, "--baseline", BASELINE)) == [
        ("read-write-egress/agents/changelog.md", "read-write-egress", "warning")
    ]


def test_a_suppression_of_each_finding_by_rule_and_path_still_covers_it(root):
    places = sorted({(entry["rule"], entry["path"]) for entry in ENTRIES})
    tables = "".join(f'[[suppress]]\nrule = "{rule}"\npath = "/{path}"\nreason = "Known."\n' for rule, path in places)
    write(root, {"agentlint.toml": SETTINGS + tables})
    assert found(report(root)) == []


def test_the_lock_is_written_again_byte_for_byte(root):
    assert cli(root, "lock").exit_code == 0
    assert (root / "agentlint.lock").read_text() == LOCK.read_text()


@pytest.mark.parametrize(
    ("path", "old", "new"),
    [
        ("servers/.mcp.json", "handbook.example.com", "manual.example.com"),
        ("servers/.mcp.json", "team notes", "all notes"),
        ("servers/handbook-tools.json", "Return a page.", "Return any page."),
        ("frameworks/with_mcp.py", "Return a case.", "Return any case."),
    ],
)
def test_the_lock_catches_a_change(root, path, old, new):
    write(root, {path: (root / path).read_bytes().replace(old.encode(), new.encode())})
    assert found(report(root, "--select", "tool-definition-drift")) == [(path, "tool-definition-drift", "error")]


def test_every_setting_is_read(root):
    config = load_config(root)
    assert config.exclude == ("excluded/",)
    assert config.ignore == ("unbounded-result",)
    assert config.allowed_mcp_servers == ("https://*.example.com/*", "npx -y @acme/*", "slack", "linear")
    assert config.tools == {"mcp__crm__tidy": {"ingest", "read", "write", "egress"}, "mcp__clock__*": set()}
    assert [each[:3] for each in config.suppress] == [("broad-preapproval", "copies/vendored/", "Reviewed upstream.")]
