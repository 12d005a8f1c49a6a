from collections.abc import Iterator

from agentlint.api import Finding, Graph, Level, rule
from agentlint.model.permissions import Bypass
from agentlint.model.wording import capitalised

from .._commands import former_owner, once_a_place, started_at
from .._tables import Table

TABLE = Table(__file__)


@rule("permission-bypass", "Permission checks are switched off", level=Level.WARNING, owasp=("ASI03",), cwe=(862,))
def check(graph: Graph) -> Iterator[Finding]:
    for bypass in once_a_place(graph.facts(Bypass)):
        wording = TABLE.word(bypass.reason)
        gain = wording.extra.get("gain", "whatever injected text asks for runs with nobody asked")
        yield Finding(
            level=Level.WARNING if wording.level is None else wording.level,
            message=f"{capitalised(bypass.owner)} {wording.message}, so {gain}. "
            f"{wording.extra.get('caveat', '')}".rstrip(),
            at=bypass.at,
            label="no prompts",
            fix=wording.fix,
            identity=(bypass.owner, wording.was),
            former_identity=(former_owner(bypass.owner), wording.was),
            shares_former=bypass.reason.key == "command.bypass-flag",
            reviewed=(bypass.command,) if bypass.command else (),
            related=started_at(bypass.via),
        )
