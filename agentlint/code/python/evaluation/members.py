"""Attributes: of modules, classes, instances, libraries' objects and model output."""

from dataclasses import dataclass, replace

from agentlint.code.python import ir
from agentlint.code.python.choices import one_of
from agentlint.code.python.evaluation.opaque import reach
from agentlint.code.python.machine import Arguments, Machine
from agentlint.code.python.taint.data import field
from agentlint.code.python.taint.schemas import ENUMS, annotated, fields, is_model, last_name
from agentlint.code.python.values import (
    Choice,
    Class,
    Const,
    Data,
    Function,
    Instance,
    Module,
    Opaque,
    Unknown,
    Value,
    alternatives,
    is_none,
)
from agentlint.knowledge.python import vocabulary


@dataclass(eq=False, slots=True, repr=False)
class Super(Value):
    """What `super()` gives."""

    of: Value
    after: Class


def attribute(m: Machine, owner: Value, name: str, site: ir.Site) -> Value:
    match owner:
        case Choice():
            return m.fork(owner, lambda each: None if is_none(each) else m.attribute(each, name, site))
        case Opaque():
            return (
                owner.attributes.get(name) or (name == "name" and _tool_name(owner)) or reach(owner, f".{name}", site)
            )
        case Data():
            method = owner.model.find(name) if owner.model else None
            return bind(m, method, owner, site) if isinstance(method, Function) else _field(m, owner, name, site)
        case Instance():
            return _of_instance(m, owner, name, site)
        case Class():
            return _of_class(m, owner, name, site)
        case Super():
            return _of_super(m, owner, name, site)
        case Function() if name in ("__name__", "__doc__"):
            return (Const(site, owner.name) if name == "__name__" else owner.doc) or Const(site, None)
        case Const() if name in ("name", "value"):
            return Const(owner.site, owner.member if name == "name" else owner.value)
    return Unknown(site, f"?.{name}")


def _tool_name(made: Opaque) -> Value | None:
    """A framework's decorator names a tool after its function, unless it is given a name."""
    if not (isinstance(made.wraps, Function) and made.name.rstrip("()").endswith((".tool", ".function_tool"))):
        return None
    calls = [made, made.parent] if made.parent and made.name.endswith("()()") else [made]
    given = (each.kwargs.get("name_override") or each.argument("name", 0) for each in calls)
    return next((each for each in given if each and each is not made.wraps), Const(made.site, made.wraps.name))


def _field(m: Machine, owner: Data, name: str, site: ir.Site) -> Value:
    """A field of a model, which may be a model with methods of its own."""
    value = field(owner, name, site)
    if owner.model and isinstance(value, Data) and (declared := fields(owner.model).get(name)):
        kinds = alternatives(annotated(m, declared[0].closure, declared[1]))
        value.model = next((each for each in kinds if isinstance(each, Class) and is_model(each)), None)
    return value


def changeable(m: Machine, name: str, value: Value) -> Value:
    """A flag or an empty slot that other code assigns may hold anything by the time it is read."""
    if name in m.reassigned and all(isinstance(each, Const) for each in alternatives(value)):
        return one_of(value.site, [value, Unknown(value.site, f"?{name.lstrip('.')}")])
    return value


def bind(m: Machine, member: Value, receiver: Value, site: ir.Site) -> Value:
    if not isinstance(member, Function):
        return member
    marks = {last_name(each) for each in member.decorators}
    if "staticmethod" in marks:
        return member
    if "classmethod" in marks:
        cls = receiver.cls if isinstance(receiver, Instance) else receiver
        return replace(member, bound=(cls,))
    if isinstance(receiver, Class):
        return member
    bound = replace(member, bound=(receiver,))
    return m.call(bound, Arguments(site)) if marks & {"property", "cached_property"} else bound


def _of_instance(m: Machine, owner: Instance, name: str, site: ir.Site) -> Value:
    if name in owner.attributes:
        return changeable(m, f".{name}", owner.attributes[name])
    if member := owner.cls.find(name):
        return changeable(m, f".{name}", bind(m, member, owner, site))
    if name in ("__class__", "__dict__"):
        return owner.cls if name == "__class__" else owner
    found = reach(owner.base, f".{name}", site) if owner.base else Unknown(site, f"?self.{name}")
    return owner.attributes.setdefault(name, found)


def _of_class(m: Machine, owner: Class, name: str, site: ir.Site) -> Value:
    if member := owner.find(name):
        return bind(m, member, owner, site)
    if name == "__name__":
        return Const(site, owner.name)
    if name in ("__members__", "_value2member_map_") and owner.extends(*ENUMS):
        return owner
    return reach(owner.external_bases[0], f".{name}", site) if owner.external_bases else Unknown(site, f"?.{name}")


def _of_super(m: Machine, owner: Super, name: str, site: ir.Site) -> Value:
    for cls in owner.after.lineage[1:]:
        if name in cls.attributes:
            return bind(m, cls.attributes[name], owner.of, site)
    base = owner.of.base if isinstance(owner.of, Instance) else None
    return reach(base, f".{name}", site) if base else Unknown(site, f"?super.{name}")


def set_attribute(m: Machine, owner: Value, name: str, value: Value) -> None:
    for each in alternatives(owner):
        if isinstance(each, Instance):
            m.store(each.attributes, each.written, name, value)
        elif isinstance(each, Opaque) and each.name in vocabulary("session_stores"):
            _keep(each, name, value)
        elif isinstance(each, Opaque | Class):
            each.attributes[name] = value
        elif isinstance(each, Module):
            each.names[name] = value
        elif isinstance(each, Data):
            overwrite(each, name, value)


def _keep(store: Opaque, name: str, value: Value) -> None:
    """Remember the objects put in a store that outlives one run of the script. On any run it may still be empty."""
    if store.parent and isinstance(value, Instance | Opaque):
        store.parent.attributes[store.name.rpartition(".")[2]] = store
        store.attributes[name] = one_of(value.site, [store.attributes.get(name) or Const(value.site, None), value])


def overwrite(owner: Data, name: object, value: Value) -> None:
    """Give a field of model output a new value, which no earlier check has seen."""
    owner.origin.stored[(*owner.path, name)] = value
