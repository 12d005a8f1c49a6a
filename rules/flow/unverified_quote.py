from collections.abc import Iterator

from agentlint.api import Finding, Graph, Level, rule


@rule(
    "unverified-quote",
    "A schema asks for verbatim quotes that nothing checks against the source",
    level=Level.NOTE,
    owasp=("ASI09",),
    cwe=(345, 1426),
)
def check(graph: Graph) -> Iterator[Finding]:
    for agent in graph.agents.values():
        if agent.schema and agent.schema.quotes and not graph.quotes_verified(agent):
            field = agent.schema.quotes[0]
            yield Finding(
                level=Level.NOTE,
                message=f"Nothing checks that the quotes of `{agent.name}` exist. "
                f"An invented or planted `{field.name}` passes for evidence.",
                at=field.at,
                label="never sought in its source",
                fix="Check each reply with `agentlint verify-output --sources DIR`, or `agentlint.verify_output`.",
                identity=(agent.name,),
                agents=(agent.id,),
            )
