"""Defining the program's classes and building their instances."""

from agentlint.code.python import ir
from agentlint.code.python.choices import one_of
from agentlint.code.python.evaluation import containers
from agentlint.code.python.evaluation.opaque import note_dependencies, record_call
from agentlint.code.python.machine import Arguments, Frame, Machine
from agentlint.code.python.taint import validators
from agentlint.code.python.taint.data import direct
from agentlint.code.python.taint.gates import members
from agentlint.code.python.taint.schemas import ENUMS, SCHEMA_OF, fields, is_model, is_record, last_name
from agentlint.code.python.values import (
    Class,
    Const,
    External,
    Function,
    Instance,
    Map,
    Namespace,
    Opaque,
    Value,
    alternatives,
    constant,
)

_MAX_LINEAGE = 32
_NOT_BASES = ("typing", "abc.", "builtins.object", "pydantic.Base", "enum.")


def define_class(m: Machine, node: ir.ClassBody) -> Class:
    outer = m.frame.namespace
    bases = [m.eval(each) for each in node.bases]
    cls = Class(node.site, node.name, bases, {name: m.eval(each) for name, each in node.keywords}, outer)
    known = [each for base in bases for each in alternatives(base)]
    parents = [each for each in known if isinstance(each, Class)]
    cls.lineage = list(dict.fromkeys([cls, *(each for parent in parents for each in parent.lineage)]))[:_MAX_LINEAGE]
    external = [each for each in known if isinstance(each, External)]
    cls.external_bases = list(dict.fromkeys(external + [each for parent in parents for each in parent.external_bases]))
    frame = Frame(Namespace(cls.attributes, outer.module, outer), None, m.frame.stack, annotations=cls.annotations)
    frame.defining = cls
    with m.inside(frame):
        m.run(node.body)
    for name, value in cls.attributes.items() if cls.extends(*ENUMS) else ():
        if not isinstance(value, Function) and not name.startswith("_"):
            cls.attributes[name] = Const(value.site, value.value if isinstance(value, Const) else name.lower(), name)
    m.trace.classes.append(cls)
    return cls


def construct(m: Machine, cls: Class, arguments: Arguments) -> Value:
    site, first = arguments.site, arguments.get(0)
    if cls.extends(*ENUMS) and first:
        if direct(first):
            return validators.validate_with_type(m, site, first, cls)
        return one_of(site, [each for each in members(cls) if constant(first) in (None, constant(each))] or [first])
    if is_model(cls) and direct(spread := arguments.kwargs.get("**")) and spread:
        return validators.validate_with_type(m, site, spread, cls)
    if cls.extends("TypedDict") or (cls.extends("dict", "UserDict", "defaultdict") and not cls.find("__init__")):
        return m.call(External(site, "builtins.dict"), arguments)
    instance = Instance(site, cls)
    cls.instances.append(instance)
    note_dependencies(m, instance, arguments)
    constructor = cls.find("__init__")
    base = next((each for each in cls.external_bases if not each.name.startswith(_NOT_BASES)), None)
    if base:
        made = record_call(m, base, Arguments(site) if constructor else arguments)
        instance.base = made if isinstance(made, External) else None
    if is_record(cls) or not constructor:
        _fill_fields(m, instance, Arguments(site) if constructor else arguments)
    if constructor:
        m.call(m.attribute(instance, "__init__", site), arguments)
    elif cls.find("__post_init__"):
        m.call_method(instance, "__post_init__")
    return instance


def _fill_fields(m: Machine, instance: Instance, arguments: Arguments) -> None:
    cls, site = instance.cls, arguments.site
    args = [*arguments.args, *list(arguments.args[-1:]) * len(fields(cls)) * arguments.spread]
    given = dict(zip(fields(cls), args, strict=False)) | arguments.kwargs
    spread = given.pop("**", None)
    for name in fields(cls) if is_record(cls) else ():
        if name not in given and spread:
            given[name] = containers.index(m, spread, Const(site, name), site)
        elif name not in given and (default := _default(m, cls.find(name))):
            given[name] = default
    if is_model(cls):
        validators.validate_fields(m, site, cls, given)
    for name, value in given.items():
        m.store(instance.attributes, instance.written, name, value)


def _default(m: Machine, declared: Value | None) -> Value | None:
    if not isinstance(declared, Opaque) or last_name(declared).lower() != "field":
        return declared
    factory = declared.kwargs.get("default_factory")
    return m.call(factory, Arguments(declared.site)) if factory else declared.argument("default", 0)


def model_method(m: Machine, owner: Value, name: str, arguments: Arguments) -> Value | None:
    """What pydantic, `NamedTuple` and dataclasses give a class or its instances."""
    site, first = arguments.site, next(iter(arguments.values), None)
    if isinstance(owner, Instance) and is_record(owner.cls):
        if name in ("model_dump", "dict", "_asdict", "model_dump_json", "json"):
            return containers.new_map(m, site, owner.attributes.items())
        if name in ("_replace", "model_copy", "copy"):
            update = arguments.kwargs.get("update")
            changes = update.entries if isinstance(update, Map) else arguments.kwargs
            return Instance(site, owner.cls, owner.attributes | changes)
    if not isinstance(owner, Class) or not is_model(owner):
        return None
    if name in ("model_json_schema", "schema"):
        return External(site, SCHEMA_OF, args=(owner,))
    if first and name in ("model_validate", "model_validate_json", "parse_obj", "parse_raw"):
        subject = validators.parse(site, first) or first if name in ("model_validate_json", "parse_raw") else first
        if isinstance(subject, Map):
            return construct(m, owner, Arguments(site, (), {str(key): each for key, each in subject.entries.items()}))
        return construct(m, owner, Arguments(site, (), {"**": subject}))
    return None
