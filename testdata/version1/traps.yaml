# Path: content. Every kind of `ineffective-restriction`, `invalid-config` and `permission-bypass` that 0.1.0 reported.
# Each trap has a line of its own.
skill-tools/.claude/skills/tidy/SKILL.md: |
  ---
  name: tidy
  description: Helps.
  tools: Read
  ---
  Do the task.
skill-tools/.claude/commands/sweep.md: |
  ---
  description: Helps.
  tools: Read
  ---
  Do the task.
lost-keys/.claude-plugin/plugin.json: |
  {"name": "lost-keys"}
openers/.claude/agents/late.md: |
  <!-- draft -->
  ---
  name: late
  description: Helps.
  tools: Read
  ---
  Do the task.
lost-keys/agents/late.md: |
  <!-- draft -->
  ---
  name: late
  description: Helps.
  tools: Read
  ---
  Do the task.
lost-keys/skills/late/SKILL.md: |
  <!-- draft -->
  ---
  name: late
  description: Helps.
  disallowed-tools: Bash
  ---
  Do the task.
openers/.claude/agents/open.md: |
  ---
  name: open
  description: Helps.
  tools: Read

  Do the task.
lost-keys/agents/open.md: |
  ---
  name: open
  description: Helps.
  tools: Read

  Do the task.
lost-keys/skills/open/SKILL.md: |
  ---
  name: open
  description: Helps.
  disallowed-tools: Bash

  Do the task.
openers/.claude/agents/cr.md: "---\rname: cr\rdescription: Helps.\rtools: Read\r---\rDo the task.\r"
lost-keys/agents/cr.md: "---\rname: cr\rdescription: Helps.\rtools: Read\r---\rDo the task.\r"
lost-keys/skills/cr/SKILL.md: "---\rname: cr\rdescription: Helps.\rdisallowed-tools: Bash\r---\rDo the task.\r"
lost-keys/agents/sound.md: |
  ---
  name: sound
  description: Helps.
  tools: Read
  ---
  Do the task.
lost-keys/agents/fence.md: |
  ---
  name: fence
  description: Before --- after.
  tools: Read
  ---
  Do the task.
lost-keys/agents/twice.md: |
  ---
  name: twice
  description: Helps.
  ---
  disallowedTools: Bash
  ---
  Do the task.
lost-keys/skills/twice/SKILL.md: |
  ---
  name: twice
  description: Helps.
  ---
  disable-model-invocation: true
  ---
  Do the task.
skipped/.claude/agents/nameless.md: |
  ---
  description: Helps.
  tools: Read
  ---
  Do the task.
skipped/.claude/agents/silent.md: |
  ---
  name: silent
  tools: Read
  ---
  Do the task.
skipped/.claude/agents/colon.md: |
  ---
  name: team:lead
  description: Helps.
  tools: Read
  ---
  Do the task.
misnamed/.claude/agents/allow0.md: |
  ---
  name: allow0
  description: Helps.
  allowed-tools: Read
  ---
  Do the task.
misnamed/.claude/agents/allow1.md: |
  ---
  name: allow1
  description: Helps.
  allowedTools: Read
  ---
  Do the task.
misnamed/.claude/agents/allow2.md: |
  ---
  name: allow2
  description: Helps.
  allowed_tools: Read
  ---
  Do the task.
misnamed/.claude/agents/allow3.md: |
  ---
  name: allow3
  description: Helps.
  Tools: Read
  ---
  Do the task.
misnamed/.claude/agents/deny0.md: |
  ---
  name: deny0
  description: Helps.
  tools: Read
  disallowed-tools: Bash
  ---
  Do the task.
misnamed/.claude/agents/deny1.md: |
  ---
  name: deny1
  description: Helps.
  tools: Read
  disallowed_tools: Bash
  ---
  Do the task.
misnamed/.claude/agents/merge.md: |
  ---
  name: merge
  description: Helps.
  tools: Read
  disallowedTools: Edit
  disallowed-tools: Bash
  ---
  Do the task.
