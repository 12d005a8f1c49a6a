import json
import random
import re
import shutil
from itertools import combinations

import pytest

from agentlint.reports.graph.layout import CARD_HEIGHT, CARD_WIDTH, draw
from tests.review.fixtures import HELPDESK, SCOUT, SECRET, SETTINGS, agent, permissions
from tests.support import cli, write


@pytest.fixture
def helpdesk(tmp_path):
    return shutil.copytree(HELPDESK, tmp_path / "helpdesk")


def document(root, *arguments):
    return json.loads(cli(root, "graph", *arguments, "--format", "json").stdout)


def test_json_says_where_each_grant_and_its_approval_come_from(tmp_path):
    graph = document(write(tmp_path, {SCOUT: agent("Read, Edit"), SETTINGS: permissions(allow=["Edit"])}))
    scout = next(each for each in graph["agents"] if each["id"] == SCOUT)
    assert (graph["version"], scout["name"], scout["scope"]["kind"]) == (1, "scout", "project")
    assert scout["capabilities"] == scout["unattended"] == scout["named"] == ["read", "write"]
    assert scout["tools"][1] == {
        "name": "Edit",
        "kind": "file",
        "capabilities": ["write"],
        "unattended": True,
        "origin": "named",
        "implied": [],
        "limits": [],
        "server": None,
        "approval": {"setting": "Edit", "location": {"path": SETTINGS, "line": 4, "column": 7}},
        "assumed": None,
        "location": {"path": SCOUT, "line": 4, "column": 14},
    }


def test_edges_carry_their_gates_and_end_at_listed_nodes(helpdesk):
    graph = document(helpdesk)
    names = {node["id"]: node["name"] for node in graph["agents"] + graph["nodes"]}
    edges = {(names[each["source"]], each["kind"], names[each["target"]]): each["guards"] for each in graph["edges"]}
    assert edges["triage", "delegates-to", "ticket-reader"] == ["allowlist", "schema"]
    assert edges["reply-drafter", "shares-files-with", "the files of triage"] == ["person"]
    assert edges["the files of triage", "shares-files-with", "account-lookup"] == []
    assert edges["escalator", "uses", "slack"] == ["person"]
    assert {node["kind"] for node in graph["nodes"]} == {"hub", "server", "hook"}


def test_a_skill_that_a_person_must_start_does_nothing_unattended(tmp_path):
    write(tmp_path, {".claude/commands/fetch.md": "---\nallowed-tools: WebFetch\n---\nFetch.\n"})
    (skill,) = document(tmp_path)["agents"]
    assert (skill["kind"], skill["start"], skill["unattended"]) == ("skill", "asked", [])
    agents = document(write(tmp_path, {SETTINGS: permissions(allow=["Skill"])}))["agents"]
    assert [each["kind"] for each in agents if "egress" in each["unattended"]] == ["skill"]


def test_a_file_is_shown_with_its_neighbours(helpdesk):
    graph = document(helpdesk, "triage/subagents/link-checker.yaml")
    assert [each["name"] for each in graph["agents"]] == ["triage", "link-checker"]


def test_the_table(tmp_path):
    files = {SCOUT: agent("Read, Edit"), ".claude/agents/all.md": agent(None, "界界"), ".claude/agents/z.md": b"\xff"}
    lines = cli(write(tmp_path / "shop", files), "graph").stdout.splitlines()
    assert lines[:4] == [
        "project shop  .",
        "  agent  ingest  read    write   egress  exec    tools",
        "  界界   (yes)   (yes)   (asks)  (asks)  (asks)  all, inherited",
        "  scout  -       yes     asks    -       -       Read, Edit",
    ]
    assert lines[5].startswith("not analysed: .claude/agents/z.md:1: the file cannot be read")


def test_mermaid_draws_gated_edges_dotted(helpdesk):
    chart = cli(helpdesk, "graph", "--format", "mermaid").stdout
    ids = {name: id for id, name in re.findall(r'(n\d+)\(?\["([\w -]+)', chart)}
    assert f'{ids["triage"]} -.->|"delegates-to (allowlist, schema)"| {ids["ticket-reader"]}' in chart
    assert f'{ids["the files of triage"]} -->|"shares-files-with"| {ids["account-lookup"]}' in chart


def test_hostile_names_stay_text(tmp_path):
    write(tmp_path, {SCOUT: agent("Read", 'a"]\nclick n0 `b` <b>%%{init}%% $$x$$\x1b[2J')})
    (line,) = (each for each in cli(tmp_path, "graph", "--format", "mermaid").stdout.splitlines() if "click" in each)
    assert re.fullmatch(r' +n0\["(?:[a-zA-Z0-9 ]|#\d+;)+<br>read"\]', line)
    assert r"\nclick n0 `b` <b>%%{init}%% $$x$$\x1b[2J" in cli(tmp_path, "graph").stdout


@pytest.mark.parametrize("form", ["table", "json", "mermaid", "html"])
def test_every_format_is_repeatable_and_shows_no_secret(helpdesk, form):
    write(helpdesk, {SCOUT: agent("Bash", f"scout {SECRET}"), SETTINGS: permissions(allow=[f"Bash(curl {SECRET} *)"])})
    assert cli(helpdesk, "graph", "--format", form, "--output", helpdesk.parent / "out").stdout == ""
    report = cli(helpdesk, "graph", "--format", form).stdout
    assert report == (helpdesk.parent / "out").read_text("utf-8")
    assert "scout" in report
    assert SECRET[4:] not in report


def test_nothing_recognised_exits_with_3(tmp_path):
    result = cli(tmp_path, "graph", "--format", "json")
    assert (result.exit_code, json.loads(result.stdout)["agents"]) == (3, [])


@pytest.mark.parametrize("seed", range(30))
def test_the_layout_routes_every_edge_and_overlaps_no_cards(seed):
    choose = random.Random(seed).randrange
    edges = {index: {"source": str(choose(24)), "target": str(choose(24))} for index in range(5 + seed * 2)}
    routed = set()
    for drawing in draw(edges, sinks={"0"}):
        centres = dict(drawing["centres"])
        for (x, y), (other_x, other_y) in combinations(centres.values(), 2):
            assert abs(x - other_x) >= CARD_WIDTH or abs(y - other_y) >= CARD_HEIGHT
        for index, route in drawing["routes"]:
            assert (route[0], route[-1]) == (centres[edges[index]["source"]], centres[edges[index]["target"]])
            routed.add(index)
    assert routed == {index for index, edge in edges.items() if edge["source"] != edge["target"]}
