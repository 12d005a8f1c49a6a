managed-agents.agent-shape: {message: "{mismatch.message}. The API rejects `{agent}`.", fix: "{mismatch.fix}"}
managed-agents.environment-shape: {message: "{mismatch.message}. The API rejects the environment.", fix: "{mismatch.fix}"}
managed-agents.invalid-schema:
  message: "{mismatch.message}. The `output_schema` of `{agent}` is not valid JSON Schema."
  fix: "{mismatch.fix}"
  level: warning
managed-agents.bare-null:
  message: YAML reads this `null` as no value, so the `output_schema` of `{agent}` is not valid JSON Schema.
  fix: 'Quote it: `"null"`.'
  level: warning
managed-agents.nested-roster:
  message: "`{agent}` is a subagent with subagents of its own, and delegation is one level deep."
  was: "`{agent}` is a leaf with a roster of its own, and delegation is one level deep."
  fix: List its agents on the top orchestrator instead.
managed-agents.unused-server:
  message: No toolset of `{agent}` uses the server `{server}`, and the API rejects that.
  fix: Remove the server.
  level: warning
managed-agents.no-url-source:
  message: "`url_sources` leaves `web_fetch` no source of URLs, so the API rejects `{agent}`."
  fix: Keep one source, or disable `web_fetch`.
managed-agents.empty-url-source:
  message: "`{key}` lists no tools, so the API rejects `{agent}`."
  fix: Name a tool, or write `all` or `none`.
managed-agents.unknown-url-source:
  message: "`{key}` names `{tool}`, which is no such tool of `{agent}`, so the API rejects the agent."
  fix: Name the agent's custom tools under `client_tool_results`, and `web_search` or `web_fetch` under `server_tool_results`.
managed-agents.domain:
  message: "`{domain}` is not a plain host name, so the API rejects the `{tool}` of `{agent}`."
  fix: Write a name such as `docs.example.com`, with no scheme, port or wildcard. Subdomains are covered too.
managed-agents.no-agents:
  message: "`{key}` is enabled with no inline agents and no predefined ones, so the API refuses to create `{agent}`."
  fix: List an agent under `predefined_agents`, or disable `{key}`.
  level: warning  # An update may rely on the stored list.
managed-agents.packages-unreachable:
  message: "`packages` cannot be installed under `limited` networking, so the API rejects the environment."
  fix: "Set `allow_package_managers: true`, which opens the package registries, or remove `packages`."
