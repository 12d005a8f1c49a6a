"""The values that an `actions/github-script` step can give an output, where a plain `if` chain picks them by event.

This only rules values out. Anything but such a chain of constants leaves the output unknown.
"""

import re
from functools import lru_cache
from typing import TYPE_CHECKING

from agentlint.platforms.github_actions.expressions import Call, Expression, Literal, Reference
from agentlint.platforms.github_actions.workflows import JobStep
from agentlint.syntax.javascript import parse_javascript

if TYPE_CHECKING:
    from tree_sitter import Node as Tree

_MAX_SCRIPT = 10_000
_MAX_DEPTH = 30
_OPERATORS = {"===": "==", "==": "==", "!==": "!=", "!=": "!=", "&&": "&&", "||": "||"}
_CONTEXT = {
    "context.eventName": ("github", "event_name"),
    "context.payload.action": ("github", "event", "action"),
}


@lru_cache(maxsize=64)
def routed(step: JobStep, output: str) -> Expression | None:
    if step.action != "actions/github-script" or len(step.code) > _MAX_SCRIPT:
        return None
    setter = re.compile(rf"""core\.setOutput\(\s*['"`]{re.escape(output)}['"`]""", re.IGNORECASE)
    statements = parse_javascript(step.code.encode(errors="replace")).named_children
    return _Chain(step, setter).block(statements, 0) if setter.search(step.code) else None


def _text(tree: "Tree") -> str:
    return (tree.text or b"").decode(errors="replace")


class _Chain:
    def __init__(self, step: JobStep, setter: re.Pattern[str]) -> None:
        self.step = step
        self.setter = setter
        self.unknown = Expression(step.node)
        self.names = {f"process.env.{name}": value for name, value in step.env.items()}
        self.names |= {name: Reference(step.node, path) for name, path in _CONTEXT.items()}

    def block(self, statements: "list[Tree]", depth: int) -> Expression:
        """The value that the statements set; empty when they set none."""
        values = []
        for statement in statements:
            if self.setter.search(_text(statement)) and statement.type != "comment":
                values.append(self.statement(statement, depth + 1) if depth < _MAX_DEPTH else self.unknown)
            elif _text(statement).startswith("const "):
                for parts in (each.named_children for each in statement.named_children):
                    if len(parts) == 2:
                        self.names[_text(parts[0])] = self.value(parts[1], depth)
            elif "return" in _text(statement):
                values.append(Literal(self.step.node, ""))
        return self.call("either", *values) if values else Literal(self.step.node, "")

    def statement(self, tree: "Tree", depth: int) -> Expression:
        parts = [each for each in tree.named_children if each.type != "comment"]
        if tree.type in ("statement_block", "else_clause"):
            return self.block(parts, depth)
        if tree.type == "if_statement":
            test, then = self.value(parts[0], depth), self.block(parts[1:2], depth)
            # Wrapped, so that a branch that sets nothing does not fall through to the other.
            chosen = self.call("&&", test, self.call("||", then, Literal(self.step.node, " ")))
            return self.call("||", chosen, self.block(parts[2:], depth))
        arguments = parts[0].child_by_field_name("arguments") if parts and self.setter.match(_text(tree)) else None
        given = arguments.named_children[1:] if arguments else []
        return self.value(given[0], depth) if given and given[0].type == "string" else self.unknown

    def value(self, tree: "Tree", depth: int) -> Expression:
        parts = tree.named_children
        if depth > _MAX_DEPTH:
            return self.unknown
        if tree.type == "string":
            return Literal(self.step.node, _text(tree)[1:-1])
        if tree.type == "parenthesized_expression" and parts:
            return self.value(parts[0], depth + 1)
        if tree.type == "binary_expression" and (operator := _OPERATORS.get(_text(tree.children[1]))):
            return self.call(operator, *(self.value(each, depth + 1) for each in parts))
        if tree.type == "call_expression" and _text(parts[0]).endswith("].includes") and parts[-1].named_children:
            sought = self.value(parts[-1].named_children[0], depth + 1)
            items = parts[0].named_children[0].named_children
            return self.call("||", *(self.call("==", self.value(each, depth + 1), sought) for each in items))
        return self.names.get(_text(tree), self.unknown)

    def call(self, name: str, *arguments: Expression) -> Expression:
        return Call(self.step.node, name, arguments)
