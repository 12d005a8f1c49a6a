"""Google's Agent Development Kit."""

from functools import partial
from itertools import pairwise

from agentlint.code.engine.values import External, Function, Instance, Map, Opaque, Seq, Value
from agentlint.code.engine.views import constant, elements, is_none, last_name, text
from agentlint.code.frameworks.support.approvals import Verdict, guarded, thing, verdict
from agentlint.code.frameworks.support.builder import Builder, Link, Ref, unnamed
from agentlint.code.frameworks.support.reading import comes_from, is_call, items, option, strings
from agentlint.code.frameworks.support.tools import Held, Tools, gated
from agentlint.model.agents import EdgeKind
from agentlint.model.code import LoopEnd, LoopKind, UnboundedLoop
from agentlint.syntax.source import Span

WORKFLOW = True
_PACKAGE = "google.adk"
_MODELS = ("Agent", "LlmAgent")
_WORKFLOWS = ("SequentialAgent", "ParallelAgent", "LoopAgent", "BaseAgent")
_CALLED_MODES = ("task", "single_turn")
_CODE = ("tools", *(f"{when}_{what}_callback" for when in ("before", "after") for what in ("agent", "model", "tool")))


def read(builder: Builder, tools: Tools) -> None:
    for call in builder.calls(_PACKAGE, *_MODELS):
        agent = builder.agent(call, "Google ADK", option(call, "name"), "tools", "sub_agents")
        prompts = [option(call, keyword) for keyword in ("instruction", "global_instruction", "static_instruction")]
        builder.describe(agent, prompts, option(call, "output_schema"))
        held = tools.under(call, "tools")
        for callback in filter(None, map(builder.program.function, items(call, "before_tool_callback"))):
            held = guarded(held, callback.name, partial(_before_tool, builder, callback))
        tools.give(agent, [*held, *tools.under(call, "code_executor")])
        _transfers(builder, call)
    for call in builder.calls(_PACKAGE, "RemoteA2aAgent"):
        agent = builder.agent(call, "Google ADK", option(call, "name", 0))
        builder.program.unresolved(call.at, f"the tools of remote agent `{agent.name}`")
    for call in builder.calls(_PACKAGE, *_WORKFLOWS):
        _workflow_agent(builder, call)
    for call in builder.calls(_PACKAGE, "Workflow"):
        _workflow(builder, call)
    for call in builder.calls(_PACKAGE, "RunConfig"):
        limit = option(call, "max_llm_calls")
        if limit and isinstance(count := constant(limit), int) and count <= 0:
            builder.note(
                UnboundedLoop(limit.at, LoopKind.RUN_CONFIG, ("RunConfig",), LoopEnd.LIFTED, ("max_llm_calls",), 500)
            )


def read_tool(tools: Tools, value: Value, at: Span) -> list[Held] | None:
    if is_call(value, _PACKAGE, "AgentTool"):
        return [Link(EdgeKind.DELEGATES, value, at)]
    if is_call(value, _PACKAGE, "McpToolset", "MCPToolset", "from_server"):
        grants = tools.servers.grants(tools.servers.declare(value), at, strings(option(value, "tool_filter")) or None)
        return gated(grants, tools.asks(option(value, "require_confirmation")))
    if is_call(value, _PACKAGE, "ExecuteBashTool"):
        return gated(tools.stock(value.callee, at) or (), True)
    return None


def _before_tool(builder: Builder, callback: Function, tool: str) -> Verdict:
    """A dict that the callback returns takes the place of the tool's result."""
    run = builder.program.trial(callback, thing(callback.site, name=tool))
    return verdict(run, lambda result: isinstance(result, Map) and bool(result.entries))


def _transfers(builder: Builder, parent: External) -> None:
    """Control goes down to each child, and from a child that is a model back up and across unless that is off."""
    children = []
    roaming: list[Ref] = []
    for child, at in builder.placed(parent, "sub_agents"):
        called = text(option(child, "mode")) in _CALLED_MODES
        builder.link(parent, Link(EdgeKind.DELEGATES if called else EdgeKind.HANDS_OFF, child, at))
        children += [] if called else [(child, at)]
    for child, at in children:
        if not is_call(child.base if isinstance(child, Instance) else child, _PACKAGE, *_MODELS):
            continue
        if constant(option(child, "disallow_transfer_to_parent")) is not True:
            builder.link(child, Link(EdgeKind.HANDS_OFF, parent, at))
        if constant(option(child, "disallow_transfer_to_peers")) is not True:
            roaming.append(child)
    peers = [Link(EdgeKind.HANDS_OFF, child, at) for child, at in children]
    builder.fan_out(roaming, peers, f"the sub-agents of {text(option(parent, 'name'))}")


