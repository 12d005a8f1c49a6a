"""LangChain's agents, and the supervisor, swarm and deep agents that are built on them."""

from functools import partial

from agentlint.code.engine.values import Const, External, Function, Instance, Map, Unknown, Value
from agentlint.code.engine.views import alternatives, elements, is_none, last_name, text
from agentlint.code.frameworks.support.approvals import (
    Verdict,
    guarded,
    reads_tool_calls,
    record,
    states,
    thing,
    verdict,
)
from agentlint.code.frameworks.support.builder import Builder, Link, Named, unnamed
from agentlint.code.frameworks.support.functions import asks_first
from agentlint.code.frameworks.support.pauses import ANYWHERE, breakpoints
from agentlint.code.frameworks.support.reading import is_call, items, option
from agentlint.code.frameworks.support.servers import tool_name
from agentlint.code.frameworks.support.tools import Held, Tools, gated
from agentlint.model.agents import Agent, EdgeKind
from agentlint.model.code import LoopEnd, LoopKind, UnboundedLoop
from agentlint.model.facts import Dangling
from agentlint.model.grants import Capability, GrantOrigin, Tool, ToolKind
from agentlint.syntax.source import Span

_PLATFORM = "LangChain"
_ON_DISK = {
    Capability.READ: ("ls", "read_file", "glob", "grep"),
    Capability.WRITE: ("write_file", "edit_file"),
}
_REVIEW = "HumanInTheLoopMiddleware"
_IN_MEMORY = ("StateBackend", "StoreBackend")


def read(builder: Builder, tools: Tools) -> None:
    executors = builder.calls("langchain", "AgentExecutor", "from_agent_and_tools")
    for call in [
        *builder.calls("langchain", "create_agent"),
        *builder.calls("langgraph", "create_react_agent"),
        *executors,
    ]:
        _agent(tools, call, 1)
    for call in builder.calls("langchain", "initialize_agent"):
        _agent(tools, call, 0)
    for call in executors:
        if (limit := option(call, "max_iterations")) and is_none(limit) and not any(items(call, "max_execution_time")):
            builder.note(
                UnboundedLoop(limit.at, LoopKind.RUN, (unnamed(call),), LoopEnd.LIFTED, ("max_iterations",), 15)
            )
    for call in builder.calls("deepagents", "create_deep_agent"):
        _deep_agent(builder, tools, call)
    for call in builder.calls("langgraph", "create_supervisor"):
        name = option(call, "supervisor_name") or "supervisor"
        supervisor = _agent(tools, call, None, name)
        for member, at in builder.placed(call, "agents", 0):
            builder.link(supervisor.id, Link(EdgeKind.HANDS_OFF, member, at))
            builder.link(member, Link(EdgeKind.HANDS_OFF, supervisor.id, at, certain=False))
    for call in builder.calls("langgraph", "create_swarm"):
        members = list(items(call, "agents", 0))
        builder.stands_for(call, [*members], [*members])
        _check_swarm(builder, call, members)


def read_tool(tools: Tools, value: Value, at: Span) -> list[Held] | None:
    if isinstance(value, Instance) and value.cls.extends("AgentMiddleware") and not option(value, "tools"):
        return []
    if not isinstance(value, External):
        return None
    if is_call(value, "langgraph", "create_handoff_tool", "Command"):
        names = elements(option(value, "agent_name") or option(value, "goto"))
        return [Link(EdgeKind.HANDS_OFF, Named(text(each), at.path), at) for each in names if text(each)]
    if is_call(value, "langgraph", "ToolNode"):
        return tools.under(value, "tools", 0)
    if is_call(value, "langchain", "as_tool") or is_call(value, "langgraph", "as_tool"):
        return [Link(EdgeKind.DELEGATES, value.receiver or value, at)]
    if is_call(value, "langchain", "load_tools"):
        found = ((each, tools.stock(f"langchain.{text(each)}", at)) for each in items(value, "tool_names", 0))
        return [
            held for each, stock in found for held in (tools.unknown(each, at, text(each)) if stock is None else stock)
        ]
    return None


def _reviewed(builder: Builder, owner: Value, held: list[Held]) -> list[Held]:
    """The tools behind an agent's `interrupt_on`, its breakpoints and its middleware."""
    middleware = list(items(owner, "middleware"))
    stock = [each for each in middleware if last_name(each.base if isinstance(each, Instance) else each) == _REVIEW]
    tables = [*items(owner, "interrupt_on"), *(table for each in stock for table in items(each, "interrupt_on", 0))]
    names = {
        name
        for table in tables
        if isinstance(table, Map)
        for name, rule in table.entries.items()
        if any(each.value if isinstance(each, Const) else not option(each, "when") for each in alternatives(rule))
    }
    unread = [each for each in tables if not isinstance(each, Map) or each.rest]
    for table in unread:
        builder.program.unresolved(table.at, "which tools `interrupt_on` lists")
    before, after = (breakpoints(builder.program, [owner], f"interrupt_{side}") for side in ("before", "after"))
    everything = bool(unread or before & {"tools", "*", ANYWHERE} or after & {"agent", "model", "*"})
    held = gated(held, lambda grant: everything or tool_name(grant) in names)
    for hook in _hooks(builder, middleware, "wrap_tool_call"):
        held = guarded(held, hook.name, partial(_around_tool, builder, hook))
    late = [
        *_hooks(builder, middleware, "after_model"),
        *map(builder.program.function, items(owner, "post_model_hook")),
    ]
    for hook in (each for each in late if each and reads_tool_calls(each)):
        held = guarded(held, hook.name, partial(_after_model, builder, hook))
    return held


