"""What a regular expression lets through, worked out from its structure. It is never run."""

import importlib
import re
import warnings
from collections.abc import Iterator
from functools import cache
from typing import Any

_parser = importlib.import_module("re._parser")
_SPACES, _LETTERS = " \t\n", "eE"
_SENTENCE_REPEATS = 4
_LONGEST = 20_000
_MOST_GLOBS = 500
SOME_TEXT = "\0"
"""In a glob made from a regular expression: text that varies, but cannot hold further words."""
_START, _END, _BOUNDARY = "\1", "\2", "\3"
_ANCHORS = {"AT_BEGINNING": _START, "AT_END": _END, "AT_BOUNDARY": _BOUNDARY}
_CATEGORIES = {"DIGIT": str.isdigit, "SPACE": str.isspace, "WORD": str.isalnum}


@cache
def admits_prose(pattern: str, *, anchored: bool = False) -> bool:
    """Whether a sentence can match: the pattern is open at an end, or it repeats both letters and spaces.

    JSON Schema searches for a pattern; pass `anchored` for a full match. A pattern that cannot be read admits prose.
    """
    try:
        items = _parse(pattern)
        if not anchored and not (_anchored(items, 0, "AT_BEGINNING") and _anchored(items, -1, "AT_END")):
            return True
        return any(_repeats_prose(op, argument) for op, argument in _walk(items))
    except (re.error, RecursionError, OverflowError):
        return True


def as_searched(pattern: str, method: str) -> str:
    """The pattern that a search needs, to do what `match` or `fullmatch` does with this one."""
    return f"^(?:{pattern})$" if method == "fullmatch" else f"^{pattern}" if method == "match" else pattern


@cache
def admits(pattern: str, char: str) -> bool:
    """Whether a text in which a search finds the pattern can hold the character. A lone space does not count.

    Given twice, as in `..`, it has to stand twice in a row.
    """
    if char == " ":
        return admits_prose(pattern)
    items = _readable(pattern)
    is_whole = _anchored(items, 0, "AT_BEGINNING") and _anchored(items, -1, "AT_END")
    if is_whole and len(char) == 2:
        return 2 in _runs(items, char[0], frozenset({0}))
    return not is_whole or any(_matches(*atom, char) for atom in _walk(items))


def _runs(items: Any, char: str, runs: frozenset[int]) -> frozenset[int]:
    """How many of the character the text can end with after these items. Once that is two, it stays so."""
    for op, argument in items:
        if op.name.endswith("_REPEAT"):
            once = _runs(argument[2], char, runs)
            again = _runs(argument[2], char, once) if argument[1] > 1 and not once <= runs else once
            runs = once | again | (runs if argument[0] == 0 else frozenset())
        elif op.name.startswith("GROUPREF"):
            return frozenset({2})
        elif children := _children(op, argument):
            runs = frozenset().union(*(_runs(child, char, runs) for child in children))
        elif op.name not in ("AT", "ASSERT", "ASSERT_NOT"):
            longer = {min(each + 1, 2) for each in runs} if _matches(op, argument, char) else set()
            runs = frozenset({0} | longer | (runs & {2}))
    return runs


@cache
def may_start(pattern: str, char: str) -> bool:
    """Whether a text in which a search finds the pattern can start with the character."""
    items = _readable(pattern)
    return not _anchored(items, 0, "AT_BEGINNING") or _starts(items, char) is not False


@cache
def finds(pattern: str, mark: str) -> bool:
    """Whether a search for the pattern finds the mark wherever it stands."""
    return _finds(_readable(pattern), mark)


def _readable(pattern: str) -> list[Any]:
    try:
        return _parse(pattern)
    except (re.error, RecursionError, OverflowError):
        return []


def _starts(items: Any, char: str) -> bool | None:
    """None when the items can match nothing, and leave the answer to what follows."""
    for op, argument in items:
        verdicts = {_starts(child, char) for child in _children(op, argument)}
        if op.name == "ASSERT_NOT" and _finds(list(argument[1]), char):
            return False
        if op.name in ("AT", "ASSERT", "ASSERT_NOT"):
            continue
        if not verdicts:
            return _matches(op, argument, char)
        if True in verdicts:
            return True
        if None not in verdicts and not (op.name.endswith("_REPEAT") and argument[0] == 0):
            return False
    return None


def _finds(items: list[Any], mark: str) -> bool:
    if len(items) == 1 and (children := _children(*items[0])):
        return any(_finds(list(child), mark) for child in children)
    return 0 < len(items) <= len(mark) and all(_matches(op, each, mark[at]) for at, (op, each) in enumerate(items))


