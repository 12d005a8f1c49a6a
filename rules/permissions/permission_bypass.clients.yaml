codex.no-sandbox:
  message: turns off the sandbox, and Codex asks only before it leaves one
  fix: Set `sandbox_mode` to `workspace-write`.
codex.auto-review:
  message: has a model answer Codex's prompts
  fix: Set `approvals_reviewer` to `user`.
  caveat: That model may refuse, but no person sees the request.
gemini.auto-edit:
  message: starts Gemini CLI in `auto_edit` mode, which approves `web_fetch` as well as edits
  gain: injected text can change files and send data to any URL with nobody asked
  fix: Remove the mode, or list `web_fetch` in `tools.confirmationRequired`.
cursor.no-sandbox:
  message: turns off Cursor's sandbox
  gain: commands that run unasked reach every file and host
  fix: Set `type` to `workspace_readwrite`.
vscode.auto-approve: &vscode
  message: approves every tool call with `{name}`
  fix: Remove it, and approve the few commands that need no prompt in `chat.tools.terminal.autoApprove`.
vscode.former-auto-approve:
  <<: *vscode
  caveat: Newer versions of VS Code have dropped this name; older ones obey it.
vscode.permission-level:
  <<: *vscode
  caveat: VS Code warns each user once.
