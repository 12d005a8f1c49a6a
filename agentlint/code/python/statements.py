"""Lowering libcst statements. `match`, `assert` and augmented assignment become plainer ones."""

from collections.abc import Iterator, Sequence
from typing import Any

import libcst as cst

from agentlint.code import ir
from agentlint.code.ir import Op
from agentlint.code.python.expressions import Expressions, identifier, member_name, operator_of

Lowered = Iterator[ir.Stmt]
_KINDS: dict[str, Any] = {
    "staticmethod": "static",
    "classmethod": "class",
    "property": "getter",
    "cached_property": "getter",
}


class Statements(Expressions):
    def block(self, node: Any) -> list[ir.Stmt]:
        """The statements of a module, a suite or an `else`."""
        if node is None:
            return []
        if not isinstance(node.body, Sequence):
            return self.block(node.body)
        lowered: list[ir.Stmt] = []
        for each in node.body:
            lowered += self.lower(each)
        return lowered

    _SimpleStatementLine = block

    def _Pass(self, node: cst.Pass) -> Lowered:
        yield from ()

    def _Expr(self, node: cst.Expr) -> Lowered:
        yield ir.Assign([], self.consumed(node.value))

    def _Del(self, node: cst.Del) -> Lowered:
        self.expr(node.target)
        yield from ()

    def _Assign(self, node: cst.Assign) -> Lowered:
        yield ir.Assign([self.expr(each.target) for each in node.targets], self.expr(node.value))

    def _AnnAssign(self, node: cst.AnnAssign) -> Lowered:
        target, annotation = self.expr(node.target), self.annotation(node.annotation)
        yield ir.Assign([target], self.optional(node.value), annotation)

    def _AugAssign(self, node: cst.AugAssign) -> Lowered:
        target = self.expr(node.target)
        operator = Op.EXTEND if isinstance(node.operator, cst.AddAssign) else operator_of(node.operator)
        yield ir.Assign([target], self.operation(operator, [target, self.expr(node.value)]))

    def _TypeAlias(self, node: cst.TypeAlias) -> Lowered:
        target = self.expr(node.name)
        self._type_parameters(node.type_parameters)
        yield ir.Assign([target], self.expr(node.value))

    def _type_parameters(self, node: cst.TypeParameters | None) -> None:
        for each in node.params if node else ():
            for part in (each.param.name, getattr(each.param, "bound", None), each.default):
                self.optional(part)

    def _Return(self, node: cst.Return) -> Lowered:
        yield ir.Jump("return", self.optional(node.value))

    def _Raise(self, node: cst.Raise) -> Lowered:
        yield ir.Jump("raise", self.optional(node.exc))
        self.optional(node.cause.item if node.cause else None)

    def _Break(self, node: cst.Break) -> Lowered:
        yield ir.Jump("break" if isinstance(node, cst.Break) else "continue")

    _Continue = _Break

    def _Assert(self, node: cst.Assert) -> Lowered:
        test = self.expr(node.test)
        self.optional(node.msg)
        yield ir.If(test, [], [ir.Jump("raise", ir.Name(test.site, "AssertionError"))])

    def _Global(self, node: cst.Global) -> Lowered:
        yield ir.Outer([self._dotted(each.name) for each in node.names])

    _Nonlocal = _Global

    def _dotted(self, node: Any) -> str:
        if isinstance(node, cst.Attribute):
            return f"{self._dotted(node.value)}.{self._dotted(node.attr)}"
        if node is None:
            return ""
        self.cursor.word(node.value)
        return identifier(node.value)

    def _Import(self, node: cst.Import) -> Lowered:
        for each in node.names:
            start, module = self.cursor.end, self._dotted(each.name)
            alias, top = self._dotted(each.asname.name) if each.asname else "", module.partition(".")[0]
            site = self.cursor.since(start)
            if not alias and top != module:
                yield ir.Assign([], ir.Import(site, module))
            yield ir.Assign([ir.Name(site, alias or top)], ir.Import(site, module if alias else top))

    _LazyImport = _Import

    def _ImportFrom(self, node: cst.ImportFrom) -> Lowered:
        module = "." * len(node.relative) + self._dotted(node.module)
        if isinstance(node.names, cst.ImportStar):
            yield ir.ImportAll(ir.Import(self.cursor.token("*"), module))
            return
        for each in node.names:
            member = self._dotted(each.name)
            site = self.cursor.since(self.cursor.end - len(member))
            alias = self._dotted(each.asname.name) if each.asname else member
            yield ir.Assign([ir.Name(site, alias)], ir.Import(site, module, member))

    _LazyImportFrom = _ImportFrom

    def _FunctionDef(self, node: cst.FunctionDef) -> Lowered:
        decorators = [self.expr(each.decorator) for each in node.decorators]
        site = self.cursor.word(node.name.value)
        self._type_parameters(node.type_parameters)
        function = ir.Function(site, member_name(node.name.value), self.parameters(node.params), None)
        function.asynchronous = node.asynchronous is not None
        function.returns = self.annotation(node.returns)
        outer, self.function = self.function, function
        body, self.function = self.block(node.body), outer
        match body:
            case [ir.Assign([], ir.Literal(value=str()) as doc), *rest]:
                function.doc, body = doc, rest
        match body:
            case [ir.Assign([], ir.Name(name="Ellipsis"))]:
                pass
            case _:
                function.body = body
        names = [getattr(each, "name", "") for each in decorators]
        function.kind = next((_KINDS[each] for each in names if each in _KINDS), "plain")
        function.name += "".join(f".{each}" for each in names if each in ("setter", "deleter"))
        kept = (
            each for each, name in zip(decorators, names, strict=True) if name not in (*_KINDS, "setter", "deleter")
        )
        yield ir.Define(function, list(kept))

    def _ClassDef(self, node: cst.ClassDef) -> Lowered:
        decorators = [self.expr(each.decorator) for each in node.decorators]
        site = self.cursor.word(node.name.value)
        self._type_parameters(node.type_parameters)
        bases, keywords = self.arguments([*node.bases, *node.keywords])
        yield ir.Define(ir.Class(site, identifier(node.name.value), bases, self.block(node.body), keywords), decorators)

    def _If(self, node: cst.If) -> Lowered:
        test, body = self.consumed(node.test), self.block(node.body)
        yield ir.If(
            test, body, [*self._If(node.orelse)] if isinstance(node.orelse, cst.If) else self.block(node.orelse)
        )

    def _For(self, node: cst.For | cst.While) -> Lowered:
        if isinstance(node, cst.For):
            loop = ir.Loop(self.cursor.word("for"), self.expr(node.target), self.expr(node.iter), [])
        else:
            loop = ir.Loop(self.cursor.word("while"), None, self.expr(node.test), [])
        loop.body = self.block(node.body)
        loop.orelse = self.block(node.orelse)
        yield loop

    _While = _For

    def _Try(self, node: cst.Try) -> Lowered:
        body = self.block(node.body)
        handlers = [
            ir.Handler(self.optional(each.type), self._dotted(each.name and each.name.name), self.block(each.body))
            for each in node.handlers
        ]
        yield ir.Try(body, handlers, self.block(node.orelse), self.block(node.finalbody))

    _TryStar = _Try

    def _With(self, node: cst.With) -> Lowered:
        items = [(self.expr(each.item), self.expr(each.asname.name) if each.asname else None) for each in node.items]
        body = self.block(node.body)
        for manager, target in reversed(items):
            body = [ir.With(manager, target, body)]
        yield from body

    def _Match(self, node: cst.Match) -> Lowered:
        self.cursor.word("match")
        subject = self.expr(node.subject)
        if not isinstance(subject, ir.Name):
            value, subject = subject, ir.Name(subject.site, f"match {subject.site.start}")
            yield ir.Assign([subject], value)
        cases = []
        for case in node.cases:
            self.cursor.word("case")
            tests = [self._pattern(case.pattern, subject), *([self.expr(case.guard)] if case.guard else [])]
            cases.append((self.combine(Op.AND, tests), self.block(case.body)))
        chain: list[ir.Stmt] = []
        for test, body in reversed(cases):
            chain = [ir.If(test, body, chain)]
        yield from chain

    def _pattern(self, node: Any, subject: ir.Expr) -> ir.Expr:
        """A test that holds when the pattern matches, and binds its names."""
        if isinstance(node, cst.MatchValue | cst.MatchSingleton):
            value = self.expr(node.value)
            return ir.Operation(value.site, Op.EQUAL, [subject, value])
        if isinstance(node, cst.MatchOr):
            return self.combine(Op.OR, [self._pattern(each.pattern, subject) for each in node.patterns])
        if isinstance(node, cst.MatchAs | cst.MatchStar):
            tests = [self._pattern(node.pattern, subject)] if isinstance(node, cst.MatchAs) and node.pattern else []
            return self.combine(Op.AND, [*tests, self._capture(node.name, subject)])
        site = self.cursor.since(self.cursor.end)
        kind = self.expr(node.cls) if hasattr(node, "cls") else ir.Operation(site, Op.UNKNOWN, [])
        tests = [ir.Operation(site, Op.INSTANCE, [subject, kind]) if hasattr(node, "cls") else kind]
        for each in getattr(node, "elements", ()):
            tests.append(self._pattern(each.pattern, ir.Index(site, subject, self.expr(each.key))))
        for index, each in enumerate(getattr(node, "patterns", ())):
            part = subject if isinstance(node, cst.MatchClass) else ir.Index(site, subject, ir.Literal(site, index))
            tests.append(self._pattern(each if isinstance(each, cst.MatchStar) else each.value, part))
        for each in getattr(node, "kwds", ()):
            tests.append(self._pattern_of_field(each, subject))
        return self.combine(Op.AND, [*tests, self._capture(getattr(node, "rest", None), subject)])

    def _pattern_of_field(self, node: cst.MatchKeywordElement, subject: ir.Expr) -> ir.Expr:
        field = ir.Member(self.cursor.word(node.key.value), subject, node.key.value)
        return self._pattern(node.pattern, field)

    def _capture(self, name: cst.Name | None, subject: ir.Expr) -> ir.Expr:
        if name is None:
            return ir.Literal(subject.site, True)
        target = self.expr(name)
        return ir.Operation(
            target.site, Op.LAST, [ir.Bind(target.site, target, subject), ir.Literal(target.site, True)]
        )
