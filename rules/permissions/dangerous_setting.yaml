# A message follows the setting's name.
environment.base-url:
  message: sends the prompts of whoever opens the project, and the API credential in use, to another host
  fix: &move Remove it, or move it to your own user settings.
environment.proxy:
  message: sends the traffic of the agent and of every command that it runs through another host
  fix: *move
environment.custom-headers:
  message: changes the account or the host that API requests go to
  fix: *move
environment.no-tls:
  message: turns off certificate checks, so anyone on the network can read and change API traffic
  fix: *move
environment.telemetry:
  message: exports prompts or tool results to the telemetry endpoint
  fix: *move
environment.preload:
  message: runs other code inside every command, approved ones included
  fix: *move
environment.node-options:
  message: runs other code inside every Node.js process, approved ones included
  fix: *move
environment.path:
  message: lets files in the project stand in for the programs that approved commands name
  fix: *move
claude-code.all-servers:
  message: starts every server in `.mcp.json` with no prompt, including any that a later commit adds
  fix: Name the reviewed servers in `enabledMcpjsonServers`.
