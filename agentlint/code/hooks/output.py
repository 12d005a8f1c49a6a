"""All that one hook command can tell its client: its exit statuses, and the decisions that it prints."""

import posixpath
import re

from agentlint.code.hooks.programs import read_program
from agentlint.code.hooks.shell import printed, read_shell
from agentlint.code.hooks.structure import Behaviour
from agentlint.code.languages import Code
from agentlint.code.shell.calls import Call
from agentlint.code.shell.command_line import CommandLine
from agentlint.knowledge.commands import is_one_of
from agentlint.model.hooks import Exit, Hook, HookOutput
from agentlint.syntax.node import Node
from agentlint.syntax.source import Span

_FIELD = r"""(?:permissionDecision|behavior|decision)\\?["']?\s*[:=]\s*\\?["']"""
_JQ_PATH = r"(?<![\w.)\]?])(\.\w+)*\.(command|file_path)\b"
_HOLDER = r"tool_input|\.\.\s*\|"
"""The object that holds a call's arguments, or a search through every object."""
_MAX_PROGRAM = 200_000
_EXIT = r"(?:\bexit|SystemExit)\s*\(\s*([^)\s]{1,40})"


def hook_output(hook: Hook, program: CommandLine, languages: dict[str, Code]) -> HookOutput:
    calls, complete = _reached(program), _all_seen(program)
    may_approve = any(map(_approves, (_code(program, program.calls), *program.data.values()))) or not complete
    parts = [read_shell(calls)]
    for code, language, _ in program.foreign:
        # Of a hook that guards nothing only status 2 matters, and a parser takes time to load.
        is_needed = (hook.is_guard or re.search(r"[(=\s]2\b", code.text)) and len(code.text) <= _MAX_PROGRAM
        found = read_program(languages[language], code) if is_needed and language in languages else None
        parts.append(found or _searched(code))
    return HookOutput(
        exits=[each for part in parts for each in part.exits],
        decisions=[each for part in parts for each in part.decisions],
        absent_input=_absent_input(program, parts),
        fields=_fields(program, calls, parts) if complete else [],
        text="\n".join([_code(program, calls), *(part.imported for part in parts)]),
        status_lost=_status_lost(hook, program),
        complete=complete,
        may_approve=may_approve,
        always_approves=_always_approves(program),
    )


def _searched(code: Node) -> Behaviour:
    """Of code that is not parsed, only the exit statuses are read."""
    first = {match[1]: match for match in reversed(list(re.finditer(_EXIT, code.text)))}
    exits = [Exit(status, code.word(*match.span(1)).head, refuses=False) for status, match in first.items()]
    return Behaviour(exits, reads_stdin=True)


def _absent_input(program: CommandLine, parts: list[Behaviour]) -> Node | None:
    if not program.complete:
        return None
    words = " ".join(word.text for call in program.calls for word in call.command.words)
    given = {*re.findall(r"(\w+)=", words), *(name for call in program.calls for name, _ in call.command.assignments)}
    has_input = any(part.reads_stdin for part in parts)
    uses = (use for part in parts for use in (part.tested if has_input else part.variables))
    found = [use for use in uses if use.text not in given or use in parts[0].variables]
    scripts = {posixpath.basename(path) for path in program.scripts}
    has_arguments = any(posixpath.basename(word.text) in scripts for call in program.calls for word in call.words[:-1])
    if not (has_input or has_arguments or any(call.code and call.code[-1] != call.words[-1] for call in program.calls)):
        found += (use for part in parts for use in part.arguments)
    return next(iter(found), None)


def _fields(program: CommandLine, calls: list[Call], parts: list[Behaviour]) -> list[Node]:
    """The paths in `jq` filters, and those that programs follow in the parsed event."""
    filters = [call.operands[0].node for call in calls if _filters_input(call)]
    fields = [each.word(*found.span()) for each in filters for found in re.finditer(_JQ_PATH, each.text[:2_000])]
    fields += (each for part in parts for each in part.fields)
    texts = [
        *(word.text for call in calls for word in call.command.words),
        *(each.code.text for each in program.foreign),
    ]
    texts += (part.imported for part in parts)
    named = sum(len(re.findall(_HOLDER, text)) for text in texts)
    return fields if named == sum(bool(re.search(_HOLDER, each.text)) for each in fields) else []


def _status_lost(hook: Hook, program: CommandLine) -> Span | None:
    """The command that ends the hook's line with status 0, whatever the script before it exits with."""
    own = [call for call in program.calls if call.words and call.words[0].origin is hook.command]
    names = [posixpath.basename(path) for path in program.scripts]
    runs = [call for call in own[:-1] if any(word.text.endswith(tuple(names)) for word in call.words)]
    if not runs or "$?" in hook.command.text or any(call.program in ("exit", "set") for call in own[:-1]):
        return None
    last, conditions = own[-1], own[-1].command.conditions
    succeeds = last.program in ("true", ":", "echo", "printf", "tee", "cat") or last.line == "exit 0"
    tested = conditions[0].word if conditions and not conditions[0].holds else None
    on_failure = tested and tested.start <= runs[-1].words[0].start < (tested.end or 0)
    is_reached = (on_failure or not conditions) and not any("exec" in call.wrappers for call in runs)
    return last.words[0].at if succeeds and is_reached else None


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
    for code, *_ in program.foreign:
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
    return "\n".join([*map(_printed, calls), *(each.code.text for each in program.foreign)])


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
