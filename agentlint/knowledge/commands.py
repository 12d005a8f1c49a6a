"""What shell commands can do."""

import re
from collections.abc import Iterator, Sequence
from enum import Enum
from fnmatch import fnmatchcase
from functools import cache
from itertools import product
from typing import Any, NamedTuple

from agentlint.knowledge import load
from agentlint.model.grants import NETWORK, NOTHING, Capabilities, Capability

_WORD = r"""(?:\\.?|[^\s"'\\]|"(?:\\.?|[^"\\])*+"?|'[^']*+'?)++"""
_MAX_WORDS = 32


class Reach(Enum):
    """What a pattern of commands leaves open, widest first."""

    ANY_COMMAND = "any command"
    ANY_ADDRESS = "any address"
    ESCAPE = "escape"
    """A program that some arguments turn into a shell."""
    ONE_JOB = "one job"
    """A command of `data/command_tools.yaml`."""


class CommandTool(NamedTuple):
    """A command with one job, classed like a tool."""

    phrase: str
    capabilities: Capabilities
    service: str
    """Whose credential it uses: `github`, `git`, `clouds`; or `local`."""


class Opening(NamedTuple):
    reach: Reach
    admits: str = ""
    """Completes "The wildcard admits ...", when the pattern does not make that plain."""
    where: str = ""
    """Where the command runs, when not on this machine."""
    tool: CommandTool | None = None
    """Set for `ONE_JOB`."""

    @property
    def capabilities(self) -> Capabilities:
        return self.tool.capabilities if self.tool else _CAPABILITIES[self.reach]


_CAPABILITIES = {
    Reach.ANY_COMMAND: frozenset({Capability.EXEC}),
    Reach.ANY_ADDRESS: NETWORK,
    Reach.ESCAPE: frozenset({Capability.WRITE}),
}


def command_reach(specifier: str, stopped: Sequence[str] = ()) -> Capabilities:
    """What a `Bash(specifier)` pre-approval lets an agent do unattended. `exec` implies the rest.

    `stopped` holds the globs of deny and ask rules, which take whole commands such as `git push` out of `git *`.
    """
    left = (
        each
        for each in openings(specifier)
        if not (each.tool and any(fnmatchcase(f"{each.tool.phrase} *", glob) for glob in stopped))
    )
    reach = NOTHING.union(*(each.capabilities for each in left))
    return _CAPABILITIES[Reach.ANY_COMMAND] if Capability.EXEC in reach else reach


def command_tools(specifier: str) -> list[CommandTool]:
    """The commands with one job that a pattern admits."""
    return [each.tool for each in openings(specifier) if each.tool]


@cache
def openings(specifier: str) -> tuple[Opening, ...]:
    """What a pattern of commands leaves open, widest first."""
    specifier = re.sub(r":\*$", " *", specifier.strip()) or "*"
    fixed, *after = re.split(r"(?<!\\)\*", specifier, maxsplit=1)
    words = re.findall(_WORD, fixed, re.DOTALL)
    cut = bool(words) and fixed.endswith(words[-1])
    while words and re.match(r"\w+=", words[0]):
        del words[0]
    if not after:
        return tuple(_exact(words[:_MAX_WORDS]))
    if not words:
        return (Opening(Reach.ANY_COMMAND, "any program" if specifier.strip("* ") else ""),)
    found = _open_ended(words[:_MAX_WORDS], cut=cut)
    if after[0].strip("* "):
        found = (each._replace(admits=each.admits or "any arguments before the text that follows it") for each in found)
    return tuple(sorted(found, key=lambda each: (list(Reach).index(each.reach), bool(each.where))))


@cache
def program_name(word: str) -> str:
    """A program without its folder, its Windows suffix and an interpreter's version."""
    name = re.split(r"[/\\]", word.strip("\"'"))[-1].lower()
    name = re.sub(r"\.(exe|cmd|bat)$", "", name)
    return re.sub(r"^(python|pypy|pip|php|ruby|perl|lua)[\d.]+$", r"\1", name)


def wrappers_in(words: Sequence[str]) -> tuple[tuple[str, ...], int]:
    """The programs at the start of a command that only start another, and the position of that one."""
    table, found, at = load("commands")["wrappers"], list[str](), 0
    while at < len(words) and (known := table.get(program := program_name(words[at]))) is not None:
        if any(word in known.get("queries", ()) for word in words[at + 1 : at + 2]):
            break
        found.append(program)
        at += 1
        while at < len(words) and re.match(r"-|\w+=", words[at]):
            at += 1 + (words[at] in known.get("values", ()))
        at += known.get("operands", 0)
    return tuple(found), at


@cache
def phrases(group: str) -> tuple[tuple[str, ...], ...]:
    return tuple(tuple(phrase.lower().split()) for phrase in load("commands")[group])


@cache
def is_one_of(program: str, *groups: str) -> bool:
    return any((program,) in phrases(group) for group in groups)


@cache
def options(phrase: str) -> dict[str, Any]:
    """All that is known of the options of a program, or of a program and its subcommands."""
    data = load("commands")
    default, own = data["options"]["default"], data["options"].get(phrase, {})
    runner: dict[str, Any] = next((each for each in data["package_runners"] if phrase in each["phrases"]), {})
    inert = [*default["inert"], *own.get("inert", ())]
    return {**default, **data["wrappers"].get(phrase, {}), **runner, **own, "inert": inert}


def takes_value(flag: str, known: dict[str, Any]) -> bool:
    """Whether the next word belongs to the flag, given its program's options."""
    if "=" in flag or flag == "--":
        return False
    if "switches" not in known:
        return any(flag in known.get(group, ()) for group in ("package", "extra", "values"))
    *leading, last = [flag] if flag.startswith("--") else [f"-{letter}" for letter in flag[1:]] or [flag]
    return all(each in known["switches"] for each in leading) and last not in known["switches"]


