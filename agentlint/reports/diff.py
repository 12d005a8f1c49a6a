"""A privilege diff for a terminal, a pull-request comment, a workflow's log or another program."""

import textwrap
from collections.abc import Iterator, Sequence
from itertools import groupby

import click

from agentlint.model.grants import in_order
from agentlint.reports.graph.document import location, steps
from agentlint.reports.inert import clipped, json_text, log_line, visible, workflow_command
from agentlint.reports.markdown import code, prose
from agentlint.review.changes import Change, Effect, grew
from agentlint.syntax.source import Span

VERSION = 1
_MARKS = {Effect.GREW: ("+", "red"), Effect.SHRANK: ("-", "green"), Effect.NEUTRAL: ("~", "yellow")}
_HEADINGS = {Effect.GREW: "Grew", Effect.SHRANK: "Shrank", Effect.NEUTRAL: "Also changed"}
_COMMENT_CHARACTERS = 60_000
"""GitHub refuses a comment of more than 65,536."""


def as_text(changes: Sequence[Change], revision: str, columns: int) -> str:
    """Empty when nothing changed."""
    lines = []
    for effect, group in groupby(changes, lambda change: change.effect):
        mark, colour = _MARKS[effect]
        for change in group:
            subject = visible(clipped(change.subject))
            first, *rest = textwrap.wrap(
                visible(clipped(change.message)),
                columns,
                initial_indent=" " * min(len(subject) + 4, columns // 2),
                subsequent_indent="    ",
                break_long_words=False,
                break_on_hyphens=False,
            )
            lines.append(f"{click.style(f'{mark} {subject}:', fg=colour, bold=True)} {first.lstrip()}")
            lines += map(log_line, rest)
            path = [f"{number}. {step.label} ({step.at})" for number, step in enumerate(change.flow, 1)]
            lines += (click.style(f"    {visible(clipped(line))}", dim=True) for line in path or [f"--> {change.at}"])
        lines.append("")
    return "\n".join([*lines, click.style(summary(changes, visible(revision)), bold=True), ""]) if changes else ""


def as_markdown(changes: Sequence[Change], revision: str) -> str:
    lines = ["### agentlint: privilege diff", "", summary(changes, code(revision))]
    room = _COMMENT_CHARACTERS
    for index, change in enumerate(changes):
        entry = list(_markdown_entry(change))
        if not index or changes[index - 1].effect is not change.effect:
            entry[:0] = ["", f"#### {_HEADINGS[change.effect]}", ""]
        room -= sum(len(line) + 1 for line in entry)
        if room < 0:
            lines += ["", f"{len(changes) - index} more do not fit here. Run `agentlint diff` to see them all."]
            break
        lines += entry
    return "\n".join(lines) + "\n"


def as_annotations(changes: Sequence[Change]) -> str:
    """A warning for each growth."""
    return "".join(
        workflow_command(
            "warning",
            visible(f"{clipped(change.subject)}: {clipped(change.message)}"),
            title="agentlint: privilege grew",
            file=change.at.path,
            line=change.at.line,
        )
        + "\n"
        for change in changes
        if change.effect is Effect.GREW
    )


def as_json(changes: Sequence[Change], revision: str) -> str:
    entries = [
        {
            "effect": change.effect,
            "kind": change.kind,
            "subject": change.subject,
            "message": change.message,
            "location": location(change.at),
            "agents": change.agents,
            "capabilities": in_order(change.capabilities),
            "tools": change.tools,
            "flow": steps(change.flow),
        }
        for change in changes
    ]
    return json_text({"version": VERSION, "revision": revision, "grew": grew(changes), "changes": entries})


def summary(changes: Sequence[Change], revision: str) -> str:
    if not changes:
        return f"No change in privilege since {revision}."
    counts = [(sum(change.effect is effect for change in changes), effect) for effect in Effect]
    words = {Effect.GREW: "wider", Effect.SHRANK: "narrower", Effect.NEUTRAL: "other"}
    tally = ", ".join(f"{count} {words[effect]}" for count, effect in counts if count)
    return f"Privilege {'grew' if grew(changes) else 'did not grow'} since {revision} (changes: {tally})."


def _markdown_entry(change: Change) -> Iterator[str]:
    yield f"- **{code(change.subject)}**: {prose(change.message)} ({_place(change.at)})"
    for number, step in enumerate(change.flow, 1):
        yield f"  {number}. {prose(step.label)} ({_place(step.at)})"


def _place(at: Span) -> str:
    return code(f"{at.path}:{at.line}")
