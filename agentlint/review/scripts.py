"""How the scripts that hooks, monitors, helpers and skills run have changed."""

from collections.abc import Iterator
from typing import NamedTuple

from agentlint.model.commands import ScriptRun
from agentlint.model.wording import joined
from agentlint.review.blind_spots import Side
from agentlint.review.changes import Change, Effect, Kind
from agentlint.review.pairing import pair
from agentlint.syntax.source import Span

_OWNERS_SHOWN = 3


class _Script(NamedTuple):
    path: str
    lines: dict[int, str]
    """Those that are not blank, by number. Comments count: in a here-document they are not comments."""
    owners: list[str]

    @property
    def text(self) -> str:
        return "\n".join(self.lines.values())


def script_changes(old: Side, new: Side) -> Iterator[Change]:
    """They run with nobody asked, and any edit can make one do more or block less."""
    before, after = _scripts(old), _scripts(new)
    both = before.keys() & after.keys()
    pairing = pair(
        before.values(),
        after.values(),
        lambda script: (script.path, script.text),
        lambda script: None if script.path in both else script.text,
    )
    for script in pairing.added:
        owners = joined(script.owners[:_OWNERS_SHOWN] + ["others"] * (len(script.owners) > _OWNERS_SHOWN))
        line, message = 1, f"is now run by {owners}"
        if was := before.get(script.path):
            earlier = iter(was.lines.values())
            line = next((number for number, text in script.lines.items() if text != next(earlier, None)), 1)
            message = f"has changed, and is run by {owners}"
        yield Change(Effect.GREW, Kind.SURFACE, script.path, message, Span(script.path, line, 1, line, 1))


def _scripts(side: Side) -> dict[str, _Script]:
    scripts: dict[str, _Script] = {}
    for path, owner in sorted({(run.path, run.owner) for run in side.graph.facts(ScriptRun)}):
        if path not in scripts:
            lines = enumerate(side.workspace.read(path).lines, 1)
            scripts[path] = _Script(path, {number: text for number, text in lines if text.strip()}, [])
        scripts[path].owners.append(owner)
    return scripts
