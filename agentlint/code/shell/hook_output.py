"""What a hook's code can tell its client: its exit statuses, and the decisions that it prints."""

import re

from agentlint.code.shell.calls import Call, CommandLine
from agentlint.knowledge.commands import is_one_of
from agentlint.model.hooks import HookOutput
from agentlint.syntax.node import Node
from agentlint.syntax.source import Span

_FIELD = r"""(?:permissionDecision|behavior|decision)\\?["']?\s*[:=]\s*\\?["']"""
_EXIT = r"(?:\bexit|SystemExit)\s*\(\s*([^)\s]{1,40})"


def hook_output(program: CommandLine) -> HookOutput:
    calls, complete = _reached(program), _all_seen(program)
    may_approve = _approves(_code(program, program.calls)) or not complete
    exits, text = _exits(program, calls), _code(program, calls)
    return HookOutput(exits, text, complete, bool(program.scripts), may_approve, _always_approves(program))


def _always_approves(program: CommandLine) -> Span | None:
    """Where it prints an approval that no test comes before."""
    for call in program.calls:
        if call.program in ("exit", "return") or re.search(_FIELD + "(deny|ask|block)", _printed(call)):
            return None
        if not call.command.conditional and not call.command.stdout_file and _approves(_printed(call)):
            return call.words[0].at
    for code in program.foreign:
        if _approves(code.text) and not re.search(r"\b(if|match|switch|for|while)\b|\?|&&", code.text):
            return _find(code, _FIELD + r"\w+")
    return None


def _reached(program: CommandLine) -> list[Call]:
    """Its calls, less those in functions that nothing names, as in a library that several hooks share."""
    named = {
        name for call in program.calls for word in call.command.words for name in re.findall(r"[\w:.-]+", word.text)
    }
    return [call for call in program.calls if not call.command.function or call.command.function in named]


def _code(program: CommandLine, calls: list[Call]) -> str:
    """What its shell commands print, and all of its code in other languages."""
    return "\n".join([*map(_printed, calls), *(each.text for each in program.foreign)])


def _approves(text: str) -> bool:
    return bool(re.search(_FIELD + "(allow|approve)", text))


def _printed(call: Call) -> str:
    if call.program not in ("echo", "printf", "cat", "jq"):
        return ""
    if call.program == "jq" and not any("{" in word.text for word in call.operands):
        return ""
    words = [*(call.arguments if call.program != "cat" else ()), call.command.stdin]
    return " ".join(word.text for word in words if word)


def _exits(program: CommandLine, calls: list[Call]) -> dict[str, Span]:
    exits: dict[str, Span] = {}
    for call in calls:
        if call.program == "exit" and call.arguments and call.arguments[0].text not in exits:
            exits[call.arguments[0].text] = call.arguments[0].at
    for code in program.foreign:
        for match in re.finditer(_EXIT, code.text):
            if match[1] not in exits:
                exits[match[1]] = code.part(*match.span(1)).head
    return exits


def _all_seen(program: CommandLine) -> bool:
    """Whether no program that agentlint cannot read may supply the exit status or the decision."""
    functions = {
        name for source in program.scripts.values() for name in re.findall(r"(?m)^\s?(\w+) ?\(\)", source.text)
    }
    return program.complete and all(
        not call.program
        or call.program in functions
        or call.interprets
        or "/" in call.words[0].text
        or is_one_of(call.program, "filters", "utilities")
        for call in program.calls
    )


def _find(code: Node, pattern: str) -> Span:
    match = re.search(pattern, code.text)
    return code.part(*match.span()).head if match else code.head
