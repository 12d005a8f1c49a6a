"""Untrusted data at the start of a spreadsheet cell."""

from collections.abc import Iterator

from agentlint.code.engine.conditions import NOTHING_KNOWN, Known, possible
from agentlint.code.engine.values import Data, Text, Value, parts
from agentlint.code.engine.views import is_a, options
from agentlint.code.taint import places, shapes
from agentlint.code.taint.callgraph import Visit
from agentlint.code.taint.data import flow
from agentlint.code.taint.sources import named_arguments
from agentlint.model.code import FormulaCell


def formulas(visit: Visit) -> Iterator[FormulaCell]:
    call, entry = visit.call, visit.entry
    if "cells" not in entry:
        return
    # The arguments of a call that loads a table say where it is, and are not cells of it.
    makers = [each for each in call.chain() if each is not call and "read" not in (each.entry or {}).get("does", ())]
    rows = [each for link in (makers if entry["cells"] == "receiver" else [call]) for each in link.values]
    temporary = any(map(places.is_temporary, named_arguments(call, [entry.get("file", "")])))
    seen: set[Value] = set()
    for data, given in (each for row in rows for each in _cell_starts(row, NOTHING_KNOWN, seen)):
        if possible(known := visit.known(given)) and not shapes.is_inert(data, known):
            steps = flow(data, call.site, "it starts a cell here")
            yield FormulaCell(call.at, visit.where, steps, temporary, _is_dump(visit))
            return


def _is_dump(visit: Visit) -> bool:
    nearby = (each for each in visit.graph.observed.calls if each.at.path == visit.call.at.path)
    return is_a(visit.call, "table_dumps") and not any(is_a(each, "downloads") for each in nearby)


def _cell_starts(value: Value, given: Known, seen: set[Value]) -> Iterator[tuple[Data, Known]]:
    for each, more in options(value):
        if isinstance(each, Data):
            yield each, given | more
        elif each not in seen and each.tainted:
            seen.add(each)
            for part in each.parts[:1] if isinstance(each, Text) else parts(each):
                yield from _cell_starts(part, given | more, seen)
