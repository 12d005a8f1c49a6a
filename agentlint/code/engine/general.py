"""General summaries, each of which serves every call of a function whose arguments can run the same code."""

from collections.abc import Hashable
from dataclasses import dataclass, field, replace
from enum import IntEnum, auto

from agentlint.code import ir
from agentlint.code.engine import containers
from agentlint.code.engine.changes import added_to, write_back
from agentlint.code.engine.choices import data_in, inputs_of, is_service, one_of
from agentlint.code.engine.observations import Staleness, Summary
from agentlint.code.engine.outlines import PLAIN, behaviour, callables, generalise, is_distinct, outline
from agentlint.code.engine.state import Arguments, State
from agentlint.code.engine.substitution import Substitution, Template
from agentlint.code.engine.values import (
    Const,
    Data,
    External,
    Function,
    Instance,
    Mutable,
    Opaque,
    Text,
    Unknown,
    Value,
    fields_of,
    parts,
    tick,
)
from agentlint.code.engine.views import alternatives, elements
from agentlint.code.taint.data import SANITIZERS, Step, extend
from agentlint.knowledge.code import Language

_MAX_SHAPES = 2
_RUNS_FOR_ANY_CHANGE = 2

Code = frozenset[tuple[int, Hashable]]
"""The functions and classes that a call is given, each with the position of its argument."""


class Effort(IntEnum):
    """How readily a summary is computed again. It falls as the function's cost rises."""

    FULL = auto()
    """For any new sort of argument at first, and then as with `LESS`."""
    LESS = auto()
    """For a new shape of untrusted data."""
    LEAST = auto()
    """For a parameter's first taint, its first data of another shape, a record with another field tainted, a new sort
    of receiver, and a library's function or object that can act."""


