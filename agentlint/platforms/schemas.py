"""Reading a JSON Schema for what it lets through."""

import re
from collections.abc import Callable
from typing import Any

from agentlint.model.schemas import ReplySchema, SchemaField
from agentlint.syntax.patterns import admits_prose
from agentlint.syntax.source import Span

Pointer = tuple[str | int, ...]
_QUOTE_NAME = re.compile(r"(^|_)(quotes?|quotations?|verbatim)(_text)?$|^(verbatim|quoted)_")
_SHORT_FORMATS = frozenset({"date", "date-time", "time", "duration", "uuid", "ipv4", "ipv6"})
_IMPLIED_TYPES = {"properties": "object", "additionalProperties": "object", "items": "array"} | dict.fromkeys(
    ("pattern", "maxLength"), "string"
)


def describe_schema(schema: Any, at: Span, locate: Callable[[Pointer], Span], *, enforced: bool = False) -> ReplySchema:
    """`schema` is plain JSON data, and `locate` places a path of keys and indexes into it."""
    survey = _Survey(schema, locate)
    survey.visit(schema, (), "")
    return ReplySchema(at, tuple(survey.free_text), tuple(survey.loose), tuple(survey.quotes), enforced)


class _Survey:
    def __init__(self, root: Any, locate: Callable[[Pointer], Span]) -> None:
        self.root = root
        self.locate = locate
        self.followed: set[Pointer] = {()}
        self.free_text: list[SchemaField] = []
        self.loose: list[SchemaField] = []
        self.quotes: list[SchemaField] = []

    def visit(self, schema: Any, pointer: Pointer, name: str) -> None:
        pending = [(schema, pointer, name)]
        while pending:
            schema, pointer, name = pending.pop()
            pending.extend(reversed(self._examine(schema, pointer, name)))

    def _open(self, pointer: Pointer, name: str, problem: str) -> None:
        field = SchemaField(name, self.locate(pointer), problem)
        self.free_text.append(field)
        self.loose.append(field)

    def _examine(self, schema: Any, pointer: Pointer, name: str) -> list[tuple[Any, Pointer, str]]:
        """Note what this schema admits by itself, and give the schemas of its parts."""
        if schema is False or (isinstance(schema, dict) and ("enum" in schema or "const" in schema)):
            return []
        if not isinstance(schema, dict):
            self._open(pointer, name, "accepts any value")
            return []
        if isinstance(schema.get("$ref"), str):
            return self._reference(schema["$ref"], pointer, name)
        types = _types(schema)
        for keyword in ("anyOf", "oneOf", "allOf"):
            options = schema.get(keyword)
            if isinstance(options, list) and options and not _constrains(schema):
                shared = {"type": schema["type"]} if "type" in schema else {}
                return [
                    (shared | option if isinstance(option, dict) else option, (*pointer, keyword, index), name)
                    for index, option in enumerate(options)
                    if keyword != "allOf" or index == _tightest(options)
                ]
        if not types:
            self._open(pointer, name, "accepts any value")
        elif "type" not in schema:  # Keywords bind values of their own type only.
            self.free_text.append(SchemaField(name, self.locate(pointer), "has no `type`, so other values pass"))
        if "string" in types:
            self._string(schema, pointer, name)
        parts = self._object(schema, pointer, name) if "object" in types else []
        return parts + (self._array(schema, pointer, name) if "array" in types else [])

    def _reference(self, reference: str, pointer: Pointer, name: str) -> list[tuple[Any, Pointer, str]]:
        steps = tuple(step.replace("~1", "/").replace("~0", "~") for step in reference.split("/")[1:])
        target = self.root if reference.partition("/")[0] == "#" else None
        for step in steps:
            target = target.get(step) if isinstance(target, dict) else None
        if target is None:
            self._open(pointer, name, "refers to a schema that is not in this file")
        elif steps not in self.followed:
            self.followed.add(steps)
            return [(target, steps, name)]
        return []

    def _string(self, schema: dict[str, Any], pointer: Pointer, name: str) -> None:
        words = re.sub(r"(?<=[a-z])(?=[A-Z])|-", "_", name.removesuffix("[]").rpartition(".")[2]).lower()
        pattern = schema.get("pattern")
        if isinstance(pattern, str) and not admits_prose(pattern):
            return
        if _QUOTE_NAME.search(words) or "verbatim" in str(schema.get("description", "")).lower():
            self.quotes.append(SchemaField(name, self.locate(pointer)))
        if "maxLength" in schema or str(schema.get("format")) in _SHORT_FORMATS:
            self.free_text.append(SchemaField(name, self.locate(pointer), "admits free text"))
        else:
            self._open(pointer, name, "is a string with no bound")

    def _object(self, schema: dict[str, Any], pointer: Pointer, name: str) -> list[tuple[Any, Pointer, str]]:
        parts: list[tuple[Any, Pointer, str]] = []
        for keyword in ("properties", "patternProperties"):
            listed = schema.get(keyword)
            for key, value in listed.items() if isinstance(listed, dict) else ():
                parts.append((value, (*pointer, keyword, key), f"{name}.{key}".lstrip(".")))
                if keyword == "patternProperties" and admits_prose(key):
                    self.free_text.append(SchemaField(name, self.locate(parts[-1][1]), "admits free text in its keys"))
        keyword = "additionalProperties" if "additionalProperties" in schema else "unevaluatedProperties"
        others = schema.get(keyword, True)
        if isinstance(others, dict) and others:
            parts.append((others, (*pointer, keyword), f"{name}.*".lstrip(".")))
            keys = schema.get("propertyNames")
            if not isinstance(keys, dict) or ("enum" not in keys and admits_prose(str(keys.get("pattern", "")))):
                self.free_text.append(SchemaField(name, self.locate(parts[-1][1]), "admits free text in its keys"))
        elif others is not False:
            self._open((*pointer, keyword) if keyword in schema else pointer, name, "is an open object")
        return parts

    def _array(self, schema: dict[str, Any], pointer: Pointer, name: str) -> list[tuple[Any, Pointer, str]]:
        parts: list[tuple[Any, Pointer, str]] = []
        for keyword in ("prefixItems", "items"):
            if isinstance(schema.get(keyword), list):
                parts += [(item, (*pointer, keyword, index), f"{name}[]") for index, item in enumerate(schema[keyword])]
        if "items" in schema and not isinstance(schema["items"], list):
            parts.append((schema["items"], (*pointer, "items"), f"{name}[]"))
        elif schema.get("maxItems") != len(parts) and schema.get("additionalItems") is not False:
            self._open(pointer, name, "is an array of anything")
        return parts


def _types(schema: dict[str, Any]) -> set[str]:
    written = schema.get("type")
    if written is None:
        return {kind for keyword, kind in _IMPLIED_TYPES.items() if keyword in schema}
    return {str(kind) for kind in (written if isinstance(written, list) else [written])}


def _constrains(schema: Any) -> bool:
    return isinstance(schema, dict) and not _IMPLIED_TYPES.keys().isdisjoint(schema)


def _tightest(options: list[Any]) -> int:
    """Every part of an `allOf` applies, so judging it by one part can only overstate what it admits."""
    marks = ("enum", "const", "$ref", "additionalProperties", "pattern", "maxLength", "type")
    ranks = [[isinstance(option, dict) and mark in option for mark in marks] for option in options]
    return ranks.index(max(ranks))
