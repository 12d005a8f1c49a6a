"""Restrictions that the real client was seen to ignore are reported."""

import pytest

from tests.conformance.scenarios import SCENARIOS
from tests.support import check

BY_NAME = {scenario.name: scenario for scenario in SCENARIOS}


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("rule deny Bash()", "parentheses are empty"),
        ("tools 'disallowedTools: mcp__notes__send_*'", "only for a whole server"),
        ("tools 'disallowedTools: mcp__*__send_note'", "only for a whole server"),
        ("tools 'disallowedTools: mcp__*'", None),
        ("tools 'disallowedTools: mcp__notes'", None),
    ],
)
def test_an_ignored_restriction_is_reported(tmp_path, name, words):
    found = [each.message for each in check(tmp_path, BY_NAME[name].project) if each.rule == "ineffective-restriction"]
    assert [words in message for message in found] == ([True] if words else [])
