"""What is known about tools in one repository, and the grants that an MCP tool's name or pattern gives."""

from collections.abc import Callable, Iterable, Mapping
from fnmatch import fnmatchcase
from itertools import takewhile
from typing import TypeVar

from agentlint.knowledge.mcp import class_server, class_tool
from agentlint.knowledge.switches import is_read_only
from agentlint.model.agents import Scope
from agentlint.model.facts import Reclassed
from agentlint.model.grants import Capabilities, Grant, GrantOrigin, Tool, ToolKind
from agentlint.model.servers import ServerAddress, ServerAlias, ServerTool
from agentlint.model.store import Model
from agentlint.syntax.source import Span

_T = TypeVar("_T")


class ToolCatalog:
    """Classes MCP tools: by the user's overrides, then by the tool's code, the knowledge files and its verb."""

    def __init__(self, model: Model, overrides: Mapping[str, Capabilities]) -> None:
        """`overrides` is the user's `[tools]` table. The model is told which of its patterns match."""
        self._model = model
        self._overrides = overrides
        self._addresses: dict[Scope, dict[str, str]] = {}
        for each in model.all(ServerAddress):
            self._addresses.setdefault(each.scope, {})[each.server] = each.address
        self._aliases = {(each.scope, each.name): (each.home, each.server) for each in model.all(ServerAlias)}
        self._known: dict[tuple[Scope | None, str], list[ServerTool]] = {}
        for tool in model.all(ServerTool):
            self._known.setdefault((tool.scope, tool.server), []).append(tool)

    def overridden(self, tool: Tool, *names: str) -> Tool:
        """The tool as the user classes it under any of its names. The longest pattern wins."""
        patterns = [pattern for pattern in self._overrides if any(fnmatchcase(name, pattern) for name in names)]
        if not patterns:
            return tool
        self._model.add(*map(Reclassed, patterns))
        return Tool(self._overrides[max(patterns, key=lambda pattern: ("*" not in pattern, len(pattern)))], tool.kind)

    def servers(self, scope: Scope) -> dict[str, str]:
        """The servers that a scope declares, each with its address."""
        return self._addresses.get(scope, {})

    def known_tools(self, scope: Scope, server: str) -> dict[str, ServerTool]:
        """The server's whole tool list; empty when nothing in the repository shows it."""
        own = self._known.get((scope, server), [])
        if any(tool.path for tool in own):
            return by_name(own)
        namesakes = self._known.get((None, server), [])
        return by_name(nearest(namesakes, scope.path, lambda tool: tool.path)) | by_name(own)

    def claims(self, scope: Scope, server: str) -> list[ServerTool]:
        """The tools that a server has said it offers."""
        return [tool for tool in self._known.get((scope, server), ()) if not tool.from_body]

    def grants(
        self,
        scope: Scope,
        server: str,
        pattern: str,
        at: Span,
        *,
        unattended: bool,
        address: str = "",
        alias: str = "",
        known: dict[str, ServerTool] | None = None,
    ) -> list[Grant]:
        """`pattern` is a tool's name, a glob, or `*` for the whole server. `server` may be `*` too.

        A glob over a server whose tools are known gives one grant a tool. Tools are named `mcp__server__tool`,
        with `alias` for the server where the platform renames it. `known` is its tool list, where the caller has it.
        """
        if (scope, alias or server) in self._aliases:
            alias, (scope, server) = alias or server, self._aliases[scope, alias or server]
        address = address or self.servers(scope).get(server, "")
        known = self.known_tools(scope, server) if known is None else known
        names = [name for name in known if fnmatchcase(name, pattern)] if known and "*" in pattern else [pattern]
        origin = GrantOrigin.SERVER if pattern == "*" else GrantOrigin.NAMED
        grants = []
        for name in names:
            full_name = f"mcp__{alias or server}__{name}"
            spellings = (full_name, f"mcp__{server}__{name}", f"mcp__{server}")
            tool = self.overridden(_class(server, name, address, known), *spellings)
            grant = Grant.of(full_name, tool, at, unattended=unattended, origin=origin)
            from_source = name in known and known[name].from_body
            grant = grant._replace(limits=("read-only",)) if is_read_only(address) else grant
            grants.append(grant._replace(server=server, whole_server=pattern == "*", from_source=from_source))
        return grants


def by_name(tools: Iterable[ServerTool]) -> dict[str, ServerTool]:
    """Tools that share a name count as one that does all they do."""
    listed: dict[str, ServerTool] = {}
    for tool in tools:
        if earlier := listed.get(tool.name):
            tool = tool._replace(
                capabilities=earlier.capabilities | tool.capabilities,
                from_body=earlier.from_body or tool.from_body,
                path=earlier.path or tool.path,
                body=_either(earlier.body, tool.body),
            )
        listed[tool.name] = tool
    return listed


def _either(one: Tool | None, other: Tool | None) -> Tool | None:
    """What one of them is seen to do is no guess."""
    if not (one and other):
        return one or other
    seen = (one.capabilities - one.guessed) | (other.capabilities - other.guessed)
    return one._replace(
        capabilities=one.capabilities | other.capabilities,
        assumed=one.assumed or other.assumed,
        guessed=(one.guessed | other.guessed) - seen,
        runs_at=one.runs_at or other.runs_at,
        lacks=one.lacks & other.lacks,
    )


def shared(ours: list[str], theirs: list[str]) -> int:
    """How many leading parts two paths have in common."""
    return sum(takewhile(bool, map(str.__eq__, ours, theirs)))


def nearest(found: list[_T], path: str, path_of: Callable[[_T], str]) -> list[_T]:
    """Those that share the most folders with `path`."""
    depths = [shared(path.split("/"), path_of(each).split("/")[:-1]) for each in found]
    most = max(depths, default=0)
    return [each for each, depth in zip(found, depths, strict=True) if depth == most]


def _class(server: str, name: str, address: str, known: dict[str, ServerTool]) -> Tool:
    listed = known.get(name)
    if listed and listed.from_body:
        body = listed.body or Tool(listed.capabilities, ToolKind.MCP)
        return body._replace(capabilities=listed.capabilities, kind=ToolKind.MCP)
    tool = class_server(server, address) if name == "*" else class_tool(server, name, address)
    return tool._replace(capabilities=tool.capabilities | listed.capabilities) if listed else tool
