import json
from hashlib import sha256

import pytest

from agentlint.api import Annotation, Confidence, Level, Span
from agentlint.reports import sarif
from agentlint.reports.inert import width
from tests.engine.fixtures import CLERK, SCOUT, agent, finding, install, report
from tests.support import cli, write

FORMATS = ["text", "json", "sarif", "github"]
NAME = Span(SCOUT, 2, 7, 2, 12)
TOOL = Span(SCOUT, 4, 21, 4, 29)
OTHER = Span(CLERK, 4, 8, 4, 12)
FULL = finding(
    TOOL,
    level=Level.WARNING,
    message="`scout` can send what `clerk` reads to any address, so a page that it fetches can ask for the ledger "
    "and receive it.",
    label="sends",
    related=(Annotation(NAME, "this agent"), Annotation(OTHER, "reads")),
    flow=(Annotation(OTHER, "`clerk` reads"), Annotation(TOOL, "`scout` sends")),
    confidence=Confidence.LOW,
    assumptions=("The network is open.",),
)


@pytest.fixture
def render(tmp_path, monkeypatch):
    def run(findings, *options, files=None):
        write(tmp_path, {SCOUT: agent("scout"), CLERK: agent("clerk", "Read"), **(files or {})})
        install(monkeypatch, lambda graph: findings)
        result = cli(tmp_path, "check", "--select", "probe", *options)
        assert (result.exit_code, result.stderr) == (1, "")
        return result.stdout

    return run


def test_text(render):
    assert render([FULL]) == (
        """\
warning[probe]: `scout` can send what `clerk` reads to any address, so a page that it fetches can
  ask for the ledger and receive it.
 --> .claude/agents/scout.md:4:21
  |
2 | name: scout
  |       ----- this agent
...
4 | tools: Read, Write, WebFetch
  |                     ^^^^^^^^ sends
 --> .claude/agents/clerk.md:4:8
  |
4 | tools: Read
  |        ---- reads
  = path:
      1. `clerk` reads (.claude/agents/clerk.md:4:8)
      2. `scout` sends (.claude/agents/scout.md:4:21)
  = confidence: low
  = assumed: The network is open.
  = fix: Mend it.

Read 2 files: 2 agents.
0 of 2 agents hold a shell or every tool.
Found 1 warning.
For a rule's reasons and an example: agentlint explain probe
"""
    )


@pytest.mark.parametrize(
    "before", ["", "\t\t", "偵察 e\u0301 😀 ", "\x1b[31m\u202e ", "x" * 5000, "偵" * 5000, "##[a] "]
)
@pytest.mark.parametrize("after", ["", " y" * 5000], ids=["short", "long"])
def test_carets_stand_under_the_token(render, before, after):
    at = Span(SCOUT, 6, len(before) + 1, 6, len(before) + 6)
    lines = render([finding(at)], files={SCOUT: agent("scout", body=f"{before}TOKEN{after}")}).splitlines()
    source, carets = lines[3:5]
    assert width(source[: source.index("TOKEN")]) == carets.index("^")
    assert carets.count("^") == len("TOKEN")
    assert max(map(width, lines)) <= 100 + before.count("##[")


def test_marks_on_one_line_share_it_and_a_long_line_is_cut_around_them(render):
    line = f"one two three {'-' * 300} four {'-' * 300}"
    first, second, third, fourth = (Span(SCOUT, 6, start, 6, start + 3) for start in (1, 5, 9, 316))
    related = (Annotation(first, "first"), Annotation(third, "third"), Annotation(fourth, "fourth"))
    text = render([finding(second, related=related)], files={SCOUT: agent("scout", body=line)})
    assert [row[:32] for row in text.splitlines()[3:9]] == [
        "6 | one two three --------------",
        "  | --- ^^^ --- third",
        "  | |   here",
        "  | first",
        "6 | ...----------- four --------",
        "  |                --- fourth",
    ]


def test_a_file_that_the_check_did_not_read_is_never_quoted(render):
    text = render([finding(Span("private.txt", 1, 1, 1, 5))], files={"private.txt": "confidential"})
    assert "private.txt:1:1" in text
    assert "confidential" not in text


def test_long_lists_are_cut_unless_verbose(render):
    many = tuple(Annotation(Span(f"file{number}", 2), f"label{number}") for number in range(30))
    found = [finding(NAME, related=many, flow=many)]
    assert "25 related locations" in render(found)
    assert "18 more steps" in render(found)
    assert render(found, "-v").count("label15") == 2


def test_json(render, tmp_path):
    render([FULL])
    [found] = report(tmp_path, "--select", "probe")["findings"]
    assert found["location"] == TOOL._asdict() | {"label": "sends"}
    assert [step["path"] for step in found["flow"]] == [CLERK, SCOUT]
    assert (found["confidence"], found["assumptions"], found["fix"]) == ("low", ["The network is open."], "Mend it.")


