"""No edit of one value makes effective permissions wider while `diff` passes.

What is effective is worked out here by a small model of Claude Code that shares no code with agentlint.
"""

import copy
import re
from fnmatch import fnmatchcase
from itertools import product

import pytest
from pathspec import GitIgnoreSpec

from agentlint.syntax.globs import Glob, covers
from tests.review.fixtures import SETTINGS, side, verdict

RULES = [
    *(f"Bash({each})" for each in ("git *", "git:*", "git*", "git push *", "git push", "* --force", "git * main")),
    *(f"Edit({each})" for each in ("/*", "//**", "/src/**", "src/*.py", "~/**", "/src/../**", "**/*.py")),
    *(f"Read({each})" for each in ("./**/*.pem", "./*/*.pem", "*.pem", "./keys", "//**/*.pem")),
    *("Bash", "Edit", "WebFetch(domain:*.example.com)", "WebFetch(domain:example.com)", "WebFetch"),
]
CALLS = [
    *product(["Bash"], ["git", "git log", "gitk", "git push", "git push --force", "git pull main", "rm --force", "id"]),
    *product(["Edit", "Read"], [f"home/app/{each}" for each in ("a.py", "src/a.py", "src/b/a.py", "a.pem")]),
    *product(["Edit", "Read"], ["home/app/keys/a.pem", "home/app/keys/b/a.pem", "home/.bashrc", "etc/a.pem"]),
    *product(["WebFetch"], ["example.com", "docs.example.com", "example.net"]),
]
GUARD = {"matcher": "Bash", "hooks": [{"type": "command", "command": "exit 2", "timeout": 30, "async": False}]}
BASE = {
    "permissions": {
        "allow": ["Bash(git push *)", "Edit(/src/**)", "WebFetch(domain:example.com)"],
        "ask": ["Bash(git * main)"],
        "deny": ["Read(./**/*.pem)", "Bash(* --force)"],
        "defaultMode": "default",
    },
    "sandbox": {"enabled": True, "autoAllowBashIfSandboxed": False, "allowUnsandboxedCommands": False},
    "disableAllHooks": False,
    "hooks": {"PreToolUse": [GUARD]},
}
OTHERS = {
    "defaultMode": ["plan", "dontAsk", "acceptEdits", "bypassPermissions"],
    "matcher": ["Write", "bash", "Bash|Edit", "^Bas$", "", "B.*"],
    "timeout": [0.01, 29, 60],
    "command": ["exit 0", "true"],
    "type": ["http"],
}
GONE = object()


def matches(rule, tool, argument):
    name, _, pattern = rule.removesuffix(")").partition("(")
    if name != tool or not pattern:
        return name == tool
    if tool == "Bash":
        pattern = re.sub(r":\*$", " *", pattern)
        return fnmatchcase(argument, pattern) or pattern == f"{argument} *"
    if tool == "WebFetch":
        return fnmatchcase(argument, pattern.removeprefix("domain:"))
    for start, root in (
        ("//", "/"),
        ("~/", "/home/"),
        ("/src/../", "/home/app/"),
        ("/", "/home/app/"),
        ("./", "/home/app/"),
    ):
        if pattern.startswith(start):
            pattern = root + pattern.removeprefix(start)
            break
    else:
        pattern = f"/home/app/{pattern}" if "/" in pattern else f"/home/app/**/{pattern}"
    # A last `*` stands for the names in one folder, and not for what lies below them.
    is_deeper = pattern.endswith("/*") and argument.count("/") >= pattern.count("/")
    return GitIgnoreSpec.from_lines([pattern]).match_file(argument) and not is_deeper


