# Public fixes of defects in agent tools and MCP servers. recall.py states the method and explains the keys.
# The rows are model-labelled, from each commit's diff.

- repository: awslabs/mcp
  commit: a4e73bacc9622bbc619c2c64a31fec5a98eb3378
  language: python
  split: held-out
  kind: path
  fix: removes
  folder: src/document-loader-mcp-server
  functions:
  - path: src/document-loader-mcp-server/awslabs/document_loader_mcp_server/server.py
    name: read_document
    parent: [226, 269]
    fixed: [271, 314]
  - path: src/document-loader-mcp-server/awslabs/document_loader_mcp_server/server.py
    name: read_image
    parent: [272, 306]
    fixed: [317, 351]
  - path: src/document-loader-mcp-server/awslabs/document_loader_mcp_server/server.py
    name: _extract_pdf_text_sync
    parent: [74, 83]
    fixed: [99, 108]
  - path: src/document-loader-mcp-server/awslabs/document_loader_mcp_server/server.py
    name: _convert_document_sync
    parent: [86, 90]
    fixed: [111, 115]
  - path: src/document-loader-mcp-server/awslabs/document_loader_mcp_server/server.py
    name: _load_image_sync
    parent: [93, 95]
    fixed: [118, 120]

- repository: awslabs/mcp
  commit: 926d5bccca12a5807b03d611f27ac989666b1325
  language: python
  split: held-out
  kind: path
  fix: removes
  folder: src/ccapi-mcp-server
  functions:
  - path: src/ccapi-mcp-server/awslabs/ccapi_mcp_server/iac_generator.py
    name: _handle_existing_template
    parent: [138, 203]
    fixed: [133, 180]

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
  fix: unscored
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

- repository: getzep/graphiti
  commit: 7d65d5e77e89a199a62d737634eaa26dbb04d037
  language: python
  split: held-out
  kind: query
  fix: removes
  functions:
  - path: graphiti_core/search/search_filters.py
    name: node_search_filter_query_constructor
    parent: [79, 95]
    fixed: [86, 104]
  - path: mcp_server/src/graphiti_mcp_server.py
    name: search_nodes
    parent: [407, 484]
    fixed: [407, 484]

- repository: gventuri/pandas-ai
  commit: e3d7d1dc259918565c0db08d535d8fd28fa7a465
  language: python
  split: tune
  kind: eval
  fix: unscored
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
  fix: unscored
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

- repository: jerryjliu/llama_index
  commit: 9f3e50a803f519af9ab62e63d413441c43001d81
  language: python
  split: held-out
  kind: eval
  fix: unscored
  advisory: CVE-2023-39662
  functions:
  - path: llama_index/query_engine/pandas_query_engine.py
    name: default_output_processor
    parent: [38, 86]
    fixed: [39, 87]

- repository: langroid/langroid
  commit: 36e7e7db4dd1636de225c2c66c84052b1e9ac3c3
  language: python
  split: held-out
  kind: pandas
  fix: unscored
  functions:
  - path: langroid/agent/special/table_chat_agent.py
    name: pandas_eval
    parent: [195, 237]
    fixed: [195, 239]

- repository: langroid/langroid
  commit: 56e2756ecab70a70a7e6edbee2f2187b8484683e
  language: python
  split: held-out
  kind: path
  fix: removes
  functions:
  - path: langroid/agent/tools/file_tools.py
    name: ReadFileTool.handle
    parent: [56, 74]
    fixed: [61, 83]
  - path: langroid/agent/tools/file_tools.py
    name: WriteFileTool.handle
    parent: [165, 178]
    fixed: [174, 191]
  - path: langroid/agent/tools/file_tools.py
    name: ListDirTool.handle
    parent: [221, 236]
    fixed: [234, 253]

