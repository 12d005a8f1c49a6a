"""Whether downloaded text, or a hook's input, gets to where it is run."""

import posixpath
import re
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import islice
from typing import NamedTuple

from agentlint.code.shell.calls import Call
from agentlint.knowledge import load
from agentlint.knowledge.commands import is_one_of
from agentlint.knowledge.hosts import is_loopback
from agentlint.syntax.shell import Command, Token

MAX_FLOWS = 100
"""For one command: more findings would say nothing new."""
_KEPT = r"(?:\[:(?:alnum|alpha|digit|xdigit):\]|[\w./-])+"
"""The inside of a class of characters that mean nothing to any interpreter."""
_CLEANS = rf"//\[[\^!]{_KEPT}\]|@Q"
_REPLACES_QUOTES = rf"""{_CLEANS}|//\[?\\*["']"""
"""Like `_CLEANS`, what follows the name in `${name...}`."""


class Flow(NamedTuple):
    source: Call
    sink: Call
    word: Token
    """Where the sink takes the text."""
    escaped: bool = False
    """Quotes in it were replaced on the way to a program, not a shell, that may hold it in a string."""


def downloads(calls: list[Call]) -> Iterator[Flow]:
    for flow in _Tracker(_fetches, lambda call: False).flows(calls):
        # A reply that is pasted into a longer program as a value is not a program that was downloaded.
        code = flow.word if flow.word in flow.sink.code else flow.sink.runs_stdin and flow.sink.command.stdin
        if not code or re.match(r"\s*[$`(]", code.text):
            yield flow
    for call in calls:
        script = call.script if call.program in ("deno", "bun") else None
        if call.program == "uv" and [word.text for word in call.operands[:1]] == ["run"]:
            script = next((word for word in call.operands if re.fullmatch(r"https?://\S+\.py", word.text)), None)
        if script and re.match(r"https?://", script.text) and not re.search(r"@v?\d+\.\d+\.\d+", script.text):
            yield Flow(call, call, script)


def injections(calls: list[Call]) -> Iterator[Flow]:
    flows = list(islice(_Tracker(reads_event, _makes_safe).flows(calls), MAX_FLOWS))
    lenient = _Tracker(reads_event, lambda call: _makes_safe(call) or _escapes(call), _REPLACES_QUOTES)
    raw = {flow.sink.command for flow in lenient.flows(calls)} if flows else set()
    for flow in flows:
        shell = is_one_of(flow.sink.program, "shells") or flow.sink.program == "eval" or not flow.sink.interprets
        yield flow._replace(escaped=not shell and flow.sink.command not in raw)


def is_event_metadata(field: str) -> bool:
    """Whether the platform fills in this field of a hook's input, and not the model or an outsider."""
    return field in load("hooks")["metadata"]


def _fetches(call: Call) -> bool:
    urls = [word.text for word in call.operands if "://" in word.text or word.text.startswith("localhost")]
    return is_one_of(call.program, "fetchers") and not (urls and all(map(is_loopback, urls)))


def reads_event(call: Call) -> bool:
    command = call.command
    redirected = command.stdin_file and command.stdin_file.text != "/dev/stdin"
    if command.piped_from or command.stdin or redirected:
        return False
    files = [word for word in call.operands if word.text != "/dev/stdin"]
    if call.program == "jq":
        return len(files) <= 1 and not any(re.fullmatch(r"-[a-z]*n[a-z]*", word.text) for word in call.arguments)
    return (call.program == "cat" and not files) or (call.program == "read" and not command.conditional)


def _makes_safe(call: Call) -> bool:
    """It quotes for a shell, keeps only harmless characters, or picks only fields that the platform fills in."""
    first = call.operands[0].text if call.operands else ""
    flags = "".join(word.text for word in call.arguments if re.fullmatch(r"-[a-zA-Z]+", word.text))
    match call.program:
        case "jq":
            fields = re.findall(r"\.(\w*)", re.sub(r'// ?"[^"\\]*"', "", first))
            counts = bool(re.fullmatch(r"[\w. ]+\| ?length", first))
            return "@sh" in first or counts or (bool(fields) and all(map(is_event_metadata, fields)))
        case "sed" | "grep" if any(map(is_event_metadata, re.findall(r'"(\w+)"', first))):
            return True
        case "sed":
            return bool(re.fullmatch(rf"s/\[\^{_KEPT}\][+*]?/[\w-]?/g", first))
        case "grep":
            return "c" in flags or "q" in flags
        case "tr":
            return "c" in flags and bool(re.fullmatch(_KEPT, first))
        case "base64":
            return not any(word.text in ("-d", "-D", "--decode") for word in call.arguments)
    return call.program == "printf" and "%q" in first


def _escapes(call: Call) -> bool:
    """It replaces or deletes quotes, or writes its input as a JSON string."""
    words = [word.text for word in call.arguments]
    if call.program == "sed":
        return any(re.search(r"""(^|;) ?s\W(\[[^\]]{0,40})?\\*["'][^;]{0,60}g""", word) for word in words)
    if call.program == "jq":
        return any(re.fullmatch(r"-(?!.*r)\w*R\w*", word) or word.endswith(("@json", "tojson")) for word in words)
    return call.program == "tr" and any(re.search("[\"']", word.text) for word in call.operands[:1])


