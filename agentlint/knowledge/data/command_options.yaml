# How programs read their options.

# Programs that start the one named after them.
wrappers: [sudo, env, nice, nohup, time, uv, uvx, run, npx, poetry, xcrun]

# Programs that have no option which runs a command, writes a file or reads one.
no_harmful_options:
  [echo, printf, cat, head, tail, wc, ls, stat, du, df, which, where, whereis, type, basename, dirname, realpath, readlink,
   ping, ping6, traceroute, tracert, nslookup, host, whois, ps, pgrep, lsof, id, uname, md5sum, sha1sum, sha256sum, shasum,
   cowsay, figlet, notify-send, mkdir, touch, sleep, test, lpstat, units, pdfinfo, mdls, mdfind, tasklist, getent]

# Patterns for the options that take no value, so that the next word is read on its own. Any other option is taken to
# have the next word as its value. Those under `*` count for every program.
flags:
  "*": '-\d+|--no-[\w-]+|--(json|verbose|quiet|silent|force|all|recursive|yes|dry-run|debug|global|upgrade|detach|rm)'
  git: '-[pqrsvwzadDfAuli]|-[a-z]{2,3}|--(oneline|stat|numstat|shortstat|name-only|name-status|cached|staged|patch|graph|decorate|porcelain|line-porcelain|follow|hard|soft|mixed|verify|short|abbrev-ref|count|tags|heads|list|delete|prune|rebase|ff-only|squash|reverse|bare|single-branch|set-upstream|merges|first-parent|amend|get|unified|color)'
  grep: &grep '-[rRnilLHhEFPwovcIsqSuU]+|--(line-number|ignore-case|smart-case|fixed-strings|files|files-with-matches|count|hidden|heading|with-filename|vimgrep|column|multiline|case-sensitive|word-regexp)'
  rg: *grep
  ag: *grep
  fd: '-[HIisFgap]+|--(hidden|glob|absolute-path)'
  curl: '-[sSLfkiIvOg]+|--(location|fail|insecure|compressed|head|include|show-error)'
  wget: '-[qcrN]+|-q?O-|--spider'
  tar: '-[cxtzjJv]+'
  zip: '-[rqj]+'
  unzip: '-[loqt]+'
  rsync: '-[avzrPhn]+|--(delete|progress)'
  ssh: '-[tTvqnN]+'
  scp: '-[rpqC]+'
  rm: '-[rfv]+'
  cp: '-[rRafv]+'
  sed: '-[nEi]+'
  jq: '-[rcSe]+'
  nmap: '-s[A-Z]|-sn|-Pn|-[AOFnv]|-T\d|--open'
  dig: '-[46]'
  docker: '-[itdaqf]+'
  kubectl: '-[itA]+|--(all-namespaces|previous)'
  pip: '-[Uq]'
  npm: '-[gD]|--save(-dev)?'
  yt-dlp: '-[xjJq]|--(dump-json|skip-download|extract-audio|write-(auto-)?subs?)'
