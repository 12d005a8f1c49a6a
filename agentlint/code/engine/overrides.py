"""Subclasses that a costly method is not analysed again for. An override that this leaves out is reported."""

from collections.abc import Hashable

from agentlint.code import ir
from agentlint.code.engine.state import Arguments, State
from agentlint.code.engine.values import Class, Function, Instance
from agentlint.code.engine.views import alternatives

_LEFT_OUT = "the model output that this method may get through its base class, which has many subclasses"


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
            given = (each.cls for value in arguments.values for each in alternatives(value) if type(each) is Instance)
            for cls in (each for each in given if each not in covered):
                for name, method in cls.attributes.items():
                    if isinstance(method, Function) and (cls.lineage[-1], name) in self._tainted:
                        self.state.observed.unresolved(method.at, _LEFT_OUT)
