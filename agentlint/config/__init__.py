"""agentlint's own settings: `agentlint.toml`, and the files that it extends."""

from agentlint.config.files import Read, load_config, load_named_config, read_file
from agentlint.config.parsing import typed_patterns, unknown
from agentlint.config.settings import NO_CONFIG, Config, Suppression

__all__ = [
    "NO_CONFIG",
    "Config",
    "Read",
    "Suppression",
    "load_config",
    "load_named_config",
    "read_file",
    "typed_patterns",
    "unknown",
]
