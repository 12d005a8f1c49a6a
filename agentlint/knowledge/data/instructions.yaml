# Files that a client puts before its model with no other config, from any project folder.
files: [AGENTS.md, AGENTS.override.md, CLAUDE.md, CLAUDE.local.md, GEMINI.md, copilot-instructions.md,
  .claude/rules/**/*.md, .claude/output-styles/*.md, .agents/skills/**/*.md, .codex/skills/**/*.md, .codex/prompts/*.md,
  .gemini/skills/**/*.md, .gemini/system.md, .opencode/skill/**/*.md, .opencode/skills/**/*.md,
  .cursorrules, .cursor/rules/**/*.mdc, .cursor/rules/**/*.md, .cursor/commands/**/*.md, .cursor/skills/**/*.md,
  .cursor/BUGBOT.md, "*.instructions.md", .github/instructions/**/*.md, "*.prompt.md", .github/skills/**/*.md,
  .clinerules, .clinerules/**/*.md, .windsurfrules, .windsurf/rules/**/*.md, .kiro/steering/**/*.md, .goosehints]
# In these, `@path` brings in another file.
importing: [CLAUDE.md, CLAUDE.local.md, GEMINI.md]

# Clients whose permissions, servers and hooks are not read. A name that ends in a slash is a folder.
unread:
  Amazon Q: [.amazonq/]
  Amp: [.amp/]
  Antigravity: [.agents/hooks.json]
  Augment: [.augment/]
  Cline: [.cline/, .clinerules, .clinerules/]
  Continue: [.continue/]
  Copilot CLI: [.github/copilot/settings.json]
  Devin: [.devin/]
  Factory: [.factory/]
  Goose: [.goosehints]
  Junie: [.junie/]
  Kilo Code: [.kilo/, .kilocode/, kilo.json, kilo.jsonc]
  Kiro: [.kiro/]
  Qwen Code: [.qwen/]
  Roo Code: [.roo/, .roomodes]
  Trae: [.trae/]
  Windsurf: [.windsurf/, .windsurfrules]
  Zed: [.zed/settings.json, .rules]
