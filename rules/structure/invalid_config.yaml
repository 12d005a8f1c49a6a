# How a value departs from its schema.
shape.document: {message: the document}
shape.key: {message: "`{name}`"}
shape.entry: {message: "an entry of {of.message}"}
shape.required: {message: "{subject.message} lacks {keys}", fix: "Add {keys}."}
shape.type: {message: "{subject.message} must be {expected}", fix: "Write it as {expected}."}
shape.enum: {message: "{subject.message} has a value that is not allowed", fix: "Use one of {choices:all}."}
shape.empty: {message: "{subject.message} is empty", fix: Fill it in or remove it.}
shape.exclusive: {message: "{subject.message} has both {keys}", fix: Keep one of them.}
shape.too-many: {message: "{subject.message} has more than {most} entries", fix: "Keep at most {most}."}
shape.invalid: {message: "{subject.message} is not valid here", fix: Correct the value.}

# Any client's MCP servers.
mcp.servers-not-a-map:
  message: The servers are not a map of names, so {client} loads none.
  fix: Write each server under its name.
mcp.local-only:
  message: Server `{server}` has no `command`, and {client} starts only local servers from this file.
  fix: Add it as a connector instead.
  level: warning
