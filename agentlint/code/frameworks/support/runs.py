"""One run of a tool's body: the arguments that it is given, and what it does."""

from collections.abc import Collection
from typing import Any, NamedTuple

from agentlint.code import ir
from agentlint.code.engine import heap
from agentlint.code.engine.choices import leaves
from agentlint.code.engine.state import State
from agentlint.code.engine.values import Class, Const, Data, Function, Instance, Map, Opaque, Origin, Unknown, Value
from agentlint.code.engine.views import alternatives, elements, text, type_name, wording
from agentlint.code.frameworks.support.reading import option
from agentlint.code.taint.capabilities import Effect
from agentlint.code.taint.data import STRUCTURED
from agentlint.code.taint.schemas import Reader
from agentlint.code.taint.shapes import Kind, Shape
from agentlint.knowledge.code import vocabulary
from agentlint.model.grants import NOTHING, Capability

_SENDS = frozenset({Capability.WRITE, Capability.EGRESS})

_MOST_METHODS = 12


class ToolRun(NamedTuple):
    """What a tool's body does when the model chooses its arguments."""

    effects: list[Effect]
    returns: list[Value]
    raises: bool = False

    @property
    def calls(self) -> list[Opaque]:
        """Its calls of libraries, but for those that are known to do nothing."""
        return [each.call for each in self.effects]

    @property
    def asked(self) -> bool:
        """Whether the loop that dispatches to it has a person approve all that it does."""
        return {each.asked for each in self.effects if each.capabilities != NOTHING} == {True}


def tool_arguments(
    state: State, function: Function, origin: Origin, packed: bool, skip: Collection[str]
) -> dict[str, Value]:
    """Untrusted data for each parameter that the model fills in. Their types become the origin's schema."""
    declared, skip = {}, {*skip, *from_harness(function)}
    given: dict[str, Value] = {}
    with state.root(function.declared.closure):
        for each in function.declared.code.parameters[len(function.bound) :]:
            marks = [state.eval(part) for part in (each.annotation, each.default) if part]
            if each.name in skip or each.name in vocabulary("context_parameters") or _is_injected(marks):
                continue
            path = (STRUCTURED,) if packed or each.kind == "keywords" else (STRUCTURED, each.name)
            model = marks[0] if each.annotation and isinstance(marks[0], Class) and marks[0].is_a("models") else None
            given[each.name] = Data(each.site, origin, path, ((each.site, f"the model chooses `{each.name}`"),), model)
            reader = Reader(state)
            declared[each.name] = reader.constrained(reader.of_type(marks[0]), marks[1:]) if each.annotation else True
    if not packed:
        schema = {"type": "object", "properties": {k: True if v is ... else v for k, v in declared.items()}}
        origin.schema = Shape(schema | {"additionalProperties": {"type": "string"}}, function.site, Kind.SCHEMA)
    return given


def fill_argument_fields(state: State, method: Function, origin: Origin) -> None:
    """A tool that is built for each call is given the call's name and arguments then, and its body names none."""
    owner = next(iter(method.bound), None)
    if not isinstance(owner, Instance) or any(each.kind in ("plain", "keyword") for each in own_parameters(method)):
        return
    for constructor in (each.attributes.get(ir.INIT) for each in owner.cls.lineage):
        taken = {each.name: each.site for each in constructor.code.parameters} if type(constructor) is Function else {}
        if "name" not in taken or "description" in taken:
            continue
        for name in vocabulary("argument_fields").intersection(taken):
            if isinstance(owner.attributes.get(name), Unknown):
                data = Data(taken[name], origin, (STRUCTURED,), ((taken[name], f"the model chooses `{name}`"),))
                with state.root(method.closure):
                    heap.store(state, owner, name, data)


def own_parameters(function: Function) -> list[ir.Parameter]:
    """Without its receiver and a framework's context."""
    return [each for each in function.declared.code.parameters if each.name not in vocabulary("context_parameters")]


def takes_one_table(function: Function, properties: Collection[Any]) -> bool:
    """Whether its one parameter holds all of a tool's arguments, which may be known to be these."""
    own = {each.name for each in own_parameters(function)}
    return len(own) == 1 and (bool(properties) or own <= vocabulary("packed_parameters")) and own.isdisjoint(properties)


def from_harness(method: Function) -> set[str]:
    """The parameters after one that takes all of a tool's arguments, if its object's schema names none of them."""
    own = own_parameters(method)
    if not own or own[0].kind != "plain" or own[0].default or own[0].name not in vocabulary("packed_parameters"):
        return set()
    schemas = [option(owner, member) for owner in method.bound[:1] for member in vocabulary("schema_members")]
    properties = {name for schema in schemas for each in elements(schema) for name in _argument_names(each)}
    names = {each.name for each in own}
    return names - {own[0].name} if properties and names.isdisjoint(properties) else set()


def _argument_names(schema: Value) -> list[Any]:
    """Those of a whole schema, or of one entry of a list of typed arguments."""
    name = text(option(schema, "name")) if option(schema, "type") else ""
    return properties_of(schema) or [name] * bool(name)


def unwrapped(definition: Value) -> Value:
    """A tool's definition, without the table that OpenAI's API puts around it."""
    return option(definition, "function") or definition


def properties_of(table: Value) -> list[Any]:
    """The names of the arguments in a JSON Schema, a tool's definition or a model."""
    if isinstance(table, Class) and table.is_a("models"):
        return list(table.annotations)
    inner = unwrapped(table)
    schema = option(inner, "parameters") or option(inner, "input_schema") or option(inner, "inputSchema") or inner
    found = option(schema, "properties") if wording(option(schema, "type")) == "object" else None
    return list(found.entries) if isinstance(found, Map) else []


def is_receipt(result: Value) -> bool:
    """Whether a tool returns only its own words, its arguments and the status of a request."""
    return all(
        each.name.endswith((".status_code", ".ok")) if isinstance(each, Opaque) else isinstance(each, Const | Data)
        for each, _, _ in leaves(result)
    )


def unanswered(effect: Effect) -> Effect:
    """A request that sends, and whose answer the model is not shown, brings no text in and is made for its effect."""
    if effect.capabilities != _SENDS | {Capability.INGEST}:
        return effect
    unsure = effect.doubtful & _SENDS
    return effect._replace(capabilities=_SENDS, doubtful=unsure - {Capability.WRITE} if unsure == _SENDS else unsure)


def _is_injected(marks: list[Value]) -> bool:
    """Whether an annotation or a default says that the framework supplies the argument."""
    kinds = [each for mark in marks for each in alternatives(mark)]
    kinds += [leaf for each in kinds if isinstance(each, Opaque) for leaf, _, _ in leaves(*each.args)]
    return any(type_name(each) in vocabulary("context_types") or _is_service_class(each) for each in kinds)


def _is_service_class(kind: Value) -> bool:
    """Whether it has a constructor of its own and too many methods to be a table of arguments."""
    members = kind.attributes if isinstance(kind, Class) else {}
    return ir.INIT in members and sum(isinstance(each, Function) for each in members.values()) > _MOST_METHODS
