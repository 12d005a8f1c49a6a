"""How the circumstances of agents in CI changed: who starts them, and which secrets and tokens they hold."""

from collections.abc import Iterable, Iterator

from agentlint.graph.capability import Graph
from agentlint.model.agents import Agent
from agentlint.model.ci import Audience, CiRun, ReplyAsCode
from agentlint.review.changes import Change, Effect, Kind
from agentlint.syntax.source import Span

_AUDIENCES = {
    Audience.UNKNOWN: "whoever gets past a script",
    Audience.APPS: "any GitHub App",
    Audience.ANYONE: "anyone",
}

_Traits = dict[tuple[Kind, str], tuple[Span, bool]]
"""Predicates that are true of an agent, each with its place, and whether it is worth saying or only implied."""


def ci_changes(old: Graph, new: Graph, pairs: Iterable[tuple[Agent, Agent]]) -> Iterator[Change]:
    """`pairs` are the agents that are on both sides. Their tools are compared with everyone else's."""
    for before, after in pairs:
        if before.id in old.ci_runs and after.id in new.ci_runs:
            was, now = _traits(old, old.ci_runs[before.id]), _traits(new, new.ci_runs[after.id])
            for (kind, trait), (at, stated) in now.items():
                if stated and (kind, trait) not in was:
                    yield Change(Effect.GREW, kind, after.name, f"now {trait}", at, (after.id,))
            for (kind, trait), (_, stated) in was.items():
                if stated and (kind, trait) not in now:
                    yield Change(Effect.SHRANK, kind, after.name, f"no longer {trait}", after.at, (after.id,))


def _traits(graph: Graph, run: CiRun) -> _Traits:
    traits: _Traits = {}
    for trigger in run.triggers:
        traits[Kind.GATE, f"runs on `{trigger.event}`"] = trigger.at, trigger.audience is Audience.WRITERS
        for audience, who in _AUDIENCES.items():
            if audience <= trigger.audience:
                at = trigger.lifted_at or trigger.at
                traits[Kind.GATE, f"runs on `{trigger.event}` for {who}"] = at, audience is trigger.audience
    for credential in run.credentials:
        traits[Kind.CAPABILITY, f"holds the secret `{credential.name}`"] = credential.at, True
    for token in run.tokens:
        for scope in ["whatever the repository's default allows"] if token.writes is None else sorted(token.writes):
            written = scope if token.writes is None else f"`{scope}`"
            traits[Kind.CAPABILITY, f"holds a token that writes {written}"] = token.at, True
    replies = (each.at for each in graph.facts(ReplyAsCode) if each.agent == run.agent)
    places = {
        "reads outsiders' text": run.outside_text,
        "works on a fork's code": run.foreign_code_at,
        "has its reply posted": run.published_at,
        "has its reply run as code": next(replies, None),
    }
    return traits | {(Kind.CAPABILITY, trait): (at, True) for trait, at in places.items() if at}
