"""`agentlint inspect`."""

from pathlib import Path

import click

from agentlint.check.policy import Flags, Policy
from agentlint.cli._options import NOTHING_RECOGNISED, cache_option, format_option, output_option, path_argument
from agentlint.cli._output import columns, emit, progress, say
from agentlint.config.parsing import unknown
from agentlint.config.settings import FAIL_ON
from agentlint.errors import AgentlintError
from agentlint.inspection.collect import profiles
from agentlint.inspection.profile import Profile
from agentlint.reports import wording
from agentlint.reports.inspection.document import as_json
from agentlint.reports.inspection.pages import as_markdown, as_text
from agentlint.reports.safe import Safe
from agentlint.workspace.storage import Disk
from agentlint.workspace.targets import Targets

_FAILED = 1


@click.command()
@path_argument
@click.option("--plugin", "names", metavar="NAME", multiple=True, help="Show only this plugin of a marketplace.")
@format_option("text", "markdown", "json")
@output_option
@click.option(
    "--fail-on", type=click.Choice(FAIL_ON), default="warning", show_default=True, help="The lowest level that fails."
)
@click.option("--strict", is_flag=True, help="Also fail when something was not checked.")
@click.option("-v", "--verbose", is_flag=True, help="Cut no list short, and show notes.")
@cache_option
def command(
    path: Path, names: tuple[str, ...], form: str, output: Path | None, fail_on: str, strict: bool, verbose: bool
) -> None:
    """Say what a plugin, a marketplace or a cloned repository would get if you installed or opened it.

    Its own agentlint config, suppressions, baseline and .gitignore are not obeyed. Exit statuses are as for check.
    """
    targets = Targets.find([path])
    policy = Policy.load(targets, Flags(no_config=True, fail_on=fail_on))
    with progress() as step:
        workspace = targets.open(storage=Disk(targets.root, gitignore=False))
        outcome = policy.outcome(policy.view(workspace, step))
        found = _named(profiles(outcome, targets.covers), names)
    safe, failing = Safe(outcome), policy.config.failing
    if form == "json":
        emit(as_json(found, outcome.analysis.graph, safe), output)
    elif form == "markdown" and found:
        emit(as_markdown(found, safe, verbose=verbose).encode(), output)
    elif found:
        emit(as_text(found, safe, verbose=verbose, columns=columns(output)), output)
    if not found:
        say(wording.NOTHING_FOUND)
        raise SystemExit(NOTHING_RECOGNISED)
    if failing is not None and any(finding.level >= failing for each in found for finding in each.findings):
        raise SystemExit(_FAILED)
    if strict and any(each.gaps or each.source for each in found):
        say("This run is strict, and fails because something was not checked.")
        raise SystemExit(_FAILED)


def _named(found: list[Profile], names: tuple[str, ...]) -> list[Profile]:
    known = [name for each in found for name in (each.name, *each.aliases)]
    for name in names:
        if name not in known:
            raise AgentlintError(unknown("plugin", name, known))
    return [each for each in found if not names or {each.name, *each.aliases} & set(names)]
