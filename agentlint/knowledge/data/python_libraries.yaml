# A Python file that imports one of these is harness code.
libraries:
  [anthropic, claude_agent_sdk, claude_code_sdk, mcp, fastmcp, agents, openai, langchain*, langgraph*, deepagents,
   crewai*, google.adk, pydantic_ai, litellm, google.genai, google.generativeai, ollama, groq, mistralai, smolagents,
   autogen*, llama_index, strands, agno, semantic_kernel, livekit.agents]

# Parameters of a tool that the framework fills in.
context_parameters: [self, cls, ctx, context, tool_context, run_context, wrapper, runtime]
context_types:
  [Context, RunContext, RunContextWrapper, ToolContext, ToolRuntime, RunnableConfig, InjectedState, InjectedToolArg,
   InjectedStore, InjectedToolCallId, Depends]

# Objects in which a UI library keeps what the program assigns to them.
session_stores: [streamlit.session_state, chainlit.user_session]
# The methods of a queue, or of another object that gives back what was put in it.
queue_puts: ["*.put", "*.put_nowait", "*.set_result", contextvars.ContextVar*().set]
queue_takes: ["*.get", "*.get_nowait", "*.result"]

# Libraries, besides the standard one, whose calls reach nothing outside the process unless python_calls.yaml says so.
harmless:
  [pydantic, typing_extensions, jsonschema, yaml, numpy, pandas, dateutil, pytz, bs4, markdownify, html2text, rich,
   tabulate, jinja2, dotenv, loguru, structlog, tenacity, anyio, httpx, requests, aiohttp, sympy, scipy, PIL, tqdm,
   matplotlib, seaborn, plotly, altair, streamlit, gradio, IPython, colorama, termcolor, markdown, tiktoken, sklearn,
   statsmodels, networkx, nltk, textblob, rapidfuzz, humanize, slugify, reportlab, fpdf, docx, pptx, pypdf, PyPDF2,
   pdfplumber, polars, pyarrow, sentence_transformers, fastembed, faiss, langchain_text_splitters, spacy, rank_bm25,
   fuzzywuzzy, thefuzz, langdetect, textstat, vaderSentiment, pint, pendulum, arrow, dateparser, babel, phonenumbers,
   shapely, rdkit, xgboost, lightgbm, orjson, toml, tomli, xmltodict, pygments, emoji, unidecode, faker, simpleeval,
   pydantic_monty]

# Methods that strings, containers and responses have, which do nothing to the world whatever they are called on.
plain_methods:
  [get, items, keys, values, append, extend, pop, copy, setdefault, sort, strip, lstrip, rstrip, lower, upper, title,
   split, splitlines, join, format, replace, startswith, endswith, encode, decode, json, isoformat, strftime, group,
   raise_for_status, model_dump, model_dump_json, to_dict, close, cursor, commit, count, index, report_progress,
   capitalize, casefold, rsplit, partition, rpartition, removeprefix, removesuffix, ljust, rjust, zfill, isdigit,
   isalpha, isalnum, isspace, isupper, islower, reverse, union, intersection, difference, most_common, groups,
   total_seconds, timestamp, astimezone, weekday, date, hexdigest, tolist, to_string, to_markdown, iterrows, head, tail,
   mean, sum, min, max, round, astype, dropna, fillna, get_text, is_file, is_dir, exists, relative_to, with_suffix,
   is_relative_to, expanduser, absolute, as_posix, with_name, to_json, mkdir,
   std, median, describe, corr, groupby, value_counts, sort_values, unique, nunique, isnull, isna, select_dtypes,
   memory_usage, sample, quantile, var, skew, kurtosis, abs, cumsum, idxmax, idxmin, nlargest, nsmallest, notna, notnull,
   isin, duplicated, drop_duplicates, reset_index, set_index, sort_index, pivot_table, agg, rolling, pct_change, to_numpy]

