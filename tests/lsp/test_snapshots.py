"""What the server works out from one check, without the protocol around it."""

from pathlib import Path

import pytest
from pygls.workspace import PositionCodec

from agentlint.check.policy import Flags, Policy
from agentlint.lsp.actions import quick_fixes
from agentlint.lsp.focus import Focus
from agentlint.lsp.snapshot import Buffer, Editor, Snapshot
from agentlint.lsp.text import Text
from agentlint.syntax.source import Source
from agentlint.workspace.targets import Targets
from tests.engine.fixtures import CLERK, SCOUT, SETTINGS, agent, report
from tests.lsp.session import between
from tests.support import write

EDITOR = Editor(PositionCodec(), Path.as_posix)
DEAD_RULE = '{"permissions": {"deny": ["WebFetch(example.com)"]}}'
SERVER = "from claude_agent_sdk import ClaudeAgentOptions\n"


def buffers(root, texts, version=1):
    return {path: Buffer((root / path).as_posix(), version, text) for path, text in texts.items()}


def snapshot(root, texts):
    opened, policy = buffers(root, texts), Policy.load(Targets(root, ("",)), Flags())
    workspace = policy.targets.open().changed({path: each.data for path, each in opened.items()})
    return Snapshot(policy, workspace, opened, EDITOR)


def apply(edit):
    changes = edit.changes or {each.text_document.uri: each.edits for each in edit.document_changes[1:]}
    for file, edits in ((Path(uri), edits) for uri, edits in changes.items()):
        text = file.read_bytes().decode() if file.exists() else ""
        for each in reversed(edits):
            text = Text(text, EDITOR.codec).replaced(each.range, each.new_text)
        file.write_bytes(text.encode())


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("🙂 token", between(0, 3, 0, 8)),
        ("\ufefftoken", between(0, 1, 0, 6)),
        ("a\r\né token\r\n", between(1, 2, 1, 7)),
        ("a\rb token", between(1, 2, 1, 7)),
        ("a\x0c\u2028token", between(0, 3, 0, 8)),
    ],
)
def test_a_span_becomes_the_editors_range_and_back(text, expected):
    source, held = Source.decode("file", text.encode()), Text(text, EDITOR.codec)
    start = source.text.index("token")
    assert held.range(source.span(start, start + 5)) == expected
    assert held.replaced(expected, "word") == text.replace("token", "word")


@pytest.mark.parametrize(
    ("path", "text", "others", "changed"),
    [
        (SCOUT, agent("scout").decode(), {}, SCOUT),
        (SCOUT, agent("scout", ">-\n  Read, Write,\n  WebFetch").decode(), {}, "agentlint.toml"),
        (SCOUT, agent("scout", "Read, Write,\n  WebFetch").decode(), {}, "agentlint.toml"),
        (
            "a.py",
            f"{SERVER}o = ClaudeAgentOptions(max_turns=1, tools=[],\n  permission_mode='bypassPermissions')",
            {},
            "a.py",
        ),
        (f"app[1]/{SETTINGS}", DEAD_RULE, {}, "agentlint.toml"),
        (SETTINGS, DEAD_RULE, {"agentlint.toml": b'ignore = ["cycle"]'}, "agentlint.toml"),
        (SETTINGS, DEAD_RULE, {"pyproject.toml": b"[tool.agentlint]\r\n[tool.other]\r\nkey = 1\r\n"}, "pyproject.toml"),
    ],
)
def test_a_suppression_is_a_comment_where_one_counts_and_else_a_table(tmp_path, path, text, others, changed):
    write(tmp_path, others | {path: text.encode()})
    action = quick_fixes(snapshot(tmp_path, {path: text}), path, between(0, 0, 99, 0))[-1]
    apply(action.edit)
    after = report(tmp_path)
    assert (after["findings"], after["summary"]["suppressed"]) == ([], 1)
    assert [(each["kind"], each["location"]["path"]) for each in after["notices"]] == [
        ("reasonless-suppression", changed)
    ]


def test_no_suppression_is_offered_that_would_break_the_config(tmp_path):
    write(tmp_path, {"agentlint.toml": "suppress = []"})
    assert quick_fixes(snapshot(tmp_path, {SETTINGS: DEAD_RULE}), SETTINGS, between(0, 0, 9, 0)) == []


def test_no_diagnostic_shows_a_secret(tmp_path):
    secret = "ghp_" + "Zq7Lm2Xc9Vb4Nk8Rt1Wy6Hs3Jd5Fg0PaUe2i"
    text = f'{{"mcpServers": {{"a": {{"type": "http", "url": "http://wiki.example.com/?token={secret}"}}}}}}'
    found = snapshot(tmp_path, {".mcp.json": text}).diagnostics()[".mcp.json"]
    assert "hardcoded-secret" in [each.code for each in found]
    assert secret not in repr(found)


COLLECTION = {
    **{f"kit/agents/a{n}.md": agent(f"a{n}") for n in range(60)},
    **{f"kit/skills/s{n}/SKILL.md": f"---\nname: s{n}\ndescription: Helps.\n---\n".encode() for n in range(20)},
    "kit/.claude-plugin/plugin.json": b'{"name": "kit"}',
    "kit/agents/lead.md": agent("lead", "Read, Agent"),
    SCOUT: agent("scout"),
    CLERK: agent("clerk", "Read, Bash"),
    SETTINGS: b'{"permissions": {"allow": ["Read"]}}',
}


@pytest.mark.parametrize(
    ("path", "old", "new", "most"),
    [
        (SCOUT, "WebFetch", "Grep", 4),
        (SETTINGS, "Read", "Bash", 4),
        ("kit/agents/a7.md", "Write", "Bash(ls)", 10),
        ("kit/agents/lead.md", "Read", "Read, Bash(ls)", 65),
        ("kit/skills/s3/SKILL.md", "Helps.", "Helps.\nallowed-tools: Bash", 3),
    ],
)
def test_a_focus_judges_an_edit_as_the_whole_does(tmp_path, path, old, new, most):
    text = COLLECTION[path].decode()
    whole = snapshot(write(tmp_path, COLLECTION), {path: text})
    focus, edited = Focus.find(whole, EDITOR), {path: text.replace(old, new)}
    quick = focus.check(buffers(tmp_path, edited, version=2), EDITOR)
    assert quick.in_buffers == snapshot(tmp_path, edited).in_buffers != whole.in_buffers
    assert len(quick.outcome.analysis.graph.files) <= most
    reused = quick.workspace.parsed.keys() & whole.workspace.parsed.keys()
    assert {source.path for source in quick.workspace.parsed.keys() - reused} <= {path}


def test_a_focus_that_disagrees_with_the_whole_is_not_used(tmp_path, monkeypatch):
    monkeypatch.setattr("agentlint.lsp.focus._candidates", lambda whole: [{SETTINGS}])
    write(tmp_path, {SETTINGS: "{}", SCOUT: agent("scout")})
    assert Focus.find(snapshot(tmp_path, {SCOUT: agent("scout").decode()}), EDITOR) is None


def test_a_narrowed_workspace_shares_no_cached_analysis_with_the_whole(tmp_path):
    whole = Targets(write(tmp_path, {"a.py": "", "b.py": ""}), ("",)).open()
    assert whole.listing != whole.narrowed(["a.py"], {}).listing
