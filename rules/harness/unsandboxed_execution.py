from collections.abc import Iterator

from agentlint.api import Confidence, Finding, Graph, Level, rule
from agentlint.model.code import Execution

from ._shared import distinct


@rule(
    "unsandboxed-execution",
    "Model output runs as code on the harness's host",
    level=Level.ERROR,
    owasp=("ASI05",),
    cwe=(94, 78),
)
def check(graph: Graph) -> Iterator[Finding]:
    for run in distinct(graph.facts(Execution), lambda each: each.at):
        yield Finding(
            level=Level.ERROR,
            message=f"`{run.function}` passes model output to `{run.runner}`. "
            "Whoever steers the model runs code on this host, with the harness's credentials.",
            at=run.at,
            label="runs outside any sandbox",
            fix="Run it in a container that holds no credentials, or have the model pick from fixed commands.",
            identity=(run.function, run.runner),
            flow=run.flow,
            cause=f"`{run.function}` runs the output at {run.flow[0].at}",
            confidence=Confidence.HIGH if run.certain else Confidence.MEDIUM,
        )
