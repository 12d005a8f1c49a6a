"""Evaluating expressions."""

from agentlint.code import ir
from agentlint.code.engine import containers, heap, members, selections, strings, truth
from agentlint.code.engine.choices import given_that, inputs_of, merge, one_of
from agentlint.code.engine.conditions import Is
from agentlint.code.engine.library import reach
from agentlint.code.engine.observations import Gate, Path
from agentlint.code.engine.state import Arguments, Frame, State
from agentlint.code.engine.values import (
    Choice,
    Const,
    Data,
    External,
    Function,
    Map,
    Mutable,
    Namespace,
    Opaque,
    Option,
    Seq,
    Text,
    Unknown,
    Value,
)
from agentlint.code.engine.views import alternatives, any_given, constant, is_none, options, options_where
from agentlint.code.ir import Op
from agentlint.code.taint import gates
from agentlint.code.taint.data import EACH, concatenate, transform


def name(state: State, node: ir.Name) -> Value:
    frame, wanted = state.frame, node.name
    if value := frame.namespace.names.get(wanted):
        return value
    namespace = frame.namespace.parent
    while namespace:
        if value := namespace.names.get(wanted):
            heap.read(state, namespace, wanted)
            if isinstance(value, Mutable):
                heap.read(state, value)
            return heap.changeable(state, wanted, value)
        namespace = namespace.parent
    module = frame.namespace.module
    if wanted not in module.imports and state.front.is_global(wanted):
        return External(node.site, f"builtins.{wanted}")
    if value := state.imported(module, wanted, node.site):
        return value
    frame.unbound |= {wanted}
    return Unknown(node.site, f"?{wanted}")


def item(state: State, node: ir.Index) -> Value:
    missing = Const(node.site, None) if state.language.members_are_items else None
    return containers.index(state, state.eval(node.owner), state.eval(node.key), node.site, missing)


def spread_operand(node: ir.Expr) -> ir.Expr | None:
    return node.operands[0] if type(node) is ir.Operation and node.operator is Op.SPREAD else None


def sequence(state: State, node: ir.List) -> Value:
    result = Seq(node.site, [], node.frozen)
    for item in node.items:
        if operand := spread_operand(item):
            containers.spread(state, result, state.eval(operand))
        else:
            heap.append(state, result, value := state.eval(item))
            result.places.update({each: item.site for each, _ in options(value) if each.site is not item.site})
    return result


def table(state: State, node: ir.Table) -> Value:
    result = Map(node.site, {})
    for key, value in node.entries:
        if key is None:
            containers.update(state, result, state.eval(value))
        else:
            containers.put(state, result, state.eval(key), state.eval(value))
    if "depends_on" in result.entries:
        state.observed.plans[result] = None
    if "description" in result.entries and any(type(each) is Function for each in result.entries.values()):
        state.observed.described_tables.append(result)
    return result


def comprehension(state: State, node: ir.Comprehension) -> Value:
    outer = state.frame
    frame = Frame(Namespace({}, outer.namespace.module, outer.namespace), outer.function, outer.stack, state.known)
    with state.inside(frame):
        state.run([node.loop])
    picked = selections.mark(state, frame.namespace, node.loop, frame.yields)
    result = containers.copy_of(state, Seq(node.site, picked, exact=frame.exact), node.site)
    if not node.table:
        if len(result.items) == 1 and frame.exact and type(only := result.items[0]) is Choice:
            return _present_or_empty(result, only)
        return result
    containers.update(state, made := Map(node.site, {}), result)
    made.literal, made.filtered = frame.exact, type(node.loop.body[0]) is ir.If
    return made


def _present_or_empty(result: Seq, item: Choice) -> Value:
    """A list of a validator's errors has an item exactly when the check failed."""
    failed = any_given(item.options)
    passed = frozenset(Is(f.subject, True) for f in failed if type(f) is Is and type(f.subject) is Gate and not f.value)
    return merge(result.site, [(result, failed), (Seq(result.site, [], frozen=True), passed)]) if passed else result


def bind(state: State, node: ir.Bind) -> Value:
    state.assign(node.target, value := state.eval(node.value))
    return value


def function(state: State, node: ir.Function) -> Function:
    cls = state.frame.defining
    made = Function(node.site, node, cls.closure if cls else state.frame.namespace, owner=cls)
    state.observed.functions.setdefault(node, made)
    return made


def parent(state: State, node: ir.Super) -> Value:
    running = state.frame.function
    if not (running and running.owner and running.code.parameters):
        return Unknown(node.site, "?super")
    return members.Super(node.site, state.eval(ir.Name(node.site, running.code.parameters[0].name)), running.owner)


def call(state: State, node: ir.Call) -> Value:
    callee = node.callee
    if type(callee) is ir.Member:
        return state.call_method(state.eval(callee.owner), callee.name, _arguments(state, node))
    return state.call(state.eval(callee), _arguments(state, node))


def _arguments(state: State, node: ir.Call) -> Arguments:
    args: list[Value] = []
    spread = False
    for each in node.args:
        if operand := spread_operand(each):
            items, exact = containers.items_of(state, state.eval(operand), each.site)
            args += items
            spread |= not exact
        else:
            args.append(state.eval(each))
    kwargs: dict[str, Value] = {}
    for keyword, each in node.keywords:
        if keyword:
            kwargs[keyword] = state.eval(each)
            continue
        containers.update(state, given := Map(each.site, {}), state.eval(each))
        kwargs |= {str(key): value for key, value in given.entries.items()}
        if rest := given.rest:
            kwargs["**"] = rest[0][1] if len(rest) == 1 and not rest[0][0] else Map(each.site, {}, rest=rest)
    return Arguments(node.callee.site, args, kwargs, spread, node)


