"""Operations on lists and tables."""

from agentlint.code.engine import containers, heap, selections, truth
from agentlint.code.engine.choices import given_that, merge, one_of
from agentlint.code.engine.operations.registry import Use, operation
from agentlint.code.engine.state import Arguments
from agentlint.code.engine.values import (
    Choice,
    Const,
    Data,
    Function,
    Instance,
    Map,
    Module,
    Opaque,
    Seq,
    Unknown,
    Value,
)
from agentlint.code.engine.views import alternatives, is_none
from agentlint.code.ir import Op
from agentlint.code.taint.data import EACH, KEYS, extend


@operation
def list_(use: Use) -> Value:
    """A new list of the same items, and of those of any other arguments."""
    state, site = use.state, use.site

    def collect(value: Value) -> Value:
        if isinstance(value, (Opaque, Data)):
            return value
        if isinstance(value, Const) and isinstance(value.value, str):
            return Seq(site, [Const(value.site, each) for each in sorted(set(value.value))], exact=False)
        result = containers.copy_of(
            state, value, site, frozen=isinstance(value, Seq) and value.frozen and not value.items
        )
        for each in use.rest.args if use.detail == "joined" else ():
            containers.spread(state, result, each)
        return result

    return state.fork(use.first, collect) if use.arguments.args else Seq(site, [])


@operation
def table(use: Use) -> Value:
    """With a detail, the first argument is a factory. One entry stands for all whose key is not constant."""
    result, sources = Map(use.site, {}), use.rest.args if use.detail else use.arguments.args
    for source in (*sources, containers.keywords(use.state, use.arguments)):
        containers.update(use.state, result, source)
    if use.detail and use.arguments.args and not is_none(use.first):
        result.factory, result.literal = use.first, False
        heap.add_entry(use.state, result, use.unknown, use.state.call(use.first, Arguments(use.site)))
    return result


@operation
def copy(use: Use) -> Value:
    """`detail` is the depth to which lists, tables and records are copied. Any other object stands for its copy."""
    return containers.copied(use.state, use.site, use.first, int(use.detail))


@operation
def append(use: Use) -> Value:
    if isinstance(target := use.first, Seq):
        for item in use.rest.args[-1:] if use.detail else use.rest.args:
            heap.append(use.state, target, item)
        target.exact &= not (use.detail or use.arguments.spread)
    return Const(use.site, None)


@operation
def extend_(use: Use) -> Value:
    for source in use.rest.args:
        if isinstance(use.first, Seq):
            containers.spread(use.state, use.first, source)
    return Const(use.site, None)


@operation
def take(use: Use) -> Value:
    """Remove or reorder items."""
    if isinstance(use.first, Seq):
        use.first.exact = False
    return containers.element(use.state, use.first, use.site)


@operation
def one(use: Use) -> Value:
    """One of the items, or else one of the other arguments."""

    def pick(value: Value) -> Value:
        items, exact = containers.items_of(use.state, value, use.site)
        return one_of(use.site, items if items and exact else [*items, *use.rest.args] or [Const(use.site, None)])

    return use.state.fork(use.first, pick)


@operation
def length(use: Use) -> Value:
    """All that is kept of a length is whether it is zero, and what each case proves."""
    if not use.state.seen or not all(isinstance(each, Seq) for each in alternatives(use.first)):
        return use.unknown
    some, none = truth.split(use.state, use.first)
    sizes = [(Unknown(use.site, truth.POSITIVE), given) for _, given in some]
    return merge(use.site, [*sizes, *((Const(use.site, 0), given) for _, given in none)])


@operation
def contains(use: Use) -> Value | None:
    item = use.arguments.get(1)
    return item and truth.compare(use.state, use.site, Op.IN, item, use.first)


@operation
def enumerate_(use: Use) -> Value:
    items, exact = containers.items_of(use.state, use.first, use.site)
    return Seq(use.site, [Seq(use.site, [use.unknown, each], frozen=True) for each in items], exact=exact)


@operation
def zip_(use: Use) -> Value:
    site = use.site
    columns = [containers.items_of(use.state, each, site) for each in use.arguments.args]
    if all(exact for _, exact in columns):
        return Seq(site, [Seq(site, [*row], frozen=True) for row in zip(*(each for each, _ in columns), strict=False)])
    return Seq(site, [Seq(site, [one_of(site, items) for items, _ in columns], frozen=True)], exact=False)


