from collections.abc import Iterator

from agentlint.api import Finding, Graph, Level, rule
from agentlint.model.code import LoopEnd, UnboundedLoop

from ._shared import distinct

_ENDS = {
    LoopEnd.NEVER: (Level.WARNING, "has no way out", "never ends"),
    LoopEnd.LIFTED: (Level.WARNING, "has had its bound lifted", "lifts the bound"),
    LoopEnd.MODEL: (Level.NOTE, "ends only when the model chooses", "no limit on rounds"),
}


@rule("unbounded-loop", "An agent loop has no bound", level=Level.WARNING, owasp=("ASI08",), cwe=(835, 770))
def check(graph: Graph) -> Iterator[Finding]:
    for loop in distinct(graph.facts(UnboundedLoop), lambda each: (each.at, each.subject)):
        level, state, label = _ENDS[loop.end]
        yield Finding(
            level=level,
            message=f"{loop.subject} {state}. A confused or hijacked model can keep spending and acting.",
            at=loop.at,
            label=label,
            fix=loop.fix,
            identity=(loop.subject,),
            agents=loop.agents,
        )