def _workflow_agent(builder: Builder, call: External) -> None:
    name = text(option(call, "name")) or unnamed(call)
    step = builder.step((call.site, name), name, call.at)
    children = list(builder.placed(call, "sub_agents"))
    everyone: list[Ref] = [child for child, _ in children]
    if last_name(call) == "BaseAgent":
        # Its own code picks the order, so any child may follow any other.
        for child, at in children:
            builder.link(child, Link(EdgeKind.HANDS_OFF, step, at, certain=False))
    in_turn = last_name(call) in ("SequentialAgent", "LoopAgent")
    for child, at in children[:1] if in_turn else children:
        builder.link(step, Link(EdgeKind.HANDS_OFF, child, at))
    order = [*children, *children[:1]] if last_name(call) == "LoopAgent" else children if in_turn else []
    for (earlier, _), (later, at) in pairwise(order):
        builder.link(earlier, Link(EdgeKind.HANDS_OFF, later, at))
    builder.stands_for(call, [step], (everyone[-1:] if in_turn else everyone) or [step])
    limit = option(call, "max_iterations")
    if last_name(call) == "LoopAgent" and (limit is None or is_none(limit) or constant(limit) == 0):
        end = LoopEnd.MODEL if _can_escalate(builder, call) else LoopEnd.NEVER
        builder.note(UnboundedLoop(call.at, LoopKind.LOOP_AGENT, (name,), end, ("max_iterations",)))


def _can_escalate(builder: Builder, loop: External) -> bool:
    """Whether a member holds `exit_loop`, runs code from a file that sets `escalate`, or cannot be read."""
    pending: list[Value] = [loop]
    for agent in pending:
        pending += [each for each in items(agent, "sub_agents") if each not in pending]
        code = [option(each, "func", 0) or each for key in _CODE for each in items(agent, key)]
        if "exit_loop" in map(last_name, code) or any(_is_unread(each) for each in (agent, *code)):
            return True
        bodies = [
            *map(builder.program.function, code),
            *(each.cls for each in (agent, *code) if isinstance(each, Instance)),
        ]
        if any("escalate" in each.site.source.text for each in bodies if each):
            return True
    return False


def _is_unread(value: Value) -> bool:
    return isinstance(value, Opaque) and not (comes_from(value, "google") or value.wraps)


def _workflow(builder: Builder, call: External) -> None:
    """Each edge is an `Edge` or a chain, whose links are nodes, tuples of nodes or routing tables."""
    name = text(option(call, "name")) or unnamed(call)
    start = builder.step((call.site, name), name, call.at)
    everyone: list[Ref] = []
    for edge, at in builder.placed(call, "edges"):
        chain = edge.items if isinstance(edge, Seq) else [option(edge, "from_node"), option(edge, "to_node")]
        stages = [[_workflow_node(builder, each, start) for each in _stage(link)] for link in chain]
        everyone += [node for stage in stages for node in stage]
        for sources, targets in pairwise(stages):
            for source in sources:
                for target in targets:
                    builder.link(source, Link(EdgeKind.HANDS_OFF, target, at))
    builder.stands_for(call, [start], everyone or [start])


def _stage(link: Value | None) -> list[Value]:
    choices = link.entries.values() if isinstance(link, Map) else [link]
    return [each for choice in choices for each in elements(choice)]


def _workflow_node(builder: Builder, value: Value, start: str) -> Ref:
    if "START" in (text(value), last_name(value)):
        return start
    inner = (option(value, "node_like", 0) if last_name(value) == "node" else None) or value
    if builder.nodes(inner) or last_name(inner) == "Workflow":
        return inner
    function = builder.program.function(inner)
    name = function.name if function else text(option(inner, "name")) or unnamed(inner)
    return builder.step((function or inner).site, name, (function or inner).at)
