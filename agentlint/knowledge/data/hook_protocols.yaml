# How each client's hooks refuse. In all of them the event comes on standard input, and exit status 2 blocks.
#
#   refusals      by event, or under "*": the JSON objects that block. Each maps a field's path to its accepted values
#   arguments     by event: the path of the object that holds the call's arguments
#   approves      events on which a printed approval skips the prompt
#   fails_closed  events on which any failure blocks
#   higher        a status above 2 blocks too

claude-code:
  arguments: &nested {PreToolUse: .tool_input, PermissionRequest: .tool_input}
  approves: [PreToolUse, PermissionRequest]
  refusals:
    PreToolUse:
      - &full {hookSpecificOutput.permissionDecision: deny ask defer, hookSpecificOutput.hookEventName: PreToolUse}
      - &block {decision: block}
      - &stop {continue: "false"}
    PermissionRequest:
      - &request {hookSpecificOutput.decision.behavior: deny, hookSpecificOutput.hookEventName: PermissionRequest}
      - *stop
    UserPromptSubmit: [*block, *stop]

codex:
  arguments: *nested
  approves: [PermissionRequest]
  refusals:
    PreToolUse: [{<<: *full, hookSpecificOutput.permissionDecision: deny}, *block]
    PermissionRequest: [*request]
    UserPromptSubmit: [*block, *stop]

gemini:
  arguments: {BeforeTool: .tool_input}
  higher: true
  refusals: {"*": [{decision: deny block ask}, *stop]}

cursor:
  arguments: {beforeShellExecution: "", beforeReadFile: "", preToolUse: .tool_input}
  refusals:
    # It also runs hooks that were written for Claude Code, so those forms are taken to work.
    "*": [{permission: deny ask}, {hookSpecificOutput.permissionDecision: deny ask}, *block, *stop]
    preToolUse: [{permission: deny}, {hookSpecificOutput.permissionDecision: deny}, *block, *stop]
    beforeSubmitPrompt: [*stop, *block]

vscode:
  approves: [PreToolUse, preToolUse, PermissionRequest, permissionRequest]
  fails_closed: [preToolUse]  # In Copilot CLI, whose spelling this is.
  refusals:
    PreToolUse: [&asks {hookSpecificOutput.permissionDecision: deny ask}, *stop]
    preToolUse: [{permissionDecision: deny ask}, *asks, *stop]
