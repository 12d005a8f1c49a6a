"""Shell scripts as a flat list of simple commands, parsed by tree-sitter."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import accumulate, pairwise
from typing import TYPE_CHECKING, NamedTuple

from agentlint.syntax.limits import MAX_DEPTH
from agentlint.syntax.node import Node
from agentlint.syntax.source import LimitError, Source, Span

if TYPE_CHECKING:
    import tree_sitter

MAX_SCRIPT = 200_000
_MAX_PIPES = 2_500
"""The parser's memory grows with the square of a pipeline's length when the pipeline ends in an error."""
_CHUNK, _MAX_PASSES = 256, 20
_OFFSET = rb"(\$\{\w+:)\$(?=\w)"
"""The grammar rejects `${text:$i:1}`, and accepts `${text: i:1}`, which means the same and is as long."""
_STARTS_A_CHARACTER = bytes(byte & 0xC0 != 0x80 for byte in range(256))
_BRANCHING = frozenset(
    {"if_statement", "case_statement", "while_statement", "for_statement", "c_style_for_statement"}
    | {"function_definition", "list"}
)
_TESTING = frozenset({"if_statement", "elif_clause", "case_statement"})
_BRANCHES = frozenset({"elif_clause", "else_clause", "case_item"})
_ENDS_WITH_ITS_LAST = (
    _BRANCHES | _TESTING | {"program", "list", "pipeline", "compound_statement", "redirected_statement"}
)
_SUBSTITUTIONS = frozenset({"command_substitution", "process_substitution"})
_GROUPS = _SUBSTITUTIONS | {"list", "subshell", "compound_statement"}


class Token(NamedTuple):
    """One word. Its `text` has lost its quotes, and keeps its expansions as they are written."""

    text: str
    origin: Node
    start: int = 0
    end: int | None = None
    """With `start`, its place in the text of `origin`; None when it is all of it."""
    variables: tuple[str, ...] = ()
    commands: tuple["Command", ...] = ()
    """The commands whose output is substituted into it."""

    @property
    def node(self) -> Node:
        place = self.origin if self.end is None else self.origin.word(self.start, self.end)
        return Node(self.text, place.source, place.start, place.end)

    @property
    def at(self) -> Span:
        return self.node.head


class Condition(NamedTuple):
    """The test of a branch, as written."""

    word: Token
    holds: bool
    """The branch is taken when the test succeeds."""

    @property
    def text(self) -> str:
        return self.word.text


class Command:
    """A simple command, or assignments alone."""

    __slots__ = (
        "assignments",
        "conditional",
        "conditions",
        "follows",
        "function",
        "is_last",
        "piped_from",
        "stdin",
        "stdin_file",
        "stdout_file",
        "subshells",
        "words",
    )

    def __init__(self, words: list[Token], piped_from: "Command | None" = None, *, conditional: bool = False) -> None:
        self.words = words
        self.piped_from = piped_from
        self.conditional = conditional
        """It is in a branch, a loop or a function, or follows `&&` or `||`."""
        self.conditions: list[Condition] = []
        """The tests of the branches that it is in, innermost first."""
        self.function = ""
        """The name of the outermost function that it is in."""
        self.is_last = False
        """When it runs, its status is that of its script or function."""
        self.subshells: tuple[int, ...] = ()
        """The subshells and substitutions that it is in, outermost first, each by where it starts."""
        self.follows: Command | None = None
        """The command before it in a group or substitution, whose output goes the same way."""
        self.assignments: list[tuple[str, Token]] = []
        self.stdin: Token | None = None
        """A here-document or here-string."""
        self.stdin_file: Token | None = None
        self.stdout_file: Token | None = None


class Script(NamedTuple):
    commands: list[Command]
    """In the order that they start: a substitution comes before the command that holds it."""
    complete: bool
    """False when the parser had to skip something."""


def parse_shell(text: Node) -> Script:
    """Raises `LimitError`."""
    if len(text.text) > MAX_SCRIPT:
        raise LimitError(text.head, f"it is longer than {MAX_SCRIPT:,} characters")
    if text.text.replace("||", "").count("|") > _MAX_PIPES:
        raise LimitError(text.head, f"it holds more than {_MAX_PIPES:,} pipes")
    lowering = _Lowering(text)
    root = _tree(re.sub(_OFFSET, rb"\1 ", lowering.data), text)
    lowering.last.update(_last_commands(root))
    lowering.statement(root, None, False, 0)
    return Script(lowering.commands, not root.has_error)


def without_comments(script: str) -> str:
    """The script's lines that are not blank once its comments are cut; all of it when it does not parse."""
    data, text = bytearray(script.encode(errors="replace")), Node(script, Source("", ""), 0, 0)
    try:
        pending = [_tree(bytes(data), text)] if _is_small(script) else []
    except LimitError:
        return script
    if not pending or pending[0].has_error:
        return script
    while pending:
        node = pending.pop()
        if node.type == "comment" and (node.start_byte or not script.startswith("#!")):
            del data[len(data[: node.start_byte].rstrip(b" \t")) : node.end_byte]
        pending += node.children
    return "\n".join(significant_lines(data.decode(errors="replace")).values())


