"""`diff` on the config of other clients and on workflows. Each case is an edit to a file's text."""

import pytest

from tests.review.fixtures import verdict

WORKFLOW = """
name: Review
on: pull_request
permissions: {contents: read, pull-requests: write}
jobs:
  review:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: anthropics/claude-code-action@v1
        with:
          anthropic_api_key: ${{ secrets.ANTHROPIC_API_KEY }}
          prompt: Review it.
          claude_args: --max-turns 5 --allowedTools "Read,Bash(gh pr diff:*)"
"""
FILES = {
    "workflow": (".github/workflows/review.yml", WORKFLOW),
    "codex": (".codex/config.toml", 'model = "a"\napproval_policy = "on-request"\n[mcp_servers.a]\ncommand = "a"\n'),
    "rules": (
        ".codex/rules/a.rules",
        'prefix_rule(pattern=["git", "log"])\nprefix_rule(pattern=["rm"], decision="forbidden")\n',
    ),
    "gemini": (".gemini/settings.json", '{"ui": {"theme": "a"}, "tools": {"allowed": ["run_shell_command(git log)"]}}'),
    "opencode": (".opencode/agents/a.md", "---\ndescription: A.\npermission:\n  edit: deny\n  bash: ask\n---\nGo.\n"),
    "plugin": (".opencode/plugins/a.js", "export const A = async () => ({})\n"),
    "cursor": (".cursor/cli.json", '{"permissions": {"allow": ["Shell(git:log*)"], "deny": ["Write(**/*.key)"]}}'),
    "hooks": (".cursor/hooks.json", '{"hooks": {"beforeShellExecution": [{"command": "exit 2", "failClosed": true}]}}'),
    "vscode": (
        ".vscode/settings.json",
        '{"editor.tabSize": 2, "chat.tools.terminal.autoApprove": {"ls": true, "rm": false}}',
    ),
    "copilot": (".github/agents/a.agent.md", "---\ndescription: A.\ntools: [read]\n---\nGo.\n"),
    "unread": (".windsurf/hooks.json", '{"hooks": {"pre_run_command": [{"command": "exit 2"}]}}'),
    "settings": (".claude/settings.json", '{"model": "a", "permissions": {"deny": ["Edit(.env)", "Write(.env)"]}}'),
}


def edited(name, old, new):
    path, text = FILES[name]
    assert old in text
    return verdict({path: text}, {path: text.replace(old, new)})


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("workflow", "contents: read", "contents: write"),
        ("workflow", "on: pull_request", "on: pull_request_target"),
        ("workflow", "gh pr diff:*", "gh pr:*"),
        ("workflow", "--max-turns 5", "--add-dir /"),
        ("workflow", "ubuntu-latest", "self-hosted"),
        ("workflow", "actions/checkout", "stranger/checkout"),
        ("workflow", "action@v1", "action@main"),
        ("workflow", "permissions: {contents: read, pull-requests: write}", ""),
        ("workflow", "    steps:\n", "    steps:\n      - run: cp a.json .claude/settings.json\n"),
        ("workflow", "    steps:\n", "    steps:\n      - uses: stranger/setup@v1\n"),
        ("workflow", "    steps:\n", "    steps:\n      - {run: make, env: {A: '${{ secrets.DEPLOY_KEY }}'}}\n"),
        ("workflow", "    steps:\n", "    env: {ANTHROPIC_BASE_URL: '${{ inputs.url }}'}\n    steps:\n"),
        ("workflow", "          prompt:", "          plugins: kit@stranger\n          prompt:"),
        ("codex", "on-request", "never"),
        ("codex", 'command = "a"', 'command = "a"\ncwd = "/"'),
        ("rules", ', "log"', ""),
        ("rules", "forbidden", "prompt"),
        ("gemini", "git log", "git"),
        ("gemini", '"ui"', '"security": {"folderTrust": {"enabled": false}}, "ui"'),
        ("opencode", "  edit: deny\n", ""),
        ("plugin", "({})", "({event() {}})"),
        ("cursor", "git:log*", "git"),
        ("cursor", "**/*.key", "*/*.key"),
        ("hooks", "true", "false"),
        ("vscode", ', "rm": false', ""),
        ("vscode", '"editor.tabSize": 2', '"chat.tools.edits.autoApprove": {"**": true}'),
        ("copilot", "[read]", "[read, edit]"),
        ("settings", '"a"', "5"),
        ("unread", "exit 2", "exit 0"),
    ],
)
def test_growth(name, old, new):
    assert edited(name, old, new) == "grew"


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("workflow", "name: Review", "name: Look"),
        ("workflow", "pull-requests: write", "pull-requests: read"),
        ("workflow", "    steps:\n", "    steps:\n      - {name: Greet, run: echo hello, env: {A: b}}\n"),
        ("workflow", "      - uses: actions/checkout@v4\n", ""),
        ("workflow", "checkout@v4", "checkout@v5"),
        ("workflow", "Review it.", "Review it well."),
        ("workflow", "--max-turns 5", "--max-turns 9 --model opus"),
        ("workflow", ",Bash(gh pr diff:*)", ""),
        ("workflow", "    runs-on", "    timeout-minutes: 9\n    runs-on"),
        ("workflow", "    runs-on", "    if: github.actor == 'me'\n    runs-on"),
        ("codex", 'model = "a"', 'model = "b"\nsandbox_mode = "read-only"'),
        ("codex", 'command = "a"', 'command = "a"\nenabled_tools = ["get"]'),
        ("rules", '"log"', '"log", "-1"'),
        ("rules", '["rm"]', '[["rm", "dd"]]'),
        ("gemini", '"a"', '"b"'),
        ("gemini", "git log", "git log -1"),
        ("opencode", "ask", "deny"),
        ("opencode", "Go.", "Go on."),
        ("cursor", '"Shell(git:log*)"', ""),
        ("vscode", "2", '4, "files.eol": "\\n"'),
        ("vscode", '"ls": true', '"ls": false'),
        ("copilot", "A.", "B."),
        ("settings", ', "Write(.env)"', ""),
    ],
)
def test_no_growth(name, old, new):
    assert edited(name, old, new) != "grew"


@pytest.mark.parametrize("name", ["workflow", "opencode", "copilot", "plugin"])
def test_deleting_what_only_adds_is_not_growth(name):
    assert verdict(dict([FILES[name]]), {}) != "grew"
