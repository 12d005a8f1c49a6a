# How each client's hooks refuse. In all of them the event comes on standard input, and exit status 2 blocks.
#
#   refusals      by event, or under "*": the JSON objects that block. Each maps a field's path to its accepted values
#   approves      events on which a printed approval skips the prompt
#   fails_closed  events on which any failure blocks
#   higher        a status above 2 blocks too

claude-code:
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
  approves: [PermissionRequest]
  refusals:
    PreToolUse: [{<<: *full, hookSpecificOutput.permissionDecision: deny}, *block]
    PermissionRequest: [*request]
    UserPromptSubmit: [*block, *stop]

gemini:
  higher: true
  refusals: {"*": [{decision: deny block ask}, *stop]}

cursor:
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
