"""Suppressions written as comments, in YAML, frontmatter, TOML, JSONC, Starlark, Python and JavaScript."""

import io
import re
import tokenize
from bisect import bisect_right
from collections.abc import Iterator
from contextlib import suppress

import yaml

from agentlint.config.settings import Suppression
from agentlint.syntax import javascript, json, toml
from agentlint.syntax.frontmatter import parse_markdown
from agentlint.syntax.limits import MAX_DEPTH
from agentlint.syntax.source import Source

_DIRECTIVE = r"(?:#|//|/\*)[ \t]*agentlint:[ \t]*(?:ignore[ \t]*\[([^]\n]{0,500})\])?(.*)"


def inline_suppressions(source: Source) -> Iterator[Suppression]:
    """One a rule named. A directive that names none, or is misspelled, has an empty `rule`."""
    if "agentlint:" not in source.text:
        return
    for start in _comments(source):
        if match := re.compile(_DIRECTIVE).match(source.text, start):
            for rule in (match[1] or "").split(","):
                reason = match[2].partition("*/")[0].strip(" \t:-\N{EM DASH}")
                yield Suppression(rule.strip(), source.path, reason, source.span(*match.span()), inline=True)


def _comments(source: Source) -> list[int]:
    """Where the directives start that are comments, as opposed to text in a string or a prompt."""
    starts = [match.start() for match in re.finditer(_DIRECTIVE, source.text)]
    if source.path.endswith((".toml", ".json", ".jsonc", ".code-workspace")):
        syntax = toml if source.path.endswith(".toml") else json
        return sorted(set(starts).intersection(syntax.comment_starts(source.text)))
    if source.path.endswith(javascript.SUFFIXES):
        return javascript.comments_among(starts, source.text, javascript.dialect_of(source.path))
    starts = [start for start in starts if source.text[start] == "#"]
    if source.path.endswith((".py", ".rules")):
        columns = _python_comments(source.text)
        places = ((start, source.span(start, start)) for start in starts)
        return [start for start, at in places if at.line in columns and at.column > columns[at.line]]
    if source.path.endswith((".yaml", ".yml")):
        end = len(source.text)
    elif source.path.endswith(".md"):
        end = max(parse_markdown(source).body.start - len("---"), 0)
    else:
        return []
    edges = _scalar_edges(source.text[:end])
    return [start for start in starts if start < end and bisect_right(edges, start) % 2 == 0]


def _python_comments(text: str) -> dict[int, int]:
    """The column at which each line's comment starts, as far as the file can be read."""
    columns = {}
    with suppress(tokenize.TokenError, SyntaxError, ValueError):
        for token in tokenize.generate_tokens(io.StringIO(text).readline):
            if token.type == tokenize.COMMENT:
                columns[token.start[0]] = token.start[1]
    return columns


def _scalar_edges(text: str) -> list[int]:
    """The start and end of each scalar in turn, as far as the text can be read."""
    edges: list[int] = []
    depth = 0
    with suppress(yaml.YAMLError):
        for event in yaml.parse(text, yaml.CSafeLoader):
            depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
            if depth > MAX_DEPTH:
                break
            if isinstance(event, yaml.ScalarEvent) and event.start_mark and event.end_mark:
                start, end = event.start_mark.index, event.end_mark.index
                # The header line of a block scalar may carry a comment.
                edges += (max(start, text.find("\n", start, end)) if event.style in ("|", ">") else start, end)
    return edges
