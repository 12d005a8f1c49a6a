"""Subclasses that a costly method is not analysed again for. If that leaves out an override, it is reported."""

from collections.abc import Hashable

from agentlint.code import ir
from agentlint.code.engine.outlines import behaviour, callables
from agentlint.code.engine.state import Arguments, State
from agentlint.code.engine.values import Class, Function

_LEFT_OUT = "the model output that `{}` may pass to the methods of some of its many subclasses"


class Overrides:
    def __init__(self, state: State) -> None:
        self.state = state
        self._tainted: set[tuple[Class, str]] = set()
        """The methods that have been given untrusted data, each with the first of its class's bases."""

    def record(self, method: Function, arguments: Arguments) -> None:
        if method.owner and method.name != ir.INIT and any(each.tainted for each in arguments.values):
            self._tainted.add((method.owner.lineage[-1], method.name))

    def report(self, arguments: Arguments, covered: set[Hashable]) -> None:
        """`covered` has the classes that the function has summaries for."""
        if any(each.tainted for each in arguments.values):
            given = {each for value in arguments.values for each in behaviour(callables(value))} - covered
            for cls in sorted((each for each in given if isinstance(each, Class)), key=lambda each: each.at):
                base = cls.lineage[-1]
                if any((base, name) in self._tainted for name in cls.attributes):
                    self.state.observed.unresolved(base.at, _LEFT_OUT.format(base.name))
