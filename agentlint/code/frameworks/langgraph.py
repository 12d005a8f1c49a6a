"""LangGraph's state graphs: nodes, routes and loops."""

from itertools import pairwise

from agentlint.code.engine.values import Class, External, Map, Opaque, Seq, Value
from agentlint.code.engine.views import elements, last_name, text
from agentlint.code.frameworks.support.approvals import UNLISTED, name_in_calls, reads_tool_calls
from agentlint.code.frameworks.support.builder import Builder, Link, Ref
from agentlint.code.frameworks.support.functions import asks_first, delegations
from agentlint.code.frameworks.support.pauses import ANYWHERE, RUNS, Pauses, Route
from agentlint.code.frameworks.support.reading import is_call, items, methods, option
from agentlint.code.frameworks.support.tools import Held, Tools, gated
from agentlint.code.ir import Site
from agentlint.model.agents import EdgeKind
from agentlint.model.code import LoopEnd, LoopKind, UnboundedLoop
from agentlint.model.facts import Dangling
from agentlint.model.grants import Grant
from agentlint.syntax.source import Span

WORKFLOW = True
_START, _END = "__start__", "__end__"
_NAMING = {
    "add_edge": (("start_key", 0), ("end_key", 1)),
    "add_conditional_edges": (("source", 0), ("path_map", 2)),
    "set_entry_point": (("key", 0),),
    "set_finish_point": (("key", 0),),
}


def read(builder: Builder, tools: Tools) -> None:
    bound: set[Value] = set()
    graphs = [
        _Graph(builder, tools, call) for call in builder.calls("langgraph", "StateGraph", "MessageGraph", "Graph")
    ]
    # One builder may run many times, and add a node in only some of its runs.
    added: dict[Site, set[str]] = {}
    for graph in graphs:
        added.setdefault(graph.call.site, set()).update(graph.actions)
    lent = {each for call in builder.program.calls for each in (*call.args, *call.kwargs.values())} if graphs else set()
    for graph in graphs:
        if graph.call not in lent:
            graph.check_names(added[graph.call.site])
        graph.connect()
        graph.find_loops()
        bound |= graph.bindings
    # A model with tools, in a loop written by hand.
    sites = {each.site for each in bound}
    for binding in builder.calls("langchain", "bind_tools"):
        if binding.site not in sites and (held := _bound_tools(tools, binding)):
            tools.give(builder.agent(binding, "LangChain", None, "tools", position=0), held)


def _bound_tools(tools: Tools, binding: Opaque) -> list[Held]:
    """A class or a dict that is bound to a model only shapes its reply."""
    runnable = [each for each in tools.builder.placed(binding, "tools", 0) if not isinstance(each[0], Class | Map)]
    return [held for value, at in runnable for held in tools.read(value, at)]


