"""What a hook's code can decide: to allow everything, or to block in a way that has no effect."""

import re
from typing import NamedTuple

from agentlint.code.shell.calls import Call, Program
from agentlint.knowledge import load
from agentlint.knowledge.commands import is_one_of
from agentlint.syntax.node import Node
from agentlint.syntax.source import Span

_FIELD = r"""(?:permissionDecision|behavior|decision)\\?["']?\s*[:=]\s*\\?["']"""
_EXIT = r"(?:\bexit|SystemExit)\s*\(\s*([^)\s]{1,40})"
_BLOCKS = r"(?:permissionDecision|behavior|\bdecision)\W{1,8}(?:deny|block|ask)|\bcontinue\W+[Ff]alse"
_REFUSAL = r"(?i)\b(block(ed|ing)?|denied|deny|refus\w+|reject\w*|forbidden|prohibited|not (allowed|permitted))\b"


def allows_everything(program: Program) -> Span | None:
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


class Failure(NamedTuple):
    at: Span
    problem: str
    """Completes "The hook ..."."""
    fix: str


def cannot_block(event: str, handler: Node, program: Program) -> Failure | None:
    """How a hook that is written to block fails to."""
    calls = _reached(program)
    exits, code = _exits(program, calls), _code(program, calls)
    decides = bool(re.search(r"permissionDecision|behavior|\bdecision\b|\bcontinue\W+[Ff]alse", code))
    if event == "PermissionRequest":
        fix = "Print a JSON decision, or move the hook to `PreToolUse`."
        ignored = "2" in exits and not decides
        return Failure(exits["2"], "exits with status 2, which this event ignores", fix) if ignored else None
    if event in load("hooks")["other_events"]:
        return _too_late(event, exits.get("2"), code, handler, program)
    if handler["async"].value is True and not handler["asyncRewake"] and ("2" in exits or re.search(_BLOCKS, code)):
        problem = "is `async`, so the action goes ahead without waiting for it"
        return Failure(handler.key_at("async"), problem, "Remove `async`.")
    if event not in ("PreToolUse", "UserPromptSubmit") or decides or set(exits) - {"0"} != {"1"}:
        return None
    if (not program.scripts or re.search(_REFUSAL, code)) and _all_seen(program):
        return Failure(exits["1"], "exits with status 1, and only status 2 blocks", "Exit with status 2.")
    return None


def _too_late(event: str, exit_2: Span | None, code: str, handler: Node, program: Program) -> Failure | None:
    """Exit status 2 after the fact is also how a linter gives feedback, so it takes no feedback, or a refusal."""
    if event in code or "hook_event_name" in code:
        return None
    silent = not code.strip() and _all_seen(program)
    refuses = re.search(r"""(?im)(^|["'])\W{0,4}(blocked|denied|refused)\b|\bnot allowed\b""", code)
    if (exit_2 and (silent or refuses)) or re.search(r"permissionDecision\W{1,8}deny", code):
        fix = "Move it to `PreToolUse` or `UserPromptSubmit`, which run before the action."
        return Failure(exit_2 or handler["command"].head, "tries to block an event that cannot be blocked", fix)
    return None


def _reached(program: Program) -> list[Call]:
    """Its calls, less those in functions that nothing names, as in a library that several hooks share."""
    named = {
        name for call in program.calls for word in call.command.words for name in re.findall(r"[\w:.-]+", word.text)
    }
    return [call for call in program.calls if not call.command.function or call.command.function in named]


def _code(program: Program, calls: list[Call]) -> str:
    """What its shell commands print, and all of its code in other languages."""
    return "\n".join([*map(_printed, calls), *(each.text for each in program.foreign)])


def may_approve(program: Program) -> bool:
    return _approves(_code(program, program.calls)) or not _all_seen(program)


def _approves(text: str) -> bool:
    return bool(re.search(_FIELD + "(allow|approve)", text))


def _printed(call: Call) -> str:
    if call.program not in ("echo", "printf", "cat", "jq"):
        return ""
    if call.program == "jq" and not any("{" in word.text for word in call.operands):
        return ""
    words = [*(call.arguments if call.program != "cat" else ()), call.command.stdin]
    return " ".join(word.text for word in words if word)


def _exits(program: Program, calls: list[Call]) -> dict[str, Span]:
    exits: dict[str, Span] = {}
    for call in calls:
        if call.program == "exit" and call.arguments and call.arguments[0].text not in exits:
            exits[call.arguments[0].text] = call.arguments[0].at
    for code in program.foreign:
        for match in re.finditer(_EXIT, code.text):
            if match[1] not in exits:
                exits[match[1]] = code.part(*match.span(1)).head
    return exits


def _all_seen(program: Program) -> bool:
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
