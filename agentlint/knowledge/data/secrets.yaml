# Tokens that their issuer makes recognisable, each as a piece of text that it always holds or follows, and a regular
# expression. The expression is compiled only when the text is seen.
tokens:
  Anthropic key: [sk-ant-, 'sk-ant-[a-z]+\d\d-[\w-]{24,}']
  OpenAI key: [sk-, 'sk-(?:proj-|svcacct-|admin-)[\w-]{32,}|sk-[A-Za-z0-9]{48}\b']
  OpenRouter key: [sk-or-, 'sk-or-v1-[\w-]{32,}']
  API key: [sk-, 'sk-[A-Za-z0-9]{32,}']
  GitHub token: [gh, 'gh[pousr]_[A-Za-z0-9]{30,}']
  GitHub personal token: [github_pat_, 'github_pat_\w{40,}']
  GitLab token: [glpat-, 'glpat-[\w-]{20,}']
  Slack token: [xox, 'xox[abeprs]-\d[A-Za-z0-9-]{20,}']
  Slack app token: [xapp-, 'xapp-\d-[A-Za-z0-9-]{20,}']
  Slack webhook: [/services/, '(?<=hooks\.slack\.com/services/)T\w{6,14}/B\w{6,14}/\w{20,}']
  Discord webhook: [/webhooks/, '(?<=discord\.com/api/webhooks/)\d{17,20}/[\w-]{60,}']
  Telegram bot token: [':AA', '(?:bot)?\d{8,10}:AA[\w-]{33}']
  AWS access key: [IA, '(?:AKIA|ASIA)[A-Z2-7]{16}\b']
  Google API key: [AIza, 'AIza[\w-]{35}']
  Stripe key: [k_, '[sr]k_(?:live|test)_[A-Za-z0-9]{20,}']
  npm token: [npm_, 'npm_[A-Za-z0-9]{36}']
  PyPI token: [pypi-, 'pypi-AgE[\w-]{50,}']
  Hugging Face token: [hf_, 'hf_[A-Za-z0-9]{34,}']
  Notion token: [ntn_, 'ntn_[A-Za-z0-9]{40,}']
  Notion secret: [secret_, 'secret_[A-Za-z0-9]{40,}']
  Linear key: [lin_api_, 'lin_api_[A-Za-z0-9]{32,}']
  Atlassian token: [ATATT3, 'ATATT3[\w=-]{40,}']
  Supabase token: [sbp_, 'sbp_[a-f0-9]{40}']
  SendGrid key: [SG., 'SG\.[\w-]{22}\.[\w-]{43}']
  Zapier key: [zapier, '(?<=mcp\.zapier\.com/api/mcp/s/)[\w=-]{30,}']
  LangSmith key: [lsv2_, 'lsv2_(?:pt|sk)_[a-f0-9]{32}_[a-f0-9]{10}']
  Langfuse key: [sk-lf-, 'sk-lf-[a-f0-9-]{36}']
  Groq key: [gsk_, 'gsk_[A-Za-z0-9]{40,}']
  xAI key: [xai-, 'xai-[A-Za-z0-9]{60,}']
  Perplexity key: [pplx-, 'pplx-[A-Za-z0-9]{40,}']
  Cerebras key: [csk-, 'csk-[a-z0-9]{40,}']
  NVIDIA key: [nvapi-, 'nvapi-[\w-]{60,}']
  Replicate token: [r8_, 'r8_[A-Za-z0-9]{37,}']
  Tavily key: [tvly-, 'tvly-(?:dev-|prod-)?[A-Za-z0-9]{32,}']
  Firecrawl key: [fc-, 'fc-[a-f0-9]{32}\b']
  Pinecone key: [pcsk_, 'pcsk_\w{50,}']
  E2B key: [e2b_, 'e2b_[a-f0-9]{40}']
  Apify token: [apify_api_, 'apify_api_[A-Za-z0-9]{32,}']
  LlamaCloud key: [llx-, 'llx-[A-Za-z0-9]{40,}']
  JSON web token: [eyJ, 'eyJ[\w-]{10,}+\.eyJ[\w-]{10,}+\.[\w-]{20,}']

# A key holds a credential when its last word is one of these, or ends with one of the longer ones.
names: [key, token, secret, password, passwd, pwd, pass, passphrase, pat, auth, authorization, credential, credentials,
  cookie, bearer, sig, signature]
# With one of these words in it, it holds something else.
public_names: [public, publishable, anon, sort, cache, primary, partition, project, idempotency, page, next, max, site]
# A value with one of these in it is there to be replaced.
placeholders: [your, example, placeholder, changeme, change-me, change_me, replace, insert, dummy, sample, redacted,
  fake, todo, xxxx, '****', '...', …, _here, -here, password, secret-key, secret_key,
  api-key, api_key, apikey]
# In prose, only these names make a value a credential. A regular expression.
prose_names: '(?i:authorization|bearer|.*api.?key)|[A-Z_]+_(KEY|TOKEN|SECRET|PASSWORD)'
# In prose, a token whose letters or digits count up like this is an illustration.
sequences: [abcdef, '123456', '000000']

# Where programs take a password. These are regular expressions: `flag`; `before`, for what may come between the program
# and the flag, by default any arguments; and `after`, for what comes between the flag and the password. With `attached`,
# no space may follow the flag.
password_flags:
  - {programs: [mysql, mysqldump, mysqladmin, mysqlimport, mysqlsh, mariadb, 7z, 7za, unrar], flag: -p, attached: true}
  - {programs: [sshpass], flag: -p, before: '(?:[\s"'',:\[]|args|-v\b|- ){1,80}'}
  - {programs: [mongo, mongosh, mongodump, mongorestore, mongoexport, cqlsh, cypher-shell], flag: '-p(?![a-z])'}
  - {programs: [docker login, podman login, oc login, az login, registry login], flag: '-p(?![a-z])'}
  - {programs: [redis-cli, valkey-cli], flag: '-a(?![a-z])'}
  - {programs: [sqlcmd, bcp, zip, unzip, mosquitto_pub, mosquitto_sub, ipmitool], flag: -P}
  - {programs: [ldapsearch, ldapmodify, ldapadd], flag: -w}
  - {programs: [curl], flag: '-u|-U|--user|--proxy-user', after: '\\?["'']?[^\s:"'']{0,80}+:'}
  - {programs: [smbclient], flag: -U, after: '\\?["'']?[^\s%"'']{0,80}+%'}
  - {programs: [openssl], flag: '-pass(?:in|out)?', after: '\\?["'']?pass:'}
