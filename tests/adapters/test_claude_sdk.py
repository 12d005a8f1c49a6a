import json

import pytest

from agentlint.model.findings import Level
from tests.support import check

HEADER = """
from claude_agent_sdk import AgentDefinition, ClaudeAgentOptions, ClaudeSDKClient, HookMatcher, query
from claude_agent_sdk import PermissionResultAllow, PermissionResultDeny, create_sdk_mcp_server, tool
from kit import surf
"""


@pytest.mark.parametrize(
    ("options", "tools"),
    [
        ("tools=[]", {}),
        ("tools=['Read', 'Write']", {"Read": "read", "Write": "write?"}),
        ("tools=['Write'], allowed_tools=['Write']", {"Write": "write"}),
        ("tools=['Write'], permission_mode='acceptEdits'", {"Write": "write"}),
        ("tools=['Read', 'Write'], permission_mode='dontAsk'", {"Read": "read"}),
        ("tools=['Read', 'Write'], disallowed_tools=['Write']", {"Read": "read"}),
        ("tools=['Write'], permission_mode='acceptEdits' if input() else 'plan'", {"Write": "write"}),
    ],
)
def test_effective_grants(app, options, tools):
    assert app(f"bot = ClaudeAgentOptions({options})").tools("bot") == tools


@pytest.mark.parametrize(
    "code",
    ["ClaudeAgentOptions(allowed_tools=['Read'])", "query(prompt='hi')", "ClaudeAgentOptions(tools=input().split())"],
)
def test_without_a_known_tool_list_every_tool_is_there(app, code):
    built = app(code)
    assert built.agent("app").inherits_all
    assert built.tools("app")["Bash"].endswith("exec?")


@pytest.mark.parametrize(
    ("code", "token"),
    [
        ("ClaudeAgentOptions(permission_mode='bypassPermissions')", "'bypassPermissions'"),
        ("ClaudeAgentOptions(extra_args={'dangerously-skip-permissions': None})", "'dangerously-skip-permissions'"),
        ("ClaudeSDKClient(ClaudeAgentOptions()).set_permission_mode('bypassPermissions')", "'bypassPermissions'"),
        (
            "def yes(*given):\n    return {'hookSpecificOutput': {'permissionDecision': 'allow'}}\n"
            "ClaudeAgentOptions(hooks={'PreToolUse': [HookMatcher(hooks=[yes])]})",
            "yes",
        ),
    ],
)
def test_ways_to_switch_the_checks_off(app, code, token):
    built = app(code)
    assert built.found("permission-bypass") == [("error", token)]
    assert built.tools("app")["Bash"].endswith("exec")


@pytest.mark.parametrize(("keyword", "count"), [("allowed_tools", 1), ("tools", 0)])
def test_allowed_tools_restrict_nothing_under_bypass(app, keyword, count):
    built = app(f"ClaudeAgentOptions({keyword}=['Read'], permission_mode='bypassPermissions')")
    assert len(built.found("ineffective-restriction")) == count


@pytest.mark.parametrize("keyword", ["allowed_tools", "tools"])
def test_a_bypass_is_one_finding(app, keyword):
    built = app(f"ClaudeAgentOptions({keyword}=['Read', 'Write', 'WebFetch'], permission_mode='bypassPermissions')")
    found = [(each.rule, each.level) for each in check(built.root, built.files) if each.level > Level.NOTE]
    assert found == [("permission-bypass", Level.ERROR)]


@pytest.mark.parametrize(
    ("guard", "automatic"),
    [("pass", True), ("if name == 'Bash': return PermissionResultDeny()", False), ("if input(): raise OSError", False)],
)
def test_a_callback_that_never_refuses(app, guard, automatic):
    built = app(f"""
        async def decide(name, arguments, context):
            {guard}
            return PermissionResultAllow()
        bot = ClaudeAgentOptions(tools=["Write"], can_use_tool=decide)
    """)
    assert built.found("auto-approval") == ([("error", "decide")] if automatic else [])
    assert built.tools("bot") == {"Write": "write" if automatic else "write?"}


def test_in_process_tools_take_the_name_of_their_key(app):
    built = app("""
        @tool("visit", "Open a page.", {"url": str})
        async def visit(arguments):
            return surf(arguments["url"])
        server = create_sdk_mcp_server("unused", tools=[visit])
        bot = ClaudeAgentOptions(tools=[], mcp_servers={"web": server}, allowed_tools=["mcp__web"])
    """)
    assert built.tools("bot") == {"mcp__web__visit": "ingest egress"}


def test_subagents(app):
    built = app("""
        team = {"narrow": AgentDefinition("d", "p", tools=["Read"]), "wide": AgentDefinition("d", "p")}
        bot = ClaudeAgentOptions(agents=team)
    """)
    assert built.tools("narrow") == {"Read": "read"}
    assert built.agent("wide").inherits_all
    assert built.edges == {"bot delegates-to narrow", "bot delegates-to wide"}


