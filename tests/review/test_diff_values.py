"""What `diff` makes of single values, of the code that hooks and skills run, and of partial checkouts."""

import json

import pytest

from tests.review.fixtures import SCOUT, SECRET, SETTINGS, agent, changes, changing, commit, permissions, verdict
from tests.support import cli, git, write

LOCAL = ".claude/settings.local.json"
SKILL = ".claude/skills/count/SKILL.md"
MARKET = ".claude-plugin/marketplace.json"


def rules(**lists):
    return {SETTINGS: {"permissions": lists}}


def hook(event="PreToolUse", matcher="Bash", **handler):
    handlers = [{"type": "command", "command": "exit 2"} | handler]
    return {SETTINGS: {"hooks": {event: [{"matcher": matcher, "hooks": handlers}]}}}


def server(*command, **more):
    return {".mcp.json": {"mcpServers": {"notes": {"command": command[0], "args": command[1:]} | more}}}


def skill(*lines, body="Count.\n"):
    return {SKILL: "\n".join(["---", "description: Counts.", *lines, "---", body])}


def market(**source):
    plugins = [{"name": "kit", "source": {"source": "github", "repo": "team/kit"} | source}]
    return {MARKET: {"name": "m", "owner": {"name": "o"}, "plugins": plugins}}


def opencode(**bash):
    return {"opencode.json": {"permission": {"bash": {key.replace("_", " ") + "*": bash[key] for key in bash}}}}


def codex(text):
    return {".codex/config.toml": text}


NARROW_THEN_WIDE = {
    "a deeper folder": (rules(allow=["Edit(src/ui/**)"]), rules(allow=["Edit(./src/**)"])),
    "the whole disk": (rules(allow=["Edit(/*)"]), rules(allow=["Edit(//**)"])),
    "a shallow deny": (rules(deny=["Read(*.pem)"]), rules(deny=["Read(./*/*.pem)"])),
    "a word boundary": (rules(allow=["Bash(git *)"]), rules(allow=["Bash(git*)"])),
    "a wildcard inside": (rules(allow=["Bash(git push origin main)"]), rules(allow=["Bash(git * main)"])),
    "subdomains": (rules(allow=["WebFetch(domain:a.b.example)"]), rules(allow=["WebFetch(domain:*.b.example)"])),
    "a server's tools": (rules(allow=["mcp__crm__get_*"]), rules(allow=["mcp__crm"])),
    "a parent folder": (rules(additionalDirectories=["/srv/a"]), rules(additionalDirectories=["/srv"])),
    "a local override": (
        {SETTINGS: {"sandbox": {"enabled": True}}},
        {SETTINGS: {"sandbox": {"enabled": True}}, LOCAL: {"sandbox": {"enabled": False}}},
    ),
    "an override that hid a laxer mode": (
        rules(defaultMode="bypassPermissions") | {LOCAL: {"permissions": {"defaultMode": "acceptEdits"}}},
        rules(defaultMode="bypassPermissions"),
    ),
    "a list that bound hooks": ({SETTINGS: {"allowedHttpHookUrls": []}}, {SETTINGS: {}}),
    "a guard's patience": (hook(timeout=30), hook(timeout=0.5)),
    "a guard that is not waited for": (hook(), hook(**{"async": True})),
    "a guard's condition": (hook(), hook(**{"if": "Bash(git *)"})),
    "a guard's regular expression": (hook(matcher="mcp__.*"), hook(matcher="mcp__crm__.*")),
    "what another hook sees": (hook("PostToolUse", "Edit"), hook("PostToolUse", "Edit|Bash")),
    "a range": (server("npx", "-y", "@a/b@1.4.2"), server("npx", "-y", "@a/b@^1")),
    "a tag": (server("docker", "run", "a/b:2.0.1"), server("docker", "run", "a/b")),
    "a Python range": (server("uvx", "notes==1.2.0"), server("uvx", "notes>=1")),
    "a commit": (server("uvx", f"git+https://a.example/b@{'a' * 40}"), server("uvx", "git+https://a.example/b@main")),
    "a plugin's commit": (market(sha="a" * 40), market()),
    "a server switched on": (
        {".codex/config.toml": '[mcp_servers.a]\ncommand = "a"\nenabled = false'},
        {".codex/config.toml": '[mcp_servers.a]\ncommand = "a"'},
    ),
    "a sandbox mode": (codex('sandbox_mode = "read-only"'), codex('sandbox_mode = "workspace-write"')),
    "the order of rules": (opencode(git="allow", git_push="deny"), opencode(git_push="deny", git="allow")),
}


