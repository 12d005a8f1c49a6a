"""What authors write in agents and settings that Claude Code does not apply."""

import re
from collections.abc import Iterator

from agentlint.knowledge import load
from agentlint.knowledge.builtins import builtins
from agentlint.model.components import Component, Root
from agentlint.model.facts import IgnoredRestriction, Reason, UnmatchedGrant
from agentlint.model.findings import Edit
from agentlint.model.grants import ToolKind
from agentlint.platforms.claude_code.entries import Entry, rule_entries
from agentlint.platforms.claude_code.grants import Granter, Toolset
from agentlint.syntax.node import Node


def check_agent(root: Root, agent: Component, toolset: Toolset, granter: Granter) -> Iterator[object]:
    yield from _specifiers(agent, toolset)
    yield from _unknown_names(agent, toolset, granter)
    if not root.sets_permissions:
        yield from _plugin_guards(agent)


def check_rules(root: Root, settings: Node) -> Iterator[IgnoredRestriction]:
    """The deny and ask rules of one settings file that never apply."""
    deny, ask = (rule_entries(settings["permissions"][key]) for key in ("deny", "ask"))
    if root.sets_permissions:
        refused = {_subject(rule.tool, rule) for rule in deny}
        refused |= {("Edit", path) for tool, path in refused if tool == "Read" and path}
        for rules, holding in ((deny, refused), (ask, refused | {_subject(rule.tool, rule) for rule in ask})):
            yield from filter(None, (_dead_rule(rule, holding) for rule in rules))
        for key in (key for key in ("deny", "ask") if settings[key].value):
            yield IgnoredRestriction(settings.key_at(key), key, Reason("claude-code.rules-outside-permissions"))
    elif deny or ask:
        yield IgnoredRestriction(
            settings.key_at("permissions"), root.scope.name, Reason("claude-code.plugin-permissions")
        )


def _subject(tool: str, rule: Entry) -> tuple[str, str]:
    return tool, (rule.specifier or "").removeprefix("./")


def _dead_rule(rule: Entry, holding: set[tuple[str, str]]) -> IgnoredRestriction | None:
    """A deny or ask rule that cannot match, unless one beside it does its work, as a `Read` denial does for edits."""
    at, text, known = rule.node.at, rule.node.text, load("claude_code")
    real = next((name for name in builtins("claude_code") if name.lower() == rule.tool.lower()), rule.tool)
    behaviour = "claude-code.rule-case"
    if not rule.is_bare and real in known["path_rules_go_to"]:
        real, behaviour = known["path_rules_go_to"][real], "claude-code.path-rule-tool"
    if real != rule.tool:
        reason, edit = (
            Reason(behaviour, meant=text.replace(rule.tool, real, 1)),
            Edit(rule.node.part(0, len(rule.tool)).at, real),
        )
        return None if _subject(real, rule) in holding else IgnoredRestriction(at, text, reason, (edit,))
    for dead in known["dead_specifiers"] if not rule.is_bare else ():
        if dead["tool"] == rule.tool and re.search(dead["pattern"], rule.specifier or ""):
            return IgnoredRestriction(at, text, Reason(dead["reason"]))
    return None


def _specifiers(agent: Component, toolset: Toolset) -> Iterator[IgnoredRestriction]:
    """One fact a tool: an agent often lists a dozen `Bash(...)` entries."""
    tools, listed = builtins("claude_code"), toolset.listed or ()
    settled = {entry.tool for entry in listed if entry.is_bare} | {entry.tool for entry in toolset.disallowed}
    for entry in listed:
        if entry.tool in settled or entry.tool not in tools:
            continue
        settled.add(entry.tool)
        tool = tools[entry.tool].tool
        delegates = tool.kind is ToolKind.DELEGATION and not toolset.main_thread
        if delegates or tool.capabilities:
            behaviour = "claude-code.subagent-list" if delegates else "claude-code.tools-specifier"
            yield IgnoredRestriction(
                entry.node.at, agent.name, Reason(behaviour, entry=entry.node.text, tool=entry.tool)
            )


def _unknown_names(agent: Component, toolset: Toolset, granter: Granter) -> Iterator[object]:
    tools = builtins("claude_code")
    scoped = {declared: name for name, declared in granter.own_servers.items()}
    for entry in toolset.listed or ():
        if entry.mcp is None:
            candidates = None if entry.tool in tools else tuple(tools)
        elif entry.mcp[0] in scoped:
            candidates = (entry.tool.replace(f"__{entry.mcp[0]}", f"__{scoped[entry.mcp[0]]}", 1),)
        else:
            known = granter.mcp.known_tools(agent.scope, granter.own_servers.get(entry.mcp[0], entry.mcp[0]))
            is_missing = known and "*" not in entry.mcp[1] and entry.mcp[1] not in known
            candidates = tuple(f"mcp__{entry.mcp[0]}__{name}" for name in known) if is_missing else None
        if candidates is not None:
            yield UnmatchedGrant(entry.node.at, agent.name, entry.tool, candidates)
    spellings = {name.lower(): name for name in tools}
    for entry in toolset.disallowed:
        if entry.mcp and entry.mcp[0] in scoped:
            meant = entry.tool.replace(f"__{entry.mcp[0]}", f"__{scoped[entry.mcp[0]]}", 1)
        else:
            meant = spellings.get(entry.tool.lower(), entry.tool)
        if all(other.tool != meant for other in toolset.disallowed):
            reason = Reason("claude-code.unknown-disallowed", tool=entry.tool, meant=meant)
            yield IgnoredRestriction(
                entry.node.at, agent.name, reason, (Edit(entry.node.part(0, len(entry.tool)).at, meant),)
            )


def _plugin_guards(agent: Component) -> Iterator[IgnoredRestriction]:
    fields = agent.markdown.fields
    if fields["permissionMode"].text in load("claude_code")["strict_modes"]:
        yield IgnoredRestriction(fields.key_at("permissionMode"), agent.name, Reason("claude-code.plugin-agent-mode"))
    if "PreToolUse" in fields["hooks"] or "PermissionRequest" in fields["hooks"]:
        yield IgnoredRestriction(fields.key_at("hooks"), agent.name, Reason("claude-code.plugin-agent-hooks"))
