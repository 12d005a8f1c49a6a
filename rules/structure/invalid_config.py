from collections.abc import Iterator

from agentlint.api import Finding, Graph, Level, rule
from agentlint.model.facts import Rejected
from agentlint.model.wording import capitalised

from .._tables import Table, identity

TABLE = Table(__file__)


@rule("invalid-config", "The platform would reject or drop this", level=Level.ERROR, owasp=("ASI04",), cwe=(1286,))
def check(graph: Graph) -> Iterator[Finding]:
    """The table lowers to a warning what leaves the platform running, with no more privilege than was meant."""
    for at, reason, group, edits in graph.facts(Rejected):
        wording = TABLE.word(reason)
        yield Finding(
            level=Level.ERROR if wording.level is None else wording.level,
            message=capitalised(wording.message),
            at=at,
            label="not accepted",
            fix=wording.fix,
            identity=tuple(identity(reason)),
            former_identity=(capitalised(wording.was),),
            cause=group,
            edits=edits,
        )
