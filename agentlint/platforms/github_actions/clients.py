"""What the flags and settings of Gemini CLI, Codex, opencode, Cursor and Copilot CLI allow when nobody can be asked."""

import re
from collections.abc import Callable, Iterator

from agentlint.knowledge import load
from agentlint.model.grants import Approval, Capability, Grant, GrantOrigin, ToolKind
from agentlint.platforms.claude_code.entries import tool_entries
from agentlint.platforms.clients.grants import Granter
from agentlint.platforms.clients.policy import MCP, Action, Policy, Rule, mcp_pattern, prefix_pattern, written
from agentlint.platforms.clients.settings import NO_SETTINGS, merged
from agentlint.platforms.codex import permissions as codex
from agentlint.platforms.cursor import permissions as cursor
from agentlint.platforms.gemini import permissions as gemini
from agentlint.platforms.github_actions import claude
from agentlint.platforms.github_actions.checkout import Checkout, unattended
from agentlint.platforms.github_actions.invocations import Invocation
from agentlint.platforms.github_actions.workflows import is_before
from agentlint.platforms.opencode import permissions as opencode
from agentlint.syntax.node import Node


def grants(invocation: Invocation, checkout: Checkout) -> list[Grant]:
    return _CLIENTS[invocation.client](invocation, checkout)


def reads_environment(invocation: Invocation, held: list[Grant]) -> bool:
    """Whether its tools can see the step's variables. Gemini CLI keeps them from the commands that it runs in CI."""
    if invocation.client == "claude":
        return claude.reads_environment(invocation, held)
    since = load("github_actions")["clients"][invocation.client].get("scrubs_since")
    return any(grant.kind is ToolKind.SHELL for grant in held) and (not since or is_before(invocation.version, since))


def config_loaded(invocation: Invocation) -> str:
    """The file of the workspace whose hooks and servers the client starts; empty when there is none."""
    flags, known = invocation.flags, load("github_actions")["clients"][invocation.client]
    if "restores_config_since" in invocation.action and not invocation.predates("restores_config_since"):
        return ""
    if invocation.client == "claude" and ("--bare" in flags or not claude.loads_project(invocation)):
        return ""
    if invocation.client == "gemini" and ("--settings" in flags or needs_trust(invocation)):
        return ""
    return str(known.get("config", ""))


def needs_trust(invocation: Invocation) -> bool:
    """Whether the client stops at once, because nothing tells it to trust the folder."""
    since = load("github_actions")["clients"][invocation.client].get("asks_for_trust_since")
    step = invocation.step
    variable = step.variable("GEMINI_CLI_TRUST_WORKSPACE")
    texts = (step.input("settings").text, *(each.code for each in (step, *step.earlier())))
    told = (variable.text and variable.flag is not False) or "--skip-trust" in invocation.flags
    told = told or any(re.search(r"TRUST_WORKSPACE|[tT]rustedFolders|folderTrust", text) for text in texts)
    return bool(since) and not told and not is_before(invocation.version, since)


def _under(policy: Policy, invocation: Invocation, checkout: Checkout, servers: Node) -> list[Grant]:
    granter = Granter(policy, checkout.catalog, checkout.scope)
    found = granter.everything(invocation.at)
    known = {grant.server for grant in found}
    found += [grant for name in servers.mapping if name not in known for grant in granter.mcp(name, "*", invocation.at)]
    return [_at_server(grant, servers) for grant in unattended(found, invocation)]


def _at_server(grant: Grant, servers: Node) -> Grant:
    """A tool that only its server's entry names is placed there."""
    if grant.origin is not GrantOrigin.DEFAULT or not grant.server or grant.server not in servers:
        return grant
    listed = (each.at for each in servers[grant.server]["includeTools"] if grant.tool.endswith(f"__{each.text}"))
    return grant._replace(at=next(listed, servers.key_at(grant.server)), origin=GrantOrigin.NAMED)


def _nested(path: str, value: Node) -> Node:
    """The value under a dotted path of keys."""
    for key in reversed(path.split(".")[:20]):
        value = Node({key: value}, value.source, value.start, value.end)
    return value


