"""Profiles for a terminal, and as Markdown."""

import textwrap
from collections import Counter
from collections.abc import Iterator, Sequence

import click

from agentlint.inspection.profile import Profile
from agentlint.model.agents import ScopeKind
from agentlint.model.findings import Level
from agentlint.model.wording import count
from agentlint.reports import markdown
from agentlint.reports.excerpt import wrap
from agentlint.reports.inert import log_line, visible, width
from agentlint.reports.inspection.sections import Item, Wording
from agentlint.reports.inspection.summary import contents, headline, levels, verdict
from agentlint.reports.safe import Safe

_COLOURS = {Level.ERROR: "red", Level.WARNING: "yellow"}
_MARGIN = 18
_WIDEST_NAME = 30
_LONGEST_DESCRIPTION = 180
_OPENED = "This applies when the folder is opened with an agent, or runs in its own CI. It is not part of any plugin."
_LIMITS = (
    "Hosts, variables and what code does come from a search of its text, which a determined author can evade. "
    "Prompts are searched for hidden text, and not judged."
)


def as_text(profiles: Sequence[Profile], safe: Safe, *, verbose: bool, columns: int) -> str:
    blocks = [list(_index(profiles, safe))] if len(profiles) > 1 else []
    blocks += [list(_screen(each, safe, verbose, columns)) for each in _detailed(profiles)]
    blocks.append(
        [*(click.style(line, dim=True) for line in wrap(_LIMITS, columns)), click.style(total(profiles), bold=True)]
    )
    return "\n\n".join("\n".join(block) for block in blocks) + "\n"


def as_markdown(profiles: Sequence[Profile], safe: Safe, *, verbose: bool) -> str:
    lines = ["# agentlint inspect", "", total(profiles), ""]
    if len(profiles) > 1:
        for title, each in zip(_titles(profiles), profiles, strict=True):
            summary = "; ".join(filter(None, (verdict(each), headline(each), each.source and f"`{each.source}`")))
            lines.append(f"- **{markdown.code(safe(title))}**: {markdown.prose(safe(summary))}")
    for each in _detailed(profiles):
        lines += ["", f"## {each.kind} {markdown.code(safe(each.name))}", ""]
        lines += [f"{markdown.prose(line)}\n" for line in _introduction(each, safe, verbose)]
        for title, items in Wording(each, verbose=verbose).sections():
            lines.append(f"- **{title}**")
            for item in items:
                lines.append(f"  - {markdown.prose(safe(item.text))}")
                lines += (f"    - {markdown.code(visible(safe.exact(command)))}" for command in item.commands)
    return "\n".join([*lines, "", _LIMITS, ""])


def total(profiles: Sequence[Profile]) -> str:
    here = [each for each in profiles if not each.source]
    kinds = [count(number, kind) for kind in ScopeKind if (number := sum(each.kind is kind for each in here))]
    found = levels(finding for each in profiles for finding in each.findings) or "no errors or warnings"
    away = len(profiles) - len(here)
    unchecked = f" Not checked: {count(away, 'plugin')} kept elsewhere." * bool(away)
    return f"Inspected {' and '.join(kinds) or 'nothing'}: {found}.{unchecked}"


def _detailed(profiles: Sequence[Profile]) -> list[Profile]:
    """A plugin that is kept elsewhere has only its line, unless its entry shows something."""
    return [each for each in profiles if not each.source or each.runs or levels(each.findings) or len(profiles) == 1]


def _titles(profiles: Sequence[Profile]) -> list[str]:
    uses = Counter((each.kind, each.name) for each in profiles)
    asides = (
        each.kind if each.kind is not ScopeKind.PLUGIN else (each.path or ".") * (uses[each.kind, each.name] > 1)
        for each in profiles
    )
    return [f"{each.name} ({aside})" if aside else each.name for each, aside in zip(profiles, asides, strict=True)]


def _index(profiles: Sequence[Profile], safe: Safe) -> Iterator[str]:
    names = [log_line(safe(title)) for title in _titles(profiles)]
    margin = min(max(map(width, names)), _WIDEST_NAME)
    for name, each in zip(names, profiles, strict=True):
        colour = _COLOURS.get(each.findings[0].level) if each.findings else None
        found = click.style(f"{verdict(each)}; ", fg=colour) if colour else ""
        source = click.style(f", {safe(each.source)}", dim=True) if each.source else ""
        yield f"{click.style(name, bold=True)}{' ' * (margin - width(name))}  {found}{headline(each)}{source}"


def _introduction(profile: Profile, safe: Safe, verbose: bool) -> Iterator[str]:
    yield ": ".join(filter(None, (f"`{safe(profile.path) or '.'}`", safe(contents(profile)))))
    if profile.kind is ScopeKind.PROJECT:
        yield _OPENED
    if said := safe(" ".join(profile.description.split())):
        yield f"It says: {said if verbose else textwrap.shorten(said, _LONGEST_DESCRIPTION, placeholder=' ...')}"


def _screen(profile: Profile, safe: Safe, verbose: bool, columns: int) -> Iterator[str]:
    place, *rest = _introduction(profile, safe, verbose)
    title = click.style(f"{profile.kind} {safe(profile.name)}", bold=True, underline=True)
    yield f"{title}  {click.style(place.replace('`', ''), dim=True)}"
    yield from (f"  {click.style(log_line(line), dim=True)}" for text in rest for line in wrap(text, columns - 2))
    for heading, items in Wording(profile, verbose=verbose).sections():
        lines = [line for item in items for line in _item(item, safe, columns - _MARGIN)]
        yield f"  {click.style(heading.ljust(_MARGIN - 2), bold=True)}{lines[0]}"
        yield from (" " * _MARGIN + line for line in lines[1:])


def _item(item: Item, safe: Safe, columns: int) -> Iterator[str]:
    colour = _COLOURS.get(item.level) if item.level else None
    for index, line in enumerate(wrap(safe(item.text), columns - 2)):
        yield click.style("  " * bool(index) + log_line(line), fg=colour)
    for command in item.commands:
        for index, line in enumerate(wrap(visible(safe.exact(command)), columns - 4)):
            yield click.style(("    " if index else "  ") + log_line(line), fg="cyan")
