"""What the tool under the cursor can do, whether it asks, and why."""

from collections import defaultdict
from collections.abc import Iterator

from lsprotocol import types

from agentlint.lsp.snapshot import Snapshot
from agentlint.model.grants import Capability, Grant, GrantOrigin, in_order
from agentlint.model.wording import count, listing

_MOST_TOOLS = 12
_CAN = {
    Capability.INGEST: "take in text that outsiders write",
    Capability.READ: "read private data",
    Capability.WRITE: "change files or outside state",
    Capability.EGRESS: "send data out",
    Capability.EXEC: "run code",
}
_HELD = {
    GrantOrigin.NAMED: "it is listed by name",
    GrantOrigin.INHERITED: "it is inherited: no list of tools leaves it out",
    GrantOrigin.DEFAULT: "it is on by default",
    GrantOrigin.SERVER: "it comes with the whole server",
}


def hover(snapshot: Snapshot, path: str, position: types.Position) -> types.Hover | None:
    """For a tool, or for the setting that approves it. It is plain text, since the names are the repository's."""
    text, cursor = snapshot.text(path), types.Range(position, position)
    holders: defaultdict[tuple[str, ...], list[str]] = defaultdict(list)
    for agent in snapshot.outcome.analysis.graph.agents.values():
        for grant in agent.grants:
            places = (grant.at, grant.approval.at) if grant.approval else (grant.at,)
            if any(at.path == path and text.touches(at, cursor) for at in places):
                holders[tuple(_describe(grant))].append(agent.name)
    paragraphs = [
        "\n".join(map(snapshot.safe, (*lines, f"Held by {listing(dict.fromkeys(names), 3)}, as {why}.")))
        for (*lines, why), names in list(holders.items())[:_MOST_TOOLS]
    ]
    if len(holders) > _MOST_TOOLS:
        paragraphs.append(f"And {count(len(holders) - _MOST_TOOLS, 'more tool')}: `agentlint graph` lists them all.")
    content = types.MarkupContent(types.MarkupKind.PlainText, "\n\n".join(paragraphs))
    return types.Hover(content) if paragraphs else None


def _describe(grant: Grant) -> Iterator[str]:
    """Lines about the tool, and last a clause on why it is held."""
    held = in_order(grant.capabilities)
    yield f"`{grant.tool}` can:" if held else f"`{grant.tool}` does not itself read, change or send anything."
    for each in held:
        why = ", by running code" if each in grant.implied else ", perhaps" if each in grant.guessed else ""
        yield f"- {_CAN[each]} ({each}){why}"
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
    yield _HELD[grant.origin]
