"""The state of the interpreter on the current path, and how paths split and meet."""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from agentlint.code import ir
from agentlint.code.caches import remembers
from agentlint.code.engine.choices import given_that, merge, picks_in
from agentlint.code.engine.conditions import NOTHING_KNOWN, Is, Known, both, either, possible, shared
from agentlint.code.engine.observations import Observations, Path, Raised, Record, Summary, Trait
from agentlint.code.engine.values import Choice, Class, Const, Function, Map, Module, Namespace, Unknown, Value, tick
from agentlint.code.engine.views import is_none
from agentlint.code.frontend import FrontEnd
from agentlint.knowledge.code import language


class Arguments(NamedTuple):
    site: ir.Site
    """The callee as it is written."""
    args: Sequence[Value] = ()
    kwargs: dict[str, Value] = {}  # noqa: RUF012 - never changed
    spread: bool = False
    """The last of `args` stands for any number of them."""
    node: ir.Call | None = None

    def get(self, position: int, keyword: str = "") -> Value | None:
        return self.args[position] if position < len(self.args) else self.kwargs.get(keyword)

    @property
    def values(self) -> list[Value]:
        return [*self.args, *self.kwargs.values()]


class Call(NamedTuple):
    summary: Summary
    function: Function
    arguments: Arguments
    """As they are matched with its parameters."""


@dataclass(eq=False, slots=True)
class Frame:
    namespace: Namespace
    function: Function | None = None
    stack: tuple[ir.Site, ...] = ()
    entered: Known = NOTHING_KNOWN
    jumps: dict[str, list[Path]] = field(default_factory=lambda: defaultdict(list))
    yields: list[Value] = field(default_factory=list)
    exact: bool = True
    """`yields` has exactly one value for each element."""
    conditional: bool = False
    defining: Class | None = None
    outer: frozenset[str] = frozenset()
    unbound: frozenset[str] = frozenset()
    """The names that were read before anything assigned them."""
    carried: dict[ir.Loop, set[str]] = field(default_factory=dict)
    """The variables that have taken taint from one round of each loop to the next."""


