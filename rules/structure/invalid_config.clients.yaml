copilot.tools-type:
  message: "`tools` must be a list or a comma-separated string, so Copilot may give the agent every tool."
  fix: List the tools' names.

client.bad-choice:
  message: "`{name}` has a value that {client} does not know, so it does not start in this project."
  fix: Use one of {choices:all}.
client.agent-lacks:
  message: The agent lacks {keys}, so {client} does not load it.
  fix: Add {keys}.
  level: warning

cursor.sandbox-type:
  message: Cursor has no sandbox of this `type`, so the one that was meant does not apply.
  fix: Use one of {choices:all}.
  level: warning

codex.untrusted:
  message: From version 0.149, Codex does not start with the `untrusted` approval policy. It is read as older versions
    read it.
  fix: Use `on-request`, with a `read-only` sandbox if commands that change anything should ask.
  level: note
codex.bad-decision:
  message: This is not a decision that Codex knows, so it drops every rule, those that forbid included.
  fix: Use one of {choices:all}.
codex.bad-pattern:
  message: The rule has no list of words as its `pattern`, so Codex drops every rule, those that forbid included.
  fix: Write `pattern = ["git", "push"]`.

gemini.agent-name:
  message: An agent's name takes lower-case letters, digits, `-` and `_`, so Gemini CLI does not load this one.
  fix: Rename it.
  level: warning
gemini.agent-keys:
  message: Gemini CLI does not know {keys}, and so does not load the agent.
  fix: Remove {keys}.
  level: warning
gemini.agent-tools:
  message: "`tools` is not a list, so Gemini CLI does not load the agent."
  fix: List the tools' names.
  level: warning
gemini.agent-tool:
  message: Gemini CLI has no tool called `{tool}`, and so does not load the agent.
  fix: Use its own names, such as `read_file`, `run_shell_command` or `mcp_SERVER_TOOL`.
  level: warning

opencode.tools-type:
  message: "`tools` must map names to `true` or `false`, so opencode rejects this config."
  fix: Write the rules under `permission`.
opencode.bad-action:
  message: This is not an action that opencode knows, so it rejects this config.
  fix: Use one of {choices:all}.
