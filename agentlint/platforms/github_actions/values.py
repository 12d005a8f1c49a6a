"""What an expression may come to, as far as the files show it."""

from collections.abc import Callable, Iterator

from agentlint.platforms.github_actions.expressions import Call, Expression, Literal, Reference
from agentlint.syntax.limits import MAX_FRONTMATTER_CHARACTERS
from agentlint.syntax.node import Node
from agentlint.syntax.source import LimitError
from agentlint.syntax.yaml import parse_fragment

UNKNOWN = "…"
"""Stands in a text for a part that is only known at run time."""
JOB_TOKEN = ("github.token", "secrets.github_token")
_PASS_TEXT = ("text", "either", "format", "join", "tojson", "fromjson", "case", ".")


def operands(call: Call) -> tuple[Expression, ...]:
    """The arguments whose text can be the result, or be in it."""
    if call.name == "&&":
        return call.arguments[-1:]
    if call.name == "||":
        last = next((index for index, each in enumerate(call.arguments) if _is_set(each)), len(call.arguments))
        return call.arguments[: last + 1]
    return call.arguments if call.name in _PASS_TEXT else ()


def _is_set(expression: Expression) -> bool:
    if isinstance(expression, Reference):
        return expression.dotted in JOB_TOKEN
    return isinstance(expression, Literal) and bool(expression.value)


def walk(*roots: Expression | None, into: Callable[[Call], tuple[Expression, ...]] = operands) -> Iterator[Expression]:
    """The expressions and the parts that their text comes from, each once and in written order."""
    pending, seen = [root for root in reversed(roots) if root], set()
    while pending:
        expression = pending.pop()
        if expression not in seen:
            seen.add(expression)
            yield expression
            pending += reversed(into(expression)) if isinstance(expression, Call) else ()


def references(*roots: Expression | None) -> list[Reference]:
    return [each for each in walk(*roots) if isinstance(each, Reference)]


def as_text(value: object) -> str:
    return "" if value is None else str(value).lower() if isinstance(value, bool) else str(value)


def written(expression: Expression) -> Node:
    """Its text, at the place where most of it is written. Of alternatives, the one that says most is taken."""
    return _written(expression, {})


def _written(expression: Expression, known: dict[Expression, Node]) -> Node:
    if expression not in known:
        text, place = UNKNOWN, expression.node
        if isinstance(expression, Literal):
            text = as_text(expression.value)
        elif isinstance(expression, Call) and expression.name in ("text", "either", "format", "&&", "||"):
            parts = [_written(each, known) for each in operands(expression)] or [place]
            place = max(parts, key=lambda part: (len(part.text.replace(UNKNOWN, "")), len(part.text)))
            text = _joined(expression, parts) if expression.name in ("text", "format") else place.text
        known[expression] = Node(text, place.source, place.start, place.end)
    return known[expression]


def _joined(call: Call, parts: list[Node]) -> str:
    pieces = [part.text for part in parts]
    if call.name == "format":
        values = {str(index): piece for index, piece in enumerate(pieces[1:])}
        first, *rest = (each.partition("}") for each in pieces[0].split("{"))
        pieces = ["".join(first)]
        for key, brace, after in rest:
            pieces += (values[key], after) if key in values else ("{", key, brace, after)
    if sum(map(len, pieces)) > MAX_FRONTMATTER_CHARACTERS:
        raise LimitError(call.at, f"a value expands to more than {MAX_FRONTMATTER_CHARACTERS >> 10} KB")
    return "".join(pieces)


def embedded(node: Node) -> Node:
    """JSON that is written inside a string. It is read as YAML, so that a run-time value may stand unquoted.

    Raises `ReadError`.
    """
    places, start = [], node.start
    for line in node.text.split("\n"):
        content = line.strip().partition(UNKNOWN)[0]
        found = node.source.text.find(content, start, node.end)
        start = max(start, found)
        indent = len(line) - len(line.lstrip())
        places += [start] * indent + [min(start + column, node.end) for column in range(len(line) - indent + 1)]
        start += len(content) if found >= 0 else 0
    return parse_fragment(node.source, node.text.replace("\t", " "), lambda at: places[min(at, len(places) - 1)])
