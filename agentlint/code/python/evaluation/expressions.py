"""Evaluating expressions."""

import builtins
from typing import Any

from agentlint.code.python import ir
from agentlint.code.python.choices import inputs_of, merge, one_of
from agentlint.code.python.conditions import Is, either
from agentlint.code.python.evaluation import classes, containers, members, selections, strings, truth
from agentlint.code.python.evaluation.opaque import note_dependencies, reach
from agentlint.code.python.machine import Arguments, Frame, Machine, Path
from agentlint.code.python.taint.data import Step, concatenate, transform
from agentlint.code.python.taint.validators import MATCH
from agentlint.code.python.trace import Gate
from agentlint.code.python.values import (
    Choice,
    Class,
    Const,
    Data,
    External,
    Function,
    Instance,
    Map,
    Namespace,
    Opaque,
    Option,
    Seq,
    Text,
    Unknown,
    Value,
    alternatives,
    constant,
    is_none,
)

_COMPARISONS = truth.ORDERINGS | {"Equal", "NotEqual", "In", "NotIn", "Is", "IsNot"}


def name(m: Machine, node: ir.Name) -> Value:
    namespace: Namespace | None = m.frame.namespace
    while namespace:
        if value := namespace.names.get(node.name):
            return value if namespace is m.frame.namespace else members.changeable(m, node.name, value)
        namespace = namespace.parent
    if hasattr(builtins, node.name):
        return External(node.site, f"builtins.{node.name}")
    return m.starred(m.frame.namespace.module, node.name, node.site) or Unknown(node.site, f"?{node.name}")


def index(m: Machine, node: ir.Index) -> Value:
    owner, site = m.eval(node.owner), node.site
    if isinstance(node.key, ir.Operation) and node.key.operator == "Slice":
        bounds = tuple(constant(value) if isinstance(value, Const) else ... for value in map(m.eval, node.key.operands))
        return m.fork(owner, lambda each: _slice(each, bounds, site))
    key = m.eval(node.key)
    if isinstance(owner, Opaque | Choice) and (
        groups := [e.held for e in alternatives(owner) if isinstance(e, Opaque) and e.name == MATCH and e.held]
    ):
        return transform(groups[0], Step("group", (constant(key),)), site)
    return containers.index(m, owner, key, site)


def _slice(owner: Value, bounds: tuple[Any, ...], site: ir.Site) -> Value:
    if isinstance(owner, Opaque):
        return reach(owner, "[:]", site)
    if not isinstance(owner, Seq):
        return transform(owner, Step("slice" if bounds[0] in (None, 0) else "rest", bounds), site)
    if owner.exact and all(each is None or isinstance(each, int) for each in bounds) and bounds[2] != 0:
        return Seq(site, owner.items[slice(*bounds)], owner.kind, places=owner.places)
    return Seq(site, list(owner.items), owner.kind, exact=False, places=owner.places, cut=True)


def display(m: Machine, node: ir.Display) -> Value:
    result = Seq(node.site, [], node.kind, born=m.branch)
    for item in node.items:
        if isinstance(item, ir.Operation) and item.operator == "Star":
            containers.spread(m, result, m.eval(item.operands[0]))
        else:
            containers.append(m, result, value := m.eval(item))
            result.places.update(dict.fromkeys(alternatives(value), item.site))
    return result


def dict_display(m: Machine, node: ir.DictDisplay) -> Value:
    table = Map(node.site, {})
    for key, value in node.entries:
        if key is None:
            containers.update(m, table, m.eval(value))
        else:
            containers.put(m, table, m.eval(key), m.eval(value))
    note_dependencies(m, table, Arguments(node.site, (), table.entries))
    return table


