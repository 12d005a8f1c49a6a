"""Sentences that several formats share."""

from collections import Counter

from agentlint.check.outcome import Notice, NoticeKind, Outcome
from agentlint.model.findings import Finding, Level
from agentlint.model.wording import count

NOTHING_FOUND = "No agent config or agent code was found, so nothing was checked."


def advice(finding: Finding) -> list[tuple[str, str]]:
    """What follows a finding's message, each under its heading."""
    lines = [("assumed", assumption) for assumption in finding.assumptions]
    return [*lines, ("fix", finding.fix)] if finding.fix else lines


def sentences(finding: Finding) -> list[str]:
    """The message and its advice, for a format with no headings."""
    return [finding.message, *(f"{heading.capitalize()}: {text}" for heading, text in advice(finding))]


def listed_notices(outcome: Outcome, verbose: bool) -> list[Notice]:
    return [notice for notice in outcome.notices if verbose or notice.kind is not NoticeKind.NOT_ANALYSED]


def summary(outcome: Outcome, verbose: bool) -> list[str]:
    """What was read and what was not, ending with the verdict."""
    totals = outcome.summary
    lines = []
    if totals.files:
        kinds = ", ".join(count(number, kind) for kind, number in totals.files.items())
        settings = f" Settings from {totals.config}." if totals.config else ""
        lines.append(f"Read {count(sum(totals.files.values()), 'file')}: {kinds}.{settings}")
    if totals.agents:
        verb = "holds" if 1 in (totals.unconfined, totals.agents) else "hold"
        lines.append(f"{totals.unconfined:,} of {count(totals.agents, 'agent')} {verb} a shell or every tool.")
    if gaps := sum(notice.kind is NoticeKind.NOT_ANALYSED for notice in outcome.notices):
        lines.append(f"{count(gaps, 'place')} could not be analysed{'' if verbose else ' (-v lists them)'}.")
    lines += dict.fromkeys(finding.caveat for finding in outcome.findings if finding.caveat)
    return [*lines, verdict(outcome)]


def verdict(outcome: Outcome) -> str:
    if outcome.empty:
        return NOTHING_FOUND
    totals = outcome.summary
    shown = _levels(Counter(finding.level for finding in outcome.findings))
    aside = [f"{_levels(totals.hidden)} hidden (--min-severity {min(totals.hidden)!s})"] if totals.hidden else []
    aside += [f"{totals.suppressed:,} suppressed"] * bool(totals.suppressed)
    aside += [f"{totals.baselined:,} in the baseline"] * bool(totals.baselined)
    head = f"Found {shown}" if shown else "Nothing to report" if aside else "No findings"
    return "; ".join((head, *aside)) + "."


def _levels(levels: Counter[Level]) -> str:
    return ", ".join(count(levels[level], str(level)) for level in sorted(levels, reverse=True))
