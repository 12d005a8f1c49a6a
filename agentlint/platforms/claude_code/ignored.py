"""What authors write in agents that Claude Code does not apply."""

from collections.abc import Iterator

from agentlint.knowledge import load
from agentlint.knowledge.builtins import builtins
from agentlint.model.components import Component, Root
from agentlint.model.facts import IgnoredRestriction, Reason, UnmatchedGrant
from agentlint.model.findings import Edit
from agentlint.model.grants import ToolKind
from agentlint.platforms.claude_code.grants import Granter, Toolset


def check_agent(root: Root, agent: Component, toolset: Toolset, granter: Granter) -> Iterator[object]:
    yield from _specifiers(agent, toolset)
    yield from _unknown_names(agent, toolset, granter)
    if not root.sets_permissions:
        yield from _plugin_guards(agent)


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
        if entry.is_partial_glob:
            yield IgnoredRestriction(entry.node.at, agent.name, Reason("claude-code.disallowed-glob", tool=entry.tool))
            continue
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
