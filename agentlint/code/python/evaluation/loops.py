"""Loops: unrolled over short literal lists, otherwise run once, or twice when model output can go round."""

from collections.abc import Iterator

from agentlint.code.python import ir
from agentlint.code.python.choices import data_in, one_of
from agentlint.code.python.conditions import Is, Known
from agentlint.code.python.evaluation import containers, truth
from agentlint.code.python.evaluation.statements import condition
from agentlint.code.python.machine import Machine, Path
from agentlint.code.python.taint.data import EACH, direct
from agentlint.code.python.taint.shapes import Fits, Inert
from agentlint.code.python.trace import Gate, LoopWatch
from agentlint.code.python.values import Choice, Const, Function, Opaque, Seq, Unknown, Value, alternatives, constant
from agentlint.model.code import LoopEnd, UnboundedLoop

_MAX_UNROLLED = 64
_MAX_REPEATS = 256
_MAX_REPEATS_FOR_A_SECOND_ROUND = 4


def loop(m: Machine, node: ir.Loop) -> None:
    jumps, watch = m.frame.jumps, LoopWatch()
    outer = jumps["break"], jumps["continue"], m.repeats, m.frame.conditional
    jumps["break"], jumps["continue"], m.frame.conditional = [], [], False
    requests, exits, replies = m.trace.requests, len(jumps["return"]), len(m.trace.origins)
    m.trace.loops.append(watch)
    if node.target:
        subject = m.eval(node.subject)
        endless = isinstance(subject, Opaque) and subject.name == "itertools.count()"
        _for_each_option(m, node, subject)
    else:
        endless = True
        _while(m, node)
    m.trace.loops.pop()
    breaks = jumps["break"]
    if endless and m.trace.requests > requests and not watch.waits:
        polls = watch.sleeps and not watch.feeds_back and (bool(watch.earlier) or len(m.trace.origins) == replies)
        _note_bound(m, node, leaves=bool(breaks) or len(jumps["return"]) > exits, polls=polls)
    jumps["break"], jumps["continue"], m.repeats, m.frame.conditional = outer
    m.run(node.orelse)
    if breaks:
        m.resume(breaks + m.here(names=True))


def _for_each_option(m: Machine, node: ir.Loop, subject: Value) -> None:
    if not isinstance(subject, Choice) or not any(given for _, given in subject.options) or len(subject.options) > 2:
        _for(m, node, subject)
        return
    start, ends = m.here(names=True), []
    m.repeats *= 2
    for each, given in subject.options:
        m.resume(start)
        m.assume(given)
        if m.alive:
            _for(m, node, each)
            ends += m.here(names=True)
    m.resume(ends if subject.options else start)


def _for(m: Machine, node: ir.Loop, subject: Value) -> None:
    items, exact = containers.items_of(m, subject, node.subject.site)
    if len(items) > _MAX_UNROLLED or (len(items) > 1 and len(items) * m.repeats > _MAX_REPEATS):
        items, exact = [one_of(node.site, items)], False
    elif not items and not (isinstance(subject, Seq) and subject.kind == "tuple"):
        items, exact = [Unknown(node.site, "?[*]")], False
    m.frame.exact &= exact
    m.repeats *= max(len(items), 1)
    if exact:
        for item in items:
            _round(m, node, item)
        return
    _widen(m, node)
    origins = len(m.trace.origins)
    for item in items:
        _optional_round(m, node, item)
    streams = any(not each.path for each in direct(subject))
    if len(items) == 1 and (streams or len(m.trace.origins) > origins) and m.repeats <= _MAX_REPEATS_FOR_A_SECOND_ROUND:
        m.repeats *= 2
        for item in containers.items_of(m, subject, node.subject.site, EACH._replace(detail=2))[0][:1] or items:
            _optional_round(m, node, item)


def _round(m: Machine, node: ir.Loop, item: Value | None) -> None:
    if not m.alive:
        return
    if node.target and item:
        m.assign(node.target, item)
    m.run(node.body)
    m.note_obeyed()
    if continues := m.frame.jumps["continue"]:
        m.frame.jumps["continue"] = []
        m.resume(continues + m.here(names=True))


def _optional_round(m: Machine, node: ir.Loop, item: Value) -> None:
    """What every round proves of its element holds afterwards for all of them."""
    start, origins = m.here(names=True), len(m.trace.origins)
    with m.conditionally():
        _round(m, node, item)
    keys = [each.key for each in data_in(item)] if m.seen else []
    proved = _about(m.known, keys) if not m.frame.jumps["break"] else frozenset()
    ends = m.here(names=True)
    if start and (len(m.trace.origins) > origins or any(len(key) <= 2 for key in keys)):
        ends = [path._replace(seen=start[0].seen) for path in ends]
    m.resume(start + ends)
    m.known |= proved


