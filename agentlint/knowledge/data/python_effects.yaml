# What calls of Python libraries reach: the network, files and stores. The format is that of python_calls.yaml,
# whose entries come first.

# The network
- {of: ["*.json()*", "*.headers", "*.cookies", "*.links*"], calls: [get], does: []}
- of: &http [requests, "requests.*", httpx, "httpx.*Client()", aiohttp, "aiohttp.ClientSession()", "urllib3*"]
  calls: [get, head, options]
  url: url@0
  does: [ingest]
- {of: ["*"], calls: [get], urls: ["http://*", "https://*"], url: url@0, does: [ingest]}
- of: *http
  calls: [post, request]
  urls: ["https://google.serper.dev/*", "https://api.tavily.com/search*", "https://api.exa.ai/*", "https://api.perplexity.ai/*", "https://api.firecrawl.dev/*/search*"]
  does: [ingest]
- of: *http
  calls: [post, request]
  urls: ["https://*.browserless.io/content*", "https://*.browserless.io/scrape*", "https://api.firecrawl.dev/*", "https://scrape.serper.dev*"]
  does: [ingest, egress]
- of: *http
  calls: [post]
  # These reach the phone of whoever runs the agent.
  urls: ["https://api.pushover.net/*", "https://api.pushbullet.com/*"]
  does: []
- of: *http
  calls: [post]
  urls: ["https://ntfy.sh/*", "https://hooks.slack.com/*", "https://discord.com/api/webhooks/*", "https://api.telegram.org/*/send*", "https://api.sendgrid.com/*/mail/send", "https://api.resend.com/emails*", "https://api.mailgun.net/*/messages"]
  message: true
  does: [write, egress]
- {of: *http, calls: [post], urls: ["*/predict", "*:predict", "*/embeddings", "*/rerank", "*/completions", "*:generateContent*", "https://api.anthropic.com/v1/messages", "https://api.openai.com/*", "*/api/chat", "https://api-inference.huggingface.co/*"], url: url@0, does: [ingest]}
- {of: *http, calls: [request, stream], urls: [GET, get], url: url@1, does: [ingest]}
- {of: *http, calls: [post, put, patch, delete], url: url@0, does: [ingest, write, egress]}
- {of: ["*"], calls: [post, put, patch, delete], urls: ["http://*", "https://*"], url: url@0, does: [ingest, write, egress]}
- {of: *http, calls: [request, stream], url: url@1, does: [ingest, write, egress]}
- {calls: [urllib.request.urlopen, feedparser.parse, trafilatura.fetch_url, "webbrowser.open*", newspaper.Article, "playwright.*.goto", "selenium.*.get", "*page.goto"], url: url@0, does: [ingest]}
- {calls: [urllib.request.urlretrieve], url: url@0, does: [ingest, write]}
- {calls: ["socket.*connect*", "http.client.*.request", websockets.connect, "ftplib.*", "paramiko.*"], does: [ingest, egress]}
- {calls: ["smtplib.*.send*", "*.chat_postMessage", "twilio.*.create", "sendgrid.*.send", "sendgrid.*.send.post", "mailjet_rest.*.send.create", "resend.Emails.send", "*.messages().send", "*.send_raw_email", "boto3.*.send_email", "boto3.*.publish", "aiosmtplib.*send*", "yagmail.*.send", "*.chat_postEphemeral", "azure.communication.*.begin_send", "telegram.*.send_*"], message: true, does: [write, egress]}
- {of: ["tweepy.*", "praw.*", "atproto.*", "mastodon.*"], calls: [create_tweet, update_status, submit, reply, send_post, status_post], does: [write, egress]}
- {of: ["github.*"], calls: [create_issue, create_comment, create_issue_comment, create_pull, create_review, create_gist, create_file, update_file], does: [write, egress]}
- {of: ["github.*"], calls: ["get_*", "search_*"], does: [ingest]}
- {calls: ["whois.whois", "googleapiclient.*.cse().list", "googleapiclient.*.search().list"], does: [ingest]}
- {calls: ["imaplib.*.fetch", "poplib.*.retr", "*.conversations_history", "*.messages().get", "*.messages().list"], does: [ingest, read]}
- {of: ["langchain*.GoogleSerperAPIWrapper()", "langchain*.SerpAPIWrapper()", "langchain*.*SearchAPIWrapper()", "langchain*.WikipediaAPIWrapper()", "langchain*.ArxivAPIWrapper()"], calls: [run, arun, results, aresults, load], does: [ingest]}
- {calls: ["tavily.*.search", "duckduckgo_search.*", "ddgs.*", "wikipedia.*", "exa_py.*.search*", "exa_py.*.find_similar*", "exa_py.*.get_contents", "serpapi.*", "arxiv.*"], does: [ingest]}
- {of: ["tavily.*", "firecrawl.*", "scrapegraph_py.*", "linkup.*"], calls: [search, searchscraper, qna_search, get_search_context, deep_research], does: [ingest]}
- {of: ["tavily.*", "firecrawl.*", "scrapegraph_py.*", "crawl4ai.*"], calls: [arun, smartscraper, markdownify, extract, crawl, map, scrape, scrape_url, crawl_url, map_url], does: [ingest, egress]}
- {calls: ["yfinance.*", "polygon.*", "finnhub.*", "newsapi.*", "youtube_transcript_api.*", "geopy.*", "wikipediaapi.*", "googlesearch.*", "pyowm.*", "pycoingecko.*", "alpha_vantage.*", "fredapi.*", "semanticscholar.*", "scholarly.*", "pytrends.*", "googlemaps.*", "gnews.*", "Bio.Entrez.*"], does: [ingest]}

