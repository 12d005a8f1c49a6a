github-actions.ignored-input:
  message: "This version of the action does not read `{input}`, so it takes nothing away from the agent of `{subject}`."
  fix: "Use {instead}."
github-actions.unquoted-specifier:
  message: This version of the action splits `claude_args` at unquoted parentheses, so the agent of `{subject}` gets all
    of `{tool}`.
  fix: Put the list of tools in quotes.
github-actions.allowlist-under-bypass:
  message: "`--allowedTools` only approves tools. With permission checks off, the agent of `{subject}` has all the
    others too."
  fix: Turn permission checks back on. In CI, whatever is not allowed is then refused.
github-actions.flat-key:
  message: Gemini CLI ignores `{setting}` from version 0.25.0, so it takes no tool away from the agent of `{subject}`.
  fix: Move the list to `{instead}`.
github-actions.unenforced-prefix:
  message: From version {first} until {fixed}, Gemini CLI does not hold the shell to the commands in `tools.core`, so the
    agent of `{subject}` can run any.
  fix: Use version {fixed} or later.
