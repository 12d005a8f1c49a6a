"""The small language that Python is lowered to. Nodes know their offsets; lines are worked out on demand."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

from agentlint.syntax.source import Span

Locate = Callable[[int, int], Span]


class Site(NamedTuple):
    locate: Locate
    start: int
    end: int

    @property
    def span(self) -> Span:
        return self.locate(self.start, self.end)


@dataclass(eq=False, slots=True)
class Expr:
    site: Site


@dataclass(eq=False, slots=True)
class Literal(Expr):
    value: object


@dataclass(eq=False, slots=True)
class Name(Expr):
    name: str


@dataclass(eq=False, slots=True)
class Attribute(Expr):
    owner: Expr
    name: str


@dataclass(eq=False, slots=True)
class Index(Expr):
    owner: Expr
    key: Expr


@dataclass(eq=False, slots=True)
class Operation(Expr):
    """An operator by its libcst name, or `Text` (an f-string), `Slice`, `IfExp`, `Star`, `Yield` or `YieldFrom`."""

    operator: str
    operands: list[Expr]


@dataclass(eq=False, slots=True)
class Call(Expr):
    callee: Expr
    args: list[Expr]
    keywords: list[tuple[str, Expr]]
    """The keyword of `**mapping` is empty."""
    awaited: bool = False
    consumed: bool = False
    """Its result is tested or dropped at once."""


@dataclass(eq=False, slots=True)
class Display(Expr):
    kind: str
    items: list[Expr]


@dataclass(eq=False, slots=True)
class DictDisplay(Expr):
    entries: list[tuple[Expr | None, Expr]]


@dataclass(eq=False, slots=True)
class Comprehension(Expr):
    """A loop that yields each element, or for a dict each pair."""

    kind: str
    loop: "Stmt"


@dataclass(eq=False, slots=True)
class Bind(Expr):
    target: Expr
    value: Expr


class Parameter(NamedTuple):
    site: Site
    name: str
    star: str
    annotation: Expr | None
    default: Expr | None


@dataclass(eq=False, slots=True)
class Lambda(Expr):
    """Any function. Its site is its name."""

    name: str
    parameters: list[Parameter]
    body: list["Stmt"]
    returns: Expr | None = None
    generator: bool = False
    asynchronous: bool = False


@dataclass(eq=False, slots=True)
class ClassBody(Expr):
    name: str
    bases: list[Expr]
    keywords: list[tuple[str, Expr]]
    body: list["Stmt"]


@dataclass(eq=False, slots=True)
class Stmt:
    pass


@dataclass(eq=False, slots=True)
class Assign(Stmt):
    """With no targets, an expression evaluated for its effects."""

    targets: list[Expr]
    value: Expr | None
    annotation: Expr | None = None


@dataclass(eq=False, slots=True)
class Define(Stmt):
    definition: Lambda | ClassBody
    decorators: list[Expr]


@dataclass(eq=False, slots=True)
class Import(Stmt):
    site: Site
    module: str
    """With the leading dots of a relative import."""
    member: str
    alias: str


@dataclass(eq=False, slots=True)
class Outer(Stmt):
    """`global` or `nonlocal`."""

    names: list[str]


@dataclass(eq=False, slots=True)
class If(Stmt):
    test: Expr
    body: list[Stmt]
    orelse: list[Stmt]


@dataclass(eq=False, slots=True)
class Loop(Stmt):
    """A `for` over `subject`, or with no target a `while`."""

    site: Site
    target: Expr | None
    subject: Expr
    body: list[Stmt]
    orelse: list[Stmt] = field(default_factory=list)
    assigned: frozenset[str] = frozenset()
    """The variables that the body assigns, and as `+name` those that it counts with."""


@dataclass(eq=False, slots=True)
class Jump(Stmt):
    """`return`, `raise`, `break` or `continue`."""

    kind: str
    value: Expr | None = None


class Handler(NamedTuple):
    catches: Expr | None
    name: str
    body: list[Stmt]


@dataclass(eq=False, slots=True)
class Try(Stmt):
    body: list[Stmt]
    handlers: list[Handler]
    orelse: list[Stmt]
    final: list[Stmt]


@dataclass(eq=False, slots=True)
class With(Stmt):
    manager: Expr
    target: Expr | None
    body: list[Stmt]


@dataclass(eq=False, slots=True)
class Unit:
    """One file."""

    body: list[Stmt] = field(default_factory=list)
    size: int = 0
    mentioned: set[str] = field(default_factory=set)
    """Every name and attribute that it reads."""
    reassigned: set[str] = field(default_factory=set)
    """Globals that functions assign, and as `.name` the attributes assigned outside a constructor."""