def _callback(use: Use) -> tuple[Value, Value]:
    """The function and the collection, which come in this order when `detail` is `function first`."""
    last = use.arguments.values[-1] if use.arguments.values else use.first
    return (use.first, last) if use.detail == "function first" else (use.arguments.get(1) or last, use.first)


@operation
def map_(use: Use) -> Value:
    function, values = _callback(use)
    items, exact = containers.items_of(use.state, values, use.site)
    results, start = [], use.state.here()
    for each in items:
        result = use.state.call(function, Arguments(use.site, [each]))
        results.append(
            given_that(result, use.state.known - start[0].known) if start and result.tainted and not exact else result
        )
        use.state.resume(use.state.here() if exact and use.state.alive else start)
    return Seq(use.site, results, exact=exact)


@operation
def filter_(use: Use) -> Value:
    state, (function, values) = use.state, _callback(use)
    names = selections.passed_by(state, function) if isinstance(function, Function) else None
    kept = []
    for item in containers.items_of(state, values, use.site)[0]:
        test = item if isinstance(function, Const) else state.call(function, Arguments(use.site, [item]))
        kept += [
            given_that(selections.named(item, names) if names else item, given)
            for _, given in truth.split(state, test)[0]
        ]
    return Seq(use.site, kept, exact=False)


@operation
def find(use: Use) -> Value:
    return one_of(use.site, [containers.element(use.state, filter_(use) or use.first, use.site), Const(use.site, None)])


@operation
def all_(use: Use) -> Value:
    return truth.quantify(use.state, use.site, (use.rest.args and map_(use)) or use.first, every=True)


@operation
def any_(use: Use) -> Value:
    return truth.quantify(use.state, use.site, (use.rest.args and map_(use)) or use.first, every=False)


@operation
def get(use: Use) -> Value | None:
    """The entry under a key. With the detail `or set`, a missing one becomes the default."""
    owner, key, default = use.first, use.arguments.get(1), use.arguments.get(2, "default") or Const(use.site, None)
    if not key:
        return None
    found = containers.index(use.state, owner, key, use.site, default)
    if use.detail and isinstance(owner, Map) and not (isinstance(key, Const) and key.value in owner.entries):
        containers.put(use.state, owner, key, default)
        owner.literal = False
    return found


@operation
def set_(use: Use) -> Value:
    if isinstance(use.first, Map) and len(use.rest.args) == 2:
        containers.put(use.state, use.first, *use.rest.args)
        use.first.literal = False
    return use.first


@operation
def update(use: Use) -> Value:
    owner = use.first
    changes = owner if isinstance(owner, Map) else Map(use.site, {})
    for source in (*use.rest.args, containers.keywords(use.state, use.arguments)):
        containers.update(use.state, changes, source)
    for key, value in (*changes.entries.items(), *((EACH, value) for _, value in changes.rest)):
        if isinstance(owner, Data):
            owner.origin.stored[(*owner.path, key)] = value
        elif isinstance(owner, Instance) and isinstance(key, str):
            heap.store(use.state, owner, key, value)
    return owner


@operation
def entries(use: Use) -> Value | None:
    """A table's `keys`, its `values` or its `pairs`."""
    state, site, owner = use.state, use.site, use.first
    if isinstance(owner, Data):
        pairs: list[tuple[Value, Value]] = [(extend(owner, KEYS, site), extend(owner, EACH, site))]
    elif isinstance(owner, Map):
        pairs = containers.pairs_of(state, owner, site)
    elif isinstance(owner, Choice):
        return state.fork(owner, lambda each: entries(use._replace(first=each)))
    elif isinstance(owner, Module):
        pairs = [(Const(site, name), state.attribute(owner, name, site)) for name in owner.exported]
    else:
        return None
    items = [
        Seq(site, [*pair], frozen=True) if use.detail == "pairs" else pair[use.detail == "values"] for pair in pairs
    ]
    return Seq(site, items, exact=isinstance(owner, Map) and not owner.rest)
