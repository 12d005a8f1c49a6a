"""Where a LangGraph graph waits for a person, and which tool calls must pass such a place."""

from collections.abc import Iterable
from typing import NamedTuple

from agentlint.code.engine.values import Class, External, Function, Seq, Value
from agentlint.code.engine.views import constant, elements, text
from agentlint.code.frameworks.support.approvals import UNLISTED, states
from agentlint.code.frameworks.support.functions import asks_first
from agentlint.code.frameworks.support.program import Program
from agentlint.code.frameworks.support.reading import items, methods, option
from agentlint.syntax.source import Span

ANYWHERE = ""
RUNS = ("invoke", "ainvoke", "stream", "astream", "astream_events")


class Route(NamedTuple):
    source: str
    target: str
    at: Span
    router: Value | None = None
    """What chooses it. None for an edge that is always taken."""
    answer: object = None
    """What the router of a conditional edge returns to choose it, where that is known."""


def breakpoints(program: Program, owners: Iterable[Value], keyword: str) -> set[str]:
    """The nodes that `interrupt_before` or `interrupt_after` names, with `ANYWHERE` for those chosen at run time."""
    found = set()
    for each in (value for owner in owners for value in items(owner, keyword)):
        if not text(each):
            program.unresolved(each.at, f"which nodes `{keyword}` names")
        found.add(text(each))
    return found


class Pauses:
    def __init__(self, program: Program, graph: External, routes: list[Route]) -> None:
        self.program, self.routes = program, routes
        owners = methods(graph, "compile", *RUNS)
        self.before = breakpoints(program, owners, "interrupt_before")
        self.after = breakpoints(program, owners, "interrupt_after")
        self.asking: dict[str, Function] = {}
        """The nodes whose own code may wait for a person."""
        schema = option(graph, "state_schema", 0)
        fields = schema.attributes if isinstance(schema, Class) else {}
        self._defaults: dict[str, Value] = {name: each for name, each in fields.items() if isinstance(each, Seq)}

    def __bool__(self) -> bool:
        return bool(self.before or self.after or self.asking)

    def at(self, node: str) -> bool:
        return node in self.asking or bool(self.before & {node, "*"})

    def stands_before(self, tool: str, start: str, runners: set[str], onward: set[str]) -> bool:
        """Whether a call that `start` makes cannot get to a runner unasked, by way of the `onward` nodes."""
        if self.after & {start, "*"} or ANYWHERE in self.before:
            return True
        reached = [start]
        for node in reached:
            for target in self._targets(node, tool, onward | runners):
                if not self._waits(target, tool):
                    if target in runners:
                        return False
                    reached += [] if target in reached or target in self.after else [target]
        return True

    def _targets(self, node: str, tool: str, nodes: set[str]) -> set[str]:
        """A router that sends this tool for review, and not every tool, is trusted to have the review switched on."""
        targets = self._taken(node, tool)
        if any(map(self.at, targets)) and not any(map(self.at, self._taken(node, UNLISTED))):
            targets = set(filter(self.at, targets))
        return nodes if ANYWHERE in targets else targets & nodes

    def _taken(self, node: str, tool: str) -> set[str]:
        return {each.target for each in self.routes if each.source == node and self._may_take(each, tool)}

    def _may_take(self, route: Route, tool: str) -> bool:
        if route.answer is None or not (route.router and self.program.function(route.router)):
            return True
        for state in states(route.router.site, tool, self._defaults):
            results = [each for result in self.program.returns(route.router, state) for each in elements(result)]
            if results and all(constant(each) != route.answer and _is_settled(each) for each in results):
                return False
        return True

    def _waits(self, node: str, tool: str) -> bool:
        if self.before & {node, "*"} or node not in self.asking:
            return self.at(node)
        action = self.asking[node]
        return all(asks_first(self.program.trial(action, each)) for each in states(action.site, tool, self._defaults))


def _is_settled(answer: Value) -> bool:
    return constant(answer) is not None or (isinstance(answer, External) and answer.name.endswith(".END"))
