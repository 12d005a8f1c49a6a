"""What a general summary has put in the objects that stand for its arguments, and doing the same to a caller's."""

from agentlint.code.engine import containers, heap
from agentlint.code.engine.outlines import is_distinct
from agentlint.code.engine.state import State
from agentlint.code.engine.substitution import Substitution
from agentlint.code.engine.values import Instance, Map, Seq, Value
from agentlint.code.engine.views import alternatives

_FEW_ITEMS = 6


def added_to(stand_in: Value, given: set[Value]) -> Value | None:
    """An object of the same sort, with only the parts that are not among those that the summary was `given`."""
    site = stand_in.site
    if type(stand_in) is Seq and stand_in.written:
        return Seq(site, [each for each in stand_in.items if each not in given])
    if type(stand_in) is Map:
        entries = {
            key: each
            for key, each in stand_in.entries.items()
            if each not in given or (type(each) is Seq and _was_filled(each))
        }
        rest = [(key, each) for key, each in stand_in.rest if each not in given]
        return Map(site, entries, stand_in.keys, rest, literal=False) if entries or rest else None
    if type(stand_in) is Instance and not is_distinct(stand_in):
        fields = {
            name: value
            for name, value in stand_in.attributes.items()
            if name in stand_in.written or (value.tainted and (value not in given or _was_filled(value)))
        }
        return Instance(site, stand_in.cls, fields) if fields else None
    return None


def _was_filled(value: Value) -> bool:
    return any(isinstance(each, (Seq, Map)) and each.written and each.tainted for each in alternatives(value))


def write_back(state: State, added: Value, actual: Value, substitute: Substitution, given: set[Value]) -> None:
    """Do to a caller's object what the summary did to the one that stood in for it."""

    def fills(part: Value, own: Value | None) -> bool:
        """Add to the caller's own list, which it may hold under another name too, if the summary added to that."""
        if not (type(part) is Seq and type(own) is Seq and part in given):
            return False
        items = sorted(part.items, key=lambda each: each.tainted)[-_FEW_ITEMS:]
        write_back(state, Seq(part.site, items), own, substitute, given)
        return True

    if type(added) is Seq and type(actual) is Seq:
        for item in added.items:
            heap.append(state, actual, substitute(item))
        actual.exact = False
    elif type(added) is Map and type(actual) is Map:
        others = {key: each for key, each in added.entries.items() if not fills(each, actual.entries.get(key))}
        added = added if others == added.entries else Map(added.site, others, added.keys, added.rest, literal=False)
        containers.update(state, actual, substitute(added))
    elif type(added) is Instance and type(actual) is Instance and added.cls is actual.cls:
        for name, value in added.attributes.items():
            if not fills(value, actual.attributes.get(name)):
                heap.store(state, actual, name, substitute(value))
