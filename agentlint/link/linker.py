"""From a workspace to the linked model."""

from agentlint.code import legacy_mcp
from agentlint.code.languages import open_code
from agentlint.config.settings import Config
from agentlint.errors import AgentlintError
from agentlint.link import clients, instructions, lock, prose, text, user_clients
from agentlint.link.claude_code import agents, layout, scopes, session
from agentlint.link.commands import Commands
from agentlint.link.github_actions.workflows import link_workflows
from agentlint.link.managed_agents import pipelines
from agentlint.link.outside import Outside
from agentlint.link.status import file_statuses
from agentlint.link.suppressions import inline_suppressions
from agentlint.link.unread import unread_code, unread_places
from agentlint.loader import Loader
from agentlint.model.commands import SurfaceNode
from agentlint.model.facts import Unresolved
from agentlint.model.files import File
from agentlint.model.store import Model
from agentlint.platforms import dags
from agentlint.syntax.source import ReadError
from agentlint.workspace.files import Workspace
from agentlint.workspace.machine import Machine


def link(workspace: Workspace, config: Config) -> Model:
    loader = Loader(workspace, config)
    loader.cache.open()
    try:
        _link(loader)
    except AgentlintError:
        raise
    except Exception as error:
        where = f" on {loader.current_file}" if loader.current_file else ""
        raise AgentlintError(f"internal failure: reading crashed{where}: {error!r}") from error
    finally:
        loader.workers.stop()
    loader.cache.close()
    return loader.model


def _link(loader: Loader) -> None:
    """Servers and their tools come before the agents that hold them, and secrets after every file."""
    workspace, model = loader.workspace, loader.model
    outside = Outside(loader, workspace) if isinstance(workspace, Machine) else None
    code = open_code(loader)
    layout.load_roots(loader)
    if outside:
        session.load_session(outside)
    prose.start(loader)
    scopes.load_scopes(loader)
    projects = clients.read_projects(loader)
    if outside:
        user_clients.join_projects(outside, projects)
    lock.load_locks(loader)

    for each in code.values():
        each.analyse()
    legacy_mcp.parse(loader)
    _load_dags(loader)
    pipelines.link_pipelines(loader)
    agents.link_agents(loader)
    clients.resolve_projects(loader, projects)
    link_workflows(loader)
    instructions.load_instructions(loader)
    instructions.note_unread_clients(loader)

    analysed = tuple(suffix for each in code.values() for suffix in each.front.suffixes)
    model.add(*unread_code(loader, analysed), *unread_places(workspace))

    commands = Commands(loader, code)
    commands.analyse()
    text.scan_files(loader, commands.scripts)
    model.all(SurfaceNode)[:] = commands.nodes()
    lock.compare(loader)
    text.scan_descriptions(loader)
    model.add(*file_statuses(workspace, model))
    own = (file.source for file in model.all(File) if file.private or not workspace.is_outside(file.source.path))
    model.add(*(each for source in own for each in inline_suppressions(source)))


def _load_dags(loader: Loader) -> None:
    for path in filter(dags.may_be_a_plan, loader.workspace.ending(".yaml", ".yml")):
        try:
            if b"depends_on" in loader.peek(path):
                loader.declare(path, "DAG", dags.read_dags(loader.workspace.read(path)))
        except ReadError as error:
            loader.model.add(Unresolved(error.at, f"a file with `depends_on` could not be read: {error.reason}"))
