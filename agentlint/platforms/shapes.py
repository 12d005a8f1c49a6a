"""Checking a document's shape against a JSON Schema."""

import json
from functools import cache
from typing import TYPE_CHECKING, Any

from agentlint.knowledge import load
from agentlint.loader import Loader
from agentlint.model.facts import Rejected
from agentlint.model.wording import listing
from agentlint.syntax.node import Node

if TYPE_CHECKING:
    from jsonschema import ValidationError

_NOUNS = {"array": "a list", "object": "a mapping", "string": "a string", "boolean": "true or false", "null": ""}


def check_shape(loader: Loader, node: Node, name: str, consequence: str, *, minor: bool = False) -> None:
    """Record where `node` departs from `knowledge/data/shapes/<name>.yaml`. `consequence` is a sentence."""
    shape = load(f"shapes/{name}")
    if shape.keys() != {"properties"} or not shape["properties"].keys().isdisjoint(node.mapping):
        _record(loader, node, _errors(name, json.dumps(node.plain())), consequence, minor)


def check_json_schema(loader: Loader, node: Node, schema: Any, consequence: str) -> None:
    """Record where `schema`, the data read from `node`, is not a valid JSON Schema."""
    _record(loader, node, _errors(None, json.dumps(schema)), consequence, minor=True)


@cache
def _errors(name: str | None, document: str) -> "list[ValidationError]":
    from jsonschema import Draft7Validator
    from jsonschema.exceptions import best_match

    validator = Draft7Validator(load(f"shapes/{name}") if name else Draft7Validator.META_SCHEMA)
    return [best_match([error]) for error in validator.iter_errors(json.loads(document))]


def _record(loader: Loader, node: Node, errors: "list[ValidationError]", consequence: str, minor: bool) -> None:
    for error in {(tuple(error.absolute_path), error.validator): error for error in errors}.values():
        path = tuple(error.absolute_path)
        subject = next((f"`{step}`" for step in reversed(path) if isinstance(step, str)), "the document")
        if path and isinstance(path[-1], int):
            subject = f"an entry of {subject}"
        problem, fix = _describe(error, subject)
        sentence = f"{problem[0].upper()}{problem[1:]}. {consequence}"
        # The entries of a list that are all wrong in one way are mended together.
        cause = f"{node.at} {[step for step in path if isinstance(step, str)]} {problem}"
        loader.model.add(Rejected(node.follow(path).head, sentence, fix, minor, cause))


def _describe(error: "ValidationError", subject: str) -> tuple[str, str]:
    """The problem and its fix. jsonschema's own message would quote the value, which may be long or secret."""
    wanted: Any = error.validator_value
    match str(error.validator):
        case "required":
            present: Any = error.instance
            missing = listing(key for key in wanted if key not in present)
            return f"{subject} lacks {missing}", f"Add {missing}."
        case "type":
            nouns = [_NOUNS.get(kind, "a number") for kind in ([wanted] if isinstance(wanted, str) else wanted)]
            expected = " or ".join(filter(None, nouns))
            return f"{subject} must be {expected}", f"Write it as {expected}."
        case "enum":
            choices = ", ".join(f"`{json.dumps(choice).strip(chr(34))}`" for choice in wanted if choice is not None)
            return f"{subject} has a value that is not allowed", f"Use one of {choices}."
        case "minItems" | "minLength" if wanted == 1:
            return f"{subject} is empty", "Fill it in or remove it."
        case "not":
            return f"{subject} has both {listing(wanted['required'])}", "Keep one of them."
        case "maxItems":
            return f"{subject} has more than {wanted} entries", f"Keep at most {wanted}."
    return f"{subject} is not valid here", "Correct the value."
