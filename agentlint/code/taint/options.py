"""The words of a command that its program would read as options if they started with a dash."""

import re
from collections.abc import Iterator

from agentlint.code.engine.conditions import Known
from agentlint.code.engine.values import Value
from agentlint.code.taint.callgraph import GAP
from agentlint.code.taint.data import EACH, QUOTED, Step
from agentlint.code.taint.guards import argument_of
from agentlint.code.taint.placements import WORD, Placement, Placements
from agentlint.knowledge import load
from agentlint.knowledge.code import vocabulary
from agentlint.knowledge.commands import program_name

_SEPARATORS = re.compile(r"\|\|?|&&|;|\n")


def in_words(placements: Placements, command: Value, known: Known, start: str = "") -> list[tuple[str, Placement]]:
    """Each such word of a list, with its program. `start` is a word that a library puts first."""
    found, parts = [], set()
    for each in placements.within(command, known):
        *before, inside = f"{start}{WORD * bool(start)}{each.before}".split(WORD)
        found += [] if inside.strip() else [(before, each)]
        parts |= {each.data.key} if inside.startswith("-") else set()
    # A list that was cut up and put together again holds each of its words in several places, some of them bare.
    looped = {argument_of(each.data.key) for _, each in found if any(step.detail for step in _items(each))}
    values = {e.data.key for before, e in found if _is_value(before, e, argument_of(e.data.key) in looped)}
    values |= {each.data.key for before, each in found if each.data.key in parts and before[-1:] == [GAP]}
    return [
        (_program(before), each) for before, each in found if _is_open(before, each) and each.data.key not in values
    ]


def in_line(placements: Placements, line: Value, known: Known) -> Iterator[tuple[str, Placement]]:
    """Each such word of a shell's command line. Quoting keeps a word whole, and leaves it its dash."""
    for each in placements.within(line, known):
        before = _SEPARATORS.split(each.before)[-1].rstrip("'\"")
        if QUOTED in each.data.path and before[-1:].isspace() and _is_open(before.split(), each):
            yield _program(before.split()), each


def _program(words: list[str]) -> str:
    """Empty when it is not constant."""
    names = map(program_name, words)
    found = next((each for each in names if each not in load("command_options")["wrappers"]), "")
    return "" if GAP in found else found


def _is_open(before: list[str], word: Placement) -> bool:
    known, program = load("command_options"), _program(before)
    if not before or not {"--", "--end-of-options"}.isdisjoint(before) or program in known["no_harmful_options"]:
        return False
    if program in vocabulary("interpreters") and "-m" not in before:
        return False  # It is the script, which is code, or an argument of a script whose options are not known.
    return not _is_value(before, word)


def _items(word: Placement) -> list[Step]:
    """The steps by which it is an item of a list. Those of a loop's later rounds have a detail."""
    return [step for step in word.data.path if isinstance(step, Step) and step.name == EACH.name]


def _is_value(before: list[str], word: Placement, is_looped: bool = False) -> bool:
    """Whether it is one word, which the option before it takes. A loop adds a list's items one at a time."""
    flags, last = load("command_options")["flags"], "".join(before[-1:])
    if (_items(word) and not is_looped) or not last.startswith("-") or "=" in last:
        return False
    return not re.fullmatch(f"{flags['*']}|{flags.get(_program(before), '')}", last)
