"""Lowering libcst expressions. Everything is visited in source order, for the cursor's sake."""

import ast
import re
import unicodedata
from collections.abc import Iterable, Sequence
from typing import Any

import libcst as cst

from agentlint.code import ir
from agentlint.code.ir import Op
from agentlint.code.python.cursor import Cursor

_KEYWORDS = {"True": True, "False": False, "None": None}
_BRACKETS = dict.fromkeys(("List", "ListComp"), ("[", "]")) | dict.fromkeys(("Set", "SetComp", "DictComp"), ("{", "}"))
_OPERATORS = {
    "Add": Op.ADD,
    "Subtract": Op.SUBTRACT,
    "BitOr": Op.UNION,
    "Modulo": Op.FORMAT,
    "Divide": Op.DIVIDE,
    "And": Op.AND,
    "Or": Op.OR,
}
_COMPARISONS = {"Equal": Op.EQUAL, "Is": Op.EQUAL, "In": Op.IN, "LessThan": Op.LESS, "LessThanEqual": Op.LESS_OR_EQUAL}
_SPECIAL_METHODS = {
    "__init__": ir.INIT,
    "__post_init__": ir.POST_INIT,
    "__attrs_post_init__": ir.POST_INIT,
    "model_post_init": ir.POST_INIT,
    "__call__": ir.CALL,
    "__getitem__": ir.GET_ITEM,
    "__setitem__": ir.SET_ITEM,
    "__next__": ir.NEXT,
    "__anext__": ir.NEXT,
    "__enter__": ir.ENTER,
    "__aenter__": ir.ENTER,
    "__iter__": ir.ITERATE,
    "__aiter__": ir.ITERATE,
    "__bool__": ir.TRUTH,
    "__len__": ir.LENGTH,
}
_QUOTED_TYPE = re.compile(r"(?:Optional\[)?([A-Za-z_]\w*)(?:\]| \| None)?")


def identifier(written: str) -> str:
    return written if written.isascii() else unicodedata.normalize("NFKC", written)


def member_name(written: str) -> str:
    return _SPECIAL_METHODS.get(name := identifier(written), name)


def operator_of(node: cst.CSTNode) -> Op:
    return _OPERATORS.get(type(node).__name__.removesuffix("Assign"), Op.REDUCE)


