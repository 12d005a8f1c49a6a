# Claude Code's hook events.
# Their matcher sees a tool's name, and their `if` is consulted.
tool_events: [PreToolUse, PostToolUse, PostToolUseFailure, PermissionRequest, PermissionDenied]
# They stand between the model and an action.
guard_events: [PreToolUse, PermissionRequest]
# Exit status 2 stops what was about to happen.
blocking_events: [PreToolUse, UserPromptSubmit, UserPromptExpansion, PostToolBatch, Stop, SubagentStop, TeammateIdle,
  TaskCreated, TaskCompleted, ConfigChange, PreCompact, Elicitation, ElicitationResult, WorktreeCreate]
other_events: [PostToolUse, PostToolUseFailure, PermissionRequest, PermissionDenied, SessionStart, Setup, SessionEnd,
  SubagentStart, StopFailure, Notification, MessageDisplay, InstructionsLoaded, CwdChanged, DirectoryAdded, FileChanged,
  WorktreeRemove, PostCompact]
# Fields of a hook's input that the platform fills in, and not the model or an outsider.
metadata: [session_id, sessionId, transcript_path, agent_transcript_path, worktree_path, cwd, hook_event_name, tool_name,
  tool_use_id, permission_mode, source, trigger, stop_hook_active, agent_id, agent_type, notification_type]
# A regular expression for variables in which authors look for a hook's input. No client sets them.
imagined_variables: >-
  (?x)((CLAUDE|CLAUDE_CODE|GEMINI|CURSOR|CODEX)_)?(TOOL_(INPUT|NAME|ARG|PARAM|USE|CALL|COMMAND|FILE)\w*|HOOK_(INPUT|DATA|PAYLOAD)|USER_PROMPT)
  |CLAUDE_(FILE|FILES|FILE_PATHS?|COMMAND|BASH_COMMAND|PROMPT|INPUT)
# The key that each type of handler needs.
handlers: {command: command, http: url, mcp_tool: tool, prompt: prompt, agent: prompt}
# How a hook's program ends, prints and takes input. Names are dotted, after imports and variables are resolved.
#
#   fields          the arguments of a call that guards test
#   exits           functions that end the program with a status; `statuses` are variables that set it
#   status_of_text  the status when one of those is given a message
#   arguments       the command line, each with the index of the first argument
#   parsers         functions that parse JSON
#
# These are regular expressions:
#
#   stdin           the end of an expression that reads standard input
#   options         a name or a string that shows the command line to hold options, and not the event
#   failures        a function and its first argument, when its callback runs on a failure
#   predicates      functions that give a verdict
#   main, setup, outcomes
#                   tests of whether the script is the main program, whether it can work, and how another program ended
programs:
  fields: [command, file_path]
  stdin: (?i)stdin\w*\W*$|/dev/fd/0|^(file)?input\b.*\)$|\b(open|read|readFile|readFileSync)\(\s*0\b
  options: parse_?(known_)?[aA]rgs|getopt|minimist|yargs|\W--(help|verbose|debug|dry-run|test|strict|quiet|config)\W
  failures: (on|once|addListener) (error|uncaught|unhandled|SIG)|setTimeout
  predicates: any|all|some|every|test|(full)?match|search|includes|has|(starts|ends)[wW]ith|is[_A-Z]\w+
  outcomes: returncode|\.(status|exitCode)\b
  python:
    exits: [sys.exit, exit, quit, SystemExit, os._exit]
    statuses: []
    status_of_text: 1
    printers: [print, sys.stdout.write]
    environments: [os.environ, os.getenv]
    arguments: {sys.argv: 1}
    parsers: [json.load, json.loads, orjson.loads]
    main: __name__
    setup: (?m)\b(argv|exists|is_?file|is_?dir|which|isinstance|isatty|version_info)\b|is None$
  typescript:
    exits: [process.exit, Deno.exit]
    statuses: [process.exitCode, Deno.exitCode]
    printers: [console.log, process.stdout.write]
    environments: [process.env, Bun.env, Deno.env]
    arguments: {process.argv: 2, Bun.argv: 2, Deno.args: 0}
    parsers: [JSON.parse, Bun.stdin.json]
    main: require\.main|import\.meta
    setup: (?m)\b(argv|existsSync|typeof|isTTY|err|error)\b|== (null|undefined)$
