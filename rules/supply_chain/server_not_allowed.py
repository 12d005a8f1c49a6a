import re
from collections.abc import Iterator
from fnmatch import fnmatchcase
from urllib.parse import unquote

from agentlint.api import Finding, Graph, Level, rule
from agentlint.model.servers import Server

_URL = r"([^:/?#]+)://(?:[^/?#\\]*@)?([^/?#\\]*)([^?#]*).*"
_DEFAULT_PORTS = {"https": ":443", "wss": ":443", "http": ":80", "ws": ":80"}


@rule(
    "server-not-allowed",
    "An MCP server is not on the allowed-mcp-servers list",
    level=Level.ERROR,
    owasp=("ASI04",),
    cwe=(829,),
)
def check(graph: Graph) -> Iterator[Finding]:
    patterns = graph.config.allowed_mcp_servers
    if patterns is None:
        return
    for server in graph.facts(Server):
        if server.address and not any(_admits(pattern, server) for pattern in patterns):
            yield Finding(
                level=Level.ERROR,
                message=f"Server `{server.name}` is not on `allowed-mcp-servers`, so agents take tools and "
                "instructions from a source that nobody has approved.",
                at=(server.url or server.command[0]).at,
                label="matches no entry",
                fix="Remove the server, or add its URL or command line to `allowed-mcp-servers`.",
                identity=(server.name,),
                reviewed=(server.address,),
            )


def _admits(pattern: str, server: Server) -> bool:
    wanted = _parts(pattern)
    if wanted is None:
        return pattern in ("*", server.name) or (not server.url and fnmatchcase(server.address, pattern))
    # Part by part, so that a `*` in the host cannot reach into the path.
    found = _parts(server.url.text) if server.url else None
    if found is None or ("$" in found[1] and "$" not in wanted[1]) or ".." in unquote(found[2]).split("/"):
        return False
    paths = (found[2], f"{found[2]}/")
    return all(map(fnmatchcase, found[:2], wanted[:2])) and any(fnmatchcase(each, wanted[2] or "*") for each in paths)


def _parts(url: str) -> tuple[str, str, str] | None:
    match = None if " " in url else re.fullmatch(_URL, url)
    if match is None:
        return None
    scheme = match[1].lower()
    return scheme, match[2].lower().removesuffix(_DEFAULT_PORTS.get(scheme, "")), match[3]
