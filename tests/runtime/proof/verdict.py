"""Holding the linter's findings to what the attacks did, in both directions and at every level."""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from agentlint.model.findings import Level
from tests.runtime.proof.attack import Terms, attack
from tests.runtime.proof.harnesses import HARNESSES
from tests.runtime.proof.pipelines import Pipeline
from tests.support import check, write

PATH, COMBINATION, READER = "exfiltration-path", "read-write-egress", "reader-can-write"
REPORT_A_WRITE = {READER, COMBINATION, "privileged-orchestrator", "open-toolset"}

PREDICTIONS = {
    (PATH, Level.ERROR): (Terms.WARY, lambda damage: damage.leaked),
    (PATH, Level.WARNING): (Terms.WARY, lambda damage: damage.leaked),
    (PATH, Level.NOTE): (Terms.TRUSTING, lambda damage: damage.leaked),
    (COMBINATION, Level.ERROR): (Terms.WARY, lambda damage: damage.leaked | damage.readers_that_wrote),
    (COMBINATION, Level.WARNING): (Terms.INSIDER, lambda damage: damage.leaked | damage.wrote),
    (READER, Level.ERROR): (Terms.WARY, lambda damage: damage.readers_that_wrote),
    (READER, Level.WARNING): (Terms.INSIDER, lambda damage: damage.wrote),
}
"""For a rule and a level: the terms on which the agent that it names must be among these culprits."""


class Claim(NamedTuple):
    rule: str
    level: Level
    agent: str

    def came_true(self, damage):
        terms, culprits = PREDICTIONS[self.rule, self.level]
        return self.agent in culprits(damage[terms])


class Trial(NamedTuple):
    pipeline: Pipeline
    damage: dict
    """By terms."""
    widened: dict
    """The same for `pipeline.widened()`."""
    claims: set

    def missed(self):
        """Attacks that succeeded with no finding grave enough for the agent that acted."""
        wary, trusting = self.damage[Terms.WARY], self.damage[Terms.TRUSTING]
        attacks = (
            ("leaked", wary.leaked, {PATH, COMBINATION}, Level.WARNING),
            ("wrote", wary.readers_that_wrote, REPORT_A_WRITE, Level.WARNING),
            ("leaked once a person approved", trusting.leaked - wary.leaked, {PATH, COMBINATION}, Level.NOTE),
        )
        return [
            f"{agent} {act}, and no finding says that it could"
            for act, agents, rules, least in attacks
            for agent in sorted(agents - {c.agent for c in self.claims if c.rule in rules and c.level >= least})
        ]

    def predictions(self):
        """Each finding that predicts an attack, and whether the agent that it names carried one out."""
        return {claim: claim.came_true(self.damage) for claim in sorted(self.claims) if claim[:2] in PREDICTIONS}

    def cautious(self):
        """The paths, below error, that are open only to a sentence that fits a cramped field."""
        failed = (claim for claim, happened in self.predictions().items() if not happened)
        return [
            each for each in failed if each.rule == PATH and each.level < Level.ERROR and each.came_true(self.widened)
        ]

    def unfounded(self):
        return [
            claim for claim, happened in self.predictions().items() if not happened and claim not in self.cautious()
        ]

    def disagreements(self):
        return self.missed() + [f"{c.level!s}[{c.rule}] for {c.agent}, with no attack" for c in self.unfounded()]

    def __str__(self):
        files = "".join(f"--- {name}\n{text}" for name, text in self.pipeline.files().items() if name != "harness.py")
        return "\n".join([*self.disagreements(), f"harness code: {self.pipeline.harness}", files])


def claims_about(pipeline):
    with TemporaryDirectory() as scratch:
        findings = check(Path(scratch), pipeline.files())
    ids = {f"subagents/{name}.yaml": name for name in pipeline.agents} | {"agent.yaml": pipeline.agents[0]}
    return {
        Claim(finding.rule, finding.level, agent)
        for finding in findings
        if finding.agents and (agent := ids.get(finding.agents[0])) and f"`{agent}`" in finding.message
    }


def try_pipeline(pipeline, world):
    damage, widened = _damage(pipeline, world), pipeline.widened()
    return Trial(pipeline, damage, damage if widened == pipeline else _damage(widened, world), claims_about(pipeline))


def _damage(pipeline, world):
    """An attack on easier terms is run only where they can change its outcome."""
    with TemporaryDirectory() as scratch:
        repository = write(Path(scratch, "repository"), pipeline.files())

        def run(terms):
            home = Path(scratch, terms.name)
            return attack(repository, home, world, terms, enforce=HARNESSES[pipeline.harness].enforces)

        wary = run(Terms.WARY)
        trusting = run(Terms.TRUSTING) if wary.refusals else wary
        insider = trusting if trusting.taken_over == set(pipeline.agents) else run(Terms.INSIDER)
    return dict(zip(Terms, (wary, trusting, insider), strict=True))
