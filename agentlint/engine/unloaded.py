"""Files that nothing loads where they lie. What is found there becomes a note that says why."""

import posixpath
import re
from collections.abc import Iterator
from functools import cached_property
from itertools import accumulate

from agentlint.graph.capability import Graph
from agentlint.knowledge import load
from agentlint.link.claude_code.inference import COMPONENT_FOLDERS, enclosing_skill
from agentlint.model.components import Component, ComponentKind, Root
from agentlint.model.facts import Reached, Unreadable
from agentlint.model.findings import Finding, Level
from agentlint.model.surface import Secret
from agentlint.workspace.files import Workspace

_MARKETPLACE = ".claude-plugin/marketplace.json"
_PLACEHOLDER_NAME = r"""(?m)^name:[ \t]*["']?(?:\{|<|\[|\$\{)"""
_TEMPLATE_SYNTAX = r"\{\{|\{%|<%|[\[<{][A-Z][A-Z_]{2,}[\]>}]"


class Unloaded:
    """A name is never enough: whatever a manifest, a link or the command line leads into counts in full."""

    def __init__(self, workspace: Workspace, graph: Graph) -> None:
        self._workspace = workspace
        self._graph = graph
        self._reasons: dict[str, str | None] = {}
        self._secrets = {secret.at for secret in graph.facts(Secret)}
        self._unreadable = {file.at for file in graph.facts(Unreadable)}

    def lowered(self, finding: Finding) -> Finding:
        """A committed secret is leaked whether or not anything loads it."""
        if finding.level is Level.NOTE or finding.at in self._secrets:
            return finding
        if why := self.reason(finding.at.path) or self._unrendered(finding):
            return finding._replace(level=Level.NOTE, message=f"{finding.message} This is only a note, since {why}.")
        return finding

    def reason(self, path: str) -> str | None:
        """A clause that says why the file is not loaded."""
        if path not in self._reasons:
            suspects = self._suspects(path) if path in self._graph.files else ()
            self._reasons[path] = next((why for place, why in suspects if place not in self._entered), None)
        return self._reasons[path]

    def _suspects(self, path: str) -> Iterator[tuple[str, str]]:
        """Each folder above the file, or the file, that looks unloaded, with the reason."""
        names, known = path.split("/"), load("folders")
        stray = self._strays.get(path)
        last = len(names) - (2 if names[-1] == "SKILL.md" else 1)
        for index, name in enumerate(names[:last]):
            folder = "/".join(names[: index + 1])
            if names[index - 1 : index] == ["plugins"] or self._is_a_root(folder, names[index + 1]):
                continue
            is_category = COMPONENT_FOLDERS.keys() & names[:index] and not COMPONENT_FOLDERS.keys() & names[index:]
            for shelf in (each for each in known["shelves"] if each.get("code") or not path.endswith(".py")):
                if re.fullmatch(shelf["names"], name, re.IGNORECASE) and (shelf.get("categories") or not is_category):
                    yield folder, f"`{folder}` holds {shelf['what']} and nothing outside it loads them"
            for product, pattern in known["products"].items() if stray and not is_category else ():
                if re.fullmatch(f"(?:{pattern}){known['product_suffix']}", name, re.IGNORECASE):
                    yield folder, f"`{folder}` is for {product}, and these are Claude Code's rules"
        if outer := self._outer_marketplace(path):
            yield path, f"this marketplace lies inside a plugin of another (`{outer}`), which is the one that is added"
        if outer := enclosing_skill(self._workspace, path):
            yield posixpath.dirname(path), f"a skill inside another (`{outer}`) is not loaded"
        if stray:
            for name, product in known["product_files"].items():
                if posixpath.join(stray.scope.path, name) in self._workspace and self._is_only_for_others(stray):
                    yield path, f"`{name}` makes this a plugin for {product}, and these are Claude Code's rules"
            if re.search(_PLACEHOLDER_NAME, stray.markdown.body.source.text[: stray.markdown.body.start]):
                yield path, "a placeholder for a name makes this a template, which nothing loads"

    def _outer_marketplace(self, path: str) -> str | None:
        home = path.removesuffix(f"/{_MARKETPLACE}")
        links = self._graph.facts(Reached) if home != path else ()
        return next((a for a, b in links if b == home and a != path and a.endswith(_MARKETPLACE)), None)

    def _is_a_root(self, folder: str, child: str) -> bool:
        """A plugin or a project may itself be called `backup`."""
        return child in (".claude", ".github") or self._workspace.is_folder(f"{folder}/.claude-plugin")

    def _is_only_for_others(self, component: Component) -> bool:
        """Skills are a shared format, so one that is packaged for another product may well serve Claude Code too."""
        signs = (posixpath.join(component.scope.path, name) for name in ("CLAUDE.md", ".claude"))
        return component.kind is not ComponentKind.SKILL and not any(map(self._workspace.exists, signs))

    def _unrendered(self, finding: Finding) -> str | None:
        path, source = finding.at.path, self._workspace.sources.get(finding.at.path)
        template = re.match(r"(?i)(?:[^/]*/)*?[^/]*?(?:template|\{\{)[^/]*", path)
        if finding.at not in self._unreadable or not source or not template or template[0] in self._entered:
            return None
        has_syntax = re.search(_TEMPLATE_SYNTAX, source.lines[finding.at.line - 1])
        return "this is a template, and is read only once it is filled in" if has_syntax else None

    @cached_property
    def _strays(self) -> dict[str, Component]:
        """Components of plugins that have no manifest."""
        inferred = {root.scope for root in self._graph.facts(Root) if root.inferred}
        return {each.markdown.body.source.path: each for each in self._graph.facts(Component) if each.scope in inferred}

    @cached_property
    def _entered(self) -> set[str]:
        """The folders and files that something outside them leads into."""
        workspace = self._workspace
        links = ((path, real) for path in workspace.files if (real := workspace.identity(path)) != path)
        named = (("", workspace.identity(path)) for path in workspace.named)
        return {
            place
            for origin, target in (*self._graph.facts(Reached), *links, *named)
            for place in accumulate(target.split("/"), "{}/{}".format)
            if not origin.startswith(f"{place}/")
        }
