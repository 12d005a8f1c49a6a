"""Values of a settings file that have the wrong type for their key."""

import json
import re
from collections.abc import Callable, Iterator
from functools import cache
from typing import Any, NamedTuple

from agentlint.knowledge import load
from agentlint.syntax.node import Node

_TYPES: dict[str, tuple[str, Callable[[Any], bool]]] = {
    "boolean": ("true or false", lambda value: isinstance(value, bool)),
    "string": ("a string", lambda value: isinstance(value, str)),
    "number": ("a number", lambda value: type(value) in (int, float)),
    "count": ("a whole number above zero", lambda value: type(value) in (int, float) and value > 0 == value % 1),
    "list": ("a list", lambda value: isinstance(value, list)),
    "map": ("a mapping", lambda value: isinstance(value, dict)),
}


class Mistyped(NamedTuple):
    node: Node
    key: str
    """Its path, as in `permissions.defaultMode`."""
    expected: str
    """A noun phrase: "a list", "one of `a`, `b`"."""
    drops_file: bool
    repair: str = ""
    """The JSON that its author must have meant, when there is one such value."""


def mistyped(settings: Node) -> list[Mistyped]:
    if not isinstance(settings.value, dict):
        return [Mistyped(settings, "", "a mapping", drops_file=True)]
    # A key such as `"permissions.deny"` is one unknown key, and not a path.
    known = ((key, node) for key, node in settings.mapping.items() if "." not in key)
    return [wrong for key, node in known for wrong in _check(node, key, key)]


def _check(node: Node, path: str, shown: str) -> Iterator[Mistyped]:
    """`path` is the key in the table, and `shown` the key as it is written."""
    table = load("setting_types")
    choices, types = table["choices"].get(path, "").split(), _types().get(path, ())
    drops = path not in table["lenient"].split()
    if choices and node.value not in choices:
        meant = [each for each in choices if _letters(each) == _letters(node.text)]
        expected = "one of " * (len(choices) > 1) + ", ".join(f"`{each}`" for each in choices)
        yield Mistyped(node, shown, expected, drops, json.dumps(meant[0]) if meant else "")
    elif types and not any(_TYPES[each][1](node.value) for each in types):
        yield Mistyped(node, shown, " or ".join(_TYPES[each][0] for each in types), drops, _repair(node, path, types))
    elif types:
        if missing := [key for key in table["required"].get(path, "").split() if key not in node]:
            yield Mistyped(node, shown, f"a mapping with `{missing[0]}`", drops)
        for item in node:
            yield from _check(item, f"{path}[]", f"{shown}[]")
        for key, child in node.mapping.items():
            any_key = f"{path}.*" in _types() or f"{path}.*" in table["choices"]
            yield from _check(child, f"{path}.{'*' if any_key else key}", f"{shown}.{key}")


def _repair(node: Node, path: str, types: tuple[str, ...]) -> str:
    """A boolean or a number in quotes, or one string in place of a list of them."""
    if "boolean" in types and node.text.lower() in ("true", "false"):
        return node.text.lower()
    if not {"number", "count"}.isdisjoint(types) and re.fullmatch(r"[1-9][0-9]*", node.text):
        return node.text
    if _types().get(f"{path}[]") == ("string",) and node.text and "," not in node.text:
        return json.dumps([node.text], ensure_ascii=False)
    return ""


def _letters(text: str) -> str:
    return re.sub(r"[\W_]", "", text).lower()


@cache
def _types() -> dict[str, tuple[str, ...]]:
    types: dict[str, tuple[str, ...]] = {}
    for name, paths in load("setting_types")["types"].items():
        for path in paths.split():
            types |= (
                {path: ("list",), f"{path}[]": ("string",)} if name == "strings" else {path: (*name.split(" or "),)}
            )
    return types
