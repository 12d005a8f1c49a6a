agent-sdk.allowed-tools-under-bypass:
  message: "`allowed_tools` only pre-approves, so under `bypassPermissions` `{subject}` keeps the tools it omits."
  fix: &restrict List the built-in tools under `tools`, which removes the others.
agent-sdk.allowed-tools-under-bypass.camel-case:
  message: "`allowedTools` only pre-approves, so under `bypassPermissions` `{subject}` keeps the tools it omits."
  fix: *restrict
agent-sdk.callback-skipped:
  message: "`{callback}` is never asked about `{tool}`, which `{subject}` has pre-approved."
  fix: Make the check in a `PreToolUse` hook, which sees every call, or remove this approval.
