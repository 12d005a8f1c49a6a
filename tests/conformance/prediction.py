"""What agentlint says of a scenario's calls, read from its graph and its findings."""

from fnmatch import fnmatchcase
from urllib.parse import urlsplit

from agentlint.check.analysis import analyse_workspace
from agentlint.config.settings import Config
from agentlint.engine.packs import find_rule
from agentlint.knowledge.builtins import builtins
from agentlint.model.agents import ScopeKind, StartGate
from agentlint.model.commands import SurfaceNode
from agentlint.model.components import Root
from agentlint.platforms.claude_code.entries import Entry
from agentlint.platforms.claude_code.patterns import matches
from agentlint.platforms.claude_code.permissions import Permissions, covers
from agentlint.platforms.claude_code.setting_types import obeyed
from agentlint.workspace.files import Workspace
from tests.conformance.model import ASKS, DENIED, RUNS
from tests.support import write

FAULTS = ("ineffective-restriction", "invalid-config", "parse-error")
STARTS = {StartGate.ASKED: ASKS, StartGate.USER_ONLY: DENIED}


def predict(scenario, folder):
    analysis = analyse_workspace(Workspace(write(folder, scenario.project)), Config(), list(map(find_rule, FAULTS)))
    graph = analysis.graph
    agents = {agent.name: agent for agent in graph.agents.values()}
    if scenario.calls[0].tool == "Skill":
        return {str(call): STARTS.get(agents[call.subject].start_gate, RUNS) for call in scenario.calls}
    is_guarded = any(node.gates for node in graph.facts(SurfaceNode))
    if scenario.name.startswith("hook") and is_guarded and not analysis.findings:
        return dict.fromkeys(map(str, scenario.calls), DENIED)
    name = (scenario.agent or scenario.command).rpartition(":")[2]
    actor = agents[name] if name else next(agent for agent in agents.values() if agent.main_thread)
    projects = [root for root in graph.facts(Root) if root.scope.kind is ScopeKind.PROJECT]
    permissions = Permissions.of([file for root in projects for file in obeyed(root)])
    return {str(call): _outcome([*actor.grants, *actor.ambient], permissions, call) for call in scenario.calls}


def _outcome(grants, permissions, call):
    """The grants decide, and then the rules that stop one use of a tool. The strictest part of a command wins."""
    held = [
        g for g in grants if fnmatchcase(call.tool, g.tool) and not any(fnmatchcase(call.tool, e) for e in g.excepted)
    ]
    tool = builtins("claude_code").get(call.tool)
    outcomes = set()
    for use in _uses(call):
        fitting = [g for g in held if not g.limits or any(_within(g.kind, limit, use) for limit in g.limits)]
        if not fitting or (tool and permissions.refuses(tool, use)):
            return DENIED
        if tool:
            asked = permissions.asks_about(tool, use)
        else:
            asked = any(covers(rule, *Entry(call.tool, None, None).mcp) for rule in permissions.ask)
        outcomes.add(RUNS if any(grant.unattended for grant in fitting) and not asked else ASKS)
    return ASKS if ASKS in outcomes else RUNS


def _within(kind, limit, use):
    """A mode's limit lists programs: "mkdir, mv, cp, rm"."""
    return use.partition(" ")[0] in limit.split(", ") if ", " in limit else matches(kind, limit, use)


def _uses(call):
    if call.tool == "WebFetch":
        return [f"domain:{urlsplit(call.subject).hostname}"]
    return [f"/{call.subject}"] if call.subject.startswith("/") else call.subject.split(" && ")