def _gemini(invocation: Invocation, checkout: Checkout) -> list[Grant]:
    flags, known = invocation.flags, load("github_actions")["clients"]["gemini"]
    given = flags.last("--settings")  # The action writes it over the project's file.
    settings = checkout.settings(given) if given else checkout.config(".gemini/settings.json")
    layers = [settings]
    for key, name in known["flat_keys"].items():
        if key in settings and is_before(invocation.version, known["flat_keys_until"]):
            layers.insert(0, _nested(f"tools.{name}", settings[key]))
        elif key in settings and given and name != "allowed" and name not in settings["tools"]:
            invocation.ignore(settings.key_at(key), "flat-key", setting=key, instead=f"tools.{name}")
    if allowed := [entry.node for value in flags["--allowed-tools"] for entry in tool_entries(value)]:
        layers.append(_nested("tools.allowed", Node(allowed, allowed[0].source, allowed[0].start, allowed[0].end)))
    chosen = flags.last("--approval-mode")
    mode = written(flags.written["--yolo"], "yolo") if "--yolo" in flags else written(chosen) if chosen else None
    policy = gemini.policy(layers, mode=mode)
    # `tools.core` is documented to list built-in tools only. That some versions drop MCP tools with it is no limit.
    unlisted = (rule for rule in policy.rules if not (rule.setting and rule.setting.setting == "tools.core"))
    servers = _under(policy._replace(rules=list(unlisted)), invocation, checkout, settings["mcpServers"])
    if mode and mode.setting == "yolo":
        policy = policy.then(*_unenforced_prefixes(invocation, policy))
    built_in = _under(policy, invocation, checkout, settings["mcpServers"])
    return [grant for grant in built_in if not grant.server] + [grant for grant in servers if grant.server]


def _unenforced_prefixes(invocation: Invocation, policy: Policy) -> Iterator[Rule]:
    """Under `--yolo`, some versions run any command if `tools.core` lists one."""
    first, fixed = load("github_actions")["clients"]["gemini"]["prefixes_unenforced"]
    shell = [rule for rule in policy.rules if rule.tool == gemini.SHELL and rule.owner == "`tools.core`"]
    affected = is_before(invocation.version, fixed) and not is_before(invocation.version, first)
    if affected and shell and shell[0].setting and all(rule.pattern != "*" for rule in shell):
        invocation.ignore(shell[0].setting.at, "unenforced-prefix", first=first, fixed=fixed)
        yield shell[0]._replace(pattern="*")


def _codex(invocation: Invocation, checkout: Checkout) -> list[Grant]:
    """A fresh runner does not trust the folder, so the project's own config is not loaded."""
    flags = invocation.flags
    layers = [_nested("sandbox_mode", invocation.word("read-only"))]
    for setting in flags["--config"]:
        key, _, text = setting.text.partition("=")
        value = {"true": True, "false": False}.get(text.strip(), text.strip().strip("\"'"))
        if re.search(r"network_access\s*=\s*true", text):
            key, value = f"{key.strip()}.network_access", True
        layers.append(_nested(key.strip(), Node(value, setting.source, setting.start, setting.end)))
    proxy = invocation.action.get("proxy", {})
    modes = [invocation.word("workspace-write")] if "--full-auto" in flags else []
    modes += flags["--sandbox"]
    modes += [each for each in [invocation.step.input(proxy.get("input", ""))] if each.text == "read-only"]
    if flag := flags.written.get("--dangerously-bypass-approvals-and-sandbox"):
        modes.append(Node("danger-full-access", flag.source, flag.start, flag.end))
    layers += [*(_nested("sandbox_mode", mode) for mode in modes), _nested("approval_policy", invocation.word("never"))]
    config = merged(layers)
    return [
        each for each in _under(codex.policy(config), invocation, checkout, config["mcp_servers"]) if each.server != "*"
    ]


