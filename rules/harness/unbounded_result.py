from collections.abc import Iterator

from agentlint.api import Confidence, Finding, Graph, Level, rule
from agentlint.model.code import WholeResult

from ._shared import distinct


@rule("unbounded-result", "A tool returns a whole query result", level=Level.NOTE, owasp=("ASI02",), cwe=(770,))
def check(graph: Graph) -> Iterator[Finding]:
    for result in distinct(sorted(graph.facts(WholeResult), key=lambda each: not each.tool), lambda each: each.at):
        tool = f"The tool `{result.tool}`" if result.tool else "A tool"
        yield Finding(
            level=Level.NOTE,
            message=f"{tool} returns every row of a query. One call can flood the context, or take the whole table.",
            at=result.at,
            label="no limit",
            fix="Add a `LIMIT`, and a cursor for the rest.",
            identity=(result.tool,),
            confidence=Confidence.MEDIUM,
        )
