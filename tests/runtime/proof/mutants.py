"""Deliberate faults in what the flow search sees. The proof must catch each one."""

from contextlib import contextmanager
from unittest.mock import patch

from agentlint.api import EdgeKind, Graph, Guard

PERSON = frozenset({Guard.PERSON})


def _file_edges(change):
    """`change` gives the edges that take the place of one shared-file edge."""

    def mutate(graph):
        graph.edges = [new for e in graph.edges for new in (change(e) if e.kind is EdgeKind.SHARES_FILES else [e])]

    return mutate


def _schemas(change):
    def mutate(graph):
        for agent in graph.agents.values():
            agent.schema = agent.schema and change(agent.schema)

    return mutate


def _enforcement(enforced):
    return lambda graph: setattr(graph, "schema_enforced", lambda agent: enforced)


MUTANTS = {
    "shared files carry nothing": _file_edges(lambda edge: []),
    "a person on an edge is overlooked": _file_edges(lambda edge: [edge._replace(guards=edge.guards - PERSON)]),
    "a person on an edge closes it": _file_edges(lambda edge: [] if edge.guards & PERSON else [edge]),
    "a person is imagined on an edge": _file_edges(lambda edge: [edge._replace(guards=edge.guards | PERSON)]),
    "a closed schema stops nothing": _schemas(lambda schema: None),
    "a closed schema is never enforced": _enforcement(False),
    "a closed schema holds without enforcement": _enforcement(True),
    "a schema with free text counts as closed": _schemas(lambda schema: schema._replace(free_text=())),
}


@contextmanager
def mutated(name):
    """Every graph that is built meanwhile has the fault."""
    build = Graph.__init__

    def faulty(graph, *arguments, **keywords):
        build(graph, *arguments, **keywords)
        MUTANTS[name](graph)

    with patch.object(Graph, "__init__", faulty):
        yield
