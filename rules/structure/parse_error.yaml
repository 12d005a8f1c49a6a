# What a platform does with a file that it cannot parse.
agentlint.not-analysed:
  message: agentlint has not analysed it, though the platform may load it.
  fix: Make it a plain UTF-8 file within agentlint's limits, or exclude it.
agentlint.broken-lock: {message: No server is compared with it. Run `agentlint lock` to write it again.}
agentlint.broken-tool-list: {message: Its tools are not compared with the lock.}
code.broken-file: {message: Nothing in it was analysed.}
code.partly-analysed: {message: agentlint has analysed only part of it., fix: Correct the file.}
crewai.broken-config: {message: CrewAI raises an error when the crew is built.}
copilot.broken-agent: {message: "Copilot may skip the agent, or load it with every tool."}
managed-agents.broken-file: {message: "The {kind} cannot be deployed."}
client.does-not-start: {message: "{client} does not start in this project."}
client.agent-skipped: {message: "{client} skips the agent."}
client.command-skipped: {message: "{client} skips the command."}
codex.broken-rules: {message: "Codex drops every rule, those that forbid included."}
mcp.broken-config: {message: "{client} loads nothing from it."}

claude-code.broken-marketplace: {message: Claude Code does not load the marketplace.}
claude-code.broken-manifest: {message: Claude Code does not load the plugin.}
claude-code.broken-settings: {message: "Claude Code skips the whole file, so none of its deny rules or hooks apply."}
claude-code.broken-plugin-settings: {message: Claude Code does not apply it.}
claude-code.broken-servers: {message: Claude Code loads no servers from it.}
claude-code.broken-hooks: {message: Claude Code runs no hook from it.}
claude-code.broken-commands: {message: Claude Code starts nothing from it.}
claude-code.broken-project-agent:
  message: Claude Code skips the agent.
  fix: &quote Correct the syntax. Most often, the whole value needs quotes or an indented block.
claude-code.broken-plugin-agent:
  message: Claude Code still loads the agent, with every field dropped, so it inherits all tools.
  fix: *quote
claude-code.broken-inferred-agent:
  message: In a plugin, Claude Code still loads the agent, with every field dropped, so it inherits all tools. Copied
    into `.claude/agents/`, it is skipped.
  fix: *quote
claude-code.broken-skill:
  message: Claude Code loads the body with every field dropped, restrictions included.
  fix: *quote
