"""agentlint's effective permissions are what the real Claude Code did, but for the differences that are listed."""

import json
from pathlib import Path

import pytest
import yaml

from tests.conformance.model import OBSERVATIONS
from tests.conformance.prediction import predict
from tests.conformance.scenarios import SCENARIOS

OBSERVED = json.loads(OBSERVATIONS.read_bytes())["scenarios"]
DIFFERENCES = yaml.safe_load(Path(__file__).with_name("differences.yaml").read_bytes())
EXPECTED = {name: calls for each in DIFFERENCES for name, calls in each["agentlint says"].items()}


@pytest.mark.parametrize("scenario", SCENARIOS, ids=lambda scenario: scenario.name)
def test_agentlint_agrees_with_the_client(tmp_path, scenario):
    record = OBSERVED[scenario.name]
    assert record["input"] == scenario.digest, "the scenario has changed: record it again"
    predicted = predict(scenario, tmp_path)
    differing = {call: outcome for call, outcome in predicted.items() if outcome != record["calls"][call]}
    assert differing == EXPECTED.get(scenario.name, {})


def test_every_difference_has_a_reason_and_a_scenario():
    assert all(each["because"] for each in DIFFERENCES)
    assert EXPECTED.keys() <= OBSERVED.keys() == {scenario.name for scenario in SCENARIOS}
