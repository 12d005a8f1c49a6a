# Words that the analysis of code needs in every language. A language adds to a list by giving one of the same name in
# its `_libraries.yaml`.

# Attributes of a reply or an event that the platform writes, not the model.
envelope:
  [type, id, role, model, usage, stop_reason, stop_sequence, finish_reason, index, session_id, session_thread_id,
   tool_use_id, call_id, processed_at, created_at, subtype, is_error, num_turns, duration_ms, duration_api_ms,
   total_cost_usd, usage_metadata, response_metadata, last_agent, current_agent, new_agent, last_response_id,
   context_wrapper, interruptions, author, container, status, to_input_list, to_state, all_messages, new_messages]

# Attributes of a reply that hold a structure which the model filled in.
structured: [input, structured_output, parsed_output, output_parsed, parsed, final_output, structured_response, output, args]

# Arguments that say whose data a tool works on, without a trailing `_id`, `_name` or the like.
tenants: [tenant, department, dept, owner, org, organization, organisation]

# Words of a URL, or of the setting that holds it, which say that a request passes data on to someone.
sending_urls:
  [webhook, webhooks, hook, hooks, send, sms, mail, email, emails, notify, notifications, slack, discord, telegram,
   pushover, ntfy, tweets, statuses, publish, posts, issues, comments, pulls, gists, upload, share, invite, whatsapp]

# Words of the last step of a URL's path which say that a request only asks for something.
asking_urls:
  [search, query, find, lookup, list, get, retrieve, filter, generate, generations, completions, predict, inference,
   embed, embeddings, rerank, classify, analyze, analyse, translate, detect, transcriptions, geocode, compute,
   calculate, convert, validate, verify, token, login, interpreter, sparql]

# Patterns for a tool's arguments, in snake case: those that make a request a message, and others that can address one.
recipients: ['to(_(email|address|addr|number|phone)(e?s)?)?', '(.*_)?(recipients?|receivers?|cc|bcc)(_.*)?', '(webhook|callback)_url']
addresses: ['(.*_)?(emails?|phone|channel|address|number|user|contact|repo|destination|to)(_(address|addresses|number|id|name))?', chat_id]

# Patterns for the paths of a program's own caches and logs.
scratch_files: ['\.log$', '(^|[/._-])cache([/._-]|$)']

# Settings of a sandbox that cut off its network, those that switch it on, and those that put the application's files in it.
offline_settings: [network_disabled=True, network_mode=none, network=none, block_network=True, allow_internet_access=False,
  network_policy=deny-all, network_block_all=True]
online_settings: [network_disabled=False, network_mode=host, network_mode=bridge, network=host, network=bridge,
  block_network=False, allow_internet_access=True, network_policy=allow-all, network_block_all=False]
mount_settings: [volumes, mounts, network_file_systems]
# Patterns for the entries of a sandbox's manifest that bring in private files, and for what holds its variables.
private_entries: [agents.*.LocalDir(), agents.*.LocalFile(), agents.*Mount(), agents.*.SandboxPathGrant()]
environments: [agents.*.Environment()]

# Programs that run the code they are given, and programs that run it somewhere else.
interpreters: [sh, bash, zsh, dash, cmd, powershell, pwsh, python, node, deno, ruby, perl, php, rscript, osascript]
isolators: [docker, podman, nerdctl, bwrap, firejail, nsjail, sandbox-exec, runsc, kubectl, srt]
# Flags after which a program that is chosen at run time takes its last word as code, and commands that type into a shell.
# That is not so for a variable or a setting that is named for one of the `plain_programs`, whose `-c` takes no code.
code_flags: [-c, -lc, -ic, -lic, /c, -Command]
plain_programs: [grep, rg, ripgrep, wc, head, tail, cut, ping, nginx, pytest, gcc, cc, clang, compiler, gzip, tar, jq, curl, wget, cksum]
typing_commands: [tmux send-keys, tmux send]

# The types and roles of the messages that give a tool's result to a model.
tool_results: [tool_result, tool, function_call_output]

# Variables of the environment that name the home folder, and the user's shell.
home_variables: [HOME, USERPROFILE]
shell_variables: [SHELL, COMSPEC]

# Files and folders that hold credentials.
credential_paths: [.aws, .ssh, .env, .netrc, .kube, .azure, .npmrc, .pypirc, .git-credentials, gcloud, docker.sock]

