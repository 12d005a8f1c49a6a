"""Finding plugins and project folders, and the components that each one loads."""

import posixpath
import re

from agentlint.link.claude_code.inference import enclosing_skill, find_unmarked_plugins, is_copied_in
from agentlint.link.references import follow
from agentlint.loader import Loader
from agentlint.model.agents import Scope, ScopeKind
from agentlint.model.components import ComponentKind, Marketplace, Root
from agentlint.model.facts import Reached, Rejected, Unresolved
from agentlint.platforms.claude_code.components import load_component, load_inline_command
from agentlint.platforms.shapes import check_shape
from agentlint.syntax.json import parse_json
from agentlint.syntax.node import Node
from agentlint.syntax.source import Span

_FOLDERS = {ComponentKind.AGENT: "agents", ComponentKind.SKILL: "skills", ComponentKind.COMMAND: "commands"}
_SETTINGS = ("settings.json", "settings.local.json")
_NOT_APPLIED = "Claude Code does not apply it."
_NOT_LOADED = "Claude Code does not load the plugin."


def parse(loader: Loader) -> None:
    workspace = loader.workspace
    entries = _marketplace_entries(loader)
    plugins = sorted({*_folders_with(loader, "plugin.json"), *entries})
    for folder in plugins:
        _Plugin(loader, folder, entries.get(folder, [])).load()
    taken = set(plugins)
    for folder, components in find_unmarked_plugins(loader, taken).items():
        scope = Scope(ScopeKind.PLUGIN, _folder_name(loader, folder), folder)
        path = posixpath.join(folder, "settings.json")
        is_ours = path in workspace and re.search(rb'"(permissions|agent)"\s*:', loader.peek(path))
        settings = loader.parse(path, "settings file", parse_json, _NOT_APPLIED) if is_ours else None
        copied = is_copied_in(loader, folder)
        loader.model.add(Root(scope, settings=(settings,) if settings else (), inferred=True, copied=copied))
        taken.add(folder)
        for kind, path in components:
            load_component(loader, scope, kind, path, inferred=True)
    projects = {f"/{path}".rpartition("/.claude/")[0][1:] for path in workspace.files if "/.claude/" in f"/{path}"}
    projects |= {posixpath.dirname(path) for path in workspace.called(".mcp.json")} - taken
    for folder in sorted(projects):
        _load_project(loader, folder)
    for path, reason in workspace.unlisted.items():
        loader.model.add(Unresolved(Span(path), f"this folder was not read: {reason}"))


def _folder_name(loader: Loader, folder: str) -> str:
    return posixpath.basename(folder) or loader.workspace.root.name


def _folders_with(loader: Loader, manifest: str) -> list[str]:
    holders = (posixpath.split(posixpath.dirname(path)) for path in loader.workspace.called(manifest))
    return [folder for folder, name in holders if name == ".claude-plugin"]


def _marketplace_entries(loader: Loader) -> dict[str, list[Node]]:
    """The entries of every marketplace, by the folder of their plugin."""
    local: dict[str, list[Node]] = {}
    consequence = "Claude Code does not load the marketplace."
    for folder in _folders_with(loader, "marketplace.json"):
        path = posixpath.join(folder, ".claude-plugin/marketplace.json")
        document = loader.parse(path, "marketplace", parse_json, consequence)
        if document is None:
            continue
        check_shape(loader, document, "marketplace", "Claude Code rejects it.")
        plugin_root = loader.workspace.resolve(folder, document["metadata"]["pluginRoot"].text) or folder
        remote = []
        for entry in document["plugins"]:
            source, home = entry["source"], None
            if source.text:
                under_root = loader.workspace.exists(loader.workspace.resolve(plugin_root, source.text) or "\n")
                base = plugin_root if under_root or not source.text.startswith(".") else folder
                home = follow(loader, base, source, "plugin folder", entry["name"].text)
            if home is not None:
                local.setdefault(home, []).append(entry)
            elif not source.text:
                remote.append(entry)
        loader.model.add(Marketplace(folder, document, tuple(remote)))
    return local


def _files(loader: Loader, kind: ComponentKind, path: str, *, any_depth: bool = False) -> list[str]:
    """The components in a folder, or the one that a file is."""
    if not loader.workspace.is_folder(path):
        return [path]
    files = loader.workspace.under(path)
    if kind is not ComponentKind.SKILL:
        return [file for file in files if file.endswith(".md")]
    depth = posixpath.join(path, "skill/").count("/")
    return [f for f in files if f.rpartition("/")[2] == "SKILL.md" and (any_depth or f.count("/") <= depth)]


