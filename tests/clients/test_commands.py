"""`diff`, `graph`, `lock`, suppressions and `--fix`, for each client."""

import json

import pytest

from tests.clients.support import as_files, markdown
from tests.support import cli, git, write

CODEX, GEMINI, OPENCODE = ".codex/config.toml", ".gemini/settings.json", "opencode.jsonc"
CURSOR, VSCODE, RULES = ".cursor/cli.json", ".vscode/settings.json", ".codex/rules/a.rules"
TERMINAL = "chat.tools.terminal.autoApprove"

TIGHT_AND_LOOSE = [
    (CODEX, 'sandbox_mode = "read-only"', 'sandbox_mode = "workspace-write"'),
    (CODEX, 'sandbox_mode = "workspace-write"', 'sandbox_mode = "danger-full-access"'),
    (CODEX, "sandbox_workspace_write.network_access = false", "sandbox_workspace_write.network_access = true"),
    (RULES, 'prefix_rule(["node"], "prompt")', 'prefix_rule(["node"])'),
    (RULES, 'prefix_rule(["ls"])\nprefix_rule(["rm"], "forbidden")', 'prefix_rule(["ls"])'),
    (RULES, 'prefix_rule(["ls"])', 'prefix_rule(["ls"])\nprefix_rule(["./deploy.sh"])'),
    (GEMINI, {"tools": {"allowed": []}}, {"tools": {"allowed": ["web_fetch"]}}),
    (GEMINI, {"tools": {"exclude": ["run_shell_command"]}}, {"tools": {}}),
    (OPENCODE, {"permission": "ask"}, {"permission": "allow"}),
    (OPENCODE, {"permission": {"bash": "ask"}}, {}),
    (OPENCODE, {"permission": {"bash": {"rm *": "deny"}}}, {"permission": {"bash": {}}}),
    (
        OPENCODE,
        {"permission": {"bash": {"*": "allow", "rm *": "deny"}}},
        {"permission": {"bash": {"rm *": "deny", "*": "allow"}}},
    ),
    (".opencode/agent/a.md", markdown("permission: {edit: deny}"), markdown("permission: {edit: ask}")),
    (CURSOR, {"permissions": {"allow": ["Shell(ls)"]}}, {"permissions": {"allow": ["Shell(ls)", "Shell(curl)"]}}),
    (CURSOR, {"permissions": {"deny": ["Read(.env)"]}}, {"permissions": {"deny": []}}),
    (".cursor/sandbox.json", {"type": "workspace_readonly"}, {"type": "insecure_none"}),
    (VSCODE, {TERMINAL: {"python": False}}, {TERMINAL: {"python": True}}),
]


def diff(root, before, after):
    """The exit status of `diff`. None stands for a file that is not there."""
    write(
        root, as_files({"README.md": "A project."} | {path: each for path, each in before.items() if each is not None})
    )
    for arguments in (["init", "-q"], ["add", "."], ["commit", "-qm", "Start"]):
        git(root, *arguments)
    for path, content in after.items():
        (root / path).unlink() if content is None else write(root, as_files({path: content}))
    result = cli(root, "diff", "HEAD")
    return result.exit_code


@pytest.mark.parametrize(("path", "tight", "loose"), TIGHT_AND_LOOSE)
def test_diff_fails_when_privilege_grows(tmp_path, path, tight, loose):
    assert diff(tmp_path, {path: tight}, {path: loose}) == 1


@pytest.mark.parametrize(("path", "tight", "loose"), TIGHT_AND_LOOSE)
def test_diff_passes_when_privilege_shrinks(tmp_path, path, tight, loose):
    assert diff(tmp_path, {path: loose}, {path: tight}) == 0


@pytest.mark.parametrize(
    ("path", "content"),
    [
        (OPENCODE, {"permission": "ask"}),
        (CODEX, 'sandbox_mode = "read-only"'),
        (RULES, 'prefix_rule(["rm"], "forbidden")'),
    ],
)
def test_diff_fails_when_a_file_of_restrictions_goes(tmp_path, path, content):
    assert diff(tmp_path, {path: content}, {path: None}) == 1


@pytest.mark.parametrize(
    ("path", "before", "after"),
    [
        (CODEX, 'model = "a"', '# Ours.\nmodel = "b"'),
        (GEMINI, None, {"ui": {"theme": "dark"}}),
        (VSCODE, {TERMINAL: {"ls": True}}, {"editor.tabSize": 2, TERMINAL: {"ls": True}}),
        ("AGENTS.md", "Be brief.", "Be kind."),
    ],
)
def test_diff_passes_over_what_grants_nothing(tmp_path, path, before, after):
    assert diff(tmp_path, {path: before}, {path: after}) == 0


@pytest.mark.parametrize("form", ["table", "json", "mermaid", "html"])
def test_graph_shows_each_conversation(tmp_path, form):
    write(tmp_path, as_files({path: loose for path, _, loose in TIGHT_AND_LOOSE}))
    result = cli(tmp_path, "graph", "--format", form)
    assert all(name in result.stdout for name in ("Codex", "Gemini CLI", "opencode", "Cursor CLI", "VS Code"))


