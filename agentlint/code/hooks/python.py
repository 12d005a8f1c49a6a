"""The exits, printed objects and inputs of a hook's Python program."""

import ast
import re
import warnings
from collections import defaultdict
from collections.abc import Iterator
from itertools import accumulate

from agentlint.code.hooks.structure import MAX_CALLERS, Behaviour, Test, is_refusal, objects_in
from agentlint.model.hooks import Exit
from agentlint.syntax.node import Node

_EXITS = ("sys.exit", "exit", "quit", "SystemExit", "os._exit")
_VARIABLES = ("os.environ", "environ", "os.environ.get", "environ.get", "os.getenv", "getenv")
_PREPARES = r"\b(argv|exists|is_?file|is_?dir|which|isinstance|isatty|version_info)\b|is None$"


def read_python(code: Node) -> Behaviour | None:
    """None when it does not parse."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return _Reader(code, ast.parse(code.text)).read()
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


class _Reader:
    def __init__(self, code: Node, tree: ast.Module) -> None:
        self.code = code
        self.lines = code.text.split("\n")
        self.starts = [0, *accumulate(len(line) + 1 for line in self.lines)]
        self.parents = {child: node for node in ast.walk(tree) for child in ast.iter_child_nodes(node)}
        self.callers: defaultdict[str, list[ast.Call]] = defaultdict(list)
        self.returns: defaultdict[str, list[ast.expr]] = defaultdict(list)
        self.looked_up: set[str] = set()
        """Names that hold a field of the input, whose being empty is no verdict."""
        for node in self.parents:
            match node:
                case ast.Call(callee):
                    self.callers[_dotted(callee).rpartition(".")[2]].append(node)
                case ast.Return(value):
                    self.returns[self._function(node)] += [value] if value else []
                case ast.Assign([ast.Name(name)], ast.Subscript() | ast.Call(ast.Attribute())):
                    self.looked_up.add(name)

    def read(self) -> Behaviour:
        found = Behaviour(reads_stdin=bool(re.search(r"stdin|\b(file)?input\(|open\(0", self.code.text)))
        for node in self.parents:
            match node:
                case ast.Call(callee, [status]) if _dotted(callee) in _EXITS:
                    found.exits += self._exits(status)
                case ast.Call(holder, [ast.Constant(str(name)) as key, *_]) | ast.Subscript(
                    holder, ast.Constant(str(name)) as key
                ) if _dotted(holder) in _VARIABLES:
                    place = self._placed(key)
                    found.variables.append(Node(name, place.source, place.start, place.end))
                case ast.Subscript(holder, ast.Constant(1)) if _dotted(holder) in ("sys.argv", "argv"):
                    found.arguments.append(self._placed(node))
                case ast.Dict() if not isinstance(self.parents[node], ast.Dict):
                    found.decisions += objects_in(self._placed(node))
                case ast.Call(callee, [ast.Constant(str()) as text]) if _dotted(callee) in (
                    "print",
                    "sys.stdout.write",
                ):
                    found.decisions += objects_in(self._placed(text))
        found.exits.sort(key=lambda each: each.at)
        return found

    def _exits(self, status: ast.expr, *, follow: bool = True) -> Iterator[Exit]:
        """`sys.exit(main())` ends with what `main` returns, and `sys.exit("text")` with 1."""
        match status:
            case ast.IfExp(_, body, otherwise):
                yield from (*self._exits(body, follow=follow), *self._exits(otherwise, follow=follow))
            case ast.Call(ast.Name(name)) if follow and name in self.returns:
                values, self.returns[name] = self.returns[name], []  # Once is enough.
                for value in values:
                    yield from self._exits(value, follow=False)
            case _:
                place = self._placed(status)
                is_text = isinstance(status, ast.JoinedStr) or isinstance(getattr(status, "value", None), str)
                own = list(self._tests(status))
                contexts = self.callers[name][:MAX_CALLERS] if (name := self._function(status)) else []
                chains = [own + list(self._tests(call)) for call in contexts] if name else [own]
                yield Exit("1" if is_text else place.text, place.head, any(map(is_refusal, chains)))

    def _tests(self, node: ast.AST) -> Iterator[Test]:
        while parent := self.parents.get(node):
            if isinstance(parent, ast.ExceptHandler):
                yield Test.SETUP
            elif isinstance(parent, ast.match_case):
                yield Test.COMPARISON
            elif isinstance(parent, ast.If | ast.IfExp) and "__name__" not in (text := self._placed(parent.test).text):
                is_empty = set(re.findall(r"\bnot (\w+)\b(?![.(])", text)) & self.looked_up
                is_setup = is_empty or re.search(_PREPARES, text)
                yield Test.SETUP if is_setup else Test.OTHER if "returncode" in text else Test.COMPARISON
            node = parent

    def _function(self, node: ast.AST) -> str:
        while parent := self.parents.get(node):
            if isinstance(parent, ast.FunctionDef | ast.AsyncFunctionDef):
                return parent.name
            node = parent
        return ""

    def _placed(self, node: ast.expr) -> Node:
        ends = ((node.lineno, node.col_offset), (node.end_lineno or node.lineno, node.end_col_offset))
        start, end = (
            self.starts[index] + _characters(self.lines[index], column)
            for index, column in ((min(line, len(self.lines)) - 1, column) for line, column in ends)
        )
        return self.code.word(start, end)


def _characters(line: str, offset: int | None) -> int:
    """A column that `ast` gives in bytes, in characters."""
    if line.isascii() and offset is not None:
        return offset
    return len(line.encode(errors="replace")[:offset].decode(errors="replace"))


def _dotted(node: ast.expr) -> str:
    if isinstance(node, ast.Attribute):
        return f"{_dotted(node.value)}.{node.attr}"
    return node.id if isinstance(node, ast.Name) else ""
