"""The cache changes how long a check takes, and nothing else."""

import json
import shutil
from pathlib import Path

import pytest

from agentlint import knowledge
from agentlint.code import analysis
from agentlint.code.hooks import programs
from agentlint.code.python import lower
from agentlint.code.slicing import Imports
from agentlint.link import prose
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
SKILL = ".claude/skills/notes/SKILL.md"
GUARD = {"hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": [{"type": "command", "command": "python3 guard.py"}]}]}}
CONFIG = {
    SKILL: "---\nname: notes\ndescription: Takes notes.\n---\nSee the guide.\n",
    ".claude/skills/notes/guide.md": "Nothing here.\n",
    ".mcp.json": json.dumps({"mcpServers": {"db": {"command": "db", "args": [f"db://me:{PASSWORD}@db.corp.net"]}}}),
    ".claude/settings.json": json.dumps(GUARD),
    "guard.py": f"""
        import json, sys
        from verdicts import refuse
        if "{PASSWORD}" in json.load(sys.stdin)["tool_input"]["command"]:
            refuse()
        """,
    "verdicts.py": f"import sys\ndef refuse():\n    print('Not {PASSWORD}!')\n    sys.exit(1)\n",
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
    monkeypatch.setattr(Imports, "slice", pytest.fail)
    assert (report(tmp_path), cli(tmp_path, "graph", "--format", "json").stdout) == plain
    assert not lowered


def test_a_second_run_parses_none_of_the_knowledge(tmp_path, monkeypatch):
    def in_a_new_process():
        monkeypatch.setattr(knowledge, "as_json", {})
        knowledge.load.cache_clear()
        return report(tmp_path)

    write(tmp_path, CONFIG)
    first = in_a_new_process()
    monkeypatch.setattr(knowledge, "yaml", None)
    assert in_a_new_process() == first


def test_a_second_run_screens_no_prose_and_reads_no_guard(tmp_path, monkeypatch):
    first = report(write(tmp_path, CONFIG))
    monkeypatch.setattr(prose, "holds_token", pytest.fail)
    monkeypatch.setattr(programs, "Outline", pytest.fail)
    assert report(tmp_path) == first
    assert all(name in first for name in ("verdicts.py", "hardcoded-secret"))


@pytest.mark.parametrize(
    "change",
    [
        {".claude/skills/notes/guide.md": f"Log in with {TOKEN}\n"},
        {".claude/settings.json": json.dumps(GUARD | {"env": {"GITHUB_TOKEN": TOKEN}})},
        {"verdicts.py": CONFIG["verdicts.py"].replace("exit(1)", "exit(2)")},
        {"verdicts.py": CONFIG["verdicts.py"] + "exec(sys.stdin.read())\n"},
        {"verdicts/__init__.py": "import sys\ndef refuse():\n    sys.exit(2)\n"},
    ],
)
def test_a_changed_file_is_screened_and_read_again(tmp_path, change):
    before = report(write(tmp_path, CONFIG))
    assert report(write(tmp_path, change)) == report(tmp_path) == report(tmp_path, "--no-cache") != before


def test_a_change_to_prose_keeps_the_analysis_and_one_to_frontmatter_does_not(tmp_path, monkeypatch):
    report(write(tmp_path, CONFIG | FILES))
    runs, real = [], analysis.analyse
    monkeypatch.setattr(analysis, "analyse", lambda *args: runs.append(args) or real(*args))
    report(write(tmp_path, {SKILL: CONFIG[SKILL].replace("See", "Read")}))
    assert not runs
    report(write(tmp_path, {SKILL: CONFIG[SKILL].replace("Takes", "Keeps")}))
    assert runs


def test_a_file_whose_name_speaks_of_a_secret_does_not_cost_the_entry(tmp_path, monkeypatch):
    first = report(write(tmp_path, FILES | {"migrations/446884dcae58_add_api_key.py": "import anthropic\n"}))
    monkeypatch.setattr(analysis, "analyse", pytest.fail)
    assert report(tmp_path) == first


def test_the_paths_that_are_asked_about_share_one_analysis(tmp_path, monkeypatch):
    report(write(tmp_path, FILES))
    monkeypatch.setattr(analysis, "analyse", pytest.fail)
    assert "unsandboxed-execution" in cli(tmp_path, "check", "main.py").stdout


def test_the_answers_about_files_that_have_changed_do_not_pile_up(tmp_path, monkeypatch):
    monkeypatch.setattr(cache, "_SPARE_ANSWERS", 1)
    sizes = []
    for number in range(4):
        report(write(tmp_path, {SKILL: f"{CONFIG[SKILL]}{number}"}))
        with cache.enabled():
            sizes.append(len(cache.Cache(tmp_path).earlier_answers))
    assert sizes == [1, 2, 2, 2]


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


def test_a_file_that_starts_to_matter_is_found(tmp_path):
    assert "later.py" not in report(write(tmp_path, FILES | {"later.py": "print(1)\n"}))
    assert "later.py" in report(write(tmp_path, {"later.py": FILES["main.py"]}))


def test_a_test_file_counts_only_in_the_runs_that_name_it(tmp_path):
    write(tmp_path, FILES | {"test_it.py": FILES["main.py"]})
    named = ["test_it.py:3" in cli(tmp_path, "check", *paths).stdout for paths in (["."], ["test_it.py"], ["."])]
    assert named == [False, True, False]


def test_a_change_to_where_imports_lead_is_seen(tmp_path):
    def alias(target):
        return {"tsconfig.json": json.dumps({"compilerOptions": {"paths": {"@/tidy": [target]}}})}

    files = {
        "main.ts": """
            import OpenAI from "openai";
            import { tidy } from "@/tidy";
            eval(tidy((await new OpenAI().responses.create({ model: "m" })).output_text));
            """,
        "same.js": "export const tidy = (text) => text;\n",
        "fixed.js": "export const tidy = (text) => '1';\n",
    }
    assert "unsandboxed-execution" in report(write(tmp_path, files | alias("./same.js")))
    assert "unsandboxed-execution" not in report(write(tmp_path, alias("./fixed.js")))


@pytest.mark.parametrize("files", [FILES, CONFIG], ids=["code", "config"])
def test_it_is_json_that_holds_no_word_of_the_source(tmp_path, cache_folder, files):
    report(write(tmp_path, files))
    entries = [each.read_text() for each in cache_folder.iterdir()]
    assert len([*map(json.loads, entries)]) >= 4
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
