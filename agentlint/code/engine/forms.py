"""The form of a call's arguments: what decides how a sink takes them, and what a general summary would lose."""

from collections.abc import Hashable, Iterator

from agentlint.code.engine.choices import is_service, pickers
from agentlint.code.engine.values import Choice, Const, Data, Instance, Map, Opaque, Seq, Text, Value, parts
from agentlint.code.engine.views import alternatives, options
from agentlint.code.taint.data import SANITIZERS, direct, is_argument, is_untraceable

_DEPTH = 3
_MAX_PARTS = 16
_MAX_OPTIONS = 3


class Form:
    """`key` is made of the program's places and constants, so a function has only so many forms."""

    def __init__(self, values: list[Value]) -> None:
        self.has_constants = self.has_data = False
        self.places_data = False
        """Untrusted data stands in a text or a list that the code writes out."""
        self.picks = frozenset(each.site for value in values for each in _pickers(value) if not is_untraceable(each))
        """The places of the untrusted data that picked an argument, or a field of one."""
        self.key = self.picks, *[self._of(each, _DEPTH) for each in values]

    def _of(self, value: Value, depth: int) -> Hashable:
        if type(value) is Const:
            self.has_constants = True
            return (value.value,)
        if type(value) is Data and not is_untraceable(value):
            self.has_data = True
            self.places_data |= depth < _DEPTH
            return value.origin if value.origin.tool else is_argument(value), SANITIZERS.intersection(value.path)
        if type(value) is Choice and len(value.options) <= _MAX_OPTIONS:
            return frozenset([self._of(each, depth) for each, _ in value.options])
        if depth and isinstance(value, (Text, Seq)) and len(inner := parts(value)) <= _MAX_PARTS:
            return value.site, *[self._of(each, depth - 1) for each in inner]
        return ...


def _pickers(value: Value) -> Iterator[Data]:
    """What was looked up for a text that also holds the data itself is content, and is left out."""
    if not value.tainted:
        return
    is_record = isinstance(value, (Map, Instance)) and not is_service(value) and len(parts(value)) <= _MAX_PARTS
    for part in parts(value) if is_record else [value]:
        if part.tainted and not direct(part):
            held = (each for found in alternatives(part) if isinstance(found, Opaque) for each in found.inputs)
            yield from (data for each in (part, *held) for _, given in options(each) for data in pickers(given))
