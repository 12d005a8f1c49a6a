"""What a client finds in the repository once a step has checked it out."""

from collections.abc import Iterable
from typing import Protocol

from agentlint.model.agents import Scope
from agentlint.model.grants import Grant, GrantOrigin, ToolKind
from agentlint.platforms.github_actions.invocations import Invocation
from agentlint.platforms.mcp.catalog import ToolCatalog
from agentlint.syntax.frontmatter import Markdown
from agentlint.syntax.node import Node


class Checkout(Protocol):
    """The linker supplies this. Without a checkout step, every file is absent."""

    scope: Scope
    catalog: ToolCatalog

    def config(self, path: str) -> Node:
        """A JSON or TOML file; a false node when there is none."""

    def settings(self, value: Node) -> Node:
        """An input that holds JSON, or the path of a JSON file."""

    def command(self, name: str) -> Markdown | None:
        """The Claude Code command or skill that `/name` starts."""


def unattended(grants: Iterable[Grant], invocation: Invocation) -> list[Grant]:
    """The grants that need no person, each placed at what allows it. Nobody answers a prompt in CI."""
    found = []
    for grant in grants:
        if grant.unattended and grant.kind is not ToolKind.DELEGATION:
            at = grant.approval.at if grant.approval else invocation.at
            origin = GrantOrigin.DEFAULT if at == invocation.at else GrantOrigin.NAMED
            found.append(grant._replace(at=at, origin=origin, approval=None))
    return found
