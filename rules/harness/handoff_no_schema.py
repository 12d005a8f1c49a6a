from collections.abc import Iterator

from agentlint.api import Finding, Graph, Level, rule

from ._shared import causes, confidence, handoffs, names


@rule(
    "handoff-no-schema",
    "A handoff request is not validated against a closed schema",
    level=Level.ERROR,
    owasp=("ASI07",),
    cwe=(20,),
)
def check(graph: Graph) -> Iterator[Finding]:
    for send in handoffs(graph, lambda send: send.unvalidated):
        open_schemas = causes(send.unvalidated)
        yield Finding(
            level=Level.ERROR,
            message=f"`{send.function}` hands off {names(send.unvalidated)} without validating the request against "
            "a closed schema. Text planted in a document can send the next agent anything.",
            at=send.at,
            label="the request is not validated",
            fix="Declare each field and set `additionalProperties` to false at every level of the schema."
            if open_schemas
            else "Validate the request with jsonschema, pydantic or Zod, and stop when that fails.",
            identity=(send.function,),
            related=open_schemas,
            flow=send.unvalidated[0].flow,
            agents=send.senders,
            confidence=confidence(send.unvalidated),
        )
