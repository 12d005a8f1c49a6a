"""The capability graph as plain data. Its shape is public: docs/graph.md describes it."""

from collections.abc import Callable, Iterable, Iterator
from functools import cache
from typing import Any, NotRequired, TypedDict, TypeVar

from agentlint.graph.capability import Graph
from agentlint.model.agents import Agent, Edge, Guard, Scope, StartGate
from agentlint.model.commands import SurfaceKind, SurfaceNode
from agentlint.model.facts import Unreadable, Unresolved
from agentlint.model.findings import Annotation
from agentlint.model.grants import Capability, Grant, GrantOrigin, in_order
from agentlint.model.servers import ServerAlias
from agentlint.syntax.source import Span

T = TypeVar("T")

VERSION = 1
USES = "uses"
"""The kind of edge from an agent to a server whose tools it holds."""


class Location(TypedDict):
    path: str
    line: int
    column: int


class ScopeEntry(TypedDict):
    kind: str
    name: str
    path: str


class ApprovalEntry(TypedDict):
    setting: str
    location: Location


class ToolEntry(TypedDict):
    name: str
    kind: str
    capabilities: list[str]
    unattended: bool
    origin: str
    implied: list[str]
    limits: list[str]
    server: str | None
    approval: ApprovalEntry | None
    assumed: str | None
    location: Location


class TriggerEntry(TypedDict):
    event: str
    audience: str
    location: Location


class AgentEntry(TypedDict):
    id: str
    name: str
    kind: str
    start: str | None
    platform: str
    scope: ScopeEntry
    location: Location
    capabilities: list[str]
    unattended: list[str]
    named: list[str]
    inherits_all_tools: bool
    tools: list[ToolEntry]
    triggers: NotRequired[list[TriggerEntry]]
    """For an agent in CI."""


class NodeEntry(TypedDict):
    """A node that is not an agent."""

    id: str
    kind: str
    name: str
    scope: ScopeEntry
    location: Location | None
    target: str | None


class EdgeEntry(TypedDict):
    kind: str
    source: str
    target: str
    guards: list[str]
    location: Location


class UnresolvedEntry(TypedDict):
    what: str
    location: Location


class Document(TypedDict):
    version: int
    agents: list[AgentEntry]
    nodes: list[NodeEntry]
    edges: list[EdgeEntry]
    unresolved: list[UnresolvedEntry]


def describe(graph: Graph, covers: Callable[[str], bool]) -> Document:
    """The part of the graph in the files that `covers` accepts, with whatever its edges lead to."""
    placed = graph.agents | graph.steps
    asked = {node for node, known in placed.items() if covers(known.at.path)}
    edges = _edges_around(graph, asked)
    shown = asked.union(*((edge.source, edge.target) for edge in edges))
    gaps = [(each.at, each.what) for each in graph.facts(Unresolved)]
    gaps += [(each.at, f"the file cannot be read: {each.error}") for each in graph.facts(Unreadable)]
    agents = [graph.agents[node] for node in sorted(shown & graph.agents.keys())]
    distinct = {node.id: node for node in shared_nodes(graph).values()}.values()
    uses = list(_uses(agents, distinct, graph.facts(ServerAlias)))
    used = {edge["target"] for edge in uses}
    surface = [_surface(node) for node in distinct if node.id in used or covers(node.at.path)]
    document: Document = {
        "version": VERSION,
        "agents": [_with_triggers(agent_entry(agent), graph) for agent in agents],
        "nodes": sorted([*_nodes(graph, edges, shown), *surface], key=lambda node: node["id"]),
        "edges": [*(_edge(edge) for edge in sorted(edges, key=lambda edge: edge[:4])), *uses],
        "unresolved": [{"what": what, "location": location(at)} for at, what in sorted(set(gaps)) if covers(at.path)],
    }
    return masked(document, graph)


def shared_nodes(graph: Graph) -> dict[str, SurfaceNode]:
    """The node that is drawn for each id. Each agent of a pipeline declares its servers, and one stands for all."""
    keys = {node.id: (node.scope, node.kind, node.name, node.target) for node in graph.facts(SurfaceNode)}
    drawn = {keys[node.id]: node for node in graph.facts(SurfaceNode)}
    return {node: drawn[key] for node, key in keys.items()}


def masked(data: T, graph: Graph) -> T:
    """A copy of plain data with no secret in it."""
    mask = cache(graph.mask.stable)

    def copy(value: Any) -> Any:
        if isinstance(value, dict):
            return {key: copy(item) for key, item in value.items()}
        if isinstance(value, list):
            return [copy(item) for item in value]
        return mask(value) if isinstance(value, str) else value

    result: T = copy(data)
    return result


def location(at: Span) -> Location:
    return {"path": at.path, "line": at.line, "column": at.column}


