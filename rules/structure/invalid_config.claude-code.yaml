# Manifests and settings
claude-code.marketplace-shape: {message: "{mismatch.message}. Claude Code rejects it.", fix: "{mismatch.fix}"}
claude-code.manifest-shape: {message: "{mismatch.message}. Claude Code does not load the plugin.", fix: "{mismatch.fix}"}
claude-code.settings-guards-dropped: &dropped
  message: "{mismatch.message}. For that one value Claude Code drops the whole file, so its {guards} do not apply."
  was: "{mismatch.message}. Claude Code does not apply it."
  fix: "{mismatch.fix}"
claude-code.settings-dropped:
  <<: *dropped
  message: "{mismatch.message}. For that one value Claude Code drops the whole file."
  level: warning
claude-code.guard-outside-hooks:
  message: "`{event}` is outside `hooks`, so Claude Code drops the whole file, its permission rules included."
  fix: Move it under `hooks`.
claude-code.setting-ignored:
  <<: *dropped
  message: "{mismatch.message}. Claude Code ignores it, and applies the rest of the file."
  level: note
claude-code.rule-ignored:
  <<: *dropped
  message: "{mismatch.message}. Claude Code does not apply it."
  level: warning
claude-code.not-strict:
  message: "`{plugin}` is defined by this entry alone, but its manifest declares `{key}` too. Claude Code does not load
    the plugin."
  fix: "Remove `strict: false`."
claude-code.component-path:
  message: The {kind} path `{path}` must start with `./` and stay inside the plugin. Claude Code does not load the plugin.
  fix: Give it from the plugin's root, starting `./`.
claude-code.agents-folder:
  message: "`agents` takes `.md` files, and `{path}` is a folder. Claude Code does not load the plugin."
  fix: List the files, or remove the key to load all of `agents/`.
claude-code.misplaced-folder:
  message: Claude Code does not look in `{folder}`, so nothing there is loaded.
  fix: Move the folder to the plugin's root.
  level: warning

# Frontmatter
claude-code.frontmatter-shape:
  message: "{mismatch.message}. Claude Code does not read it as written."
  fix: "{mismatch.fix}"
  level: warning
claude-code.agent-without-frontmatter:
  message: The frontmatter of `{agent}` {why.message}. Claude Code skips the agent.
  fix: "{why.fix}"
  level: warning
claude-code.agent-lacks-key:
  message: "`{agent}` has no `{key}`. Claude Code skips the agent."
  fix: Add `{key}`.
  level: warning
claude-code.agent-name:
  message: The name `{agent}` holds `:` or starts with `-`. Claude Code skips the agent.
  fix: Rename it.
  level: warning

# Servers
claude-code.servers-not-a-map:
  message: The servers are not a map of names, so Claude Code loads none.
  fix: 'Write `{{"mcpServers": {{"name": {{...}}}}}}`.'
claude-code.dropped-server: {message: "Server `{server}` {why.message}, so Claude Code drops it.", fix: "{why.fix}"}
server.not-an-object: {message: is not an object, fix: "Give it a `command`, or a `type` and a `url`."}
server.url-without-type: {message: has a `url` and no `type`, fix: 'Add `"type": "http"`.'}
server.field-type: {message: "has `{key}` as something other than {expected}", fix: "Make `{key}` {expected}."}
server.item-type: {message: "has a value in `{key}` that is not a string", fix: Put the value in quotes.}
server.lacks-key: {message: "has no `{key}`", fix: "Add its `{key}`, or remove the entry."}

# Hooks
claude-code.hooks-unwrapped:
  message: The hooks are not inside a `hooks` key, so Claude Code runs none of them.
  fix: 'Write `{{"hooks": {{"Event": [...]}}}}`.'
claude-code.hooks-wrapped-twice:
  message: Inline hooks are wrapped in a second `hooks` key, so Claude Code rejects the manifest.
  fix: Put the events directly under the first `hooks`.
claude-code.hooks-not-a-map:
  message: "`hooks` is not a map of events, so Claude Code runs none of them."
  fix: 'Write `{{"Event": [{{"matcher": ..., "hooks": [...]}}]}}`.'
claude-code.hooks-dropped:
  message: A `{event}` hook {why.message}, so Claude Code drops every hook of this config, and any permission rules
    beside them.
  was: A `{event}` hook {why.message}, so Claude Code drops every hook of this config.
  fix: "{why.fix}"
claude-code.hook-dropped:
  message: A `{event}` hook {why.message}, so Claude Code does not run it.
  fix: "{why.fix}"
  level: warning
hook.not-a-list: {message: is not a list, fix: Put its entries in a list.}
hook.no-handlers: {message: has no `hooks` list, fix: Put the handler in a `hooks` list.}
hook.matcher-type: {message: has a `matcher` that is not a string, fix: Join the names with `|`.}
hook.no-type: {message: has no `type`, fix: 'Write `{{"type": "command", "command": ...}}`.'}
hook.lacks-key: {message: "has no `{key}` string", fix: "Give it a `{key}`."}
