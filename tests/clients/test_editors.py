"""Cursor and VS Code."""

import pytest

from agentlint.model.findings import Level
from tests.clients.support import DOWNLOAD, as_files, markdown, reported, unattended
from tests.support import check

TRAP, BROAD, BYPASS = "ineffective-restriction", "broad-preapproval", "permission-bypass"
SETTINGS, TERMINAL = ".vscode/settings.json", "chat.tools.terminal.autoApprove"
AGENT = {".github/agents/up.agent.md": markdown("description: Upgrades.\ntools: [read, edit, web, execute]")}


@pytest.mark.parametrize(
    ("name", "settings", "expected"),
    [
        ("cli", {"permissions": {"allow": ["Shell(npm:run test*)", "Write(**)", "Mcp(docs:search)"]}}, []),
        ("cli", {"permissions": {"allow": ["Shell(curl:*)"]}}, [(BROAD, "Shell(curl:*)")]),
        ("cli", {"permissions": {"allow": ["Shell(curl:*)"], "deny": ["Shell(curl)"]}}, []),
        ("cli", {"version": 1, "sandbox": {"mode": "disabled"}}, []),
        ("cli", {"sandbox": {"mode": "enabled"}}, [(TRAP, "enabled")]),
        ("sandbox", {"type": "readonly"}, [("invalid-config", "readonly")]),
        ("cli", {"deny": ["Shell(rm)"]}, [(TRAP, "deny")]),
        ("cli", {"permissions": {"allow": ["Shell(**)"]}}, [(BROAD, "Shell(**)")]),
        ("cli", {"permissions": {"allow": ["Mcp(*:*)"]}}, [(BROAD, "Mcp(*:*)")]),
        ("cli", {"permissions": {"deny": ["Bash(rm:*)", "Bash(sudo:*)"]}}, [(TRAP, "Bash(rm:*)")]),
        ("permissions", {"terminalAllowlist": ["cargo test", "python"]}, [(BROAD, "python")]),
        ("permissions", {"mcpAllowlist": ["gmail:send_email", "slack"]}, [(BROAD, "gmail:send_email")]),
        ("permissions", {"terminalDenylist": ["rm"]}, [(TRAP, "terminalDenylist")]),
        ("sandbox", {"networkPolicy": {"allow": ["docs.python.org"]}}, []),
        ("sandbox", {"networkPolicy": {"default": "allow"}}, [("unrestricted-egress", "allow")]),
        ("sandbox", {"type": "insecure_none"}, [(BYPASS, "insecure_none")]),
    ],
)
def test_cursor_settings(tmp_path, name, settings, expected):
    assert reported(tmp_path, {f".cursor/{name}.json": settings}) == expected


def test_a_cursor_subagent_is_limited_by_readonly_alone(tmp_path):
    files = {".cursor/agents/a.md": markdown("readonly: true"), ".cursor/agents/b.md": markdown("tools: Read, Grep")}
    assert reported(tmp_path, files) == [(TRAP, "tools")]
    assert [set(unattended(tmp_path, files, name)) for name in "ab"] == [{"Read"}, {"Read", "Write"}]


@pytest.mark.parametrize(
    ("manifest", "hooks"),
    [
        (".cursor-plugin/plugin.json", {"hooks": {"stop": [{"command": DOWNLOAD}]}}),
        (".codex-plugin/plugin.json", {"hooks": {"Stop": [{"hooks": [{"command": DOWNLOAD}]}]}}),
        (".plugin/plugin.json", {"hooks": {"Stop": [{"bash": DOWNLOAD}]}}),
    ],
)
@pytest.mark.parametrize("inline", [True, False])
def test_a_plugin_brings_its_hooks(tmp_path, manifest, hooks, inline):
    files = {f"kit/{manifest}": {"name": "kit", "hooks": hooks if inline else "./on/events.json"}}
    assert reported(tmp_path, files | {"kit/on/events.json": hooks}) == [("remote-code", "curl")]


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({TERMINAL: {"npm test": True, "*": True, "/^ls\\b/": True, "python": None}}, []),
        ({TERMINAL: {"python": True}}, [(BROAD, "python")]),
        ({TERMINAL: {"python": {"approve": True, "matchCommandLine": True}}}, [(BROAD, "python")]),
        ({TERMINAL: {"/^(ls|node)\\b/": True}}, [(BROAD, "/^(ls|node)\\\\b/")]),
        ({TERMINAL: {"/npm test/": True}}, [(BROAD, "/npm test/")]),
        ({TERMINAL: {"python": False, "/^python -c/": True}}, []),
        ({TERMINAL: {"/^curl\\b/": True}}, []),
        ({TERMINAL: {"curl": True}}, [(BROAD, "curl")]),
        ({TERMINAL: {"git push *": False}}, [(TRAP, "git push *")]),
        ({TERMINAL: {"/.*/": True}, "chat.tools.terminal.enableAutoApprove": False}, []),
        ({"chat": {"tools": {"terminal.autoApprove": {"bash": True}}}}, [(BROAD, "bash")]),
        ({"github.copilot.chat.agent.terminal.allowList": {"bash": True}}, [(BROAD, "bash")]),
        ({"chat.tools.autoApprove": True}, [(BYPASS, "true")]),
        ({"chat.tools.global.autoApprove": True}, []),
        ({"chat.permissions.default": "autopilot"}, [(BYPASS, "autopilot")]),
        ({"chat.tools.urls.autoApprove": {"https://*": True}}, [(BROAD, "https://*")]),
        ({"chat.tools.urls.autoApprove": {"*": {"approveRequest": False, "approveResponse": True}}}, []),
        ({"chat.agent.sandbox.enabled": "on"}, []),
        (
            {"chat.agent.sandbox.enabled": "on", "chat.agent.sandbox.allowNetwork": True},
            [("unrestricted-egress", "true")],
        ),
    ],
)
def test_vscode_settings(tmp_path, settings, expected):
    assert reported(tmp_path, {SETTINGS: settings}) == expected


@pytest.mark.parametrize(
    "files",
    [
        {"app.code-workspace": {"settings": {"chat.permissions.default": "autoApprove"}}},
        {".devcontainer.json": {"customizations": {"vscode": {"settings": {"chat.tools.global.autoApprove": True}}}}},
    ],
)
def test_vscode_settings_in_other_files(tmp_path, files):
    assert [rule for rule, _ in reported(tmp_path, files)] == [BYPASS]


def test_an_editor_agent_that_asks_before_it_sends_is_a_note(tmp_path):
    assert {each.level for each in check(tmp_path, AGENT)} == {Level.NOTE}


def test_the_workspace_settings_reach_copilot_agents_and_are_reported_once(tmp_path):
    files = AGENT | {SETTINGS: {TERMINAL: {"/.*/": True}}}
    assert "egress" in unattended(tmp_path, files, "up")["execute"]
    assert [each.at.path for each in check(tmp_path, as_files(files)) if each.level > Level.NOTE] == [SETTINGS]