class Expressions:
    def __init__(self, cursor: Cursor) -> None:
        self.cursor = cursor
        self.function: ir.Function | None = None
        self.lowerings: dict[type, Any] = {}

    def lower(self, node: Any) -> Any:
        kind = type(node)
        if kind not in self.lowerings:
            self.lowerings[kind] = getattr(self, f"_{kind.__name__}")
        return self.lowerings[kind](node)

    def expr(self, node: Any) -> ir.Expr:
        starts = node.lpar and [self.cursor.take("(") for _ in node.lpar]
        lowered: ir.Expr = self.lower(node)
        for _ in starts:
            self.cursor.take(")")
        if starts and isinstance(node, cst.Tuple):
            lowered.site = self.cursor.since(starts[0])
        return lowered

    def consumed(self, node: cst.CSTNode) -> ir.Expr:
        """A condition, or an expression whose value is dropped."""
        pending = [(node, lowered := self.expr(node))]
        for written, each in pending:
            if isinstance(each, ir.Call):
                each.unawaited = isinstance(written, cst.Call)
            elif isinstance(written, cst.BooleanOperation) and isinstance(each, ir.Operation):
                pending += zip((written.left, written.right), each.operands, strict=True)
            elif isinstance(written, cst.UnaryOperation) and isinstance(each, ir.Operation):
                pending.append((written.expression, each.operands[0]))
        return lowered

    def optional(self, node: cst.CSTNode | None) -> ir.Expr | None:
        return self.expr(node) if node else None

    def annotation(self, node: cst.Annotation | None) -> ir.Expr | None:
        """One in quotes is read if it names a single class."""
        lowered = self.expr(node.annotation) if node else None
        if isinstance(lowered, ir.Literal) and (name := _QUOTED_TYPE.fullmatch(str(lowered.value or ""))):
            return ir.Name(lowered.site, name[1])
        return lowered

    def operation(self, operator: Op, operands: list[ir.Expr], start: int | None = None) -> ir.Expr:
        site = self.cursor.after(operands[0].site) if start is None else self.cursor.since(start)
        return ir.Operation(site, operator, operands)

    def combine(self, operator: Op, tests: list[ir.Expr]) -> ir.Expr:
        return tests[0] if len(tests) == 1 else self.operation(operator, [tests[0], self.combine(operator, tests[1:])])

    def parameters(self, node: cst.Parameters) -> list[ir.Parameter]:
        listed: list[tuple[object, Any]] = [(each, "plain") for each in (*node.posonly_params, *node.params)]
        listed += [
            (node.star_arg, "rest"),
            *((each, "keyword") for each in node.kwonly_params),
            (node.star_kwarg, "keywords"),
        ]
        return [
            ir.Parameter(
                self.cursor.word(each.name.value),
                identifier(each.name.value),
                kind,
                self.annotation(each.annotation),
                self.optional(each.default),
            )
            for each, kind in listed
            if isinstance(each, cst.Param)
        ]

    def arguments(self, nodes: Iterable[cst.Arg]) -> tuple[list[ir.Expr], list[tuple[str, ir.Expr]]]:
        args, keywords = [], []
        for node in nodes:
            if node.keyword:
                self.cursor.word(node.keyword.value)
            value = self.expr(node.value)
            if node.keyword or node.star == "**":
                keywords.append((identifier(node.keyword.value) if node.keyword else "", value))
            else:
                args.append(self.operation(Op.SPREAD, [value]) if node.star else value)
        return args, keywords

    def _Name(self, node: cst.Name) -> ir.Expr:
        site = self.cursor.word(node.value)
        return (
            ir.Literal(site, _KEYWORDS[node.value])
            if node.value in _KEYWORDS
            else ir.Name(site, identifier(node.value))
        )

    def _Attribute(self, node: cst.Attribute) -> ir.Expr:
        owner = self.expr(node.value)
        self.cursor.take(node.attr.value)
        return ir.Member(self.cursor.after(owner.site), owner, member_name(node.attr.value))

    def _Call(self, node: cst.Call) -> ir.Expr:
        callee = self.expr(node.func)
        self.cursor.take("(")
        args, keywords = self.arguments(node.args)
        self.cursor.take(")")
        site, name = self.cursor.after(callee.site), callee.name if isinstance(callee, ir.Name) else ""
        if name == "isinstance" and len(args) == 2:
            return ir.Operation(site, Op.INSTANCE, args)
        return ir.Super(site) if name == "super" else ir.Call(site, callee, args, keywords)

    def _Subscript(self, node: cst.Subscript) -> ir.Expr:
        owner = self.expr(node.value)
        start = self.cursor.take("[")
        absent, parts = ir.Literal(self.cursor.since(start), None), [each.slice for each in node.slice]
        keys = [
            self.optional(key) or absent
            for each in parts
            for key in ((each.lower, each.upper, each.step) if isinstance(each, cst.Slice) else [each.value])  # type: ignore[attr-defined]
        ]
        self.cursor.take("]")
        if isinstance(parts[0], cst.Slice):
            return self.operation(Op.SLICE, [owner, *keys[:3]])
        key = keys[0] if len(keys) == 1 else ir.List(self.cursor.since(start), keys, frozen=True)
        return ir.Index(self.cursor.after(owner.site), owner, key)

    def _SimpleString(self, node: cst.SimpleString) -> ir.Expr:
        return ir.Literal(
            self.cursor.token(node.value), _evaluate(node.value) if "\\" in node.value else node.raw_value
        )

    def _Integer(self, node: cst.Integer) -> ir.Expr:
        return ir.Literal(self.cursor.token(node.value), _evaluate(node.value.rstrip("jJ")))

    _Float = _Imaginary = _Integer

    def _Ellipsis(self, node: cst.Ellipsis) -> ir.Expr:
        return ir.Name(self.cursor.token("..."), "Ellipsis")

    def _ConcatenatedString(self, node: cst.ConcatenatedString) -> ir.Expr:
        return self.operation(Op.TEXT, [self.expr(node.left), self.expr(node.right)])

    def _FormattedString(self, node: cst.FormattedString) -> ir.Expr:
        start = self.cursor.take(node.start)
        parts = self._parts(node.parts, node.start, node.end)
        self.cursor.take(node.end)
        return self.operation(Op.TEXT, parts, start)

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
        opening, closing = _BRACKETS[type(node).__name__]
        start, items = self.cursor.take(opening), self._elements(node.elements)
        self.cursor.take(closing)
        return ir.List(self.cursor.since(start), items)

    _Set = _List

    def _Tuple(self, node: cst.Tuple) -> ir.Expr:
        items = self._elements(node.elements)
        return ir.List(
            self.cursor.after(items[0].site) if items else self.cursor.since(self.cursor.end), items, frozen=True
        )

    def _elements(self, nodes: Sequence[cst.BaseElement]) -> list[ir.Expr]:
        return [self.expr(each if isinstance(each, cst.StarredElement) else each.value) for each in nodes]

    def _StarredElement(self, node: cst.StarredElement) -> ir.Expr:
        return self.operation(Op.SPREAD, [self.expr(node.value)])

    def _Dict(self, node: cst.Dict) -> ir.Expr:
        start = self.cursor.take("{")
        entries = [(self.optional(getattr(each, "key", None)), self.expr(each.value)) for each in node.elements]
        self.cursor.take("}")
        return ir.Table(self.cursor.since(start), entries)

    def _ListComp(self, node: Any) -> ir.Expr:
        opening, closing = _BRACKETS.get(type(node).__name__, ("", ""))
        start = self.cursor.take(opening)
        if is_table := isinstance(node, cst.DictComp):
            pair = [self.expr(node.key), self.expr(node.value)]
        element = ir.List(pair[0].site, pair, frozen=True) if is_table else self.expr(node.elt)
        loop = self._clauses(node.for_in, ir.Assign([], ir.Operation(element.site, Op.YIELD, [element])))
        self.cursor.take(closing)
        return ir.Comprehension(self.cursor.since(start), loop, is_table)

    _SetComp = _DictComp = _GeneratorExp = _ListComp

    def _StarredDictComp(self, node: Any) -> ir.Expr:
        start, table = self.cursor.take("{"), self.expr(node.value)
        pairs = ir.Call(table.site, ir.Member(table.site, table, "items"), [])
        each = ir.Operation(table.site, Op.YIELD, [ir.Operation(table.site, Op.SPREAD, [pairs])])
        loop = self._clauses(node.for_in, ir.Assign([], each))
        self.cursor.take("}")
        return ir.Comprehension(self.cursor.since(start), loop, table=True)

    def _clauses(self, node: cst.CompFor, innermost: ir.Stmt) -> ir.Loop:
        target, subject = self.expr(node.target), self.expr(node.iter)
        tests = [self.expr(each.test) for each in node.ifs]
        body = self._clauses(node.inner_for_in, innermost) if node.inner_for_in else innermost
        for test in reversed(tests):
            body = ir.If(test, [body])
        return ir.Loop(target.site, target, subject, [body])

    def _BinaryOperation(self, node: cst.BinaryOperation) -> ir.Expr:
        return self.operation(operator_of(node.operator), [self.expr(node.left), self.expr(node.right)])

    _BooleanOperation = _BinaryOperation

    def _UnaryOperation(self, node: cst.UnaryOperation) -> ir.Expr:
        operator = type(node.operator).__name__
        start = self.cursor.take({"Not": "not", "Minus": "-", "Plus": "+"}.get(operator, "~"))
        operand = self.expr(node.expression)
        if operator == "Minus" and isinstance(operand, ir.Literal) and isinstance(operand.value, int | float):
            return ir.Literal(self.cursor.since(start), -operand.value)
        return self.operation(Op.NOT if operator == "Not" else Op.REDUCE, [operand], start)

    def _Comparison(self, node: cst.Comparison) -> ir.Expr:
        left, tests = self.expr(node.left), list[ir.Expr]()
        for each in node.comparisons:
            right, name = self.expr(each.comparator), type(each.operator).__name__
            operator = _COMPARISONS[name.replace("Not", "").replace("Greater", "Less")]
            test = ir.Operation(
                self.cursor.after(left.site), operator, [right, left] if "Greater" in name else [left, right]
            )
            tests.append(ir.Operation(test.site, Op.NOT, [test]) if "Not" in name else test)
            left = right
        return self.combine(Op.AND, tests)

    def _IfExp(self, node: cst.IfExp) -> ir.Expr:
        body, test, orelse = self.expr(node.body), self.expr(node.test), self.expr(node.orelse)
        return ir.Operation(self.cursor.after(body.site), Op.CHOOSE, [test, body, orelse])

    def _NamedExpr(self, node: cst.NamedExpr) -> ir.Expr:
        target, value = self.expr(node.target), self.expr(node.value)
        return ir.Bind(self.cursor.after(target.site), target, value)

    def _Await(self, node: cst.Await) -> ir.Expr:
        return self.expr(node.expression)

    def _Yield(self, node: cst.Yield) -> ir.Expr:
        site = self.cursor.word("yield")
        if self.function:
            self.function.generator = True
        if isinstance(node.value, cst.From):
            return ir.Operation(site, Op.YIELD, [ir.Operation(site, Op.SPREAD, [self.expr(node.value.item)])])
        return ir.Operation(site, Op.YIELD, [self.optional(node.value) or ir.Literal(site, None)])

    def _Lambda(self, node: cst.Lambda) -> ir.Expr:
        site = self.cursor.word("lambda")
        return ir.Function(site, ir.ANONYMOUS, self.parameters(node.params), [ir.Jump("return", self.expr(node.body))])


def _evaluate(literal: str) -> Any:
    try:
        value = ast.literal_eval(literal)
    except (SyntaxError, ValueError):
        return literal
    return value.decode("latin-1") if isinstance(value, bytes) else value