def steps(flow: Iterable[Annotation]) -> list[dict[str, object]]:
    return [{"label": step.label, "location": location(step.at)} for step in flow]


def _edges_around(graph: Graph, asked: set[str]) -> list[Edge]:
    """A hub is only a way to somewhere, so the edges that leave it come with any edge that enters it."""
    known = graph.agents.keys() | graph.steps.keys() | graph.hubs.keys()
    edges = [edge for edge in graph.edges if edge.source in known and edge.target in known]
    sources = asked | {edge.target for edge in edges if edge.source in asked and edge.target in graph.hubs}
    return [edge for edge in edges if edge.source in sources or edge.target in asked]


def _nodes(graph: Graph, edges: list[Edge], shown: set[str]) -> Iterable[NodeEntry]:
    placed = graph.agents | graph.steps
    neighbours = {edge.target: edge.source for edge in edges} | {edge.source: edge.target for edge in edges}
    for node in shown - graph.agents.keys():
        step = graph.steps.get(node)
        yield {
            "id": node,
            "kind": "step" if step else "hub",
            "name": graph.name(node),
            "scope": scope_entry((step or placed[neighbours[node]]).scope),
            "location": location(step.at) if step else None,
            "target": None,
        }


def _surface(node: SurfaceNode) -> NodeEntry:
    return {
        "id": node.id,
        "kind": node.kind.value,
        "name": node.name,
        "scope": scope_entry(node.scope),
        "location": location(node.at),
        "target": node.target,
    }


def _uses(agents: list[Agent], surface: Iterable[SurfaceNode], aliases: list[ServerAlias]) -> Iterator[EdgeEntry]:
    servers = {(node.scope, node.name): node.id for node in surface if node.kind is SurfaceKind.SERVER}
    servers = {(each.scope, each.server): servers.get((each.home, each.server), "") for each in aliases} | servers
    for agent in agents:
        by_server: dict[str, Grant] = {}
        for grant in sorted(agent.grants, key=lambda grant: not grant.unattended):
            if grant.origin is not GrantOrigin.INHERITED and (server := servers.get((agent.scope, grant.server or ""))):
                by_server.setdefault(server, grant)
        for server, grant in by_server.items():
            guards = [] if grant.unattended else [Guard.PERSON.value]
            yield {"kind": USES, "source": agent.id, "target": server, "guards": guards, "location": location(grant.at)}


def agent_entry(agent: Agent) -> AgentEntry:
    grants = agent.grants
    unasked = [grant for grant in grants if grant.unattended] if agent.start_gate in (None, StartGate.NONE) else []
    return {
        "id": agent.id,
        "name": agent.name,
        "kind": _kind(agent),
        "start": agent.start_gate and agent.start_gate.value,
        "platform": agent.platform,
        "scope": scope_entry(agent.scope),
        "location": location(agent.at),
        "capabilities": _names(each for grant in grants for each in grant.capabilities),
        "unattended": _names(each for grant in unasked for each in grant.capabilities),
        "named": _names(each for grant in grants for each in grant.capabilities if grant.names(each)),
        "inherits_all_tools": agent.inherits_all,
        "tools": [_tool(grant) for grant in grants],
    }


def _kind(agent: Agent) -> str:
    if agent.start_gate:
        return "skill"
    return "conversation" if agent.conversation and agent.main_thread else "agent"


def _with_triggers(entry: AgentEntry, graph: Graph) -> AgentEntry:
    if run := graph.ci_runs.get(entry["id"]):
        entry["triggers"] = [
            {"event": each.event, "audience": each.audience.name.lower(), "location": location(each.at)}
            for each in run.triggers
        ]
    return entry


def _tool(grant: Grant) -> ToolEntry:
    approval = grant.approval
    return {
        "name": grant.tool,
        "kind": grant.kind.value,
        "capabilities": _names(grant.capabilities),
        "unattended": grant.unattended,
        "origin": grant.origin.value,
        "implied": _names(grant.implied),
        "limits": list(grant.limits),
        "server": grant.server,
        "approval": {"setting": approval.setting, "location": location(approval.at)} if approval else None,
        "assumed": grant.assumed,
        "location": location(grant.at),
    }


def _edge(edge: Edge) -> EdgeEntry:
    return {
        "kind": edge.kind.value,
        "source": edge.source,
        "target": edge.target,
        "guards": sorted(guard.value for guard in edge.guards),
        "location": location(edge.at),
    }


def scope_entry(scope: Scope) -> ScopeEntry:
    return {"kind": scope.kind.value, "name": scope.name, "path": scope.path}


def _names(capabilities: Iterable[Capability]) -> list[str]:
    return [capability.value for capability in in_order(capabilities)]
