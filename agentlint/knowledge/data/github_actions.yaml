# GitHub Actions: its events, and what the inputs of agent actions mean.

# The events that outsiders can fire.
#   has              the objects in its payload; the sender wrote or caused the first
#   outsiders        the activity types that they can cause
#   writers          those with which a writer acts on something that an outsider may have written
#   default          the types that fire when the workflow lists none, if not all
#   no_secrets       an outsider's run gets no secrets and a read-only token
#   same_repository  it gets secrets only on a pull request from the repository itself
#   no_text          it carries nothing that the sender wrote
events:
  issues:
    has: [issue]
    outsiders: [opened, edited, reopened, closed]
    writers: [labeled, assigned, milestoned, typed]
  issue_comment: {has: [comment, issue], outsiders: [created, edited, deleted], writers: [created, edited]}
  discussion: {has: [discussion], outsiders: [created, edited, answered], writers: [labeled]}
  discussion_comment: {has: [comment, discussion], outsiders: [created, edited, deleted], writers: [created, edited]}
  pull_request_target: &pull_request
    has: [pull_request]
    outsiders: [opened, synchronize, reopened, edited, closed, ready_for_review, converted_to_draft]
    writers: [labeled, assigned, review_requested]
    default: [opened, synchronize, reopened]
  pull_request: {<<: *pull_request, writers: [], no_secrets: true}
  pull_request_review:
    {has: [review, pull_request], outsiders: [submitted, edited], writers: [submitted], same_repository: true}
  pull_request_review_comment:
    {has: [comment, pull_request], outsiders: [created, edited], writers: [created], same_repository: true}
  workflow_run: {has: [workflow_run], outsiders: [completed, requested, in_progress]}
  fork: {has: [forkee], outsiders: [""]}
  watch: {has: [sender], outsiders: [started], no_text: true}
payloads: [issue, comment, discussion, pull_request, review, workflow_run, forkee, label, assignee, inputs]
# What `author_association` can be for someone without write access.
outside_associations: [NONE, CONTRIBUTOR, FIRST_TIME_CONTRIBUTOR]
# The fields of a payload object that identify its author, and the names that only maintainers set.
outsider_names: >-
  (user|actor|triggering_actor)\.(login|id)|login|(head\.repo|head_repository)\.(full_name|id|owner\.login)|head\.user\.login
our_names: (vars|secrets)\.|github\.repository|github\.event\.(repository|organization|pull_request\.base\.repo)\.
# Outsiders only reach a public repository.
public_repository: {github.event.repository.private: false, github.event.repository.visibility: public}

