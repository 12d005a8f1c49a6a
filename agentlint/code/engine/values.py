"""Abstract values: what an expression can be, as far as reading the code shows.

Only `Value`, `Mutable` and `Opaque` have subclasses. The rest are tested with `type(...) is`, which fails faster.
"""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import count
from operator import attrgetter
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, NamedTuple, cast

from agentlint.code import ir
from agentlint.code.engine.conditions import Known
from agentlint.knowledge.code import Entry, has_role, vocabulary
from agentlint.syntax.source import Span

tick = count(1).__next__
"""A clock that orders allocations, writes and calls."""
_NO_NAMES = cast("dict[str, Value]", MappingProxyType({}))
"""Most opaque values have no keywords and no attributes, and share this."""


@dataclass(eq=False, slots=True, repr=False)
class Value:
    site: ir.Site

    if TYPE_CHECKING:

        @property
        def tainted(self) -> bool:
            """Whether it may hold untrusted data, or be picked by some."""
    else:
        tainted = False

    @property
    def at(self) -> Span:
        return self.site.span


@dataclass(eq=False, slots=True, repr=False)
class Const(Value):
    """A string, number, boolean or null. A member of one of the program's enums is its value."""

    value: Any
    member: str = ""


@dataclass(eq=False, slots=True, repr=False)
class Text(Value):
    """A string put together from parts, not all of them constant."""

    parts: tuple[Value, ...]
    tainted: bool = field(init=False)

    def __post_init__(self) -> None:
        self.tainted = True in [part.tainted for part in self.parts]


@dataclass(eq=False, slots=True, repr=False, kw_only=True)
class Mutable(Value):
    """An object that all paths share."""

    tainted: bool = False
    born: int = field(default_factory=tick)
    holders: list[tuple["Mutable", Hashable]] = field(default_factory=list)
    """The objects that become tainted when this one does, each with the key under which it holds this one."""
    shared: bool = False
    """Another object or an outer variable holds it."""
    written: dict[Any, int] = field(default_factory=dict)
    """When each key was last overwritten."""
    outlines: dict[Hashable, Any] | None = None
    """Those worked out since it last changed."""

    @property
    def version(self) -> object:
        """The same object until it changes."""
        if self.outlines is None:
            self.outlines = {}
        return self.outlines

    def hold(self, key: Hashable, value: Value) -> bool:
        """Link a new part to this object, and say whether it is tainted."""
        if value.tainted:
            return True
        if isinstance(value, Mutable):
            value.holders.append((self, key))
        elif type(value) is Choice:
            for each, _ in value.options:
                self.hold(key, each)
        return False


@dataclass(eq=False, slots=True, repr=False)
class Seq(Mutable):
    """A list, set or generator, with everything that was ever put in it."""

    items: list[Value]
    frozen: bool = False
    exact: bool = True
    """False when an item may stand for any number of elements, as after a conditional append."""
    cut: bool = False
    """It is a slice of something longer."""
    places: dict[Value, ir.Site] = field(default_factory=dict)
    """Where an item is named, when that is not where it was made."""

    def __post_init__(self) -> None:
        for item in self.items:
            self.tainted |= self.hold(None, item)


@dataclass(eq=False, slots=True, repr=False)
class Map(Mutable):
    entries: dict[Any, Value]
    keys: dict[Any, Value] = field(default_factory=dict)
    """Each key of `entries` as it was written."""
    rest: list[tuple[Value | None, Value]] = field(default_factory=list)
    """Entries whose key is not constant, and with the key None whatever was spread in."""
    literal: bool = True
    """Every key was written in one place."""
    filtered: bool = False
    """It is a comprehension with a condition."""
    factory: Value | None = None
    """What makes the entry for a key that is missing."""
    lasts: bool = False
    """It outlives one run of the code, which may find it empty or as a later statement left it."""

    def __post_init__(self) -> None:
        for part in parts(self):
            self.tainted |= self.hold(None, part)


@dataclass(eq=False, slots=True, repr=False)
class Instance(Mutable):
    cls: "Class"
    attributes: dict[str, Value] = field(default_factory=dict)
    base: "External | None" = None
    """The call of its library base's constructor, which also receives the methods that the class does not define."""
    is_distinct: bool = False
    """It is one of the first that a constructor built. No other stands for it, and it is never copied."""

    def __post_init__(self) -> None:
        for name, part in self.attributes.items():
            self.tainted |= self.hold(name, part)


@dataclass(eq=False, slots=True, repr=False)
class Namespace:
    """The variables of a module or of one call."""

    names: dict[str, Value]
    module: "Module"
    parent: "Namespace | None" = None
    function: str = ""
    """The name by which the function of that call is known."""
    born: int = field(default_factory=tick)