# Attributes of a reply that hold the arguments of a tool call.
tool_arguments: [input, arguments, args]

# Arguments that hold a whole statement, even where the tool wraps it in another.
statement_arguments: [sql, query, statement, sql_query, sqlQuery, cypher, cypher_query, kql, stmt]

# Patterns for calls that may run a query, and regular expressions for the text of one.
query_calls:
  ["*execute*", "*.exec", "*uery*", "*.run", "*sql", "*.fetch*", "*.command", "*.raw", "*.cypher", "*.search*", "*.jql", "*.cql",
   "*.select", "*.find_element*", "*.xpath", "*.post", "*.POST", "*.get", "*.request", "*.evaluate", "*.prepare", "*.read", "*.write"]
query_languages:
  - '(?s)^[\s(]*(SELECT\s.+\bFROM|INSERT\s+INTO|UPDATE\s.+\bSET|DELETE\s+FROM|(CREATE|DROP|ALTER|TRUNCATE)\s+[A-Z]{4,}|DESCRIBE|PRAGMA|SHOW\s+[A-Z]{4,})\b'
  - '(?s)^\s*(select\s+(\*|\S+,|count\().*\bfrom|insert\s+into|delete\s+from)\b'
  - '(?i)^\s*with\s+\w+\s+as\s*\('
  - '\b(MATCH|MERGE|CREATE)\s*\(\w*[:)\s]'
  - '\|\s*(where|project|take|summarize|getschema|sample)\b|^\.(show|create|drop)\s'
  - '^\(?\.?//[\w*]+\[|\bfrom\(bucket:|^\(&?\(\w+='

# Patterns for the calls that write the file which they are given, besides those that are listed as doing `write`.
file_makers: ["*.screenshot", "*.pdf", "*.save", "*.save_screenshot", "*.saveAs", "*.toFile", "*.imwrite", "*.writeFile", "*.extractall", "*.ExcelWriter",
  "*.download_file", "*.download_to_filename", "*.clone_from", soundfile.write, "pypandoc.*", "*.urlretrieve", "shutil.*", "fs.*copy*", "fs.*rename*"]

# Patterns for the transactions in which a database refuses to write.
read_transactions: ["*.read_transaction*", "*.executeRead*", "*.readTransaction*"]

# Patterns for the connection agents that refuse private addresses.
address_filters: ["request-filtering-agent*", "ssrf-req-filter*", "ssrf-agent*"]

# Patterns for the calls that save a data frame for other programs, and for those that hand a file to a person.
table_dumps: ["*.to_csv()", "*.write_csv()"]
downloads: ["*.download_button()", "gradio.File()", "gradio.DownloadButton()", "*.FileResponse()", "*.StreamingResponse()", "*.send_file()", os.startfile(), "*.files.download()"]

# Patterns for the parts of a parsed URL that start with `?` or `#`.
url_tails: ["*URL().search", "*URL().hash"]

# Characters and words whose absence a guard may ask about.
tested_marks: ["=", "-", "..", "../", "/", "'", '"', "`", drop, delete, insert, localhost, 127.0.0.1]

# Patterns for calls that build or change an agent, a tool or a server. Such a call is never shared by two callers.
builders:
  ["*Agent*", "*_agent*", "*.agents.*", "lang*Graph*", "*Crew*", "crewai.Task", "*MCP*", "*Mcp*", "*mcp_server*",
   "mcp.*Server*", "*Tool", "*Toolset*", "*Toolkit*", "*.tool", "*_tool", "*_tools", "*Tool.from_*", "*Workflow*",
   "*GroupChat", "autogen*.register_*", "*.from_defaults", "*.create_supervisor",
   "*.create_swarm", "*.handoff", "claude_*", "*.beta.*.create"]

# Patterns for the calls of model APIs that take function tools.
chat_apis: ["*.chat.completions.*()", "openai.ChatCompletion.*()", "litellm.*completion()", "ollama*.chat()", "mistralai.*.chat.*()", "huggingface_hub.*.chat_completion()"]
responses_apis: ["*.responses.*()", "litellm.*responses()"]
gemini_apis: ["*.generate_content*()", "google.genai.*.chats.create()", "*.GenerativeModel()"]
