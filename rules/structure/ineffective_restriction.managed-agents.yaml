managed-agents.unknown-host-key:
  message: The API has no `{key}` on `{tool}`, so `{subject}` can still reach any host.
  fix: List plain host names under `{meant}`, beside the tool's `name`.
managed-agents.builtin-default-on:
  message: "`configs` does not limit `{subject}`: the default is on, so it holds the other built-in tools too."
  fix: &default-off "Set `default_config: {{enabled: false}}` on the toolset."
managed-agents.server-default-on:
  message: "`configs` does not limit `{subject}`: the default is on, so it holds the other tools of `{server}` too."
  fix: *default-off
