"""Finding plugins and project folders, and the components that each one loads."""

import posixpath
import re
from collections.abc import Sequence

from agentlint.link.claude_code.inference import enclosing_skill, infer_plugins, is_copied_in
from agentlint.link.references import follow
from agentlint.loader import Loader
from agentlint.model.agents import Scope, ScopeKind
from agentlint.model.components import ComponentKind, Root
from agentlint.model.facts import Reason, Rejected
from agentlint.model.files import Reached
from agentlint.platforms.claude_code.components import COMPONENT_FOLDERS, inline_command, read_component
from agentlint.platforms.claude_code.manifests import check_manifest, read_marketplace
from agentlint.syntax.json import parse_json
from agentlint.syntax.node import Node
from agentlint.syntax.source import ReadError, Span, resolve_path

_SETTINGS = ("settings.json", "settings.local.json")


def load_roots(loader: Loader) -> None:
    """Add every plugin and project to the model, with its components."""
    workspace = loader.workspace
    entries = _marketplace_entries(loader)
    plugins = {*(folder for _, folder in workspace.matching(".claude-plugin/plugin.json")), *entries}
    for folder in sorted(plugins):
        load_plugin(loader, folder, entries.get(folder, []))
    for folder, components in infer_plugins(loader, plugins).items():
        is_ours = re.search(rb'"(permissions|agent)"\s*:', loader.peek(posixpath.join(folder, "settings.json")))
        scope = Scope(ScopeKind.PLUGIN, _folder_name(loader, folder), folder)
        root = Root(scope, (), _plugin_settings(loader, folder) if is_ours else (), True, is_copied_in(loader, folder))
        loader.model.add(root)
        plugins.add(folder)
        for kind, path in components:
            _load_component(loader, root, kind, path)
    projects = {f"/{path}".rpartition("/.claude/")[0][1:] for path in workspace.files if "/.claude/" in f"/{path}"}
    for folder in sorted(projects | {folder for _, folder in workspace.matching(".mcp.json")} - plugins):
        _load_project(loader, folder)


def _document(loader: Loader, path: str, kind: str, effect: str) -> Node | None:
    return loader.parse(path, kind, parse_json, Reason(effect)) if path in loader.workspace else None


def _plugin_settings(loader: Loader, folder: str) -> tuple[Node, ...]:
    settings = _document(
        loader, posixpath.join(folder, "settings.json"), "settings file", "claude-code.broken-plugin-settings"
    )
    return (settings,) if settings else ()


def _folder_name(loader: Loader, folder: str) -> str:
    return posixpath.basename(folder) or loader.workspace.root.name


def _marketplace_entries(loader: Loader) -> dict[str, list[Node]]:
    """The entries of every marketplace, by the folder of their plugin."""
    local: dict[str, list[Node]] = {}
    workspace = loader.workspace
    for path, folder in workspace.matching(".claude-plugin/marketplace.json"):
        if document := _document(loader, path, "marketplace", "claude-code.broken-marketplace"):
            loader.model.add(*read_marketplace(folder, document))
            plugin_root = resolve_path(folder, document["metadata"]["pluginRoot"].text) or folder
            for entry in (entry for entry in document["plugins"] if entry["source"].text):
                source = entry["source"]
                under_root = workspace.exists(resolve_path(plugin_root, source.text) or "\n")
                base = plugin_root if under_root or not source.text.startswith(".") else folder
                if (home := follow(loader, base, source, "plugin folder", entry["name"].text)) is not None:
                    local.setdefault(home, []).append(entry)
    return local


def _files(loader: Loader, kind: ComponentKind, path: str, *, any_depth: bool = False) -> list[str]:
    """The components in a folder, or the one that a file is."""
    if not loader.workspace.is_folder(path):
        return [path]
    if kind is not ComponentKind.SKILL:
        loader.workspace.reach_below(path)
    files = loader.workspace.under(path)
    if kind is not ComponentKind.SKILL:
        return [file for file in files if file.endswith(".md")]
    depth = posixpath.join(path, "skill/").count("/")
    return [f for f in files if f.rpartition("/")[2] == "SKILL.md" and (any_depth or f.count("/") <= depth)]


def _load_project(loader: Loader, folder: str) -> None:
    home = posixpath.join(folder, ".claude")
    files = (_document(loader, f"{home}/{name}", "settings file", "claude-code.broken-settings") for name in _SETTINGS)
    root = Root(Scope(ScopeKind.PROJECT, _folder_name(loader, folder), folder), settings=tuple(filter(None, files)))
    loader.model.add(root)
    for name, kind in COMPONENT_FOLDERS.items():
        if loader.workspace.is_folder(f"{home}/{name}"):
            load_folder(loader, root, kind, f"{home}/{name}")


