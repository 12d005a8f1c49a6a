# Cursor's tools, by the names that its permission entries give them.
tools:
  Shell: {kind: shell, can: [exec], asks: true}
  Read: {kind: file, can: [read]}
  Write: {kind: file, can: [write]}
  WebFetch: {kind: web, can: [ingest, egress], asks: true}
  Task: {kind: delegation}
inherited: [Shell, Read, Write, WebFetch, Task]
fetch: WebFetch
sandbox_types: [workspace_readwrite, workspace_readonly, insecure_none]
# Settings of the command line that a project's `cli.json` may not hold, with the values that restrict.
user_only_limits:
  approvalMode: [allowlist]
  sandbox.mode: [enabled]
  sandbox.networkAccess: [allowlist, user_config_only, user_config_with_defaults]
