"""Sentences that several formats share."""

from collections import Counter, defaultdict

from agentlint.check.outcome import Notice, NoticeKind, Outcome
from agentlint.model.findings import Finding, Level
from agentlint.model.wording import count

NOTHING_FOUND = "No agent config or agent code was found, so nothing was checked."
_REASONS_SHOWN = 5


def advice(finding: Finding) -> list[tuple[str, str]]:
    """What follows a finding's message, each under its heading."""
    lines = [("assumed", assumption) for assumption in finding.assumptions]
    return [*lines, ("fix", finding.fix)] if finding.fix else lines


def sentences(finding: Finding) -> list[str]:
    """The message and its advice, for a format with no headings."""
    return [finding.message, *(f"{heading.capitalize()}: {text}" for heading, text in advice(finding))]


def listed_notices(outcome: Outcome, verbose: bool) -> list[Notice]:
    if verbose:
        return outcome.notices
    return [notice for notice in outcome.notices if notice.kind is not NoticeKind.NOT_ANALYSED] + _unchecked(outcome)


def _unchecked(outcome: Outcome) -> list[Notice]:
    """One notice for each of the first few reasons."""
    alike: defaultdict[str, list[Notice]] = defaultdict(list)
    for notice in outcome.unchecked:
        alike[notice.message].append(notice)
    return [
        first._replace(message=first.message + f" (also in {count(len(rest), 'other place')})" * bool(rest))
        for first, *rest in list(alike.values())[:_REASONS_SHOWN]
    ]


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
    if not verbose and len({notice.message for notice in outcome.unchecked}) > _REASONS_SHOWN:
        lines.append("More was not checked than is listed here (-v lists all).")
    if details := 0 if verbose else sum(notice.detail for notice in outcome.notices):
        lines.append(f"{count(details, 'detail')} could not be analysed (-v lists them).")
    lines += dict.fromkeys(finding.caveat for finding in outcome.findings if finding.caveat)
    return [*lines, verdict(outcome)]


def verdict(outcome: Outcome) -> str:
    unchecked = f"{count(len(outcome.unchecked), 'place')} not checked"
    if outcome.empty:
        return f"Nothing that agentlint can read was found; {unchecked}." if outcome.unchecked else NOTHING_FOUND
    totals = outcome.summary
    shown = _levels(Counter(finding.level for finding in outcome.findings))
    aside = [f"{_levels(totals.hidden)} hidden (--min-severity {min(totals.hidden)!s})"] if totals.hidden else []
    aside += [f"{totals.suppressed:,} suppressed"] * bool(totals.suppressed)
    aside += [f"{totals.baselined:,} in the baseline"] * bool(totals.baselined)
    head = f"Found {shown}" if shown else "Nothing to report" if aside else "No findings"
    if outcome.unchecked:
        head, aside = head if shown else f"{head} in what was read", [*aside, unchecked]
    return "; ".join((head, *aside)) + "."


def _levels(levels: Counter[Level]) -> str:
    return ", ".join(count(levels[level], str(level)) for level in sorted(levels, reverse=True))
