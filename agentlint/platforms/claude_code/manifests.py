"""Plugin manifests and marketplaces, and the monitors and language servers that they declare."""

import re
from collections.abc import Iterable, Iterator

from agentlint.model.agents import Scope, ScopeKind
from agentlint.model.commands import Launch, Package, SurfaceKind
from agentlint.model.components import Marketplace
from agentlint.model.facts import Reason, Rejected
from agentlint.model.servers import Endpoint
from agentlint.model.text import Word
from agentlint.platforms.claude_code.components import COMPONENT_FOLDERS
from agentlint.platforms.shapes import check_shape
from agentlint.syntax.node import Node

_PINS = {"sha": r"[0-9a-fA-F]{40}", "sha256": r"[0-9a-fA-F]{64}", "version": r"\d+\.\d+\.\d+([-+][\w.+-]+)?"}


def values_of(manifests: Iterable[Node], key: str) -> list[Node]:
    """What a key holds in each manifest: paths, inline values or a list of both."""
    return [value for manifest in manifests for value in manifest[key].one_or_many()]


def read_marketplace(folder: str, document: Node) -> Iterator[object]:
    yield from check_shape(document, "marketplace", "claude-code.marketplace-shape")
    remote = tuple(entry for entry in document["plugins"] if not entry["source"].text)
    yield Marketplace(folder, document, remote)
    for name, source in ((entry["name"].text, entry["source"]) for entry in remote):
        if source["command"].text:
            yield Launch(SurfaceKind.HELPER, f"{name} source", Scope(ScopeKind.PLUGIN, name, folder), source["command"])
        if (place := source["repo"] or source["url"] or source["package"]).text:
            pins = ("version",) if source["package"] else ("sha", "sha256")
            pinned = any(re.fullmatch(_PINS[key], source[key].text) for key in pins)
            yield Package(place.at, f"plugin `{name}`", "plugin", place.text, pinned)
            if not pinned:
                yield Endpoint(Word(place.text, place.at), f"the source of plugin `{name}`")


def check_manifest(name: str, manifest: Node, entries: list[Node]) -> Iterator[Rejected]:
    """`entries` are the plugin's entries in marketplaces."""
    yield from check_shape(manifest, "plugin", "claude-code.manifest-shape")
    declared = [key for key in (*COMPONENT_FOLDERS, "hooks") if key in manifest]
    for entry in entries:
        if declared and entry["strict"].flag is False:
            yield Rejected(entry["strict"].at, Reason("claude-code.not-strict", plugin=name, key=declared[0]))


def read_monitors(scope: Scope, document: Node) -> Iterator[Launch]:
    for monitor in (document["monitors"] or document).one_or_many():
        if monitor["command"].text:
            yield Launch(SurfaceKind.MONITOR, monitor["name"].text or scope.name, scope, monitor["command"])


def read_language_servers(scope: Scope, document: Node) -> Iterator[Launch]:
    for name, entry in document.mapping.items():
        if entry["command"].text:
            yield Launch(SurfaceKind.HELPER, name, scope, entry["command"], tuple(entry["args"]))
