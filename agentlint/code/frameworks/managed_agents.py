"""Managed Agents that code creates. The request bodies are those of the YAML files, and are read by the same code."""

from agentlint.code.engine.values import External, Opaque, Value
from agentlint.code.engine.views import alternatives, last_name, text
from agentlint.code.frameworks.messages import handled
from agentlint.code.frameworks.support.builder import Builder
from agentlint.code.frameworks.support.nodes import Converter
from agentlint.code.frameworks.support.reading import items, option, shape
from agentlint.code.frameworks.support.tools import Held, Tools, approved
from agentlint.model.agents import Agent, Edge, EdgeKind, Guard, Pipeline, Scope, ScopeKind
from agentlint.model.environments import Environment
from agentlint.model.facts import Reason, Rejected
from agentlint.model.grants import Approval, ToolKind
from agentlint.platforms.managed_agents.definitions import build_agent
from agentlint.platforms.managed_agents.environments import check_environment, read_environment
from agentlint.syntax.node import Node
from agentlint.syntax.source import Span

_PLATFORM = "Managed Agents"


def read(builder: Builder, tools: Tools) -> None:
    def calls(*endings: str) -> list[Opaque]:
        wanted = tuple(f".beta.{ending}()" for ending in endings)
        found = (call for call in builder.program.calls if call.name.endswith(wanted))
        return [call for call in found if call.name.startswith("anthropic.") or not isinstance(call, External)]

    agents: dict[Value, Agent] = {}
    for call in calls("agents.create"):
        if "name" in call.kwargs:
            agents[call] = builder.agent(
                call, _PLATFORM, option(call, "name"), "tools", "multiagent", "callable_agents"
            )
        else:
            builder.program.unresolved(call.at, "the agent that this call creates")
    sessions = calls("sessions.create", "deployments.create")
    bodies: list[tuple[Agent, Value]] = [(agent, call) for call, agent in agents.items()]
    changes: list[tuple[Value | None, Value]] = [(option(call, "agent_id", 0), call) for call in calls("agents.update")]
    changes += [(option(call, "agent"), option(call, "agent") or call) for call in sessions]
    for call in calls("sessions.update"):
        started = [option(made, "agent") for made in _made(option(call, "session_id", 0))]
        changes += [(reference, option(call, "agent") or call) for reference in started or [None]]
    created = {shape(option(call, "tools")) for call in agents}
    for reference, body in (each for each in changes if option(each[1], "tools")):
        known = [agents[made] for made in _made(reference) if made in agents]
        if not known and shape(option(body, "tools")) not in created:
            known = _elsewhere(builder, body)
        bodies += [(agent, body) for agent in known]
    leaves = _pipelines(
        builder, [*bodies, *((agents[m], c) for r, c in changes for m in _made(r) if m in agents)], agents
    )
    places = _environments(builder, calls("environments.create"), sessions, agents, leaves)
    for agent, body in bodies:
        _equip(tools, agent, body, places.get(agent.id, []))


def _elsewhere(builder: Builder, body: Value) -> list[Agent]:
    """The agent whose tools this replaces, when other code created it."""
    if all(text(option(each, "type")) for each in items(body, "tools")):
        return [builder.agent(body, _PLATFORM, option(body, "name"), "tools")]
    builder.program.unresolved(body.at, "the tools that this gives an agent")
    return []


def _made(reference: Value | None) -> list[Value]:
    """The calls whose result a reference names: `x.id`, or a dict with that as its `id`."""
    found = [option(each, "id") or each for each in alternatives(reference)]
    return [each.parent for each in found if isinstance(each, Opaque) and each.parent and last_name(each) == "id"]


