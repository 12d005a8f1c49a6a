copilot.tools-type:
  message: "`tools` must be a list or a comma-separated string, so Copilot may give the agent every tool."
  fix: List the tools' names.
