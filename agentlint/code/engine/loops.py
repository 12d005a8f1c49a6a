"""Loops: unrolled over short literal lists, and otherwise repeated until no more taint goes round."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator

from agentlint.code import ir
from agentlint.code.caches import remembers
from agentlint.code.engine import containers
from agentlint.code.engine.choices import data_in, data_near, one_of
from agentlint.code.engine.conditions import Is, Known
from agentlint.code.engine.observations import Gate, Key, Path, Trait
from agentlint.code.engine.state import State
from agentlint.code.engine.statements import condition
from agentlint.code.engine.values import (
    Class,
    Const,
    External,
    Function,
    Instance,
    Map,
    Seq,
    Unknown,
    Value,
    tick,
)
from agentlint.code.engine.views import alternatives, constant, is_a, options
from agentlint.code.ir import Op
from agentlint.code.taint.data import EACH, Step, direct
from agentlint.code.taint.shapes import Fits, Tested, simplest
from agentlint.knowledge.code import builds_agents
from agentlint.model.code import LoopEnd, LoopKind, UnboundedLoop

_UNROLLED_WHEN_WIDENED, _UNROLLED, _UNROLLED_FOR_NAMED = 24, 200, 2000
"""How many statements a loop may be unrolled to."""
_FEW_REPEATS = 4
"""Inside loops that run their bodies more often than this, a loop gets no round that taint does not call for."""


def loop(state: State, node: ir.Loop) -> None:
    frame, jumps, since = state.frame, state.frame.jumps, tick()
    outer = jumps["break"], jumps["continue"], state.repeats, frame.conditional
    jumps["break"], jumps["continue"], frame.conditional = [], [], False
    exits, slept, sends = len(jumps["return"]), state.latest.pop(Trait.SLEEPS, 0), len(state.observed.sends)
    if node.target:
        endless = is_a(subject := state.eval(node.subject), "endless_iterators")
        first_round = _for_each_option(state, node, subject)
    else:
        endless, first_round = True, _while(state, node)
    breaks, sleeps = jumps["break"], state.latest.pop(Trait.SLEEPS, 0)
    if slept:
        state.latest[Trait.SLEEPS] = slept
    if endless and state.happened(Trait.REQUESTS, since) and not _waits(state, since):
        later = [each for each in state.observed.sends[sends:] if each.time > first_round]
        feeds_back = any(
            since < data.origin.time < first_round for each in later for data in data_in(*each.call.values)
        )
        polls = bool(sleeps) and not feeds_back
        _report_loop(state, node, leaves=bool(breaks) or len(jumps["return"]) > exits, polls=polls)
    jumps["break"], jumps["continue"], state.repeats, frame.conditional = outer
    state.run(node.orelse)
    if breaks:
        state.resume(breaks + state.here(names=True))


def _waits(state: State, since: int) -> bool:
    is_worker = state.happened(Trait.TAKES, since) and not state.happened(Trait.REFILLS, since)
    return is_worker or state.happened(Trait.WAITS, since)


def _for_each_option(state: State, node: ir.Loop, subject: Value) -> int:
    cases = options(subject)
    if len(cases) > 2 or not any(given for _, given in cases) or state.repeats > _FEW_REPEATS:
        return _for(state, node, subject)
    start, ends = state.here(names=True), []
    state.repeats *= 2
    for each, given in cases:
        state.resume(start)
        state.assume(given)
        if state.alive:
            _for(state, node, each)
            ends += state.here(names=True)
    state.resume(ends)
    return tick()


def _for(state: State, node: ir.Loop, subject: Value) -> int:
    items, exact = _rounds(state, node, subject, EACH)
    state.frame.exact &= exact
    state.repeats *= max(len(items), 1)
    if exact:
        for item in items:
            _round(state, node, item)
        return tick()

    def one_pass(number: int) -> None:
        is_new = number and direct(subject)  # A later item of untrusted data is other data than the first.
        for item in _rounds(state, node, subject, EACH._replace(detail=number))[0] if is_new else items:
            _optional_round(state, node, item)

    return _repeat(state, node, one_pass, streams=any(not each.path for each in direct(subject)))


def _rounds(state: State, node: ir.Loop, subject: Value, step: Step) -> tuple[list[Value], bool]:
    """What the loop's variable holds in each round, and whether that is one round for each element."""
    items, exact = containers.items_of(state, subject, node.subject.site, step)
    if len(items) > 1 and not _unrolls(state, node, items, exact=exact):
        return [one_of(node.site, items)], False
    if not items and not (type(subject) is Seq and subject.frozen):
        return [Unknown(node.site, "?[*]")], False
    return items, exact


