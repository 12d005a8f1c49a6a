"""`agentlint diff`."""

from pathlib import Path

import click

from agentlint.cli._options import cache_option, format_option, output_option, path_argument
from agentlint.cli._output import columns, emit, progress, say
from agentlint.reports import diff as reports
from agentlint.review.changes import grew
from agentlint.review.diff import diff
from agentlint.workspace.targets import Targets


@click.command()
@click.argument("revision", metavar="REV")
@path_argument
@format_option(
    "text", "markdown", "json", "github", help="markdown suits a pull-request comment; github prints annotations."
)
@output_option
@cache_option
def command(revision: str, path: Path, form: str, output: Path | None) -> None:
    """Show how privilege changed between the git revision REV and the working tree.

    Exits with 1 when privilege grew, and with 2 for an unknown revision.
    """
    with progress() as step:
        step("comparing the two sides")
        changes = diff(Targets.find([path]), revision)
    if form == "json":
        emit(reports.as_json(changes, revision), output)
    elif form == "markdown":
        emit(reports.as_markdown(changes, revision).encode(), output)
    elif form == "github":
        emit(reports.as_annotations(changes), output)
    else:
        emit(reports.as_text(changes, revision, columns(output)), output)
        if not changes:
            say(reports.summary(changes, revision))
    raise SystemExit(int(grew(changes)))
