# opencode. Its tools go by their permission keys, and none asks by default.
tools:
  bash: {kind: shell, can: [exec]}
  read: {kind: file, can: [read]}
  grep: {kind: file, can: [read]}
  edit: {kind: file, can: [write]}
  webfetch: {kind: web, can: [ingest, egress]}
  websearch: {kind: web, can: [ingest]}
  task: {kind: delegation}
inherited: [bash, read, grep, edit, webfetch, websearch, task]

# Every key of `permission` that is not an MCP tool's name.
keys: [bash, read, grep, glob, list, edit, webfetch, websearch, codesearch, task, skill, lsp, question, todowrite,
  todoread, external_directory, doom_loop, plan_enter, plan_exit]
# In a `tools` map, each of these sets `edit`.
edit_tools: [write, edit, patch]

# The built-in agents. A config's rules come after theirs.
agents:
  build: {mode: primary}
  plan: {mode: primary, permission: {edit: deny}}
  general: {mode: subagent}
  explore:
    mode: subagent
    permission: {"*": deny, bash: allow, read: allow, grep: allow, webfetch: allow, websearch: allow}

fetch: webfetch
# Other products' ways to restrict an agent. opencode hands unknown keys to the model as options.
foreign_keys: [permissions, allowed-tools, allowedTools, allowed_tools, disallowedTools, disallowed-tools]
# Built-in providers, for which a user may hold a credential, with their own domains.
providers:
  anthropic: [anthropic.com]
  openai: [openai.com, chatgpt.com]
  google: [googleapis.com]
  gemini: [googleapis.com]
  openrouter: [openrouter.ai]
  opencode: [opencode.ai]
  github-copilot: [githubcopilot.com]
  github: [github.com, github.ai]
  deepseek: [deepseek.com]
  groq: [groq.com]
  mistral: [mistral.ai]
  xai: [x.ai]