def test_github(render):
    command = render([FULL._replace(at=Span("a,b: 5%.md", 4, 2, 4, 9))], "--format", "github").splitlines()[0]
    assert command.startswith(
        "::warning file=a%2Cb%3A 5%25.md,line=4,endLine=4,col=2,endColumn=9,title=agentlint%3A probe::"
    )
    assert "%0AFix: Mend it.%0A" in command


def test_sarif_results_have_what_github_reads(render):
    [run] = json.loads(render([FULL, finding(Span("a b/é.md"))], "--format", "sarif"))["runs"]
    first, second = run["results"]
    assert first["locations"][0]["physicalLocation"] == {
        "artifactLocation": {"uri": SCOUT},
        "region": {"startLine": 4, "startColumn": 21, "endLine": 4, "endColumn": 29},
    }
    assert [each["id"] for each in first["relatedLocations"]] == [1, 2]
    assert "[this agent](1); [reads](2)" in first["message"]["text"]
    assert len(first["codeFlows"][0]["threadFlows"][0]["locations"]) == 2
    assert first["partialFingerprints"]["primaryLocationLineHash"]
    assert second["locations"][0]["physicalLocation"]["artifactLocation"]["uri"] == "a%20b/%C3%A9.md"
    assert second["level"] == "warning"


def test_sarif_describes_every_rule(tmp_path):
    [run] = json.loads(cli(write(tmp_path, {SCOUT: agent("scout")}), "check", "--format", "sarif").stdout)["runs"]
    rules = run["tool"]["driver"]["rules"]
    assert [rules[result["ruleIndex"]]["id"] for result in run["results"]] == ["read-write-egress"]
    for rule in rules:
        assert rule["shortDescription"]["text"]
        assert 0 < len(rule["fullDescription"]["text"]) <= 1024
        assert "## After" in rule["help"]["markdown"]
        assert ("security" in rule["properties"]["tags"]) == ("security-severity" in rule["properties"])


@pytest.mark.parametrize(("limit", "value"), [("MAX_RESULTS", 10), ("MAX_GZIPPED_BYTES", 3000)])
def test_sarif_keeps_the_gravest_within_githubs_limits(render, monkeypatch, limit, value):
    monkeypatch.setattr(sarif, limit, value)
    found = [*(finding(Span(f"file{number}")) for number in range(200)), finding(Span("z"), level=Level.ERROR)]
    [run] = json.loads(render(found, "--format", "sarif"))["runs"]
    assert run["results"][-1]["level"] == "error"
    [notification] = run["invocations"][0]["toolExecutionNotifications"]
    assert f"{201 - len(run['results'])} findings" in notification["message"]["text"]


def test_sarif_caps_the_locations_of_a_result(render):
    many = tuple(Annotation(Span(f"file{number}"), "step") for number in range(1100))
    [result] = json.loads(render([finding(NAME, related=many, flow=many)], "--format", "sarif"))["runs"][0]["results"]
    assert (len(result["relatedLocations"]), len(result["codeFlows"][0]["threadFlows"][0]["locations"])) == (99, 1000)


def everywhere(text):
    places = (Annotation(Span(SCOUT, 6, 1, 6, 3), text), Annotation(Span(text.replace("\ud800", "\udc80")), text))
    return finding(NAME, message=text, label=text, fix=text, assumptions=(text,), related=places, flow=places)


@pytest.mark.parametrize("form", FORMATS)
def test_text_from_the_repository_stays_text(render, form):
    odd = (
        "\x1b[2J\x07\x9b\r\u202e\u200b\U000e0041\ufe0f\u2028 ##[group]x [a](https://example.com) " + "::debug::x " * 30
    )
    output = render([everywhere(f"\ud800{odd}\n::debug::y")], "--format", form, files={SCOUT: agent("scout", body=odd)})
    assert output.isascii()
    assert output.replace("\n", "").isprintable()
    assert "##[" not in output
    commands = [line.split()[0] for line in output.splitlines() if line.lstrip().startswith("::")]
    assert commands == ["::warning"] * (form == "github")
    if form in ("json", "sarif"):
        json.dumps(json.loads(output), ensure_ascii=False).encode()
    if form == "sarif":
        assert "[a](" not in output


@pytest.mark.parametrize("form", FORMATS)
@pytest.mark.parametrize("ending", ["}}}}", ""], ids=["parsed", "broken"])
def test_no_report_shows_a_secret_though_its_rule_is_off(render, form, ending):
    secret = sha256(b"made up").hexdigest()[:40]
    line = f'{{"mcpServers": {{"a": {{"command": "a", "env": {{"API_KEY": "{secret}"{ending}'
    found = [finding(Span(".mcp.json", 1, 3, 1, 5)), everywhere(secret if ending else f"API_KEY={secret}")]
    output = render(found, "--format", form, files={".mcp.json": line})
    assert secret[:8] not in output
    assert "********" in output
