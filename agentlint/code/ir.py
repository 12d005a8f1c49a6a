"""The language-neutral form that every front end lowers source code to.

Control flow is structured: branches, loops, jumps and handlers nest as they do in the source. Variables belong to
their function, so a front end renames those that shadow another in a block, and hoists what its language hoists.
Awaiting is dropped, and scheduled work runs at once.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Literal as OneOf
from typing import NamedTuple

from agentlint.syntax.source import Source, Span

# Methods that a language calls by itself. A front end gives them these names.
INIT, POST_INIT, CALL, ENTER = "<init>", "<post_init>", "<call>", "<enter>"
ITERATE, NEXT, GET_ITEM, SET_ITEM = "<iterate>", "<next>", "<get_item>", "<set_item>"
TRUTH, LENGTH = "<truth>", "<length>"
SETTER = ".setter"
"""Ends the name of the method that assigns a property."""
ANONYMOUS = "lambda"


class Site(NamedTuple):
    """A stretch of a file, by offsets into its text."""

    source: Source
    start: int
    end: int

    @property
    def span(self) -> Span:
        return self.source.span(self.start, self.end)

    @property
    def text(self) -> str:
        return self.source.text[self.start : self.end]


NOWHERE = Site(Source("", ""), 0, 0)


class Op(StrEnum):
    """Operators. Each takes two operands unless it says otherwise."""

    TEXT = "text"
    """Any number of operands, joined as strings."""
    AND = "and"
    OR = "or"
    COALESCE = "coalesce"
    """The first operand, or the second if the first is null."""
    NOT = "not"
    """One operand."""
    CHOOSE = "choose"
    """A test, the value if it holds, the value if it fails."""
    EQUAL = "equal"
    IN = "in"
    LESS = "less"
    LESS_OR_EQUAL = "less_or_equal"
    """`a > b` is `LESS(b, a)`, and `a != b` is `NOT(EQUAL(a, b))`."""
    INSTANCE = "instance"
    """Whether a value is of a class. A built-in type is named by a string: `string`, `number`, `array`, `object`..."""
    ADD = "add"
    EXTEND = "extend"
    """`ADD` that changes a list in place."""
    UNION = "union"
    """Of sets, tables or types."""
    FORMAT = "format"
    """A printf template and its values, or a remainder."""
    DIVIDE = "divide"
    """Of numbers, or a path and its next step."""
    SUBTRACT = "subtract"
    """Of numbers or sets."""
    REDUCE = "reduce"
    """Other arithmetic, with any number of operands. Of a collection it gives some of the items."""
    SLICE = "slice"
    """A value and its start, end and step, each of which may be a null literal."""
    SPREAD = "spread"
    """One operand, whose items stand in a call's arguments, a list or a target."""
    YIELD = "yield"
    """One operand, which may be a `SPREAD`."""
    LAST = "last"
    """Any number of operands, evaluated in order. Gives the last."""
    UNKNOWN = "unknown"
    """Any number of operands, evaluated for their effects."""


@dataclass(eq=False, slots=True, repr=False)
class Expr:
    site: Site


@dataclass(eq=False, slots=True, repr=False)
class Literal(Expr):
    value: str | int | float | bool | None


@dataclass(eq=False, slots=True, repr=False)
class Name(Expr):
    name: str


@dataclass(eq=False, slots=True, repr=False)
class Member(Expr):
    """A member of null is not an error: that case is dropped."""

    owner: Expr
    name: str


@dataclass(eq=False, slots=True, repr=False)
class Index(Expr):
    owner: Expr
    key: Expr


@dataclass(eq=False, slots=True, repr=False)
class Operation(Expr):
    operator: Op
    operands: list[Expr]


@dataclass(eq=False, slots=True, repr=False)
class Call(Expr):
    """A call of a function, or of a class to construct it."""

    callee: Expr
    args: list[Expr]
    keywords: list[tuple[str, Expr]] = field(default_factory=list)
    """An empty keyword spreads a table."""
    unawaited: bool = False
    """Its result is tested or dropped without being awaited."""


@dataclass(eq=False, slots=True, repr=False)
class List(Expr):
    """A list or set. As a target, it takes the value apart by position."""

    items: list[Expr]
    frozen: bool = False


@dataclass(eq=False, slots=True, repr=False)
class Table(Expr):
    """A dict or object. An entry with no key spreads another. As a target, it takes the value apart by key."""

    entries: list[tuple[Expr | None, Expr]]


@dataclass(eq=False, slots=True, repr=False)
class Comprehension(Expr):
    """A loop that yields each item of a list, or each key and value of a table as a pair."""

    loop: "Loop"
    table: bool = False


@dataclass(eq=False, slots=True, repr=False)
class Bind(Expr):
    """An assignment that gives its value."""

    target: Expr
    value: Expr


@dataclass(eq=False, slots=True, repr=False)
class Import(Expr):
    """A module as it is written, or one of its top-level variables."""

    module: str
    member: str = ""


@dataclass(eq=False, slots=True, repr=False)
class Super(Expr):
    """The receiver of the running method, with the members of its class's bases."""


