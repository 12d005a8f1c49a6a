import re
from collections.abc import Iterator

from agentlint.api import Finding, Graph, Level, rule
from agentlint.model.commands import Download
from agentlint.model.wording import capitalised

from .._commands import former_owner, once_a_place, started_at

_URL = r"""https?://[^\s"'\\]+"""


@rule(
    "remote-code",
    "A hook, helper or server downloads code and runs it",
    level=Level.ERROR,
    owasp=("ASI04", "ASI05"),
    cwe=(494,),
)
def check(graph: Graph) -> Iterator[Finding]:
    for download in once_a_place(graph.facts(Download)):
        fetcher = download.fetcher.removeprefix("builtins.")
        yield Finding(
            level=Level.ERROR,
            message=f"{capitalised(download.owner)} runs what `{fetcher}` downloads, so whoever controls that "
            "address runs code with the user's rights, unreviewed.",
            at=download.at,
            label=f"run by `{download.runner}`",
            fix="Commit the code, or save it to a file and check its hash before running it.",
            identity=(download.owner, download.fetcher, download.runner),
            former_identity=(former_owner(download.owner), download.fetcher, download.runner),
            reviewed=download.request or tuple(re.findall(_URL, graph.sources[download.at.path].source.text)),
            related=started_at(download.via),
        )
