import pytest

from agentlint.link.suppressions import inline_suppressions
from agentlint.syntax.source import Source
from tests.engine.fixtures import CLERK, SCOUT, agent, notices, places, report
from tests.support import cli, write

COMMENT = "# agentlint: ignore[read-write-egress] It reads our own notes."


@pytest.mark.parametrize(
    "text",
    [
        agent("scout", above=f"{COMMENT}\n"),
        agent("scout", after=f"  {COMMENT}"),
        b"\xef\xbb\xbf" + agent("scout", above=f"{COMMENT}\n").replace(b"\n", b"\r\n"),
        agent("scout", above=f"color: a: b\n{COMMENT}\n"),
    ],
)
def test_a_comment_suppresses_its_line_or_the_next(tmp_path, text):
    document = report(write(tmp_path, {SCOUT: text, CLERK: agent("clerk")}))
    assert places(document) == [("read-write-egress", CLERK)]
    assert (document["summary"]["suppressed"], document["notices"]) == (1, [])


@pytest.mark.parametrize(
    ("comment", "complaint"),
    [
        (f"{COMMENT}\n", "no `read-write-egress` finding"),
        ("# agentlint: ignore[cycle] Why not.", "no `cycle` finding"),
        ("# agentlint: ignore[read-write-egres] Why not.", "did you mean `read-write-egress`"),
        ("# agentlint: ignore", "suppresses nothing"),
        ("# agentlint: disable=read-write-egress", "suppresses nothing"),
    ],
)
def test_a_comment_that_misses_is_reported(tmp_path, comment, complaint):
    document = report(write(tmp_path, {SCOUT: agent("scout", above=f"{comment}\n")}))
    assert (document["status"], notices(document)) == (1, [("unused-suppression", SCOUT, 4)])
    assert complaint in document["notices"][0]["message"]


def test_a_comment_for_a_rule_that_did_not_run_is_not_unused(tmp_path):
    write(tmp_path, {SCOUT: agent("scout", above=f"{COMMENT}\n")})
    assert report(tmp_path, "--select", "cycle")["notices"] == []


@pytest.mark.parametrize("form", ["text", "json", "sarif", "github"])
def test_every_format_reports_unused_and_reasonless_suppressions(tmp_path, form):
    write(tmp_path, {SCOUT: agent("scout", above="# agentlint: ignore[read-write-egress, cycle]\n")})
    result = cli(tmp_path, "check", "--format", form)
    assert result.exit_code == 0
    assert "unused-suppression" in result.stdout
    assert "reasonless-suppression" in result.stdout


def test_the_config_suppresses_by_rule_and_pattern(tmp_path):
    entry = '[[suppress]]\nrule = "read-write-egress"\npath = "{}"\nreason = "Reviewed."\n'
    settings = entry.format("**/sc*.md") + entry.format("gone/")
    document = report(write(tmp_path, {SCOUT: agent("scout"), CLERK: agent("clerk"), "agentlint.toml": settings}))
    assert places(document) == [("read-write-egress", CLERK)]
    assert notices(document) == [("unused-suppression", "agentlint.toml", 5)]
    assert report(tmp_path, CLERK)["notices"] == []


@pytest.mark.parametrize(
    ("path", "text", "lines"),
    [
        ("a.py", "x = 1  @\n@\ny = '''\n@\n'''\nz = '@'\n", [1, 2]),
        ("a.py", "x = 1  # noqa  @\nbroken = (\n", [1]),
        ("a.yaml", "é: 'é😀'  @\nsystem: |  @\n  text\n  @\n@\nb: '@'\n", [1, 2, 5]),
        ("a.md", "---\n@\nname: a\n---\n@\n", [2]),
        ("a.md", "@\n", []),
        ("a.json", '{"a": "@"}', []),
    ],
)
def test_only_real_comments_count(path, text, lines):
    assert [each.at.line for each in inline_suppressions(Source(path, text.replace("@", COMMENT)))] == lines
