"""Objects of libraries, and others whose inside cannot be seen."""

from agentlint.code.python import ir
from agentlint.code.python.choices import inputs_of, one_of, picked_by
from agentlint.code.python.machine import Arguments, Machine
from agentlint.code.python.taint import effects
from agentlint.code.python.taint.data import Step, transform
from agentlint.code.python.values import Class, Function, Opaque, Value, constant, wording
from agentlint.knowledge.python import entries

_MAX_NAME = 300
_MAX_INPUTS = 6
_FILLS = ("write", "write_text", "writelines", "put", "put_nowait")


def reach(
    owner: Opaque, step: str, site: ir.Site, args: tuple[Value, ...] = (), inputs: tuple[Value, ...] = ()
) -> Opaque:
    """An attribute, an item or the result of the owner.

    The model output in it gets a path of its own, so that a gate on this value vouches for no other.
    """
    name = owner.name if len(owner.name) < _MAX_NAME else f"{owner.name.partition('.')[0]}.…"
    made = type(owner)(site, name + step, owner, args)
    if owner.inputs or inputs:
        holder = owner.parent if name.endswith(".get") and owner.parent else owner
        key = constant(args[0]) if args and (step == "[]" or holder is not owner) else None
        onward = key if isinstance(key, str) else Step(name + step, tuple(map(constant, args)))
        made.inputs = tuple(transform(each, onward, site) for each in (*holder.inputs, *inputs)[-_MAX_INPUTS:])
    return made


def record_call(m: Machine, callee: Opaque, arguments: Arguments) -> Opaque:
    if callee.name.endswith("[]") and callee.parent and callee.name[0] != "?" and "()" not in callee.name:
        callee = callee.parent  # A generic class with its type arguments.
    method = callee.name.rpartition(".")[2]
    inputs: tuple[Value, ...] = ()
    if m.trace.origins:
        inputs = picked_by(arguments.args[0]) if method == "get" and arguments.args else inputs_of(*arguments.values)
    call = reach(callee, "()", arguments.site, tuple(arguments.args), inputs)
    call.kwargs, call.stack = arguments.kwargs, m.frame.stack
    call.function, call.conditional = m.frame.function.name if m.frame.function else "", m.frame.conditional
    m.trace.calls.append(call)
    if receiver := call.receiver:
        receiver.calls.append(call)
    note_dependencies(m, call, arguments)
    return call


def call_opaque(m: Machine, callee: Opaque, arguments: Arguments) -> Value:
    owner, method = callee.parent, callee.name.rpartition(".")[2]
    if owner and owner.held and method in ("get", "get_nowait"):
        return owner.held
    call = record_call(m, callee, arguments)
    m.fallible += not method.endswith(("Error", "Exception")) and not any(
        entry.get("logs") for entry in entries(call.callee)
    )
    if owner and method in _FILLS and arguments.args:
        owner.inputs = call.inputs
        if call.inputs and owner.args and (name := wording(owner.args[0])):
            m.trace.scripts[m.where, name] = arguments.args[0]
        if method.startswith("put"):
            item = m.guarded(arguments.args[0])
            owner.held = one_of(call.site, [owner.held, item]) if owner.held else item
    if len(arguments.args) == 1 and isinstance(arguments.args[0], Function | Class):
        call.wraps = arguments.args[0]
    return effects.observe(m, call)


def note_dependencies(m: Machine, value: Value, arguments: Arguments) -> None:
    if "depends_on" in arguments.kwargs:
        m.trace.declared[value] = m.frame.namespace
