"""opencode's `permission` maps, and the older `tools` maps that it turns into them."""

from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase

from agentlint.knowledge import load
from agentlint.model.grants import Approval
from agentlint.platforms.clients.policy import MCP, Action, Policy, Rule, Rulings, mcp_pattern
from agentlint.syntax.node import Node

ACTIONS = {action.value: action for action in Action}


def policy(config: Node, agent: str = "build", definition: Node | None = None) -> Policy:
    """The defaults, a built-in agent's own, the config's rules and the agent's, in that order.

    `definition` stands in for the agent's entry in the config, as when a Markdown file adds to that.
    """
    servers = list((config["mcp"]["servers"] or config["mcp"]).mapping)
    built_in = load("opencode")["agents"].get(agent, {}).get("permission", {})
    rules = [Rule("*", Action.ALLOW), *(Rule(tool, Action(action)) for tool, action in built_in.items())]
    rules += rules_of(config, servers, "this opencode config")
    own = config["agent"][agent] if definition is None else definition
    added = rules_of(own, servers, f"agent `{agent}`", rules)
    approvals = {tool: Rulings(rules, tool, Action.ALLOW).general for tool in load("opencode")["inherited"]}
    return Policy("opencode", [*rules, *(_unless_repeated(rule, approvals.get(rule.tool)) for rule in added)])


def _unless_repeated(rule: Rule, earlier: Rule | None) -> Rule:
    """An agent that only repeats what the config approves has the config's line as its cause."""
    repeats = earlier and earlier.setting and earlier.action is rule.action is Action.ALLOW and rule.pattern == "*"
    return earlier._replace(tool=rule.tool) if earlier and repeats else rule


def rules_of(holder: Node, servers: Sequence[str], owner: str, earlier: Sequence[Rule] = ()) -> list[Rule]:
    """In written order. A key that both maps have keeps its place in `tools` and takes its value from `permission`."""
    by_key: dict[str, list[Rule]] = {}
    tools, permission = holder["tools"], holder["permission"]
    restricted = {rule.tool for rule in earlier if rule.setting and rule.action is not Action.ALLOW}
    for name, value in tools.mapping.items():
        key = "edit" if name in load("opencode")["edit_tools"] else name
        if isinstance(value.value, bool):
            # `true` restates the default, unless it lifts a restriction.
            matters = not value.value or not restricted.isdisjoint((key, "*"))
            setting = Approval(tools.key_at(name), f"{name}: {str(value.value).lower()}") if matters else None
            by_key[key] = [Rule(key, Action.ALLOW if value.value else Action.DENY, setting, owner=owner)]
    if permission.text in ACTIONS:
        setting = Approval(permission.at, f"permission: {permission.text}")
        by_key["*"] = [Rule("*", ACTIONS[permission.text], setting, owner=owner)]
    for key, value in permission.mapping.items():
        entries = [(pattern, value.key_at(pattern), pattern, each) for pattern, each in value.mapping.items()]
        by_key[key] = [
            Rule(key, ACTIONS[each.text], Approval(at, _spelling(key, shown, each.text)), pattern, owner)
            for pattern, at, shown, each in entries or [("*", permission.key_at(key), "", value)]
            if each.text in ACTIONS
        ]
    return [each for rules in by_key.values() for rule in rules for each in _targets(rule, servers)]


def _spelling(key: str, pattern: str, action: str) -> str:
    return f'{key}: {{"{pattern}": {action}}}' if pattern else f"{key}: {action}"


def _targets(rule: Rule, servers: Sequence[str]) -> Iterator[Rule]:
    """The rule itself, and what it says of MCP tools, which opencode names `server_tool`."""
    key = rule.tool
    if key != MCP and (key == "*" or not fnmatchcase(MCP, key)):
        yield rule
    if key == "*" or key in load("opencode")["keys"] or rule.pattern != "*":
        return
    for server in servers:
        if key.startswith(f"{server}_"):
            yield rule._replace(tool=MCP, pattern=mcp_pattern(server, key.removeprefix(f"{server}_")))
        elif key.endswith("*") and f"{server}_".startswith(key[:-1]):
            yield rule._replace(tool=MCP, pattern=mcp_pattern(server))
