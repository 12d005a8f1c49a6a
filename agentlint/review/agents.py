"""How agents, and the edges between them, changed."""

from collections.abc import Callable, Hashable, Iterator
from posixpath import basename
from typing import NamedTuple

from agentlint.graph.capability import Graph
from agentlint.model.agents import Agent, Edge, EdgeKind, Guard, ScopeKind
from agentlint.model.files import LoadStatus
from agentlint.review.changes import Change, Effect, Kind, listed
from agentlint.review.grants import grant_changes, held, holdings, signature
from agentlint.review.pairing import pair
from agentlint.review.sides import standing, status

_ANY_AGENT = ""


class _Link(NamedTuple):
    """An edge, by the new side's ids."""

    kind: EdgeKind
    source: str
    target: str


class Cast:
    """Who is who on the two sides, whatever was moved or renamed."""

    def __init__(self, old: Graph, new: Graph) -> None:
        self.old, self.new = old, new
        before, after = (_loaded(graph) for graph in (old, new))
        standings = before | after

        def alike(key: Callable[[Agent], Hashable]) -> Callable[[Agent], Hashable]:
            return lambda agent: (found := key(agent)) and (standings[agent], found)

        self.agents = pair(
            before,
            after,
            lambda agent: (agent.id, agent.name, agent.scope),
            alike(lambda agent: (agent.platform, agent.name, agent.scope.name, signature(agent))),
            alike(lambda agent: (agent.platform, agent.name, agent.scope.name)),
            alike(lambda agent: (agent.platform, agent.name, _prompt(agent), signature(agent))),
            alike(lambda agent: (agent.platform, _prompt(agent), signature(agent)) if _prompt(agent) else None),
            lambda agent: agent.id,
            alike(lambda agent: (agent.scope.name, signature(agent)) if agent.conversation else None),
            alike(lambda agent: (agent.platform, agent.name, basename(agent.at.path))),
            lambda agent: (agent.at.path, signature(agent)),
        )
        steps = pair(old.steps.values(), new.steps.values(), lambda step: step.id, lambda step: step.name)
        self._ids = {before.id: after.id for before, after in self.agents.pairs}
        self._ids |= {before.id: after.id for before, after in steps.pairs}

    def now(self, old_id: str) -> str:
        """The id on the new side. Something that is gone gets one that no other node has."""
        return self._ids.get(old_id, f"removed:{old_id}")


def _loaded(graph: Graph) -> dict[Agent, tuple[object, ...]]:
    agents = (each for each in graph.agents.values() if status(graph, each.at.path) is not LoadStatus.UNREFERENCED)
    return {agent: standing(graph, agent.scope, agent.at.path) for agent in agents}


def agent_changes(cast: Cast) -> Iterator[Change]:
    for agent in filter(_is_news, cast.agents.added):
        effect = Effect.GREW if held(agent.grants) else Effect.NEUTRAL
        yield _whole(agent, agent.id, effect, f"is new, and can {holdings(agent)}")
    for agent in filter(_is_news, cast.agents.removed):
        effect = Effect.SHRANK if held(agent.grants) else Effect.NEUTRAL
        yield _whole(agent, cast.now(agent.id), effect, f"is gone, and could {holdings(agent)}")
    for old, new in cast.agents.pairs:
        yield from grant_changes(old, new)
        yield from _schema_changes(cast, old, new)
        if new.scope.kind is ScopeKind.PROGRAM and _prompt(old) != _prompt(new):
            yield Change(Effect.NEUTRAL, Kind.PROMPT, new.name, "has another prompt", new.at, (new.id,))
    yield from _edge_changes(cast)


def _is_news(agent: Agent) -> bool:
    """A conversation is there without any config, so only what config approves for it counts."""
    return not agent.conversation or any(grant.approval for grant in agent.grants)


def _prompt(agent: Agent) -> str:
    return " ".join(word for prompt in agent.prompts for word in prompt.text.split())


