copilot.foreign-key:
  message: "`{key}` is not a key of Copilot's agents, so the agent gets every tool."
  fix: List the tools that it needs under `tools`.
vscode.no-wildcard:
  message: VS Code reads `{entry}` as literal text, in which `*` is no wildcard, so this entry matches no command.
  fix: Write the command's first words alone, or a regular expression between slashes.
vscode.not-for-workspaces:
  message: A workspace cannot set `{name}`, so VS Code ignores it here.
  fix: Remove it.
  level: note
