"""One client's agents in one project folder, and what its settings approve in advance."""

from collections.abc import Iterable, Iterator, Sequence

from agentlint.knowledge import load
from agentlint.knowledge.builtins import builtins
from agentlint.model.agents import Agent, Edge, EdgeKind, Prompt, Scope
from agentlint.model.environments import Environment, Host
from agentlint.model.grants import HARMFUL, Grant, ToolKind
from agentlint.model.permissions import ApprovedFetches, Bypass, Power, Preapproval, Preapprovals
from agentlint.platforms.clients.files import Definition
from agentlint.platforms.clients.grants import Granter
from agentlint.platforms.clients.policy import MCP, Action, Rule
from agentlint.platforms.powers import command_preapproval, mcp_preapproval
from agentlint.syntax.node import Node
from agentlint.syntax.source import Span


def conversation(
    granter: Granter, layers: Sequence[Node], others: Iterable[object] = (), *, name: str = ""
) -> Iterator[object]:
    """The main conversation with its approvals, where it has settings; and `others`, its subagents and their facts."""
    others, scope, name = list(others), granter.scope, name or granter.scope.name
    if not layers:
        yield from others
        return
    at = next((key.at for key in layers[-1].keys.values()), layers[-1].head)
    agent = Agent(f"{scope.path or '.'}::{name}", name, at, scope.name, scope, granter.everything(at))
    agent.main_thread = agent.driven = agent.conversation = True
    yield from dict.fromkeys((agent, *approvals(granter), *others))  # Subagents repeat inherited approvals.
    callable_scopes = dict.fromkeys(each.scope for each in others if isinstance(each, Agent) and not each.main_thread)
    for grant in [grant for grant in agent.grants if grant.kind is ToolKind.DELEGATION][:1]:
        yield from (Edge(EdgeKind.DELEGATES, agent.id, each.hub, grant.at, may_loop=True) for each in callable_scopes)


def subagent(definition: Definition, scope: Scope, grants: list[Grant], *, listed: bool = False) -> Agent:
    """Unless its tools are `listed`, it is judged as the main conversation is: by what config lets it do unasked."""
    name, at, _, prompt = definition
    in_own_file = at.path.endswith((".md", ".toml"))
    agent = Agent(at.path if in_own_file else f"{at.path}::{name}", name, at, scope.name, scope, grants)
    agent.prompts = [Prompt(prompt.text, prompt.at)] if prompt.text else []
    agent.driven = agent.conversation = not listed
    agent.subagent = True
    return agent


def approvals(granter: Granter) -> Iterator[object]:
    """What each written rule that is in force lets through. A setting is reported once, by its widest use."""
    policy, reported = granter.policy, set[Span]()
    for tool in (*load(policy.client)["inherited"], MCP):
        rulings = granter.rulings(tool)
        for rule in (rulings.general, *rulings.narrower):
            written = rule.action is Action.ALLOW and rule.setting and rule.setting.at not in reported
            if written and rule.setting and (fact := _approval(granter, tool, rule)):
                reported.add(rule.setting.at)
                yield fact
    if (sandbox := policy.sandbox) and sandbox.opened_by:
        yield Environment(f"{granter.scope.name} sandbox", sandbox.opened_by.at, None)
    elif sandbox and sandbox.hosts:
        yield Environment(f"{granter.scope.name} sandbox", sandbox.hosts[0].at, sandbox.hosts)


def _approval(granter: Granter, tool: str, rule: Rule) -> object | None:
    assert rule.setting
    at, written = rule.setting
    kind = ToolKind.MCP if tool == MCP else builtins(granter.policy.client)[tool].tool.kind
    found = None
    if tool == MCP and _offers_only_reads(granter, rule.pattern.partition(":")[0], at):
        return None
    if rule.bypass:
        return Bypass(at, rule.owner, rule.bypass)
    if kind is ToolKind.SHELL:
        found = command_preapproval(at, written, rule.pattern)
        if found and granter.policy.sandbox and not granter.policy.sandbox.approves:
            found = found._replace(where=found.where or "in the sandbox")
    elif kind is ToolKind.MCP:
        server, _, name = rule.pattern.rpartition(":")
        found = mcp_preapproval(at, written, server or "*", name)
    elif tool == load(granter.policy.client).get("fetch"):
        if rule.pattern.strip("*."):
            return ApprovedFetches(f"`{tool}`", (Host(rule.pattern, at),))
        found = Preapproval(at, written, Power.ANY_URL)
    return found and Preapprovals(rule.owner, (found,))


def _offers_only_reads(granter: Granter, server: str, at: Span) -> bool:
    """Whether a server, or its list of enabled tools, has none that could do harm."""
    if server == "*":
        return False
    return not any(grant.assumed or grant.capabilities & HARMFUL for grant in granter.mcp(server, "*", at))
