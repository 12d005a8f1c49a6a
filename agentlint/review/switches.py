"""Networks and permission bypasses, which code can declare as well as config."""

from collections.abc import Iterator
from typing import NamedTuple

from agentlint.model.environments import Environment
from agentlint.model.permissions import Bypass
from agentlint.review import patterns
from agentlint.review.changes import Change, Effect, Kind, listed
from agentlint.review.pairing import pair
from agentlint.review.sides import Side
from agentlint.syntax.source import Span


class _Switch(NamedTuple):
    at: Span
    says: str
    """Completes "now ..." and "no longer ..."."""
    host: str = ""


def switch_changes(old: Side, new: Side) -> Iterator[Change]:
    before, after = list(_switches(old)), list(_switches(new))
    lasting = old.graph.files.keys() & new.graph.files.keys()
    pairing = pair(
        before,
        after,
        lambda each: (each.at.path, each.says, each.host),
        lambda each: None if each.at.path in lasting else (each.says, each.host),
    )
    sides = ((Effect.GREW, "now", pairing.added, before), (Effect.SHRANK, "no longer", pairing.removed, after))
    for effect, when, changed, others in sides:
        for at, says, host in changed:
            hosts = [each.host for each in others if each.host and each.at.path == at.path]
            if not host or not patterns.includes(patterns.host, hosts, host):
                yield Change(effect, Kind.SURFACE, at.path, f"{when} {says} {listed(filter(None, [host]))}".strip(), at)


def _switches(side: Side) -> Iterator[_Switch]:
    for environment in side.graph.facts(Environment):
        hosts = [("*", environment.at)] if environment.hosts is None else environment.hosts
        yield from (_Switch(at, "lets its sandbox reach", name) for name, at in hosts if side.loads(at.path))
    for bypass in side.graph.facts(Bypass):
        if side.loads((bypass.via or bypass.at).path):
            yield _Switch(bypass.at, f"lets {bypass.owner} skip permission checks")
