from collections.abc import Iterator

from agentlint.api import Annotation, Confidence, Finding, Graph, Level, rule
from agentlint.model.code import Send

from ._shared import distinct

_MOST_SHOWN = 3


@rule(
    "handoff-no-router",
    "Prompts emit handoff requests that no code gates",
    level=Level.NOTE,
    owasp=("ASI07",),
    cwe=(20,),
)
def check(graph: Graph) -> Iterator[Finding]:
    asking = [
        (agent, prompt)
        for agent in graph.agents.values()
        for prompt in agent.prompts
        if "handoff_request" in prompt.text
    ]
    if not asking or any(send.handoff and not (send.unlisted and send.unvalidated) for send in graph.facts(Send)):
        return
    asking = list(distinct(asking, lambda pair: pair[0].id))
    (first, prompt), others = asking[0], asking[1:]
    who = f"`{first.name}` and {len(others)} more are" if others else f"`{first.name}` is"
    yield Finding(
        level=Level.NOTE,
        message=f"{who} told to emit `handoff_request`, and no code in this repository gates one. "
        "A document that is quoted in a reply can forge the same request.",
        at=prompt.at,
        label="asks for a handoff",
        fix="Wherever requests are routed, check the target, validate the request, use a template and keep a log.",
        identity=(),
        related=tuple(Annotation(each.at, f"so does `{agent.name}`") for agent, each in others[:_MOST_SHOWN]),
        agents=tuple(agent.id for agent, _ in asking),
        confidence=Confidence.MEDIUM,
    )
