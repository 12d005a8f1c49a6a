"""The MCP servers that code connects to."""

from collections.abc import Callable
from itertools import pairwise
from pathlib import PurePosixPath
from typing import NamedTuple

from agentlint.code.engine.values import Const, Map, Opaque, Text, Value
from agentlint.code.engine.views import constant, elements, last_name, text, wording
from agentlint.code.frameworks.support.builder import Builder, scope_of, unnamed
from agentlint.code.frameworks.support.own_servers import OwnServer, OwnServers, Target
from agentlint.code.frameworks.support.reading import option
from agentlint.code.taint.paths import UNSET, default_text
from agentlint.knowledge.secrets import secrets_in
from agentlint.knowledge.switches import with_switches
from agentlint.model.agents import Scope
from agentlint.model.grants import Grant
from agentlint.model.servers import LegacyMcp, Server, ServerAddress, ServerTool
from agentlint.model.text import Word
from agentlint.platforms.mcp.catalog import by_name
from agentlint.syntax.source import Span

_NESTED = ("params", "connection_params", "server_params", "connection")
_WRAPPERS = {"ClientSession": "read_stream", "stdio_client": "server", "Client": "transport"}
_TAKE_A_URL = (
    "sse_client",
    "streamablehttp_client",
    "streamable_http_client",
    "SSETransport",
    "StreamableHttpTransport",
    "SSEClientTransport",
    "StreamableHTTPClientTransport",
)
_DEEPEST = 8
_MOST_CHOICES = 8
_CREDENTIALS = ("authorization", "authorization_token", "headers", "env")
_RUNNERS = ("run", "python", "python3")
_TAKES_A_VALUE = ("--with", "--directory", "--project", "--python", "-e", "--env", "-v")


class Connection(NamedTuple):
    """A server as one client reaches it."""

    server: Server
    address: str
    """With the defaults of its variables filled in, and its switches."""
    own: list[OwnServer]
    """The repository's servers that it may be."""
    in_repository: bool

    def offered(self, scope: Scope) -> list[ServerTool]:
        """The tools that its source shows, under the name that a scope gives it."""
        return [tool for each in self.own for tool in each.facts(self.server.name, scope)]


class Servers:
    def __init__(self, builder: Builder, sources: OwnServers) -> None:
        self.builder = builder
        self.sources = sources
        self.mcp = builder.loader.catalog()
        self._built: dict[Span, str] = {}
        """The name of the first server that each place builds. A factory builds others there too."""
        self._granted: dict[tuple[str, Span], Connection] = {}

    def declare(self, config: Value, name: str = "", client: Value | None = None) -> list[Connection]:
        """`config` is a URL, or a dict or parameter object in any framework's form. `client` is what takes it.

        There is one connection for each thing that it may be.
        """
        return [self._declare(each, name, client or config) for each in _settings(config) or [config]]

    def _declare(self, config: Value, name: str, outer: Value) -> Connection:
        url, program, arguments = _endpoint(config)
        words = [program, *arguments] if program else []
        server = Server("", scope_of(outer.at), outer.at, _word(url) if url else None, tuple(map(_word, words)))
        server = server._replace(name=name or _name(server) or unnamed(outer))
        folder = option(config, "cwd")
        target = Target(
            outer.at.path,
            server.name,
            default_text(url) if url else "",
            [*map(default_text, words)],
            default_text(folder) if folder else "",
        )
        if target.url.endswith(".py") and "://" not in target.url:
            target = target._replace(url="", words=["python", target.url])
        settings = {}
        for key in _CREDENTIALS:
            value = option(config, key) or option(outer, key)
            for label, each in value.entries.items() if isinstance(value, Map) else [(key, value)]:
                settings[str(label)] = str(constant(each))
                if each and text(each):
                    self.builder.note(*secrets_in(str(label), text(each), each.at))
        address = with_switches(target.url or " ".join(target.words), settings)
        self.builder.note(server, ServerAddress(server.scope, server.name, address))
        kinds = [last_name(outer), last_name(config), text(option(config, "type")), text(option(config, "transport"))]
        if any("Sse" in kind or "SSE" in kind or kind in ("sse", "sse_client") for kind in kinds):
            self.builder.note(LegacyMcp(outer.at, f"server `{server.name}`", "sse"))
        own = [each for each in self.sources.own if each.call.site == config.site] or self.sources.find(target)
        return Connection(server, address, own, bool(own) or self.sources.holds(target))

    def grants(
        self,
        connections: list[Connection],
        at: Span,
        only: list[str] | None = None,
        asked: Callable[[str], bool] = lambda _: False,
    ) -> list[Grant]:
        """Whole servers, or `only` some of their tools. `asked` says of a tool whether a person approves it."""
        grants = []
        for each in connections:
            scope, names = each.server.scope, {own.name for own in each.own}
            name = names.pop() if len(names) == 1 else each.server.name
            known = by_name([*self.mcp.claims(scope, each.server.name), *each.offered(scope)])
            self._granted[name, at] = each
            place = each.server.at if self._built.setdefault(each.server.at, name) == name else None
            for pattern in ["*"] if only is None else only:
                for grant in self.mcp.grants(
                    scope, name, pattern, at, unattended=True, address=each.address, known=known
                ):
                    grants.append(
                        grant._replace(
                            unattended=not asked(tool_name(grant)), from_source=each.in_repository, filtered_at=place
                        )
                    )
        return grants

    def narrowed(self, grant: Grant, names: list[str]) -> list[Grant]:
        """What is left of a server's grant when only these names pass. A client may put a prefix on them."""
        connection = self._granted.get((grant.server or "", grant.at))
        if not connection:
            return [grant]
        if tool_name(grant) == "*":
            return self.grants([connection], grant.at, names, lambda _: not grant.unattended)
        return [grant._replace(whole_server=False)] if any(name.endswith(tool_name(grant)) for name in names) else []


