from collections.abc import Iterator

from agentlint.api import Confidence, Finding, Graph, Level, rule
from agentlint.model.code import TenantArgument

from ._shared import distinct


@rule(
    "tenant-from-argument", "A tool takes its tenant from the model", level=Level.WARNING, owasp=("ASI03",), cwe=(639,)
)
def check(graph: Graph) -> Iterator[Finding]:
    for use in distinct(graph.facts(TenantArgument), lambda each: (each.at.path, each.tool, each.parameter)):
        yield Finding(
            level=Level.WARNING,
            message=f"The tool `{use.tool}` selects data by its argument `{use.parameter}`. "
            "Whoever steers the model can name another and get data that is not theirs.",
            at=use.at,
            label="the model chooses this",
            fix=f"Remove `{use.parameter}` and take it from the caller's verified identity.",
            identity=(use.tool, use.parameter),
            flow=use.flow,
            cause=f"{use.parameter} in {use.at.path}",
            confidence=Confidence.MEDIUM,
        )