class State(ABC):
    def __init__(self, front: FrontEnd, *, script: bool) -> None:
        self.front, self.script = front, script
        self.language = language(front.language)
        self.observed = Observations()
        self.nowhere = Namespace({}, Module(ir.NOWHERE, ""))
        self.files = Namespace({}, self.nowhere.module)
        """The untrusted data that was last written to each file."""
        self.queues = Namespace({}, self.nowhere.module)
        """Stands for all queues, by where they are made, in `readers`."""
        self.stores: dict[tuple[str, str], Map] = {}
        """What a library keeps for the program, by its name and the file that uses it."""
        self.takers: set[tuple[Value, str]] = set()
        """The queues that are taken from, each with the function that does it."""
        self.calls: list[Call] = []
        """Those that are under way, the outermost first."""
        self.waiting: dict[Value, dict[Summary, list[Call]]] = defaultdict(dict)
        """The calls that have led to each queue while it held no untrusted data."""
        self.woken: set[Value] = set()
        """The queues to which other code than those has then given some."""
        self.frame = Frame(self.nowhere)
        self.summary = Summary()
        """The one being computed. `known` and `seen` start afresh with it."""
        self.known = NOTHING_KNOWN
        self.seen: frozenset[Any] = frozenset()
        """The gates and sends that some path to here went through."""
        self.alive = True
        self.raised: list[Raised] = []
        self.handling: tuple[tuple[str, ...], ...] = ()
        """The exceptions whose handlers are running."""
        self.trying = 0
        self.repeats = 1
        """How many times the loops around this point run their bodies."""
        self.region = 0
        """When the innermost conditional block was entered."""
        self.latest: dict[Trait, int] = {}
        self.changes: set[Hashable] = set()
        """The sorts of value that each field has been given, by where its object is made."""
        self.tainted_since = 0
        """When the oldest object was made that has become tainted in this round of a loop."""
        self.readers: defaultdict[tuple[Hashable, Hashable], set[Summary]] = defaultdict(set)
        """The summaries that depend on each field of each object."""
        self.reassigned: set[str] = set()
        """Variables that functions assign from outside, and as `.name` the fields assigned outside a constructor."""
        self.steps = 0
        self.types: dict[ir.Expr, set[ir.Site | str]] = {}
        """What each annotation that has been read admits."""

    @abstractmethod
    def eval(self, node: ir.Expr) -> Value: ...

    @abstractmethod
    def run(self, body: list[ir.Stmt]) -> None: ...

    @abstractmethod
    def assign(self, target: ir.Expr, value: Value) -> None: ...

    @abstractmethod
    def call(self, callee: Value, arguments: Arguments) -> Value: ...

    @abstractmethod
    def call_method(self, owner: Value, name: str, arguments: Arguments) -> Value: ...

    @abstractmethod
    def operate(self, operation: str, arguments: Arguments) -> Value | None:
        """The result of a built-in operation; None when it does not apply to these arguments."""

    @abstractmethod
    def attribute(self, owner: Value, name: str, site: ir.Site) -> Value: ...

    @abstractmethod
    def imported(self, module: Module, name: str, site: ir.Site) -> Value | None:
        """The value of a name that a module imports."""

    def note(self, trait: Trait) -> None:
        self.latest[trait] = tick()

    def nears(self, nearness: int) -> None:
        self.summary.nearness = max(self.summary.nearness, nearness)

    def happened(self, trait: Trait, since: int) -> bool:
        return self.latest.get(trait, 0) > since

    def report_obeyed_checks(self) -> None:
        """Work goes on here, so a check of a reply that must have passed by now has an effect."""
        checks = self.observed.reply_checks
        for gate in checks.keys() & self.seen if checks and self.alive else ():
            if Is(gate, True) in self.known:
                self.observed.report(checks[gate])

    @property
    def where(self) -> str:
        """The function that is running, or the file."""
        return self.function_name or self.frame.namespace.module.path.rpartition("/")[2]

    @property
    def function_name(self) -> str:
        function = self.frame.function
        if self.language.runs_callbacks:
            return self.frame.namespace.function
        return function.code.written_name if function else ""

    @property
    def context(self) -> Known:
        """What is known here. The summary stands for what its callers know, which is settled after the run."""
        return both(self.known, frozenset([self.summary]))

    @contextmanager
    def summarising(self, summary: Summary, frame: Frame) -> Iterator[None]:
        """Run something apart from the current path."""
        path = self.known, self.seen, self.alive, self.raised, self.handling
        outer = self.summary, self.frame, self.trying, self.repeats, self.latest
        self.known, self.seen, self.alive, self.raised, self.handling = NOTHING_KNOWN, NOTHING_KNOWN, True, [], ()
        # A function that returns into a caller's `try` has not yet shown that a failed check stops anything.
        self.trying = self.trying if frame.function else 0
        self.summary, self.frame, self.repeats, self.latest = summary, frame, 1, {}
        try:
            yield
        finally:
            summary.end, summary.traits, summary.raised = tick(), tuple(self.latest), self.raised
            self.known, self.seen, self.alive, self.raised, self.handling = path
            self.summary, self.frame, self.trying, self.repeats, self.latest = outer

    @contextmanager
    def root(self, namespace: Namespace) -> Iterator[Summary]:
        """Run something that no other code leads to: a module, or an entry point."""
        summary = Summary()
        self.observed.roots.append(summary)
        with self.summarising(summary, Frame(namespace)), self.conditionally():
            yield summary
            self.report_obeyed_checks()

    def eval_in(self, namespace: Namespace, node: ir.Expr) -> Value:
        with self.inside(Frame(namespace, self.frame.function, self.frame.stack)):
            return self.eval(node)

    @contextmanager
    def inside(self, frame: Frame) -> Iterator[None]:
        outer, self.frame = self.frame, frame
        try:
            yield
        finally:
            self.frame = outer

    @contextmanager
    def conditionally(self) -> Iterator[None]:
        outer, self.region = self.region, tick()
        try:
            yield
        finally:
            self.region = outer

    @contextmanager
    def aside(self) -> Iterator[None]:
        """Run something that neither ends the current path nor raises on it."""
        start, raised = self.here(), len(self.raised)
        yield
        del self.raised[raised:]
        self.resume(start)

    def here(self, value: Value | None = None, *, names: bool = False) -> list[Path]:
        """The current path, if there is one."""
        if not self.alive:
            return []
        return [Path(self.known, self.seen, self.frame.namespace.names.copy() if names else None, value)]

    def assume(self, given: Known) -> None:
        if given and not given <= self.known:
            self.known = both(self.known, given - picks_in(given))
            self.alive = self.alive and possible(self.known)

    def resume(self, paths: Sequence[Path], *, excused: bool = False) -> None:
        """Carry on from where these paths meet. `excused` when only an exception can have split them."""
        self.alive = bool(paths)
        if not paths:
            return
        self.known, self.seen = paths[0].known, paths[0].seen
        if len(cases := {path.known for path in paths}) > 1:
            self.known = either(cases)
            if excused or (len(self.frame.stack) > 1 and all(type(each) is Record for each in self.known)):
                self.known = both(self.known, _optional_records(paths, self.known))
        for path in paths:
            if path.seen is not self.seen:
                self.seen = both(self.seen, path.seen)
        if tables := [(path.names, path.known) for path in paths if path.names is not None]:
            self._join_variables(tables)

    def _join_variables(self, tables: list[tuple[dict[str, Value], Known]]) -> None:
        names = self.frame.namespace.names
        names.clear()
        names.update(tables[0][0])
        old = names.get
        others = [table for table, _ in tables if table != names]
        changed = {name: None for table in others for name, each in table.items() if old(name) is not each}
        extras = [(table, _without_records(known - self.known)) for table, known in tables] if changed else []
        for name in changed:
            cases = [(table[name], given) for table, given in extras if name in table]
            first, given = cases[0]
            if len(cases) > 1:
                names[name] = merge(first.site, cases)
            else:  # On the other paths it is not set, so it is not read either.
                names[name] = given_that(first, given) if given and first.tainted else first

    def result(self, site: ir.Site, paths: Sequence[Path]) -> Value:
        """Carry on from where these paths meet, with the value that they bring."""
        self.resume(paths)
        if len(paths) == 1 and paths[0].value:
            return paths[0].value
        return merge(site, [(path.value, shared(path.known - self.known)) for path in paths if path.value])

    def fork(self, value: Value, action: Callable[[Value], Value | None]) -> Value:
        """Do something with each thing that the value may be. The action gives None for one that it cannot be."""
        if type(value) is not Choice:
            return action(value) or Unknown(value.site, "?")
        known, seen, alive, region = self.known, self.seen, self.alive, self.region
        paths, tried = [], False
        for each, given in value.options:
            self.known, self.seen, self.alive, self.region = known, seen, alive, tick()
            self.assume(given)
            self.steps += 1
            if self.alive and (outcome := action(each)):
                tried = True
                paths += self.here(given_that(outcome, picks_in(given)) if given else outcome)
        self.known, self.seen, self.alive, self.region = known, seen, alive, region
        return self.result(value.site, paths) if tried else Unknown(value.site, "?")

    def throw(self, names: tuple[str, ...], given: Known = NOTHING_KNOWN, carried: Value | None = None) -> None:
        """Note that an exception may leave from here. `carried` is the exception, if it holds untrusted data."""
        if self.alive and (not given or possible(both(self.known, given))):
            self.raised.append(Raised(names, Path(both(self.known, given), self.seen, None, carried)))

    def guarded(self, value: Value) -> Value:
        """The value with what is known now, to be put where another path will find it."""
        if type(value) is Const or not (self.seen or value.tainted):
            return value
        self.report_obeyed_checks()
        return given_that(value, self.context if value.tainted else self.known)

    def boolean(self, site: ir.Site, true: list[Known], false: list[Known]) -> Value:
        """A boolean whose two values each carry what they prove."""
        yes, no = Const(site, True), Const(site, False)
        if len(true) == len(false) == 1:
            return Choice(site, ((yes, true[0]), (no, false[0])))
        return merge(site, [(yes, given) for given in true] + [(no, given) for given in false])


@remembers(1 << 10)
def _without_records(known: Known) -> Known:
    """What was logged on the way is a fact about the path, and not about a variable."""
    return shared(frozenset([fact for fact in known if type(fact) is not Record]))


def _optional_records(paths: Sequence[Path], common: Known) -> Known:
    """A log call that is skipped for reasons of its own, such as a full disk, still counts as made."""
    if any(path.value and not is_none(path.value) for path in paths):
        return NOTHING_KNOWN
    extras = [path.known - common for path in paths]
    return NOTHING_KNOWN.union(*(extra for extra in extras if all(type(fact) is Record for fact in extra)))
