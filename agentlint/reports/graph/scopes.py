"""The document arranged for people: by scope, and without the edges that would bury the rest."""

from collections import Counter
from typing import NamedTuple

from agentlint.reports.graph.document import AgentEntry, Document, EdgeEntry, NodeEntry, ScopeEntry

_MOST_EDGES_DRAWN = 12
_SHARED = ("hub", "server", "conversation")
_INSTALLED = frozenset({"plugin", "user"})


class Group(NamedTuple):
    scope: ScopeEntry
    agents: list[AgentEntry]
    nodes: list[NodeEntry]
    title: str = ""
    """The scope's name, after as many of its folders as it takes to tell it from the others."""


def groups(document: Document) -> list[Group]:
    """In order of path, with the scopes that hold no agent last."""
    found: dict[tuple[str, ...], Group] = {}

    def group(scope: ScopeEntry) -> Group:
        return found.setdefault((scope["path"], scope["kind"], scope["name"]), Group(scope, [], []))

    for agent in document["agents"]:
        group(agent["scope"]).agents.append(agent)
    for node in document["nodes"]:
        group(node["scope"]).nodes.append(node)
    ordered = [found[key] for key in sorted(found, key=lambda key: (not found[key].agents, key))]
    titles = _titles([each.scope for each in ordered])
    return [each._replace(title=title) for each, title in zip(ordered, titles, strict=True)]


def _titles(scopes: list[ScopeEntry]) -> list[str]:
    titles = [scope["name"] for scope in scopes]
    unused = [_qualifiers(scope) for scope in scopes]
    while True:
        uses = Counter((scope["kind"], title) for scope, title in zip(scopes, titles, strict=True))
        alike = [n for n, scope in enumerate(scopes) if uses[scope["kind"], titles[n]] > 1 and unused[n]]
        if not alike:
            return titles
        for n in alike:
            titles[n] = f"{unused[n].pop()}/{titles[n]}"


def _qualifiers(scope: ScopeEntry) -> list[str]:
    """The parts of a scope's path, less a last one that only repeats its name."""
    parts = scope["path"].split("/") if scope["path"] else []
    return parts[:-1] if parts and scope["name"] in (parts[-1], parts[-1].rpartition(".")[0]) else parts


def drawn_edges(document: Document) -> dict[int, EdgeEntry]:
    """By index. A crowded hub, server or conversation is drawn without its edges, and so is a hub that nothing enters.

    With `--user` every plugin is joined to every other, and those edges are left out too.
    """
    nodes: dict[str, AgentEntry | NodeEntry] = {node["id"]: node for node in document["agents"]}
    nodes |= {node["id"]: node for node in document["nodes"]}
    degree = Counter(end for edge in document["edges"] for end in {edge["source"], edge["target"]})
    crowded = {id for id, node in nodes.items() if node["kind"] in _SHARED and degree[id] > _MOST_EDGES_DRAWN}

    def is_drawn(edge: EdgeEntry) -> bool:
        one, other = nodes[edge["source"]]["scope"], nodes[edge["target"]]["scope"]
        apart = one != other and not _INSTALLED.isdisjoint((one["kind"], other["kind"]))
        return not apart and crowded.isdisjoint((edge["source"], edge["target"]))

    drawn = {index: edge for index, edge in enumerate(document["edges"]) if is_drawn(edge)}
    entered = {edge["target"] for edge in drawn.values()}
    return {n: edge for n, edge in drawn.items() if nodes[edge["source"]]["kind"] != "hub" or edge["source"] in entered}
