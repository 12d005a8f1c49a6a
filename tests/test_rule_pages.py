"""The examples on each rule's page are true."""

import os
import re
from inspect import getfile
from pathlib import Path

import pytest

from agentlint.engine.packs import load_rules
from tests.support import check

RULES = [rule for rule in load_rules().values() if rule.check.__module__.startswith("agentlint_rules.")]
INDEX = Path(__file__).parents[1] / "docs" / "rules.md"
FAMILIES = {
    "flow": "Privilege and flow",
    "structure": "Structure",
    "harness": "Harness code",
    "permissions": "Permissions",
    "supply_chain": "Supply chain",
    "content": "Secrets and injected text",
}
FILE = re.compile(r'^(`{3,})\w* title="([^"]+)"\n(.*?)^\1$', re.MULTILINE | re.DOTALL)


def files(section):
    return {name: text.encode() for _, name, text in FILE.findall(section)}


@pytest.mark.parametrize("rule", RULES, ids=lambda rule: rule.id)
def test_before_fires_the_rule_and_after_does_not(rule, tmp_path):
    assert rule.page.startswith(f"# {rule.id}\n")
    _, before, after = re.split(r"^## (?:Before|After)$", rule.page, flags=re.MULTILINE)
    assert files(after)

    assert rule.id in {finding.rule for finding in check(tmp_path, files(before))}
    remaining = {finding.rule for finding in check(tmp_path, files(after))}
    assert not remaining & {rule.id, "parse-error", "invalid-config"}


def index():
    lines = [
        "# Rules",
        "",
        "`agentlint explain RULE` prints a rule's page. The level is the highest it usually reports.",
    ]
    pages = {rule: Path(getfile(rule.check)).with_suffix(".md") for rule in RULES}
    for family in sorted({page.parent.name for page in pages.values()}, key=list(FAMILIES).index):
        lines += ["", f"## {FAMILIES[family]}", "", "| Rule | Level | Reports | OWASP | CWE |", "|---|---|---|---|---|"]
        for rule, page in pages.items():
            if page.parent.name == family:
                link = f"[{rule.id}](../rules/{family}/{page.name})"
                cells = (link, str(rule.level), rule.summary, ", ".join(rule.owasp), ", ".join(map(str, rule.cwe)))
                lines.append(f"| {' | '.join(cells)} |")
    return "\n".join(lines) + "\n"


def test_the_index_lists_every_rule():
    if os.environ.get("UPDATE_DOCS"):
        INDEX.write_text(index(), "utf-8")
    assert INDEX.read_text("utf-8") == index(), "run this test with UPDATE_DOCS=1"
