from collections.abc import Iterator

from agentlint.api import Agent, Annotation, Capability, EdgeKind, Finding, Graph, Level, rule
from agentlint.model.agents import StockAgent


@rule(
    "delegation-escalation",
    "An agent without write or shell can delegate to any agent, including one that has them",
    level=Level.WARNING,
    owasp=("ASI03",),
    cwe=(269, 441),
)
def check(graph: Graph) -> Iterator[Finding]:
    stock = {each.scope.hub: each.name for each in graph.facts(StockAgent)}
    writers: dict[str, Agent] = {}
    for agent in graph.agents.values():
        if not agent.main_thread and not _is_restricted(agent):
            writers.setdefault(agent.scope.hub, agent)
    for edge in graph.edges:
        caller, writer = graph.agents.get(edge.source), writers.get(edge.target)
        if edge.kind is not EdgeKind.DELEGATES or caller is None or caller.conversation or not _is_restricted(caller):
            continue
        if writer is None and edge.target not in stock:
            continue
        target = f"`{writer.name}`, which can write" if writer else f"`{stock[edge.target]}`, which holds every tool"
        yield Finding(
            level=Level.WARNING,
            message=f"`{caller.name}` is kept from writing, but can delegate to any agent. "
            f"Instructions hidden in what it reads can hand the work to {target}.",
            at=edge.at,
            label="can start any agent",
            fix=f"Take delegation away from `{caller.name}`, and let its caller start the other agents. "
            "That only lowers the risk, since its reply can still ask the caller for the same.",
            identity=(caller.name,),
            related=(Annotation(writer.holding(Capability.WRITE)[0].at, f"`{writer.name}` writes"),) if writer else (),
            agents=(caller.id, writer.id) if writer else (caller.id,),
        )


def _is_restricted(agent: Agent) -> bool:
    """It cannot write; or write and shell were denied by name, whatever else it still holds."""
    return {Capability.WRITE, Capability.EXEC} <= agent.denied or not agent.holding(Capability.WRITE)
