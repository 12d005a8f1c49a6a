from collections.abc import Iterator

from agentlint.api import Finding, Graph, Level, rule
from agentlint.model.facts import Unreadable

from .._tables import Table

TABLE = Table(__file__)


@rule(
    "parse-error",
    "A file cannot be read as its platform reads it",
    level=Level.ERROR,
    owasp=("ASI04",),
    cwe=(636, 1286),
)
def check(graph: Graph) -> Iterator[Finding]:
    for file in graph.facts(Unreadable):
        effect = TABLE.word(file.effect)
        yield Finding(
            level=Level.ERROR,
            message=f"This {graph.files.get(file.at.path, 'file')} cannot be read: {file.error}. {effect.message}",
            at=file.at,
            label="reading stops here",
            fix=effect.fix or "Correct the syntax.",
            identity=(),
        )
