"""For `--user`: the user's and the administrator's config and the installed plugins, joined with the project."""

import posixpath
from collections.abc import Iterator
from pathlib import Path

from agentlint.knowledge import load
from agentlint.link.claude_code import layout
from agentlint.link.claude_code.installed import installed_plugins
from agentlint.link.outside import Outside
from agentlint.model.agents import Scope, ScopeKind
from agentlint.model.components import Root, Session
from agentlint.model.facts import Reason
from agentlint.model.text import Document
from agentlint.platforms.claude_code.components import COMPONENT_FOLDERS
from agentlint.platforms.claude_code.servers import read_mcp_file, read_servers
from agentlint.platforms.claude_code.setting_types import obeyed
from agentlint.syntax.json import parse_json
from agentlint.syntax.node import Node

_RULES = ("allow", "ask", "deny")


def load_session(outside: Outside) -> None:
    """Call it once the project's own roots are loaded."""
    loader, known = outside.loader, load("user_config")["claude_code"]
    home, system = (outside.machine.places.find(known[level]) for level in ("user", "managed"))
    if not (home.is_dir() or system.is_dir() or outside.machine.places.find(known["state"]).is_file()):
        return
    project = _project(outside)
    user = _level(outside, "Claude Code", home, [home / "settings.json"])
    managed = _level(
        outside,
        "Claude Code (managed)",
        system,
        [system / "managed-settings.json", *sorted(system.glob("managed-settings.d/*.json"))],
    )
    outside.mount_extras(home, known["instructions"])
    outside.mount_extras(system, known["instructions"])
    levels = [user, project, managed]
    if any(file["allowManagedPermissionRulesOnly"].flag for file in obeyed(managed)):
        levels[:2] = (root._replace(settings=tuple(map(_without_rules, root.settings))) for root in (user, project))
    settings = tuple(file for root in levels for file in obeyed(root))

    plugins = list(installed_plugins(outside, home, settings, outside.machine.root / project.scope.path))
    for name, kind in COMPONENT_FOLDERS.items():
        if folder := outside.mount(home / name):
            layout.load_folder(loader, user, kind, folder, skipped=[plugin.scope.path for plugin in plugins])
    members = {root.scope: root._replace(session=settings) for root in (*plugins, *levels)}
    roots = loader.model.all(Root)
    roots[:] = ({root.scope: root for root in roots} | members).values()

    local = Scope(ScopeKind.USER, "Claude Code (this project)", user.scope.path)
    loader.model.add(*_own_servers(outside, user.scope, local, project.scope.path))
    order = [*(plugin.scope for plugin in plugins), user.scope, project.scope, local]
    if document := outside.parse(system / "managed-mcp.json", "MCP config", Reason("claude-code.broken-servers")):
        loader.model.add(Document(document), *read_mcp_file(managed.scope, document))
        order = [managed.scope]
    loader.model.add(Session(project.scope, tuple(members), tuple(order)))


def _project(outside: Outside) -> Root:
    """The innermost project around the folder that was asked about, or else one with no config."""
    roots = {root.scope.path: root for root in outside.loader.model.all(Root) if root.scope.kind is ScopeKind.PROJECT}
    name = outside.machine.root.name if outside.machine.has_project else "any folder"
    found = (roots[folder] for folder in outside.machine.folders_around() if folder in roots)
    return next(found, Root(Scope(ScopeKind.PROJECT, name, "")))


def _level(outside: Outside, name: str, folder: Path, files: list[Path]) -> Root:
    documents = (outside.parse(file, "settings file", Reason("claude-code.broken-settings")) for file in files)
    return Root(Scope(ScopeKind.USER, name, outside.machine.name_of(folder)), settings=tuple(filter(None, documents)))


def _without_rules(settings: Node) -> Node:
    permissions = settings["permissions"]
    if not permissions.mapping:
        return settings
    rest = {key: value for key, value in permissions.mapping.items() if key not in _RULES}
    return _holding(settings, settings.mapping | {"permissions": _holding(permissions, rest)})


def _holding(node: Node, members: dict[str, Node]) -> Node:
    copy = Node(members, node.source, node.start, node.end)
    copy.keys = node.keys
    return copy


def _own_servers(outside: Outside, user: Scope, local: Scope, folder: str) -> Iterator[object]:
    """Of the state file, which also holds the sign-in, only these two maps ever leave the workspace."""
    machine = outside.machine
    project = posixpath.normpath((machine.root / folder).as_posix())
    keys = [("mcpServers",), ("projects", project.replace("[", "[[]"), "mcpServers")]
    path = outside.mount(machine.places.find(load("user_config")["claude_code"]["state"]), keys=keys)
    state = outside.loader.parse(path, "MCP config", parse_json) if path else None
    if state:
        yield Document(state)
        yield from read_servers(user, state["mcpServers"])
        yield from read_servers(local, state["projects"][project]["mcpServers"])
