# What calls of Python libraries do. A call is named by the way to it, `anthropic.Anthropic().messages.create`, and an
# object that cannot be resolved starts with `?`. Only `*` is a wildcard. The first entry that fits applies.
#
#   of, calls   patterns for the owner and for the name
#   with        it fits only when one of these keywords is given; if there are none, only with no arguments
#   urls        it fits only when its URL, or its HTTP method, matches one of these
#   replies     its result is model output; the value lists the arguments that say whose
#   sends       it makes a model work: `target` names the agent, `setup` configures it, `prompt` is what it reads
#   runs        it runs an argument: as `code`, through a `shell`, or as a `process`
#   feeds       it writes to the input of the process that it is called on
#   any_client  it fits only when its `tools` are the definitions that a model takes
#   sandbox     it runs code elsewhere; `dedicated` when that is always generated code
#   cells       it writes its arguments to a spreadsheet; `receiver` when it writes the object it is called on
#   does        the capabilities that it gives a tool
#   may, steered     those that it may give; those that it gives when the model writes an argument
#   message     it sends a message, which changes little unless the model says to whom
#   url, mode, sql   an argument that decides them
#   file        the argument that says which file; it does nothing when that is the program's own working space
#   logs, shows      it leaves a record; it writes to the console
#   waits, sleeps    it waits for a person or for outside work; it lets time pass
#   passes       its result holds the untrusted data of its arguments, as that of a call with no entry is taken to
#   picks        arguments that choose its result, as an agent's name chooses a session
#   checks       it raises unless its receiver passes a test that code_guards.yaml knows by the call's last name
#   rows        it gives every row of a query
#
# An argument is `keyword`, `keyword@position` or `self`.

# Managed Agents
- of: ["*.sessions.events", "*.sessions.threads.events", "*.agents.sessions", "*.beta.sessions"]
  calls: [stream, tool_runner]
  replies: [session_id@0]
- {of: ["*.sessions.events", "*.sessions.threads.events"], calls: [list], replies: [session_id@0]}
- {of: ["*.sessions.events"], calls: [send], sends: {target: [session_id@0], prompt: [events@1], session: true}}
- {of: ["*.sessions"], calls: [steer], sends: {target: [agent_id, session_id@0], prompt: [input@1], session: true}}
- of: ["*.beta.sessions", "*.agents.sessions"]
  calls: [create]
  with: [initial_events, input]
  picks: [agent, agent_id]
  sends: {target: [agent, agent_id], prompt: [initial_events, input], session: true}
- {of: ["*.beta.sessions", "*.agents.sessions"], calls: [create], picks: [agent, agent_id], does: []}

# Model APIs
- of: ["*.messages", "*.chat.completions", "*.messages.with_*_response", "*.chat.completions.with_*_response"]
  calls: [create, stream, parse, tool_runner]
  with: [model, messages, max_tokens, "**"]
  replies: [system, tools, messages]
  sends: {target: [model], setup: [system, tools, mcp_servers], prompt: [messages], bare: true}
- calls: [openai.ChatCompletion.*create, "litellm*.*completion", "ollama*.chat", "mistralai.*.chat.complete*", "huggingface_hub.*.chat_completion"]
  replies: [tools, messages]
  sends: {target: [model], setup: [tools, functions], prompt: [messages], bare: true}
- {calls: ["?*.completion", "?*.acompletion"], with: [messages], replies: [tools, messages], sends: {target: [model], setup: [tools, functions], prompt: [messages], bare: true}}
- {calls: [openai.Completion.*create, "openai.*().completions.create", "ollama*.generate"], replies: [prompt], sends: {target: [model], prompt: [prompt], bare: true}}
- of: ["*"]
  calls: [generate_content, generate_content_stream, generate_content_async]
  replies: [config, contents]
  sends: {target: [model], setup: [config], prompt: [contents@0], bare: true}
- {of: ["google.*.chats.create()", "*.start_chat()"], calls: ["send_message*"], replies: [self], sends: {setup: [self], prompt: [message@0], bare: true}}
- of: ["*.responses", "*.responses.with_*_response", litellm]
  calls: [create, stream, parse, responses, aresponses]
  with: [model, input, "**"]
  replies: [instructions, tools, input]
  sends: {target: [model], setup: [instructions, tools], prompt: [input], bare: true}

# Claude Agent SDK
- of: [claude_agent_sdk, claude_code_sdk]
  calls: [query]
  replies: [options]
  sends: {setup: [options], prompt: [prompt@0]}
- {of: ["*.ClaudeSDKClient()"], calls: [query, connect], sends: {setup: [self], prompt: [prompt@0]}}
- {of: ["*"], calls: [receive_response, receive_messages], replies: [self]}

# Frameworks
- of: [agents.Runner, agents.run.Runner]
  calls: [run, run_sync, run_streamed]
  replies: [starting_agent@0]
  sends: {setup: [starting_agent@0], prompt: [input@1]}
- of: ["pydantic_ai*.Agent()"]
  calls: [run, run_sync, run_stream]
  replies: [self]
  sends: {setup: [self], prompt: [user_prompt@0]}
- of: ["lang*.create_agent()", "lang*.create_react_agent()", "deepagents.create_deep_agent()"]
  calls: [invoke, ainvoke, stream, astream]
  replies: [self]
  sends: {setup: [self], prompt: [input@0]}
