copilot.foreign-key:
  message: "`{key}` is not a key of Copilot's agents, so the agent gets every tool."
  fix: List the tools that it needs under `tools`.
