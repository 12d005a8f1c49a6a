"""Subclasses that a base class's method is not analysed again for. Their overrides still get its untrusted data."""

from collections.abc import Hashable

from agentlint.code import ir
from agentlint.code.engine.state import Arguments, State
from agentlint.code.engine.values import Class, Function, Instance
from agentlint.code.engine.views import alternatives


class Overrides:
    def __init__(self, state: State) -> None:
        self.state = state
        self._calls: dict[Class, dict[str, Arguments]] = {}
        """For each base class, the first call of each method that passes untrusted data."""
        self._done: set[ir.Function] = set()

    def record(self, method: Function, arguments: Arguments) -> None:
        if method.owner and method.bound and method.name != ir.INIT:
            calls, guarded = self._calls.setdefault(method.owner.lineage[-1], {}), self.state.guarded
            if method.name not in calls and any(each.tainted for each in arguments.values):
                kwargs = {name: guarded(each) for name, each in arguments.kwargs.items()}
                calls[method.name] = arguments._replace(args=[*map(guarded, arguments.args)], kwargs=kwargs)

    def run(self, arguments: Arguments, covered: set[Hashable]) -> None:
        """Make the recorded calls on those of the arguments whose class a summary does not cover."""
        state = self.state
        for owner in (each for value in arguments.values for each in alternatives(value)):
            if isinstance(owner, Instance) and owner.cls not in covered:
                for name, given in list(self._calls.get(owner.cls.lineage[-1], {}).items()):
                    method = owner.cls.find(name)
                    if isinstance(method, Function) and _overrides(method) and method.code not in self._done:
                        self._done.add(method.code)
                        with state.root(state.nowhere):
                            state.call_method(owner, name, given)


def _overrides(method: Function) -> bool:
    return method.owner is not None and any(method.name in each.attributes for each in method.owner.lineage[1:])
