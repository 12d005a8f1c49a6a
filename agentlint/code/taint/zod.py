"""Zod's schemas as JSON Schema. `...` stands for what cannot be read."""

import re
from collections.abc import Callable
from typing import Any

from agentlint.code.engine.values import Const, Map, Opaque, Seq, Value
from agentlint.code.engine.views import alternatives, constant, elements, is_a, text
from agentlint.knowledge import load

Read = Callable[[Value], Any]


def is_zod(value: Value | None) -> bool:
    """Whether it is a schema, or a table of them that stands for an object's."""
    if isinstance(value, Map):
        parts = [*value.entries.values(), *(each for _, each in value.rest)]
        return any(_is_schema(each) for part in parts for each in alternatives(part))
    return _is_schema(value)


def _is_schema(value: Value | None) -> bool:
    return isinstance(value, Opaque) and value.name.startswith("zod.")


def schema_of(value: Value, read: Read) -> Any:
    """`read` gives the schema of a part, or that of the values which a predicate accepts."""
    if isinstance(value, Map):
        properties = {key: read(each) for key, each in value.entries.items()}
        for spread in (read(each) for key, each in value.rest if not key):
            properties = _properties(spread) | properties
        return {"type": "object", "properties": properties, "additionalProperties": bool(value.rest)}
    if not (isinstance(value, Opaque) and value.parent):
        return ...
    name = value.callee.rpartition(".")[2]
    if not value.name.endswith("()"):
        owner = read(value.parent)
        return owner if name == "shape" else _properties(owner).get(name, ...)
    owner = value.parent.parent
    if owner and owner.receiver is None and not owner.name.endswith("()"):
        return _built(name, value, read)
    return _changed(read(owner) if owner else ..., name, value, read)


def _built(name: str, call: Opaque, read: Read) -> Any:
    """`z.string()` and the like."""
    first, known = call.args[0] if call.args else Const(call.site, None), load("zod")
    if name in known["types"]:
        return dict(known["types"][name])
    if name in known["formats"]:
        return {"type": "string", **known["formats"][name]}
    if name in ("enum", "nativeEnum", "literal"):
        members = list(first.entries.values() if isinstance(first, Map) else elements(first))
        values = [constant(each) for each in members]
        return {"enum": ... if None in values else values}
    if name in ("union", "discriminatedUnion"):
        return {"anyOf": [read(each) for each in elements(call.args[name != "union"] if call.args[1:] else first)]}
    if name in ("array", "set", "tuple"):
        items = {"anyOf": [*map(read, first.items)]} if isinstance(first, Seq) else read(first)
        return {"type": "array", "items": items}
    if name == "record":
        return {"type": "object", "additionalProperties": read(call.args[-1]) if call.args else True}
    if name.lower().endswith("object"):
        made = schema_of(first, read) if isinstance(first, Map) else read(first)
        return made | {"additionalProperties": True} if name == "looseObject" and isinstance(made, dict) else made
    if name in ("optional", "nullable", "nullish", "readonly", "preprocess"):
        return read(call.args[-1]) if call.args else ...
    return True if name in ("any", "unknown", "custom", "lazy") else ...


def _changed(schema: Any, name: str, call: Opaque, read: Read) -> Any:
    """`schema.max(80)` and the like. A method that is not known leaves it as it is."""
    first = call.args[0] if call.args else Const(call.site, None)
    if name in ("pipe", "or", "and"):
        return read(first) if name == "pipe" else {"anyOf" if name == "or" else "allOf": [schema, read(first)]}
    if name == "refine" and (proved := read(first)) is not ...:
        return proved
    if name == "array":
        return {"type": "array", "items": schema}
    if not isinstance(schema, dict):
        return schema
    if name in ("extend", "safeExtend", "merge"):
        more = read(first)
        is_open = schema.get("additionalProperties") or not _properties(more) or more["additionalProperties"]
        return schema | {"properties": _properties(schema) | _properties(more), "additionalProperties": is_open}
    if name in ("pick", "omit") and isinstance(first, Map):
        kept = {key: each for key, each in _properties(schema).items() if (key in first.entries) == (name == "pick")}
        return schema | {"properties": kept}
    if name in ("passthrough", "loose", "catchall"):
        return schema | {"additionalProperties": read(first) if call.args else True}
    return schema | _constraint(schema, name, first)


def _constraint(schema: dict[str, Any], name: str, given: Value) -> dict[str, Any]:
    if name == "describe":
        return {"description": text(given)}
    if schema.get("type") != "string":
        return {}
    if name in ("max", "length") and isinstance(constant(given), int):
        return {"maxLength": constant(given)}
    if name == "regex" and is_a(given, "patterns") and given.args and text(given.args[0]):
        is_tighter = "pattern" not in schema or text(given.args[0]).endswith("$")
        return {"pattern": text(given.args[0])} if is_tighter else {}
    if name == "startsWith" and "pattern" not in schema:
        return {"pattern": "^" + re.escape(text(given))}
    found: dict[str, Any] = load("zod")["formats"].get(name, {})
    return found


def _properties(schema: Any) -> dict[str, Any]:
    found: dict[str, Any] = schema.get("properties", {}) if isinstance(schema, dict) else {}
    return found
