# MCP servers, grouped by what they can do. Lists are words separated by spaces.
#
#   can      all that the whole server can do
#   reading  what one of its reading tools does (default: the ingest and read of `can`)
#   writing  what one of its writing tools does (default: write)
#   names    product names, in lower case with no separators; they also match inside a longer server name
#   exact    everyday words, and harmless products, which match only as the whole name
#   assumed  what `can` takes for granted
#   tools    exceptions to the verbs: a pattern over the tool's name in snake case, then what it can do. The first
#            that fits decides
#
# docs/tools.md says which products were checked against a published tool list.

local helpers:
  can: ""
  exact: time sequentialthinking thinking calculator math mermaid
  tools: {"*": ""}

public reference:
  can: ingest
  exact: >-
    arxiv awsdocs awsdocumentation awsknowledge bgpt biorender biorxiv chembl clinicaltrials cloudflaredocs consensus
    context7 courtlistener courtroom5 ctrials deepwiki descrybe edgar federalregister hackernews lawve lawveai lexis
    lexisnexis microsoftdocs microsoftlearn mslearn msdocs openaideveloperdocs opentargets ot owkin pubmed
    scholargateway secedgar semanticscholar shadcn similarweb solveintelligence topcounsel trellis uspto weather westlaw
    wikipedia wiley googlemaps docscloudflare learnmicrosoft airbnb giphy openmeteo polygon yahoofinance yfinance
    mapstools
  tools: {"*": ingest}

web search:
  can: ingest
  exact: brave bravesearch googlesearch kagi perplexity perplexityask serpapi websearch
  tools: {"*": ingest}

web fetch:
  can: ingest egress
  reading: ingest egress
  names: apify brightdata firecrawl tavily
  exact: ddg duckduckgo exa fetch jina searxng serper serpersearchscrape webfetch
  tools:
    "*search*": ingest
    get_code_context*: ingest
    "*_map": ingest egress
    web_data_*: ingest egress
    call_actor: ingest egress
    "*rag_web_browser": ingest egress

browser:
  can: ingest read write egress
  writing: write egress
  names: browserbase browsermcp browseruse chromedevtools claudeinchrome playwright puppeteer selenium stagehand
  exact: browser chrome
  tools:
    navigate_page: ingest read write egress  # It takes a script to run in the page.
    "*navigate*": ingest egress
    "*new_page": ingest egress
    "*tab_new": ingest egress
    browser_tabs: ingest egress  # It opens a tab at any URL.
    lighthouse_audit: ingest write
    "*evaluate*": ingest read write egress
    "*javascript*": ingest read write egress
    "*run_code*": exec
    # These take a file name, and save there.
    browser_snapshot: ingest write
    browser_console_messages: ingest write
    browser_network_request*: ingest write
    browser_find: ingest read write
    browser_storage_state: read write
    browser_pdf_save: write
    "*take_*shot": ingest write
    get_network_request: ingest write
    "*_trac[ei]*": write
    "*_video": write
    screencast_*: write
    # These send local files.
    "*upload*": read write egress
    browser_drop: read write egress
    "*select_option": write egress
    puppeteer_select: write egress
    "*drag*": write egress
    "*handle_dialog": write egress
    "*_mouse_*": write egress
    act: ingest write egress
    observe: ingest
    get_url: ingest
    "*snapshot": ingest
    "*screenshot": ingest
    "*console_message*": ingest
    "*network_request*": ingest
    "*wait_for": ""
    "*resize*": ""
    "*hover": ""
    "*highlight": ""
    "*close": ""
    close_*: ""
    emulate: ""
    "*tabs*": ""

