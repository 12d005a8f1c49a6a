"""The OpenAI Agents SDK."""

from agentlint.code.engine.values import External, Instance, Map, Opaque, Value
from agentlint.code.engine.views import alternatives, constant, is_none, last_name, text
from agentlint.code.frameworks.support.builder import Builder, Link
from agentlint.code.frameworks.support.reading import is_call, methods, option, strings
from agentlint.code.frameworks.support.sandboxes import Sandboxes
from agentlint.code.frameworks.support.servers import tool_name
from agentlint.code.frameworks.support.tools import Held, Tools, gated
from agentlint.model.agents import Agent, EdgeKind
from agentlint.model.code import LoopEnd, LoopKind, UnboundedLoop
from agentlint.model.grants import Capability, Grant, GrantOrigin
from agentlint.syntax.source import Span

PLATFORM = "OpenAI Agents"
_SERVERS = ("MCPServerStdio", "MCPServerSse", "MCPServerStreamableHttp")
_TOOL_LISTS = ("tools", "mcp_servers", "capabilities")


def read(builder: Builder, tools: Tools) -> None:
    calls = builder.calls("agents", "Agent", "SandboxAgent", "RealtimeAgent", "clone", "create")
    sandboxed = [call for call in calls if ".SandboxAgent()" in call.name]
    sandboxes = Sandboxes(builder, sandboxed)
    for call in calls:
        if last_name(call) == "create" and not call.callee.endswith("Agent.create"):
            continue
        if not call.variable and methods(call, "clone"):
            continue  # Built only to be copied.
        agent = builder.agent(call, PLATFORM, option(_setter(call, "name"), "name", 0), *_TOOL_LISTS)
        reply = option(_setter(call, "output_type"), "output_type")
        reply = option(reply, "output_type", 0) if is_call(reply, "agents", "AgentOutputSchema") else reply
        builder.describe(agent, [option(_setter(call, "instructions"), "instructions")], reply)
        own, served, inside = (tools.under(_setter(call, keyword), keyword) for keyword in _TOOL_LISTS)
        if call in sandboxed:
            is_default = not option(_setter(call, "capabilities"), "capabilities")
            inside = sandboxes.confine(call, _default_capabilities(tools, call.at) if is_default else inside)
        tools.give(agent, [*own, *served, *inside])
        for target, at in builder.placed(_setter(call, "handoffs"), "handoffs"):
            wrapped = is_call(target, "agents", "handoff", "realtime_handoff")
            if not (wrapped and constant(option(target, "is_enabled")) is False):
                builder.link(agent.id, Link(EdgeKind.HANDS_OFF, (wrapped and option(target, "agent", 0)) or target, at))
    for call in builder.calls("agents", "run", "run_sync", "run_streamed"):
        if (limit := option(call, "max_turns")) and is_none(limit):
            _lifted(builder, limit.at, builder.agents_of(option(call, "starting_agent", 0)))


def read_tool(tools: Tools, value: Value, at: Span) -> list[Held] | None:
    if isinstance(value, External) and is_call(value, "agents", "as_tool") and value.receiver:
        if constant(option(value, "is_enabled")) is False:
            return []
        return [Link(EdgeKind.DELEGATES, value.receiver, at, tools.asks(option(value, "needs_approval")))]
    if is_call(value, "agents", "tool_namespace"):
        return tools.under(value, "tools")
    if is_call(value, "agents", "default"):
        return _default_capabilities(tools, at)
    if is_call(value, "agents", *_SERVERS):
        return _server(tools, value, at)
    if is_call(value, "agents", "HostedMCPTool"):
        return _answered(
            tools,
            _hosted_server(tools, value, at),
            option(value, "on_approval_request") or option(value, "on_approval"),
        )
    if is_call(value, "agents", "ShellTool", "ApplyPatchTool", "codex_tool"):
        held = [
            _sandboxed(tools, each, value) for each in tools.stock(value.callee, at) or () if isinstance(each, Grant)
        ]
        asked = tools.asks(option(value, "needs_approval"))
        return _answered(tools, gated(held, asked), option(value, "on_approval") if asked else None)
    if isinstance(value, External) and last_name(value) in ("active_servers", "all_servers") and value.receiver:
        return tools.under(value.receiver, "servers", 0)
    if is_call(value, "agents", "get_all_function_tools", "get_function_tools"):
        return tools.under(value, "servers", 0)
    if isinstance(value, Instance) and value.cls.extends("Capability") and not value.cls.find("tools"):
        return []
    return None


