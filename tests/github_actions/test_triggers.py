"""Who can start an agent."""

import pytest

from tests.github_actions.workflows import (
    BY_WRITERS,
    DOUBTFUL,
    OPEN,
    audience,
    claude,
    codex,
    dump,
    gemini,
    reported,
    script,
    workflow,
)

ROLE = "github.event.comment.author_association"
MEMBER = f"{ROLE} == 'MEMBER'"
GATE = {"if": MEMBER, "steps": [{"run": "true"}]}


@pytest.mark.parametrize(
    ("condition", "expected"),
    [
        (MEMBER, "WRITERS"),
        (f"${{{{ {ROLE} == 'owner' || {MEMBER} }}}}", "WRITERS"),
        (f"""contains(fromJson('["OWNER", "COLLABORATOR"]'), {ROLE})""", "WRITERS"),
        (f"contains('OWNER MEMBER', {ROLE})", "WRITERS"),
        (f"contains(vars.ROLES, {ROLE})", "WRITERS"),
        (f"!({ROLE} != 'OWNER' && {ROLE} != 'MEMBER')", "WRITERS"),
        ("github.event['comment'].user.login == 'ada'", "WRITERS"),
        ("github.actor == github.repository_owner", "WRITERS"),
        ("contains(fromJSON(vars.TEAM), github.actor)", "WRITERS"),
        ("contains(format(',{0},', vars.TEAM), format(',{0},', github.actor))", "WRITERS"),
        (f"github.event.repository.private || {MEMBER}", "WRITERS"),
        (f"github.event_name == 'issues' || {MEMBER}", "WRITERS"),
        (f"{MEMBER} || contains(github.event.comment.body, '/go')", "ANYONE"),
        (f"github.event.issue.pull_request || github.event.issue.locked && {MEMBER}", "ANYONE"),
        (f"{MEMBER} || {ROLE} == 'CONTRIBUTOR'", "ANYONE"),
        (f"{ROLE} != 'NONE'", "ANYONE"),
        (f"!({MEMBER})", "ANYONE"),
        ("github.event.issue.author_association == 'OWNER'", "ANYONE"),
        ("github.actor == github.event.issue.user.login", "ANYONE"),
        ("github.actor != 'ada' && !endsWith(github.actor, '[bot]')", "ANYONE"),
        ("github.repository == 'acme/app' && vars.ENABLED == 'true'", "ANYONE"),
        ("contains(github.event.issue.labels.*.name, 'help')", "ANYONE"),
        (f"${{{{ {MEMBER} }}}} && true", "ANYONE"),
        ("github.event.sender.type == 'Bot'", "APPS"),
        ("env.ALLOWED == 'true'", "UNKNOWN"),
        ("(((", "UNKNOWN"),
        (False, None),
        ("github.event_name == 'push'", None),
    ],
)
def test_conditions(tmp_path, condition, expected):
    assert audience(tmp_path, workflow(gemini(), on="issue_comment", when=condition)) == expected


@pytest.mark.parametrize(
    ("on", "condition", "expected"),
    [
        ("pull_request", None, "WRITERS"),
        ("pull_request_target", None, "ANYONE"),
        ("pull_request_target", "github.event.pull_request.head.repo.full_name == github.repository", "WRITERS"),
        ("pull_request_target", "!github.event.pull_request.head.repo.fork", "WRITERS"),
        ("pull_request_target", "contains(github.event.pull_request.labels.*.name, 'ok')", "WRITERS"),
        ({"pull_request_target": {"types": "closed"}}, "github.event.pull_request.merged == true", "WRITERS"),
        ("pull_request_review", "github.event.pull_request.head.repo.full_name == github.repository", "ANYONE"),
        ({"issues": {"types": ["labeled", "assigned"]}}, None, "WRITERS"),
        ({"issues": {"types": ["labeled", "opened"]}}, "github.event.label.name == 'go'", "WRITERS"),
        (["issues", "issue_comment"], f"({ROLE} || github.event.issue.author_association) == 'OWNER'", "WRITERS"),
        (["push", "discussion"], None, "ANYONE"),
        (["schedule", "workflow_dispatch", "watch"], None, "WRITERS"),
    ],
)
def test_events(tmp_path, on, condition, expected):
    assert audience(tmp_path, workflow(gemini(), on=on, when=condition)) == expected


