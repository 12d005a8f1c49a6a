"""MCP servers, their tools, and what the lock file records of them."""

from typing import Any, NamedTuple

from agentlint.model.agents import Scope
from agentlint.model.grants import NOTHING, Capabilities, Tool
from agentlint.model.text import Word
from agentlint.syntax.source import Span


class Server(NamedTuple):
    """An MCP server as it is declared. It has a `url` or a `command`, or neither when it is a placeholder."""

    name: str
    scope: Scope
    at: Span
    url: Word | None = None
    command: tuple[Word, ...] = ()
    """The program and its arguments."""
    given: tuple[str, ...] = ()
    """The names of the variables that its entry sets, or reads into its environment and headers."""
    entry: Span | None = None
    """Its whole entry."""

    @property
    def address(self) -> str:
        return self.url.text if self.url else " ".join(word.text for word in self.command)


class ServerAddress(NamedTuple):
    """How a scope reaches a server. It identifies a known product that goes by another name."""

    scope: Scope
    server: str
    address: str
    """A URL or a command line."""


class ServerAlias(NamedTuple):
    """A server of another scope that a scope can call, as a project can call the user's and each plugin's."""

    scope: Scope
    name: str
    """What its tools are called there."""
    home: Scope
    server: str


class ServerTool(NamedTuple):
    """A tool that an MCP server is known to offer, from its source or the lock file."""

    server: str
    name: str
    capabilities: Capabilities
    from_body: bool
    """The capabilities come from reading the tool's code. Otherwise they are the server's claims, which only add."""
    scope: Scope | None = None
    """Where the server is declared under this name; None for anywhere."""
    path: str = ""
    """The file that builds the server, when it is in the repository."""
    body: Tool | None = None
    """All that reading its code showed, with what was assumed."""


class Endpoint(NamedTuple):
    """A URL that a server or hook is reached at."""

    url: Word
    owner: str


class ToolDefinition(NamedTuple):
    """A tool as the model is shown it, from source code."""

    server: str
    """The name that its MCP server gives itself; empty for a plain function tool."""
    name: str
    at: Span
    description: Word
    schema: Any = None
    """Plain JSON data that changes when the parameters do, their descriptions included."""

    @property
    def text(self) -> str:
        """All the prose that it puts before the model."""
        pieces, pending = [self.description.text], [self.schema]
        while pending:
            part = pending.pop()
            if isinstance(part, str):
                pieces.append(part)
            elif isinstance(part, dict | list | tuple):
                pending += part.values() if isinstance(part, dict) else part
        return ". ".join(pieces)


class LegacyMcp(NamedTuple):
    at: Span
    owner: str
    feature: str
    """One of "sse", "initialize" and "session"."""


class LockedTool(NamedTuple):
    description: str
    schema: str
    """Like `description`, a hash."""
    at: Span
    description_at: Span
    claims: Capabilities = NOTHING
    """What the server's annotations admit to."""


class ServerState(NamedTuple):
    """What the lock file records of a server, or would record today."""

    path: str
    name: str
    at: Span
    address: str
    """Empty for a server that the file implements."""
    tools: dict[str, LockedTool] | None = None
    """None when nothing shows the server's tools."""
    tools_from: str = ""
    """The saved `tools/list` reply, when it is in the repository."""


class Lock(NamedTuple):
    folder: str
    servers: tuple[ServerState, ...]


class LockComparison(NamedTuple):
    """A server as it was reviewed and as it is. One side is None when it was added or removed since."""

    locked: ServerState | None
    current: ServerState | None
