"""Values of a settings file that have the wrong type for their key."""

import json
import re
from collections.abc import Callable, Iterator
from functools import cache
from typing import Any, NamedTuple

from agentlint.knowledge import load
from agentlint.model.components import Root
from agentlint.model.facts import Reason, Rejected
from agentlint.model.findings import Edit
from agentlint.model.wording import joined
from agentlint.platforms.claude_code.hooks import drops_settings, stray_guards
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
    path: str
    """Its key in the table, as in `permissions.deny[]`."""
    mismatch: Reason
    repair: str = ""
    """The JSON that its author must have meant, when there is one such value."""

    @property
    def drops_file(self) -> bool:
        return self.path not in load("setting_types")["lenient"].split()


def obeyed(root: Root) -> list[Node]:
    """The settings files whose permission rules and modes Claude Code applies."""
    if root.session:
        return list(root.session)
    files = root.settings if root.sets_permissions else ()
    return [file for file in files if not (drops_settings(file) or any(each.drops_file for each in mistyped(file)))]


def check_types(settings: Node) -> Iterator[Rejected]:
    permissions = settings["permissions"]
    held = {
        "deny rules": permissions["deny"].value,
        "ask rules": permissions["ask"].value,
        "hooks": settings["hooks"].value,
        "sandbox settings": settings["sandbox"].value,
    }
    guards = joined(name for name, value in held.items() if value)
    yield from stray_guards(settings)
    for wrong in mistyped(settings):
        if not wrong.drops_file:
            key = "claude-code.rule-ignored" if wrong.path.startswith("permissions.") else "claude-code.setting-ignored"
            reason = Reason(key, mismatch=wrong.mismatch)
        elif guards:
            reason = Reason("claude-code.settings-guards-dropped", mismatch=wrong.mismatch, guards=guards)
        else:
            reason = Reason("claude-code.settings-dropped", mismatch=wrong.mismatch)
        edits = (Edit(wrong.node.at, wrong.repair),) if wrong.repair else ()
        yield Rejected(wrong.node.head, reason, f"{settings.at} {wrong.path} {wrong.mismatch}", edits)


def mistyped(settings: Node) -> list[Mistyped]:
    return list(_check(settings, "", Reason("shape.document")))


def is_known(path: str) -> bool:
    return path in _types() or path in load("setting_types")["choices"]


def _check(node: Node, path: str, subject: Reason) -> Iterator[Mistyped]:
    table = load("setting_types")
    choices, types = tuple(table["choices"].get(path, "").split()), _types().get(path, ())
    if choices and node.value not in choices:
        meant = next((json.dumps(each) for each in choices if _letters(each) == _letters(node.text)), "")
        yield Mistyped(node, path, Reason("shape.enum", subject=subject, choices=choices), meant)
    elif types and not any(_TYPES[each][1](node.value) for each in types):
        expected = " or ".join(_TYPES[each][0] for each in types)
        yield Mistyped(node, path, Reason("shape.type", subject=subject, expected=expected), _repair(node, path, types))
    elif types:
        if missing := tuple(key for key in table["required"].get(path, "").split() if key not in node):
            yield Mistyped(node, path, Reason("shape.required", subject=subject, keys=missing))
        for item in node:
            yield from _check(item, f"{path}[]", Reason("shape.entry", of=subject))
        for key, child in node.mapping.items():
            if is_known(f"{path}.*"):
                yield from _check(child, f"{path}.*", Reason("shape.key", name=key))
            elif key.strip("$").isidentifier():  # `"sandbox.enabled"` is one unknown key, and not a path.
                yield from _check(child, f"{path}.{key}".removeprefix("."), Reason("shape.key", name=key))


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
    types: dict[str, tuple[str, ...]] = {"": ("map",)}
    for name, paths in load("setting_types")["types"].items():
        for path in paths.split():
            types |= (
                {path: ("list",), f"{path}[]": ("string",)} if name == "strings" else {path: (*name.split(" or "),)}
            )
    return types
