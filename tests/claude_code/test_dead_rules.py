import json

import pytest

from agentlint.model.findings import Level
from tests.support import check, cli, graph_of, text_at, write

SETTINGS = ".claude/settings.json"
ENV = ["Read(./.env)"]


def files(settings, **others):
    return {SETTINGS: json.dumps(settings)} | others


@pytest.mark.parametrize(
    ("settings", "token"),
    [
        ({"permissions": {"read": {"deny": ["./.env"]}}}, "deny"),
        ({"permissions": {"disallowedTools": ["Bash"]}}, "disallowedTools"),
        ({"permissions": {"Deny": ENV}}, "Deny"),
        ({"permissions.deny": ENV}, "permissions.deny"),
        ({"permission": {"deny": ENV}}, "deny"),
        ({"security": {"shell": {"blocked_commands": ["rm"]}}}, "blocked_commands"),
        ({"ignorePatterns": [".env"]}, "ignorePatterns"),
        ({"permissions": {"deny": ["Read(/etc/shadow)"]}}, "Read(/etc/shadow)"),
        ({"permissions": {"ask": ["Edit(/Users/ada/**)"]}}, "Edit(/Users/ada/**)"),
        ({"permissions": {"deny": ["Bash(rm -rf"]}}, "Bash(rm -rf"),
    ],
)
def test_a_rule_that_is_never_applied(tmp_path, settings, token):
    [finding] = check(tmp_path, files(settings))
    assert (finding.rule, text_at(tmp_path, finding.at)) == ("ineffective-restriction", f'"{token}"')


@pytest.mark.parametrize(
    ("settings", "others"),
    [
        ({"permissions": {"deny": ["Read(/secrets/**)", "Edit(/tmp/**)", "Read(/private/**)"]}}, {}),
        ({"permissions": {"deny": ["Read(/etc/shadow)", "Read(//etc/shadow)"]}}, {}),
        ({"permissions": {"deny": ["Read(/etc/keys/**)"]}}, {"etc/app.conf": ""}),
        ({"permissions": {"deny": ["Read(/var/log/**)"]}}, {".gitignore": "/var/\n"}),
        ({"sandbox": {"filesystem": {"deny": ["~/.ssh"]}}, "deniedModels": ["x"], "env": {"deny": "1"}}, {}),
        ({"deny": [], "notes": {"ask": "the team"}}, {}),
    ],
)
def test_rules_that_work(tmp_path, settings, others):
    assert check(tmp_path, files(settings) | others) == []


@pytest.mark.parametrize(
    ("settings", "level"),
    [
        ({"model": 4, "permissions": {"deny": ENV}}, Level.ERROR),
        ({"model": 4}, Level.WARNING),
        ({"effortLevel": "max", "permissions": {"deny": ENV}}, Level.NOTE),
    ],
)
def test_a_wrong_value_is_as_grave_as_what_it_takes_along(tmp_path, settings, level):
    assert [(each.rule, each.level) for each in check(tmp_path, files(settings))] == [("invalid-config", level)]


def test_a_dropped_file_denies_nothing(tmp_path):
    local = {".claude/settings.local.json": '{"permissions": {"allow": ["WebSearch"]}}'}
    graph = graph_of(tmp_path, files({"verbose": "no", "permissions": {"deny": ["WebSearch"]}}) | local)
    [main] = graph.agents.values()
    assert [grant.unattended for grant in main.grants if grant.tool == "WebSearch"] == [True]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ({"permissions": {"deny": ["Read(/etc/shadow)"]}}, {"permissions": {"deny": ["Read(//etc/shadow)"]}}),
        ({"deny": ENV}, {"permissions": {"deny": ENV}}),
        ({"permission": {"deny": ENV}}, {"permissions": {"deny": ENV}}),
        ({"permissions": {"denyList": ENV}}, {"permissions": {"deny": ENV}}),
        ({"permissions": {"deny": ENV[0]}}, {"permissions": {"deny": ENV}}),
        ({"verbose": "false", "permissions": {"deny": ENV}}, {"verbose": False, "permissions": {"deny": ENV}}),
    ],
)
def test_fix(tmp_path, before, after):
    assert cli(write(tmp_path, files(before)), "check", "--fix").exit_code == 0
    assert json.loads((tmp_path / SETTINGS).read_text()) == after
