"""Finding tools by their declarations: code that is kept together with what a model needs in order to call it."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from agentlint.code import ir
from agentlint.code.engine.values import Class, External, Function, Instance, Map, Opaque, Value
from agentlint.code.engine.views import alternatives, constant, elements, is_a, last_name, text
from agentlint.code.frameworks.support.program import Program
from agentlint.code.frameworks.support.reading import option, strings
from agentlint.code.frameworks.support.runs import ToolRun, own_parameters, properties_of, takes_one_table, unwrapped
from agentlint.knowledge.code import has_role, vocabulary

_SCHEMA = re.compile(r"schema|param|^inputs$|^args$|arguments|definition|^spec$|tool_spec|declaration", re.IGNORECASE)
_TOOL = re.compile(
    r"(^|_)tool(_?(spec|def\w*|message|base|handler))?$|[a-z]?Tool(Spec|Def\w*|Message|Base|Handler)?$"
    r"|(^|_)(ai|llm|agent|kernel)_(function|action|callable)$"
)


class Declared(NamedTuple):
    name: str
    function: Function
    description: Value | None = None
    is_own: bool = True
    """The framework is the program's own."""
    packed: bool = False
    """Its first parameter holds all the arguments."""

    fields_of: Class | None = None
    """The model whose fields are the arguments, and whose method it is."""

    def run(self, program: Program) -> ToolRun:
        if self.fields_of:
            return program.run_on_fields(self.function, self.name, self.fields_of)
        return program.run_tool(self.function, self.name, packed=self.packed)


def declared_tools(program: Program) -> Iterator[Declared]:
    yield from _given_to_libraries(program)
    for cls in list(program.classes):
        if any(is_a(base, "tool_bases") for base in cls.external_bases):
            yield from _of_library_class(program, cls)
        elif program.offers_tools or (program.calls_models and _is_named(cls)):
            yield from _of_own_class(program, cls)
    if program.offers_tools:
        yield from _in_records(program)
        yield from _of_functions(program)


def _given_to_libraries(program: Program) -> Iterator[Declared]:
    """The functions that are decorated as tools, or handed to something that makes or registers one."""
    for call in program.calls:
        if has_role(call.name.rstrip("()"), "tool_makers"):
            settings = call.parent if call.parent and call.name.endswith("()()") else call
            given = [each for value in call.values for each in alternatives(value)]
            for function in [each for each in map(program.function, given) if each][:1]:
                name = text(option(settings, "name", 0)) or function.declared.name
                yield Declared(name, function, option(settings, "description"), is_own=False)


def _of_library_class(program: Program, cls: Class) -> Iterator[Declared]:
    names = [*(strings(cls.find("spec_functions")) or ()), *_bodies(cls)]
    if not names and not cls.is_a("toolkits"):
        return
    instance = program.instance(cls)
    members = [program.attribute(instance, name) for name in names] or list(elements(option(instance, "tools")))
    for function in (each for each in members if isinstance(each, Function)):
        name = function.declared.name if function.declared.name not in _bodies(cls) else ""
        label = name or text(option(instance, "name")) or cls.name
        yield Declared(label, function, None if name else option(instance, "description"), is_own=False)


def _of_own_class(program: Program, cls: Class) -> Iterator[Declared]:
    """A class that describes itself and its arguments, and has a method that takes them."""
    members = [name for each in cls.lineage for name in (*each.attributes, *each.annotations)]
    is_named, has_schema = _is_named(cls), any(map(_SCHEMA.search, members))
    is_described = any("description" in name.lower() for name in members)
    if not _methods(cls) or any("abstractmethod" in map(last_name, each.decorators) for each in _methods(cls)):
        return
    if any(_TOOL.search(_decorator_name(each)) for each in cls.decorators) and not _bodies(cls):
        public = (program.attribute(program.instance(cls), each.name) for each in _methods(cls) if each.name[0] != "_")
        yield from (Declared(each.declared.name, each) for each in public if isinstance(each, Function))
        return
    if is_named and cls.is_a("models") and (bodies := [each for each in _methods(cls) if _takes_nothing(each)]):
        yield Declared(cls.name, bodies[0], fields_of=cls)
        return
    if not (has_schema or (is_named and (is_described or _is_called_by_name(cls)))):
        return
    instance = program.instance(cls)
    if constant(program.attribute(instance, "name")) == "" and _is_only_a_base(program, cls):
        return
    tables = [
        table for name in dict.fromkeys(members) if _SCHEMA.search(name) for table in _tables(program, instance, name)
    ]
    properties = {key for table in tables for key in properties_of(table)}
    if not (is_named or (properties and is_described) or any(map(_is_definition, tables))):
        return
    takers = [each.name for each in _methods(cls) if properties and properties <= _parameters(each)]
    for name in (_bodies(cls) or takers or _overrides(cls))[:1]:
        if function := program.function(program.attribute(instance, name)):
            label = text(program.attribute(instance, "name")) or next(filter(None, map(_label, tables)), cls.name)
            packed = takes_one_table(function, properties)
            yield Declared(label, function, program.attribute(instance, "description"), packed=packed)


