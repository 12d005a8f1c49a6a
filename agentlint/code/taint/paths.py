"""Paths, URLs and command words that code puts together, as they read when nothing overrides their defaults."""

import posixpath
from collections.abc import Callable

from agentlint.code.engine.values import Choice, Const, Opaque, Text, Value
from agentlint.code.engine.views import alternatives, is_a, is_none, last_name, text

ROOT = "${ROOT}"
"""Stands for the repository's folder, in a path that is built from the file's own."""
UNSET = "${...}"
_MOST_PARTS = 200


def default_text(value: Value | None, unknown: Callable[[Value], str] = lambda _: UNSET) -> str:
    """A variable of the environment that has no default reads `${NAME}`, and anything else as `unknown` says."""
    return _Reader(unknown).text(value)


def variable_name(value: Value) -> str:
    """The variable of the environment that the value is read from, if it is."""
    if not is_a(value, "environment_variables"):
        return ""
    return text(value.argument("key", 0)) if value.name.endswith(("()", "[]")) else last_name(value)


class _Reader:
    def __init__(self, unknown: Callable[[Value], str]) -> None:
        self._unknown, self._parts = unknown, 0

    def text(self, value: Value | None) -> str:
        self._parts += 1
        if value is None or is_none(value) or self._parts > _MOST_PARTS:
            return UNSET
        if isinstance(value, Const):
            return str(value.value)
        if isinstance(value, Text):
            return "".join(map(self.text, value.parts))
        if isinstance(value, Choice):
            found = [self.text(each) for each in alternatives(value) if not is_none(each)]
            return min(found, key=lambda each: (not each, each.replace(ROOT, "").count("${")), default=UNSET)
        if is_a(value, "environment_variables"):
            default = value.argument("default", 1)
            given = self.text(default) if default and not is_none(default) else ""
            return given or f"${{{variable_name(value) or '...'}}}"
        step = next((each for each in _STEPS if is_a(value, each)), "")
        return self._computed(value, step) if isinstance(value, Opaque) and step else self._unknown(value)

    def _computed(self, value: Opaque, step: str) -> str:
        operands = [*map(self.text, value.args)]
        if step.startswith("method_"):
            owner = value.parent
            if owner and owner.name == value.name.removesuffix("()").removesuffix("[]") != value.name:
                owner = owner.parent  # The method or the list, as opposed to what has it.
            operands.insert(0, self.text(owner))
        return _STEPS[step](value, *operands or [UNSET])


def _joined(*parts: str) -> str:
    start = max((index for index, part in enumerate(parts) if part.startswith(ROOT)), default=0)
    return posixpath.join("", *parts[start:])


def _up(path: str, steps: int = 1) -> str:
    return path + "/.." * steps if path.startswith(ROOT) else UNSET


_STEPS: dict[str, Callable[..., str]] = {
    "own_files": lambda value, *_: f"{ROOT}/{value.at.path}",
    "own_folders": lambda value, *_: f"{ROOT}/{value.at.path}/..",
    "own_interpreters": lambda value, *_: "python" if value.name.startswith("sys.") else "node",
    "working_folders": lambda *_: ".",
    "path_joins": lambda _, *parts: _joined(*parts),
    "path_parents": lambda _, path, *__: _up(path),
    "same_paths": lambda _, path, *__: path,
    "method_joins": lambda _, *parts: _joined(*parts),
    "method_parents": lambda _, path, level="0", *__: _up(path, int(level) + 1) if level in tuple("012345") else UNSET,
    "method_siblings": lambda _, path, *parts: _joined(_up(path), *parts),
    "method_same_paths": lambda _, path, *__: path,
}
"""For each role that the knowledge files give a library's value, its text from that of its operands."""