@dataclass(eq=False, slots=True, repr=False)
class Parameter(Expr):
    name: str
    kind: OneOf["plain", "keyword", "rest", "keywords"] = "plain"
    """`keyword` is passed by name only. `rest` and `keywords` collect what is left of each sort."""
    annotation: Expr | None = None
    default: Expr | None = None


@dataclass(eq=False, slots=True, repr=False)
class Function(Expr):
    """Its site is its name. A method, unless it is static, takes its receiver as the first parameter."""

    name: str
    parameters: list[Parameter]
    body: "list[Stmt] | None"
    """None when it is only declared, as in an interface."""
    kind: OneOf["plain", "static", "class", "getter"] = "plain"
    """A `class` method's receiver is the class."""
    doc: Literal | None = None
    generator: bool = False
    asynchronous: bool = False
    returns: Expr | None = None
    """The type that its result is declared to have."""

    @property
    def written_name(self) -> str:
        """Its name in the source, which for a method that the language calls by itself is not `name`."""
        return self.site.text if self.name.startswith("<") else self.name


@dataclass(eq=False, slots=True, repr=False)
class Class(Expr):
    """The variables that its body assigns are its members, and those that it annotates are its fields."""

    name: str
    bases: list[Expr]
    body: "list[Stmt]"
    keywords: list[tuple[str, Expr]] = field(default_factory=list)


@dataclass(eq=False, slots=True, repr=False)
class Stmt:
    pass


@dataclass(eq=False, slots=True, repr=False)
class Assign(Stmt):
    """With no targets, an expression that is evaluated for its effects. With no value, a declaration."""

    targets: list[Expr]
    value: Expr | None
    annotation: Expr | None = None


@dataclass(eq=False, slots=True, repr=False)
class Define(Stmt):
    """Binds a function or class to its name."""

    definition: Function | Class
    decorators: list[Expr] = field(default_factory=list)


@dataclass(eq=False, slots=True, repr=False)
class ImportAll(Stmt):
    """Makes every name of another module a name of this one."""

    module: Import


@dataclass(eq=False, slots=True, repr=False)
class Outer(Stmt):
    """From here on, assigning these names changes the variables of an enclosing scope."""

    names: list[str]


@dataclass(eq=False, slots=True, repr=False)
class If(Stmt):
    test: Expr
    body: list[Stmt]
    orelse: list[Stmt] = field(default_factory=list)


@dataclass(eq=False, slots=True, repr=False)
class Loop(Stmt):
    """Assigns each item of `subject` to `target`. With no target, it runs while `subject` holds."""

    site: Site
    target: Expr | None
    subject: Expr
    body: list[Stmt]
    orelse: list[Stmt] = field(default_factory=list)
    """Runs when the loop ends without a `break`."""


@dataclass(eq=False, slots=True, repr=False)
class Jump(Stmt):
    """A `raise` with no value raises again what is being handled."""

    kind: OneOf["return", "raise", "break", "continue"]
    value: Expr | None = None


@dataclass(eq=False, slots=True, repr=False)
class Handler(Stmt):
    catches: Expr | None
    """None catches everything."""
    name: str
    body: list[Stmt]


@dataclass(eq=False, slots=True, repr=False)
class Try(Stmt):
    body: list[Stmt]
    handlers: list[Handler]
    orelse: list[Stmt] = field(default_factory=list)
    final: list[Stmt] = field(default_factory=list)


@dataclass(eq=False, slots=True, repr=False)
class With(Stmt):
    manager: Expr
    target: Expr | None
    body: list[Stmt]


@dataclass(eq=False, slots=True, repr=False)
class Unit:
    """One file. Every top-level variable can be imported."""

    body: list[Stmt] = field(default_factory=list)
    skipped: list[tuple[Site, str]] = field(default_factory=list)
    """The parts that could not be lowered, each with a phrase that names it and the cause."""
    reassigned: set[str] = field(default_factory=set)
    """What function expressions assign: outer variables, and as `.name` fields outside a constructor."""
    exports: tuple[str, ...] = ()
    """The variables that make up the module when it is used as a table."""
    main: list[Stmt] = field(default_factory=list)
    """What follows the body when the file is run as a program, and not when it is imported."""


def written_name(variable: str) -> str:
    """A variable's name in the source. A front end that renames one, or makes one up, adds `#` and a number."""
    return variable.partition("#")[0]


def parts(node: Expr | Stmt) -> list[Expr | Stmt]:
    """The expressions and statements directly inside a node, in the order of its fields."""
    found: list[Expr | Stmt] = []
    pending = [getattr(node, name) for name in reversed(node.__match_args__) if name != "site"]
    while pending:
        if isinstance(each := pending.pop(), Expr | Stmt):
            found.append(each)
        elif isinstance(each, list | tuple):
            pending += reversed(each)
    return found


def statements(body: list[Stmt]) -> Iterator[Stmt]:
    """The statements at any depth, but not those inside functions and classes."""
    pending = body[::-1]
    while pending:
        yield (each := pending.pop())
        if isinstance(each, Try):
            pending += [*each.body, *each.handlers, *each.orelse, *each.final][::-1]
        elif isinstance(each, If | Loop):
            pending += [*each.body, *each.orelse][::-1]
        elif isinstance(each, With | Handler):
            pending += each.body[::-1]
