"""The quick look at a document's shape passes nothing that jsonschema would reject."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from jsonschema import Draft7Validator

from agentlint.knowledge import load
from agentlint.platforms.shapes import plainly_fits
from agentlint.syntax.json import parse_json
from agentlint.syntax.source import Source

ANYTHING = [None, True, 0, 1.5, "", "text", [], [1], ["text"], {}, {"name": 1}]


def documents(shape):
    """Values that come close to the shape."""
    parts = {key: documents(each) for key, each in shape.get("properties", {}).items()}
    parts |= {"other": documents(shape["additionalProperties"])} if "additionalProperties" in shape else {}
    parts = dict.fromkeys(shape.get("required", ()), st.just("text")) | parts
    required = {key: parts.pop(key) for key in shape.get("required", ())}
    close = [st.fixed_dictionaries(required, optional=parts)] if required or parts else []
    close += [st.lists(documents(shape["items"]), max_size=2)] if "items" in shape else []
    return st.one_of(*close, st.just("text"), st.sampled_from([*shape.get("enum", ()), *ANYTHING]))


@pytest.mark.parametrize("name", ["agent", "environment", "managed_agent", "marketplace", "plugin", "skill"])
@settings(deadline=None, max_examples=200, derandomize=True)
@given(data=st.data())
def test_what_plainly_fits_is_valid(name, data):
    document = data.draw(documents(shape := load(f"shapes/{name}")))
    if plainly_fits(parse_json(Source("a.json", json.dumps(document))), shape):
        assert Draft7Validator(shape).is_valid(document)


def test_an_ordinary_manifest_plainly_fits():
    manifest = {"name": "notes", "author": {"name": "A"}, "keywords": ["notes"], "hooks": "./hooks.json"}
    assert plainly_fits(parse_json(Source("plugin.json", json.dumps(manifest))), load("shapes/plugin"))
