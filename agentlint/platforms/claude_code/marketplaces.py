"""Where a marketplace gets the plugins that it does not hold."""

import re

from agentlint.loader import Loader
from agentlint.model.agents import Scope, ScopeKind
from agentlint.model.components import Marketplace
from agentlint.model.surface import Endpoint, Launch, Package, SurfaceKind, Word

_PINS = {"sha": r"[0-9a-fA-F]{40}", "sha256": r"[0-9a-fA-F]{64}", "version": r"\d+\.\d+\.\d+([-+][\w.+-]+)?"}


def parse(loader: Loader) -> None:
    for marketplace in loader.model.all(Marketplace):
        for entry in marketplace.remote:
            name, source = entry["name"].text, entry["source"]
            if source["command"].text:
                scope = Scope(ScopeKind.PLUGIN, name, marketplace.folder)
                loader.model.add(Launch(SurfaceKind.HELPER, f"{name} source", scope, source["command"]))
            place = source["repo"] or source["url"] or source["package"]
            if place.text:
                pins = ("version",) if source["package"] else ("sha", "sha256")
                pinned = any(re.fullmatch(_PINS[key], source[key].text) for key in pins)
                loader.model.add(Package(place.at, f"plugin `{name}`", "plugin", place.text, pinned))
                if not pinned:
                    loader.model.add(Endpoint(Word(place.text, place.at), f"the source of plugin `{name}`"))
