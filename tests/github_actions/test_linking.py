"""Called workflows and actions, agentic workflows, replies, and the other commands."""

import json

import pytest

from tests.github_actions.workflows import (
    BODY,
    DOUBTFUL,
    KEY,
    OPEN,
    PATH,
    claude,
    codex,
    dump,
    gemini,
    only_run,
    reported,
    script,
    workflow,
)
from tests.support import check, cli, git, graph_of, text_at, write

INNER, ACTION = ".github/workflows/inner.yml", ".github/actions/ask/action.yml"
REPLY = "${{ steps.ask.outputs.final-message }}"
ASK = codex(step={"id": "ask"})
PASTED, PASTED_PERHAPS = ["error shell-injection"], ["warning shell-injection"]


def called(step, **declared):
    return {INNER: dump({"on": {"workflow_call": declared}, "jobs": {"run": {"steps": [step]}}})}


@pytest.mark.parametrize(("given", "expected"), [({}, []), ({"tools": "Read,Bash"}, OPEN)])
def test_a_reusable_workflow_takes_its_callers_inputs(tmp_path, given, expected):
    inner = called(claude("--allowedTools ${{ inputs.tools }}"), inputs={"tools": {"default": "Grep"}})
    assert reported(tmp_path, workflow(uses=f"./{INNER}", **{"with": given}) | inner) == expected


def test_a_reusable_workflow_has_only_the_secrets_that_it_is_given(tmp_path):
    inner = called(gemini(step={"env": {"OTHER": "${{ secrets.OTHER }}"}}))
    outer = workflow(uses=f"./{INNER}", secrets={"MODEL_API_KEY": "${{ secrets.TEAM_KEY }}"}, env={"A": KEY})
    assert [each.name for each in only_run(tmp_path, outer | inner).credentials] == ["TEAM_KEY"]


def test_two_callers_share_a_finding(tmp_path):
    outer = workflow(uses=f"./{INNER}", secrets="inherit")
    files = outer | {".github/workflows/other.yml": outer[PATH].replace("bot:", "other:")} | called(gemini())
    assert reported(tmp_path, files) == OPEN


def test_a_composite_action_runs_in_its_callers_job(tmp_path):
    steps = [codex(sandbox="${{ inputs.mode }}", step={"id": "ask"})]
    action = {"outputs": {"text": {"value": REPLY}}, "runs": {"using": "composite", "steps": steps}}
    use = {"id": "a", "uses": "./.github/actions/ask", "with": {"mode": "danger-full-access"}}
    found = check(tmp_path, workflow(use, {"run": "echo ${{ steps.a.outputs.text }}"}) | {ACTION: dump(action)})
    assert {each.rule: text_at(tmp_path, each.at) for each in found} == {
        "untrusted-trigger": "danger-full-access",
        "shell-injection": "${{ steps.a.outputs.text }}",
    }


def test_a_matrix_counts_with_its_widest_value(tmp_path):
    strategy = {"matrix": {"mode": ["read-only"], "include": [{"mode": "danger-full-access"}]}}
    assert reported(tmp_path, workflow(codex(sandbox="${{ matrix.mode }}"), strategy=strategy)) == OPEN


@pytest.mark.parametrize(
    ("steps", "expected"),
    [
        ([{"run": f"cat <<'END'\n{REPLY}\nEND"}], PASTED),
        ([{"run": "echo ${{ env.R }}", "env": {"R": REPLY}}], PASTED),
        ([{"run": 'bash -c "$R"', "env": {"R": REPLY}}], PASTED),
        ([{"run": 'echo "$R" | jq -r .command | sh', "env": {"R": REPLY}}], PASTED),
        ([{"uses": "actions/github-script@v7", "with": {"script": f"const text = `{REPLY}`"}}], PASTED),
        (
            [
                {
                    "uses": "actions/github-script@v7",
                    "with": {"script": "f(${{ toJSON(steps.ask.outputs.final-message) }})"},
                }
            ],
            [],
        ),
        ([{"run": 'echo "$R" > reply.txt', "env": {"R": REPLY}}], []),
        ([{"run": "echo ${{ steps.ask.outputs.final-message == 'yes' }} ${{ steps.ask.outcome }}"}], []),
        (
            [
                {
                    "id": "cut",
                    "run": 'T=$(echo "$R" | head -1)\necho "title=$T" >> $GITHUB_OUTPUT',
                    "env": {"R": REPLY},
                },
                {"run": "echo ${{ steps.cut.outputs.title }}"},
            ],
            PASTED_PERHAPS,
        ),
    ],
)
def test_replies_in_later_steps(tmp_path, steps, expected):
    assert reported(tmp_path, workflow(ASK, *steps)) == expected


@pytest.mark.parametrize(("field", "expected"), [("why", PASTED), ("kind", []), ("sure", [])])
def test_a_schema_closes_some_fields_of_a_reply(tmp_path, field, expected):
    fields = {"why": {"type": "string"}, "kind": {"enum": ["a", "b"]}, "sure": {"type": "boolean"}}
    first = {"outputs": {"r": REPLY}, "steps": [codex({"id": "ask"}, output_schema=json.dumps({"properties": fields}))]}
    use = {"run": f"echo ${{{{ fromJSON(needs.first.outputs.r).{field} }}}}"}
    assert reported(tmp_path, workflow(use, jobs={"first": first}, needs="first")) == expected


def test_the_reply_of_a_command_line_client(tmp_path):
    ask = script('R=$(gemini -p "$BODY")\n{\necho "r<<END"\necho "$R"\necho END\n} >> "$GITHUB_OUTPUT"') | {"id": "a"}
    assert reported(tmp_path, workflow(ask, {"run": "echo '${{ steps.a.outputs.r }}'"})) == PASTED_PERHAPS


