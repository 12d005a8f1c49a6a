"""The plugins that Claude Code has installed and that are on for a project."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from agentlint.knowledge import load
from agentlint.link.claude_code import layout
from agentlint.link.outside import Outside
from agentlint.model.agents import ScopeKind
from agentlint.model.components import Root
from agentlint.model.facts import Unresolved
from agentlint.model.store import Model
from agentlint.syntax.node import Node
from agentlint.syntax.source import Span

_MANIFEST = ".claude-plugin/plugin.json"
_PROJECT_SCOPES = ("project", "local")


def installed_plugins(outside: Outside, home: Path, settings: Sequence[Node], project: Path) -> Iterator[Root]:
    """A plugin that no settings file switches off counts as on."""
    switches = {name: value for file in settings for name, value in file["enabledPlugins"].mapping.items()}
    store, model = _Store(outside, home, project), outside.loader.model
    found = dict(store.plugins())
    for name, switch in switches.items():
        if switch.value is not False and name not in found and not name.endswith("@builtin"):
            model.add(
                Unresolved(switch.at, f"the plugin `{name}`, which is switched on, but not installed for this project")
            )
    for name, (place, entry) in found.items():
        if name in switches and switches[name].value is False:
            continue
        if (folder := outside.mount(place, private=False)) is None:
            at = switches[name].at if name in switches else Span(outside.machine.name_of(place))
            model.add(Unresolved(at, f"the plugin `{name}`, whose folder was not found or could not be read"))
        else:
            yield _root_at(model, folder) or layout.load_plugin(outside.loader, folder, entry, name.partition("@")[0])


def _root_at(model: Model, folder: str) -> Root | None:
    """A plugin that is loaded in place may be the project's own."""
    return next((r for r in model.all(Root) if r.scope.kind is ScopeKind.PLUGIN and r.scope.path == folder), None)


class _Store:
    def __init__(self, outside: Outside, home: Path, project: Path) -> None:
        self._outside, self._home, self._project = outside, home, project
        self._places = outside.machine.places
        self._folder = self._places.find(load("user_config")["claude_code"]["plugins"])
        self._known = outside.parse(self._folder / "known_marketplaces.json", "plugin list")
        self._catalogues: dict[str, tuple[Path, Node | None]] = {}

    def plugins(self) -> Iterator[tuple[str, tuple[Path, list[Node]]]]:
        """Each id, with the plugin's folder and its entry in its marketplace. A later one replaces an earlier."""
        index = self._outside.parse(self._folder / "installed_plugins.json", "plugin list")
        for name, installs in index["plugins"].mapping.items() if index else ():
            here = [each for each in installs.one_or_many() if self._applies(each)]
            for install in sorted(here, key=lambda each: each["scope"].text in _PROJECT_SCOPES):
                yield name, self._installed(name, install)
        for kind, folder, glob in (
            ("skills-dir", self._home, "skills/*"),
            ("skills-dir", self._project, ".claude/skills/*"),
            *(("synced", self._folder, "synced" + "/*" * depth) for depth in (1, 2, 3)),
        ):
            for place in (manifest.parents[1] for manifest in sorted(folder.glob(f"{glob}/{_MANIFEST}"))):
                yield f"{place.name}@{kind}", (place, [])
        for text in filter(None, self._places.environment.get("CLAUDE_CODE_PLUGIN_DIRS", "").split(os.pathsep)):
            yield f"{Path(text).name}@inline", (self._places.expanded(text), [])
        if self._places.environment.get("CLAUDE_CODE_PLUGIN_SEED_DIR"):
            at = Span(self._outside.machine.name_of(self._folder))
            self._outside.loader.model.add(Unresolved(at, "the plugins in `CLAUDE_CODE_PLUGIN_SEED_DIR`"))

    def _applies(self, install: Node) -> bool:
        if install["scope"].text not in _PROJECT_SCOPES:
            return True
        return os.path.realpath(install["projectPath"].text.replace("\0", "") or "/") == os.path.realpath(self._project)

    def _installed(self, name: str, install: Node) -> tuple[Path, list[Node]]:
        plugin, _, marketplace = name.rpartition("@")
        folder, catalogue = self._catalogue(marketplace)
        entries = [entry for entry in catalogue["plugins"] if entry["name"].text == plugin][:1] if catalogue else []
        in_place = self._known and self._known[marketplace]["source"]["source"].text == "directory"
        if in_place and entries and entries[0]["source"].text:
            return self._places.expanded(str(folder / entries[0]["source"].text)), entries
        cached = self._folder / "cache" / marketplace / plugin / (install["version"].text or "unknown")
        written = install["installPath"].text
        return self._places.expanded(written if os.path.isdir(written) else str(cached)), entries  # noqa: PTH112

    def _catalogue(self, name: str) -> tuple[Path, Node | None]:
        """A marketplace's entry can declare a plugin's components, so the installed copy is not the whole of it."""
        if name not in self._catalogues:
            written = self._known[name]["installLocation"].text if self._known else ""
            folder = Path(written) if os.path.isdir(written) else self._folder / "marketplaces" / name  # noqa: PTH112
            document = self._outside.parse(folder / ".claude-plugin/marketplace.json", "marketplace", private=False)
            self._catalogues[name] = folder, document
        return self._catalogues[name]
