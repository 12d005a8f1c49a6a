opencode.overridden:
  message: In opencode the last matching rule wins, so `{entry}` undoes the limit on {undone} above it.
  fix: Put the wider rule first.
opencode.exact-command:
  message: opencode matches a pattern against the whole command, so with any further argument {patterns} runs unasked.
  fix: End each pattern with a space and `*`, as in `{meant} *`.
opencode.write-is-edit:
  message: In opencode `edit` governs all writing, and it is allowed here, so limiting `write` does nothing.
  fix: Set `edit` under `permission` to `deny` or `ask`.
opencode.unlisted-tools:
  message: "`tools` is not an allowlist in opencode: what it leaves out stays on, so `{subject}` also runs {tools} unasked."
  fix: Deny what is not needed under `permission`.
opencode.foreign-key:
  message: "`{name}` is not a key of opencode's, so it restricts nothing."
  fix: Write the rules under `permission`.