# Files
- {of: ["*"], calls: [relative_to], checks: true, passes: true, does: []}
- {calls: [builtins.open, io.open, codecs.open, gzip.open, bz2.open, lzma.open, tarfile.open, "zipfile.*.open", aiofiles.open, fsspec.open, smart_open.open], mode: mode@1, file: file@0}
- {of: [PIL.Image, pdfplumber, fitz, pymupdf], calls: [open], file: fp@0, does: [read]}
- {of: ["pathlib.*", "anyio.Path*", "?*"], calls: [open], mode: mode@0, file: self}
- {calls: [os.open, shelve.open, dbm.open], does: [read, write]}
- {of: ["*"], calls: [read_text, read_bytes, iterdir, rglob], file: self, does: [read]}
- {calls: [pandas.read_sql, pandas.read_sql_query, pandas.read_sql_table, pandas.read_gbq, polars.read_database], rows: true, does: [read]}
- {calls: [os.listdir, os.walk, os.scandir, "glob.*glob", "pathlib.*.glob", "*.PdfReader", openpyxl.load_workbook], file: path@0, does: [read]}
- {of: [pandas, polars], calls: [read_csv, read_table, read_excel, read_json, read_parquet, read_feather, read_pickle, read_html, read_xml, read_hdf, read_fwf, read_orc, read_sas, read_spss, read_stata, read_ipc, read_ndjson, read_avro, read_delta, scan_csv, scan_parquet, scan_ndjson, scan_ipc], file: path@0, does: [read]}
- {calls: [docx.Document], with: [], does: []}
- {calls: [docx.Document], file: docx@0, does: [read]}
- {of: [os], calls: [remove, unlink, rmdir, chmod], file: path@0, does: [write]}
- {of: ["*"], calls: [write_text, write_bytes, unlink, rmdir], file: self, does: [write]}
- {of: ["*"], calls: [to_csv, to_excel, to_parquet, savefig, write_image, write_html], file: path_or_buf@0, does: [write]}
- {of: ["*"], calls: [to_sql], does: [write]}
- {calls: ["docx.*.save", "pptx.*.save", "PIL.*.save", "reportlab.*.save", "reportlab.*.build", "fpdf.*.output", shutil.rmtree], file: path@0, does: [write]}
- {calls: ["langchain*.PyPDFLoader().*load", "langchain*.TextLoader().*load", "langchain*.BSHTMLLoader().*load", "langchain*.CSVLoader().*load", "langchain*.DirectoryLoader().*load"], file: self, does: [read]}
- {calls: [os.rename, os.replace, shutil.copy*, shutil.move, "pathlib.*.rename", "pathlib.*.touch"], does: [write]}

