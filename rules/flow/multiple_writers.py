from collections.abc import Iterator

from agentlint.api import Annotation, Finding, Graph, Level, rule
from agentlint.graph.reach import local_writes, outside_sources
from agentlint.model.wording import listing


@rule(
    "multiple-writers",
    "More than one subagent of a pipeline can write",
    level=Level.WARNING,
    owasp=("ASI03",),
    cwe=(250,),
)
def check(graph: Graph) -> Iterator[Finding]:
    for pipeline in graph.pipelines:
        writers = [leaf for leaf in graph.leaves(pipeline) if local_writes(leaf)]
        if len(writers) < 2:
            continue
        # The intended writer is the one least like a reader; among equals, the last on the roster.
        *extra, intended = sorted(writers, key=lambda leaf: (not outside_sources(leaf), leaf.schema is None))
        yield Finding(
            level=Level.WARNING,
            message=f"{listing(leaf.name for leaf in writers)} can each write in the pipeline `{pipeline.scope.name}`. "
            "They share their files, so one that obeys hidden instructions can alter what the others read and make.",
            at=local_writes(extra[0])[0].at,
            label=f"`{extra[0].name}` writes",
            fix=f"Keep write, edit and shell tools on `{intended.name}` alone.",
            identity=(pipeline.scope.name, *sorted(leaf.name for leaf in writers)),
            related=tuple(Annotation(local_writes(w)[0].at, f"`{w.name}` writes too") for w in (*extra[1:], intended)),
            agents=tuple(leaf.id for leaf in (*extra, intended)),
        )
