"""Every rule that removes a permission prompt, with how far it reaches."""

from collections.abc import Iterator

from agentlint.graph.capability import Graph
from agentlint.inspection.profile import Approved, Effect
from agentlint.knowledge.builtins import builtins
from agentlint.model.agents import Scope
from agentlint.model.components import Component, ComponentKind, Root
from agentlint.model.grants import HARMFUL, Capability, ToolKind
from agentlint.model.permissions import Preapprovals
from agentlint.platforms.claude_code.entries import Entry, rule_entries, tool_entries
from agentlint.platforms.claude_code.setting_types import obeyed


def approvals(graph: Graph) -> Iterator[tuple[Scope, Approved]]:
    """Claude Code's entries as they are written, since a harmless one makes no grant; then those of any grant."""
    broad = [entry for each in graph.facts(Preapprovals) for entry in each.entries]
    by_rule, by_place = {(each.at, each.rule): each.power for each in broad}, {each.at: each.power for each in broad}
    granted = [
        (agent, grant, grant.approval) for agent in graph.agents.values() for grant in agent.grants if grant.approval
    ]
    sending = {approval.at for _, grant, approval in granted if Capability.EGRESS in grant.capabilities}
    listed = set()
    for scope, holder, entry in _written(graph):
        rule, at = entry.node.text, entry.node.at
        listed.add(at)
        yield (
            scope,
            Approved(rule, holder, by_rule.get((at, rule)), at, Effect.SENDS if at in sending else _effect(entry)),
        )
    for agent, _, (at, setting) in granted:
        if at not in listed:
            effect = Effect.SENDS if at in sending else Effect.OTHER
            yield agent.scope, Approved(setting.replace("`", ""), "", by_place.get(at), at, effect)


def _written(graph: Graph) -> Iterator[tuple[Scope, str, Entry]]:
    for skill in graph.facts(Component):
        if skill.kind is not ComponentKind.AGENT:
            yield from (
                (skill.scope, skill.name, each) for each in tool_entries(skill.markdown.fields["allowed-tools"])
            )
    for root in graph.facts(Root):
        for settings in obeyed(root):
            yield from ((root.scope, "", each) for each in rule_entries(settings["permissions"]["allow"]))


def _effect(entry: Entry) -> Effect:
    builtin = builtins("claude_code").get(entry.tool)
    if builtin and HARMFUL.isdisjoint(builtin.tool.capabilities):
        return Effect.HARMLESS
    return Effect.ANY_FILE if builtin and builtin.tool.kind is ToolKind.FILE and entry.is_bare else Effect.OTHER
