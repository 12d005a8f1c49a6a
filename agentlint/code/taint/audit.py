"""What a person gets to see or decide: log records, the console, and answers to prompts."""

from collections.abc import Iterable
from typing import NamedTuple

from agentlint.code import ir
from agentlint.code.engine.choices import data_near, pickers, tainted_leaves
from agentlint.code.engine.conditions import NOTHING_KNOWN, Either, Is, Known, both, either
from agentlint.code.engine.observations import Event, Gate, Key, Observations, Record, Summary, Trait
from agentlint.code.engine.state import State
from agentlint.code.engine.values import Data, Opaque, Value, tick
from agentlint.code.engine.views import is_a

WAITED = "waited"
"""A fact: the program has waited for a person or for outside work."""
_ANY_RECORD: Known = frozenset([Record()])
_LONGEST_REQUEST = 12
"""Data with a longer path than this is derived from a request, and is not one."""


class Answer(NamedTuple):
    """One test of what a person replied to a prompt."""

    prompt: Opaque
    site: ir.Site


def log(state: State, shown: list[Value]) -> None:
    _cover(state, state.known)
    if not state.handling:
        state.known = both(state.known, _record(state, [each.key for each in data_near(*shown)]))


def _record(state: State, shown: list[Key]) -> Known:
    """Nothing, if the path has one already that shows as much and follows the same checks and replies."""
    shown = [key for key in dict.fromkeys(shown) if len(key) <= _LONGEST_REQUEST]
    since = max([state.latest.get(Trait.REPLIES, 0), *(each.time for each in state.seen)])
    records = [fact for fact in state.known if type(fact) is Record and fact.time > since]
    if records and all(any(key in each.shown for each in records) for key in shown):
        return NOTHING_KNOWN
    if shown or state.seen or any(each.tainted for each in state.frame.namespace.names.values()):
        return frozenset([Record(tick(), tuple(shown))])
    return _ANY_RECORD  # Where no untrusted data is at hand, one record is like another.


def _cover(state: State, known: Known) -> None:
    """A record covers the rejections and the sends that can have led here."""
    for each in state.seen:
        if type(each) is Gate and not each.recorded:
            each.recorded = each.may_have_failed(known)
        elif type(each) is Event and not state.handling and NOTHING_KNOWN not in each.later_logs:
            each.later_logs |= {_outcomes(known)}
    if state.summary.logs != NOTHING_KNOWN:
        state.summary.logs = either(filter(lambda each: each is not None, [state.summary.logs, _outcomes(known)]))  # type: ignore[arg-type]


def _outcomes(known: Known) -> Known:
    return frozenset(fact for fact in known if isinstance(fact, (Is, Either)))


def display(state: State, shown: list[Value]) -> None:
    """The console keeps no record, but whoever watches it sees the request, or the agent that it picked."""
    found = (each for value, given, _ in tainted_leaves(*shown) for each in (value, *pickers(given)))
    _show(state, frozenset(each.key for each in found if type(each) is Data))


def _show(state: State, keys: frozenset[Key]) -> None:
    state.summary.shows |= keys
    for key in keys:
        state.observed.displayed[key[0]].add(key)
    for each in state.seen if keys else ():
        if type(each) is Gate and not each.displayed and overlaps(keys, each.subjects):
            each.displayed = each.may_have_failed(state.known)


def overlaps(keys: Iterable[Key], subjects: list[Data]) -> bool:
    """Whether one of the keys is that of a subject, of a whole that holds it, or of something made from it."""
    return any(key[: len(each.key)] == each.key[: len(key)] for key in keys for each in subjects)


def is_displayed(observed: Observations, subjects: list[Data]) -> bool:
    return any(overlaps(observed.displayed.get(each.origin, ()), [each]) for each in subjects)


def replay(state: State, summary: Summary, tainted: Iterable[Value]) -> None:
    """Let what a function logs and shows cover its caller's checks and sends."""
    if summary.logs is not None:
        _cover(state, state.known | summary.logs)
    if summary.shows and (data := data_near(*tainted)):
        origins = {each.origin for each in data}
        _show(state, frozenset(key for key in summary.shows if key[0] in origins and overlaps([key], data)))


def with_records_renewed(state: State, known: Known) -> Known:
    """What holds after a call, with the records that it always makes dated now."""
    records = [fact for fact in known if type(fact) is Record]
    if not records:
        return known
    renewed = NOTHING_KNOWN if state.handling else _record(state, [key for each in records for key in each.shown])
    return both(known.difference(records), renewed)


def wait(state: State, call: Opaque) -> None:
    state.note(Trait.WAITS)
    state.known |= {WAITED}
    if is_a(call, "prompts"):
        state.note(Trait.CREATES)
        state.observed.prompts[call] = tick()


def answered(value: Value, site: ir.Site, outcome: bool) -> Known:
    """What is known when a test of the value has this outcome: nothing, unless a person gave the value."""
    if not is_a(value, "prompts"):
        return NOTHING_KNOWN
    return frozenset(Is(Answer(link, site), outcome) for link in value.chain() if link.entry)


def concerns_a_person(fact: object) -> bool:
    return fact is WAITED or (type(fact) is Is and isinstance(fact.subject, Answer))


def last_asked(observed: Observations, known: Known) -> int:
    """When the latest prompt was made whose answer decides whether a path is taken."""
    answers = (fact.subject for fact in known if type(fact) is Is and isinstance(fact.subject, Answer))
    return max((observed.prompts.get(each.prompt, 0) for each in answers), default=0)
