"""What the words of a shell script stand for, as far as that decides which files it runs.

A value is text in which a marker stands for a folder or for something unknown. A word may have several values.
"""

import posixpath
import re
from collections.abc import Callable, Iterable, Iterator
from fnmatch import fnmatchcase
from functools import cache
from itertools import islice, product

from agentlint.code.shell.calls import Call
from agentlint.knowledge import load
from agentlint.model.agents import Scope, ScopeKind
from agentlint.syntax.shell import Command, Token
from agentlint.syntax.source import resolve_path
from agentlint.workspace.files import Workspace
from agentlint.workspace.paths import END

REPOSITORY, ELSEWHERE, UNKNOWN = "\1", "\2", "\3"
"""The repository's root, a folder of the user's machine, and text that is only known at run time."""
Values = list[str]

_MAX_VALUES = 64
_LONGEST = 1_000
_EXPANSION = re.compile(r"\$[({]|[<]\(|`|\$(?:env:)?(?:[A-Za-z_]\w*|[\d@*])|%~dp0|%[A-Z_]\w+%|^~(?=/|$)", re.IGNORECASE)
_PARAMETER = re.compile(r"(?s)(?:env:)?(\w+|[@*])(?:\[[0@*]\])?(:?[-=?]|%/\*|%/|##\*/|.|)(.*)")
_SAME_LINES = ("sort", "uniq", "head", "tail", "grep", "tr", "sort-object")