def _whole(agent: Agent, id: str, effect: Effect, message: str) -> Change:
    tools = tuple(dict.fromkeys(grant.tool for grant in agent.grants))
    return Change(effect, Kind.AGENT, agent.name, message, agent.at, (id,), held(agent.grants), tools)


def _schema_changes(cast: Cast, old: Agent, new: Agent) -> Iterator[Change]:
    def change(effect: Effect, message: str) -> Change:
        return Change(effect, Kind.GATE, new.name, message, (new.schema or new).at, (new.id,))

    if old.schema and not new.schema:
        yield change(Effect.GREW, "no longer has a reply schema")
    elif new.schema and not old.schema:
        yield change(Effect.SHRANK, "now has a reply schema")
    elif old.schema and new.schema:
        was, now = _openings(old), _openings(new)
        if wider := [name for name, width in now.items() if width > was.get(name, 0)]:
            yield change(Effect.GREW, f"has a reply schema that admits more free text, in {listed(wider)}")
        if narrower := [name for name, width in was.items() if width > now.get(name, 0)]:
            yield change(Effect.SHRANK, f"has a reply schema that admits less free text, in {listed(narrower)}")
        if (enforced := cast.new.schema_enforced(new)) != cast.old.schema_enforced(old):
            when, effect = ("now", Effect.SHRANK) if enforced else ("no longer", Effect.GREW)
            yield change(effect, f"has a reply schema that is {when} enforced")


def _openings(agent: Agent) -> dict[str, int]:
    """The fields of the reply that hold a sentence (1) or anything at all (2)."""
    kinds = (agent.schema.free_text, agent.schema.loose) if agent.schema else ()
    return {field.name or "the reply": width for width, fields in enumerate(kinds, 1) for field in fields}


def _links(graph: Graph, ids: dict[str, str]) -> dict[_Link, Edge]:
    """The edges that were written down. Those at a pipeline's files, and from a hub, only repeat the grants."""
    links: dict[_Link, Edge] = {}
    for edge in graph.edges:
        to_hub = edge.target in graph.hubs
        if edge.source in graph.agents and graph.agents[edge.source].conversation:
            continue  # It can start whatever exists, so these follow from other changes.
        if edge.source in ids and (edge.target in ids or (to_hub and edge.kind is not EdgeKind.SHARES_FILES)):
            link = _Link(edge.kind, ids[edge.source], _ANY_AGENT if to_hub else ids[edge.target])
            guards = edge.guards & links.get(link, edge).guards
            links[link] = edge._replace(guards=guards - {Guard.SCHEMA})  # Reported at the agent that replies.
    return links


def _edge_changes(cast: Cast) -> Iterator[Change]:
    were, are = ([*(agent.id for agent in _loaded(graph)), *graph.steps] for graph in (cast.old, cast.new))
    old = _links(cast.old, {node: cast.now(node) for node in were})
    new = _links(cast.new, {node: node for node in are})
    present = cast.new.agents | cast.new.steps

    def change(effect: Effect, graph: Graph, link: _Link, edge: Edge, wording: str) -> Change:
        target = f"`{graph.name(edge.target)}`" if link.target else "any agent"
        message = wording.replace("EDGE", f"{edge.kind.replace('-', ' ')} {target}")
        at = edge.at if graph is cast.new else present[link.source].at
        return Change(effect, Kind.EDGE, graph.name(edge.source), message, at, tuple(filter(None, link[1:])))

    for link, edge in new.items():
        before = old.get(link) or old.get(link._replace(target=_ANY_AGENT))
        if before is None:
            yield change(Effect.GREW, cast.new, link, edge, "now EDGE")
        elif lost := before.guards - edge.guards:
            yield change(Effect.GREW, cast.new, link, edge, f"EDGE without the {listed(sorted(lost))} gate")
        elif gained := edge.guards - before.guards:
            yield change(Effect.SHRANK, cast.new, link, edge, f"EDGE through a new {listed(sorted(gained))} gate")
    for link, edge in old.items():
        if link not in new and link._replace(target=_ANY_AGENT) not in new and link.source in present:
            yield change(Effect.SHRANK, cast.old, link, edge, "no longer EDGE")
