"""Small repositories for the tests of diff, graph, fixes and the action."""

import json
from pathlib import Path

import yaml

from agentlint.check.analysis import build_graph
from agentlint.config.settings import Config
from agentlint.engine.packs import load_rules
from agentlint.engine.run import run_rules
from agentlint.review.changes import Effect
from agentlint.review.diff import compare
from agentlint.review.sides import Side
from agentlint.workspace.files import Workspace
from agentlint.workspace.storage import Disk, Overlay
from tests.support import cli, git, write

PROJECT = Path(__file__).parents[2]
HELPDESK = PROJECT / "testdata/samples/helpdesk"
SCOUT = ".claude/agents/scout.md"
SETTINGS = ".claude/settings.json"
SECRET = "ghp_" + "k3Vd9QzL7mXa2RbT5nWc8YeH1uJf4PsG6oDi"


def agent(tools, name="scout", extra=""):
    line = "" if tools is None else f"tools: {tools}\n"
    return f"---\nname: {json.dumps(name)}\ndescription: Looks around.\n{line}{extra}---\nYou look around.\n"


def permissions(**rules):
    return json.dumps({"permissions": rules}, indent=2) + "\n"


def managed(name, *tools, **fields):
    configs = [{"enabled": True} | (tool if isinstance(tool, dict) else {"name": tool}) for tool in tools]
    toolset = {"type": "agent_toolset_20260401", "default_config": {"enabled": False}, "configs": configs}
    return yaml.safe_dump({"name": name, "model": "claude-haiku-4-5", "tools": [toolset]} | fields)


def pipeline(**leaves):
    roster = [{"manifest": f"./subagents/{name}.yaml"} for name in leaves]
    files = {f"desk/subagents/{name}.yaml": text for name, text in leaves.items()}
    return files | {"desk/agent.yaml": managed("desk", callable_agents=roster)}


def commit(root, files=None):
    root.mkdir(exist_ok=True)
    if not (root / ".git").exists():
        git(root, "init", "-q", "-b", "main")
    write(root, files or {})
    git(root, "add", "--all")
    git(root, "commit", "-q", "--allow-empty", "-m", "Change")
    return root


def changes(root, *arguments):
    """The diff with HEAD as (effect, kind, subject, message), having checked the exit status against it."""
    result = cli(root, "diff", "HEAD", *arguments, "--format", "json")
    report = json.loads(result.stdout)
    assert result.exit_code == report["grew"] == any(each["effect"] == "grew" for each in report["changes"])
    return [(each["effect"], each["kind"], each["subject"], each["message"]) for each in report["changes"]]


def changing(root, before, after):
    """The changes from one set of files to the same with `after` laid over it. None deletes a file."""
    commit(root, before)
    for path in (path for path, text in after.items() if text is None):
        (root / path).unlink()
    write(root, {path: text for path, text in after.items() if text is not None})
    return changes(root)


def growth(found):
    return [f"{subject} {message}" for effect, _, subject, message in found if effect == "grew"]


def side(files):
    """An analysed repository that is only in memory."""
    contents = {path: (text if isinstance(text, str) else json.dumps(text)).encode() for path, text in files.items()}
    workspace = Workspace(Overlay(Disk(PROJECT / "no-such-folder"), contents))
    return Side(workspace, build_graph(workspace, Config()))


def verdict(before, after):
    """What `diff` says of two sets of files: "grew", "shrank", "neutral" or "", the gravest first."""
    old, new = (each if isinstance(each, Side) else side(each) for each in (before, after))
    found = compare(old, new, *(run_rules(each.graph, load_rules().values()) for each in (old, new)))
    return next((effect for effect in Effect if any(change.effect is effect for change in found)), "")
