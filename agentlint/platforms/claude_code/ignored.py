"""What authors write in agents and settings that Claude Code does not apply."""

import re

from agentlint.knowledge import load
from agentlint.knowledge.builtins import builtins
from agentlint.loader import Loader
from agentlint.model.components import Component, Root
from agentlint.model.facts import IgnoredRestriction, UnmatchedGrant
from agentlint.model.findings import Edit
from agentlint.model.grants import ToolKind
from agentlint.platforms.claude_code.entries import Entry, rule_entries
from agentlint.platforms.claude_code.grants import Granter, Toolset


def check_agent(loader: Loader, root: Root, agent: Component, toolset: Toolset, granter: Granter) -> None:
    _check_specifiers(loader, agent, toolset)
    _check_names(loader, agent, toolset, granter)
    if not root.sets_permissions:
        _check_plugin_guards(loader, agent)


def check_settings(loader: Loader, root: Root) -> None:
    for file in root.settings:
        permissions = file["permissions"]
        deny, ask = rule_entries(permissions["deny"]), rule_entries(permissions["ask"])
        if root.sets_permissions:
            refused = {_subject(rule.tool, rule) for rule in deny}
            refused |= {("Edit", path) for tool, path in refused if tool == "Read" and path}
            for rules, holding in ((deny, refused), (ask, refused | {_subject(rule.tool, rule) for rule in ask})):
                for rule in rules:
                    _check_rule(loader, rule, holding)
            for key in (key for key in ("deny", "ask") if file[key].value):
                problem = f"`{key}` is outside `permissions`, so Claude Code applies none of its rules."
                loader.model.add(IgnoredRestriction(file.key_at(key), key, problem, "Move it under `permissions`."))
        elif deny or ask:
            problem = (
                f"Claude Code ignores `permissions` in a plugin, so these rules of `{root.scope.name}` do not apply."
            )
            fix = "Move the rules to the project's `.claude/settings.json`, or use `disallowedTools` on the agents."
            loader.model.add(IgnoredRestriction(file.key_at("permissions"), root.scope.name, problem, fix))


def _subject(tool: str, rule: Entry) -> tuple[str, str]:
    return tool, (rule.specifier or "").removeprefix("./")


def _check_rule(loader: Loader, rule: Entry, holding: set[tuple[str, str]]) -> None:
    """A deny or ask rule that cannot match, unless one beside it does its work, as a `Read` denial does for edits."""
    text, tools = rule.node.text, builtins("claude_code")
    real = next((name for name in tools if name.lower() == rule.tool.lower()), rule.tool)
    reason = "tool names are case-sensitive"
    if not rule.is_bare and real in load("claude_code")["path_rules_go_to"]:
        real = load("claude_code")["path_rules_go_to"][real]
        reason = "Claude Code consults only `Read` and `Edit` rules for paths"
    if real != rule.tool:
        if _subject(real, rule) not in holding:
            edit, fix = Edit(rule.node.part(0, len(rule.tool)).at, real), f"Write `{text.replace(rule.tool, real, 1)}`."
            loader.model.add(IgnoredRestriction(rule.node.at, text, f"`{text}` never matches: {reason}.", fix, (edit,)))
        return
    for dead in load("claude_code")["dead_specifiers"] if not rule.is_bare else ():
        if dead["tool"] == rule.tool and re.search(dead["pattern"], rule.specifier or ""):
            problem = f"`{text}` does not match what it means to: {dead['because']}."
            loader.model.add(IgnoredRestriction(rule.node.at, text, problem, dead["fix"]))
            return


def _check_specifiers(loader: Loader, agent: Component, toolset: Toolset) -> None:
    """One fact a tool: an agent often lists a dozen `Bash(...)` entries."""
    tools, listed = builtins("claude_code"), toolset.listed or ()
    settled = {entry.tool for entry in listed if entry.is_bare} | {entry.tool for entry in toolset.disallowed}
    for entry in listed:
        if entry.tool in settled or entry.tool not in tools:
            continue
        settled.add(entry.tool)
        tool, text = tools[entry.tool].tool, entry.node.text
        if tool.kind is ToolKind.DELEGATION and not toolset.main_thread:
            problem = f"`{text}` limits only a main-thread agent. As a subagent, `{agent.name}` can start any agent."
            fix = f"Make it the main thread with the `agent` setting, or remove `{entry.tool}`."
        elif tool.capabilities:
            problem = f"`{text}` gives `{agent.name}` all of `{entry.tool}`: in `tools`, a specifier limits nothing."
            fix = f"Remove `{entry.tool}`, or write it bare and put the limit in permission rules or a hook."
        else:
            continue
        loader.model.add(IgnoredRestriction(entry.node.at, agent.name, problem, fix))


def _check_names(loader: Loader, agent: Component, toolset: Toolset, granter: Granter) -> None:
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
            loader.model.add(UnmatchedGrant(entry.node.at, agent.name, entry.tool, candidates))
    spellings = {name.lower(): name for name in tools}
    for entry in toolset.disallowed:
        if entry.mcp and entry.mcp[0] in scoped:
            meant = entry.tool.replace(f"__{entry.mcp[0]}", f"__{scoped[entry.mcp[0]]}", 1)
        else:
            meant = spellings.get(entry.tool.lower(), entry.tool)
        if all(other.tool != meant for other in toolset.disallowed):
            problem = f"`{entry.tool}` matches no tool, so it takes nothing away from `{agent.name}`."
            edit = Edit(entry.node.part(0, len(entry.tool)).at, meant)
            loader.model.add(IgnoredRestriction(entry.node.at, agent.name, problem, f"Write `{meant}`.", (edit,)))


def _check_plugin_guards(loader: Loader, agent: Component) -> None:
    fields = agent.markdown.fields
    guards = {
        "permissionMode": fields["permissionMode"].text in load("claude_code")["strict_modes"],
        "hooks": "PreToolUse" in fields["hooks"] or "PermissionRequest" in fields["hooks"],
    }
    for key in (key for key, is_guard in guards.items() if is_guard):
        problem = f"Claude Code ignores `{key}` on a plugin's agent, so it does not guard `{agent.name}`."
        other = "move the hook to the plugin's `hooks/hooks.json`" if key == "hooks" else "ship it in `.claude/agents/`"
        fix = f"Take the tools away with `tools` or `disallowedTools`, or {other}."
        loader.model.add(IgnoredRestriction(fields.key_at(key), agent.name, problem, fix))
