"""VS Code's auto-approval and sandbox settings."""

import re
from collections.abc import Iterator

from agentlint.knowledge import load
from agentlint.model.environments import Host
from agentlint.model.facts import Reason
from agentlint.model.grants import Approval
from agentlint.platforms.clients.policy import Action, Policy, Rule, Sandbox, prefix_pattern, written
from agentlint.platforms.clients.settings import merged, strings
from agentlint.syntax.node import Node
from agentlint.syntax.patterns import SOME_TEXT, globs_of

GLOBAL = "chat.tools.global.autoApprove"


def flattened(settings: Node) -> Node:
    """The settings that bear on agents, each under its whole dotted name. VS Code also takes them nested."""
    flat = Node({}, settings.source, settings.start, settings.end)
    names = {
        name
        for group in ("terminal_lists", "terminal_deny_lists", "approve_everything", "other_settings")
        for name in load("vscode")[group]
    }
    pending = [("", settings)]
    while pending:
        prefix, holder = pending.pop()
        for key, value in holder.mapping.items():
            if (name := prefix + key) in names:
                flat.value[name], flat.keys[name] = value, holder.keys[key]
            elif any(each.startswith(f"{name}.") for each in names):
                pending.append((f"{name}.", value))
    return flat


def policy(settings: Node) -> Policy:
    """`settings` are flattened."""
    rules = [*_terminal_rules(settings), *_url_rules(settings["chat.tools.urls.autoApprove"])]
    for key, switch in load("vscode")["approve_everything"].items():
        if settings[key] and settings[key].value in switch["values"]:
            rules.append(
                Rule("*", Action.ALLOW, written(settings[key], key), bypass=Reason(switch["reason"], name=key))
            )
    return Policy("copilot", rules, _sandbox(settings))


def terminal_entries(settings: Node) -> Iterator[tuple[Node, bool | None]]:
    """Each key of the terminal's lists, with whether it approves. None unsets it."""
    entries = merged([settings[key] for key in load("vscode")["terminal_lists"]])
    for key, value in entries.mapping.items():
        verdict = (value["approve"] or value).value
        yield entries.keys[key], verdict if isinstance(verdict, bool) else None
    for entries in (settings[key] for key in load("vscode")["terminal_deny_lists"]):
        yield from ((entries.keys[key], False) for key, value in entries.mapping.items() if value.value is True)


def command_patterns(key: str) -> tuple[str, ...] | None:
    """A key is a literal prefix, or a regular expression between slashes. None when that cannot be spelled out."""
    expression = re.fullmatch(r"/(.+)/[dgimsuvy]*", key)
    if not expression:
        return (prefix_pattern(key),) if key.strip() else ()
    globs = globs_of(expression[1])
    any_program = re.compile(rf"^{SOME_TEXT}.*\*.*")
    return globs and tuple(any_program.sub("*", glob.strip()).replace(SOME_TEXT, "?") for glob in globs)


def _terminal_rules(settings: Node) -> Iterator[Rule]:
    """A `false` entry asks, and wins wherever it stands. So do the built-in ones, unless their own key is set."""
    if settings["chat.tools.terminal.enableAutoApprove"].value is False:
        return
    entries = list(terminal_entries(settings))
    for action, wanted in ((Action.ALLOW, True), (Action.ASK, False)):
        for key in (key for key, verdict in entries if verdict is wanted):
            yield from (Rule("execute", action, written(key), each) for each in command_patterns(key.text) or ())
    if settings["chat.tools.terminal.ignoreDefaultAutoApproveRules"].value is not True:
        kept = sorted(set(load("vscode")["always_asked"]) - {key.text for key, _ in entries})
        yield from (Rule("execute", Action.ASK, None, prefix_pattern(each)) for each in kept)


def _url_rules(urls: Node) -> Iterator[Rule]:
    """The request is the step that sends. An entry for some pages of a host opens no way out."""
    for url, value in urls.mapping.items():
        host, _, path = re.sub(r"^[^/]*://", "", url).partition("/")
        if (value["approveRequest"] or value).value is True and ("*" in host or not path.strip("*/")):
            yield Rule("web", Action.ALLOW, Approval(urls.key_at(url), url), host)


def _sandbox(settings: Node) -> Sandbox | None:
    if settings["chat.agent.sandbox.enabled"].value not in ("on", True):
        return None
    switch = settings["chat.agent.sandbox.allowNetwork"]
    denied = {host.text for host in settings["chat.agent.deniedNetworkDomains"]}
    allowed = strings(settings["chat.agent.allowedNetworkDomains"])
    hosts = [Host(host.text, host.at) for host in allowed if host.text not in denied]
    return Sandbox.of(hosts, written(switch, "allowNetwork") if switch.value is True else None)
