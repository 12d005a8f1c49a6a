"""Trying advice on the graph: what is left of a leak once an agent loses tools, or its replies carry no text.

A change is laid over the graph, and the searches start at the changed agent and stop at their first answer. That keeps
one trial cheap however large the graph is.
"""

from collections import defaultdict, deque
from collections.abc import Callable, Iterator
from functools import cached_property
from typing import NamedTuple

from agentlint.graph.capability import Graph
from agentlint.graph.flows import Hop, hops
from agentlint.graph.reach import is_open_source
from agentlint.model.agents import Agent, EdgeKind
from agentlint.model.grants import NOTHING, Capabilities, Capability, Grant, ToolKind

_CONVERSATION = "the main conversation"
"""The node of a client's conversation that no config shapes, and that is therefore not in the graph."""
_SHARED = (EdgeKind.SHARES_FILES, EdgeKind.SHARES_MEMORY)
_Powers = Callable[[str], Capabilities]


class Sender(NamedTuple):
    """The agent through which a leak goes on."""

    name: str
    """As it stands in a sentence."""
    asks: bool


class Repair(NamedTuple):
    """Tools to take from an agent."""

    sends: list[Grant]
    remains: Sender | None
    """Set when taking `sends` away leaves a path from this agent to another's way out."""
    sources: list[Grant]
    """What closes that path when it goes too; empty when nothing does."""


class Trials:
    def __init__(self, graph: Graph) -> None:
        self.graph = graph
        self._onward: defaultdict[str, list[Hop]] = defaultdict(list)
        self._back: defaultdict[str, list[Hop]] = defaultdict(list)
        for hop in (hop for edge in graph.edges for hop in hops(graph, edge)):
            self._onward[hop.sender].append(hop)
            self._back[hop.receiver].append(hop)
        self._powers = {agent.id: _powers(agent, agent.grants) for agent in graph.agents.values()}

    def repair(self, agent: Agent) -> Repair:
        sends = agent.holding(Capability.EGRESS)
        remains = self.without(agent, sends)
        gone = {grant.tool for grant in sends}
        sources = [grant for grant in agent.holding(Capability.INGEST) if grant.tool not in gone]
        return Repair(sends, remains, sources if remains and not self.without(agent, sends + sources) else [])

    def without(self, agent: Agent, removed: list[Grant]) -> Sender | None:
        """Who can still send what the agent takes in or reads, once it has lost these tools."""
        gone = {grant.tool for grant in removed}
        kept = [grant for grant in agent.grants if grant.tool not in gone]
        held = _powers(agent, kept)
        local = _powers(agent, [grant for grant in kept if grant.kind in (ToolKind.FILE, ToolKind.SHELL)])

        def is_open(hop: Hop) -> bool:
            needs = {hop.sender: Capability.WRITE, hop.receiver: Capability.READ}.get(agent.id)
            return hop.edge.kind not in _SHARED or needs is None or needs in local

        def powers(node: str) -> Capabilities:
            return held if node == agent.id else self._powers.get(node, NOTHING)

        reads = Capability.READ in held
        if Capability.INGEST not in held and not (reads and self._is_fed(agent.id, True, is_open, powers)):
            return None
        for node, has_read in self._walk(agent.id, reads, is_open, powers, onward=True):
            if has_read and Capability.EGRESS in powers(node):
                sender = self.graph.agents[node]
                asks = not any(grant.unattended for grant in sender.holding(Capability.EGRESS))
                return Sender(_CONVERSATION if sender.conversation else f"`{sender.name}`", asks)
        return Sender(_CONVERSATION, asks=True) if agent.subagent and agent.id not in self._called else None

    def schema_closes(self, sender: Agent, replier: str) -> bool:
        """Whether the sender is left with nothing to leak once no text passes in the replies of `replier`."""
        reads = Capability.READ in self._powers[sender.id]
        return not self._is_fed(
            sender.id,
            reads,
            lambda hop: not (hop.is_reply and hop.sender == replier),
            lambda node: self._powers.get(node, NOTHING),
        )

    @cached_property
    def _called(self) -> set[str]:
        """The agents that a conversation in the graph starts."""
        agents = self.graph.agents
        return {edge.target for edge in self.graph.edges if edge.source in agents and agents[edge.source].conversation}

    def _is_fed(self, node: str, reads: bool, is_open: Callable[[Hop], bool], powers: _Powers) -> bool:
        """Whether outside text can get to the node, passing private data on the way or there."""
        upstream = self._walk(node, reads, is_open, powers, onward=False)
        return any(has_read and Capability.INGEST in powers(each) for each, has_read in upstream)

    def _walk(
        self, start: str, reads: bool, is_open: Callable[[Hop], bool], powers: _Powers, *, onward: bool
    ) -> Iterator[tuple[str, bool]]:
        """Each node in reach, nearest first, with whether one on the way reads private data."""
        seen, pending = {(start, reads)}, deque([(start, reads)])
        yield start, reads
        while pending:
            node, has_read = pending.popleft()
            for hop in filter(is_open, (self._onward if onward else self._back).get(node, ())):
                other = hop.receiver if onward else hop.sender
                if (state := (other, has_read or Capability.READ in powers(other))) not in seen:
                    seen.add(state)
                    pending.append(state)
                    yield state


def _powers(agent: Agent, grants: list[Grant]) -> Capabilities:
    """As in the search for leaks, a conversation takes in outside text only with what it runs unasked."""
    held = NOTHING.union(*(grant.capabilities for grant in grants))
    is_shut = agent.conversation and not any(grant.unattended and is_open_source(grant) for grant in grants)
    return held - {Capability.INGEST} if is_shut else held
