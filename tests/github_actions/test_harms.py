"""What an agent that anyone can start is able to do, client by client."""

import json

import pytest

from agentlint.link.github_actions import scripts
from agentlint.model.facts import Unresolved
from tests.github_actions.workflows import (
    CHECKOUT,
    DOUBTFUL,
    OPEN,
    TOKEN,
    claude,
    codex,
    gemini,
    only_run,
    reported,
    script,
    workflow,
)
from tests.support import check, graph_of, text_at

READ, ISSUES = {"contents": "read"}, {"issues": "write"}
IGNORED = ["warning ineffective-restriction"]
COMMENT = '--allowedTools "Bash(gh issue comment:*)"'
COMMIT = "0123456789abcdef0123456789abcdef01234567"
WITH_TOKEN = {"env": {"GITHUB_TOKEN": TOKEN}}


def core(*tools, **more):
    return json.dumps({"tools": {"core": tools}, **more})


@pytest.mark.parametrize(
    ("step", "expected"),
    [
        (claude("--allowed-tools Read Bash"), OPEN),
        (claude("--allowedTools=Bash(*)"), OPEN),
        (claude("--allowedTools Read\n--allowedTools 'Bash(node:*)'"), OPEN),
        (claude("--permission-mode bypassPermissions"), OPEN),
        (claude(None, settings='{"permissions": {"allow": ["Bash"]}}'), OPEN),
        (claude("--allowedTools Read,WebFetch"), OPEN),
        (claude("--allowedTools 'Bash(curl:*)'"), OPEN),
        (claude("--allowedTools 'Write,Bash(npm test)'"), OPEN),
        (claude("--allowedTools 'Edit(ci/**),Bash(./ci/label.sh:*)'"), OPEN),
        (claude("--allowedTools 'Edit(out/**),Bash(./ci/label.sh:*)'"), []),
        (claude("--allowedTools WebFetch"), DOUBTFUL),
        (claude("--allowedTools 'Bash(awk:*)'"), DOUBTFUL),
        (claude("--allowedTools 'Read,WebSearch,WebFetch(domain:docs.python.org),Bash(npm test)'"), []),
        (claude("--allowedTools Bash --disallowedTools Bash"), []),
        (claude("--allowedTools Bash --tools Read,Grep"), []),
        (claude("--dangerously-skip-permissions --tools Read,Grep"), []),
        (claude("--dangerously-skip-permissions --allowedTools Read"), OPEN),
        (claude(None, allowed_tools="Bash"), []),
        (claude(disallowed_tools="Bash"), OPEN + IGNORED),
        (claude("--allowedTools Bash(ls:*)"), []),
        (claude("--allowedTools Bash(ls:*)", ref="v1.0.100"), OPEN + IGNORED),
        (claude("--allowedTools 'Bash(ls:*)'", ref="v1.0.100"), []),
        (gemini(), OPEN),
        (gemini(core("run_shell_command")), OPEN),
        (gemini(core("run_shell_command(echo)", "read_file")), []),
        (gemini('{"debug": ${{ vars.DEBUG || false }}, "x": ${{ vars.X }}, "tools": {"core": []}}'), []),
        (gemini('{"coreTools": ["read_file"]}'), OPEN + IGNORED),
        (gemini('{"coreTools": ["read_file"]}', gemini_cli_version="0.24.1"), []),
        (gemini(core("run_shell_command(echo)"), gemini_cli_version="0.23.0"), []),
        (gemini(core("run_shell_command(echo)"), gemini_cli_version="0.30.0"), OPEN + IGNORED),
        (gemini() | {"env": {}}, DOUBTFUL),
        (gemini(gemini_cli_version="0.38.0") | {"env": {}}, OPEN),
        (gemini('{"tools": {"exclude": ["run_shell_command", "web_fetch"]}}'), []),
        (gemini("${{ vars.SETTINGS }}"), DOUBTFUL),
        (codex(), []),
        (codex(sandbox="danger-full-access"), OPEN),
        (codex(codex_args='["-c", "sandbox_workspace_write.network_access=true"]'), OPEN),
        (codex(codex_args="-c sandbox_workspace_write.network_access=true", sandbox="read-only"), []),
        (codex(codex_args="--yolo"), OPEN),
        (codex(safety_strategy="unsafe"), OPEN),
        (codex(safety_strategy="read-only"), OPEN),
        (codex(step={"env": {"DEPLOY": "${{ secrets.DEPLOY_KEY }}"}}), OPEN),
        (codex(step={"env": {"BASE": "${{ secrets.BASE_URL }}", "GH_TOKEN": TOKEN}}), []),
        ({"uses": "actions/ai-inference@v2", "with": {"enable-github-mcp": True}}, []),
        ({"uses": "actions/ai-inference@v3", "with": {"copilot-allow-tools": "write,shell"}}, OPEN),
        (script('claude -p "$BODY"'), []),
        (script('timeout 60 npx -y @anthropic-ai/claude-code@2 -p "$BODY" --allowedTools Bash'), OPEN),
        (script('OUT=$(claude -p "$BODY" --allowedTools "$TOOLS")', TOOLS="Read,Bash"), OPEN),
        (script('args=(-p)\nargs+=(--dangerously-skip-permissions)\nclaude "${args[@]}" <<< "$BODY"'), OPEN),
        (script("""bash -c 'gemini -y -p "$BODY"'"""), OPEN),
        (script('gemini -p "$BODY"'), []),
        (script('codex exec -s danger-full-access "$BODY"'), OPEN),
        (script('copilot -p "$BODY" --allow-all-tools'), OPEN),
        (script('copilot -p "$BODY" --allow-all-tools --deny-tool shell'), []),
        (script('opencode run "$BODY"'), OPEN),
        (script('opencode run "$BODY"', OPENCODE_PERMISSION='{"bash": "ask", "webfetch": "deny"}'), []),
    ],
)
def test_tools(tmp_path, step, expected):
    assert reported(tmp_path, workflow(step, permissions=READ)) == expected


