"""The summaries that one function has, and when another is worth its cost."""

from collections import Counter, defaultdict
from collections.abc import Hashable
from dataclasses import dataclass, field

from agentlint.code.engine.choices import data_near
from agentlint.code.engine.forms import Form
from agentlint.code.engine.general import Code, Formal, General
from agentlint.code.engine.observations import Nearness, Summary
from agentlint.code.engine.outlines import behaviour, callables, outline
from agentlint.code.engine.overrides import Overrides
from agentlint.code.engine.parameters import constants, routed_tool
from agentlint.code.engine.state import Arguments
from agentlint.code.engine.values import Class, Data, Function, Instance, Value
from agentlint.code.taint.data import placeholder_ends

_EXACT_STEPS = 200
"""The expressions of one function that are evaluated for exact arguments before they are widened."""
_EXACT_STEPS_WHERE_CONSTANTS_MATTER = 6_000
_COSTLY_STEPS = 400
"""A function that takes more steps than this for each summary is widened sooner."""
SPENT_STEPS = 1_500
"""Once a function has taken this many in all, only new code or new taint gets it another summary."""
_SMALL_STEPS = 60
"""A function with fewer steps for each summary takes a tool's own arguments exactly."""
_SCRIPTS = 8
"""The exact summaries that a costly function gets for calls at the top of modules."""
KIN = 6
"""The subclasses of one base that a spent function is summarised for, outside tools, even if they override nothing."""
_FORM_STEPS, _FORM_STEPS_IN_ALL, _FEW_FORMS = 1_000, 10_000, 3
"""Past this many steps for each summary, or in all, only a function near a sink is summarised for a few forms."""
_ROUNDS = 2
"""The exact summaries for one form of untrusted data at one call: one for each round of a loop around it."""
_ROUTES = 4
"""The further exact summaries that a function gets for each tool whose calls it passes on."""


