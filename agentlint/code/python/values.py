"""What an expression can be, as far as reading the code shows."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from agentlint.code.python import ir
from agentlint.code.python.conditions import NOTHING_KNOWN, Known
from agentlint.syntax.source import Span

Branch = tuple[int, ...]
"""The conditional blocks around a point of execution, outermost first."""


@dataclass(eq=False, slots=True, repr=False)
class Value:
    site: ir.Site

    @property
    def at(self) -> Span:
        """Where the value was written."""
        return self.site.span


@dataclass(eq=False, slots=True, repr=False)
class Const(Value):
    """A string, number, boolean or None. A member of one of the program's enums is its value."""

    value: Any
    member: str = ""


@dataclass(eq=False, slots=True, repr=False)
class Text(Value):
    """A string put together from parts, not all of them constant."""

    parts: tuple[Value, ...]


@dataclass(eq=False, slots=True, repr=False)
class Seq(Value):
    """A list, tuple, set or generator, with everything that was ever put in it."""

    items: list[Value]
    kind: str = "list"
    exact: bool = True
    """False when an item may stand for any number of elements, as after `*unknown` or a conditional `append`."""
    born: Branch = ()
    cut: bool = False
    """It is a slice of something longer."""
    places: dict[Value, ir.Site] = field(default_factory=dict)
    """Where an item is named, when that is not where it was made."""


@dataclass(eq=False, slots=True, repr=False)
class Map(Value):
    entries: dict[Any, Value]
    keys: dict[Any, Value] = field(default_factory=dict)
    """Each key of `entries` as it was written."""
    rest: list[tuple[Value | None, Value]] = field(default_factory=list)
    """Entries whose key is not constant, and with the key None whatever was spread in by `**`."""
    literal: bool = True
    """Every key was written in one place."""
    filtered: bool = False
    """It is a comprehension with a condition."""
    written: dict[Any, Branch] = field(default_factory=dict)


@dataclass(eq=False, slots=True, repr=False)
class Namespace:
    """The variables of a module or of one call."""

    names: dict[str, Value]
    module: "Module"
    parent: "Namespace | None" = None


@dataclass(eq=False, slots=True, repr=False)
class Module(Value):
    path: str
    """Its file, or the folder of a package with no `__init__.py`."""
    name: str = ""
    """As it was first imported."""
    unit: ir.Unit = field(default_factory=ir.Unit)
    names: dict[str, Value] = field(default_factory=dict)
    stars: list[Value] = field(default_factory=list)


@dataclass(eq=False, slots=True, repr=False)
class Function(Value):
    """One of the program's functions, lambdas or methods. `at` is its name."""

    code: ir.Lambda
    closure: Namespace
    bound: tuple[Value, ...] = ()
    """Leading arguments: `self`, or those of a `functools.partial`."""
    preset: dict[str, Value] = field(default_factory=dict)
    owner: "Class | None" = None
    decorators: tuple[Value, ...] = ()

    @property
    def name(self) -> str:
        return self.code.name

    @property
    def doc(self) -> Const | None:
        match self.code.body:
            case [ir.Assign(targets=[], value=ir.Literal(value=str()) as first), *_]:
                return Const(first.site, first.value)
        return None


@dataclass(eq=False, slots=True, repr=False)
class Class(Value):
    name: str
    bases: list[Value]
    keywords: dict[str, Value]
    closure: Namespace
    attributes: dict[str, Value] = field(default_factory=dict)
    annotations: dict[str, ir.Expr] = field(default_factory=dict)
    decorators: tuple[Value, ...] = ()
    lineage: list["Class"] = field(default_factory=list)
    """Itself, then the program's classes that it inherits from."""
    external_bases: list["External"] = field(default_factory=list)
    """The library classes that it inherits from, directly or not."""
    instances: list["Instance"] = field(default_factory=list)

    def find(self, name: str) -> Value | None:
        return next((each.attributes[name] for each in self.lineage if name in each.attributes), None)

    def extends(self, *names: str) -> bool:
        """Whether a library base has one of these names, without its module."""
        return any(base.name.removesuffix("[]").rpartition(".")[2] in names for base in self.external_bases)


@dataclass(eq=False, slots=True, repr=False)
class Instance(Value):
    cls: Class
    attributes: dict[str, Value] = field(default_factory=dict)
    written: dict[Any, Branch] = field(default_factory=dict)
    base: "External | None" = None
    """The call of its library base's constructor, which also receives the methods that the class does not define."""


