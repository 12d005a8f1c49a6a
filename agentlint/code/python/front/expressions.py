"""Lowering libcst expressions. Everything is visited in source order, for the cursor's sake."""

import ast
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import libcst as cst

from agentlint.code.python import ir
from agentlint.code.python.front.cursor import Cursor

_KEYWORDS = {"True": True, "False": False, "None": None}
_BRACKETS = {"List": "[]", "Set": "{}", "ListComp": "[]", "SetComp": "{}", "DictComp": "{}"}


class Expressions:
    def __init__(self, cursor: Cursor, unit: ir.Unit) -> None:
        self.cursor = cursor
        self.unit = unit
        self.assigned: list[str] = []
        self.function: ir.Lambda | None = None

    def expr(self, node: Any) -> ir.Expr:
        kind = type(node).__name__
        lower: Callable[[Any], ir.Expr] = getattr(self, f"_{kind}")
        if not node.lpar:
            return lower(node)
        starts = [self.cursor.take("(") for _ in node.lpar]
        lowered = lower(node)
        for _ in node.rpar:
            self.cursor.take(")")
        if kind == "Tuple":
            lowered.site = self.cursor.since(starts[0])
        return lowered

    def consumed(self, node: cst.CSTNode) -> ir.Expr:
        """A condition, or an expression whose value is dropped."""
        pending = [lowered := self.expr(node)]
        while pending:
            if isinstance(each := pending.pop(), ir.Call):
                each.consumed = True
            elif isinstance(each, ir.Operation) and each.operator in ("Not", "And", "Or"):
                pending += each.operands
        return lowered

    def optional(self, node: cst.CSTNode | None) -> ir.Expr | None:
        return self.expr(node) if node else None

    def annotation(self, node: cst.Annotation | None) -> ir.Expr | None:
        return self.expr(node.annotation) if node else None

    def target(self, node: cst.CSTNode) -> ir.Expr:
        lowered = self.expr(node)
        for each in lowered.items if isinstance(lowered, ir.Display) else [lowered]:
            if isinstance(each, ir.Name):
                self.assigned.append(each.name)
            elif isinstance(each, ir.Attribute) and self.function and not self.function.name.endswith("init__"):
                self.unit.reassigned.add(f".{each.name}")
        return lowered

    def operation(self, operator: str, operands: list[ir.Expr], start: int | None = None) -> ir.Expr:
        return ir.Operation(self.cursor.since(operands[0].site.start if start is None else start), operator, operands)

    def parameters(self, node: cst.Parameters) -> list[ir.Parameter]:
        listed: list[tuple[object, str]] = [(each, "") for each in (*node.posonly_params, *node.params)]
        listed += [(node.star_arg, "*"), *((each, "=") for each in node.kwonly_params), (node.star_kwarg, "**")]
        return [
            ir.Parameter(
                self.cursor.word(each.name.value),
                each.name.value,
                star,
                self.annotation(each.annotation),
                self.optional(each.default),
            )
            for each, star in listed
            if isinstance(each, cst.Param)
        ]

    def arguments(self, nodes: Iterable[cst.Arg]) -> tuple[list[ir.Expr], list[tuple[str, ir.Expr]]]:
        args, keywords = [], []
        for node in nodes:
            if node.keyword:
                self.cursor.word(node.keyword.value)
            value = self.expr(node.value)
            if node.keyword or node.star == "**":
                keywords.append((node.keyword.value if node.keyword else "", value))
            else:
                args.append(self.operation("Star", [value]) if node.star else value)
        return args, keywords

    def _Name(self, node: cst.Name) -> ir.Expr:
        site = self.cursor.word(node.value)
        if node.value in _KEYWORDS:
            return ir.Literal(site, _KEYWORDS[node.value])
        self.unit.mentioned.add(node.value)
        return ir.Name(site, node.value)

    def _Attribute(self, node: cst.Attribute) -> ir.Expr:
        owner = self.expr(node.value)
        self.cursor.take(node.attr.value)
        self.unit.mentioned.add(node.attr.value)
        return ir.Attribute(self.cursor.since(owner.site.start), owner, node.attr.value)

    def _Call(self, node: cst.Call) -> ir.Expr:
        callee = self.expr(node.func)
        self.cursor.take("(")
        args, keywords = self.arguments(node.args)
        self.cursor.take(")")
        return ir.Call(self.cursor.since(callee.site.start), callee, args, keywords)

    def _Subscript(self, node: cst.Subscript) -> ir.Expr:
        owner = self.expr(node.value)
        start = self.cursor.take("[")
        keys = [self._key(each.slice, start) for each in node.slice]
        self.cursor.take("]")
        key = keys[0] if len(keys) == 1 else ir.Display(self.cursor.since(start), "tuple", keys)
        return ir.Index(self.cursor.since(owner.site.start), owner, key)

    def _key(self, node: Any, start: int) -> ir.Expr:
        if isinstance(node, cst.Index):
            return self.expr(node.value)
        absent = ir.Literal(self.cursor.since(start), None)
        return self.operation("Slice", [self.optional(each) or absent for each in (node.lower, node.upper, node.step)])

    def _SimpleString(self, node: cst.SimpleString) -> ir.Expr:
        return ir.Literal(
            self.cursor.token(node.value), _evaluate(node.value) if "\\" in node.value else node.raw_value
        )

    def _Integer(self, node: cst.Integer) -> ir.Expr:
        return ir.Literal(self.cursor.token(node.value), _evaluate(node.value))

    _Float = _Imaginary = _Integer

    def _Ellipsis(self, node: cst.Ellipsis) -> ir.Expr:
        return ir.Literal(self.cursor.token("..."), ...)

    def _ConcatenatedString(self, node: cst.ConcatenatedString) -> ir.Expr:
        return self.operation("Text", [self.expr(node.left), self.expr(node.right)])

    def _FormattedString(self, node: cst.FormattedString) -> ir.Expr:
        start = self.cursor.take(node.start)
        parts = self._parts(node.parts, node.start, node.end)
        self.cursor.take(node.end)
        return self.operation("Text", parts, start)

    _TemplatedString = _FormattedString

    def _parts(self, nodes: Sequence[Any], opening: str, closing: str) -> list[ir.Expr]:
        parts: list[ir.Expr] = []
        for node in nodes:
            if isinstance(node, cst.FormattedStringText | cst.TemplatedStringText):
                text = node.value.replace("{{", "{").replace("}}", "}")
                if "\\" in text and "r" not in opening.lower():
                    text = _evaluate(f"{closing}{text} {closing}")[:-1]
                parts.append(ir.Literal(self.cursor.token(node.value), text))
            else:
                self.cursor.take("{")
                parts.append(self.expr(node.expression))
                self._parts(node.format_spec or (), opening, closing)
                self.cursor.take("}")
        return parts

    def _List(self, node: cst.List) -> ir.Expr:
        kind = type(node).__name__
        start = self.cursor.take(_BRACKETS[kind][0])
        items = self._elements(node.elements)
        self.cursor.take(_BRACKETS[kind][1])
        return ir.Display(self.cursor.since(start), kind.lower(), items)

    _Set = _List

    def _Tuple(self, node: cst.Tuple) -> ir.Expr:
        items = self._elements(node.elements)
        return ir.Display(self.cursor.since(items[0].site.start if items else self.cursor.end), "tuple", items)

    def _elements(self, nodes: Sequence[cst.BaseElement]) -> list[ir.Expr]:
        return [self.expr(each if isinstance(each, cst.StarredElement) else each.value) for each in nodes]

    def _StarredElement(self, node: cst.StarredElement) -> ir.Expr:
        return self.operation("Star", [self.expr(node.value)])

    def _Dict(self, node: cst.Dict) -> ir.Expr:
        start = self.cursor.take("{")
        entries = [(self.optional(getattr(each, "key", None)), self.expr(each.value)) for each in node.elements]
        self.cursor.take("}")
        return ir.DictDisplay(self.cursor.since(start), entries)

    def _ListComp(self, node: Any) -> ir.Expr:
        kind = type(node).__name__
        brackets = _BRACKETS.get(kind, ("", ""))
        start = self.cursor.take(brackets[0])
        if kind == "DictComp":
            pair = [self.expr(node.key), self.expr(node.value)]
            element: ir.Expr = ir.Display(pair[0].site, "tuple", pair)
        else:
            element = self.expr(node.elt)
        loop = self._clauses(node.for_in, ir.Assign([], ir.Operation(element.site, "Yield", [element])))
        self.cursor.take(brackets[1])
        return ir.Comprehension(self.cursor.since(start), "dict" if kind == "DictComp" else "list", loop)

    _SetComp = _DictComp = _GeneratorExp = _ListComp

    def _clauses(self, node: cst.CompFor, innermost: ir.Stmt) -> ir.Stmt:
        target, subject = self.expr(node.target), self.expr(node.iter)
        tests = [self.expr(each.test) for each in node.ifs]
        body = self._clauses(node.inner_for_in, innermost) if node.inner_for_in else innermost
        for test in reversed(tests):
            body = ir.If(test, [body], [])
        return ir.Loop(target.site, target, subject, [body])

    def _BinaryOperation(self, node: cst.BinaryOperation) -> ir.Expr:
        return self.operation(type(node.operator).__name__, [self.expr(node.left), self.expr(node.right)])

    _BooleanOperation = _BinaryOperation

    def _UnaryOperation(self, node: cst.UnaryOperation) -> ir.Expr:
        operator = type(node.operator).__name__
        start = self.cursor.take({"Not": "not", "Minus": "-", "Plus": "+"}.get(operator, "~"))
        operand = self.expr(node.expression)
        if operator == "Minus" and isinstance(operand, ir.Literal) and isinstance(operand.value, int | float):
            return ir.Literal(self.cursor.since(start), -operand.value)
        return self.operation(operator, [operand], start)

    def _Comparison(self, node: cst.Comparison) -> ir.Expr:
        left, tests = self.expr(node.left), []
        for each in node.comparisons:
            right = self.expr(each.comparator)
            tests.append(self.operation(type(each.operator).__name__, [left, right]))
            left = right
        return self.combine("And", tests)

    def combine(self, operator: str, tests: list[ir.Expr]) -> ir.Expr:
        return tests[0] if len(tests) == 1 else self.operation(operator, [tests[0], self.combine(operator, tests[1:])])

    def _IfExp(self, node: cst.IfExp) -> ir.Expr:
        return self.operation("IfExp", [self.expr(node.body), self.expr(node.test), self.expr(node.orelse)])

    def _NamedExpr(self, node: cst.NamedExpr) -> ir.Expr:
        target, value = self.target(node.target), self.expr(node.value)
        return ir.Bind(self.cursor.since(target.site.start), target, value)

    def _Await(self, node: cst.Await) -> ir.Expr:
        if isinstance(inner := self.expr(node.expression), ir.Call):
            inner.awaited = True
        return inner

    def _Yield(self, node: cst.Yield) -> ir.Expr:
        site = self.cursor.word("yield")
        if self.function:
            self.function.generator = True
        if isinstance(node.value, cst.From):
            return ir.Operation(site, "YieldFrom", [self.expr(node.value.item)])
        return ir.Operation(site, "Yield", [self.optional(node.value) or ir.Literal(site, None)])

    def _Lambda(self, node: cst.Lambda) -> ir.Expr:
        site = self.cursor.word("lambda")
        return ir.Lambda(site, "lambda", self.parameters(node.params), [ir.Jump("return", self.expr(node.body))])


def _evaluate(literal: str) -> Any:
    try:
        value = ast.literal_eval(literal)
    except (SyntaxError, ValueError):
        return literal
    return value.decode("latin-1") if isinstance(value, bytes) else value
