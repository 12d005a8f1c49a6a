"""Claude Code's plugins and projects, and the agents, skills and commands in them."""

from enum import StrEnum
from typing import NamedTuple

from agentlint.model.agents import Scope, ScopeKind
from agentlint.syntax.frontmatter import Markdown
from agentlint.syntax.node import Node


class Root(NamedTuple):
    """A plugin, a project folder, or a user's or administrator's config."""

    scope: Scope
    manifests: tuple[Node, ...] = ()
    """A plugin's `plugin.json` and its marketplace entries. Each may declare components, as paths or inline."""
    settings: tuple[Node, ...] = ()
    """A project's settings files, lowest priority first, or a plugin's `settings.json`."""
    inferred: bool = False
    """A plugin that no manifest or marketplace names, known only by its components."""
    copied: bool = False
    """Its guide says to copy it into a `.claude` folder, where the keys that a plugin loses do apply."""
    session: tuple[Node, ...] = ()
    """With `--user`, the settings of every level that are in force around it, lowest priority first."""

    @property
    def sets_permissions(self) -> bool:
        """Whether Claude Code obeys the permission rules and modes of its settings and agents."""
        return self.copied or self.scope.kind is not ScopeKind.PLUGIN


class Session(NamedTuple):
    """What Claude Code loads together when it starts in a project, on this machine."""

    project: Scope
    members: tuple[Scope, ...]
    """Plugins, then the user, the project and the administrator."""
    servers_from: tuple[Scope, ...]
    """Of two servers with one name, that of the later scope is used."""


class Marketplace(NamedTuple):
    folder: str
    document: Node
    remote: tuple[Node, ...]
    """Entries whose plugin is not in this repository, and so has no `Root`."""


class ComponentKind(StrEnum):
    AGENT = "agent"
    SKILL = "skill"
    COMMAND = "command"


class Component(NamedTuple):
    """An agent, skill or command that the platform loads."""

    kind: ComponentKind
    name: str
    scope: Scope
    markdown: Markdown
