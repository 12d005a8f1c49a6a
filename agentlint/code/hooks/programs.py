"""The exits, printed objects and inputs of a hook's program, in any language that has a front end."""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import islice

from agentlint.code import ir
from agentlint.code.hooks.outline import Context, Outline, TooTangledError, assignments, last_name, lookup
from agentlint.code.hooks.structure import MAX_CALLERS, Behaviour, Test, is_imagined, is_refusal, objects_in
from agentlint.code.ir import Op
from agentlint.code.languages import Code
from agentlint.code.stack import on_deep_stack
from agentlint.knowledge import load
from agentlint.model.hooks import Exit
from agentlint.syntax.node import Node
from agentlint.syntax.source import ReadError, Source

_MAX_MODULES, _MAX_MODULE = 12, 60_000
_MAX_PATH, _MAX_PATHS, _MAX_CALL_DEPTH = 8, 8, 3
_EVENT = "<event>"
_TESTS = (Op.NOT, Op.AND, Op.EQUAL, Op.IN, Op.LESS, Op.LESS_OR_EQUAL)


def read_program(code: Code, program: Node) -> Behaviour | None:
    """`program` is a whole file, or a string in another file. None when some of it cannot be read."""
    is_file = program.text is program.source.text
    imported = code.imports.closure([program.source.path])[1 : _MAX_MODULES + 1] if is_file else []

    def read() -> Behaviour | None:
        modules = []
        if is_file:
            source, script = program.source, code.units.lowered(program.source)
            for path in imported:
                with suppress(ReadError):
                    modules += [each] if len((each := code.front.read(path)).text) <= _MAX_MODULE else []
        else:
            source = Source("", program.text)
            script = code.front.lower_inline(program.text, lambda start, end: ir.Site(source, start, end))
        if script.skipped:
            return None
        outline = Outline(script, [code.units.lowered(each) for each in modules])
        return _Reader(outline, program, source, code.front.language).read()

    with suppress(ReadError, TooTangledError):
        inputs = ["behaviour", program.text, str(program.start), *imported]
        return code.memo(partial(on_deep_stack, read), inputs, [program.source])
    return None