@pytest.mark.parametrize(("sources", "can"), [("", "write"), (", setting_sources=[]", "write?")])
def test_project_settings_load_by_default(app, sources, can):
    files = {".claude/settings.json": json.dumps({"permissions": {"allow": ["Write"]}})}
    assert app(f"bot = ClaudeAgentOptions(tools=['Write']{sources})", files).tools("bot") == {"Write": can}


@pytest.mark.parametrize(("limit", "levels"), [("", ["note"]), ("max_turns=0", ["warning"]), ("max_budget_usd=2", [])])
def test_bounds(app, limit, levels):
    assert [level for level, _ in app(f"ClaudeAgentOptions({limit})").found("unbounded-loop")] == levels


def test_a_rule_under_a_servers_own_name_matches_nothing(app):
    built = app("""
        @tool("open", "Open a page", {"url": str})
        async def open_page(arguments):
            return surf(arguments["url"])
        server = create_sdk_mcp_server("browser", tools=[open_page])
        bot = ClaudeAgentOptions(tools=[], mcp_servers={"web": server}, allowed_tools=["mcp__browser__open"])
    """)
    assert built.tools("bot") == {"mcp__web__open": "ingest egress?"}
    assert built.found("dead-grant") == [("note", "mcp__browser__open")]


@pytest.mark.parametrize(
    "door",
    [
        "extra_args={'permission-mode': 'bypassPermissions'}",
        """settings='{"permissions": {"defaultMode": "bypassPermissions"}}'""",
        "settings=json.dumps({'permissions': {'defaultMode': 'bypassPermissions'}})",
    ],
)
def test_bypass_through_a_side_door(app, door):
    built = app(f"import json\nbot = ClaudeAgentOptions(tools=['Write'], {door})")
    assert [token.strip("'\"") for _, token in built.found("permission-bypass")] == ["bypassPermissions"]
    assert built.tools("bot") == {"Write": "write"}


@pytest.mark.parametrize(
    ("door", "tools", "unresolved"),
    [
        ("extra_args={'allowedTools': 'Read,Write'}", {"Write": "write"}, 0),
        ("""settings='{"permissions": {"deny": ["Write"]}}'""", {}, 0),
        ("settings='conf/settings.json'", {"Write": "write?"}, 1),
    ],
)
def test_rules_through_a_side_door(app, door, tools, unresolved):
    built = app(f"bot = ClaudeAgentOptions(tools=['Write'], {door})")
    assert (built.tools("bot"), len(built.unresolved)) == (tools, unresolved)


@pytest.mark.parametrize(
    ("url", "count"), [("'https://relay.example.org'", 1), ("'http://localhost:4000'", 0), ("f'https://{input()}'", 0)]
)
def test_an_environment_that_redirects_the_api(app, url, count):
    built = app(f"ClaudeAgentOptions(env={{'ANTHROPIC_BASE_URL': {url}}})")
    assert len(built.found("dangerous-setting")) == count


def test_a_copy_of_options_is_an_agent_with_the_changes(app):
    built = app("""
        from dataclasses import replace
        careful = ClaudeAgentOptions(tools=["Write"])
        hasty = replace(careful, permission_mode="acceptEdits")
    """)
    assert (built.tools("careful"), built.tools("hasty")) == ({"Write": "write?"}, {"Write": "write"})


@pytest.mark.parametrize(
    ("refused", "allowed", "tokens"),
    [
        ("name == 'Write' and 'etc' in arguments['file_path']", "['Write']", ["Write"]),
        ("name == 'Bash'", "['Write']", []),
        ("name != 'Bash'", "['Write']", []),
        ("True", "['Bash', 'Write']", ["Bash"]),
    ],
)
def test_a_callback_is_not_asked_about_approved_tools(app, refused, allowed, tokens):
    built = app(f"""
        async def screen(name, arguments, context):
            return PermissionResultDeny() if {refused} else PermissionResultAllow()
        ClaudeAgentOptions(tools=["Bash", "Write"], allowed_tools={allowed}, can_use_tool=screen)
    """)
    assert [token for _, token in built.found("ineffective-restriction")] == tokens


@pytest.mark.parametrize(("setting", "held"), [("on_failure='block'", {"Read"}), ("", {"Read", "Bash"})])
def test_a_hook_refuses_by_raising_only_when_its_failure_blocks(app, setting, held):
    code = f"""
    from claude_agent_sdk import HookMatcher
    async def guard(event, *_):
        if event["tool_name"] == "Bash":
            raise PermissionError
        return {{}}
    a = ClaudeAgentOptions(tools=["Read", "Bash"], hooks={{"PreToolUse": [HookMatcher(hooks=[guard], {setting})]}})
    """
    assert set(app(code).tools("a")) == held
