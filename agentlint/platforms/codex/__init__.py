"""OpenAI's Codex CLI."""

from collections.abc import Iterator

from agentlint.model.agents import Scope
from agentlint.model.facts import Reason
from agentlint.model.store import Model
from agentlint.platforms.clients.files import Definition, Settings, hooks_file, layers, manifest_file
from agentlint.platforms.clients.grants import Granter
from agentlint.platforms.clients.project import conversation
from agentlint.platforms.clients.settings import merged
from agentlint.platforms.codex import agents, config, rules
from agentlint.platforms.codex.permissions import policy
from agentlint.platforms.interface import FileType, Platform
from agentlint.platforms.mcp.catalog import ToolCatalog

_NAME = "Codex"
_PLUGIN = {"hooks": "hooks/hooks.json", "mcpServers": ".mcp.json", "skills": "skills"}


def resolve(scope: Scope, declarations: Model, catalog: ToolCatalog) -> Iterator[object]:
    settings, rule_files = layers(declarations.all(Settings)), declarations.all(rules.RuleFile)
    effective = merged(settings)
    granter = Granter(policy(effective, [rule for file in rule_files for rule in file.rules]), catalog, scope)
    granter.refuse_excess(len(declarations.all(Definition)))
    subagents = list(agents.link(declarations, effective, granter))
    yield from config.unenforced(effective)
    yield from conversation(granter, settings or [file.node for file in rule_files], subagents)


_FILES = (
    FileType("settings file", (".codex/config.toml",), config.read, Reason("client.does-not-start", client=_NAME)),
    FileType("rules file", (".codex/rules/*.rules",), rules.read, Reason("codex.broken-rules")),
    hooks_file(_NAME, "codex", ".codex/hooks.json"),
    agents.FILE_TYPE,
    manifest_file(_NAME, "codex", _PLUGIN, ".codex-plugin/plugin.json"),
)
PLATFORMS = (Platform(_NAME, _FILES, resolve),)
