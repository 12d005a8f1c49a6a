from collections.abc import Iterator

from agentlint.api import Finding, Graph, Level, rule
from agentlint.model.permissions import RiskySetting

from .._tables import Table

TABLE = Table(__file__)


@rule(
    "dangerous-setting",
    "A committed setting redirects traffic, injects code or approves every server",
    level=Level.WARNING,
    owasp=("ASI04", "ASI05"),
    cwe=(15,),
)
def check(graph: Graph) -> Iterator[Finding]:
    for setting in graph.facts(RiskySetting):
        wording = TABLE.word(setting.reason)
        yield Finding(
            level=Level.WARNING if wording.level is None else wording.level,
            message=f"`{setting.key}` {wording.message}.",
            at=setting.at,
            label="applies to everyone who opens the project",
            fix=wording.fix,
            identity=(setting.key,),
            reviewed=(graph.text_at(setting.at).strip("\"'"),),
        )
