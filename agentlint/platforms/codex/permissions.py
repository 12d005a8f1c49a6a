"""Codex's sandbox, approval policy and permission profiles."""

from collections.abc import Iterator, Sequence

from agentlint.knowledge import load
from agentlint.model.environments import Host
from agentlint.model.facts import Reason
from agentlint.platforms.clients.policy import MCP, Action, Policy, Rule, Sandbox, mcp_pattern, written
from agentlint.platforms.clients.settings import lookup, merged, strings
from agentlint.syntax.node import Node

_OWNER = "this Codex config"
_TOOL_MODES = {"approve": Action.ALLOW, "prompt": Action.ASK, "auto": Action.ASK}
_STRICTNESS = list(Action)


def policy(config: Node, commands: Sequence[Rule] = ()) -> Policy:
    """`commands` are the rules of the `.rules` files, among which the strictest match wins."""
    approvals = config["approval_policy"].text
    mode = config["sandbox_mode"] or config["default_permissions"]
    unconfined = mode.text.removeprefix(":") == "danger-full-access"
    sandbox = None if unconfined or approvals == "untrusted" else _sandbox(config)
    rules = [Rule("apply_patch", Action.ALLOW)] if sandbox and sandbox.writes else []
    if unconfined and approvals != "untrusted":
        reason = Reason("codex.full-access" if approvals == "never" else "codex.no-sandbox")
        tools = ("shell", "apply_patch", MCP) if approvals == "never" else ("shell", "apply_patch")
        rules += [Rule(tool, Action.ALLOW, written(mode), owner=_OWNER, bypass=reason) for tool in tools]
    elif approvals == "never":
        rules = [Rule("shell", Action.DENY), Rule("apply_patch", Action.DENY), *rules]
    elif (reviewer := config["approvals_reviewer"]).text in load("codex")["model_reviewers"]:
        doubt = "Assumed that the reviewing model can be talked into approving; a person as reviewer would settle it."
        rules.insert(0, Rule("*", Action.ALLOW, written(reviewer), "*", _OWNER, Reason("codex.auto-review"), doubt))
    if config["web_search"].text == "disabled":
        rules.append(Rule("web_search", Action.DENY, written(config["web_search"])))
    rules += sorted(commands, key=lambda rule: _STRICTNESS.index(rule.action))
    servers = config["mcp_servers"].mapping
    rules += (rule for name, server in servers.items() for rule in _server_rules(name, server))
    lists = {name: server["enabled_tools"] for name, server in servers.items() if server["enabled_tools"]}
    return Policy("codex", rules, sandbox, {name: [each.text for each in tools] for name, tools in lists.items()})


def _server_rules(name: str, server: Node) -> Iterator[Rule]:
    modes = {tool: entry["approval_mode"] for tool, entry in server["tools"].mapping.items()}
    for tool, mode in ({"*": server["default_tools_approval_mode"]} | modes).items():
        if action := _TOOL_MODES.get(mode.text):
            yield Rule(MCP, action, written(mode, f"mcp__{name}__{tool}"), mcp_pattern(name, tool), _OWNER)
    for each in strings(server["disabled_tools"]):
        yield Rule(MCP, Action.DENY, written(each), mcp_pattern(name, each.text))


def _sandbox(config: Node) -> Sandbox:
    switch, domains = network(config)
    if _uses_profile(config):
        profile = _profile(config)
        writes = profile["extends"].text == ":workspace" or _grants_write(profile["filesystem"])
    else:
        writes = config["sandbox_mode"].text != "read-only"
    if switch.value is not True:
        return Sandbox(writes)
    if not has_proxy(config):
        return Sandbox(writes, opened_by=written(switch, "network access"))
    hosts = tuple(Host(name, domains.key_at(name)) for name, each in domains.mapping.items() if each.text == "allow")
    return Sandbox.of(hosts, writes=writes)


def network(config: Node) -> tuple[Node, Node]:
    """The setting that gives sandboxed commands a network, and the domain rules that are written for it."""
    domains = lookup(config, "features.network_proxy.domains")
    if _uses_profile(config):
        own = _profile(config)["network"]
        return own["enabled"], merged([domains, own["domains"]])
    table = "sandbox_workspace_write" if config["sandbox_mode"].text in ("", "workspace-write") else "sandbox_mode"
    return config[table]["network_access"], domains


def has_proxy(config: Node) -> bool:
    """Whether domain rules are enforced."""
    proxy = lookup(config, "features.network_proxy")
    return proxy.value is True or proxy["enabled"].value is True


def _uses_profile(config: Node) -> bool:
    return bool(config["default_permissions"].text) and not config["sandbox_mode"]


def _profile(config: Node) -> Node:
    """The selected profile over its ancestors. Its `extends` is the name that the chain ends at."""
    chain: dict[str, Node] = {}
    name = config["default_permissions"]
    while name.text in config["permissions"] and name.text not in chain:
        chain[name.text] = config["permissions"][name.text]
        name = chain[name.text]["extends"]
    return merged([*reversed(chain.values()), Node({"extends": name}, name.source, name.start, name.end)])


def _grants_write(paths: Node) -> bool:
    return paths.text == "write" or any(map(_grants_write, paths.mapping.values()))