def _opencode(invocation: Invocation, checkout: Checkout) -> list[Grant]:
    files = (f"{folder}opencode.{suffix}" for folder in ("", ".opencode/") for suffix in ("json", "jsonc"))
    layers = [checkout.config(path) for path in files]
    if content := invocation.step.variable("OPENCODE_CONFIG_CONTENT"):
        layers.append(checkout.settings(content))
    if permission := invocation.step.variable("OPENCODE_PERMISSION"):
        layers.append(_nested("permission", checkout.settings(permission)))
    config = merged(layers)
    name = (invocation.flags.last("--agent") or config["default_agent"]).text or "build"
    files = (f".opencode/{folder}/{name}.md" for folder in ("agent", "agents"))
    definition = merged([config["agent"][name], *map(checkout.config, files)])
    return _under(opencode.policy(config, name, definition), invocation, checkout, config["mcp"])


def _cursor(invocation: Invocation, checkout: Checkout) -> list[Grant]:
    """`--force` allows whatever is not denied. Without it, no file is written."""
    policy = cursor.cli_policy([checkout.config(".cursor/cli.json")])
    if force := invocation.flags.written.get("--force"):
        rules = [*(Rule(tool, Action.ALLOW, written(force)) for tool in ("Shell", "WebFetch")), *policy.rules]
    else:
        rules = [*policy.rules, Rule("Write", Action.DENY)]
    return _under(policy._replace(rules=rules), invocation, checkout, NO_SETTINGS)


def _copilot(invocation: Invocation, checkout: Checkout) -> list[Grant]:
    flags, step, action = invocation.flags, invocation.step, invocation.action
    rules = [Rule("*", Action.DENY)]
    if not action or any(map(step.input, action["no_tools_without"])):
        rules += [Rule("read", Action.ALLOW), *_copilot_rules(invocation)]
    found = _under(Policy("copilot", rules), invocation, checkout, step.node[""])
    if (switch := step.input(action.get("read_only_github", ""))).flag:
        server = checkout.catalog.grants(checkout.scope, "github", "*", switch.at, unattended=True)
        found += [grant.without(Capability.WRITE, Capability.EGRESS, limits=("read-only",)) for grant in server]
    offered = {entry.tool for value in flags["--available-tools"] for entry in tool_entries(value)}
    excluded = {entry.tool for value in flags["--excluded-tools"] for entry in tool_entries(value)}
    tools = load("github_actions")["clients"]["copilot"]["tools"]
    if "--available-tools" in flags:
        return [grant for grant in found if grant.tool in map(tools.get, offered)]
    return [grant for grant in found if grant.tool not in map(tools.get, excluded)]


def _copilot_rules(invocation: Invocation) -> Iterator[Rule]:
    """Denials win. `shell(git push)` is a prefix, and any other name is an MCP server's."""
    flags, kinds = invocation.flags, load("github_actions")["clients"]["copilot"]["kinds"]
    variable = invocation.step.variable("COPILOT_ALLOW_ALL")
    if everything := flags.written.get("--allow-all-tools") or (variable if variable.flag else None):
        yield from (Rule(tool, Action.ALLOW, written(everything)) for tool in ("execute", "edit"))
    if urls := flags.written.get("--allow-all-urls"):
        yield Rule("web", Action.ALLOW, written(urls))
    for flag, action in (("--allow-tool", Action.ALLOW), ("--deny-tool", Action.DENY)):
        for entry in (entry for value in flags[flag] for entry in tool_entries(value)):
            setting, pattern = Approval(entry.node.head, entry.node.text), (entry.specifier or "*").removesuffix(":*")
            if entry.tool not in kinds:
                yield Rule(MCP, action, setting, mcp_pattern(entry.tool, pattern))
            else:
                is_prefix = entry.tool == "shell" and "*" not in pattern
                yield Rule(kinds[entry.tool], action, setting, prefix_pattern(pattern) if is_prefix else pattern)


_CLIENTS: dict[str, Callable[[Invocation, Checkout], list[Grant]]] = {
    "claude": claude.grants,
    "gemini": _gemini,
    "codex": _codex,
    "opencode": _opencode,
    "cursor-agent": _cursor,
    "copilot": _copilot,
}
