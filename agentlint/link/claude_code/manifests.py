"""Following a manifest key that holds paths, inline values or a list of both."""

import posixpath
from collections.abc import Iterator

from agentlint.link.references import follow
from agentlint.loader import Loader
from agentlint.model.agents import Scope, ScopeKind
from agentlint.model.components import Marketplace, Root
from agentlint.syntax.node import Node

BUNDLES = (".mcpb", ".dxt")


def declared_files(loader: Loader, root: Root, default: str, values: list[Node], what: str) -> Iterator[str]:
    """The plugin's `default` file and those that `values` name, each once. A path that leads nowhere is recorded."""
    paths = [posixpath.join(root.scope.path, default)]
    for value in values:
        if value.text and "://" not in value.text:
            written = value.text.replace("${CLAUDE_PLUGIN_ROOT}", ".")
            reference = Node(written, value.source, value.start, value.end)
            paths.append(follow(loader, root.scope.path, reference, what, root.scope.name) or "")
    return (path for path in dict.fromkeys(paths) if path in loader.workspace and not path.endswith(BUNDLES))


def values_of(manifests: tuple[Node, ...], key: str) -> list[Node]:
    return [value for manifest in manifests for value in manifest[key].one_or_many()]


def remote_roots(loader: Loader) -> list[Root]:
    """Marketplace entries for plugins that are kept elsewhere. Only what they declare inline can be read."""
    return [
        Root(Scope(ScopeKind.PLUGIN, entry["name"].text, marketplace.document.source.path), (entry,))
        for marketplace in loader.model.all(Marketplace)
        for entry in marketplace.remote
    ]
