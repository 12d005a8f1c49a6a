"""General summaries, each of which serves every call of a function whose arguments can run the same code."""

from collections.abc import Hashable
from dataclasses import dataclass, field
from enum import IntEnum, auto

from agentlint.code import ir
from agentlint.code.engine import containers, heap
from agentlint.code.engine.choices import data_in, inputs_of, one_of
from agentlint.code.engine.conditions import Known
from agentlint.code.engine.observations import Staleness, Summary
from agentlint.code.engine.outlines import PLAIN, callables, generalise, is_distinct, outline
from agentlint.code.engine.state import Arguments, State
from agentlint.code.engine.substitution import Substitution
from agentlint.code.engine.values import (
    Class,
    Data,
    Function,
    Instance,
    Map,
    Mutable,
    Opaque,
    Seq,
    Unknown,
    Value,
    parts,
    tick,
)
from agentlint.code.engine.views import alternatives
from agentlint.code.taint.data import Step, extend

_MAX_SHAPES = 2
_SUBSTITUTED_DEPTH = 3
_RUNS_FOR_ANY_CHANGE = 2


class Effort(IntEnum):
    """How readily a summary is computed again. It falls as the function's cost rises."""

    FULL = auto()
    LESS = auto()
    LEAST = auto()
    NONE = auto()
    """The whole program has cost too much. Only a parameter's first taint counts."""


class Formal:
    """What stands for one argument in a summary that serves many callers. It only grows."""

    def __init__(self) -> None:
        self.placeholder: Data | None = None
        """It keeps the origin and trail of the first untrusted data that was passed."""
        self._samples: dict[Hashable, Value] = {}
        self._takes_any_data = False
        self._fields: list[tuple[Class, frozenset[str]]] = []

    def cover(self, value: Value, most_shapes: int) -> bool:
        """Grow to stand for this value too, and say whether that took any growing."""
        grew = False
        for each in alternatives(value):
            kind = outline(each)
            is_data = each.tainted and not (isinstance(each, Instance) or callables(each))
            if isinstance(each, Instance) and self._has_several(each.cls):
                kind = each.cls, frozenset(name for name, field in each.attributes.items() if field.tainted)
                if any(k[0] is each.cls and kind[1] <= k[1] for k in self._fields):
                    continue
                self._fields.append(kind)
            if kind in self._samples or (is_data and self._takes_any_data):
                continue
            if not self.placeholder and not is_distinct(each) and (found := data_in(*inputs_of(each))):
                self.placeholder = extend(found[-1], Step("parameter", self), found[-1].site)
                self.placeholder.model = found[-1].model
            if is_data and self.placeholder and sum(sample.tainted for sample in self._samples.values()) >= most_shapes:
                each, self._takes_any_data = Unknown(each.site, "?", inputs=(self.placeholder,)), True
            grew |= not self._samples or kind != PLAIN or not self._is_open
            self._samples[kind] = each
        return grew

    @property
    def taint(self) -> tuple[bool, bool]:
        """Whether it stands for some untrusted data, and whether for data of any shape."""
        return self.placeholder is not None, self._takes_any_data

    def _has_several(self, cls: Class) -> bool:
        return sum(isinstance(each, Instance) and each.cls is cls for each in self._samples.values()) > 1

    @property
    def _is_open(self) -> bool:
        """Whether a summary for it has already taken both sides of any test of it."""
        return any(isinstance(each, Opaque | Data) for each in self._samples.values())

    def stand_in(self, site: ir.Site) -> Value:
        return one_of(site, (generalise(each, self.placeholder) for each in self._samples.values()))