# Google's APIs. A request is built by one call and made by `execute`.
- {of: ["googleapiclient.*"], calls: [execute, next_chunk, users, messages, drafts, threads, labels, files, events, calendarList, spreadsheets, values, documents, permissions, cse, search], does: []}
- {of: ["googleapiclient.*.drafts()"], calls: [send], does: [write, egress]}
- {of: ["googleapiclient.*.permissions()"], calls: [create, update], does: [write, egress]}
- {of: ["googleapiclient.*.events()"], calls: [insert, update, patch], does: [write], may: [egress]}
- {of: ["googleapiclient.*"], calls: [create, insert, update, patch, delete, trash, modify, append, batchUpdate, clear, copy], does: [write]}
- {of: ["googleapiclient.*.events()", "googleapiclient.*.threads()"], calls: [list, get], does: [ingest, read]}
- {of: ["googleapiclient.*"], calls: [list, get, batchGet, export, export_media, get_media], does: [read]}
- {calls: ["google_auth_oauthlib.*", gspread.authorize, gspread.service_account, "gspread.*.open*", "gspread.*worksheet", "firebase_admin.initialize_app", "firebase_admin.firestore.client", "*firestore.*.collection", "*firestore.*.document", "*firestore.*.where"], does: []}
- {of: ["gspread.*", "*firestore.*"], calls: ["append_row*", "insert_row*", "update*", add, set, "delete*", clear], does: [write]}
- {of: ["gspread.*", "*firestore.*"], calls: ["get*", stream, "*_values"], does: [read]}

# Databases and stores
- {of: ["google.genai.*.file_search_stores*", "google.genai.*.files", "openai.*.files", "openai.*.vector_stores*"], calls: ["upload*", "create*", "import_*", delete], does: [write]}
- {of: ["google.genai.*.file_search_stores*", "google.genai.*.files", "openai.*.files", "openai.*.vector_stores*"], calls: [list, get, retrieve, search], does: [read]}
- {of: ["langchain*ToolRuntime().store", "langgraph.store.*"], calls: [get, aget, search, asearch], does: [read]}
- {of: ["langchain*ToolRuntime().store", "langgraph.store.*"], calls: [put, aput, delete, adelete], does: [write]}
- {calls: ["sqlalchemy.orm.*load", "google.genai.*.operations.get"], does: []}
- {of: ["supabase.*", "?*supabase*"], calls: [insert, upsert, update, delete, upload, remove], does: [write]}
- {of: ["supabase.*", "?*supabase*"], calls: [rpc], does: [read, write]}
- {of: ["supabase.*", "?*supabase*"], calls: [select, download], does: [read]}
- {of: ["supabase.*", "?*supabase*"], calls: [create_client, table, from_, eq, neq, gt, gte, lt, lte, like, ilike, in_, is_, match, order, limit, range, single, execute], does: []}
- {of: &stores ["chromadb.*", "pinecone.*", "qdrant_client.*", "weaviate.*", "lancedb.*", "pymilvus.*", "mem0.*", "graphiti_core.*", "elasticsearch.*", "opensearchpy.*", "sqlite_rag.*"], calls: ["search*", query, query_points, scroll, retrieve, get, get_all], does: [read]}
- {of: *stores, calls: [add, add_episode, insert, upsert, update, delete], does: [write]}
- {calls: [sqlite_rag.SQLiteRag.create], does: []}
- {of: *stores, calls: [get_collection, get_or_create_collection, open_table, connect, from_config], does: []}
- {calls: [sqlalchemy.text, "sqlalchemy.sql*.text", sqlmodel.text, "psycopg*.SQL"], passes: true, does: []}
- {calls: [sqlalchemy.create_engine, "sqlalchemy.*.connect", "sqlalchemy.*.begin", "sqlalchemy.*sessionmaker*", "psycopg*.connect", asyncpg.connect, asyncpg.create_pool, "asyncpg.*.acquire", duckdb.connect, aiosqlite.connect, pymysql.connect, mysql.connector.connect, pyodbc.connect, snowflake.connector.connect, docker.from_env, boto3.client, boto3.resource], does: []}
- {of: [sqlalchemy, sqlmodel, "sqlalchemy.select()*", "sqlmodel.select()*"], calls: [select, where, filter, order_by, limit, offset, join, and_, or_, desc], does: []}
# osquery reads the local machine, and its `curl` table reaches any URL.
- {of: ["osquery.*"], calls: [query], does: [read, egress]}
- {of: ["osquery.*"], calls: [open, extension_client], does: []}
- {of: ["*"], calls: [execute, executemany, executescript], sql: sql@0}
- {of: ["asyncpg.*", "*.pool*", "*.conn*", "?*"], calls: [fetch], sql: query@0, rows: true}
- {of: ["*"], calls: [fetchall], rows: true, does: [read]}
- {of: ["*.query()*", "*.scalars()", "*.execute()*", "*.objects*", "*.query"], calls: [all], rows: true, does: [read]}
- {of: ["pymongo.*", "motor.*", "*.coll*", "?coll*"], calls: [find, aggregate], rows: true, does: [read]}
- {of: ["*"], calls: [fetchone, fetchmany, find_one, get_object, get_item, similarity_search, download_as_text, download_as_bytes], does: [read]}
- {of: ["google.cloud.bigquery*", "chromadb.*", "pinecone.*", "sqlalchemy.*"], calls: [query, query_and_wait], does: [read]}
- {of: ["*"], calls: [insert_one, insert_many, update_one, update_many, delete_one, delete_many, put_object, put_item, upload_file, upload_from_string, upload_from_filename, insert_rows_json], does: [write]}
- {of: ["google.cloud.bigquery*"], calls: [list_*, get_*, result, done, to_dataframe], does: [read]}
- {calls: ["vertexai*.rag.retrieval_query", "*.as_retriever().*invoke"], does: [read]}

