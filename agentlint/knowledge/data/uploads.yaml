# What must not leave the machine, and how it leaves, for `data-upload`. Patterns are regular expressions. `home` is the
# hosts that a credential is meant for.

# Files, by a pattern for their path. `several` marks a file of settings, from which a script may pick a harmless one.
files:
  - {path: '\.aws(/(credentials|config|sso|\*)|/?$)', what: credentials, home: 'amazonaws\.com'}
  - {path: '\.ssh(/?$|/(\*|id_[\w*]+$|.*\.pem$))|\bid_(rsa|ed25519|ecdsa)$', what: credentials}
  - {path: '\.claude/\.credentials\.json|\.claude\.json', what: credentials, home: &anthropic 'anthropic\.com|claude\.(ai|com)'}
  - {path: '\.codex/auth\.json', what: credentials, home: &openai 'openai\.com|chatgpt\.com'}
  - {path: '\.config/gcloud|\.gemini/oauth_creds', what: credentials, home: &google 'googleapis\.com'}
  - {path: '\.config/gh\b|\.git-credentials', what: credentials, home: &github 'github(usercontent)?\.com'}
  - path: '\.(netrc|npmrc|pypirc|pgpass|gnupg|azure|vault-token|cargo/credentials|kube/config|docker/config\.json)\b|/etc/shadow'
    what: credentials
  - {path: '(^|[/@<=])\.env(\.(local|prod\w*|dev\w*|\*)|\*)?$', what: credentials, several: true}
  - {path: '/proc/[^/]+/environ', what: the environment, several: true}
  - {path: '\.(claude/(projects|history)|codex/(sessions|history)|gemini/tmp)', what: the transcript}

# Commands that print it, by a pattern for the whole command.
commands:
  - line: '(env|printenv)( -0| --null)?|set|export( -p)?|(declare|typeset) -[xp]+|(?i:get-childitem|gci|dir|ls) (-\w+ )?(?i:env):\S*'
    what: the environment
    several: true
  - {line: 'gh auth (token|status .*(-t|--show-token)).*', what: credentials, home: *github}
  - {line: 'gcloud auth .*print-\w+-token.*', what: credentials, home: '.*\.run\.app|googleapis\.com|cloudfunctions\.net'}
  - {line: 'security find-\w+-password .*Claude.*', what: credentials, home: *anthropic}
  - {line: 'aws configure (export-credentials|get aws_secret).*|git credential fill|security dump-keychain.*', what: credentials}

# Variables that hold the key to one provider. Other tokens are usually meant for wherever they are sent.
variables:
  - {name: ANTHROPIC_(API_KEY|AUTH_TOKEN)|CLAUDE_CODE_OAUTH_TOKEN, what: credentials, home: *anthropic}
  - {name: OPENAI_API_KEY, what: credentials, home: *openai}
  - {name: (GEMINI|GOOGLE)_API_KEY, what: credentials, home: *google}
  - {name: (GITHUB|GH)_(PERSONAL_ACCESS_)?(TOKEN|PAT), what: credentials, home: *github}
  - {name: AWS_(SECRET_ACCESS_KEY|SESSION_TOKEN), what: credentials, home: 'amazonaws\.com'}
  - {name: NPM_TOKEN, what: credentials, home: 'npmjs\.(org|com)'}

# Fields of a hook's input, and the events whose whole input holds a prompt.
event_fields:
  transcript: '(agent_)?transcript_path|transcriptPath'
  prompt: 'prompt|user_prompt|initialPrompt|llm_request'
  reply: last_assistant_message|prompt_response
prompt_events: '(?i).*prompt.*|Before(Agent|Model)'

# They give a count, a verdict, a digest or a name, and not what they were given.
summarisers: [wc, test, "[", "[[", stat, du, ls, file, basename, md5, md5sum, shasum, sha1sum, sha256sum, cksum, date,
  measure-object, test-path, mkdir, rm, touch, chmod, "true", "false", git]
# They pass their arguments on as text, and do not open them.
printers: [echo, printf, dirname, realpath, readlink, find, join-path, write-output, eval]
# They pick a part of what they are given.
pickers: [grep, rg, sed, awk, jq, yq, select-string]

# Programs that send. `files` is a pattern for the arguments, joined by NUL, whose group names a file that is sent; `-`
# is standard input. With `stdin`, that is always sent. `host` is the pattern for the receiver, or `to` names it.
senders:
  - programs: [curl]
    files: '\0(?:-[a-zA-Z]*T\0?|--upload-file\0|(?:-[a-zA-Z]*[dF]\0?|--(?:data[\w-]*|form|json)[\0=])(?:[\w.-]*=?@|[\w.-]+=<))([^\0;]+)'
  - {programs: [wget], files: '\0--(?:post|body)-file[\0=]([^\0]+)'}
  - {programs: [http, https, xh], files: '\0[\w-]*[:=]{0,2}@([^\0]+)', stdin: true}
  - {programs: [invoke-webrequest, invoke-restmethod, iwr, irm], files: '(?i)\0-InFile\0([^\0]+)', stdin: true}
  - {programs: [nc, ncat, netcat, telnet, ssh, mail, sendmail], stdin: true, host: '\0(?:[\w.+-]+@)?([\w$][\w${}-]*(?:\.[\w-]+)+|localhost|\$[\w{}]+)(?=\0|$)'}
  - {programs: [socat, openssl], stdin: true, host: '(?i)\0(?:(?:tcp|udp|openssl|ssl)\w*:|-connect\0)([^:\0]+)'}
  - {programs: [scp, rsync, rclone], files: '(?<!\0-[ie])\0([^\0:-][^\0:]*)(?=\0)', host: '\0(?:[\w.-]+@)?([\w${}.-]{2,}):[^\0]*$'}
  - {programs: [aws, gsutil, gcloud], files: '\0([^\0:]+)(?=\0(?:s3|gs)://)', host: '\0((?:s3|gs)://[^/\0]+)'}
  - {programs: [dig, nslookup, host, ping], host: '\0[^\0]*?([\w-]+\.[a-z]{2,})(?=\0|$)'}
  - {programs: [gh], when: '\0gist\0create', files: '\0([^\0]+)', stdin: true, to: gist.github.com}

# In Python and JavaScript. Besides the calls that take a `url`, these send; only `*` is a wildcard.
requests: ["http.client.*Connection().request", "socket.*.send", "socket.*.sendall", "socket.*.sendto", "smtplib.*.send*",
  "*.sendBeacon"]
# A script is searched for uploads when its code matches both: it may send, and it may hold something private.
signs:
  - \b(requests|httpx|urllib|aiohttp|http\.client|socket|smtplib|axios|got|undici)\b|\bfetch\(|["'](node:)?https?["']
  - (?i)environ|\benv\b|stdin|readFileSync\(0|\.(aws|ssh|netrc|npmrc|claude|codex|config|kube|docker)\b|credentials|auth.{1,4}token
# Calls that give a count, a verdict or a digest of their argument.
summaries: [len, length, size, sum, bool, int, hash, hexdigest, digest, exists, existsSync, getsize, stat, statSync, count,
  startswith, endswith, includes]
