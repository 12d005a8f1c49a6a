"""Whether a summary that was computed for some classes can serve others, by the methods that it calls."""

from collections.abc import Hashable, Iterable
from functools import reduce
from operator import or_

from agentlint.code import ir
from agentlint.code.engine.observations import Summary
from agentlint.code.engine.values import Class, Function


class Overrides:
    """A set of methods is a number, with one bit for each name in each family of classes."""

    def __init__(self) -> None:
        self._bits: dict[tuple[Class, str], int] = {}
        self._defined: dict[Class, int] = {}
        self._tainted = 0
        """The methods that have taken or given untrusted data."""

    def record(self, caller: Summary, callee: Summary, function: Function, *, is_tainted: bool) -> None:
        """Note a call, and whether its receiver or another argument is tainted."""
        method = self._bit(function)
        caller.methods |= callee.methods | method
        if is_tainted or (callee.result and callee.result.tainted):
            self._tainted |= method

    def between(self, first: Iterable[Hashable], second: Iterable[Hashable]) -> int:
        """The methods in which two sets of classes may differ."""
        return reduce(or_, map(self._defined_by, _lineage(first) ^ _lineage(second)), 0)

    def matter(self, summary: Summary, methods: int) -> bool:
        """Whether the summary calls one of these, and that has taken or given untrusted data."""
        return bool(summary.methods & methods & self._tainted)

    def _bit(self, function: Function) -> int:
        if not function.owner or function.name == ir.INIT:
            return 0
        key = function.owner.lineage[-1], function.name
        return self._bits.get(key) or self._bits.setdefault(key, 1 << len(self._bits))

    def _defined_by(self, cls: Class) -> int:
        if cls not in self._defined:
            methods = (each for each in cls.attributes.values() if isinstance(each, Function))
            self._defined[cls] = reduce(or_, map(self._bit, methods), 0)
        return self._defined[cls]


def _lineage(code: Iterable[Hashable]) -> set[Class]:
    return {base for each in code if isinstance(each, Class) for base in each.lineage}
