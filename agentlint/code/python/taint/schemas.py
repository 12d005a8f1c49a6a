"""Values and type annotations as JSON Schema."""

from typing import Any

from agentlint.code.python import ir
from agentlint.code.python.conditions import possible
from agentlint.code.python.machine import Machine
from agentlint.code.python.taint.shapes import Kind, Shape
from agentlint.code.python.values import (
    Class,
    Const,
    Map,
    Namespace,
    Opaque,
    Seq,
    Value,
    alternatives,
    constant,
    elements,
    options,
)

_MAX_VALUES = 20_000
_SCALARS = {
    **dict.fromkeys(("str", "StrictStr", "constr", "bytes", "HttpUrl", "AnyUrl", "Path"), "string"),
    **dict.fromkeys(("int", "StrictInt", "PositiveInt", "NonNegativeInt", "conint"), "integer"),
    **dict.fromkeys(("float", "Decimal", "confloat", "condecimal", "PositiveFloat"), "number"),
    **dict.fromkeys(("UUID", "UUID4", "date", "datetime", "time", "timedelta", "EmailStr"), "number"),
    **dict.fromkeys(("bool", "StrictBool"), "boolean"),
    **dict.fromkeys(("dict", "Dict", "Mapping"), "object"),
}
_ARRAYS = frozenset({"list", "List", "Sequence", "set", "Set", "frozenset", "tuple", "Tuple", "conlist"})
_CONSTRAINTS = {"pattern": "pattern", "regex": "pattern", "max_length": "maxLength", "description": "description"}
SCHEMA_OF = "pydantic.json_schema()"
"""The name of what `Model.model_json_schema()` gives. Its argument is the model."""
ENUMS = ("Enum", "StrEnum", "IntEnum")
MODELS = ("BaseModel", "RootModel", "Struct", "SQLModel")


def last_name(value: Value) -> str:
    """`Literal` for `typing.Literal[...]`."""
    return value.name.rstrip("[]()").rpartition(".")[2] if isinstance(value, Opaque) else ""


def is_record(cls: Class) -> bool:
    """Whether its annotations are its constructor's parameters."""
    decorated = any(last_name(each) in ("dataclass", "define") for base in cls.lineage for each in base.decorators)
    return decorated or cls.extends("NamedTuple", "TypedDict", "BaseSettings", *MODELS)


def is_model(cls: Class) -> bool:
    """Whether building one validates its fields."""
    return cls.extends(*MODELS) or any(
        isinstance(each, Opaque) and each.name.startswith("pydantic.") for each in cls.decorators
    )


def fields(cls: Class) -> dict[str, tuple[Class, ir.Expr]]:
    return {
        name: (owner, annotation)
        for owner in reversed(cls.lineage)
        for name, annotation in owner.annotations.items()
        if name != "model_config"
    }


def annotated(m: Machine, namespace: Namespace, annotation: ir.Expr) -> Value:
    """An annotation's value. One in quotes is read if it is a plain name."""
    if isinstance(annotation, ir.Literal) and isinstance(annotation.value, str):
        annotation = ir.Name(annotation.site, annotation.value.removesuffix(" | None"))
    return m.eval_in(namespace, annotation)


def shape_of(m: Machine, value: Value) -> Shape:
    """The schema that a dict spells out, or that a type implies."""
    reader = Reader(m)
    is_dict = any(isinstance(each, Map) or getattr(each, "name", "") == SCHEMA_OF for each in alternatives(value))
    return Shape(reader.plain(value) if is_dict else reader.of_type(value), value.site, Kind.SCHEMA, reader.places)


class Reader:
    def __init__(self, m: Machine) -> None:
        self.m = m
        self.places: dict[int, ir.Site] = {}
        self._open: list[Value] = []
        self._left = _MAX_VALUES

    def plain(self, value: Value) -> Any:
        """JSON data, with `...` for what is not constant."""
        found = [each for each, given in options(value) if not given or possible(self.m.known | given)]
        self._left -= 1
        if len(found) != 1 or found[0] in self._open or self._left < 0:
            return ...
        self._open.append(value := found[0])
        data: Any = value.value if isinstance(value, Const) else ...
        if isinstance(value, Seq):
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
        if isinstance(value, Const):
            return {"type": "null"} if value.value is None else ...
        return self._of_library_type(value) if isinstance(value, Opaque) else ...

    def _of_library_type(self, value: Opaque) -> Any:
        name = last_name(value)
        key = value.args[0] if value.args else None
        inner = key.items if isinstance(key, Seq) else [key] if key else []
        if name == "Literal":
            return {"enum": [self.plain(each) for each in inner]}
        if name in ("Optional", "Union") and inner:
            return {"anyOf": [self.of_type(each) for each in inner]}
        if name in ("Annotated", "Required", "NotRequired", "Final") and inner:
            return self._constrained(self.of_type(inner[0]), inner[1:])
        if name in _ARRAYS:
            return {"type": "array", "items": self.of_type(inner[0]) if inner else True}
        if name in _SCALARS:
            return self._constrained({"type": _SCALARS[name]}, [value])
        return True if name in ("Any", "object") else ...

    def _of_class(self, cls: Class) -> Any:
        if cls.extends(*ENUMS):
            return {"enum": [each.value for each in cls.attributes.values() if isinstance(each, Const)]}
        self._open.append(cls)
        properties = {}
        for name, (owner, annotation) in fields(cls).items():
            default = list(elements(cls.find(name)))
            schema = self._constrained(self.of_type(annotated(self.m, owner.closure, annotation)), default)
            properties[name] = self._placed(dict(schema), annotation.site) if isinstance(schema, dict) else schema
        self._open.pop()
        schema = {"type": "object", "properties": properties, "additionalProperties": _keeps_extras(cls)}
        return self._placed(schema, cls.site)

    def _constrained(self, schema: Any, marks: list[Value]) -> Any:
        if not isinstance(schema, dict):
            return schema
        if "anyOf" in schema:
            return {"anyOf": [self._constrained(each, marks) for each in schema["anyOf"]]}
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
    return extra is not None and "allow" in (constant(extra), last_name(extra))
