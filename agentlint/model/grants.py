"""Tools, and the grants that give them to agents."""

from collections.abc import Iterable
from enum import StrEnum
from typing import NamedTuple

from agentlint.syntax.source import Span


class Capability(StrEnum):
    INGEST = "ingest"
    """Brings in text that outsiders can write."""
    READ = "read"
    """Reads private data."""
    WRITE = "write"
    """Changes files or outside state."""
    EGRESS = "egress"
    """Sends data where an outsider can choose or see."""
    EXEC = "exec"
    """Runs code, and so implies the others."""


Capabilities = frozenset[Capability]
NOTHING: Capabilities = frozenset()
HARMFUL: Capabilities = frozenset({Capability.WRITE, Capability.EGRESS, Capability.EXEC})
ALL_BUT_EXEC: Capabilities = frozenset(Capability) - {Capability.EXEC}
NETWORK: Capabilities = frozenset({Capability.INGEST, Capability.EGRESS})
ABILITIES = {
    Capability.INGEST: "take in outside text",
    Capability.READ: "read private data",
    Capability.WRITE: "change files or outside state",
    Capability.EGRESS: "send data out",
    Capability.EXEC: "run code",
}


def in_order(capabilities: Iterable[Capability]) -> list[Capability]:
    held = set(capabilities)
    return [capability for capability in Capability if capability in held]


class ToolKind(StrEnum):
    FILE = "file"
    SHELL = "shell"
    WEB = "web"
    MCP = "mcp"
    MESSAGE = "message"
    FUNCTION = "function"
    """Defined by the application and run by its own code."""
    DELEGATION = "delegation"
    OTHER = "other"


class Tool(NamedTuple):
    """What a tool can do, whoever holds it."""

    capabilities: Capabilities
    kind: ToolKind
    assumed: str | None = None
    """Set when the capabilities are a worst-case guess: a sentence saying what was assumed."""
    guessed: Capabilities = NOTHING
    """What it is only taken to do, in place of code that could not be resolved, with nothing to show for it."""
    runs_at: Span | None = None
    """The call in its body that runs the model's code."""
    lacks: Capabilities = NOTHING
    """What a sandbox denies the code that it runs."""


class GrantOrigin(StrEnum):
    NAMED = "named"
    INHERITED = "inherited"
    DEFAULT = "default"
    SERVER = "server"
    """Comes with a whole MCP server."""


class Approval(NamedTuple):
    """The setting that removes a prompt which the platform would otherwise show."""

    at: Span
    setting: str


class Grant(NamedTuple):
    """One agent's effective hold on one tool: after defaults, inheritance, ignored keys and deny rules.

    A tool that is pre-approved for some uses only is two grants: one asked, and one unattended with `limits`.
    """

    tool: str
    at: Span
    capabilities: Capabilities
    kind: ToolKind
    unattended: bool
    origin: GrantOrigin = GrantOrigin.NAMED
    implied: Capabilities = NOTHING
    """The part of `capabilities` that only follows from `exec`."""
    approval: Approval | None = None
    limits: tuple[str, ...] = ()
    """Hosts, paths or commands, where the platform enforces them."""
    server: str | None = None
    whole_server: bool = False
    """Tools that the server adds later are granted too."""
    from_source: bool = False
    """The server's source is in the repository, so a tool that it adds shows in review."""
    excepted: tuple[str, ...] = ()
    """Full names or globs of the tools that a wildcard leaves out."""
    assumed: str | None = None
    guessed: Capabilities = NOTHING
    runs_at: Span | None = None
    """These three are the tool's."""
    filtered_at: Span | None = None
    """The definition of its server in code, where one filter would narrow it for every agent."""
    auto_mode: bool = False
    """In the client's auto mode, a model answers its prompt in a person's place."""
    lists: frozenset[int] = frozenset()
    """Where code gives the agent one of several tool lists, the numbers of those that have it. Empty for all."""

    @classmethod
    def of(
        cls,
        name: str,
        tool: Tool,
        at: Span,
        *,
        unattended: bool,
        origin: GrantOrigin = GrantOrigin.NAMED,
        approval: Approval | None = None,
    ) -> "Grant":
        """A grant of all that `tool` can do, with what `exec` implies."""
        implied = ALL_BUT_EXEC - tool.capabilities if Capability.EXEC in tool.capabilities else NOTHING
        implied -= tool.lacks
        guessed = tool.guessed | implied if Capability.EXEC in tool.guessed else tool.guessed
        grant = cls(name, at, tool.capabilities | implied, tool.kind, unattended, origin, implied, approval)
        return grant._replace(assumed=tool.assumed, guessed=guessed, runs_at=tool.runs_at)

    def without(self, *removed: Capability, limits: tuple[str, ...] = ()) -> "Grant":
        """The grant less what a sandbox or a host list takes away."""
        kept = self.capabilities.difference(removed)
        return self._replace(capabilities=kept, implied=self.implied & kept, limits=limits or self.limits)

    @property
    def unknown(self) -> bool:
        """Whether the worst was assumed of it, for want of anything to go by."""
        return bool(self.assumed) and self.capabilities == ALL_BUT_EXEC

    def names(self, capability: Capability) -> bool:
        """Whether the author wrote this capability down, as opposed to its being implied."""
        return self.origin is GrantOrigin.NAMED and capability in self.capabilities and capability not in self.implied
