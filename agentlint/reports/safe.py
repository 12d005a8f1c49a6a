"""The one way from an outcome to the text of a report: secrets masked first, then the rest made visible."""

from functools import cache

from agentlint.check.outcome import Outcome
from agentlint.model.facts import Unreadable
from agentlint.reports.inert import clipped, visible

_LOOK_AHEAD = 10
"""Lines past the last one shown: enough of a private key to know it for one."""


class Safe:
    def __init__(self, outcome: Outcome) -> None:
        self._mask = cache(outcome.analysis.graph.mask)
        self._workspace = outcome.analysis.workspace
        self._unparsed = outcome.analysis.graph.mask.unparsed
        self._broken = {each.at.path for each in outcome.analysis.graph.facts(Unreadable)}
        self._lines: dict[str, list[str]] = {}

    def __call__(self, text: str) -> str:
        """For people."""
        return visible(clipped(self._mask(text)))

    def exact(self, name: str) -> str:
        """For programs, in a format with escapes of its own. Only what Unicode cannot hold is spelled out."""
        return self._mask(name).encode("utf-8", "backslashreplace").decode()

    def uri(self, path: str) -> str:
        from urllib.parse import quote

        return quote(self._mask(path), errors="surrogateescape") or "."

    def lines(self, path: str, last: int) -> list[str]:
        """A file's lines, at least to `last`, masked together because a secret may span lines. Not yet made visible."""
        source = None if self._workspace.is_private(path) else self._workspace.sources.get(path)
        whole = source.lines if source else []
        if len(self._lines.get(path, ())) < min(last + _LOOK_AHEAD, len(whole)):
            mask = self._unparsed if path in self._broken else self._mask
            self._lines[path] = mask("\n".join(whole[: 2 * last + _LOOK_AHEAD])).split("\n")
        return self._lines.get(path, [])
