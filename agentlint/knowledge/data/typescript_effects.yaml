# What calls of JavaScript libraries reach: the network, files and stores. The format is that of python_calls.yaml.
# The entries of typescript_calls.yaml come first.
#
#   method   the argument that names a request's HTTP method, which is GET when there is none

# The network
- calls: &fetch [builtins.fetch, builtins.fetch.fetch, undici.fetch, undici.request, ofetch.ofetch, ofetch.$fetch, axios, axios.request, axios.create(), axios.create().request, got, ky, http.request, https.request]
  urls: &searches ["https://google.serper.dev/*", "https://api.tavily.com/search*", "https://api.exa.ai/*", "https://api.perplexity.ai/*", "https://api.firecrawl.dev/*/search*"]
  does: [ingest]
- {of: &http [axios, axios.create(), got, got.extend(), ky, ky.create(), ky.extend(), superagent, needle], calls: [post], urls: *searches, does: [ingest]}
- calls: *fetch
  urls: &messages ["https://ntfy.sh/*", "https://hooks.slack.com/*", "https://discord.com/api/webhooks/*", "https://api.telegram.org/*/send*", "https://api.sendgrid.com/*/mail/send", "https://api.resend.com/emails*", "https://api.mailgun.net/*/messages"]
  message: true
  does: [write, egress]
- {of: *http, calls: [post], urls: *messages, message: true, does: [write, egress]}
- {calls: *fetch, with: [method, "**"], url: url@0, method: method, does: [ingest, write, egress]}
- {calls: *fetch, url: url@0, does: [ingest]}
- {of: *http, calls: [get, head, options], url: url@0, does: [ingest]}
- {of: *http, calls: [post, put, patch, delete], url: url@0, does: [ingest, write, egress]}
- {of: ["*"], calls: [get], urls: ["http://*", "https://*"], url: url@0, does: [ingest]}
- {of: ["*"], calls: [post, put, patch, delete], urls: ["http://*", "https://*"], url: url@0, does: [ingest, write, egress]}
- {calls: [http.get, https.get, "playwright.*.goto", "puppeteer*.goto", "?*page.goto", "rss-parser*.parseURL", jsdom.JSDOM.fromURL, cheerio.fromURL], url: url@0, does: [ingest]}
- {calls: [net.connect, net.createConnection, builtins.WebSocket, ws, ws.WebSocket, "ssh2.*.connect"], does: [ingest, egress]}
- {calls: ["nodemailer.*.sendMail", "*.chat.postMessage", "*.chat.postEphemeral", "twilio*.create", "@sendgrid/mail.send", "resend.*.send", "*.users.messages.send", "*.telegram.sendMessage", "@slack/webhook.*.send"], message: true, does: [write, egress]}
- {of: ["twitter-api-v2.*", "@atproto/api.*"], calls: [tweet, tweetThread, reply, post], does: [write, egress]}
- {of: ["octokit.*"], calls: ["create*", "update*", merge], does: [write, egress]}
- {of: ["octokit.*"], calls: ["get*", "list*", paginate, code, repos, issuesAndPullRequests], does: [ingest]}
- {calls: ["imapflow.*.fetch*", "*.conversations.history", "*.conversations.replies", "*.users.messages.get", "*.users.messages.list"], does: [ingest, read]}
- {of: ["@tavily/core.*", "exa-js*", "@mendable/firecrawl-js*", duck-duck-scrape], calls: ["search*", "findSimilar*", answer], does: [ingest]}
- {of: ["@tavily/core.*", "exa-js*", "@mendable/firecrawl-js*"], calls: [extract, "crawl*", "scrape*", "map*", getContents], does: [ingest, egress]}
- {calls: ["@tavily/core.tavily", nodemailer.createTransport, axios.create, twilio, "googleapis.google.*()"], with: [], does: []}

# Files
- {of: [fs], calls: [open, openSync], mode: flags@1, file: path@0}
- {of: [fs], calls: [appendFile, appendFileSync], logs: true, file: path@0, does: [write]}
- {of: [fs], calls: [readFile, readFileSync, createReadStream, readdir, readdirSync, opendir, opendirSync, readJson, readJSON, readJsonSync, glob, globSync], file: path@0, does: [read]}
- {of: [fs], calls: [writeFile, writeFileSync, createWriteStream, rm, rmSync, rmdir, rmdirSync, unlink, unlinkSync, truncate, chmod, chmodSync, outputFile, outputFileSync, writeJson, writeJSON, writeJsonSync, remove, removeSync, emptyDir], file: path@0, does: [write]}
- {of: [fs], calls: [rename, renameSync, copyFile, copyFileSync, cp, cpSync, copy, copySync, move, moveSync, symlink, symlinkSync], does: [write]}
- {calls: [glob, glob.glob, glob.globSync, glob.sync, fast-glob, fast-glob.sync, globby.globby, builtins.Bun.file, builtins.Deno.readTextFile, builtins.Deno.readFile], file: path@0, does: [read]}
- {calls: [builtins.Bun.write, builtins.Deno.writeTextFile, builtins.Deno.writeFile, builtins.Deno.remove], file: path@0, does: [write]}
- {of: ["e2b*.files", "daytona*.fs"], calls: ["*"], does: []}  # A sandbox's own.
- {calls: ["e2b*.connect", daytona.Daytona().get], does: []}

