"""Values and type annotations as JSON Schema."""

from typing import Any

from agentlint.code import ir
from agentlint.code.engine.conditions import either, possible
from agentlint.code.engine.observations import Summary
from agentlint.code.engine.state import Arguments, Frame, State
from agentlint.code.engine.values import Class, Const, Data, Function, Map, Opaque, Origin, Seq, Value
from agentlint.code.engine.views import alternatives, constant, elements, options, type_name
from agentlint.code.taint import zod
from agentlint.code.taint.data import STRUCTURED
from agentlint.code.taint.shapes import Fits, Kind, Shape
from agentlint.knowledge.code import vocabulary

_MAX_VALUES = 20_000
_CONSTRAINTS = {"pattern": "pattern", "regex": "pattern", "max_length": "maxLength", "description": "description"}
SCHEMA_OF = "?schema()"
"""The name of a class's JSON Schema. Its argument is the class."""


def fields(cls: Class) -> dict[str, tuple[Class, ir.Expr]]:
    return {
        name: (owner, annotation)
        for owner in reversed(cls.lineage)
        for name, annotation in owner.annotations.items()
        if name != "model_config"
    }


def shape_of(state: State, value: Value) -> Shape:
    """The schema that a dict spells out, or that a type implies."""
    reader = Reader(state)
    is_dict = any(isinstance(each, Map) or getattr(each, "name", "") == SCHEMA_OF for each in alternatives(value))
    is_dict = is_dict and not any(map(zod.is_zod, alternatives(value)))
    return Shape(reader.plain(value) if is_dict else reader.of_type(value), value.site, Kind.SCHEMA, reader.places)


class Reader:
    def __init__(self, state: State) -> None:
        self.state = state
        self.places: dict[int, ir.Site] = {}
        self._open: list[Value] = []
        self._left = _MAX_VALUES

    def plain(self, value: Value) -> Any:
        """JSON data, with `...` for what is not constant."""
        found = [each for each, given in options(value) if not given or possible(self.state.known | given)]
        self._left -= 1
        if len(found) != 1 or found[0] in self._open or self._left < 0:
            return ...
        self._open.append(value := found[0])
        data: Any = value.value if isinstance(value, Const) else ...
        if isinstance(value, Opaque) and zod.is_zod(value):
            data = zod.schema_of(value, self.of_type)
        elif isinstance(value, Seq):
            data = [self.plain(each) for each in value.items]
        elif isinstance(value, Map) and not (value.rest and not value.entries):
            data = self._placed({key: self.plain(each) for key, each in value.entries.items()}, value.site)
        elif isinstance(value, Opaque) and value.name == SCHEMA_OF:
            data = self.of_type(value.args[0])
        self._open.pop()
        return data

    def of_type(self, value: Value) -> Any:
        found = alternatives(value)
        self._left -= 1
        if len(found) != 1:
            return {"anyOf": [self.of_type(each) for each in found]}
        if (value := found[0]) in self._open or self._left < 0:
            return True
        if isinstance(value, Class):
            return self._of_class(value)
        if isinstance(value, Function) and self.state.language.options_objects:
            return self._accepted_by(value)
        if zod.is_zod(value):
            schema = zod.schema_of(value, self.of_type)
            return self._placed(schema, value.site) if isinstance(schema, dict) else schema
        if isinstance(value, Const):
            return {"type": "null"} if value.value is None else ...
        return self._of_library_type(value) if isinstance(value, Opaque) else ...

    def _accepted_by(self, predicate: Function) -> Any:
        """The schema that a value fits whenever the predicate holds for it."""
        state, subject = self.state, Data(predicate.site, Origin(predicate.site), (STRUCTURED,))
        with state.summarising(Summary(), Frame(predicate.closure)):
            verdicts = options(state.call(predicate, Arguments(predicate.site, [subject])))
            known = state.known | either(given for each, given in verdicts if not isinstance(each, Const) or each.value)
        fits = [each.shape for each in known if isinstance(each, Fits) and each.key == subject.key]
        return min(fits, key=lambda each: each.site.start).schema if fits else ...

    def _of_library_type(self, value: Opaque) -> Any:
        name, types = type_name(value), self.state.language.types
        key = value.args[0] if value.args else None
        inner = key.items if isinstance(key, Seq) else [key] if key else []
        if name == "Literal":
            return {"enum": [self.plain(each) for each in inner]}
        if name in vocabulary("unions") and inner:
            return {"anyOf": [self.of_type(each) for each in inner]}
        if name in ("Annotated", "Required", "NotRequired", "Final") and inner:
            return self.constrained(self.of_type(inner[0]), inner[1:])
        if types.get(name) == "array":
            return {"type": "array", "items": self.of_type(inner[0]) if inner else True}
        if name in types:
            return self.constrained({"type": types[name]}, [value])
        return True if name in ("Any", "object") else ...

    def _of_class(self, cls: Class) -> Any:
        if cls.is_a("enums"):
            return {"enum": [each.value for each in cls.attributes.values() if isinstance(each, Const)]}
        self._open.append(cls)
        properties = {}
        for name, (owner, annotation) in fields(cls).items():
            default = list(elements(cls.find(name)))
            schema = self.constrained(self.of_type(self.state.eval_in(owner.closure, annotation)), default)
            properties[name] = self._placed(dict(schema), annotation.site) if isinstance(schema, dict) else schema
        self._open.pop()
        schema = {"type": "object", "properties": properties, "additionalProperties": _keeps_extras(cls)}
        return self._placed(schema, cls.site)

    def constrained(self, schema: Any, marks: list[Value]) -> Any:
        if not isinstance(schema, dict):
            return schema
        if "anyOf" in schema:
            return {"anyOf": [self.constrained(each, marks) for each in schema["anyOf"]]}
        given = {key: each for mark in marks if isinstance(mark, Opaque) for key, each in mark.kwargs.items()}
        return schema | {_CONSTRAINTS[key]: _pattern(each) for key, each in given.items() if key in _CONSTRAINTS}

    def _placed(self, schema: dict[Any, Any], site: ir.Site) -> dict[Any, Any]:
        self.places[id(schema)] = site
        return schema


def _pattern(value: Value) -> Any:
    return constant(value.args[0] if isinstance(value, Opaque) and value.args else value)


def _keeps_extras(cls: Class) -> bool:
    """A model drops the fields that it does not declare unless it is told to allow them."""
    config = cls.find("model_config") or cls.find("Config")
    settings = cls.keywords
    match config:
        case Map():
            settings = config.entries
        case Opaque():
            settings = config.kwargs
        case Class():
            settings = config.attributes
    extra = settings.get("extra")
    return extra is not None and "allow" in (constant(extra), type_name(extra))