# Browsers and loaders
- {of: ["selenium.*", "playwright.*"], calls: [click, submit, send_keys, fill, type, press], does: [write, egress]}
- {of: ["selenium.*", "playwright.*"], calls: [execute_script, evaluate], does: [ingest], steered: [write, egress]}
- {of: ["selenium.*", "playwright.*"], calls: [save_screenshot, screenshot], does: [ingest]}
- {of: ["selenium.*", "playwright.*"], calls: [find_element*, query_selector*, get_attribute, content, inner_text, text_content], does: [ingest]}
- {of: ["selenium.*", "playwright.*"], calls: [sync_playwright, async_playwright, start, stop, set_default_timeout, locator, add_argument, add_cookie, quit, refresh, launch, new_page, new_context, "wait_for_*", until], does: []}
- {of: ["langchain*.WebBaseLoader()", "langchain*.WikipediaLoader()", "langchain*.ArxivLoader()"], calls: ["*load"], does: [ingest]}

# A framework's own run state, and models that are asked without tools
- {calls: ["google.adk.*Context().state.*", "google.adk.*Context().*_artifact*", "?*context.state.*", "?*context.*_artifact*"], does: []}
- {of: ["mcp.*Context()", "fastmcp.*Context()", "agents.*ContextWrapper()", "langgraph.config", "langgraph.types"], calls: ["*"], does: []}
- {calls: ["google.genai.types.*", "*.generate_images", "*.embeddings.create", "*.embed_query", "*.embed_content", "*.embed_documents", vertexai.init], does: []}
- {calls: [agents.gen_trace_id, agents.trace, agents.custom_span, "openai.*.images.generate", "langchain*.bind_tools", "langchain*.with_structured_output"], does: []}
- {calls: [google.generativeai.configure, "google.generativeai.*.start_chat", "openai.*.audio.*", "openai.*.moderations.create", "langchain*Template().*", "langchain*Template.from_*", "langchain*Splitter().*", "langchain*Parser().*", "tldextract.*", "tree_sitter*"], does: []}
- {calls: ["regex.*", "sendgrid.helpers.*", "google.oauth2.*", "google.auth.*", googleapiclient.discovery.build, "*.extract_text"], does: []}
- {calls: ["logfire.*", "opentelemetry.*", "unstructured.partition.*", "diff_match_patch.*"], does: []}
