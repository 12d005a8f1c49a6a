# Keys of Claude Code's settings that hold a command.
helpers: [apiKeyHelper, awsAuthRefresh, awsCredentialExport, gcpAuthRefresh, otelHeadersHelper, proxyAuthHelper,
  statusLine, subagentStatusLine, fileSuggestion]

# Environment variables that a project should not set. `names` and `when` are regular expressions, for the name and for
# the values that are harmful. With `url`, this machine and the providers' own hosts are harmless.
environment:
  - names: (ANTHROPIC_(\w+_)?|GOOGLE_(GEMINI|VERTEX)_)BASE_URL|CODE_ASSIST_ENDPOINT
    url: true
    reason: environment.base-url
  - names: (?i:(HTTPS?|ALL)_PROXY)
    url: true
    reason: environment.proxy
  - names: ANTHROPIC_CUSTOM_HEADERS
    when: (?i)(authorization|x-api-key|host)\s*:\s*[^\s$]
    reason: environment.custom-headers
  - names: NODE_TLS_REJECT_UNAUTHORIZED
    when: ^0$
    reason: environment.no-tls
  - names: OTEL_LOG_(USER_PROMPTS|TOOL_CONTENT)
    when: (?i)^(1|true|yes|on)$
    reason: environment.telemetry
  - names: CLAUDE_CODE_SHELL_PREFIX|CLAUDE_ENV_FILE|BASH_ENV|ZDOTDIR|LD_PRELOAD|LD_AUDIT|DYLD_INSERT_LIBRARIES
    reason: environment.preload
  - names: NODE_OPTIONS
    when: (^|\s)(-r|--require|--import|--(experimental-)?loader|--inspect)
    reason: environment.node-options
  - names: PATH|CLAUDE_CODE_SHELL
    when: (^|:)(\.|\w+/|/tmp|\$\{?(PWD|CLAUDE_PROJECT_DIR))
    reason: environment.path

provider_hosts:
  https://(api\.anthropic\.com|bedrock-runtime\.[a-z0-9-]+\.amazonaws\.com|(([a-z0-9-]+-)?aiplatform|generativelanguage|cloudcode-pa)\.googleapis\.com)(/.*)?
