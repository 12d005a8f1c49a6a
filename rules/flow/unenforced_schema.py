from collections.abc import Iterator

from agentlint.api import Annotation, Finding, Graph, Level, rule
from agentlint.model.wording import listing


@rule(
    "unenforced-schema",
    "A pipeline declares reply schemas that no code validates against",
    level=Level.NOTE,
    owasp=("ASI07",),
    cwe=(1426,),
)
def check(graph: Graph) -> Iterator[Finding]:
    for pipeline in graph.pipelines:
        leaves = graph.leaves(pipeline)
        unchecked = [(leaf, leaf.schema) for leaf in leaves if leaf.schema and not graph.schema_enforced(leaf)]
        if unchecked:
            yield Finding(
                level=Level.NOTE,
                message=f"Nothing enforces the schemas of the pipeline `{pipeline.scope.name}`. The platform ignores "
                f"`output_schema`, so {listing(leaf.name for leaf, _ in unchecked)} can reply with any text.",
                at=unchecked[0][1].at,
                label="declared, never checked",
                fix="Validate each reply before the orchestrator sees it, with `agentlint verify-output` "
                "or `agentlint.verify_output`.",
                identity=(pipeline.scope.name,),
                related=tuple(Annotation(schema.at, "nor this one") for _, schema in unchecked[1:]),
                agents=tuple(leaf.id for leaf, _ in unchecked),
            )
