from collections.abc import Iterator

from agentlint.api import Finding, Graph, Level, rule
from agentlint.model.environments import Environment


@rule(
    "unrestricted-egress", "A sandbox has no network limit", level=Level.WARNING, owasp=("ASI02", "ASI05"), cwe=(923,)
)
def check(graph: Graph) -> Iterator[Finding]:
    for environment in graph.facts(Environment):
        if environment.hosts is None and not environment.self_hosted:
            yield Finding(
                level=Level.WARNING,
                message=f"Environment `{environment.name}` has no network limit, so injected text can send "
                "anything in the sandbox to any host.",
                at=environment.at,
                label="open network",
                fix="Limit the network to the hosts that the work needs.",
                identity=(environment.name,),
            )
