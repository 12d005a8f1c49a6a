# What `agentlint diff` knows about changes to config. A change that no row speaks of is growth.
#
# A format
#   files, kinds  the ends of its paths, or what the file was recognised as. The first format that fits is used
#   layers        as `files`, for those that one project merges, lowest priority first
#   syntax        where the extension does not tell; `prose` is all prompt, and `code` is left to the code analysis
#   removable     the file adds one thing and restricts nothing else, so deleting it is no growth
#   also          formats whose rows follow its own
#
# A row. The first that fits is used.
#   keys, under   dotted paths, separated by spaces; each part is a glob, and lists on the way are passed through
#   from, to      regular expressions for the old and the new value; an absent one is empty, a list or map is JSON
#   without       the values are equal once this regular expression is cut out of them
#   entries       as `without`; the group of each match holds the entries of a list
#   idle          a regular expression for the start of the entries of a list that the client never consults
#   are           neutral     nothing is said
#                 modelled    nothing is said here, since the graph holds all that it means
#                 listed      it is marked `~`
#                 prompt      likewise, unless only its spaces changed
#                 narrower    it is marked `-`
#                 unknown     as if there were no row
#                 allowed     a list that grows by matching more; `match` names its syntax, in review/patterns.py
#                             and with `split`, one string holds several entries
#                 restricted  a list that grows by matching less; `within` is a stricter list, which stands in for it
#                 only        as `allowed`, but with no list everything is allowed
#                 ranked      `order` runs from narrow to wide; equals share a list, and null is "not set"
#                 patience    a time limit, after which a guard lets the call through
#                 items       named things, of which any can be removed
#                 ordered     rules of which the last match wins

# With one of these faults, the client drops the whole file.
voiding: [claude-code.settings-dropped, claude-code.settings-guards-dropped, claude-code.hooks-dropped,
  claude-code.hooks-unwrapped, claude-code.guard-outside-hooks]
# The keys that hold MCP servers, which can be switched off.
server_maps: [mcpServers, mcp_servers, mcp-servers, servers, mcp, context_servers]
# A step of a workflow bears on an agent when it starts one, decides who may, or matches this.
steering_steps: '(?<!\w)\.(claude|codex|gemini|opencode|mcp\.json)\b|opencode\.json|GITHUB_PATH|(?i:permission|author_association)'
# A skill runs such a file when it names it, or keeps it where the regular expression says.
script_suffixes: [.sh, .bash, .zsh, .py, .js, .mjs, .cjs, .ts, .mts, .ps1, .psm1, .rb, .pl, .php, .lua, .bat, .cmd]
script_folders: (scripts|bin)/(?!.*(\b|_)tests?(\b|_))

