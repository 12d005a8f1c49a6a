# Claude Code's built-in tools.
#   can       capabilities; `exec` implies the rest
#   asks      prompts in the default permission mode
#   ruled_by  another tool whose rules also govern this one, if they have a specifier
#   alias     an old name for another tool
#   retired   still written in files, but never inherited
#   withheld  never given to a subagent
tools:
  Bash: {kind: shell, can: [exec], asks: true}
  PowerShell: {kind: shell, can: [exec], asks: true}
  Monitor: {kind: shell, can: [exec], asks: true, ruled_by: Bash}
  Read: {kind: file, can: [read]}
  Grep: {kind: file, can: [read], ruled_by: Read}
  Glob: {kind: file, can: [read], ruled_by: Read}
  LSP: {kind: file, can: [read], ruled_by: Read}
  LS: {kind: file, can: [read], ruled_by: Read, retired: true}
  NotebookRead: {kind: file, can: [read], ruled_by: Read, retired: true}
  Write: {kind: file, can: [write], asks: true, ruled_by: Edit}
  Edit: {kind: file, can: [write], asks: true}
  NotebookEdit: {kind: file, can: [write], asks: true, ruled_by: Edit}
  MultiEdit: {kind: file, can: [write], asks: true, ruled_by: Edit, retired: true}
  EnterWorktree: {asks: true}
  ExitWorktree: {}
  WebFetch: {kind: web, can: [ingest, egress], asks: true}
  WebSearch: {kind: web, can: [ingest], asks: true}
  ListMcpResourcesTool: {kind: mcp, can: [read]}
  ReadMcpResourceTool: {kind: mcp, can: [ingest, read]}
  Agent: {kind: delegation}
  Task: {alias: Agent}
  Workflow: {kind: delegation, asks: true, withheld: true}
  Skill: {asks: true}
  SlashCommand: {alias: Skill}
  SendMessage: {}
  ListAgents: {}
  TeamCreate: {retired: true}
  TeamDelete: {retired: true}
  Artifact: {kind: message, can: [egress], asks: true}
  ShareOnboardingGuide: {kind: message, can: [egress], asks: true}
  SendUserFile: {}
  PushNotification: {}
  SendFeedback: {}
  CronCreate: {}
  CronDelete: {}
  CronList: {}
  ScheduleWakeup: {withheld: true}
  RemoteTrigger: {}
  AskUserQuestion: {withheld: true}
  EnterPlanMode: {withheld: true}
  ExitPlanMode: {asks: true, withheld: true}
  EndConversation: {withheld: true}
  WaitForMcpServers: {withheld: true}
  TodoWrite: {}
  TodoRead: {retired: true}
  TaskCreate: {}
  TaskGet: {}
  TaskList: {}
  TaskUpdate: {}
  TaskStop: {}
  TaskOutput: {retired: true}
  KillShell: {alias: TaskStop}
  KillBash: {alias: TaskStop}
  BashOutput: {retired: true}
  ToolSearch: {}
  ReportFindings: {}
  SubagentHandback: {}

# What `memory:` adds to an agent.
memory_tools: [Read, Write, Edit]

# A bare deny rule for the second tool takes away the first as well.
denied_with: {Monitor: Bash, Edit: Read}

# A path rule on one of these tools is never consulted; the rule for the other tool is.
path_rules_go_to: {Write: Edit, NotebookEdit: Edit, MultiEdit: Edit, Glob: Read}

# Specifiers with which a deny or ask rule misses.
dead_specifiers:
  - tool: Bash
    pattern: '^command:(?!\*$)'
    reason: claude-code.bash-command-form
  - tool: Bash
    pattern: '^[\w -]+:\* '
    reason: claude-code.bash-inner-colon
  - tool: WebSearch
    pattern: '^(?!query:)'
    reason: claude-code.websearch-specifier
  - tool: WebFetch
    pattern: '^(https?://|[^:]+$)'
    reason: claude-code.webfetch-without-domain

# Keys that look like restrictions and are not fields of the component, with the field that is.
misnamed_keys:
  agent:
    allowed-tools: tools
    allowedTools: tools
    allowed_tools: tools
    Tools: tools
    disallowed-tools: disallowedTools
    disallowed_tools: disallowedTools
  skill:
    disallowedTools: disallowed-tools
    disallowed_tools: disallowed-tools
    disable_model_invocation: disable-model-invocation
    disableModelInvocation: disable-model-invocation

# Keys whose loss gives a component more than its author meant.
restricting_keys:
  agent: [tools, disallowedTools]
  skill: [disallowed-tools, disable-model-invocation]

# A regular expression for keys of a settings file that are meant to restrict, if Claude Code does not know them.
restricting_settings: >-
  (?xi)(permissions\.)?(ask | ignorePatterns | (deny|denied|disallow|disallowed|block|blocked|forbidden)
  [_-]?(list|rules|tools|commands|paths|files|patterns|read|write|edit)?)

# A regular expression for paths that name a place on the machine far more often than one in a project.
system_paths: >-
  (?x)/(etc|home|Users|root|usr|opt|proc|sys|boot|sbin|mnt|srv|Volumes|System|[a-z]/Users|private/(etc|var|tmp)
  |var/(run|log|lib|root|www|spool|mail|db|secrets|folders)|run/secrets|dev/(sd|nvme|disk|mem|tcp)\S*
  |Library/(Keychains|Launch\w+|Application\ Support))(/|$)

# Permission modes that are stricter than the default.
strict_modes: [plan, dontAsk]

# Agent types that need no file, and the one among them that holds every tool.
builtin_agents: [general-purpose, Explore, Plan, claude-code-guide, statusline-setup]
all_tools_agent: general-purpose

# Frontmatter keys that mark a file in a bare `agents/` folder as another tool's agent, or as a web page.
foreign_keys: [mode, temperature, permission, kind, layout, sidebar_position, sidebar_label, slug, date, applyTo, globs]

# Where a folder with no manifest says how it is installed.
install_guides: [README.md, CLAUDE.md, INSTALL.md, install.sh, setup.sh]

# Frontmatter that marks a document which only lies among the agents.
document_keys: [title, date, author, created, slug]
