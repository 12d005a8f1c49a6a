"""The leaves whose replies an orchestrator reads."""

from collections.abc import Iterator

from agentlint.api import Agent, Graph, Level
from agentlint.graph.reach import local_writes, outside_sources


def reporting_leaves(graph: Graph) -> Iterator[tuple[Agent, Agent]]:
    """Each leaf that is not a writer, with its orchestrator."""
    for pipeline in graph.pipelines:
        for leaf in graph.leaves(pipeline):
            if not local_writes(leaf):
                yield leaf, graph.agents[pipeline.orchestrator]


def seam_level(leaf: Agent) -> Level:
    return Level.WARNING if outside_sources(leaf) else Level.NOTE
