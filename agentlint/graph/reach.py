"""What one agent's grants add up to."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from agentlint.knowledge.hosts import is_shared_host
from agentlint.model.agents import Agent, local_grants
from agentlint.model.findings import Level
from agentlint.model.grants import Approval, Capability, Grant, GrantOrigin, ToolKind


class Combination(NamedTuple):
    """Grants with which one agent takes data in, writes and sends."""

    source: Grant
    write: Grant
    egress: Grant
    named: bool
    guessed: bool
    """It stands or falls with a guess about code that could not be resolved."""
    watched: bool = False
    """A person sees it coming: they drive the agent and are asked before it sends, or `is_routine` holds."""

    @property
    def unattended(self) -> bool:
        """Only gates on the harmful steps count."""
        return self.write.unattended and self.egress.unattended

    @property
    def level(self) -> Level:
        if self.guessed or self.watched:
            return Level.NOTE
        if self.unattended:
            return Level.ERROR
        return Level.WARNING if self.named and not self.egress.unknown else Level.NOTE

    @property
    def approval(self) -> Approval | None:
        return self.egress.approval or self.write.approval


def best(grants: Iterable[Grant], capability: Capability, *, guess: bool = True) -> Grant | None:
    """The grant that gives a capability most plainly: not guessed, then named, known, and needing no setting.

    A whole server comes last, since a filter on it would leave the others.
    """
    holding = (g for g in grants if capability in g.capabilities and (guess or capability not in g.guessed))
    return min(holding, key=lambda g: (*_doubts(g, capability), bool(g.approval), g.whole_server), default=None)


def surest(grants: Sequence[Grant], capability: Capability, *, guess: bool = True) -> Grant | None:
    """As `best`, but a known tool comes before a named one, so that a guess lowers no level that stands without it."""
    known = best((grant for grant in grants if not grant.assumed), capability, guess=False)
    return known or best(grants, capability, guess=guess)


def is_open_source(grant: Grant) -> bool:
    """Whether an outsider can put text where the tool reads: not so for fixed hosts, or a sandbox that reaches none."""
    if grant.kind is ToolKind.MCP and grant.server is None and grant.origin is GrantOrigin.INHERITED:
        return False  # It reads the resources of whatever servers there may be.
    if Capability.INGEST not in grant.capabilities or Capability.EGRESS in grant.capabilities:
        return Capability.INGEST in grant.capabilities
    if grant.kind is ToolKind.WEB and grant.limits:
        return any(is_shared_host(host.removeprefix("domain:")) for host in grant.limits)
    return Capability.EXEC not in grant.capabilities


def is_routine(agent: Agent, egress: Grant) -> bool:
    """Whether it sends with a pre-approved command such as `git push`, and outside text comes in only by asking."""
    sources = (grant for grant in agent.grants if grant.unattended or grant.names(Capability.INGEST))
    return bool(egress.kind is ToolKind.SHELL and egress.approval and egress.limits) and not any(
        map(is_open_source, sources)
    )


def with_each_list(agent: Agent) -> list[Agent]:
    """The agent as it is with each tool list that code may give it."""
    numbers = sorted({number for grant in agent.grants for number in grant.lists})
    lists = ([grant for grant in agent.grants if not grant.lists or number in grant.lists] for number in numbers)
    return [replace(agent, grants=grants) for grants in lists] or [agent]


def combinations(agent: Agent) -> list[Combination]:
    """The agent's worst way to read, write and send; and a named way besides, when the worst rests on a setting.

    Guesses count only where there is no way without them.
    """
    return max(map(_combinations, with_each_list(agent)), key=lambda found: [each.level for each in found])


def _combinations(agent: Agent) -> list[Combination]:
    sources = [(c, grant) for c in (Capability.READ, Capability.INGEST) if (grant := best(agent.grants, c))]
    if not sources or agent.conversation:
        return []
    plainest = min(sources, key=lambda pair: _doubts(pair[1], pair[0]))
    known = ((c, grant) for c, _ in sources if (grant := surest(agent.grants, c, guess=False)) and not grant.assumed)
    sure = next(known, plainest) if plainest[1].assumed else plainest
    guess = not all(best(agent.grants, each, guess=False) for each in (Capability.WRITE, Capability.EGRESS))
    found = []
    unattended = [grant for grant in agent.grants if grant.unattended]
    for grants, pick, (capability, source) in ((unattended, surest, sure), (agent.grants, best, plainest)):
        write, egress = pick(grants, Capability.WRITE, guess=guess), pick(grants, Capability.EGRESS, guess=guess)
        if write and egress:
            named = source.names(capability) and write.names(Capability.WRITE) and egress.names(Capability.EGRESS)
            guessed = guess or capability in source.guessed
            watched = is_routine(agent, egress) or (agent.driven and not egress.unattended)
            found.append(Combination(source, write, egress, named, guessed, watched))
    if len(found) == 2 and found[0].approval and not found[0].named and found[1].named:
        return found
    return found[:1]


def outside_sources(agent: Agent) -> list[Grant]:
    """Web and MCP tools that bring in text that outsiders wrote."""
    return [grant for grant in agent.holding(Capability.INGEST) if grant.kind in (ToolKind.WEB, ToolKind.MCP)]


def local_writes(agent: Agent) -> list[Grant]:
    """Write, edit and shell tools."""
    return local_grants(agent, Capability.WRITE)


def _doubts(grant: Grant, capability: Capability) -> tuple[bool, ...]:
    return capability in grant.guessed, not grant.names(capability), bool(grant.assumed)