@pytest.mark.parametrize(
    ("path", "template"),
    [
        (CODEX, '[mcp_servers.docs]\nurl = "URL"'),
        (GEMINI, '{"mcpServers": {"docs": {"httpUrl": "URL"}}}'),
        (OPENCODE, '{"mcp": {"docs": {"type": "remote", "url": "URL"}}}'),
        (".cursor/mcp.json", '{"mcpServers": {"docs": {"url": "URL"}}}'),
        (".vscode/mcp.json", '{"servers": {"docs": {"url": "URL"}}}'),
        (".gemini/agents/a.md", markdown("name: a\ndescription: A.\nmcp_servers: {docs: {http_url: 'URL'}}")),
    ],
)
def test_the_lock_catches_a_server_that_moves(tmp_path, path, template):
    write(tmp_path, {path: template.replace("URL", "https://docs.example.com/mcp")})
    assert (cli(tmp_path, "lock").exit_code, cli(tmp_path, "check").exit_code) == (0, 0)
    write(tmp_path, {path: template.replace("URL", "https://docs.example.net/mcp")})
    assert "tool-definition-drift" in cli(tmp_path, "check").stdout


@pytest.mark.parametrize(
    ("path", "template"),
    [
        (CODEX, '# {}\nsandbox_mode = "danger-full-access"'),
        (CODEX, 'sandbox_mode = "danger-full-access"  # {}'),
        (RULES, '# {}\nprefix_rule(["node"])'),
        (GEMINI, '{{"tools": {{\n  // {}\n  "allowed": ["web_fetch"]}}}}'),
        (OPENCODE, '{{"permission": "allow" /* {} */}}'),
        (".cursor/permissions.json", '{{"terminalAllowlist": [\n  "bash", // {}\n]}}'),
        (VSCODE, '{{\n  // {}\n  "chat.tools.autoApprove": true}}'),
    ],
)
def test_a_comment_suppresses(tmp_path, path, template):
    rule = "permission-bypass" if path in (CODEX, VSCODE) else "broad-preapproval"
    assert cli(write(tmp_path, {path: template.format("A remark.")}), "check").exit_code == 1
    result = cli(write(tmp_path, {path: template.format(f"agentlint: ignore[{rule}] runs in a container")}), "check")
    assert (result.exit_code, "notice" in result.stdout) == (0, False)


@pytest.mark.parametrize(
    ("path", "text"),
    [
        (CODEX, 'model = """\n# agentlint: ignore[permission-bypass] """\nsandbox_mode = "danger-full-access"'),
        (VSCODE, '{"a": "// agentlint: ignore[permission-bypass] x",\n"chat.tools.autoApprove": true}'),
    ],
)
def test_a_string_does_not_suppress(tmp_path, path, text):
    assert cli(write(tmp_path, {path: text}), "check").exit_code == 1


def guard(matcher):
    return json.dumps({"hooks": {"BeforeTool": [{"matcher": matcher, "hooks": [{"command": "echo No >&2; exit 2"}]}]}})


@pytest.mark.parametrize(
    ("path", "before", "after"),
    [
        (GEMINI, guard("Bash|Write"), guard("run_shell_command|write_file")),
        (GEMINI, '{"tools": {"exclude": ["Bash"]}}', '{"tools": {"exclude": ["run_shell_command"]}}'),
        (
            CODEX,
            '\ufeff# Ours.\r\n[[hooks.PreToolUse]]\r\nmatcher = "^shell$"\r\nhooks = [{command = "exit 2"}]\r\n',
            '\ufeff# Ours.\r\n[[hooks.PreToolUse]]\r\nmatcher = "^Bash$"\r\nhooks = [{command = "exit 2"}]\r\n',
        ),
        (
            OPENCODE,
            '{"permission": {"read": {\n  "*.env": "deny",\n  "*": "allow"\n}}} // Ours.',
            '{"permission": {"read": {\n  "*": "allow",\n  "*.env": "deny"\n}}} // Ours.',
        ),
        (
            ".opencode/agent/a.md",
            markdown('permission:\n  edit:\n    "*.lock": deny\n    "*": allow\n  bash:\n    git push: deny'),
            markdown('permission:\n  edit:\n    "*": allow\n    "*.lock": deny\n  bash:\n    "git push *": deny'),
        ),
        (CURSOR, '{"permissions": {"deny": ["Bash(rm)"]}}', '{"permissions": {"deny": ["Shell(rm)"]}}'),
        (VSCODE, f'{{"{TERMINAL}": {{"git push *": false}}}}', f'{{"{TERMINAL}": {{"git push": false}}}}'),
    ],
)
def test_fix(tmp_path, path, before, after):
    result = cli(write(tmp_path, {path: before.encode()}), "check", "--fix")
    assert ((tmp_path / path).read_bytes().decode(), result.exit_code) == (after, 0), result.stdout + result.stderr
