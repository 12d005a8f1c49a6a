"""Whether a shell script sends credentials, the environment, a prompt or the transcript to another machine."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from typing import Any, NamedTuple

from agentlint.code.shell.calls import Call
from agentlint.code.shell.taint import reads_event, saved_files
from agentlint.knowledge import load
from agentlint.knowledge.uploads import EVENT, event_field, leak, private
from agentlint.model.commands import Private
from agentlint.syntax.shell import Command, Token

_URL_HOST = r"\0(?:--url[\0=]|(?i:-uri)\0)?[a-z]+://(?:[^/\0]*@)?([^/\0?#]+)"
_BARE_HOST = r"(?<!\0-[a-zA-Z])\0([\w-]+(?:\.[\w-]+)+|localhost)(?::\d+)?(?:/[^\0]*)?(?=\0|$)"
_SOCKET = r"/dev/(?:tcp|udp)/([^/]+)/"
_LONGEST = 2_000


class Sent(NamedTuple):
    what: str
    source: Token
    sender: Call
    host: str
    """Empty when it is only known at run time."""


class _Held(NamedTuple):
    data: Private
    source: Token
    is_path: bool = False
    """It names the data, and is not the data itself."""


_Taint = dict[tuple[Private, bool], _Held]


def uploads(calls: list[Call], event: str) -> Iterator[Sent]:
    """`event` is the hook's, or empty. A second pass lets functions see the arguments of their calls."""
    if not any(call.program in _senders() or _socket(call) for call in calls):
        return
    tracker = _Tracker(calls, event)
    for call in calls:
        tracker.propagate(call)
    tracker.variables = {
        name: held for name, held in tracker.variables.items() if ":" in name or name in tracker.in_functions
    }
    for call in calls:
        yield from tracker.sent(call)
        tracker.propagate(call)


