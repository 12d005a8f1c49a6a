"""Google's Gemini CLI."""

from collections.abc import Iterator

from agentlint.model.agents import Scope
from agentlint.model.facts import Reason
from agentlint.model.store import Model
from agentlint.platforms.clients.files import Definition, Settings, layers, not_loaded
from agentlint.platforms.clients.grants import Granter
from agentlint.platforms.clients.project import conversation
from agentlint.platforms.clients.settings import merged
from agentlint.platforms.gemini import agents, commands, policies, settings
from agentlint.platforms.gemini.permissions import policy
from agentlint.platforms.interface import FileType, Platform
from agentlint.platforms.mcp.catalog import ToolCatalog

_NAME = "Gemini CLI"


def resolve(scope: Scope, declarations: Model, catalog: ToolCatalog) -> Iterator[object]:
    files = layers(declarations.all(Settings))
    loaded, ignored = policies.sort_out(layers(declarations.all(Settings), "policy"), merged(files), scope)
    loaded += layers(declarations.all(Settings), "user policy")
    session, definitions = policy(files, policies=loaded), declarations.all(Definition)
    private = {name for each in definitions for name in each.fields["mcp_servers"].mapping}
    hidden = dict.fromkeys(private - merged(files)["mcpServers"].mapping.keys(), ())
    granter = Granter(session._replace(offered={**session.offered, **hidden}), catalog, scope)
    granter.refuse_excess(len(definitions))
    yield from ignored
    yield from conversation(granter, files, [fact for each in definitions for fact in agents.link(each, granter)])


_FILES = (
    FileType("settings file", (".gemini/settings.json",), settings.read, Reason("client.does-not-start", client=_NAME)),
    FileType("extension manifest", ("gemini-extension.json",), settings.read_extension, not_loaded(_NAME)),
    settings.ENVIRONMENT,
    policies.FILE_TYPE,
    agents.FILE_TYPE,
    commands.FILE_TYPE,
)
PLATFORMS = (Platform(_NAME, _FILES, resolve),)