def _settings(config: Value | None, depth: int = 0) -> list[Value]:
    """What holds the URL or the command, inside the sessions, streams and parameter objects around it."""
    found = []
    for each in elements(config) if depth < _DEEPEST else ():
        inner = next(filter(None, (option(each, key) for key in _NESTED)), None)
        if isinstance(each, Opaque) and each.name.endswith(("()[*]", "()[]", ".__aenter__()")):
            inner = each.receiver
        elif last_name(each) in _WRAPPERS:
            inner = inner or option(each, _WRAPPERS[last_name(each)], 0)
        found += (_settings(inner, depth + 1) if inner else []) or [each]
    return list(dict.fromkeys(found))[:_MOST_CHOICES]


def _endpoint(config: Value) -> tuple[Value | None, Value | None, list[Value]]:
    """The URL, or the program and its arguments."""
    kind = last_name(config)
    if isinstance(config, Const | Text) or (isinstance(config, Opaque) and default_text(config) != UNSET):
        return config, None, []
    url = option(config, "url", 0 if kind in _TAKE_A_URL else None) or option(config, "server_url")
    script = option(config, "script_path", 0) if kind in ("PythonStdioTransport", "NodeStdioTransport") else None
    program = None if script else option(config, "command", 0 if "Stdio" in kind else None)
    if line := option(config, "full_command"):
        words = [Const(line.site, each) for each in text(line).split()]
        return None, words[0] if words else line, [*words[1:]]
    return url or script, program, list(elements(option(config, "args", 1)))


def tool_name(grant: Grant) -> str:
    """A tool's name without its server's."""
    return grant.tool.removeprefix(f"mcp__{grant.server}__")


def _word(value: Value) -> Word:
    written = text(value) or wording(value).partition("\n")[0].replace("{}", UNSET)
    return Word(written or UNSET, value.at)


def _name(server: Server) -> str:
    if server.url:
        host = server.url.text.partition("://")[2].partition("/")[0].rpartition("@")[2].partition("?")[0]
        return "" if "$" in host else host
    words = [word.text for word in server.command]
    operands = (
        word
        for before, word in pairwise(words)
        if not word.startswith(("-", "$")) and word not in _RUNNERS and before not in _TAKES_A_VALUE
    )
    path = PurePosixPath(next(operands, ""))
    name = path.name.partition("@")[0].removesuffix(".py")
    return path.parent.name.removeprefix("@") if name == "mcp" and path.parent.name else name
