# Cursor's tools, by the names that its permission entries give them.
tools:
  Shell: {kind: shell, can: [exec], asks: true}
  Read: {kind: file, can: [read]}
  Write: {kind: file, can: [write]}
  WebFetch: {kind: web, can: [ingest, egress], asks: true}
  Task: {kind: delegation}
inherited: [Shell, Read, Write, WebFetch, Task]
fetch: WebFetch
