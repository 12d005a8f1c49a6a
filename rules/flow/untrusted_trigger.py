from collections.abc import Iterator

from agentlint.api import Annotation, Confidence, Finding, Graph, Level, rule
from agentlint.graph.ci import Exposure, HarmKind, exposures
from agentlint.model.ci import Audience

from ._ci import finding

_WHO = {
    Audience.ANYONE: "Anyone can",
    Audience.APPS: "Any GitHub App, which anyone can create, can",
    Audience.UNKNOWN: "Outsiders may be able to",
}
_UNSETTLED = "Assumed that outsiders get past a gate that is only settled at run time. One in an `if:` would settle it."


@rule(
    "untrusted-trigger",
    "Outsiders can start an agent in CI that can do harm",
    level=Level.ERROR,
    owasp=("ASI01", "ASI03"),
    cwe=(1427, 862),
)
def check(graph: Graph) -> Iterator[Finding]:
    return (_finding(exposure) for exposure in exposures(graph) if exposure.open_to_outsiders)


def _finding(exposure: Exposure) -> Finding:
    agent, run, trigger, (harm, *_) = exposure
    start = [Annotation(trigger.at, "outsiders fire this event")]
    if trigger.doubt_at:
        start.append(Annotation(trigger.doubt_at, "decides at run time whether they get further"))
    if trigger.lifted_at:
        start.append(Annotation(trigger.lifted_at, "lifts the check for write access"))
    level = Level.ERROR if harm.certain and not (trigger.doubt_at or run.needs_trust) else Level.WARNING
    if harm.kind is HarmKind.SEND and harm.grant.server and harm.grant.assumed:
        level = Level.NOTE  # Nothing is known of the tool.
    if trigger.asks_about_access:
        level = Level.NOTE
    opening = f"{_WHO[trigger.audience]} start `{agent.name}` through `{trigger.event}`."
    found = finding(exposure, harm, level, opening, start)
    gate = "restore the check for write access" if trigger.lifted_at else "test `author_association` in the job's `if:`"
    remarks = {
        run.environment_at: "is no gate unless it requires reviewers, which the files do not show",
        run.ignored_at: "does not restrict it",
    }
    return found._replace(
        fix=f"{found.fix} Or {gate}.",
        related=found.related + tuple(Annotation(at, label) for at, label in remarks.items() if at and at != found.at),
        confidence=Confidence.LOW if trigger.doubt_at else found.confidence,
        assumptions=found.assumptions + ((_UNSETTLED,) if trigger.doubt_at else ()),
        cause=f"the gate at {trigger.doubt_at}" if trigger.asks_about_access else found.cause,
    )
