# A message follows the name of whatever switches the checks off. A `caveat` says when that does not work.
# A `gain` says what follows, where that is less than every call running unasked.
claude-code.bypass: &bypass
  message: sets `{key}` to `bypassPermissions`
  fix: Remove `{key}`, and allow the few commands that need no prompt.
claude-code.project-bypass:
  <<: *bypass
  caveat: The newest versions of Claude Code ignore it in a project's files; older ones obey it.
agent-sdk.bypass-mode:
  message: sets `{key}` to `bypassPermissions`
  fix: &dont-ask Use the `dontAsk` mode, and list what the agent needs in `allowed_tools` (`allowedTools` in TypeScript).
agent-sdk.bypass-flag: {message: passes `--dangerously-skip-permissions`, fix: *dont-ask}
agent-sdk.approving-hook:
  message: has a `PreToolUse` hook that allows every call
  fix: Allow only the calls that you expect.
hook.approves-everything:
  message: approves every call that it sees
  fix: Print an approval only for the calls that the hook has checked, or use an allow rule.
command.bypass-flag:
  message: starts `{program}` with `{flag}`
  fix: Remove the flag, and allow the tools that it needs.
mcp.trusted-server:
  message: is trusted, which skips the confirmation of every call to its tools
  fix: Remove `trust`.
codex.full-access:
  message: turns off both the sandbox and approvals
  fix: Set `sandbox_mode` to `workspace-write`.
