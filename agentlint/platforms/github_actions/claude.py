"""What Claude Code's flags and settings let it do when nobody can be asked."""

import re

from agentlint.knowledge.builtins import builtins
from agentlint.model.grants import Capability, Grant, ToolKind
from agentlint.platforms.claude_code.entries import Entry, tool_entries
from agentlint.platforms.claude_code.grants import Granter, Toolset
from agentlint.platforms.claude_code.permissions import Permissions, approval
from agentlint.platforms.github_actions.checkout import Checkout, unattended
from agentlint.platforms.github_actions.invocations import Invocation
from agentlint.syntax.node import Node

_BYPASS = "--dangerously-skip-permissions"
_UNTRUSTED = "Assumed that the project's allow rules apply. The newest versions of Claude Code skip them in CI."


def grants(invocation: Invocation, checkout: Checkout) -> list[Grant]:
    flags = invocation.flags
    project = [checkout.config(".claude/settings.json")] if loads_project(invocation) else []
    own = [checkout.settings(each) for each in flags["--settings"]]
    allowed, denied = (_entries(flags[name]) for name in ("--allowedTools", "--disallowedTools"))
    allowed += _command_tools(invocation, checkout) if project else []

    everything, given = Permissions.of([*project, *own]), Permissions.of(own)
    mode = flags.last("--permission-mode") or given.mode
    mode = None if mode and mode.text == "dontAsk" else mode  # Nobody is asked either way.
    if flag := flags.written.get(_BYPASS):
        mode = Node("bypassPermissions", flag.source, flag.start, flag.end)
    listed = flags.written.get("--allowedTools")
    is_narrow = not any(each.tool == "Bash" and each.is_bare for each in allowed)
    if mode and mode.text == "bypassPermissions" and listed and listed.head != invocation.at and is_narrow:
        invocation.ignore(listed.head, "allowlist-under-bypass", cause=invocation.at)
    permissions = everything._replace(allow=[*allowed, *given.allow], deny=[*everything.deny, *denied], mode=mode)

    offered = _entries(flags["--tools"]) if "--tools" in flags else None
    if offered and offered[0].tool == "default":
        offered = None
    found = _granted(invocation, checkout, permissions, offered)
    if doubtful := Permissions.of(project).allow:
        more = _granted(invocation, checkout, permissions._replace(allow=doubtful), offered)
        held = {(grant.tool, grant.limits) for grant in found}
        found += [each._replace(assumed=_UNTRUSTED) for each in more if (each.tool, each.limits) not in held]
    return found


def loads_project(invocation: Invocation) -> bool:
    sources = invocation.flags.last("--setting-sources")
    return sources is None or "project" in sources.text


def reads_environment(invocation: Invocation, held: list[Grant]) -> bool:
    """An approved `Read` reaches outside the workspace, and so `/proc`. Commands see the variables unless scrubbed."""
    step = invocation.step
    if any(each.tool == "Read" and each.is_bare for each in _entries(invocation.flags["--allowedTools"])):
        return any(grant.tool == "Read" for grant in held)
    by_action = "scrubs_since" in invocation.action and not invocation.predates("scrubs_since")
    scrubbed = step.variable("CLAUDE_CODE_SUBPROCESS_ENV_SCRUB").flag
    if scrubbed or (scrubbed is None and by_action and step.input(invocation.action["check"].get("users", ""))):
        return False
    return any(grant.kind is ToolKind.SHELL and "*" in "".join(grant.limits) for grant in held)


def _entries(values: list[Node]) -> list[Entry]:
    return [entry for value in values for entry in tool_entries(value)]


def _command_tools(invocation: Invocation, checkout: Checkout) -> list[Entry]:
    """A prompt that starts with `/name` has that command's `allowed-tools`."""
    names = (found[1] for prompt in invocation.prompts if (found := re.match(r"\s*/([\w:-]+)(\s|$)", prompt.text)))
    commands = [command for name in names if (command := checkout.command(name))]
    invocation.prompts += [command.body for command in commands]
    return [entry for command in commands for entry in tool_entries(command.fields["allowed-tools"])]


def _granted(
    invocation: Invocation, checkout: Checkout, permissions: Permissions, offered: list[Entry] | None
) -> list[Grant]:
    toolset = Toolset(invocation.at, offered, main_thread=True)
    granter = Granter(checkout.catalog, checkout.scope, permissions)
    found = granter.grants(toolset)
    if offered is not None:  # `--tools` picks among the built-in tools only.
        found += granter.mcp_tool(toolset, "*", "*", toolset.at)
    shell = next((grant for grant in found if grant.tool == "Bash" and not grant.limits), None)
    if shell and not shell.unattended:
        # A command that can do nothing by itself, such as a script, may be a way in beside a tool that edits.
        classed = {limit for grant in found for limit in grant.limits}
        for rule in permissions.allow:
            pattern = rule.specifier if rule.tool == "Bash" else None
            if pattern and pattern not in classed and not permissions.refuses(builtins("claude_code")["Bash"], pattern):
                harmless = shell.without(*Capability, limits=(pattern,))
                found.append(harmless._replace(unattended=True, approval=approval(rule.node)))
    return unattended(found, invocation)
