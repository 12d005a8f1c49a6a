"""Findings that one edit closes, and the same finding in copies of a file, are shown once.

This is the last step before a report. Suppressions, baselines and the paths asked about have each judged every finding
on its own by then, so what is accepted in one file accepts nothing in another.
"""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

from agentlint.engine.run import position
from agentlint.engine.unloaded import Unloaded
from agentlint.graph.capability import Graph
from agentlint.knowledge import load
from agentlint.model.components import Component, Root
from agentlint.model.findings import Annotation, Finding
from agentlint.model.wording import count
from agentlint.syntax.source import Span
from agentlint.workspace.files import Workspace

_LEAST_SHARED = 300
"""Characters. Shorter files are alike by chance."""
_SHARE_OF_PROSE = 0.5
_SHARE_OF_CODE = 0.9
_MOST_COMPARED = 8


class Repeats:
    def __init__(self, workspace: Workspace, graph: Graph, unloaded: Unloaded) -> None:
        self._sources = workspace.sources
        self._graph = graph
        self._unloaded = unloaded
        self._lines: dict[str, frozenset[str]] = {}

    def folded(self, findings: Iterable[Finding]) -> list[Finding]:
        return sorted(self._without_copies(_by_cause(findings)), key=position)

    def _without_copies(self, findings: Iterable[Finding]) -> Iterator[Finding]:
        alike: defaultdict[object, list[Finding]] = defaultdict(list)
        for each in findings:
            labels = tuple(note.label for note in (*each.related, *each.flow))
            alike[each.rule, each.level, each.identity, each.label, labels, self._name(each.at.path)].append(each)
        for group in alike.values():
            families: list[list[Finding]] = []
            for finding in sorted(group, key=self._rank) if len(group) > 1 else group:
                family = next((each for each in families[:_MOST_COMPARED] if self._copies(finding, each[0])), None)
                if family:
                    family.append(finding)
                else:
                    families.append([finding])
            for source, *copies in families:
                remark = f"The same is in {count(len(copies), 'copy')} of this file."
                yield _absorbing(source, copies, remark, ["the same, in a copy"] * len(copies))

    def _name(self, path: str) -> str:
        component = self._components.get(path)
        return f"{component.kind} {component.name}" if component else posixpath.basename(path).removeprefix(".")

    def _rank(self, finding: Finding) -> tuple[object, ...]:
        """The likeliest source comes first."""
        path = finding.at.path
        signs = (bool(self._unloaded.reason(path)), _is_below("translations", path), path in self._strays)
        return *signs, _is_below("derived", path), path.count("/"), len(path), position(finding)

    def _copies(self, finding: Finding, original: Finding) -> bool:
        path, source = finding.at.path, original.at.path
        if path == source or path not in self._sources or source not in self._sources:
            return False
        if self._text(finding.at) != self._text(original.at):
            return False
        if path in self._components and _is_below("translations", path):
            keys = (self._components[each].markdown.fields.mapping.keys() for each in (path, source))
            if next(keys) == next(keys) and self._line(finding.at) == self._line(original.at):
                return True
        ours, theirs = self._lines_of(path), self._lines_of(source)
        share = _SHARE_OF_PROSE if path.endswith(".md") else _SHARE_OF_CODE
        sizes = (_size(ours), _size(theirs))
        # An earlier or a shortened version of a component has only part of its text.
        whole = min(sizes) if path in self._strays else max(sizes)
        return _size(ours & theirs) >= max(_LEAST_SHARED, share * whole)

    def _text(self, at: Span) -> str:
        source = self._sources[at.path]
        return source.text[slice(*source.offsets(at))]

    def _line(self, at: Span) -> str:
        return self._sources[at.path].lines[at.line - 1]

    def _lines_of(self, path: str) -> frozenset[str]:
        if path not in self._lines:
            self._lines[path] = frozenset(map(str.strip, self._sources[path].lines))
        return self._lines[path]

    @cached_property
    def _components(self) -> dict[str, Component]:
        return {
            path: each
            for each in self._graph.facts(Component)
            if (path := each.markdown.body.source.path).endswith(".md")
        }

    @cached_property
    def _strays(self) -> set[str]:
        inferred = {root.scope for root in self._graph.facts(Root) if root.inferred}
        return {path for path, component in self._components.items() if component.scope in inferred}


def _by_cause(findings: Iterable[Finding]) -> Iterator[Finding]:
    groups: defaultdict[str, list[Finding]] = defaultdict(list)
    for finding in findings:
        if finding.cause:
            groups[finding.cause].append(finding)
        else:
            yield finding
    for group in groups.values():
        first, *others = sorted(group, key=lambda each: (-each.level, position(each)))
        labels = [each.label if each.rule == first.rule else f"{each.label} ({each.rule})" for each in others]
        yield _absorbing(first, others, f"The same mistake shows in {count(len(others), 'more place')}.", labels)


def _absorbing(finding: Finding, others: Sequence[Finding], remark: str, labels: list[str]) -> Finding:
    if not others:
        return finding
    everyone = (finding, *others)
    return finding._replace(
        message=f"{finding.message} {remark}",
        related=(*finding.related, *(Annotation(each.at, label) for each, label in zip(others, labels, strict=True))),
        agents=tuple(dict.fromkeys(agent for each in everyone for agent in each.agents)),
        edits=tuple(dict.fromkeys(edit for each in everyone for edit in each.edits)),
    )


def _is_below(kind: str, path: str) -> bool:
    return any(re.fullmatch(load("folders")[kind], name, re.IGNORECASE) for name in path.split("/")[:-2])


def _size(lines: Iterable[str]) -> int:
    return sum(map(len, lines))
