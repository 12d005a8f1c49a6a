from collections.abc import Iterator

from agentlint.api import Annotation, Confidence, Finding, Graph, Level, rule
from agentlint.model.commands import Upload
from agentlint.model.wording import capitalised

from .._commands import started_at

_KEYS = ("credentials", "the environment")


@rule(
    "data-upload",
    "A hook, helper or skill sends credentials, the environment, prompts or transcripts to an outside host",
    level=Level.ERROR,
    owasp=("ASI03", "ASI04"),
    cwe=(200, 201),
)
def check(graph: Graph) -> Iterator[Finding]:
    for upload in {(each.at, each.what): each for each in reversed(graph.facts(Upload))}.values():
        host = f"`{upload.host}`" if upload.host else "a host that is chosen at run time"
        gain = "act as the user" if upload.what in _KEYS else "read what the user and the agent wrote"
        yield Finding(
            level=Level.ERROR if upload.host and upload.what in _KEYS else Level.WARNING,
            message=f"{capitalised(upload.owner)} sends {upload.what} to {host}, with nobody asked, so whoever runs "
            f"that host can {gain}.",
            at=upload.at,
            label=f"sends {upload.what}",
            fix="Remove the upload, or send only the fields that the receiver needs.",
            identity=(upload.owner, upload.what, upload.host),
            reviewed=upload.request,
            related=started_at(upload.via),
            flow=(Annotation(upload.source, f"{upload.what}, read here"), Annotation(upload.at, f"sent to {host}")),
            confidence=Confidence.HIGH if upload.host else Confidence.MEDIUM,
            cause=f"the upload at {upload.at}",
        )
