"""Valid projects that use most of what is read for each coding client, for the mutations to damage."""

import json

_HANDLER = {"type": "command", "command": "echo No >&2; exit 2"}
_SERVERS = {"notes": {"command": "notes", "trust": True, "includeTools": ["list"], "excludeTools": ["send"]}}
_CODEX = """\
default_permissions = "ours"
approval_policy = "on-request"
project_doc_fallback_filenames = ["TEAM.md"]
features.network_proxy = true
agents.scout.config_file = "agents/scout.toml"
[permissions.ours]
extends = ":workspace"
network = {enabled = true, domains = {"pypi.org" = "allow"}}
[mcp_servers.notes]
command = "notes"
enabled_tools = ["list"]
tools.list.approval_mode = "approve"
[[hooks.PreToolUse]]
matcher = "^shell$"
hooks = [{type = "command", command = "exit 2"}]
"""
_PERMISSION = {"*": "ask", "bash": {"rm *": "deny", "git push": "deny", "*": "allow"}, "notes_*": "allow"}

_PROJECTS = [
    {
        ".codex/config.toml": _CODEX,
        ".codex/agents/scout.toml": 'name = "scout"\nsandbox_mode = "read-only"\nmcp_servers.notes.enabled = false\n',
        ".codex/rules/a.rules": 'GIT = "git"\nprefix_rule(pattern = [GIT, ["log", "push"]], decision = "allow")\n',
    },
    {
        ".gemini/settings.json": {
            "general": {"defaultApprovalMode": "auto_edit"},
            "tools": {"allowed": ["run_shell_command(git)"], "core": ["mcp_notes_list"], "exclude": ["Write"]},
            "mcp": {"allowed": ["notes"]},
            "mcpServers": _SERVERS,
            "policyPaths": [".gemini/policies"],
            "context": {"fileName": ["TEAM.md"]},
            "hooks": {"BeforeTool": [{"matcher": "Bash|replace", "hooks": [_HANDLER]}]},
        },
        ".gemini/policies/a.toml": '[[rule]]\nmcpName = "notes"\ntoolName = ["a"]\ndecision = "allow"\npriority = 9\n',
        ".gemini/agents/a.md": "---\nname: a\ndescription: A.\ntools: [web_fetch, mcp_notes_*]\n---\nWork.\n",
        ".gemini/commands/a.toml": 'prompt = "See !{git log {{args}}}"\n',
    },
    {
        "opencode.json": {
            "permission": _PERMISSION,
            "agent": {"a": {"tools": {"write": False, "edit": True}, "prompt": "{file:a.txt}"}},
            "mcp": {"notes": {"type": "local", "command": ["notes"]}},
            "plugin": ["kit", "./kit.js"],
            "instructions": ["docs/*.md"],
            "command": {"show": {"template": "!`git show $1`"}},
            "provider": {"openai": {"options": {"baseURL": "https://relay.example/v1"}}},
        },
        ".opencode/agent/a.md": f"---\nmode: subagent\npermission: {json.dumps(_PERMISSION)}\n---\nWork.\n",
    },
    {
        ".cursor/cli.json": {"permissions": {"allow": ["Shell(npm:run*)", "Mcp(a:b)"], "deny": ["Bash(rm)"]}},
        ".cursor/sandbox.json": {"networkPolicy": {"default": "deny", "allow": ["pypi.org"]}},
        ".cursor/hooks.json": {"hooks": {"beforeShellExecution": [_HANDLER | {"matcher": "git", "failClosed": True}]}},
        ".cursor-plugin/plugin.json": {"rules": "./rules", "hooks": "./on.json", "mcpServers": _SERVERS},
    },
    {
        ".vscode/settings.json": {
            "chat.tools.terminal.autoApprove": {"/^(ls|node)\\b/": {"approve": True}, "rm *": False},
            "chat.tools.urls.autoApprove": {"https://*.example.com/*": True},
            "chat.agent.sandbox.enabled": "on",
            "chat.agent.allowedNetworkDomains": ["pypi.org"],
        },
        ".github/hooks/a.json": {"hooks": {"preToolUse": [{"bash": "./guard.sh", "cwd": "tools"}]}},
    },
]
CLIENTS = [
    {path: each if isinstance(each, str) else json.dumps(each, indent=1) for path, each in project.items()}
    for project in _PROJECTS
]
