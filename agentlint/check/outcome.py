"""What a check has to say about the paths that it was asked about."""

from collections import Counter
from collections.abc import Callable, Iterator
from enum import StrEnum
from functools import cache
from typing import NamedTuple

from agentlint.check.analysis import Analysis
from agentlint.config.parsing import unknown
from agentlint.config.settings import Suppression
from agentlint.engine.baseline import Baseline, Entry
from agentlint.engine.causes import grouped
from agentlint.engine.packs import load_rules
from agentlint.engine.run import fingerprint
from agentlint.model.facts import Reclassed, Unreadable, Unresolved
from agentlint.model.files import LoadStatus
from agentlint.model.findings import Finding, Level
from agentlint.model.grants import Capability
from agentlint.syntax.source import Span
from agentlint.workspace.targets import Targets


class NoticeKind(StrEnum):
    NOT_ANALYSED = "not-analysed"
    UNUSED_SUPPRESSION = "unused-suppression"
    REASONLESS_SUPPRESSION = "reasonless-suppression"
    STALE_BASELINE = "stale-baseline-entry"
    UNREAD_CONFIG = "unread-config"
    UNUSED_TOOL_CLASS = "unused-tool-class"


class Notice(NamedTuple):
    """Something to know about the run itself. Only a strict policy fails on one."""

    at: Span
    kind: NoticeKind
    message: str
    detail: bool = False
    """As `Unresolved.detail`."""


class Summary(NamedTuple):
    files: dict[str, int]
    """How many of each kind were read, the commonest first."""
    agents: int
    """Without main conversations and skills, whose tools nobody chooses."""
    unconfined: int
    """Agents that hold a shell or every tool."""
    hidden: Counter[Level]
    suppressed: int
    baselined: int
    config: str | None


class Outcome(NamedTuple):
    """Nothing here is masked or escaped yet."""

    analysis: Analysis
    findings: list[Finding]
    notices: list[Notice]
    summary: Summary

    @property
    def empty(self) -> bool:
        return not (self.summary.files or self.summary.agents or self.findings)

    @property
    def unchecked(self) -> list[Notice]:
        """The agent code and config that went unread."""
        return [each for each in self.notices if each.kind is NoticeKind.NOT_ANALYSED and not each.detail]

    def reaches(self, level: Level) -> bool:
        """Whether any finding, shown or hidden, is at least this grave."""
        return any(each >= level for each in (*self.summary.hidden, *(finding.level for finding in self.findings)))


