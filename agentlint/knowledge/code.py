"""What the libraries of each programming language do."""

import re
import sys
from collections import defaultdict
from collections.abc import Iterable
from fnmatch import translate
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, Generic, TypeVar

from agentlint.knowledge import load

T = TypeVar("T")
Entry = dict[str, Any]
_REMEMBERED = 1 << 16
_RECEIVERS = ("list", "table", "text", "data", "class", "instance")


class _Patterns(Generic[T]):
    """Values under patterns for dotted names, in which only `*` is a wildcard."""

    def __init__(self, items: Iterable[tuple[str, T]]) -> None:
        self._by_last_name: defaultdict[str, list[tuple[int, str, str, T]]] = defaultdict(list)
        for position, (pattern, value) in enumerate(items):
            last = pattern.rpartition(".")[2]
            self._by_last_name["*" if "*" in last else last].append(
                (position, max(pattern.split("*"), key=len), pattern, value)
            )
        self.matching = lru_cache(_REMEMBERED)(self._matching)

    def _matching(self, name: str) -> tuple[T, ...]:
        index = self._by_last_name
        found = [
            (position, value)
            for position, literal, pattern, value in (*index.get(name.rpartition(".")[2], ()), *index["*"])
            if literal in name and _compiled(pattern).match(name)
        ]
        return tuple(value for _, value in sorted(found))


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    return re.compile(translate(pattern.replace("[", "[[]").replace("?", "[?]")))


class Language:
    """The contents of `data/<name>_builtins.yaml`, `_libraries`, `_calls`, `_effects` and `_sinks`."""

    def __init__(self, name: str) -> None:
        data, libraries = load(f"{name}_builtins"), load(f"{name}_libraries")
        self.name = name
        self.constants: dict[str, str] = data.get("constants", {})
        self.members_are_items: bool = data.get("members_are_items", False)
        self.options_objects: bool = data.get("options_objects", False)
        self.eager_async: bool = data.get("eager_async", False)
        self.runs_callbacks: bool = data.get("runs_callbacks", False)
        self.globals = frozenset(data.get("globals", ()))
        self.members, self.types, self._functions = (_inverted(data[key]) for key in ("members", "types", "functions"))
        self.methods = {each: _inverted(data["methods"].get(each, {})) for each in _RECEIVERS}
        self.methods["data"] = self.methods["text"] | self.methods["data"]
        self._errors = data["errors"]
        self._library_methods = _Patterns(_inverted(data["library_methods"]).items())
        self._harmless = frozenset([*libraries["harmless"], *(sys.stdlib_module_names if name == "python" else ())])
        self._plain_methods = frozenset(libraries["plain_methods"])
        self._member_names: dict[str, str] = libraries.get("member_names", {})
        self._snake_case = re.compile("|".join(map(translate, libraries.get("snake_case", ()))) or "(?!)")
        self._registrations = frozenset(libraries.get("registrations", ()))
        self.entries = _by_callee([*load(f"{name}_calls"), *load(f"{name}_effects")]).matching
        """The entries whose pattern matches a callee, in the order of the files."""
        self.sinks = _by_callee(load(f"{name}_sinks")).matching

    def operation(self, callee: str) -> tuple[str, bool]:
        """The built-in operation that a callee stands for, if any, and whether it takes the callee's receiver."""
        if callee in self._functions:
            return self._functions[callee], False
        found = self._library_methods.matching(callee)
        return (found[0], True) if found else ("", False)

    def member(self, owner: str, name: str) -> str:
        """The name by which a member of a library's value is known. It is empty when that is the value itself."""
        if not self._member_names:
            return name
        renamed = self._member_names.get(f"{owner.partition('.')[0]}.{name}")
        if renamed is None and name == "default" and "." not in owner:
            return ""
        return renamed if renamed is not None else self.keyword(owner, name)

    def keyword(self, callee: str, name: str) -> str:
        return snake_case(name) if self._snake_case.match(callee.partition(".")[0]) else name

    def keeps_functions(self, callee: str) -> bool:
        """Whether a call only stores the functions that it is given, as a framework does with its tools."""
        library = callee.partition(".")[0]
        is_kept = self._snake_case.match(library) and not callee.endswith(".with_trace")
        return bool(is_kept) or library == "zod" or callee.rpartition(".")[2] in self._registrations

    def is_harmless(self, callee: str) -> bool:
        """Whether a call that has no entry is known to reach nothing outside the process."""
        return callee.partition(".")[0] in self._harmless or callee.rpartition(".")[2] in self._plain_methods

    def is_plain(self, callee: str) -> bool:
        """Whether a call only works on values: it is harmless, and no entry, sink or role names it."""
        is_named = self.entries(callee) or self.sinks(callee) or has_role(f"{callee}()", "downloads")
        is_function = "(" not in callee and callee[0] != "?"  # Its name may be a plain method's by chance.
        return not is_named and self.is_harmless(callee.partition(".")[0] if is_function else callee)

    def only_logs(self, callee: str) -> bool:
        entries = self.entries(callee)
        return bool(entries) and "logs" in entries[0] and not self.sinks(callee)

    def errors(self, failure: str) -> tuple[str, ...]:
        """The classes of the exception for a failure; none when they are not known."""
        return tuple(self._errors.get(failure, ()))


