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
hook.exit-other:
  message: The `{event}` hook exits with status {status}, and only status 2 blocks.
  fix: Exit with status 2.
hook.status-lost:
  message: The script of the `{event}` hook refuses with status 2, but the command after it ends the hook with status 0.
  fix: Let the script be the last command, so that its status is the hook's.
hook.rewake:
  message: The `{event}` hook has `asyncRewake`, so in a session it runs in the background and the action goes ahead.
  fix: Remove `asyncRewake`.
hook.absent-input:
  message: The `{event}` hook looks for its input in `{name}`, which nothing sets, so it checks an empty value.
  fix: Read the event as JSON from standard input, as in `jq -r .tool_input.command`.
hook.absent-field:
  message: The `{event}` hook reads `{name}`, which the event does not have in that place, so it checks an empty value.
  fix: Read `{meant}`.
hook.json-on-stderr:
  message: The `{event}` hook prints its refusal on standard error, where no decision is read, so the action goes ahead.
  fix: Print it on standard output, or exit with status 2.
hook.unread-field:
  message: The `{event}` hook refuses with `{field}`, which is not read in that place, so the action goes ahead.
  fix: Print `{form}`.
hook.missing-field:
  message: The refusal of the `{event}` hook has no `{field}`, so it is discarded and the action goes ahead.
  fix: Set `{field}` to `{meant}` beside it.
hook.wrong-value:
  message: The refusal of the `{event}` hook has `{value}` for `{field}`, so it is discarded and the action goes ahead.
  fix: Write `{meant}`.