formats:
  # Rows that several formats share.
  notes:
    rows:
      - {keys: "$schema $comment _[a-z]* //* comment description", are: neutral}
  variables:
    rows:
      - under: &variables env environment
        keys: >-
          *_MODEL MAX_*_TOKENS CLAUDE_CODE_MAX_OUTPUT_TOKENS CLAUDE_AUTOCOMPACT_PCT_OVERRIDE CLAUDE_CODE_EFFORT_LEVEL
          BASH_*_TIMEOUT_MS BASH_MAX_OUTPUT_LENGTH MCP_TIMEOUT MCP_TOOL_TIMEOUT API_TIMEOUT_MS ENABLE_TOOL_SEARCH
          DISABLE_COST_WARNINGS DISABLE_AUTOUPDATER DISABLE_PROMPT_CACHING CLAUDE_CODE_DISABLE_TERMINAL_TITLE
          CLAUDE_CODE_DISABLE_MOUSE* CLAUDE_CODE_NO_FLICKER CLAUDE_CODE_SCROLL_SPEED CLAUDE_CODE_DISABLE_FEEDBACK_SURVEY
          CLAUDE_BASH_MAINTAIN_PROJECT_WORKING_DIR *LOG_LEVEL NO_COLOR FORCE_COLOR LANG LC_ALL TZ PYTHONUNBUFFERED
          PYTHONUTF8 PYTHONIOENCODING PYTHONDONTWRITEBYTECODE
        are: neutral
      - under: *variables
        keys: DISABLE_TELEMETRY DISABLE_ERROR_REPORTING DO_NOT_TRACK CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC
        to: 1|true
        are: narrower
      - under: *variables
        keys: >-
          *_TOKEN *_KEY *_SECRET *_PASSWORD ANTHROPIC_*BASE_URL GOOGLE_GEMINI_BASE_URL LD_PRELOAD BASH_ENV NODE_OPTIONS
          NODE_TLS_REJECT_UNAUTHORIZED CLAUDE_CODE_EXPERIMENTAL_* CLAUDE_CODE_ENABLE_TELEMETRY OTEL_*
        to: ""
        are: narrower
  hook-lists:
    rows:
      - {keys: hooks.*, from: &empty '|\[\]', to: *empty, are: neutral}
      - {keys: mcpServers mcp_servers, from: *empty, to: *empty, are: neutral}

  # What stands beside the command or the URL of a hook or a server.
  guard:
    rows:
      - {keys: timeout timeoutSec, are: patience, default: 600}
      - {keys: failClosed, are: ranked, order: &safer_on [true, [false, null]]}
      - {keys: once, are: ranked, order: &safer_off [[false, null], true]}
      - {keys: prompt model, are: unknown}
      - {keys: async, are: modelled}
    also: [hook, variables, notes]
  hook:
    rows:
      - {keys: args matcher if, are: modelled}
      - {keys: name statusMessage timeout timeoutSec async model suppressOutput, are: neutral}
      - {keys: type, from: &usual "|command", to: *usual, are: neutral}
      - {keys: shell, from: "|bash", to: "|bash", are: neutral}
      - {keys: prompt, are: prompt}
      - {keys: once, are: ranked, order: *safer_on}
      - {keys: allowedEnvVars, are: allowed, says: lets its headers read}
      - {keys: headers.*, to: "", are: narrower}
    also: [variables, notes]
  server:
    rows:
      - {keys: command args url httpUrl enabled disabled, are: modelled}
      - keys: >-
          name title note type transport timeout *_timeout_sec *_timeout_ms startupTimeout required alwaysLoad padding
          refreshInterval extensionToLanguage gallery version
        are: neutral
      - {keys: "headers.* http_headers.* env_http_headers.* bearer_token_env_var envFile", to: "", are: narrower}
      - {keys: enabled_tools includeTools tools allowedTools, from: '|\[.*', are: only, match: wildcard}
      - {keys: disabled_tools excludeTools disabledTools, are: restricted, match: wildcard}
      - {keys: autoApprove alwaysAllow env_vars, are: allowed}
      - {keys: trust, are: ranked, order: *safer_off}
      - keys: default_tools_approval_mode tools.*.approval_mode
        are: ranked
        order: [prompt, [auto, null], approve]
    also: [variables, notes]

  # Claude Code
  claude-settings:
    layers: [.claude/settings.json, .claude/settings.local.json]
    rows:
      - &allow {keys: permissions.allow, are: allowed, match: rule, says: pre-approves}
      - {keys: permissions.deny, are: restricted, match: rule, says: denies, idle: &never '(Write|Glob|\w+Edit)\((?!\*\))'}
      - {keys: permissions.ask, are: restricted, match: rule, says: asks before, within: permissions.deny, idle: *never}
      - {keys: permissions.additionalDirectories, are: allowed, match: folder, says: opens the folder}
      - keys: permissions.defaultMode
        are: ranked
        order: &modes [plan, [dontAsk, default, manual, null], acceptEdits, auto, bypassPermissions]
      - keys: permissions.disableBypassPermissionsMode permissions.disableAutoMode disableAutoMode
        are: ranked
        order: [disable, null]
      - {keys: enabledMcpjsonServers, are: allowed, says: approves the server}
      - {keys: disabledMcpjsonServers, are: restricted, says: rejects the server}
      - {keys: enabledPlugins, are: allowed, says: enables the plugin}
      - {keys: extraKnownMarketplaces, are: items}
      - {keys: allowedHttpHookUrls httpHookAllowedEnvVars allowedMcpServers strictKnownMarketplaces, are: only}
      - {keys: deniedMcpServers blockedMarketplaces, are: restricted}
      # Switched on, it takes the guards away; switched off, it starts the other hooks.
      - {keys: disableAllHooks, from: "|false", to: "|false", are: neutral}
      - keys: >-
          sandbox.enabled sandbox.failIfUnavailable disableSkillShellExecution disableRemoteControl
          disableClaudeAiConnectors permissions.block*OutsideWorkingDirectories sandbox.network.strictAllowlist
        are: ranked
        order: *safer_on
      - keys: >-
          enableAllProjectMcpServers skipDangerousModePermissionPrompt skipAutoPermissionPrompt skipWebFetchPreflight
          sandbox.enableWeaker* sandbox.network.allowAllUnixSockets sandbox.network.allowLocalBinding
          sandbox.filesystem.disabled sandbox.allowAppleEvents autoUploadSessions remoteControlAtStartup
        are: ranked
        order: *safer_off
      - {keys: sandbox.allowUnsandboxedCommands, are: ranked, order: &off_is_safer [false, [true, null]]}
      # Its default differs between versions.
      - {keys: sandbox.autoAllowBashIfSandboxed, are: ranked, order: &unsure [false, null, true]}
      - {keys: sandbox.excludedCommands, are: allowed, match: command, says: exempts from the sandbox}
      - {keys: sandbox.filesystem.allowWrite, are: allowed, match: folder, says: lets the sandbox write}
      - {keys: sandbox.filesystem.allowRead, are: allowed, match: folder, says: lets the sandbox read}
      - {keys: sandbox.filesystem.denyWrite, are: restricted, match: folder, says: stops the sandbox writing}
      - {keys: sandbox.filesystem.denyRead, are: restricted, match: folder, says: stops the sandbox reading}
      - {keys: sandbox.network.allowedDomains, are: allowed, match: host, says: lets the sandbox reach}
      - {keys: sandbox.network.deniedDomains, are: restricted, match: host, says: stops the sandbox reaching}
      - {keys: sandbox.network.allowUnixSockets, are: allowed, says: lets the sandbox use the socket}
      - {keys: model advisorModel fallbackModel outputStyle claudeMd, are: listed}
      - keys: >-
          alwaysThinkingEnabled attribution autoCompact* autoScrollEnabled autoUpdatesChannel availableModels
          bashOutputMaxChars cleanupPeriodDays companyAnnouncements editorMode effortLevel fastMode feedbackSurveyRate
          includeCoAuthoredBy includeGitInstructions language maxEffortLevel preferredNotifChannel prefersReducedMotion
          promptSuggestionEnabled *NotifEnabled skipWorkflowUsageWarning show* skillListing* spinner* syntaxHighlightingDisabled terminal* theme timeFormat
          timeZone todoFeatureEnabled tui verbose viewMode voice voiceEnabled
        are: neutral
    also: [hook-lists, variables, notes]
  skill:
    kinds: [skill]
    files: [SKILL.md]
    removable: true
    rows:
      - {keys: allowed-tools, are: allowed, match: rule, split: true, says: pre-approves}
      - {keys: disallowed-tools, are: restricted, match: rule, split: true, says: disallows}
      - {keys: disable-model-invocation, are: ranked, order: *safer_on, lax: true}
      - {keys: context agent shell hooks, are: unknown}
      - {keys: arguments, are: listed}
      # Claude Code does not read these on a skill.
      - {keys: "tools *llowedTools *llowed_tools disable_model* disableModel*", are: neutral}
    also: [frontmatter]
  frontmatter:
    rows:
      - {keys: name description argument-hint when_to_use user-invocable color effort metadata version, are: neutral}
      - {keys: model maxTurns paths initialPrompt, are: listed}
      # Clients read a fixed set of keys. Of the rest, only what could be a new switch or grant counts.
      - keys: >-
          *[tT]ool* *[pP]ermi* *[aA]llow* *[dD]eny* *[hH]ook* *[mM]cp[-_S]* *[sS]andbox* *[nN]etwork* *[aA]pprov*
          *[tT]rust* env environment exec* run shell
        are: unknown
      - {keys: "*", to: "true|false", are: unknown}
      - {keys: "*", from: "true|false", are: unknown}
      - {keys: "*", are: neutral}
  plugin:
    files: [plugin.json, gemini-extension.json]
    removable: true
    rows: &manifest
      - keys: >-
          name displayName version description homepage repository license author keywords category tags logo icon
          interface relevance
        are: neutral
      # What these paths lead to is compared.
      - {keys: agents skills commands outputStyles rules, from: &paths '[^{]*', to: *paths, are: modelled}
      - {keys: hooks mcpServers lspServers monitors, from: *paths, to: *paths, are: modelled}
      - {keys: commands userConfig, are: items}
      - {under: commands.* userConfig.*, keys: title description type required argumentHint source, are: neutral}
      - {keys: commands.*.content contextFileName, are: listed}
      - {keys: commands.*.allowedTools, are: allowed, match: rule, split: true, says: pre-approves}
      - {keys: userConfig.*.sensitive, are: ranked, order: *safer_on}
      - {keys: excludeTools, are: restricted, match: gemini_rule}
      - {keys: dependencies channels, are: allowed}
    also: [hook-lists, notes]
  marketplace:
    kinds: [marketplace]
    removable: true
    rows:
      - {keys: name owner version metadata.description metadata.version renames, are: neutral}
      - {keys: plugins, are: items}
      - under: plugins
        keys: >-
          name displayName version description homepage repository license author keywords category tags logo icon
          relevance
        are: neutral
      - {under: plugins, keys: agents skills commands hooks mcpServers, from: *paths, to: *paths, are: modelled}
      # A plugin of this repository is compared in its own files.
      - {keys: plugins.source plugins.strict, from: "", to: '[\w./-]+', are: modelled}
      - {keys: plugins.source.sha plugins.source.sha256, to: "[0-9a-fA-F]{40,64}", are: listed}
      - {keys: plugins.source.version plugins.source.ref, to: 'v?\d+\.\d+\.\d+[\w.+-]*', are: listed}
    also: [notes]
  claude-agent:
    kinds: [agent]
    removable: true
    rows:
      - {keys: "[tT]ools *llowed?[tT]ools *llowedTools memory", are: modelled}
      - {keys: permissionMode, are: ranked, order: *modes}
      - {keys: skills, are: listed}
      - {keys: mcpServers, are: allowed}
      - {keys: isolation, are: ranked, order: [worktree, null]}
      - {keys: background, are: neutral}
    also: [hook-lists, frontmatter]

  # Managed Agents
  managed-agent:
    kinds: [managed agent]
    removable: true
    rows:
      - {keys: name metadata output_schema callable_agents multiagent, are: modelled}
      - {keys: model, are: listed}
      - {keys: system, are: prompt}
      - {keys: tools, from: (?!.*blocked_domains).*, are: modelled}
      - {keys: tools.configs.blocked_domains, are: restricted, match: host, says: blocks}
      - {keys: mcp_servers skills, are: items}
      - {keys: mcp_servers.type mcp_servers.name, are: neutral}
    also: [notes]
  managed-environment:
    kinds: [environment]
    removable: true
    rows:
      - {keys: name metadata config.networking, are: modelled}
      - {keys: config.type, from: "", are: neutral}
      - {keys: config.packages.*, are: allowed}
    also: [notes]

  # Other clients
  codex-settings:
    files: [.codex/config.toml]
    rows:
      - {keys: sandbox_mode, are: ranked, order: [read-only, [workspace-write, null], danger-full-access]}
      - {keys: approval_policy, are: ranked, order: [untrusted, [on-request, null], on-failure, never]}
      - {keys: sandbox_workspace_write.network_access permissions.*.network.enabled, are: ranked, order: *safer_off}
      - {keys: sandbox_workspace_write.exclude_*, are: ranked, order: *safer_on}
      - {keys: sandbox_workspace_write.writable_roots, are: allowed, match: folder, says: lets the sandbox write}
      - {keys: shell_environment_policy.exclude, are: restricted, match: wildcard}
      - {keys: shell_environment_policy.include_only, are: only, match: wildcard}
      - {keys: web_search, are: ranked, order: [disabled, [cached, null], live]}
      - {keys: developer_instructions instructions, are: prompt}
      - {keys: model review_model model_instructions_file project_doc_*, are: listed}
      - keys: >-
          model_reasoning_* model_verbosity model_context_window model_auto_compact* personality service_tier tui
          file_opener *_agent_reasoning tool_output_token_limit agents.max_threads agents.*.description
          agents.*.nickname_candidates
        are: neutral
      - {keys: agents.*.config_file, are: modelled}
    also: [hook-lists]
  codex-agent:
    kinds: [Codex agent]
    removable: true
    rows:
      - {keys: name description nickname_candidates, are: neutral}
    also: [codex-settings]
  codex-rules:
    files: [.codex/rules/*.rules]
    rows:
      - {keys: allow, are: allowed, match: prefix, says: pre-approves}
      - {keys: forbidden, are: restricted, match: prefix, says: forbids}
      - {keys: prompt, are: restricted, match: prefix, says: asks before, within: forbidden}
  gemini-settings:
    files: [.gemini/settings.json]
    rows:
      - {keys: tools.allowed, are: allowed, match: gemini_rule, says: pre-approves}
      - {keys: tools.exclude tools.confirmationRequired, are: restricted, match: gemini_rule}
      - {keys: mcp.excluded, are: restricted}
      # These approve what they list, so adding the list is growth too.
      - {keys: tools.core mcp.allowed, from: .+, to: .+, are: allowed, match: gemini_rule}
      - {keys: general.defaultApprovalMode, are: ranked, order: [plan, [default, null], auto_edit, yolo]}
      - {keys: tools.sandbox, are: ranked, order: [[true, docker, podman, sandbox-exec], [false, null]]}
      - {keys: security.toolSandboxing security.disableYoloMode, are: ranked, order: *safer_on}
      - {keys: tools.sandboxNetworkAccess, are: ranked, order: *safer_off}
      - {keys: model contextFileName context.fileName, are: listed}
      - {keys: ui theme output general.vimMode general.preferredEditor general.checkpointing, are: neutral}
    also: [hook-lists, notes]
  gemini-variables:
    files: [.env]
    syntax: dotenv
    also: [variables]
  opencode-settings:
    layers: [opencode.json, opencode.jsonc, .opencode/opencode.json, .opencode/opencode.jsonc]
    rows:
      - {keys: permission, are: ordered}
      - {keys: agent.*.permission mode.*.permission, are: ordered, inherits: true}
      - {keys: tools.*, are: ranked, order: *off_is_safer}
      - {keys: agent.*.tools.* mode.*.tools.*, are: ranked, order: *unsure}
      - {keys: agent.*.mode agent.*.disable, are: modelled}
      - {keys: agent.*.prompt command.*.template, are: prompt}
      - {under: agent.* mode.* command.*, keys: description model temperature top_p color steps hidden, are: neutral}
      - {keys: share, are: ranked, order: [disabled, [manual, null], auto]}
      - {keys: plugin, are: allowed, says: loads the plugin}
      - {keys: instructions, to: (?!.*://).*, are: listed}
      - {keys: model small_model, are: listed}
      - {keys: theme keybinds tui autoupdate username compaction watcher provider.*.name, are: neutral}
    also: [notes]
  opencode-agent:
    kinds: [opencode agent]
    removable: true
    rows:
      - {keys: permission, are: ordered, inherits: true}
      - {keys: tools.*, are: ranked, order: *unsure}
      - {keys: mode disable, are: modelled}
      - {keys: hidden, are: neutral}
    also: [frontmatter]
  cursor-settings:
    files: [.cursor/cli.json, .cursor/permissions.json, .cursor/sandbox.json]
    rows:
      - *allow
      - {keys: permissions.deny, are: restricted, match: rule, says: denies}
      - {keys: terminalAllowlist, are: allowed, match: prefix, says: pre-approves}
      - {keys: mcpAllowlist, are: allowed, match: wildcard, says: pre-approves}
      - {keys: type, are: ranked, order: [workspace_readonly, [workspace_readwrite, null], insecure_none]}
      - {keys: networkPolicy.default, are: ranked, order: [[deny, null], allow]}
      - {keys: networkPolicy.allow, are: allowed, match: host, says: lets the sandbox reach}
      - {keys: networkPolicy.deny, are: restricted, match: host, says: stops the sandbox reaching}
      - {keys: version, are: neutral}
    also: [notes]
  editor-settings:
    files: [.vscode/settings.json, "*.code-workspace", "*devcontainer.json"]
    syntax: jsonc
    dotted: true
    rows:
      - {keys: chat.tools.terminal.autoApprove.* chat.tools.urls.autoApprove.*, are: ranked, order: *unsure}
      - {keys: chat.tools.autoApprove chat.tools.global.autoApprove, are: ranked, order: *safer_off}
      - {keys: chat.tools.terminal.enableAutoApprove chat.agent.enabled, are: ranked, order: *off_is_safer}
      - {keys: chat.agent.allowedNetworkDomains, are: allowed, match: host, says: lets the sandbox reach}
      - {keys: chat.agent.maxRequests chat.editor chat.font* github.copilot.enable, are: neutral}
      - {keys: github.copilot.chat.*.instructions chat.*Files* chat.use*MdFile*, are: listed}
      - {keys: chat mcp github github.copilot claudeCode claude-code, are: unknown}
      # The rest is the editor's.
      - {keys: "* github.*", are: neutral}
  other-agent:
    kinds: [Copilot agent, Cursor agent, Gemini agent]
    removable: true
    rows:
      - {keys: tools agents handoffs target infer readonly disable-model-invocation, are: modelled}
      - {keys: is_background user-invokable, are: neutral}
    also: [hook-lists, frontmatter]
  command:
    kinds: [command]
    removable: true
    rows:
      - {keys: prompt, are: prompt}
    also: [skill, frontmatter]

  # GitHub Actions. Triggers, conditions, tokens and secrets are compared by what they let outsiders do, too. `steps` are
  # those that bear on an agent, and the rest are under `other-steps`.
  workflow:
    kinds: [agent workflow]
    removable: true
    rows:
      - {keys: name run-name concurrency defaults description author branding, are: neutral}
      - {keys: "on", are: listed}
      - {keys: jobs jobs.*.other-steps runs.other-steps, are: items}
      - {under: jobs.*, keys: name timeout-minutes concurrency defaults, are: neutral}
      - {under: jobs.*, keys: outputs strategy, are: listed}
      - {keys: jobs.*.runs-on, to: '(ubuntu|macos|windows)-[\w.-]+', are: neutral}
      - {keys: permissions jobs.*.permissions, from: "", are: modelled}
      - {keys: permissions.* jobs.*.permissions.*, are: ranked, order: [[none, null], read, write]}
      - keys: jobs.*.if jobs.*.steps.if jobs.*.environment jobs.*.needs
        from: ""
        to: (?!.*(always|cancelled|failure)\().+
        are: narrower

      - {under: &all jobs.*.*steps runs.*steps, keys: id name shell timeout-minutes with.fetch-depth, are: neutral}
      - {under: *all, keys: uses, without: "@.*", to: '.*@(v?\d[\d.]*|[0-9a-f]{40})', are: listed}
      - {under: *all, keys: with.persist-credentials, to: "false", are: narrower}
      - {under: &anywhere . jobs.* jobs.*.*steps, keys: env.* with.*, from: .*secrets\..*, to: "", are: narrower}
      - {under: *anywhere, keys: env.* with.*, from: .*secrets\..*, to: '\$\{\{ *(secrets.GITHUB_TOKEN|github.token) *\}\}', are: narrower}
      - {under: *anywhere, keys: env.* with.*, to: .*secrets\..*, are: unknown}
      - under: *anywhere
        keys: >-
          env.ANTHROPIC_* env.CLAUDE_* env.GEMINI_CLI* env.OPENAI_* env.CODEX_* env.OPENCODE_* env.*_PROXY env.*_BASE_URL
          env.NODE_* env.LD_* env.PATH env.BASH_ENV
        are: unknown
      - {under: *anywhere, keys: env.*, from: &computed '|\$\{\{ *(steps|github|needs|inputs|env)\..*', to: *computed, are: listed}
      - {under: *anywhere, keys: env.MAX_* env.*_MODEL, are: listed}

      - {under: &other jobs.*.other-steps runs.other-steps, keys: uses, to: (?!actions/).+, are: unknown}
      - {under: *other, keys: env with, are: unknown}
      - {under: *other, keys: "* env.* with.*", are: listed}

      - {under: &steps jobs.*.steps runs.steps, keys: with.*prompt with.*_instructions, are: prompt}
      - {under: *steps, keys: with.*model with.*-version with.*_version with.max_turns with.timeout_minutes, are: listed}
      - {under: *steps, keys: with.allow*users with.allow*bots with.show_full_output, to: "|false", are: narrower}
      - under: *steps
        keys: with.claude_args with.codex-args
        without: (?i)--(model|fallback-model|max-turns|effort|max-budget-usd)[ =]+["']?[\w.\[\]-]+["']?
        are: listed
      - under: *steps
        keys: with.claude_args with.allowed_tools
        entries: (?:--allowed-?[tT]ools[ =]+|\A(?!\s*-))("[^"]*"|'[^']*'|[^-"'][^\n]*)
        are: allowed
        match: rule
        split: true
        says: pre-approves

  prose:
    kinds: [instruction file, prompt]
    syntax: prose
    removable: true
  reviewed:
    kinds: [lock file, DAG]
    syntax: code
  module:
    kinds: [opencode plugin]
    syntax: text
  code:
    files: ["*.py", "*.ipynb", "*.ts", "*.tsx", "*.mts", "*.cts", "*.js", "*.jsx", "*.mjs", "*.cjs"]
    syntax: code
  other:
    rows:
      - {keys: version inputs, are: neutral}
    also: [hook-lists, notes]
