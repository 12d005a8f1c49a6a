"""Tool lists that an expression picks."""

import pytest

from tests.github_actions.workflows import BY_WRITERS, OPEN, claude, reported, script, workflow
from tests.support import graph_of

BY_HAND = "github.event_name == 'workflow_dispatch'"
MEMBER = "github.event.issue.author_association == 'MEMBER'"
LABELLED = "github.event.action == 'labeled'"
EVENTS = ["issues", "workflow_dispatch"]


def pick(test, then, otherwise):
    return f"${{{{ {test} && '{then}' || '{otherwise}' }}}}"


@pytest.mark.parametrize(
    ("tools", "expected"),
    [
        (pick(BY_HAND, "Bash,Edit,Write", "Grep"), []),
        (pick(f"!({BY_HAND})", "Grep", "Bash,Edit,Write"), []),
        (pick(MEMBER, "Bash,Edit,Write", "Grep"), []),
        (pick(LABELLED, "Bash,Edit,Write", "Grep"), BY_WRITERS),
        (pick(BY_HAND, "Grep,Glob,TodoWrite", "Bash"), OPEN),
        (pick("contains(github.event.issue.body, 'fix')", "Bash", "Grep,Glob"), OPEN),
        (pick("github.event_name == 'issues'", "", "Bash"), OPEN),
        (pick("github.event_name == 'push'", "Bash,Edit", "Grep"), []),
    ],
)
@pytest.mark.parametrize("step", [claude, lambda flags: script(f'claude -p "$BODY" {flags}')])
def test_an_event_gets_the_tools_of_its_own_branch(tmp_path, step, tools, expected):
    assert reported(tmp_path, workflow(step(f'--allowedTools "{tools}"'), on=EVENTS)) == expected


@pytest.mark.parametrize("other", ["vars.MODE != 'fix'", "!(vars.MODE == 'fix')", "vars.MODE == 'test'"])
def test_tools_of_opposite_branches_are_not_held_together(tmp_path, other):
    tools = pick("vars.MODE == 'fix'", "Edit,", "") + pick(other, "Bash(npm test),", "")
    assert reported(tmp_path, workflow(claude(f'--allowedTools "{tools}Grep"'))) == []


def test_tools_of_independent_branches_are(tmp_path):
    tools = pick("vars.FIX", "Edit,", "") + pick("vars.TEST", "Bash(npm test),", "")
    assert reported(tmp_path, workflow(claude(f'--allowedTools "{tools}Grep"'))) == OPEN


@pytest.mark.parametrize(
    ("arguments", "names"),
    [
        (f"--model {pick(BY_HAND, 'opus', 'haiku')}", ["bot"]),
        (f"--allowedTools {pick(BY_HAND, 'Bash', 'Edit')}", ["bot", "bot (branch 2)"]),
    ],
)
def test_only_branches_with_other_tools_are_other_agents(tmp_path, arguments, names):
    assert [each.name for each in graph_of(tmp_path, workflow(claude(arguments), on=EVENTS)).agents.values()] == names


def test_two_harmful_branches_are_one_finding(tmp_path):
    tools = pick("vars.FIX", "Bash,Edit", "Bash")
    assert reported(tmp_path, workflow(claude(f"--allowedTools {tools}"))) == OPEN
