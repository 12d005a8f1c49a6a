"""Defining the program's classes and building their instances."""

from collections.abc import Hashable

from agentlint.code import ir
from agentlint.code.engine import containers, heap
from agentlint.code.engine.annotations import admitted
from agentlint.code.engine.choices import is_service, one_of
from agentlint.code.engine.library import record_call
from agentlint.code.engine.outlines import callables, outline
from agentlint.code.engine.state import Arguments, Frame, State
from agentlint.code.engine.values import Class, Const, External, Function, Instance, Namespace, Seq, Value
from agentlint.code.engine.views import alternatives, constant, elements, is_a, text, type_name
from agentlint.code.taint import gates, validators
from agentlint.code.taint.data import direct
from agentlint.code.taint.schemas import fields

_MAX_LINEAGE = 32
_DISTINCT, _FEW_SERVICES, _LARGE = 2, 3, 8


def define_class(state: State, node: ir.Class, decorators: tuple[Value, ...] = ()) -> Class:
    outer = state.frame.namespace
    bases = [state.eval(each) for each in node.bases]
    cls = Class(node.site, node.name, bases, {name: state.eval(each) for name, each in node.keywords}, outer)
    known = [each for base in bases for each in alternatives(base)]
    parents = [each for each in known if isinstance(each, Class)]
    inherited = [each for parent in parents for each in parent.lineage]
    cls.lineage = [cls, *reversed(dict.fromkeys(reversed(inherited)))][:_MAX_LINEAGE]  # A base follows all its heirs.
    external = [each for each in known if isinstance(each, External)]
    cls.external_bases = list(dict.fromkeys(external + [each for parent in parents for each in parent.external_bases]))
    cls.decorators = decorators
    cls.marks = {*map(type_name, (*external, *decorators))}.union(*(each.marks for each in parents))
    if any(is_a(each, "model_decorators") for each in decorators):
        cls.marks.add("BaseModel")
    with state.inside(Frame(Namespace(cls.attributes, outer.module, outer), None, state.frame.stack, defining=cls)):
        state.run(node.body)
    for name, value in cls.attributes.items() if cls.is_a("enums") else ():
        if not isinstance(value, Function) and not name.startswith("_"):
            cls.attributes[name] = Const(value.site, value.value if isinstance(value, Const) else name.lower(), name)
    cls.has_methods = any(isinstance(e, Function) for each in cls.lineage for e in each.attributes.values())
    cls.has_constructor = cls.find(ir.INIT) is not None
    state.observed.classes.append(cls)
    return cls


def is_record(cls: Class) -> bool:
    """Whether its fields are its constructor's parameters."""
    return cls.is_a("records") or cls.is_a("models")


def construct(state: State, cls: Class, arguments: Arguments) -> Value:
    site, first, constructor = arguments.site, arguments.get(0), cls.find(ir.INIT)
    if cls.is_a("enums") and first:
        if direct(first):
            return validators.validate_with_type(state, site, first, cls)
        return one_of(
            site, [each for each in gates.members(cls) if constant(first) in (None, constant(each))] or [first]
        )
    if cls.is_a("models") and direct(spread := arguments.kwargs.get("**")) and spread:
        return validators.validate_with_type(state, site, spread, cls)
    if cls.is_a("tables") and not constructor and (table := state.operate("table", arguments)):
        return table
    if constructor and (shared := _shared_service(cls, arguments)):
        with state.conditionally():
            state.call_method(shared, ir.INIT, arguments)
        return shared
    instance = Instance(site, cls, is_distinct=bool(constructor) and len(cls.instances) < _DISTINCT)
    cls.instances.append(instance)
    if constructor:
        cls.services.setdefault(_service_key(arguments), instance)
    if "depends_on" in arguments.kwargs:
        state.observed.plans[instance] = None
    if base := next((each for each in cls.external_bases if not is_a(each, "empty_bases")), None):
        made = record_call(state, base, Arguments(site) if constructor else arguments)
        instance.base = made if isinstance(made, External) else None
    if is_record(cls) or not constructor:
        _fill_fields(state, instance, Arguments(site) if constructor else arguments)
    if constructor or cls.find(ir.POST_INIT):
        state.call_method(instance, *((ir.INIT, arguments) if constructor else (ir.POST_INIT, Arguments(site))))
    if cls.is_a("models") and any(map(direct, arguments.values)):
        validators.validate_built(state, site, instance)
    return instance


def _shared_service(cls: Class, arguments: Arguments) -> Instance | None:
    """Past the first few, the objects of a class that holds other objects are one, if they are built alike."""
    first = cls.instances[0] if cls.instances else None
    if not (first and is_service(first) and not first.base):
        return None
    is_many = len(cls.instances) >= (1 if len(first.attributes) > _LARGE else _FEW_SERVICES)
    return cls.services.get(_service_key(arguments)) if is_many else None


def _service_key(arguments: Arguments) -> Hashable:
    """Its name, the functions that it is given, and the classes of the objects that it is given in lists."""
    name = text(arguments.kwargs.get("name")) or text(arguments.get(0))
    given = (
        each.cls if isinstance(each, Instance) else outline(each)
        for values in arguments.values
        for value in alternatives(values)
        for each in elements(value)
        if (isinstance(value, Seq) or not isinstance(each, (Instance, Class))) and callables(each)
    )
    return name if "name" in arguments.kwargs or " " not in name else "", frozenset(given)


def _fill_fields(state: State, instance: Instance, arguments: Arguments) -> None:
    cls, site, names = instance.cls, arguments.site, fields(instance.cls)
    args = [*arguments.args, *list(arguments.args[-1:]) * len(names) * arguments.spread]
    given = dict(zip(names, args, strict=False)) | arguments.kwargs
    spread = given.pop("**", None)
    for name in names if is_record(cls) else ():
        if name not in given and spread:
            given[name] = containers.index(state, spread, Const(site, name), site)
        elif name not in given and (default := _default(state, cls.find(name))):
            given[name] = default
    if cls.is_a("models"):
        validators.validate_fields(state, site, cls, given)
    for name, value in given.items():
        owner, annotation = names.get(name, (cls, None))
        value = admitted(state, owner.closure, annotation, value, is_mixed=state.summary.is_general)
        heap.store(state, instance, name, value)


def _default(state: State, declared: Value | None) -> Value | None:
    if not is_a(declared, "field_declarations"):
        return declared
    factory = declared.kwargs.get("default_factory")
    return state.call(factory, Arguments(declared.site)) if factory else declared.argument("default", 0)
