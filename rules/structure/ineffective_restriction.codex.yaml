codex.project-profile:
  message: Codex ignores `profile` in a project's config, so the limits of the profile that it names do not apply.
  fix: Set `sandbox_mode` and `approval_policy` at the top level.
codex.project-keys:
  message: Codex ignores {keys} in a project's config. Older versions obey them, as does a copy in `~/.codex`.
  fix: Move them to your own `~/.codex/config.toml`.
  level: note
codex.no-proxy:
  message: Domain rules bind only when `features.network_proxy` is on, so Codex's commands reach every host.
  fix: Turn `features.network_proxy` on.
codex.displaced-profile:
  message: "`sandbox_mode` displaces `default_permissions`, so the limits of this permission profile do not apply."
  fix: Remove `sandbox_mode`.
codex.no-sandbox-to-close:
  message: This applies only under `workspace-write`. With `danger-full-access` the network is open.
  fix: Set `sandbox_mode` to `workspace-write`.
codex.agent-sandbox:
  message: Codex ignores a subagent's `sandbox_mode` since version 0.149, so `{subject}` is not held to `{mode}`.
    It runs in the sandbox of the session that starts it.
  fix: Do not count on it. Run the work in a session of its own, with `codex exec --sandbox {mode}`.
codex.agent-wider-sandbox:
  message: Codex ignores a subagent's `sandbox_mode` since version 0.149. Older versions give `{subject}` `{mode}`.
  fix: Remove `sandbox_mode`.
  level: note
codex.agent-server-limits:
  message: Codex ignores a subagent's `mcp_servers` since version 0.149, so `{subject}` keeps every tool of the
    session's servers.
  fix: Limit the servers in `config.toml`.
codex.agent-servers:
  message: Codex ignores a subagent's `mcp_servers` since version 0.149, so `{subject}` has only the session's servers.
  fix: Declare the servers in `config.toml`.
  level: note
