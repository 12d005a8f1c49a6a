"""Objects of libraries, and others whose inside cannot be seen."""

import sys

from agentlint.code import ir
from agentlint.code.engine import queues
from agentlint.code.engine.choices import (
    data_in,
    data_near,
    inputs_of,
    is_library_member,
    is_mixed,
    lost_its_shape,
    one_of,
    picked_by,
)
from agentlint.code.engine.observations import Event, Trait
from agentlint.code.engine.state import Arguments, State
from agentlint.code.engine.values import Class, Function, Instance, Map, Opaque, Unknown, Value
from agentlint.code.engine.views import alternatives, constant, is_a, last_name
from agentlint.code.taint import sources
from agentlint.code.taint.data import Step, direct, is_argument, is_tool_argument, transform_by
from agentlint.knowledge.code import builds_agents, has_role, vocabulary

_MAX_NAME = 300


def reach(
    owner: Opaque, step: str, site: ir.Site, args: tuple[Value, ...] = (), inputs: tuple[Value, ...] = ()
) -> Opaque:
    """An attribute, an item or the result of the owner.

    The untrusted data in it gets a path of its own, so that a gate on this value vouches for no other.
    """
    name = owner.name if len(owner.name) < _MAX_NAME else f"{owner.name.partition('.')[0]}.…"
    made = type(owner)(site, sys.intern(name + step), owner, args)
    if owner.is_response and not (step == "()" or inputs):
        return made
    if owner.inputs or inputs:
        holder = owner.parent if name.endswith(".get") and owner.parent else owner
        key = constant(args[0]) if args and (step == "[]" or holder is not owner) else None
        onward = key if isinstance(key, str) else Step(made.name, tuple(map(constant, args)))
        given = inputs_of(*holder.inputs, *inputs) if holder.inputs and inputs else holder.inputs or inputs
        steps = (..., onward) if holder.inputs and name[0] == "?" and _is_shapeless(holder) else (onward,)
        made.inputs = tuple(transform_by(each, steps, site) for each in given)
    return made


def _is_shapeless(value: Opaque) -> bool:
    """Whether it holds a reply in a shape that was lost, so that no part of it is known to be the one that does.

    A tool's argument is traced back to its callers instead.
    """
    data = direct(value) if lost_its_shape(value) else []
    return not (all(map(is_mixed, data)) or any(map(is_argument, data)))


def keywords_of(state: State, callee: Opaque, arguments: Arguments) -> dict[str, Value]:
    """A call's keywords, which in some languages are the entries of the tables that it is given."""
    if not state.language.options_objects:
        return arguments.kwargs
    found: dict[str, list[Value]] = {}
    for table in (each for value in arguments.args for each in alternatives(value) if type(each) is Map):
        for key, value in (*table.entries.items(), *(("**", each) for key, each in table.rest if not key)):
            found.setdefault(state.language.keyword(callee.name, str(key)), []).append(value)
    return {key: values[0] if len(values) == 1 else one_of(arguments.site, values) for key, values in found.items()}


def record_call(state: State, callee: Opaque, arguments: Arguments) -> Opaque:
    if callee.name.endswith("[]") and callee.parent and callee.name[0] != "?" and "()" not in callee.name:
        callee = callee.parent  # A generic class with its type arguments.
    is_lookup = callee.name.endswith(".get") and arguments.args
    # A callback that is shown one of the program's objects is not taken to answer with that object's text.
    is_callback = type(callee) is Unknown and not callee.parent
    given = (
        [e for each in arguments.values for e in alternatives(each) if type(e) is not Instance]
        if is_callback
        else arguments.values
    )
    inputs = picked_by(arguments.args[0]) if is_lookup else inputs_of(*given)
    owner = callee.parent
    is_chained = owner is not None and owner.is_response and not is_lookup
    if owner and is_chained:
        inputs = inputs_of(owner, *inputs)
    call, frame = reach(callee, "()", arguments.site, tuple(arguments.args), inputs), state.frame
    call.is_response = bool(inputs) and (is_chained or _asks_client(state, callee, inputs))
    call.kwargs = keywords_of(state, callee, arguments) or call.kwargs
    call.stack, call.conditional, call.function = frame.stack, frame.conditional, state.function_name
    is_log = state.language.only_logs(callee.name)
    if not is_log and (call.kwargs or not state.language.is_plain(callee.name)):
        state.observed.calls.append(call)
    if not is_log and (receiver := callee if callee.name.endswith("()") else callee.receiver):
        receiver.calls = receiver.calls or []
        receiver.calls.append(call)  # type: ignore[union-attr]
    if builds_agents(callee.name):
        state.note(Trait.CREATES)
        state.note(Trait.MATTERS)
    if "lifespan" in call.kwargs and has_role(call.name, "servers"):
        state.observed.lifespans.append(call)
    if "depends_on" in call.kwargs:
        state.observed.plans[call] = None
        state.note(Trait.MATTERS)
    return call


