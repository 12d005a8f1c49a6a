"""Managed Agents: the API's bodies as YAML, JSON or Markdown, and the cookbook convention built on them."""