class Formal:
    """What stands for one argument in a summary that serves many callers. It only grows."""

    def __init__(self, *, may_be_receiver: bool) -> None:
        self._may_be_receiver = may_be_receiver
        self.placeholder: Data | None = None
        """It keeps the origin and trail of the first untrusted data that was passed."""
        self._sanitizers: frozenset[Step] = frozenset()
        self._samples: dict[Hashable, Value] = {}
        self._takes_any_data = False
        self._made: dict[Value, tuple[Value, object]] = {}
        """The stand-in of each object, with the version that it was made from."""
        self.given: set[Value] = set()
        """What its stand-ins held before the summary changed them."""

    def cover(self, value: Value, effort: Effort, code: set[Hashable], language: Language) -> Effort | None:
        """Grow to stand for this value too. If it did grow, give the last effort at which that is worth a run."""
        if type(value) is Const and PLAIN in self._samples:
            return None
        worth = Effort.LEAST if self._sanitizers and value.tainted and self._drop_sanitizers(value) else None
        most_shapes = _MAX_SHAPES if effort is Effort.FULL else 1
        for each in alternatives(value):
            is_data = each.tainted and not (type(each) is Instance or callables(each))
            if is_data and self._takes_any_data:
                continue
            acts = type(each) is External and not (each.inputs or language.is_plain(each.name))
            if (kind := outline(each) if acts else self._kind(each, effort)) in self._samples:
                continue
            if effort is Effort.LEAST and not behaviour(callables(each)) <= code:
                continue
            is_record = type(each) is Instance and not is_service(each)
            gain = Effort.LEAST if acts else Effort.FULL
            if each.tainted:
                gain = Effort.LEAST if is_record else Effort.LESS
            if not self.placeholder and not is_distinct(each) and (found := data_in(*inputs_of(each))):
                self.placeholder = extend(found[-1], Step("parameter", self), found[-1].site)
                self.placeholder.model, gain = found[-1].model, Effort.LEAST
                self._sanitizers = SANITIZERS.intersection(self.placeholder.path)
                self._made.clear()
                self._drop_sanitizers(value)
            if is_data and self.placeholder and sum(sample.tainted for sample in self._samples.values()) >= most_shapes:
                each, self._takes_any_data = Unknown(each.site, "?", inputs=(self.placeholder,)), True
                gain = Effort.LEAST
            elif self._may_be_receiver and type(each) is Instance and each.cls.has_methods and not self._alike(each):
                gain = Effort.LEAST
            if not self._samples or kind != PLAIN or not self._is_open:
                worth = max(worth or gain, gain)
            self._samples[kind] = each
        return worth

    def _drop_sanitizers(self, value: Value) -> bool:
        """Keep on the placeholder's path only those that this data has been through too. Say whether any went."""
        kept = self._sanitizers and self._sanitizers.intersection(*(each.path for each in data_in(value)))
        if not (self.placeholder and (dropped := self._sanitizers - kept)):
            return False
        self.placeholder = replace(self.placeholder, path=tuple(e for e in self.placeholder.path if e not in dropped))
        self._sanitizers = kept
        self._made.clear()
        return True

    def _kind(self, value: Value, effort: Effort) -> Hashable:
        """Equal for the values that one sample stands for."""
        if type(value) is Instance and not is_distinct(value):
            fields = [name for name, each in value.attributes.items() if each.tainted]
            alike = self._alike(value)
            for kind, sample in alike if effort is Effort.LEAST else alike[1:]:
                if all(getattr(sample.attributes.get(name), "tainted", False) for name in fields):
                    return kind
        if effort is Effort.LEAST and not (value.tainted or isinstance(value, (Const, Instance))):
            return type(value).__name__, behaviour(callables(value))
        return outline(value)

    def _alike(self, value: Instance) -> list[tuple[Hashable, Instance]]:
        """The samples that stand for any instance of its class."""
        return [
            (kind, each)
            for kind, each in self._samples.items()
            if type(each) is Instance and each.cls is value.cls and not is_distinct(each)
        ]

    @property
    def _is_open(self) -> bool:
        """Whether a summary for it has already taken both sides of any test of it."""
        return any(isinstance(each, (Opaque, Data)) for each in self._samples.values())

    def stand_in(self, site: ir.Site) -> Value:
        """The placeholder stands for trusted text too. A check of it would otherwise seem to let that pass."""
        made = {each: self._stand_in(each) for each in self._samples.values()}
        covered = (Const, Text) if self.placeholder in made.values() else ()
        return one_of(site, [each for sample, each in made.items() if each.tainted or not isinstance(sample, covered)])

    def _stand_in(self, sample: Value) -> Value:
        """An object's serves every run until the object changes, so that runs do not fill the heap with copies."""
        if not isinstance(sample, Mutable) or is_distinct(sample):
            return generalise(sample, self.placeholder)
        if sample not in self._made or self._made[sample][1] is not sample.version:
            self._made[sample] = generalise(sample, self.placeholder), sample.version
            self.given.update(parts(self._made[sample][0]))
        return self._made[sample][0]

    def changes(self) -> list[Value]:
        """What runs have put in its objects. Only one with methods keeps its taint for the next, as state would."""
        found = {sample: added for sample, (made, _) in self._made.items() if (added := added_to(made, self.given))}
        for sample, added in found.items():
            if added.tainted and not (type(sample) is Instance and sample.cls.has_methods):
                del self._made[sample]
        return list(found.values())


