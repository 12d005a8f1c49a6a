# Codex CLI. It has no tool that reads files: the shell does that.
tools:
  shell: {kind: shell, can: [exec], asks: true}
  apply_patch: {kind: file, can: [write], asks: true}
  web_search: {kind: web, can: [ingest]}
  spawn_agent: {kind: delegation}
inherited: [shell, apply_patch, web_search, spawn_agent]

# Values of `approvals_reviewer` with which a model answers the prompts.
model_reviewers: [auto_review, guardian_subagent]
