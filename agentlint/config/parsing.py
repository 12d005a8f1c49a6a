"""Reading and checking one settings file."""

import os
import re
from collections.abc import Callable, Collection, Iterable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from agentlint.config.settings import FAIL_ON, LEVELS, Suppression
from agentlint.errors import AgentlintError
from agentlint.model.grants import Capabilities, Capability
from agentlint.syntax.source import Source, Span
from agentlint.syntax.toml import refuse_excess

_SUPPRESS_KEYS = ("rule", "path", "reason")


class Layer(NamedTuple):
    """What one file sets."""

    path: str
    settings: dict[str, Any]
    """Fields of `Config`."""
    extends: tuple[str, ...]
    extends_at: Span

    def placed(self, at: Span) -> "Layer":
        """With its suppressions moved to `at`: an extended file may lie where no report can point."""
        moved = tuple(each._replace(at=at) for each in self.settings.get("suppress", ()))
        return self._replace(settings=self.settings | {"suppress": moved})


def parse_layer(source: Source, folder: str) -> Layer | None:
    """None for a `pyproject.toml` with no `[tool.agentlint]`. Patterns count from `folder`."""
    import tomllib

    refuse_excess(source)
    try:
        table: Any = tomllib.loads(source.text)
        if source.path.endswith("pyproject.toml"):
            table = _table(table.get("tool", {}), "tool").get("agentlint")
        elif "agentlint" in _table(table.get("tool", {}), "tool"):
            raise ValueError("settings go at the top level here; `[tool.agentlint]` is for pyproject.toml")
        return None if table is None else _layer(table, source, folder)
    except (ValueError, RecursionError) as error:
        raise AgentlintError(f"{source.path}: {error}") from None


def typed_patterns(patterns: Iterable[str], root: Path) -> tuple[str, ...]:
    """Command-line patterns, as they read from the root. Each counts from there and from the working directory."""
    here = Path.cwd()
    found = []
    for pattern in patterns:
        if pattern.startswith(("./", "../", f"{root}/")):
            place = Path(os.path.normpath(here / pattern))
            if place.is_relative_to(root):
                found.append(f"/{place.relative_to(root).as_posix()}")
                continue
        found.append(pattern)
        if here != root and here.is_relative_to(root) and "/" in pattern.rstrip("/"):
            found.append(_from_root(here.relative_to(root).as_posix(), pattern))
    return tuple(found)


def literal_pattern(path: str) -> str:
    """A gitignore pattern in which no character of `path` is a wildcard."""
    return re.sub(r"[][*?\\]", r"\\\g<0>", path)


def unknown(what: str, name: str, known: Iterable[str]) -> str:
    """A complaint about a name, with the nearest one that exists."""
    from difflib import get_close_matches

    nearest = get_close_matches(name.lower()[:100], list(known), n=1, cutoff=0.5)
    return f"unknown {what} `{name}`" + (f"; did you mean `{nearest[0]}`?" if nearest else "")


def _layer(table: object, source: Source, folder: str) -> Layer:
    readers: dict[str, Callable[[object, str], object]] = {
        "extends": _strings,
        "exclude": lambda value, key: tuple(_from_root(folder, pattern) for pattern in _strings(value, key)),
        "ignore": _strings,
        "allowed-mcp-servers": _strings,
        "fail-on": lambda value, key: _choice(value, key, FAIL_ON),
        "min-severity": lambda value, key: _choice(value, key, LEVELS),
        "strict": _flag,
        "baseline": _file_name,
        "severity": lambda value, key: {
            rule: LEVELS[_choice(level, f"{key}.{rule}", LEVELS)] for rule, level in _table(value, key).items()
        },
        "tools": lambda value, key: {name: _capabilities(name, held) for name, held in _table(value, key).items()},
        "suppress": lambda value, _: _suppressions(value, source, folder),
    }
    written = _table(table, "tool.agentlint", list(readers))
    settings: dict[str, Any] = {key.replace("-", "_"): readers[key](value, key) for key, value in written.items()}
    key = re.search(r"(?m)^extends\b", source.text)
    extends = settings.pop("extends", ())
    return Layer(source.path, settings, extends, source.span(*key.span()) if key else Span(source.path))


def _choice(value: object, name: str, choices: Collection[str]) -> str:
    if not isinstance(value, str) or value not in choices:
        raise ValueError(f"`{name}` must be one of {', '.join(choices)}")
    return value


def _flag(value: object, name: str) -> bool:
    if not isinstance(value, bool):
        raise ValueError(f"`{name}` must be true or false")
    return value


def _file_name(value: object, name: str) -> str:
    if not isinstance(value, str) or not value or "\0" in value:
        raise ValueError(f"`{name}` must be the path of a file")
    return value


def _table(value: object, name: str, keys: Sequence[str] = ()) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise ValueError(f"`{name}` must be a table")
    for key in value:
        if keys and key not in keys:
            raise ValueError(f"{unknown('key', key, keys)} (the keys are {', '.join(keys)})")
    return value


def _strings(value: object, name: str) -> tuple[str, ...]:
    if not isinstance(value, list) or not all(isinstance(item, str) for item in value):
        raise ValueError(f"`{name}` must be a list of strings")
    return tuple(value)


def _capabilities(tool: str, value: object) -> Capabilities:
    known = [str(capability) for capability in Capability]
    names = _strings(value, f"tools.{tool}")
    for name in names:
        if name not in known:
            raise ValueError(f"{unknown('capability', name, known)} (the capabilities are {', '.join(known)})")
    return frozenset(map(Capability, names))


def _suppressions(value: object, source: Source, folder: str) -> tuple[Suppression, ...]:
    if not isinstance(value, list):
        raise ValueError("`suppress` must be a list of tables: write `[[suppress]]`")
    header = r"^[ \t]*\[\[[ \t]*(?:tool\.agentlint\.)?suppress[ \t]*\]\]"
    places = (source.span(*match.span()) for match in re.finditer(header, source.text, re.MULTILINE))
    found = []
    for item in value:
        entry = _table(item, "suppress", _SUPPRESS_KEYS)
        at = next(places, Span(source.path))
        rule, path, reason = (entry.get(key, "") for key in _SUPPRESS_KEYS)
        if not (rule and path and all(isinstance(each, str) for each in entry.values())):
            raise ValueError(f"the `[[suppress]]` at line {at.line} needs `rule`, `path` and `reason`, each a string")
        found.append(Suppression(rule, _from_root(folder, path), reason.strip(), at))
    return tuple(found)


def _from_root(folder: str, pattern: str) -> str:
    """A gitignore pattern written in `folder`, as it reads from the root."""
    if not folder or not pattern:
        return pattern
    body = pattern.removeprefix("!")
    negation = "!" * (body != pattern)
    inner = body.removeprefix("./").lstrip("/") if "/" in body.rstrip("/") else f"**/{body}"
    return f"{negation}/{literal_pattern(folder)}/{inner}"
