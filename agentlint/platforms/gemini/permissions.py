"""Gemini CLI's approval modes, tool lists and policy rules."""

import re
from collections.abc import Iterator, Sequence

from agentlint.knowledge.builtins import builtins
from agentlint.model.facts import Reason
from agentlint.model.grants import Approval
from agentlint.platforms.clients.policy import MCP, Action, Policy, Rule, Sandbox, mcp_pattern, prefix_pattern, written
from agentlint.platforms.clients.settings import lookup, merged, strings
from agentlint.syntax.node import Node

SHELL = "run_shell_command"
Ranked = tuple[float, Rule]
"""A rule with its priority, on the scale of a user's policy file."""

_DECISIONS = {"allow": Action.ALLOW, "ask_user": Action.ASK, "deny": Action.DENY}


def policy(layers: Sequence[Node], *, mode: Approval | None = None, policies: Sequence[Node] = ()) -> Policy:
    """`layers` are settings, lowest priority first, `mode` is a flag and `policies` are loaded policy files."""
    settings = merged(layers)
    chosen = lookup(settings, "general.defaultApprovalMode")
    mode = mode or written(chosen, chosen.text if chosen.text in ("auto_edit", "plan") else "default")
    servers = settings["mcpServers"].mapping
    ranked = [*_listed(settings, list(servers), planning=mode.setting == "plan")]
    for entry in (each for layer in layers for each in strings(lookup(layer, "tools.exclude"))):
        if "(" not in entry.text and (target := tool_of(entry.text, list(servers))):
            ranked.append((1000, Rule(target[0], Action.DENY, written(entry), target[1])))
    ranked += (each for file in policies for rule in file["rule"] for each in _policy_rules(rule, mode, list(servers)))
    rules = [*_mode_rules(mode), *(rule for _, rule in sorted(ranked, key=lambda pair: pair[0]))]
    return with_servers(
        Policy("gemini", rules, _sandbox(settings)), settings["mcpServers"], "includeTools", "excludeTools"
    )


def _sandbox(settings: Node) -> Sandbox | None:
    """The sandbox around single tools. `tools.sandbox` puts the whole client in one, which needs the network."""
    switch = lookup(settings, "tools.sandboxNetworkAccess")
    opened = written(switch, "sandboxNetworkAccess") if switch.value is True else None
    return Sandbox(opened_by=opened, approves=False) if lookup(settings, "security.toolSandboxing").flag else None


def with_servers(base: Policy, servers: Node, include: str, exclude: str) -> Policy:
    """The policy with the tool filters of these servers. Settings and subagents spell the two keys differently."""
    lists = {name: server[include] for name, server in servers.mapping.items() if server[include]}
    offered = {name: [each.text.partition("(")[0] for each in tools] for name, tools in lists.items()}
    excluded = ((name, each) for name, server in servers.mapping.items() for each in strings(server[exclude]))
    denied = (Rule(MCP, Action.DENY, written(each), mcp_pattern(name, each.text)) for name, each in excluded)
    return base.then(*denied)._replace(offered={**base.offered, **offered})


def tool_of(name: str, servers: Sequence[str] = ()) -> tuple[str, str] | None:
    """A tool's name as a rule's tool and pattern; None when Gemini CLI has no such tool."""
    if name in builtins("gemini"):
        return builtins("gemini")[name].name, "*"
    if name in ("*", "mcp_*"):
        return MCP if name == "mcp_*" else name, "*"
    if not re.fullmatch(r"mcp_[^_]+_.+", name):
        return None
    declared = (each for each in servers if name.startswith(f"mcp_{each}_"))
    server = max(declared, key=len, default=name.split("_")[1])
    return MCP, mcp_pattern(server, name.removeprefix(f"mcp_{server}_"))


