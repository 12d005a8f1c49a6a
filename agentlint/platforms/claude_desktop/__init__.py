"""Claude Desktop's MCP config."""

from collections.abc import Iterator

from agentlint.model.agents import Scope
from agentlint.model.facts import Reason, Rejected
from agentlint.model.text import Document
from agentlint.platforms.clients.files import not_loaded
from agentlint.platforms.interface import FileType, Platform
from agentlint.platforms.mcp.servers import read_servers
from agentlint.syntax.json import parse_json
from agentlint.syntax.source import Source

_NAME = "Claude Desktop"


def _read(source: Source, scope: Scope) -> Iterator[object]:
    config = parse_json(source, comments=True)
    yield Document(config)
    yield from read_servers(scope, config["mcpServers"])
    for name, entry in config["mcpServers"].mapping.items():
        if "url" in entry and "command" not in entry:
            yield Rejected(entry.key_at("url"), Reason("mcp.local-only", server=name, client=_NAME))


PLATFORMS = (Platform(_NAME, (FileType("MCP config", ("claude_desktop_config.json",), _read, not_loaded(_NAME)),)),)