# Databases and stores
- {of: &sql ["pg.*", "mysql.*", "mariadb.*", "mssql.*", "oracledb.*", "@neondatabase/*", "@libsql/*", "@planetscale/*", "@electric-sql/*", "@vercel/postgres.*", "sequelize.*", "typeorm.*", "?*pool", "?*db", "?*conn", "?*connection", "?*.connect()", "?*.getConnection()", "?*.request()*"], calls: [query, execute], sql: text@0, rows: true}
- {of: ["sqlite3.*", "sqlite.*", "duckdb.*", "@duckdb/*", "sql.js*", "?*db"], calls: [all], sql: sql@0, rows: true}
- {of: ["better-sqlite3*.prepare()", "sqlite.*.prepare()", "bun:sqlite.*"], calls: [all], rows: true, does: []}
- {of: ["better-sqlite3*.prepare()", "sqlite.*.prepare()", "bun:sqlite.*.query()", "bun:sqlite.*.prepare()"], calls: [get, run, iterate], does: []}
- {of: ["better-sqlite3*", "sqlite3.*", "sqlite.*", "bun:sqlite.*", "duckdb.*", "@duckdb/*", "?*db"], calls: [prepare, exec, run, get, each, query], sql: sql@0}
- {calls: ["*.$queryRawUnsafe", "*.$executeRawUnsafe", "postgres().unsafe", "knex*.raw", "drizzle-orm.*.execute"], sql: sql@0}
- {of: *sql, calls: [connect, end, createPool, createConnection, getConnection, request, input], does: []}
- {calls: [better-sqlite3, sqlite.open, postgres, knex, drizzle-orm.drizzle, "@supabase/*.createClient", redis.createClient, "mongodb.*.db", "mongodb.*.collection", "mongodb.*.connect"], does: []}
- {of: ["@prisma/*", "?*prisma.*", "drizzle-orm.*"], calls: [findMany], rows: true, does: [read]}
- {of: ["@prisma/*", "?*prisma.*", "drizzle-orm.*", "kysely.*", "knex*"], calls: ["find*", select, selectFrom, count, aggregate, groupBy], does: [read]}
- {of: ["@prisma/*", "?*prisma.*", "drizzle-orm.*", "kysely.*", "knex*"], calls: ["create*", "insert*", "update*", upsert, "delete*", del], does: [write]}
- {of: ["@supabase/*", "?*supabase*"], calls: [insert, upsert, update, delete, upload, remove], does: [write]}
- {of: ["@supabase/*", "?*supabase*"], calls: [rpc], does: [read, write]}
- {of: ["@supabase/*", "?*supabase*"], calls: [select, download], does: [read]}
- {of: [drizzle-orm, "drizzle-orm.*", "kysely.*", "knex*", "@supabase/*", "?*supabase*"], calls: [from, where, eq, neq, gt, gte, lt, lte, like, ilike, and, or, asc, desc, order, orderBy, limit, offset, range, single, set, returning, innerJoin, leftJoin, inArray], does: []}
- {of: ["mongodb.*", "mongoose.*"], calls: [find, aggregate], rows: true, does: [read]}
- {of: ["*"], calls: [findOne, findById, countDocuments, similaritySearch, similarity_search], does: [read]}
- {of: ["*"], calls: [insertOne, insertMany, updateOne, updateMany, deleteOne, deleteMany], does: [write]}
- {of: &stores ["redis.*", "ioredis*", "@upstash/*", "@pinecone-database/*", "@qdrant/*", "chromadb.*", "@elastic/*"], calls: [get, hget, hgetall, query, search, scroll], does: [read]}
- {of: *stores, calls: [set, hset, del, add, upsert, update, delete], does: [write]}
- {of: ["neo4j-driver.*"], calls: [run, executeQuery], does: [read, write]}

# Browsers
- {of: &browsers ["playwright.*", "puppeteer*"], calls: [click, fill, type, press], does: [write, egress]}
- {of: *browsers, calls: [evaluate], does: [ingest], steered: [write, egress]}
- {of: *browsers, calls: [screenshot, content, title, innerText, textContent, $eval, $$eval], does: [ingest]}
- {of: *browsers, calls: [launch, newPage, newContext, locator, setViewport, "waitFor*"], does: []}

# Models that are asked without tools, and the frameworks' own helpers
- {of: ["mcp.*Server()", "mcp.McpServer().server"], calls: ["get_*", "send_*", is_connected], does: []}
- {of: [ai], calls: ["embed*", generate_id, step_count_is, smooth_stream, convert_to_model_messages], does: []}
- {calls: ["ai_*", "openai.*.embeddings.create", "openai.*.images.generate", "openai.*.audio.*", "langchain*.bind_tools", "langchain*.with_structured_output", "langchain*Template.from_*", agents.with_trace], does: []}
