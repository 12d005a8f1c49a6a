"""Operations on objects, functions and tasks. Work that is scheduled runs at once."""

from dataclasses import replace

from agentlint.code import ir
from agentlint.code.engine import classes, containers
from agentlint.code.engine.choices import data_in
from agentlint.code.engine.library import reach
from agentlint.code.engine.operations.collections import map_
from agentlint.code.engine.operations.registry import Use, operation
from agentlint.code.engine.state import Arguments, State
from agentlint.code.engine.values import External, Function, Instance, Map, Opaque, Seq, Value
from agentlint.code.engine.views import alternatives, constant, is_a
from agentlint.code.taint.data import EXIT
from agentlint.model.code import FragileGather


@operation
def same(use: Use) -> Value:
    return use.first


@operation
def last(use: Use) -> Value:
    return use.arguments.values[-1] if use.arguments.values else use.unknown


@operation
def measure(use: Use) -> Value:
    """A result that holds none of the arguments' text."""
    return use.unknown


@operation
def exit_(use: Use) -> Value:
    use.state.throw(EXIT)
    use.state.alive = False
    return use.unknown


@operation
def fields(use: Use) -> Value:
    """An object's fields as a table."""
    return containers.new_map(use.site, use.first.attributes.items()) if isinstance(use.first, Instance) else use.first


@operation
def copy_record(use: Use) -> Value | None:
    owner, changes = use.first, use.arguments.kwargs
    if not (isinstance(owner, Instance) and classes.is_record(owner.cls)):
        return None
    update = changes.get("update")
    return Instance(use.site, owner.cls, owner.attributes | (update.entries if isinstance(update, Map) else changes))


@operation
def partial(use: Use) -> Value | None:
    """With the detail `receiver`, the first argument after the function is only its receiver."""
    function = use.first
    if not isinstance(function, Function):
        return None
    given = use.rest.args[bool(use.detail) :]
    return replace(function, bound=(*function.bound, *given), preset=function.preset | use.arguments.kwargs)


@operation
def call(use: Use) -> Value | None:
    """Call the first function among the arguments with those that follow it.

    If none is the program's, a detail says which argument is called: `anything` for the first, or `third`.
    """
    args = use.arguments.args
    at = next((n for n, each in enumerate(args[:3]) if any(isinstance(e, Function) for e in alternatives(each))), None)
    if at is None and not use.detail:
        return None
    at = min(2, len(args) - 1) if at is None and use.detail == "third" else at
    return use.state.call(args[at or 0], Arguments(use.site, args[(at or 0) + 1 :], use.arguments.kwargs))


@operation
def call_target(use: Use) -> Value | None:
    """A thread, a timer or a job, which is taken to start. Calling its target leaves it an object of the library."""
    kwargs, values = use.arguments.kwargs, use.arguments.values
    named = [*filter(None, map(kwargs.get, ("target", "function", "func")))]
    target = next(iter(named or [each for each in use.arguments.args if isinstance(each, Function)]), None)
    given = kwargs.get("args") or next((each for each in use.arguments.args if isinstance(each, Seq)), None)
    if target and any(each.tainted for each in values):
        args = containers.items_of(use.state, given, use.site)[0] if given else []
        more = kwargs.get("kwargs")
        start = use.state.here()
        use.state.call(target, Arguments(use.site, args, more.entries if isinstance(more, Map) else {}))
        use.state.resume(start)
    return None


@operation
def call_with_handle(use: Use) -> Value | None:
    """Call a function with a handle like the receiver, such as a transaction, and with the other arguments.

    A detail names the kind of handle.
    """
    if not isinstance(function := use.arguments.get(1), Function):
        return None
    handle = use.first
    if use.detail and isinstance(handle, Opaque):
        handle = reach(handle, f".{use.detail}", use.site)
    return use.state.call(function, Arguments(use.site, [handle, *use.arguments.args[2:]], use.arguments.kwargs))


@operation
def call_partial(use: Use) -> Value | None:
    """Call what a partial application of a library's function stands for."""
    if not (isinstance(made := use.first, Opaque) and made.args):
        return None
    given = Arguments(made.args[0].site, [*made.args[1:], *use.rest.args], made.kwargs | use.arguments.kwargs)
    return use.state.call(made.args[0], given)


@operation
def method(use: Use) -> Value:
    """Call the method that `detail` names on the first argument."""
    return use.state.call_method(use.first, use.detail, use.rest)


@operation
def wrap(use: Use) -> Value | None:
    """A wrapper that takes on a function's name and parameters, as if by the decorator that is called here.

    A detail names that decorator, for a call whose arguments are the wrapper and the function.
    """
    decorator, wrapper = use.first, use.rest.get(0)
    if use.detail:
        decorator, wrapper = External(use.site, use.detail, args=tuple(use.arguments.values[1:2])), use.first
    function = next(iter(decorator.args), None) if isinstance(decorator, Opaque) else None
    is_new = isinstance(function, Function) and function.declared is not wrapper
    if is_new and isinstance(wrapper, Function) and wrapper.declared is wrapper:
        wrapper.decorators += (decorator,)
    return wrapper


@operation
def then(use: Use) -> Value | None:
    """Give the first argument to the function that follows it."""
    function = use.arguments.get(1)
    return function and use.state.call(function, Arguments(use.site, [use.first]))


@operation
def task(use: Use) -> Value | None:
    """What an event loop, a task group or an exit stack is handed."""
    if (given := use.arguments.get(1)) and is_a(use.first, "task_groups"):
        _report_fragile(use.state, use.first.site, given)
    return given


@operation
def pool_map(use: Use) -> Value | None:
    if len(use.rest.args) < 2 or not isinstance(function := use.rest.args[0], Function):
        return None
    results = map_(use._replace(arguments=use.rest, first=function, detail="function first")) or use.unknown
    _report_fragile(use.state, use.site, results)
    return results


@operation
def gather(use: Use) -> Value:
    """The results of several tasks: the arguments, or with the detail `list` the items of the first."""
    arguments = use.arguments
    results = use.first if use.detail else Seq(use.site, list(arguments.args), exact=not arguments.spread)
    tolerant = "return_exceptions" in arguments.kwargs and constant(arguments.kwargs["return_exceptions"]) is not False
    if not tolerant and isinstance(results, Seq) and (len(results.items) > 1 or not results.exact):
        _report_fragile(use.state, use.site, results)
    return results


def _report_fragile(state: State, site: ir.Site, results: Value) -> None:
    """Report results of model calls that do not catch their own failures."""
    if any(each.origin.call and not each.origin.caught for each in data_in(results)):
        state.observed.report(FragileGather(site.span, state.where))
