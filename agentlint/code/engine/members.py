"""Members of classes, instances, libraries' objects and untrusted data."""

from dataclasses import dataclass, replace

from agentlint.code import ir
from agentlint.code.engine import containers, heap, receivers
from agentlint.code.engine.library import keywords_of, reach
from agentlint.code.engine.state import Arguments, State
from agentlint.code.engine.values import (
    Choice,
    Class,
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
from agentlint.code.engine.views import alternatives, is_a
from agentlint.code.taint.data import STRUCTURED, field
from agentlint.code.taint.schemas import fields


@dataclass(eq=False, slots=True, repr=False)
class Super(Value):
    """A receiver, with only the members of the classes after one in its lineage."""

    of: Value
    after: Class

    @property
    def classes(self) -> list[Class]:
        cls = self.of.cls if type(self.of) is Instance else self.of
        lineage = cls.lineage if type(cls) is Class and self.after in cls.lineage else self.after.lineage
        return lineage[lineage.index(self.after) + 1 :]


def attribute(state: State, owner: Value, name: str, site: ir.Site) -> Value:
    match owner:
        case Opaque() if owner.inputs and state.language.members.get(name) == "length":
            return Unknown(site, "?")
        case Opaque():
            if known := state.language.constants.get(f"{owner.name}.{name}"):
                return Const(site, known)
            found = owner.attributes.get(name) or (name == "name" and _tool_name(owner))
            name = state.language.member(owner.name, name)
            return found or (_or_store(state, reach(owner, f".{name}", site)) if name else owner)
        case Instance():
            return _of_instance(state, owner, name, site)
        case Choice():
            return state.fork(receivers.with_member(owner, name), lambda each: state.attribute(each, name, site))
        case Map() if state.language.members_are_items or owner.lasts:
            return containers.index(state, owner, Const(site, name), site, Const(site, None))
        case Data() if state.language.members.get(name) != "length" or owner.path[-1:] == (STRUCTURED,):
            method = owner.model.find(name) if owner.model else None
            return bind(state, method, owner, site) if type(method) is Function else _field(state, owner, name, site)
        case Class() if member := owner.find(name):
            return bind(state, member, owner, site)
        case Super():
            return _of_super(state, owner, name, site)
        case Function() if name in owner.attributes:
            return owner.attributes[name]
    return _built_in(state, owner, name, site)


def _built_in(state: State, owner: Value, name: str, site: ir.Site) -> Value:
    """A member that the language gives every value of a sort."""
    match state.language.members.get(name), owner:
        case "name", Function() | Class():
            return Const(site, owner.declared.name if type(owner) is Function else owner.name)
        case "doc", Function():
            return owner.declared.doc or Const(site, None)
        case "member name", Const() if owner.member:
            return Const(owner.site, owner.member)
        case "member value", Const():
            return Const(owner.site, owner.value)
        case "class", Instance():
            return owner.cls
        case ("fields", Instance()) | ("enum members", Class()):
            return owner
        case "length", Seq():
            return state.operate("length", Arguments(site, [owner])) or Unknown(site, "?")
        case _, Class() if bases := [each for each in owner.external_bases if not is_a(each, "empty_bases")]:
            return reach(bases[0], f".{name}", site)
        case _, Instance():
            found = state.attribute(owner.base, name, site) if owner.base else Unknown(site, f"?self.{name}")
            return owner.attributes.setdefault(name, found)
    return Unknown(site, f"?.{name}")


def _tool_name(made: Opaque) -> Value | None:
    """A framework's decorator names a tool after its function, unless it is given a name."""
    if not (type(made.wraps) is Function and made.name.rstrip("()").endswith((".tool", ".function_tool"))):
        return None
    calls = [made, made.parent] if made.parent and made.name.endswith("()()") else [made]
    given = (each.kwargs.get("name_override") or each.argument("name", 0) for each in calls)
    return next((each for each in given if each and each is not made.wraps), Const(made.site, made.wraps.name))


def _field(state: State, owner: Data, name: str, site: ir.Site) -> Value:
    """A field of a model, which may be a model with methods of its own."""
    value = field(owner, name, site)
    if owner.model and type(value) is Data and (declared := fields(owner.model).get(name)):
        kinds = alternatives(state.eval_in(declared[0].closure, declared[1]))
        value.model = next((each for each in kinds if type(each) is Class and each.is_a("models")), None)
    return value


def bind(state: State, member: Value, receiver: Value, site: ir.Site) -> Value:
    if type(member) is not Function or member.code.kind == "static":
        return member
    if member.code.kind == "class":
        return replace(member, bound=(receiver.cls if type(receiver) is Instance else receiver,))
    if type(receiver) is Class:
        return member
    code, closure = member.code, member.closure
    bound = Function(
        member.site, code, closure, (receiver,), member.preset, member.owner, member.decorators, member.attributes
    )
    return state.call(bound, Arguments(site)) if code.kind == "getter" else bound


def _of_instance(state: State, owner: Instance, name: str, site: ir.Site) -> Value:
    found = owner.attributes.get(name) or owner.cls.find(name)
    if type(found) is Function and name not in owner.attributes:
        return bind(state, found, owner, site)
    heap.read(state, owner, name)
    return heap.changeable(state, f".{name}", found) if found else _built_in(state, owner, name, site)


def _of_super(state: State, owner: Super, name: str, site: ir.Site) -> Value:
    for cls in owner.classes:
        if name in cls.attributes:
            return bind(state, cls.attributes[name], owner.of, site)
    base = owner.of.base if type(owner.of) is Instance else None
    return reach(base, f".{name}", site) if base else Unknown(site, f"?super.{name}")


def set_attribute(state: State, owner: Value, name: str, value: Value) -> None:
    setters = {each: setter for each in alternatives(owner) if (setter := _setter(each, name))}
    if setters:
        state.fork(owner, lambda e: state.call(setters[e], Arguments(value.site, [e, value])) if e in setters else e)
    for each in alternatives(owner):
        if type(each) is Instance:
            heap.store(state, each, name, value)  # A setter may keep it in a way that is not followed.
        elif type(each) is Map:
            containers.put(state, each, Const(value.site, name), value)
        elif isinstance(each, Opaque):
            heap.escape(value)
            each.assign(name, value)
        elif isinstance(each, (Class, Function)):
            heap.escape(value)
            each.attributes[name] = value
        elif type(each) is Module:
            heap.escape(value)
            each.names[name] = value
        elif type(each) is Data:
            each.origin.stored[(*each.path, name)] = value


def _setter(owner: Value, name: str) -> Value | None:
    for cls in owner.cls.lineage if type(owner) is Instance else ():
        if (found := cls.attributes.get(name + ir.SETTER)) or name in cls.attributes:
            return found
    return None


def _or_store(state: State, member: Opaque) -> Value:
    """A library's store is a table. Each file has its own, since one repository often holds many apps."""
    if not is_a(member, "session_stores"):
        return member
    key = member.name, member.site.source.path
    return state.stores.setdefault(key, Map(member.site, {}, literal=False, born=0, lasts=True))


def initialise_base(state: State, owner: Super, arguments: Arguments) -> bool:
    """Give the arguments to the constructor of a library base, if it is the next in line."""
    instance = owner.of
    if type(instance) is not Instance or any(ir.INIT in each.attributes for each in owner.classes):
        return False
    if not instance.base:
        return bool(instance.cls.external_bases)  # It is one that does nothing.
    instance.base.args, instance.base.kwargs = tuple(arguments.args), keywords_of(state, instance.base, arguments)
    for name, value in arguments.kwargs.items():
        instance.attributes[name] = value
        instance.tainted |= instance.hold(name, value)
        instance.outlines = None
    return True
