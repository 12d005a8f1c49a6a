"""Attack paths that a change opens and closes, and the other weaknesses of agents that come and go with it."""

from collections.abc import Callable, Iterator
from posixpath import basename
from typing import NamedTuple

from agentlint.engine.packs import load_rules
from agentlint.graph.capability import Graph
from agentlint.model.files import LoadStatus
from agentlint.model.findings import Finding, Level
from agentlint.review.agents import Cast
from agentlint.review.changes import Change, Effect, Kind
from agentlint.review.formats import format_of
from agentlint.review.pairing import pair
from agentlint.review.sides import status

_GOAL_HIJACK = "ASI01"


class _Path(NamedTuple):
    finding: Finding
    agents: tuple[str, ...]
    """By the new side's ids."""
    route: tuple[str, ...]
    """Those, and every other node on the way."""
    agent_name: str
    in_code: bool
    """It was found in code, rather than made of grants and edges."""


def path_changes(cast: Cast, old: list[Finding], new: list[Finding], others: list[Change]) -> Iterator[Change]:
    """`others` are the changes to agents and edges."""
    both = cast.old.files.keys() & cast.new.files.keys()
    pairing = pair(
        _paths(cast.old, old, cast.now),
        _paths(cast.new, new, str),
        lambda path: (path.finding.rule, path.agents, path.finding.at.path, path.finding.identity),
        lambda path: (path.finding.rule, path.agents, path.finding.identity),
        lambda path: (path.finding.rule, path.agents[0]) if path.agents else None,
        lambda path: None if path.finding.at.path in both else (path.finding.rule, basename(path.finding.at.path)),
        lambda path: path.finding.rule if path.in_code and path.finding.at.path not in both else None,
    )
    touched = {(change.effect, agent) for change in others for agent in change.agents}
    found = [(Effect.GREW, "opened", path) for path in pairing.added]
    found += [(Effect.SHRANK, "closed", path) for path in pairing.removed]
    for was, now in pairing.pairs:
        if was.finding.level != now.finding.level:
            worse = now.finding.level > was.finding.level
            found.append((Effect.GREW, "made easier", now) if worse else (Effect.SHRANK, "made harder", now))
    for effect, verb, path in found:
        # A narrower agent can fall under another rule, or be reached by another route that was there all along.
        if path.in_code or any((effect, node) in touched for node in path.route):
            finding = path.finding
            is_path = finding.flow or _GOAL_HIJACK in load_rules()[finding.rule].owasp
            kind, noun = (Kind.PATH, "attack path") if is_path else (Kind.FINDING, "weakness")
            message, flow = f"{noun} {verb} (`{finding.rule}`, {finding.level})", finding.flow
            message, flow = (f"{message}: {finding.message}", flow) if effect is Effect.GREW else (message, ())
            yield Change(effect, kind, path.agent_name or finding.at.path, message, finding.at, path.agents, flow=flow)


def _paths(graph: Graph, findings: list[Finding], current_id: Callable[[str], str]) -> Iterator[_Path]:
    """A gate in harness code shows only as the error that its absence causes, so those errors count too."""
    places = {edge.at for edge in graph.edges} | {agent.at for agent in graph.agents.values()}
    places.update(grant.at for agent in graph.agents.values() for grant in agent.grants)
    for finding in findings:
        agents = [id for id in finding.agents if id in graph.agents]
        in_code = format_of(finding.at.path, "").syntax == "code" and finding.at not in places
        least = Level.NOTE if finding.flow else Level.ERROR if in_code else Level.WARNING
        loaded = status(graph, finding.at.path) is not LoadStatus.UNREFERENCED
        if loaded and finding.level >= least and (finding.flow or agents or in_code):
            route = tuple(map(current_id, (*agents, *finding.route)))
            yield _Path(finding, route[: len(agents)], route, graph.name(agents[0]) if agents else "", in_code)
