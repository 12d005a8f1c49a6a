import json
import re

import pytest
from markdown_it import MarkdownIt

from tests.review.fixtures import SCOUT, SECRET, SETTINGS, agent, commit, permissions
from tests.support import cli, write

HOSTILE = "x` <img src=x> [a](https://example.com) @someone #1 **b** \x1b[2J\n::error::y | ``"


@pytest.fixture
def root(tmp_path):
    commit(tmp_path, {SCOUT: agent("Read, Edit"), SETTINGS: permissions(allow=["Bash(make)"])})
    return write(tmp_path, {SCOUT: agent("Read, Edit, WebSearch"), SETTINGS: permissions()})


def test_text(root):
    assert cli(root, "diff", "HEAD").stdout.splitlines() == [
        "+ scout: can now take in outside text through `WebSearch`",
        "    --> .claude/agents/scout.md:4:20",
        "",
        "- .claude/settings.json: no longer pre-approves `Bash(make)`",
        "    --> .claude/settings.json:4:7",
        "",
        "Privilege grew since HEAD (changes: 1 wider, 1 narrower).",
    ]


def test_markdown(root):
    assert cli(root, "diff", "HEAD", "--format", "markdown").stdout.splitlines()[2:7] == [
        "Privilege grew since `HEAD` (changes: 1 wider, 1 narrower).",
        "",
        "#### Grew",
        "",
        "- **`scout`**: can now take in outside text through `WebSearch` (`.claude/agents/scout.md:4`)",
    ]


def test_annotations_are_for_growth_only(root):
    assert cli(root, "diff", "HEAD", "--format", "github").stdout == (
        "::warning title=agentlint%3A privilege grew,file=.claude/agents/scout.md,line=4"
        "::scout: can now take in outside text through `WebSearch`\n"
    )


def test_json(root):
    report = json.loads(cli(root, "diff", "HEAD", "--format", "json").stdout)
    assert (report["version"], report["revision"], report["grew"]) == (1, "HEAD", True)
    assert report["changes"][0] == {
        "effect": "grew",
        "kind": "capability",
        "subject": "scout",
        "message": "can now take in outside text through `WebSearch`",
        "location": {"path": SCOUT, "line": 4, "column": 20},
        "agents": [SCOUT],
        "capabilities": ["ingest"],
        "tools": ["WebSearch"],
        "flow": [],
    }


def test_no_change_leaves_standard_output_empty(root):
    result = cli(commit(root), "diff", "HEAD")
    assert (result.exit_code, result.stdout, result.stderr) == (0, "", "No change in privilege since HEAD.\n")


def test_markdown_fits_in_a_comment(tmp_path):
    write(commit(tmp_path), {f".claude/agents/{n}.md": agent("Read", f"{n}{'a' * 999}") for n in range(80)})
    report = cli(tmp_path, "diff", "HEAD", "--format", "markdown").stdout
    assert len(report) < 65_536
    assert re.search(r"\n\d+ more do not fit here", report)


def test_hostile_names_stay_text(tmp_path):
    files = {SCOUT: agent("Read, WebFetch", HOSTILE.replace(":", "")), SETTINGS: permissions(allow=[HOSTILE])}
    write(commit(tmp_path), files)
    for form in ("text", "github"):
        lines = cli(tmp_path, "diff", "HEAD", "--format", form).stdout.splitlines()
        assert all(line.isprintable() and not line.lstrip().startswith("::error") for line in lines)
    html = MarkdownIt().render(cli(tmp_path, "diff", "HEAD", "--format", "markdown").stdout)
    assert "@someone" in html
    outside_code = re.sub(r"<code>.*?</code>", "", html)
    assert set(re.findall(r"<(\w+)", outside_code)) <= {"h3", "h4", "p", "ul", "ol", "li", "strong"}
    assert not re.search(r"@|#1|example\.com", outside_code)


@pytest.mark.parametrize("form", ["text", "markdown", "json", "github"])
def test_no_secret_of_either_side_shows(tmp_path, form):
    commit(tmp_path, {SETTINGS: permissions(deny=[f"Bash(login {SECRET})"])})
    write(tmp_path, {SETTINGS: permissions(allow=[f"Bash(fetch {SECRET})"])})
    report = cli(tmp_path, "diff", "HEAD", "--format", form).stdout
    assert "Bash(login" in report
    assert SECRET[4:] not in report
