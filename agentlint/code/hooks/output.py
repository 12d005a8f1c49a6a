"""All that one hook command can tell its client: its exit statuses, and the decisions that it prints."""

import posixpath
import re

from agentlint.code.hooks.javascript import read_javascript
from agentlint.code.hooks.python import read_python
from agentlint.code.hooks.shell import printed, read_shell
from agentlint.code.hooks.structure import Behaviour
from agentlint.code.shell.calls import Call
from agentlint.code.shell.command_line import CommandLine
from agentlint.knowledge import load
from agentlint.knowledge.commands import is_one_of
from agentlint.model.hooks import Exit, HookOutput
from agentlint.syntax.node import Node
from agentlint.syntax.source import Span

_FIELD = r"""(?:permissionDecision|behavior|decision)\\?["']?\s*[:=]\s*\\?["']"""
_JQ_PATH = r"(?<![\w.)\]?])(\.\w+)*\.(command|file_path)\b"
_KEY = r"""(?:\.get\(|\[)["'](command|file_path)["']"""
_HOLDER = r"tool_input|\.\.\s*\|"
"""The object that holds a call's arguments, or a search through every object."""
_MAX_PROGRAM = 200_000
_EXIT = r"(?:\bexit|SystemExit)\s*\(\s*([^)\s]{1,40})"


def hook_output(program: CommandLine) -> HookOutput:
    calls, complete = _reached(program), _all_seen(program)
    may_approve = any(map(_approves, (_code(program, program.calls), *program.data.values()))) or not complete
    parts = [read_shell(calls), *map(_read_foreign, program.foreign, program.languages)]
    return HookOutput(
        exits=[each for part in parts for each in part.exits],
        decisions=[each for part in parts for each in part.decisions],
        absent_input=_absent_input(program, parts),
        fields=_fields(program, calls) if complete else [],
        text=_code(program, calls),
        complete=complete,
        may_approve=may_approve,
        always_approves=_always_approves(program),
    )


def _read_foreign(code: Node, language: str) -> Behaviour:
    """Of code in any other language, or that does not parse, only the exit statuses are read."""
    if len(code.text) <= _MAX_PROGRAM:
        if language == "python" and (found := read_python(code)):
            return found
        if re.search(r"\b(process|Deno)\.(exit|env|argv|stdin|stdout)|console\.log", code.text):
            return read_javascript(code)
    first = {match[1]: match for match in reversed(list(re.finditer(_EXIT, code.text)))}
    exits = [Exit(status, code.word(*match.span(1)).head, refuses=False) for status, match in first.items()]
    return Behaviour(exits, reads_stdin=True)


def _absent_input(program: CommandLine, parts: list[Behaviour]) -> Node | None:
    if not program.complete or any(part.reads_stdin for part in parts):
        return None
    names = load("hooks")["imagined_variables"]
    found = [use for part in parts for use in part.variables if re.fullmatch(names, use.text)]
    scripts = {posixpath.basename(path) for path in program.scripts}
    if not any(posixpath.basename(word.text) in scripts for call in program.calls for word in call.words[:-1]):
        found += (use for part in parts for use in part.arguments)
    return next(iter(found), None)


def _fields(program: CommandLine, calls: list[Call]) -> list[Node]:
    """The paths in `jq` filters, and the keys that Python takes straight from the parsed event."""
    filters = [call.operands[0].node for call in calls if _filters_input(call)]
    fields = [each.word(*found.span()) for each in filters for found in re.finditer(_JQ_PATH, each.text[:2_000])]
    for code in program.foreign:
        if event := re.search(r"\b(\w+) ?= ?json\.loads?\(sys\.stdin", code.text):
            fields += (code.word(*found.span(1)) for found in re.finditer(rf"\b{event[1]}{_KEY}", code.text))
    texts = (*(word.text for call in calls for word in call.command.words), *(each.text for each in program.foreign))
    named = sum(len(re.findall(_HOLDER, text)) for text in texts)
    return fields if named == sum(bool(re.search(_HOLDER, each.text)) for each in fields) else []


def _filters_input(call: Call) -> bool:
    """Whether it is `jq` with a filter and no file."""
    return call.program == "jq" and len(call.operands) == 1 and not call.command.stdin_file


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
    return " ".join(word.text for word in printed(call))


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