mail and chat:
  can: ingest read write egress
  names: >-
    discord gmail googlechat googleworkspace imap mattermost microsoft365 m365 ms365 office365 outlook slack superhuman
    telegram twilio whatsapp msteams microsoftteams
  exact: email mail teams chat zoom
  tools:
    "*send_message_draft": write
    "*add*_reaction*": write
    "*set_*_reaction": write
    "*reactions_add": write
    "*pin_chat_message": write
    conversations_unreads: ingest read
    usergroups_me: read write
    download_attachment: ingest read write
    create_mail_*folder: write
    add_mail_attachment: write
    create_mail_attachment_upload_session: write
    # A rule can forward mail, an event invites any address, and a subscription posts to any URL.
    create_filter*: write egress
    "*ate_mail_rule": write egress
    update_mailbox_settings: write egress
    "*create_event": write egress
    "*modify_event": write egress
    "*ate_*calendar_event": write egress
    "*ate_my_calendar_permission": write egress
    create_subscription: write egress
    create_*share_link: write egress
    update_ch*_message*: write egress

mail delivery:
  can: read write egress
  names: mailgun postmark sendgrid smtp
  exact: resend

calendars:
  can: ingest read write egress
  writing: write egress  # An invitation goes to any address.
  names: calendly gcal googlecalendar
  exact: calendar
  tools: {"*delete*": write, "*suggest_time*": read}

public forges and networks:
  can: ingest read write egress
  writing: write egress  # Anyone can own the repository or page that is written to.
  names: bitbucket bluesky gitea github githubcopilot gitlab huggingface linkedin reddit twitter wordpress youtube
  tools:
    "*delete*": write
    "*notification*_read": write
    dismiss_*: write
    mark_*: write
    cancel_*: write
    rerun_*: write
    retry_*: write
    "*protect_branch": write
    create_*emoji_reaction: write
    "*star_repository": write
    request_copilot_review: write
    reprioritize_sub_issue: write
    run_workflow: write egress
    actions_run_trigger: write egress
    my_issues: ingest read
    mr_discussions: ingest read

support desks and outreach:
  can: ingest read write egress
  names: freshdesk helpscout intercom klaviyo mailchimp pagerduty salesloft servicenow zendesk
  exact: apollo close front outreach
  tools: {"*add_contact_ids": write egress, "*add*comment": write egress, "*create*comment": write egress}

signatures:
  can: ingest read write egress
  names: docusign hellosign pandadoc
  tools: {"*create_envelope*": write egress}

trackers:
  can: ingest read write
  names: asana atlassian azuredevops basecamp clickup jira productboard sentry todoist trello youtrack
  exact: ado linear monday shortcut
  tools:
    "*upload_attachment*": read write
    "*download_attachment*": ingest read write
    "*link_to_epic": write
    change_item_column_values: write

shared documents:
  can: ingest read write
  names: >-
    airtable canva confluence datasite dropbox egnyte everlaw figma gdocs gdrive getguru googledocs googledrive
    googlesheets gsheets imanage cloudimanage intralinks ironclad ironcladapp miro netdocuments notion onedrive
    sharepoint smartsheet zoomdocs zoomwhiteboard
  exact: box coda drive guru relativity synapse
  tools:
    "*create*shared_link": write egress
    "*add*shared_link": write egress
    "*database_query": ingest read
    box_*ask_*: ingest read
    "*upload_file_from_path*": read write

customer records:
  can: ingest read write
  names: attio commonroom hubspot pipedrive shopify
  exact: clay crm

salesforce:
  can: ingest read write
  names: salesforce
  tools: {"*execute_anonymous": ingest read write egress, "*dml_records": write}

read-only records:
  can: ingest read
  exact: >-
    altlegal anaqua aurora cocounsel cocounsellegal consilio cpa definely fathom fireflies glean gong granola otter
    zoominfo

document viewers:
  can: ingest read write egress
  reading: ingest read egress  # They open URLs as well as files.
  exact: markitdown pdf

metrics:
  can: read
  exact: ahrefs googleanalytics microsoftgraphenterprise pendo powerbi semrush supermetrics tableau

