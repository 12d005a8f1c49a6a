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
  message: "`{agent}` is a leaf with a roster of its own, and delegation is one level deep."
  fix: List its agents on the top orchestrator instead.
managed-agents.unused-server:
  message: No toolset of `{agent}` uses the server `{server}`, and the API rejects that.
  fix: Remove the server.
  level: warning
