from collections.abc import Iterator

from agentlint.api import Capability, Confidence, Finding, Graph, Level, rule
from agentlint.graph.reach import best
from agentlint.model.code import Crossing, Framing, Send

from ._shared import causes, confidence, distinct, names

_FRAME = "put it, escaped, in a block that says it is data: `<untrusted-data>…</untrusted-data>`."


@rule(
    "handoff-free-text",
    "Free text from one agent becomes the next one's prompt",
    level=Level.ERROR,
    owasp=("ASI01", "ASI07"),
    cwe=(1427,),
)
def check(graph: Graph) -> Iterator[Finding]:
    findings = [finding for send in graph.facts(Send) if (finding := _judge(graph, send))]
    yield from distinct(sorted(findings, key=lambda finding: -finding.level), lambda finding: finding.at)


def _judge(graph: Graph, send: Send) -> Finding | None:
    exposed = [each for each in send.free_text if each.framing is not Framing.CLOSABLE and not each.unread]
    if exposed and send.handoff:
        blocked = all(each.framing is Framing.UNLABELLED for each in exposed)
        return _finding(
            send,
            exposed,
            Level.ERROR,
            f"makes free text from {names(exposed, 'a reply')} the next agent's prompt, "
            + ("in a block that does not say it is data" if blocked else "outside any data block")
            + ". Text planted in a document becomes that agent's instructions.",
            f"Allow no spaces in the field's pattern, or keep it out of the template, or {_FRAME}"
            if causes(exposed)
            else f"Build the prompt from a template and typed fields. If the text must cross, {_FRAME}",
        )
    if exposed:
        harmful = _escalates(graph, send)
        gain = "Text planted in what the first reads can make the second write or send unattended."
        text = (
            f"pastes one agent's output into another's prompt. {gain if harmful else 'Instructions in it carry over.'}"
        )
        return _finding(
            send, exposed, Level.ERROR if harmful else Level.NOTE, text, f"Before it is passed on, {_FRAME}"
        )
    if unread := [each for each in send.free_text if each.unread and each.framing is not Framing.CLOSABLE]:
        text = f"puts {names(unread)} in the next agent's prompt, under a schema that may admit a sentence."
        found = _finding(send, unread, Level.NOTE, text, "Check that the schema allows no spaces in it.")
        return found._replace(confidence=Confidence.LOW)
    if send.free_text:
        text = f"puts {names(send.free_text)} in a data block that it can close, and go on as instructions."
        return _finding(send, list(send.free_text), Level.NOTE, text, "Escape it first, with `html.escape`.")
    return None


def _escalates(graph: Graph, send: Send) -> bool:
    senders, receivers = (
        [graph.agents[each] for each in ids if each in graph.agents] for ids in (send.senders, send.receivers)
    )
    acting = [grant for agent in receivers if agent not in senders for grant in agent.grants if grant.unattended]
    return any(best(agent.grants, Capability.INGEST, guess=False) for agent in senders) and any(
        best(acting, each, guess=False) for each in (Capability.WRITE, Capability.EGRESS)
    )


def _finding(send: Send, crossings: list[Crossing], level: Level, text: str, fix: str) -> Finding:
    return Finding(
        level=level,
        message=f"`{send.function}` {text}",
        at=send.at,
        label="free text reaches this prompt",
        fix=fix,
        identity=(send.function,),
        related=causes(crossings),
        flow=crossings[0].flow,
        agents=(*send.receivers, *send.senders),
        confidence=confidence(crossings),
    )
