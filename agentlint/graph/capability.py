"""The capability graph of one repository."""

from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING, TypeVar

from agentlint.config.settings import Config
from agentlint.graph.subjects import Subjects
from agentlint.knowledge.masking import Masker
from agentlint.model.agents import Agent, Edge, EdgeKind, Guard, Pipeline, Scope, WorkflowStep, local_grants
from agentlint.model.ci import CiRun
from agentlint.model.files import File
from agentlint.model.grants import Capability, Grant
from agentlint.model.schemas import ReplyCheck
from agentlint.model.store import Model
from agentlint.model.text import Secret
from agentlint.syntax.source import Span

if TYPE_CHECKING:
    import networkx

T = TypeVar("T")


class Graph:
    """Agents with their effective grants, the edges between them, and every other fact about the repository.

    Nodes are agents, steps and hubs. A hub stands for "any agent of this scope" or for a pipeline's shared files,
    which keeps the number of edges linear.
    """

    def __init__(self, model: Model, config: Config) -> None:
        self._model = model
        self.config = config
        self.files = model.files
        self.sources = {file.source.path: file for file in model.all(File)}
        self.agents: dict[str, Agent] = {agent.id: agent for agent in model.all(Agent)}
        self.steps: dict[str, WorkflowStep] = {step.id: step for step in model.all(WorkflowStep)}
        self.pipelines: list[Pipeline] = model.all(Pipeline)
        self.ci_runs: dict[str, CiRun] = {run.agent: run for run in model.all(CiRun)}
        """The agents that run in CI, by id. What they can do depends on who starts them, so `graph.ci` judges them."""
        self.hubs: dict[str, str] = {}
        """Each hub's id, with what to call it."""
        declared = list(dict.fromkeys(model.all(Edge)))
        self.edges: list[Edge] = [
            *map(self._with_schema, [*declared, *self._hub_edges(declared)]),
            *self._file_edges(),
        ]

    def facts(self, kind: type[T]) -> list[T]:
        """Every fact of one type, in the order it was found."""
        return self._model.all(kind)

    def text_at(self, at: Span) -> str:
        """What is written there."""
        source = self.sources[at.path].source if at.path in self.sources else None
        return source.text[slice(*source.offsets(at))] if source else ""

    def name(self, node: str) -> str:
        known = self.agents.get(node) or self.steps.get(node)
        return known.name if known else self.hubs.get(node, node)

    def leaves(self, pipeline: Pipeline) -> list[Agent]:
        return [self.agents[leaf] for leaf in pipeline.leaves]

    def members(self, scope: Scope) -> list[Agent]:
        return self._members.get(scope.hub, [])

    def schema_enforced(self, agent: Agent) -> bool:
        """Whether the framework or harness code validates the agent's replies against its schema."""
        return agent.schema is not None and (agent.schema.enforced or any(c.schemas for c in self._checks(agent)))

    def quotes_verified(self, agent: Agent) -> bool:
        return any(check.quotes for check in self._checks(agent))

    @cached_property
    def mask(self) -> Masker:
        """Hides the repository's secrets in a text."""
        return Masker(self.facts(Secret))

    @cached_property
    def subjects(self) -> Subjects:
        return Subjects(self._model)

    @cached_property
    def network(self) -> "networkx.MultiDiGraph[str]":
        """The nodes by id, with each `Edge` under the key "edge". Built on first use: networkx is slow to load."""
        import networkx

        network: networkx.MultiDiGraph[str] = networkx.MultiDiGraph()
        network.add_nodes_from([*self.agents, *self.steps, *self.hubs])
        for edge in self.edges:
            network.add_edge(edge.source, edge.target, edge=edge)
        return network

    @cached_property
    def _members(self) -> dict[str, list[Agent]]:
        members: dict[str, list[Agent]] = {}
        for agent in self.agents.values():
            members.setdefault(agent.scope.hub, []).append(agent)
        return members

    def _checks(self, agent: Agent) -> list[ReplyCheck]:
        return [check for check in self.facts(ReplyCheck) if not check.files or agent.at.path in check.files]

    def _with_schema(self, edge: Edge) -> Edge:
        replier = self.agents.get(edge.target) if edge.kind in (EdgeKind.DELEGATES, EdgeKind.DEPENDS) else None
        return edge._replace(guards=edge.guards | {Guard.SCHEMA}) if replier and replier.schema else edge

    def _hub_edges(self, declared: list[Edge]) -> Iterator[Edge]:
        for hub, kind in dict.fromkeys((edge.target, edge.kind) for edge in declared if edge.target in self._members):
            self.hubs[hub] = f"any agent of {self._members[hub][0].scope.name}"
            for agent in self._members[hub]:
                if not agent.main_thread:
                    yield Edge(kind, hub, agent.id, agent.at, may_loop=True)

    def _file_edges(self) -> Iterator[Edge]:
        """From each writer of a pipeline to its files, and from there to each reader."""
        for pipeline in self.pipelines:
            hub = f"files:{pipeline.orchestrator}"
            writes, reads = [], []
            for agent in (self.agents[pipeline.orchestrator], *self.leaves(pipeline)):
                if grant := _least_gated(local_grants(agent, Capability.WRITE)):
                    guards = frozenset(() if grant.unattended else {Guard.PERSON})
                    writes.append(Edge(EdgeKind.SHARES_FILES, agent.id, hub, grant.at, guards))
                if grant := _least_gated(local_grants(agent, Capability.READ)):
                    reads.append(Edge(EdgeKind.SHARES_FILES, hub, agent.id, grant.at))
            if writes and reads:
                self.hubs[hub] = f"the files of {pipeline.scope.name}"
                yield from writes + reads


def _least_gated(grants: list[Grant]) -> Grant | None:
    return min(grants, key=lambda grant: not grant.unattended, default=None)
