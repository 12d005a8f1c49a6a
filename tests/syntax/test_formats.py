import json

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from agentlint.syntax.frontmatter import parse_markdown
from agentlint.syntax.json import parse_json
from agentlint.syntax.patterns import admits_prose
from agentlint.syntax.source import LimitError, ReadError, Source
from agentlint.syntax.yaml import parse_yaml

SEEDED = settings(max_examples=150, derandomize=True, deadline=None, database=None)
WORDS = st.text("abc 契é😀:#'\"\\-", max_size=8)
DATA = st.recursive(
    st.none() | st.booleans() | st.integers(-999, 999) | WORDS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(WORDS, inner, max_size=3),
    max_leaves=10,
)
NOISE = st.lists(st.sampled_from([*"{}[]:,\"'\\&*!|>#-?\n\t a1\0\x85契", "---", "<<", "tools"]), max_size=25).map(
    "".join
)


def written(node):
    return node.source.text[node.start : node.end]


def descendants(node):
    yield node
    for child in [*node, *node.mapping.values()]:
        yield from descendants(child)


def frontmatter(block):
    return parse_markdown(Source("a.md", f"---\n{block}\n---\nBody"))


@SEEDED
@given(DATA, st.sampled_from([None, 2]), st.booleans())
def test_each_json_node_covers_its_own_text(data, indent, ascii_only):
    root = parse_json(Source("a.json", json.dumps(data, indent=indent, ensure_ascii=ascii_only)))
    assert root.plain() == data
    assert all(json.loads(written(node)) == node.plain() for node in descendants(root))


@SEEDED
@given(DATA, st.booleans())
def test_each_yaml_scalar_covers_its_own_text(data, flow):
    root = parse_yaml(Source("a.yaml", yaml.safe_dump([data], default_flow_style=flow, allow_unicode=True)))
    assert root.plain() == [data]
    assert all(yaml.safe_load(written(node)) == node.value for node in descendants(root) if node.text)


@SEEDED
@given(NOISE, st.sampled_from([parse_yaml, parse_json, lambda source: parse_json(source, comments=True)]))
def test_any_text_gives_a_value_or_a_located_error(text, parse):
    source = Source("a", text)
    try:
        at = parse(source).at
    except ReadError as error:
        at = error.at
    assert 1 <= at.line <= at.end_line <= len(source.lines)


@SEEDED
@given(NOISE)
def test_any_frontmatter_gives_fields_or_a_located_error(block):
    markdown = frontmatter(f"name: a\ndescription: {block}")
    at = markdown.error.at if markdown.error else markdown.fields["description"].at
    assert 2 <= at.line <= at.end_line <= len(markdown.body.source.lines)


@pytest.mark.parametrize(
    ("block", "value"),
    [
        ("key: Use when: it's late", "Use when: it's late"),
        ("key: [file] [--dry-run]", "[file] [--dry-run]"),
        ("key: *", "*"),
        ("key: `x` first", "`x` first"),
        ("key:\n\t- a\n\t- b", ["a", "b"]),
        ("other: a: b\nkey: [a, b]", ["a", "b"]),
        ("key: 1\nkey: 2", 2),
    ],
)
def test_frontmatter_is_repaired(block, value):
    assert frontmatter(block).fields["key"].plain() == value


@pytest.mark.parametrize(
    "block",
    ['key: "a" b', "key: 'it's'", 'key: "open', "key: Examples:", "key: a\n<example>\nb: c", "a: |\n  x\nb: c: d"],
)
def test_frontmatter_beyond_repair_has_no_fields(block):
    markdown = frontmatter(block)
    assert markdown.error
    assert markdown.fields.plain() == {}


def test_positions_survive_the_repair():
    fields = frontmatter("description: 契約: it's\ntools:\n\t- Read\n\t- Write").fields
    assert [written(node) for node in (fields["description"], *fields["tools"])] == ["契約: it's", "Read", "Write"]
    assert fields["tools"].value[1].at == ("a.md", 5, 4, 5, 9)