def load_folder(loader: Loader, root: Root, kind: ComponentKind, folder: str, skipped: Sequence[str] = ()) -> None:
    """A project's or a user's components, less those in the folders `skipped`."""
    prefixes = tuple(f"{each}/" for each in skipped)
    paths = _files(loader, kind, folder, any_depth=True)
    _load_declared(loader, root, kind, [path for path in paths if not path.startswith(prefixes)])


def load_plugin(loader: Loader, folder: str, entries: list[Node], name: str = "") -> Root:
    """`entries` are its entries in marketplaces. `name` is for one that neither they nor its manifest name."""
    return _Plugin(loader, folder, entries, name).load()


def _load_declared(loader: Loader, root: Root, kind: ComponentKind, paths: list[str]) -> None:
    """Load each file once, however many links lead to it."""
    for real, path in {loader.workspace.identity(path): path for path in paths}.items():
        if root.scope.kind is ScopeKind.PLUGIN or not enclosing_skill(loader.workspace, path):
            loader.model.add(Reached(f"{root.scope.path}/", real))
        _load_component(loader, root, kind, path)


def _load_component(loader: Loader, root: Root, kind: ComponentKind, path: str) -> None:
    try:
        loader.declare(path, kind, read_component(loader.markdown(path), path, kind, root))
    except ReadError as error:
        loader.unreadable(error, kind)


class _Plugin:
    def __init__(self, loader: Loader, folder: str, entries: list[Node], name: str) -> None:
        self.loader = loader
        self.folder = folder
        self.entries = entries
        self.manifest = _document(
            loader,
            posixpath.join(folder, ".claude-plugin/plugin.json"),
            "plugin manifest",
            "claude-code.broken-manifest",
        )
        self.manifests = [self.manifest, *entries] if self.manifest else entries
        name = next((each["name"].text for each in self.manifests if each["name"].text), name)
        self.scope = Scope(ScopeKind.PLUGIN, name or _folder_name(loader, folder), folder)

    def load(self) -> Root:
        loader, root = self.loader, Root(self.scope, tuple(self.manifests), _plugin_settings(self.loader, self.folder))
        loader.model.add(root, *(check_manifest(self.scope.name, self.manifest, self.entries) if self.manifest else ()))
        taken: set[str] = set()  # `commands` may name a skill's folder, and the skill is still one.
        for key, kind in COMPONENT_FOLDERS.items():
            paths = [path for path in self._components(key, kind) if path not in taken]
            _load_declared(loader, root, kind, paths)
            taken.update(paths if kind is ComponentKind.SKILL else ())
        for manifest in self.manifests:
            loader.model.add(*(inline_command(self.scope, *each) for each in manifest["commands"].mapping.items()))
        for folder in (posixpath.join(self.folder, ".claude-plugin", key) for key in COMPONENT_FOLDERS):
            files = [path for path in loader.workspace.under(folder) if path.endswith(".md")]
            if files and not any(path in loader.model.files for path in files):
                loader.model.add(Rejected(Span(files[0]), Reason("claude-code.misplaced-folder", folder=folder)))
        return root

    def _components(self, key: str, kind: ComponentKind) -> list[str]:
        """`agents` and `commands` replace their default folder, and `skills` adds to it."""
        default = posixpath.join(self.folder, key)
        folders = [self._declared(kind, each) for one in self.manifests for each in one[key].one_or_many() if each.text]
        replaced = (self.manifest is not None and key in self.manifest) or (
            bool(self.entries) and all(key in entry for entry in self.entries)
        )
        if kind is ComponentKind.SKILL or not replaced:
            sole_skill = posixpath.join(self.folder, "SKILL.md")
            if self.loader.workspace.is_folder(default):
                folders.append(default)
            elif kind is ComponentKind.SKILL and not replaced and sole_skill in self.loader.workspace:
                folders.append(sole_skill)
        return [file for path in folders if path is not None for file in _files(self.loader, kind, path)]

    def _declared(self, kind: ComponentKind, reference: Node) -> str | None:
        written = reference.text
        if ".." in written.split("/") or not (written.startswith("./") or written == "."):
            reason = Reason("claude-code.component-path", kind=kind, path=written)
            self.loader.model.add(Rejected(reference.at, reason, f"{self.scope} {kind} paths"))
            path = resolve_path(self.folder, written)
            if path is None or not self.loader.workspace.exists(path):
                return None
        path = follow(self.loader, self.folder, reference, f"{kind} path", self.scope.name)
        if path is not None and kind is ComponentKind.AGENT and self.loader.workspace.is_folder(path):
            reason = Reason("claude-code.agents-folder", path=written)
            self.loader.model.add(Rejected(reference.at, reason, f"{self.scope} agent folders"))
        return path
