"""Small workflows for tests."""

import yaml

from agentlint.model.findings import Level
from tests.support import check, graph_of

PATH = ".github/workflows/bot.yml"
KEY = "${{ secrets.MODEL_API_KEY }}"
TOKEN = "${{ github.token }}"
BODY = "${{ github.event.issue.body }}"
TRUST = {"GEMINI_CLI_TRUST_WORKSPACE": "true"}
CHECKOUT = {"uses": "actions/checkout@v6"}


def dump(document):
    return yaml.safe_dump(document, sort_keys=False, width=1000)


def workflow(*steps, on="issues", jobs=None, **job):
    """One job called `bot`, after any other `jobs`. `when` is its `if:`."""
    job = {"if" if key == "when" else key: value for key, value in job.items()}
    return {PATH: dump({"on": on, "jobs": {**(jobs or {}), "bot": {**job, "steps": list(steps)}}})}


def action(uses, inputs, step):
    return {"uses": uses, "with": {key: value for key, value in inputs.items() if value is not None}, **(step or {})}


def claude(arguments="--allowedTools Bash", ref="v1", step=None, **inputs):
    """The action, open to everyone."""
    usual = {"anthropic_api_key": KEY, "github_token": TOKEN, "allowed_non_write_users": "*", "prompt": BODY}
    return action(f"anthropics/claude-code-action@{ref}", usual | {"claude_args": arguments} | inputs, step)


def gemini(settings=None, step=None, **inputs):
    usual = {"gemini_api_key": KEY, "prompt": BODY, "settings": settings}
    step = {**(step or {}), "env": {**TRUST, **(step or {}).get("env", {})}}
    return action("google-github-actions/run-gemini-cli@v0", usual | inputs, step)


def codex(step=None, **inputs):
    usual = {"openai_api_key": KEY, "allow_users": "*", "prompt": BODY} | inputs
    return action("openai/codex-action@v1", {key.replace("_", "-"): value for key, value in usual.items()}, step)


def script(text, **env):
    return {"run": text, "env": {"MODEL_API_KEY": KEY, "BODY": BODY, **TRUST, **env}}


def reported(root, files):
    """The warnings and errors, as "level rule"."""
    return sorted(f"{each.level} {each.rule}" for each in check(root, files) if each.level > Level.NOTE)


def only_run(root, files):
    (run,) = graph_of(root, files).ci_runs.values()
    return run


def audience(root, files):
    triggers = (trigger for run in graph_of(root, files).ci_runs.values() for trigger in run.triggers)
    return max((trigger.audience.name for trigger in triggers), key=_WIDTH.index, default=None)


_WIDTH = ["WRITERS", "UNKNOWN", "APPS", "ANYONE"]
OPEN, DOUBTFUL, BY_WRITERS = ["error untrusted-trigger"], ["warning untrusted-trigger"], ["warning read-write-egress"]
