import re
from collections.abc import Iterator

from agentlint.api import Finding, Graph, Level, rule
from agentlint.knowledge.hosts import is_loopback
from agentlint.model.servers import Endpoint
from agentlint.model.wording import capitalised

_SECURE = {"http": "https", "ws": "wss", "git": "https"}


@rule(
    "insecure-transport",
    "A server or hook is reached over plain HTTP",
    level=Level.WARNING,
    owasp=("ASI07", "ASI04"),
    cwe=(319,),
)
def check(graph: Graph) -> Iterator[Finding]:
    for endpoint in graph.facts(Endpoint):
        url = re.match(r"\s*(http|ws|git)://(?:[^/?#\\]*@)?([^/?#\\]+)", graph.mask(endpoint.url.text), re.IGNORECASE)
        # A host that starts with a variable may be anything.
        if url and not url[2].startswith(("$", "{", "<")) and not is_loopback(url[2]):
            yield Finding(
                level=Level.WARNING,
                message=f"{capitalised(endpoint.owner)} is reached at `{url[2]}` without TLS, so anyone on the network "
                "can read what is sent and rewrite the reply.",
                at=endpoint.url.at,
                label="not encrypted",
                fix=f"Use `{_SECURE[url[1].lower()]}://`.",
                identity=(endpoint.owner,),
                reviewed=(endpoint.url.text,),
            )