@dataclass(slots=True)
class General:
    formals: list[Formal]
    summary: Summary = field(default_factory=lambda: Summary(end=tick()))
    grew: bool = True
    """The formals stand for more than the summary was computed for."""
    _effort: Effort = Effort.FULL
    _runs: int = 0
    _stand_ins: list[Value] = field(default_factory=list)
    _given: set[Value] = field(default_factory=set)
    """What the stand-ins held before the summary changed them."""
    _affected: dict[Value | Known, bool] = field(default_factory=dict)

    def cover(self, arguments: Arguments, effort: Effort) -> None:
        self._effort = effort
        for formal, value in zip(self.formals, arguments.values, strict=True):
            had_taint, took_any = formal.taint
            if formal.cover(value, _MAX_SHAPES if effort is Effort.FULL else 1):
                has_taint, takes_any = formal.taint
                self.grew |= (
                    self._follows_any_change
                    or has_taint > had_taint
                    or (effort <= Effort.LEAST and takes_any > took_any)
                    or (effort <= Effort.LESS and value.tainted)
                )

    @property
    def _follows_any_change(self) -> bool:
        """After a few runs, only new taint is worth another."""
        return self._runs < (_RUNS_FOR_ANY_CHANGE if self._effort is Effort.FULL else 1)

    @property
    def is_outdated(self) -> bool:
        least = Staleness.CHANGED if self._follows_any_change else Staleness.TAINTED
        return self.grew or (self.summary.stale >= least and self._effort is not Effort.NONE)

    def restart(self, state: State, arguments: Arguments) -> Arguments:
        """Begin a new summary, and give the arguments to compute it for."""
        values = [each.stand_in(value.site) for each, value in zip(self.formals, arguments.values, strict=True)]
        self.summary, self.grew, self._stand_ins, self._affected = Summary(is_general=True), False, values, {}
        self._given = {part for value in values for each in alternatives(value) for part in parts(each)}
        state.steps += sum(len(alternatives(each)) for each in (*values, *self._given))
        self._runs, size = self._runs + 1, len(arguments.args)
        return arguments._replace(args=values[:size], kwargs=dict(zip(arguments.kwargs, values[size:], strict=True)))

    def instantiate(self, state: State, arguments: Arguments) -> Substitution:
        """Do to a caller's objects what the summary did to their stand-ins, and give the caller's substitution."""
        given = list(zip(self.formals, self._stand_ins, arguments.values, strict=True))
        pairs = [(each.placeholder, value) for each, _, value in given if each.placeholder]
        substitute = Substitution(pairs, self._affected, 1 if self._effort is Effort.NONE else _SUBSTITUTED_DEPTH)
        for _, stand_in, value in given if self._effort is not Effort.NONE else ():
            for changed in filter(_is_written, alternatives(stand_in)):
                for target in alternatives(value):
                    _write_back(state, changed, self._given, target, substitute)
        return substitute


def essential(state: State, function: Function, arguments: Arguments, *, as_table: bool) -> Arguments:
    """The arguments, with the collected keywords that hold neither taint nor code as one unknown table.

    With `as_table` the others go into it too, so that their names do not tell calls apart.
    """
    named = {each.name for each in function.code.parameters if each.kind != "keywords"}
    kept = {key: each for key, each in arguments.kwargs.items() if key in named or each.tainted or callables(each)}
    if len(kept) < len(arguments.kwargs):
        kept.setdefault("**", Unknown(arguments.site, "?"))
    if as_table and (others := {key: kept.pop(key) for key in list(kept) if key not in named}):
        kept["**"] = containers.keywords(state, Arguments(arguments.site, (), others))
    return arguments._replace(kwargs=kept)


def _is_written(stand_in: Value) -> bool:
    if isinstance(stand_in, Instance):
        return not is_distinct(stand_in) and bool(_written_fields(stand_in))
    return isinstance(stand_in, Mutable) and bool(
        stand_in.written or (isinstance(stand_in, Map) and stand_in.rest and stand_in.rest[-1][0])
    )


def _written_fields(stand_in: Instance) -> list[str]:
    return [
        name
        for name, value in stand_in.attributes.items()
        if name in stand_in.written
        or (value.tainted and any(isinstance(e, Seq | Map) and e.written and e.tainted for e in alternatives(value)))
    ]


def _write_back(state: State, stand_in: Value, given: set[Value], actual: Value, substitute: Substitution) -> None:
    """Do to a caller's object what the summary did to the one that stood in for it."""
    if isinstance(stand_in, Seq) and isinstance(actual, Seq):
        for item in stand_in.items:
            if item not in given:
                heap.append(state, actual, substitute(item))
        actual.exact = False
    elif isinstance(stand_in, Map) and isinstance(actual, Map):
        entries = {key: each for key, each in stand_in.entries.items() if each not in given}
        rest = [(key, each) for key, each in stand_in.rest if each not in given]
        containers.update(state, actual, substitute(Map(stand_in.site, entries, stand_in.keys, rest, literal=False)))
    elif isinstance(stand_in, Instance) and isinstance(actual, Instance) and stand_in.cls is actual.cls:
        for name in _written_fields(stand_in):
            heap.store(state, actual, name, substitute(stand_in.attributes[name]))
