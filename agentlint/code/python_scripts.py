"""Whether a hook's or helper's Python program runs a download, or the event that it is given."""

import ast
import warnings
from itertools import accumulate
from typing import NamedTuple

from agentlint.code.shell.taint import is_event_metadata
from agentlint.knowledge import load
from agentlint.knowledge.commands import is_one_of, program_name
from agentlint.knowledge.hosts import is_loopback
from agentlint.syntax.node import Node

EVENT = "sys.stdin"

Variables = dict[str, str]
"""For each name that holds outside text, where that came from: `EVENT`, or the call that fetched it."""


class Run(NamedTuple):
    code: Node
    runner: str
    source: str
    """Empty for a shell command that is written out in full."""


def runs_in(program: Node) -> list[Run] | None:
    """None when the program cannot be followed."""
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(program.text)
        return _Walk(program, tree).runs()
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


class _Walk:
    """Follows text through names and the file's own functions, in the order that it is written."""

    def __init__(self, program: Node, tree: ast.Module) -> None:
        self.program = program
        self.tree = tree
        self.known = load("python_scripts")
        self.imports: dict[str, str] = {}
        self.functions: dict[str, ast.FunctionDef | ast.AsyncFunctionDef] = {}
        self.globals: Variables = {}
        self.returned: dict[tuple[str, str], str] = {}
        """What a function returns when one of its parameters, or none, holds outside text."""
        self.found: dict[ast.expr, tuple[str, str]] = {}

    def runs(self) -> list[Run]:
        self._visit(self.tree, self.globals)
        for name in list(self.functions):
            self._enter(name, "", "")
        starts = [0, *accumulate(len(line) + 1 for line in self.program.text.split("\n"))]
        return [Run(self._placed(code, starts), *how) for code, how in self.found.items()]

    def _visit(self, node: ast.AST, held: Variables) -> str:
        """Where the outside text in the node's value comes from, or nothing."""
        match node:
            case ast.Import() | ast.ImportFrom() | ast.FunctionDef() | ast.AsyncFunctionDef():
                self._define(node)
            case ast.Name() | ast.Attribute() if self._dotted(node) == EVENT:
                return EVENT
            case ast.Name(name):
                return held.get(name, self.globals.get(name, ""))
            case ast.Assign([*_, target], value) | ast.AnnAssign(target, _, ast.expr() as value):
                self._bind(target, self._visit(value, held), held)
            case ast.withitem(value, ast.expr() as target) | ast.NamedExpr(target, value):
                self._bind(target, self._visit(value, held), held)
            case ast.AugAssign(target, _, value):
                self._bind(target, self._visit(value, held) or self._visit(target, held), held)
            case ast.For(target, value, body):
                self._bind(target, self._visit(value, held), held)
                self._visit(ast.Module(body, []), held)
            case ast.Return(ast.expr() as value):
                held["return"] = self._visit(value, held) or held.get("return", "")
            case ast.Compare(ast.Name(name), [ast.In() | ast.NotIn()]):  # It is checked against a fixed set.
                held[name] = ""
            case ast.Subscript(value, key):
                return "" if is_event_metadata(_literal(key)) else self._visit(value, held)
            case ast.IfExp(_, body, otherwise):
                return self._visit(body, held) or self._visit(otherwise, held)
            case ast.Call():
                return self._call(node, held)
            case _:
                return max((self._visit(child, held) for child in ast.iter_child_nodes(node)), default="")
        return ""

    def _define(self, node: ast.Import | ast.ImportFrom | ast.FunctionDef | ast.AsyncFunctionDef) -> None:
        if isinstance(node, ast.Import):
            self.imports |= {each.asname: each.name for each in node.names if each.asname}
        elif isinstance(node, ast.ImportFrom):
            self.imports |= {each.asname or each.name: f"{node.module}.{each.name}" for each in node.names}
        else:
            self.functions[node.name] = node

    def _bind(self, target: ast.expr, source: str, held: Variables) -> None:
        for each in target.elts if isinstance(target, ast.Tuple) else [target]:
            if isinstance(each, ast.Name):
                held[each.id] = source

    def _call(self, call: ast.Call, held: Variables) -> str:
        name, receiver = self._dotted(call.func), self._visit(call.func, held)
        code = self._code(name, call) if call.args else None
        sources = [self._visit(each, held) for each in ([code] if code else call.args)]
        named = {each.arg or "**": self._visit(each.value, held) for each in call.keywords}
        first = _literal(call.args[0]) if call.args else ""
        if code and (sources[0] or (_literal(code) and name not in self.known["runs_code"])):
            self.found[code] = (name, sources[0])
        if name in self.functions:
            parameters = [each.arg for each in self.functions[name].args.args]
            given = {"": ""} | dict(zip(parameters, sources, strict=False)) | named
            return max(self._enter(name, key, source) for key, source in given.items() if source or not key)
        if name in self.known["fetches"]:
            return "" if is_loopback(first) else name
        if name in self.known["passes_on"] or f".{name.rpartition('.')[2]}" in self.known["passes_on"]:
            return max(receiver, *sources, *named.values(), "")
        return "" if is_event_metadata(first) else receiver

    def _code(self, name: str, call: ast.Call) -> ast.expr | None:
        """The argument that the call runs as code."""
        if name in self.known["runs_code"] or name in self.known["runs_shell"]:
            return call.args[0]
        if name not in self.known["runs_process"]:
            return None
        match call.args[0]:
            case ast.List([shell, flag, code, *_]) if _literal(flag) in ("-c", "-lc"):
                return code if is_one_of(program_name(_literal(shell)), "shells") else None
            case ast.List():
                return None
        shells = (each.value for each in call.keywords if each.arg == "shell")
        return call.args[0] if any(isinstance(each, ast.Constant) and each.value for each in shells) else None

    def _enter(self, name: str, parameter: str, source: str) -> str:
        if (name, parameter) not in self.returned:
            self.returned[name, parameter] = ""
            function = self.functions[name]
            held = {each.arg: "" for each in function.args.args} | {parameter: source}
            self._visit(ast.Module(function.body, []), held)
            self.returned[name, parameter] = held.get("return", "")
        return self.returned[name, parameter]

    def _dotted(self, node: ast.expr) -> str:
        if isinstance(node, ast.Attribute):
            return f"{self._dotted(node.value)}.{node.attr}"
        return self.imports.get(node.id, node.id) if isinstance(node, ast.Name) else ""

    def _placed(self, code: ast.expr, starts: list[int]) -> Node:
        """The expression's first line, holding its value when that is a literal."""
        number = min(code.lineno, len(starts) - 1)
        above, below = starts[number - 1], starts[number]
        line = self.program.text[above : below - 1].encode(errors="replace")
        last = code.end_col_offset if code.end_lineno == code.lineno else None
        start, end = (above + len(line[:column].decode(errors="replace")) for column in (code.col_offset, last))
        place = self.program.part(start, end)
        return Node(_literal(code) or place.text, place.source, place.start, place.end)


def _literal(node: ast.expr) -> str:
    return node.value if isinstance(node, ast.Constant) and isinstance(node.value, str) else ""
