# The words that say what an MCP tool does. Lists are words separated by spaces.

# The first of these in a name decides, and so does one that follows "and", "or" or "then".
verbs:
  read: >-
    analyse analyze compare count describe discover enrich explain export extract find get grep inspect list load
    lookup ls preview read recall retrieve search show summarise summarize validate verify view whoami
  fetch: browse crawl curl download fetch navigate scrape visit
  write: >-
    add append apply approve assign cancel clear click complete copy create deactivate delete destroy disable drop
    duplicate edit enable fill fork insert manage mark merge modify move press put reject remove rename reopen replace
    reset resolve restore revoke save set stop truncate unassign update upsert write
  send: broadcast dm forward invite notify publish reply respond send tweet
  release: deploy push share submit upload
  pay: buy pay purchase sell withdraw
  run: eval evaluate exec execute run
  idle: ask calculate sequentialthinking sleep think wait

# These are nouns as often as verbs, and decide only in a name with none of the above.
weak verbs:
  read: >-
    blame check details diagnose diagnostic diagnostics diff health history index info lint log logs match metadata
    metrics outline overview query references replies screenshot select snapshot stats status summary symbols timeline
    tree
  fetch: http
  write: archive autofix checkout close commit draft fix import label patch record store tag transition type
  send: call comment email mail message post sms
  pay: charge payout refund transfer
  run: bash powershell repl sh shell terminal
  idle: remind schedule

# Of several weak verbs the last decides, unless the first is one of these.
leading verbs: archive check close draft import patch post query record refund schedule select store transfer

# A program's own parts do these to each other too, so in code they need a library's call to bear them out.
inward verbs: broadcast forward notify push reply respond share submit

# A verb's object can change its meaning. The first line that fits decides.
objects:
  - {verbs: read fetch, with: url urls webpage website web http, unless: search list, means: visit}
  - {verbs: read, with: write, means: query}
  - {verbs: read, with: web internet, means: search}
  - {verbs: send idle, with: user human, unless: email mail message sms invite dm, means: idle}
  - {verbs: write send, with: draft drafts, unless: send publish, means: write}
  - verbs: write send release run
    with: charge payment payments payout payroll refund transfer money funds
    unless: cancel delete link reminder reminders
    means: pay
  - {verbs: send, with: entry journal transaction, unless: send, means: write}
  - verbs: write idle
    with: comment email invitation mail message notification post reply sms tweet
    only: add create schedule
    unless: label labels template filter
    means: send
  - {verbs: write, with: gist webhook, only: add create update, means: release}
  - {verbs: run, with: report search readonly, means: read}
  - {verbs: run, with: sql query cypher graphql, means: query}
  - {verbs: run, with: bash cmd code command javascript js python script shell terminal, means: shell}

# Tools that move money, though their names do not say so.
paying tools: stripe_api_write

# On a product with no egress, a comment or an upload stays inside. A name with one of these words leaves it anyway.
outward: email forward invitation invite mail publish send share sms

# Words of a server's name or package that do not identify it.
filler: mcp server servers remote official local api com io app ai cloud eu us prod dev staging

# Hosts that serve many products, each under a subdomain or path of its own.
product hosts: googleapis.com mcp.claude.com
