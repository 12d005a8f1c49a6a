from collections.abc import Iterator

from agentlint.api import Annotation, Finding, Graph, Level, rule
from agentlint.model.code import SandboxCredential

from ._shared import distinct


@rule(
    "credential-in-sandbox",
    "A secret is handed to where generated code runs",
    level=Level.ERROR,
    owasp=("ASI03", "ASI05"),
    cwe=(522,),
)
def check(graph: Graph) -> Iterator[Finding]:
    for leak in distinct(graph.facts(SandboxCredential), lambda each: (each.at, each.name)):
        what = f"`{leak.name}`" if leak.name else "the whole environment"
        yield Finding(
            level=Level.ERROR,
            message=f"`{leak.function}` hands {what} to where generated code runs. "
            "Whoever steers the model can read it and use it elsewhere.",
            at=leak.at,
            label="generated code can read this",
            fix="Keep secrets outside: pass only harmless variables, and add credentials at a proxy.",
            identity=(leak.function, leak.name),
            related=(Annotation(leak.sandbox, "generated code runs here"),),
        )
