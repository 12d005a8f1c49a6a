"""What Claude Code's settings allow, run and redirect."""

from collections.abc import Callable, Iterator

from agentlint.knowledge import load
from agentlint.model.agents import ScopeKind
from agentlint.model.commands import Launch, SurfaceKind
from agentlint.model.components import Root
from agentlint.model.environments import Environment
from agentlint.model.facts import Reason, Unresolved
from agentlint.model.permissions import ApprovedFetches, Bypass, Preapprovals, RiskySetting
from agentlint.platforms.claude_code.dead_rules import check_rules
from agentlint.platforms.claude_code.entries import rule_entries
from agentlint.platforms.claude_code.permissions import open_hosts
from agentlint.platforms.claude_code.preapprovals import broad, fetch_hosts, stopped_in
from agentlint.platforms.claude_code.setting_types import check_types
from agentlint.platforms.environment import risky_variables
from agentlint.syntax.node import Node

_OWNER = "this settings file"


def read_settings(root: Root, in_project: Callable[[str], bool]) -> Iterator[object]:
    """`in_project` is as for `check_rules`."""
    plugin, stopped = root.scope.kind is ScopeKind.PLUGIN, stopped_in(root)
    sandboxed = any(settings["sandbox"]["enabled"].flag for settings in root.settings)
    for settings in root.settings:
        yield from check_rules(root, settings, in_project)
        for key in ["subagentStatusLine"] if plugin else load("settings")["helpers"]:
            if (command := settings[key]["command"] or settings[key]).text:
                yield Launch(SurfaceKind.HELPER, key, root.scope, command)
        if root.sets_permissions:
            allowed = rule_entries(settings["permissions"]["allow"])
            yield from (Preapprovals(_OWNER, (entry,)) for entry in broad(allowed, stopped))
            yield ApprovedFetches("`WebFetch`", fetch_hosts(allowed, stopped), sandboxed)
            yield from bypass_mode(root, settings["permissions"], "defaultMode", _OWNER)
        if not plugin:
            yield from (*check_types(settings), *_sandbox(settings["sandbox"]))
            yield from risky_settings(settings) if root.scope.kind is ScopeKind.PROJECT else ()
        elif root.copied and settings["hooks"]:
            yield Unresolved(settings.key_at("hooks"), "these hooks, which run from wherever the file is copied to")


def bypass_mode(root: Root, holder: Node, key: str, owner: str) -> Iterator[Bypass]:
    if root.sets_permissions and holder[key].text == "bypassPermissions":
        behaviour = "claude-code.project-bypass" if root.scope.kind is ScopeKind.PROJECT else "claude-code.bypass"
        yield Bypass(holder[key].at, owner, Reason(behaviour, key=key))


def _sandbox(sandbox: Node) -> Iterator[Environment]:
    """An unlisted host prompts, so the network is open only when the list says so."""
    network = sandbox["network"]
    listed = network["allowedDomains"] or network["allow"]
    if listed and sandbox["enabled"].value is not False:
        hosts = tuple(open_hosts([network]))
        everything = next((host for host in hosts if host.name == "*"), None)
        yield Environment("sandbox", everything.at, None) if everything else Environment("sandbox", listed.head, hosts)


def risky_settings(settings: Node) -> Iterator[RiskySetting]:
    key = "enableAllProjectMcpServers"
    if settings[key].value is True:
        yield RiskySetting(settings[key].at, key, Reason("claude-code.all-servers"))
    yield from risky_variables(settings["env"])
