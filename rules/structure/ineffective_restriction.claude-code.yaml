# `subject` is the agent, skill, plugin or rule. `fix_by_hand` stands in for `fix` where `--fix` has no edit.

# Frontmatter
claude-code.lost-key:
  message: The frontmatter of `{subject}` {why.message}, so `{key}` is lost.
  fix: "{why.fix}"
claude-code.lost-tools:
  message: The frontmatter of `{subject}` {why.message}, so `tools` is lost and the agent inherits every tool.
  fix: "{why.fix}"
claude-code.misnamed-key: &misnamed
  message: "`{key}` is not a field of {family}s, so Claude Code ignores it on `{subject}` and it restricts nothing."
  fix: Rename the key to `{meant}`.
  fix_by_hand: Merge it into `{meant}`.
claude-code.misnamed-tools:
  <<: *misnamed
  message: "`{key}` is not a field of {family}s, so Claude Code ignores it on `{subject}` and it inherits every tool."
claude-code.tools-on-skill:
  message: "`tools` is not a field of {kind}s, so every tool stays callable while `{subject}` runs."
  fix: Remove it, and list what the skill must not use under `disallowed-tools`.

# An agent's tools
claude-code.tools-specifier:
  message: "`{entry}` gives `{subject}` all of `{tool}`: in `tools`, a specifier limits nothing."
  fix: Remove `{tool}`, or write it bare and put the limit in permission rules or a hook.
claude-code.subagent-list:
  message: "`{entry}` limits only a main-thread agent. As a subagent, `{subject}` can start any agent."
  fix: Make it the main thread with the `agent` setting, or remove `{tool}`.
claude-code.unknown-disallowed:
  message: "`{tool}` matches no tool, so it takes nothing away from `{subject}`."
  fix: Write `{meant}`.
claude-code.disallowed-glob:
  message: "`{tool}` takes nothing away from `{subject}`: in `disallowedTools`, a wildcard stands only for a whole server."
  fix: Name each tool or the whole server, or put the pattern under `permissions.deny`.

# Plugins
claude-code.plugin-agent-mode:
  message: Claude Code ignores `permissionMode` on a plugin's agent, so it does not guard `{subject}`.
  fix: Take the tools away with `tools` or `disallowedTools`, or ship it in `.claude/agents/`.
claude-code.plugin-agent-hooks:
  message: Claude Code ignores `hooks` on a plugin's agent, so it does not guard `{subject}`.
  fix: Take the tools away with `tools` or `disallowedTools`, or move the hook to the plugin's `hooks/hooks.json`.
claude-code.plugin-permissions:
  message: Claude Code ignores `permissions` in a plugin, so these rules of `{subject}` do not apply.
  fix: Move the rules to the project's `.claude/settings.json`, or use `disallowedTools` on the agents.

# Deny and ask rules
claude-code.rules-outside-permissions:
  message: "`{subject}` is outside `permissions`, so Claude Code applies none of its rules."
  fix: Move it under `permissions`.
claude-code.unread-rules:
  message: Claude Code reads no key `{subject}`, so nothing that is listed there is restricted.
  fix: Write each entry as a rule, such as `Read(./.env)`, under `permissions.deny` or `permissions.ask`.
claude-code.one-slash:
  message: "`{subject}` protects nothing outside the project: a path with one leading slash starts at the project's folder."
  fix: Write `{meant}`.
claude-code.malformed-rule:
  message: "`{subject}` does not end at its closing parenthesis, so Claude Code skips the rule."
  fix: Write it as `Tool(pattern)`, one rule to a string.
claude-code.empty-specifier:
  message: "`{subject}` never matches: its parentheses are empty."
  fix: Write `{tool}`, or say between the parentheses what it is to match.
claude-code.rule-case:
  message: "`{subject}` never matches: tool names are case-sensitive."
  fix: Write `{meant}`.
claude-code.path-rule-tool:
  message: "`{subject}` never matches: Claude Code consults only `Read` and `Edit` rules for paths."
  fix: Write `{meant}`.
claude-code.bash-command-form:
  message: "`{subject}` does not match what it means to: Claude Code ignores the `command:` form for Bash."
  fix: Remove `command:` from the rule.
claude-code.bash-inner-colon:
  message: "`{subject}` does not match what it means to: `:*` is a wildcard only at the end of a rule."
  fix: Write a space in place of the colon.
claude-code.websearch-specifier:
  message: "`{subject}` does not match what it means to: `WebSearch` takes no specifier."
  fix: Write `WebSearch`.
claude-code.webfetch-without-domain:
  message: "`{subject}` does not match what it means to: a host needs the `domain:` prefix."
  fix: Write `WebFetch(domain:HOST)`.
