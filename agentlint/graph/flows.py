"""Routes on which untrusted input reaches private data, and then a way out.

The search runs once over two copies of the graph: in the first, text carries the attacker's instructions; in the
second it carries private data as well. An agent that reads leads from the first copy to the second.
"""

from collections import defaultdict
from collections.abc import Iterator
from enum import IntEnum
from functools import cache
from heapq import heappop, heappush
from itertools import count
from typing import NamedTuple

from agentlint.graph.capability import Graph
from agentlint.graph.reach import best, is_open_source, is_routine, surest, with_each_list
from agentlint.model.agents import Agent, Edge, EdgeKind, Guard
from agentlint.model.grants import Capability, Grant

_MAX_HOPS_KEPT = 40
_START = ("", False)
_State = tuple[str, bool]


class Barrier(IntEnum):
    """The strongest thing in the attacker's way. As a cost, each outweighs any number of lesser ones."""

    NONE = 0
    LEAKY_SCHEMA = 10**9
    PERSON = 10**15


class Hop(NamedTuple):
    """Text passing between two nodes. On a reply it runs against its edge."""

    sender: str
    receiver: str
    edge: Edge
    barrier: Barrier

    @property
    def is_reply(self) -> bool:
        return self.sender != self.edge.source


class Use(NamedTuple):
    """An agent using a grant."""

    agent: Agent
    grant: Grant
    capability: Capability

    @property
    def named(self) -> bool:
        return self.grant.names(self.capability)


class Leak(NamedTuple):
    ingest: Use
    read: Use
    egress: Use
    route: tuple[Use | Hop, ...]
    """Every step in order. A very long route keeps its uses and its last hops."""
    barrier: Barrier

    @property
    def named(self) -> bool:
        return self.ingest.named and self.read.named and self.egress.named

    @property
    def guessed(self) -> bool:
        uses = (self.ingest, self.read, self.egress)
        lists = [use.grant.lists for use in uses if use.grant.lists and self.alone]
        apart = bool(lists) and not frozenset.intersection(*lists)
        return apart or any(use.capability in use.grant.guessed for use in uses)

    @property
    def alone(self) -> bool:
        return len(self.route) == 3

    @property
    def nodes(self) -> tuple[str, ...]:
        """For each step, the id of the node that it ends at."""
        return tuple(step.agent.id if isinstance(step, Use) else step.receiver for step in self.route)


def leaks(graph: Graph) -> Iterator[Leak]:
    """The easiest leak through each agent that has egress. Guesses count only where there is none without them.

    Conversations only pass text on here: `graph.conversations` has the leaks that end in them.
    """
    searches = cache(lambda guess: _Search(graph, guess=guess))
    connected = {node for edge in graph.edges for node in (edge.source, edge.target)}
    has_guesses = any(grant.guessed for agent in graph.agents.values() for grant in agent.grants)

    def through(agent: Agent, guess: bool) -> Leak | None:
        egress = _use(agent, Capability.EGRESS, guess)
        if egress is None or agent.conversation or agent.id in graph.ci_runs:
            return None
        gate = Barrier.NONE if egress.grant.unattended else Barrier.PERSON
        ingest, read = _use(agent, Capability.INGEST, guess), _use(agent, Capability.READ, guess)
        if ingest and read:
            if gate is Barrier.NONE:
                ingest, read = (
                    each._replace(grant=surest(agent.grants, each.capability, guess=guess) or each.grant)
                    for each in (ingest, read)
                )
                gate = Barrier.PERSON if is_routine(agent, egress.grant) else gate
            return Leak(ingest, read, egress, (ingest, read, egress), gate)
        return searches(guess).leak(egress, gate) if agent.id in connected else None

    for agent in graph.agents.values():
        found = (through(a, False) or (through(a, True) if has_guesses else None) for a in with_each_list(agent))
        if leak := min(filter(None, found), key=lambda each: (each.guessed, each.barrier), default=None):
            yield leak


def sheltered(graph: Graph) -> set[str]:
    """The members of pipelines that untrusted text cannot reach unhindered. Any other agent may be handed anything."""
    members = {node for pipeline in graph.pipelines for node in (pipeline.orchestrator, *pipeline.leaves)}
    if not members:
        return members
    costs = _Search(graph, guess=True).cost
    return members - {node for (node, _), cost in costs.items() if cost < Barrier.LEAKY_SCHEMA}