class _Tracker:
    """Follows one kind of text through pipes, substitutions, variables and files, in the order of the script."""

    def __init__(
        self, is_source: Callable[[Call], bool], is_safe: Callable[[Call], bool], cleans: str = _CLEANS
    ) -> None:
        self.cleans = cleans
        self.is_source = is_source
        self.is_safe = is_safe
        self.outputs: dict[Command, Call] = {}
        self.variables: dict[str, Call] = {}
        self.files: dict[str, Call] = {}

    def flows(self, calls: list[Call]) -> Iterator[Flow]:
        for call in calls:
            if flow := self._sink(call):
                yield flow
            self._propagate(call)
            if call.command.follows and call.command.follows in self.outputs:
                self.outputs.setdefault(call.command, self.outputs[call.command.follows])

    def _in(self, word: Token | None) -> Call | None:
        if word is None:
            return None
        names = [name for name in dict.fromkeys(word.variables) if name in self.variables]
        if names:
            cleaned = Counter(re.findall(rf"\$\{{(\w+)(?:{self.cleans})", word.text))
            cleaned.update(re.findall(r"\$\{#(\w+)", word.text))
            uses = Counter(word.variables)
            names = [name for name in names if uses[name] > cleaned[name]]
        held = [*map(self.variables.get, names), *map(self.outputs.get, word.commands)]
        return next(filter(None, held), None)

    def _file(self, word: Token | None) -> Call | None:
        return self.files.get(_normal(word.text)) if word else None

    def _stdin(self, command: Command) -> Call | None:
        replaced = command.stdin or (command.stdin_file and command.stdin_file.text != "/dev/stdin")
        piped = self.outputs.get(command.piped_from) if command.piped_from and not replaced else None
        substituted = self._in(command.stdin_file) if command.stdin_file and command.stdin_file.commands else None
        return self._in(command.stdin) or self._file(command.stdin_file) or substituted or piped

    def _sink(self, call: Call) -> Flow | None:
        if not call.words:
            return None
        program, script = call.words[0], call.script if call.interprets and not call.code else None
        found = [(self._in(word), word) for word in call.code]
        found.append((self._file(program) if re.search(r"[/\\]", program.text) or program.variables else None, program))
        if re.fullmatch(r"\$\w+|\$\{\w+\}|\$\(.*\)|`.*`", program.text):
            found.append((self._in(program), program))
        if script:
            found.append((self._file(script) or (self._in(script) if script.text.startswith("<(") else None), script))
        pasted = "xargs" in call.wrappers and call.interprets and _xargs_pastes(call)
        if call.runs_stdin or pasted:
            found.append((self._stdin(call.command), program))
        return next((Flow(source, call, word) for source, word in found if source), None)

    def _propagate(self, call: Call) -> None:
        command = call.command
        for name, value in command.assignments:
            if source := self._in(value):
                self.variables[name] = source
            elif not command.conditional:
                self.variables.pop(name, None)
        if call.program in ("sha256sum", "sha512sum", "shasum", "gpg", "cosign", "minisign"):
            self.files.clear()
        source = None if self.is_safe(call) else call if self.is_source(call) else self._passed_on(call)
        if source is None:
            return
        if call.program == "read":
            self.variables |= {word.text: source for word in call.operands}
        saved = [name for name in saved_files(call) if name not in ("-", "/dev/null", "/dev/stdout")]
        self.files |= {_normal(name): source for name in saved}
        if not saved or call.program == "tee":
            self.outputs[command] = source

    def _passed_on(self, call: Call) -> Call | None:
        if not is_one_of(call.program, "filters"):
            return None
        echoed = map(
            self._in if call.program in ("echo", "printf", "basename", "dirname") else self._file, call.operands
        )
        return next(filter(None, echoed), None) or self._stdin(call.command)


def _normal(path: str) -> str:
    return posixpath.normpath(path.replace("\\", "/"))


def _xargs_pastes(call: Call) -> bool:
    """Whether `xargs` makes its input the interpreter's code, or a part of it."""
    flags = " ".join(word.text for word in call.command.words[: -len(call.words)])
    if marker := re.search(r" -I ?(\S+)", flags):
        return any(marker[1] in word.text for word in call.code)
    return call.words[-1].text == "-c"


def saved_files(call: Call) -> list[str]:
    names = [call.command.stdout_file.text] if call.command.stdout_file else []
    if call.program in ("tee", "mv", "cp", "install", "out-file", "set-content", "start-bitstransfer"):
        return names + [word.text for word in call.operands[-1:]]
    if not is_one_of(call.program, "fetchers"):
        return names
    line = "\0".join(word.text for word in call.words)
    flag = "O" if call.program == "wget" else "o"
    if named := re.search(rf"\0(?:--output(?:-document)?[=\0]|-OutFile\0|-[a-zA-Z]*?{flag}\0?)([^\0]+)", line):
        return [*names, named[1]]
    if call.program == "wget" or re.search(r"\0(-[a-zA-Z]*O[a-zA-Z]*|--remote-name)(\0|$)", line):
        names += [word.text.partition("?")[0].rpartition("/")[2] for word in call.operands if "/" in word.text]
    return names
