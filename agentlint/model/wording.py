"""Counts and lists in sentences."""

from collections.abc import Iterable


def count(number: int, noun: str) -> str:
    if number != 1 and not noun.endswith("s"):
        noun = f"{noun[:-1]}ies" if noun.endswith(("ry", "py")) else f"{noun}s"
    return f"{number:,} {noun}"


def capitalised(phrase: str) -> str:
    return phrase[:1].upper() + phrase[1:]


def joined(phrases: Iterable[str]) -> str:
    """a, b and c."""
    distinct = list(dict.fromkeys(phrases))
    return " and ".join(filter(None, [", ".join(distinct[:-1]), *distinct[-1:]]))


def listing(names: Iterable[str], most: int = 4) -> str:
    """`a`, `b` and `c`; past `most` names, the rest are counted."""
    quoted = [f"`{name}`" for name in dict.fromkeys(names)]
    return joined(quoted if len(quoted) <= most else [*quoted[:most], f"{len(quoted) - most} more"])
