# A TypeScript or JavaScript file that imports one of these is harness code.
libraries:
  ["@modelcontextprotocol/sdk", "@modelcontextprotocol/server", "@modelcontextprotocol/client", fastmcp, litemcp,
   mcp-framework, "@rekog/mcp-nest", mcp-handler, "@vercel/mcp-adapter", agents/mcp, "@anthropic-ai/sdk", "@anthropic-ai/bedrock-sdk", "@anthropic-ai/vertex-sdk",
   "@anthropic-ai/claude-agent-sdk", "@anthropic-ai/claude-code", openai, "@openai/agents*", ai, "@ai-sdk/mcp",
   "@ai-sdk/provider-utils", langchain, "@langchain/*", deepagents, "@mastra/core", "@mastra/mcp"]

# The name by which the knowledge files and the framework models know a package, where that is not its own. A
# framework that Python has too goes by its Python name. `*` stands for the same text on both sides.
aliases:
  "@modelcontextprotocol/*": mcp
  "@vercel/mcp-adapter": mcp_handler
  mcp-handler: mcp_handler
  mcp-framework: mcp_framework
  "@rekog/mcp-nest": mcp_nest
  litemcp: fastmcp
  agents: cloudflare_agents
  "@anthropic-ai/claude-*": claude_agent_sdk
  "@anthropic-ai/*sdk": anthropic
  "@openai/agents*": agents
  "@ai-sdk/mcp": ai
  "@ai-sdk/provider-utils": ai
  "@ai-sdk/*": ai_*
  "@langchain/langgraph*": langgraph
  "@langchain/*": langchain_*
  "@mastra/core": mastra
  "@mastra/*": mastra_*
  "@e2b/*": e2b
  "@daytona*": daytona
  "@octokit/*": octokit
  fs-extra: fs
  graceful-fs: fs
  pathe: path
  upath: path
  playwright-core: playwright
  "@playwright/test": playwright
  puppeteer-*: puppeteer
  lodash-es: lodash
  mysql2: mysql
  node-fetch: builtins.fetch
  cross-fetch: builtins.fetch
  isomorphic-fetch: builtins.fetch
  process: builtins.process
  console: builtins.console
  buffer: builtins
  timers: builtins
  url: builtins

# In these libraries `addNode` and `maxTurns` are read as `add_node` and `max_turns`, so that one model of a framework
# serves both languages.
snake_case: [mcp, mcp_*, fastmcp, anthropic, claude_agent_sdk, openai, agents, ai, ai_*, langchain*, langgraph, deepagents, mastra*]

# Members that go by another name, by `library.member`. One with no name is the library itself.
member_names:
  mastra.map: map_input  # A workflow's, which is not an array's.
  anthropic.default: Anthropic
  openai.default: OpenAI
  agents.applyPatchTool: ApplyPatchTool
  agents.codeInterpreterTool: CodeInterpreterTool
  agents.computerTool: ComputerTool
  agents.createMCPToolStaticFilter: create_static_tool_filter
  agents.fileSearchTool: FileSearchTool
  agents.hostedMcpTool: HostedMCPTool
  agents.imageGenerationTool: ImageGenerationTool
  agents.MCPServerSSE: MCPServerSse
  agents.push: append
  agents.shellTool: ShellTool
  agents.toolSearchTool: ToolSearchTool
  agents.webSearchTool: WebSearchTool
  langchain.humanInTheLoopMiddleware: HumanInTheLoopMiddleware
  langchain.providerStrategy: ProviderStrategy
  langchain.toolStrategy: ToolStrategy
  fastmcp.LiteMCP: FastMCP
  fs.promises: ""
  path.posix: ""
  zod.z: ""

# Libraries whose calls reach nothing outside the process unless typescript_calls.yaml says so.
harmless:
  [builtins, assert, async_hooks, crypto, events, fs, http, https, module, net, os, path, perf_hooks, querystring,
   readline, stream, string_decoder, util, zlib, zod, zod-to-json-schema, valibot, ajv, "@sinclair/typebox", lodash,
   ramda, uuid, nanoid, date-fns, dayjs, moment, luxon, ms, semver, chalk, picocolors, ora, debug, pino, winston,
   dotenv, yaml, js-yaml, json5, toml, papaparse, csv-parse, fast-xml-parser, xml2js, cheerio, jsdom, linkedom, turndown,
   marked, markdown-it, node-html-markdown, html-to-text, "@mozilla/readability", gray-matter, diff, minimatch,
   micromatch, picomatch, ignore, mime, mime-types, dedent, slugify, p-limit, p-retry, p-queue, p-map, lru-cache, fuse.js,
   mathjs, js-tiktoken, shell-quote, sqlstring, pg-format, axios, "@opentelemetry/api", "@sentry/node", "@sentry/core",
   isbinaryfile, pdf-parse, sharp, validator, ipaddr.js]