@pytest.mark.parametrize(
    ("step", "permissions", "expected"),
    [
        (claude(COMMENT), ISSUES, OPEN),
        (claude(COMMENT), "write-all", OPEN),
        (claude(f"{COMMENT} --disallowedTools 'Bash(gh issue:*)'"), ISSUES, []),
        (claude(COMMENT), READ, []),
        (claude(COMMENT), None, DOUBTFUL),
        (claude(COMMENT, github_token="${{ secrets.BOT_PAT }}"), READ, OPEN),
        (claude(COMMENT, github_token="${{ secrets.GITHUB_TOKEN || secrets.BOT_PAT }}"), READ, []),
        (claude(COMMENT, github_token="${{ steps.app.outputs.token }}"), READ, OPEN),
        (claude(COMMENT, github_token="${{ steps.reader.outputs.token }}"), ISSUES, []),
        (claude("--allowedTools 'Bash(git push:*)'"), ISSUES, []),
        (claude("--allowedTools 'Bash(git push:*)'"), {"contents": "write"}, OPEN),
        (claude("--allowedTools mcp__github__update_issue"), ISSUES, OPEN),
        (claude("--allowedTools mcp__github__get_issue,mcp__github__add_labels"), ISSUES, []),
        (claude(None, prompt=None), ISSUES, OPEN),
        (gemini(core("run_shell_command(gh issue edit)"), WITH_TOKEN), ISSUES, OPEN),
        (gemini(core("run_shell_command(gh issue edit)")), ISSUES, []),
        (gemini(core(mcpServers={"github": {"includeTools": ["add_issue_comment"]}}), WITH_TOKEN), ISSUES, OPEN),
        (gemini(core(mcpServers={"github": {"includeTools": ["issue_read"]}}), WITH_TOKEN), ISSUES, []),
    ],
)
def test_tokens(tmp_path, step, permissions, expected):
    app = {"id": "app", "uses": "actions/create-github-app-token@v2"}
    reader = app | {"id": "reader", "with": {"permission-issues": "read"}}
    job = {"permissions": permissions} if permissions else {}
    assert reported(tmp_path, workflow(app, reader, CHECKOUT, step, **job)) == expected


