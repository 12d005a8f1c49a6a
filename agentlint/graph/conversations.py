"""Leaks that config lets a conversation carry out with nobody asked.

A conversation holds every tool, most behind a prompt. So both the way in and the way out must be unattended here.
"""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from agentlint.graph.capability import Graph
from agentlint.graph.flows import Barrier, Leak, Use
from agentlint.graph.reach import is_open_source
from agentlint.model.agents import Agent
from agentlint.model.environments import Environment
from agentlint.model.grants import NETWORK, Approval, Capability, Grant
from agentlint.model.permissions import Bypass, Power, Preapprovals
from agentlint.syntax.source import Span

_ENOUGH_ALONE = (Power.ANY_COMMAND, Power.ANY_ADDRESS, Power.ANY_URL)


class Exposure(NamedTuple):
    """A conversation's plainest leak, with all that could stand in at either end."""

    leak: Leak
    sources: list[Grant]
    exits: list[Grant]


def exposures(graph: Graph) -> Iterator[Exposure]:
    """One for each conversation that has one, leaving out entries such as `Bash(python *)` that are a leak alone.

    A subagent that only shares the ways out of its main conversation adds nothing.
    """
    alone, reported = _enough_alone(graph), set[Approval | None]()
    for agent in _conversations(graph):
        own, around = (
            [grant for grant in grants if grant.unattended and not (grant.approval and grant.approval.at in alone)]
            for grants in (agent.grants, agent.ambient)
        )
        if agent.start_gate and not any(grant.capabilities & NETWORK for grant in own):
            continue
        # Of equal sources the conversation's own comes first, so that a skill answers only for an end that it adds.
        ways_in = _holding(around + own, Capability.INGEST)
        sources = sorted((grant for grant in ways_in if grant.approval or is_open_source(grant)), key=_weakness)
        shared = around if sources and sources[0] in own else []
        exits = [grant for grant in _holding(own + shared, Capability.EGRESS) if grant.approval]
        exits = [grant for grant in exits if not grant.assumed] or exits
        is_new = agent.start_gate or not reported.issuperset(grant.approval for grant in exits)
        if sources and exits and is_new and (leak := _leak(agent, sources[0], exits[0])):
            reported.update(grant.approval for grant in exits if not agent.start_gate)
            yield Exposure(leak, sources, exits)


def preapprovals(graph: Graph) -> Iterator[Preapprovals]:
    """The broad allow entries, less those for a server that is set up so that it cannot send."""
    approved = [grant for agent in graph.agents.values() for grant in agent.grants if grant.server]
    places = {grant.approval.at for grant in approved if grant.approval}
    places -= {grant.approval.at for grant in _holding(approved, Capability.EGRESS) if grant.approval}
    for group in graph.facts(Preapprovals):
        if entries := tuple(each for each in group.entries if each.power is not Power.SERVER or each.at not in places):
            yield group._replace(entries=entries)


def single_entry_leaks(graph: Graph) -> dict[Span, Leak]:
    """The leaks that take one allow entry, by that entry."""
    found: dict[Span, Leak] = {}
    for agent in _conversations(graph):
        for grant in agent.grants:
            if grant.approval and grant.capabilities >= NETWORK and (leak := _leak(agent, grant, grant)):
                found.setdefault(grant.approval.at, leak)
    return found


def is_search(grant: Grant) -> bool:
    """Whether it only looks up public pages, so that an attacker's text gets in only if a search turns it up."""
    return grant.capabilities == {Capability.INGEST} and not grant.limits


def _weakness(source: Grant) -> tuple[bool, ...]:
    return not is_open_source(source), bool(source.assumed), is_search(source)


def _conversations(graph: Graph) -> Iterator[Agent]:
    return (agent for agent in graph.agents.values() if agent.conversation)


def _holding(grants: Iterable[Grant], capability: Capability) -> list[Grant]:
    return [grant for grant in grants if capability in grant.capabilities]


def _enough_alone(graph: Graph) -> set[Span]:
    entries = (entry for group in graph.facts(Preapprovals) for entry in group.entries)
    networks = (place for network in graph.facts(Environment) for place in network.hosts or [network])
    broad = (entry for entry in entries if entry.power in _ENOUGH_ALONE)
    return {each.at for each in broad} | {each.at for each in networks} | {each.at for each in graph.facts(Bypass)}


def _leak(agent: Agent, source: Grant, exit: Grant) -> Leak | None:
    reads = _holding((grant for grant in (*agent.grants, *agent.ambient) if grant.unattended), Capability.READ)
    if not reads:
        return None
    read = min(reads, key=lambda grant: (bool(grant.assumed), bool(grant.approval)))
    uses = (
        Use(agent, source, Capability.INGEST),
        Use(agent, read, Capability.READ),
        Use(agent, exit, Capability.EGRESS),
    )
    return Leak(*uses, uses, Barrier.NONE)
