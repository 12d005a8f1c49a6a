"""One HTML file that needs no network. Its script builds the page from the data, as text nodes only."""

import json
from base64 import b64encode
from collections.abc import Iterator, Sequence
from hashlib import sha256
from pathlib import Path
from string import Template
from typing import TypedDict

from agentlint.engine.run import fingerprint
from agentlint.graph.capability import Graph
from agentlint.graph.subjects import Subjects
from agentlint.model.agents import EdgeKind
from agentlint.model.commands import SurfaceNode
from agentlint.model.findings import Finding
from agentlint.reports.graph.document import (
    Document,
    Location,
    NodeEntry,
    ScopeEntry,
    location,
    masked,
    scope_entry,
    shared_nodes,
)
from agentlint.reports.graph.layout import CARD_HEIGHT, CARD_WIDTH, Drawing, draw
from agentlint.reports.graph.scopes import drawn_edges, groups

_ASSETS = Path(__file__).parent / "page"
_SCRIPTS = ("model", "parts", "state", "filters", "picture", "table", "findings", "details", "keyboard", "app")
_ID_LENGTH = 12
_NO_SCOPE: ScopeEntry = {"kind": "", "name": "Other files", "path": ""}


class _Step(TypedDict):
    label: str
    location: Location
    node: str


class _FindingEntry(TypedDict):
    id: str
    rule: str
    level: str
    message: str
    fix: str
    location: Location
    subjects: list[str]
    flow: list[_Step]
    related: list[dict[str, object]]


def as_html(document: Document, graph: Graph, findings: Sequence[Finding], title: str) -> str:
    subjects, shared = graph.subjects, shared_nodes(graph)
    entries = [_finding(each, subjects, shared) for each in sorted(findings, key=lambda finding: -finding.level)]
    files = masked(list(_files(entries, subjects)), graph)
    document = {**document, "nodes": [*document["nodes"], *files]}
    data = {
        **document,
        **masked({"title": title, "findings": entries}, graph),
        "groups": _groups(document),
        "card": [CARD_WIDTH, CARD_HEIGHT],
    }
    style = (_ASSETS / "page.css").read_text("utf-8")
    script = "\n".join((_ASSETS / f"{name}.js").read_text("utf-8") for name in _SCRIPTS)
    return Template((_ASSETS / "page.html").read_text("utf-8")).substitute(
        style=style,
        script=script,
        style_hash=_hash(style),
        script_hash=_hash(script),
        data=json.dumps(data, separators=(",", ":")).replace("<", "\\u003c").replace("##", "#\\u0023"),
    )


def _groups(document: Document) -> list[dict[str, object]]:
    """A drawing that spans scopes goes with the scope of its first node."""
    hubs = {node["id"] for node in document["nodes"] if node["kind"] == "hub"}
    files = hubs & {edge["source"] for edge in document["edges"] if edge["kind"] == EdgeKind.SHARES_FILES}
    drawings: dict[str, Drawing] = {each["centres"][0][0]: each for each in draw(drawn_edges(document), files)}
    drawn = {node for drawing in drawings.values() for node, _ in drawing["centres"]}
    arranged: list[dict[str, object]] = []
    for group in groups(document):
        members = [agent["id"] for agent in group.agents] + [node["id"] for node in group.nodes]
        own, loose = [drawings[id] for id in members if id in drawings], [id for id in members if id not in drawn]
        arranged.append(
            {"scope": group.scope, "title": group.title, "members": members, "drawings": own, "loose": loose}
        )
    return arranged


def _finding(finding: Finding, subjects: Subjects, shared: dict[str, SurfaceNode]) -> _FindingEntry:
    def drawn_as(node: str) -> str:
        return shared[node].id if node in shared else node

    route = finding.route or [subjects.owners(step.at)[0] for step in finding.flow]
    return {
        "id": fingerprint(finding)[:_ID_LENGTH],
        "rule": finding.rule,
        "level": str(finding.level),
        "message": " ".join((finding.message, *finding.assumptions)),
        "fix": finding.fix,
        "location": location(finding.at),
        "subjects": list(dict.fromkeys(map(drawn_as, finding.subjects))),
        "flow": [
            {"label": step.label, "location": location(step.at), "node": drawn_as(node)}
            for step, node in zip(finding.flow, route, strict=True)
        ],
        "related": [{"label": each.label, "location": location(each.at)} for each in finding.related],
    }


def _files(findings: list[_FindingEntry], subjects: Subjects) -> Iterator[NodeEntry]:
    """The skills, commands and other files that findings are about or pass through."""
    named = {node for each in findings for node in (*each["subjects"], *(step["node"] for step in each["flow"]))}
    for file in filter(None, map(subjects.file, sorted(named))):
        yield {
            "id": file.id,
            "kind": str(file.kind),
            "name": file.name,
            "scope": scope_entry(file.scope) if file.scope else _NO_SCOPE,
            "location": location(file.at),
            "target": None,
        }


def _hash(text: str) -> str:
    return "sha256-" + b64encode(sha256(text.encode()).digest()).decode()