def _asks_client(state: State, callee: Opaque, inputs: tuple[Value, ...]) -> bool:
    """Whether it is a method of an object whose inside cannot be seen, and a sink or given a tool's arguments."""
    name = callee.name
    is_method = callee.parent is not None and (name[0] == "?" or "()." in name) and not callee.inputs
    if not is_method or state.language.is_harmless(name) or has_role(name, "text_keepers"):
        return False
    if state.language.sinks(name):
        return True
    return state.summary.in_tool and all(map(is_argument, data_in(*inputs)))


def hand_to_tool(state: State, function: Function, arguments: Arguments) -> Value | None:
    """Record that a reply's tool call is given to an object that describes itself as a tool, if it is.

    Such a tool is analysed once, on its own, and not again for every loop and model that can reach it.
    """
    if function.declared.name not in vocabulary("tool_bodies") or not function.bound:
        return None
    owner, data = function.bound[0], data_near(*arguments.values)
    if not (type(owner) is Instance and describes_itself(owner.cls)) or any(each.origin.tool for each in data):
        return None
    if not any(map(is_tool_argument, data)):
        return None
    call = record_call(state, Unknown(arguments.site, "?tool"), arguments)
    state.summary.events.append(Event(call, state.known, arguments.node, call.inputs))
    state.observed.handed[function.code, owner.cls] = call.wraps = function
    return Unknown(arguments.site, "?result")


def describes_itself(cls: Class) -> bool:
    """Whether it has a name, a description and a schema."""
    members = {name for each in cls.lineage for name in (*each.attributes, *each.annotations)}
    return members >= {"name", "description"} and not members.isdisjoint(vocabulary("schema_members"))


def call_opaque(state: State, callee: Opaque, arguments: Arguments) -> Value:
    owner = callee.parent
    if owner and is_a(callee, "queue_takes") and (item := queues.take(state, owner, callee, arguments)):
        return item
    call = record_call(state, callee, arguments)
    is_put = is_a(callee, "queue_puts")
    if owner and arguments.args and (is_put or callee.name.rpartition(".")[2] in vocabulary("file_writes")):
        if not is_library_member(owner):  # A module, such as Node's `fs`, keeps nothing of what it writes.
            owner.inputs = call.inputs
        if is_put:
            queues.put(state, owner, arguments.args[0], call.site)
    if len(arguments.args) == 1 and isinstance(arguments.args[0], (Function, Class)) and not is_a(call, "wrappers"):
        call.wraps = arguments.args[0]
    result = sources.observe(state, call, arguments.node)
    return _call_back(state, call, result) if state.language.runs_callbacks else result


def _call_back(state: State, call: Opaque, result: Value) -> Value:
    """A library may call the functions that it is given, with what it makes, and give back what they return.

    A framework's are left to its model, and those given as a module loads wait until it has loaded.
    """
    if not (state.frame.stack or call.inputs) or state.language.keeps_functions(call.callee):
        return result
    results = [result]
    for function in (each for value in call.args for each in alternatives(value) if type(each) is Function):
        given = reach(call, "[*]", call.site)
        with state.aside(), state.conditionally():
            results.append(state.call(function, Arguments(call.site, [given] * len(function.code.parameters))))
    is_passed_on = not (call.entry or state.language.is_harmless(f"?.{last_name(call)}"))
    return one_of(call.site, [result, *(each for each in results[1:] if each.tainted and is_passed_on)])
