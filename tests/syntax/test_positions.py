"""Places in TOML and Starlark, and regular expressions spelled as globs."""

import pytest

from agentlint.syntax.patterns import globs_of
from agentlint.syntax.source import LimitError, ReadError, Source
from agentlint.syntax.starlark import parse_starlark
from agentlint.syntax.toml import parse_toml

TOML = '''\
# name = "a comment"
title = "x # y"
"dotted.key".when = 1979-05-27 07:32:00.5
[[hook]]
run = 'one'
[other]
list = [ # why
  1.5, [true], {a.b = "q\\"q"},
]
[[hook]]
run = """
two"""
[[hook.step]]
run = ""
[ 'other' . late ]
run = 4'''


def written(node):
    return node.at.line, node.source.text[node.start : node.end]


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        (("title",), (2, "x # y")),
        (("dotted.key", "when"), (3, "1979-05-27 07:32:00.5")),
        (("hook", 0, "run"), (5, "one")),
        (("other", "list", 0), (8, "1.5")),
        (("other", "list", 1, 0), (8, "true")),
        (("other", "list", 2, "a", "b"), (8, 'q\\"q')),
        (("hook", 1), (10, "hook")),
        (("hook", 1, "run"), (12, "two")),
        (("hook", 1, "step", 0, "run"), (14, "")),
        (("other", "late", "run"), (16, "4")),
    ],
)
def test_toml_values_are_placed_where_they_are_written(path, expected):
    assert written(parse_toml(Source("a.toml", TOML)).follow(path)) == expected


def test_starlark_calls_are_read_without_running_them():
    text = 'TOOLS = ["é", "b"]\nrule([TOOLS, "c"], why = "d")\nfor each in TOOLS:\n    rule(each)\nrule(f(1))\n'
    (call,), computed = parse_starlark(Source("a.rules", text))
    assert call.positional[0].plain() == [["é", "b"], "c"]
    assert written(call.positional[0].value[0].value[1]) == (1, '"b"')
    assert written(call.keywords["why"]) == (2, '"d"')
    assert [span.line for span in computed] == [3, 5]


def test_broken_starlark_is_placed():
    with pytest.raises(ReadError, match=r"a\.rules:2:.*invalid Starlark"):
        parse_starlark(Source("a.rules", "rule()\nrule(a = )\n"))


def test_a_starlark_name_that_holds_itself_meets_the_limit():
    with pytest.raises(LimitError):
        parse_starlark(Source("a.rules", "a = [a, a]\nrule(a)\n"))


@pytest.mark.parametrize(
    ("pattern", "globs"),
    [
        (".*", ("*",)),
        ("^git (status|log)$", ("git status", "git log")),
        (r"^python3?\b", ("python *", "python3 *")),
        (r"^node(\s|$)", ("node *", "node")),
        ("npm test", ("*npm test*",)),
        (r"^ls \*$", (r"ls \*",)),
        ("^(?!rm).*", ("*",)),
        ("(", None),
        ("(a|bc)" * 20, None),
    ],
)
def test_a_regular_expression_is_spelled_as_globs(pattern, globs):
    assert globs_of(pattern) == globs
