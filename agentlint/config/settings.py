"""The settings that hold for a run."""

from collections.abc import Mapping
from pathlib import Path
from types import MappingProxyType
from typing import NamedTuple

from agentlint.model.findings import Level
from agentlint.model.grants import Capabilities
from agentlint.syntax.source import Span

LEVELS = {str(level): level for level in Level}
FAIL_ON = (*LEVELS, "never")
"""From the strictest to the most lenient."""


class Suppression(NamedTuple):
    rule: str
    path: str
    """A gitignore pattern; for a comment, the file that holds it."""
    reason: str
    at: Span
    inline: bool = False


class Config(NamedTuple):
    exclude: tuple[str, ...] = ()
    ignore: tuple[str, ...] = ()
    allowed_mcp_servers: tuple[str, ...] | None = None
    tools: Mapping[str, Capabilities] = MappingProxyType({})
    """Tool names or globs, with what the user says they can do."""
    suppress: tuple[Suppression, ...] = ()
    severity: Mapping[str, Level] = MappingProxyType({})
    fail_on: str = "warning"
    min_severity: str | None = None
    strict: bool = False
    baseline: Path | None = None
    path: str | None = None
    """The file that these settings came from."""
    shared: frozenset[Suppression | str] = frozenset()
    """The suppressions and `tools` patterns that other repositories use too, and so need not match anything here."""
    comments: bool = True
    """Whether `# agentlint: ignore[...]` comments count."""

    @property
    def least(self) -> Level:
        """The lowest level that is shown."""
        return LEVELS[self.min_severity or ("note" if self.fail_on == "note" else "warning")]

    @property
    def failing(self) -> Level | None:
        """The lowest level that fails a check."""
        return LEVELS.get(self.fail_on)


NO_CONFIG = Config(comments=False)
"""For a repository whose own excuses are not trusted."""