def test_yaml_merge_keys_fill_in_what_is_not_written():
    root = parse_yaml(Source("a", "base: &b {x: 1, y: 2}\nmore: {y: 3, <<: *b}"))
    assert root["more"].plain() == {"x": 1, "y": 3}


@pytest.mark.parametrize(
    ("text", "cause"),
    [('{"a": 1,}', "trailing comma"), ('{// x\n"a": 1}', "comments"), ("", "empty"), ('{"a": NaN}', "NaN")],
)
def test_json_errors_name_the_cause(text, cause):
    with pytest.raises(ReadError, match=cause):
        parse_json(Source("a", text))


def test_comments_inside_strings_are_text():
    assert parse_json(Source("a", '{"url": "https://x/*", /* c */ "b": [1,],}'), comments=True).plain() == {
        "url": "https://x/*",
        "b": [1],
    }


ALIAS_BOMB = "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n}, ' * 9}]\n" for n in range(12))
ALIAS_TOWER = "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}]\n" for n in range(300))


@pytest.mark.parametrize(
    ("parse", "text"),
    [(parse_yaml, ALIAS_BOMB), (parse_yaml, ALIAS_TOWER), (parse_yaml, "[" * 100_000), (parse_json, "[" * 100_000)],
    ids=["alias bomb", "alias tower", "deep YAML", "deep JSON"],
)
def test_limits(parse, text):
    with pytest.raises(LimitError):
        parse(Source("a", text))


def test_undecodable_bytes_are_located():
    with pytest.raises(ReadError, match="not UTF-8") as caught:
        Source.decode("a", b"\xef\xbb\xbfone\r\ncaf\xe9")
    assert caught.value.at[1:3] == (2, 4)


@pytest.mark.parametrize(
    "pattern", ["^[a-z-]+$", r"^\d{4} \d\d$", "^(in review|done)$", r"^\S+$", r"^a$|^b$", r"^\w+\s*$"]
)
def test_patterns_that_admit_no_sentence(pattern):
    assert not admits_prose(pattern)


@pytest.mark.parametrize(
    "pattern", ["^[a-z ]+$", "^https://", "[a-z]+$", "^a|b$", "^.{1,80}$", r"^(\w+\s?)+$", "^[^<]*$", "("]
)
def test_patterns_that_admit_a_sentence(pattern):
    assert admits_prose(pattern)


@pytest.mark.parametrize(
    ("block", "line"),
    [
        ("description: >\n  Folded\n\n  text.\nargument-hint: [a] [b]", 6),
        ("tools: [\n  Read,\n  Grep]\ndescription: Use when: asked", 5),
        ("description: Use when: asked\n  or told", 2),
        ("description: Use when: asked\nname: 'a' b", 3),
    ],
)
def test_the_error_is_on_the_line_that_the_author_must_change(block, line):
    assert frontmatter(block).error.at.line == line


@pytest.mark.parametrize(
    ("text", "line", "column"),
    [
        ("name:\xa0 scout\nmodel: m\n", 1, 6),
        ("name: scout\nmodel:\xa0m\nsystem: s\n", 2, 7),
        ("name: scout\nmodel: m\ntools:\n\xa0\xa0- read\nsystem: s\n", 4, 1),
    ],
)
def test_a_no_break_space_is_named_as_the_cause(text, line, column):
    with pytest.raises(ReadError, match="no-break space") as caught:
        parse_yaml(Source("a.yaml", text))
    assert caught.value.at[1:3] == (line, column)


def test_a_no_break_space_in_prose_is_not_blamed():
    with pytest.raises(ReadError, match="not quoted"):
        parse_yaml(Source("a.yaml", "name: the\xa0scout\nsystem: do this: now\n"))


def test_frontmatter_with_bare_cr_line_ends_names_the_cause():
    markdown = parse_markdown(Source("a.md", "---\rtools: [read]\r---\rGo.\r"), fence_ends_anywhere=False)
    assert "bare CR" in markdown.error.reason
