"""What a run of the interpreter leaves behind: summaries, the library calls in them, and the checks on the way."""

from collections import defaultdict
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from enum import IntEnum, auto
from typing import Any, NamedTuple

from agentlint.code import ir
from agentlint.code.engine.conditions import Is, Known, possible
from agentlint.code.engine.values import Class, Data, Function, Map, Opaque, Origin, Value, tick
from agentlint.model.facts import Unresolved
from agentlint.model.schemas import ReplyCheck
from agentlint.syntax.source import Span

Key = tuple[Any, ...]
"""The origin and path of a piece of untrusted data."""


class Trait(IntEnum):
    """Something that running code may do."""

    REQUESTS = auto()
    """It makes a model work."""
    REPLIES = auto()
    """It reads a model's reply."""
    WAITS = auto()
    TAKES = auto()
    """It waits for work on a queue."""
    REFILLS = auto()
    """It always puts work on the queue that it has taken from."""
    SLEEPS = auto()
    FAILS = auto()
    """It may raise something that is not modelled."""
    CREATES = auto()
    """It makes something that no other call may share: a reply, a person's answer or a framework's object."""
    MATTERS = auto()
    """Its constant arguments decide what an agent holds, or how untrusted data reaches a sink."""


class Nearness(IntEnum):
    """That of a function which makes such a call itself."""

    SENDS = 2
    USES = 3
    """It gives its arguments to any other sink, or looks up a member by one."""
    RUNS = 4


class Staleness(IntEnum):
    """How what a summary read has changed since."""

    CURRENT = 0
    EXACT = 1
    """In a way that only a summary for exact arguments would tell."""
    CHANGED = 2
    TAINTED = 3


class Path(NamedTuple):
    """Execution as it stands at one point."""

    known: Known
    seen: frozenset[Hashable]
    names: dict[str, Value] | None = None
    value: Value | None = None


class Raised(NamedTuple):
    names: tuple[str, ...]
    """The exception's class and its bases; empty when they are not known."""
    path: Path


@dataclass(eq=False, slots=True)
class Event:
    """A call of a library, with what is known there."""

    call: Opaque
    known: Known
    node: ir.Call | None
    inputs: tuple[Value, ...]
    """The untrusted data in its arguments and its receiver, at the time."""
    time: int = field(default_factory=tick)
    scripts: tuple[Value, ...] = ()
    """The untrusted data that has been written to the files which it runs."""
    later_logs: frozenset[Known] = frozenset()
    """For a send: what is known at each log call that can follow it."""


class Application(NamedTuple):
    """An edge of the call graph."""

    caller: "Summary"
    callee: "Summary"
    known: Known
    tainted: dict[int, Value]
    """The arguments that hold untrusted data, by their position."""


@dataclass(eq=False, slots=True)
class Summary:
    """What one function does with one kind of input. Nothing in it depends on what its callers know."""

    start: int = field(default_factory=tick)
    is_general: bool = False
    """It is for the outline of its arguments, and not for exact ones."""
    placeholders: dict[int, Data] = field(default_factory=dict)
    """What stands for the untrusted data in each of those, by its position."""
    end: int = 0
    """Zero while it is being computed."""
    result: Value | None = None
    exit: Path | None = None
    """What holds when it returns; None if it never does."""
    raised: list[Raised] = field(default_factory=list)
    traits: tuple[Trait, ...] = ()
    events: list[Event] = field(default_factory=list)
    callees: list[Application] = field(default_factory=list)
    callers: list[Application] = field(default_factory=list)
    methods: int = 0
    """Those that it calls, at any depth, as `Overrides` numbers them."""
    nearness: int = 0
    """How near it is to a sink. It falls by one with each call on the way, from what `Nearness` gives the sink."""
    logs: Known | None = None
    """What is known whenever it logs, if it may."""
    shows: frozenset[Key] = frozenset()
    """The untrusted data that it prints."""
    in_tool: bool = False
    """It is given an argument of a tool."""
    is_for_tool: bool = False
    """It is given an argument of a tool whose body is being analysed, and not of a call in a reply."""
    stale: Staleness = Staleness.CURRENT
    changed: int = 0
    """When the object whose change made it stale was made."""
    postpone: Callable[[], bool] | None = None
    """Queues it to be brought up to date without its callers, if it can be, and says whether it was."""

    def restart(self) -> None:
        """Forget what it did. Its callers keep it, since it is computed again for all that they have passed."""
        self.start, self.end, self.stale = tick(), 0, Staleness.CURRENT
        self.result, self.events, self.callees = None, [], []

    def expire(self, level: Staleness, born: int) -> None:
        """Make it and its callers stale. One that made the object itself is not: another run would make another."""
        pending = [self]
        while pending:
            each = pending.pop()
            if each.stale < level and not each.start < born < (each.end or born + 1):
                each.stale, each.changed = level, born
                if not (each.postpone and each.postpone()):
                    pending += [edge.caller for edge in each.callers]