# A script that matches `looks` and `stops` may stop a run because of who started it, and so may an action whose name matches.
actor_checks:
  looks: (?i)author_?association|collaborator|membership|/members|permission|\bactor\b|_actor\b|(user|sender)\.login
  # The API calls that give a person's access to the repository, or their membership.
  asks: (?i)get_?collaborator_?permission|check_?collaborator|(check|get)_?membership_?for_?user|/(collaborators|memberships)/
  stops: (?i)\bexit\(? *[1-9]|setFailed|\bthrow\b|run cancel
  actions: (?i)permission|membership|team-|authori[sz]|access-control|slash-command|github/command
  scripts: (?i)(permission|authori[sz]|membership|access|allowed|\bactor)[\w-]{0,40}\.(sh|py|[cm]?js|ts)\b

# Text in a script or a prompt that fetches issues or discussions, and that fetches the event's own subject.
fetches: (?i)\b(issue (view|list) +[-"$\d…]|gh issue (view|list)|search issues|gh discussion)|issues\.(get|list)(ForRepo|Comments)?\b|search\.issues|/issues[?"' ]
# The names of a script's outputs that carry that subject's text.
subject_outputs: (issue|pr|pull_?request|discussion)[_-]?(body|title)
# A prompt that sends the agent to them in plain words.
asks_to_fetch: >-
  (?i)\bgh pr list|\b(all|the|each|every|any|through|triage|review) (open|new|recent|stale|unlabell?ed|untriaged) (github )?(issue|pull request|PR|discussion)s?\b
fetches_subject: gh pr (view|diff|checkout)|GITHUB_EVENT_PATH
fetching_tools: "*_issue*"
# A step that matches posts what it is given.
publishes: >-
  (?i)\bgh (issue|pr) (comment|create|review)|\bgh (issue|pr) edit.{0,200}--body|create(Comment|Review)|updateComment|comment@|GITHUB_STEP_SUMMARY

# How a fork's code gets into the workspace. Current versions of `actions/checkout` refuse it on some events.
forks:
  events: [pull_request_target, workflow_run, issue_comment]
  refs: (?i)pull/\S{1,80}/(head|merge)|pull_request\.(head\.|merge_commit)|head_ref|workflow_run\.head_
  commands: gh pr checkout|git fetch[^\n]{0,200}pull/(?s:.{0,2000})git (checkout|switch|merge|reset)
  guarded_versions: v[4-9]|main
  guarded_events: [pull_request_target, workflow_run]

token_variables: [GH_TOKEN, GITHUB_TOKEN, GITHUB_PERSONAL_ACCESS_TOKEN]
app_token_actions: (?i)app-token|application-token
# Secrets by these names are settings, and open nothing.
not_credentials: (?i)(^|_)(url|endpoint|model|region|project|id|location|name|email)$
# They leave a cloud credential in the environment of every later step.
logins: [aws-actions/configure-aws-credentials, google-github-actions/auth, azure/login]
# A remote workflow or action may hide an agent when it is given one of these secrets, or has one of these names.
model_keys: >-
  (?i)(anthropic|claude|openai|codex|gemini|opencode|openrouter|cursor|copilot)\w{0,40}_(api_key|o?auth_token)$|(claude|openai)_key$
agent_names: (?i)(?<![a-z])(claude|gemini|codex|opencode|aider|openhands)(?![a-z])

# The token scopes with which a `gh` command, by its second word, or a tool of GitHub's MCP server writes.
scopes:
  commands:
    issue: [issues, pull-requests]
    pr: [pull-requests, issues]
    discussion: [discussions]
    release: [contents]
    workflow: [actions]
    api: [contents, issues, pull-requests, discussions]
    push: [contents]
  tools:
    "*label*": []
    "*_read": []
    "*_file*": [contents]
    "merge_*": [contents]
    "*_branch": []
    "delete_*": []
    "*": [issues, pull-requests, discussions, contents]
# They run code that lies in the workspace, as does a program that is named by a relative path.
workspace_runners:
  - (npm|pnpm|yarn|bun)( (run|test|install|ci|build|lint|start)\b| ?\*?$)
  - (npx|bunx|uv run|poetry run|bundle exec)\s
  - (pytest|tox|nox|make|just|mvn|gradle|jest|vitest|eslint|rake|pre-commit)\b
  - (cargo|go|dotnet|swift|flutter|dart|mix|zig)( (test|build|run|check|clippy|generate)\b| ?\*$)
  - (python3?|node|bash|sh|ruby) (-m )?[\w.]
  - '[\w.-]+/'

# Command lines of clients.
#   packages  what `npx` starts it by
#   command   the subcommands that run an agent; without the key, none is needed
#   inert     with one of these as its first argument, no agent runs
#   aliases   other spellings of flags
#   config    what it loads from the workspace that can run commands
#   lists     flags that take every word up to the next flag
clients:
  claude:
    packages: ["@anthropic-ai/claude-code"]
    config: .claude/settings.json
    inert: [mcp, plugin, plugins, config, update, install, doctor, auth, setup-token, agents]
    aliases: {--allowed-tools: --allowedTools, --disallowed-tools: --disallowedTools}
    lists: [--allowedTools, --disallowedTools, --tools, --mcp-config]
  gemini:
    packages: ["@google/gemini-cli"]
    config: .gemini/settings.json
    asks_for_trust_since: 0.39.1
    inert: [mcp, extensions, skills, hooks]
    aliases: {-y: --yolo}
    lists: [--allowed-tools]
    scrubs_since: 0.24.0
    # From the first version until the second, `--yolo` ran any command if `tools.core` listed one.
    prefixes_unenforced: [0.24.0, 0.39.1]
    flat_keys_until: 0.25.0
    flat_keys: {coreTools: core, excludeTools: exclude, allowedTools: allowed}
  codex:
    packages: ["@openai/codex"]
    command: [exec, e, review]
    aliases: {-s: --sandbox, -c: --config, --yolo: --dangerously-bypass-approvals-and-sandbox}
  opencode:
    packages: [opencode-ai]
    config: opencode.json
    command: [run, github]
  cursor-agent:
    packages: [cursor-agent]
    inert: [help, login, logout, status, whoami, about, models, mcp, update, upgrade, ls]
    aliases: {-f: --force, --yolo: --force}
  copilot:
    packages: ["@github/copilot"]
    inert: [help, login, mcp, plugin, update, version, init, app, svc, env, job, deploy, pipeline, task]
    aliases: {--allow-all: --allow-all-tools, --yolo: --allow-all-tools}
    lists: [--allow-tool, --deny-tool, --available-tools, --excluded-tools, --allow-url]
    # Its kinds of permission, as the tools of `copilot.yaml`; and its tools, likewise.
    kinds: {shell: execute, write: edit, url: web, read: read}
    tools: {bash: execute, shell: execute, edit: edit, create: edit, write: edit, web_fetch: web, view: read}

# Actions. Each is read as the command line that it gives its client.
#   arguments  the input that holds more of that line
#   flags      inputs that become a flag
#   always     what it adds by itself
#   thread     it reads the whole issue or pull request, `unless` an input has a value (`*` is any) and the switch
#              `or` is off; `adds` are the arguments that come with that
#   prompts    the inputs that hold a prompt
#   keys       inputs whose secret reaches the agent's process
#   token      the input that replaces its own app's token; `app` gives that token's write scopes
#   events     the only events that it runs on
#   check      its check of the actor: the events that it skips, the input that lifts it for `users` and for `apps`,
#              and an input that the first `needs`
#   replies    outputs that hold the model's text; `reply_files` name a file that does
#   ignores    restricting inputs that this version no longer reads, each with what replaces it
#   *_since    the version that began to scrub secrets from commands' variables, to restore the client's config from
#              the base branch, to keep unquoted parentheses, or to refuse apps (with a prompt, or with `apps_switch`)
#   legacy     what differs at `@beta` and `@v0`, and the inputs by which a pinned commit shows that it is that old
actions:
  anthropics/claude-code-action:
    client: claude
    arguments: claude_args
    flags: {settings: --settings}
    prompts: [prompt]
    thread:
      unless: {prompt: "*"}
      or: track_progress
      adds: &tag >-
        --permission-mode acceptEdits --allowedTools
        "mcp__github_comment__update_claude_comment,Bash(git add:*),Bash(git commit:*),Bash(git rm:*),Bash(git push origin:*)"
    keys: [anthropic_api_key, claude_code_oauth_token]
    token: github_token
    app: &app [contents, issues, pull-requests]
    events: [issues, issue_comment, pull_request, pull_request_target, pull_request_review, pull_request_review_comment,
      workflow_dispatch, repository_dispatch, schedule, workflow_run, workflow_call]
    check: {users: allowed_non_write_users, needs: github_token, apps: allowed_bots, since: {workflow_run: 1.0.185}}
    refuses_apps_since: 1.0.30
    scrubs_since: 1.0.77
    restores_config_since: 1.0.74
    parentheses_since: 1.0.149
    replies: [structured_output]
    reply_files: [execution_file]
    ignores: {disallowed_tools: "`--disallowedTools` in `claude_args`", experimental_allowed_domains: a firewall step}
    legacy:
      signs: [direct_prompt, override_prompt, allowed_tools, disallowed_tools, custom_instructions, mode]
      unless: [prompt, claude_args]
      arguments: ""
      flags: {settings: --settings, allowed_tools: --allowedTools, disallowed_tools: --disallowedTools}
      prompts: [direct_prompt, override_prompt]
      thread: {unless: {mode: agent}, adds: *tag}
      check: {apps: allowed_bots, skips: [workflow_run]}
      ignores: {claude_args: "`allowed_tools` and `disallowed_tools`"}
  anthropics/claude-code-base-action: &base
    client: claude
    arguments: claude_args
    flags: {settings: --settings}
    prompts: [prompt, prompt_file]
    keys: [anthropic_api_key, claude_code_oauth_token]
    parentheses_since: 1.0.149
    replies: [structured_output]
    reply_files: [execution_file]
    ignores: {disallowed_tools: "`--disallowedTools` in `claude_args`"}
    legacy:
      signs: [allowed_tools, disallowed_tools]
      unless: [claude_args]
      flags: {settings: --settings, allowed_tools: --allowedTools, disallowed_tools: --disallowedTools}
      keys: [anthropic_api_key, claude_code_oauth_token, claude_env, mcp_config]
      parentheses_since: "0"
      ignores: {}
  anthropics/claude-code-action/base-action: *base
  google-github-actions/run-gemini-cli:
    client: gemini
    flags: {settings: --settings}
    always: --yolo
    client_version: gemini_cli_version
    prompts: [prompt]
    keys: [gemini_api_key, google_api_key, gcp_workload_identity_provider, settings]
    replies: [summary, error]
  google-gemini/gemini-cli-action:
    client: gemini
    flags: {settings_json: --settings}
    always: --yolo
    client_version: version
    prompts: [prompt]
    keys: [gemini_api_key]
  openai/codex-action:
    client: codex
    arguments: codex-args
    flags: {sandbox: --sandbox}
    always: --sandbox workspace-write
    prompts: [prompt, prompt-file]
    # The key stays in a proxy, unless the agent keeps sudo.
    proxy: {key: openai-api-key, input: safety-strategy, exposing: [unsafe, read-only]}
    check: {users: allow-users, apps_switch: allow-bots}
    refuses_apps_since: "1.7"
    replies: [final-message]
    schema: output-schema
  anomalyco/opencode/github: &opencode
    client: opencode
    flags: {agent: --agent}
    prompts: [prompt]
    thread: {unless: {}}
    app: *app
    app_unless: use_github_token
    check: {skips: [schedule, workflow_dispatch]}
    events: [issues, issue_comment, pull_request, pull_request_review_comment, schedule, workflow_dispatch, workflow_call]
  sst/opencode/github: *opencode
  actions/ai-inference:
    client: copilot
    flags: {copilot-allow-tools: --allow-tool}
    no_tools_without: [copilot-allow-tools]
    read_only_github: enable-github-mcp
    prompts: [prompt, prompt-file, input]
    replies: [response]
    reply_files: [response-file]

# GitHub's agentic workflows.
agentic:
  # The events that a command in a comment listens to.
  command_events: [issues, issue_comment, pull_request, pull_request_review_comment, discussion, discussion_comment]
  other_events: [schedule, workflow_dispatch, workflow_call, repository_dispatch, push, release]
  open_roles: [all, read]
  posting_outputs: [add-comment, create-issue, create-discussion, update-issue, create-pull-request,
    create-pull-request-review-comment, submit-pull-request-review]