class _Reader:
    def __init__(self, outline: Outline, program: Node, source: Source, language: str) -> None:
        self.outline, self.program, self.source = outline, program, source
        self.known = load("hooks")["programs"] | load("hooks")["programs"][language]
        self._paths: dict[ir.Expr, list[str]] = {}
        self._statuses: set[ir.Expr] = set()
        self._tests: dict[ir.Expr | None, Test | None] = {None: Test.SETUP}

    def read(self) -> Behaviour:
        contexts, known = self.outline.contexts, self.known
        nodes = [each for each in contexts if isinstance(each, ir.Expr)]
        found = Behaviour(reads_stdin=any(map(self._is_stdin, nodes)))
        for node, context in contexts.items():
            for target, value in assignments(node):
                found.exits += self._exits(value, context) if self._is(target, "statuses") else ()
            match node:
                case ir.Call(_, callee, [status]) if self._is(callee, "exits"):
                    found.exits += self._exits(status, context)
                case ir.Jump("raise", ir.Call(_, kind) | (ir.Name() as kind)) if self._is(kind, "exits"):
                    pass
                # `--fix` would take an exception of one letter for the digit.
                case ir.Jump("raise", ir.Expr() as error) if self._crashes_on_purpose(context) and error.site.text[1:]:
                    found.exits.append(Exit("1", self._placed(error.site).head, refuses=True))
                case ir.Call(_, callee, [ir.Literal(value=str()) as text]) if self._is(callee, "printers"):
                    found.decisions += objects_in(self._placed(text.site))
                case ir.Table() if not context.in_table:
                    found.decisions += objects_in(self._placed(node.site))
        found.exits = sorted(set(found.exits), key=lambda each: each.at)
        written = {use.text for each in contexts for target, _ in assignments(each) if (use := self._variable(target))}
        found.variables = [use for each in nodes if (use := self._variable(each)) and use.text not in written]
        found.arguments = [self._placed(each.site) for each in nodes if self._is_argument(each)]
        found.fields = [field for each in nodes for field in self._fields(each)]
        if any(re.fullmatch(known["options"], getattr(each, "name", "") or each.site.text[:40]) for each in nodes):
            found.arguments = [each for each in found.arguments if re.search(r"\[\d\]$", each.text)]
        if found.variables:
            tested = (use for test in self._comparisons() for use in self._only_variables(test))
            found.tested = [use for use in tested if use.text not in written]
        imported = (each for each in nodes if each.site.source is not self.source)
        found.imported = "\n".join(each.site.text for each in imported if isinstance(each, ir.Literal | ir.Member))
        found.imported += "".join(f"\n{path}" for each in found.decisions for path in each.fields)
        return found

    def _placed(self, site: ir.Site, text: str = "") -> Node:
        source, start, end = site
        place = self.program.word(start, end) if source is self.source else Node(site.text, source, start, end)
        return Node(text, place.source, place.start, place.end) if text else place

    def _is(self, node: ir.Expr, kind: str) -> bool:
        return any(each in self.known[kind] for each in self.paths(node))

    def paths(self, node: ir.Expr, depth: int = 0) -> list[str]:
        """The dotted names of what it may be: `sys.argv.1`, `process.env.HOME`, `<event>.tool_input.command`."""
        if node not in self._paths and depth < _MAX_PATH:
            self._paths[node] = []
            found = (path for each in self.outline.values(node) for path in self._paths_of(each, depth + 1))
            self._paths[node] = list(dict.fromkeys(found))[:_MAX_PATHS]
        return self._paths.get(node, [])

    def _paths_of(self, node: ir.Expr, depth: int) -> Iterator[str]:
        match node:
            case ir.Name(name=name):
                yield name
            case ir.Import(_, module, member):
                module = module.removeprefix("node:").removeprefix("builtins.")
                yield module if member in ("", "default") else f"{module}.{member}"
            case ir.Call(_, callee, args) if set(self.paths(callee, depth)) & set(self.known["parsers"]):
                stop = tuple(each.rpartition(".")[2] for each in self.known["parsers"])
                sources = self.outline.inputs(args[0] if args else callee, stop=stop)
                yield from [_EVENT] if any(map(self._is_stdin, sources)) else ()
            case ir.Call(_, _, [_, default]) if lookup(node):
                yield from self.paths(default, depth)
        if found := lookup(node):
            yield from (f"{each}.{found.key}" for each in self.paths(found.holder, depth))

    def _is_stdin(self, node: ir.Expr) -> bool:
        is_leaf = isinstance(node, ir.Name | ir.Member | ir.Import | ir.Call)
        is_path = isinstance(node, ir.Literal) and str(node.value).startswith("/dev/")
        text = node.site.source.text[max(node.site.start, node.site.end - 100) : node.site.end]
        return (is_leaf or is_path) and bool(re.search(self.known["stdin"], text))

    def _variable(self, node: ir.Expr) -> Node | None:
        """Where it reads one of the environment variables that no client sets."""
        found = lookup(node)
        if found and is_imagined(str(found.key)) and self._is(found.holder, "environments"):
            return self._placed(found.site, str(found.key))
        return None

    def _is_argument(self, node: ir.Expr) -> bool:
        match node:
            case (
                ir.Index(_, holder, ir.Literal(value=start))
                | ir.Operation(_, Op.SLICE, [holder, ir.Literal(value=start), *_])
                | ir.Call(_, ir.Member(_, holder, "slice" | "at"), [ir.Literal(value=start)])
            ):
                firsts = [self.known["arguments"].get(each) for each in self.paths(holder)]
                return any(first is not None and start in (first, -1) for first in firsts)
        return False

    def _fields(self, node: ir.Expr) -> Iterator[Node]:
        if (found := lookup(node)) and found.key in self.known["fields"]:
            source, start, end = found.site
            quoted = source.text[start : start + 1] in "\"'`"
            for path in (each.removeprefix(_EVENT) for each in self.paths(node) if each.startswith(_EVENT)):
                yield self._placed(
                    ir.Site(source, start + quoted, end - quoted), path if path.count(".") > 1 else path[1:]
                )

    def _comparisons(self) -> Iterator[ir.Expr]:
        """The tests that lead somewhere, less those that run only once an input has been found."""
        chains = {each.tests for node, each in self.outline.contexts.items() if isinstance(node, ir.Call | ir.Jump)}
        tests = {test: outer for test, *outer in filter(None, chains) if test and self._test(test) is Test.COMPARISON}
        for test, outer in sorted(tests.items(), key=lambda each: each[0].site.start):
            is_bare = lookup(test) or isinstance(test, ir.Name)
            if not (is_bare and not self._is_verdict(test)) and not any(map(self._only_variables, filter(None, outer))):
                yield test

    def _only_variables(self, test: ir.Expr) -> list[Node]:
        """The variables that a test reads, unless it also reads standard input."""
        inputs = list(self.outline.inputs(test))
        return [] if any(map(self._is_stdin, inputs)) else [use for each in inputs if (use := self._variable(each))]

    def _exits(self, status: ir.Expr, context: Context) -> Iterator[Exit]:
        """`exit(main())` ends with what `main` returns. A constant is placed where the exit names it."""
        values = list(self.outline.values(status))
        for value in (each for each in values if len(values) == 1 or each not in self._statuses):
            self._statuses.add(value)
            own = self.outline.contexts.get(value, context)
            is_constant = len(values) == 1 and isinstance(status, ir.Name) and not own.functions and not own.tests
            is_default = len(values) > 1 and not own.tests and isinstance(status, ir.Name)
            chains = list(self._chains(context if is_constant or (is_default and context.tests) else own))
            refuses = any(is_refusal(each) and (bool(each) or not is_default) for each in chains)
            place = self._placed((status if is_constant else value).site)
            yield Exit(self._status(value) or place.text, place.head, refuses or self._is_test(value))

    def _status(self, value: ir.Expr) -> str:
        match value:
            case ir.Literal(value=int() | None as number):
                return str(int(number or 0))
            case ir.Literal(value=str()) | ir.Operation(_, Op.TEXT):
                return str(self.known.get("status_of_text", ""))
        return "1" if self._is_test(value) else ""

    def _is_test(self, value: ir.Expr) -> bool:
        return isinstance(value, ir.Operation) and value.operator in _TESTS and self._test(value) is Test.COMPARISON

    def _chains(self, context: Context, depth: int = 0) -> Iterator[list[Test]]:
        """The conditions on each way to a place, innermost first."""
        own = [test for test in map(self._test, context.tests) if test]
        calls = self.outline.calls.get(context.function, [])[:MAX_CALLERS] if context.function else []
        if not context.function or (calls and depth == _MAX_CALL_DEPTH):
            yield own
        elif calls:
            outer = (each for call in calls for each in self._chains(self.outline.contexts[call], depth + 1))
            yield from (own + each for each in islice(outer, MAX_CALLERS))
        elif own and context.function in self.outline.named:
            yield own

    def _crashes_on_purpose(self, context: Context) -> bool:
        """Whether a test of the call's arguments leads here, and nothing would catch an exception."""
        test = context.tests[0] if context.tests else None
        if not test or self._test(test) is not Test.COMPARISON or self._may_be_caught(context):
            return False
        return any(field for each in self.outline.inputs(test) for field in self._fields(each))

    def _may_be_caught(self, context: Context, depth: int = 0) -> bool:
        calls = self.outline.calls.get(context.function, []) if context.function else []
        if context.is_caught or (context.function and not 0 < len(calls) <= MAX_CALLERS) or depth > _MAX_CALL_DEPTH:
            return True
        return any(self._may_be_caught(self.outline.contexts[each], depth + 1) for each in calls)

    def _test(self, test: ir.Expr | None) -> Test | None:
        """None for the test of whether the script is the main program."""
        if test and test not in self._tests:
            terms = [test]
            for each in terms:
                terms += each.operands if isinstance(each, ir.Operation) and each.operator in (*_TESTS, Op.OR) else ()
            text = "\n".join(each.site.source.text[each.site.start : each.site.end][:300] for each in terms[:20])
            negated = (each.operands[0] for each in terms if isinstance(each, ir.Operation) and each.operator is Op.NOT)
            is_empty = any(
                (lookup(each) or isinstance(each, ir.Name)) and not self._is_verdict(each) for each in negated
            )
            if re.search(self.known["main"], text):
                self._tests[test] = None
            elif is_empty or self._reports_failure(terms[-1]) or re.search(self.known["setup"], text):
                self._tests[test] = Test.SETUP
            else:
                self._tests[test] = Test.OTHER if re.search(self.known["outcomes"], text) else Test.COMPARISON
        return self._tests[test]

    def _reports_failure(self, node: ir.Expr) -> bool:
        """Whether it is a flag that only the handling of a failure changes, as in `except: return False`."""
        values = list(self.outline.values(node))
        tests = {test for each in values for test in self.outline.contexts.get(each, Context()).tests}
        return tests == {None} and all(isinstance(each, ir.Literal) for each in values)

    def _is_verdict(self, node: ir.Expr) -> bool:
        """Whether it holds the result of a test, and not an input that may be missing."""
        values = list(self.outline.values(node))
        for found in filter(None, map(lookup, values[:MAX_CALLERS])):
            for whole in islice(self.outline.values(found.holder), MAX_CALLERS):
                entries = enumerate(whole.items) if isinstance(whole, ir.List) else getattr(whole, "entries", ())
                values += (part for key, part in entries if getattr(key, "value", key) == found.key)
        return any(
            isinstance(getattr(each, "value", None), bool)
            or getattr(each, "operator", None) in _TESTS
            or (isinstance(each, ir.Call) and re.fullmatch(self.known["predicates"], last_name(each.callee)))
            for each in values
        )