language = cache(Language)


def snake_case(name: str) -> str:
    """`max_turns` for `maxTurns`. A name that starts with a capital stays as it is."""
    return (
        re.sub(r"(?<=[a-z0-9])([A-Z])|(?<=[A-Z])([A-Z])(?=[a-z]{2})", r"_\1\2", name).lower()
        if name[:1].islower()
        else name
    )


def camel_case(name: str) -> str:
    return re.sub(r"(?<=[a-z])_([a-z])", lambda found: found[1].upper(), name)


def _by_callee(entries: list[Entry]) -> _Patterns[Entry]:
    return _Patterns(
        (f"{owner}.{call}" if owner else call, entry)
        for entry in entries
        for owner in entry.get("of", [""])
        for call in entry["calls"]
    )


def _inverted(table: dict[str, list[str]]) -> dict[str, str]:
    return {name: meaning for meaning, names in table.items() for name in names}


@cache
def is_agent_library(language: str, module: str) -> bool:
    return bool(_libraries(language).match(module))


@cache
def _libraries(language: str) -> re.Pattern[str]:
    names = (re.escape(name).replace(r"\*", r"[\w-]*") for name in load(f"{language}_libraries")["libraries"])
    return re.compile(rf"({'|'.join(names)})([./]|$)")


@cache
def _word_files() -> list[dict[str, Any]]:
    return [
        load("code_words"),
        *(load(each.stem) for each in sorted(Path(__file__).parent.glob("data/*_libraries.yaml"))),
    ]


@cache
def vocabulary(name: str) -> frozenset[str]:
    """A list of `code_words.yaml`, with the lists of the same name in each language's `_libraries.yaml`."""
    return frozenset(word for data in _word_files() for word in data.get(name, ()))


@lru_cache(_REMEMBERED)
def has_role(name: str, role: str) -> bool:
    """Whether a dotted name matches one of the patterns in a vocabulary."""
    return bool(_role(role).match(name))


@cache
def _role(role: str) -> re.Pattern[str]:
    return re.compile("|".join(_compiled(each).pattern for each in sorted(vocabulary(role))) or "(?!)")


@lru_cache(_REMEMBERED)
def builds_agents(callee: str) -> bool:
    """Whether a call may build or change an agent, a tool or a server of a framework."""
    return callee[0] != "?" and has_role(callee, "builders")


@cache
def guard_tests() -> frozenset[str]:
    """The names of the tests that some guard counts."""
    return frozenset(
        test for guards in load("code_guards").values() for each in guards for test in each.get("tests", ())
    )