@pytest.mark.parametrize(
    ("step", "config", "expected"),
    [
        (claude(), {".claude/settings.json": '{"permissions": {"deny": ["Bash"]}}'}, []),
        (
            claude("--allowedTools Bash --setting-sources user"),
            {".claude/settings.json": '{"permissions": {"deny": ["Bash"]}}'},
            OPEN,
        ),
        (claude(None), {".claude/settings.json": '{"permissions": {"allow": ["Bash"]}}'}, DOUBTFUL),
        (claude(None, settings="ci.json"), {"ci.json": '{"permissions": {"allow": ["Bash"]}}'}, OPEN),
        (claude(None, prompt="/sort 7"), {".claude/commands/sort.md": "---\nallowed-tools: Bash\n---\nSort."}, OPEN),
        (gemini(), {".gemini/settings.json": core("read_file")}, []),
        (gemini("{}"), {".gemini/settings.json": core("read_file")}, OPEN),
        (script('opencode run "$BODY"'), {"opencode.json": '{"permission": {"*": "deny", "read": "allow"}}'}, []),
        (script("bash ci/ask.sh"), {"ci/ask.sh": 'gemini --yolo -p "$BODY"'}, OPEN),
        (script('$CLI --yolo -p "$BODY"', CLI="gemini"), {}, OPEN),
        (script("bash ci/ask.sh", CLI="gemini"), {"ci/ask.sh": '"${CLI}" --yolo -p "$BODY"'}, OPEN),
        (script("bash ci/all.sh"), {"ci/all.sh": "bash ci/ask.sh", "ci/ask.sh": 'gemini --yolo -p "$BODY"'}, OPEN),
        (script('npx @google/gemini-cli@1 --yolo -p "$BODY"'), {}, OPEN),
    ],
)
def test_the_repositorys_own_files(tmp_path, step, config, expected):
    found = reported(tmp_path, workflow(CHECKOUT, step, permissions=READ) | config)
    assert [each for each in found if "untrusted-trigger" in each] == expected


def test_a_script_that_can_start_no_client_is_not_parsed(tmp_path, monkeypatch):
    monkeypatch.setattr(scripts, "parse_shell", pytest.fail)
    step = script("jq .source.sha .claude-plugin/marketplace.json .claude/settings.json")
    assert not graph_of(tmp_path, workflow(step)).ci_runs


@pytest.mark.parametrize(
    ("later", "sandbox", "expected"),
    [
        ([{"run": "npm test"}], "workspace-write", DOUBTFUL),
        ([{"run": "npm test"}], "read-only", []),
        ([CHECKOUT, {"run": "./ci/apply.sh"}], "workspace-write", []),
        ([{"run": "git diff > change.patch"}], "workspace-write", []),
    ],
)
def test_a_later_step_that_runs_the_agents_edits(tmp_path, later, sandbox, expected):
    assert reported(tmp_path, workflow(CHECKOUT, codex(sandbox=sandbox), *later)) == expected


def test_config_needs_a_checkout(tmp_path):
    assert reported(tmp_path, workflow(gemini()) | {".gemini/settings.json": core("read_file")}) == OPEN


@pytest.mark.parametrize(
    ("version", "inputs", "step", "expected"),
    [
        ("v3", {}, script("claude -p Review"), OPEN),
        ("v6", {"allow-unsafe-pr-checkout": True}, script("claude -p Review"), OPEN),
        ("v6", {}, script("claude -p Review"), []),
        ("v3", {"path": "theirs"}, script("claude -p Review"), []),
        ("v3", {}, script("claude --bare -p Review"), []),
        ("v3", {}, claude(None), []),
        ("v3", {}, claude(None, ref="v1.0.60"), OPEN),
        ("v3", {}, claude("--allowedTools 'Bash(make test)'"), OPEN),
    ],
)
def test_a_forks_checkout(tmp_path, version, inputs, step, expected):
    head = {
        "uses": f"actions/checkout@{version}",
        "with": {"ref": "${{ github.event.pull_request.head.sha }}", **inputs},
    }
    assert reported(tmp_path, workflow(head, step, on="pull_request_target", permissions=READ)) == expected


