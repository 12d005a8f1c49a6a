"""Agents by capability, for a terminal."""

from collections import Counter
from collections.abc import Iterable, Iterator

import click

from agentlint.model.grants import HARMFUL, Capability
from agentlint.model.wording import count
from agentlint.reports.graph.document import AgentEntry, Document, NodeEntry
from agentlint.reports.graph.scopes import Group, groups
from agentlint.reports.inert import clipped, log_line, visible, width

_CELL = 8
_WIDEST_NAME = 36
_LEGEND = (
    "ingest: takes in outsiders' text.  egress: sends data out.  exec: runs code.\n"
    "yes: nobody is asked.  asks: a person is asked.  (...): implied, not written down."
)


def as_table(document: Document, columns: int) -> str:
    names = (width(visible(clipped(agent["name"]))) for agent in document["agents"])
    indent = min(max([len("agent"), *names]), _WIDEST_NAME) + 4
    lines = []
    for group in groups(document):
        lines += [*_group(group, indent, columns), ""]
    for gap in document["unresolved"]:
        place = f"{gap['location']['path']}:{gap['location']['line']}"
        lines.append(f"{click.style('not analysed:', fg='yellow')} {visible(place)}: {visible(gap['what'])}")
    if document["agents"]:
        lines.append(click.style(_LEGEND, dim=True))
    kinds = (
        sorted(agent["kind"] for agent in document["agents"])
        + _kinds(document["nodes"])
        + ["edge"] * len(document["edges"])
    )
    return "\n".join([*lines, click.style(f"{_tally(kinds) or 'No agents'}.", bold=True), ""])


def _group(group: Group, indent: int, columns: int) -> Iterator[str]:
    scope = group.scope
    title = click.style(f"{scope['kind']} {visible(scope['name'])}", bold=True)
    yield f"{title}  {click.style(visible(scope['path'] or '.'), dim=True)}"
    if group.agents:
        yield click.style("  agent".ljust(indent) + "".join(c.ljust(_CELL) for c in Capability) + "tools", dim=True)
    room = columns - indent - _CELL * len(Capability)
    for agent in group.agents:
        name = log_line(f"  {visible(clipped(agent['name']))}")
        if width(name) + 2 > indent:
            yield name
            name = ""
        cells = "".join(_cell(agent, capability) for capability in Capability)
        yield name + " " * (indent - width(name)) + cells + _tools(agent, room)
    if others := _tally(_kinds(group.nodes)):
        yield click.style(f"  {'and ' * bool(group.agents)}{others}", dim=True)


def _cell(agent: AgentEntry, capability: Capability) -> str:
    if capability not in agent["capabilities"]:
        return click.style("-".ljust(_CELL), dim=True)
    unattended = capability in agent["unattended"]
    word = "yes" if unattended else "asks"
    colour = ("red" if unattended else "yellow") if capability in HARMFUL else None
    return click.style((word if capability in agent["named"] else f"({word})").ljust(_CELL), fg=colour)


def _tools(agent: AgentEntry, room: int) -> str:
    if agent["inherits_all_tools"]:
        return "all, inherited"
    names = list(dict.fromkeys(visible(tool["name"]) for tool in agent["tools"]))
    shown = names[:1]
    while len(shown) < len(names) and width(", ".join(names[: len(shown) + 1])) <= room - len(" +99"):
        shown = names[: len(shown) + 1]
    return (", ".join(shown) or "none") + (f" +{len(names) - len(shown)}" if len(shown) < len(names) else "")


def _kinds(nodes: Iterable[NodeEntry]) -> list[str]:
    return sorted(node["kind"] for node in nodes if node["kind"] != "hub")


def _tally(kinds: list[str]) -> str:
    return ", ".join(count(number, kind) for kind, number in Counter(kinds).items())
