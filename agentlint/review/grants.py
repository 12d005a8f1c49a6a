"""How one agent's grants changed."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from fnmatch import fnmatchcase

from agentlint.model.agents import Agent
from agentlint.model.grants import (
    ABILITIES,
    HARMFUL,
    NOTHING,
    Capabilities,
    Capability,
    Grant,
    GrantOrigin,
    ToolKind,
    in_order,
)
from agentlint.model.wording import joined
from agentlint.review import patterns
from agentlint.review.changes import Change, Effect, Kind, listed
from agentlint.syntax.source import Span

_LOCAL = (ToolKind.FILE, ToolKind.SHELL, ToolKind.WEB)
_HOW = {GrantOrigin.INHERITED: "inherited", GrantOrigin.DEFAULT: "on by default", GrantOrigin.SERVER: "a whole server"}


def held(grants: Iterable[Grant]) -> Capabilities:
    return NOTHING.union(*(grant.capabilities for grant in grants))


def signature(agent: Agent) -> frozenset[tuple[object, ...]]:
    """Equal for agents that hold the same, wherever and however it is written."""
    return frozenset(
        (each.tool, each.capabilities, each.unattended, frozenset(each.limits), frozenset(each.excepted))
        for each in agent.grants
    )


def holdings(agent: Agent) -> str:
    if not (capabilities := held(agent.grants)):
        return "do nothing"
    return f"{_abilities(capabilities)} {_through([grant for grant in agent.grants if grant.capabilities])}"


def grant_changes(old: Agent, new: Agent) -> Iterator[Change]:
    if signature(old) != signature(new):
        yield from _beyond(new, old, new, Effect.GREW)
        yield from _beyond(old, new, new, Effect.SHRANK)


def _beyond(wide: Agent, narrow: Agent, current: Agent, effect: Effect) -> Iterator[Change]:
    """What `wide` can do and `narrow` cannot: a gain when `wide` is the new side, and a loss when it is the old."""
    gain = effect is Effect.GREW
    verb = "gains" if gain else "loses"
    index = _Index(narrow.grants)
    apart = (grant for grant in wide.grants if all(other.tool == grant.tool for other in index.matching(grant.tool)))
    fresh = held(apart) - held(narrow.grants)
    tools = {grant.tool for grant in wide.grants}
    replaced = [grant for grant in narrow.grants if grant.tool not in tools] if gain else []
    groups: defaultdict[str, list[Grant]] = defaultdict(list)
    for grant in wide.grants:
        if reason := _excess(grant, index.matching(grant.tool), fresh, replaced):
            groups[reason].append(grant)

    def change(kind: Kind, message: str, grants: list[Grant], capabilities: Capabilities = NOTHING) -> Change:
        names = tuple(dict.fromkeys(grant.tool for grant in grants))
        at = _cause(grants[0], kind) if gain else current.at
        return Change(effect, kind, current.name, message, at, (current.id,), capabilities, names)

    if grants := groups["capability"]:
        can = "can now" if gain else "can no longer"
        yield change(Kind.CAPABILITY, f"{can} {_abilities(fresh)} {_through(grants)}", grants, fresh)
    if grants := groups["tool"]:
        yield change(Kind.TOOL, f"{verb} {_tools(grants)}, which can {_abilities(held(grants))}", grants)
    if grants := groups["power"]:
        yield change(Kind.TOOL, f"can do {'more' if gain else 'less'} with {_tools(grants)}", grants)
    if grants := groups["gate"]:
        yield change(Kind.GATE, f"{'now' if gain else 'no longer'} uses {_tools(grants)} with nobody asked", grants)
    if grants := groups["limit"]:
        yield change(Kind.GATE, f"has {'looser' if gain else 'tighter'} limits on {_tools(grants)}", grants)


class _Index:
    def __init__(self, grants: list[Grant]) -> None:
        self._globs = [grant for grant in grants if "*" in grant.tool]
        self._named: defaultdict[str, list[Grant]] = defaultdict(list)
        for grant in grants:
            self._named[grant.tool].append(grant)

    def matching(self, tool: str) -> list[Grant]:
        """The grants of this tool, and of the wildcards that include it."""
        globs = (grant for grant in self._globs if fnmatchcase(tool, grant.tool))
        return self._named[tool] + [grant for grant in globs if not _excepts(grant, tool)]


def _excepts(grant: Grant, tool: str) -> bool:
    return any(fnmatchcase(tool, pattern) for pattern in grant.excepted)


def _excess(grant: Grant, same: list[Grant], fresh: Capabilities, replaced: list[Grant]) -> str:
    """How a grant goes beyond the other side, whose grants of that tool are `same`. Empty when it does not."""
    if grant.capabilities & fresh:
        return "capability"
    if not grant.capabilities:
        return ""
    if not same:
        another_way_to_read = grant.kind is ToolKind.FILE and grant.capabilities == {Capability.READ}
        return "" if another_way_to_read or any(_stands_in(grant, other) for other in replaced) else "tool"
    able = [other for other in same if grant.capabilities <= other.capabilities or other.tool != grant.tool]
    if not able:
        return "power"
    ungated = [other for other in able if other.unattended or not grant.unattended]
    if not ungated:
        return "gate"
    return "" if _within(grant, ungated) else "limit"


def _stands_in(grant: Grant, replaced: Grant) -> bool:
    """Whether trading `replaced` for `grant` gives nothing new, as with a shell traded for a file tool."""
    return (
        grant.kind in _LOCAL
        and replaced.kind in (grant.kind, ToolKind.SHELL)
        and grant.capabilities <= replaced.capabilities
        and (replaced.unattended or not grant.unattended or not grant.capabilities & HARMFUL)
        and _within(grant, [replaced])
    )


def _within(grant: Grant, others: list[Grant]) -> bool:
    others = [
        other
        for other in others
        if all(_excepts(grant, tool) for tool in other.excepted if fnmatchcase(tool, grant.tool))
    ]
    if any(not other.limits for other in others):
        return True
    allowed = {limit for other in others for limit in other.limits}
    readers = (patterns.command, patterns.path) if grant.kind is ToolKind.FILE else (patterns.command,)
    return bool(grant.limits) and all(
        limit in allowed or any(patterns.includes(read, allowed, limit) for read in readers) for limit in grant.limits
    )


def _cause(grant: Grant, kind: Kind) -> Span:
    return grant.approval.at if grant.approval and kind is Kind.GATE else grant.at


def _tools(grants: list[Grant]) -> str:
    return listed(f"{grant.tool}({', '.join(grant.limits)})" if grant.limits else grant.tool for grant in grants)


def _abilities(capabilities: Capabilities) -> str:
    return joined(ABILITIES[each] for each in in_order(capabilities))


def _through(grants: list[Grant]) -> str:
    origins = {grant.origin for grant in grants}
    how = _HOW.get(origins.pop()) if len(origins) == 1 else None
    return f"through {_tools(grants)}" + (f" ({how})" if how else "")
