"""From a workspace to the linked model."""

from agentlint.code import legacy_mcp, python
from agentlint.code.python.front import ahead
from agentlint.code.workers import would_help
from agentlint.config import Config
from agentlint.errors import AgentlintError
from agentlint.link import launches, lock, prose, text
from agentlint.link.claude_code import agents, layout, servers
from agentlint.link.managed_agents import pipelines
from agentlint.loader import Loader
from agentlint.model.store import Model
from agentlint.platforms import copilot, dags
from agentlint.platforms.claude_code import hooks, marketplaces, settings, skills
from agentlint.platforms.mcp import clients
from agentlint.workspace.files import Workspace


def parse_repository(workspace: Workspace, config: Config) -> Model:
    loader = Loader(workspace, config)
    try:
        _link(loader)
    except AgentlintError:
        raise
    except Exception as error:
        where = f" on {loader.current_file}" if loader.current_file else ""
        raise AgentlintError(f"internal failure: a parser crashed{where}: {error!r}") from error
    finally:
        loader.workers.stop()
    return loader.model


def _link(loader: Loader) -> None:
    if parallel := would_help(loader.workspace):
        ahead.start(loader)
    layout.parse(loader)
    if parallel:
        prose.start(loader)
    for module in (servers, clients, lock, python, dags, pipelines, agents, copilot, settings, marketplaces):
        module.parse(loader)
    runner = launches.Launches(loader)
    hooks.parse(loader, runner)
    skills.parse(loader, runner)
    runner.read_declared()
    legacy_mcp.parse(loader)
    text.parse(loader, runner.scripts)
    runner.add_nodes()
    lock.compare(loader)
    text.read_descriptions(loader)
