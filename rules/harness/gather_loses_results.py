from collections.abc import Iterator

from agentlint.api import Finding, Graph, Level, rule
from agentlint.model.code import FragileGather

from ._shared import distinct


@rule(
    "gather-loses-results",
    "One failed agent call discards the others' results",
    level=Level.NOTE,
    owasp=("ASI08",),
    cwe=(755,),
)
def check(graph: Graph) -> Iterator[Finding]:
    for gather in distinct(graph.facts(FragileGather), lambda each: each.at):
        yield Finding(
            level=Level.NOTE,
            message=f"`{gather.function}` gathers agent calls so that one failure discards the rest. "
            "One bad document can cost the whole batch.",
            at=gather.at,
            label="raises on the first failure",
            fix="Pass `return_exceptions=True`, and report the calls that failed.",
            identity=(gather.function,),
        )
