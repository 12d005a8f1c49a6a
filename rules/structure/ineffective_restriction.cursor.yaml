cursor.no-deny-list:
  message: Cursor's `permissions.json` has allowlists only, and ignores `{name}`.
  fix: Refuse the calls in a `beforeShellExecution` or `beforeMCPExecution` hook.
cursor.agent-tools:
  message: Cursor's subagents have no `{name}` key, so `{subject}` gets every tool.
  fix: "Set `readonly: true` if it should not write."
