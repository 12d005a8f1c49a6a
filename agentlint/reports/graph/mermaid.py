"""A Mermaid flowchart. Gated edges are dotted, and ungated ones solid."""

import re

from agentlint.reports.graph.document import AgentEntry, Document
from agentlint.reports.graph.scopes import drawn_edges, groups
from agentlint.reports.inert import visible


def as_mermaid(document: Document) -> str:
    ids: dict[str, str] = {}
    lines = ["flowchart LR"]
    for number, group in enumerate(groups(document)):
        lines.append(f'  subgraph s{number}["{group.scope["kind"]} {_text(group.title)}"]')
        for agent in group.agents:
            ids[agent["id"]] = f"n{len(ids)}"
            lines.append(f'    {ids[agent["id"]]}["{_text(agent["name"])}<br>{_capabilities(agent)}"]')
        for node in group.nodes:
            ids[node["id"]] = f"n{len(ids)}"
            kind = "" if node["kind"] == "hub" else f"{node['kind']} "
            lines.append(f'    {ids[node["id"]]}(["{kind}{_text(node["name"])}"])')
        lines.append("  end")
    drawn = drawn_edges(document)
    for edge in drawn.values():
        arrow, gates = ("-.->", f" ({', '.join(edge['guards'])})") if edge["guards"] else ("-->", "")
        lines.append(f'  {ids[edge["source"]]} {arrow}|"{edge["kind"]}{gates}"| {ids[edge["target"]]}')
    if hidden := len(document["edges"]) - len(drawn):
        lines.append(f'  hidden["{hidden} edges at crowded nodes or between plugins are not drawn"]')
    if document["unresolved"]:
        lines.append(f'  unresolved["not analysed: {len(document["unresolved"])}"]')
    return "\n".join(lines) + "\n"


def _capabilities(agent: AgentEntry) -> str:
    words = (each if each in agent["unattended"] else f"{each} (asks)" for each in agent["capabilities"])
    return ", ".join(words) or "no capabilities"


def _text(name: str) -> str:
    """Labels are read as Markdown and as HTML, so all but letters, digits and inner hyphens become entities."""
    return re.sub(r"(?!(?<=[^\W_])[- ][^\W_])[\W_]", lambda match: f"#{ord(match[0])};", visible(name)) or "#32;"