def _pipelines(builder: Builder, bodies: list[tuple[Agent, Value]], agents: dict[Value, Agent]) -> dict[str, list[str]]:
    rosters: dict[str, list[str]] = {}
    places: dict[str, Span] = {}
    for agent, body in bodies:
        multiagent = option(body, "multiagent") or body
        features = [option(multiagent, key) for key in ("subagents", "workflows")]
        lists = [(body, "callable_agents"), (multiagent, "agents")]
        lists += [(each, "predefined_agents") for each in features if each and text(option(each, "type")) != "disabled"]
        for entry, at in (each for owner, keyword in lists for each in builder.placed(owner, keyword)):
            if text(option(entry, "type")) == "self":
                continue
            roster = rosters.setdefault(agent.id, [])
            places.setdefault(agent.id, at)
            targets = [agents[made].id for made in _made(entry) if made in agents]
            if not targets:
                builder.program.unresolved(at, f"an agent on the roster of `{agent.name}`")
            roster += targets
            builder.note(
                *(Edge(EdgeKind.DELEGATES, agent.id, each, at, frozenset({Guard.ALLOWLIST})) for each in targets)
            )
    for lead, roster in rosters.items():
        scope = Scope(ScopeKind.PIPELINE, builder.agents[lead].name, builder.agents[lead].at.path)
        for leaf in (each for each in roster if each in rosters and each != lead):
            builder.note(
                Rejected(places[leaf], Reason("managed-agents.nested-roster", agent=builder.agents[leaf].name))
            )
        for member in (lead, *roster):
            builder.agents[member].scope = scope
        builder.note(Pipeline(scope, lead, tuple(dict.fromkeys(roster))))
    return rosters


def _environments(
    builder: Builder,
    created: list[Opaque],
    sessions: list[Opaque],
    agents: dict[Value, Agent],
    leaves: dict[str, list[str]],
) -> dict[str, list[Environment]]:
    """Where each agent's sessions run. An agent with a session in an unknown environment is left out."""
    by_site = {}
    for call in created:
        if "config" in call.kwargs or "**" not in call.kwargs:
            convert = Converter(builder)
            body = _body(convert, call, "config")
            if convert.unknown:
                builder.program.unresolved(convert.unknown[0].at, "part of this environment")
            elif call.site not in by_site:
                by_site[call.site] = read_environment(body)
                builder.model.add(by_site[call.site], *check_environment(body))
    places: dict[str, list[Environment]] = {}
    unknown: set[str] = set()
    for session in sessions:
        found = [by_site[made.site] for made in _made(option(session, "environment_id")) if made.site in by_site]
        for lead in (agents[made].id for made in _made(option(session, "agent")) if made in agents):
            for member in (lead, *leaves.get(lead, ())):
                places.setdefault(member, []).extend(found)
                unknown |= set() if found else {member}
    return {member: found for member, found in places.items() if member not in unknown}


def _body(convert: Converter, call: Value, *keywords: str) -> Node:
    name = option(call, "name")
    fields = {key: convert.node(value) for key in keywords if (value := option(call, key))}
    return convert.at(call, fields | {"name": convert.at(name or call, text(name) or "unnamed")})


def _equip(tools: Tools, agent: Agent, call: Value, environments: list[Environment]) -> None:
    builder = tools.builder
    body = _body(Converter(builder), call, "tools", "mcp_servers")
    for config in items(call, "mcp_servers"):
        tools.servers.declare(config, text(option(config, "name")))
    held: list[Held] = []
    answered_here = builder.program.dispatch()
    built, facts = build_agent(tools.servers.mcp, agent.id, agent.name, agent.scope, body, environments)
    builder.model.add(*facts)
    for grant in built.grants:
        answered = grant.kind is ToolKind.FUNCTION and grant.tool in answered_here
        held += handled(tools, grant.tool, grant.at, answered_here) if answered else [grant]
    for toolset, at in builder.placed(call, "tools"):
        if not text(option(toolset, "type")):
            held += tools.unknown(toolset, at)
    for answer in builder.program.blanket_confirmations[:1]:
        held = approved(held, Approval(answer.at, "user.tool_confirmation"))
    builder.describe(agent, [option(call, "system")])
    tools.give(agent, held)