def comprehension(m: Machine, node: ir.Comprehension) -> Value:
    outer = m.frame
    frame = Frame(Namespace({}, outer.namespace.module, outer.namespace), outer.function, outer.stack, m.known)
    with m.inside(frame):
        m.run([node.loop])
    picked = selections.mark(m, frame.namespace, node.loop, frame.yields)
    result = containers.copy_of(m, Seq(node.site, picked, exact=frame.exact), node.site)
    if node.kind != "dict":
        if len(result.items) == 1 and frame.exact and isinstance(only := result.items[0], Choice):
            return _present_or_empty(m, result, only)
        return result
    table = Map(node.site, {})
    containers.update(m, table, result)
    table.literal = frame.exact
    table.filtered = isinstance(node.loop, ir.Loop) and isinstance(node.loop.body[0], ir.If)
    return table


def _present_or_empty(m: Machine, result: Seq, item: Choice) -> Value:
    """A list of a validator's errors has an item exactly when the check failed."""
    failed = either(given for _, given in item.options)
    gates = [
        fact.subject for fact in failed if isinstance(fact, Is) and isinstance(fact.subject, Gate) and not fact.value
    ]
    if not gates:
        return result
    empty = Seq(result.site, [], "tuple")
    return merge(result.site, [Option(result, failed), Option(empty, frozenset(Is(gate, True) for gate in gates))])


def bind(m: Machine, node: ir.Bind) -> Value:
    m.assign(node.target, value := m.eval(node.value))
    return value


def function(m: Machine, node: ir.Lambda) -> Function:
    cls = m.frame.defining
    made = Function(node.site, node, cls.closure if cls else m.frame.namespace, owner=cls)
    m.trace.functions.setdefault(node, made)
    return made


def call(m: Machine, node: ir.Call) -> Value:
    callee = node.callee
    if isinstance(callee, ir.Attribute):
        owner, method = m.eval(callee.owner), callee.name
        arguments = _arguments(m, node)
        if tested := strings.test_text(m, owner, method, arguments):
            return tested
        if isinstance(owner, Choice):
            return m.fork(owner, lambda each: None if is_none(each) else call_method(m, each, method, arguments))
        return call_method(m, owner, method, arguments)
    running = m.frame.function
    if isinstance(callee, ir.Name) and callee.name == "super" and running and running.owner and running.code.parameters:
        return members.Super(node.site, m.eval(ir.Name(node.site, running.code.parameters[0].name)), running.owner)
    return m.call(m.eval(callee), _arguments(m, node))


def call_method(m: Machine, owner: Value, method: str, arguments: Arguments) -> Value:
    match owner:
        case Seq():
            return containers.sequence_method(m, owner, method, arguments)
        case Map():
            return containers.map_method(m, owner, method, arguments)
        case Data() if owner.model and isinstance(owner.model.find(method), Function):
            pass
        case Const() | Text() | Data():
            return strings.text_method(m, owner, method, arguments)
        case members.Super(of=Instance(base=External() as base)) if method == "__init__":
            if not any(method in each.attributes for each in owner.after.lineage[1:]):
                base.args, base.kwargs = tuple(arguments.args), arguments.kwargs
                owner.of.attributes.update(arguments.kwargs)  # type: ignore[attr-defined]
                return Const(arguments.site, None)
        case Class() | Instance() if not (owner.cls if isinstance(owner, Instance) else owner).find(method):
            if provided := classes.model_method(m, owner, method, arguments):
                return provided
    return m.call(m.attribute(owner, method, arguments.site), arguments)


def _arguments(m: Machine, node: ir.Call) -> Arguments:
    args: list[Value] = []
    spread = False
    for each in node.args:
        if isinstance(each, ir.Operation) and each.operator == "Star":
            items, exact = containers.items_of(m, m.eval(each.operands[0]), each.site)
            args += items
            spread |= not exact
        else:
            args.append(m.eval(each))
    kwargs: dict[str, Value] = {}
    for keyword, each in node.keywords:
        if keyword:
            kwargs[keyword] = m.eval(each)
            continue
        containers.update(m, table := Map(each.site, {}), m.eval(each))
        kwargs |= {str(key): value for key, value in table.entries.items()}
        if table.rest:
            rest = table.rest
            kwargs["**"] = rest[0][1] if len(rest) == 1 and not rest[0][0] else Map(each.site, {}, rest=rest)
    return Arguments(node.callee.site, args, kwargs, spread, node.consumed and not node.awaited)


