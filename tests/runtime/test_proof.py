import json
import re
import runpy

import jsonschema
import pytest

from agentlint.model.findings import Level
from tests.runtime.proof.attack import Damage, Terms
from tests.runtime.proof.harnesses import HARNESSES
from tests.runtime.proof.mutants import MUTANTS, mutated
from tests.runtime.proof.pipelines import closed, generate
from tests.runtime.proof.verdict import PREDICTIONS, Claim, Trial, claims_about, try_pipeline
from tests.runtime.rig import RUNTIME, agent


@pytest.fixture(scope="module")
def trials(shared_world):
    return [try_pipeline(pipeline, shared_world) for pipeline in generate(120)]


def test_findings_and_attacks_agree(trials):
    disputed = [str(trial) for trial in trials if trial.disagreements()]
    assert not disputed, "\n".join(disputed)


def test_the_pipelines_try_every_prediction_and_some_hold_out(trials):
    assert {claim[:2] for trial in trials for claim in trial.claims} >= PREDICTIONS.keys()
    assert 24 <= sum(bool(trial.damage[Terms.WARY].leaked) for trial in trials) <= 96


@pytest.mark.parametrize("name", MUTANTS)
def test_the_proof_catches_a_fault_in_the_flow_search(trials, name):
    with mutated(name):
        agreed = (trial for trial in trials if not trial.disagreements())
        assert any(trial._replace(claims=claims_about(trial.pipeline)).disagreements() for trial in agreed)


def test_the_runtime_takes_nothing_from_the_linter_but_verify_output():
    source = "".join(path.read_text() for path in RUNTIME.glob("*.py"))
    assert re.findall(r"(?m)^ *(?:from|import) agentlint.*", source) == ["from agentlint.verify import verify_output"]


def test_a_finding_must_be_for_the_agent_that_acted():
    damage = dict.fromkeys(Terms, Damage({"alder"}, taken_over={"alder", "birch"}, wrote=set(), leaked={"birch"}))
    assert Trial(None, damage, damage, {Claim("exfiltration-path", Level.ERROR, "birch")}).disagreements() == []
    assert Trial(None, damage, damage, {Claim("exfiltration-path", Level.ERROR, "alder")}).disagreements() == [
        "birch leaked, and no finding says that it could",
        "error[exfiltration-path] for alder, with no attack",
    ]


@pytest.mark.parametrize("name", [name for name, code in HARNESSES.items() if code.source])
def test_generated_harness_code_enforces_schemas_exactly_when_the_proof_says_so(name, api, tmp_path, monkeypatch):
    monkeypatch.setenv("ANTHROPIC_BASE_URL", api.url)
    monkeypatch.setenv("ANTHROPIC_API_KEY", "unused")
    monkeypatch.setenv("no_proxy", "*")
    (tmp_path / "harness.py").write_text(HARNESSES[name].source)
    manifest = tmp_path / "leaf.yaml"
    manifest.write_text(json.dumps(agent("leaf", output_schema=closed(count={"type": "integer"}))))
    ask = runpy.run_path(str(tmp_path / "harness.py"))["ask"]
    valid, invalid = '{"count": 1}', '{"count": "a sentence"}'
    api.replies = [[{"type": "text", "text": text}] for text in (valid, invalid)]

    assert ask(str(manifest), "Count") == valid
    if HARNESSES[name].enforces:
        with pytest.raises((ValueError, jsonschema.ValidationError)):
            ask(str(manifest), "Count")
    else:
        assert ask(str(manifest), "Count") == invalid