def _mode_rules(mode: Approval) -> list[Rule]:
    if mode.setting == "yolo":
        return [Rule("*", Action.ALLOW, mode)]
    if mode.setting == "plan":
        return [Rule(tool, Action.DENY, mode) for tool in (SHELL, "write_file", "replace")]
    if mode.setting != "auto_edit":
        return []
    fetch = Rule("web_fetch", Action.ALLOW, mode, bypass=Reason("gemini.auto-edit"))
    return [Rule("write_file", Action.ALLOW, mode), Rule("replace", Action.ALLOW, mode), fetch]


def _listed(settings: Node, servers: list[str], *, planning: bool) -> Iterator[Ranked]:
    for entry in strings(lookup(settings, "mcp.excluded")):
        yield 900, Rule(MCP, Action.DENY, written(entry), mcp_pattern(entry.text))
    for entry in strings(lookup(settings, "tools.confirmationRequired")):
        if target := tool_of(entry.text, servers):
            yield 350, Rule(target[0], Action.ASK, written(entry), target[1])
    for rule in _approved(settings, "tools.allowed", servers):
        yield 300, rule
        if rule.tool == SHELL and rule.pattern != "*":
            yield 290, Rule(SHELL, Action.DENY, rule.setting)
    if planning:
        return
    if core := lookup(settings, "tools.core"):
        yield 240, Rule("*", Action.DENY, written(core, "tools.core"))
        yield from ((250, rule) for rule in _approved(settings, "tools.core", servers))
    yield from ((200, rule) for rule in trusted(settings["mcpServers"]))
    if allowed := strings(lookup(settings, "mcp.allowed")):
        names = {entry.text for entry in allowed}
        yield from ((100, Rule(MCP, Action.ALLOW, written(e), mcp_pattern(e.text), "`mcp.allowed`")) for e in allowed)
        yield from ((1000, Rule(MCP, Action.DENY, None, mcp_pattern(s))) for s in servers if not names & {s, "*"})


def trusted(servers: Node) -> Iterator[Rule]:
    for name, server in servers.mapping.items():
        if server["trust"].value is True:
            setting = written(server["trust"], "trust")
            yield Rule(MCP, Action.ALLOW, setting, mcp_pattern(name), f"server `{name}`", Reason("mcp.trusted-server"))


def _approved(settings: Node, key: str, servers: list[str]) -> Iterator[Rule]:
    """Only the shell takes a specifier, which is a literal prefix. On any other tool it is dropped."""
    for entry in strings(lookup(settings, key)):
        call = re.fullmatch(r"([\w-]+)\((.*)\)", entry.text)
        if target := tool_of(call[1] if call else entry.text, servers):
            pattern = prefix_pattern(call[2]) if call and target[0] == SHELL else target[1]
            yield Rule(target[0], Action.ALLOW, written(entry), pattern, f"`{key}`")


def _policy_rules(rule: Node, mode: Approval, servers: list[str]) -> Iterator[Ranked]:
    """A rule that tests arguments with a regular expression is read as its tool limited to that expression."""
    action, priority = _DECISIONS.get(rule["decision"].text), rule["priority"].value
    modes = [each.text.replace("autoEdit", "auto_edit") for each in rule["modes"]]
    if not action or not isinstance(priority, int) or (modes and mode.setting not in modes):
        return
    test = rule["commandRegex"] or rule["argsPattern"]
    for prefix in rule["commandPrefix"].one_or_many():
        yield priority, Rule(SHELL, action, written(prefix), prefix_pattern(prefix.text), "this policy")
    for name in [] if rule["commandPrefix"] else (rule["toolName"] or rule["mcpName"]).one_or_many():
        server = rule["mcpName"].text
        target = (MCP, mcp_pattern(server, (rule["toolName"] and name.text) or "*")) if server else None
        if target := target or tool_of(name.text, servers):
            narrowed = target[0] != MCP and test.text not in ("", ".*")
            pattern = test.text.replace("*", r"\*") if narrowed else target[1]
            yield priority, Rule(target[0], action, written(name), pattern, "this policy")
