"""Follows one command into the `sh -c` text, the scripts and the tasks of the repository that it runs."""

import posixpath
import re
from collections import Counter, defaultdict
from itertools import pairwise
from typing import NamedTuple

from agentlint.code.shell.calls import Call, unwrap
from agentlint.code.shell.command_line import CommandLine, Foreign
from agentlint.code.shell.scripts import POWERSHELL, decoded, language_of, pipeline, script_suffixes, starts
from agentlint.code.shell.tasks import Task
from agentlint.code.shell.words import REPOSITORY, UNKNOWN, Shell, Values, in_repository, inside
from agentlint.knowledge import load
from agentlint.knowledge.commands import is_one_of, options
from agentlint.loader import Loader
from agentlint.model.agents import Scope, ScopeKind
from agentlint.model.facts import Unresolved
from agentlint.syntax.node import Node
from agentlint.syntax.powershell import parse_powershell
from agentlint.syntax.shell import Command, Token, parse_shell
from agentlint.syntax.source import ReadError, Source

_MAX_NESTING = 8
_MAX_READINGS = 32
_DATA_BYTES = 10_000
_MAX_FUNCTION_CALLS = 8
_CLIENT_FOLDERS = (".claude/", ".codex/", ".cursor/", ".gemini/", ".github/hooks/")
_INSTALLED = r"node_modules/\.bin/|(?:env|vendor)/(?:bin|Scripts)/|^/(?:usr/|s?bin/|opt/homebrew/|dev/)"
_LOOKS_LIKE_POWERSHELL = r"(?i)^\s*& |^[^'\"]*\$env:\w"


class _Frame(NamedTuple):
    """Where a command is reached."""

    shell: Shell
    depth: int = 0
    in_script: bool = False
    is_called: bool = True
    """False in a function that nothing is seen to call."""

    def deeper(self, shell: Shell | None = None) -> "_Frame":
        return self._replace(shell=shell or self.shell, depth=self.depth + 1)


def follow(
    loader: Loader, readings: Counter[str], scope: Scope, command: Node, args: tuple[Node, ...] | None, cwd: str = ""
) -> CommandLine:
    """`readings` counts how often each script has been opened, by this command and by others."""
    frame = _Frame(Shell(loader.workspace, scope, cwd, command.source.path))
    return _Follower(loader, readings, scope).start(command, args, frame)