def _unrolls(state: State, node: ir.Loop, items: list[Value], *, exact: bool) -> bool:
    """Whether each item gets a round of its own. Otherwise one round takes them all at once."""
    is_named = any(map(_is_named, items))
    limit = (
        _UNROLLED_WHEN_WIDENED if state.summary.is_general else _UNROLLED_FOR_NAMED if is_named and exact else _UNROLLED
    )
    return (exact or is_named) and len(items) * state.repeats * sum(1 for _ in ir.statements(node.body)) <= limit


def _is_named(item: Value) -> bool:
    """Whether it may be one of a list's tools or agents, which a round of its own keeps apart."""
    return not item.tainted and any(
        isinstance(each, (Function, Class, Instance, Map)) or (type(each) is External and builds_agents(each.name))
        for each in alternatives(item)
    )


def _repeat(state: State, node: ir.Loop, one_round: Callable[[int], None], *, streams: bool = False) -> int:
    """Run rounds to a fixed point, and give the time at which the first ended.

    The first is followed by another if it brought new untrusted data, and a later one if taint spread.
    """
    names, assigned = state.frame.namespace.names, _assigned(node)
    for name in assigned & names.keys():
        value = names[name]
        if all(type(each) is Const for each in alternatives(value)):
            names[name] = (
                one_of(value.site, [value, Unknown(value.site, f"?{name}")]) if constant(value) != "" else value
            )
    before = {name: names[name] for name in _carried(node) if name in names}
    # A deep loop does not learn again which of its variables carry taint, or the rounds would multiply.
    tainted = state.frame.carried[node] = (
        state.frame.carried.get(node, set()) if state.repeats > _FEW_REPEATS else set()
    )
    number, first_round, start = 0, 0, tick()
    while state.alive:
        outer, since = state.tainted_since, tick()
        state.tainted_since = since
        one_round(number)
        spread, state.tainted_since = state.tainted_since < start, min(outer, state.tainted_since)
        first_round = first_round or tick()
        carried = before.keys() | (_carried(node) & state.frame.unbound)
        fresh = {
            name
            for name in carried - tainted
            if name in names and names[name] is not before.get(name) and names[name].tainted
        }
        tainted |= fresh
        replies = not (number or state.summary.is_general) and (streams or state.happened(Trait.REPLIES, since))
        if not (fresh or spread or (replies and state.repeats <= _FEW_REPEATS)):
            break
        number += 1
        state.repeats *= 2
    return first_round


def _round(state: State, node: ir.Loop, item: Value | None) -> None:
    if not state.alive:
        return
    if node.target and item:
        state.assign(node.target, item)
    state.run(node.body)
    state.report_obeyed_checks()
    if continues := state.frame.jumps["continue"]:
        state.frame.jumps["continue"] = []
        state.resume(continues + state.here(names=True))


def _optional_round(state: State, node: ir.Loop, item: Value) -> None:
    """What every round proves of its element holds afterwards for all of them."""
    start, since = state.here(names=True), tick()
    with state.conditionally():
        _round(state, node, item)
    keys = [each.key for each in data_near(item)] if state.seen or state.summary.in_tool else []
    proved = _about(state.known, keys) if keys and not state.frame.jumps["break"] else frozenset()
    ends = state.here(names=True)
    if start and (state.happened(Trait.REPLIES, since) or any(len(key) <= 2 for key in keys)):
        ends = [path._replace(seen=start[0].seen) for path in ends]
    state.resume(start + ends)
    state.known = simplest(state.known | proved)


def _about(known: Known, keys: list[Key]) -> Known:
    wanted, sizes = set(keys), set(map(len, keys))

    def concerns(fact: object) -> bool:
        if type(fact) is Is and type(fact.subject) is Gate:
            return any(each.key[:size] in wanted for each in fact.subject.subjects for size in sizes)
        return isinstance(fact, (Fits, Tested)) and any(fact.key[:size] in wanted for size in sizes)

    return frozenset(filter(concerns, known))


