"""Mastra's agents and workflows, and the MCP servers that they connect to."""

import re
from collections.abc import Iterable, Iterator

from agentlint.code.engine.values import External, Map, Opaque, Seq, Value
from agentlint.code.engine.views import alternatives, elements, last_name, text
from agentlint.code.frameworks.support.builder import Builder, Link, Part, Ref, unnamed
from agentlint.code.frameworks.support.functions import delegations
from agentlint.code.frameworks.support.reading import is_call, methods, option
from agentlint.code.frameworks.support.tools import Held, Tools, gated
from agentlint.model.agents import EdgeKind
from agentlint.syntax.source import Span

_PLATFORM = "Mastra"
_RUNS = ("generate", "stream", "generate_legacy", "stream_legacy", "network")
_ADDS_STEPS = ("parallel", "branch", "foreach", "dowhile", "dountil")
_ADDS_NONE = ("map_input", "sleep", "sleep_until", "commit")
_THEN = r"\.then\(\s*$"
"""`chain.then(step)` is lowered as a promise's is, to `step(chain)`."""
_LISTS = ("get_tools", "list_tools", "get_toolsets", "list_toolsets")


def read(builder: Builder, tools: Tools) -> None:
    for call in builder.calls("mastra", "Agent"):
        agent = builder.agent(call, _PLATFORM, option(call, "name") or option(call, "id"), "tools")
        builder.describe(agent, [option(call, "instructions")])
        runs = methods(call, *_RUNS)
        given = [option(call, "tools"), *(option(run, key) for run in runs for key in ("toolsets", "client_tools"))]
        held = [each for value in given for table in _settled(builder, value) for each in tools.read(table, call.at)]
        settings = [*_settled(builder, option(call, "default_options"))] or runs
        asked = bool(settings) and all(tools.asks(option(each, "require_tool_approval")) for each in settings)
        tools.give(agent, gated(held, asked))
        for table in _settled(builder, option(call, "agents")):
            for key, member in table.entries.items() if isinstance(table, Map) else ():
                builder.link(agent.id, Link(EdgeKind.DELEGATES, member, table.keys[key].at))  # type: ignore[attr-defined]
        if workspace := option(call, "workspace"):
            tools.give(agent, tools.unknown(workspace, call.at, "workspace"))
    _name_agents(builder, builder.program.calls)
    _Workflows(builder).read()


def _settled(builder: Builder, setting: Value | None) -> Iterator[Value]:
    """What a setting may be. It may be a function of the request."""
    for each in alternatives(setting):
        yield from builder.program.returns(each) if builder.program.function(each) else [each]


def _name_agents(builder: Builder, calls: Iterable[Opaque]) -> None:
    """`mastra.getAgent("key")` is the agent that is registered under the key."""
    tables = [option(each, "agents") for each in builder.calls("mastra", "Mastra")]
    for call in calls:
        if call.name.endswith((".get_agent()", ".getAgent()")) and (key := text(option(call, "name", 0))):
            found = [each for table in tables if (each := option(table, key))]
            builder.stands_for(call, [*found], [*found])


class _Workflows:
    """A workflow is a chain of calls. Each adds steps, which get what the steps before them return."""

    def __init__(self, builder: Builder) -> None:
        self.builder = builder
        self.pausing: set[Ref] = set()
        self.replying: set[Ref] = set()
        """The steps that an agent's reply may have reached."""
        self.running: set[Ref] = set()
        """The steps that run code or commands."""

    def read(self) -> None:
        builder = self.builder
        flows: dict[Value, Part] = {}
        for call in builder.program.calls if builder.calls("mastra", "create_workflow", "Workflow") else ():
            before, added = _link_of(call)
            flow = next((flows[each] for each in alternatives(before) if each in flows), None)
            if is_call(call, "mastra", "create_workflow") and not flow:
                flow = Part([], [])
            elif is_call(call, "mastra", "Workflow", "LegacyWorkflow", "clone_workflow"):
                builder.program.unresolved(call.at, "the steps of this Mastra workflow")
            if flow:  # Each call changes the workflow and gives it back.
                flows[call] = flow
                builder.stands_for(call, *flow)
                self._add(flow, [self._node(each, call.at) for each in added], call.at)

    def _add(self, flow: Part, steps: list[Ref], at: Span) -> None:
        builder = self.builder
        for source in (node for each in flow.exits for node in builder.nodes(each, leaving=True)):
            for step in steps:
                builder.link(source, Link(EdgeKind.HANDS_OFF, step, at, source in self.pausing))
            if source in self.replying or source in builder.agents:
                self.replying.update(node for each in steps for node in builder.nodes(each))
                if any(self.running.intersection(builder.nodes(each)) for each in steps):
                    builder.program.unresolved(at, "whether an agent's reply reaches the code that this step runs")
        flow.entries[:], flow.exits[:] = flow.entries or steps, steps or flow.exits

    def _node(self, step: Value, at: Span) -> Ref:
        builder, program = self.builder, self.builder.program
        given = step.args[0] if is_call(step, "mastra", "create_step", "clone_step") and step.args else step
        if builder.nodes(given):  # An agent, or another workflow.
            return given
        node = builder.step(step.site, text(option(given, "id")) or unnamed(step), step.at)
        if function := program.function(option(given, "execute") or given):
            run = program.run_tool(function, skip=[each.name for each in function.code.parameters])
            _name_agents(builder, run.calls)
            for link in delegations(run, step.at):
                builder.link(node, link)
                self.replying.add(node)
            self.pausing.update(node for each in run.calls if last_name(each) == "suspend")
            self.running.update(node for each in run.calls if "runs" in (each.entry or ()))
        else:
            program.unresolved(at, "what this step of a Mastra workflow does")
        return node


def _link_of(call: Opaque) -> tuple[Value | None, list[Value]]:
    """The chain that a call goes on with, and the steps that it adds."""
    source, start, _ = call.site
    is_then = call.name.endswith("()()") or re.search(_THEN, source.text[max(start - 100, 0) : start])
    if is_then and call.parent and len(call.args) == 1:
        return call.args[0], [call.parent]
    if last_name(call) in _ADDS_NONE:
        return call.receiver, []
    if last_name(call) in _ADDS_STEPS and call.args:
        steps = [each.items[-1] if isinstance(each, Seq) and each.items else each for each in elements(call.args[0])]
        return call.receiver, steps
    return None, []


def read_tool(tools: Tools, value: Value, at: Span) -> list[Held] | None:
    client = value.receiver if isinstance(value, External) and last_name(value) in _LISTS else None
    if not (is_call(client, "mastra", "MCPClient") and isinstance(servers := option(client, "servers"), Map)):
        return None
    return [
        each
        for name, config in servers.entries.items()
        for each in gated(
            tools.servers.grants(tools.servers.declare(config, str(name)), at),
            tools.asks(option(config, "require_tool_approval")),
        )
    ]