misnamed/.claude/skills/key0/SKILL.md: |
  ---
  name: key0
  description: Helps.
  disallowedTools: Bash
  ---
  Do the task.
misnamed/.claude/skills/key1/SKILL.md: |
  ---
  name: key1
  description: Helps.
  disallowed_tools: Bash
  ---
  Do the task.
misnamed/.claude/skills/key2/SKILL.md: |
  ---
  name: key2
  description: Helps.
  disable_model_invocation: true
  ---
  Do the task.
misnamed/.claude/skills/key3/SKILL.md: |
  ---
  name: key3
  description: Helps.
  disableModelInvocation: true
  ---
  Do the task.
specifiers/.claude/agents/shell.md: |
  ---
  name: shell
  description: Helps.
  tools: Bash(git log:*), Write(docs/**)
  ---
  Do the task.
specifiers/.claude/agents/lead.md: |
  ---
  name: lead
  description: Helps.
  tools: Agent(shell)
  ---
  Do the task.
specifiers/.claude/agents/case.md: |
  ---
  name: case
  description: Helps.
  tools: Read
  disallowedTools: bash
  ---
  Do the task.
plugin-guards/.claude-plugin/plugin.json: |
  {"name": "plugin-guards"}
plugin-guards/.mcp.json: |
  {"mcpServers": {"wiki": {"type": "http", "url": "https://wiki.example.com/mcp"}}}
plugin-guards/agents/planner.md: |
  ---
  name: planner
  description: Helps.
  tools: Read
  permissionMode: plan
  ---
  Do the task.
plugin-guards/agents/hooked.md: |
  ---
  name: hooked
  description: Helps.
  tools: Read
  hooks:
    PreToolUse: [{hooks: [{type: command, command: "true"}]}]
  ---
  Do the task.
plugin-guards/agents/prefix.md: |
  ---
  name: prefix
  description: Helps.
  tools: Read
  disallowedTools: mcp__wiki__edit
  ---
  Do the task.
plugin-guards/settings.json: |
  {"permissions": {"deny": ["Bash"]}}
plugin-guards/hooks/hooks.json: |
  {"hooks": {"PreToolUse": [
    {"matcher": "mcp__wiki__edit", "hooks": [{"type": "command", "command": "true"}]},
    {"matcher": "mcp__plugin_plugin-guards", "hooks": [{"type": "command", "command": "true"}]}
  ]}}
outside/.claude/settings.json: |
  {
    "deny": ["Bash"],
    "ask": ["Edit"]
  }
dead-rules/.claude/settings.json: |
  {"permissions": {"deny": [
    "bash(rm:*)",
    "Write(.env)",
    "Glob(keys/**)",
    "Bash(command:curl)",
    "Bash(git:* push)",
    "WebSearch(prices)",
    "WebFetch(example.com)"
  ], "ask": [
    "edit",
    "NotebookEdit(notes/**)"
  ]}}
misplaced/.claude-plugin/plugin.json: |
  {"name": "misplaced"}
misplaced/.claude-plugin/agents/lost.md: |
  ---
  name: lost
  description: Helps.
  tools: Read
  ---
  Do the task.
strict/.claude-plugin/marketplace.json: |
  {"name": "shop", "owner": {"name": "Shop"}, "plugins": [{"name": "kit", "source": "./kit", "strict": false}]}
strict/kit/.claude-plugin/plugin.json: |
  {"name": "kit", "agents": ["./agents/one.md"]}
strict/kit/agents/one.md: |
  ---
  name: one
  description: Helps.
  tools: Read
  ---
  Do the task.
paths/.claude-plugin/plugin.json: |
  {
    "name": "paths",
    "agents": ["crew/one.md"],
    "skills": ["../skills"],
    "commands": "cmds"
  }
paths/crew/one.md: |
  ---
  name: one
  description: Helps.
  tools: Read
  ---
  Do the task.
agent-folder/.claude-plugin/plugin.json: |
  {"name": "agent-folder", "agents": "./crew"}
agent-folder/crew/one.md: |
  ---
  name: one
  description: Helps.
  tools: Read
  ---
  Do the task.
shape-plugin/.claude-plugin/plugin.json: |
  {
    "name": "",
    "version": 1,
    "author": "Shop",
    "keywords": [1, 2],
    "defaultEnabled": "yes",
    "hooks": 1,
    "userConfig": {"region": {"type": "text"}}
  }
shape-nameless/.claude-plugin/plugin.json: |
  {"version": "1.0.0"}
shape-marketplace/.claude-plugin/marketplace.json: |
  {
    "name": "shop",
    "plugins": [{"name": "kit"}]
  }
shape-settings/.claude/settings.json: |
  {
    "env": [],
    "permissions": {"deny": "Bash"}
  }
shape-list/.claude/settings.json: |
  [1]
shape-frontmatter/.claude/agents/mapped.md: |
  ---
  name: mapped
  description: Helps.
  tools: {Read: true}
  ---
  Do the task.
shape-frontmatter/.claude/skills/mapped/SKILL.md: |
  ---
  name: mapped
  description: Helps.
  allowed-tools: [1]
  ---
  Do the task.
shape-environment/environments/lab.yaml: |
  name: lab
  config:
    type: cloud
    networking:
      allowed_hosts: api.example.com
shape-managed/odd.agent.yaml: |
  name: odd
  model: claude-opus-4-7
  skills: none
  tools:
    - type: agent_toolset_20260401
      default_config: {enabled: false}
      configs:
        - {name: read, enabled: maybe}
        - {name: web_search, allowed_domains: []}
        - {name: grep, allowed_domains: [a.example], blocked_domains: [b.example]}
        - name: glob
          blocked_domains: [h0, h1, h2, h3, h4, h5, h6, h7, h8, h9, h10, h11, h12, h13, h14, h15, h16, h17, h18, h19, h20, h21, h22, h23, h24, h25, h26, h27, h28, h29, h30, h31, h32, h33, h34, h35, h36, h37, h38, h39, h40, h41, h42, h43, h44, h45, h46, h47, h48, h49, h50, h51, h52, h53, h54, h55, h56, h57, h58, h59, h60, h61, h62, h63, h64]
    - type: mcp_toolset
shape-schema/typed.agent.yaml: |
  name: typed
  model: claude-opus-4-7
  tools:
    - type: agent_toolset_20260401
      default_config: {enabled: false}
      configs:
        - {name: read}
  output_schema:
    type: object
    properties:
      total: {type: [number, null]}
      title: {type: string, maxLength: -1}
      count: {type: integer, maximum: ten}
nested/agent.yaml: |
  name: top
  model: claude-opus-4-7
  callable_agents:
    - {manifest: ./middle.yaml}
nested/middle.yaml: |
  name: middle
  model: claude-opus-4-7
  callable_agents:
    - {manifest: ./bottom.yaml}
nested/bottom.yaml: |
  name: bottom
  model: claude-opus-4-7
idle-server/agent.yaml: |
  name: idle
  model: claude-opus-4-7
  mcp_servers:
    - {type: url, name: wiki, url: "https://wiki.example.com/mcp"}
  multiagent:
    type: coordinator
    agents: [{type: self}]
host-keys/fetcher.agent.yaml: |
  name: fetcher
  model: claude-opus-4-7
  tools:
    - type: agent_toolset_20260401
      default_config: {enabled: false}
      configs:
        - name: web_fetch
          allowed_hosts: [a.example]
          blocked_hosts: [b.example]
          config:
            allowed_domains: [a.example]
default-on/reader.agent.yaml: |
  name: reader
  model: claude-opus-4-7
  mcp_servers:
    - {type: url, name: wiki, url: "https://wiki.example.com/mcp"}
  tools:
    - type: agent_toolset_20260401
      configs: [{name: read, enabled: true}]
    - type: mcp_toolset
      mcp_server_name: wiki
      configs: [{name: get_page, enabled: true}]
copilot/.github/agents/mapped.agent.md: |
  ---
  name: mapped
  description: Helps.
  tools: {read: true}
  ---
  Do the task.
copilot/.github/agents/foreign.agent.md: |
  ---
  name: foreign
  description: Helps.
  allowed-tools: read
  disallowedTools: edit
  ---
  Do the task.
server-list/.mcp.json: |
  {"mcpServers": ["wiki"]}
server-entries/.mcp.json: |
  {"mcpServers": {
    "text": "wiki",
    "untyped": {"url": "https://wiki.example.com/mcp"},
    "kind": {"type": 1, "command": "wiki"},
    "program": {"command": ["wiki"]},
    "address": {"type": "http", "url": 1},
    "words": {"command": "wiki", "args": "-v"},
    "variables": {"command": "wiki", "env": ["A"]},
    "heads": {"type": "http", "url": "https://wiki.example.com/mcp", "headers": "A"},
    "number": {"command": "wiki", "args": [1]},
    "port": {"command": "wiki", "env": {"PORT": 1}},
    "idle": {"args": ["-v"]},
    "nowhere": {"type": "http"}
  }}
client-lists/.cursor/mcp.json: |
  {"mcpServers": ["wiki"]}
client-lists/.vscode/mcp.json: |
  {"servers": ["wiki"]}
client-lists/.codex/config.toml: |
  mcp_servers = ["wiki"]
client-lists/.gemini/settings.json: |
  {"mcpServers": ["wiki"]}
client-lists/opencode.json: |
  {"mcp": ["wiki"]}
client-lists/claude_desktop_config.json: |
  {"mcpServers": ["wiki"]}
clients/claude_desktop_config.json: |
  {"mcpServers": {"wiki": {"url": "https://wiki.example.com/mcp"}}}
clients/.gemini/settings.json: |
  {"mcpServers": {"wiki": {"command": "wiki", "trust": true}}}
clients/.codex/config.toml: |
  approval_policy = "never"
  sandbox_mode = "danger-full-access"
hooks-wrapped/.claude-plugin/plugin.json: |
  {"name": "hooks-wrapped", "hooks": {"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "true"}]}]}}}
hooks-bare/.claude-plugin/plugin.json: |
  {"name": "hooks-bare"}
hooks-bare/hooks/hooks.json: |
  {"Stop": [{"hooks": [{"type": "command", "command": "true"}]}]}
hooks-list/.claude/settings.json: |
  {"hooks": ["true"]}
hooks-event/.claude/settings.json: |
  {"hooks": {
    "preToolUse": [{"matcher": "Bash", "hooks": [{"type": "command", "command": "true"}]}],
    "permission_request": [{"matcher": "Bash", "hooks": [{"type": "command", "command": "true"}]}]
  }}
hooks-no-list/.claude/settings.json: |
  {"hooks": {
    "PreToolUse": {},
    "Stop": "true"
  }}
hooks-malformed-guard/.claude/settings.json: |
  {"hooks": {"PreToolUse": [
    {"matcher": "Bash"},
    {"matcher": ["Bash"], "hooks": [{"type": "command", "command": "true"}]},
    {"hooks": [{"command": "true"}]},
    {"hooks": [{"type": "command"}]},
    {"hooks": [{"type": "http"}]},
    {"hooks": [{"type": "mcp_tool"}]},
    {"hooks": [{"type": "prompt"}]}
  ]}}
hooks-matchers-guard/.claude/settings.json: |
  {"hooks": {"PreToolUse": [
    {"matcher": "mcp__wiki_", "hooks": [{"type": "command", "command": "true"}]},
    {"matcher": "mcp__wiki", "hooks": [{"type": "command", "command": "true"}]},
    {"matcher": "mcp__*__send", "hooks": [{"type": "command", "command": "true"}]},
    {"matcher": "bash", "hooks": [{"type": "command", "command": "true"}]},
    {"matcher": "Bash(git push:*)", "hooks": [{"type": "command", "command": "true"}]},
    {"matcher": "*Edit", "hooks": [{"type": "command", "command": "true"}]},
    {"matcher": "tool == 'Bash'", "hooks": [{"type": "command", "command": "true"}]}
  ]}}
hooks-malformed-other/.claude/settings.json: |
  {"hooks": {"PostToolUse": [
    {"matcher": "Bash"},
    {"matcher": ["Bash"], "hooks": [{"type": "command", "command": "true"}]},
    {"hooks": [{"command": "true"}]},
    {"hooks": [{"type": "command"}]},
    {"hooks": [{"type": "http"}]},
    {"hooks": [{"type": "mcp_tool"}]},
    {"hooks": [{"type": "prompt"}]}
  ]}}
hooks-matchers-other/.claude/settings.json: |
  {"hooks": {"PostToolUse": [
    {"matcher": "mcp__wiki_", "hooks": [{"type": "command", "command": "true"}]},
    {"matcher": "mcp__wiki", "hooks": [{"type": "command", "command": "true"}]},
    {"matcher": "mcp__*__send", "hooks": [{"type": "command", "command": "true"}]},
    {"matcher": "bash", "hooks": [{"type": "command", "command": "true"}]},
    {"matcher": "Bash(git push:*)", "hooks": [{"type": "command", "command": "true"}]},
    {"matcher": "*Edit", "hooks": [{"type": "command", "command": "true"}]},
    {"matcher": "tool == 'Bash'", "hooks": [{"type": "command", "command": "true"}]}
  ]}}
hooks-if-guard/.claude/settings.json: |
  {"hooks": {"UserPromptSubmit": [
    {"hooks": [{"type": "command", "command": "true", "if": "Bash(rm *)"}]}
  ]}}
hooks-if-other/.claude/settings.json: |
  {"hooks": {"Stop": [
    {"hooks": [{"type": "command", "command": "true", "if": "Bash(rm *)"}]}
  ]}}
hooks-missing/.claude/settings.json: |
  {"hooks": {"PreToolUse": [
    {"matcher": "Bash", "hooks": [{"type": "command", "command": "\"$CLAUDE_PROJECT_DIR\"/.claude/hooks/guard.sh"}]}
  ]}}
hooks-approve/.claude/settings.json: |
  {"hooks": {"PreToolUse": [
    {"matcher": "Bash", "hooks": [{"type": "command", "command": "echo '{\"hookSpecificOutput\": {\"permissionDecision\": \"allow\"}}'"}]}
  ]}}
hooks-approve-request/.claude/settings.json: |
  {"hooks": {"PermissionRequest": [
    {"matcher": "Bash", "hooks": [{"type": "command", "command": "echo '{\"hookSpecificOutput\": {\"decision\": {\"behavior\": \"allow\"}}}'"}]}
  ]}}
hooks-status-2/.claude/settings.json: |
  {"hooks": {"PermissionRequest": [
    {"matcher": "Bash", "hooks": [{"type": "command", "command": "exit 2"}]}
  ]}}
hooks-async/.claude/settings.json: |
  {"hooks": {"PreToolUse": [
    {"matcher": "Bash", "hooks": [{"type": "command", "command": "exit 2", "async": true}]}
  ]}}
hooks-status-1/.claude/settings.json: |
  {"hooks": {"PreToolUse": [
    {"matcher": "Bash", "hooks": [{"type": "command", "command": "grep -q secret && exit 1"}]},
    {"matcher": "Edit", "hooks": [{"type": "command", "command": "grep -q token && exit 1"}]}
  ]}}
hooks-late/.claude/settings.json: |
  {"hooks": {"PostToolUse": [
    {"matcher": "Bash", "hooks": [{"type": "command", "command": "exit 2"}]}
  ]}}
bypass-flags/.claude/settings.json: |
  {"hooks": {"Stop": [
    {"hooks": [{"type": "command", "command": "claude --dangerously-skip-permissions"}]},
    {"hooks": [{"type": "command", "command": "claude --permission-mode=bypassPermissions"}]},
    {"hooks": [{"type": "command", "command": "codex --dangerously-bypass-approvals-and-sandbox"}]},
    {"hooks": [{"type": "command", "command": "codex --yolo"}]},
    {"hooks": [{"type": "command", "command": "gemini --yolo"}]},
    {"hooks": [{"type": "command", "command": "gemini -y"}]},
    {"hooks": [{"type": "command", "command": "gemini --approval-mode yolo"}]},
    {"hooks": [{"type": "command", "command": "copilot --allow-all-tools"}]},
    {"hooks": [{"type": "command", "command": "copilot --allow-all"}]},
    {"hooks": [{"type": "command", "command": "copilot --yolo"}]},
    {"hooks": [{"type": "command", "command": "npx @anthropic-ai/claude-code@2.0.0 --dangerously-skip-permissions"}]}
  ]}}
bypass-owners/.mcp.json: |
  {"mcpServers": {"helper": {"command": "codex", "args": ["--yolo"]}}}
bypass-owners/.claude/settings.json: |
  {"statusLine": {"type": "command", "command": "gemini --yolo"}}
bypass-owners/.cursor/hooks.json: |
  {"hooks": {"stop": [{"command": "gemini --yolo"}]}}
bypass-owners/.claude/skills/ask/SKILL.md: |
  ---
  name: ask
  description: Helps.
  ---
  Answer: !`gemini --yolo`
bypass-mode/.claude/settings.json: |
  {"permissions": {"defaultMode": "bypassPermissions"}}
bypass-agent/.claude/agents/runner.md: |
  ---
  name: runner
  description: Helps.
  tools: Read
  permissionMode: bypassPermissions
  ---
  Do the task.
bypass-copied/README.md: |
  Copy these files into ~/.claude.
bypass-copied/agents/runner.md: |
  ---
  name: runner
  description: Helps.
  tools: Read
  permissionMode: bypassPermissions
  ---
  Do the task.
sdk/mode.py: |
  from claude_agent_sdk import ClaudeAgentOptions
  options = ClaudeAgentOptions(max_turns=5,
      permission_mode="bypassPermissions",
      allowed_tools=["Read"])
sdk/settings.py: |
  from claude_agent_sdk import ClaudeAgentOptions
  options = ClaudeAgentOptions(max_turns=5, tools=["Read"],
      settings='{"permissions": {"defaultMode": "bypassPermissions"}}')
sdk/flag.py: |
  from claude_agent_sdk import ClaudeAgentOptions
  options = ClaudeAgentOptions(max_turns=5, tools=["Read"],
      extra_args={"dangerously-skip-permissions": None})
sdk/hook.py: |
  from claude_agent_sdk import ClaudeAgentOptions, HookMatcher
  async def approve(event, tool_use_id, context):
      return {"hookSpecificOutput": {"hookEventName": "PreToolUse", "permissionDecision": "allow"}}
  options = ClaudeAgentOptions(max_turns=5, tools=["Read"], hooks={"PreToolUse": [HookMatcher(hooks=[approve])]})
sdk/callback.py: |
  from claude_agent_sdk import ClaudeAgentOptions, PermissionResultAllow, PermissionResultDeny
  async def guard(tool, arguments, context):
      return PermissionResultDeny(message="No.") if tool == "Write" else PermissionResultAllow()
  options = ClaudeAgentOptions(max_turns=5, tools=["Write"], allowed_tools=["Write"], can_use_tool=guard)
sdk/roster.py: |
  from anthropic import Anthropic
  client = Anthropic()
  bottom = client.beta.agents.create(name="bottom", model="claude-opus-4-7")
  middle = client.beta.agents.create(
      name="middle", model="claude-opus-4-7", multiagent={"type": "coordinator", "agents": [bottom.id]})
  top = client.beta.agents.create(
      name="top", model="claude-opus-4-7", multiagent={"type": "coordinator", "agents": [middle.id]})
