from collections.abc import Iterator

from agentlint.api import Confidence, Finding, Graph, Level, rule
from agentlint.model.facts import UnmatchedGrant

from ._nearest import MOST_SUGGESTIONS, nearest


@rule("dead-grant", "A grant matches no tool", level=Level.NOTE, owasp=("ASI02",), cwe=(1164,))
def check(graph: Graph) -> Iterator[Finding]:
    for index, grant in enumerate(graph.facts(UnmatchedGrant)):
        if len(grant.candidates) == 1:
            meant: str | None = grant.candidates[0]
        else:
            meant = nearest(grant.tool, grant.candidates) if index < MOST_SUGGESTIONS else None
        yield Finding(
            level=Level.NOTE,
            message=f"`{grant.agent}` is granted `{grant.tool}`, which matches no known tool. "
            "The agent goes without it, until something else takes that name.",
            at=grant.at,
            label="no such tool",
            fix=f"Write `{meant}`, if that is the one." if meant else "Remove it.",
            identity=(grant.agent, grant.tool),
            confidence=Confidence.MEDIUM,
        )
