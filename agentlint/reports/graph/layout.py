"""Where the page draws each node and edge: in layers, from left to right."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import TypedDict

from fast_sugiyama import from_edges
from networkx.utils import UnionFind

from agentlint.reports.graph.document import EdgeEntry

CARD_WIDTH, CARD_HEIGHT = 216, 58
_COLUMN, _ROW = CARD_WIDTH + 86, CARD_HEIGHT + 18
_BEND = 0.3
"""The share of a row that an edge takes as it passes through a layer."""
_MOST_ROUTED = 250
"""In a part with more edges than this, untangling them and routing them around the cards takes too long."""

Point = tuple[int, int]


class Drawing(TypedDict):
    """One connected part of the graph."""

    width: int
    height: int
    centres: list[tuple[str, Point]]
    """Nodes, from the left."""
    routes: list[tuple[int, list[Point]]]
    """Edges by index, with the centres and bends that each passes from source to target."""


def draw(edges: dict[int, EdgeEntry], sinks: set[str]) -> Iterator[Drawing]:
    """`sinks` stand to the right of their neighbours, whichever way their edges point."""
    ends = {
        index: (edge["source"], edge["target"]) for index, edge in edges.items() if edge["source"] != edge["target"]
    }
    connected: UnionFind[str] = UnionFind()
    for source, target in ends.values():
        connected.union(source, target)
    parts: defaultdict[str, dict[int, tuple[str, str]]] = defaultdict(dict)
    for index, (source, target) in ends.items():
        parts[connected[source]][index] = source, target
    return (_draw_part(part, sinks) for part in parts.values())


def _draw_part(ends: dict[int, tuple[str, str]], sinks: set[str]) -> Drawing:
    """One part at a time: given several, the library may number a bend in one like a node of another."""
    names = list(dict.fromkeys(name for both in ends.values() for name in both))
    numbers = {name: number for number, name in enumerate(names)}
    links = {index: (numbers[source], numbers[target]) for index, (source, target) in ends.items()}
    arcs: dict[frozenset[int], tuple[int, int]] = {}
    for source, target in links.values():
        arcs.setdefault(frozenset((source, target)), (target, source) if names[source] in sinks else (source, target))
    tidy = len(arcs) <= _MOST_ROUTED
    ((positions, _, _, segments),) = from_edges(
        list(arcs.values()), vertex_spacing=_ROW, transpose=tidy, dummy_vertices=tidy, dummy_size=_BEND
    )
    top = min(x - (CARD_HEIGHT // 2 if int(node) < len(names) else 0) for node, (x, _) in positions)
    first = max(y for _, (_, y) in positions)
    points = {
        int(node): (round((first - y) / _ROW) * _COLUMN + CARD_WIDTH // 2, round(x - top)) for node, (x, y) in positions
    }
    bends = _bends(((int(one), int(other)) for one, other in segments or ()), len(names))
    return {
        "width": max(x for x, _ in points.values()) + CARD_WIDTH // 2,
        "height": max(y for _, y in points.values()) + CARD_HEIGHT // 2,
        "centres": sorted(((name, points[number]) for name, number in numbers.items()), key=lambda each: each[1]),
        "routes": [
            (index, [points[each] for each in (source, *bends.get((source, target), ()), target)])
            for index, (source, target) in links.items()
        ],
    }


def _bends(segments: Iterable[tuple[int, int]], first_bend: int) -> dict[tuple[int, int], list[int]]:
    """The library cuts an edge at each layer that it crosses. This joins the pieces, in both directions."""
    neighbours = defaultdict(list)
    for one, other in segments:
        neighbours[one].append(other)
        neighbours[other].append(one)
    joined = {}
    for start in (node for node in neighbours if node < first_bend):
        for step in neighbours[start]:
            route = [start, step]
            while route[-1] >= first_bend:
                route.append(next(node for node in neighbours[route[-1]] if node != route[-2]))
            joined[start, route[-1]] = route[1:-1]
    return joined
