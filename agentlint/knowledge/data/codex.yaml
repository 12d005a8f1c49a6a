# Codex CLI. It has no tool that reads files: the shell does that.
tools:
  shell: {kind: shell, can: [exec], asks: true}
  apply_patch: {kind: file, can: [write], asks: true}
  web_search: {kind: web, can: [ingest]}
  spawn_agent: {kind: delegation}
inherited: [shell, apply_patch, web_search, spawn_agent]

# Values of `approvals_reviewer` with which a model answers the prompts.
model_reviewers: [auto_review, guardian_subagent]

sandbox_modes: [read-only, workspace-write, danger-full-access]
approval_policies: [on-request, never, on-failure]
# Keys that Codex removes from a project's config.
user_only: [openai_base_url, chatgpt_base_url, model_provider, model_providers, notify, profile, profiles, otel,
  apps_mcp_product_sku, responses_api_metadata, experimental_realtime_ws_base_url,
  experimental_realtime_webrtc_call_base_url]
