"""What a general summary has put in the objects that stand for its arguments, and doing the same to a caller's."""

from collections.abc import Callable, Hashable, Iterator
from typing import NamedTuple

from agentlint.code.engine import containers, heap
from agentlint.code.engine.outlines import generalise
from agentlint.code.engine.state import State
from agentlint.code.engine.substitution import Substitution
from agentlint.code.engine.values import Data, Instance, Map, Mutable, Seq, Value, fields_of, parts, tick
from agentlint.code.engine.views import alternatives

_FEW_ITEMS = 6


class Change(NamedTuple):
    added: Value
    """An object of the sort that was changed, with only the new parts."""
    is_held: bool = False
    """It was not the argument itself, but one of its items, or its field of this `name`."""
    name: Hashable = None


class StandIn:
    """A copy of an object, and of the lists, tables and records that it holds, for a summary to change."""

    def __init__(self, sample: Mutable, placeholder: Data | None) -> None:
        self.version, start = sample.version, tick()
        self.value = generalise(sample, placeholder)
        self._births = range(start, tick())
        self._given = {*parts(self.value), *(part for _, each in self._tainted_copies() for part in parts(each))}

    def changes(self) -> list[Change]:
        """Of those to what it holds, only the ones that bring taint."""
        own = _added_to(self.value, lambda part: part not in self._given)
        found = [Change(own)] if own else []
        for name, each in self._tainted_copies():
            if added := _added_to(each, lambda part: part.tainted and part not in self._given):
                found.append(Change(added, True, name))
        return found

    def _tainted_copies(self) -> Iterator[tuple[Hashable, Value]]:
        """Each with the name of the field that holds it. Other objects there are the program's own, or new."""
        value = self.value
        held = [(None, each) for each in value.items] if isinstance(value, Seq) else fields_of(value).items()
        for name, part in held if value.tainted else ():
            for each in alternatives(part) if part.tainted else ():
                if isinstance(each, Mutable) and each.tainted and each.born in self._births:
                    yield name, each


def _added_to(copy: Value, is_new: Callable[[Value], bool]) -> Value | None:
    site = copy.site
    if isinstance(copy, Seq):
        items = [*filter(is_new, copy.items)]
        return Seq(site, items) if items else None
    if isinstance(copy, Map):
        entries = {key: each for key, each in copy.entries.items() if is_new(each)}
        rest = [(key, each) for key, each in copy.rest if is_new(each)]
        return Map(site, entries, copy.keys, rest, literal=False) if entries or rest else None
    assert isinstance(copy, Instance)
    fields = {name: e for name, e in copy.attributes.items() if (e.tainted or name in copy.written) and is_new(e)}
    return Instance(site, copy.cls, fields) if fields else None


def write_back(state: State, change: Change, argument: Value, substitute: Substitution) -> None:
    """Do to a caller's object what the summary did to the one that stood in for it.

    In what that holds, a field that is already tainted stays as it is. A conversation would else grow with each call.
    """
    added, is_held, name = change
    held = [argument] if not is_held else parts(argument) if type(argument) is Seq else [fields_of(argument).get(name)]
    for actual in dict.fromkeys([each for part in held for each in alternatives(part) if type(each) is type(added)]):
        own = fields_of(actual) if is_held else {}
        fields = {key: each for key, each in fields_of(added).items() if not (key in own and own[key].tainted)}
        if isinstance(added, Seq) and isinstance(actual, Seq):
            for item in added.items[-_FEW_ITEMS:] if is_held else added.items:
                heap.append(state, actual, substitute(item))
            actual.exact = False
        elif isinstance(added, Map) and isinstance(actual, Map) and (fields or added.rest):
            whole = added if fields == added.entries else Map(added.site, fields, added.keys, added.rest, literal=False)
            containers.update(state, actual, substitute(whole))
        elif isinstance(added, Instance) and isinstance(actual, Instance) and added.cls is actual.cls:
            for key, value in fields.items():
                heap.store(state, actual, key, substitute(value))