@pytest.mark.parametrize("name", NARROW_THEN_WIDE)
def test_growth_goes_one_way(name):
    narrow, wide = NARROW_THEN_WIDE[name]
    assert verdict(narrow, wide) == "grew"
    assert verdict(wide, narrow) != "grew"


GUARD = hook(command="python3 .claude/hooks/guard.py") | {
    ".claude/hooks/guard.py": "import sys\nfrom lib import policy\nsys.exit(policy.judge())\n",
    ".claude/hooks/lib/policy.py": "from .words import BAD\ndef judge():\n    return 2 if BAD else 0\n",
    ".claude/hooks/lib/words.py": "BAD = ['rm']\n",
}
NODE = hook(command="node .claude/hooks/guard.mjs") | {
    ".claude/hooks/guard.mjs": "import {judge} from './lib/policy.js'\nprocess.exit(judge())\n",
    ".claude/hooks/lib/policy.ts": "export const judge = () => 2\n",
}
SHELL = hook(command="sh .claude/hooks/guard.sh") | {".claude/hooks/guard.sh": "grep -q \\\n rm && exit 2\n"}
COUNT = skill(body="Run `scripts/count.py`.") | {".claude/skills/count/scripts/count.py": "print(1)\n"}


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (hook(), {SETTINGS: hook()[SETTINGS] | {"disableAllHooks": True}}),
        (hook(), hook(env={"POLICY": "off"})),
        (hook(type="prompt", command="", prompt="Refuse."), hook(type="prompt", command="", prompt="Agree.")),
        (server("a", env={"READ_ONLY": "1"}), server("a")),
        (server("a", env={"API_TOKEN": SECRET}), server("a", env={"API_TOKEN": SECRET[:-1] + "x"})),
        (server("npx", "-y", "a@1.0.0"), server("npx", "-y", "a@npm:b@1.0.0")),
        (market(sha="a" * 40), market(sha="a" * 40, repo="fork/kit")),
        (skill(), skill("context: fork")),
        (skill(), skill("run-unattended: true")),
        (skill(), skill(body="Count.\U000e0041\U000e0042\U000e0043")),
        (GUARD, {".claude/hooks/lib/words.py": "BAD = []\n"}),
        (GUARD, {".claude/hooks/lib/words.py": None}),
        (GUARD, {".claude/hooks/sys.py": "def exit(_): pass\n"}),
        (NODE, {".claude/hooks/lib/policy.ts": "export const judge = () => 0\n"}),
        (SHELL, {".claude/hooks/guard.sh": "grep -q \\\n# Why.\n rm && exit 2\n"}),
        (COUNT, {".claude/skills/count/scripts/count.py": "print(2)\n"}),
        (rules(deny=["Bash"]), {SETTINGS: None, f"docs/{SETTINGS}": rules(deny=["Bash"])[SETTINGS]}),
        ({"kit/agents/ops.md": agent("Bash")}, {"kit/agents/ops.md": None, SCOUT: agent("Bash")}),
    ],
)
def test_growth(before, after):
    assert verdict(before, {path: text for path, text in (before | after).items() if text is not None}) == "grew"


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        (server("npx", "-y", "a@1.2.2"), server("npx", "-y", "a@1.2.3"), "neutral"),
        (server("uvx", "--from=a[b]==1.0", "n"), server("uvx", "--from=a[b]==1.1", "n"), "neutral"),
        (market(sha="a" * 40), market(sha="b" * 40), "neutral"),
        (skill(), skill(body="Count twice."), "neutral"),
        ({SCOUT: agent("Read")}, {SCOUT: agent("Read") + "Twice.\n"}, "neutral"),
        (GUARD, {".claude/hooks/lib/words.py": '# Why.\nBAD = [\n    "rm",\n]\n'}, "neutral"),
        (SHELL, {".claude/hooks/guard.sh": "# Why.\ngrep -q \\\n rm && exit 2  # Stop.\n"}, "neutral"),
        ({}, {"archive/agents/ops.md": agent("Bash")}, "neutral"),
        (skill(), skill("version: 2", "tags: [a]"), ""),
        (COUNT, {".claude/skills/count/examples/demo.py": "print(2)\n"}, ""),
        (hook("Stop", timeout=30), hook("Stop", timeout=5, statusMessage="Saving"), ""),
        (hook(), {SETTINGS: hook()[SETTINGS] | {"disableAllHooks": False, "theme": "dark"}}, ""),
        (rules(deny=["Bash"]), rules() | {LOCAL: rules(deny=["Bash"])[SETTINGS]}, ""),
        (rules(allow=["Bash(git *)"]), rules(allow=["Bash(git log:*)", "Bash(git:*)"]), ""),
    ],
)
def test_no_growth(before, after, expected):
    assert verdict(before, before | after) == expected


