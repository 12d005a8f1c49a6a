"""From a Copilot agent's `tools`, `mcp-servers` and `target` to its effective grants."""

import re
from fnmatch import fnmatchcase
from functools import cache

from agentlint.knowledge import load
from agentlint.knowledge.builtins import Builtin, builtins
from agentlint.knowledge.servers import identify, words
from agentlint.knowledge.verbs import actions
from agentlint.model.agents import Scope
from agentlint.model.facts import Unresolved
from agentlint.model.grants import Capability, Grant, GrantOrigin, ToolKind
from agentlint.platforms.clients.grants import Granter
from agentlint.syntax.node import Node
from agentlint.syntax.source import Span


def entries(field: Node) -> list[Node]:
    """The names in a list or a comma-separated string."""
    if isinstance(field.value, str):
        return [field.part(*match.span()) for match in re.finditer(r"[^,\s](?:[^,]*[^,\s])?", field.text)]
    return [item for item in field if item.text.strip()]


class AgentTools:
    """An agent without a `target` runs in the editor, which asks, and in the cloud, which does not.

    It is judged as in the editor, except for its own `mcp-servers`: only the cloud could give it unattended egress,
    and only through those.
    """

    def __init__(self, editor: Granter, scope: Scope, fields: Node, addresses: dict[str, str]) -> None:
        self.editor = editor
        self.mcp = editor.catalog
        self.scope = scope
        self.addresses = editor.catalog.servers(editor.scope) | addresses
        self.unknown: list[Unresolved] = []
        self.cloud_only = fields["target"].text == "github-copilot"
        self.own_servers = {} if fields["target"].text == "vscode" else fields["mcp-servers"].mapping

    def inherited(self, at: Span) -> list[Grant]:
        grants = [grant for name in load("copilot")["inherited"] for grant in self._builtin(_tools()[name], name, at)]
        for server in load("copilot")["cloud_servers"] if self.cloud_only else ["*"]:
            grants += [] if server in self.own_servers else self._mcp(server, "*", at)
        grants = [grant._replace(origin=GrantOrigin.INHERITED, whole_server=False) for grant in grants]
        for server, entry in self.own_servers.items():
            grants += self._mcp(server, "*", (entry["tools"] or entry).head)
        return grants

    def named(self, entry: Node) -> list[Grant]:
        written = entry.text.strip()
        owner, _, name = written.rpartition("/")
        tools = _tools()
        if owner in self.own_servers or written in self.own_servers:
            return self._mcp(owner or written, name if owner else "*", entry.at)
        # An extension's tools are written `publisher.extension/tool`.
        if (not owner or owner.lower() in tools or "." in owner) and (
            builtin := tools.get(name.lower()) or tools.get(owner.lower())
        ):
            return self._builtin(builtin, written, entry.at)
        return self._mcp(owner, name, entry.at) if owner else self._bare(name, entry.at)

    def _builtin(self, builtin: Builtin, written: str, at: Span) -> list[Grant]:
        if self.cloud_only and builtin.name not in load("copilot")["cloud_tools"]:
            return []
        tool = self.mcp.overridden(builtin.tool, written)
        grant = Grant.of(written, tool, at, unattended=self.cloud_only)
        if not self.cloud_only:
            return self.editor.gated(grant, builtin.name)
        return [grant.without(Capability.EGRESS) if tool.kind is ToolKind.SHELL else grant]

    def _bare(self, name: str, at: Span) -> list[Grant]:
        """A name that is not built in: one tool of some server, or a whole server or tool set."""
        for server, entry in self.own_servers.items():
            if any(each.text == name for each in entries(entry["tools"])):
                return self._mcp(server, name, at)
        is_tool = actions(words(name)) and name not in self.addresses
        if not is_tool and (name in self.addresses or identify(name)):
            return self._mcp(name, "*", at)
        if self.cloud_only and not is_tool:
            self.unknown.append(Unresolved(at, f"the tool `{name}` is unknown, and Copilot may ignore it", detail=True))
            return []
        origin = GrantOrigin.NAMED if is_tool else GrantOrigin.SERVER
        return [grant._replace(tool=name, origin=origin) for grant in self._mcp("*", name, at)]

    def _mcp(self, server: str, pattern: str, at: Span) -> list[Grant]:
        own = self.own_servers.get(server)
        wanted = [(pattern, at)]
        if own and own["tools"] and all(each.text != "*" for each in entries(own["tools"])):
            offered = [each for each in entries(own["tools"]) if fnmatchcase(each.text, pattern)]
            wanted = [(each.text, each.at if pattern == "*" else at) for each in offered]
        unattended, address = self.cloud_only or bool(own), self.addresses.get(server, "")
        grants = [
            grant._replace(tool=f"{server}/{grant.tool.removeprefix(f'mcp__{server}__')}")
            for name, place in wanted
            for grant in self.mcp.grants(self.scope, server, name, place, unattended=unattended, address=address)
        ]
        most = load("copilot")["cloud_servers"].get(server)
        if most and self.cloud_only and not own:
            return [each.without(*each.capabilities - set(most))._replace(whole_server=False) for each in grants]
        return grants if unattended else [g for each in grants for g in self.editor.gated_mcp(each, server, pattern)]


@cache
def _tools() -> dict[str, Builtin]:
    tools = builtins("copilot")
    return tools | {alias: tools[name] for name, text in load("copilot")["aliases"].items() for alias in text.split()}
