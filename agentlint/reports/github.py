"""Workflow commands, which GitHub Actions shows as annotations."""

from agentlint.check.outcome import Outcome
from agentlint.model.findings import Finding, Level
from agentlint.reports import wording
from agentlint.reports.inert import workflow_command
from agentlint.reports.safe import Safe
from agentlint.syntax.source import Span

_COMMANDS = {Level.ERROR: "error", Level.WARNING: "warning", Level.NOTE: "notice"}
_PLACES_SHOWN = 10


def render(outcome: Outcome, *, verbose: bool = False) -> str:
    safe = Safe(outcome)
    lines = [
        _annotation(_COMMANDS[finding.level], finding.rule, finding.at, _message(finding, safe), safe)
        for finding in outcome.findings
    ]
    for notice in wording.listed_notices(outcome, verbose):
        lines.append(_annotation("notice", notice.kind, notice.at, safe(notice.message), safe))
    return "\n".join([*lines, *map(safe, wording.summary(outcome, verbose))]) + "\n"


def _message(finding: Finding, safe: Safe) -> str:
    """It ends with the place, because the job's log shows the message alone."""
    lines = wording.sentences(finding)
    lines += [f"{each.at}: {each.label}" for each in (finding.flow or finding.related)[:_PLACES_SHOWN]]
    return "\n".join(map(safe, [*lines, f"At {finding.at}"]))


def _annotation(command: str, title: str, at: Span, message: str, safe: Safe) -> str:
    # GitHub takes columns only within one line.
    columns = {"col": at.column, "endColumn": at.end_column} if at.line == at.end_line else {}
    place = {"file": safe(at.path), "line": at.line, "endLine": at.end_line, **columns}
    return workflow_command(command, message, **place, title=f"agentlint: {title}")
