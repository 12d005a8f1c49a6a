# Sinks for a tool's arguments, besides those of typescript_calls.yaml. The format is that of python_sinks.yaml.

- {of: [fs], calls: [rename, renameSync, copyFile, copyFileSync, cp, cpSync], path: [src@0, dest@1]}