# Methods that strings, containers, streams and responses have, which do nothing to the world whatever they are called on.
plain_methods:
  [at, catch, charAt, close, concat, endsWith, entries, every, filter, findIndex, flat, flatMap, forEach, get, has,
   includes, indexOf, join, keys, lastIndexOf, map, match, matchAll, padEnd, padStart, pop, push, reduce, repeat, replace,
   replaceAll, reverse, shift, slice, some, sort, splice, split, startsWith, substring, test, toFixed, toISOString,
   toJSON, toLocaleString, toLowerCase, toString, toUpperCase, trim, trimEnd, trimStart, unshift, values, json, text,
   arrayBuffer, blob, getTime, "on", once, "off", addEventListener, removeEventListener, removeListener, abort, release,
   setEncoding, isDirectory, isFile, isSymbolicLink, safeParse, parse, reportProgress, sendNotification, toArray,
   send_logging_message, notification, localeCompare, throwIfAborted, unref]

# A script is analysed when it, or a module that it imports, matches one of these.
script_signs: ['child_process|execa|shelljs|cross-spawn|\bBun\.spawn|\bDeno\.Command', '\b(eval|Function)\s*\(', '["''](node:)?vm["'']']

# Where there is a harness, a file that matches one of these may declare tools, even if no import leads to it.
tool_signs: ['inputSchema\s*[:=]', '\.(?:tool|registerTool|addTool)\(']

# A regular expression whose group is the name of a method that a file defines.
method_definitions: '\n[ \t]{1,4}(?:(?:public|private|protected|override|static|async) )*(\w+)(?:<[^<>\n]*>)?\((?:\r?\n|[^\n]*\{\r?\n)'

# The parameters that hold all of a tool's arguments.
packed_parameters: [input, toolArgs, rawArgs]

# Names that say what a function is to a framework, not which tool it is.
handler_names: [lambda, execute, handler, func, function, run, call, _call, callback, cb]

# Methods that hand a function over to be run later, when a model asks for it.
registrations: [tool, registerTool, addTool, setRequestHandler]

# Additions to the lists of code_words.yaml.
envelope:
  [finishReason, totalUsage, toolCallId, toolName, providerMetadata, warnings, lastAgent, lastResponseId, state, history,
   response_metadata, runId, traceId]
structured: [object, experimental_output, finalOutput, structuredResponse]
offline_settings: [NetworkDisabled=True, allowInternetAccess=False]
builders: [ai.*, mastra*, "*.register_tool", "*.registerTool", "*.set_request_handler"]
file_writes: [writeFile, writeFileSync]
log_writes: [write]

# The rest are patterns for whole names, as in typescript_calls.yaml, and give a library's value a role.
plain_types: [zod.*]
empty_bases: [builtins.*Error, events, events.EventEmitter]
patterns: [builtins.RegExp()]
prompts: ["readline*.question()*", "@inquirer/*()*", "inquirer.prompt()*", "@clack/prompts.confirm()*", "prompts()*", "builtins.confirm()*", "builtins.prompt()*"]
script_input: [builtins.process.stdin, builtins.Bun.stdin, builtins.Deno.stdin]
environment_variables: [builtins.process.env.*, "builtins.process.env[]", builtins.Bun.env.*, builtins.Deno.env.get()]
whole_environment: [builtins.process.env, builtins.Bun.env, builtins.Deno.env.toObject()]
requests: [builtins.Request()]
urls: [builtins.URL()]
query_builders: [drizzle-orm.*, kysely.*]
query_texts: ["*.sql.raw()", "*.Prisma.raw()"]
temporary_files: [os.tmpdir(), fs.mkdtemp(), fs.mkdtempSync(), tmp.*, tempy.*]
buffers: [builtins.process.stdout*, builtins.process.stderr*]
own_files: [builtins.__filename, builtins.meta.url, builtins.meta.filename]
own_folders: [builtins.__dirname, builtins.meta.dirname, builtins.meta.dir]
own_interpreters: [builtins.process.execPath]
fixed_folders: [os.tmpdir(), os.homedir()]
home_folders: [os.homedir()]
working_folders: [builtins.process.cwd()]
folder_changes: ["*process.chdir()"]
path_joins: [path.join(), path.resolve()]
path_appends: [path.join()]
normalizers: [path.join()]
text_keepers: [path.*, fs.realpath*]
single_statements: [sqlite3.*.all, sqlite3.*.get, sqlite3.*.each, "better-sqlite3*.prepare", "sqlite.*.prepare"]
path_parents: [path.dirname()]
same_paths: [path.normalize(), builtins.fileURLToPath(), builtins.URL(), fs.realpath(), fs.realpathSync()]
