# GitHub Copilot's tools, tool sets and their aliases. Names are matched in lower case, with or without their set.
#   can    capabilities; `exec` implies the rest
#   asks   VS Code prompts before it runs
tools:
  execute: {kind: shell, can: [exec], asks: true}
  read: {kind: file, can: [read]}
  edit: {kind: file, can: [write]}
  web: {kind: web, can: [ingest, egress], asks: true}
  browser: {kind: web, can: [ingest, egress], asks: true}
  agent: {kind: delegation}
  githubrepo: {kind: web, can: [ingest]}
  activepullrequest: {kind: web, can: [ingest, read]}
  copilotcodingagent: {can: [write], asks: true}
  todo: {}

# Aliases, members and former names that can do the same as one of the above. `WebSearch` enables all of `web`.
aliases:
  execute: >-
    bash shell powershell runcommands runinterminal sendtoterminal runtasks runtask createandruntask runtests
    runnotebooks runnotebookcell runcell vscode runcommand runvscodecommand installextension new installpythonpackage
    installnotebookpackages
  read: >-
    view notebookread readfile viewimage problems getnotebooksummary readnotebookcelloutput readcelloutput
    terminallastcommand terminalselection getterminaloutput gettaskoutput awaitterminal testfailure selection search grep
    glob changes codebase filesearch listdirectory textsearch usages searchresults findtestfiles
  edit: >-
    write multiedit notebookedit editfiles editnotebook createfile createdirectory createjupyternotebook
    newjupyternotebook rename newworkspace
  web: fetch websearch webfetch web_fetch opensimplebrowser
  agent: custom-agent task runsubagent
  githubrepo: githubtextsearch web_search
  activepullrequest: openpullrequest pullrequeststatuschecks
  todo: >-
    todos todowrite askquestions extensions vscodeapi getprojectsetupinfo memory killterminal rendermermaiddiagram think

# What an agent that lists no tools gets, besides MCP tools.
inherited: [execute, read, edit, web, agent]
fetch: web

# The cloud agent never asks. It has only these sets, and its shell is behind a firewall.
cloud_tools: [execute, read, edit, agent]
# Its own servers, with the most that they can do there: GitHub's is read-only and Playwright's stays on localhost.
cloud_servers: {github: [ingest, read], playwright: [read]}

builtin_agents: [agent, ask, edit, plan, explore]
# Other products' ways to restrict an agent.
foreign_keys: [allowed-tools, allowedTools, allowed_tools, disallowedTools]