def _while(state: State, node: ir.Loop) -> int:
    exits: list[Path] = []
    seen = state.seen

    def one_round(_: int) -> None:
        state.seen = seen
        true, false = condition(state, node.subject)
        exits.extend(false)
        state.resume(true)
        with state.conditionally():
            _round(state, node, None)

    first_round = _repeat(state, node, one_round)
    if type(node.subject) is not ir.Literal and state.alive:
        last = state.here(names=True)
        exits += condition(state, node.subject)[1] or ([] if exits else last)
    state.resume(exits)
    return first_round


@remembers(1 << 10)
def _assigned(node: ir.Loop) -> set[str]:
    targets = [
        target
        for each in ir.statements(node.body)
        for target in (each.targets if type(each) is ir.Assign else [getattr(each, "target", None)])
    ]
    for each in targets:
        targets += each.items if type(each) is ir.List else []
    return {each.name for each in targets if type(each) is ir.Name}


@remembers(1 << 10)
def _carried(node: ir.Loop) -> set[str]:
    """The variables whose value from one round the next may read: all but those that are set before any mention."""
    text, carried = node.site.source.text, set(_assigned(node))
    settings: defaultdict[str, list[tuple[ir.Stmt, ir.Name, ir.Expr]]] = defaultdict(list)
    for each in ir.statements(node.body):
        match each:
            case (
                ir.Assign([ir.Name() as target], ir.Expr() as value)
                | ir.Loop(target=ir.Name() as target, subject=value)
            ):
                settings[target.name].append((each, target, value))
    for name, ((first, target, value), *others) in settings.items():
        around = text[node.site.start : target.site.start] + " " + value.site.text
        if (
            (not others or first in node.body)
            and target.site.text == name
            and not re.search(rf"\b{re.escape(name)}\b", around)
        ):
            carried.discard(name)
    return carried


def _report_loop(state: State, node: ir.Loop, *, leaves: bool, polls: bool) -> None:
    tests, assigned = [node.subject, *_exit_tests(node.body)], _assigned(node)
    if any(_counts(test, assigned, _counters(node.body)) for test in tests):
        return
    is_list = type(node.subject) is ir.Name and len(tests) == 1 and node.subject.name not in assigned
    if is_list and not data_in(state.eval(node.subject)):
        return  # A list of work that the model does not add to.
    forever = type(node.subject) is ir.Literal or node.target
    end = LoopEnd.NEVER if forever and not leaves and len(tests) == 1 else LoopEnd.MODEL
    if not (polls and end is LoopEnd.NEVER):  # A service that sleeps between jobs starts each afresh.
        state.observed.report(UnboundedLoop(node.site.span, LoopKind.LOOP, (state.where,), end))


def report_recursion(state: State, function: Function) -> None:
    """The function makes a model work, and calls itself with what the model says."""
    body = function.code.body or []
    tests = [*(each.test for each in body if type(each) is ir.If), *_exit_tests(body)]
    tests += [each.value for each in body if type(each) is ir.Jump and each.value]
    if not any(_counts(test, {each.name for each in function.code.parameters}, set()) for test in tests):
        state.observed.report(UnboundedLoop(function.at, LoopKind.RECURSION, (function.name,), LoopEnd.MODEL))


def _exit_tests(body: list[ir.Stmt]) -> Iterator[ir.Expr]:
    for each in body:
        if type(each) is ir.If:
            if any(type(inner) is ir.Jump and inner.kind != "continue" for inner in each.body + each.orelse):
                yield each.test
            yield from _exit_tests(each.body + each.orelse)
        elif type(each) is ir.Try:
            yield from _exit_tests([*each.body, *each.orelse, *each.final])
        elif type(each) is ir.With:
            yield from _exit_tests(each.body)


def _counters(body: list[ir.Stmt]) -> set[str]:
    """The variables that go up or down by a number."""
    found = set()
    for each in ir.statements(body):
        match each:
            case ir.Assign([ir.Name(name=name)], ir.Operation(operands=[ir.Name(name=same), ir.Literal(value=int())])):
                found |= {name} & {same}
    return found


def _counts(test: ir.Expr, assigned: set[str], counters: set[str]) -> bool:
    """Whether the test compares a counter, a clock or a budget with a limit."""
    if type(test) is ir.Name:
        return test.name in counters
    if type(test) is not ir.Operation:
        return False
    if test.operator in (Op.LESS, Op.LESS_OR_EQUAL):
        steady = (
            type(each) is ir.Literal or (type(each) is ir.Name and each.name not in assigned) for each in test.operands
        )
        return not all(steady)
    return any(_counts(each, assigned, counters) for each in test.operands)
