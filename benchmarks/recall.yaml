# Public fixes of defects in agent tools and MCP servers. recall.py states the method and explains the keys.
# The rows are model-labelled, from each commit's diff.

- repository: crewAIInc/crewAI-examples
  commit: b0fdfefdb84a81a9f197fcdd31892463fea9f6aa
  language: python
  split: tune
  kind: eval
  fix: removes
  functions:
  - path: stock_analysis/src/stock_analysis/tools/calculator_tool.py
    name: _run
    parent: [10, 12]
    fixed: [13, 63]
  - path: trip_planner/tools/calculator_tools.py
    name: calculate
    parent: [5, 15]
    fixed: [8, 64]
  - path: prep-for-a-meeting/tools/ExaSearchTool.py
    name: get_contents
    parent: [18, 28]
    fixed: [20, 52]

- repository: crewAIInc/crewAI-examples
  commit: 5668e345087794a4185dbe043761127fcba5d417
  language: python
  split: tune
  kind: path
  fix: narrows
  functions:
  - path: landing_page_generator/src/landing_page_generator/tools/file_tools.py
    name: write_file
    parent: [6, 25]
    fixed: [9, 82]

- repository: dbt-labs/dbt-mcp
  commit: 6534507b5e7a729758d5baece155602cad0bb22f
  language: python
  split: tune
  kind: options
  fix: removes
  functions:
  - path: src/dbt_mcp/dbt_cli/tools.py
    name: _run_dbt_command
    parent: [33, 118]
    fixed: [52, 149]

- repository: gventuri/pandas-ai
  commit: e3d7d1dc259918565c0db08d535d8fd28fa7a465
  language: python
  split: tune
  kind: eval
  fix: narrows
  functions:
  - path: pandasai/__init__.py
    name: run_code
    parent: [163, 211]
    fixed: [185, 253]

- repository: HKUDS/nanobot
  commit: 5c9cb3a208a0a9b3e543c510753269073579adaa
  language: python
  split: tune
  kind: path
  fix: removes
  functions:
  - path: nanobot/agent/tools/filesystem.py
    name: _resolve_path
    parent: [10, 18]
    fixed: [10, 21]
  - path: nanobot/agent/tools/filesystem.py
    name: ReadFileTool.execute
    parent: [49, 62]
    fixed: [52, 65]
  - path: nanobot/agent/tools/filesystem.py
    name: WriteFileTool.execute
    parent: [97, 106]
    fixed: [100, 109]

- repository: HKUDS/nanobot
  commit: 6e2b6396a49db05355a442e0733e07b9a4b592c4
  language: python
  split: tune
  kind: url
  fix: narrows
  functions:
  - path: nanobot/agent/tools/web.py
    name: WebFetchTool.execute
    parent: [227, 236]
    fixed: [234, 243]
  - path: nanobot/agent/tools/web.py
    name: WebFetchTool._fetch_readability
    parent: [272, 311]
    fixed: [281, 327]

- repository: huggingface/smolagents
  commit: f570ed5e17999d4cf7d5e79c2830fbaefab8a794
  language: python
  split: tune
  kind: query
  fix: removes
  functions:
  - path: src/smolagents/vision_web_browser.py
    name: search_item_ctrl_f
    parent: [87, 102]
    fixed: [105, 121]

- repository: MervinPraison/PraisonAI
  commit: 3cd664bf7b7db5f774c1e7e3123a1a24c68ba700
  language: python
  split: tune
  kind: query
  fix: removes
  folder: src/praisonai-agents
  functions:
  - path: src/praisonai-agents/praisonaiagents/tools/duckdb_tools.py
    name: load_csv
    parent: [105, 167]
    fixed: [125, 198]

- repository: MervinPraison/PraisonAI
  commit: 004dcfef45e8fe8b48591140ac31b03c930469cd
  language: python
  split: tune
  kind: url
  fix: narrows
  folder: src/praisonai-agents
  functions:
  - path: src/praisonai-agents/praisonaiagents/tools/spider_tools.py
    name: SpiderTools.scrape_page
    parent: [100, 210]
    fixed: [111, 221]

- repository: modelcontextprotocol/servers
  commit: 9e5d5b8e4b5dd6fa4fc84cad5eb291568024aad4
  language: python
  split: tune
  kind: options
  fix: removes
  functions:
  - path: src/git/src/mcp_server_git/server.py
    name: git_diff
    parent: [118, 119]
    fixed: [118, 124]
  - path: src/git/src/mcp_server_git/server.py
    name: git_checkout
    parent: [181, 183]
    fixed: [186, 193]

