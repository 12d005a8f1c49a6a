"""Agents, the scopes they live in and the edges between them."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from agentlint.model.grants import NOTHING, Capabilities, Capability, Grant, ToolKind
from agentlint.model.schemas import ReplySchema
from agentlint.syntax.source import Span


class ScopeKind(StrEnum):
    PLUGIN = "plugin"
    PROJECT = "project"
    PIPELINE = "pipeline"
    PROGRAM = "program"
    USER = "user"
    """A client's config for one user, or for a whole machine."""
    WORKFLOW = "workflow"


class Scope(NamedTuple):
    """A plugin, project folder, pipeline, program or workflow. One's settings neither vouch for nor expose another."""

    kind: ScopeKind
    name: str
    path: str
    """Its folder ("" for the repository's root), or the file that defines it."""

    @property
    def hub(self) -> str:
        """The node that stands for "any agent of this scope": the target of delegation that names none."""
        return f"hub:{self.kind}:{self.path}:{self.name}"


class Prompt(NamedTuple):
    text: str
    at: Span


class StartGate(StrEnum):
    """What stands before a skill's start."""

    NONE = "none"
    ASKED = "asked"
    """The model can start it, once a person agrees."""
    USER_ONLY = "user only"


@dataclass(eq=False, slots=True)
class Agent:
    id: str
    """Unique in the repository, and free of line numbers: `path`, or `path::name` where a file holds several."""
    name: str
    at: Span
    """Its name, or the start of its definition."""
    platform: str
    """For display only: rules ask the graph instead."""
    scope: Scope
    grants: list[Grant] = field(default_factory=list)
    prompts: list[Prompt] = field(default_factory=list)
    schema: ReplySchema | None = None
    inherits_all: bool = False
    """It lists no tools and so gets every one."""
    denied: Capabilities = NOTHING
    """What its author set out to take away from it, whether or not other tools still give it."""
    main_thread: bool = False
    """It is the agent that the user talks to, and no other agent can call it."""
    subagent: bool = False
    """A client's main conversation starts it and reads its replies, even where that is not in the graph."""
    driven: bool = False
    """A person drives it, and sees each step."""
    conversation: bool = False
    """It is a client's main conversation, or a skill that runs in one. Config only says what it does unasked."""
    ambient: Sequence[Grant] = ()
    """For a skill, the grants of the conversation around it, which it holds besides its own."""
    start_gate: StartGate | None = None
    """Set for a skill."""

    def holding(self, capability: Capability) -> list[Grant]:
        return [grant for grant in self.grants if capability in grant.capabilities]


def local_grants(agent: Agent, capability: Capability) -> list[Grant]:
    """The file and shell tools that give it a capability: those that reach what is mounted where it runs."""
    return [grant for grant in agent.holding(capability) if grant.kind in (ToolKind.FILE, ToolKind.SHELL)]


class StockAgent(NamedTuple):
    """An agent with every tool, which the platform adds to a scope: open delegation reaches it too."""

    scope: Scope
    name: str


class EdgeKind(StrEnum):
    DELEGATES = "delegates-to"
    """A prompt goes down and a reply comes up."""
    HANDS_OFF = "hands-off-to"
    """Control and the conversation go to the target."""
    DEPENDS = "depends-on"
    """The source receives the target's output."""
    SHARES_FILES = "shares-files-with"
    SHARES_MEMORY = "shares-memory-with"


class Guard(StrEnum):
    SCHEMA = "schema"
    ALLOWLIST = "allowlist"
    PERSON = "person"


class Edge(NamedTuple):
    """`source` and `target` are ids of agents or steps, or a scope's hub.

    A reply schema is recorded on the agent that replies; the graph adds it to the edges that it guards.
    """

    kind: EdgeKind
    source: str
    target: str
    at: Span
    guards: frozenset[Guard] = frozenset()
    may_loop: bool = False
    """The framework intends loops along this edge, so it is never part of a `cycle`."""


class WorkflowStep(NamedTuple):
    """A node of a DAG or workflow that is not itself an agent. Text passes through it."""

    id: str
    name: str
    at: Span
    scope: Scope


class Pipeline(NamedTuple):
    """An orchestrator with its leaves, by id. They share one container, and so their files."""

    scope: Scope
    orchestrator: str
    leaves: tuple[str, ...]
