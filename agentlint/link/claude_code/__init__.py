"""Links Claude Code plugins and projects."""