private data:
  can: read write
  names: >-
    amplitude benchling bigquery clickhouse databricks duckdb dynamodb elasticsearch looker mariadb metabase mixpanel
    mongodb motherduck mssql mysql neo4j obsidian pinecone postgres postgresql posthog qdrant redis redshift snowflake
    sqlite pgsql
  exact: chroma database db definite filesystem elastic fs hex memory memorylibsql neon
  tools:
    directory_tree: read
    open_nodes: read
    run_*select_query: read
    "*peek_collection": read
    collection_*: read
    esql: read
    prepare_query_tuning: read write
    # Redis
    "[hlxz]range": read
    hget*: read
    hexists: read
    llen: read
    smembers: read
    scan_*: read
    dbsize: read
    "[hsxz]add": write
    "[sz]rem": write
    "[hx]del": write
    json_del: write
    hset: write
    "[lr]push": write
    publish: write

supabase:  # Its tables and logs are an application's, which customers write to and read.
  can: ingest read write egress
  reading: read
  names: supabase
  tools:
    execute_sql: ingest read write egress
    apply_migration: write egress
    deploy_edge_function: write egress
    "*_logs": ingest read
    get_project_url: read
    search_docs: ingest
    generate_typescript_types: read
    confirm_cost: ""
    pause_project: write
    rebase_branch: write

code analysis:
  can: read
  exact: astgrep biome claudemem claudememsearch codeindex eslint lsp ripgrep ruff semgrep treesitter
  tools: {"*rename*": write, "*fix*": write, "*edit*": write, "*replace*": write}

repomix:
  can: read
  exact: repomix
  tools: {pack_remote_repository: ingest egress, generate_skill: read write}

editors:
  can: exec
  reading: read
  names: intellij jetbrains phpstorm pycharm webstorm xcodebuild
  exact: idea rider vscode xcode
  tools: {open_file*: "", "*reformat*": write, "*execute*": exec, build*: exec, "*_build": exec, test_*: exec}

version control:
  can: read write
  exact: git
  tools: {git_branch: read}

telemetry:
  can: ingest read write  # Logs hold what outsiders sent.
  names: datadog datadoghq grafana honeycomb newrelic splunk

dynatrace:
  can: ingest read write egress
  names: dynatrace

payments:
  can: ingest read write egress
  names: adyen coinbase netsuite paypal quickbooks squareup stripe xero
  exact: brex gusto mercury qbo ramp square wise
  tools:
    "*search*documentation": ingest
    stripe_api_write: write egress
    finalize_invoice: write egress
    add_payroll_timesheet*: write
    "*ate_payroll_timesheet*": write

clouds and automation:
  can: ingest read write egress
  names: cloudflare composio firebase gcloud heroku n8n netlify pipedream terraform vercel zapier
  exact: aws awsapi azure gcp make railway render
  tools: {"*search*documentation": ingest, resolve_provider_doc_id: ingest}

code runners:
  can: exec
  reading: read
  names: e2b jupyter kubectl kubernetes tidewave
  exact: bash codex coderunner docker ide k8s python runpython shell ssh terminal
  tools:
    "*start_process": exec
    "*execute*": exec
    "*eval": exec
    codex*: exec
    pods_exec: exec
    pods_run: exec
    pods_log: ingest read
    "*_top": read
    port_forward: write
    overwrite_cell_source: write

desktop commander:
  can: exec
  reading: read
  names: desktopcommander
  tools:
    read_file: ingest read egress  # It opens URLs too.
    start_process: exec
    interact_with_process: exec
    "*execute*": exec
    set_config_value: exec  # It can lift the server's own list of blocked commands.
    force_terminate: write
    start_search: read
    stop_search: ""

serena:
  can: exec
  reading: read
  exact: serena
  assumed: its shell tool is on, which its contexts for coding clients turn off
  tools:
    "*execute*": exec
    "*type_hierarchy": read
    activate_project: read
    "*onboarding*": ""
    initial_instructions: ""
    open_dashboard: ""
    restart_language_server: ""
