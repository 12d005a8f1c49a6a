"""Static analysis of source code: agent harnesses, MCP servers, and the scripts of hooks and skills."""
