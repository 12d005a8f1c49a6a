"""Cycles of edges that name their targets."""

from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter
from typing import NamedTuple

from agentlint.graph.capability import Graph
from agentlint.model.agents import Edge, EdgeKind

_DIRECTED = (EdgeKind.DELEGATES, EdgeKind.HANDS_OFF, EdgeKind.DEPENDS)


class Cycle(NamedTuple):
    members: tuple[str, ...]
    """A whole strongly connected component."""
    loop: tuple[Edge, ...]
    """One loop through it. The last edge leads back to the first."""


def _has_cycle(edges: list[Edge]) -> bool:
    order: TopologicalSorter[str] = TopologicalSorter()
    for edge in edges:
        order.add(edge.target, edge.source)
    try:
        order.prepare()
    except CycleError:
        return True
    return False


def cycles(graph: Graph) -> Iterator[Cycle]:
    edges = [edge for edge in graph.edges if edge.kind in _DIRECTED and not edge.may_loop]
    if not _has_cycle(edges):
        return
    import networkx  # It takes longer to import than most repositories take to check.

    network: networkx.DiGraph[str] = networkx.DiGraph()
    network.add_edges_from((edge.source, edge.target, {"edge": edge}) for edge in edges)
    order = {node: index for index, node in enumerate(network)}
    for component in networkx.strongly_connected_components(network):
        members = sorted(component, key=order.__getitem__)
        first = members[0]
        inner: networkx.DiGraph[str] = networkx.DiGraph()
        inner.add_edges_from((a, b) for a in members for b in network[a] if b in component)
        if inner:
            distance = networkx.single_source_shortest_path_length(inner, first)
            path = networkx.shortest_path(inner, first, min(inner.predecessors(first), key=distance.__getitem__))
            yield Cycle(
                tuple(members),
                tuple(network.edges[pair]["edge"] for pair in zip(path, [*path[1:], first], strict=True)),
            )
