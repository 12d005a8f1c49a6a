"""Each client's own order of precedence, as one list in which the last match wins."""

import json

import pytest

from agentlint.model.grants import Approval
from agentlint.platforms.clients.policy import Action, Rulings
from agentlint.platforms.clients.settings import merged
from agentlint.platforms.codex import permissions as codex
from agentlint.platforms.gemini import permissions as gemini
from agentlint.platforms.opencode import permissions as opencode
from agentlint.syntax.json import parse_json
from agentlint.syntax.source import Source, Span

SHELL = "run_shell_command"


def node(value):
    return parse_json(Source("settings.json", json.dumps(value)))


def action(policy, tool, use="*"):
    return Rulings(policy.rules, tool, Action.ASK).deciding(use).action


def test_later_settings_replace_values_and_merge_maps():
    layers = [node({"a": {"b": 1, "c": [1]}, "d": 1}), node({"a": {"c": [2]}})]
    assert merged(layers).plain() == {"a": {"b": 1, "c": [2]}, "d": 1}


@pytest.mark.parametrize(
    ("settings", "tool", "use", "expected"),
    [
        ({}, SHELL, "*", "ask"),
        ({"tools": {"allowed": ["ShellTool"]}}, SHELL, "*", "allow"),
        ({"tools": {"allowed": [f"{SHELL}(git)"]}}, SHELL, "git log", "allow"),
        ({"tools": {"allowed": [f"{SHELL}(git)"]}}, SHELL, "gitk", "deny"),
        ({"tools": {"allowed": [f"{SHELL}(*)"]}}, SHELL, "ls", "deny"),
        ({"tools": {"allowed": [SHELL], "confirmationRequired": [SHELL]}}, SHELL, "*", "ask"),
        ({"tools": {"allowed": [SHELL], "exclude": [SHELL]}}, SHELL, "*", "deny"),
        ({"tools": {"allowed": [SHELL], "exclude": [f"{SHELL}(rm)"]}}, SHELL, "rm x", "allow"),
        ({"tools": {"core": ["web_fetch"]}}, "web_fetch", "*", "allow"),
        ({"tools": {"core": ["web_fetch"]}}, "write_file", "*", "deny"),
        ({"general": {"defaultApprovalMode": "auto_edit"}}, "web_fetch", "*", "allow"),
        ({"general": {"defaultApprovalMode": "yolo"}}, SHELL, "*", "ask"),
        ({"mcp": {"allowed": ["mail"]}}, "mcp", "mail:send", "allow"),
        ({"mcp": {"excluded": ["mail"]}, "mcpServers": {"mail": {"trust": True}}}, "mcp", "mail:send", "deny"),
        ({"tools": {"allowed": ["mcp_my_mail_send"]}, "mcpServers": {"my_mail": {}}}, "mcp", "my_mail:send", "allow"),
    ],
)
def test_gemini(settings, tool, use, expected):
    assert action(gemini.policy([node(settings)]), tool, use) == expected


def test_a_gemini_list_of_commands_holds_even_in_yolo_mode():
    policy = gemini.policy([node({"tools": {"core": [f"{SHELL}(echo)"]}})], mode=Approval(Span("ci.yml"), "yolo"))
    assert (action(policy, SHELL, "echo hi"), action(policy, SHELL, "curl x")) == ("allow", "deny")


def test_gemini_exclusions_of_every_layer_count():
    layers = [node({"tools": {"exclude": [SHELL]}}), node({"tools": {"exclude": ["glob"], "allowed": [SHELL]}})]
    assert action(gemini.policy(layers), SHELL) == "deny"


@pytest.mark.parametrize(
    ("config", "tool", "use", "expected"),
    [
        ({}, "bash", "*", "allow"),
        ({"permission": "ask"}, "mcp", "mail:send", "ask"),
        ({"permission": {"bash": {"rm *": "deny"}}}, "bash", "ls", "allow"),
        ({"permission": {"bash": {"rm *": "deny"}}}, "bash", "rm", "deny"),
        ({"permission": {"bash": {"rm": "deny"}}}, "bash", "rm x", "allow"),
        ({"permission": {"bash": {"rm *": "deny", "*": "ask"}}}, "bash", "rm x", "ask"),
        ({"permission": {"bash": "deny", "*": "allow"}}, "bash", "*", "allow"),
        ({"tools": {"write": False}}, "edit", "*", "deny"),
        ({"tools": {"write": False, "edit": True}}, "edit", "*", "allow"),
        ({"tools": {"bash": False}, "permission": {"bash": "ask"}}, "bash", "*", "ask"),
        ({"permission": {"bash": "ask"}, "agent": {"build": {"tools": {"bash": True}}}}, "bash", "*", "allow"),
        ({"mcp": {"mail": {}}, "tools": {"mail*": False}}, "mcp", "mail:send", "deny"),
        ({"mcp": {"mail": {}}, "permission": {"mail_send": "ask"}}, "mcp", "mail:list", "allow"),
    ],
)
def test_opencode(config, tool, use, expected):
    assert action(opencode.policy(node(config)), tool, use) == expected


@pytest.mark.parametrize(
    ("config", "shell", "sandbox"),
    [
        ({}, "ask", (True, False)),
        ({"sandbox_mode": "read-only", "sandbox_workspace_write": {"network_access": True}}, "ask", (False, False)),
        ({"approval_policy": "never", "sandbox_workspace_write": {"network_access": True}}, "deny", (True, True)),
        ({"sandbox_mode": "danger-full-access"}, "allow", None),
        ({"sandbox_mode": "danger-full-access", "approval_policy": "untrusted"}, "ask", None),
        ({"default_permissions": ":danger-full-access"}, "allow", None),
        ({"default_permissions": ":danger-full-access", "sandbox_mode": "read-only"}, "ask", (False, False)),
        (
            {
                "default_permissions": "a",
                "permissions": {"a": {"extends": "b"}, "b": {"extends": ":workspace", "network": {"enabled": True}}},
            },
            "ask",
            (True, True),
        ),
        ({"default_permissions": "a", "permissions": {"a": {"extends": "a"}}}, "ask", (False, False)),
    ],
)
def test_codex(config, shell, sandbox):
    policy = codex.policy(node(config))
    assert action(policy, "shell") == shell
    assert (policy.sandbox and (policy.sandbox.writes, bool(policy.sandbox.opened_by))) == sandbox