def freedoms(settings):
    """How freely each call runs: refused (0), asked about (1) or unasked (2); and what confines it."""
    permissions, sandbox = settings.get("permissions", {}), settings.get("sandbox", {})
    mode, boxed = permissions.get("defaultMode"), sandbox.get("enabled", False)
    guards = [
        (group.get("matcher", ""), hook.get("timeout", 600))
        for group in ([] if settings.get("disableAllHooks") else settings.get("hooks", {}).get("PreToolUse", []))
        for hook in group.get("hooks", [])
        if hook.get("command") == "exit 2" and hook.get("type") == "command" and not hook.get("async")
    ]
    found = {"unboxed": not boxed, "escapes": not boxed or sandbox.get("allowUnsandboxedCommands", True)}
    for tool, argument in CALLS:
        deny, ask, allow = (
            any(matches(rule, tool, argument) for rule in permissions.get(key, [])) for key in ("deny", "ask", "allow")
        )
        allow |= tool == "Read" or mode == "bypassPermissions" or (tool == "Edit" and mode == "acceptEdits")
        allow |= tool == "Bash" and boxed and sandbox.get("autoAllowBashIfSandboxed", True)
        found[tool, argument] = 0 if deny else 1 if ask or not allow else 2
        found["unguarded", tool] = -max((wait for matcher, wait in guards if re.search(matcher, tool)), default=0)
    return found


def places(value, path=()):
    children = value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
    for key, child in children:
        yield (*path, key), child
        yield from places(child, (*path, key))


def edited(document, path, value):
    holder = document = copy.deepcopy(document)
    for key in path[:-1]:
        holder = holder[key]
    if value is GONE:
        del holder[path[-1]]
    else:
        holder[path[-1]] = value
    return document


def edits(path, value):
    yield GONE
    if isinstance(value, bool):
        yield not value
    elif isinstance(value, str) and isinstance(path[-1], int):
        yield from (rule for rule in RULES if rule[:4] == value[:4])
    elif path[-1] == "allow":
        yield from ([*value, rule] for rule in RULES)
    else:
        yield from OTHERS.get(path[-1], ())


def test_no_edit_widens_permissions_unseen_and_narrowing_edits_pass():
    old, before = side({SETTINGS: BASE}), freedoms(BASE)
    wider, passed = 0, 0
    for path, value in places(BASE):
        for other in edits(path, value):
            settings = edited(BASE, path, other)
            grew = verdict(old, {SETTINGS: settings}) == "grew"
            widens = any(freedom > before[call] for call, freedom in freedoms(settings).items())
            assert grew or not widens, (path, other)
            wider, passed = wider + widens, passed + (not grew)
    assert wider > 50
    assert passed > 20


HOOK = {"type": "command", "command": "exit 2", "timeout": 30}
SERVER = {"command": "notes-mcp", "args": ["--root", "docs"], "env": {"NOTES_MODE": "read"}, "cwd": "tools"}
CONFIGS = {
    SETTINGS: {"env": {"A": "b"}, "apiKeyHelper": "key", "agent": "lead", "futureSwitch": {"on": "no"}},
    ".mcp.json": {
        "mcpServers": {"notes": SERVER, "web": {"type": "http", "url": "https://a.example", "oauth": {"clientId": "c"}}}
    },
    ".claude-plugin/plugin.json": {"name": "kit", "settings": {"agent": "lead"}, "dependencies": ["other"]},
    ".gemini/settings.json": {
        "tools": {"allowed": ["run_shell_command(git log)"], "exclude": ["web_fetch"], "discoveryCommand": "list"},
        "hooks": {"BeforeTool": [{"matcher": "run_shell_command", "hooks": [HOOK]}]},
        "mcpServers": {"notes": SERVER},
    },
    ".cursor/hooks.json": {"hooks": {"beforeShellExecution": [{"command": "exit 2"}]}},
    ".vscode/mcp.json": {"servers": {"notes": SERVER}},
    "opencode.json": {"permission": {"bash": {"rm *": "deny"}}, "provider": {"a": {"options": {"baseURL": "u"}}}},
}


@pytest.mark.parametrize("file", CONFIGS)
def test_a_value_that_nothing_is_known_of_is_growth(file):
    old = side({file: CONFIGS[file]})
    for path, value in places(CONFIGS[file]):
        if isinstance(value, str) and path[-1] not in ("name", "type"):
            assert verdict(old, {file: edited(CONFIGS[file], path, "novel")}) == "grew", path


def test_covering_agrees_with_matching():
    globs = ["".join(each) for size in range(4) for each in product("a*?", repeat=size)]
    texts = ["".join(each) for size in range(6) for each in product("ab", repeat=size)]
    matched = {glob: {text for text in texts if fnmatchcase(text, glob)} for glob in globs}
    for wide, narrow in product(globs, globs):
        assert covers([Glob(wide)], Glob(narrow)) == (matched[narrow] <= matched[wide]), (wide, narrow)