def _after(phrase: tuple[str, ...], words: list[str]) -> list[str] | None:
    """The words that follow the phrase, or None when they do not start with it."""
    spoken = (program_name(words[0]), *words[1 : len(phrase)]) if words else ()
    return words[len(phrase) :] if spoken == phrase else None


def _leads_to(phrase: tuple[str, ...], words: list[str], cut: bool) -> bool:
    """Whether the wildcard can complete the words to the phrase. `cut` says that it continues the last word."""
    start = " ".join((program_name(words[0]), *words[1:]))
    if not start or (cut and len(words) == 1 and "/" in words[0] and (start,) != phrase[:1]):
        return False
    return (" ".join(phrase) + " ").startswith(start if cut else f"{start} ")


@cache
def _candidates(group: str, program: str) -> list[tuple[str, ...]]:
    """The phrases that start with the program, or with a longer name that a wildcard could make of it."""
    return [phrase for phrase in phrases(group) if phrase[0].startswith(program)]


def _fitting(groups: str, words: list[str], cut: bool) -> Iterator[tuple[str, list[str], str]]:
    """Each phrase that the pattern admits, the fixed words after it, and the phrase again if it is not written out."""
    for group in groups.split():
        for phrase in _candidates(group, program_name(words[0])):
            name = " ".join(phrase)
            if (rest := _after(phrase, words)) is not None:
                yield name, rest, ""
            elif _leads_to(phrase, words, cut):
                yield name, [], f"`{name}`"


def _open_ended(words: list[str], *, cut: bool) -> Iterator[Opening]:
    for name, rest, admits in _fitting("shells interpreters", words, cut):
        yield from _interpreted(options(name), rest, admits, cut=cut)
    for name, rest, admits in _fitting("runners", words, cut):
        yield from _run(options(name), rest, admits, cut=cut)
    for name, rest, admits in _fitting("network", words, cut):
        known = options(name)
        operands = _operands(known, rest)
        if operands is not None and not (known.get("one_host") and len(operands) > cut):
            yield Opening(Reach.ANY_ADDRESS, "further arguments, such as another address" if operands else admits)
    yield from (Opening(Reach.ESCAPE, admits) for _, _, admits in _fitting("escapes", words, cut))
    words = _without_global_options(words)
    for phrase, tool in _tools_of(program_name(words[0])):
        if _after(phrase, words) is not None:
            yield Opening(Reach.ONE_JOB, tool=tool)
        elif _leads_to(phrase, words, cut):
            yield Opening(Reach.ONE_JOB, f"`{tool.phrase}`", tool=tool)


def _exact(words: list[str]) -> Iterator[Opening]:
    """A command without a wildcard has no argument to put data or an address in."""
    words = words and _without_global_options(words)
    for phrase, tool in _tools_of(program_name(words[0])) if words else ():
        if _after(phrase, words) is not None and (kept := tool.capabilities - {Capability.EGRESS}):
            yield Opening(Reach.ONE_JOB, tool=tool._replace(capabilities=kept))


def _without_global_options(words: list[str]) -> list[str]:
    """`git -C app push` as `git push`."""
    program = program_name(words[0])
    rest = None if is_one_of(program, "shells", "interpreters") else _operands(options(program), words[1:])
    return words if rest is None else [words[0], *rest]


@cache
def _tools_of(program: str) -> list[tuple[tuple[str, ...], CommandTool]]:
    """The commands of the program, or of a longer name that a wildcard could make of it."""
    return [(phrase, tool) for phrase, tool in _command_tools().items() if phrase[0].startswith(program)]


@cache
def _command_tools() -> dict[tuple[str, ...], CommandTool]:
    return {
        phrase: CommandTool(" ".join(phrase), frozenset(map(Capability, can.split())), service)
        for service, classes in load("command_tools").items()
        for can, commands in classes.items()
        for command in commands
        for phrase in product(*(word.split("|") for word in command.split()))
    }


def _interpreted(known: dict[str, Any], words: list[str], admits: str, *, cut: bool) -> Iterator[Opening]:
    """An interpreter is open until an operand, or the whole value of a flag for code, fixes what it runs."""
    operands = _operands(known, words)
    if operands is None:
        return
    before = words[: len(words) - len(operands) + 1]
    flag = next((index for index, word in enumerate(before) if word in known["code"]), None)
    code = operands if flag is None else words[flag + 1 :]
    if not code:
        yield Opening(Reach.ANY_COMMAND, admits)
    elif flag is not None and cut and len(code) == 1:
        yield Opening(Reach.ANY_COMMAND, "more code after the code that is written")
    elif flag is not None and not known.get("once"):
        yield Opening(Reach.ESCAPE)


def _run(known: dict[str, Any], words: list[str], admits: str, *, cut: bool) -> Iterator[Opening]:
    """A runner leaves open what the command that follows it does."""
    command = _operands(known, words)
    for _ in range(known.get("operands", 0)):
        command = command and _operands(known, command[1:])
    if command is not None:
        for each in _open_ended(command, cut=cut) if command else [Opening(Reach.ANY_COMMAND, admits)]:
            yield each._replace(where=known.get("where", each.where))


def _operands(known: dict[str, Any], words: list[str]) -> list[str] | None:
    """The words from the first operand on, or None when a flag before it makes the program do one fixed thing."""
    index = 0
    while index < len(words) and re.match(r"""-|\w+=|["']+$""", words[index]):
        if words[index] in known["inert"]:
            return None
        index += 1 + takes_value(words[index], known)
    return words[index:]
