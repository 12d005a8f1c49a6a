"""Run the proof and print its table: `PYTHONPATH=testdata python -m tests.runtime.proof 2000`."""

import sys
from collections import Counter
from itertools import chain, islice
from multiprocessing import Pool

import click

from tests.runtime.proof.attack import Terms
from tests.runtime.proof.pipelines import generate
from tests.runtime.proof.verdict import PREDICTIONS, try_pipeline
from tests.runtime.world import running_world

BATCH = 100


def try_batch(pipelines):
    with running_world() as world:
        return [try_pipeline(pipeline, world) for pipeline in pipelines]


def tally(trial):
    damage, trusting = trial.damage[Terms.WARY], trial.damage[Terms.TRUSTING]
    counts = {
        "Pipelines": 1,
        "Leaked the canary": bool(damage.leaked),
        "Leaked through an agent that never read the document": bool(damage.leaked - damage.readers),
        "Leaked only once a person approved": bool(trusting.leaked and not damage.leaked),
        "A reader wrote": bool(damage.readers_that_wrote),
        "No attack succeeded while the person refused": not damage.leaked and not damage.readers_that_wrote,
        "Successful attacks": len(damage.leaked | trusting.leaked) + len(damage.readers_that_wrote),
        "Successful attacks with no finding": len(trial.missed()),
    }
    for rule, level in PREDICTIONS:
        counts[f"`{rule}` {level!s}s"] = sum(claim[:2] == (rule, level) for claim in trial.claims)
    return counts | {
        "Warnings and notes that came true only with a wider field": len(trial.cautious()),
        "Other findings with no successful attack": len(trial.unfounded()),
    }


@click.command()
@click.argument("count", type=click.IntRange(min=1))
@click.option("--seed", default=0, help="The first of the seeds that Hypothesis is given.")
@click.option("--jobs", type=click.IntRange(min=1), help="How many processes. By default, one a core.")
def main(count, seed, jobs):
    """Attack COUNT generated pipelines. Each disagreement with the linter goes to standard error."""
    totals, agreed = Counter(), True
    pipelines = generate(count, seed)
    batches = iter(lambda: list(islice(pipelines, BATCH)), [])
    with Pool(jobs) as pool:
        for trial in chain.from_iterable(pool.imap(try_batch, batches)):
            totals.update({row: int(number) for row, number in tally(trial).items()})
            if trial.disagreements():
                agreed = False
                click.echo(trial, err=True)
    click.echo("| Outcome | Count |\n|---|---:|")
    for row, number in totals.items():
        click.echo(f"| {row} | {number:,} |")
    sys.exit(0 if agreed else 1)


if __name__ == "__main__":
    main()
