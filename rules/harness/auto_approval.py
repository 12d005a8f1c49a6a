from collections.abc import Iterator

from agentlint.api import Finding, Graph, Level, rule
from agentlint.model.code import AutoApproval

from ._shared import distinct


@rule(
    "auto-approval",
    "Code answers every permission request with allow",
    level=Level.ERROR,
    owasp=("ASI09", "ASI02"),
    cwe=(862,),
)
def check(graph: Graph) -> Iterator[Finding]:
    for approval in distinct(graph.facts(AutoApproval), lambda each: each.at):
        whose = f" of `{graph.name(approval.agents[0])}`" if approval.agents else ""
        yield Finding(
            level=Level.ERROR,
            message=f"`{approval.approver}` allows every permission request{whose}. "
            "Tools that look gated run unattended for whoever takes over the agent.",
            at=approval.at,
            label="always allows",
            fix="Ask a person, or allow only listed tools and deny the rest.",
            identity=(approval.approver,),
            agents=approval.agents,
        )
