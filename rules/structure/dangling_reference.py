from collections.abc import Iterator

from agentlint.api import Finding, Graph, Level, rule
from agentlint.model.facts import Dangling

from ._nearest import MOST_SUGGESTIONS, nearest


@rule(
    "dangling-reference",
    "A file, server or node is named and does not exist",
    level=Level.ERROR,
    owasp=("ASI04",),
    cwe=(706,),
)
def check(graph: Graph) -> Iterator[Finding]:
    for index, reference in enumerate(graph.facts(Dangling)):
        meant = nearest(reference.name, reference.candidates) if index < MOST_SUGGESTIONS else None
        owner = f"`{reference.owner}`" if reference.owner else "This"
        state = "is outside the repository and was not read" if reference.outside else "does not exist"
        hint = f" The nearest is `{meant}`." if meant else ""
        yield Finding(
            level=Level.ERROR,
            message=f"{owner} names the {reference.what} `{reference.name}`, which {state}.{hint}",
            at=reference.at,
            label="leaves the repository" if reference.outside else "not found",
            fix=f"Write `{meant}`, if that is the one." if meant else "Add it, or remove the reference.",
            identity=(reference.owner, reference.name),
            cause=reference.group,
        )
