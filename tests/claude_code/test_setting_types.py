import json

import pytest

from agentlint.knowledge import load
from agentlint.platforms.claude_code.setting_types import mistyped
from agentlint.syntax.json import parse_json
from agentlint.syntax.source import Source


def wrong_in(settings):
    return mistyped(parse_json(Source("settings.json", json.dumps(settings))))


@pytest.mark.parametrize(
    ("settings", "key", "repair"),
    [
        ({"includeCoAuthoredBy": "false"}, "includeCoAuthoredBy", "false"),
        ({"cleanupPeriodDays": "30"}, "cleanupPeriodDays", "30"),
        ({"cleanupPeriodDays": 0}, "cleanupPeriodDays", ""),
        ({"cleanupPeriodDays": True}, "cleanupPeriodDays", ""),
        ({"model": 4}, "model", ""),
        ({"model": None}, "model", ""),
        ({"enabledPlugins": ["a@b"]}, "enabledPlugins", ""),
        ({"enabledPlugins": {"a@b": "true"}}, "enabledPlugins.*", "true"),
        ({"permissions": {"defaultMode": "ask"}}, "permissions.defaultMode", ""),
        ({"permissions": {"defaultMode": "accept-edits"}}, "permissions.defaultMode", '"acceptEdits"'),
        ({"permissions": {"allow": "Read"}}, "permissions.allow", '["Read"]'),
        ({"permissions": {"disableBypassPermissionsMode": True}}, "permissions.disableBypassPermissionsMode", ""),
        ({"sandbox": {"network": {"allowedDomains": [1]}}}, "sandbox.network.allowedDomains[]", ""),
        ({"statusLine": {"command": "date"}}, "statusLine", ""),
        ({"skillOverrides": {"deploy": False}}, "skillOverrides.*", ""),
        ([], "", ""),
    ],
)
def test_one_wrong_value_drops_the_file(settings, key, repair):
    assert [(each.path, each.drops_file, each.repair) for each in wrong_in(settings)] == [(key, True, repair)]


@pytest.mark.parametrize("settings", [{"effortLevel": "max"}, {"theme": 1}, {"permissions": {"deny": [1]}}])
def test_some_wrong_values_are_ignored_alone(settings):
    assert [each.drops_file for each in wrong_in(settings)] == [False]


def test_unknown_keys_are_harmless():
    settings = {"new": 1, "env": {"N": 1}, "permissions": {"defaultMode": "manual", "new": []}, "sandbox.enabled": 1}
    assert wrong_in(settings) == []


def test_every_nested_key_has_a_typed_parent():
    table = load("setting_types")
    paths = {*" ".join(table["types"].values()).split(), *table["choices"]}
    parents = {path[:-2] if path.endswith("[]") else path.rpartition(".")[0] for path in paths}
    assert parents - {""} <= paths
    assert set(table["lenient"].split()) <= paths
