"""Judging every recorded call, once all that leads to it is known."""

from collections.abc import Callable, Iterable, Iterator

from agentlint.code.taint import cells, execution, queries
from agentlint.code.taint.callgraph import CallGraph, Visit
from agentlint.code.taint.injection import Injections
from agentlint.knowledge.code import Language


def facts(graph: CallGraph, language: Language) -> Iterator[object]:
    """The facts about each sink that untrusted data reaches. Sends are apart, since they need the agents."""
    for visit in graph.visits():
        entry = visit.entry
        if "runs" in entry or "sandbox" in entry or "feeds" in entry:
            yield from execution.facts(visit)
        if visit.event.inputs:
            for judge in _JUDGES:
                yield from judge(visit)
    for comparison in graph.observed.comparisons:
        yield from queries.compared_tenants(graph, comparison)
    yield from Injections(graph, language).facts()


_JUDGES: tuple[Callable[[Visit], Iterable[object]], ...] = (cells.formulas, queries.tenants, queries.tool_results)
"""Each looks at one call whose arguments hold untrusted data."""
