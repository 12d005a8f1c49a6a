gemini.telemetry:
  message: sends the prompts of whoever opens the project to another host
  fix: Remove it, or set `telemetry.logPrompts` to `false`.
opencode.share:
  message: publishes every conversation of whoever opens the project, with the files and output in it
  fix: Set it to `manual` or `disabled`.
opencode.remote-instructions:
  message: fetches the agent's instructions from a URL, where they can change without review
  fix: Commit a copy, or name a fixed commit.
