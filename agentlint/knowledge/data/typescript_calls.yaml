# What calls of JavaScript libraries do. The format is that of python_calls.yaml; the entries of an object that is
# passed to a call count as its keywords. Names are those that typescript_libraries.yaml gives.
#
#   body_last   the code that it runs is its last argument

# Managed Agents
- {of: ["anthropic.*.sessions.events", "anthropic.*.sessions.threads.events"], calls: [stream, list], replies: [session_id@0]}
- {of: ["anthropic.*.sessions.events"], calls: [send], sends: {target: [session_id@0], prompt: [events], session: true}}

# Model APIs
- of: ["*.messages", "*.chat.completions"]
  calls: [create, stream, parse, tool_runner, run_tools]
  with: [model, messages, max_tokens, "**"]
  replies: [system, tools, messages]
  sends: {target: [model], setup: [system, tools, mcp_servers], prompt: [messages], bare: true}
- of: ["*.responses"]
  calls: [create, stream, parse]
  with: [model, input]
  replies: [instructions, tools, input]
  sends: {target: [model], setup: [instructions, tools], prompt: [input], bare: true}

# Frameworks
- {of: [claude_agent_sdk], calls: [query], replies: [options], sends: {setup: [options], prompt: [prompt]}}
- of: [agents, agents.Runner()]
  calls: [run]
  replies: [starting_agent@0]
  sends: {setup: [starting_agent@0], prompt: [input@1]}
- of: [ai]
  calls: [generate_text, stream_text, generate_object, stream_object]
  replies: [system, tools, messages]
  sends: {target: [model], setup: [system, tools], prompt: [prompt, messages], bare: true}
- {of: ["ai.*Agent()"], calls: [generate, stream], replies: [self], sends: {setup: [self], prompt: [prompt, messages]}}
- of: [mastra.Agent(), "mastra.*.get_agent()", "mastra.*.get_agent_by_id()"]
  calls: [generate, stream, generate_legacy, stream_legacy, generate_vnext, stream_vnext, network]
  replies: [self]
  sends: {setup: [self], prompt: [messages@0]}
- of: ["lang*.create_agent()", "lang*.create_react_agent()", deepagents.create_deep_agent(), "langchain*.AgentExecutor()"]
  calls: [invoke, stream]
  replies: [self]
  sends: {setup: [self], prompt: [input@0]}
- of: ["langchain*.Chat*()", "langchain*.init_chat_model()"]
  calls: [invoke, stream]
  replies: [self]
  sends: {setup: [self], prompt: [input@0], bare: true}

# Running code
- {calls: [builtins.eval], runs: code}
- {calls: [builtins.Function], runs: code, body_last: true}
- {of: [vm], calls: [runInThisContext, runInNewContext, runInContext, compileFunction, Script], runs: code}
- {of: [child_process], calls: [exec, execSync], runs: shell}
- {calls: [shelljs.exec], runs: shell}
- {of: [child_process], calls: [execFile, execFileSync, spawn, spawnSync, fork], runs: process}
- {of: [execa], calls: [execa, execaSync, execaCommand, execaCommandSync, sync], runs: process}
- {calls: [execa, cross-spawn, cross-spawn.spawn, cross-spawn.sync, nano-spawn, tinyexec.x, node-pty.spawn, builtins.Bun.spawn, builtins.Bun.spawnSync, builtins.Deno.Command], runs: process}
- {calls: ["e2b*.Sandbox.create", "@vercel/sandbox.Sandbox.create", daytona.Daytona().create], sandbox: dedicated, does: []}
- {of: ["e2b*", "daytona*", "@vercel/sandbox.*"], calls: [runCode, run, runCommand, codeRun, executeCommand], sandbox: dedicated, does: [exec]}
- {of: ["dockerode*"], calls: [run, createContainer, exec], sandbox: shared, does: [exec]}

# Spreadsheets
- {calls: ["csv-writer.*.writeRecords"], cells: arguments, does: [write]}
# These store a string as text, never as a formula.
- {of: ["exceljs.*"], calls: [addRow, addRows], does: [write]}
- {calls: [xlsx.utils.json_to_sheet, xlsx.utils.aoa_to_sheet], does: [write]}

# Records and waiting
- {of: [builtins.console], calls: ["*"], shows: true, does: []}
- {calls: [builtins.process.stdout.write, builtins.process.stderr.write], shows: true, does: []}
- {of: ["*"], calls: [debug, info, notice, warn, warning, error, fatal, trace, log, addEvent], logs: true, does: []}
- {calls: ["?*audit*", "?log*", "@sentry/*.capture*"], logs: true, does: []}
- {calls: [builtins.setTimeout], sleeps: true, does: []}
- {calls: ["readline*.question", "@inquirer/*", inquirer.prompt, "@clack/prompts.*", prompts, builtins.prompt, builtins.confirm, "*.blpop", "*.brpop"], waits: true, does: []}
