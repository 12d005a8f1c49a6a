"""Findings that the repository's owner has accepted."""

from collections import defaultdict

from agentlint.config.settings import Suppression
from agentlint.engine.causes import Cause
from agentlint.errors import AgentlintError
from agentlint.model.findings import Finding
from agentlint.syntax.source import Span
from agentlint.workspace.ignore import Excludes


class Suppressor:
    def __init__(self, written: list[Suppression]) -> None:
        self.used: set[Suppression] = set()
        self.suppressed: list[Finding] = []
        self._comments: defaultdict[tuple[str, str, int], list[Suppression]] = defaultdict(list)
        self._patterns: defaultdict[str, list[tuple[Excludes, Suppression]]] = defaultdict(list)
        for each in written:
            if each.inline:
                for line in (each.at.line, each.at.line + 1):
                    self._comments[each.rule, each.path, line].append(each)
                continue
            try:
                self._patterns[each.rule].append((Excludes([each.path]), each))
            except AgentlintError:
                raise AgentlintError(f"{each.at}: `{each.path}` is not a gitignore pattern") from None

    def remainder(self, cause: Cause) -> Cause | None:
        """Suppressing a setting's finding covers all that folds into it; suppressing an agent's covers that agent."""
        folded: list[Finding] = []
        for finding in cause.folded:
            silenced = self._matches(finding.rule, finding.at, finding.setting or finding.at)
            (self.suppressed if silenced else folded).append(finding)
        if cause.own and self._matches(cause.own.rule, cause.own.at):
            self.suppressed.append(cause.own)
            return None
        return Cause(cause.own, tuple(folded)) if cause.own or folded else None

    def _matches(self, rule: str, *places: Span) -> bool:
        found = [each for at in places for each in self._comments.get((rule, at.path, at.line), ())]
        found += [each for at in places for pattern, each in self._patterns[rule] if at.path in pattern]
        self.used.update(found)
        return bool(found)
