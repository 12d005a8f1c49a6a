from collections.abc import Iterator

from agentlint.api import Finding, Graph, Level, rule
from agentlint.model.facts import IgnoredRestriction
from agentlint.model.hooks import AnalysedHook
from agentlint.model.permissions import Bypass

from .._tables import Table, identity
from ..flow._ci import agent_cause
from ._refusals import powerless

TABLE = Table(__file__)


@rule(
    "ineffective-restriction",
    "Something written to restrict an agent does not",
    level=Level.WARNING,
    owasp=("ASI03",),
    cwe=(693,),
)
def check(graph: Graph) -> Iterator[Finding]:
    hooks = graph.facts(AnalysedHook)
    # Repairing the matcher of a hook that approves calls would widen privilege, so that is left to a person.
    approving = {hook.matcher_at for hook, output in hooks if output.may_approve}
    bypasses = {each.at for each in graph.facts(Bypass)}
    for at, subject, reason, edits, cause in (
        *graph.facts(IgnoredRestriction),
        *(each for hook in hooks for each in powerless(*hook)),
    ):
        wording = TABLE.word(reason, subject=subject)
        yield Finding(
            level=Level.WARNING if wording.level is None else wording.level,
            message=wording.message,
            at=at,
            label="does not restrict",
            fix=wording.fix if edits else wording.extra.get("fix_by_hand", wording.fix),
            identity=(subject, *identity(reason)),
            former_identity=(subject, wording.was),
            edits=() if at in approving else edits,
            cause="" if cause is None else cause if cause in bypasses else agent_cause(cause),
        )
