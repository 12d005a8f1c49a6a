from collections.abc import Iterator

from agentlint.api import Finding, Graph, Level, rule

from ._shared import confidence, handoffs, names


@rule(
    "handoff-no-allowlist",
    "Model output picks the next agent, unchecked",
    level=Level.ERROR,
    owasp=("ASI07", "ASI01"),
    cwe=(20, 441),
)
def check(graph: Graph) -> Iterator[Finding]:
    for send in handoffs(graph, lambda send: send.unlisted):
        yield Finding(
            level=Level.ERROR,
            message=f"`{send.function}` lets {names(send.unlisted)} pick the next agent without checking it against "
            "a fixed set. Text planted in a document can steer any deployed agent.",
            at=send.at,
            label="the model chooses the target",
            fix="Test the target against a literal set of agents, and stop when it is not one of them.",
            identity=(send.function,),
            flow=send.unlisted[0].flow,
            agents=send.senders,
            confidence=confidence(send.unlisted),
        )
