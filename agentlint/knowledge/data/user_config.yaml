# Where each client keeps config outside a project. `--user` reads what is named here, and nothing else.
#
# A place is a list of spellings, and the first that applies is used. One applies when its `$VARIABLE` is set, and when
# its `linux:`, `darwin:` or `win32:` prefix is this system. One that starts with `/` or a drive is the administrator's.

# Sign-in state and transcripts. They are not read even when a link or a setting leads to one.
never: [.credentials.json, .claude.json, auth.json, oauth_creds.json, google_accounts.json, mcp-oauth-tokens.json,
  mcp-auth.json, state.vscdb, "*.jsonl", id_rsa, id_ed25519, id_ecdsa]
# Scripts that the user's hooks and helpers may run, from a client's folder.
scripts: [hooks, scripts, bin, "*.sh", "*.py", "*.js", "*.mjs", "*.cjs", "*.ts", "*.ps1"]
# A project's own config, which a client reads even when git ignores it.
local: [.claude/settings.json, .claude/settings.local.json, .claude/agents, .claude/commands, .claude/skills, .claude/hooks,
  .mcp.json, CLAUDE.local.md, .codex/config.toml, .codex/hooks.json, .codex/rules, .codex/agents, .gemini/settings.json,
  .gemini/agents, .gemini/commands, opencode.json, opencode.jsonc, .cursor/cli.json, .cursor/permissions.json,
  .cursor/sandbox.json, .cursor/mcp.json, .cursor/hooks.json, .vscode/settings.json, .vscode/mcp.json]

claude_code:
  user: [$CLAUDE_CONFIG_DIR, ~/.claude]
  state: [$CLAUDE_CONFIG_DIR/.claude.json, ~/.claude.json]
  plugins: [$CLAUDE_CODE_PLUGIN_CACHE_DIR, $CLAUDE_CONFIG_DIR/plugins, ~/.claude/plugins]
  managed: ["darwin:/Library/Application Support/ClaudeCode", "win32:C:/Program Files/ClaudeCode", /etc/claude-code]
  instructions: [CLAUDE.md, "rules/**/*.md"]

# By the name of the platform, lowest priority first.
#   files:   a glob from the place, with the project file that it is read as
#   plugins: the same for plugins' manifests. `named_by` is the part of the path, from 0, that names the plugin
#   keys:    for a JSON file that also holds other programs' settings, the keys that are read
#   last:    it overrides the project
clients:
  Claude Desktop:
    - place: ["darwin:~/Library/Application Support/Claude", "win32:$APPDATA/Claude", $XDG_CONFIG_HOME/Claude, ~/.config/Claude]
      files: {claude_desktop_config.json: claude_desktop_config.json}
  Codex:
    - place: [/etc/codex]
      files: {config.toml: .codex/config.toml}
    - place: [$CODEX_HOME, ~/.codex]
      files:
        config.toml: .codex/config.toml
        hooks.json: .codex/hooks.json
        rules/*.rules: .codex/rules/*.rules
        agents/**/*.toml: .codex/agents/**/*.toml
      plugins: {plugins/cache/*/*/*/.codex-plugin/plugin.json: .codex-plugin/plugin.json}
      named_by: 3
      instructions: [AGENTS.md, AGENTS.override.md]
  Gemini CLI:
    - place: &gemini ["darwin:/Library/Application Support/GeminiCli", "win32:C:/ProgramData/gemini-cli", /etc/gemini-cli]
      files: {system-defaults.json: .gemini/settings.json}
    - place: [$GEMINI_CLI_HOME/.gemini, ~/.gemini]
      files:
        settings.json: .gemini/settings.json
        policies/*.toml: .gemini/policies/*.toml
        agents/*.md: .gemini/agents/*.md
        commands/**/*.toml: .gemini/commands/**/*.toml
      plugins: {extensions/*/gemini-extension.json: gemini-extension.json}
      named_by: 1
      instructions: [GEMINI.md]
    - place: *gemini
      files: {settings.json: .gemini/settings.json}
      last: true
  opencode:
    - place: [$XDG_CONFIG_HOME/opencode, ~/.config/opencode]
      files:
        opencode.json: opencode.json
        opencode.jsonc: opencode.jsonc
        agent/**/*.md: .opencode/agent/**/*.md
        agents/**/*.md: .opencode/agent/**/*.md
        command/**/*.md: .opencode/command/**/*.md
        commands/**/*.md: .opencode/command/**/*.md
        plugin/*.[jt]s: .opencode/plugin/*.js
        plugins/*.[jt]s: .opencode/plugin/*.js
      instructions: [AGENTS.md]
  Cursor:
    - place: [~/.cursor]
      files:
        cli-config.json: .cursor/cli.json
        permissions.json: .cursor/permissions.json
        sandbox.json: .cursor/sandbox.json
        mcp.json: .cursor/mcp.json
        hooks.json: .cursor/hooks.json
        agents/*.md: .cursor/agents/*.md
      keys: {cli-config.json: [permissions]}
      plugins: {plugins/local/*/.cursor-plugin/plugin.json: .cursor-plugin/plugin.json}
      named_by: 2
  VS Code:
    - place: ["darwin:~/Library/Application Support/Code/User", "win32:$APPDATA/Code/User", $XDG_CONFIG_HOME/Code/User, ~/.config/Code/User]
      files:
        settings.json: .vscode/settings.json
        mcp.json: .vscode/mcp.json
      keys: {settings.json: [chat, chat.*, mcp, mcp.*, github.copilot.chat.agent.*]}
