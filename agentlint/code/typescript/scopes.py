"""Lexical scopes. The IR has one set of variables for each function, so a block's own are renamed when they clash."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field


@dataclass(eq=False, slots=True)
class FunctionScope:
    taken: set[str] = field(default_factory=set)
    """The names that its variables have in the IR."""
    assigns: dict[str, None] = field(default_factory=dict)
    """The variables of enclosing functions that it assigns."""
    captures: dict["Variable", None] = field(default_factory=dict)
    """The variables of enclosing loops that it, or a function inside it, reads."""
    loops: int = 0


@dataclass(eq=False, slots=True)
class Variable:
    name: str
    function: FunctionScope
    per_round: bool
    """It is made afresh in each round of a loop."""
    is_set: bool = False
    is_constant: bool = False


class Scopes:
    def __init__(self) -> None:
        self.functions = [FunctionScope()]
        self._visible: dict[str, list[Variable]] = {}
        self._blocks: list[dict[str, Variable]] = [{}]
        self._made = 0

    @property
    def function(self) -> FunctionScope:
        return self.functions[-1]

    def find(self, name: str) -> Variable | None:
        found = self._visible.get(name)
        return found[-1] if found else None

    def declare(self, name: str, *, in_block: bool = False, is_constant: bool = False) -> Variable:
        """Add a variable to the innermost scope."""
        if name not in self._blocks[-1]:
            function = self.function
            clashes = in_block and (name in function.taken or self.find(name))
            variable = Variable(self.fresh(name) if clashes else name, function, function.loops > 0)
            variable.is_constant = is_constant
            function.taken.add(variable.name)
            self._blocks[-1][name] = variable
            self._visible.setdefault(name, []).append(variable)
        return self._blocks[-1][name]

    def fresh(self, name: str) -> str:
        """A name that no variable of the source has."""
        self._made += 1
        return f"{name}#{self._made}"

    def read(self, name: str) -> str:
        variable = self.find(name)
        if not variable:
            return name
        if variable.per_round and variable.is_set and variable.is_constant and variable.function is not self.function:
            self.functions[self.functions.index(variable.function) + 1].captures[variable] = None
        return variable.name

    def write(self, name: str) -> str:
        variable = self.find(name)
        if not variable:
            return name
        if variable.function is self.function:
            variable.is_set = True
        else:
            self.function.assigns[variable.name] = None
        return variable.name

    @contextmanager
    def block(self) -> Iterator[None]:
        self._blocks.append({})
        yield
        for name in self._blocks.pop():
            self._visible[name].pop()

    @contextmanager
    def inside_function(self) -> Iterator[FunctionScope]:
        self.functions.append(FunctionScope())
        with self.block():
            yield self.function
        self.functions.pop()