@pytest.mark.parametrize(
    ("step", "expected"),
    [
        (claude(), "ANYONE"),
        (claude(allowed_non_write_users="${{ github.event.issue.user.login }}"), "ANYONE"),
        (claude(allowed_non_write_users="${{ vars.OPEN && '*' || '' }}"), "ANYONE"),
        (claude(allowed_non_write_users="ada,grace"), "WRITERS"),
        (claude(github_token=None), "WRITERS"),
        (claude(ref="beta"), "WRITERS"),
        (claude(allowed_non_write_users=None, allowed_bots="*"), "APPS"),
        (claude(step={"if": "github.actor == 'ada'"}), "WRITERS"),
        (claude(allowed_non_write_users=None, ref="v1.0.29"), "APPS"),
        (claude(allowed_non_write_users=None, ref="v1.0.29", prompt=None), "WRITERS"),
        (codex(allow_users=None, allow_bots=True) | {"uses": "openai/codex-action@v1.6"}, "APPS"),
        (codex(allow_users=None) | {"uses": "openai/codex-action@v1.6"}, "WRITERS"),
        (codex(), "ANYONE"),
        (codex(allow_users=None, allow_bots=True), "WRITERS"),
        ({"uses": "sst/opencode/github@latest"}, "WRITERS"),
        (script("opencode github run"), "WRITERS"),
        (script('opencode run "$BODY"'), "ANYONE"),
    ],
)
def test_the_actions_own_check(tmp_path, step, expected):
    assert audience(tmp_path, workflow(step)) == expected


@pytest.mark.parametrize(
    ("gate", "condition", "expected"),
    [
        (GATE, None, "WRITERS"),
        (GATE, "always()", "ANYONE"),
        (GATE, "failure()", "WRITERS"),
        (GATE, "!cancelled() && needs.gate.result == 'success'", "WRITERS"),
        ({"outputs": {"ok": f"${{{{ {MEMBER} }}}}"}}, "needs.gate.outputs.ok == 'true'", "WRITERS"),
        ({"outputs": {"ok": f"${{{{ {MEMBER} }}}}"}}, "needs.gate.outputs.ok", "ANYONE"),
        (
            {"outputs": {"ok": "${{ steps.a.outputs.ok }}"}, "steps": [{"id": "a", "run": "./decide"}]},
            "needs.gate.outputs.ok == 'true'",
            "UNKNOWN",
        ),
        ({"steps": [{"run": 'gh api "repos/$R/collaborators/$U" || exit 1'}]}, None, "UNKNOWN"),
        ({"steps": [{"uses": "acme/check-user-permission@v2"}]}, None, "UNKNOWN"),
        ({"steps": [{"run": "test -f README || exit 1"}]}, None, "ANYONE"),
        ({"environment": "approved"}, None, "ANYONE"),
    ],
)
def test_needs(tmp_path, gate, condition, expected):
    jobs = {"between": {"needs": "gate"}, "gate": gate}
    files = workflow(gemini(), on="issue_comment", jobs=jobs, needs=["between", "gate"], when=condition)
    assert audience(tmp_path, files) == expected


@pytest.mark.parametrize(("route", "expected"), [("sort", "UNKNOWN"), ("fix", "WRITERS")])
def test_a_script_that_routes_by_event_rules_routes_out(tmp_path, route, expected):
    code = """
        const kind = process.env.KIND;
        if (['issues'].includes(kind)) { core.setOutput('route', 'sort'); }
        else if (process.env.TEXT.startsWith('/fix')) { core.setOutput('route', 'fix'); }
    """
    step = {"id": "a", "uses": "actions/github-script@v7", "with": {"script": code}}
    router = {
        "if": f"github.event_name == 'issues' || {MEMBER}",
        "env": {"KIND": "${{ github.event_name }}"},
        "outputs": {"route": "${{ steps.a.outputs.route }}"},
        "steps": [step],
    }
    when = f"needs.router.outputs.route == '{route}'"
    files = workflow(gemini(), on=["issues", "issue_comment"], jobs={"router": router}, needs="router", when=when)
    assert audience(tmp_path, files) == expected


