"""Claude Code plugins and project folders."""
