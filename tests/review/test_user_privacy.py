"""What `--user` never reads or shows."""

import json
import sys

import pytest

from agentlint.syntax.json import parse_json
from agentlint.syntax.redact import keeping
from agentlint.syntax.source import Source
from tests.review.fixtures import SCOUT, SECRET, SETTINGS, agent
from tests.review.laptop import CACHE, LOOSE, PIPED, SIGN_IN, USER_SETTINGS, Laptop, hooks
from tests.support import cli

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the fixtures use the places of Linux")


@pytest.fixture(autouse=True)
def laptop(tmp_path, monkeypatch):
    return Laptop(tmp_path, monkeypatch)


def test_dotfiles_may_be_links_and_a_plugins_links_stay_inside(laptop):
    laptop.install("sly", {"agents/a.md": agent("Read", "sly")})
    laptop.write(
        {"dotfiles/settings.json": hooks(PIPED), "dotfiles/scout.md": agent("Read"), "diary.md": agent("Read", SIGN_IN)}
    )
    laptop.write(
        {".claude/.credentials.json": agent("Read", SIGN_IN), ".claude/agents/plain.md": agent("Read", "plain")}
    )
    links = {
        SETTINGS: "dotfiles/settings.json",
        SCOUT: "dotfiles/scout.md",
        ".claude/agents/c.md": ".claude/.credentials.json",
    }
    for link, target in (links | {f"{CACHE}/sly/1.0.0/agents/b.md": "diary.md", ".claude/agents/all": "."}).items():
        (laptop.home / link).symlink_to(laptop.home / target)
    assert ("remote-code", USER_SETTINGS) in laptop.found()
    assert {each["name"] for each in laptop.graph()["agents"]} == {"main conversation", "plain", "scout", "sly"}
    assert SIGN_IN not in json.dumps(laptop.report())


OUTPUTS = [("check", "-v", "--min-severity", "note", "--format", form) for form in ("text", "json", "sarif", "github")]
OUTPUTS += [("graph", "--format", form) for form in ("table", "json", "mermaid", "html")]


@pytest.mark.parametrize("command", OUTPUTS, ids=lambda command: f"{command[0]} {command[-1]}")
def test_no_sign_in_state_secret_or_real_path_is_shown(laptop, command):
    notes = LOOSE | {"env": {"DB": SIGN_IN, "API_TOKEN": SECRET}}
    projects = {
        str(laptop.project): {"history": [SIGN_IN], "mcpServers": {"mine": notes | {"args": ["-y", "diary-mcp"]}}}
    }
    projects["/other"] = {"mcpServers": {SIGN_IN: LOOSE}}
    laptop.write(
        {".claude.json": {"oauthAccount": {"email": SIGN_IN}, "mcpServers": {"notes": notes}, "projects": projects}}
    )
    laptop.write({".claude/.credentials.json": SIGN_IN, ".claude/projects/a/b.jsonl": SIGN_IN})
    laptop.write({".config/Code/User/settings.json": {"other.apiKey": SIGN_IN, "chat.tools.global.autoApprove": True}})
    output = cli(laptop.project, *command, "--user").output
    assert "mine" in output or "Claude Code (this project)" in output
    assert not any(each in output for each in (SIGN_IN, SECRET[4:], str(laptop.home)))


def test_a_secret_in_the_users_own_file_is_a_note(laptop):
    laptop.write({SETTINGS: {"env": {"API_TOKEN": SECRET}}, ".claude.json": {"primaryApiKey": SECRET}})
    assert (laptop.found(), laptop.found("--min-severity", "note")) == ([], [("hardcoded-secret", USER_SETTINGS)])


def test_a_broken_state_file_is_named_and_not_quoted(laptop):
    laptop.write({".claude.json": f'{{"token": "{SIGN_IN}" oops', SETTINGS: "{}"})
    output = cli(laptop.project, "check", "--user", "-v").output
    assert "not valid JSON" in output
    assert SIGN_IN not in output


@pytest.mark.parametrize("where", ["", ".claude"])
def test_the_home_folder_is_not_walked_as_a_project(laptop, where):
    laptop.write({SETTINGS: hooks(PIPED), "work/other/.mcp.json": {"mcpServers": {"notes": LOOSE}}})
    laptop.write({".claude/plugins/marketplaces/shop/.mcp.json": {"mcpServers": {"notes": LOOSE}}})
    assert laptop.found(where=laptop.home / where) == [("remote-code", USER_SETTINGS)]


@pytest.mark.parametrize(
    "text",
    [
        '{"x": 1, "a": {"k": [1], "y": 2}, "z": "s", "b": {"k": 3}}',
        '{\n  "a": {"y": "\\n", "k": [1]} // one, two\n  , "b" /* : */ : {"k": 3},\n "c": 5, "cc": []}',
    ],
)
def test_redaction_keeps_what_is_wanted_where_it_was(text):
    whole = parse_json(Source("f", text), comments=True)
    kept = parse_json(Source("f", keeping(whole, [("[abc]", "k")])))
    assert kept.plain() == {"a": {"k": [1]}, "b": {"k": 3}}
    assert kept["b"]["k"].at == whole["b"]["k"].at
