"""Advice is followed on the files of generated projects and pipelines, and the result is checked afresh."""

import json
import random
import re

import pytest

from agentlint.graph.flows import hops, leaks
from agentlint.graph.reach import is_open_source
from agentlint.model.grants import Capability
from agentlint.model.schemas import ReplyCheck
from agentlint.syntax.source import Span
from tests.pipelines import SLUG, cookbook, definition, reply
from tests.support import check, graph_of

RULES = ("read-write-egress", "exfiltration-path")
BUILTIN = ["read", "write", "bash", "web_fetch", "web_search"]
TOOLS = ["Read", "Edit", "Bash", "WebFetch", "WebSearch", "Agent", "mcp__slack__send_message", "mcp__github__get_issue"]
RULES_TO_ALLOW = [
    *("WebSearch", "Edit", "Bash(gh issue view:*)", "Bash(gh pr comment:*)", "Bash(gh api:*)", "Bash(git push:*)"),
    *("mcp__github__list_issues", "mcp__github__create_issue", "WebFetch(domain:github.com)", "Bash(npm test:*)"),
]


def pipeline(team, typed=()):
    schema = {"output_schema": reply(id=SLUG)}
    leaves = {name: definition(name, *team[name], **schema if name in typed else {}) for name in team if name != "lead"}
    return cookbook(*team["lead"], **leaves)


def project(team, allow=()):
    text = "---\nname: {}\ndescription: Works.\ntools: {}\n---\nGo.\n"
    agents = {f".claude/agents/{name}.md": text.format(name, json.dumps(tools)) for name, tools in team.items()}
    return agents | {".claude/settings.json": json.dumps({"permissions": {"allow": list(allow)}})}


def some(rng, options, most):
    return rng.sample(options, rng.randint(1, most))


def named(pattern, text):
    match = re.search(pattern, text)
    return re.findall(r"`([^`]+)`", match[1]) if match else []


def leaks_from(graph, name):
    """By brute force: whether any walk from a source, past a reader, to a sender has the agent as source or reader."""
    import networkx

    network = networkx.DiGraph((hop.sender, hop.receiver) for edge in graph.edges for hop in hops(graph, edge))
    network.add_nodes_from(graph.agents)
    agents = graph.agents.values()
    sources = [
        each
        for each in agents
        if any(not each.conversation or (g.unattended and is_open_source(g)) for g in each.holding(Capability.INGEST))
    ]
    return any(
        name in (source.name, reader.name)
        and networkx.has_path(network, source.id, reader.id)
        and networkx.has_path(network, reader.id, sender.id)
        for source in sources
        for reader in agents
        for sender in agents
        if reader.holding(Capability.READ) and sender.holding(Capability.EGRESS)
    )


def follow(tmp_path, team, build):
    """Follow each piece of advice on its own, and give what each claimed."""
    graph, claims = graph_of(tmp_path, build(team)), []
    for finding in check(tmp_path, {}):
        if finding.rule not in RULES or not (removal := named(r"^Remove (.*?) from", finding.fix)):
            continue
        name = graph.name(finding.agents[0])
        steps = [(removal, "That closes the path." in finding.fix)]
        if more := named(r"Removing (.*?) as well closes", finding.fix):
            steps.append((removal + more, True))
        for removed, closes in steps:
            after = graph_of(tmp_path, build(team | {name: [tool for tool in team[name] if tool not in removed]}))
            assert leaks_from(after, name) is not closes, finding.fix
            assert name not in {leak.egress.agent.name for leak in leaks(after)}
            claims.append(closes)
    return claims


def test_advice_on_pipelines_closes_what_it_says_and_no_more(tmp_path):
    rng, claims = random.Random(1), []
    for number in range(30):
        team = {name: some(rng, BUILTIN, 3) for name in ["lead", "a", "b", "c"][: rng.randint(2, 4)]}
        claims += follow(tmp_path / str(number), team, pipeline)
    assert min(claims.count(True), claims.count(False)) >= 10


def test_advice_on_projects_closes_what_it_says_and_no_more(tmp_path):
    rng, claims = random.Random(2), []
    for number in range(30):
        team, allow = {name: some(rng, TOOLS, 4) for name in "abc"[: rng.randint(1, 3)]}, some(rng, RULES_TO_ALLOW, 2)
        claims += follow(tmp_path / str(number), team, lambda team, allow=allow: project(team, allow))
    assert min(claims.count(True), claims.count(False)) >= 10


def test_a_schema_is_advised_only_where_it_closes_the_path(tmp_path):
    rng, tried = random.Random(3), 0
    for number in range(40):
        team, root = {name: some(rng, BUILTIN, 2) for name in ("lead", "a", "b")}, tmp_path / str(number)
        graph = graph_of(root, pipeline(team))
        for finding in check(root, {}):
            if typed := named(r"replies of (\S+) are checked", finding.fix):
                after = graph_of(root, pipeline(team, typed))
                after.facts(ReplyCheck).append(ReplyCheck(Span("harness.py"), schemas=True, quotes=False))
                assert graph.name(finding.agents[0]) not in {leak.egress.agent.name for leak in leaks(after)}
                tried += 1
    assert tried >= 3


@pytest.mark.parametrize("pattern", [r"^Remove (.*?), so", r"Or remove (.*?), so"])
def test_either_end_of_a_conversations_leak_closes_it(tmp_path, pattern):
    rng, tried = random.Random(4), 0
    for _ in range(30):
        allow = some(rng, RULES_TO_ALLOW, 6)
        for finding in check(tmp_path, project({}, allow)):
            if finding.rule == "exfiltration-path" and (removed := named(pattern, finding.fix)):
                left = check(tmp_path, project({}, [rule for rule in allow if rule not in removed]))
                assert "exfiltration-path" not in {each.rule for each in left}
                tried += 1
    assert tried >= 10


def test_a_plugins_subagent_still_reaches_the_conversation_that_starts_it(tmp_path):
    agent = "---\nname: a\ndescription: Works.\ntools: Read, Write, WebFetch, WebSearch\n---\nGo.\n"
    [finding] = check(tmp_path, {".claude-plugin/plugin.json": '{"name": "kit"}', "agents/a.md": agent})
    assert "only lowers the risk: its text still reaches the main conversation" in finding.fix
    assert "Removing `WebSearch` as well closes the path." in finding.fix
