from collections.abc import Iterator

from agentlint.api import Annotation, Finding, Graph, Level, rule
from agentlint.model.code import Send

from ._shared import distinct, handoffs

_UNLESS_KEPT = "Unless that output is kept, a forged request cannot be traced later."


@rule(
    "handoff-no-audit",
    "A handoff is accepted or rejected without a record",
    level=Level.WARNING,
    owasp=("ASI07", "ASI10"),
    cwe=(778,),
)
def check(graph: Graph) -> Iterator[Finding]:
    for send in handoffs(graph, lambda send: not send.recorded):
        displayed = send.displayed and all(gate.at in send.displayed_gates for gate in send.silent_gates)
        yield Finding(
            level=Level.NOTE if displayed else Level.WARNING,
            message=f"`{send.function}` shows a handoff only on the console. {_UNLESS_KEPT}"
            if displayed
            else f"`{send.function}` hands off without leaving a record. A forged handoff cannot be traced later.",
            at=send.at,
            label="nothing logs this handoff",
            fix="Log the target and the request, or append them to a file, for each handoff and each rejection.",
            identity=(send.function, "accepted"),
            related=send.silent_gates,
            agents=send.senders,
        )
    silent = [
        (send, gate) for send in graph.facts(Send) if send.handoff and send.recorded for gate in send.silent_gates
    ]
    for send, gate in distinct(silent, lambda pair: pair[1].at):
        displayed = gate.at in send.displayed_gates
        yield Finding(
            level=Level.NOTE if displayed else Level.WARNING,
            message=f"A gate on the handoff in `{send.function}` "
            + (
                f"shows what it rejects only on the console. {_UNLESS_KEPT}"
                if displayed
                else "rejects without leaving a record. An attacker can keep probing it unseen."
            ),
            at=gate.at,
            label=gate.label,
            fix="Log the rejection, or append it to a file.",
            identity=(send.function, "rejected"),
            related=(Annotation(send.at, "the handoff that it guards"),),
            agents=send.senders,
        )
