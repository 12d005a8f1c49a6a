"""Each JSON document keeps the keys of 0.1.0, with their types, and a rule pack written for it gives the same findings.

The documents are what 0.1.0 printed for the commands below. Never write them again with newer code.
"""

import json
import os
import subprocess
import sys
from collections import defaultdict
from pathlib import Path

import pytest
import yaml

from tests.support import cli, git, write

VERSION1 = Path(__file__).parents[2] / "testdata" / "version1"
COMMANDS = {
    "check": "check --min-severity note",
    "graph": "graph",
    "diff": "diff HEAD",
    "verify-output": "verify-output reply.json --agent news/extractor.yaml --sources sources",
}
PACK_COMMAND = "check --select old-pack-writer"
NAMED_BY_DATA = {"$.summary.files"}


def build(root):
    states = yaml.safe_load((VERSION1 / "documents" / "files.yaml").read_text())
    write(root, states["committed"])
    for command in ("init", "add .", "commit -m first"):
        git(root, *command.split())
    return write(root, states["edited"])


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    return build(tmp_path_factory.mktemp("documents"))


def released(name):
    return json.loads((VERSION1 / "documents" / f"{name}.json").read_text())


def values(value, path="$"):
    """Every value in a document, with its path. The items of a list share one."""
    yield path, value
    if isinstance(value, dict):
        for key, item in value.items():
            yield from values(item, f"{path}.{'*' if path in NAMED_BY_DATA else key}")
    elif isinstance(value, list):
        for item in value:
            yield from values(item, f"{path}[]")


def types(document):
    found = defaultdict(set)
    for path, value in values(document):
        found[path].add(type(value))
    return found


@pytest.mark.parametrize("name", COMMANDS)
def test_every_released_key_is_there_with_its_type(root, name):
    old, new = released(name), json.loads(cli(root, *COMMANDS[name].split(), "--format", "json").stdout)
    assert new["version"] == old["version"]
    today = types(new)
    assert {path: today[path] for path, kinds in types(old).items() if not set() < today[path] <= kinds} == {}
    keys = {path: value.keys() for path, value in values(old) if isinstance(value, dict) and path not in NAMED_BY_DATA}
    lacking = [(path, keys[path] - each.keys()) for path, each in values(new) if path in keys and each is not None]
    assert [each for each in lacking if each[1]] == []


def test_a_released_rule_pack_gives_the_same_findings(root):
    command = [sys.executable, "-m", "agentlint", *PACK_COMMAND.split(), "--format", "json"]
    environment = os.environ | {"PYTHONPATH": str(VERSION1 / "pack"), "PYTHONDONTWRITEBYTECODE": "1"}
    result = subprocess.run(command, cwd=root, env=environment, capture_output=True, text=True)
    assert result.returncode == 1, result.stderr
    (old,), (new,) = released("pack")["findings"], json.loads(result.stdout)["findings"]
    assert {key: new[key] for key in old} == old