@dataclass(eq=False, slots=True, repr=False)
class Module(Value):
    path: str
    """Its file, or the folder of a package that has none."""
    names: dict[str, Value] = field(default_factory=dict)
    imports: dict[str, ir.Import] = field(default_factory=dict)
    """The imports whose names have not been used yet."""
    stars: list[Value] = field(default_factory=list)
    """The modules whose every name it imports."""
    exports: tuple[str, ...] = ()

    @property
    def exported(self) -> list[str]:
        """The names that it offers as a table, with those of the modules whose every name it imports."""
        modules = [self]
        for module in modules:
            modules += [each for each in module.stars if type(each) is Module and each not in modules]
        return [name for module in modules for name in module.exports]


@dataclass(eq=False, slots=True, repr=False)
class Function(Value):
    """One of the program's functions or methods. `at` is its name."""

    code: ir.Function
    closure: Namespace
    bound: tuple[Value, ...] = ()
    """Leading arguments: a method's receiver, or those of a partial application."""
    preset: dict[str, Value] = field(default_factory=dict)
    owner: "Class | None" = None
    decorators: tuple[Value, ...] = ()
    attributes: dict[str, Value] = field(default_factory=dict)

    @property
    def name(self) -> str:
        return self.code.name

    @property
    def declared(self) -> "Function":
        """The function whose name, parameters and documentation it has taken on, or else itself."""
        if not self.decorators:
            return self
        wrapped = (
            each.args[0]
            for each in self.decorators
            if isinstance(each, Opaque) and each.args and has_role(each.name, "wrappers")
        )
        return next((each.declared for each in wrapped if type(each) is Function), self)

    @property
    def doc(self) -> Const | None:
        return Const(self.code.doc.site, self.code.doc.value) if self.code.doc else None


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
    marks: set[str] = field(default_factory=set)
    """The last names of those, and of the library decorators in its lineage."""
    instances: list[Instance] = field(default_factory=list)
    services: dict[Hashable, Instance] = field(default_factory=dict)
    """The first instance that was built from each sort of arguments."""
    has_methods: bool = False
    has_constructor: bool = False

    def heirs(self, classes: Iterable["Class"]) -> list["Class"]:
        """Those of the classes that inherit from it."""
        return [each for each in classes if self in each.lineage[1:]]

    def find(self, name: str) -> Value | None:
        for each in self.lineage:
            if name in each.attributes:
                return each.attributes[name]
        return None

    def extends(self, *names: str) -> bool:
        return not self.marks.isdisjoint(names)

    def is_a(self, kind: str) -> bool:
        """Whether a library base or decorator is listed under `kind` in the knowledge files."""
        return not self.marks.isdisjoint(vocabulary(kind))


@dataclass(eq=False, slots=True, repr=False)
class Opaque(Value):
    """Something whose inside cannot be seen, named by the way to it: `os.environ[]`, `?client.send()`."""

    name: str
    parent: "Opaque | None" = None
    """What it is an attribute, an item or the result of."""
    args: tuple[Value, ...] = ()
    """The arguments of a call, or the key of an item."""
    kwargs: dict[str, Value] = field(default_factory=lambda: _NO_NAMES)
    """With tables spread out. What could not be spread is under the key `**`."""
    attributes: dict[str, Value] = field(default_factory=lambda: _NO_NAMES)
    """Those assigned later."""
    inputs: tuple[Value, ...] = ()
    """The untrusted data that went into it."""
    entry: Entry | None = None
    """What the knowledge files say of this call."""
    calls: tuple["Opaque", ...] | list["Opaque"] = ()
    """Later calls on it or on its attributes: `x.add_node(...)`, `x.handoffs.append(...)`, `x(...)`."""
    stack: tuple[ir.Site, ...] = ()
    """The calls of the program's own functions that first led here, outermost first."""
    function: str = ""
    """The function that makes the call; empty at the top of a module."""
    conditional: bool = False
    """A test in that function, inside the innermost loop, decides whether the call is made."""
    variable: str = ""
    """The first variable or attribute that it was assigned to."""
    wraps: Value | None = None
    """The function or class that this call decorates."""
    held: Value | None = None
    """What was put in it, if it is a queue; the text, if it is a match."""
    cases: Value | None = None
    """The tainted values that it stands for, if it was made to keep a choice small."""
    only: list[str] | None = None
    """The names that it may have, if it is an item that was picked by name."""
    is_response: bool = False
    """A client gave it for a tool's arguments. It may hold them as a whole, but its fields are the service's own."""

    @property
    def tainted(self) -> bool:
        return bool(self.inputs)

    @property
    def callee(self) -> str:
        return self.name.removesuffix("()")

    @property
    def values(self) -> list[Value]:
        return [*self.args, *self.kwargs.values()]

    @property
    def receiver(self) -> "Opaque | None":
        """For `x.a.b(...)`, the result of an earlier call `x`."""
        link = self.parent
        while link and not link.name.endswith("()"):
            link = link.parent
        return link

    @property
    def root(self) -> "Opaque":
        """Where the way there starts."""
        *_, first = self.chain()
        return first

    def holding(self, inputs: tuple[Value, ...]) -> "Opaque":
        """A copy with other untrusted data in it."""
        made = type(self)(*_opaque_fields(self))
        made.inputs = inputs
        return made

    def assign(self, name: str, value: Value) -> None:
        self.attributes = {**self.attributes, name: value}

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


