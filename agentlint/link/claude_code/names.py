"""Skills, agents and servers that config refers to by name."""

from collections.abc import Collection, Iterator
from difflib import get_close_matches

from agentlint.knowledge import load
from agentlint.loader import Loader
from agentlint.model.agents import ScopeKind
from agentlint.model.components import Component, ComponentKind, Root
from agentlint.model.facts import Dangling, Unresolved
from agentlint.platforms.claude_code.entries import tool_entries
from agentlint.platforms.claude_code.permissions import setting
from agentlint.syntax.node import Node

_TYPO = 0.85
_MAX_COMPARED = 200


def check_references(loader: Loader, root: Root, components: list[Component], servers: Collection[str]) -> None:
    """A name that is not here may be the user's own, unless it carries this plugin's prefix or is a near miss."""
    known = {"agent": dict.fromkeys(load("claude_code")["builtin_agents"]), "skill": {}}
    for component in components:
        file = component.markdown.body.source.path.removesuffix("/SKILL.md").rpartition("/")[2]
        known["agent" if component.kind is ComponentKind.AGENT else "skill"] |= dict.fromkeys(
            (component.name, file.removesuffix(".md"))
        )
    skill_files = loader.workspace.called("SKILL.md")
    for what, reference, owner in _references(root, components):
        prefix, _, name = reference.text.rpartition(":")
        is_ours = root.scope.kind is ScopeKind.PLUGIN and prefix.partition(":")[0] == root.scope.name
        if name in known[what] or (prefix and not is_ours):
            continue
        candidates = tuple(known[what])[:_MAX_COMPARED]
        is_elsewhere = what == "skill" and any(f"/{path}".endswith(f"/{name}/SKILL.md") for path in skill_files)
        if not is_elsewhere and (is_ours or get_close_matches(name[:100], candidates, 1, _TYPO)):
            loader.model.add(Dangling(reference.at, what, name, candidates, owner, group=f"{root.scope} lacks {name}"))
        else:
            loader.model.add(
                Unresolved(reference.at, f"the {what} `{name}` is not in this {root.scope.kind}", detail=True)
            )
    for server in (channel["server"] for manifest in root.manifests for channel in manifest["channels"]):
        if server.text and server.text not in servers:
            loader.model.add(Dangling(server.at, "MCP server", server.text, tuple(servers), root.scope.name))


def _references(root: Root, components: list[Component]) -> Iterator[tuple[str, Node, str]]:
    if (main := setting(root.settings, "agent")) and main.text:
        yield "agent", main, root.scope.name
    for component in components:
        fields = component.markdown.fields
        if component.kind is ComponentKind.AGENT:
            yield from (("skill", entry.node, component.name) for entry in tool_entries(fields["skills"]))
        elif fields["context"].text == "fork" and fields["agent"].text:
            yield "agent", fields["agent"], component.name
