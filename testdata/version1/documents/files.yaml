# The repository that the JSON documents here describe: `committed`, then `edited` on top of it.
committed:
  agentlint.toml: |
    [[suppress]]
    rule = "cycle"
    path = "nowhere/"
    reason = "Gives a notice."
  news/agent.yaml: |
    name: news
    model: claude-opus-4-7
    callable_agents:
      - {manifest: ./extractor.yaml}
      - {manifest: ./editor.yaml}
      - {id: agent_elsewhere}
  news/extractor.yaml: |
    name: extractor
    model: claude-opus-4-7
    tools:
      - type: agent_toolset_20260401
        default_config: {enabled: false}
        configs:
          - {name: read, enabled: true}
    output_schema:
      type: array
      items:
        type: object
        additionalProperties: false
        properties:
          doc_id: {type: string}
          quote: {type: string}
  news/editor.yaml: |
    name: editor
    model: claude-opus-4-7
  .mcp.json: |
    {"mcpServers": {"crm": {"type": "http", "url": "https://crm.example.com/mcp"}}}
  .claude/settings.json: |
    {"permissions": {"allow": ["Bash(git status)", "Edit"]}}
  .claude/agents/clerk.md: |
    ---
    name: clerk
    description: Keeps the records.
    tools: Read, Edit, Bash, Agent, mcp__crm__frobnicate
    ---
    Keep the records.
  sources/lease.txt: |
    The tenant keeps the garden. Rent is 1,200 a month.
  reply.json: |
    [
      {"doc_id": "lease", "quote": "The tenant keeps the garden."},
      {"doc_id": "lease", "quote": "Rent is 1,300 a month", "extra": 1},
      {"doc_id": "deed", "quote": "Nothing"}
    ]
edited:
  news/editor.yaml: |
    name: editor
    model: claude-opus-4-7
    tools:
      - type: agent_toolset_20260401
        default_config: {enabled: false}
        configs:
          - {name: write, enabled: true}
          - {name: web_fetch, enabled: true}