_opaque_fields = attrgetter(*Opaque.__match_args__)


class External(Opaque):
    """Something from a library, under its imported name whatever the alias."""

    __slots__ = ()


class Unknown(Opaque):
    """Something decided at run time. Its name starts with `?`."""

    __slots__ = ()


@dataclass(eq=False, slots=True, repr=False)
class Origin:
    """A source of untrusted data: one reply of a model, the arguments of one tool call, or a script's input."""

    site: ir.Site
    call: Opaque | None = None
    tool: str = ""
    speaker: tuple[Value, ...] = ()
    """The values that say which agent or session it comes from."""
    kind: str = "model"
    """Or, in a script, `event` or `download`."""
    schema: Any = None
    """What the platform makes its structured output conform to."""
    time: int = field(default_factory=tick)
    caught: bool = False
    """A handler that has ended would have caught the call's failure."""
    picks_member: bool = False
    """The name in its tool call is looked up among the members of an object, any of which it may then seem to reach."""
    stored: dict[tuple[Any, ...], Value] = field(default_factory=dict)
    """The fields that the program has overwritten, by their path."""
    paths: dict[tuple[Any, ...], tuple[tuple[Any, ...], tuple[Any, ...], int]] = field(default_factory=dict)
    """Each path that has been taken from it, with its key and number. All the data with that path shares them."""


@dataclass(eq=False, slots=True, repr=False)
class Data(Value):
    """Untrusted data. Two values with the same origin and path are the same value."""

    origin: Origin
    path: tuple[Any, ...] = ()
    """The fields taken from it and the transforms applied to it."""
    trail: tuple[tuple[ir.Site, str], ...] = ()
    model: Class | None = None
    key: tuple[Any, ...] = field(init=False)
    tainted = True

    def __post_init__(self) -> None:
        paths, path = self.origin.paths, self.path
        self.path, self.key, _ = paths.get(path) or paths.setdefault(path, (path, (self.origin, *path), len(paths)))


def order(data: Data) -> tuple[int, ...]:
    """For sorting data that comes out of a set, the same way in every run."""
    return *data.site[1:], data.origin.time, data.origin.paths[data.path][2]


class Picked(NamedTuple):
    """A fact about one value only: untrusted data chose it."""

    by: Data
    listed: bool = False
    """It chose among the entries of a literal table."""


Option = tuple[Value, Known]
"""A value, and what is known whenever it is the one. A named tuple is several times slower to make and take apart."""


class Choice(Value):
    """One of several values. Choices do not nest."""

    __slots__ = ("_objects", "_tainted", "options", "outlines")

    def __init__(self, site: ir.Site, options: tuple[Option, ...]) -> None:
        self.site, self.options = site, options
        self._tainted: bool | None = None
        self._objects: Sequence[Value] = ()
        self.outlines: dict[Hashable, Any] | None = None

    @property
    def tainted(self) -> bool:
        if self._tainted:
            return True
        if self._tainted is None:
            self._tainted = False
            for each, given in self.options:
                if each.tainted or (given and Picked in map(type, given)):
                    self._tainted = True
                    return True
            self._objects = [each for each, _ in self.options if isinstance(each, Mutable)] or ()
        for each in self._objects:
            if each.tainted:
                self._tainted, self._objects = True, ()
                return True
        return False


def parts(value: Value) -> list[Value] | tuple[Value, ...]:
    if type(value) is Text:
        return value.parts
    if type(value) is Seq:
        return value.items
    if type(value) is Map:
        return [*value.entries.values(), *(each for pair in value.rest for each in pair if each)]
    return list(value.attributes.values()) if type(value) is Instance else ()


def fields_of(value: Value) -> dict[Any, Value]:
    """The parts that have a name. They come first among its `parts`."""
    return value.entries if type(value) is Map else value.attributes if type(value) is Instance else _NO_NAMES
