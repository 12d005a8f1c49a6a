"""Every behaviour that the source names has a row in a rule's table, and every row is well formed."""

import ast
import re
from pathlib import Path
from string import Formatter

import yaml

from agentlint.model.facts import Reason
from agentlint_rules._tables import Table, identity

ROOT = Path(__file__).parents[1]
ROWS = {key: row for file in ROOT.glob("rules/*/*.yaml") for key, row in yaml.safe_load(file.read_bytes()).items()}


def test_every_reason_in_the_source_has_a_row():
    families = "|".join({key.partition(".")[0] for key in ROWS})
    named = {
        node.args[0].value
        for file in ROOT.glob("agentlint/**/*.py")
        for node in ast.walk(ast.parse(file.read_bytes()))
        if isinstance(node, ast.Call) and getattr(node.func, "id", "") == "Reason"
        if isinstance(node.args[0], ast.Constant)
    }
    for file in ROOT.glob("agentlint/knowledge/data/*.yaml"):
        named.update(re.findall(rf"reason: ((?:{families})\.[\w-]+)", file.read_text("utf-8")))
    assert len(named) > 50
    assert named - ROWS.keys() == set()


def test_every_row_has_a_message_and_templates_that_parse():
    for key, row in ROWS.items():
        assert row["message"], key
        assert row.get("level", "note") in ("note", "warning", "error"), key
        assert all(list(Formatter().parse(text)) for text in row.values()), key


def test_rewording_a_row_changes_neither_identity(tmp_path):
    (tmp_path / "rule.yaml").write_text(
        """
        a.outer: {message: "Now {why.message} for {keys}.", was: "Once {why.message}.", fix: "{why.fix}"}
        a.inner: {message: "new {name}", was: "old {name}", fix: "Drop {name}."}
        """
    )
    reason = Reason("a.outer", keys=("x", "y"), why=Reason("a.inner", name="{z}"))
    wording = Table(str(tmp_path / "rule.py")).word(reason)
    assert (wording.message, wording.was, wording.fix) == ("Now new {z} for `x` and `y`.", "Once old {z}.", "Drop {z}.")
    assert list(identity(reason)) == ["a.outer", "x", "y", "a.inner", "{z}"]