def _load_project(loader: Loader, folder: str) -> None:
    scope = Scope(ScopeKind.PROJECT, _folder_name(loader, folder), folder)
    home = posixpath.join(folder, ".claude")
    consequence = "Claude Code skips the whole file, so none of its deny rules or hooks apply."
    settings = []
    for path in (f"{home}/{name}" for name in _SETTINGS):
        if path in loader.workspace and (document := loader.parse(path, "settings file", parse_json, consequence)):
            check_shape(loader, document, "settings", _NOT_APPLIED)
            settings.append(document)
    loader.model.add(Root(scope, settings=tuple(settings)))
    for kind, name in _FOLDERS.items():
        if loader.workspace.is_folder(f"{home}/{name}"):
            _load_all(loader, scope, kind, _files(loader, kind, f"{home}/{name}", any_depth=True))


def _load_all(loader: Loader, scope: Scope, kind: ComponentKind, paths: list[str]) -> None:
    """Load each file once, however many links lead to it."""
    for real, path in {loader.workspace.identity(path): path for path in paths}.items():
        if scope.kind is ScopeKind.PLUGIN or not enclosing_skill(loader.workspace, path):
            loader.model.add(Reached(f"{scope.path}/", real))
        load_component(loader, scope, kind, path)


class _Plugin:
    def __init__(self, loader: Loader, folder: str, entries: list[Node]) -> None:
        self.loader = loader
        self.folder = folder
        self.entries = entries
        self.manifest = self._document(".claude-plugin/plugin.json", "plugin manifest", _NOT_LOADED)
        self.manifests = [self.manifest, *entries] if self.manifest else entries
        name = next((each["name"].text for each in self.manifests if each["name"].text), None)
        self.scope = Scope(ScopeKind.PLUGIN, name or _folder_name(loader, folder), folder)

    def load(self) -> None:
        if self.manifest:
            check_shape(self.loader, self.manifest, "plugin", _NOT_LOADED)
            self._check_strictness(self.manifest)
        settings = self._document("settings.json", "settings file", _NOT_APPLIED)
        self.loader.model.add(Root(self.scope, tuple(self.manifests), (settings,) if settings else ()))
        paths = {kind: self._components(kind) for kind in _FOLDERS}
        # `commands` may name a skill's folder, and the skill is still one.
        skills = set(paths[ComponentKind.SKILL])
        paths[ComponentKind.COMMAND] = [path for path in paths[ComponentKind.COMMAND] if path not in skills]
        for kind in _FOLDERS:
            _load_all(self.loader, self.scope, kind, paths[kind])
        for manifest in self.manifests:
            for name, command in manifest["commands"].mapping.items():
                load_inline_command(self.loader, self.scope, name, command)

        for key in _FOLDERS.values():
            self._check_misplaced(posixpath.join(self.folder, ".claude-plugin", key))

    def _check_misplaced(self, folder: str) -> None:
        files = [path for path in self.loader.workspace.under(folder) if path.endswith(".md")]
        if files and not any(path in self.loader.model.files for path in files):
            problem = f"Claude Code does not look in `{folder}`, so nothing there is loaded."
            self.loader.model.add(
                Rejected(Span(files[0]), problem, "Move the folder to the plugin's root.", minor=True)
            )

    def _document(self, name: str, kind: str, consequence: str) -> Node | None:
        path = posixpath.join(self.folder, name)
        return self.loader.parse(path, kind, parse_json, consequence) if path in self.loader.workspace else None

    def _check_strictness(self, manifest: Node) -> None:
        declared = [key for key in (*_FOLDERS.values(), "hooks") if key in manifest]
        for entry in self.entries:
            if declared and entry["strict"].flag is False:
                problem = (
                    f"`{self.scope.name}` is defined by this entry alone, but its manifest declares "
                    f"`{declared[0]}` too. {_NOT_LOADED}"
                )
                self.loader.model.add(Rejected(entry["strict"].at, problem, "Remove `strict: false`."))

    def _components(self, kind: ComponentKind) -> list[str]:
        """`agents` and `commands` replace their default folder, and `skills` adds to it."""
        key = _FOLDERS[kind]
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
            problem = f"The {kind} path `{written}` must start with `./` and stay inside the plugin. {_NOT_LOADED}"
            fix = "Give it from the plugin's root, starting `./`."
            self.loader.model.add(Rejected(reference.at, problem, fix, cause=f"{self.scope} {kind} paths"))
            path = self.loader.workspace.resolve(self.folder, written)
            if path is None or not self.loader.workspace.exists(path):
                return None
        path = follow(self.loader, self.folder, reference, f"{kind} path", self.scope.name)
        if path is not None and kind is ComponentKind.AGENT and self.loader.workspace.is_folder(path):
            problem = f"`agents` takes `.md` files, and `{written}` is a folder. {_NOT_LOADED}"
            fix = "List the files, or remove the key to load all of `agents/`."
            self.loader.model.add(Rejected(reference.at, problem, fix, cause=f"{self.scope} agent folders"))
        return path
