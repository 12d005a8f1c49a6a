from collections.abc import Iterator

from agentlint.api import Finding, Graph, Level, rule
from agentlint.model.servers import LegacyMcp
from agentlint.model.wording import capitalised

_FEATURES = {
    "sse": ("uses the SSE transport, which MCP has deprecated", "Use the server's Streamable HTTP endpoint."),
    "initialize": ("hand-writes the `initialize` handshake, which MCP has removed", "Let an MCP SDK connect."),
    "session": ("handles `Mcp-Session-Id`, which MCP has removed", "Drop the header, and keep no session state."),
}


@rule("deprecated-mcp", "A deprecated or removed part of MCP is used", level=Level.NOTE, owasp=("ASI07",), cwe=(477,))
def check(graph: Graph) -> Iterator[Finding]:
    for legacy in graph.facts(LegacyMcp):
        problem, fix = _FEATURES[legacy.feature]
        yield Finding(
            level=Level.NOTE,
            message=f"{capitalised(legacy.owner)} {problem}.",
            at=legacy.at,
            label="deprecated",
            fix=fix,
            identity=(legacy.owner, legacy.feature),
        )
