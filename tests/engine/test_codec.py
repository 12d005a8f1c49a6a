"""What is encoded comes back the same, and its words are not in the document."""

import pytest

from agentlint.code import codec, ir
from agentlint.code.python import Python
from agentlint.syntax.node import Node
from agentlint.syntax.source import Source

SOURCES = [Source("a.py", "x = 'plum7tree pie'\n"), Source("b.json", '{"k": "fig9\\nleaf"}')]


@pytest.mark.parametrize("most", [0, 10**9], ids=["indexed", "searched"])
def test_a_string_is_given_by_the_places_of_its_words(monkeypatch, most):
    monkeypatch.setattr(codec, "_MOST_SEARCHED", most)
    value = {"": ["plum7tree pie", "fig9\nleaf", "own words: lum7"], 1: (True, 1, 1.0, None, ..., frozenset({"pie"}))}
    document = codec.encode(value, SOURCES)
    assert repr(codec.decode(document, SOURCES)) == repr(value)
    assert not any(word in document for word in ("lum7", "fig9", "leaf", "pie"))


def test_a_node_keeps_its_source():
    node = codec.decode(codec.encode(Node("plum7tree", SOURCES[0], 5, 14), SOURCES), SOURCES)
    assert (node.text, node.source, node.at.column, bool(node)) == ("plum7tree", SOURCES[0], 6, True)


def test_what_is_shared_is_written_once():
    """The middle of a chained comparison is in both of its tests."""
    source = Source("a.py", "(a < " * 40 + "b" + " < c)" * 40)
    [statement] = codec.decode(codec.encode(Python.lower(source), [source]), [source]).body
    first, second = statement.value.operands
    assert isinstance(first.operands[1], ir.Operation)
    assert first.operands[1] is second.operands[0]


def test_only_plain_data_is_written_or_built():
    with pytest.raises(TypeError):
        codec.encode([print], [])
    with pytest.raises(TypeError):
        codec.decode('[["subprocess:Popen"],[[4]]]', [])