def _is_named(cls: Class) -> bool:
    """Whether a base or a decorator calls it a tool."""
    family = [*(each.name for each in cls.lineage[1:]), *map(last_name, (*cls.external_bases, *cls.decorators))]
    return any(map(_TOOL.search, [*family, *map(_decorator_name, cls.decorators)]))


def _is_called_by_name(cls: Class) -> bool:
    """Whether a base leaves it a body that takes any keywords, and names no argument."""
    inherited = (base.attributes.get(name) for name in _bodies(cls) for base in cls.lineage[1:])
    kinds = ([each.kind for each in own_parameters(body)] for body in inherited if isinstance(body, Function))
    return any(each in (["keywords"], ["rest", "keywords"]) for each in kinds)


def _is_only_a_base(program: Program, cls: Class) -> bool:
    """Whether it has subclasses, and each has a body of its own."""
    heirs = cls.heirs(program.classes)
    return bool(heirs) and all(any(map(_bodies, each.lineage[: each.lineage.index(cls)])) for each in heirs)


def _in_records(program: Program) -> Iterator[Declared]:
    """A table or an object that holds a function, a description and a schema."""
    records: list[Map | Instance] = [each for cls in program.classes for each in cls.instances]
    for record in program.described_tables + records:
        held = record.entries if isinstance(record, Map) else record.attributes
        names = [str(each) for each in held]
        is_named = isinstance(record, Instance) and _TOOL.search(record.cls.name)
        if is_named or (any(each.startswith("desc") for each in names) and any(map(_SCHEMA.search, names))):
            bodies = vocabulary("tool_bodies") | vocabulary("function_fields")
            fields = (held[name] for name in sorted(held, key=lambda name: name not in bodies))
            functions = [each for each in fields if isinstance(each, Function | Opaque)]
            for function in [each for each in map(program.function, functions) if each][:1]:
                properties = {key for each in held.values() for key in properties_of(each)}
                name = text(option(record, "name")) or function.declared.name
                yield Declared(
                    name, function, option(record, "description"), packed=takes_one_table(function, properties)
                )


def _of_functions(program: Program) -> Iterator[Declared]:
    """A function that carries its schema, that the program's decorator makes a tool, or that answers a schema."""
    for function in program.functions:
        has_schema = any(map(_is_definition, function.attributes.values()))
        if has_schema or any(_TOOL.search(_decorator_name(each)) for each in function.decorators):
            yield Declared(function.declared.name, function.declared)
        elif function.owner and len(function.code.parameters) == 2 and _answers(program, function):
            yield Declared(function.name, function, packed=True)


def _answers(program: Program, method: Function) -> bool:
    """Whether it takes a model that has the method's own name as the default of a field."""
    kinds = alternatives(program.annotation(method, method.code.parameters[1]))
    models = [each for each in kinds if isinstance(each, Class) and (each.is_a("models") or each.external_bases)]
    return any(text(each) == method.name for cls in models for each in cls.attributes.values())


def _decorator_name(decorator: Value) -> str:
    """The name of one of the program's own decorators, or of the function that made it."""
    if isinstance(decorator, Function):
        return decorator.closure.function or decorator.name
    return (
        decorator.cls.name
        if isinstance(decorator, Instance)
        else decorator.name
        if isinstance(decorator, Class)
        else ""
    )


def _methods(cls: Class) -> list[Function]:
    """Those that the class itself defines, and that take arguments or could."""
    found = (each.declared for each in cls.attributes.values() if isinstance(each, Function))
    return [each for each in found if each.code.kind != "getter" and each.name != ir.INIT and each.code.body]


def _bodies(cls: Class) -> list[str]:
    own = {each.name for each in _methods(cls)}
    return sorted(own & {*vocabulary("tool_bodies"), ir.CALL})


def _takes_nothing(method: Function) -> bool:
    return method.name in vocabulary("tool_bodies") and len(method.code.parameters) == 1


def _overrides(cls: Class) -> list[str]:
    """The methods with arguments that a base leaves to it."""
    found = [each.name for each in _methods(cls) if len(each.code.parameters) > 1]
    inherited = (base.attributes[name] for name in found for base in cls.lineage[1:] if name in base.attributes)
    return [e.name for e in inherited if isinstance(e, Function) and "abstractmethod" in map(last_name, e.decorators)]


def _parameters(function: Function) -> set[str]:
    return {each.name for each in function.declared.code.parameters}


def _tables(program: Program, instance: Instance, name: str) -> list[Value]:
    """What a member is, or what it gives if it is a method with no arguments."""
    member = program.attribute(instance, name)
    if isinstance(member, Function):
        return program.returns(member) if len(member.code.parameters) <= len(member.bound) else []
    return alternatives(member)


def _label(table: Value) -> str:
    return text(option(unwrapped(table), "name"))


def _is_definition(table: Value) -> bool:
    """Whether it is a tool as a model's API takes one."""
    inner = unwrapped(table)
    keys = inner.entries if isinstance(inner, Map) else inner.kwargs if isinstance(inner, External) else {}
    return "name" in keys and not keys.keys().isdisjoint(("parameters", "input_schema", "inputSchema"))
