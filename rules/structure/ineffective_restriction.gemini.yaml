gemini.excluded-command:
  message: Gemini CLI compares exclusions with whole tool names, so `{entry}` blocks nothing.
  fix: Exclude the whole tool, or deny the command with `commandPrefix` in a policy file that is loaded.
gemini.former-key:
  message: Gemini CLI no longer reads `{old}`, so it restricts nothing.
  fix: Move it to `{new}`.
gemini.project-policy:
  message: Gemini CLI does not load a project's `.gemini/policies`, so these rules stop nothing.
  fix: Name the folder in `policyPaths` in `.gemini/settings.json`.
gemini.yolo-in-settings:
  message: Gemini CLI takes `yolo` only from a flag, so it starts in the default mode.
  fix: Remove it.
  level: note
