"""Running statements."""

from agentlint.code.python import ir
from agentlint.code.python.choices import one_of
from agentlint.code.python.conditions import either
from agentlint.code.python.evaluation import classes, containers, expressions, members, truth
from agentlint.code.python.evaluation.opaque import reach, record_call
from agentlint.code.python.machine import Arguments, Machine, Path, Raised
from agentlint.code.python.taint.hazards import observe_cells
from agentlint.code.python.taint.schemas import last_name
from agentlint.code.python.taint.validators import ERROR
from agentlint.code.python.values import (
    Class,
    Const,
    Data,
    Function,
    Instance,
    Map,
    Opaque,
    Seq,
    Unknown,
    Value,
    alternatives,
    elements,
)

_CATCH_ALL = frozenset({"Exception", "BaseException"})
_TRANSPARENT = ("functools.", "contextlib.", "typing.", "tenacity.", "backoff.")


def assignment(m: Machine, node: ir.Assign) -> None:
    if node.annotation and isinstance(target := node.targets[0], ir.Name):
        m.frame.annotations[target.name] = node.annotation
    if node.value:
        value = m.eval(node.value)
        for each in node.targets:
            m.assign(each, value)


def assign(m: Machine, target: ir.Expr, value: Value) -> None:
    if isinstance(target, ir.Name | ir.Attribute):
        made = value.base if isinstance(value, Instance) else value.origin.call if isinstance(value, Data) else value
        if isinstance(made, Opaque) and not made.variable:
            made.variable = target.name
    match target:
        case ir.Name():
            _set_name(m, target.name, value)
        case ir.Attribute():
            members.set_attribute(m, m.eval(target.owner), target.name, value)
        case ir.Index():
            key = m.eval(target.key)
            for owner in alternatives(m.eval(target.owner)):
                _set_item(m, owner, key, value)
        case ir.Display(items=items) if any(isinstance(each, ir.Operation) for each in items):
            some = containers.element(m, value, target.site)
            for each in items:
                m.assign(*((each.operands[0], value) if isinstance(each, ir.Operation) else (each, some)))
        case ir.Display(items=items):
            for each, part in zip(items, containers.unpack(m, value, len(items), target.site), strict=True):
                m.assign(each, part)


def _set_name(m: Machine, name: str, value: Value) -> None:
    namespace = m.frame.namespace
    if name in m.frame.outer:
        while namespace.parent and (namespace is m.frame.namespace or name not in namespace.names):
            namespace = namespace.parent
        if name in namespace.names:
            value = one_of(value.site, [namespace.names[name], m.guarded(value)])
    namespace.names[name] = value


def _set_item(m: Machine, owner: Value, key: Value, value: Value) -> None:
    if isinstance(owner, Map):
        containers.put(m, owner, key, value)
        owner.literal = False
    elif isinstance(owner, Seq):
        containers.append(m, owner, value)
        owner.exact = False
    elif isinstance(owner, Data) and isinstance(key, Const):
        members.overwrite(owner, key.value, value)
    elif isinstance(owner, Opaque) and owner.name.startswith("openpyxl."):
        observe_cells(m, key.site, [value])
    elif isinstance(owner, Opaque) and isinstance(key, Const):
        owner.attributes[f"[{key.value!r}]"] = value
    elif isinstance(owner, Opaque):
        record_call(m, reach(owner, ".__setitem__", value.site), Arguments(value.site, (key, value)))


def define(m: Machine, node: ir.Define) -> None:
    decorators = [m.eval(each) for each in node.decorators]
    code = node.definition
    made = expressions.function(m, code) if isinstance(code, ir.Lambda) else classes.define_class(m, code)
    made.decorators = tuple(decorators)
    value: Value = made
    for written, decorator in zip(reversed(node.decorators), reversed(decorators), strict=True):
        if isinstance(decorator, Opaque) and decorator.name.startswith(_TRANSPARENT):
            continue
        if isinstance(written, ir.Attribute) and written.name in ("setter", "deleter"):
            return
        result = m.call(decorator, Arguments(written.site, [value]))
        if isinstance(result, Opaque):
            result.wraps, result.variable = made if isinstance(value, Opaque) else value, code.name
        if isinstance(made, Function) and (isinstance(result, Function) or not m.frame.defining):
            value = result if isinstance(result, Function | Opaque | Instance) else value
    _set_name(m, code.name, value)


def condition(m: Machine, test: ir.Expr) -> tuple[list[Path], list[Path]]:
    """The path on which the test holds and the one on which it fails, each if there is one."""
    sides = truth.split(m, m.eval(test))
    start = m.here(names=True)
    paths = []
    for outcome, cases in zip((True, False), sides, strict=True):
        m.resume(start if cases else [])
        m.assume(either(each.given for each in cases))
        if m.alive:
            truth.narrow(m, test, outcome)
        paths.append(m.here(names=True))
    return paths[0], paths[1]