def significant_lines(script: str) -> dict[int, str]:
    """The lines by number, less the blank ones that do not end a continued line."""
    lines = enumerate(pairwise(["", *script.split("\n")]), 1)
    return {number: line for number, (before, line) in lines if line.strip() or before.endswith("\\")}


def _last_commands(body: "tree_sitter.Node") -> Iterator[int]:
    """Where the commands start that end a script or a function, each on its own branch."""
    pending = [body]
    while pending:
        node = pending.pop()
        parts = [each for each in node.named_children if each.type != "comment" and not each.type.endswith("redirect")]
        branches = [each for each in parts if each.type in _BRANCHES]
        if node.type == "command":
            yield node.start_byte
        elif node.type in _ENDS_WITH_ITS_LAST:
            pending += [*branches, *[each for each in parts if each.type not in _BRANCHES][-1:]]


def _is_small(script: str) -> bool:
    return len(script) <= MAX_SCRIPT and script.replace("||", "").count("|") <= _MAX_PIPES


def _tree(data: bytes, text: Node) -> "tree_sitter.Node":
    """Here-documents that never end make the parser read the rest again for each, so its reading is rationed."""
    left = _MAX_PASSES * (len(data) // _CHUNK + 100)

    def read(offset: int, _: object) -> bytes:
        nonlocal left
        left -= 1
        return data[offset : offset + _CHUNK] if left > 0 else b""

    root = _parser().parse(read).root_node
    if left <= 0:
        raise LimitError(text.head, "it takes too long to parse")
    return root


@cache
def _parser() -> "tree_sitter.Parser":
    import tree_sitter
    import tree_sitter_bash

    return tree_sitter.Parser(tree_sitter.Language(tree_sitter_bash.language()))


class _Lowering:
    def __init__(self, origin: Node) -> None:
        self.origin = origin
        self.data = origin.text.encode(errors="replace")
        self.commands: list[Command] = []
        self.last: set[int] = set()
        self._offsets = None if origin.text.isascii() else [0, *accumulate(self.data.translate(_STARTS_A_CHARACTER))]

    def statement(self, node: "tree_sitter.Node", feed: Command | None, branch: bool, depth: int) -> Command | None:
        """Record a statement's commands, and give the last. `feed` is the command piped into it."""
        self._check(depth)
        if node.type in ("command", "variable_assignment"):
            return self._command(node, feed, branch, depth)
        if node.type == "redirected_statement":
            return self._redirected(node, feed, branch, depth)
        last, before = None, len(self.commands)
        condition = None
        if node.type == "function_definition":
            self.last.update(_last_commands(node.children[-1]))
        if node.type == "for_statement":
            self._loop_variable(node, depth)
        for index, child in enumerate(self._parts(node)):
            inside = branch or (node.type in _BRANCHING and (index > 0 or node.type != "list"))
            source = last or feed if node.type == "pipeline" else feed
            start = len(self.commands)
            command = self.statement(child, source, inside, depth + 1)
            if condition:
                fails = child.type in ("else_clause", "elif_clause") or getattr(child.prev_sibling, "type", "") == "||"
                for each in self.commands[start:]:
                    each.conditions.append(condition._replace(holds=not fails))
            if node.type == "list" or (index == 0 and node.type in _TESTING):
                condition = self._condition(node, child) or condition
            if command and node.type in _GROUPS:
                command.follows = command.follows or last
            last = command or last
        if node.type in _SUBSTITUTIONS or node.type == "subshell":
            for command in self.commands[before:]:
                command.subshells = (node.start_byte, *command.subshells)
        if node.type == "function_definition" and (name := node.child_by_field_name("name")):
            for command in self.commands[before:]:
                command.function = self._text(name)
        return last

    def _loop_variable(self, loop: "tree_sitter.Node", depth: int) -> None:
        """It is assigned each of the loop's words."""
        name = loop.child_by_field_name("variable")
        for index, value in enumerate(loop.children_by_field_name("value") if name else ()):
            command = Command([], conditional=index > 0)
            command.assignments.append((self._text(name or value), self._token(value, None, True, depth)))
            self.commands.append(command)

    def _condition(self, node: "tree_sitter.Node", test: "tree_sitter.Node") -> Condition | None:
        """None for a message in the middle of a list, as in `test && echo no && exit 1`."""
        text = self._text(test)
        if re.match(r"(echo|printf)\b", text) and test.type != "pipeline":
            return None
        start, end = (self._offsets[at] if self._offsets else at for at in (test.start_byte, test.end_byte))
        return Condition(
            Token(f"case {text}" if node.type == "case_statement" else text, self.origin, start, end), True
        )

    def _check(self, depth: int) -> None:
        if depth > MAX_DEPTH:
            raise LimitError(self.origin.head, f"it is nested more than {MAX_DEPTH} levels deep")

    @staticmethod
    def _parts(node: "tree_sitter.Node") -> list["tree_sitter.Node"]:
        """A node's children. `a && b && c` is nested to the left, and is flattened so that its length is no depth."""
        later: list[tree_sitter.Node] = []
        children = node.children_by_field_name("body") if node.type == "for_statement" else node.named_children
        while node.type == "list" and children and children[0].type == "list":
            later += reversed(children[1:])
            children = children[0].named_children
        return children + later[::-1]

    def _command(self, node: "tree_sitter.Node", feed: Command | None, branch: bool, depth: int) -> Command:
        command = Command([], feed, conditional=branch)
        command.is_last = node.start_byte in self.last
        for child in node.named_children if node.type == "command" else [node]:
            if child.type == "variable_assignment":
                name, value = child.child_by_field_name("name"), child.child_by_field_name("value")
                if name and value:
                    command.assignments.append((self._text(name), self._token(value, feed, branch, depth)))
            elif child.type.endswith("_redirect"):
                self._redirect(command, child, branch, depth)
            else:
                command.words.append(self._token(child, feed, branch, depth))
        self.commands.append(command)
        return command

    def _redirected(self, node: "tree_sitter.Node", feed: Command | None, branch: bool, depth: int) -> Command | None:
        body = node.child_by_field_name("body")
        redirects = [child for child in node.named_children if child.type.endswith("_redirect")]
        streams = Command([])
        for redirect in redirects:
            self._redirect(streams, redirect, branch, depth)
        first = len(self.commands)
        last = self.statement(body, feed, branch, depth + 1) if body else None
        if body and body.type == "while_statement" and len(self.commands) > first:
            self.commands[first].stdin_file = self.commands[first].stdin_file or streams.stdin_file
        if last:
            last.words += streams.words
            last.stdin = streams.stdin or last.stdin
            last.stdin_file = streams.stdin_file or last.stdin_file
            last.stdout_file = streams.stdout_file or last.stdout_file
        # What follows `<<EOF` on its line is parsed as part of the redirect.
        for redirect in redirects:
            for child in redirect.named_children if redirect.type == "heredoc_redirect" else ():
                if child.type == "pipeline" or child == redirect.child_by_field_name("right"):
                    last = self.statement(child, last if child.type == "pipeline" else None, branch, depth + 1)
        return last

    def _redirect(self, command: Command, node: "tree_sitter.Node", branch: bool, depth: int) -> None:
        if node.type == "file_redirect":
            targets = [self._token(each, None, branch, depth) for each in node.children_by_field_name("destination")]
            operator = self._text(node).lstrip("01&")
            if targets and operator.startswith("<"):
                command.stdin_file = targets[0]
            elif targets and operator.startswith(">"):
                command.stdout_file = targets[0]
            command.words += targets[1:]
            return
        for child in node.named_children:
            if node.type == "herestring_redirect" or child.type == "heredoc_body":
                command.stdin = self._token(child, None, branch, depth)
            elif child.type == "file_redirect":
                self._redirect(command, child, branch, depth)

    def _token(self, node: "tree_sitter.Node", feed: Command | None, branch: bool, depth: int) -> Token:
        variables, commands = [], []
        pending = [node]
        while pending:
            part = pending.pop()
            if part.type in _SUBSTITUTIONS:
                if last := self.statement(part, feed, branch, depth + 3):
                    commands.append(last)
            elif part.type == "variable_name":
                variables.append(self._text(part))
            else:
                pending += reversed(part.named_children)
        start, end = node.start_byte, node.end_byte
        if self._offsets:
            start, end = self._offsets[start], self._offsets[end]
        return Token(self._unquoted(node), self.origin, start, end, tuple(variables), tuple(commands))

    def _unquoted(self, node: "tree_sitter.Node") -> str:
        text = self._text(node)
        match node.type:
            case "command_name" | "concatenation":
                return "".join(map(self._unquoted, node.children))
            case "raw_string":
                return text[1:-1]
            case "ansi_c_string":
                return text[2:-1]
            case "string":
                return re.sub(r'\\([$`"\\])', r"\1", text[1:-1]) if "\\" in text else text[1:-1]
            case "word" if "\\" in text:
                return re.sub(r"\\(.)", r"\1", text)
        return text

    def _text(self, node: "tree_sitter.Node") -> str:
        return self.data[node.start_byte : node.end_byte].decode(errors="replace")