class View:
    """The part of an analysis that touches the user's paths."""

    def __init__(self, analysis: Analysis, targets: Targets) -> None:
        self._analysis = analysis
        self._graph = analysis.graph
        self._whole = "" in targets.paths
        self._covers = _coverage(analysis, targets)
        self._ran = {rule.id for rule in analysis.rules}
        self._causes = [cause for cause in analysis.causes if any(map(self._touches, cause.parts))]

    def outcome(self, least: Level, baseline: Baseline) -> Outcome:
        """Findings below `least` are only counted."""
        baseline = baseline.upgraded(self._parts(), self._graph.mask)
        known = baseline.known(self._parts(), self._graph.mask)
        rests = [cause.without(lambda finding: fingerprint(finding) in known) for cause in self._causes]
        findings = grouped(filter(None, rests), self._graph)
        shown = [self._fixable_here(finding) for finding in findings if finding.level >= least]
        agents = [each for each in self._graph.agents.values() if self._covers(each.at.path) and not each.conversation]
        kinds = Counter(kind for path, kind in self._graph.files.items() if self._covers(path))
        summary = Summary(
            files=dict(sorted(kinds.items(), key=lambda item: (-item[1], item[0]))),
            agents=len(agents),
            unconfined=sum(bool(agent.inherits_all or agent.holding(Capability.EXEC)) for agent in agents),
            hidden=Counter(finding.level for finding in findings if finding.level < least),
            suppressed=sum(map(self._touches, self._analysis.suppressed)),
            baselined=rests.count(None),
            config=self._graph.config.path,
        )
        notices = {*self._unanalysed(shown), *self._suppressions(), *self._stale(baseline), *self._unread_config()}
        notices.update(self._unused_classes())
        return Outcome(self._analysis, shown, sorted(notices), summary)

    def baseline(self, least: Level, previous: Baseline) -> Baseline:
        """Today's findings from `least` up, with the previous entries that this run could not judge."""
        entries = [entry for entry in previous.entries if not self._judges(entry)]
        for cause in self._causes:
            if any(finding.level >= least for finding in cause.parts):
                entries += [Entry.of(finding, self._graph.mask) for finding in cause.parts]
        return Baseline({entry.fingerprint: entry for entry in entries}.values())

    def _fixable_here(self, finding: Finding) -> Finding:
        return finding._replace(edits=()) if self._analysis.workspace.is_outside(finding.at.path) else finding

    def _parts(self) -> Iterator[Finding]:
        return (finding for cause in self._analysis.causes for finding in cause.parts)

    def _touches(self, finding: Finding) -> bool:
        if self._whole:
            return True
        agents = (self._graph.agents[each] for each in finding.agents if each in self._graph.agents)
        places = [finding.at, finding.setting or finding.at, *(agent.at for agent in agents)]
        places += [annotation.at for annotation in finding.related + finding.flow]
        return any(self._covers(at.path) for at in places)

    def _judges(self, entry: Entry) -> bool:
        """Whether this run would have found the entry's finding again."""
        ran = entry.rule in self._ran or entry.rule not in load_rules()
        return ran and self._covers(entry.path) and not self._analysis.workspace.is_excluded(entry.path)

    def _unanalysed(self, shown: list[Finding]) -> Iterator[Notice]:
        reported = {finding.at for finding in shown} | {each.at for finding in shown for each in finding.related}
        gaps = [
            *self._graph.facts(Unresolved),
            *(Unresolved(each.at, each.error) for each in self._graph.facts(Unreadable) if each.at not in reported),
        ]
        for gap in (gap for gap in gaps if self._covers(gap.at.path)):
            file = self._graph.sources.get(gap.at.path)
            is_unloaded = file is not None and file.status is LoadStatus.UNREFERENCED
            yield Notice(gap.at, NoticeKind.NOT_ANALYSED, gap.what, gap.detail or is_unloaded)

    def _suppressions(self) -> Iterator[Notice]:
        for each in self._analysis.suppressions:
            if each in self._graph.config.shared or not (self._covers(each.path) if each.inline else self._whole):
                continue
            if why := self._why_unused(each):
                yield Notice(each.at, NoticeKind.UNUSED_SUPPRESSION, why)
            elif not each.reason:
                yield Notice(each.at, NoticeKind.REASONLESS_SUPPRESSION, f"say why `{each.rule}` is suppressed")

    def _why_unused(self, suppression: Suppression) -> str | None:
        if not suppression.rule:
            return "this suppresses nothing; write `# agentlint: ignore[rule-id] reason`"
        if suppression.rule not in load_rules():
            return _unknown_rule(suppression.rule)
        if suppression.rule in self._ran and suppression not in self._analysis.used:
            where = "on this line or the next" if suppression.inline else f"in `{suppression.path}`"
            return f"there is no `{suppression.rule}` finding {where}; remove the suppression"
        return None

    def _stale(self, baseline: Baseline) -> Iterator[Notice]:
        for entry in baseline.stale(self._parts(), self._graph.mask):
            if self._judges(entry):
                subject = f"`{entry.rule}`" + (f" for `{entry.about[0]}`" if entry.about else "")
                message = f"{subject} is fixed or has changed; refresh the baseline with --write-baseline"
                yield Notice(Span(entry.path), NoticeKind.STALE_BASELINE, message)

    def _unused_classes(self) -> Iterator[Notice]:
        config, used = self._graph.config, {each.pattern for each in self._graph.facts(Reclassed)}
        for pattern in config.tools.keys() - used - config.shared if self._whole else ():
            message = f"`{pattern}` under `[tools]` matches no tool of any agent; correct or remove it"
            yield Notice(Span(config.path or ""), NoticeKind.UNUSED_TOOL_CLASS, message)

    def _unread_config(self) -> Iterator[Notice]:
        config = self._graph.config
        for path in self._analysis.workspace.called("agentlint.toml"):
            if path != config.path and self._covers(path):
                why = "it is below the folder being checked" if config.comments else "--no-config was given"
                why = f"the settings come from {config.path}" if config.path else why
                yield Notice(Span(path), NoticeKind.UNREAD_CONFIG, f"this file is not read: {why}")


@cache
def _unknown_rule(name: str) -> str:
    return unknown("rule", name, load_rules())


def _coverage(analysis: Analysis, targets: Targets) -> Callable[[str], bool]:
    """Findings carry real paths, so a folder also covers whatever its links lead to."""
    if "" in targets.paths:
        return lambda _: True
    workspace = analysis.workspace
    real = {workspace.real_path(path) for target in targets.paths for path in workspace.under(target)}
    named = set(targets.paths)
    folders = tuple(f"{target}/" for target in named if workspace.is_folder(target))
    return lambda path: path in real or path in named or path.startswith(folders) or workspace.is_outside(path)
