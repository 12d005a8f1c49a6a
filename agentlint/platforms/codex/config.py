"""`config.toml`: what it declares, and what Codex rejects or ignores in it."""

import posixpath
from collections.abc import Iterator

from agentlint.knowledge import load
from agentlint.model.agents import Scope, ScopeKind
from agentlint.model.commands import Launch, SurfaceKind
from agentlint.model.facts import IgnoredRestriction, Reason, Rejected
from agentlint.model.files import Instructions
from agentlint.model.text import Document
from agentlint.platforms.clients.files import Settings, check_choice, instructions
from agentlint.platforms.clients.hooks import read_hooks
from agentlint.platforms.clients.settings import lookup, merged, strings
from agentlint.platforms.codex import agents
from agentlint.platforms.codex.permissions import has_proxy, network
from agentlint.platforms.environment import risky_variables
from agentlint.platforms.interface import Include
from agentlint.platforms.mcp.servers import read_servers
from agentlint.syntax.node import Node
from agentlint.syntax.source import Source
from agentlint.syntax.toml import parse_toml


def read(source: Source, scope: Scope) -> Iterator[object]:
    config, known = parse_toml(source), load("codex")
    yield Document(config)
    if scope.kind is ScopeKind.PROJECT:
        yield from _not_for_projects(config)
        yield from risky_variables(lookup(config, "shell_environment_policy.set"))
    else:
        config = merged([config, config["profiles"][config["profile"].text]])
        yield from (
            Launch(SurfaceKind.HELPER, "notify", scope, c, tuple(a)) for c, *a in filter(None, [[*config["notify"]]])
        )
    yield Settings(config)
    yield from check_choice(config["sandbox_mode"], "sandbox_mode", known["sandbox_modes"], scope.name)
    if (approvals := config["approval_policy"]).text == "untrusted":
        yield Rejected(approvals.at, Reason("codex.untrusted"))
    elif not approvals.mapping:
        yield from check_choice(approvals, "approval_policy", known["approval_policies"], scope.name)
    yield from read_servers(scope, config["mcp_servers"])
    yield from _hooks(config, scope)
    yield from _references(config, scope)


def _hooks(config: Node, scope: Scope) -> Iterator[object]:
    if config["features"]["hooks"].value is not False:
        yield from read_hooks("codex", config["hooks"], scope)


def _references(config: Node, scope: Scope) -> Iterator[object]:
    """Paths are relative to the config's own folder."""
    folder = posixpath.dirname(config.source.path)
    yield from (instructions(scope, name, "**/") for name in strings(config["project_doc_fallback_filenames"]))
    if (file := config["model_instructions_file"]).text:
        yield Instructions(file.at, posixpath.join(folder, file.text))
    for file in (role["config_file"] for role in config["agents"].mapping.values()):
        if file.text:
            yield Include(file.at, posixpath.join(folder, file.text), agents.FILE_TYPE, written=True)


def _not_for_projects(config: Node) -> Iterator[IgnoredRestriction]:
    profile = config["profiles"][config["profile"].text]
    confines = profile["sandbox_mode"].text == "read-only" or (
        profile["sandbox_mode"].text == "workspace-write" and config["sandbox_mode"].text == "danger-full-access"
    )
    if restricts := confines or profile["approval_policy"].text == "untrusted":
        yield IgnoredRestriction(config.key_at("profile"), "profile", Reason("codex.project-profile"))
    keys = [key for key in config.mapping if key in load("codex")["user_only"]]
    if keys := [key for key in keys if not (restricts and key.startswith("profile"))]:
        yield IgnoredRestriction(config.key_at(keys[0]), "config", Reason("codex.project-keys", keys=tuple(keys)))


def unenforced(config: Node) -> Iterator[IgnoredRestriction]:
    """Limits that another setting of the merged config cancels."""
    (switch, domains), mode = network(config), config["sandbox_mode"]
    if switch.value is True and domains.mapping and not has_proxy(config):
        yield IgnoredRestriction(domains.key_at(next(iter(domains.mapping))), "domains", Reason("codex.no-proxy"))
    if mode.text != "read-only" and mode and config["default_permissions"].text not in ("", ":danger-full-access"):
        yield IgnoredRestriction(config.key_at("default_permissions"), "profile", Reason("codex.displaced-profile"))
    closed = lookup(config, "sandbox_workspace_write.network_access")
    if mode.text == "danger-full-access" and closed.value is False:
        yield IgnoredRestriction(closed.at, "network", Reason("codex.no-sandbox-to-close"))
