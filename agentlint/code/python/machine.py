"""The state of the abstract interpreter, and how paths split and meet."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import count
from typing import Any, NamedTuple

from agentlint.code.python import ir
from agentlint.code.python.choices import Picked, merge, newest
from agentlint.code.python.conditions import NOTHING_KNOWN, Is, Known, either, possible, weight
from agentlint.code.python.trace import Record, Trace
from agentlint.code.python.values import (
    Branch,
    Choice,
    Class,
    Const,
    Function,
    Module,
    Namespace,
    Option,
    Unknown,
    Value,
)
from agentlint.code.python.work import Exhausted, meter
from agentlint.model.facts import Reason, Unreadable
from agentlint.syntax.source import Span

_BASE_BUDGET = 1_000_000
_PARTLY = Reason("code.partly-analysed")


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


class Arguments(NamedTuple):
    site: ir.Site
    """The callee as it is written."""
    args: Sequence[Value] = ()
    kwargs: dict[str, Value] = {}  # noqa: RUF012 - never changed
    spread: bool = False
    """The last of `args` stands for any number of them."""
    unawaited: bool = False
    """The result is tested or dropped as it is, so a coroutine would never run."""

    def get(self, position: int, keyword: str = "") -> Value | None:
        return self.args[position] if position < len(self.args) else self.kwargs.get(keyword)

    @property
    def values(self) -> list[Value]:
        return [*self.args, *self.kwargs.values()]


@dataclass(eq=False, slots=True)
class Frame:
    namespace: Namespace
    function: Function | None = None
    stack: tuple[ir.Site, ...] = ()
    entered: Known = NOTHING_KNOWN
    jumps: dict[str, list[Path]] = field(default_factory=lambda: {"return": [], "break": [], "continue": []})
    yields: list[Value] = field(default_factory=list)
    exact: bool = True
    """`yields` has exactly one value for each element."""
    conditional: bool = False
    defining: Class | None = None
    outer: set[str] = field(default_factory=set)
    annotations: dict[str, ir.Expr] = field(default_factory=dict)


class Machine(ABC):
    def __init__(self) -> None:
        self.trace = Trace()
        self.nowhere = Namespace({}, Module(ir.Site(lambda *_: Span(""), 0, 0), ""))
        self.frame = Frame(self.nowhere)
        self.known = NOTHING_KNOWN
        self.seen: frozenset[Hashable] = frozenset()
        """The gates and sends that some path to here went through."""
        self.alive = True
        self.raised: list[Raised] = []
        self.escaped = False
        """An exception could leave the last entry point."""
        self.handling: list[tuple[str, ...]] = []
        """The exceptions whose handlers are running."""
        self.shelter = 0
        self.branch: Branch = ()
        self.repeats = 1
        """How many times the loops around this point run their bodies."""
        self.spent = 0
        self.budget = _BASE_BUDGET
        """The work allowed in all. It grows with the code that is loaded."""
        self.trying = 0
        self.fallible = 0
        """Counts operations that may raise something that is not modelled."""
        self.reassigned: set[str] = set()
        self._branches = count()

    @abstractmethod
    def eval(self, node: ir.Expr) -> Value: ...

    @abstractmethod
    def run(self, body: list[ir.Stmt]) -> None: ...

    @abstractmethod
    def call(self, callee: Value, arguments: Arguments) -> Value: ...

    @abstractmethod
    def attribute(self, owner: Value, name: str, site: ir.Site) -> Value: ...

    @abstractmethod
    def assign(self, target: ir.Expr, value: Value) -> None: ...

    @abstractmethod
    def starred(self, module: Module, name: str, site: ir.Site) -> Value | None: ...

    def call_method(self, owner: Value, name: str, *args: Value) -> Value:
        return self.call(self.attribute(owner, name, owner.site), Arguments(owner.site, args))

    @contextmanager
    def afresh(self, namespace: Namespace) -> Iterator[None]:
        """Run something that does not follow from the current path: a module, or an entry point."""
        outer = self.known, self.seen, self.alive, self.raised, self.handling, self.shelter, self.repeats, meter.steps
        self.known, self.seen, self.alive, self.raised, self.handling = NOTHING_KNOWN, frozenset(), True, [], []
        self.shelter, self.repeats, meter.steps = 0, 1, 0
        asked, self.trace.asked = self.trace.asked, False
        trying, self.trying, loops, self.trace.loops = self.trying, 0, self.trace.loops, []
        try:
            with self.inside(Frame(namespace)), self.conditionally():
                yield
            self.note_obeyed()
        finally:
            self.spent += meter.steps
            self.escaped, self.trace.asked, self.trying, self.trace.loops = bool(self.raised), asked, trying, loops
            self.known, self.seen, self.alive, self.raised = outer[:4]
            self.handling, self.shelter, self.repeats, meter.steps = outer[4:]

    @contextmanager
    def contained(self, site: ir.Site, *, whole_file: bool = False) -> Iterator[None]:
        """Code that the analysis cannot finish is reported, and costs no other code its findings."""
        outer, meter.cut_short = meter.cut_short, False
        try:
            yield
            if meter.cut_short:
                self.trace.unresolved(site.span, "a value in this code, which is too large to search to its end")
        except (Exhausted, RecursionError):
            if whole_file:
                self.trace.report(Unreadable(site.span, "this code is too involved to follow to its end", _PARTLY))
            else:
                self.trace.unresolved(site.span, "the rest of this function, which is past the limits of the analysis")
        except Exception as error:
            self.trace.report(Unreadable(site.span, f"agentlint failed on this code with {error!r}", _PARTLY))
        finally:
            meter.cut_short = outer

    def note_obeyed(self) -> None:
        """Work goes on here, so a check of a reply that must have passed by now has an effect."""
        for gate in self.trace.reply_checks.keys() & self.seen if self.trace.reply_checks and self.alive else ():
            if Is(gate, True) in self.known:
                self.trace.report(self.trace.reply_checks[gate])

    @property
    def where(self) -> str:
        """The function that is running, or the file."""
        function = self.frame.function
        return function.name if function else self.frame.namespace.module.path.rpartition("/")[2]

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
        outer = self.branch
        self.branch = (*outer, next(self._branches))
        try:
            yield
        finally:
            self.branch = outer

    def here(self, value: Value | None = None, *, names: bool = False) -> list[Path]:
        """The current path, if there is one."""
        variables = dict(self.frame.namespace.names) if names and self.alive else None
        return [Path(self.known, self.seen, variables, value)] if self.alive else []

    def assume(self, given: Known) -> None:
        if given:
            self.known |= {fact for fact in given if not isinstance(fact, Picked)}
            meter.steps += weight(self.known) // 8
            self.alive = self.alive and possible(self.known)

    def resume(self, paths: Sequence[Path], *, excused: bool = False) -> None:
        """Carry on from where these paths meet. `excused` when only an exception can have split them."""
        self.alive = bool(paths)
        if not paths:
            return
        self.known = either(path.known for path in paths)
        if len(paths) > 1 and self.trace.origins and (excused or self._only_logs()):
            self.known |= _optional_records(paths, self.known)
        self.seen = paths[0].seen.union(*(path.seen for path in paths[1:])) if paths[1:] else paths[0].seen
        tables = [(path.names, path.known - self.known) for path in paths if path.names is not None]
        if not tables:
            return
        names = self.frame.namespace.names
        names.clear()
        names.update(tables[0][0])
        changed = dict.fromkeys(
            name for table, _ in tables[1:] for name, value in table.items() if names.get(name) is not value
        )
        for name in changed:
            cases = [Option(table[name], given) for table, given in tables if name in table]
            names[name] = merge(cases[0].value.site, cases)

    def _only_logs(self) -> bool:
        """Whether the running function has done nothing with model output but record it."""
        return len(self.frame.stack) > 1 and all(isinstance(fact, Record) for fact in self.known - self.frame.entered)

    def result(self, site: ir.Site, paths: Sequence[Path]) -> Value:
        """Carry on from where these paths meet, with the value that they bring."""
        self.resume(paths)
        return merge(site, [Option(path.value, path.known - self.known) for path in paths if path.value])

    def fork(self, value: Value, action: Callable[[Value], Value | None]) -> Value:
        """Do something with each thing that the value may be. The action gives None for one that it cannot be."""
        if not isinstance(value, Choice):
            return action(value) or Unknown(value.site, "?")
        start, paths, tried = self.here(), [], False
        for each, given in value.options:
            self.resume(start)
            self.assume(given)
            if not self.alive:
                continue
            meter.steps += 1
            with self.conditionally():
                outcome = action(each)
            if outcome:
                tried = True
                picks = frozenset(fact for fact in given if isinstance(fact, Picked))
                paths += self.here(merge(outcome.site, [Option(outcome, picks)]) if picks else outcome)
        if not tried:
            self.resume(start)
            return Unknown(value.site, "?")
        return self.result(value.site, paths)

    def throw(self, names: tuple[str, ...], given: Known = NOTHING_KNOWN) -> None:
        """Note that an exception may leave from here."""
        if self.alive and possible(self.known | given):
            self.raised.append(Raised(names, Path(self.known | given, self.seen)))

    def guarded(self, value: Value) -> Value:
        """The value with what is known now, to be put where another path will find it."""
        if not self.known or isinstance(value, Const):
            return value
        self.note_obeyed()
        return merge(value.site, [Option(value, self.known)])

    def store(self, slots: dict[Any, Value], written: dict[Any, Branch], key: Any, value: Value) -> None:
        """Objects are shared by all paths, so a write replaces an earlier one only if it cannot be skipped."""
        earlier = written.get(key, ())
        if key in slots and earlier[: len(self.branch)] != self.branch:
            slots[key] = newest(merge(value.site, [Option(slots[key]), Option(self.guarded(value))]))
        else:
            slots[key], written[key] = value, self.branch

    def boolean(self, site: ir.Site, true: Iterable[Known], false: Iterable[Known]) -> Value:
        cases = [Option(Const(site, True), given) for given in true]
        return merge(site, cases + [Option(Const(site, False), given) for given in false])


def _optional_records(paths: Sequence[Path], common: Known) -> Known:
    """A log call that is skipped for reasons of its own, such as a full disk, still counts as made."""
    if any(path.value and not (isinstance(path.value, Const) and path.value.value is None) for path in paths):
        return NOTHING_KNOWN
    extras = [path.known - common for path in paths]
    return NOTHING_KNOWN.union(*(extra for extra in extras if all(isinstance(fact, Record) for fact in extra)))
