"""Checking a document's shape against a JSON Schema."""

import json
from collections.abc import Callable, Iterator
from functools import cache
from typing import TYPE_CHECKING, Any

from agentlint.knowledge import load
from agentlint.model.facts import Reason, Rejected
from agentlint.syntax.node import Node

if TYPE_CHECKING:
    from jsonschema import ValidationError

_NOUNS = {"array": "a list", "object": "a mapping", "string": "a string", "boolean": "true or false", "null": ""}
_TYPES = {list: "array", dict: "object", str: "string", bool: "boolean", type(None): "null"}
_FITS: dict[str, Callable[[Node, Any], bool]] = {
    "type": lambda node, names: _TYPES.get(type(node.value)) in ([names] if isinstance(names, str) else names),
    "required": lambda node, keys: not isinstance(node.value, dict) or all(key in node for key in keys),
    "minLength": lambda node, least: len(node.text) >= least,
    "items": lambda node, shape: all(plainly_fits(each, shape) for each in node),
    "properties": lambda node, shapes: all(plainly_fits(node[key], shapes[key]) for key in shapes if key in node),
    # This also asks it of the keys that `properties` names, which can only leave more to jsonschema.
    "additionalProperties": lambda node, shape: all(plainly_fits(each, shape) for each in node.mapping.values()),
    "enum": lambda node, choices: isinstance(node.value, str) and node.value in choices,
}


def check_shape(node: Node, name: str, effect: str, **names: str) -> Iterator[Rejected]:
    """Where `node` departs from `knowledge/data/shapes/<name>.yaml`. `effect` is the key of the `Reason`."""
    if not plainly_fits(node, load(f"shapes/{name}")):
        yield from _rejections(node, _errors(name, json.dumps(node.plain())), effect, names)


def plainly_fits(node: Node, shape: dict[str, Any]) -> bool:
    """Whether a value surely has the shape. Most do, and jsonschema takes longer to load than a small check to run."""
    return all(keyword in _FITS and _FITS[keyword](node, wanted) for keyword, wanted in shape.items())


def check_json_schema(node: Node, schema: Any, effect: str, **names: str) -> Iterator[Rejected]:
    """Where `schema`, the data read from `node`, is not a valid JSON Schema."""
    return _rejections(node, _errors(None, json.dumps(schema)), effect, names)


@cache
def _errors(name: str | None, document: str) -> "list[ValidationError]":
    from jsonschema import Draft7Validator
    from jsonschema.exceptions import best_match

    validator = Draft7Validator(load(f"shapes/{name}") if name else Draft7Validator.META_SCHEMA)
    return [best_match([error]) for error in validator.iter_errors(json.loads(document))]


def _rejections(node: Node, errors: "list[ValidationError]", effect: str, names: dict[str, str]) -> Iterator[Rejected]:
    for error in {(tuple(error.absolute_path), error.validator): error for error in errors}.values():
        path = tuple(error.absolute_path)
        keys = [step for step in path if isinstance(step, str)]
        subject = Reason("shape.key", name=keys[-1]) if keys else Reason("shape.document")
        if path and isinstance(path[-1], int):
            subject = Reason("shape.entry", of=subject)
        mismatch = _mismatch(error, subject)
        yield Rejected(
            node.follow(path).head, Reason(effect, **names, mismatch=mismatch), f"{node.at} {keys} {mismatch}"
        )


def _mismatch(error: "ValidationError", subject: Reason) -> Reason:
    """It leaves out the value, which may be long or secret."""
    wanted: Any = error.validator_value
    match str(error.validator):
        case "required":
            present: Any = error.instance
            return Reason("shape.required", subject=subject, keys=tuple(key for key in wanted if key not in present))
        case "type":
            nouns = (_NOUNS.get(kind, "a number") for kind in ([wanted] if isinstance(wanted, str) else wanted))
            return Reason("shape.type", subject=subject, expected=" or ".join(filter(None, nouns)))
        case "enum":
            choices = tuple(json.dumps(choice).strip('"') for choice in wanted if choice is not None)
            return Reason("shape.enum", subject=subject, choices=choices)
        case "minItems" | "minLength" if wanted == 1:
            return Reason("shape.empty", subject=subject)
        case "not":
            return Reason("shape.exclusive", subject=subject, keys=tuple(wanted["required"]))
        case "maxItems":
            return Reason("shape.too-many", subject=subject, most=str(wanted))
    return Reason("shape.invalid", subject=subject)
