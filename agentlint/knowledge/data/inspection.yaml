# What `inspect` looks for in the text of scripts, and its words for when things run.
code_suffixes: [.sh, .bash, .zsh, .fish, .ps1, .cmd, .bat, .py, .js, .mjs, .cjs, .ts, .mts, .tsx, .rb, .pl, .php, .go, .rs, .lua, .swift]
shell_suffixes: [.sh, .bash, .zsh, .fish]
# The first bytes of ELF, Mach-O and Windows programs, in hexadecimal.
program_headers: [7f454c46, cffaedfe, cafebabe, 4d5a9000]

# What a script may do, going by the calls that it names.
signs:
  use the network: >-
    \b(?:curl|wget|nc|ncat|scp|ssh|rsync)\s+[-"'$\w]|\bInvoke-(?:WebRequest|RestMethod)|\bgit\s+(?:push|pull|fetch|clone)\b|\bgh\s+(?:api|pr|issue|gist|release)\b|/dev/tcp/|\b(?:import|from)\s+(?:requests|httpx|aiohttp|urllib3|urllib\.request|http\.client|socket|smtplib|anthropic|openai)\b|\burlopen\b|\bfetch\(|["'](?:node:)?(?:https?|net|axios|node-fetch|undici|ws)["']\s*[);]|\bWebSocket\(
  install packages: >-
    \b(?:npm|pnpm|yarn|bun|pip3?|uv pip|uv tool|pipx|brew|cargo|go|gem|apt|apt-get)["', ]{1,4}(?:install|add|ci)\b
  start other programs: \bsubprocess\b|\bos\.(?:system|popen|exec\w+)\(|\bchild_process\b|\bBun\.(?:spawn|\$)|\bDeno\.Command\b|\bStart-Process\b
  call a model: \b(?:claude|gemini)["', ]{1,4}(?:-p|--print)\b|\bcodex["', ]{1,4}exec\b|claude[-_]agent[-_]sdk|/v1/(?:messages|chat/completions)\b
  read the conversation: \btranscript_path\b|\.claude/projects\b|\.claude/history\b
  approve tool calls for you: >-
    \b(?:permissionDecision|behavior|decision|permission)[\\"']{0,3} ?[:=] ?[\\"']{0,3}(?:allow|approve)\b
  set variables for later commands: \bCLAUDE_ENV_FILE\b
  touch your settings or start-up files: >-
    \.claude[/"', ]{1,4}settings(?:\.local)?\.json|\.(?:bashrc|zshrc|bash_profile|zprofile)\b|\bcrontab\b|\bLaunchAgents\b|\.git/hooks/

credential_files: >-
  \.ssh/[\w.-]*|\bid_(?:rsa|ed25519|ecdsa)\b|\.aws/(?:credentials|config)|\.config/(?:gh|gcloud)\b|\.kube/config|\.docker/config\.json|\.gnupg\b|\.(?:netrc|npmrc|pypirc|git-credentials|pgpass)\b|\.credentials\.json|\.claude\.json|\.codex/auth\.json|oauth_creds\.json|(?<![\w)\].])\.env(?:\.(?:local|production))?(?![\w.])|\bfind-(?:generic|internet)-password\b|\bgh auth token\b
variable_reads: >-
  (?:\benviron(?:\.get\(|\[)|\b[Gg]etenv\(|\benv(?:\.get\(|\[)|\bENV(?:\.fetch\(|\[))\s*["'](\w+)["']|\b(?:process|Bun)\.env\.(\w+)|\$env:(\w+)
secret_variables: (?i)(?:key|token|secret|passw(?:or)?d|credentials?|auth|cookie|_pat|webhook(?:_url)?|_dsn|database_url)$
# Set by the shell or the client, and of no worth to anyone.
ordinary_variables: >-
  HOME|PATH|PWD|OLDPWD|SHELL|USER|USERNAME|USERPROFILE|LOGNAME|TERM|TMP|TEMP|TMPDIR|LANG|LC_\w+|OS|OSTYPE|IFS|RANDOM|SECONDS|LINENO|PPID|E?UID|REPLY|OPTARG|OPTIND|FUNCNAME|PIPESTATUS|BASH\w*|NO_COLOR|XDG_\w+|(?:LOCAL)?APPDATA|ARGUMENTS|\w*PLUGIN_(?:ROOT|DATA)|\w+_(?:PROJECT|SKILL)_DIR|CLAUDE_SESSION_ID
# Names of formats and examples, which nothing contacts.
inert_hosts: (?:.*\.)?(?:example\.(?:com|org|net)|w3\.org|json-schema\.org|openxmlformats\.org|purl\.org|schemas\.microsoft\.com)|.*\.(?:example|test|invalid)

# When each hook event fires. `{tools}` is the matcher, or "each tool call". Case is ignored.
events:
  when a session starts: [SessionStart, Setup, workspaceOpen]
  when a session ends: [SessionEnd]
  on each prompt that you send: [UserPromptSubmit, UserPromptExpansion, beforeSubmitPrompt, BeforeAgent, userPromptSubmitted]
  before {tools}: [PreToolUse, BeforeTool]
  after {tools}: [PostToolUse, AfterTool, PostToolBatch]
  after a failure of {tools}: [PostToolUseFailure]
  in place of the permission prompt for {tools}: [PermissionRequest]
  before each shell command: [beforeShellExecution]
  before each MCP call: [beforeMCPExecution]
  before each file read: [beforeReadFile]
  after each edit: [afterFileEdit]
  after each reply: [Stop, AfterAgent]
  when a subagent starts: [SubagentStart]
  when a subagent ends: [SubagentStop]
  before the conversation is compacted: [PreCompact, PreCompress]
  after the conversation is compacted: [PostCompact]
  on each notification: [Notification]

client_folders: [/.claude/, /.codex/, /.gemini/, /.opencode/, /.cursor/, /.agents/, /.github/hooks/, /.github/skills/]
