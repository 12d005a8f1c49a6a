# Hooks that are written to block, and do not.
hook.event-spelling:
  message: Event names are exact, so the hooks under `{event}` never run.
  fix: Write `{meant}`.
hook.missing-script:
  message: The `{event}` hook runs `{script}`, which does not exist, so it checks nothing.
  fix: Add the script, or correct its path.
hook.status-ignored:
  message: The `{event}` hook exits with status 2, which this event ignores.
  fix: Print a JSON decision, or move the hook to `PreToolUse`.
hook.too-late:
  message: The `{event}` hook tries to block an event that cannot be blocked.
  fix: Move it to `PreToolUse` or `UserPromptSubmit`, which run before the action.
hook.async:
  message: The `{event}` hook is `async`, so the action goes ahead without waiting for it.
  fix: Remove `async`.
hook.exit-1:
  message: The `{event}` hook exits with status 1, and only status 2 blocks.
  fix: Exit with status 2.
