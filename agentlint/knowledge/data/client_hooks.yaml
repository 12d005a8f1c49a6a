# The hooks of clients other than Claude Code.
#
# guards       events that can stop a tool call; the usual one is first
# prompts      events that can stop a prompt
# observers    events on which nothing can be stopped
# commands     a handler's keys that hold a command
# tool_events  events whose matcher is a regular expression for a tool's name
# tools        what matchers call the tool for each job of tool_names.yaml
# single_tool  events that concern one tool, and whose matcher tests its input
# matches_command  events whose matcher tests the command's text, with the tool's name that is put there by mistake
# nested       a handler runs only inside the `hooks` list of a group
# background   a handler with `async` is not waited for
codex:
  nested: true
  background: true
  guards: [PreToolUse, PermissionRequest]
  prompts: [UserPromptSubmit]
  observers: [SessionStart, SessionEnd, SubagentStart, PostToolUse]
  commands: [command, commandWindows, command_windows]
  tool_events: [PreToolUse, PermissionRequest, PostToolUse]
  tools: {shell: Bash}
  mcp_prefix: mcp__
gemini:
  nested: true
  guards: [BeforeTool]
  prompts: [BeforeAgent]
  observers: [SessionStart, SessionEnd, Notification, PreCompress]
  commands: [command]
  tool_events: [BeforeTool, AfterTool]
  tools: {shell: run_shell_command, write: write_file, edit: replace, read: read_file, fetch: web_fetch}
  mcp_prefix: mcp_
cursor:
  guards: [preToolUse, beforeShellExecution, beforeMCPExecution, beforeReadFile, beforeTabFileRead]
  prompts: [beforeSubmitPrompt]
  observers: [sessionEnd, afterFileEdit, afterShellExecution, afterMCPExecution, postToolUse, postToolUseFailure,
    afterAgentResponse, afterAgentThought, afterTabFileEdit, preCompact]
  commands: [command]
  tool_events: [preToolUse, postToolUse, postToolUseFailure]
  tools: {shell: Shell, write: Write, edit: Write, read: Read}
  mcp_prefix: "MCP:"
  single_tool: {beforeShellExecution: Shell, beforeMCPExecution: MCP, beforeReadFile: Read, beforeTabFileRead: TabRead}
  matches_command: {beforeShellExecution: Shell}
vscode:
  guards: [PreToolUse, preToolUse, permissionRequest, PermissionRequest]
  prompts: [UserPromptSubmit]
  observers: [sessionEnd, SessionEnd, errorOccurred]
  commands: [command, bash, linux, osx, exec, windows, powershell]
  ignores_matcher: true
