from collections.abc import Iterator

from agentlint.api import Finding, Graph, Level, rule
from agentlint.model.code import LoopEnd, LoopKind, UnboundedLoop

from ._shared import distinct

_ENDS = {
    LoopEnd.NEVER: (Level.WARNING, "has no way out", "never ends"),
    LoopEnd.LIFTED: (Level.WARNING, "has had its bound lifted", "lifts the bound"),
    LoopEnd.MODEL: (Level.NOTE, "ends only when the model chooses", "no limit on rounds"),
}
_SUBJECTS = {
    LoopKind.LOOP: "The loop in {}",
    LoopKind.RECURSION: "The recursion of {}",
    LoopKind.CYCLE: "The cycle of {}",
    LoopKind.RUN: "The run of {}",
    LoopKind.TOOL_RUNNER: "The tool runner of {}",
    LoopKind.LOOP_AGENT: "The loop {}",
    LoopKind.RUN_CONFIG: "A run with this {}",
    LoopKind.USAGE_LIMITS: "A run with these {}",
}


@rule("unbounded-loop", "An agent loop has no bound", level=Level.WARNING, owasp=("ASI08",), cwe=(835, 770))
def check(graph: Graph) -> Iterator[Finding]:
    for loop in distinct(graph.facts(UnboundedLoop), lambda each: (each.at, _subject(each))):
        level, state, label = _ENDS[loop.end]
        yield Finding(
            level=level,
            message=f"{_subject(loop)} {state}. A confused or hijacked model can keep spending and acting.",
            at=loop.at,
            label=label,
            fix=_fix(loop),
            identity=(_subject(loop),),
            agents=loop.agents,
        )


def _subject(loop: UnboundedLoop) -> str:
    *others, last = [f"`{name}`" for name in loop.names] or [""]
    return _SUBJECTS[loop.kind].format(f"{', '.join(others)} and {last}" if others else last) if last else "This run"


def _fix(loop: UnboundedLoop) -> str:
    settings = " or ".join(f"`{each}`" for each in loop.settings)
    if loop.default:
        return f"Give {settings} a positive number, or leave it out for the default of {loop.default}."
    if loop.kind is LoopKind.CYCLE:
        return (
            f"Pass a {settings} when the graph is run."
            if loop.end is LoopEnd.MODEL
            else "Add a conditional edge that leads to `END`."
        )
    if loop.kind is LoopKind.RECURSION:
        return "Pass a depth along, and stop at a limit."
    return f"Set {settings}." if settings else "Count the rounds, and stop at a limit."
