from collections.abc import Iterator
from hashlib import sha256

from agentlint.api import Finding, Graph, Level, rule
from agentlint.model.text import Secret


@rule("hardcoded-secret", "A credential is written into agent config", level=Level.ERROR, owasp=("ASI03",), cwe=(798,))
def check(graph: Graph) -> Iterator[Finding]:
    for secret in graph.facts(Secret):
        what = secret.name if " " in secret.name else f"credential for `{secret.name}`"
        effect = f". {secret.doubt}" if secret.doubt else ", so anyone who can read the repository can use it."
        finding = Finding(
            level=Level.NOTE if secret.doubt else Level.ERROR,
            message=f"A literal {what} is committed here{effect}",
            at=secret.at,
            label="a secret",
            fix="Revoke it, and read its replacement from an environment variable.",
            identity=(secret.name,),
            reviewed=(secret.value,),
            cause="" if secret.doubt else sha256(ascii(secret.value).encode()).hexdigest(),
            even_unloaded=True,
        )
        if (file := graph.sources.get(secret.at.path)) and file.private:
            message = f"A literal {what} is stored here, where any agent that can read your files can take it."
            fix = "Read it from an environment variable or a credential helper."
            finding = finding._replace(level=Level.NOTE, message=message, fix=fix, cause="")
        yield finding
