"""The exits, printed objects and inputs of a hook's JavaScript or TypeScript."""

import re
from collections import defaultdict
from itertools import accumulate
from typing import TYPE_CHECKING

from agentlint.code.hooks.structure import MAX_CALLERS, Behaviour, Test, is_refusal, objects_in
from agentlint.model.hooks import Exit
from agentlint.syntax.javascript import dialect_of, parse_javascript
from agentlint.syntax.limits import MAX_DEPTH
from agentlint.syntax.node import Node

if TYPE_CHECKING:
    from tree_sitter import Node as Tree

_PREPARES = r"\b(argv|existsSync|typeof|isTTY|err|error)\b|^\(!\s*[\w.?]+\)$|=== (null|undefined)\)$"

_Context = tuple[tuple[Test, ...], str]
"""The conditions around a node, innermost first, and the named function that it is in."""


def read_javascript(code: Node) -> Behaviour:
    data = code.text.encode(errors="replace")
    offsets = range(len(data) + 1) if code.text.isascii() else [0, *accumulate(b & 0xC0 != 0x80 for b in data)]

    def placed(tree: "Tree") -> Node:
        return code.word(offsets[tree.start_byte], offsets[tree.end_byte])

    found = Behaviour(reads_stdin=bool(re.search(r"(?i)stdin|readFile(Sync)?\(\s*0", code.text)))
    statuses: list[tuple[Tree, _Context]] = []
    callers: defaultdict[str, list[tuple[Test, ...]]] = defaultdict(list)
    pending: list[tuple[Tree, _Context, bool]] = [
        (parse_javascript(data, dialect_of(code.source.path)), ((), ""), False)
    ]
    while pending:
        tree, context, in_object = pending.pop()
        first = _text(tree.children[0]) if tree.child_count else ""
        arguments = tree.children[-1].named_children if tree.type == "call_expression" else []
        if tree.type == "call_expression":
            callers[first].append(context[0])
            statuses += [(arguments[0], context)] if arguments and first in ("process.exit", "Deno.exit") else []
            if arguments and arguments[0].type == "string" and first in ("console.log", "process.stdout.write"):
                found.decisions += objects_in(placed(arguments[0]))
        elif tree.type == "assignment_expression" and first == "process.exitCode":
            statuses.append((tree.children[-1], context))
        elif tree.type == "member_expression" and first == "process.env":
            found.variables.append(placed(tree.children[-1]))
        elif tree.type == "subscript_expression" and _text(tree) == "process.argv[2]":
            found.arguments.append(placed(tree))
        elif tree.type == "object" and not in_object:
            found.decisions += objects_in(placed(tree))
        inside = _entered(tree, context, first, arguments)
        pending += ((child, inside, in_object or tree.type == "object") for child in reversed(tree.named_children))
    for status, (tests, function) in statuses:
        chains = [tests + each for each in callers[function][:MAX_CALLERS]] or [tests]
        found.exits.append(Exit(_text(status), placed(status).head, any(map(is_refusal, chains))))
    return found


def _entered(tree: "Tree", context: _Context, callee: str, arguments: "list[Tree]") -> _Context:
    tests, function = context
    if tree.type == "function_declaration" and (name := tree.child_by_field_name("name")):
        return (), _text(name)
    on_error = callee.endswith(".on") and arguments and re.search("error|uncaught|unhandled", _text(arguments[0]))
    if tree.type == "catch_clause" or on_error or (arguments and _is_catch(tree)):
        test = Test.SETUP
    elif tree.type in ("if_statement", "switch_statement"):
        condition = _text(tree.named_children[0])
        if "require.main" in condition or "import.meta" in condition:
            return context
        test = Test.SETUP if re.search(_PREPARES, condition) else Test.COMPARISON
    else:
        return context
    return (test, *tests[:MAX_DEPTH]), function


def _is_catch(call: "Tree") -> bool:
    method = call.children[0].child_by_field_name("property")
    return method is not None and method.text == b"catch"


def _text(tree: "Tree") -> str:
    """Short nodes only: names, numbers and conditions."""
    return (tree.text or b"").decode(errors="replace") if tree.end_byte - tree.start_byte <= 300 else ""
