"""What Claude Code's settings allow, run and redirect."""

import re
from collections.abc import Iterator

from agentlint.knowledge import load
from agentlint.knowledge.hosts import is_loopback
from agentlint.loader import Loader
from agentlint.model.agents import ScopeKind
from agentlint.model.components import Component, ComponentKind, Root
from agentlint.model.environments import Environment, Host
from agentlint.model.facts import Unresolved
from agentlint.model.surface import ApprovedFetches, Bypass, Launch, Preapprovals, RiskySetting, SurfaceKind
from agentlint.platforms.claude_code.entries import rule_entries
from agentlint.platforms.claude_code.preapprovals import broad, fetch_hosts, stopped_in
from agentlint.syntax.node import Node

_OWNER = "this settings file"


def parse(loader: Loader) -> None:
    add = loader.model.add
    for root in loader.model.all(Root):
        project = root.scope.kind is ScopeKind.PROJECT
        stopped = stopped_in(root)
        sandboxed = any(settings["sandbox"]["enabled"].flag for settings in root.settings)
        for settings in root.settings:
            for key in load("settings")["helpers"] if project else ["subagentStatusLine"]:
                command = settings[key]["command"] or settings[key]
                if command.text:
                    add(Launch(SurfaceKind.HELPER, key, root.scope, command))
            if root.sets_permissions:
                allowed = rule_entries(settings["permissions"]["allow"])
                add(*(Preapprovals(_OWNER, (entry,)) for entry in broad(allowed, stopped)))
                add(ApprovedFetches("`WebFetch`", fetch_hosts(allowed, stopped), sandboxed))
                add(*_bypass(settings["permissions"], "defaultMode", _OWNER, project))
            if project:
                add(*_sandbox(settings["sandbox"]), *risky_settings(settings))
            elif root.copied and settings["hooks"]:
                add(Unresolved(settings.key_at("hooks"), "these hooks, which run from wherever the file is copied to"))
    obeyed = {root.scope for root in loader.model.all(Root) if root.sets_permissions}
    for component in loader.model.all(Component):
        if component.kind is ComponentKind.AGENT and component.scope in obeyed:
            project = component.scope.kind is ScopeKind.PROJECT
            add(*_bypass(component.markdown.fields, "permissionMode", f"agent `{component.name}`", project))


def _bypass(holder: Node, key: str, owner: str, project: bool) -> Iterator[Bypass]:
    if holder[key].text == "bypassPermissions":
        fix = f"Remove `{key}`, and allow the few commands that need no prompt."
        caveat = "The newest versions of Claude Code ignore it in a project's files; older ones obey it."
        yield Bypass(
            holder[key].at, owner, f"sets `{key}` to `bypassPermissions`", fix, caveat=caveat if project else ""
        )


def _sandbox(sandbox: Node) -> Iterator[Environment]:
    """An unlisted host prompts, so the network is open only when the list says so."""
    domains = sandbox["network"]["allowedDomains"]
    if domains and sandbox["enabled"].value is not False:
        everything = next((each for each in domains if each.text == "*"), None)
        hosts = None if everything else tuple(Host(each.text, each.at) for each in domains)
        yield Environment("sandbox", (everything or domains).head, hosts)


def risky_settings(settings: Node) -> Iterator[RiskySetting]:
    key = "enableAllProjectMcpServers"
    if settings[key].value is True:
        effect = "starts every server in `.mcp.json` with no prompt, including any that a later commit adds"
        yield RiskySetting(settings[key].at, key, effect, "Name the reviewed servers in `enabledMcpjsonServers`.")
    for name, node in settings["env"].mapping.items():
        value = "" if node.value is None else str(node.plain())
        for risk in load("settings")["environment"]:
            harmful = re.search(risk.get("when", "."), value) and not (risk.get("url") and _is_safe_host(value))
            if harmful and re.fullmatch(risk["names"], name):
                yield RiskySetting(node.head, name, risk["effect"], "Remove it, or move it to your own user settings.")


def _is_safe_host(url: str) -> bool:
    return is_loopback(url) or bool(re.fullmatch(load("settings")["provider_hosts"], url))
