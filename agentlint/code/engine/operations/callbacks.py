"""Operations that call back, and others that a language with promises and streams needs."""

from agentlint.code import ir
from agentlint.code.engine import containers, heap, truth
from agentlint.code.engine.choices import one_of
from agentlint.code.engine.operations.collections import list_, map_
from agentlint.code.engine.operations.registry import Use, operation
from agentlint.code.engine.state import Arguments, Frame
from agentlint.code.engine.values import Const, Map, Namespace, Opaque, Seq, Value
from agentlint.code.engine.views import alternatives, any_given, constant, elements, text
from agentlint.code.taint import sources
from agentlint.code.taint.data import concatenate


@operation
def for_each(use: Use) -> Value | None:
    """Call a function with each item, or with each value of a table and its key."""
    state, site, outer = use.state, use.site, use.state.frame
    key, value, items, function = (ir.Name(site, each) for each in ("key", "value", "items", "function"))
    target, given = (ir.List(site, [key, value]), [value, key]) if isinstance(use.first, Map) else (value, [value])
    names = {items.name: use.first, function.name: use.arguments.get(1) or use.unknown}
    namespace = Namespace(names, outer.namespace.module, outer.namespace, outer.namespace.function)
    with state.inside(Frame(namespace, outer.function, outer.stack, state.known)):
        state.run([ir.Loop(site, target, items, [ir.Assign([], ir.Call(site, function, [*given]))])])
    return Const(site, None)


def _flattened(use: Use, values: list[Value], *, exact: bool = True) -> Seq:
    """A list of the values, in which a list stands for its items."""
    result = Seq(use.site, [], exact=exact)
    for value in values:
        if any(isinstance(each, Seq) for each in alternatives(value)):
            containers.spread(use.state, result, value)
        else:
            heap.append(use.state, result, value)
            result.exact &= not isinstance(value, Opaque)
    return result


@operation
def concat(use: Use) -> Value:
    return _flattened(use, list(use.arguments.args))


@operation
def flatten(use: Use) -> Value:
    items, exact = containers.items_of(use.state, use.first, use.site)
    return _flattened(use, items, exact=exact)


@operation
def flat_map(use: Use) -> Value | None:
    return flatten(use._replace(first=map_(use) or use.unknown))


@operation
def list_from(use: Use) -> Value | None:
    """A list of the items, which a second argument converts."""
    return map_(use) if use.rest.args else list_(use)


@operation
def reduce(use: Use) -> Value | None:
    """The collection comes first, or with the detail `function first` second."""
    state, other = use.state, use.arguments.get(1) or use.unknown
    function, values = (use.first, other) if use.detail else (other, use.first)
    items, exact = containers.items_of(state, values, use.site)
    total = use.arguments.get(2) or one_of(use.site, items)
    for item in items:
        start = state.here()
        result = state.call(function, Arguments(use.site, [total, item]))
        total = result if exact else one_of(use.site, [total, result])
        state.resume(start)
    return total


@operation
def settle(use: Use) -> Value:
    """The outcomes of several tasks, any of which may have failed."""
    items, exact = containers.items_of(use.state, use.first, use.site)
    fields = [("status", use.unknown), ("reason", use.unknown)]
    return Seq(use.site, [containers.new_map(use.site, [*fields, ("value", each)]) for each in items], exact=exact)


@operation
def listen(use: Use) -> Value:
    """Give a listener what a stream holds. One that waits for its end runs now, unless a module is still loading."""
    state, listener = use.state, use.arguments.get(2)
    if (
        listener
        and text(use.arguments.get(1)) != "error"
        and (state.frame.stack or text(use.arguments.get(1)) != "end")
    ):
        start = state.here()
        with state.conditionally():
            state.call(listener, Arguments(use.site, [use.first]))
        state.resume(start)
    return use.first


@operation
def read_input(use: Use) -> Value | None:
    """Reading a file, which is a script's input if it is descriptor 0."""
    is_input = constant(use.first) in (0, "/dev/stdin") or use.first.site.text.endswith("stdin.fd")
    return sources.event(use.state, use.site) if use.state.script and is_input else None


@operation
def throw(use: Use) -> Value:
    use.state.throw(())
    use.state.alive = False
    return use.unknown


@operation
def require(use: Use) -> Value:
    """An assertion that is always made."""
    true, false = truth.split(use.state, use.first)
    use.state.throw((), any_given(false))
    use.state.assume(any_given(true))
    return Const(use.site, None)


@operation
def concatenate_(use: Use) -> Value:
    """The arguments, or the items of a list, as one text."""
    return concatenate(use.site, [each for value in use.arguments.args for each in _pieces(value)] or [use.unknown])


def _pieces(value: Value) -> list[Value]:
    return list(elements(value)) if isinstance(alternatives(value)[0], Seq) else [value]


@operation
def template(use: Use) -> Value:
    """A template's tag that only joins its texts and values."""
    if not isinstance(use.first, Seq):
        return use.first
    values = [*use.rest.args, Const(use.site, "")]
    return concatenate(use.site, [part for pair in zip(use.first.items, values, strict=False) for part in pair])
