"""Running statements."""

from agentlint.code import ir
from agentlint.code.engine import classes, containers, expressions, heap, members, truth
from agentlint.code.engine.choices import one_of
from agentlint.code.engine.observations import Path, Raised, Trait
from agentlint.code.engine.state import Arguments, State
from agentlint.code.engine.values import Class, Const, Data, Function, Instance, Map, Opaque, Seq, Unknown, Value, tick
from agentlint.code.engine.views import alternatives, any_given, elements, is_a, last_name
from agentlint.code.taint.data import ERROR, EXIT
from agentlint.knowledge.code import vocabulary

_EVERYTHING = "*"


def assignment(state: State, node: ir.Assign) -> None:
    if node.annotation and state.frame.defining and type(target := node.targets[0]) is ir.Name:
        state.frame.defining.annotations[target.name] = node.annotation
    if node.value:
        value = state.eval(node.value)
        for each in node.targets:
            assign(state, each, value)


def assign(state: State, target: ir.Expr, value: Value) -> None:
    if isinstance(target, (ir.Name, ir.Member)):
        made = value.base if type(value) is Instance else value.origin.call if type(value) is Data else value
        if isinstance(made, Opaque) and not made.variable:
            made.variable = ir.written_name(target.name)
    match target:
        case ir.Name():
            _set_name(state, target.name, value)
        case ir.Member():
            members.set_attribute(state, state.eval(target.owner), target.name, value)
        case ir.Index():
            key = state.eval(target.key)
            _set_items(state, state.eval(target.owner), key, value)
        case ir.Operation(operator=ir.Op.SLICE, operands=[whole, *_]):
            _set_slice(state, state.eval(whole), value)
        case ir.List(items=items) if any(map(expressions.spread_operand, items)):
            some = containers.element(state, value, target.site)
            for each in items:
                assign(state, *((rest, value) if (rest := expressions.spread_operand(each)) else (each, some)))
        case ir.List(items=items):
            for each, part in zip(items, containers.unpack(state, value, len(items), target.site), strict=True):
                assign(state, each, part)
        case ir.Table():
            for written, each in target.entries:
                name = written.value if type(written) is ir.Literal else None
                assign(state, each, state.attribute(value, str(name), each.site) if name is not None else value)


def _set_name(state: State, name: str, value: Value) -> None:
    namespace, is_new = state.frame.namespace, True
    if name in state.frame.outer:
        while namespace.parent and (namespace is state.frame.namespace or name not in namespace.names):
            namespace = namespace.parent
        heap.escape(value)
    old = namespace.names.get(name)
    if old and namespace is not state.frame.namespace:
        value, is_new = heap.joined(state, old, state.guarded(value))
    namespace.names[name] = value
    if old and is_new and (namespace, name) in state.readers:
        heap.changed(state, namespace, name, value)


def _set_items(state: State, owners: Value, key: Value, value: Value) -> None:
    own = [each for each in alternatives(owners) if type(each) is Instance and each.cls.find(ir.SET_ITEM)]
    if own:
        arguments = Arguments(key.site, (key, value))
        state.fork(owners, lambda each: state.call_method(each, ir.SET_ITEM, arguments) if each in own else each)
    for each in alternatives(owners):
        _set_item(state, each, key, value)


def _set_item(state: State, owner: Value, key: Value, value: Value) -> None:
    if type(owner) is Map:
        containers.put(state, owner, key, value)
        owner.literal = False
    elif type(owner) is Seq:
        heap.append(state, owner, value)
        owner.exact = False
    elif type(owner) is Data and type(key) is Const:
        owner.origin.stored[(*owner.path, key.value)] = value
    elif isinstance(owner, Opaque):
        if type(key) is Const:
            owner.assign(f"[{key.value!r}]", value)
        if value.tainted or type(key) is not Const:
            state.call_method(owner, ir.SET_ITEM, Arguments(key.site, (key, value)))


def _set_slice(state: State, owner: Value, items: Value) -> None:
    for each in alternatives(owner):
        if type(each) is Seq:
            each.exact = False
            containers.spread(state, each, items)


def define(state: State, node: ir.Define) -> None:
    decorators, code = tuple(state.eval(each) for each in node.decorators), node.definition
    made = (
        expressions.function(state, code)
        if isinstance(code, ir.Function)
        else classes.define_class(state, code, decorators)
    )
    made.decorators = decorators
    value: Value = made
    for written, decorator in zip(reversed(node.decorators), reversed(decorators), strict=True):
        if is_a(decorator, "transparent_decorators"):
            continue
        alive, raised = state.alive, len(state.raised)
        result = state.call(decorator, Arguments(written.site, [value]))
        state.alive, state.raised[raised:] = alive, []
        if isinstance(result, Opaque):
            result.wraps, result.variable = made if isinstance(value, Opaque) else value, code.name
        if type(made) is Function and (type(result) is Function or not state.frame.defining):
            value = result if isinstance(result, (Function, Opaque, Instance)) else value
    _set_name(state, code.name, value)


def condition(state: State, test: ir.Expr) -> tuple[list[Path], list[Path]]:
    """The path on which the test holds and the one on which it fails, each if there is one."""
    sides = truth.split(state, state.eval(test))
    known, alive, paths = state.known, state.alive, []
    for outcome, cases in zip((True, False), sides, strict=True):
        state.known, state.alive = known, alive and bool(cases)
        state.assume(any_given(cases))
        paths.append(found := state.here(names=True))
        if found and found[0].names:
            truth.narrow(state, found[0].names, test, outcome)
    return paths[0], paths[1]


