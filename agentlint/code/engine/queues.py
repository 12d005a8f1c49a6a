"""Queues, and other objects of libraries that give back what was put in them."""

from dataclasses import replace

from agentlint.code import ir
from agentlint.code.engine import heap
from agentlint.code.engine.choices import one_of
from agentlint.code.engine.observations import Trait
from agentlint.code.engine.state import Arguments, State
from agentlint.code.engine.values import Opaque, Value


def take(state: State, queue: Opaque, method: Opaque, arguments: Arguments) -> Value | None:
    """None while nothing has been put in it."""
    if (queue.held and queue.held.tainted) or (arguments.args and not queue.held):
        return queue.held
    heap.read(state, state.queues, queue.site)
    if any("waits" in each for each in state.language.entries(method.name)):
        state.waiting[queue].append(state.calls.copy())
        if queue.held:
            state.note(Trait.TAKES)  # Work that a model adds itself never has to be waited for.
            state.takers.add((queue, state.where))
    return queue.held


def put(state: State, queue: Opaque, value: Value, site: ir.Site) -> None:
    if (queue, state.where) in state.takers and not state.frame.conditional:
        state.note(Trait.REFILLS)
    item = state.guarded(value)
    queue.held = one_of(site, [queue.held, item]) if queue.held else item
    if item.tainted:
        heap.changed(state, state.queues, queue.site, item)
        _wake(state, queue)


def _wake(state: State, queue: Opaque) -> None:
    """A task is run to its end as it starts. One that waits for the queue is run again, for what that now holds."""
    tasks = (next((each for each in calls if each.summary.end), None) for calls in state.waiting.pop(queue, ()))
    for _, function, arguments in {each.summary: each for each in tasks if each}.values():
        with state.root(function.closure):
            state.call(replace(function, bound=()), arguments)
