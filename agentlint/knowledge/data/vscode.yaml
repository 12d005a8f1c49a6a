# VS Code's settings that bear on agents. Its tools are in copilot.yaml.

# Maps from a command to whether it is approved, under today's name and former ones. Later ones win.
terminal_lists: [github.copilot.chat.agent.terminal.allowList, chat.agent.terminal.allowList,
  chat.tools.terminal.autoApprove, chat.agent.terminal.autoApprove]
# Here `true` means that the command asks.
terminal_deny_lists: [github.copilot.chat.agent.terminal.denyList, chat.agent.terminal.denyList]
# The built-in entries that ask, as far as they bear on what a list opens.
always_asked: [rm, curl, wget, eval]

approve_everything:
  chat.tools.autoApprove: {values: [true], reason: vscode.former-auto-approve}
  chat.tools.global.autoApprove: {values: [true], reason: vscode.auto-approve}
  chat.permissions.default: {values: [autoApprove, autopilot], reason: vscode.permission-level}

other_settings: [mcp.servers, chat.tools.urls.autoApprove, chat.tools.terminal.enableAutoApprove,
  chat.tools.terminal.ignoreDefaultAutoApproveRules, chat.agent.sandbox.enabled, chat.agent.sandbox.allowNetwork,
  chat.agent.allowedNetworkDomains, chat.agent.deniedNetworkDomains]
