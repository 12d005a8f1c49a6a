"""One cause, one finding.

`causes` puts each finding with the setting that is at fault. Suppressions and baselines then judge every finding on its
own, so that what is accepted in one file accepts nothing in another. `grouped` makes one finding of what remains.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from agentlint.engine.run import position
from agentlint.graph.capability import Graph
from agentlint.graph.copies import Copies
from agentlint.model.findings import Annotation, Finding
from agentlint.model.wording import count, listing
from agentlint.syntax.source import Span

_AGENTS_NAMED = 3
_MOST_COMPARED = 8


class Cause(NamedTuple):
    """A finding, with those that name its place as their cause. `own` is None when no rule reports that place."""

    own: Finding | None
    folded: tuple[Finding, ...] = ()

    @property
    def parts(self) -> tuple[Finding, ...]:
        return (self.own, *self.folded) if self.own else self.folded

    def without(self, known: Callable[[Finding], bool]) -> "Cause | None":
        """What is new. A known setting is reported again, with only the new agents, when one more folds into it."""
        folded = tuple(finding for finding in self.folded if not known(finding))
        return Cause(self.own, folded) if folded or (self.own and not known(self.own)) else None

    def finding(self, graph: Graph) -> Finding:
        if self.own and not self.folded:
            return self.own
        gravest = max(self.folded, key=lambda each: each.level)
        base = self.own or _at_setting(gravest)
        return base._replace(
            level=max(base.level, gravest.level),
            message=base.message + _remark(base, self.folded, graph),
            related=base.related + tuple(Annotation(each.at, _label(each, graph)) for each in self.folded),
            flow=base.flow or gravest.flow,
            route=base.route if base.flow else gravest.route,
            agents=tuple(dict.fromkeys(agent for each in self.parts for agent in each.agents)),
            subjects=tuple(dict.fromkeys(node for each in self.parts for node in each.subjects)),
        )


def causes(findings: Iterable[Finding]) -> list[Cause]:
    alone: defaultdict[Span, list[Finding]] = defaultdict(list)
    folding: defaultdict[Span, list[Finding]] = defaultdict(list)
    for finding in findings:
        (folding[finding.setting] if finding.setting else alone[finding.at]).append(finding)
    found = []
    for setting, folded in folding.items():
        own = max(alone[setting], key=lambda each: each.level, default=None)
        if own:
            alone[setting].remove(own)
        found.append(Cause(own, tuple(folded)))
    return found + [Cause(finding) for here in alone.values() for finding in here]


def grouped(standing: Iterable[Cause], graph: Graph) -> list[Finding]:
    """One finding a cause, in order. A finding in a copy of a file has the cause of its twin in the original."""
    groups: defaultdict[object, list[tuple[Finding, Finding]]] = defaultdict(list)
    for finding, original in _with_originals((cause.finding(graph) for cause in standing), Copies(graph)):
        groups[original.cause or id(original)].append((finding, original))
    return sorted(map(_merged, groups.values()), key=position)


def _with_originals(findings: Iterable[Finding], copies: Copies) -> Iterator[tuple[Finding, Finding]]:
    """Each finding with its twin in the file that its own is a copy of, or else with itself."""
    alike: defaultdict[object, list[Finding]] = defaultdict(list)
    for each in findings:
        labels = tuple(note.label for note in (*each.related, *each.flow))
        alike[each.rule, each.level, each.identity, each.label, labels, copies.name(each.at.path)].append(each)
    for group in alike.values():
        originals: list[Finding] = []
        for each in sorted(group, key=lambda each: copies.rank(each.at)) if len(group) > 1 else group:
            twins = (other for other in originals[:_MOST_COMPARED] if copies.is_copy(each.at, other.at))
            twin = None if each.cause and each.cause in (o.cause for o in originals[:1]) else next(twins, None)
            originals += [] if twin else [each]
            yield each, twin or each


def _merged(group: list[tuple[Finding, Finding]]) -> Finding:
    """The gravest finding, with the other places and the copies listed."""
    if len(group) == 1:
        return group[0][0]
    first, *others = sorted((a for a, b in group if a is b), key=lambda each: (-each.level, position(each)))
    copies = [finding for finding, original in group if finding is not original]
    files = len({each.at.path for each in copies})
    return first._replace(
        message=first.message
        + f" The same mistake shows in {count(len(others), 'more place')}." * bool(others)
        + f" The same is in {count(files, 'copy')} of this file." * bool(copies),
        related=(
            *first.related,
            *(Annotation(each.at, each.label + f" ({each.rule})" * (each.rule != first.rule)) for each in others),
            *(Annotation(each.at, "the same, in a copy") for each in copies),
        ),
        agents=tuple(dict.fromkeys(agent for each in (first, *others, *copies) for agent in each.agents)),
        subjects=tuple(dict.fromkeys(node for each in (first, *others, *copies) for node in each.subjects)),
        edits=tuple(dict.fromkeys(edit for each in (first, *others, *copies) for edit in each.edits)),
    )


def _remark(base: Finding, folded: tuple[Finding, ...], graph: Graph) -> str:
    """Who else has the same finding, and what follows from it under other rules."""
    acting = [(graph.name(each.agents[0]), each.rule) for each in folded if each.agents]
    named = {name for name in map(graph.name, base.agents[:1]) if f"`{name}`" in base.message}
    alike = list(dict.fromkeys(name for name, rule in acting if rule == base.rule and name not in named))
    exposed = list(dict.fromkeys(name for name, rule in acting if rule != base.rule))
    rules = ", ".join(sorted({rule for _, rule in acting} - {base.rule}))
    others = [each.message for each in folded if not each.agents and each.rule != base.rule]
    return (
        f" The same goes for {listing(alike, _AGENTS_NAMED)}." * bool(alike)
        + f" This lets {listing(exposed, _AGENTS_NAMED)} act with nobody asked ({rules})." * bool(exposed)
        + "".join(f" {message}" for message in others[:1])
    )


def _at_setting(finding: Finding) -> Finding:
    return finding._replace(
        at=finding.setting or finding.at,
        label="nobody is asked because of this",
        fix="Remove or narrow this setting, or give each agent only the tools that it needs.",
        identity=("setting", *finding.identity),
        related=(),
        cause="",
        edits=(),
    )


def _label(finding: Finding, graph: Graph) -> str:
    return (
        f"`{graph.name(finding.agents[0])}`: {finding.rule}" if finding.agents else f"{finding.label} ({finding.rule})"
    )
