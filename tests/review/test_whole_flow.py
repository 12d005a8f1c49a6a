"""A team adopts agentlint with a baseline, and then someone lets a reader write."""

import json
import os
import re
import shutil
import subprocess
import sys
import tarfile
from pathlib import Path

import pytest
import yaml

from tests.review.fixtures import HELPDESK, PROJECT, commit
from tests.support import cli, git, write

LEGAL = Path(os.environ.get("AGENTLINT_CORPUS", PROJECT.parent / "shared/corpus")) / "claude-for-legal.tar.gz"


def helpdesk(root):
    shutil.copytree(HELPDESK, root)
    return root, root / "triage/subagents/ticket-reader.yaml"


def claude_for_legal(root):
    if not LEGAL.exists():
        pytest.skip("set AGENTLINT_CORPUS to a folder that holds claude-for-legal.tar.gz")
    with tarfile.open(LEGAL) as archive:
        archive.extractall(root, filter="data")
    cookbooks = next(root.rglob("managed-agent-cookbooks"))
    return cookbooks.parent, cookbooks / "docket-watcher/subagents/docket-reader.yaml"


def install_hook(root):
    """The published hook, run from the environment under test instead of a new one."""
    (hook,) = yaml.safe_load((PROJECT / ".pre-commit-hooks.yaml").read_text())
    hook |= {"language": "system", "args": ["--baseline", "agentlint-baseline.json"]}
    write(root, {".pre-commit-config.yaml": yaml.safe_dump({"repos": [{"repo": "local", "hooks": [hook]}]})})
    subprocess.run(["pre-commit", "install"], cwd=root, check=True)


@pytest.mark.parametrize("unpack", [helpdesk, claude_for_legal])
def test_adopt_commit_widen_and_be_refused(tmp_path, monkeypatch, unpack):
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    monkeypatch.setenv("PRE_COMMIT_HOME", str(tmp_path / "cache"))
    root, reader = unpack(tmp_path / "repo")
    name = yaml.safe_load(reader.read_text())["name"]
    commit(root)
    assert cli(root, "check").exit_code == 1

    assert cli(root, "check", "--write-baseline", "agentlint-baseline.json").exit_code == 0
    install_hook(root)
    reader.write_text("# Every line moves down.\n" + reader.read_text())
    commit(root)
    assert cli(root, "diff", "HEAD~").exit_code == 0

    reader.write_text(re.sub(r"( +)configs:\n", r"\g<0>\1  - { name: write, enabled: true }\n", reader.read_text()))
    with pytest.raises(subprocess.CalledProcessError) as refusal:
        commit(root)
    assert "reader-can-write" in refusal.value.stderr
    assert name in refusal.value.stderr
    assert git(root, "rev-list", "--count", "HEAD") == "2\n"

    result = cli(root, "diff", "HEAD")
    assert result.exit_code == 1
    assert f"+ {name}: can now change files or outside state through `write`" in result.stdout
    first = json.loads(cli(root, "diff", "HEAD", "--format", "json").stdout)["changes"]
    assert [each["capabilities"] for each in first if each["kind"] == "capability"] == [["write"]]
