"""MCP servers and their tools, as every client declares and names them."""
