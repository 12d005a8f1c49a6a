"""JSON. The standard library decides what is valid; a second pass over the tokens adds positions."""

import json
import re
from collections.abc import Iterator

from agentlint.syntax.limits import MAX_DEPTH, MAX_VALUES
from agentlint.syntax.node import Node
from agentlint.syntax.source import LimitError, Source

_STRING = r'"(?:[^"\\]++|\\.)*+"?'
_TOKEN = re.compile(rf'{_STRING}|[\[\]{{}}]|[^\s,:\[\]{{}}"]+', re.DOTALL)
_COMMENT = re.compile(rf"{_STRING}|(//[^\n]*|/\*.*?(?:\*/|\Z))", re.DOTALL)
_TRAILING_COMMA = re.compile(rf"{_STRING}|(,)(?=\s*+[\]}}])", re.DOTALL)


def parse_json(source: Source, *, comments: bool = False, trailing_commas: bool = True) -> Node:
    """Strict JSON, or with `comments` the editors' dialect: comments and, by default, trailing commas."""
    text = source.text
    if comments:
        text = _COMMENT.sub(_blank, text)
        text = _TRAILING_COMMA.sub(_blank, text) if trailing_commas else text
    tokens = _tokens(source, text)
    try:
        json.loads(text, parse_int=float)
    except json.JSONDecodeError as error:
        raise source.error(error.pos, f"invalid JSON: {_explain(text, error)}") from None
    return _build(source, tokens)


def comment_starts(text: str) -> Iterator[int]:
    return (match.start() for match in _COMMENT.finditer(text) if match[1])


def _blank(match: re.Match[str]) -> str:
    return " " * len(match[1]) if match[1] else match[0]


def _explain(text: str, error: json.JSONDecodeError) -> str:
    before, after = text[: error.pos].rstrip(), text[error.pos :]
    if not after.strip():
        return "the file ends too early" if before else "the file is empty"
    if after.startswith(("//", "/*")):
        return "comments are not allowed"
    if "trailing comma" in error.msg or (before.endswith(",") and after[0] in "]}"):
        return "a trailing comma is not allowed"
    return error.msg[0].lower() + error.msg[1:].removesuffix(" at").removesuffix(" starting")


def _tokens(source: Source, text: str) -> list[re.Match[str]]:
    tokens: list[re.Match[str]] = []
    depth = 0
    for token in _TOKEN.finditer(text):
        depth += (token[0] in ("[", "{")) - (token[0] in ("]", "}"))
        if depth > MAX_DEPTH:
            raise LimitError(source.span(*token.span()), f"nested more than {MAX_DEPTH} levels deep")
        if len(tokens) > MAX_VALUES:
            raise LimitError(source.span(*token.span()), f"holds more than {MAX_VALUES:,} values")
        tokens.append(token)
    return tokens


def _build(source: Source, tokens: list[re.Match[str]]) -> Node:
    stack: list[tuple[int, list[Node]]] = [(0, [])]
    for token in tokens:
        word = token[0]
        if word in ("[", "{"):
            stack.append((token.start(), []))
            continue
        if word in ("]", "}"):
            start, children = stack.pop()
            node = Node(children, source, start, token.end())
            if word == "}":
                node.keys = {key.value: key for key in children[::2]}
                node.value = {key.value: value for key, value in zip(children[::2], children[1::2], strict=True)}
        elif word[0] == '"' and "\\" not in word:
            node = Node(word[1:-1], source, *token.span())
        elif word in ("NaN", "Infinity", "-Infinity"):
            raise source.error(token.start(), f"invalid JSON: {word} is not a JSON value")
        else:
            node = Node(json.loads(word, parse_int=float if len(word) > 30 else None), source, *token.span())
        stack[-1][1].append(node)
    return stack[0][1][0]
