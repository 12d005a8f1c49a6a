"""Three repositories share one installed policy, and every way of running agentlint gives each the same findings."""

import json
import re
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from tests.engine.fixtures import CLERK, PROJECT, SCOUT, SETTINGS, agent
from tests.lsp.session import editing
from tests.review.fixtures import commit
from tests.review.test_action import run_action
from tests.support import cli, write

POLICY = """
    fail-on = "error"
    exclude = ["vendor/"]

    [severity]
    unpinned-dependency = "error"
    ineffective-restriction = "note"
"""
EXTENDS = 'extends = ["package:acme_policy/policy.toml"]\n'
SERVERS = '{"mcpServers": {"pdf": {"command": "npx", "args": ["-y", "@example/pdf-mcp"]}}}'
HARNESS = """
    from claude_agent_sdk import ClaudeAgentOptions

    options = ClaudeAgentOptions(max_turns=5, tools=["Read"], permission_mode="bypassPermissions")
"""
REPOSITORIES = {
    "servers": (
        {"agentlint.toml": EXTENDS, ".mcp.json": SERVERS, "vendor/.mcp.json": SERVERS},
        {("error", "unpinned-dependency", ".mcp.json", 1)},
    ),
    "agents": (
        {
            "agentlint.toml": f'{EXTENDS}baseline = "known.json"',
            SCOUT: agent("scout"),
            SETTINGS: '{"permissions": {"deny": ["bash"]}}',
        },
        {("warning", "read-write-egress", SCOUT, 4)},
    ),
    "code": (
        {"pyproject.toml": f'[tool.agentlint]\n{EXTENDS}fail-on = "warning"', "harness.py": HARNESS},
        {("warning", "permission-bypass", "harness.py", 3)},
    ),
}


def through_pre_commit(root):
    """The published hook, in this environment: building one of its own is tested apart."""
    [hook] = yaml.safe_load((PROJECT / ".pre-commit-hooks.yaml").read_text())
    hook |= {"language": "system", "entry": f"{Path(sys.executable).parent}/{hook['entry']}", "verbose": True}
    settings = write(root.parent, {"hooks.yaml": json.dumps({"repos": [{"repo": "local", "hooks": [hook]}]})})
    command = [sys.executable, "-m", "pre_commit", "run", "--all-files", "--config", settings / "hooks.yaml"]
    done = subprocess.run(command, cwd=root, capture_output=True, text=True)
    found = re.findall(r"(?ms)^(error|warning|note)\[([\w-]+)\].*?--> (\S+?):(\d+):", done.stdout)
    return done.returncode, {(level, rule, path, int(line)) for level, rule, path, line in found}


def through_the_action(root):
    job = run_action(root)
    [sarif] = (root.parent / "runner").rglob("*.sarif")
    results = json.loads(sarif.read_text())["runs"][0]["results"]
    places = [(each, each["locations"][0]["physicalLocation"]) for each in results]
    return job.status, {
        (each.get("level", "warning"), each["ruleId"], at["artifactLocation"]["uri"], at["region"]["startLine"])
        for each, at in places
    }


async def through_the_editor(root):
    async with editing(root) as session:
        await session.hover(root / "README.md")
        published = session.client.diagnostics
    levels = {1: "error", 2: "warning", 3: "note"}
    return {
        (levels[each.severity], each.code, uri.removeprefix(f"{root.as_uri()}/"), each.range.start.line + 1)
        for uri in published
        for each in published[uri]
    }


@pytest.mark.asyncio
@pytest.mark.parametrize(("name", "status"), [("servers", 1), ("agents", 0), ("code", 1)])
async def test_pre_commit_the_action_and_the_editor_agree_with_no_flags(tmp_path, monkeypatch, name, status):
    site = write(tmp_path / "site", {"acme_policy/__init__.py": "", "acme_policy/policy.toml": POLICY})
    monkeypatch.setenv("PYTHONPATH", str(site))
    monkeypatch.setenv("PRE_COMMIT_HOME", str(tmp_path / "cache"))
    files, expected = REPOSITORIES[name]
    root = tmp_path / name
    if name == "agents":
        cli(write(root, {CLERK: agent("clerk")}), "check", "--write-baseline", "known.json")
    commit(root, files)
    assert through_pre_commit(root) == through_the_action(root) == (status, expected)
    assert await through_the_editor(root) == expected
