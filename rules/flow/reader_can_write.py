from collections.abc import Iterator

from agentlint.api import Agent, Annotation, Capability, Finding, Grant, Graph, Level, rule
from agentlint.graph.reach import combinations, local_writes, outside_sources
from agentlint.model.grants import ToolKind

from .._paths import called
from ._grants import resting_on, tool_names, tools


@rule(
    "reader-can-write",
    "A pipeline's subagent that reads outsiders' text can also write",
    level=Level.ERROR,
    owasp=("ASI01", "ASI02"),
    cwe=(250, 1427),
)
def check(graph: Graph) -> Iterator[Finding]:
    for pipeline in graph.pipelines:
        held = {leaf: local_writes(leaf) for leaf in graph.leaves(pipeline)}
        writers = sum(map(bool, held.values()))
        writing = [leaf for leaf in held if _writes(leaf)]
        for leaf in writing:
            sources, local, writes = outside_sources(leaf), held[leaf], _writes(leaf)
            files = [grant for grant in leaf.holding(Capability.READ) if grant.kind is ToolKind.FILE]
            shells = [grant for grant in local if Capability.INGEST in grant.capabilities]
            if len(writing) == 1:
                yield from _only_writer(leaf, sources or shells, writes)
            elif sources:
                yield _finding(leaf, sources[0], writes, Level.ERROR if writes[0].unattended else Level.WARNING)
            elif files and local and leaf.schema and writers > 1:
                yield _finding(leaf, files[0], local, Level.WARNING)
            elif shells and writes[0].unattended and not any(each.unattended for each in combinations(leaf)):
                yield _finding(leaf, shells[0], writes, Level.WARNING)


def _writes(leaf: Agent) -> list[Grant]:
    local = local_writes(leaf)
    writes = [grant for grant in leaf.grants if grant in local or grant.names(Capability.WRITE)]
    return sorted(writes, key=lambda grant: (Capability.WRITE in grant.guessed, not grant.unattended))


def _only_writer(leaf: Agent, sources: list[Grant], writes: list[Grant]) -> Iterator[Finding]:
    """It is meant to write, so the source has to go. `read-write-egress` says as much where it can send too."""
    if not sources or any(each.level is Level.ERROR for each in combinations(leaf)):
        return
    source, write = sources[0], writes[0]
    guessed = Capability.INGEST in source.guessed or Capability.WRITE in write.guessed
    finding = Finding(
        level=Level.WARNING if write.unattended and not guessed else Level.NOTE,
        message=f"`{leaf.name}` is the pipeline's one writer, and takes in outsiders' text itself. Instructions hidden "
        f"in what {called(source)} brings in can make it write{'' if write.unattended else ', if a person approves'}.",
        at=source.at,
        label="brings in outsiders' text",
        fix=f"Move {tools(sources)} to a subagent that cannot write. "
        "That only lowers the risk until its replies are checked against a schema that has no free text.",
        identity=(leaf.name, *tool_names(writes)),
        related=(Annotation(write.at, "writes"),),
        agents=(leaf.id,),
    )
    yield resting_on(finding, source, write)


def _finding(leaf: Agent, source: Grant, writes: list[Grant], level: Level) -> Finding:
    gate = "" if writes[0].unattended else ", if a person approves"
    finding = Finding(
        level=Level.NOTE if Capability.WRITE in writes[0].guessed else level,
        message=f"The reader `{leaf.name}` also holds {tools(writes)}. "
        f"Instructions hidden in a document that it opens with {called(source)} can make it write{gate}.",
        at=writes[0].at,
        label="writes",
        fix=f"Remove {tools(writes)} from `{leaf.name}`, and let it return its results to the pipeline's one writer. "
        "That only lowers the risk until its replies are checked against a schema that has no free text.",
        identity=(leaf.name, *tool_names(writes)),
        related=(Annotation(source.at, "brings in the document"),),
        agents=(leaf.id,),
    )
    return resting_on(finding, source, writes[0])
