# One row for each kind of sink.
#   fix.LANGUAGE   the fix in one language's terms
#   job            what a tool does whose declared job is this sink

injection.query:
  message: "{tool} puts {arguments} into the text of a query. Whoever steers the model can rewrite the query."
  fix: Pass values as bound parameters, and check the names of tables and columns against a fixed set.
  label: runs the query
  job: runs any statement that the model writes
injection.statement:
  message: "{tool} promises to only read, and runs {arguments} as a statement. A prefix test or a list of forbidden words does not stop every write."
  fix: Connect with a read-only role or in read-only mode, so that the database refuses writes.
  label: runs the statement
injection.path:
  message: "{tool} lets {arguments} lead out of its folder. With `..` or an absolute path, whoever steers the model reaches files elsewhere on this machine."
  fix: Resolve the path, then refuse it unless it is the root or starts with the root and a separator.
  label: uses the path
  job: takes any path that the model names
  fix.python: Resolve the path first, then refuse it unless `path.is_relative_to(root)`.
injection.output:
  message: "{tool} writes its result to any path given as {arguments}. Whoever steers the model can overwrite any file that this process can."
  fix: Choose a folder for the results. Resolve the path, then refuse it unless it is inside that folder.
  label: writes the file
injection.upload:
  message: "{tool} sends away any file given as {arguments}. Whoever steers the model can have it send keys and other private files."
  fix: Choose a folder that may be shared. Resolve the path, then refuse it unless it is inside that folder.
  label: reads the file
injection.url:
  message: "{tool} lets {arguments} choose the host of a request. Whoever steers the model reaches this machine and its private network."
  fix: Parse the final URL and check its host against a fixed set, or resolve the host and refuse private addresses.
  label: makes the request
  job: requests any URL that the model names, private hosts included
injection.options:
  message: "{tool} passes {arguments} to `{callee}` where an option can stand. Whoever steers the model can add options, which may write files or run commands."
  fix: Refuse a value that starts with `-`, or put `--` before it (`--end-of-options` before a git revision).
  label: starts the program
  job: passes on any options that the model writes
injection.expression:
  message: "{tool} has `{callee}` evaluate {arguments}. Such an expression can call methods, so whoever steers the model can run code."
  fix: Take a column, an operator and a value as separate arguments, and build the filter in code.
  label: evaluates it
injection.template:
  message: "{tool} compiles {arguments} as a template. Whoever steers the model can run code through it."
  fix: Pass the text as a variable of a fixed template, or use a sandboxed environment.
  label: compiles the template
injection.object:
  message: "{tool} has `{callee}` rebuild objects from {arguments}. Whoever steers the model can run code through it."
  fix: Use a format that holds only data, such as JSON or YAML with a safe loader.
  label: rebuilds objects
