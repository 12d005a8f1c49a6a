"""The exits, printed objects and inputs of a hook's shell commands."""

import re
from collections import defaultdict
from collections.abc import Iterator

from agentlint.code.hooks.structure import Behaviour, Test, is_refusal, objects_in
from agentlint.code.shell.calls import Call
from agentlint.model.hooks import Exit
from agentlint.syntax.node import Node
from agentlint.syntax.shell import Condition, Token

_PREPARES = r"(command -v|which|type|hash|cd|pushd|mkdir|touch|source|\.|read)\s|\w+=|.*\bjq (-e )?(empty|'?\.'?)(\s|$)"
_COMPARES = r"\[|\(\(|test\s|case\s|.*\b(e?grep|rg|jq -\w*e)\b"


def read_shell(calls: list[Call]) -> Behaviour:
    callers = defaultdict(list)
    for call in calls:
        callers[call.program].append(call)
    functions = {call.command.function.lower() for call in calls}
    found = Behaviour(reads_stdin=any(map(_reads_stdin, calls)))
    # A launcher replaces itself with the real hook, and reaches its last line only when it could not.
    is_launcher = any("exec" in call.wrappers and call.words for call in calls)
    later_exits: list[Call] = []
    for call in reversed(calls):
        if call.program == "exit" and call.arguments:
            status, contexts = (
                call.arguments[0],
                callers[call.command.function.lower()] if call.command.function else [],
            )
            chains = [call.command.conditions + each.command.conditions for each in contexts]
            tests = ([_test(each, functions) for each in chain] for chain in chains or [call.command.conditions])
            refuses = any(is_refusal(each) for each in tests if each or not is_launcher)
            found.exits.insert(0, Exit(status.text, status.at, refuses))
            later_exits += [call] if status.text not in ("0", "1") else []
        for word in printed(call):
            target = call.command.stdout_file
            if target is None or target.text in ("2", "/dev/stderr"):
                blocks = any(_follows(each, call) for each in later_exits[-20:])
                decisions = objects_in(_as_written(word))
                found.decisions += (
                    each._replace(printed=True, to_stderr=bool(target), then_exits=blocks) for each in decisions
                )
    found.decisions.reverse()
    assigned = {name for call in calls for name, _ in call.command.assignments}
    assigned.update(word.text for call in calls if call.program == "read" for word in call.operands)
    for call, use in _expansions(calls):
        if use.text == "1" and not call.command.function:
            found.arguments.append(use)
        elif use.text not in assigned:
            found.variables.append(use)
    return found


def printed(call: Call) -> list[Token]:
    """The words that a call writes out."""
    if call.program not in ("echo", "printf", "cat", "jq"):
        return []
    if call.program == "jq" and not any("{" in word.text for word in call.operands):
        return []
    return [word for word in (*(call.arguments if call.program != "cat" else ()), call.command.stdin) if word]


def _as_written(word: Token) -> Node:
    return word.origin if word.end is None else word.origin.word(word.start, word.end)


def _follows(ending: Call, call: Call) -> bool:
    """Whether an exit further down is in the call's own branch, or one around it."""
    ours, theirs = call.command.conditions, ending.command.conditions
    return bool(call.command.function) or ours[len(ours) - len(theirs) :] == theirs


def _test(condition: Condition, functions: set[str]) -> Test:
    text = condition.text[:300].lstrip("! ")
    holds = condition.holds != bool(re.match(r"(\[+ |test )?!", condition.text))
    if re.match(_PREPARES, text) or re.search(r"""\$#|^case "?\$\{?1|= (""|"?null)""", text):
        return Test.SETUP
    if unary := re.match(r"(?:\[+|test) (?:! )?-([defnrswxz]) ", text):
        return Test.COMPARISON if holds != (unary[1] == "z") else Test.SETUP
    if "$?" not in text and (re.match(_COMPARES, text, re.DOTALL) or text.partition(" ")[0].lower() in functions):
        return Test.COMPARISON
    return Test.OTHER


def _reads_stdin(call: Call) -> bool:
    command = call.command
    if any(
        "/dev/stdin" in word.text
        for word in (*command.words, command.stdin_file, *dict(command.assignments).values())
        if word
    ):
        return True
    if command.piped_from or command.stdin or command.stdin_file:
        return False
    if call.program == "jq":
        return not any(re.fullmatch(r"-[a-z]*n[a-z]*", word.text) for word in call.arguments)
    most = {"cat": 0, "head": 1, "tee": 9, "tr": 9, "read": 9, "mapfile": 9, "xargs": 9, "grep": 1, "sed": 1, "awk": 1}
    return "xargs" in call.wrappers or len(call.operands) <= most.get(call.program, -1)


def _expansions(calls: list[Call]) -> Iterator[tuple[Call, Node]]:
    """The first use of each variable outside single quotes, in a word or in a condition."""
    seen: set[object] = set()
    for call in calls:
        command = call.command
        words = (*command.words, *(value for _, value in command.assignments), command.stdin)
        tested = (each.word for each in command.conditions[:1])
        for word in (*tested, *(word for word in words if word and word.variables)):
            if (word.origin, word.start) not in seen:
                seen.add((word.origin, word.start))
                written = word.origin.text[word.start : word.end]
                for use in re.finditer(r"\$\{?(\w+)", written):
                    is_expanded = use[1] in word.variables or (
                        not word.variables and written.count("'", 0, use.start()) % 2 == 0
                    )
                    if is_expanded and (key := (use[1], bool(command.function))) not in seen:
                        seen.add(key)
                        yield call, word.origin.word(word.start + use.start(1), word.start + use.end(1))