@dataclass(slots=True)
class Table:
    exact: dict[Hashable, Summary] = field(default_factory=dict)
    general: dict[Hashable, dict[Hashable, General]] = field(default_factory=lambda: defaultdict(dict))
    """By the names of the arguments, then by the code that they can run."""
    code: set[tuple[int, Hashable]] = field(default_factory=set)
    """The functions and classes in all that code, each with the position of its argument."""
    borrowed: dict[Hashable, tuple[General, int]] = field(default_factory=dict)
    """The summaries that serve other classes than their own, each with the methods in which those differ."""
    runs: int = 0
    steps: int = 0
    constants: set[Hashable] | None = None
    """The sets of constant arguments that it has been summarised for, if those matter."""
    given_code: set[Hashable] = field(default_factory=set)
    tools: Counter[str] = field(default_factory=Counter)
    forms: Counter[Hashable] = field(default_factory=Counter)
    nearness: int = 0
    running: int = 0
    recurses_on_data: bool = False

    @property
    def is_costly(self) -> bool:
        return self.steps > _COSTLY_STEPS * self.runs

    def general_for(self, arguments: Arguments, *, is_spent: bool, overrides: Overrides, by_family: bool) -> General:
        names, values = (arguments.spread, len(arguments.args), *arguments.kwargs), arguments.values
        alike, called = self.general[names], tuple(map(callables, values))
        if not is_spent and called in alike:
            return alike[called]
        code = frozenset([(at, each) for at, found in enumerate(called) if found for each in behaviour(found)])
        key = code if is_spent else called
        # A recursive call shares the summary that is under way, whatever functions its lists and tables hold.
        callbacks = {at for at, each in enumerate(values) if type(each) is Function}
        for general in alike.values() if self.running and self.steps > SPENT_STEPS else ():
            if not general.summary.end and _decisive(general.code, callbacks) == _decisive(code, callbacks):
                general.admit(code)
                return general
        if key in alike:
            return alike[key]
        may_borrow = is_spent and all(by_family and self._has_kin(*each) for each in code - self.code)
        if may_borrow and (nearest := self._nearest(names, code, overrides)):
            return nearest
        self.code |= code
        alike[key] = General([Formal(may_be_receiver=at == 0) for at in range(len(values))], code)
        return alike[key]

    def _nearest(self, names: Hashable, code: Code, overrides: Overrides) -> General | None:
        """A summary for the same functions, and for classes that differ from these in no method that matters to it."""
        last = self.borrowed.get((names, code))
        if last and not overrides.matter(last[0].summary, last[1]):
            return last[0]
        functions, bodies = _functions(code), [each for _, each in code]
        served = [each for each in self.general[names].values() if _functions(each.code) == functions]
        for general in sorted(served, key=lambda each: _likeness(each.code, code), reverse=True):
            differing = overrides.between(general.bodies, bodies)
            if not overrides.matter(general.summary, differing):
                self.borrowed[names, code] = general, differing
                return general
        return None

    def _has_kin(self, at: int, body: Hashable) -> bool:
        """Whether it is a class that has a base in common with several that this argument has been."""
        bases = [each.lineage[-1] for position, each in self.code if position == at and type(each) is Class]
        return type(body) is Class and bases.count(body.lineage[-1]) >= KIN

    @property
    def admits_script(self) -> bool:
        """The top of a module is where a program names its agents and tools, so calls there are exact."""
        return self.runs <= _SCRIPTS or not self.is_costly

    def admits(self, arguments: Arguments, *, is_spent: bool) -> bool:
        """Whether another exact summary is worth its cost."""
        if not is_spent and self.steps < _EXACT_STEPS:
            return True
        # A small function may be a check, and a widened summary keeps what it proves only if all its callers agree.
        if not is_spent and self.steps < _SMALL_STEPS * self.runs and any(map(_is_argument, arguments.values)):
            return True
        if is_spent and self.is_costly:
            return False
        # A widened summary could not be shared with other code as its argument, as when a helper makes each tool.
        given = (
            each for each in arguments.values if (type(each) is Function if is_spent else type(each) is not Instance)
        )
        code = tuple(map(callables, given))
        if any(code) and code not in self.given_code:
            self.given_code.add(code)
            return True
        is_affordable = self.steps < _EXACT_STEPS_WHERE_CONSTANTS_MATTER and not self.is_costly
        return self.constants is not None and is_affordable and constants(arguments) not in self.constants

    def admits_form(self, arguments: Arguments, *, in_tool: bool) -> bool:
        """A general summary would lose what picked an agent, and the text and flags with which data reaches a sink."""
        is_affordable = self.steps < min(_FORM_STEPS * self.runs, _FORM_STEPS_IN_ALL) or (
            self.nearness and len(self.forms) < _FEW_FORMS
        )
        is_near = self.nearness >= Nearness.USES
        if not (is_affordable and ((in_tool and is_near) or any(each.tainted for each in arguments.values))):
            return False
        form = Form(arguments.values)
        is_placed = form.places_data and self.nearness >= Nearness.SENDS
        if not (form.picks or is_placed or (form.has_constants and is_near and (in_tool or form.has_data))):
            return False
        key, most = ((form.key, arguments.site), _ROUNDS) if form.has_data or form.picks else (form.key, 1)
        self.forms[key] += 1
        return self.forms[key] <= most

    def admits_route(self, arguments: Arguments) -> bool:
        """A general summary of a dispatcher would lose the tool's name, and take every other tool's branch too."""
        if tool := routed_tool(arguments):
            self.tools[tool] += 1
        return bool(tool) and self.tools[tool] <= _ROUTES


def _functions(code: Code) -> Code:
    return frozenset([each for each in code if type(each[1]) is not Class])


def _decisive(code: Code, callbacks: set[int]) -> Code:
    """The receiver's classes, and the functions that are passed by themselves."""
    return frozenset([(at, each) for at, each in code if at in callbacks or (at == 0 and type(each) is Class)])


def _likeness(first: Code, second: Code) -> tuple[bool, int, int]:
    """The same receiver counts most, then the same code, then no other."""
    shared = first & second
    return any(at == 0 for at, _ in shared), len(shared), -len(first)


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
        for each in data_near(*held)
        if each.origin.tool
    )
    return outline(function), arguments


def _is_argument(value: Value) -> bool:
    return type(value) is Data and bool(value.origin.tool) and isinstance(value.path[-1], str)
