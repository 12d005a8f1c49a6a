"""GitHub Copilot's custom agents: `*.agent.md`, and any Markdown file in `.github/agents/`."""

import posixpath
import re

from agentlint.loader import Loader
from agentlint.model.agents import Scope, ScopeKind

_PROFILE = re.compile(r"(?i)(?:[^/]\.agent|(?:^|/)\.github/(?:agents/(?!readme\.md)[^/]+|chatmodes/[^/]+))\.md$")


def parse(loader: Loader) -> None:
    by_scope: dict[Scope, list[str]] = {}
    for path in loader.workspace.ending(".md"):
        if (".agent." in path or ".github/" in path) and _PROFILE.search(path) and path not in loader.model.files:
            by_scope.setdefault(_scope(path), []).append(path)
    if by_scope:
        from agentlint.platforms.copilot.agents import load_agents

        load_agents(loader, by_scope)


def _scope(path: str) -> Scope:
    """The workspace that holds `.github/` or `agents/`; failing that, the file's own folder."""
    workspace = re.match(r"(.*?)(?:^|/)(?:\.github|agents)/", path)
    return Scope(ScopeKind.PROJECT, "Copilot", workspace[1] if workspace else posixpath.dirname(path))