@dataclass(eq=False, slots=True)
class Gate:
    """One evaluation of a check on untrusted data."""

    site: ir.Site
    subjects: list[Data]
    context: Known
    """What is known where it is made."""
    is_lookup: bool = False
    time: int = field(default_factory=tick)
    proves: Known = frozenset()
    recorded: bool = False
    """A log call follows a rejection."""
    displayed: bool = False
    """What it rejects is shown on the console."""

    def may_have_failed(self, known: Known) -> bool:
        if Is(self, True) in known:
            return False
        return possible(known.union((each for each in self.context if isinstance(each, Is)), [Is(self, False)]))


class Record(NamedTuple):
    """A fact: something was logged."""

    time: int = 0
    shown: tuple[Key, ...] = ()

    def shows(self, subjects: list[Data]) -> bool:
        return any(each.key[: len(key)] == key for each in subjects for key in self.shown)


class Comparison(NamedTuple):
    """Untrusted data that is compared with a column, or with a row's field."""

    site: ir.Site
    column: str
    value: Value
    where: str
    known: Known


@dataclass(eq=False)
class Observations:
    facts: dict[Any, None] = field(default_factory=dict)
    roots: list[Summary] = field(default_factory=list)
    calls: list[Opaque] = field(default_factory=list)
    """The calls of what the repository does not define, but for logging and plain work on values."""
    lifespans: list[Opaque] = field(default_factory=list)
    """Those that make a server and give it a lifespan."""
    functions: dict[ir.Function, Function] = field(default_factory=dict)
    classes: list[Class] = field(default_factory=list)
    origins: list[Origin] = field(default_factory=list)
    sends: list[Event] = field(default_factory=list)
    """The model calls that are given untrusted data."""
    comparisons: list[Comparison] = field(default_factory=list)
    displayed: dict[Origin, set[Key]] = field(default_factory=lambda: defaultdict(set))
    prompts: dict[Opaque, int] = field(default_factory=dict)
    """When each wait for a person began."""
    reply_checks: dict[Hashable, ReplyCheck] = field(default_factory=dict)
    plans: dict[Value, None] = field(default_factory=dict)
    """Calls and tables with a `depends_on`."""
    plan_lists: dict[Value, None] = field(default_factory=dict)
    """The lists and tables that hold them."""
    described_tables: list[Map] = field(default_factory=list)
    """The tables that were written with a `description` and a function, as a tool's record may be."""
    handed: dict[tuple[ir.Function, Class], Function] = field(default_factory=dict)
    """The methods of self-describing tools that a reply's tool call was given to."""
    tool_code: set[ir.Function] = field(default_factory=set)
    """The functions that have been given a tool's arguments."""
    catalogues: set[ir.Site] = field(default_factory=set)
    """The places that pick from a table where the key, or the table's keys, are decided at run time."""

    def report(self, fact: object) -> None:
        self.facts[fact] = None

    def unresolved(self, at: Span, what: str, *, detail: bool = False) -> None:
        self.report(Unresolved(at, what, detail))