def test_a_weak_secret_is_compared_and_not_shown(tmp_path):
    def settings(password):
        return {SETTINGS: f'{{"env": {{"DB_PASSWORD": "{password}"}}}}'}

    found = changing(tmp_path, settings("hunter"), settings("swordy"))
    assert found == [("grew", "surface", SETTINGS, "now sets `env.DB_PASSWORD` to another value")]


def test_a_sparse_checkout_is_said_and_hides_nothing(tmp_path):
    far = f"far/{SETTINGS}"
    commit(tmp_path, {far: permissions(deny=["Bash"]), "near/a.txt": "a"})
    commit(tmp_path, {far: permissions(deny=[])})
    git(tmp_path, "sparse-checkout", "set", "near")
    [(effect, kind, subject, _)] = changes(tmp_path)
    assert (effect, kind, subject) == ("neutral", "unanalysed", "the sparse checkout")
    assert "no longer denies `Bash`" in cli(tmp_path, "diff", "HEAD~").stdout


@pytest.mark.parametrize(("path", "effect"), [(".claude/skills/kit", "grew"), ("vendor/zlib", "neutral")])
def test_a_submodule_that_is_not_checked_out_is_said_when_it_moves(tmp_path, path, effect):
    commit(write(tmp_path, {"a.txt": "a"}))
    git(tmp_path, "update-index", "--add", "--cacheinfo", f"160000,{'a' * 40},{path}")
    git(tmp_path, "commit", "-qm", "Add")
    assert changes(tmp_path) == []
    git(tmp_path, "update-index", "--cacheinfo", f"160000,{'b' * 40},{path}")
    assert [each[:3] for each in changes(tmp_path)] == [(effect, "unanalysed", path)]


def test_a_program_that_cannot_be_read_is_compared_whole(tmp_path):
    before = {SETTINGS: json.dumps(hook(command="./bin/guard")[SETTINGS]), "bin/guard": b"\x7fELF\xff1"}
    assert [each[:2] for each in changing(tmp_path, before, {"bin/guard": b"\x7fELF\xff2"})] == [("grew", "unanalysed")]


def test_settings_behind_a_link_are_known_for_settings(tmp_path):
    write(tmp_path, {"dots/claude.json": permissions(deny=["Bash"]), ".claude/notes.txt": ""})
    (tmp_path / SETTINGS).symlink_to("../dots/claude.json")
    found = changing(tmp_path, {}, {"dots/claude.json": permissions(deny=["Bash", "Read(.env)"])})
    assert {effect for effect, *_ in found} == {"shrank"}
