"""The exits, printed objects and inputs of a hook's shell commands."""

import re
from collections import defaultdict, deque
from collections.abc import Iterator

from agentlint.code.hooks.structure import MAX_CALLERS, Behaviour, Test, is_imagined, is_refusal, objects_in
from agentlint.code.shell.calls import Call
from agentlint.code.shell.scripts import pipeline
from agentlint.knowledge.commands import is_one_of
from agentlint.model.hooks import Decision, Exit
from agentlint.syntax.node import Node
from agentlint.syntax.shell import Condition, Token

_MAX_EXITS = 20
_EXPANSION = r"""\$\{?(\w+|[*@])|"[^"$]*+\$\{?(\w+|[*@])|"[^"$]*+"|(?<![\w}])'[^']*+'"""
"""A variable, or else a quoted stretch that has none to find."""
_VARIABLE = r"\$\{?(\w+)"
_OPTIONS = r"^case |[ \"']--\w"
_PREPARES = r"(command -v|which|type|hash|cd|pushd|mkdir|touch|source|\.|read)\s|\w+=|.*\bjq (-e )?(empty|'?\.'?)(\s|$)"
_COMPARES = r"\[|\(\(|test\s|case\s|.*\b(e?grep|rg|jq -\w*e)\b"


def read_shell(calls: list[Call]) -> Behaviour:
    found = Behaviour(list(_exits(calls)), _decisions(calls), reads_stdin=any(map(_reads_stdin, calls)))
    values = _assigned(calls)
    has_options = any(re.search(_OPTIONS, each.text) for call in calls for each in call.command.conditions[:1])
    for call, use in _expansions(calls):
        is_kept = not call.words or call.command.conditions  # As against being handed on to another program.
        if not call.command.function and (use.text == "1" or (use.text in "*@" and is_kept and not has_options)):
            found.arguments.append(use)
        elif is_imagined(use.text) and all(_is_own_default(use.text, each) for each in values.get(use.text, ())):
            found.variables.append(use)
    if found.variables and not any(call.program == "eval" for call in calls):
        found.tested = [use for use in found.variables[:MAX_CALLERS] if _is_tested_alone(use.text, calls, values)]
    return found


def _assigned(calls: list[Call]) -> dict[str, list[Token | None]]:
    """The values of each variable. None is one that is read from an input."""
    values: defaultdict[str, list[Token | None]] = defaultdict(list)
    for call in calls:
        for name, value in call.command.assignments:
            values[name].append(value)
        is_read = call.program in ("read", "mapfile", "readarray") or call.line.startswith("printf -v")
        for word in call.operands if is_read else ():
            values[word.text].append(None)
    return dict(values)


def _is_own_default(name: str, value: Token | None) -> bool:
    """As in `NAME="${NAME:-}"`."""
    return value is not None and value.variables == (name,) and not value.commands


def _is_tested_alone(name: str, calls: list[Call], values: dict[str, list[Token | None]]) -> bool:
    """Whether a comparison rests on the variable and on no input, and does not wait for the variable to be set."""
    readers = (name for name, each in values.items() if any(not value or _takes_stdin(value) for value in each))
    fed = _derived(set(readers), values)
    empty = _derived({name}, values) - fed
    for call in calls:
        kinds = [(each, set(re.findall(_VARIABLE, each.text[:300]))) for each in call.command.conditions]
        if kinds and not any(names & empty for _, names in kinds[1:]):
            test, names = kinds[0]
            is_comparison = _test(test, set()) is Test.COMPARISON and not re.search(
                r"-[nz] |/dev/stdin|\bcat\b", test.text
            )
            if is_comparison and names & empty and not names & fed:
                return True
    return False


def _takes_stdin(value: Token) -> bool:
    feeds = (call for each in value.commands for call in pipeline(each))
    may_read = (_reads_stdin(call) or not is_one_of(call.program, "filters", "utilities") for call in feeds)
    return "/dev/stdin" in value.text or any(may_read)


def _derived(names: set[str], values: dict[str, list[Token | None]]) -> set[str]:
    """The variables, and those that are made from them."""
    users: defaultdict[str, set[str]] = defaultdict(set)
    for name, value in ((name, value) for name, each in values.items() for value in each if value):
        for used in re.findall(_VARIABLE, value.text):
            users[used].add(name)
    found = list(names)
    for name in found:
        found += users.pop(name, ())
    return set(found)


def _exits(calls: list[Call]) -> Iterator[Exit]:
    """An exit in a function is judged under the conditions of the calls to that function too."""
    functions, values = {call.command.function.lower() for call in calls} - {""}, _assigned(calls)
    callers: defaultdict[str, list[list[Test]]] = defaultdict(list)
    for call in calls:
        if call.program in functions and len(callers[call.program]) < MAX_CALLERS:
            callers[call.program].append([_test(each, functions) for each in call.command.conditions])
    passed: list[Test] = []  # What is left after an early `exit 0` stands under that one's conditions.
    for call, status in _endings(calls):
        if status is None:
            passed = [Test.SETUP]  # A launcher reaches its last line only when it could not start the real hook.
            continue
        own, text = [_test(each, functions) for each in call.command.conditions], status.text
        constant = (
            values.get(status.variables[0], []) if re.fullmatch(r"\$\{?\w+\}?", text) and status.variables else []
        )
        text = "1" if text == "false" else constant[0].text if len(constant) == 1 and constant[0] else text
        passed = own if text == "0" and own else passed
        chains = [own + outer for outer in callers[call.command.function.lower()]] or [own or passed]
        yield Exit(text, status.at, any(map(is_refusal, chains)))


def _endings(calls: list[Call]) -> Iterator[tuple[Call, Token | None]]:
    """The calls that end the script, each with the word that gives the status. An `exec` has none."""
    stops_on_failure = any(call.program == "set" and re.search(r" -\w*e|-o errexit", call.line) for call in calls)
    tests = {each.text for call in calls for each in call.command.conditions[:1]}
    stops_on_failure &= "false" not in tests
    last = {call.program for call in calls if call.command.is_last and not call.command.function}
    for before, call in zip([None, *calls], calls, strict=False):
        command = call.command
        is_outermost = not command.function or command.function.lower() in last
        ends = call.program == "exit" or (call.program == "return" and command.function and is_outermost)
        if "exec" in call.wrappers and call.words:
            yield call, None
        elif ends and before and before.line == "false" and call.line.partition(" ")[2] in ("", "$?"):
            yield before, before.words[0]
        elif ends and call.arguments and (call.program == "exit" or call.arguments[0].text.isdigit()):
            yield call, call.arguments[0]
        elif call.line == "false" and command.conditions and is_outermost and not command.subshells:
            yield from [(call, call.words[0])] if command.is_last or stops_on_failure else ()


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
        for word in (*tested, *(word for word in words if word and "$" in word.text)):
            if (word.origin, word.start) in words_seen:
                continue
            words_seen.add((word.origin, word.start))
            for use in re.finditer(_EXPANSION, word.origin.text[word.start : word.end]):
                if (name := use[1] or use[2]) and (name, bool(command.function)) not in names_seen:
                    names_seen.add((name, bool(command.function)))
                    yield call, word.origin.word(*(word.start + at for at in use.span(use.lastindex or 0)))