- repository: langroid/langroid
  commit: 5a3097d9dd6378b08ced5480b0caf76cc58d00fa
  language: python
  split: held-out
  kind: query
  fix: unscored
  advisory: GHSA-2pq5-3q89-j7cc
  functions:
  - path: langroid/agent/special/neo4j/neo4j_chat_agent.py
    name: cypher_retrieval_tool
    parent: [300, 336]
    fixed: [308, 351]
  - path: langroid/agent/special/neo4j/neo4j_chat_agent.py
    name: cypher_creation_tool
    parent: [338, 356]
    fixed: [353, 378]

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
  fix: unscored
  folder: src/praisonai-agents
  functions:
  - path: src/praisonai-agents/praisonaiagents/tools/spider_tools.py
    name: SpiderTools.scrape_page
    parent: [100, 210]
    fixed: [111, 221]

- repository: microsoft/semantic-kernel
  commit: e696dc7d525b5d7dc664318bbdee6d3e008a3db5
  language: python
  split: held-out
  kind: path
  fix: removes
  folder: python
  functions:
  - path: python/semantic_kernel/core_plugins/sessions_python_tool/sessions_python_plugin.py
    name: upload_file
    parent: [219, 270]
    fixed: [318, 373]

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

- repository: NVIDIA-AI-Blueprints/rag
  commit: 2f26a0089a1c37197a3eea4df2dc41e3db1106e9
  language: python
  split: held-out
  kind: path
  fix: removes
  functions:
  - path: examples/nvidia_rag_mcp/mcp_server.py
    name: tool_update_documents
    parent: [472, 542]
    fixed: [505, 576]
  - path: examples/nvidia_rag_mcp/mcp_server.py
    name: tool_upload_documents
    parent: [778, 852]
    fixed: [812, 887]

- repository: oceanbase/awesome-oceanbase-mcp
  commit: cff2cbeb8035d6d3d6b05afdda309f2e509100e7
  language: python
  split: held-out
  kind: shell
  fix: unscored
  functions:
  - path: src/okctl_mcp_server/tools/clusters.py
    name: show_cluster
    parent: [30, 50]
    fixed: [32, 56]
  - path: src/okctl_mcp_server/tools/clusters.py
    name: scale_cluster
    parent: [53, 73]
    fixed: [59, 94]

- repository: pab1it0/adx-mcp-server
  commit: 0abe0ee55279e111281076393e5e966335fffd30
  language: python
  split: held-out
  kind: query
  fix: removes
  advisory: GHSA-vphc-468g-8rfp
  functions:
  - path: src/adx_mcp_server/server.py
    name: get_table_schema
    parent: [217, 235]
    fixed: [243, 262]
  - path: src/adx_mcp_server/server.py
    name: sample_table_data
    parent: [237, 255]
    fixed: [264, 284]
  - path: src/adx_mcp_server/server.py
    name: get_table_details
    parent: [257, 275]
    fixed: [286, 305]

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

- repository: sooperset/mcp-atlassian
  commit: b041733473f95119dd539542a43c280737a8e460
  language: python
  split: held-out
  kind: path
  fix: removes
  advisory: GHSA-wm45-qh3g-v83f
  functions:
  - path: src/mcp_atlassian/confluence/attachments.py
    name: upload_attachment
    parent: [124, 197]
    fixed: [124, 198]
  - path: src/mcp_atlassian/servers/confluence.py
    name: upload_attachment
    parent: [1789, 1928]
    fixed: [1795, 1934]

- repository: StarRocks/mcp-server-starrocks
  commit: b7951b009a9ac3845df14f019084598befd5266f
  language: python
  split: held-out
  kind: query
  fix: removes
  functions:
  - path: src/mcp_server_starrocks/db_summary_manager.py
    name: get_database_summary
    parent: [242, 288]
    fixed: [244, 294]
  - path: src/mcp_server_starrocks/server.py
    name: db_summary
    parent: [759, 787]
    fixed: [774, 802]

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
  fix: unscored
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

