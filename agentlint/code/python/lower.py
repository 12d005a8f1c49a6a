"""Parsing one file with libcst and lowering it."""

import ast
import re
import warnings
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import accumulate

import libcst

from agentlint.code import ir
from agentlint.code.frontend import UNPARSED, Place, blanked
from agentlint.code.python.cursor import Cursor
from agentlint.code.python.notebooks import code_cells, is_exported, without_magics
from agentlint.code.python.statements import Statements
from agentlint.syntax.limits import MAX_DEPTH
from agentlint.syntax.source import LimitError, ReadError, Source, Span

Locate = Callable[[int, int], Span]

_MAX_CHARACTERS = 3 << 20
_MAX_TOKENS = 400_000
"""libcst takes nearly a kilobyte for each."""
_MAX_CHAIN = 1000
_REFUSALS = (libcst.ParserSyntaxError, libcst.CSTValidationError, libcst.CSTLogicError, ValueError)
_MAX_REFUSED, _MAX_DESCENT = 100, 3
_TOKEN = re.compile(
    r"""\#[^\n]*|\\\n
    |(?P<string>\"\"\"(?:[^"\\]++|\\.|"(?!""))*+(?:\"\"\")?|'''(?:[^'\\]++|\\.|'(?!''))*+(?:''')?
      |"(?:[^"\\\n]++|\\.)*+"?|'(?:[^'\\\n]++|\\.)*+'?)
    |(?P<open>[(\[{])|(?P<close>[)\]}])|(?P<end>[,;\n])
    |(?P<link>[-+*/%@&|^~.]|<<|>>|\b(?:not|and|or|if|for|await|lambda)\b)""",
    re.VERBOSE | re.DOTALL,
)
_TEMPLATE = re.compile(rf"""(?P<prefix>\b(?i:r?t|tr)(?=["']))|{_TOKEN.pattern}""", _TOKEN.flags)


def lower_file(source: Source) -> ir.Unit:
    if not source.path.endswith(".ipynb"):
        place: Place = partial(ir.Site, source)
        if not is_exported(source.text):
            return lower(source.text, place)
        with suppress(ReadError):
            return lower(without_magics(source.text), place)
        return lower(source.text, place)  # What looked like one of IPython's lines may have been Python.
    unit = ir.Unit()
    for code, place in code_cells(source):
        try:
            cell = lower(code, place)
            unit.body += cell.body + cell.main
            unit.skipped += cell.skipped
        except ReadError as error:
            unit.skipped.append((ir.Site(source, *source.offsets(error.at)), f"a cell of the notebook: {error.reason}"))
    return unit


def lower(code: str, place: Place) -> ir.Unit:
    """Raises `ReadError`."""

    def locate(start: int, end: int) -> Span:
        return place(start, end).span

    if len(code) > _MAX_CHARACTERS:
        raise LimitError(locate(0, 0), f"it has more than {_MAX_CHARACTERS >> 20} MB of code")
    code = re.sub(r"\A\\\n", " \n", code)  # Python allows a line to be continued before it starts; libcst does not.
    _check_tokens(code, locate)
    _check_nesting(code, locate)
    _check_elifs(code, locate)
    with warnings.catch_warnings(action="ignore"):
        try:
            return _unit(code, place)
        except _REFUSALS as error:
            refusal = error
        with suppress(*_REFUSALS):  # libcst cannot join t-strings, which are lowered as f-strings are.
            return _unit(_TEMPLATE.sub(_as_formatted, code), place)
        with suppress(SyntaxError, MemoryError, RecursionError, *_REFUSALS):
            rest, refused = code, list(_refused(ast.parse(code).body, code))
            for start, end in refused[:_MAX_REFUSED]:
                rest = blanked(rest, start, end, "0")
            return replace(_unit(rest, place), skipped=[(place(*each), UNPARSED) for each in refused])
        raise _syntax_error(code, locate, refusal)


def _unit(code: str, place: Place) -> ir.Unit:
    body = Statements(Cursor(code, place)).block(libcst.parse_module(code))
    match body[-1:]:
        case [ir.If(ir.Operation(_, ir.Op.EQUAL, [ir.Name(_, "__name__"), ir.Literal(_, "__main__")]), _, [])]:
            return ir.Unit(body[:-1], main=body[-1:])
    return ir.Unit(body)


def _as_formatted(token: re.Match[str]) -> str:
    return token["prefix"].lower().replace("t", "f") if token["prefix"] else token[0]


