"""The summaries that one function has, and when another is worth its cost."""

from collections import Counter, defaultdict
from collections.abc import Hashable
from dataclasses import dataclass, field

from agentlint.code.engine.choices import data_in
from agentlint.code.engine.general import Effort, Formal, General
from agentlint.code.engine.observations import Summary
from agentlint.code.engine.outlines import callables, outline
from agentlint.code.engine.parameters import constants, routed_tool
from agentlint.code.engine.state import Arguments
from agentlint.code.engine.values import Data, Function, Instance, Value
from agentlint.code.taint.data import placeholder_ends

EXACT_STEPS = 200
"""The expressions of one function that are evaluated for exact arguments before they are widened."""
_EXACT_STEPS_WHERE_CONSTANTS_MATTER = 6_000
_COSTLY_STEPS = 400
"""A function that takes more steps than this for each summary is widened sooner."""
SPENT_STEPS = 8_000
"""Once a function has taken this many in all, only new code or newly tainted parameters get it another summary."""
_SMALL_STEPS, _CHECK_STEPS = 60, 2_000
"""A function with fewer steps for each summary takes a tool's own arguments exactly, up to this many steps in all."""
_ROUTES = 4
"""The further exact summaries that a function gets for each tool whose calls it passes on."""

_Code = frozenset[tuple[int, Hashable]]
"""What can be called through each argument, by its position."""


@dataclass(slots=True)
class Table:
    exact: dict[Hashable, Summary] = field(default_factory=dict)
    general: dict[Hashable, dict[_Code, General]] = field(default_factory=lambda: defaultdict(dict))
    """By the names of the arguments, then by the code that they can run."""
    bodies: set[tuple[int, Hashable]] = field(default_factory=set)
    """The functions and classes in all that code."""
    runs: int = 0
    steps: int = 0
    constants: set[Hashable] | None = None
    """The sets of constant arguments that it has been summarised for, if those matter."""
    given_code: set[Hashable] = field(default_factory=set)
    tools: Counter[str] = field(default_factory=Counter)
    running: int = 0
    recurses_on_data: bool = False

    @property
    def is_costly(self) -> bool:
        return self.steps > _COSTLY_STEPS * self.runs

    def general_for(self, arguments: Arguments, effort: Effort) -> General:
        """In a function that is spent, a new combination of code that it has been given before takes the nearest."""
        alike = self.general[arguments.spread, len(arguments.args), *arguments.kwargs]
        code = frozenset((at, each) for at, value in enumerate(arguments.values) for each in callables(value))
        if code in alike:
            return alike[code]
        if alike and (effort is Effort.NONE or (effort is Effort.LEAST and _bodies(code) <= self.bodies)):
            return alike[max(alike, key=lambda other: (len(other & code), -len(other)))]
        self.bodies |= _bodies(code)
        return alike.setdefault(code, General([Formal() for _ in arguments.values]))

    def admits(self, arguments: Arguments) -> bool:
        """Whether another exact summary is worth its cost."""
        if self.steps < EXACT_STEPS:
            return True
        # A small function may be a check, and a widened summary keeps what it proves only if all its callers agree.
        if self.steps < min(_SMALL_STEPS * self.runs, _CHECK_STEPS) and any(map(_is_argument, arguments.values)):
            return True
        # A widened summary could not be shared with other code as its argument, as when a helper makes each tool.
        code = tuple(callables(each) for each in arguments.values if not isinstance(each, Instance))
        if any(code) and code not in self.given_code:
            self.given_code.add(code)
            return True
        is_affordable = self.steps < _EXACT_STEPS_WHERE_CONSTANTS_MATTER and not self.is_costly
        return self.constants is not None and is_affordable and constants(arguments) not in self.constants

    def admits_route(self, arguments: Arguments) -> bool:
        """A general summary of a dispatcher would lose the tool's name, and take every other tool's branch too."""
        if tool := routed_tool(arguments):
            self.tools[tool] += 1
        return bool(tool) and self.tools[tool] <= _ROUTES


def widened_closure(function: Function) -> Hashable:
    """Equal for closures that hold the same code, and the arguments of the same tools."""
    held: list[Value] = []
    namespace = function.closure
    while namespace.parent:
        held += namespace.names.values()
        namespace = namespace.parent
    if not held:
        return function.closure
    arguments = frozenset(
        (each.origin, *(each.key[end - 1] for end in placeholder_ends(each.key)))
        for each in data_in(*held)
        if each.origin.tool
    )
    return outline(function), arguments


def _is_argument(value: Value) -> bool:
    return isinstance(value, Data) and bool(value.origin.tool) and isinstance(value.path[-1], str)


def _bodies(code: _Code) -> set[tuple[int, Hashable]]:
    """The functions and classes alone, whatever they are bound to."""
    return {(at, e.cls if isinstance(e, Instance) else e[:3] if isinstance(e, tuple) else e) for at, e in code}