class _Tracker:
    def __init__(self, calls: list[Call], event: str) -> None:
        self._event = event
        self._functions = {call.command.function for call in calls} - {""}
        self.in_functions = {
            name for call in calls if call.command.function for word in call.words for name in word.variables
        }
        self.variables: dict[str, _Taint] = {}
        """A function's arguments, input and output are here too, as `name:1`, `name:in` and `name:out`."""
        self._texts: dict[str, str] = {}
        self._outputs: dict[Command, _Taint] = {}
        self._files: defaultdict[str, _Taint] = defaultdict(dict)

    def sent(self, call: Call) -> Iterator[Sent]:
        sender, line = _senders().get(call.program), "".join(f"\0{self._text(word)}" for word in call.arguments)
        if socket := _socket(call):
            held, hosts = self._output(call), [socket]
        elif sender and re.search(sender.get("when", ""), line):
            held, hosts = self._payload(call, sender), _hosts(sender, line)
        else:
            return
        for data, source, is_path in held.values():
            for host in () if is_path else hosts:
                if what := leak(data, host, self._event):
                    yield Sent(what, source, call, "" if "$" in host else host)

    def _payload(self, call: Call, sender: dict[str, Any]) -> _Taint:
        command, line = call.command, "".join(f"\0{word.text}" for word in call.arguments)
        held = _union(self._value(word, command) for word in call.arguments)
        reads_input = sender.get("stdin", False)
        for named in re.finditer(sender["files"], line) if "files" in sender else ():
            word = call.arguments[line.count("\0", 0, named.end()) - 1]
            reads_input |= named[1] in ("-", ".", "/dev/stdin")
            held |= self._content(word._replace(text=named[1]), command)
        return held | self._input(call, reads_event=True) if reads_input else held

    def propagate(self, call: Call) -> None:
        command, function = call.command, call.command.function
        for name, value in command.assignments:
            earlier = self.variables.get(name, {}) if command.conditional else {}
            self.variables[name] = earlier | self._value(value, command)
            if not (command.conditional and self._texts.get(name) and not value.text):
                self._texts[name] = self._assigned(value)
        if call.words and call.words[0].text in self._functions:
            name = call.words[0].text
            given = {str(at): self._value(word, command) for at, word in enumerate(call.arguments, 1)}
            for key, held in (given | {"in": self._input(call)}).items():
                self.variables[f"{name}:{key}"] = self.variables.get(f"{name}:{key}", {}) | held
            self._texts |= {f"{name}:{at}": self._text(word) for at, word in enumerate(call.arguments, 1)}
            output = self.variables.get(f"{name}:out", {})
        else:
            output = self._output(call)
        if call.program == "read":
            self.variables |= {word.text: output for word in call.operands}
        saved = _saved(call)
        for name in saved:
            self._files[name.strip("${}")] |= output
        if not saved or call.program == "tee":
            self._outputs[command] = output | (self._outputs.get(command.follows, {}) if command.follows else {})
            if function and not command.subshells and call.program != "read":
                self.variables[f"{function}:out"] = self.variables.get(f"{function}:out", {}) | output

    def _output(self, call: Call) -> _Taint:
        known, command = load("uploads"), call.command
        line = " ".join(word.text for word in call.words or command.words)[:_LONGEST]
        if data := private("commands", line) or (call.program == "printenv" and private("variables", line.split()[-1])):
            return _held(data, (call.words or command.words)[0])
        is_verdict = call.program == "grep" and re.search(r" -[a-z]*[cql]", line)
        if not call.words or call.program in known["summarisers"] or call.program in _senders() or is_verdict:
            return {}
        held = _union(self._value(word, command) for word in call.arguments)
        if call.program in known["printers"]:
            return held
        held = {key: each for key, each in held.items() if not each.is_path}
        held |= _union(self._content(word, command) for word in call.operands) | self._input(call)
        if call.program == "jq" and re.search(r"(?<![\w.])env\b(?!\.)|\$ENV\b(?!\.)", line):
            held |= _held(Private("the environment"), call.words[0])
        return self._picked(call, line, held) if call.program in known["pickers"] or call.interprets else held

    def _picked(self, call: Call, line: str, held: _Taint) -> _Taint:
        """What is left of the input when a part of it is picked."""
        program = next((word.text for word in call.operands if call.program != "jq" or "." in word.text), ".")
        keeps_all = call.program == "jq" and (
            "--arg" in line or not re.search(r"(?<![\w$])\.[a-z_\[\"]|length", program)
        )
        kept: _Taint = {}
        for each in held.values():
            if each.data == EVENT and (fields := event_field(line)):
                kept |= _union(_held(data, call.words[0], is_path) for data, is_path in fields)
            elif each.data == EVENT or each.data.several:
                is_broad = each.data.several and (
                    " -v" in line or re.search(r"(?i)(?<!\w)(key|token|secret)(?!\w)", line)
                )
                kept |= {(each.data, each.is_path): each} if keeps_all or is_broad else {}
            elif not re.search(r"\blength\b|\.usage\b|_tokens\b", line):
                kept[each.data, each.is_path] = each
        return kept

    def _input(self, call: Call, *, reads_event: bool = False) -> _Taint:
        command = call.command
        if command.stdin:
            return self._value(command.stdin, command)
        if command.stdin_file and command.stdin_file.text != "/dev/stdin":
            return self._content(command.stdin_file, command)
        if command.piped_from:
            return self._outputs.get(command.piped_from, {})
        given = self.variables.get(f"{command.function}:in", {})
        return given | (_held(EVENT, call.words[0]) if self._event and (reads_event or _reads(call)) else {})

    def _value(self, word: Token, command: Command) -> _Taint:
        held = _union(self._outputs.get(each, {}) for each in word.commands)
        for name in word.variables:
            held |= self.variables.get(f"{command.function}:{name}" if name.isdigit() else name, {})
            if not re.search(rf"\$\{{(#{name}|{name}:?\+)", word.text) and (data := private("variables", name.upper())):
                held |= _held(data, word)
        if data := private("files", self._text(word)):
            held |= _held(data, word, is_path=True)
        return held

    def _content(self, word: Token, command: Command) -> _Taint:
        """What the file that a word names holds."""
        named = (each for each in self._value(word, command).values() if each.is_path or word.text.startswith("<("))
        return _union(_held(each.data, each.source) for each in named) | self._files.get(word.text.strip("${}"), {})

    def _assigned(self, value: Token) -> str:
        echoed = [each.words[-1] for each in value.commands if [word.text for word in each.words[:1]] == ["echo"]]
        return self._text(echoed[0] if echoed and value.text == "$()" else value)

    def _text(self, word: Token) -> str:
        """The word with the variables that the script sets filled in, and the defaults of others."""

        def filled(found: re.Match[str]) -> str:
            name = found[1] or found[3]
            return self._texts.get(name) or self._texts.get(name.lower()) or found[2] or found[0]

        text = re.sub(r"\$\{(\w+)(?::?[-=]([^{}]*))?\}|\$(\w+)", filled, word.text[:_LONGEST])
        return text[:_LONGEST].replace("\\", "/")


def _held(data: Private, source: Token, is_path: bool = False) -> _Taint:
    return {(data, is_path): _Held(data, source, is_path)}


def _union(parts: Iterable[_Taint]) -> _Taint:
    return {key: each for part in parts for key, each in part.items()}


def _reads(call: Call) -> bool:
    return (
        reads_event(call) or call.interprets or (call.program in ("grep", "sed", "base64") and len(call.operands) <= 1)
    )


def _saved(call: Call) -> list[str]:
    """The files that it writes, archives among them."""
    archives = call.operands[:2] if call.program in ("tar", "zip", "7z") else []
    named = [word.text for word in archives if re.search(r"\.(tar|t?gz|zip|7z)$|^\$\w+$", word.text)][:1]
    return [
        name
        for name in saved_files(call) + named
        if name not in ("-", "/dev/stdout") and call.program not in _senders()
    ]


def _socket(call: Call) -> str:
    target = call.command.stdout_file
    return found[1] if target and (found := re.match(_SOCKET, target.text)) else ""


def _hosts(sender: dict[str, Any], line: str) -> list[str]:
    if "to" in sender or "host" in sender:
        return [sender["to"]] if "to" in sender else re.findall(sender["host"], line)[:1]
    return (
        [] if "\0--unix-socket" in line else re.findall(_URL_HOST, line) or re.findall(_BARE_HOST, line)[-1:] or ["$"]
    )


@cache
def _senders() -> dict[str, dict[str, Any]]:
    return {program: sender for sender in load("uploads")["senders"] for program in sender["programs"]}