- of: ["langchain*.Chat*()", "langchain*.init_chat_model()"]
  calls: [invoke, ainvoke, stream, astream]
  replies: [self]
  sends: {setup: [self], prompt: [input@0], bare: true}
- {of: ["crewai.Crew()", "crewai.Agent()"], calls: [kickoff, kickoff_async], replies: [self], sends: {setup: [self], prompt: [inputs@0]}}
- {of: ["smolagents*Agent()", "autogen*Agent()", "autogen*GroupChat()", "llama_index*Agent*()"], calls: [run, run_stream, chat, achat], replies: [self], sends: {setup: [self], prompt: [task@0, user_msg, message]}}

# A model behind a wrapper: one of a library, or one that cannot be seen and is given tools or is named as a model.
- of: ["langchain*.Base*Model()", "langchain*.BaseLLM()", "langchain*.LLMChain()", "langchain*.OpenAI()", "langchain*.bind_tools()", "llama_index*.llm*()", "crewai*LLM()", "*.llm", "*_llm", "?llm", "*llm_chain", "*.llm_*", "*._llm_*", "?llm_*"]
  calls: [invoke, ainvoke, predict, apredict, run, arun, complete, acomplete, chat, achat, call, acall, generate, agenerate, ask]
  replies: [self]
  does: []
- {calls: ["?*"], with: [tools], any_client: true, replies: [tools, messages], does: []}

# Running code
- {calls: [sympy.sympify, "sympy*.parse_expr"], runs: code}
- {of: ["subprocess.Popen()", "asyncio*.create_subprocess_*()", "anyio.open_process()", "pexpect.spawn()"], calls: [communicate, stdin.write, stdin.send, send, sendline], feeds: true, does: []}
- {calls: [os.write], feeds: true, does: []}
- {of: [builtins], calls: [eval, exec], runs: code}
- {of: [runpy], calls: [run_path], runs: code}
- {of: ["code.Interactive*()"], calls: [runsource, runcode, push], runs: code}
- {of: ["*.PythonREPL()"], calls: [run], runs: code}
- {of: ["*get_ipython()", "IPython.*InteractiveShell*()"], calls: [run_cell, run_cell_async, system], runs: code}
- {of: ["jupyter_client*KernelManager().*", "jupyter_client*.start_new_*", "jupyter_client*.run_kernel()"], calls: [execute, execute_interactive], runs: code}
- {of: ["jupyter_client*"], calls: [execute, execute_interactive], sandbox: shared, does: [exec]}
- {calls: [os.system, os.popen, subprocess.getoutput, subprocess.getstatusoutput, "asyncio*.create_subprocess_shell", pexpect.run, pexpect.spawn], runs: shell}
- {of: [subprocess], calls: [run, call, check_call, check_output, Popen], runs: process}
- {calls: ["asyncio*.create_subprocess_exec", anyio.run_process, anyio.open_process, os.execv, os.execvp], runs: process}
- {of: ["*.containers"], calls: [run, create], sandbox: shared, does: [exec]}
- {of: ["agents.sandbox.*"], calls: [exec], sandbox: dedicated, does: [exec]}
- {of: ["*"], calls: [exec_run], sandbox: shared, does: [exec]}
- {calls: ["e2b*Sandbox", "e2b*Sandbox.create", "modal.Sandbox.create", "daytona*.CreateSandbox*Params", "llm_sandbox.SandboxSession"], sandbox: dedicated, does: []}
- {of: ["e2b*", "modal.Sandbox*", "daytona*", "llm_sandbox.*"], calls: [run_code, run, exec, code_run], sandbox: dedicated, does: [exec]}

# Spreadsheets
- {of: ["*"], calls: [writerow, writerows], cells: arguments, file: self, does: [write]}
- {of: ["openpyxl.*"], calls: [append, cell, <set_item>], cells: arguments, does: [write]}
- {of: ["xlsxwriter.*"], calls: [write, write_row, write_column], cells: arguments, does: [write]}
- {of: ["pandas.*", "polars.*"], calls: [to_csv, to_excel, write_csv, write_excel], cells: receiver, file: path_or_buf@0, does: [write]}

# The working folder, under which relative paths then lie.
- {calls: [os.chdir, contextlib.chdir], does: []}

# A setting is the operator's, whoever picks it.
- {calls: [os.getenv, os.environ.get], picks: [key@0], does: []}

# Records and waiting
- {of: ["*"], calls: [debug, info, warning, warn, error, exception, critical, fatal, success, log, msg, syslog, add_event], logs: true, does: []}
- {calls: ["?*audit*", "*.log_*", "?log*", "*.audit*", "sentry_sdk.capture_*", "loguru.*.trace", "structlog.*.ainfo", "structlog.*.awarning"], logs: true, does: []}
- {calls: [builtins.print, pprint.pprint, rich.print, "rich.*.print", click.echo, click.secho, typer.echo, sys.stdout.write, sys.stderr.write], shows: true, does: []}
- {calls: [time.sleep, asyncio.sleep, anyio.sleep], sleeps: true, does: []}
- {calls: [builtins.input, click.confirm, typer.confirm, "*.Confirm.ask", "*.Prompt.ask", "click.prompt", "*.prompt_async", "*.ainput", "sys.stdin.read*", "*.recv", "*.receive_text", "*.receive_json", "*.accept", "*Queue().get", "*queue*.get", "*.blpop", "*.brpop"], waits: true, does: []}
- {of: ["?*"], calls: [get], with: [], waits: true, does: []}
