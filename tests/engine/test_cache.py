"""The cache changes how long a check takes, and nothing else."""

import json
import shutil
from pathlib import Path

import pytest

from agentlint.code import analysis
from agentlint.code.python import lower
from agentlint.workspace import cache
from tests.support import cli, write

SAMPLES = Path(__file__).parents[2] / "testdata/samples/frameworks"
TOKEN, PASSWORD = "ghp_" + "Zq81xKw0" * 4 + "abcd", "plum7tree"
HOOK = {"hooks": {"PostToolUse": [{"hooks": [{"type": "command", "command": "python3 fmt.py"}]}]}}
FILES = {
    "model.py": f"""
        import anthropic
        from claude_agent_sdk import ClaudeAgentOptions
        PASSWORD = "{PASSWORD}"
        server = {{"command": "db", "args": [f"db://me:{{PASSWORD}}@host"], "env": {{"GITHUB_TOKEN": "{TOKEN}"}}}}
        ClaudeAgentOptions(system_prompt="Log in with\\n{PASSWORD}.", mcp_servers={{"db": server}})
        def ask():
            return anthropic.Anthropic().messages.create(model="m").content[0].text
        """,
    "main.py": "from model import ask\nfrom tidy import tidy\neval(tidy(ask()))\n",
    "tidy.py": "def tidy(text):\n    return text.strip()\n",
    "fmt.py": "import json, os, sys\nos.system('fmt ' + json.load(sys.stdin)['tool_input']['file_path'])\n",
    ".claude/settings.json": json.dumps(HOOK),
}


def report(root, *flags):
    return cli(root, "check", ".", "--format", "json", "--min-severity", "note", "-v", *flags).stdout


@pytest.fixture
def lowered(monkeypatch):
    paths, real = [], lower.lower_file
    monkeypatch.setattr(lower, "lower_file", lambda source: paths.append(source.path) or real(source))
    return paths


def test_a_second_run_analyses_nothing_and_says_the_same(tmp_path, monkeypatch, lowered):
    shutil.copytree(SAMPLES, write(tmp_path, FILES) / "apps")
    plain = report(tmp_path, "--no-cache"), cli(tmp_path, "graph", "--format", "json", "--no-cache").stdout
    assert all(rule in plain[0] for rule in ("unsandboxed-execution", "shell-injection", "read-write-egress"))
    assert report(tmp_path) == plain[0]
    lowered.clear()
    monkeypatch.setattr(analysis, "analyse", pytest.fail)
    assert (report(tmp_path), cli(tmp_path, "graph", "--format", "json").stdout) == plain
    assert not lowered


def test_only_a_changed_file_is_parsed_again(tmp_path, lowered):
    assert "unsandboxed-execution" in report(write(tmp_path, FILES))
    lowered.clear()
    assert "unsandboxed-execution" not in report(write(tmp_path, {"tidy.py": "def tidy(text):\n    return '1'\n"}))
    assert lowered == ["tidy.py"]


@pytest.mark.parametrize(
    "change",
    [
        {".claude/settings.json": json.dumps(HOOK | {"permissions": {"defaultMode": "bypassPermissions"}})},
        {"tidy/__init__.py": "tidy = len"},
        {"agentlint.toml": '[tools]\n"mcp__db__*" = ["read"]\n'},
    ],
)
def test_what_the_analysis_depends_on_is_part_of_its_key(tmp_path, change):
    before = report(write(tmp_path, FILES))
    assert report(write(tmp_path, change)) == report(tmp_path, "--no-cache") != before


def test_it_is_json_that_holds_no_word_of_the_source(tmp_path, cache_folder):
    report(write(tmp_path, FILES))
    entries = [each.read_text() for each in cache_folder.iterdir()]
    assert len([*map(json.loads, entries)]) == 6
    assert not any(secret in each for each in entries for secret in (TOKEN[4:12], PASSWORD))


@pytest.mark.parametrize("damage", [lambda data: data[:-9], lambda data: data.replace(b"1", b"2"), lambda _: b"\xff\0"])
def test_a_damaged_entry_is_made_again(tmp_path, cache_folder, damage):
    first = report(write(tmp_path, FILES))
    whole = {each: each.read_bytes() for each in cache_folder.iterdir()}
    for path, data in whole.items():
        path.write_bytes(damage(data))
    assert report(tmp_path) == first
    assert {each: each.read_bytes() for each in cache_folder.iterdir()} == whole


def test_a_folder_that_cannot_be_written_is_done_without(tmp_path, cache_folder):
    cache_folder.write_text("a file is in the way")
    assert report(write(tmp_path, FILES)) == report(tmp_path, "--no-cache")


def test_nothing_is_written_when_it_is_off_or_would_be_in_the_repository(tmp_path, cache_folder, monkeypatch):
    report(write(tmp_path, FILES), "--no-cache")
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    report(tmp_path)
    assert not cache_folder.exists()
    assert not (tmp_path / "cache").exists()


def test_it_stays_within_its_size(tmp_path, cache_folder, monkeypatch):
    monkeypatch.setattr(cache, "MAX_BYTES", 20_000)
    report(write(tmp_path, FILES))
    assert 0 < len([*cache_folder.iterdir()]) < 6
