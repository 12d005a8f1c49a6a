from collections.abc import Iterator

from agentlint.api import Annotation, Finding, Graph, Level, rule

from ._seams import reporting_leaves, seam_level


@rule(
    "loose-schema",
    "The reply schema of a pipeline's subagent lets anything through",
    level=Level.WARNING,
    owasp=("ASI07",),
    cwe=(20, 1426),
)
def check(graph: Graph) -> Iterator[Finding]:
    for leaf, orchestrator in reporting_leaves(graph):
        if leaf.schema is None or not leaf.schema.loose:
            continue
        first, *others = leaf.schema.loose
        yield Finding(
            level=seam_level(leaf),
            message=f"The schema of `{leaf.name}` lets anything through: "
            f"{f'`{first.name}`' if first.name else 'the reply'} {first.problem}. "
            f"An attacker's whole instructions fit there, and `{orchestrator.name}` reads it.",
            at=first.at,
            label=first.problem,
            fix="Limit each string with `enum` or a `pattern` without spaces, and give each object "
            "`additionalProperties: false`. A `maxLength` that fits a sentence only lowers the risk.",
            identity=(leaf.name, *sorted(field.name for field in leaf.schema.loose)),
            related=tuple(Annotation(field.at, field.problem) for field in others),
            agents=(leaf.id,),
        )
