cursor.no-deny-list:
  message: Cursor's `permissions.json` has allowlists only, and ignores `{name}`.
  fix: Refuse the calls in a `beforeShellExecution` or `beforeMCPExecution` hook.
cursor.project-key:
  message: A project's `cli.json` may set only `permissions.allow` and `permissions.deny`, so `{name}` restricts nothing.
  fix: Put rules under `permissions.deny`, and other settings in your own `~/.cursor/cli-config.json`.
cursor.agent-tools:
  message: Cursor's subagents have no `{name}` key, so `{subject}` gets every tool.
  fix: "Set `readonly: true` if it should not write."