def branch(m: Machine, node: ir.If) -> None:
    true, false = condition(m, node.test)
    m.frame.exact &= not (true and false)
    ends: list[Path] = []
    before = m.frame.conditional
    m.frame.conditional |= bool(true and false)
    for start, body in ((true, node.body), (false, node.orelse)):
        if not start or not body:
            ends += start
            continue
        m.resume(start)
        if true and false:
            with m.conditionally():
                m.run(body)
        else:
            m.run(body)
        ends += m.here(names=True)
    m.frame.conditional = before or (len(ends) == 1 and bool(true and false))
    m.resume(ends)


def jump(m: Machine, node: ir.Jump) -> None:
    value = m.eval(node.value) if node.value else None
    if node.kind == "raise":
        m.throw(_exception_names(value) if value else next(reversed(m.handling), ()))
    elif node.kind == "return":
        if value and not m.trying:
            m.note_obeyed()
        site = m.frame.function.site if m.frame.function else m.frame.namespace.module.site
        m.frame.jumps["return"] += m.here(value or Const(site, None))
    else:
        m.frame.jumps[node.kind] += m.here(names=True)
    m.alive = False


def _exception_names(value: Value) -> tuple[str, ...]:
    cls = value.cls if isinstance(value, Instance) else value
    if isinstance(cls, Class):
        return (*(each.name for each in cls.lineage), *map(last_name, cls.external_bases))
    return (last_name(cls),) if isinstance(cls, Opaque) and not cls.name.startswith("?") else ()


def attempt(m: Machine, node: ir.Try) -> None:
    start, mark = m.here(names=True), len(m.raised)
    caught = [_caught(m, handler.catches) for handler in node.handlers]
    shelters = any(names & _CATCH_ALL or any("API" in name for name in names) for names in caught)
    m.shelter += shelters
    m.trying += 1
    fallible = m.fallible
    m.run(node.body)
    m.shelter -= shelters
    m.trying -= 1
    variables, raised = dict(m.frame.namespace.names), m.raised[mark:]
    del m.raised[mark:]
    surprised = start if m.fallible > fallible or not m.alive else m.here(names=True)
    m.run(node.orelse)
    ends = m.here(names=True)
    for handler, names in zip(node.handlers, caught, strict=True):
        mine = [each for each in raised if _catches(names, each)]
        raised = [each for each in raised if not each.names or each not in mine]
        entries = [each.path._replace(names=variables) for each in mine]
        if not mine or names & _CATCH_ALL:
            entries += [*surprised, *(path._replace(names=variables) for path in surprised)]
        m.resume(entries)
        ends += _handle(m, handler, mine[0].names if mine else tuple(names))
    m.raised += raised
    m.resume(ends, excused=True)
    _finally(m, node.final, start)


def _caught(m: Machine, node: ir.Expr | None) -> frozenset[str]:
    if node is None:
        return _CATCH_ALL
    return frozenset(each.name if isinstance(each, Class) else last_name(each) for each in elements(m.eval(node)))


def _catches(names: frozenset[str], raised: Raised) -> bool:
    return (
        not raised.names
        or bool(names.intersection(raised.names))
        or (bool(names & _CATCH_ALL) and raised.names != ("SystemExit",))
    )


def _handle(m: Machine, handler: ir.Handler, names: tuple[str, ...]) -> list[Path]:
    if handler.name and handler.catches:
        m.frame.namespace.names[handler.name] = Unknown(handler.catches.site, ERROR)
    m.handling.append(names)
    with m.conditionally():
        m.run(handler.body)
    m.handling.pop()
    return m.here(names=True)


def _finally(m: Machine, body: list[ir.Stmt], start: list[Path]) -> None:
    """It runs on the way out too, where all that matters is what it logs."""
    if not body:
        return
    onward = m.here(names=True)
    m.resume([path._replace(seen=m.seen, names=None) for path in start])
    if not onward or m.seen:
        m.run(body)
    m.resume(onward)
    m.run(body)


def context(m: Machine, node: ir.With) -> None:
    manager = m.eval(node.manager)
    if isinstance(manager, Opaque) and manager.name == "contextlib.suppress()" and isinstance(node.manager, ir.Call):
        catches = ir.Display(manager.site, "tuple", node.manager.args)
        attempt(m, ir.Try(node.body, [ir.Handler(catches, "", [])], [], []))
        return
    if isinstance(manager, Instance) and (enter := next(filter(manager.cls.find, ("__enter__", "__aenter__")), None)):
        manager = m.call_method(manager, enter)
    if node.target:
        m.assign(node.target, manager)
    m.run(node.body)


def outer(m: Machine, node: ir.Outer) -> None:
    m.frame.outer.update(node.names)