def _about(known: Known, keys: list[tuple[object, ...]]) -> Known:
    def concerns(fact: object) -> bool:
        if isinstance(fact, Is) and isinstance(fact.subject, Gate):
            return any(each.key[: len(key)] == key for each in fact.subject.subjects for key in keys)
        return isinstance(fact, Fits | Inert) and any(fact.key[: len(key)] == key for key in keys)

    return frozenset(filter(concerns, known))


def _while(m: Machine, node: ir.Loop) -> None:
    _widen(m, node)
    origins, seen = len(m.trace.origins), m.seen
    exits: list[Path] = []
    for _ in range(2):
        true, false = condition(m, node.subject)
        exits += false
        m.resume(true)
        with m.conditionally():
            _round(m, node, None)
        if len(m.trace.origins) == origins or m.repeats > _MAX_REPEATS_FOR_A_SECOND_ROUND or not m.alive:
            break
        m.repeats *= 2
        m.seen, m.trace.loops[-1].earlier = seen, m.trace.origins[origins:]
    if not isinstance(node.subject, ir.Literal) and m.alive:
        last = m.here(names=True)
        exits += condition(m, node.subject)[1] or ([] if exits else last)
    m.resume(exits)


def _widen(m: Machine, node: ir.Loop) -> None:
    """A constant that the body assigns may be anything from the second round on."""
    names = m.frame.namespace.names
    for name in node.assigned:
        value = names.get(name)
        if value and all(isinstance(each, Const) for each in alternatives(value)) and constant(value) != "":
            names[name] = one_of(value.site, [value, Unknown(value.site, f"?{name}")])


def _note_bound(m: Machine, node: ir.Loop, *, leaves: bool, polls: bool) -> None:
    tests = [node.subject, *_exit_tests(node.body)]
    if any(_counts(test, node.assigned) for test in tests):
        return
    if (
        isinstance(node.subject, ir.Name)
        and len(tests) == 1
        and node.subject.name not in node.assigned
        and not data_in(m.eval(node.subject))
    ):
        return  # A list of work that the model does not add to.
    forever = isinstance(node.subject, ir.Literal) or node.target
    end = LoopEnd.NEVER if forever and not leaves and len(tests) == 1 else LoopEnd.MODEL
    if polls and end is LoopEnd.NEVER:
        return  # A service that sleeps between jobs, each of which starts afresh.
    fix = "Count the rounds and stop at a limit: `for _ in range(MAX_TURNS)`."
    m.trace.report(UnboundedLoop(node.site.span, f"The loop in `{m.where}`", end, fix))


def note_recursion(m: Machine, function: Function) -> None:
    """The function makes a model work, and calls itself with what the model says."""
    tests = [each.test for each in function.code.body if isinstance(each, ir.If)] + [*_exit_tests(function.code.body)]
    tests += [each.value for each in function.code.body if isinstance(each, ir.Jump) and each.value]
    if not any(_counts(test, frozenset(each.name for each in function.code.parameters)) for test in tests):
        fix = "Pass a depth along, and stop at a limit."
        m.trace.report(UnboundedLoop(function.at, f"The recursion of `{function.name}`", LoopEnd.MODEL, fix))


def _exit_tests(body: list[ir.Stmt]) -> Iterator[ir.Expr]:
    for each in body:
        if isinstance(each, ir.If):
            if any(isinstance(inner, ir.Jump) and inner.kind != "continue" for inner in each.body + each.orelse):
                yield each.test
            yield from _exit_tests(each.body + each.orelse)
        elif isinstance(each, ir.Try):
            yield from _exit_tests([*each.body, *each.orelse, *each.final])
        elif isinstance(each, ir.With):
            yield from _exit_tests(each.body)


def _counts(test: ir.Expr, assigned: frozenset[str]) -> bool:
    """Whether the test compares a counter, a clock or a budget with a limit."""
    if isinstance(test, ir.Name):
        return f"+{test.name}" in assigned
    if not isinstance(test, ir.Operation):
        return False
    if test.operator in truth.ORDERINGS:
        return not all(
            isinstance(each, ir.Literal) or (isinstance(each, ir.Name) and each.name not in assigned)
            for each in test.operands
        )
    return any(_counts(each, assigned) for each in test.operands)
