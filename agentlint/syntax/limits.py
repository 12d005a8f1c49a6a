"""How much a file may ask of the linter. Past a limit the file gets a finding; it is never skipped."""

MAX_FILE_BYTES = 8 * 1024 * 1024
MAX_LINES = 250_000
MAX_FRONTMATTER_LINES = 10_000
MAX_FRONTMATTER_CHARACTERS = MAX_TOML_CHARACTERS = 512 * 1024
MAX_SKILL_COMMANDS = 2_000
MAX_RULES = 5_000
"""Permission rules of one client in one project."""
MAX_DEPTH = 100
MAX_CHAIN = 1000
"""Levels of a program's syntax tree. Each link of `a + b + c` or of `else if` is one."""
MAX_VALUES = 200_000
"""Values in one YAML or JSON document, with every alias counted as what it expands to."""
