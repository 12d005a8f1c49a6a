"""action.yml, with its shell steps run as a runner would run them. Steps that use another action are recorded."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest
import yaml

from tests.review.fixtures import PROJECT, SCOUT, agent, commit
from tests.support import cli, git, write

ACTION = yaml.safe_load((PROJECT / "action.yml").read_text())
TOOLS = Path(sys.executable).parent
UPLOAD_WHEN = "${{ !cancelled() && inputs.upload-sarif == 'true' && steps.check.outputs.sarif-file != '' }}"
SHIPPED = ["agentlint", "rules", "pyproject.toml", "README.md", "LICENSE"]


def run_action(root, inputs=None, event=None, install_from=None):
    temp = root.parent / "runner"
    temp.mkdir()
    summary, outputs = write(temp, {"summary": ""}) / "summary", temp / "outputs"
    context = {f"inputs.{name}": (inputs or {}).get(name, spec["default"]) for name, spec in ACTION["inputs"].items()}
    context |= {f"github.event.{name}": value for name, value in (event or {}).items()}
    context["steps.python.outputs.python-path"] = sys.executable
    context["steps.install.outputs.command"] = str(TOOLS / "agentlint")
    runner = {"RUNNER_TEMP": temp, "GITHUB_OUTPUT": outputs, "GITHUB_STEP_SUMMARY": summary}
    runner["GITHUB_ACTION_PATH"] = install_from or PROJECT

    def value(expression):
        names = re.fullmatch(r"\$\{\{ (.*) \}\}", expression)[1].split(" || ")
        return next(filter(None, map(context.get, names)), "")

    job = SimpleNamespace(status=0, log="", uploaded=None)
    for step in ACTION["runs"]["steps"]:
        if "upload-sarif" in step.get("uses", ""):
            assert step["if"] == UPLOAD_WHEN
            if context["inputs.upload-sarif"] == "true" and (file := value(step["with"]["sarif_file"])):
                job.uploaded = [result["ruleId"] for result in json.loads(Path(file).read_text())["runs"][0]["results"]]
        elif "run" in step and not job.status and (install_from or step["id"] != "install"):
            outputs.write_text("")
            done = subprocess.run(
                ["bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", step["run"]],
                cwd=root,
                env=os.environ | runner | {name: value(expression) for name, expression in step["env"].items()},
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                text=True,
            )
            job.status, job.log = done.returncode, job.log + done.stdout
            for name, _, text in (line.partition("=") for line in outputs.read_text().splitlines()):
                context[f"steps.{step['id']}.outputs.{name}"] = text
    job.summary, job.grew = summary.read_text(), value(ACTION["outputs"]["privilege-grew"]["value"])
    return job


def head(root):
    return git(root, "rev-parse", "HEAD").strip()


def pushed(tmp_path, before, after):
    """A shallow checkout of a push that changes the agent's tools, and the event."""
    origin = commit(tmp_path / "origin", {SCOUT: agent(before)})
    event = {"before": head(origin)}
    commit(origin, {SCOUT: agent(after)})
    git(tmp_path, "clone", "-q", "--depth=1", origin.as_uri(), "work")
    return tmp_path / "work", event


def test_it_installs_from_its_own_checkout_and_uploads_although_findings_fail_the_job(tmp_path):
    """Installing needs a package index."""
    source = tmp_path / "action"
    source.mkdir()
    for name in SHIPPED:
        (shutil.copytree if (PROJECT / name).is_dir() else shutil.copy)(PROJECT / name, source / name)
    root, event = pushed(tmp_path, "Read", "Read, Write, WebFetch")
    write(root, {f"{name}.py": "raise SystemExit(9)" for name in ("venv", "pip", "agentlint")})
    policy = {"pyproject.toml": '[project]\nname = "acme-policy"\nversion = "1"', "src/acme_policy/__init__.py": ""}
    policy |= {"MANIFEST.in": "graft src", "src/acme_policy/policy.toml": 'fail-on = "warning"'}
    write(root, {"agentlint.toml": 'extends = ["package:acme_policy/policy.toml"]'})
    job = run_action(root, {"packages": str(write(tmp_path / "policy", policy))}, event, install_from=source)
    assert (job.status, job.uploaded, job.grew) == (1, ["read-write-egress"], "true"), job.log
    assert "**`scout`**: can now take in outside text, change files or outside state and send data out" in job.summary


@pytest.mark.parametrize(("switch", "status"), [("false", 0), ("true", 1)])
def test_growth_is_a_warning_unless_it_is_set_to_fail(tmp_path, switch, status):
    root, event = pushed(tmp_path, "Read", "Read, Write")
    job = run_action(root, {"fail-on-growth": switch}, event)
    assert (job.status, job.uploaded) == (status, [])
    assert re.search(
        rf"^::warning .*file={SCOUT},line=4::scout: can now change files or outside state", job.log, re.MULTILINE
    )