class _Graph:
    def __init__(self, builder: Builder, tools: Tools, call: External) -> None:
        self.builder, self.tools, self.call = builder, tools, call
        self.actions: dict[str, tuple[Value, Span]] = {}
        self.routes: list[Route] = []
        self.bindings: set[Value] = set()
        self.all_named = True
        self.held: dict[str, list[Held]] = {}
        self.links: dict[str, list[Link]] = {}
        self.resting: set[str] = set()
        """The nodes that wait for outside work, or sleep."""
        for each in methods(call, "add_node"):
            self._add_node(option(each, "node", 0) or each, option(each, "action", 1))
        for each in methods(call, "add_sequence"):
            steps = [step.items if isinstance(step, Seq) else [step] for step in items(each, "nodes", 0)]
            names = [self._add_node(*step[:2]) for step in steps if step]
            self.routes += [Route(*pair, each.at) for pair in pairwise(names)]
        self._add_edges()
        self.pauses = Pauses(builder.program, call, self.routes)
        for name, (action, at) in self.actions.items():
            self._read_action(name, action, at)
        self._share_out_tools()

    def connect(self) -> None:
        nodes = {name: self._node(name) for name in self.actions}
        for route in self.routes:
            if route.source in nodes:
                for name in nodes if route.target == ANYWHERE else nodes.keys() & {route.target}:
                    link = Link(EdgeKind.HANDS_OFF, nodes[name], route.at, self.pauses.at(name))
                    self.builder.link(nodes[route.source], link)
        first = [nodes[each.target] for each in self.routes if each.source == _START and each.target in nodes]
        self.builder.stands_for(self.call, first or [*nodes.values()], [*nodes.values()])

    def check_names(self, added: set[str]) -> None:
        """LangGraph refuses to compile a graph whose edges name a node that it lacks."""
        if not (self.all_named and added):
            return
        for method, keywords in _NAMING.items():
            for call in methods(self.call, method):
                for value in (each for keyword in keywords for each in items(call, *keyword)):
                    for name in value.entries.values() if isinstance(value, Map) else [value]:
                        if text(name) and text(name) not in added and text(name) not in (_START, _END):
                            cause = f"{self.call.at} lacks {text(name)}"
                            self.builder.note(
                                Dangling(name.at, "graph node", text(name), tuple(sorted(added)), group=cause)
                            )

    def find_loops(self) -> None:
        """Python's default `recursion_limit` is about ten thousand steps, which bounds nothing. JavaScript's is 25."""
        import networkx

        if self._has_limit() or self.builder.program.language.options_objects:
            return
        for certain in (True, False):
            network: networkx.DiGraph[str] = networkx.DiGraph(
                (each.source, each.target) for each in self.routes if not (certain and each.router)
            )
            found = False
            for members in networkx.strongly_connected_components(network):
                leaving = [each for each in self.routes if each.source in members] if len(members) > 1 else []
                found |= self._report(members, leaving, certain)
            if found:
                return

    def _report(self, members: set[str], routes: list[Route], certain: bool) -> bool:
        inner = [each for each in routes if each.target in members and not (certain and each.router)]
        exits = [] if certain else [each for each in routes if each.target not in members]
        waits = members & (self.pauses.after | self.resting) or any(map(self.pauses.at, members))
        if not inner or waits or any(last_name(each.router) != "tools_condition" for each in exits):
            return False
        names, end = tuple(name for name in self.actions if name in members), LoopEnd.MODEL if exits else LoopEnd.NEVER
        self.builder.note(UnboundedLoop(inner[-1].at, LoopKind.CYCLE, names, end, ("recursion_limit",)))
        return True

    def _has_limit(self) -> bool:
        runs = methods(self.call, "with_config", *RUNS)
        return any(option(each, "recursion_limit") for run in runs for each in (run, *run.args, option(run, "config")))

    def _add_node(self, first: Value, action: Value | None = None) -> str:
        function = self.builder.program.function(first)
        default = function.name if function else "tools" if last_name(first) == "ToolNode" else ""
        name = text(first) or text(option(first, "name")) or default
        # A decorator of the program's own may give the function another name.
        self.all_named &= bool(text(first)) or not (function and function.decorators)
        if name:
            self.actions[name] = action or first, first.at if text(first) else self.call.at
        else:
            self.all_named = False
            self.builder.program.unresolved(first.at, "the name of a graph node")
        return name

    def _add_edges(self) -> None:
        for call in methods(self.call, "add_edge"):
            for source in items(call, "start_key", 0):
                self.routes += [Route(_key(source), _key(each), call.at) for each in items(call, "end_key", 1)]
        for call in methods(self.call, "set_entry_point"):
            self.routes.append(Route(_START, _key(option(call, "key", 0)), call.at))
        for call in methods(self.call, "add_conditional_edges"):
            router, choices = option(call, "path", 1) or call, option(call, "path_map", 2)
            if isinstance(choices, Map):
                targets = [_key(each) for each in [*choices.entries.values(), *(value for _, value in choices.rest)]]
            elif choices and not text(choices):  # LangGraph ignores a string here.
                targets = [_key(each) for each in elements(choices)]
            elif last_name(router) == "tools_condition":
                targets = ["tools", _END]
            else:
                results = self.builder.program.returns(router) if self.builder.program.function(router) else [router]
                targets = [_key(each) for result in results for each in elements(result)]
            answers = [*choices.entries, *[None] * len(choices.rest)] if isinstance(choices, Map) else targets
            for target, answer in zip(targets, answers, strict=True):
                known = answer if target not in (ANYWHERE, _END) else None
                self.routes.append(Route(_key(option(call, "source", 0)), target, call.at, router, known))

    def _read_action(self, name: str, action: Value, at: Span) -> None:
        if function := self.builder.program.function(action):
            run = self.builder.program.run_tool(function, skip=[each.name for each in function.code.parameters])
            self.links[name] = delegations(run, at)
            for binding in dict.fromkeys(each for call in run.calls for each in _bindings(call)):
                self.bindings.add(binding)
                if held := _bound_tools(self.tools, binding):
                    self.held.setdefault(name, []).extend(held)
            for result in (each for value in run.returns for each in elements(value)):
                if is_call(result, "langgraph", "Command"):
                    targets = [_key(each) for each in items(result, "goto")] or [_END]
                    self.routes += [Route(name, target, result.at, function) for target in targets]
            traits = {trait for call in run.calls for trait in call.entry or ()}
            if traits & {"waits", "sleeps"} and "sends" not in traits:
                self.resting.add(name)
            if asks_first(run):
                self.pauses.asking[name] = function

    def _share_out_tools(self) -> None:
        """A node holds the tools that its model is bound to, or failing that those of the tool node it leads to."""
        runners = {name for name, (action, _) in self.actions.items() if is_call(action, "langgraph", "ToolNode")}
        for runner in [name for name in self.actions if name in runners and not self.bindings]:
            callers = [each.source for each in self.routes if each.target == runner and each.source in self.actions]
            for caller in callers or [runner]:
                self.held.setdefault(caller, []).extend(self.tools.read(*self.actions[runner]))
        if self.pauses and (runs := {name: self._runs(name) for name in runners or self._handlers()}):
            for name, held in self.held.items():
                self.held[name] = [kept for each in held for kept in gated([each], self._is_asked(name, runs, each))]

    def _handlers(self) -> list[str]:
        """The nodes that may run tool calls with code of their own."""
        functions = {name: self.builder.program.function(action) for name, (action, _) in self.actions.items()}
        return [
            name
            for name, function in functions.items()
            if function and name not in self.held and reads_tool_calls(function)
        ]

    def _runs(self, runner: str) -> set[str]:
        """The names of a tool node's tools; none when they are not all known."""
        action, at = self.actions[runner]
        held = self.tools.read(action, at) if is_call(action, "langgraph", "ToolNode") else []
        known = all(isinstance(each, Grant) and not each.guessed and "*" not in each.tool for each in held)
        return {name_in_calls(each) for each in held if isinstance(each, Grant)} if known else set()

    def _is_asked(self, caller: str, runs: dict[str, set[str]], held: Held) -> bool:
        tool = name_in_calls(held) if isinstance(held, Grant) else UNLISTED
        runners = {name for name, tools in runs.items() if tool in tools or not tools} or set(runs)
        return self.pauses.stands_before(tool, caller, runners, self.actions.keys() - self.held.keys() - runs.keys())

    def _node(self, name: str) -> Ref:
        action, at = self.actions[name]
        if self.builder.nodes(action):
            return action
        if name in self.held:
            agent = self.builder.add(at, "LangGraph", name, (self.call.site, name, tuple(self.held[name])))
            self.tools.give(agent, self.held[name])
            node = agent.id
        else:
            node = self.builder.step((self.call.site, name), name, at)
        for link in self.links.get(name, ()):
            self.builder.link(node, link)
        return node


def _bindings(call: Opaque | None) -> list[Opaque]:
    """The `bind_tools` calls that a model call goes through."""
    found = []
    while call:
        found += [call] if last_name(call) == "bind_tools" else []
        call = call.receiver
    return found


def _key(value: Value | None) -> str:
    """A node's name. One that is decided at run time may be any."""
    if is_call(value, "langgraph", "Send"):
        value = option(value, "node", 0)
    return text(value) or {"START": _START, "END": _END}.get(last_name(value), ANYWHERE)
