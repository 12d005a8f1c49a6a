from collections.abc import Iterator

from agentlint.api import Finding, Graph, Level, rule


@rule(
    "inherits-all-tools",
    "An agent lists no tools, and so gets every one",
    level=Level.NOTE,
    owasp=("ASI03",),
    cwe=(250, 1188),
)
def check(graph: Graph) -> Iterator[Finding]:
    for agent in graph.agents.values():
        if agent.inherits_all and not agent.conversation:
            yield Finding(
                level=Level.NOTE,
                message=f"`{agent.name}` inherits every tool that is not denied. "
                "Instructions hidden in what it reads can use them all, with any MCP server that the user has.",
                at=agent.at,
                label="no list of tools limits it",
                fix="List the tools it needs under `tools`.",
                identity=(agent.name,),
                agents=(agent.id,),
            )
