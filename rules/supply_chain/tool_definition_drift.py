from collections.abc import Iterator

from agentlint.api import Annotation, Finding, Graph, Level, Span, rule
from agentlint.model.servers import LockComparison, ServerState

_FIX = "Review the change, then run `agentlint lock`."


@rule(
    "tool-definition-drift",
    "A server or its tools differ from the reviewed ones in agentlint.lock",
    level=Level.ERROR,
    owasp=("ASI04",),
    cwe=(353,),
)
def check(graph: Graph) -> Iterator[Finding]:
    for locked, current in graph.facts(LockComparison):
        if locked and current:
            yield from _changes(locked, current)
        elif current:
            yield _drift(current, current.at, "is not in `agentlint.lock`, so nobody has reviewed it", "new")
        elif locked:
            gone = _drift(locked, locked.at, f"is locked, and no longer in `{locked.path}`", "gone")
            yield gone._replace(level=Level.NOTE, label="stale entry")


def _changes(locked: ServerState, current: ServerState) -> Iterator[Finding]:
    if locked.address != current.address:
        change = f"was reviewed as `{locked.address}` and is now `{current.address}`"
        yield _drift(current, current.at, change, current.address, locked=locked.at)
    if locked.tools is None or current.tools is None:
        return
    for name, tool in current.tools.items():
        before = locked.tools.get(name)
        if before is None:
            yield _drift(
                current, tool.at, f"has a new tool, `{name}`, that nobody has reviewed", name, tool.description
            )
        elif parts := [part for part in ("description", "schema") if getattr(tool, part) != getattr(before, part)]:
            at = tool.description_at if "description" in parts else tool.at
            change = f"has changed the {' and the '.join(parts)} of tool `{name}` since it was reviewed"
            yield _drift(current, at, change, name, tool.description, tool.schema, locked=before.at)
    for name, tool in locked.tools.items():
        if name not in current.tools:
            yield _drift(current, current.at, f"no longer has the reviewed tool `{name}`", name, locked=tool.at)


def _drift(server: ServerState, at: Span, change: str, *identity: str, locked: Span | None = None) -> Finding:
    """The new state is part of the identity, so that a baseline which holds one change does not hide the next."""
    return Finding(
        level=Level.ERROR,
        message=f"Server `{server.name}` {change}.",
        at=at,
        label="differs from the lock",
        fix=_FIX,
        identity=(server.name, *identity),
        related=(Annotation(locked, "as reviewed"),) if locked else (),
    )