def _refused(module: list[ast.stmt], code: str) -> Iterator[tuple[int, int]]:
    """The smallest statements that Python accepts and libcst does not."""
    lines = re.findall(r".*\n?", code)
    starts = [0, *accumulate(map(len, lines))]

    def offset(line: int, column: int) -> int:
        text = lines[line - 1]
        return starts[line - 1] + (column if text.isascii() else len(text.encode()[:column].decode(errors="ignore")))

    def among(body: list[ast.stmt], depth: int) -> Iterator[tuple[int, int]]:
        for each in body:
            first = min([each, *getattr(each, "decorator_list", ())], key=lambda node: node.lineno)
            start, end = offset(first.lineno, each.col_offset), offset(each.end_lineno or 1, each.end_col_offset or 0)
            indent = re.match(r"[ \t]*", lines[first.lineno - 1][:200])
            try:
                libcst.parse_module(f"if 1:\n{indent[0]}{code[start:end]}" if indent and indent[0] else code[start:end])
            except _REFUSALS:
                inner = getattr(each, "body", []) if depth < _MAX_DESCENT else []
                yield from list(among(inner, depth + 1)) or [(start, end)]

    return among(module, 0)


def _check_tokens(code: str, locate: Locate) -> None:
    """A string counts as one, and three more for each field that it may hold."""
    total = 0
    for token in re.finditer(rf"{_TOKEN.pattern}|\w+|\S", code, _TOKEN.flags) if len(code) > _MAX_TOKENS else ():
        total += 1 + 3 * token[0].count("{") if token.lastgroup == "string" else 1
        if total > _MAX_TOKENS:
            raise LimitError(locate(0, 0), f"its code has more than {_MAX_TOKENS:,} tokens")


def _check_nesting(code: str, locate: Locate) -> None:
    """libcst recurses natively, so a tree that is too deep would kill the process rather than raise."""
    chains = [0]
    for token in _TOKEN.finditer(code):
        kind = token.lastgroup
        if kind in ("link", "string", "open"):
            chains[-1] += 1
        if kind == "open":
            chains.append(chains[-1])
        elif kind == "close" and len(chains) > 1:
            chains.pop()
        elif kind == "end" and (len(chains) == 1 or token[0] == ","):
            chains[-1] = chains[-2] if len(chains) > 1 else 0
        formatted = kind == "string" and re.search("[ftFT][rR]?$", code[max(token.start() - 2, 0) : token.start()])
        if formatted:
            for field in re.findall(r"\{[^}]{200,}", token[0]):
                _check_nesting(field, partial(_always, locate(*token.span())))
        if len(chains) > MAX_DEPTH or chains[-1] > _MAX_CHAIN:
            raise LimitError(locate(*token.span()), "its code is nested too deeply")


def _check_elifs(code: str, locate: Locate) -> None:
    """Each `elif` is a child of the one before."""
    chains: dict[int, int] = {}
    for found in re.finditer(r"(?m)^([ \t\f]*+)(if|elif)\b", code):
        column = len(found[1])
        length = chains.get(column, 0) + 1 if found[2] == "elif" else 0
        chains = {outer: each for outer, each in chains.items() if outer < column} | {column: length}
        if sum(chains.values()) > _MAX_CHAIN:
            raise LimitError(locate(*found.span(2)), "its code is nested too deeply")


def _always(at: Span, *_: int) -> Span:
    return at


def _syntax_error(code: str, locate: Locate, error: Exception) -> ReadError:
    """Python's own parser words and places an error better than libcst's."""
    if conflict := re.search(r"(?m)^<{7} ", code):
        return ReadError(locate(*conflict.span()), "it holds an unresolved merge conflict")
    line, column, reason = getattr(error, "raw_line", 1), getattr(error, "raw_column", 0), "invalid syntax"
    verdict = "it is not valid Python: {}"
    try:
        ast.parse(code)
        verdict = "agentlint's parser does not accept how this line is written"
    except SyntaxError as own:
        if line <= (own.end_lineno or line) + 1 or "never closed" in own.msg:
            line, column, reason = own.lineno or 1, (own.offset or 1) - 1, own.msg
        else:  # It stopped at syntax that is newer than itself, and libcst read on.
            verdict = "it does not parse as Python"
    except (ValueError, MemoryError, RecursionError):
        pass
    offset = sum(len(each) + 1 for each in code.split("\n")[: line - 1]) + max(column, 0)
    offset = max(min(offset, len(code.rstrip()) - 1), 0)
    return ReadError(locate(offset, offset + 1), verdict.format(reason))