def _setter(call: External, keyword: str) -> Opaque:
    """The call that gave a clone its setting: itself, or the agent that it copies."""
    owner: Opaque = call
    while last_name(owner) == "clone" and owner.receiver and not option(owner, keyword):
        owner = owner.receiver
    return owner


def _default_capabilities(tools: Tools, at: Span) -> list[Held]:
    held = [each for name in ("Filesystem", "Shell") for each in tools.stock(f"agents.{name}", at) or ()]
    return [each._replace(origin=GrantOrigin.DEFAULT) for each in held if isinstance(each, Grant)]


def _sandboxed(tools: Tools, grant: Grant, call: External) -> Grant:
    """A hosted container has none of the application's files, and no network unless a policy opens one."""
    environment = option(call, "environment")
    if text(option(environment, "type")).startswith("container"):
        domains = option(option(environment, "network_policy"), "allowed_domains")
        grant = grant.without(Capability.READ, Capability.WRITE)
        return tools.confined(grant, domains) if domains else grant.without(Capability.INGEST, Capability.EGRESS)
    thread = option(call, "default_thread_options")
    if text(option(call, "sandbox_mode") or option(thread, "sandbox_mode")) == "read-only":
        return grant.without(Capability.WRITE, Capability.EGRESS)
    return grant


def _server(tools: Tools, call: External, at: Span) -> list[Held]:
    server = tools.servers.declare(option(call, "params", 0) or call, text(option(call, "name")), call)
    wanted = option(call, "tool_filter")
    only = strings(option(wanted, "allowed") or option(wanted, "allowed_tool_names", 0))
    blocked = strings(option(wanted, "blocked") or option(wanted, "blocked_tool_names", 1)) or []
    policy = option(call, "require_approval")
    grants = tools.servers.grants(server, at, only, lambda name: _asks(tools, policy, name))
    return [grant for grant in grants if tool_name(grant) not in blocked]


def _hosted_server(tools: Tools, call: External, at: Span) -> list[Held]:
    config = option(call, "tool_config", 0) or call
    server = tools.servers.declare(config, text(option(config, "server_label")))
    wanted, policy = option(config, "allowed_tools"), option(config, "require_approval")
    only = strings(option(wanted, "tool_names") or wanted)
    # The Responses API asks about every tool that the policy does not exempt.
    exempt = strings(option(option(policy, "never"), "tool_names")) or []
    by_default = not tools.program.language.options_objects  # The JavaScript SDK exempts them all.
    known = by_default if policy is None else isinstance(policy, Map) or _asks(tools, policy, "*")
    return [*tools.servers.grants(server, at, only, lambda name: known and name not in exempt)]


def _asks(tools: Tools, policy: Value | None, tool: str) -> bool:
    for each in alternatives(policy):
        rule = option(each, tool) if isinstance(each, Map) else each
        if tool in (strings(option(option(each, "always"), "tool_names")) or ()):
            return True
        if text(rule) == "always" if text(rule) else tools.asks(rule):
            return True
    return False


def _answered(tools: Tools, held: list[Held], callback: Value | None) -> list[Held]:
    if callback and tools.always(callback, lambda result: constant(option(result, "approve")) is True):
        return tools.waved_through(held, callback)
    return held


def _lifted(builder: Builder, at: Span, agents: list[Agent]) -> None:
    names, ids = tuple(each.name for each in agents[:1]), tuple(each.id for each in agents)
    builder.note(UnboundedLoop(at, LoopKind.RUN, names, LoopEnd.LIFTED, builder.program.spelled("max_turns"), 10, ids))