def _use(agent: Agent, capability: Capability, guess: bool) -> Use | None:
    unattended = [grant for grant in agent.grants if grant.unattended] if capability is Capability.EGRESS else []
    grant = surest(unattended, capability, guess=guess) or best(agent.grants, capability, guess=guess)
    return Use(agent, grant, capability) if grant else None


def hops(graph: Graph, edge: Edge) -> Iterator[Hop]:
    """The ways in which text passes along an edge."""
    asked = Barrier.PERSON if Guard.PERSON in edge.guards else Barrier.NONE
    replier = graph.agents.get(edge.target)
    if edge.kind is not EdgeKind.DEPENDS:
        yield Hop(edge.source, edge.target, edge, asked)
    if edge.kind not in (EdgeKind.DELEGATES, EdgeKind.DEPENDS):
        return
    if replier is None or replier.schema is None:
        yield Hop(edge.target, edge.source, edge, asked if edge.kind is EdgeKind.DEPENDS else Barrier.NONE)
    elif replier.schema.free_text or not graph.schema_enforced(replier):
        yield Hop(edge.target, edge.source, edge, Barrier.LEAKY_SCHEMA)


class _Search:
    def __init__(self, graph: Graph, *, guess: bool) -> None:
        self._links: defaultdict[_State, dict[_State, tuple[int, Use | Hop]]] = defaultdict(dict)
        for agent in graph.agents.values():
            if agent.conversation:
                self._link_conversation(agent)
                continue
            if ingest := _use(agent, Capability.INGEST, guess):
                self._link(_START, (agent.id, False), ingest, 1 if ingest.named else 10**4)
            if read := _use(agent, Capability.READ, guess):
                self._link((agent.id, False), (agent.id, True), read, 1 if read.named else 10**4)
        for edge in graph.edges:
            for hop in hops(graph, edge):
                for loaded in (False, True):
                    self._link((hop.sender, loaded), (hop.receiver, loaded), hop, 1 + hop.barrier)
        self.cost: dict[_State, int] = {}
        self.before: dict[_State, tuple[_State, Use | Hop]] = {}
        self.uses: dict[_State, tuple[Use, ...]] = {}
        self._find_cheapest()

    def _find_cheapest(self) -> None:
        """Dijkstra's search. Of ways that cost the same, the first that is found wins."""
        order = count()
        pending = [(0, next(order), _START, _START)]
        while pending:
            cost, _, previous, state = heappop(pending)
            if state in self.cost:
                continue
            self.cost[state], self.uses[state] = cost, self.uses.get(previous, ())
            if state != _START:
                self.before[state] = previous, (step := self._links[previous][state][1])
                self.uses[state] += (step,) if isinstance(step, Use) else ()
            for target, (more, _) in self._links[state].items():
                heappush(pending, (cost + more, next(order), state, target))

    def leak(self, egress: Use, gate: Barrier) -> Leak | None:
        state = (egress.agent.id, True)
        if state not in self.cost:
            return None
        ingest, read = self.uses[state]
        barrier = max(gate, *(each for each in Barrier if each <= self.cost[state]))
        route: list[Use | Hop] = [egress]
        while state != _START and len(route) < _MAX_HOPS_KEPT:
            state, step = self.before[state]
            route.append(step)
        return Leak(ingest, read, egress, (*self.uses[state], *reversed(route)), barrier)

    def _link_conversation(self, agent: Agent) -> None:
        """Every conversation can fetch pages and run commands by asking, so only what it does unasked counts."""
        unasked = [grant for grant in agent.grants if grant.unattended]
        if ingest := best(filter(is_open_source, unasked), Capability.INGEST):
            self._link(_START, (agent.id, False), Use(agent, ingest, Capability.INGEST), 10**4)
        if read := best(unasked, Capability.READ):
            self._link((agent.id, False), (agent.id, True), Use(agent, read, Capability.READ), 10**4)

    def _link(self, source: _State, target: _State, step: Use | Hop, cost: int) -> None:
        if target not in self._links[source] or cost < self._links[source][target][0]:
            self._links[source][target] = cost, step