FILE = "${{ steps.a.outputs.response-file }}"


@pytest.mark.parametrize(
    ("scripts", "expected"),
    [
        ([f'bash "{FILE}"'], PASTED),
        ([f'eval "$(cat {FILE})"'], PASTED),
        (['source "${F}"'], PASTED),
        (['cat "$F" > fix.sh', "./fix.sh"], PASTED),
        (['echo "t=$(cat "$F")" >> "$GITHUB_ENV"', "echo ${{ env.T }}"], PASTED_PERHAPS),
        (['echo "T=$(cat "$F")" >> "$GITHUB_ENV"', 'eval "$T"'], PASTED),
        (['echo "T=$(cat "$F")" >> "$GITHUB_ENV"', 'echo "$T" ${{ env.OTHER }}'], []),
        ([f'python3 post.py "$F" {FILE}', 'bash -c "wc $F"'], []),
        ([f"cat {FILE}; bash ${{{{ vars.SCRIPT }}}}"], []),
    ],
)
def test_a_reply_in_a_file_or_an_exported_variable(tmp_path, scripts, expected):
    ask = {"id": "a", "uses": "actions/ai-inference@v2", "with": {"prompt": BODY}}
    assert reported(tmp_path, workflow(ask, *({"run": each, "env": {"F": FILE}} for each in scripts))) == expected


def test_an_exported_variable_stays_in_its_job(tmp_path):
    first = {"steps": [script('echo "T=$(claude -p "$BODY")" >> "$GITHUB_ENV"')]}
    assert reported(tmp_path, workflow({"run": 'eval "$T"'}, jobs={"first": first}, needs="first")) == []


def test_a_posted_reply_is_a_way_out(tmp_path):
    post = {"run": 'gh issue comment 1 --body "$R"', "env": {"R": "${{ steps.a.outputs.structured_output }}"}}
    ask = claude("--allowedTools Read", step={"id": "a"})
    assert reported(tmp_path, workflow(ask)) == []
    assert reported(tmp_path, workflow(ask, post)) == ["warning untrusted-trigger"]


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ({}, []),
        ({"network": {"allowed": ["defaults", "*"]}}, OPEN),
        ({"network": {"allowed": ["defaults", "*"]}, "strict": True}, DOUBTFUL),
        ({"sandbox": {"agent": False}, "tools": {"bash": ["ls", "git status"]}}, []),
        ({"sandbox": {"agent": False}, "imports": ["shared/shell.md"]}, OPEN),
        ({"sandbox": False, "tools": {"bash": True}, "on": {"slash_command": "go"}}, ["warning read-write-egress"]),
        ({"sandbox": False, "tools": {"bash": True}, "on": {"slash_command": "go"}, "roles": "all"}, OPEN),
        ({"sandbox": False, "tools": {"bash": True}, "on": "daily"}, []),
        ({"env": {"DEPLOY": "${{ secrets.DEPLOY_KEY }}"}}, OPEN),
    ],
)
def test_agentic_workflows(tmp_path, fields, expected):
    usual = {"on": {"issues": None, "roles": "all"}, "strict": False}
    files = {
        ".github/workflows/aw.md": f"---\n{dump(usual | fields)}---\nHelp.\n",
        ".github/workflows/aw.lock.yml": "# gh-aw-metadata: {}\n" + workflow(script("copilot -p x --yolo"))[PATH],
        ".github/workflows/shared/shell.md": "---\ntools:\n  bash: ['*']\n---\n",
    }
    assert reported(tmp_path, files) == expected
    assert len(graph_of(tmp_path, files).agents) == 1


def test_a_file_saved_on_windows_reads_the_same(tmp_path):
    text = workflow(claude("--max-turns 3\n# --tools Read\n--allowedTools Bash\n"))[PATH]
    assert reported(tmp_path, {PATH: ("\ufeff" + text.replace("\n", "\r\n")).encode()}) == OPEN


def test_a_broken_workflow_is_an_error_only_if_it_names_an_agent(tmp_path):
    assert reported(tmp_path, {PATH: "on: [\nrun: ./build.sh"}) == []
    assert reported(tmp_path, {PATH: "on: [\nrun: claude -p x"}) == ["error parse-error"]


@pytest.mark.parametrize(
    ("change", "says"),
    [
        (workflow(claude("")), "now runs on `issues` for anyone"),
        (workflow(claude("", allowed_non_write_users=None), on=["issues", "schedule"]), "now runs on `schedule`"),
        (workflow(claude("", allowed_non_write_users=None), env={"A": "${{ secrets.NPM }}"}), "the secret `NPM`"),
        (workflow(claude("", allowed_non_write_users=None), permissions="write-all"), "token that writes `contents`"),
        (workflow(claude("--allowedTools WebFetch", allowed_non_write_users=None)), "WebFetch"),
        (workflow(claude("--max-turns 3", allowed_non_write_users=None, prompt=f"Sort {BODY}")), None),
    ],
)
def test_diff(tmp_path, change, says):
    write(tmp_path, workflow(claude("", allowed_non_write_users=None)))
    for command in (["init"], ["add", "."], ["commit", "-m", "Start"]):
        git(tmp_path, *command)
    result = cli(write(tmp_path, change), "diff", "HEAD")
    assert result.exit_code == (1 if says else 0)
    assert (says or "") in " ".join(result.stdout.split())


def test_the_graph_shows_the_agent_in_its_workflow(tmp_path):
    document = json.loads(cli(write(tmp_path, workflow(gemini())), "graph", "--format", "json").stdout)
    (node,) = document["agents"]
    assert (node["name"], node["scope"]["kind"], node["platform"]) == ("bot", "workflow", "GitHub Actions")
    assert [(each["event"], each["audience"]) for each in node["triggers"]] == [("issues", "anyone")]
