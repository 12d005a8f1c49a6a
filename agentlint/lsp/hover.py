"""What the tool under the cursor can do, whether it asks, and why."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cache

from lsprotocol import types

from agentlint.graph.capability import Graph
from agentlint.lsp.snapshot import Snapshot
from agentlint.model.components import Component, ComponentKind
from agentlint.model.grants import ABILITIES, Grant, GrantOrigin, ToolKind, in_order
from agentlint.model.wording import count, listing
from agentlint.platforms.claude_code.entries import tool_entries
from agentlint.syntax.source import Span

_MOST_TOOLS = 12
_HELD = {
    GrantOrigin.NAMED: "it is listed by name",
    GrantOrigin.INHERITED: "it is inherited, as no list of tools leaves it out",
    GrantOrigin.DEFAULT: "it is on by default",
    GrantOrigin.SERVER: "it comes with the whole server",
}


def hover(snapshot: Snapshot, path: str, position: types.Position) -> types.Hover | None:
    """For a tool, or for the setting that approves it. It is plain text, since the names are the repository's."""
    graph, text, cursor = snapshot.outcome.analysis.graph, snapshot.text(path), types.Range(position, position)

    @cache
    def under_cursor(at: Span) -> bool:
        """Tools that nobody wrote down may be placed at a whole JSON document, which is no name to hover on."""
        if at.path != path or not text.touches(at, cursor):
            return False
        return not text.text.startswith(("{", "["), text.offsets(at)[0])

    paragraphs = list(_held(graph, under_cursor)) or list(_withheld(graph, under_cursor))
    if len(paragraphs) > _MOST_TOOLS:
        more = count(len(paragraphs) - _MOST_TOOLS, "more tool")
        paragraphs[_MOST_TOOLS:] = [[f"And {more}: `agentlint graph` lists them all."]]
    value = "\n\n".join("\n".join(map(snapshot.safe, lines)) for lines in paragraphs)
    return types.Hover(types.MarkupContent(types.MarkupKind.PlainText, value)) if value else None


def _held(graph: Graph, under_cursor: Callable[[Span], bool]) -> Iterator[list[str]]:
    """The lines about each tool, once for all the agents that hold it alike."""
    holders: defaultdict[tuple[tuple[str, ...], GrantOrigin], list[str]] = defaultdict(list)
    for agent in graph.agents.values():
        for grant in agent.grants:
            if under_cursor(grant.at) or (grant.approval and under_cursor(grant.approval.at)):
                holders[tuple(_describe(grant)), grant.origin].append(agent.name)
    for (lines, origin), names in holders.items():
        yield [*lines, f"Held by {listing(dict.fromkeys(names), 3)}: {_HELD[origin]}."]


def _withheld(graph: Graph, under_cursor: Callable[[Span], bool]) -> Iterator[list[str]]:
    for agent in (each for each in graph.facts(Component) if each.kind is ComponentKind.AGENT):
        for entry in tool_entries(agent.markdown.fields["tools"]):
            if under_cursor(entry.node.at):
                yield [f"This gives `{agent.name}` nothing: `{entry.tool}` is denied, repeated or not available."]


def _describe(grant: Grant) -> Iterator[str]:
    held, delegates = in_order(grant.capabilities), grant.kind is ToolKind.DELEGATION
    yield f"`{grant.tool}` can:" if held or delegates else f"`{grant.tool}` does not read, change or send anything."
    if delegates:
        yield "- start other agents, which have tools of their own"
    for each in held:
        why = ", by running code" if each in grant.implied else ", perhaps" if each in grant.guessed else ""
        yield f"- {ABILITIES[each]} ({each}){why}"
    if grant.limits:
        yield f"This goes for {listing(grant.limits)} only."
    if grant.assumed:
        yield f"Assumed: {grant.assumed}"
    if not grant.unattended:
        yield "It asks a person first: nothing approves it in advance."
    elif grant.approval:
        yield f"It runs without asking, because of `{grant.approval.setting}` at {grant.approval.at}."
    else:
        yield "It runs without asking, since nothing requires an approval for it."
