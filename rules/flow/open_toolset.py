from collections.abc import Iterator

from agentlint.api import Finding, Graph, Level, rule
from agentlint.model.wording import listing

from ._grants import is_open, one_a_place, resting_on


@rule(
    "open-toolset",
    "A whole MCP server is granted, including tools it adds later",
    level=Level.WARNING,
    owasp=("ASI02", "ASI04"),
    cwe=(272,),
)
def check(graph: Graph) -> Iterator[Finding]:
    return one_a_place(_findings(graph))


def _findings(graph: Graph) -> Iterator[Finding]:
    for agent in (each for each in graph.agents.values() if each.id not in graph.ci_runs and not each.conversation):
        whole = sorted((grant for grant in agent.grants if grant.whole_server), key=lambda grant: grant.unattended)
        servers = {grant.server: grant for grant in whole}
        for server, grant in servers.items():
            # One token can grant several servers. The first one's finding stands for the rest, so it names them.
            beside = [name for name, each in servers.items() if each.at == grant.at and is_open(each)]
            what = "every MCP server" if server == "*" else f"the MCP server `{server}`"
            if len(beside) > 1 and beside[0] == server:
                what = f"the MCP servers {listing(map(str, beside))}"
            gate = " and runs it with nobody asked" if grant.unattended else ""
            finding = Finding(
                level=Level.WARNING if is_open(grant) else Level.NOTE,
                message=f"`{agent.name}` holds every tool of {what}. "
                f"When a release adds a tool that writes or sends, the agent gains it unseen{gate}.",
                at=grant.at,
                label="the whole server",
                fix="Grant the tools it needs by name.",
                identity=(agent.name, server or ""),
                agents=(agent.id,),
                cause=f"server at {grant.filtered_at}" if grant.filtered_at and is_open(grant) else "",
            )
            yield resting_on(finding, grant._replace(assumed=None))
