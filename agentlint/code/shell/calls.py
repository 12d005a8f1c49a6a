"""What a command really runs: wrappers removed, and `sh -c` text and the repository's scripts opened."""

import posixpath
import re
import shlex
from collections import Counter
from typing import NamedTuple

from agentlint.knowledge import load
from agentlint.knowledge.commands import is_one_of, options, program_name
from agentlint.loader import Loader
from agentlint.model.agents import Scope
from agentlint.model.facts import Unresolved
from agentlint.syntax.node import Node
from agentlint.syntax.shell import Command, Token, parse_shell
from agentlint.syntax.source import ReadError, Source, resolve_path

_MAX_NESTING = 8
_MAX_READINGS = 32
_PACKAGE_VARIABLES = ("CLAUDE_PLUGIN_ROOT", "CURSOR_PLUGIN_ROOT", "PLUGIN_ROOT", "workspaceFolder", "extensionPath")
_PROJECT_VARIABLES = ("CLAUDE_PROJECT_DIR", "CURSOR_PROJECT_DIR", "GEMINI_PROJECT_DIR")
_CLIENT_FOLDERS = (".claude/", ".codex/", ".cursor/", ".gemini/", ".github/hooks/")
_GIT_ROOT = r"\$\(git rev-parse --show-toplevel[^()]{0,40}\)"
_OWN_FOLDER = r"\$\((?:cd )?.{0,3}dirname .{0,60}\)|\$\{(?:0|BASH_SOURCE(?:\[0\])?)%/\*\}"


class Call(NamedTuple):
    program: str
    """Empty for assignments alone."""
    words: list[Token]
    """From the program's own word on."""
    command: Command
    wrappers: tuple[str, ...] = ()

    @property
    def arguments(self) -> list[Token]:
        return self.words[1:]

    @property
    def line(self) -> str:
        return " ".join(word.text for word in self.words)

    @property
    def operands(self) -> list[Token]:
        return [word for word in self.arguments if not word.text.startswith("-")]

    @property
    def interprets(self) -> bool:
        return is_one_of(self.program, "shells", "interpreters") or self.program in ("$shell", "${shell}")

    @property
    def code(self) -> list[Token]:
        """The arguments that an interpreter reads as code."""
        if self.program in ("eval", "iex", "invoke-expression"):
            return self.arguments
        if not self.interprets:
            return []
        windows = self.program in ("cmd", "pwsh", "powershell")
        for index, word in enumerate(self.arguments, 2):
            if windows and word.text.lower() in ("/c", "/k", "-c", "-command"):
                return self.words[index:]
            if is_one_of(self.program, "shells"):
                if re.fullmatch(r"-[a-z]*c[a-z]*", word.text):
                    return self.words[index : index + 1]
            elif word.text in options(self.program)["code"]:
                return self.words[index : index + 1]
            if not windows and word is self.script:
                break
        return []

    @property
    def script(self) -> Token | None:
        """An interpreter's first operand, which is a file unless `code` claims it."""
        for before, word in zip(self.words, self.arguments, strict=False):
            if word.text in ("-", "/dev/stdin") or (word.text == "-s" and is_one_of(self.program, "shells")):
                break
            is_value = re.fullmatch(r"-[a-z]*o", before.text) or before.text in options(self.program).get("values", ())
            is_option = word.text.startswith("-") or is_value
            if not is_option and not (word.text == "run" and self.program in ("deno", "bun")):
                return word
        return None

    @property
    def runs_stdin(self) -> bool:
        return self.interprets and self.script is None and not self.code and "xargs" not in self.wrappers

    @property
    def typed_in(self) -> list[Token]:
        """The code that an interpreter gets from a here-document or from `echo`."""
        feed = self.command.piped_from
        if not self.runs_stdin:
            return []
        if self.command.stdin:
            return [self.command.stdin]
        return feed.words[1:] if feed and [word.text for word in feed.words[:1]] == ["echo"] else []