class Shell:
    """The variables and the working folder of one shell."""

    def __init__(self, workspace: Workspace, scope: Scope, cwd: str, config: str) -> None:
        """`config` is the file that holds the command."""
        self._workspace, known = workspace, load("commands")["folder_variables"]
        home = inside(scope.path)
        project = [home] if scope.kind is ScopeKind.PROJECT else [ELSEWHERE]
        self._git_root = list(dict.fromkeys([*project, REPOSITORY])) if scope.kind is ScopeKind.PROJECT else project
        skill = inside(posixpath.dirname(config)) if config.endswith(".md") else UNKNOWN
        folders = {"package": [home], "project": project, "skill": [skill], "home": ["~"], "machine": [ELSEWHERE]}
        self.variables = {name.lower(): folders[kind] for kind, names in known.items() for name in names}
        self._project = project
        self.folders: dict[tuple[int, ...], Values] = {(): [inside(resolve_path(scope.path, cwd) or scope.path)]}
        """The working folder of each subshell that changed it, the likeliest first."""
        self.has_moved = bool(cwd)
        self._printed: dict[Command, Callable[[], Values]] = {}
        """What `find` prints takes a search, which is made only if another command uses it."""

    def started(self, command: Command) -> "Shell":
        """A shell that this one starts with the command."""
        child = Shell.__new__(Shell)
        vars(child).update(vars(self), variables=dict(self.variables), folders={(): self.cwd(command)})
        return child

    def bind(self, script: str | None, arguments: list[Values]) -> dict[str, Values]:
        """Set the script's own name and its arguments, and give what `variables` needs to undo that."""
        bound = {str(number): (arguments[number - 1 : number] or [[""]])[0] for number in range(1, 10)}
        bound |= dict.fromkeys("@*", [value for each in arguments for value in each][:1] or [""])
        if script is not None:
            bound |= {name: [inside(script)] for name in ("0", "bash_source", "pscommandpath")}
            bound["psscriptroot"] = [inside(posixpath.dirname(script))]
        earlier = {name: self.variables.get(name, [UNKNOWN]) for name in bound}
        self.variables |= bound
        return earlier

    def cwd(self, command: Command) -> Values:
        around = (command.subshells[:size] for size in range(len(command.subshells), -1, -1))
        return next(self.folders[each] for each in around if each in self.folders)

    def run(self, call: Call) -> None:
        """Take in what the call does to the shell, and what it prints."""
        command = call.command
        for name, value in command.assignments:
            self._assign(name, self.expand(value), keeps=command.conditional)
        if call.program in ("cd", "pushd", "set-location", "push-location", "chdir"):
            targets = [path for word in call.operands[-1:] for path in self.paths(word, command)] or ["~"]
            self.folders[command.subshells] = _few(targets + (self.cwd(command) if command.conditional else []))
            self.has_moved = True
        elif call.program == "popd" or (call.program == "cd" and call.line.endswith(" -")):
            self.folders[command.subshells] = _few([*self._project, *self.cwd(command)])
        elif call.program == "read":
            for word in call.operands:
                self._assign(word.text, self.input(command), keeps=False)
        elif call.program == "shift":
            self.bind(None, [self.variables.get(str(number), [UNKNOWN]) for number in range(2, 10)])
        elif call.program in _SAME_LINES and command.piped_from and command.piped_from in self._printed:
            self._printed[command] = self._printed[command.piped_from]
        elif call.words and (printed := self._prints(call)):
            self._printed[command] = cache(lambda: _few(printed))

    def input(self, command: Command) -> Values:
        """The lines on its standard input."""
        if command.stdin_file and command.stdin_file.commands:
            return self.expand(command.stdin_file)
        return (command.piped_from and self._printed.get(command.piped_from, list)()) or [UNKNOWN]

    def expand(self, word: Token) -> Values:
        return self._expand(word.text, iter(word.commands)) if len(word.text) <= _LONGEST else [UNKNOWN]

    def paths(self, word: Token, command: Command) -> Values:
        """The word's values as paths, each from the first working folder that has it, with globs filled in."""
        return _few([path for value in self.expand(word) for path in self.located(value, command)])

    def located(self, value: str, command: Command) -> Values:
        value = value.replace("\\", "/")
        is_relative = not re.match(rf"[{REPOSITORY}{ELSEWHERE}{UNKNOWN}/~]|[A-Za-z]:/", value)
        options = [f"{folder}/{value}" for folder in self.cwd(command)] if is_relative else [value]
        return next(filter(None, map(self._existing, options)), options[:1])

    def _existing(self, value: str) -> Values:
        path = in_repository(value)
        if path is None or not re.search(r"[*?]", path):
            return [inside(path)] if path is not None and self._workspace.exists(path) else []
        folder = posixpath.dirname(re.split(r"[*?]", path)[0])
        self._workspace.reach(folder)
        literal = max(re.split(r"\*\*/|[*?]|\[.*\]", path[len(folder) + bool(folder) :] + END), key=len)
        alike = self._workspace.containing(literal, folder)
        fitting = (each for each in alike if "**" in path or each.count("/") == path.count("/"))
        glob = path.replace("**/", "*")
        return [inside(each) for each in islice((each for each in fitting if fnmatchcase(each, glob)), _MAX_VALUES + 1)]

    def _assign(self, name: str, values: Values, *, keeps: bool) -> None:
        self.variables[name.lower()] = _few(values + (self.variables.get(name.lower(), []) if keeps else []))

    def _expand(self, text: str, commands: Iterator[Command]) -> Values:
        pieces, at = [], 0
        while found := _EXPANSION.search(text, at):
            end = _closing(text, found.start()) if found[0] in ("$(", "<(", "${", "`") else found.end()
            pieces += [[text[at : found.start()]], self._value(text[found.start() : end], commands)]
            at = end
        return _few(["".join(each)[:_LONGEST] for each in islice(product(*pieces, [text[at:]]), _MAX_VALUES + 1)])

    def _value(self, written: str, commands: Iterator[Command]) -> Values:
        if written.startswith(("$(", "<(", "`")):
            command = None if written.startswith("$((") else next(commands, None)
            found: Values = []
            while command and len(found) < _MAX_VALUES:
                found, command = self._printed.get(command, list)() + found, command.follows
            return found or [UNKNOWN]
        if written in ("~", "%~dp0"):
            return ["~"] if written == "~" else [f"{each}/" for each in self.variables.get("psscriptroot", [UNKNOWN])]
        parameter = _PARAMETER.fullmatch(written[2:-1] if written.startswith("${") else written.strip("$%"))
        name, operator, rest = parameter.groups() if parameter else ("", "", "")
        values = self.folders[()] if name.lower() == "pwd" else self.variables.get(name.lower())
        if operator.endswith(("-", "=")):
            default = self._expand(rest.replace('"', "")[: _LONGEST // 4], commands)
            return [value for each in values or [""] for value in ([each] if each else default)]
        if operator in ("%/*", "##*/") and values:
            return [(_folder if operator == "%/*" else posixpath.basename)(each) for each in values]
        return values or [UNKNOWN] if operator in ("", "?", ":?", "%/") else [UNKNOWN]

    def _prints(self, call: Call) -> Iterable[str]:
        command, last = call.command, call.operands[-1:]
        match call.program:
            case "pwd" | "get-location":
                return self.cwd(command)
            case "git" if "--show-toplevel" in call.line:
                return self._git_root
            case "jq" if re.search(r"\.(cwd|workspace\.(current|project)_dir)\b", call.line):
                return self._project
            case "dirname" | "split-path" if last:
                return [_folder(each) for each in self.paths(last[0], command)]
            case "realpath" | "readlink" | "greadlink" | "cygpath" | "resolve-path" | "ls" | "get-childitem" if last:
                return self.paths(last[0], command)
            case "find" if last:
                names = re.findall(r" -i?name (\S+)", call.line) or ["*"]
                patterns = product(self.paths(call.arguments[0], command), names)
                return (path for folder, name in patterns for path in self._existing(f"{folder}/**/{name}") or [folder])
            case "join-path":
                return ["/".join(each) for each in islice(product(*map(self.expand, call.operands)), _MAX_VALUES)]
            case "echo" | "printf" | "which" | "command" | "type" if last:
                return self.expand(last[0])
            case "mktemp" | "npm" | "brew":
                return [ELSEWHERE]
        return []


def inside(path: str) -> str:
    return f"{REPOSITORY}/{path}".rstrip("/")


def in_repository(value: str) -> str | None:
    """The path that a value names, when that is known and in the repository."""
    if not value.startswith(REPOSITORY) or re.search(f"[{REPOSITORY}{ELSEWHERE}{UNKNOWN}]", value[1:]):
        return None
    return resolve_path("", value[1:].lstrip("/"))


def _folder(value: str) -> str:
    return value.rpartition("/")[0] if "/" in value else value if value in (UNKNOWN, ELSEWHERE) else "."


def _few(values: Iterable[str]) -> Values:
    distinct = list(dict.fromkeys(values))
    return distinct if len(distinct) <= _MAX_VALUES else [*distinct[: _MAX_VALUES - 1], UNKNOWN]


def _closing(text: str, start: int) -> int:
    """The end of the substitution or expansion that starts there."""
    if text[start] == "`":
        return text.find("`", start + 1) + 1 or len(text)
    opener, depth = text[start + 1], 0
    for bracket in re.compile(r"[()]" if opener == "(" else "[{}]").finditer(text, start):
        depth += 1 if bracket[0] == opener else -1
        if not depth:
            return bracket.end()
    return len(text)