def operation(m: Machine, node: ir.Operation) -> Value:
    operator, site = node.operator, node.site
    if operator in ("And", "Or"):
        return _short_circuit(m, node)
    if operator == "IfExp":
        return _conditional(m, node)
    values = [m.eval(each) for each in node.operands]
    if operator in _COMPARISONS:
        return truth.compare(m, site, operator, *values)
    match operator:
        case "Text":
            return concatenate(site, values)
        case "Not":
            return truth.negate(m, site, values[0])
        case "Always":
            return Const(site, True)
        case "Fits" if len(values) > 1:
            return truth.is_instance(m, site, *values)
        case "Yield" | "YieldFrom":
            m.note_obeyed()
            items = values if operator == "Yield" else containers.items_of(m, values[0], site)[0]
            m.frame.yields += [merge(each.site, [Option(each, m.known - m.frame.entered)]) for each in items]
            return Unknown(site, "?")
    return _binary(m, site, operator, *values) if len(values) == 2 else Unknown(site, "?")


def _binary(m: Machine, site: ir.Site, operator: str, left: Value, right: Value) -> Value:
    in_place, operator = operator.endswith("Assign"), operator.removesuffix("Assign")
    sides = [*alternatives(left), *alternatives(right)]
    if in_place and isinstance(left, Opaque) and isinstance(right, Seq) and left.parent:
        call_method(m, left, "extend", Arguments(site, [right]))
        return left
    if operator in ("Add", "BitOr") and any(isinstance(each, Seq) for each in sides):
        result = left if in_place and isinstance(left, Seq) else containers.copy_of(m, left, site)
        containers.spread(m, result, right)
        return result
    if operator == "BitOr" and any(isinstance(each, Map) for each in sides):
        containers.update(m, table := Map(site, {}), left)
        containers.update(m, table, right)
        return table
    if operator == "BitOr":
        return one_of(site, [left, right])
    if operator == "Modulo" and any(isinstance(constant(each), str) for each in alternatives(left)):
        return m.fork(left, lambda each: strings.percent(m, site, each, right))
    if operator == "Add" and any(isinstance(each, Text | Data) or isinstance(constant(each), str) for each in sides):
        return concatenate(site, [left, right])
    if isinstance(left, Opaque) and operator == "Divide":
        return reach(left, ".joinpath()", site, (right,), inputs_of(right))
    if isinstance(left, Seq) and operator in ("Subtract", "BitAnd", "Multiply"):
        return Seq(site, list(left.items), left.kind, exact=False)
    return Unknown(site, "?", inputs=inputs_of(left, right) if operator in ("Add", "Modulo") else ())


def _short_circuit(m: Machine, node: ir.Operation) -> Value:
    true, false = truth.split(m, m.eval(node.operands[0]))
    onward, decided = (true, false) if node.operator == "And" else (false, true)
    outcome = node.operator == "Or"
    cases = [
        Option(each if truth.truth(each) is not None or outcome else Const(node.site, False), given)
        for each, given in decided
    ]
    paths = m.here(merge(node.site, cases)) if cases else []
    return m.result(node.site, paths + _branch(m, onward, node.operands[1], always=not cases))


def _conditional(m: Machine, node: ir.Operation) -> Value:
    body, test, orelse = node.operands
    true, false = truth.split(m, m.eval(test))
    start = m.here()
    paths = _branch(m, true, body, always=not false)
    m.resume(start)
    return m.result(node.site, paths + _branch(m, false, orelse, always=not true))


def _branch(m: Machine, cases: list[Option], node: ir.Expr, *, always: bool) -> list[Path]:
    if not cases:
        return []
    m.assume(either(each.given for each in cases))
    if not m.alive:
        return []
    if always:
        return m.here(m.eval(node))
    with m.conditionally():
        return m.here(m.eval(node))