def operation(state: State, node: ir.Operation) -> Value:
    operator, site = node.operator, node.site
    if control := _CONTROL.get(operator):
        return control(state, node)
    values = [state.eval(each) for each in node.operands]
    match operator:
        case Op.TEXT:
            return concatenate(site, values)
        case Op.NOT:
            return truth.negate(state, site, values[0])
        case Op.EQUAL | Op.IN | Op.LESS | Op.LESS_OR_EQUAL:
            return truth.compare(state, site, operator, *values)
        case Op.INSTANCE:
            return truth.is_instance(state, site, *values)
        case Op.SLICE:
            bounds = tuple(each.value if type(each) is Const else ... for each in values[1:])
            return state.fork(values[0], lambda each: containers.sliced(each, bounds, site))
        case Op.LAST:
            return values[-1]
    return _binary(state, site, operator, *values) if len(values) == 2 else Unknown(site, "?")


def _binary(state: State, site: ir.Site, operator: Op, left: Value, right: Value) -> Value:
    sides = [*alternatives(left), *alternatives(right)]
    if operator is Op.EXTEND and isinstance(left, Opaque) and type(right) is Seq and left.parent:
        state.call_method(left, "extend", Arguments(site, [right]))
        return left
    if operator in (Op.ADD, Op.EXTEND, Op.UNION) and any(type(each) is Seq for each in sides):
        result = left if operator is Op.EXTEND and type(left) is Seq else containers.copy_of(state, left, site)
        containers.spread(state, result, right)
        return result
    if operator is Op.UNION and any(type(each) is Map for each in sides):
        containers.update(state, joined := Map(site, {}), left)
        containers.update(state, joined, right)
        return joined
    if operator is Op.UNION:
        return one_of(site, [left, right])
    if operator is Op.FORMAT and any(isinstance(constant(each), str) for each in alternatives(left)):
        return state.fork(left, lambda each: strings.percent(state, site, each, right))
    adds = operator in (Op.ADD, Op.EXTEND)
    if adds and any(isinstance(each, (Text, Data)) or isinstance(constant(each), str) for each in sides):
        return concatenate(site, [left, right])
    if operator is Op.DIVIDE and any(isinstance(each, Opaque) for each in alternatives(left)):
        step, inputs = ".joinpath()", inputs_of(right)
        return state.fork(
            left, lambda each: reach(each, step, site, (right,), inputs) if isinstance(each, Opaque) else None
        )
    if operator is Op.DIVIDE and isinstance(left, (Data, Text)) and not isinstance(constant(right), int | float):
        return concatenate(site, [left, Const(site, "/"), right])
    if operator is Op.SUBTRACT and (is_subset := gates.subset(state, site, left, right)):
        rest = Seq(site, [transform(left, EACH, site)], frozen=True)
        return state.fork(is_subset, lambda each: Seq(site, [], frozen=True) if constant(each) else rest)
    if operator in (Op.SUBTRACT, Op.REDUCE) and type(left) is Seq:
        return Seq(site, list(left.items), left.frozen, exact=False)
    return Unknown(site, "?", inputs=inputs_of(left, right) if adds or operator is Op.FORMAT else ())


def _yield(state: State, node: ir.Operation) -> Value:
    operand = spread_operand(node.operands[0])
    value = state.eval(operand or node.operands[0])
    state.report_obeyed_checks()
    items = containers.items_of(state, value, node.site)[0] if operand else [value]
    state.frame.yields += [given_that(each, state.known - state.frame.entered) for each in items]
    return Unknown(node.site, "?")


def _short_circuit(state: State, node: ir.Operation) -> Value:
    true, false = truth.split(state, state.eval(node.operands[0]))
    is_or = node.operator is Op.OR
    onward, decided = (false, true) if is_or else (true, false)
    cases = [
        (each if is_or or truth.truth(each) is not None else Const(node.site, False), given) for each, given in decided
    ]
    paths = state.here(merge(node.site, cases)) if cases else []
    return state.result(node.site, paths + _branch(state, onward, node.operands[1], always=not cases))


def _coalesce(state: State, node: ir.Operation) -> Value:
    value = state.eval(node.operands[0])
    kept = options_where(value, lambda each: not is_none(each))
    missing = options_where(value, lambda each: is_none(each) or isinstance(each, (Opaque, Data)))
    paths = state.here(merge(node.site, kept)) if kept else []
    return state.result(node.site, paths + _branch(state, missing, node.operands[1], always=not kept))


def _choose(state: State, node: ir.Operation) -> Value:
    test, body, orelse = node.operands
    true, false = truth.split(state, state.eval(test))
    start = state.here()
    paths = _branch(state, true, body, always=not false)
    state.resume(start)
    return state.result(node.site, paths + _branch(state, false, orelse, always=not true))


def _branch(state: State, cases: list[Option], node: ir.Expr, *, always: bool) -> list[Path]:
    state.assume(any_given(cases))
    if not (cases and state.alive):
        return []
    if always:
        return state.here(state.eval(node))
    with state.conditionally():
        return state.here(state.eval(node))


_CONTROL = {Op.AND: _short_circuit, Op.OR: _short_circuit, Op.COALESCE: _coalesce, Op.CHOOSE: _choose, Op.YIELD: _yield}
