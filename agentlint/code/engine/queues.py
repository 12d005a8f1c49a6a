"""Queues, and other objects of libraries that give back what was put in them."""

from dataclasses import replace

from agentlint.code import ir
from agentlint.code.engine import heap
from agentlint.code.engine.choices import one_of
from agentlint.code.engine.observations import Trait
from agentlint.code.engine.state import Arguments, State
from agentlint.code.engine.values import Const, Opaque, Unknown, Value
from agentlint.code.engine.views import alternatives


def take(state: State, queue: Opaque, method: Opaque, arguments: Arguments) -> Value | None:
    """None while nothing has been put in it."""
    held = queue.held
    is_open = not (held and held.tainted) and bool(held or not arguments.args)
    if is_open:
        heap.read(state, state.queues, queue.site)
    if (is_open or queue in state.woken) and any("waits" in each for each in state.language.entries(method.name)):
        state.waiting[queue][state.summary] = state.calls.copy()
        if held:
            state.note(Trait.TAKES)  # Work that a model adds itself never has to be waited for.
            state.takers.add((queue, state.where))
    # What has been put in so far need not be all that it can give.
    others = [Unknown(method.site, "?")] if Const in map(type, alternatives(held)) else []
    return held and one_of(held.site, [held, *others, *alternatives(queue.kwargs.get("default"))])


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
    waiting = {} if queue in state.woken else state.waiting.pop(queue, {})
    tasks = (next((each for each in calls if each.summary.end), None) for calls in waiting.values())
    for _, function, arguments in {each.summary: each for each in tasks if each}.values():
        state.woken.add(queue)
        with state.root(function.closure):
            state.call(replace(function, bound=()), arguments)
