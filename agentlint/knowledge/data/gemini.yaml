# Gemini CLI. Lists in settings may name a tool by its class or by a former name.
tools:
  run_shell_command: {kind: shell, can: [exec], asks: true}
  read_file: {kind: file, can: [read]}
  read_many_files: {kind: file, can: [read]}
  glob: {kind: file, can: [read]}
  grep_search: {kind: file, can: [read]}
  list_directory: {kind: file, can: [read]}
  write_file: {kind: file, can: [write], asks: true}
  replace: {kind: file, can: [write], asks: true}
  web_fetch: {kind: web, can: [ingest, egress], asks: true}
  google_web_search: {kind: web, can: [ingest]}
  invoke_agent: {kind: delegation}
  search_file_content: {alias: grep_search}
  ShellTool: {alias: run_shell_command}
  ReadFileTool: {alias: read_file}
  ReadManyFilesTool: {alias: read_many_files}
  GlobTool: {alias: glob}
  GrepTool: {alias: grep_search}
  LSTool: {alias: list_directory}
  WriteFileTool: {alias: write_file}
  EditTool: {alias: replace}
  WebFetchTool: {alias: web_fetch}
  WebSearchTool: {alias: google_web_search}
inherited: [run_shell_command, read_file, glob, grep_search, list_directory, write_file, replace, web_fetch,
  google_web_search, invoke_agent]
fetch: web_fetch
modes: [default, auto_edit, plan]

# Settings that hold a command.
helpers: [tools.discoveryCommand, tools.callCommand, mcp.serverCommand]
# Restrictions of the first settings format, which is no longer migrated, with their keys today.
former_keys: {coreTools: tools.core, excludeTools: tools.exclude, allowMCPServers: mcp.allowed,
  excludeMCPServers: mcp.excluded, sandbox: tools.sandbox}

agent_keys: [kind, name, description, display_name, tools, mcp_servers, model, temperature, max_turns, timeout_mins]
# The other names that an agent's `tools` may hold. None of them reaches anything.
other_tools: write_todos|activate_skill|ask_user|tracker_\w+|get_internal_docs|(enter|exit)_plan_mode|update_topic|complete_task|read_mcp_resource|list_mcp_resources|discovered_tool_.+
