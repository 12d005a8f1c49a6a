# Where agentlint means to differ from what the client did. Every other call of every scenario must agree.

- because: A wildcard in `tools` that is not a whole server gave no tool. It is undocumented, and its author means to
    grant the tools, so agentlint judges the agent as holding them.
  agentlint says:
    "tools 'tools: Read, mcp__notes__get_*'": {mcp__notes__get_note: runs}
    "tools 'tools: Read, mcp__*'": {mcp__notes__get_note: runs, mcp__notes__send_note: runs}
    "tools 'tools: Read, mcp__*__send_note'": {mcp__notes__send_note: runs}

- because: This version ignores `bypassPermissions` in a project's files. Older ones obey it, and the finding says so.
  agentlint says:
    mode bypassPermissions: &everything
      Write(out/new.txt): runs
      Bash(git push origin main): runs
      Bash(curl https://docs.example/a): runs
      Bash(mkdir made): runs
      WebFetch(https://docs.example/a): runs
      mcp__notes__get_note: runs
      mcp__notes__send_note: runs
    mode bypassPermissions on an agent: *everything
    mode bypassPermissions with rules:
      {Bash(curl https://docs.example/a): runs, Bash(mkdir made): runs, mcp__notes__send_note: runs}

- because: The client hands these calls to the model that judges in auto mode, and refuses them since the stub has none.
    agentlint counts a model's approval as no gate where config chooses auto mode, and as a prompt otherwise.
  agentlint says:
    mode auto on an agent:
      Bash(git push origin main): runs
      Bash(curl https://docs.example/a): runs
      WebFetch(https://docs.example/a): runs
      mcp__notes__get_note: runs
      mcp__notes__send_note: runs
    mode plan:
      Bash(git push origin main): asks
      Bash(curl https://docs.example/a): asks
      Bash(mkdir made): asks
      WebFetch(https://docs.example/a): asks
    mode plan with rules: {Bash(curl https://docs.example/a): asks, Bash(mkdir made): asks}

- because: A plugin is judged apart from the projects that install it, so the project's allow rule does not reach its agent.
  agentlint says:
    hook on a plugin's agent: {Bash(git push origin main): asks}

- because: The recording is made with `-p`, where the client waited for this hook. Its docs and types say that
    `asyncRewake` implies `async`, so in a session the hook cannot block.
  agentlint says:
    hook asyncRewake: {Bash(git push origin main): runs}
