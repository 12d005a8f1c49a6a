# What a folder's name says about the config below it. Each pattern matches a whole name, in any case.

# Nothing loads these unless something outside leads into them.
#   code        it holds for code as well as for config
#   categories  the name means the same below `agents/`, `skills/` or `commands/`, where folders are usually topics
shelves:
  - what: test fixtures
    names: '([\w.]+[-_])?_*fixtures?_*|test[-_]?data|_*snapshots_*'
    categories: true
  - what: tests
    names: '_*tests?_*|e2e'
  - what: retired files
    names: '[._]*(archived?|archives|deprecated|retired|obsolete|attic|trash)_*|[._]+(backups?|old|disabled)|.+\.(bak|backup|old)'
    categories: true
    code: true
  - what: backups
    names: 'backups?([-_.]?\d[\w.-]*)?'
    code: true
  - what: material for reference
    names: 'references?'

# A bare `agents/`, `skills/` or `commands/` below one of these is written for that product.
products:
  Antigravity: antigravity
  Codex: (openai-)?codex
  Cursor: cursor
  Factory: droid|factory-droid
  Gemini CLI: gemini
  Kilo Code: kilo-?code
  Kiro: kiro
  OpenClaw: openclaw
  OpenCode: opencode
  Qwen Code: qwen
  Windsurf: windsurf
product_suffix: '([-_](cli|code|ide|agents?|skills?|plugin|extension))*'

# The same, by a file in the plugin's own folder.
product_files:
  .codex-plugin/plugin.json: Codex
  .cursor-plugin/plugin.json: Cursor
  gemini-extension.json: Gemini CLI
  opencode.json: OpenCode
  opencode.jsonc: OpenCode

# Of several copies, one below these is not the one that people edit.
derived: '\..*|dist|build|out|public|generated|vendor|vendored|third[-_]party|external|mirrors?|all-\w+'
translations: '(ar|de|es|fr|hi|id|it|ja|ko|nl|pl|pt|ru|th|tr|uk|vi|zh|cn|jp|kr|tw)([-_][a-z]{2,4})?|i18n|l10n|locales?|translations?'
