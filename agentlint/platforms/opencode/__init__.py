"""opencode."""

from agentlint.model.facts import Reason
from agentlint.platforms.interface import FileType, Platform
from agentlint.platforms.opencode import agents, config

_NAME = "opencode"
_CONFIGS = (".opencode/opencode.json", ".opencode/opencode.jsonc", "opencode.json", "opencode.jsonc")


def _in(*folders: str, names: tuple[str, ...]) -> tuple[str, ...]:
    """opencode takes each folder's name in the singular and in the plural."""
    return tuple(f".opencode/{folder}{ending}/{name}" for folder in folders for ending in ("", "s") for name in names)


_FILES = (
    FileType("settings file", _CONFIGS, config.read, Reason("client.does-not-start", client=_NAME)),
    FileType(
        "opencode agent",
        (*_in("agent", names=("**/*.md",)), *_in("mode", names=("*.md",))),
        agents.read,
        Reason("client.agent-skipped", client=_NAME),
    ),
    FileType("command", _in("command", names=("**/*.md",)), config.read_command),
    FileType("opencode plugin", _in("plugin", "tool", names=("*.js", "*.ts")), config.read_module),
)
PLATFORMS = (Platform(_NAME, _FILES, agents.resolve),)