def branch(state: State, node: ir.If) -> None:
    frame, region = state.frame, state.region
    true, false = condition(state, node.test)
    before, ends, splits = frame.conditional, [], bool(true and false)
    tested = {name: frame.namespace.names[name] for name in truth.tested_names(node.test, frame.namespace.names)}
    frame.exact &= not splits
    frame.conditional |= splits
    for start, body in ((true, node.body), (false, node.orelse)):
        end = start
        if start and body:
            state.resume(start)
            state.region = tick() if splits else region
            state.run(body)
            end = state.here(names=True)
        ends += end
        if tested:
            old, new = (start[0].names, end[0].names) if end else (None, None)
            tested = {name: each for name, each in tested.items() if old and new and old[name] is new[name]}
    for path in ends:
        (path.names or {}).update(tested)  # Neither side assigns these, so they are what they were before the test.
    state.region, frame.conditional = region, before or (len(ends) == 1 and splits)
    state.resume(ends)


def jump(state: State, node: ir.Jump) -> None:
    value = state.eval(node.value) if node.value else None
    if node.kind == "raise":
        carries = type(value) is Instance and (value.tainted or (value.base and value.base.tainted))
        names = _exception_names(value) if value else next(reversed(state.handling), ())
        state.throw(names, carried=value if carries else None)
    elif node.kind == "return":
        if value and not state.trying:
            state.report_obeyed_checks()
        site = (state.frame.function or state.frame.namespace.module).site
        state.frame.jumps["return"] += state.here(value or Const(site, None))
    else:
        state.frame.jumps[node.kind] += state.here(names=True)
    state.alive = False


def _exception_names(value: Value) -> tuple[str, ...]:
    cls = value.cls if type(value) is Instance else value
    if type(cls) is Class:
        return (*(each.name for each in cls.lineage), *map(last_name, cls.external_bases))
    return (last_name(cls),) if isinstance(cls, Opaque) and not cls.name.startswith("?") else ()


def attempt(state: State, node: ir.Try) -> None:
    start, mark, since, origins = state.here(names=True), len(state.raised), tick(), len(state.observed.origins)
    caught = [_caught(state, handler.catches) for handler in node.handlers]
    state.trying += 1
    state.run(node.body)
    state.trying -= 1
    if any(name == _EVERYTHING or "API" in name for names in caught for name in names):
        for origin in state.observed.origins[origins:]:
            origin.caught = True
    variables, raised = state.frame.namespace.names.copy(), state.raised[mark:]
    del state.raised[mark:]
    surprised = start if state.happened(Trait.FAILS, since) or not state.alive else state.here(names=True)
    state.run(node.orelse)
    ends = state.here(names=True)
    for handler, names in zip(node.handlers, caught, strict=True):
        mine = [each for each in raised if _catches(names, each)]
        raised = [each for each in raised if not (each.names and _catches(names, each))]
        entries = [each.path._replace(names=variables) for each in mine]
        if not mine or _EVERYTHING in names:
            entries += [*surprised, *(path._replace(names=variables) for path in surprised)]
        state.resume(entries)
        carried = [each.path.value for each in mine if each.path.value and _EVERYTHING not in names]
        ends += _handle(state, handler, mine[0].names if mine else tuple(sorted(names)), carried)
    state.raised += raised
    state.resume(ends, excused=True)
    _finally(state, node.final, start)


def _caught(state: State, node: ir.Expr | None) -> frozenset[str]:
    kinds = elements(state.eval(node)) if node else ()
    names = frozenset(each.name if type(each) is Class else last_name(each) for each in kinds)
    return names | {_EVERYTHING} if not node or names & vocabulary("base_errors") else names


def _catches(names: frozenset[str], raised: Raised) -> bool:
    return not raised.names or not names.isdisjoint(raised.names) or (_EVERYTHING in names and raised.names != EXIT)


def _handle(state: State, handler: ir.Handler, names: tuple[str, ...], carried: list[Value]) -> list[Path]:
    if handler.name:
        site = state.frame.namespace.module.site
        state.frame.namespace.names[handler.name] = one_of(site, [*carried, Unknown(site, ERROR)])
    outer, state.handling = state.handling, (*state.handling, names)
    with state.conditionally():
        state.run(handler.body)
    state.handling = outer
    return state.here(names=True)


def _finally(state: State, body: list[ir.Stmt], start: list[Path]) -> None:
    """It runs on the way out too, where all that matters is what it logs."""
    if not body:
        return
    onward = state.here(names=True)
    if not onward or state.seen:
        state.resume([path._replace(seen=state.seen, names=None) for path in start])
        state.run(body)
    state.resume(onward)
    state.run(body)


def context(state: State, node: ir.With) -> None:
    manager = state.eval(node.manager)
    if is_a(manager, "suppressors") and type(node.manager) is ir.Call:
        attempt(state, ir.Try(node.body, [ir.Handler(ir.List(manager.site, node.manager.args), "", [])]))
        return
    if type(manager) is Instance and manager.cls.find(ir.ENTER):
        manager = state.call_method(manager, ir.ENTER, Arguments(manager.site))
    if node.target:
        assign(state, node.target, manager)
    state.run(node.body)


def outer(state: State, node: ir.Outer) -> None:
    state.frame.outer |= frozenset(node.names)