@dataclass(eq=False, slots=True)
class General:
    formals: list[Formal]
    code: Code
    summary: Summary = field(default_factory=lambda: Summary(is_general=True, end=tick()))
    grew: bool = True
    """The formals stand for more than the summary was computed for."""
    made: int = field(default_factory=tick)
    bodies: set[Hashable] = field(init=False)
    """The code, wherever it is given."""
    _effort: Effort = Effort.FULL
    _runs: int = 0
    _changed: list[tuple[int, Value]] = field(default_factory=list)
    """What it put in each of its stand-ins, with the position of its argument."""
    _targets: set[Value] = field(default_factory=set)
    """The callers' objects that have been given that. One that is large is given only once."""
    _template: Template = field(default_factory=Template)

    def __post_init__(self) -> None:
        self.bodies = {each for _, each in self.code}

    def admit(self, code: Code) -> None:
        """Grow to serve calls with this code too."""
        if not code <= self.code:
            self.code |= code
            self.bodies, self.grew = {each for _, each in self.code}, True

    def cover(self, arguments: Arguments, effort: Effort, language: Language) -> None:
        self._effort = effort
        for formal, value in zip(self.formals, arguments.values, strict=True):
            if worth := formal.cover(value, effort, self.bodies, language):
                self.grew |= self._follows_any_change or worth >= max(effort, Effort.LESS)

    @property
    def _follows_any_change(self) -> bool:
        """After a few runs, only new taint is worth another."""
        return self._runs < (_RUNS_FOR_ANY_CHANGE if self._effort is Effort.FULL else 1)

    @property
    def is_outdated(self) -> bool:
        least = Staleness.CHANGED if self._follows_any_change else Staleness.TAINTED
        return self.grew or self.summary.stale >= least

    @property
    def can_wait(self) -> bool:
        """Whether no parameter is newly tainted, and its callers would learn of no new taint in its result."""
        result, known = self.summary.result, self.summary.placeholders
        if not result or any(each.placeholder is not known.get(at) for at, each in enumerate(self.formals)):
            return False
        if self.summary.stale is Staleness.TAINTED and any(isinstance(each, Mutable) for each in alternatives(result)):
            return False
        return result.tainted or all(type(each) is Const for each in alternatives(result))

    def restart(self, state: State, arguments: Arguments) -> Arguments:
        """Begin a new summary, and give the arguments to compute it for."""
        values = [each.stand_in(value.site) for each, value in zip(self.formals, arguments.values, strict=True)]
        made = ((at, each) for at, value in enumerate(values) for each in alternatives(value))
        objects: dict[Value, int] = {
            each: at for at, each in made if isinstance(each, Mutable) and not is_distinct(each)
        }
        fields = {
            formal.placeholder: {
                key for each in elements(value) for key, part in fields_of(each).items() if part.tainted
            }
            for formal, value in zip(self.formals, values, strict=True)
            if formal.placeholder
        }
        self.grew, self._template = False, Template(objects, fields, self._template.depth)
        self._changed, self._targets = [], set()
        self.summary.restart()
        self.summary.placeholders = {at: each.placeholder for at, each in enumerate(self.formals) if each.placeholder}
        held = {part for value in values for each in alternatives(value) for part in parts(each)}
        state.steps += sum(len(alternatives(each)) for each in (*values, *held))
        self._runs, size = self._runs + 1, len(arguments.args)
        return arguments._replace(args=values[:size], kwargs=dict(zip(arguments.kwargs, values[size:], strict=True)))

    def instantiate(self, state: State, arguments: Arguments) -> Substitution:
        """Do to a caller's objects what the summary did to their stand-ins, and give the caller's substitution."""
        values = arguments.values
        substitute = Substitution(self.summary.placeholders, values, self._template)
        for at, changed in self._changed:
            for target in alternatives(values[at]):
                if not (self._template.is_large and target in self._targets):
                    self._targets.add(target)
                    write_back(state, changed, target, substitute, self.formals[at].given)
        return substitute

    def finish(self) -> None:
        """Note what the summary added to its stand-ins."""
        self._changed = [(at, each) for at, formal in enumerate(self.formals) for each in formal.changes()]


def essential(state: State, function: Function, arguments: Arguments, *, as_table: bool) -> Arguments:
    """The arguments, with the collected keywords that hold neither taint nor code as one unknown table.

    With `as_table` the others go into it too, so that their names do not tell calls apart.
    """
    if all(each.kind != "keywords" for each in function.code.parameters[-1:]):
        return arguments
    named = {each.name for each in function.code.parameters if each.kind != "keywords"}
    kept = {key: each for key, each in arguments.kwargs.items() if key in named or each.tainted or callables(each)}
    if len(kept) < len(arguments.kwargs):
        kept.setdefault("**", Unknown(arguments.site, "?"))
    if as_table and (others := {key: kept.pop(key) for key in list(kept) if key not in named}):
        kept["**"] = containers.keywords(state, Arguments(arguments.site, (), others))
    return arguments._replace(kwargs=kept)