@dataclass(eq=False, slots=True, repr=False)
class Opaque(Value):
    """Something whose inside cannot be seen, known by how it was reached.

    `name` spells the way there: `anthropic.Anthropic().messages.create()`, `os.environ[]`, `?client.send()`.
    """

    name: str
    parent: "Opaque | None" = None
    """What it is an attribute, an item or the result of."""
    args: tuple[Value, ...] = ()
    """The arguments of a call, or the key of an item."""
    kwargs: dict[str, Value] = field(default_factory=dict)
    """With `**mapping` spread out. What could not be spread is under the key `**`."""
    attributes: dict[str, Value] = field(default_factory=dict)
    """Those assigned later."""
    calls: list["Opaque"] = field(default_factory=list)
    """Later calls on it or on its attributes: `x.add_node(...)`, `x.handoffs.append(...)`, `x(...)`."""
    stack: tuple[ir.Site, ...] = ()
    """The calls of the program's own functions that led here, outermost first."""
    function: str = ""
    """The function that makes the call; empty at the top of a module."""
    conditional: bool = False
    """A test in that function, inside the innermost loop, decides whether the call is made."""
    variable: str = ""
    """The first variable or attribute that it was assigned to."""
    wraps: Value | None = None
    """The function or class that this call decorates."""
    inputs: tuple[Value, ...] = ()
    """Model output that went into it."""
    held: Value | None = None
    """What was put in it, if it is a queue."""
    only: list[str] | None = None
    """The names that it may have, if it is an item that was picked by name."""

    @property
    def callee(self) -> str:
        return self.name.removesuffix("()")

    @property
    def receiver(self) -> "Opaque | None":
        """For `x.a.b(...)`, the result of an earlier call `x`."""
        return next((link for link in self.chain() if link is not self and link.name.endswith("()")), None)

    def chain(self) -> Iterator["Opaque"]:
        """Itself, then each step back along the way there."""
        link: Opaque | None = self
        while link:
            yield link
            link = link.parent

    def argument(self, keyword: str, position: int | None = None) -> Value | None:
        if keyword in self.kwargs:
            return self.kwargs[keyword]
        return self.args[position] if position is not None and position < len(self.args) else None


@dataclass(eq=False, slots=True, repr=False)
class External(Opaque):
    """Something from a library, under its imported name whatever the alias."""


@dataclass(eq=False, slots=True, repr=False)
class Unknown(Opaque):
    """Something decided at run time. Its name starts with `?`."""


@dataclass(eq=False, slots=True, repr=False)
class Origin:
    """One reply of a model, or the arguments of one tool call."""

    site: ir.Site
    call: Opaque | None = None
    tool: str = ""
    speaker: tuple[Value, ...] = ()
    """The values that say which agent or session it comes from."""
    schema: Any = None
    """What the platform makes its structured output conform to."""
    time: int = 0
    shelter: int = 0
    """How many `try` blocks around the call would catch its failure."""
    stored: dict[tuple[Any, ...], Value] = field(default_factory=dict)


@dataclass(eq=False, slots=True, repr=False)
class Data(Value):
    """Model output. Two values with the same origin and path are the same value."""

    origin: Origin
    path: tuple[Any, ...] = ()
    trail: tuple[tuple[ir.Site, str], ...] = ()
    model: Class | None = None

    @property
    def key(self) -> tuple[Any, ...]:
        return (self.origin, *self.path)


class Option(NamedTuple):
    value: Value
    given: Known = NOTHING_KNOWN


@dataclass(eq=False, slots=True, repr=False)
class Choice(Value):
    """One of several values, each with what is known whenever it is the one. Choices do not nest."""

    options: tuple[Option, ...]


def options(value: Value) -> tuple[Option, ...]:
    return value.options if isinstance(value, Choice) else (Option(value),)


def alternatives(value: Value | None) -> list[Value]:
    """Each thing that the value may be."""
    return [option.value for option in options(value)] if value else []


def elements(value: Value | None) -> Iterator[Value]:
    """Each thing that a list may hold. What is not a list stands for itself, and None for nothing."""
    for each in alternatives(value):
        if isinstance(each, Seq):
            for item in each.items:
                yield from alternatives(item)
        elif not (isinstance(each, Const) and each.value is None):
            yield each


def is_none(value: Value | None) -> bool:
    return isinstance(value, Const) and value.value is None


def constant(value: Value | None) -> Any:
    """The value of a constant; otherwise None."""
    found = alternatives(value)
    return found[0].value if len(found) == 1 and isinstance(found[0], Const) else None


def wording(value: Value | None) -> str:
    """The constant parts of a string, with `{}` for each of the others."""
    if isinstance(value, Text):
        return "".join(str(part.value) if isinstance(part, Const) else "{}" for part in value.parts)
    if isinstance(value, Choice):
        return "\n".join(map(wording, alternatives(value)))
    return value.value if isinstance(value, Const) and isinstance(value.value, str) else ""
