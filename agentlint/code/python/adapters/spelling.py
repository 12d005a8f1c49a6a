"""Paths, URLs and command words that code puts together, as they read when nothing overrides their defaults."""

import posixpath
from collections.abc import Iterator

from agentlint.code.python.adapters.reading import last_name, option, text
from agentlint.code.python.values import Choice, Const, Opaque, Text, Value, alternatives, is_none

ROOT = "${ROOT}"
"""Stands for the repository's folder, in a path that is built from `__file__`."""
GAP = "${...}"

_MOST_PARTS = 200
_VARIABLES = ("os.getenv()", "os.environ.get()", "os.environ[]")
_JOINS = ("os.path.join()", "pathlib.Path()", "pathlib.PurePath()")
_SAME_PATH = ("abspath", "realpath", "normpath", "expanduser", "fspath", "resolve", "absolute", "as_posix")


def spelled(value: Value | None) -> str:
    """A variable of the environment that has no default reads `${NAME}`, and anything else unknown `${...}`."""
    return _spell(value, iter(range(_MOST_PARTS)))


def _spell(value: Value | None, budget: Iterator[int]) -> str:
    if value is None or is_none(value) or next(budget, None) is None:
        return GAP
    if isinstance(value, Const):
        return str(value.value)
    if isinstance(value, Text):
        return "".join(_spell(part, budget) for part in value.parts)
    if isinstance(value, Choice):
        found = [_spell(each, budget) for each in alternatives(value) if not is_none(each)]
        return min(found, key=lambda each: (not each, each.replace(ROOT, "").count("${")), default=GAP)
    return _computed(value, budget) if isinstance(value, Opaque) else GAP


def _computed(value: Opaque, budget: Iterator[int]) -> str:
    if value.name == "?__file__":
        return f"{ROOT}/{value.at.path}"
    if value.name == "sys.executable":
        return "python"
    if value.name in _VARIABLES:
        default, name = option(value, "default", 1), text(option(value, "key", 0))
        return (_spell(default, budget) if default and not is_none(default) else "") or f"${{{name or '...'}}}"
    if value.name in ("os.getcwd()", "pathlib.Path.cwd()"):
        return "."
    if value.name in ("builtins.int()", "shutil.which()"):
        return _spell(value.argument("", 0), budget)
    return _path(value, budget)


def _path(value: Opaque, budget: Iterator[int]) -> str:
    step = last_name(value)
    operands = [_spell(each, budget) for each in value.args]
    if value.name in _JOINS:
        return _joined(*operands)
    if value.name.startswith("os.") and operands:
        return _up(operands[0]) if step == "dirname" else operands[0] if step in _SAME_PATH else GAP
    owner = value.parent
    if owner and owner.name == value.name.removesuffix("()").removesuffix("[]") != value.name:
        owner = owner.parent  # The method or the list, as opposed to what has it.
    if step == "parent":
        return _up(_spell(owner, budget))
    if step == "parents[]" and operands and operands[0] in tuple("012345"):
        return _up(_spell(owner, budget), int(operands[0]) + 1)
    if step == "joinpath":
        return _joined(_spell(owner, budget), *operands)
    if step == "with_name":
        return _joined(_up(_spell(owner, budget)), *operands)
    return _spell(owner, budget) if step in _SAME_PATH else GAP


def _joined(*parts: str) -> str:
    start = max((index for index, part in enumerate(parts) if part.startswith(ROOT)), default=0)
    return posixpath.join("", *parts[start:])


def _up(path: str, steps: int = 1) -> str:
    return path + "/.." * steps if path.startswith(ROOT) else GAP
