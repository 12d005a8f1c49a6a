"""The exits, printed objects and inputs of a hook's shell commands."""

import re
from collections import defaultdict, deque
from collections.abc import Iterator

from agentlint.code.hooks.structure import MAX_CALLERS, Behaviour, Test, is_refusal, objects_in
from agentlint.code.shell.calls import Call
from agentlint.model.hooks import Decision, Exit
from agentlint.syntax.node import Node
from agentlint.syntax.shell import Condition, Token

_MAX_EXITS = 20
_EXPANSION = r"""\$\{?(\w+)|"[^"$]*+\$\{?(\w+)|"[^"$]*+"|(?<![\w}])'[^']*+'"""
"""A variable, or else a quoted stretch that has none to find."""
_PREPARES = r"(command -v|which|type|hash|cd|pushd|mkdir|touch|source|\.|read)\s|\w+=|.*\bjq (-e )?(empty|'?\.'?)(\s|$)"
_COMPARES = r"\[|\(\(|test\s|case\s|.*\b(e?grep|rg|jq -\w*e)\b"


def read_shell(calls: list[Call]) -> Behaviour:
    found = Behaviour(list(_exits(calls)), _decisions(calls), reads_stdin=any(map(_reads_stdin, calls)))
    assigned = {name for call in calls for name, _ in call.command.assignments}
    assigned.update(word.text for call in calls if call.program == "read" for word in call.operands)
    for call, use in _expansions(calls):
        if use.text == "1" and not call.command.function:
            found.arguments.append(use)
        elif use.text not in assigned:
            found.variables.append(use)
    return found


def _exits(calls: list[Call]) -> Iterator[Exit]:
    """An exit in a function is judged under the conditions of the calls to that function too."""
    functions = {call.command.function.lower() for call in calls} - {""}
    callers: defaultdict[str, list[list[Test]]] = defaultdict(list)
    for call in calls:
        if call.program in functions and len(callers[call.program]) < MAX_CALLERS:
            callers[call.program].append([_test(each, functions) for each in call.command.conditions])
    passed: list[Test] = []  # What is left after an early `exit 0` stands under that one's conditions.
    for call in calls:
        if "exec" in call.wrappers and call.words:
            passed = [Test.SETUP]  # A launcher reaches its last line only when it could not start the real hook.
        elif call.program == "exit" and call.arguments:
            own, status = [_test(each, functions) for each in call.command.conditions], call.arguments[0]
            passed = own if status.text == "0" and own else passed
            chains = [own + outer for outer in callers[call.command.function.lower()]] or [own or passed]
            yield Exit(status.text, status.at, any(map(is_refusal, chains)))


def _decisions(calls: list[Call]) -> list[Decision]:
    found: list[Decision] = []
    exits_below: deque[Call] = deque(maxlen=_MAX_EXITS)
    for call in reversed(calls):
        if call.program == "exit" and call.arguments and call.arguments[0].text not in ("0", "1"):
            exits_below.append(call)
        target = call.command.stdout_file
        for word in printed(call) if target is None or target.text in ("2", "/dev/stderr") else ():
            exits = any(_follows(each, call) for each in exits_below)
            objects = objects_in(_as_written(word))
            found += (each._replace(printed=True, to_stderr=bool(target), then_exits=exits) for each in objects)
    return found[::-1]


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
    """The first use of each variable, inside functions and outside, in a word or in a condition."""
    words_seen, names_seen = set[tuple[Node, int]](), set[tuple[str, bool]]()
    for call in calls:
        command = call.command
        words = (*command.words, *(value for _, value in command.assignments), command.stdin)
        tested = (each.word for each in command.conditions[:1])
        for word in (*tested, *(word for word in words if word and word.variables)):
            if (word.origin, word.start) in words_seen:
                continue
            words_seen.add((word.origin, word.start))
            for use in re.finditer(_EXPANSION, word.origin.text[word.start : word.end]):
                if (name := use[1] or use[2]) and (name, bool(command.function)) not in names_seen:
                    names_seen.add((name, bool(command.function)))
                    yield call, word.origin.word(*(word.start + at for at in use.span(use.lastindex or 0)))
