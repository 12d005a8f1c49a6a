"""`agentlint check`."""

import os
from pathlib import Path
from typing import Any

import click

from agentlint.check.outcome import Outcome, View
from agentlint.check.policy import Flags, Policy
from agentlint.cli._options import FILE, NOTHING_RECOGNISED, cache_option, format_option, output_option, user_option
from agentlint.cli._output import columns, emit, emit_patch, progress, replace_file, say
from agentlint.config.settings import FAIL_ON, LEVELS
from agentlint.engine.baseline import Baseline
from agentlint.errors import AgentlintError
from agentlint.model.findings import Level
from agentlint.model.wording import count
from agentlint.reports import github, json, text, wording
from agentlint.workspace.machine import Machine, machine_targets
from agentlint.workspace.targets import Targets

_FAILED = 1


def _rule_ids(_context: click.Context, _option: click.Parameter, values: tuple[str, ...]) -> list[str]:
    if not all(value.strip(", ") for value in values):
        raise click.BadParameter("it names no rule")
    return [name for value in values for name in value.replace(",", " ").split()]


@click.command()
@click.argument("paths", metavar="[PATH]...", nargs=-1, type=click.Path(readable=False, path_type=Path))
@format_option("text", "json", "sarif", "github")
@output_option
@user_option
@click.option("--min-severity", type=click.Choice(list(LEVELS)), help="The lowest level to show.  [default: warning]")
@click.option("--fail-on", type=click.Choice(FAIL_ON), help="The lowest level that fails.  [default: warning]")
@click.option("--strict/--no-strict", default=None, help="Also fail when something was not checked.")
@click.option("--config", type=FILE, help="Use these settings instead of the repository's.")
@click.option("--no-config", is_flag=True, help="Ignore the repository's settings, baseline and suppression comments.")
@click.option("--select", metavar="RULES", multiple=True, callback=_rule_ids, help="Run only these, comma-separated.")
@click.option("--ignore", metavar="RULES", multiple=True, callback=_rule_ids, help="Do not run these.")
@click.option("--exclude", metavar="GLOB", multiple=True, help="Leave out what this gitignore pattern matches.")
@click.option("--allow-empty", is_flag=True, help="Exit 0 when there is nothing to check.")
@click.option("--baseline", type=FILE, help="Report only findings that are not in this file.")
@click.option("--no-baseline", is_flag=True, help="Ignore the baseline that the config names.")
@click.option("--write-baseline", type=FILE, help="Accept today's findings, and record them in this file.")
@click.option("--fix", is_flag=True, help="Apply the fixes that have one right answer, then report the rest.")
@click.option("--dry-run", is_flag=True, help="Print those fixes as a patch, and change nothing.")
@click.option("-v", "--verbose", is_flag=True, help="List all that was not checked, and every related location.")
@cache_option
def command(
    paths: tuple[Path, ...],
    form: str,
    output: Path | None,
    user: bool,
    allow_empty: bool,
    write_baseline: Path | None,
    fix: bool,
    dry_run: bool,
    verbose: bool,
    **given: Any,
) -> None:
    """Report what each agent could reach if it obeyed an attacker.

    Each PATH (by default, this folder) is judged with the whole repository around it. A flag wins over the config.

    \b
    Exit status: 0 passed, 1 findings at or above --fail-on (or, with --strict,
    something not checked), 2 bad usage or a failure, 3 nothing to check.
    """
    if dry_run and (write_baseline or (form != "text" and not output)):
        raise click.UsageError("--dry-run prints a patch: it cannot write a baseline, and --format needs --output")
    if user and (fix or dry_run):
        raise click.UsageError("--user only reads: run --fix and --dry-run without it")
    flags = Flags(**given)
    _keep_apart(output, flags.baseline, write_baseline)
    if write_baseline and not os.path.exists(write_baseline):  # noqa: PTH110 - Path.exists raises on a long name
        flags = flags._replace(no_baseline=True)  # The config may name the one that is about to be written.
    policy = Policy.load(machine_targets(paths) if user else Targets.find(paths), flags)
    config = policy.config
    _keep_apart(output, config.baseline)

    def look() -> View:
        with progress() as step:
            return policy.view(Machine(policy.targets, config.exclude) if user else None, step)

    view = look()
    if (fix or dry_run) and _fix(policy.outcome(view), dry_run):
        view = look()
    if write_baseline:
        least = config.least if config.failing is None else min(config.least, config.failing)
        policy = policy._replace(baseline=_record(view, least, write_baseline))
    outcome = policy.outcome(view)
    if output or not dry_run:
        emit(_render(outcome, form, verbose, output), output)
    if output or dry_run or (outcome.empty and form in ("json", "sarif")):
        say(wording.verdict(outcome))
    _exit(policy, outcome, allow_empty)


def _keep_apart(output: Path | None, *baselines: Path | None) -> None:
    if output and os.path.realpath(output) in [os.path.realpath(each) for each in baselines if each]:
        raise click.UsageError("--output would overwrite the baseline")


def _exit(policy: Policy, outcome: Outcome, allow_empty: bool) -> None:
    if policy.fails_on_findings(outcome):
        if not outcome.findings:
            say(f"Hidden findings fail this run. Pass --fail-on {policy.config.least!s} to fail only on those shown.")
        raise SystemExit(_FAILED)
    if policy.fails_on_gaps(outcome):
        say("This run is strict, and fails because something was not checked.")
        raise SystemExit(_FAILED)
    if outcome.empty and not allow_empty:
        raise SystemExit(NOTHING_RECOGNISED)


def _render(outcome: Outcome, form: str, verbose: bool, output: Path | None) -> str:
    if form == "sarif":
        from agentlint.reports import sarif

        return sarif.render(outcome)
    if form == "json":
        return json.render(outcome)
    if form == "github":
        return github.render(outcome, verbose=verbose)
    return text.render(outcome, verbose=verbose, columns=columns(output))


def _record(view: View, least: Level, path: Path) -> Baseline:
    """Reading the old file first also keeps a mistyped name from overwriting something else."""
    previous = Baseline()
    if os.path.exists(path):  # noqa: PTH110 - Path.exists raises on a name that is too long
        if not path.is_file():
            raise AgentlintError(f"cannot write a baseline to {path}: it is not a regular file")
        previous = Baseline.read(path) if path.stat().st_size else previous
    baseline = view.baseline(least, previous)
    replace_file(path, baseline.dumps())
    say(f"Wrote {count(len(baseline.entries), 'entry')} to {path}.")
    return baseline


def _fix(outcome: Outcome, dry_run: bool) -> bool:
    """Whether any file changed."""
    from agentlint.reports.safe import Safe
    from agentlint.review.fixes import plan_fixes

    plan, safe = plan_fixes(outcome.analysis, outcome.findings), Safe(outcome)
    if dry_run:
        emit_patch(plan.patch())
        for path in plan.withheld:
            say(safe(f"The patch leaves out {path}, since it would show a secret. --fix still changes that file."))
    else:
        plan.apply()
    for finding in plan.fixed:
        say(safe(f"{'Would fix' if dry_run else 'Fixed'} {finding.rule} at {finding.at}."))
    for finding, reason in plan.skipped:
        say(safe(f"Did not fix {finding.rule} at {finding.at}: {reason}"))
    if not plan.fixed:
        say("Nothing to fix automatically.")
    if left := sum(not finding.edits for finding in outcome.findings):
        say(f"No fix was tried for {count(left, 'finding')}: the change takes a decision, or could widen privilege.")
    return bool(plan.fixed) and not dry_run