- repository: Power-Agent/PowerMCP
  commit: c1861d3c8130ab96fdb9cf1c7cb0baf779f20802
  language: python
  split: tune
  kind: path
  fix: removes
  functions:
  - path: HOPE/src/hope_mcp_server/core.py
    name: hope_read_output
    parent: [1166, 1216]
    fixed: [1166, 1223]

- repository: strands-agents/tools
  commit: 4de42a09f8289c62a3d1f16aab117c7e44286347
  language: python
  split: tune
  kind: path
  fix: removes
  functions:
  - path: src/strands_tools/rss.py
    name: get_feed_file_path
    parent: [36, 37]
    fixed: [36, 41]
  - path: src/strands_tools/rss.py
    name: load_feed_data
    parent: [105, 114]
    fixed: [109, 118]
  - path: src/strands_tools/rss.py
    name: save_feed_data
    parent: [116, 118]
    fixed: [120, 122]

- repository: strands-agents/tools
  commit: 5fa67ede717c0769f0e9fbe291ed586b373a1c50
  language: python
  split: tune
  kind: eval
  fix: narrows
  functions:
  - path: src/strands_tools/calculator.py
    name: parse_expression
    parent: [114, 170]
    fixed: [212, 241]

- repository: alfonsograziano/node-code-sandbox-mcp
  commit: 79d7fcaeac887061d5e48d12866574262236717f
  language: typescript
  split: tune
  kind: shell
  fix: removes
  functions:
  - path: src/tools/stop.ts
    name: stopSandbox
    parent: [9, 49]
    fixed: [15, 59]

- repository: Coding-Solo/godot-mcp
  commit: 96fe4f78c95a4accaa93090ba62be090df8fc54f
  language: typescript
  split: tune
  kind: shell
  fix: removes
  functions:
  - path: src/index.ts
    name: executeOperation
    parent: [475, 543]
    fixed: [474, 533]

- repository: cyanheads/git-mcp-server
  commit: 0dbd6995ccdf76ab770b58013034365b2d06c4d9
  language: typescript
  split: tune
  kind: shell
  fix: removes
  advisory: GHSA-3q26-f695-pp76
  functions:
  - path: src/mcp-server/tools/gitAdd/logic.ts
    name: addGitFiles
    parent: [48, 231]
    fixed: [48, 193]

- repository: ihor-sokoliuk/mcp-searxng
  commit: 14575eaaa46a21391477d2b68673858ba6b52bd6
  language: typescript
  split: tune
  kind: url
  fix: narrows
  functions:
  - path: src/url-reader.ts
    name: fetchAndConvertToMarkdown
    parent: [285, 468]
    fixed: [227, 414]

- repository: joshuayoes/ios-simulator-mcp
  commit: eb53a4f2cc8bbeb13e8d6d930f00167befcdb809
  language: typescript
  split: tune
  kind: shell
  fix: removes
  functions:
  - path: src/index.ts
    name: ui_tap
    parent: [166, 206]
    fixed: [195, 251]
  - path: src/index.ts
    name: ui_type
    parent: [210, 249]
    fixed: [255, 308]

- repository: modelcontextprotocol/servers
  commit: d00c60df9d74dba8a3bb13113f8904407cda594f
  language: typescript
  split: tune
  kind: path
  fix: removes
  functions:
  - path: src/filesystem/index.ts
    name: validatePath
    parent: [57, 95]
    fixed: [71, 110]
  - path: src/filesystem/index.ts
    name: CallToolRequestSchema
    parent: [562, 840]
    fixed: [589, 891]

- repository: n24q02m/better-godot-mcp
  commit: e9f6b9e688b4594fd03deec8118833aa719c0a93
  language: typescript
  split: tune
  kind: path
  fix: narrows
  functions:
  - path: src/tools/composite/shader.ts
    name: handleShader
    parent: [75, 188]
    fixed: [76, 189]

- repository: supabase-community/supabase-mcp
  commit: c3e263c3c982b1b3c9b3545641e06171fa078cb8
  language: typescript
  split: tune
  kind: query
  fix: removes
  functions:
  - path: packages/mcp-server-supabase/src/pg-meta/index.ts
    name: listTablesSql
    parent: [16, 36]
    fixed: [16, 41]
  - path: packages/mcp-server-supabase/src/tools/database-operation-tools.ts
    name: list_tables
    parent: [25, 151]
    fixed: [25, 152]

- repository: zcaceres/markdownify-mcp
  commit: 1be7be3abfe795361a7a84b56a941016d34505b8
  language: typescript
  split: tune
  kind: shell
  fix: narrows
  functions:
  - path: src/Markdownify.ts
    name: _markitdown
    parent: [19, 44]
    fixed: [20, 50]