class _Follower:
    def __init__(self, loader: Loader, readings: Counter[str], scope: Scope) -> None:
        self._workspace, self._peek, self._readings, self._scope = loader.workspace, loader.peek, readings, scope
        self._found = CommandLine()
        self._functions: defaultdict[str, list[Call]] = defaultdict(list)
        self._entered = Counter[object]()

    def start(self, command: Node, args: tuple[Node, ...] | None, frame: _Frame) -> CommandLine:
        if args is None or (not args and " " in command.text):
            self._parse(command, None, frame, powershell=bool(re.search(_LOOKS_LIKE_POWERSHELL, command.text)))
        else:
            self._add(Command([Token(str(each.value), each) for each in (command, *args)]), frame)
        for name in [name for name in self._functions if not self._entered[name]]:
            self._call_function(name, [[UNKNOWN]] * 9, frame._replace(in_script=True, is_called=False))
        return self._found

    def _parse(self, text: Node, caller: Command | None, frame: _Frame, *, powershell: bool = False) -> None:
        try:
            script = parse_powershell(text) if powershell else parse_shell(text)
        except ReadError as error:
            self._give_up(text, f"a shell command: {error.reason}")
            return
        if not script.complete:
            self._give_up(text, "part of a shell command that does not parse")
        for command in script.commands:
            if caller:
                command.conditional |= caller.conditional
                command.piped_from = command.piped_from or caller.piped_from
            self._add(command, frame)

    def _give_up(self, text: Node, what: str) -> None:
        self._found.complete = False
        self._found.limits.append(Unresolved(text.head, what))

    def _lose_track(self, word: Token, why: str, frame: _Frame, *, detail: bool = False) -> None:
        self._found.complete = False
        what = f"what `{word.text.strip().partition(chr(10))[0]}` runs: {why}"
        self._found.gaps.append(Unresolved(word.at, what, detail or not frame.is_called))

    def _add(self, command: Command, frame: _Frame) -> None:
        """A function's commands are followed when it is called, with its arguments."""
        self._found.calls.append(call := unwrap(command))
        if command.function:
            self._functions[command.function].append(call)
        else:
            self._follow(call, frame)

    def _call_function(self, name: str, arguments: list[Values], frame: _Frame) -> None:
        self._entered[name] += 1
        if self._entered[name] <= _MAX_FUNCTION_CALLS and frame.depth < _MAX_NESTING:
            earlier = frame.shell.bind(None, arguments)
            for call in list(self._functions[name]):
                self._follow(call, frame.deeper())
            frame.shell.variables |= earlier

    def _follow(self, call: Call, frame: _Frame) -> None:
        frame.shell.run(call)
        if not call.words:
            return
        first, feed = call.words[0], call.command.piped_from
        for flag, word in pairwise(call.words) if call.interprets else ():
            if flag.text in options(call.program).get("preloads", ()) and re.match(r"[./$]", word.text):
                self._open_files(call, word, frame.shell.paths(word, call.command), frame)
        if first.text in self._functions:
            self._call_function(first.text, [frame.shell.expand(word) for word in call.arguments[:9]], frame)
        elif frame.depth >= _MAX_NESTING * 2:
            self._give_up(first.node, f"a command nested more than {_MAX_NESTING * 2} levels deep")
        elif code := call.code or call.typed_in:
            self._open_code(call, code, frame)
        elif (call.interprets and call.program not in ("bun", "cmd")) or (call.program == "bun" and "." in call.line):
            self._interpret(call, feed, frame)
        elif re.search(r"[/\\$`]|\.ps1$", first.text) and not re.search(_INSTALLED, first.text):
            self._run_program(call, frame)
        elif call.program in load("commands")["task_runners"]:
            self._run_task(call, frame)
        if is_one_of(call.program, "runners", "script_runners"):
            self._run_operands(call, frame)
        elif is_one_of(call.program, "readers"):
            words = [*call.operands, *filter(None, [call.command.stdin_file])]
            paths = (in_repository(each) for word in words for each in frame.shell.paths(word, call.command))
            for path in (path for path in paths if path and path in self._workspace and path not in self._found.data):
                self._found.data[path] = self._peek(path, _DATA_BYTES).decode(errors="replace")

    def _interpret(self, call: Call, feed: Command | None, frame: _Frame) -> None:
        script, command, words = call.script, call.command, [word.text for word in call.arguments]
        if not set(options(call.program)["inert"]).isdisjoint(
            words[: call.arguments.index(script)] if script else words
        ):
            return
        if call.program == "python" and script and call.words[call.words.index(script) - 1].text == "-m":
            added = (frame.shell.expand(value) for name, value in command.assignments if name == "PYTHONPATH")
            homes = [".", *(home for values in added for each in values for home in each.split(":"))]
            stems = (f"{home}/{script.text.replace('.', '/')}" for home in homes)
            names = (name for stem in stems for name in (f"{stem}.py", f"{stem}/__main__.py"))
            modules = (path for name in names for path in frame.shell.located(name, command))
            self._open_files(call, script, [path for path in modules if self._is_there(path)], frame)
            self._found.complete = False
        elif "xargs" in call.wrappers and (script is None or script.text in ("{}", "%")):
            self._open_files(call, call.words[0], frame.shell.input(command), frame)
        elif script and script.text.startswith("<("):
            self._open_printed(call, script, script.commands[0] if script.commands else None, frame)
        elif word := script or command.stdin_file:
            self._open_files(call, word, self._paths(call, word, frame), frame)
        elif feed:
            self._open_printed(call, call.words[0], feed, frame)

    def _paths(self, call: Call, word: Token, frame: _Frame) -> Values:
        """A shell takes a backslash for an escape, but it is a separator to the programs of Windows."""
        written = word.origin.text[word.start : word.end].strip("\"'")
        is_windows = "\\" in written and re.search(r"(?i)\.(ps1|cmd|bat)$", written)
        return frame.shell.paths(word._replace(text=written) if is_windows else word, call.command)

    def _open_printed(self, call: Call, word: Token, printer: Command | None, frame: _Frame) -> None:
        """The code is what another command prints. A download has its own finding."""
        feeds = pipeline(printer)
        if feeds and feeds[0].program in ("cat", "get-content", "gc") and feeds[0].operands:
            for each in feeds[0].operands:
                self._open_files(call, each, frame.shell.paths(each, call.command), frame)
        elif not any(is_one_of(each.program, "fetchers") for each in feeds):
            is_tool = len(feeds) == 1 and not is_one_of(feeds[0].program, "filters")
            self._lose_track(word, "its code is only known at run time", frame, detail=is_tool)

    def _open_code(self, call: Call, code: list[Token], frame: _Frame) -> None:
        self._entered[call.command] += 1
        if self._entered[call.command] > 1:
            return
        inner = frame.deeper(None if call.program in ("eval", "iex") else frame.shell.started(call.command))
        if code[0].commands and code[0].text.startswith(("$(", "`")) and code[0].text.endswith((")", "`")):
            self._open_printed(call, code[0], code[0].commands[0], frame)
        elif not (is_one_of(call.program, "shells") or call.program in ("eval", "cmd", *POWERSHELL)):
            folder = in_repository(frame.shell.cwd(call.command)[0])
            self._found.foreign.append(Foreign(code[0].node, language_of(call, Source("", "")), folder))
        elif len(code) > 1 and not any(word.text in ("|", "&&") for word in code):
            self._add(Command(code, call.command.piped_from, conditional=call.command.conditional), inner)
        else:
            first, last = code[0].node, code[-1].node
            text = decoded(call, code[0].text) if len(code) == 1 else " ".join(word.text for word in code)
            if code[0] in call.words and (rest := call.words[call.words.index(code[0]) + 2 :]):
                inner.shell.bind(None, [frame.shell.expand(word) for word in rest[:9]])
            node = Node(text, first.source, first.start, last.end)
            self._parse(node, call.command, inner, powershell=call.program in POWERSHELL)

    def _run_program(self, call: Call, frame: _Frame) -> None:
        """The program is named by a path or by a variable."""
        first = call.words[0]
        values = frame.shell.expand(first)
        if re.search(r"[/\\]|\.ps1$", first.text) or any(re.search(f"[/{REPOSITORY}]", each) for each in values):
            self._open_files(call, first, self._paths(call, first, frame), frame)
        elif scripts := [word for word in call.operands[:2] if word.text.endswith(script_suffixes())]:
            self._open_files(call, scripts[0], frame.shell.paths(scripts[0], call.command), frame)
        elif any(each.startswith(UNKNOWN) for each in values):
            self._lose_track(first, "the program is only known at run time", frame, detail=frame.in_script)

    def _run_operands(self, call: Call, frame: _Frame) -> None:
        """A runner starts a script among its arguments, `run-parts` a folder of them, `find -exec` what it finds."""
        words = [word.text for word in call.words]
        if call.program == "run-parts" and call.operands:
            folder = call.operands[-1]
            self._open_files(
                call, folder, frame.shell.paths(folder._replace(text=f"{folder.text}/*"), call.command), frame
            )
        elif call.program == "find":
            index = next((at + 1 for at, word in enumerate(words[:-1]) if word in ("-exec", "-execdir")), 0)
            if index and (
                (inner := unwrap(Command(call.words[index:], call.command))).interprets or words[index] == "{}"
            ):
                self._open_files(inner, call.words[index], frame.shell.input(inner.command), frame)
        else:
            for word in (
                word for word in call.operands[:4] if word.text.endswith(script_suffixes()) and starts(call, word)
            ):
                self._open_files(call, word, frame.shell.paths(word, call.command), frame)

    def _run_task(self, call: Call, frame: _Frame) -> None:
        """A plugin's command starts in the project of whoever installs it, whose tasks are not here."""
        task, shell = Task(call), frame.shell
        folder = in_repository((shell.paths(task.folder, call.command) if task.folder else shell.cwd(call.command))[0])
        is_ours = self._scope.kind is ScopeKind.PROJECT or task.folder or shell.has_moved
        if folder is None or not is_ours or not (path := task.file(self._workspace, folder)):
            return
        try:
            commands = task.commands(self._workspace.read(path))
        except ReadError as error:
            self._give_up(call.words[0].node, f"the tasks in `{path}`: {error.reason}")
            return
        if commands is None:
            self._lose_track(call.words[0], f"the tasks in `{path}` are not read", frame)
        for text in commands or ():
            self._entered[path, text.start] += 1
            if self._entered[path, text.start] == 1:
                self._found.tasks.append(text)
                inner = frame.deeper(shell.started(call.command))._replace(in_script=True)
                inner.shell.folders[()] = [inside(posixpath.dirname(path))]
                self._parse(text, call.command, inner)

    def _is_there(self, value: str) -> bool:
        return (path := in_repository(value)) is not None and self._workspace.reach(path) and path in self._workspace

    def _open_files(self, call: Call, word: Token, values: Values, frame: _Frame) -> None:
        """Of a variable's several values, those that name no file here are alternatives that do not apply."""
        values = [inside(path) if (path := self._workspace.locate(each)) else each for each in values]
        found = [
            path
            for each in values
            if not re.search(_INSTALLED, each) and self._is_there(each) and (path := in_repository(each))
        ]
        for path in found:
            self._open(call, word, path, frame)
        if values and not found and not any(re.search(_INSTALLED, each) for each in values):
            self._report_absent(call, word, values, frame)

    def _report_absent(self, call: Call, word: Token, values: Values, frame: _Frame) -> None:
        path, always = in_repository(values[0]), not frame.in_script and not call.command.conditional
        first, is_users = frame.shell.expand(word)[0], self._scope.kind is ScopeKind.USER
        in_client_folder = word.text.removeprefix("./").startswith(_CLIENT_FOLDERS) and not is_users
        is_anchored = REPOSITORY in first or in_client_folder or self._workspace.locate(first) is not None
        if any(UNKNOWN in each for each in values):
            self._lose_track(word, "the path is only known at run time", frame)
        elif path is not None and self._workspace.is_excluded(path):
            self._lose_track(word, f"`{path}` is excluded", frame)
        elif path is not None and is_anchored and always and self._workspace.would_ignore(path):
            self._found.complete = False
            self._found.gaps.append(
                Unresolved(word.at, f"the program `{path}`, which git ignores and a build has to supply")
            )
        elif path is not None and is_anchored and always and not self._workspace.exists(path):
            self._found.complete = False
            self._found.missing += [word] * ("*" not in path)
        elif is_users and not frame.in_script:
            self._lose_track(word, "it is not in the client's folder", frame)
        else:
            is_script = call.interprets or word.text.endswith(script_suffixes())
            is_optional = frame.in_script or (is_anchored and not always) or call.program in ("source", ".")
            self._lose_track(word, "it is not in the repository", frame, detail=is_optional or not is_script)

    def _open(self, call: Call, word: Token, path: str, frame: _Frame) -> None:
        if path in self._found.scripts:
            return
        self._readings[path] += 1
        if self._readings[path] > _MAX_READINGS:  # Whatever it holds has been reported by now.
            self._found.complete = False
            return
        try:
            source = self._found.scripts[path] = self._workspace.read(path)
        except ReadError as error:
            self._give_up(word.node, f"the program `{path}`: {error.reason}")
            return
        text, language = Node(source.text, source, 0, len(source.text)), language_of(call, source)
        if language in ("shell", "powershell"):
            shell = frame.shell if call.program in ("source", ".", "eval") else frame.shell.started(call.command)
            arguments = call.words[call.words.index(word) + 1 :] if word in call.words else []
            earlier = shell.bind(path, [frame.shell.expand(each) for each in arguments[:9]])
            inner = frame.deeper(shell)._replace(in_script=True)
            self._parse(text, call.command, inner, powershell=language == "powershell")
            shell.variables |= earlier
            return
        self._found.foreign.append(Foreign(text, language))
        if language not in ("python", "javascript"):
            self._found.gaps.append(Unresolved(text.head, f"a script in {language}, which agentlint does not read"))