@cache
def globs_of(pattern: str) -> tuple[str, ...] | None:
    """What a search for the pattern finds, as globs over the whole text. None when it cannot be spelled out.

    `*` stands for any text, and a literal one is escaped. Lookarounds are left out, which only widens the globs.
    """
    try:
        spellings = _spell(_parse(pattern))
    except (re.error, RecursionError, OverflowError):
        return None
    opened = (f"*{each}*".rpartition(_START)[2].partition(_END)[0] for each in spellings)
    worded = (re.sub(f"{_BOUNDARY}\\*", " *", each.replace(f"*{_BOUNDARY}", "*")) for each in opened)
    return tuple(dict.fromkeys(re.sub(r"(?<!\\)\*+", "*", each.replace(_BOUNDARY, "")) for each in worded))


def _parse(pattern: str) -> list[Any]:
    if len(pattern) > _LONGEST:
        raise OverflowError
    translated = re.sub(r"\(\?<(?=[A-Za-z])", "(?P<", re.sub(r"\\p\{[LN]\w*\}", r"\\w", pattern))
    with warnings.catch_warnings(action="ignore"):
        return list(_parser.parse(translated))


def _spell(items: Any) -> list[str]:
    spellings = [""]
    for op, argument in items:
        endings = _spell_one(op, argument)
        if len(spellings) * len(endings) > _MOST_GLOBS:
            raise OverflowError
        spellings = [start + end for start in spellings for end in endings]
    return spellings


def _spell_one(op: Any, argument: Any) -> list[str]:
    match op.name:
        case "LITERAL":
            return [chr(argument).replace("*", r"\*")]
        case "AT":
            return [_ANCHORS.get(argument.name.removesuffix("_STRING"), "")]
        case "ASSERT" | "ASSERT_NOT":
            return [""]
        case "BRANCH" | "SUBPATTERN" | "ATOMIC_GROUP":
            return [each for child in _children(op, argument) for each in _spell(child)]
        case "IN" if all(kind.name == "LITERAL" for kind, _ in argument):
            return [each for item in argument for each in _spell_one(*item)]
        case "IN" if _matches(op, argument, " ") and not _matches(op, argument, "e"):
            return [" "]
    if not op.name.endswith("_REPEAT"):
        return [SOME_TEXT]
    if _repeats_prose(op, argument):
        return ["*"]
    once = _spell(argument[2])
    return [""] * (argument[0] == 0) + (once if argument[1] == 1 or once == [" "] else [SOME_TEXT])


def _children(op: Any, argument: Any) -> list[Any]:
    if op.name == "BRANCH":
        return list(argument[1])
    if op.name == "ATOMIC_GROUP":
        return [argument]
    if op.name == "GROUPREF_EXISTS":
        return [branch for branch in argument[1:] if branch]
    return [argument[-1]] if op.name == "SUBPATTERN" or op.name.endswith("_REPEAT") else []


def _walk(items: Any) -> Iterator[tuple[Any, Any]]:
    for op, argument in items:
        yield op, argument
        for child in _children(op, argument):
            yield from _walk(child)


def _anchored(items: list[Any], index: int, anchor: str) -> bool:
    if not items:
        return False
    op, argument = items[index]
    if op.name == "AT":
        return bool(argument.name.startswith(anchor))
    return op.name in ("BRANCH", "SUBPATTERN") and all(
        _anchored(list(child), index, anchor) for child in _children(op, argument)
    )


def _repeats_prose(op: Any, argument: Any) -> bool:
    if not op.name.endswith("_REPEAT") or argument[1] < _SENTENCE_REPEATS:
        return False
    atoms = list(_walk(argument[2]))
    return all(any(_matches(*atom, char) for atom in atoms for char in chars) for chars in (_SPACES, _LETTERS))


def _matches(op: Any, argument: Any, char: str) -> bool:
    match op.name:
        case "ANY":
            return True
        case "LITERAL":
            return bool(argument == ord(char))
        case "NOT_LITERAL":
            return bool(argument != ord(char))
        case "RANGE":
            return bool(argument[0] <= ord(char) <= argument[1])
        case "CATEGORY":
            return _CATEGORIES[argument.name.rpartition("_")[2]](char) != ("_NOT_" in argument.name)
        case "IN":
            return any(_matches(kind, value, char) for kind, value in argument) != bool(argument[0][0].name == "NEGATE")
    return False
