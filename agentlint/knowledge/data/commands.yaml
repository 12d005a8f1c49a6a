# What shell commands can do. A phrase is a program, or a program and its subcommands.
# Commands with one job, such as `gh issue view`, are in command_tools.yaml.

# They read a script of shell commands.
shells: [sh, bash, zsh, dash, ksh, ash, fish]
# They run the code that they are given, as an argument, a file or standard input.
interpreters: [python, py, pypy, node, nodejs, deno, bun, tsx, ts-node, ruby, perl, php, lua, Rscript, osascript,
  pwsh, powershell, cmd, eval, source, ., iex, invoke-expression]

# They run the command that follows them.
runners: [npx, pnpx, bunx, uvx, bun x, bun run, deno run, deno eval, npm exec, npm x, pnpm dlx, pnpm exec, yarn dlx,
  yarn exec, uv run, uv tool run, pipx run, poetry run, pipenv run, pdm run, conda run, pixi run, bundle exec,
  devbox run, direnv exec, mise exec, nix run, nix-shell, docker run, podman run, env, sudo, doas, exec, xargs,
  docker exec, podman exec, docker compose exec, docker compose run, docker-compose exec, docker-compose run,
  kubectl exec]

# The options of a program or phrase, beside those under `wrappers` and `package_runners`.
#
#   code      flags whose value is code; with `once`, nothing after that value is code
#   inert     with one of these it does one fixed thing
#   values    flags that take a value
#   preloads  flags whose value is a module that runs first
#   operands  how many come before the command that it runs
#   where     where that command runs, when not on this machine
#   one_host  it talks only to the host of its first operand
options:
  default: {code: [-c, -e, -E, -p, -r, --eval, --print], inert: [--version, --help]}
  sh: &sh {code: [-c, -lc, -ec, -ic], once: true, inert: [-n], values: [-o]}
  bash: *sh
  zsh: *sh
  dash: *sh
  python: &python {code: [-c], once: true, inert: [-V, -h], values: [-W, -X]}
  py: *python
  node: &node
    code: [-e, -p, -pe, --eval, --print]
    inert: [-v, -h, -c, --check, --test]
    values: [-r, --require, --import, --loader, --env-file, --tsconfig]
    preloads: [-r, --require, --import, --loader]
  nodejs: *node
  tsx: *node
  ts-node: *node
  bun: {code: [-e, -p, --eval, --print], inert: [-v, -h]}
  deno: {inert: [-v, -V, -h]}
  ruby: {code: [-e], inert: [-v, -c, -wc, -h], values: [-r, -I]}
  perl: {code: [-e, -E, -pe, -ne], inert: [-v, -V, -h]}
  php: {code: [-r], inert: [-v, -l, -m, -i, -h, --ini], values: [-d, -c]}
  pwsh: &powershell {code: [-c, -command, -Command], values: [-ExecutionPolicy, -executionpolicy, -ep, -windowstyle, -workingdirectory]}
  powershell: *powershell
  cmd: {code: [/c, /C, //c, /k]}
  npx: {inert: [-v, -h]}
  uvx: {inert: [-V, -h]}
  sudo: {inert: [-v, -V, -l]}
  conda run: {values: [-n, -p, --name, --prefix]}
  direnv exec: {operands: 1}
  docker run: &container {where: in a container}
  podman run: *container
  docker exec: &exec
    where: in a container
    operands: 1
    values: [-u, -w, -e, -v, -p, --user, --workdir, --env, --env-file, --name, --entrypoint]
  podman exec: *exec
  docker compose exec: *exec
  docker compose run: *exec
  docker-compose exec: *exec
  docker-compose run: *exec
  kubectl exec: {where: in a pod, operands: 1, values: [-n, -c, --namespace, --container, --context]}
  git: {values: [-C, -c, --git-dir, --work-tree]}
  gh: &forge {values: [-R, --repo]}
  glab: *forge
  aws: {values: [--profile, --region, --output]}
  gcloud: {values: [--project, --account]}
  kubectl: {values: [-n, --namespace, --context, --kubeconfig]}
  curl: {inert: [-V]}
  ssh: {inert: [-V]}
  nc: &socket {one_host: true, values: [-w, -p, -s, -i, -q]}
  ncat: *socket
  netcat: *socket
  telnet: {one_host: true}

# They send to any address that they are given.
network: [curl, wget, http, https, xh, nc, ncat, netcat, socat, telnet, ssh, scp, sftp, rsync, ftp,
  invoke-webrequest, invoke-restmethod, iwr, irm]
# They print or save what is at a URL.
fetchers: [curl, wget, http, https, xh, fetch, invoke-webrequest, invoke-restmethod, iwr, irm, start-bitstransfer]

# They are not meant to run other code, but some arguments make them.
escapes: [git -c, git config, awk, gawk, make, npm install, npm i, pnpm add, yarn add, pip install, uv pip install,
  uv add, go run, cargo install, gh alias, gh extension, psql, mysql, sqlite3]

# Programs that start another, each with its flags that take a value. `operands` come before the other program.
wrappers:
  env: {values: [-u, -C, --unset, --chdir]}
  sudo: {values: [-u, -g, -h, -p, -C, -D]}
  doas: {values: [-u]}
  timeout: {values: [-s, -k, --signal, --kill-after], operands: 1}
  nice: {values: [-n]}
  stdbuf: {values: [-i, -o, -e]}
  xargs: {values: [-I, -n, -P, -L, -d, -a, -E, -s]}
  wsl: {values: [-d, -u, --distribution, --user, --cd]}
  cross-env: {}
  exec: {values: [-a]}
  nohup: {}
  setsid: {}
  time: {}
  builtin: {}
  command: {queries: [-v, -V]}

# Programs that fetch a package and run it. `package` flags name it in place of the first operand, and `extra` flags
# name more. With a `local` flag nothing is fetched.
package_runners:
  - phrases: [npx, pnpx, bunx, bun x, npm exec, npm x, pnpm dlx, yarn dlx]
    kind: npm
    package: [-p, --package]
    values: [-c, --call, --registry, --cache, --prefix, -w, --workspace, --node-options, --loglevel, --userconfig,
      --allow-build, --reporter]
    local: [--no-install, --no, --offline]
  - phrases: [uvx, uv tool run]
    kind: python
    package: [--from]
    extra: [--with, -w]
    values: &uv [-p, --python, --index, --index-url, -i, --extra-index-url, --default-index, --directory, --project,
      --env-file, --with-requirements, --with-editable, -c, --constraints, --overrides, --cache-dir, --config-file,
      --prerelease, --index-strategy, --exclude-newer, --refresh-package, --python-preference, -f, --find-links,
      --extra, --group, --package, --color]
    local: [--offline]
  - phrases: [uv run]
    kind: python
    operand: false
    extra: [--with, -w]
    values: *uv
    local: [--offline]
  - phrases: [pipx run]
    kind: python
    package: [--spec]
    values: [--python, --index-url, -i, --pip-args]
  - phrases: [deno run]
    kind: npm
    prefixes: ["npm:", "jsr:"]
    values: [-c, --config, --import-map, --cert]
  - phrases: [go run]
    kind: go
    values: [-C, -tags, -ldflags, -mod]
  # Most of docker's flags take a value, so the ones that do not are listed.
  - phrases: [docker run, podman run, nerdctl run, docker container run]
    kind: image
    switches: [-i, -t, -d, -P, -q, --rm, --init, --interactive, --tty, --detach, --privileged, --read-only, --quiet,
      --publish-all, --no-healthcheck, --oom-kill-disable, --sig-proxy, --use-api-socket, --replace]
    local: [--pull=never]

# npm packages whose program has another name.
npm_programs: {playwright: "@playwright/test", ng: "@angular/cli", tsc: typescript, biome: "@biomejs/biome",
  firebase: firebase-tools, task-master: task-master-ai, sentry-cli: "@sentry/cli", commitlint: "@commitlint/cli"}
# Docker Hub gives names without an owner only to its official images, of which these run servers and tools.
official_images: [alpine, bash, busybox, debian, docker, elasticsearch, golang, mariadb, mongo, mysql, neo4j, nginx, node,
  php, postgres, python, redis, ruby, rust, ubuntu]

# Flags that switch an agent's permission checks off, by program. A pair is a flag and its value.
bypass_flags:
  claude: [--dangerously-skip-permissions, --permission-mode bypassPermissions]
  codex: [--dangerously-bypass-approvals-and-sandbox, --yolo]
  gemini: [--yolo, -y, --approval-mode yolo]
  copilot: [--allow-all-tools, --allow-all, --yolo]

# What goes into them comes out again, in whole or in part.
filters: [cat, echo, printf, jq, sed, awk, grep, head, tail, cut, tr, sort, uniq, tee, base64, gunzip, gzip, zcat, xz,
  basename, dirname, read, mv, cp, install, get-content, out-file, out-string, set-content, select-object]
# They never end with exit status 2 on purpose.
utilities: [exit, "true", "false", ":", test, set, cd, date, mkdir, wc, which, return, shift, pwd, touch, git]
# They connect a local client to the remote server that an argument names.
bridges: [mcp-remote, supergateway, mcp-proxy]

# Besides `runners`, they start scripts that their arguments lead to.
script_runners: [uv, poetry, pipenv, pdm, pixi, conda, bundle, mise, direnv, dotenv, find, run-parts, start-process, go]
# They print or search the files that they are given.
readers: [cat, jq, yq, grep, sed, awk, head, tail, read, mapfile, get-content]
# The language of a script, by its interpreter or its suffix.
languages:
  shell: [sh, bash, zsh, dash, ksh, ash, fish, source, ., eval, .sh, .bash, .zsh]
  powershell: [pwsh, powershell, iex, .ps1, .psm1, .cmd, .bat]
  python: [python, py, pypy, uv, .py]
  javascript: [node, nodejs, deno, bun, tsx, ts-node, .js, .mjs, .cjs, .ts, .mts, .cts]
  Ruby: [ruby, .rb]
  Perl: [perl, .pl]
  PHP: [php, .php]
  Lua: [lua, .lua]
  R: [rscript]
  Go: [.go]
  AppleScript: [osascript]
# Variables that hold a folder: that of the plugin or project, of the project, of the skill, or of the user's machine.
folder_variables:
  package: [CLAUDE_PLUGIN_ROOT, CURSOR_PLUGIN_ROOT, PLUGIN_ROOT, workspaceFolder, extensionPath]
  project: [CLAUDE_PROJECT_DIR, CURSOR_PROJECT_DIR, GEMINI_PROJECT_DIR]
  skill: [CLAUDE_SKILL_DIR]
  home: [HOME, USERPROFILE]
  machine: [CLAUDE_PLUGIN_DATA, CLAUDE_ENV_FILE, CLAUDE_CONFIG_DIR, TMPDIR, TEMP, APPDATA, LOCALAPPDATA, NVM_DIR,
    VIRTUAL_ENV, XDG_CACHE_HOME, XDG_CONFIG_HOME, XDG_DATA_HOME]
# They run tasks from one of their `files`, which are read when they have a `format`. `folder` and `file` are options.
task_runners:
  npm: &package {format: package, files: [package.json], folder: [--prefix, -C, --dir, --cwd]}
  pnpm: *package
  yarn: *package
  bun: *package
  make: {format: make, files: [GNUmakefile, makefile, Makefile], folder: [-C, --directory], file: [-f, --file]}
  just: {files: [justfile, Justfile, .justfile]}
  task: {files: [Taskfile.yml, Taskfile.yaml]}
  rake: {files: [Rakefile]}
