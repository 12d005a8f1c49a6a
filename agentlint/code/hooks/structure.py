"""What the readers of all languages share."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from enum import Enum

from agentlint.knowledge import load
from agentlint.model.hooks import Decision, Exit, Field
from agentlint.syntax.node import Node

_PARTS = r"""[{}]|\*\*|\.\.\.(?=\w)|(?<![\w$])(?P<key>[A-Za-z_]\w*+)\\*+["']?\s*+:\s*+
    (?:\\*+["'](?P<text>[\w-]*+)\\*+["']|(?P<flag>[Tt]rue|[Ff]alse)\b)?(?P<more>\s*+(?:\||if\b|\+))?"""
_MAX_DEPTH = 20
MAX_CALLERS = 20
"""Of a function that exits, only so many calls are looked at for the conditions around them."""


class Test(Enum):
    """What a condition asks."""

    SETUP = "setup"
    """Whether the hook can work at all: a program is missing, the input is empty or does not parse."""
    COMPARISON = "comparison"
    OTHER = "other"
    """Whether some other program succeeded."""


@dataclass
class Behaviour:
    """What one piece of code does."""

    exits: list[Exit] = field(default_factory=list)
    decisions: list[Decision] = field(default_factory=list)
    variables: list[Node] = field(default_factory=list)
    """Where it reads an environment variable that neither it nor any client sets."""
    tested: list[Node] = field(default_factory=list)
    """Those of them that a comparison rests on, with nothing from standard input beside them."""
    arguments: list[Node] = field(default_factory=list)
    """Where it reads its own command line."""
    fields: list[Node] = field(default_factory=list)
    """The paths by which it reads a call's command or file out of the event."""
    reads_stdin: bool = False
    imported: str = ""
    """The strings and keys in what it uses of other modules."""


def is_imagined(variable: str) -> bool:
    """Whether authors look for a hook's input in this environment variable, which no client sets."""
    return bool(re.fullmatch(load("hooks")["imagined_variables"], variable))


def is_refusal(tests: Sequence[Test]) -> bool:
    """Whether an exit under these conditions, innermost first, is a verdict on the event and not error handling."""
    return not tests or (tests[0] is not Test.SETUP and Test.COMPARISON in tests)


def objects_in(text: Node) -> Iterator[Decision]:
    """The object literals in JSON, jq, Python or JavaScript, with the fields of nested ones under dotted paths."""
    opened: list[tuple[str, dict[str, Field]]] = []
    path, value_at = "", -1
    for part in re.finditer(_PARTS, text.text, re.VERBOSE):
        if part[0] == "{":
            if len(opened) == _MAX_DEPTH:
                return
            is_value = opened and part.start() == value_at
            opened.append((f"{path}.", opened[-1][1]) if is_value else ("", {}))
        elif not opened:
            continue
        elif part[0] == "}":
            prefix, fields = opened.pop()
            if fields and not prefix and "..." not in fields:
                yield Decision(fields)
        elif not part["key"]:  # It takes in another object's fields, so what it lacks is unknown.
            opened[-1][1]["..."] = Field(text, *part.span())
        else:
            path, value_at = opened[-1][0] + part["key"], part.end()
            group = "text" if part["text"] is not None else "flag"
            value = part.span(group) if part[group] is not None and not part["more"] else None
            opened[-1][1][path] = Field(text, *part.span("key"), value)