def unwrap(command: Command) -> Call:
    words = command.words
    wrappers: list[str] = []
    table = load("commands")["wrappers"]
    while words and len(wrappers) < _MAX_NESTING:
        program = program_name(words[0].text)
        if program not in table or any(word.text in table[program].get("queries", ()) for word in words[1:2]):
            return Call(program, words, command, tuple(wrappers))
        wrappers.append(program)
        index = 1
        while index < len(words) and re.match(r"-|\w+=", words[index].text):
            index += 1 + (words[index].text in table[program].get("values", ()))
        words = words[index + table[program].get("operands", 0) :]
    return Call("", [], command, tuple(wrappers))


class CommandLine:
    """Everything that one command line runs, as far as the repository shows it."""

    def __init__(
        self,
        context: Loader,
        readings: Counter[str],
        scope: Scope,
        command: Node,
        args: tuple[Node, ...] | None,
        cwd: str = "",
    ) -> None:
        """`readings` counts how often each script has been opened, by this command and by others."""
        self.context = context
        self._readings = readings
        self.scope = scope
        self._cwd = resolve_path(scope.path, cwd) or scope.path
        self.calls: list[Call] = []
        self.scripts: dict[str, Source] = {}
        """The repository's files that it runs, in any language."""
        self.foreign: list[Node] = []
        """Code in other languages than the shell's."""
        self.python: list[Node] = []
        """The part of `foreign` that is Python."""
        self.missing: list[Token] = []
        """Scripts that it always runs, and that do not exist."""
        self.complete = True
        self._folders = dict.fromkeys(_PACKAGE_VARIABLES, scope.path)
        if scope.kind == "project":
            self._folders |= dict.fromkeys(_PROJECT_VARIABLES, scope.path)
        if args is None or (not args and " " in command.text):
            self._parse(command, None, 0)
        else:
            self._add(Command([Token(str(each.value), each) for each in (command, *args)]), 0)

    def spelled_out(self, call: Call) -> tuple[str, ...]:
        """The call, and each assignment to a variable that it depends on."""
        names, found = {name for word in call.words for name in word.variables}, [call.line]
        for name, value in (each for other in self.calls[::-1] for each in other.command.assignments) if names else ():
            if name in names:
                names.update(value.variables)
                found.append(f"{name}={value.text}")
        return tuple(found)

    def _parse(self, text: Node, caller: Command | None, depth: int) -> None:
        try:
            script = parse_shell(text)
        except ReadError as error:
            self._give_up(text, f"a shell command: {error.reason}")
            return
        if not script.complete:
            self._give_up(text, "part of a shell command that does not parse")
        for command in script.commands:
            if caller:
                command.conditional |= caller.conditional
                command.piped_from = command.piped_from or caller.piped_from
            self._add(command, depth)

    def _give_up(self, text: Node, what: str) -> None:
        self.complete = False
        self.context.model.add(Unresolved(text.head, what))

    def _add(self, command: Command, depth: int) -> None:
        call = unwrap(command)
        self.calls.append(call)
        for name, value in command.assignments:
            if (folder := self._anchored(value)) is not None:
                self._folders[name] = folder
        if not call.words:
            return
        if depth >= _MAX_NESTING:
            self._give_up(call.words[0].node, f"a command nested more than {_MAX_NESTING} levels deep")
        elif code := call.code or call.typed_in:
            self._open_code(call, code, depth + 1)
        elif call.interprets and call.script:
            self._open_file(call, call.script, depth + 1)
        elif "/" in call.words[0].text:
            self._open_file(call, call.words[0], depth + 1)
        elif is_one_of(call.program, "runners") or call.program == "uv":
            for word in call.operands:
                if word.text.endswith((".py", ".js", ".ts", ".sh")):
                    self._open_file(call, word, depth + 1)

    def _open_code(self, call: Call, code: list[Token], depth: int) -> None:
        if not (is_one_of(call.program, "shells") or call.program in ("eval", "cmd", "pwsh", "powershell")):
            self.foreign.append(code[0].node)
            self.python += self.foreign[-1:] if call.program == "python" else []
        elif len(code) > 1 and not any(word.text in ("|", "&&") for word in code):
            self._add(Command(code, call.command.piped_from, conditional=call.command.conditional), depth)
        elif not any(word.commands and word.text.startswith(("$(", "`")) for word in code):
            first, last = code[0].node, code[-1].node
            text = code[0].text if len(code) == 1 else " ".join(word.text for word in code)
            if call.program in ("pwsh", "powershell"):
                text = text.replace(" (", " $(")
            self._parse(Node(text, first.source, first.start, last.end), call.command, depth)

    def _open_file(self, call: Call, word: Token, depth: int) -> None:
        workspace = self.context.workspace
        anchored = self._anchored(word)
        path = anchored if anchored is not None else resolve_path(self._cwd, word.text)
        if self.scope.kind == "user" and depth == 1 and anchored is None and (path or "") not in workspace:
            if not word.text.startswith(("/bin/", "/usr/")):
                self._give_up(word.node, f"the program `{word.text}`, which is not in the client's folder")
            return
        if path is None or path in self.scripts:
            return
        if path not in workspace:
            ours = anchored is not None or word.text.removeprefix("./").startswith(_CLIENT_FOLDERS)
            if ours and depth == 1 and not call.command.conditional and not workspace.exists(path):
                if workspace.would_ignore(path):
                    self._give_up(word.node, f"the program `{path}`, which git ignores and a build has to supply")
                else:
                    self.missing.append(word)
            self.complete &= word.text.startswith(("/bin/", "/usr/"))
            return
        self._readings[path] += 1
        if self._readings[path] > _MAX_READINGS:  # Whatever it holds has been reported by now.
            self.complete = False
            return
        try:
            source = self.scripts[path] = workspace.read(path)
        except ReadError as error:
            self._give_up(word.node, f"the program `{path}`: {error.reason}")
            return
        text = Node(source.text, source, 0, len(source.text))
        if is_one_of(call.program, "shells") or call.program in ("source", ".") or _is_shell(source):
            self._parse(text, call.command, depth)
        else:
            self.foreign.append(text)
            self.python += [text] if call.program == "python" or path.endswith(".py") else []

    def _anchored(self, word: Token) -> str | None:
        """The path that a word names, when it starts from a folder that is known."""
        if own := re.match(_OWN_FOLDER, word.text):
            folder, rest = posixpath.dirname(word.origin.source.path), word.text[own.end() :]
            folder = posixpath.join(folder, ".." if "/.." in own[0] else "")
        elif self.scope.kind == "project" and (root := re.match(_GIT_ROOT, word.text)):
            # A project in a subfolder may be a repository of its own, or a part of this one.
            rest = word.text[root.end() :]
            folder = "" if rest.startswith(f"/{self.scope.path}/") else self.scope.path
        elif (named := re.match(r"\$(?:(\w+)|\{(\w+)(?::-[^}]*)?\})", word.text)) and (
            named[1] or named[2]
        ) in self._folders:
            folder, rest = self._folders[named[1] or named[2]], word.text[named.end() :]
        else:
            return self.context.workspace.locate(word.text)
        return None if re.search(r"[$*`]", rest) else resolve_path(folder, rest.lstrip("/"))


def _is_shell(source: Source) -> bool:
    if source.text.startswith("#!"):
        return any(is_one_of(program_name(word), "shells") for word in source.lines[0][2:].split())
    return source.path.endswith((".sh", ".bash", ".zsh"))


def command_line(command: Node, args: tuple[Node, ...] | None) -> str:
    return command.text if args is None else shlex.join(str(each.value) for each in (command, *args))