@pytest.mark.parametrize(
    ("upstream", "step", "condition", "expected"),
    [
        ("pull_request", gemini(), None, "ANYONE"),
        ("push", gemini(), None, "WRITERS"),
        (["push", "pull_request"], gemini(), "github.event.workflow_run.event == 'push'", "WRITERS"),
        ("pull_request", claude(allowed_non_write_users=None), None, "WRITERS"),
        ("pull_request", claude(allowed_non_write_users=None, ref="v1.0.100"), None, "ANYONE"),
    ],
)
def test_workflow_run_takes_its_upstreams_audience(tmp_path, upstream, step, condition, expected):
    files = workflow(step, on={"workflow_run": {"workflows": ["Tests"]}}, when=condition)
    files[".github/workflows/tests.yml"] = dump({"name": "Tests", "on": upstream})
    assert audience(tmp_path, files) == expected


@pytest.mark.parametrize(("label", "expected"), [("crash", DOUBTFUL), ("approved", BY_WRITERS)])
def test_an_issue_template_applies_labels_for_outsiders(tmp_path, label, expected):
    files = workflow(gemini(), on={"issues": {"types": "labeled"}}, when=f"github.event.label.name == '{label}'")
    files[".github/ISSUE_TEMPLATE/crash.md"] = "---\nname: Crash\nlabels: new, crash\n---\n"
    assert reported(tmp_path, files) == expected


@pytest.mark.parametrize(
    ("steps", "on", "expected"),
    [
        ([{"run": "gh issue list --json body > open.json"}, gemini(prompt="Sort open.json")], "schedule", BY_WRITERS),
        ([claude("--allowedTools Bash", prompt="Run gh issue list, and fix one.")], "schedule", BY_WRITERS),
        ([gemini(prompt="Tidy the docs.")], "schedule", []),
        ([gemini(prompt="Go through the open issues.")], "schedule", BY_WRITERS),
        ([gemini(prompt="Scan the docs, and open issues for dead links.")], "schedule", []),
        ([claude("--allowedTools 'Bash(gh issue:*)'", prompt="Go", github_token=None)], "schedule", BY_WRITERS),
        ([claude("--allowedTools 'Bash(gh issue create:*)'", prompt="Go", github_token=None)], "schedule", []),
        (
            [{"run": "gh pr diff 1"}, codex(allow_users=None, prompt="Go", codex_args="--yolo")],
            "issue_comment",
            BY_WRITERS,
        ),
        ([codex(allow_users=None, prompt="Tidy the docs.", codex_args="--yolo")], "issue_comment", []),
        ([claude(prompt="Review this with gh pr diff.")], "pull_request", []),
        ([claude(allowed_non_write_users=None, prompt=None)], "issue_comment", BY_WRITERS),
        ([claude(allowed_non_write_users=None)], {"issues": {"types": "opened"}}, []),
        ([{"uses": "anomalyco/opencode/github@latest"}], "issue_comment", []),
        ([claude()], "discussion", []),
        ([claude()], "issues", OPEN),
    ],
)
def test_outsiders_text_without_outsiders_starting_it(tmp_path, steps, on, expected):
    assert reported(tmp_path, workflow(*steps, on=on)) == expected


@pytest.mark.parametrize(
    ("gate", "script_text", "expected"),
    [
        ({"run": 'gh api "repos/$R/collaborators/$U/permission" > "$GITHUB_OUTPUT"'}, "", BY_WRITERS),
        ({"run": "node ./ci/gate.js"}, "await github.rest.repos.getCollaboratorPermissionLevel(who)", BY_WRITERS),
        ({"uses": "acme/check-user-permission@v2"}, "", BY_WRITERS),
        ({"run": "node ./ci/gate.js"}, "core.setOutput('ok', body.startsWith('/fix'))", DOUBTFUL),
    ],
)
def test_a_gate_that_looks_up_the_senders_access(tmp_path, gate, script_text, expected):
    agent = claude(step={"if": "steps.gate.outputs.ok == 'true'"})
    files = workflow({"id": "gate", **gate}, agent, on="issue_comment") | {"ci/gate.js": script_text}
    assert reported(tmp_path, files) == expected


@pytest.mark.parametrize(("output", "expected"), [("issue_body", BY_WRITERS), ("version", [])])
def test_a_script_that_hands_on_the_issues_text(tmp_path, output, expected):
    agent = claude(prompt=f"${{{{ steps.read.outputs.{output} }}}}", allowed_non_write_users=None)
    assert reported(tmp_path, workflow({"id": "read", "run": "./read"}, agent, on="issue_comment")) == expected