# The package of each library's distribution. A repository that holds one is read as if it were installed.
distributions:
  {anthropic: anthropic, claude-agent-sdk: claude_agent_sdk, mcp: mcp, fastmcp: fastmcp, openai: openai,
   openai-agents: agents, crewai: crewai, crewai-tools: crewai_tools, google-adk: google/adk, deepagents: deepagents,
   pydantic-ai-slim: pydantic_ai, langchain: langchain, langchain-core: langchain_core, langgraph: langgraph,
   smolagents: smolagents, litellm: litellm, autogen-agentchat: autogen_agentchat, llama-index-core: llama_index/core,
   llama-index: llama_index, semantic-kernel: semantic_kernel, strands-agents: strands, agno: agno}

# Libraries that are often used for work in which no model writes text. A script is not analysed when it imports no
# other agent library and no local module, nothing imports it, and it holds a `media` string and no `text` one.
media_clients: [openai]
media_words: [.images., .audio., .videos., .embeddings., .moderations.]
text_words: [.chat, .completions, .responses, .messages, .beta, .agents, .sessions, .realtime, Completion, completion(, tool]

# A script is analysed when it, or a module that it imports, matches one of these.
script_signs:
  ['\b(exec|eval)\b(?![-.:/\w` ])', 'shell\s*=(?!\s*False)', '\b(system|popen|getoutput|getstatusoutput|create_subprocess_shell)\s*\(',
   'import.*\b(system|popen|getoutput)\b', '["'']-l?c["'']',
   '\[["''](bash|sh|curl|wget)["'']', '\(\[(["''](node|python3?)["''], *)?["''][\w./-]+\.(sh|py|[cm]?js)["'']']

# Where there is a harness, a file that matches one of these may declare tools, even if no import leads to it.
# One that starts with plain text is searched for several times faster.
tool_signs:
  ['\n[ \t]*@[\w.]*(?:tool|kernel_function)\b', '\nclass \w+\([^)]*Tool', 'input(?<=["'']input)_?[sS]chema["'']\s*:',
   'tools=(?<=[(,\s]tools=)\w[\w.]*\(', 'type(?<=["'']type)["'']:\s*["'']function["'']',
   'tool\((?:(?<=\.tool\()|(?<=\.add_tool\()|(?<=\.register_tool\())',
   '\n[ \t]*@(?![\w.]*\.(?:get|post|put|patch|delete)\()[\w.]+\([^)]*\b(?:description|parameters|param_model)=']

# A regular expression whose group is the name of a method that a file defines.
method_definitions: '\n[ \t]+(?:async )?def (\w+)\(\s*(?:self|cls)\b'

# The methods in which a tool's class does its work, the members that describe its arguments, and the parameters that
# hold them all.
tool_bodies: [execute, aexecute, _execute, run, arun, _run, _arun, run_async, run_tool, forward, call, _call, invoke, _invoke, ainvoke, apply, handle]
schema_members: [parameters, input_schema, args_schema, schema, inputs, params, parameters_schema]
packed_parameters: [arguments, args, params, parameters, tool_input, tool_parameters, input_data, inputs, payload, request]
# The fields that hold them in a tool which is built for each call.
argument_fields: [arguments, args, tool_args, tool_input]
# The fields of a tool's object that hold its function, besides those bodies.
function_fields: [func, fn, function, handler, callback, coroutine]

# The last names of bases and decorators that make a class one of these kinds.
enums: [Enum, StrEnum, IntEnum]
models: [BaseModel, RootModel, Struct, SQLModel]
records: [dataclass, define, NamedTuple, TypedDict, BaseSettings]
tuples: [NamedTuple]
tables: [TypedDict, dict, UserDict, defaultdict]
interfaces: [Protocol, ABC]
unions: [Optional, Union]
toolkits: [Toolkit]

# The last names of exceptions, and of methods.
base_errors: [Exception, BaseException]
abstract_errors: [NotImplementedError]
file_writes: [write, write_text, write_bytes, writelines]
log_writes: [write, writelines, print, dump, writerow]

# The rest are patterns for whole names, as in python_calls.yaml, and give a library's value a role.

# Annotations that make a parameter model output, and those that say nothing of it.
reply_types:
  [anthropic.*.Message, anthropic.*.BetaMessage, anthropic.*TextBlock, anthropic.*ToolUseBlock,
   anthropic.*.BetaManagedAgentsAgentMessageEvent, anthropic.*.BetaManagedAgentsAgentCustomToolUseEvent,
   claude_*.TextBlock, claude_*.ToolUseBlock, claude_*.AssistantMessage, claude_*.ResultMessage, claude_*.Message]
plain_types: [typing*, builtins.*, collections.*]

# Classes and functions.
empty_bases: [typing*, abc.*, builtins.object, pydantic.Base*, enum.*]
model_decorators: [pydantic.*]
field_declarations: ["*.field()", "*.Field()", "*.PrivateAttr()"]
servers: [mcp.*, fastmcp.*]
server_contexts: [mcp.*Context(), fastmcp.*Context()]
held_for_the_program: ["*lifespan_context*", "*.deps.*", "*.state.*", "*.context.*", "*.get_state()*", "*ContextVar().get().*"]
wrappers: [functools.wraps()]
tool_makers:
  ["*.tool", "?tool", "*.tool_plain", "*.function_tool", "*.add_tool", "*.register_tool", "*.kernel_function", "*.FunctionTool",
   "*Tool.from_function", "*.FunctionTool.from_defaults", "*.StructuredTool", "langchain*.Tool", "anthropic.beta_*tool"]
tool_bases: ["*.BaseTool", "smolagents*.Tool", "*.BaseToolSpec", "agno.*.Toolkit", "dify_plugin*.Tool"]
transparent_decorators: [functools.*, contextlib.*, typing*, tenacity.*, backoff.*, abc.*]
context_managers: ["*contextmanager"]
suppressors: [contextlib.suppress()]
endless_iterators: [itertools.count()]
task_groups: [asyncio.TaskGroup()]
patterns: [re.compile()]
parsers: [json.JSONDecoder()]

# A person's answer, and whatever is made from it; a script's input.
prompts: [builtins.input()*, click.confirm()*, typer.confirm()*, rich.prompt.Confirm.ask()*, rich.prompt.Prompt.ask()*]
script_input: [sys.stdin]

# The environment.
environment_variables: ["os.environ[]", os.environ.get(), os.getenv()]
whole_environment: [os.environ, os.environ.copy(), os.environ.items(), "os.environ.items()[*]"]

# Requests, queries and files.
requests: ["*Request()"]
url_builders: ["urllib.*._replace()", "*.URL()", "*.URL.build()", "*.copy_with()"]
base_keepers: ["httpx.*Client()"]  # With a base URL, they stay on its host for any URL that starts with a slash.
url_joins: [urllib.parse.urljoin()]
query_builders: [sqlalchemy.*, sqlmodel.*]
query_texts: ["*.text()", "*.SQL()"]
single_statements: [sqlite3.*.execute, aiosqlite.*.execute]
contents: ["*.write()", "*.write_text()", "*.write_bytes()", "*.writelines()"]
text_keepers: ["*.joinpath", "*.resolve", sqlalchemy.*text, sqlmodel.text, "psycopg*.SQL*", yarl.*, "*.with_stem", "*.unicode_string"]
temporary_files: [tempfile.*]
buffers: [io.BytesIO(), io.StringIO(), sys.stdout, sys.stderr]
file_wrappers: [csv.*]
terminal_ends: ["pty.openpty()[]", "os.openpty()[]"]

# Paths. A `method_` acts on its receiver.
own_files: ["?__file__"]
own_interpreters: [sys.executable]
fixed_folders: [tempfile.gettempdir(), pathlib.Path.home(), "platformdirs.*()"]  # Each call gives the same.
home_folders: [pathlib.Path.home(), os.path.expanduser()]
working_folders: [os.getcwd(), pathlib.Path.cwd()]
folder_changes: [os.chdir(), contextlib.chdir()]
path_joins: [os.path.join(), pathlib.Path(), pathlib.PurePath(), anyio.Path()]
path_parents: [os.path.dirname()]
same_paths: [os.path.abspath(), os.path.realpath(), os.path.normpath(), os.path.expanduser(), builtins.int(), shutil.which()]
method_joins: ["*.joinpath()"]
method_parents: ["*.parent", "*.parents[]"]
method_siblings: ["*.with_name()"]
method_same_paths: ["*.resolve()", "*.absolute()", "*.expanduser()", "*.as_posix()"]
