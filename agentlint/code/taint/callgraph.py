"""The summaries that some roots reach, and the guards that hold on every path to each call in them."""

from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from agentlint.code.engine.choices import leaves
from agentlint.code.engine.conditions import NOTHING_KNOWN, Either, Known, either, possible, shared
from agentlint.code.engine.observations import Application, Event, Observations, Summary
from agentlint.code.engine.substitution import renamed
from agentlint.code.engine.values import Const, Data, Opaque, Value
from agentlint.code.taint.gates import fixed_set
from agentlint.code.taint.shapes import Fits, Tested
from agentlint.knowledge.code import Entry

GAP = "\0"
"""Stands for a part of a text that is not constant."""
_NEARBY = 4000


class Flow(NamedTuple):
    """One piece of untrusted data in an argument of a sink."""

    data: Data
    known: Known
    """What holds whenever it is there."""
    certain: bool = True
    """False when it went through code that cannot be seen."""
    before: str = ""
    after: str = ""
    """The text on each side of it."""


class CallGraph:
    def __init__(self, observed: Observations, roots: Iterable[Summary]) -> None:
        self.observed = observed
        self.roots = list(roots)
        self.summaries = list(self.roots)
        self._reached = set(self.roots)
        for summary in self.summaries:
            for edge in summary.callees:
                if edge.callee not in self._reached:
                    self._reached.add(edge.callee)
                    self.summaries.append(edge.callee)
        self._entries: dict[Summary, Known | None] = {}
        self._settled: dict[Known, Known] = {}

    def visits(self) -> list["Visit"]:
        """Each library call, in the order in which it was first made."""
        found = [Visit(self, summary, event, event.call) for summary in self.summaries for event in summary.events]
        return sorted(found, key=lambda each: each.event.time)

    def settled(self, known: Known) -> Known:
        """The condition, with what each summary's callers know in the place of that summary."""
        if known not in self._settled:
            facts: set[Hashable] = set()
            for fact in known:
                if type(fact) is Summary:
                    facts |= self._entry(fact) or NOTHING_KNOWN
                elif type(fact) is Either:
                    facts |= either(map(self.settled, fact.cases))
                else:
                    facts.add(fact)
            self._settled[known] = shared(frozenset(facts))
        return self._settled[known]

    def _entry(self, summary: Summary) -> Known | None:
        """What holds at every call of the summary. None while that is being worked out, as on a recursive call."""
        if summary not in self._entries:
            self._entries[summary] = None
            cases: list[Known] = []
            for case in self._calls(summary):
                cases.append(case)
                if len(cases).bit_count() == 1 and not either(cases):
                    break  # More cases cannot make more known. That is only looked at as their number doubles.
            self._entries[summary] = either(cases)
        return self._entries[summary]

    def _calls(self, summary: Summary) -> Iterator[Known]:
        """What holds at each call of the summary."""
        for edge in summary.callers:
            if edge.caller in self._reached or summary not in self._reached:
                if (outer := self._entry(edge.caller)) is not None:
                    yield outer | self.settled(_inward(edge, outer))
                elif summary.is_general:  # Recursion with other arguments owes nothing to the guards on the first.
                    yield self.settled(_inward(edge, NOTHING_KNOWN))


def _inward(edge: Application, outer: Known) -> Known:
    """What the caller knows of its arguments, said of the placeholders too. A trusted one passes any guard.

    Of what its own callers know, which is `outer`, only the checks that are sure to hold are carried on.
    """
    given = [(edge.tainted.get(at), each) for at, each in edge.callee.placeholders.items()]
    keys = [(actual.key, each.key) for actual, each in given if type(actual) is Data]
    trusted = (Fits(each.key, fixed_set()) for actual, each in given if not actual)
    checks = [fact for fact in (outer if keys else ()) if isinstance(fact, (Fits, Tested))]
    known = edge.known.union(fact for fact in checks if any(fact.key[: len(key)] == key for key, _ in keys))
    return edge.known.union(trusted, renamed(known, keys)) if given else edge.known


@dataclass(eq=False, slots=True)
class Visit:
    """A library call, seen from some roots."""

    graph: CallGraph
    summary: Summary
    event: Event
    call: Opaque

    @property
    def entry(self) -> Entry:
        return self.call.entry or {}

    @property
    def where(self) -> str:
        return self.call.function or self.call.at.path.rpartition("/")[2]

    def known(self, given: Known = NOTHING_KNOWN) -> Known:
        """What holds on every path to the call, together with `given`."""
        return self.graph.settled(self.event.known | given | {self.summary})

    def flows(self, *values: Value, given: Known = NOTHING_KNOWN) -> list[Flow]:
        """The untrusted data in some of the call's arguments."""
        if not self.event.inputs:
            return []
        found = list(leaves(*values, given=given))
        texts = [str(each.value) if type(each) is Const else GAP for each, _, _ in found]
        whole, offset, flows, known_with = "".join(texts), 0, [], cache(self.known)
        for (value, more, certain), written in zip(found, texts, strict=True):
            # A list is shared by all paths, and may have gained a later reply since.
            if type(value) is Data and value.origin.time < self.event.time and possible(known := known_with(more)):
                before, after = whole[max(offset - _NEARBY, 0) : offset], whole[offset + 1 : offset + 1 + _NEARBY]
                flows.append(Flow(value, known, certain, before, after))
            offset += len(written)
        return flows
