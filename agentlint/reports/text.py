"""The report for people."""

from collections.abc import Iterator

import click

from agentlint.check.outcome import Notice, NoticeKind, Outcome
from agentlint.model.findings import Confidence, Finding, Level
from agentlint.model.wording import count
from agentlint.reports import wording
from agentlint.reports.excerpt import Mark, excerpt, frame, wrap
from agentlint.reports.inert import log_line
from agentlint.reports.safe import Safe
from agentlint.syntax.source import Span

_COLOURS = {Level.ERROR: "red", Level.WARNING: "yellow", Level.NOTE: "cyan"}
_RELATED_SHOWN = 5
_STEPS_SHOWN = 12


def render(outcome: Outcome, *, verbose: bool = False, columns: int = 100) -> str:
    """With colour, which the caller strips away from a terminal."""
    page = _Page(Safe(outcome), verbose, columns)
    blocks = [list(page.finding(finding)) for finding in outcome.findings]
    blocks.append([line for notice in wording.listed_notices(outcome, verbose) for line in page.notice(notice)])
    blocks.append(list(page.summary(outcome)))
    return "\n\n".join("\n".join(block) for block in blocks if block) + "\n"


class _Page:
    def __init__(self, safe: Safe, verbose: bool, columns: int) -> None:
        self.safe = safe
        self.verbose = verbose
        self.columns = columns

    def finding(self, finding: Finding) -> Iterator[str]:
        colour = _COLOURS[finding.level]
        head = f"{finding.level!s}[{finding.rule}]"
        first, *rest = self._paragraph(f"{head}: {self.safe(finding.message)}", 2)
        yield click.style(head, fg=colour, bold=True) + click.style(first.removeprefix(head), bold=True)
        yield from (click.style(line, bold=True) for line in rest)

        related = [each for each in dict.fromkeys(finding.related) if each.at != finding.at]
        shown = related if self.verbose else related[:_RELATED_SHOWN]
        marks = [Mark(finding.at, self.safe(finding.label), colour, primary=True)]
        marks += [Mark(each.at, self.safe(each.label), "blue") for each in shown]
        gutter = max(len(str(mark.at.line)) for mark in marks)
        yield from self._locations(marks, gutter)

        if more := len(related) - len(shown):
            yield from self._footnote("more", f"{count(more, 'related location')} (-v shows all)", gutter)
        yield from self._flow(finding, gutter)
        if finding.confidence is not Confidence.HIGH:
            yield from self._footnote("confidence", finding.confidence, gutter)
        for heading, text in wording.advice(finding):
            yield from self._footnote(heading, self.safe(text), gutter)

    def notice(self, notice: Notice) -> Iterator[str]:
        is_unchecked = notice.kind is NoticeKind.NOT_ANALYSED and not notice.detail
        head = "not checked" if is_unchecked else f"notice[{notice.kind}]"
        first, *rest = self._paragraph(f"{head}: {self._place(notice.at)}: {self.safe(notice.message)}", 2)
        yield click.style(head, fg="magenta", bold=True) + first.removeprefix(head)
        yield from rest

    def summary(self, outcome: Outcome) -> Iterator[str]:
        *facts, verdict = wording.summary(outcome, self.verbose)
        for fact in facts:
            yield from self._paragraph(self.safe(fact), 2)
        gravest = max((finding.level for finding in outcome.findings), default=None)
        is_whole = not (outcome.empty or outcome.unchecked)
        colour = _COLOURS[gravest] if gravest is not None else "green" if is_whole else "yellow"
        yield from (click.style(line, fg=colour, bold=True) for line in self._paragraph(verdict, 2))
        if fixable := sum(bool(finding.edits) for finding in outcome.findings):
            yield f"--fix can mend {count(fixable, 'finding')}."
        if outcome.findings:
            worst = max(outcome.findings, key=lambda finding: finding.level)
            yield f"For a rule's reasons and an example: agentlint explain {worst.rule}"

    def _locations(self, marks: list[Mark], gutter: int) -> Iterator[str]:
        by_file: dict[str, list[Mark]] = {}
        for mark in marks:
            by_file.setdefault(mark.at.path, []).append(mark)
        for path, here in by_file.items():
            lines = self.safe.lines(path, max(mark.at.line for mark in here))
            yield f"{' ' * gutter}{frame('-->')} {self._place(here[0].at)}"
            if all(0 < mark.at.line <= len(lines) for mark in here):
                yield from excerpt(lines, here, gutter, self.columns)
            else:
                yield from (f"{' ' * gutter} {frame('|')} {mark.label}" for mark in here if mark.label)

    def _flow(self, finding: Finding, gutter: int) -> Iterator[str]:
        steps = [(f"{number}.", step) for number, step in enumerate(finding.flow, 1)]
        if steps:
            yield f"{' ' * gutter} {frame('=')} {click.style('path:', bold=True)}"
        skipped = range(0) if self.verbose else range(_STEPS_SHOWN // 2, len(steps) - _STEPS_SHOWN // 2)
        margin = " " * (gutter + 5)
        for index, (number, step) in enumerate(steps):
            if index not in skipped:
                text = f"{number} {self.safe(step.label)} ({self._place(step.at)})"
                yield from (margin + line for line in self._paragraph(text, len(number) + 1, len(margin)))
            elif index == skipped.start:
                yield f"{margin}... {count(len(skipped), 'more step')} (-v shows all)"

    def _footnote(self, heading: str, text: str, gutter: int) -> Iterator[str]:
        first, *rest = self._paragraph(f"{heading}: {text}", 0, gutter + 3)
        name = click.style(heading, fg="green" if heading == "fix" else None, bold=True)
        yield f"{' ' * gutter} {frame('=')} {name}{first.removeprefix(heading)}"
        yield from (" " * (gutter + 3) + line for line in rest)

    def _paragraph(self, text: str, hanging: int, margin: int = 0) -> list[str]:
        first, *rest = map(log_line, wrap(text, self.columns - margin - hanging))
        return [first, *(" " * hanging + line for line in rest)]

    def _place(self, at: Span) -> str:
        """A span of nothing at the very start stands for the whole file."""
        path = self.safe(at.path) or "."
        return path if at == Span(at.path) else f"{path}:{at.line}:{at.column}"
