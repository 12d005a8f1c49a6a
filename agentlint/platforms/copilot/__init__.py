"""GitHub Copilot's custom agents: `*.agent.md`, and any Markdown file in `.github/agents/`."""

from agentlint.platforms.copilot.agents import read_profile, resolve
from agentlint.platforms.interface import FileType, Platform

_GLOBS = (
    ".github/agents/*.md",
    ".github/chatmodes/*.md",
    ".github/**/*.agent.md",
    "agents/**/*.agent.md",
    "*.agent.md",
)

PLATFORMS = (Platform("Copilot", (FileType("Copilot agent", _GLOBS, read_profile),), resolve),)
