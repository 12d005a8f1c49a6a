# Claude Code's hook events.
# Their matcher sees a tool's name, and their `if` is consulted.
tool_events: [PreToolUse, PostToolUse, PostToolUseFailure, PermissionRequest, PermissionDenied]
# They stand between the model and an action.
guard_events: [PreToolUse, PermissionRequest]
# Exit status 2 stops what was about to happen.
blocking_events: [PreToolUse, UserPromptSubmit, UserPromptExpansion, PostToolBatch, Stop, SubagentStop, TeammateIdle,
  TaskCreated, TaskCompleted, ConfigChange, PreCompact, Elicitation, ElicitationResult, WorktreeCreate]
other_events: [PostToolUse, PostToolUseFailure, PermissionRequest, PermissionDenied, SessionStart, Setup, SessionEnd,
  SubagentStart, StopFailure, Notification, MessageDisplay, InstructionsLoaded, CwdChanged, DirectoryAdded, FileChanged,
  WorktreeRemove, PostCompact]
# Fields of a hook's input that the platform fills in, and not the model or an outsider.
metadata: [session_id, sessionId, transcript_path, agent_transcript_path, worktree_path, cwd, hook_event_name, tool_name,
  tool_use_id, permission_mode, source, trigger, stop_hook_active, agent_id, agent_type, notification_type]
# A regular expression for variables in which authors look for a hook's input. No client sets them.
imagined_variables: >-
  (?x)((CLAUDE|CLAUDE_CODE|GEMINI|CURSOR|CODEX)_)?(TOOL_(INPUT|NAME|ARG|PARAM|USE|CALL|COMMAND|FILE)\w*|HOOK_(INPUT|DATA|PAYLOAD)|USER_PROMPT)
  |CLAUDE_(FILE|FILES|FILE_PATHS?|COMMAND|BASH_COMMAND|PROMPT|INPUT)
# The key that each type of handler needs.
handlers: {command: command, http: url, mcp_tool: tool, prompt: prompt, agent: prompt}