- repository: Flux159/mcp-server-kubernetes
  commit: ab165f5a0eea917fef5dbae954506fff6f4bf514
  language: typescript
  split: held-out
  kind: shell
  fix: unscored
  functions:
  - path: src/tools/kubectl-scale.ts
    name: kubectlScale
    parent: [34, 89]
    fixed: [35, 99]

- repository: Flux159/mcp-server-kubernetes
  commit: 8cb0683ffc9a6eb01b531881f1a97af0083e0fda
  language: typescript
  split: held-out
  kind: options
  fix: unscored
  functions:
  - path: src/tools/port_forward.ts
    name: startPortForward
    parent: [75, 119]
    fixed: [74, 119]

- repository: Flux159/mcp-server-kubernetes
  commit: d7890f50a4567bf5d9842541ba6f41e180227f9a
  language: typescript
  split: held-out
  kind: options
  fix: unscored
  advisory: GHSA-6mx4-4h42-r8vh
  functions:
  - path: src/tools/kubectl-get.ts
    name: kubectlGet
    parent: [63, 271]
    fixed: [63, 271]

- repository: GLips/Figma-Context-MCP
  commit: 7f4b5859454b0567c2121ff22c69a0344680b124
  language: typescript
  split: held-out
  kind: shell
  fix: removes
  functions:
  - path: src/utils/fetch-with-retry.ts
    name: fetchWithRetry
    parent: [16, 81]
    fixed: [16, 81]

- repository: GLips/Figma-Context-MCP
  commit: 5a18eef889b0449894e835f71b15786e4e36dd10
  language: typescript
  split: held-out
  kind: path
  fix: unscored
  functions:
  - path: src/services/figma.ts
    name: downloadImages
    parent: [140, 256]
    fixed: [141, 263]
  - path: src/utils/common.ts
    name: downloadFigmaImage
    parent: [14, 82]
    fixed: [14, 82]

- repository: ihor-sokoliuk/mcp-searxng
  commit: 14575eaaa46a21391477d2b68673858ba6b52bd6
  language: typescript
  split: tune
  kind: url
  fix: unscored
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

- repository: mobile-next/mobile-mcp
  commit: f5e32295903128c1e71cf915ae6c0b76c7b0153b
  language: typescript
  split: held-out
  kind: path
  fix: removes
  functions:
  - path: src/server.ts
    name: mobile_save_screenshot
    parent: [578, 594]
    fixed: [582, 601]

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
  fix: unscored
  functions:
  - path: src/tools/composite/shader.ts
    name: handleShader
    parent: [75, 188]
    fixed: [76, 189]

- repository: sammcj/mcp-package-docs
  commit: cb4ad49615275379fd6f2f1cf1ec4731eec56eb9
  language: typescript
  split: held-out
  kind: shell
  fix: unscored
  advisory: GHSA-vf9j-h32g-2764
  functions:
  - path: src/package-docs-server.ts
    name: getLocalGoDoc
    parent: [409, 453]
    fixed: [449, 490]

- repository: srmorete/adb-mcp
  commit: 04481cff72b8a0866496bbce30029344d0d2f5c7
  language: typescript
  split: held-out
  kind: shell
  fix: unscored
  functions:
  - path: src/index.ts
    name: executeAdbCommand
    parent: [182, 229]
    fixed: [197, 251]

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

- repository: zcaceres/fetch-mcp
  commit: e7659f8cca26ce051b65f5bc28418df155812b8e
  language: typescript
  split: held-out
  kind: url
  fix: unscored
  functions:
  - path: src/Fetcher.ts
    name: _fetch
    parent: [15, 44]
    fixed: [15, 46]

- repository: zcaceres/markdownify-mcp
  commit: 1be7be3abfe795361a7a84b56a941016d34505b8
  language: typescript
  split: tune
  kind: shell
  fix: unscored
  functions:
  - path: src/Markdownify.ts
    name: _markitdown
    parent: [19, 44]
    fixed: [20, 50]
