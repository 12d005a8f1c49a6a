"""Parsing with tree-sitter, whose grammars lag behind the compiler.

Code that they refuse is respelled or blanked at the same length. The lowering takes its text from the original.
"""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from tree_sitter import Node

from agentlint.code.frontend import Place, blanked
from agentlint.syntax.javascript import one_byte_each, parse_javascript
from agentlint.syntax.limits import MAX_CHAIN
from agentlint.syntax.source import LimitError, ReadError

_MAX_CHARACTERS = 1 << 20
_MAX_NODES = 400_000
_MAX_RETRIES = 100
_MAX_RETRIED_CHARACTERS = 2 << 20
_IN_ANGLES = r"[^<>`$=]++|=>?"
_RESPELLINGS = {
    # A bare `&` in markup, which in code is arithmetic as `|` is; and `&&` in the text before a closing tag.
    r"""(?<!&)&(?!&)|&&(?=[^<>{}"'`]{0,300}+</)""": "|",
    # A module as a type.
    r"typeof import\([^()\n]{1,200}\)|import\([^()\n]{1,200}\)(?=\.[A-Z]|\.\w+\[\])": "_",
    # A name that is a keyword only in other places.
    r"\b(?:abstract|accessor|declare|infer|keyof|namespace|override|readonly|satisfies|unique|using)"
    r"(?= ?[=.,;)]|[?!]?:)": "_",
    r"\bin(?:stanceof)?(?=\??:)": "_",
    # What would be a broken escape, in a tagged template.
    r"(?<=\\)(?:u(?![\da-fA-F]{4}|\{)|x(?![\da-fA-F]{2}))": "_",
    # The type arguments of a tagged template.
    rf"(?<=[\w)])<(?:{_IN_ANGLES}|<(?:{_IN_ANGLES}|<(?:{_IN_ANGLES})*+>)*+>)++>(?=`)": " ",
    # Newer modifiers, and import attributes.
    r"(?<=export )type(?= \*)|(?<=import )(?:defer(?= \*)|source(?= \w+ from))|(?<=static )accessor(?= [\w#])": " ",
    r"(?<=abstract )override(?= \w)|(?<=for \()(?:await )?using(?= \w+ of )": " ",
    r"""(?<=["'] )(?:with|assert) \{[^{}\n]{1,80}\}""": " ",
}
"""What the compiler accepts and the grammars do not, each with the character that stands in for it."""
_TYPES = frozenset(
    {
        "ambient_declaration",
        "function_signature",
        "interface_declaration",
        "type_alias_declaration",
        "type_annotation",
        "type_arguments",
        "type_parameters",
    }
)
_BODIES = frozenset({"program", "statement_block", "class_body", "switch_case", "switch_default"})
_TOP_LEVEL = re.compile(r"(?m)^[\w@]")

Stretch = tuple[int, int]


def parse(code: str, dialect: str, place: Place) -> tuple[Node, list[Stretch]]:
    """The syntax tree, whose byte offsets are offsets into `code`, and what was left out of it. Raises `ReadError`."""
    if len(code) > _MAX_CHARACTERS:
        raise LimitError(place(0, 0).span, f"it has more than {_MAX_CHARACTERS >> 20} MB of code")
    if sum(map(code.count, "([{")) > sum(map(code.count, ")]}")) + MAX_CHAIN:  # Recovering would take much memory.
        raise LimitError(place(0, 0).span, "its code is nested too deeply")
    plain = one_byte_each(code)
    root = _tree(plain, dialect, place)
    grammar = "TSX" if dialect == "JavaScript" else dialect  # It takes more markup, and Flow's types.
    if root.has_error and (respelled := _respelled(plain)) != plain:
        root = _tree(plain := respelled, dialect, place)
    if root.has_error and grammar != dialect:
        root = _tree(plain, grammar, place)
    if not (error := _first_error(root)):
        return root, []
    if conflict := re.search(r"(?m)^<{7} ", code):
        raise ReadError(place(*conflict.span()).span, "it holds an unresolved merge conflict")
    if _is_broken(root, plain):
        start = max(min(error.start_byte, len(code.rstrip()) - 1), 0)
        detail = f": `{error.type}` is missing" if error.is_missing else ""
        raise ReadError(place(start, start + 1).span, f"it does not parse as {dialect}{detail}")
    return _without_errors(root, plain, grammar)


def _tree(code: str, grammar: str, place: Place) -> Node:
    root = parse_javascript(code.encode(), grammar)
    if root.descendant_count > _MAX_NODES:
        raise LimitError(place(0, 0).span, f"its syntax tree has more than {_MAX_NODES:,} nodes")
    return root


def _respelled(code: str) -> str:
    stand_ins = list(_RESPELLINGS.values())
    either = "|".join(f"({pattern})" for pattern in _RESPELLINGS)
    return re.sub(either, lambda found: stand_ins[(found.lastindex or 1) - 1] * len(found[0]), code)


def _first_error(root: Node) -> Node | None:
    """Errors inside types do not count: the grammar lags behind the compiler there, and types do not run."""
    pending = [root]
    while pending:
        node = pending.pop()
        if node.is_error and node.start_byte == root.start_byte and node.end_byte == root.end_byte:
            # When the parser gives up, the statements that it had finished come first.
            loose = (each for each in node.children if each.has_error or not _is_statement(each))
            return next(loose, node)
        if node.is_error or node.is_missing:
            return node
        pending += [each for each in reversed(node.children) if each.has_error and each.type not in _TYPES]
    return None


def _is_statement(node: Node) -> bool:
    return node.type.endswith(("_statement", "_declaration", "comment", "hash_bang_line"))


def _is_broken(root: Node, code: str) -> bool:
    """Whether no version of the language could accept it: a bracket has no partner, or an `=` no value."""
    tokens, pending = [], [root]
    while pending:
        node = pending.pop()
        pending += reversed(node.children)
        tokens += [] if node.child_count or node.is_missing or node.type == "comment" else [node.type]
    counts = Counter(token.removeprefix("$") for token in tokens)
    return any(counts[a] != counts[b] and code.count(a) != code.count(b) for a, b in ("()", "[]", "{}")) or any(
        token == "=" and after in ";)]}" for token, after in pairwise([*tokens, ";"])
    )


def _without_errors(root: Node, code: str, grammar: str) -> tuple[Node, list[Stretch]]:
    """Blank the smallest statement that takes each error with it."""
    skipped: list[Stretch] = []
    retries = min(_MAX_RETRIES, _MAX_RETRIED_CHARACTERS // len(code))
    while error := _first_error(root):
        for start, end in _around(error, code):
            retries -= 1
            if retries < 0 and end < len(code):
                continue
            tried = parse_javascript((rest := blanked(code, start, end)).encode(), grammar)
            later = _first_error(tried)
            if rest != code and (later is None or (later.start_byte >= end and retries >= 0)):
                skipped.append((start, end))
                root, code = tried, rest
                break
        else:
            return parse_javascript(b"", grammar), [(0, len(code))]
    return root, skipped


def _around(error: Node, code: str) -> Iterator[Stretch]:
    """Ever larger stretches that hold an error. The last go by the layout, since the tree may be wrong there."""
    node = error
    while parent := node.parent:
        if parent.type in _BODIES:
            yield node.start_byte, node.end_byte
        node = parent
    start = max((each.start() for each in _TOP_LEVEL.finditer(code, 0, error.start_byte + 1)), default=0)
    if following := _TOP_LEVEL.search(code, error.start_byte + 1):
        yield start, following.start()
    yield start, len(code)