def _hooks(builder: Builder, middleware: list[Value], event: str) -> list[Function]:
    """The methods and the decorated functions that handle an event."""
    found = [each for each in middleware if isinstance(each, Function) and event in map(last_name, each.decorators)]
    others = [each for each in middleware if last_name(each) == event]
    others += [hook for each in middleware if last_name(each) == "create_middleware" for hook in items(each, event)]
    for instance in (each for each in middleware if isinstance(each, Instance)):
        others += [
            builder.program.attribute(instance, name) for name in (event, f"a{event}") if instance.cls.find(name)
        ]
    return [*found, *filter(None, map(builder.program.function, others))]


def _around_tool(builder: Builder, hook: Function, tool: str) -> Verdict:
    """It refuses a call by answering it without its handler."""
    site = hook.site
    request = thing(site, tool_call=record(site, name=tool), tool=thing(site, name=tool))
    run = builder.program.trial(hook, request, Unknown(site, "?handler"))
    if any(call.callee == "?handler" for call in run.calls):
        return Verdict.ASKS if asks_first(run) else Verdict.PASSES
    return verdict(run, lambda result: is_call(result, "langchain", "ToolMessage"))


def _after_model(builder: Builder, hook: Function, tool: str) -> Verdict:
    waits = all(asks_first(builder.program.trial(hook, state)) for state in states(hook.site, tool))
    return Verdict.ASKS if waits else Verdict.PASSES


def _agent(tools: Tools, call: Value, position: int | None, name: Value | str | None = None) -> Agent:
    agent = tools.builder.agent(call, _PLATFORM, name or option(call, "name"), "tools", "middleware", position=position)
    reply = option(call, "response_format")
    reply = option(reply, "schema", 0) if last_name(reply) in ("ToolStrategy", "ProviderStrategy") else reply
    tools.builder.describe(agent, [option(call, "system_prompt"), option(call, "prompt")], reply)
    held = tools.under(call, "tools", position)
    for each, at in tools.builder.placed(call, "middleware"):
        if isinstance(each, Instance):
            held += tools.read(each, at)
        elif isinstance(each, External):
            # After several `import *`, a name's package is a guess.
            held += tools.stock(f"langchain.{last_name(each)}", at, each) or []
    tools.give(agent, _reviewed(tools.builder, call, held))
    return agent


def _check_swarm(builder: Builder, call: External, members: list[Value]) -> None:
    names = tuple(text(option(member, "name")) for member in members)
    if not (names and all(names)):
        return
    wanted = [("", option(call, "default_active_agent"))]
    for owner, member in zip(names, members, strict=True):
        handoffs = [each for each in items(member, "tools", 1) if is_call(each, "langgraph", "create_handoff_tool")]
        wanted += [(owner, option(each, "agent_name")) for each in handoffs]
    for owner, name in wanted:
        if name and text(name) and text(name) not in names:
            builder.note(Dangling(name.at, "swarm member", text(name), names, owner))


def _deep_agent(builder: Builder, tools: Tools, call: External) -> None:
    """Its subagents share its files, and take its tools and approvals unless they have their own."""
    parent = _agent(tools, call, 1)
    shared = _backend_tools(tools, option(call, "backend"))
    own = tools.under(call, "tools", 1)
    tools.give(parent, _reviewed(builder, call, shared))
    for spec, at in builder.placed(call, "subagents"):
        target: Value | str = option(spec, "runnable") or spec
        if target is spec and option(spec, "name"):
            child = _agent(tools, spec, None)
            inherited = [*shared, *([] if option(spec, "tools") else own)]
            tools.give(child, _reviewed(builder, spec if option(spec, "interrupt_on") else call, inherited))
            target = child.id
        builder.link(parent.id, Link(EdgeKind.DELEGATES, target, at))


def _backend_tools(tools: Tools, backend: Value | None) -> list[Held]:
    """The file tools reach real files only on some backends, and `execute` works on fewer."""
    made = tools.program.returns(backend) if backend and tools.program.function(backend) else list(elements(backend))
    held: list[Held] = []
    for each in made:
        if last_name(each) == "CompositeBackend":
            routes = option(each, "routes", 1)
            parts = [option(each, "default", 0), *(routes.entries.values() if isinstance(routes, Map) else ())]
            held += [grant for part in parts for grant in _backend_tools(tools, part)]
        elif last_name(each) not in _IN_MEMORY:
            kinds = {name: Tool(frozenset({can}), ToolKind.FILE) for can, names in _ON_DISK.items() for name in names}
            if last_name(each) != "FilesystemBackend":
                kinds["execute"] = Tool(frozenset({Capability.EXEC}), ToolKind.SHELL)
            held += [
                tools.grant(name, tool, each.at)._replace(origin=GrantOrigin.DEFAULT) for name, tool in kinds.items()
            ]
    return held
