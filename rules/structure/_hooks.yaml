# Hooks that never run. On an event that can block, that is an ineffective restriction; on any other, invalid config.
hook.if-without-tool:
  message: "`if` tests a tool call and `{event}` has none, so the hook never runs."
  fix: Remove `if`.
  level: warning
hook.dead-matcher:
  message: "The `{event}` hook does not run for the tools that it is meant for: its matcher {why.message}."
  fix: "{why.fix}"
  level: warning

# A message completes "its matcher ...".
matcher.repairable: {message: "{why.message}", fix: "Write `{repair}`."}
matcher.no-plugin-prefix: {message: "names `{server}` without the prefix that a plugin's own server gets"}
matcher.name-prefix: {message: "is compared with whole tool names, and `{part}` is only the start of some"}
matcher.server-only: {message: "is compared with whole tool names, and `{part}` is only a server's"}
matcher.glob: {message: "is a regular expression, in which `_*` is no wildcard"}
matcher.case: {message: "is case-sensitive, and no tool is called `{part}`"}
matcher.permission-rule:
  message: sees only the tool's name, so `{part}` matches nothing
  fix: Match `{tool}`, and put the permission rule in the handler's `if`.
matcher.invalid: {message: is not a valid regular expression, fix: "Write tool names, such as `Edit|Write`."}
matcher.impossible:
  message: needs a character that no tool's name has
  fix: Write tool names, such as `Edit|Write`, and test the tool's input in `if` or in the command.
matcher.foreign-tool: {message: "names `{part}`, and {client} calls that tool `{meant}`", fix: "Write `{meant}`."}
matcher.tests-command:
  message: names the tool `{part}`, and on this event it is compared with the command's text
  fix: Remove the matcher, or write a pattern for the commands.
matcher.foreign-prefix:
  message: looks for `mcp__`, and in {client} the names of MCP tools start with `{meant}`
  fix: Match names that start with `{meant}`.
