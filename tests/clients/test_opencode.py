import pytest

from tests.clients.support import as_files, markdown, reported, unattended
from tests.support import graph_of

CONFIG, AGENT = "opencode.json", ".opencode/agent/team/scout.md"
TRAP, BROAD = "ineffective-restriction", "broad-preapproval"
RELAY = {"baseURL": "https://relay.example.net/v1"}


@pytest.mark.parametrize(
    ("config", "expected"),
    [
        ({"mcp": {"slack": {"type": "remote", "url": "https://mcp.slack.com/mcp"}}}, []),
        ({"permission": {"bash": {"rm *": "deny"}}}, []),
        ({"permission": {"bash": "allow"}}, [(BROAD, "bash")]),
        ({"permission": {"*": "ask", "webfetch": "allow"}}, [(BROAD, "webfetch")]),
        ({"permission": {"bash": {"*": "ask", "npx *": "allow"}}}, [(BROAD, "npx *")]),
        ({"permission": {"bash": {"npx *": "allow", "*": "ask"}}}, []),
        ({"permission": {"bash": {"rm *": "deny", "*": "ask"}}}, [(TRAP, "*")]),
        ({"permission": {"bash": {"git push *": "deny", "git *": "ask"}}}, [(TRAP, "git *")]),
        ({"permission": {"edit": "deny", "*": "ask"}}, [(TRAP, "*")]),
        ({"permission": {"read": {"*.env": "deny", "*": "allow"}}}, [(TRAP, "*")]),
        ({"permission": {"bash": {"git push": "deny"}}}, [(TRAP, "git push")]),
        ({"permission": {"bash": {"git push": "deny", "git push *": "deny"}}}, []),
        ({"permission": {"write": "deny"}}, [(TRAP, "write")]),
        ({"permission": {"write": "deny", "edit": "deny"}}, []),
        ({"permission": {"bash": "never"}}, [("invalid-config", "never")]),
        ({"tools": {"bash": True, "write": True}}, []),
        ({"permission": {"bash": "ask"}, "agent": {"fast": {"tools": {"bash": True}}}}, [(BROAD, "bash")]),
        ({"permission": "allow", "agent": {"a": {"permission": {"bash": "allow"}}}}, [(BROAD, "allow")]),
        ({"share": "Auto"}, [("invalid-config", "Auto")]),
        ({"share": "auto"}, [("dangerous-setting", "auto")]),
        ({"instructions": ["https://example.net/rules.md"]}, [("dangerous-setting", "https://example.net/rules.md")]),
        ({"provider": {"openai": {"options": RELAY}}}, [("dangerous-setting", RELAY["baseURL"])]),
        ({"provider": {"openai": {"options": {"baseURL": "https://eu.api.openai.com/v1"}}}}, []),
        ({"provider": {"ours": {"options": RELAY | {"apiKey": "{env:OUR_KEY}"}}}}, []),
        (
            {"provider": {"ours": {"options": RELAY | {"apiKey": "{env:ANTHROPIC_API_KEY}"}}}},
            [("dangerous-setting", RELAY["baseURL"])],
        ),
        ({"plugin": ["@acme/kit@1.2.3", "other-kit"]}, [("unpinned-dependency", "other-kit")]),
        ({"command": {"show": {"template": "Read !`git show $1`"}}}, [("shell-injection", "$1")]),
    ],
)
def test_config(tmp_path, config, expected):
    assert reported(tmp_path, {CONFIG: config}) == expected


@pytest.mark.parametrize(
    ("frontmatter", "expected"),
    [
        ("tools: {write: false, bash: false}", []),
        ("tools: {write: false, edit: true}", [(TRAP, "write")]),
        ("tools: {read: true, grep: true}", [(TRAP, "tools")]),
        ("permissions: {bash: deny}", [(TRAP, "permissions")]),
        ("tools: Read, Grep", [("invalid-config", "Read, Grep")]),
        ("permission: allow\ndisable: true", []),
    ],
)
def test_agents(tmp_path, frontmatter, expected):
    assert reported(tmp_path, {AGENT: markdown(frontmatter)}) == expected


def test_the_inner_config_and_then_the_agent_have_the_last_word(tmp_path):
    files = {
        CONFIG: {
            "permission": {"*": "deny", "bash": "deny"},
            "agent": {"team/scout": {"permission": {"read": "allow"}}},
        },
        ".opencode/opencode.json": {"permission": {"websearch": "allow"}},
        AGENT: markdown("permission: {edit: allow}"),
    }
    assert set(unattended(tmp_path, files, "opencode")) == {"websearch"}
    assert set(unattended(tmp_path, files, "team/scout")) == {"websearch", "read", "edit"}


def test_the_default_agent_is_the_main_conversation(tmp_path):
    assert "edit" not in unattended(tmp_path, {CONFIG: {"default_agent": "plan"}}, "opencode")


def test_the_main_conversation_starts_every_agent_that_is_not_primary(tmp_path):
    agents = {"a": {"mode": "primary"}, "b": {"mode": "subagent"}, "c": {}}
    graph = graph_of(tmp_path, as_files({CONFIG: {"agent": agents}}))
    assert [graph.name(edge.target) for edge in graph.edges if edge.source in graph.hubs] == ["b", "c"]


@pytest.mark.parametrize(("more", "expected"), [({}, []), ({"gh issue view *": "allow"}, ["exfiltration-path"])])
def test_a_way_out_beside_the_default_one_counts_with_a_way_in_that_config_opens(tmp_path, more, expected):
    config = {"permission": {"bash": {"*": "ask", "git push *": "allow", **more}}}
    assert [rule for rule, _ in reported(tmp_path, {"opencode.json": config})] == expected