@pytest.mark.parametrize(("comment", "expected"), [("v1.0.100", OPEN + IGNORED), ("v1.0.190", []), ("", [])])
def test_a_pinned_commit_has_the_version_in_its_comment(tmp_path, comment, expected):
    files = workflow(claude("--allowedTools Bash(ls:*)", ref=COMMIT))
    assert reported(tmp_path, {k: v.replace(COMMIT, f"{COMMIT} # {comment}") for k, v in files.items()}) == expected


def test_secrets_that_earlier_steps_leave(tmp_path):
    steps = [
        {"uses": "aws-actions/configure-aws-credentials@v4"},
        {"run": 'echo "_authToken=${{ secrets.NPM_TOKEN }}" > ~/.npmrc\n./sign ${{ secrets.SIGNING_KEY }}'},
        {"run": 'echo "DB=$DB" >> "$GITHUB_ENV"', "env": {"DB": "${{ secrets.DB_PASSWORD }}"}},
    ]
    names = {each.name for each in only_run(tmp_path, workflow(*steps, codex())).credentials}
    assert names == {"aws-actions/configure-aws-credentials", "NPM_TOKEN", "DB_PASSWORD"}


def test_the_finding_points_at_the_tool_and_shows_the_path(tmp_path):
    (finding,) = check(tmp_path, workflow(claude('--allowedTools "Read,Bash(gh issue edit:*)"'), permissions=ISSUES))
    assert text_at(tmp_path, finding.at) == "Bash(gh issue edit:*)"
    assert [text_at(tmp_path, step.at) for step in finding.flow] == [
        "issues",
        "'*'",
        "anthropics/claude-code-action@v1",
        "issues: write",
        "Bash(gh issue edit:*)",
    ]


@pytest.mark.parametrize(
    "files",
    [
        workflow(claude("${{ vars.ARGUMENTS }}")),
        workflow(script('claude -p "$BODY" --allowedTools "$(cat tools.txt)"')),
        workflow({"uses": "acme/helper@v1", "with": {"key": "${{ secrets.OPENAI_API_KEY }}"}}),
        workflow({"run": "./triage", "env": {"KEY": "${{ secrets.GEMINI_API_KEY }}"}}),
        workflow(uses="acme/shared/.github/workflows/claude.yml@main", secrets="inherit"),
        workflow(gemini(), on="workflow_call"),
    ],
)
def test_what_is_not_shown_gets_a_notice(tmp_path, files):
    assert len(graph_of(tmp_path, files).facts(Unresolved)) == 1


@pytest.mark.parametrize(
    "command", ["claude --version", "claude mcp list", "codex login", "echo gemini -y", "npx x claude"]
)
def test_other_commands_start_no_agent(tmp_path, command):
    assert not graph_of(tmp_path, workflow(script(command))).agents


@pytest.mark.parametrize(("trust", "expected"), [("true", OPEN), ("false", DOUBTFUL), ("", DOUBTFUL)])
def test_gemini_starts_only_in_a_trusted_folder(tmp_path, trust, expected):
    assert reported(tmp_path, workflow(gemini(step={"env": {"GEMINI_CLI_TRUST_WORKSPACE": trust}}))) == expected


@pytest.mark.parametrize(
    ("flags", "permissions", "expected"),
    [
        ("", {}, []),
        ("--force", {}, OPEN),
        ("-f", {"deny": ["Shell(*)", "WebFetch(*)"]}, []),
        ("", {"allow": ["Shell(curl)"]}, OPEN),
    ],
)
def test_cursors_command_line(tmp_path, flags, permissions, expected):
    files = workflow(CHECKOUT, script(f'cursor-agent -p "$BODY" {flags}'))
    found = reported(tmp_path, files | {".cursor/cli.json": json.dumps({"permissions": permissions})})
    assert [each for each in found if "trigger" in each] == expected