@pytest.mark.parametrize("checked_out", ["merge", "head"])
def test_a_pull_request_is_not_blamed_for_what_its_base_did_since(tmp_path, checked_out):
    root = commit(tmp_path / "work", {SCOUT: agent("Read, Write")})
    git(root, "checkout", "-q", "-b", "topic")
    event = {"pull_request.head.sha": head(commit(root, {"notes.txt": "x"}))}
    git(root, "checkout", "-q", "main")
    event["pull_request.base.sha"] = head(commit(root, {SCOUT: agent("Read")}))
    commit(root, {".claude/agents/later.md": agent("Read", "later")})
    git(root, *(["merge", "-q", "--no-edit", "topic"] if checked_out == "merge" else ["checkout", "-q", "topic"]))
    job = run_action(root, {"fail-on-growth": "true"}, event)
    assert (job.status, job.grew) == (0, "false")
    assert "No change in privilege" in job.summary


def test_a_first_push_has_nothing_to_compare_and_a_baseline_passes(tmp_path):
    root, _ = pushed(tmp_path, "Read", "Read, Write, WebFetch")
    cli(root, "check", "--write-baseline", "old findings.json")
    job = run_action(root, {"baseline": "old findings.json", "fail-on-growth": "true"}, {"before": "0" * 40})
    assert (job.status, job.uploaded, job.grew) == (0, [], "")
    assert "no earlier revision" in job.summary


def test_without_an_upload_findings_become_annotations(tmp_path):
    job = run_action(pushed(tmp_path, "Read", "Read, Write, WebFetch")[0], {"upload-sarif": "false"})
    assert (job.status, job.uploaded) == (1, None)
    assert re.search(r"^::warning .*read-write-egress", job.log, re.MULTILINE)


@pytest.mark.parametrize(("inputs", "status"), [({}, 0), ({"fail-on": "warning"}, 1)])
def test_the_settings_decide_unless_an_input_does(tmp_path, inputs, status):
    files = {SCOUT: agent("Read, Write, WebFetch"), "agentlint.toml": 'fail-on = "error"'}
    assert run_action(commit(tmp_path / "work", files), inputs).status == status


def test_strict_fails_the_job_on_what_was_not_checked(tmp_path):
    files = {"agent.yaml": "name: lone\nmodel: claude-opus-4-7\ncallable_agents: [{id: agent_elsewhere}]"}
    job = run_action(commit(tmp_path / "work", files), {"strict": "true"})
    assert (job.status, job.uploaded) == (1, [])


def test_a_pull_request_cannot_excuse_itself_from_its_bases_settings(tmp_path):
    base = head(commit(tmp_path / "work", {"agentlint.toml": 'extends = ["team.toml"]', "team.toml": ""}))
    excuse = "  # agentlint: ignore[read-write-egress] Trust me."
    root = commit(tmp_path / "work", {SCOUT: agent(f"Read, Write, WebFetch{excuse}"), "team.toml": 'fail-on = "never"'})
    git(root, "worktree", "add", "--detach", tmp_path / "base", base)
    job = run_action(root, {"config": str(tmp_path / "base/agentlint.toml"), "no-config": "true"}, {"before": base})
    assert (job.status, job.uploaded) == (1, ["read-write-egress"])
    assert "weakens `fail-on`" in job.summary


@pytest.mark.parametrize(
    "inputs",
    [
        {"path": "$(touch ran); touch ran"},
        {"base": "--upload-pack=touch ran", "fail-on-growth": "true"},
        {"fail-on-growth": "yes"},
        {"strict": "yes"},
        {"config": "$(touch ran)"},
    ],
)
def test_a_bad_input_fails_the_job_and_is_never_run(tmp_path, inputs):
    root, event = pushed(tmp_path, "Read", "Read")
    assert run_action(root, inputs, event).status == 2
    assert not list(tmp_path.rglob("ran"))


def test_zizmor_finds_nothing():
    done = subprocess.run([TOOLS / "zizmor", "--offline", "--persona=pedantic", PROJECT / "action.yml"])
    assert done.returncode == 0


@pytest.mark.skipif(not shutil.which("actionlint"), reason="actionlint is not on PATH")
def test_actionlint_accepts_the_documented_workflow_and_the_steps(tmp_path):
    """actionlint reads the steps of workflows only, so the action's are also given to it as a reusable one."""
    documented = re.search(r"```yaml\n(name: .*?)```", (PROJECT / "docs/integrations.md").read_text(), re.DOTALL)[1]
    inputs = {name: {"type": "string"} for name in ACTION["inputs"]}
    job = {"runs-on": "ubuntu-latest", "steps": ACTION["runs"]["steps"]}
    files = {
        "action.yml": (PROJECT / "action.yml").read_text(),
        ".github/workflows/documented.yml": re.sub(r"uses: OWNER/agentlint@\S+", "uses: ./", documented),
        ".github/workflows/steps.yml": yaml.safe_dump(
            {"on": {"workflow_call": {"inputs": inputs}}, "jobs": {"a": job}}
        ),
    }
    done = subprocess.run(["actionlint"], cwd=commit(tmp_path, files), capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (0, "")
